"""A coarse Galerkin solution of a thin slab on the layered ground, small enough for cells.

Networks given only the ground's compliances stall near 2% of the peak. Given this estimate, they need only learn
what it leaves out: the slab's thickness, and detail finer than its modes.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ..algebra import clip, solve
from ..case import Case
from ..compliance import surface_compliance
from ..symbolic import Value, choose, step

MODES = 16
WAVENUMBERS = tuple(float(f"{wave:.3g}") for wave in np.geomspace(0.002, 150, 20))
"""ξ times the reach, at which the ground's compliance is sampled."""

FAR_MODES, FAR_TERMS, FAR_RANGE = 4, 16, (0.25, 200)
"""Beside the slab: the modes felt there, the terms of the series, and its span in reaches from the edge."""

Multiply = Callable[[str, Sequence[Value]], list[Value]]
"""The constant table of that name, times a vector."""


def compliances(case: Case, reach: Value, count: int | None = None) -> list[Value]:
    """At the first `count` wavenumbers, or at all."""
    return [surface_compliance(case.layers, wave / reach, f", ξ·reach = {wave}") for wave in WAVENUMBERS[:count]]


def _series(coefficients: Sequence[Value], angle: Value) -> Value:
    return sum(c * (np.cos(n * angle) if n else 1) for n, c in enumerate(coefficients))


def _angle(x: Value) -> Value:
    """T₂ₙ(x) is the cosine of n times this."""
    return 2 * np.arccos(np.minimum(x, 1))


def series_angle(x: Value) -> Value:
    """Forces are Chebyshev series in arccos x, in which they stay smooth at the singular edge."""
    return np.arccos(np.minimum(4 / np.pi * np.arccos(x) - 1, 1))


class Estimate:
    """Under a unit force."""

    def __init__(self, case: Case, reach: Value, compliances: list[Value], multiply: Multiply) -> None:
        self.case, self.reach, self.multiply = case, reach, multiply
        # Stiff ground over soft gives the compliance a sharp peak, which interpolates well only as a logarithm.
        self.logarithms = [step(f"ln compliance: {n}", np.log(value)) for n, value in enumerate(compliances, 1)]
        self.compliances = [np.exp(value) for value in multiply("refine", self.logarithms)]
        self.patch = step("load's share of the reach", case.load_half_width / reach)
        angle = step("its angle", _angle(self.patch))
        loads = multiply("patch", [np.cos(n * angle) if n else 1.0 for n in range(MODES)])
        pairs = [(m, n) for m in range(MODES) for n in range(m + 1)]
        ground = dict(zip(pairs, multiply("ground", self.compliances), strict=True))
        self.bends = bends = step("slab's flexibility in bending", reach**3 / case.slab_stiffness)
        shears = step("and in shear", bends * (case.slab.thickness / reach) ** 2 / 5)
        # The slab deflects under load less pressure, and the ground under pressure, alike in every mode but 0.
        inner = [(m, n) for m, n in pairs if n]
        slab = multiply("slab", [bends, shears])
        matrix = {(m - 1, n - 1): ground[m, n] + own for (m, n), own in zip(inner, slab, strict=True)}
        free = multiply("slab under load", [scale * load for scale in (bends, shears) for load in loads[1:]])
        self.pressures = [1.0, *solve(matrix, [w - ground[m, 0] for m, w in enumerate(free, 1)], "pressure modes")]
        self.unit = choose(case.circle, 1 / reach, 1.0)
        self.modes = [
            step(f"deflection modes: {m}", sum(ground[max(m, n), min(m, n)] * c for n, c in enumerate(self.pressures)))
            for m in range(MODES)
        ]

    def under(self, positions: Sequence[Value], label: str) -> list[Value]:
        """Deflections under the slab."""
        angles = (step(f"{label} {n}: angle", _angle(x / self.reach)) for n, x in enumerate(positions, 1))
        return [step(f"{label} {n}: estimate", self.unit * _series(self.modes, a)) for n, a in enumerate(angles, 1)]

    def beside(self, positions: Sequence[Value]) -> list[Value]:
        by_mode = self.multiply("beside", self.compliances)
        terms = [
            step(f"beside: term {k}", sum(by_mode[k * FAR_MODES + n] * self.pressures[n] for n in range(FAR_MODES)))
            for k in range(FAR_TERMS)
        ]
        low, high = np.log(FAR_RANGE)
        found = []
        for n, x in enumerate(positions, 1):
            place = (2 * np.log(x / self.reach - 1) - low - high) / (high - low)
            angle = step(f"beside {n}: angle", np.arccos(clip(place, -1, 1)))
            found.append(step(f"beside {n}: estimate", self.unit * _series(terms, angle)))
        return found

    def forces(self, positions: Sequence[Value]) -> tuple[list[Value], list[Value]]:
        """At each position: the moment, and the contact force inside it.

        The moment is the load's less the pressure's, each in a slab propped at its edge.
        """
        terms, inside = self.multiply("moment", self.pressures), self.multiply("inside", self.pressures)
        a, poisson, moments, carried = self.patch, self.case.slab.poisson, [], []
        for n, position in enumerate(positions):
            x = step(f"node {n}: share of the reach", np.minimum(position / self.reach, 1))
            angle = step(f"node {n}: angle", series_angle(x))
            outer = step(f"node {n}: or the load's, if more", np.maximum(x, a))
            strip = (1 - x - (outer - x) ** 2 / (2 * a)) / 2 * self.reach
            ring = (1 - poisson) * a**2 / 4 * (1 / outer**2 - 1) + (3 + poisson) / 4 * (1 - (x / outer) ** 2)
            disc = (ring - (1 + poisson) * np.log(outer)) / (4 * np.pi)
            pressure = _series(terms, angle) * choose(self.case.circle, 1.0, self.reach)
            moments.append(step(f"node {n}: estimated moment", choose(self.case.circle, disc, strip) - pressure))
            carried.append(step(f"node {n}: estimated contact force", _series(inside, angle)))
        return moments, carried
