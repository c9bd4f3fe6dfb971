"""Cases of a study with their reference deflections and best fits."""

from dataclasses import dataclass
from functools import cache
from operator import attrgetter

import numpy as np
from threadpoolctl import ThreadpoolController

from .case import Case
from .errors import FitError
from .points import Points
from .progress import Progress, silent
from .reduced.fit import BestFit, best_fit
from .reduced.springs import Loading, Springs
from .reference import ReferenceModel
from .reference.elastic import reference_model
from .sampling import Samples, spell
from .study import Study
from .units import RESULT_UNITS, Array


@cache
def thread_pools() -> ThreadpoolController:
    """To hold BLAS to one thread: our matrices are too small to share out, and sums then keep one order."""
    return ThreadpoolController()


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

    @classmethod
    def solve(cls, study: Study, samples: Samples, progress: Progress = silent) -> "Dataset":
        deflections = reference_deflections(study, samples, progress)
        fit = fit_deflections(study, study.case(samples.columns()), deflections)
        for values, reason in zip(samples.rows(), fit.trouble, strict=True):
            if reason:
                raise FitError(f"at {spell(values)}, {reason}" if values else reason)
        return cls(study, samples, deflections, fit.springs, fit.misfit)

    def __len__(self) -> int:
        return len(self.samples)

    def __add__(self, other: "Dataset") -> "Dataset":
        def join(name: str) -> Array:
            return np.concatenate([attrgetter(name)(self), attrgetter(name)(other)])

        springs = Springs(*(join(f"springs.{name}") for name in RESULT_UNITS))
        samples = Samples(self.samples.names, join("samples.table"))
        return Dataset(self.study, samples, join("deflections"), springs, join("misfit"))

    @property
    def case(self) -> Case:
        return self.study.case(self.samples.columns())

    def reduced_deflections(self, springs: Springs) -> Array:
        """The reduced model's deflections in these cases, at all of the study's points."""
        case = self.case
        positions = Points.of(self.study).array(case, len(self))
        return Loading.of(self.study, case).on(springs).deflection(positions.T).T


def reference_deflections(study: Study, samples: Samples, progress: Progress = silent) -> Array:
    """A row per case, in m, at all of the study's points."""
    points = Points.of(study).array(study.case(samples.columns()), len(samples))
    deflections = np.empty_like(points)
    with thread_pools().limit(limits=1):
        model: ReferenceModel = reference_model(study)
        for row, values in enumerate(samples.rows()):
            deflections[row] = model.deflections(study.case(values), points[row])
            progress("Finite elements", row + 1, len(samples))
    return deflections


def fit_deflections(study: Study, case: Case, deflections: Array) -> BestFit:
    """The study's best fit to a row of deflections per case."""
    points = Points.of(study)
    positions, fitted = points.array(case, len(deflections)), list(points.fitted)
    loading = Loading.of(study, case)
    return best_fit(loading, positions[:, fitted], deflections[:, fitted], case.slab_stiffness, study.reduced.unknowns)
