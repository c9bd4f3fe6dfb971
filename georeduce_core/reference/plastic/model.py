"""A study's reference model on Mohr–Coulomb ground."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...case import Case, Material, Strength
from ...errors import CollapseError, ConvergenceError
from ...units import Array
from ..elastic import Elastic
from ..mesh import PLASTIC, Plan
from .body import Body
from .path import Path

STAGES = 10
"""A load is applied in at least this many steps. Longer ones take more iterations in all, and add noise."""


def _associated(case: Case, cautious: bool) -> Case:
    """With ψ = φ, which has one collapse load: the highest that any ψ could give. Or, with Davis's reduction of c
    and tan φ by cos ψ cos φ / (1 − sin ψ sin φ), a cautious one for the real ψ."""

    def changed(old: Strength) -> Strength:
        phi, psi = old.friction, old.dilatancy
        factor = np.cos(psi) * np.cos(phi) / (1 - np.sin(psi) * np.sin(phi)) if cautious else 1
        friction = np.arctan(factor * np.tan(phi))
        active = (1 - np.sin(friction)) / (1 + np.sin(friction))  # K0 plays no part in collapse, but must be possible.
        return Strength(factor * old.cohesion, friction, friction, np.clip(old.k0, active**0.8, active**-0.8))

    return replace(case, layers=tuple(replace(m, strength=m.strength and changed(m.strength)) for m in case.layers))


def _path(case: Case, plan: Plan) -> Path:
    """A slab that sinks by its own width has failed, whatever the ground could still carry."""
    return Path(Body(case, plan.mesh(case)), deepest=2 * case.half_width)


def punch(case: Case) -> Path:
    """A smooth rigid footing as wide as the case's slab, for `Path.settle_to` to push down."""
    rigid = Material(case.half_width, 1e5 * max(layer.modulus for layer in case.layers), 0.0)
    case = replace(case, slab=rigid, bonded=False, load_half_width=case.half_width)
    return _path(case, Plan.covering([case], PLASTIC))


@dataclass(frozen=True)
class Plastic:
    elastic: Elastic
    plan: Plan
    collapse_plan: Plan

    @property
    def work(self) -> int:
        return 2_000_000

    def deflections(self, case: Case, points: Array) -> Array:
        return self.along(case, points, [case.pressure * (n / STAGES) for n in range(1, STAGES + 1)])[-1]

    def along(self, case: Case, points: Array, pressures: Sequence[float]) -> Array:
        """A row of deflections for each of these rising pressures.

        This mesh is made for yielding. Its elastic error is taken out, by the elastic model.
        """
        path = _path(case, self.plan)
        body = path.body
        error = body.deflections(path.unit, points) - self.elastic.deflections(case, points) / case.pressure
        try:
            return np.array([body.deflections(path.load_to(p), points) - p * error for p in pressures])
        except ConvergenceError as failure:
            if not body.associated and pressures[-1] > _path(_associated(case, False), self.collapse_plan).collapse():
                raise CollapseError(failure.reached) from None
            raise

    def collapse(self, case: Case) -> float:
        """In MPa on the load's width. It is cautious where the flow is not associated."""
        return _path(_associated(case, cautious=True), self.collapse_plan).collapse()
