"""Cases of a study with their reference deflections and best fits."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

import numpy as np

from .case import Case
from .errors import FitError, LoadError
from .parallel import in_order
from .points import Points
from .progress import Progress, silent
from .reduced.fit import BestFit, best_fit
from .reduced.nonlinear import Capacity
from .reduced.springs import Loading, Springs
from .reference import ReferenceModel
from .reference.choice import reference_model
from .sampling import Samples, corners, latin_hypercube, spell, values_at
from .study import Study
from .units import Array

BATCH_WORK = 2_000_000
"""A quarter of a second or so of solving."""

SHARED_FROM = 16
"""With fewer batches than this, starting other processes costs more than it saves."""


@dataclass(frozen=True)
class Paths:
    """Cases loaded to collapse, a row each."""

    samples: Samples
    capacity: Capacity


def _joined(one: Any, other: Any) -> Any:
    """Arrays end to end, wherever they stand among the fields."""
    if is_dataclass(one) and not isinstance(one, type):
        return replace(one, **{f.name: _joined(getattr(one, f.name), getattr(other, f.name)) for f in fields(one)})
    return np.concatenate([one, other]) if isinstance(one, np.ndarray) else one


@dataclass(frozen=True)
class Dataset:
    """Solved cases, a row each."""

    study: Study
    samples: Samples
    deflections: Array
    """The reference model's, in m, at all of the study's points."""
    springs: Springs
    """Their best fit."""
    misfit: Array
    paths: Paths | None = None
    """On Mohr–Coulomb ground, the load paths that the rows lie on."""

    @classmethod
    def solve(cls, study: Study, samples: Samples, progress: Progress = silent, jobs: int = 1) -> "Dataset":
        return cls.fitted(study, samples, reference_deflections(study, samples, progress, jobs))

    @classmethod
    def fitted(cls, study: Study, samples: Samples, deflections: Array) -> "Dataset":
        fit = fit_deflections(study, study.case(samples.columns()), deflections)
        for values, reason in zip(samples.rows(), fit.trouble, strict=True):
            if reason:
                raise FitError(f"at {spell(values)}, {reason}" if values else reason)
        return cls(study, samples, deflections, fit.springs, fit.misfit)

    def __len__(self) -> int:
        return len(self.samples)

    def __add__(self, other: "Dataset") -> "Dataset":
        return _joined(self, other)

    @property
    def case(self) -> Case:
        return self.study.case(self.samples.columns())

    def reduced_deflections(self, springs: Springs) -> Array:
        """The reduced model's deflections in these cases, at all of the study's points."""
        return reduced_deflections(self.study, self.samples, springs)


def reduced_deflections(study: Study, samples: Samples, springs: Springs) -> Array:
    case = study.case(samples.columns())
    return Loading.of(study, case).deflection(springs, Points.of(study).array(case, len(samples)).T).T


def reduced_samples(
    study: Study, samples: Samples, seed: int, draw: Callable[[int, int, np.random.Generator], Array]
) -> tuple[Springs, Array]:
    """Trial springs over the ranges that the study's best fits span, and their deflections in these cases."""
    from .paths import solve_paths

    solve = solve_paths if study.plastic else Dataset.solve
    rng, unknowns, dimensions = np.random.default_rng([seed, 1]), study.unknowns, len(study.inputs)
    pilot = np.vstack([corners(dimensions, 32, rng), latin_hypercube(dimensions, 32, rng)])
    fits = solve(study, values_at(study, pilot)).springs
    trials = {"G": 0.0, "EJ": study.case(samples.columns()).slab_stiffness}
    for name, fractions in zip(unknowns, draw(len(unknowns), len(samples), rng).T, strict=True):
        trials[name] = getattr(fits, name).min() + np.ptp(getattr(fits, name)) * fractions
    return Springs(**trials), reduced_deflections(study, samples, Springs(**trials))


def batch_size(model: ReferenceModel) -> int:
    return max(1, BATCH_WORK // model.work)


def solve_rows(study: Study, model: ReferenceModel, samples: Samples) -> Array:
    """A row per case, in m, at all of the study's points."""
    points = Points.of(study).array(study.case(samples.columns()), len(samples))
    return np.array([model.deflections(study.case(v), x) for v, x in zip(samples.rows(), points, strict=True)])


def try_rows(study: Study, model: ReferenceModel, samples: Samples) -> tuple[Array, list[LoadError | None]]:
    """The same, but a case that cannot be brought to its load has NaNs, and its error."""
    if not study.plastic:
        return solve_rows(study, model, samples), [None] * len(samples)
    rows, errors = np.full((len(samples), len(Points.of(study).marks)), np.nan), []
    for row, case in zip(rows, samples.batches(1), strict=True):
        try:
            row[:], failure = solve_rows(study, model, case), None
        except LoadError as error:
            failure = error
        errors.append(failure)
    return rows, errors


def reference_deflections(study: Study, samples: Samples, progress: Progress = silent, jobs: int = 1) -> Array:
    """The same, in batches."""
    model = reference_model(study)
    batches = [(study, model, batch) for batch in samples.batches(batch_size(model))]

    def report(done: list[Array]) -> None:
        progress("Finite elements", sum(map(len, done)), len(samples))

    return np.vstack(in_order(solve_rows, batches, jobs if len(batches) >= SHARED_FROM else 1, report))


def fit_deflections(study: Study, case: Case, deflections: Array) -> BestFit:
    """The study's best fit to a row of deflections per case."""
    points = Points.of(study)
    x, w = (np.repeat(table, points.weights, axis=1) for table in (points.array(case, len(deflections)), deflections))
    return best_fit(Loading.of(study, case), x, w, case.slab_stiffness, study.unknowns)
