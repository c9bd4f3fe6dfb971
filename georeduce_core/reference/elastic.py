"""A study's elastic reference model: the coarsest mesh that a finer one confirms."""

from dataclasses import dataclass

import numpy as np

from ..case import Case
from ..errors import SolveError
from ..points import Points
from ..sampling import corners, latin_hypercube, values_at
from ..study import Study
from ..units import Array
from .mesh import LEVELS, Plan
from .solver import solve

ACCURACY = 1e-3
"""The promise: deflections within this fraction of the peak of a converged solution."""

AGREEMENT = 0.4 * ACCURACY
"""Between one level and the next. It leaves room for the finer level's own error, and for cases that lie
between the probes."""


@dataclass(frozen=True)
class Elastic:
    plan: Plan

    @property
    def work(self) -> int:
        return sum(self.plan.counts[:2]) * sum(self.plan.counts[2:]) * self.plan.level.order**4

    def deflections(self, case: Case, points: Array) -> Array:
        return solve(case, self.plan.mesh(case)).deflections(points)


def probes(study: Study) -> list[Case]:
    """Cases that span the study's ranges. They depend on no seed, so a study has one mesh."""
    count, rng = len(study.inputs), np.random.default_rng(0)
    fractions = np.vstack([corners(count, 16, rng), latin_hypercube(count, count, rng)])
    return [study.case(values) for values in values_at(study, fractions).rows()]


def elastic_model(study: Study) -> Elastic:
    """Refine until the deflections at the study's points stop changing."""
    cases, points = probes(study), Points.of(study)
    coarse: tuple[Elastic, Array] | None = None
    for level in LEVELS:
        model = Elastic(Plan.covering(cases, level))
        # The centre leads, to give the peak whatever the points are.
        fine = np.array([model.deflections(case, np.array([0, *points.positions(case)])) for case in cases])
        if coarse is not None:
            change = np.max(np.abs(fine - coarse[1]) / np.abs(fine).max(axis=1, keepdims=True))
            if change <= AGREEMENT:
                return coarse[0]
        coarse = model, fine
    if change <= ACCURACY:
        return model
    raise SolveError(
        f"the finite-element solution does not settle: the finest mesh still changes it by {change:.2%} of "
        "the peak. Look for a very thin or nearly incompressible layer, or a point just beside the slab's edge"
    )
