"""Nonlinear Winkler springs that take no tension, and their best fit to a load–settlement curve.

    p = p_limit · x / (1 + xⁿ)^(1/n),      x = k_initial · w / p_limit.

The exponent n sets how sharp the knee is: about 2 for undrained clay, and 1 (a hyperbola) for sand.
A fixed knee that suits clay is up to half too soft on sand at working loads.
"""

from dataclasses import dataclass

import numpy as np

from ..algebra import gauss_newton
from ..case import Case, area
from ..symbolic import Value
from ..units import KILO, PLASTIC_UNITS, Array
from .beam import ELEMENTS, Beam, stations
from .springs import Loading

CURVE = tuple(n / 10 for n in range(1, 10))
"""The fractions of the collapse pressure at which a load–settlement curve is read. Collapse is its tenth point."""

USABLE = 2 / 3
"""Of the collapse pressure: the most for which networks give springs."""

MESH_ALLOWANCE = 0.05
"""Finite elements overestimate a collapse load: ours Prandtl's by 0.4%, and Cox's by 2%. Clean sand is harder."""


@dataclass(frozen=True)
class Capacity:
    """What a whole load path gives, in MPa and MN/m³."""

    collapse: Value
    """On the load's width."""
    k_initial: Value
    p_limit: Value
    exponent: Value
    misfit: Value
    """The RMS relative difference in pressure along the curve."""

    @property
    def results(self) -> dict[str, Value]:
        values = KILO * self.collapse, self.k_initial, KILO * self.p_limit, self.exponent
        return dict(zip(PLASTIC_UNITS, values, strict=True))


def spring_pressure(k_initial: Value, p_limit: Value, exponent: Value, w: Value) -> Value:
    x = k_initial * np.maximum(w, 0) / p_limit
    return p_limit * x / (1 + x**exponent) ** (1 / exponent)


def spread_over_slab(case: Case, pressure: Value) -> Value:
    return pressure * area(case.load_half_width, case.circle) / area(case.half_width, case.circle)


class NonlinearSlab:
    """The real slab, pushed until its centre settles by given amounts."""

    def __init__(self, case: Case, settlements: Array) -> None:
        nodes = stations(case.half_width, case.load_half_width, case.bending_length())
        self.beam, self.case = Beam(Loading.patch(case), case.slab_stiffness, nodes), case
        self.settlements = settlements
        self.shape = np.ones((ELEMENTS, *settlements.shape, 1))
        """The deflections at the Gauss points, over the centre's. Each call goes on from the last."""

    def pressures(self, k_initial: Value, p_limit: Value, exponent: Value) -> Array:
        """On the load's width. Each spring takes its secant k, until the deflections stop changing."""
        k_initial, p_limit, exponent = (np.asarray(value)[..., None] for value in (k_initial, p_limit, exponent))
        for _ in range(200):
            w = self.shape * self.settlements[..., None]
            secants = spring_pressure(k_initial, p_limit, exponent, w) / np.maximum(w, 1e-30)
            solved = self.beam.on([0.0] * ELEMENTS, added=list(secants))
            before, self.shape = self.shape, solved.at_gauss_points() / solved.deflections[0][..., None]
            if np.abs(self.shape - before).max() < 1e-6:
                break
        return self.case.pressure * self.settlements / solved.deflections[0]


def fit_curve(case: Case, collapse: Array, settlements: Array) -> Capacity:
    """`settlements` are the centre's, a row for each point of `CURVE` and a column for each case."""
    slab, mean = NonlinearSlab(case, settlements), spread_over_slab(case, collapse)

    def residuals(trial: list[Value], label: str = "") -> list[Value]:
        """Collapse counts as much as all the other points. A straight curve has no best n, so 2 is faintly favoured."""
        k_initial, p_limit, exponent = np.exp(trial)
        along = slab.pressures(k_initial, p_limit, exponent) / np.outer(CURVE, collapse) - 1
        return [*along, np.sqrt(len(CURVE)) * (p_limit / mean - 1), 0.05 * np.log(exponent / 2)]

    trial = [np.log(CURVE[0] * mean / settlements[0]), np.log(mean), np.full(mean.shape, np.log(2))]
    for _ in range(30):
        before, trial = trial, gauss_newton(residuals, trial, 1e-9, "").parameters
        if np.abs(np.subtract(trial, before)).max() < 1e-4:
            break
    k_initial, p_limit, exponent = np.exp(trial)
    misfit = np.sqrt(np.mean(np.square(residuals(trial)[: len(CURVE)]), axis=0))
    return Capacity(collapse, k_initial, p_limit, exponent, misfit)
