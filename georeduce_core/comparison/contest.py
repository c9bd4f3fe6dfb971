"""Every way to the springs, side by side on the same fresh cases."""

from dataclasses import dataclass, replace

import numpy as np

from .. import handbook
from ..dataset import Dataset
from ..errors import StudyError
from ..parallel import one_thread
from ..progress import Progress
from ..reduced.fit import misfit
from ..reduced.springs import Loading, Springs
from ..sampling import plain_random, values_at
from ..study import Study
from ..surrogate.model import Model
from ..surrogate.training import train
from ..units import Array
from .published import VERIFYING, Recipe

PUBLISHED, OURS, BEST = "Published recipe", "georeduce", "Best fit"


@dataclass(frozen=True)
class Entry:
    """One method's answer to the fresh cases."""

    springs: Springs
    errors: dict[str, Array]
    """Relative to the best fit."""
    deflections: Array
    misfit: Array
    """Infinite, like the deflections, where a parameter is negative."""

    @classmethod
    def of(cls, data: Dataset, springs: Springs, fitted: list[bool]) -> "Entry":
        k, G, EJ = (np.broadcast_to(value, len(data)) for value in (springs.k, springs.G, springs.EJ))
        real = (k > 0) & (G >= 0) & (EJ > 0)
        deflections = data.reduced_deflections(Springs(*(np.where(real, value, 1.0) for value in (k, G, EJ))))
        errors = {
            name: np.abs(getattr(springs, name) - best) / np.maximum(best, 1e-6)
            for name in data.study.reduced.unknowns
            for best in [getattr(data.springs, name)]
        }
        misfits = np.where(real, misfit(data.deflections[:, fitted], deflections[:, fitted]), np.inf)
        return cls(Springs(k, G, EJ), errors, np.where(real[:, None], deflections, np.inf), misfits)


@dataclass(frozen=True)
class Contest:
    fresh: Dataset
    recipes: list[Recipe]
    models: list[Model]
    entries: dict[str, list[Entry]]
    """By method, one for each seed."""

    @classmethod
    def run(cls, subject: Study | Model, seeds: int, progress: Progress) -> "Contest":
        """A model stands for georeduce as it is; for a study, one is trained with each seed."""
        study = subject.study if isinstance(subject, Model) else subject
        if study.plastic or study.sloping:
            raise StudyError(
                "the published recipe and the handbooks are for level elastic layers, and so is the report"
            )
        recipes, models = [], [subject] if isinstance(subject, Model) else []
        with one_thread():
            for seed in range(seeds):
                progress(study.title, seed, seeds)
                if isinstance(subject, Study):
                    models.append(train(study, seed))
                recipes.append(Recipe(study, seed))
            # A stream that no training draws from.
            design = plain_random(len(study.inputs), VERIFYING, np.random.default_rng([1, 2, 3]))
            fresh = Dataset.solve(study, values_at(study, design))
        progress(study.title, seeds, seeds)
        case, values = fresh.case, fresh.samples.columns()
        loading = replace(Loading.of(study, case), force=np.ones(len(fresh)))
        answers = {
            PUBLISHED: [recipe.ann_3(fresh) for recipe in recipes],
            OURS: [model.networks.ann_3(study, values).springs for model in models],
            BEST: [fresh.springs],
            "Vesić": [handbook.vesic(case)],
            "Vlasov": [handbook.vlasov(case)],
            **({} if case.circle else {"Modified Vlasov": [handbook.modified_vlasov(case, loading)[0]]}),
            "Horvath": [handbook.horvath(case)],
        }
        fitted = list(recipes[0].layout.points.fitted)
        return cls(
            fresh,
            recipes,
            models,
            {name: [Entry.of(fresh, s, fitted) for s in found] for name, found in answers.items()},
        )
