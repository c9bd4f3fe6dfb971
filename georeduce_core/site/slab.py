"""A site's slab on trial springs, and the steps that fit them. Every function here also renders into cells."""

from bisect import bisect
from typing import NamedTuple

import numpy as np

from ..algebra import dot, gauss_newton, largest
from ..case import Case
from ..reduced.beam import ELEMENTS, Beam, Solved
from ..reduced.fit import OFFSET
from ..reduced.springs import Loading, Springs
from ..symbolic import Value, step
from .places import ZONE_NODES, Places
from .reference import Reference

ZONE_DAMPING = 4.0
"""Keeps a zone that carries little near its first value."""

ZONE_SETTLEMENT, ZONE_MOMENT = 0.02, 0.1
"""What zones aim to hold, as fractions of the peaks; they weigh the two in the fit."""


class Polished(NamedTuple):
    springs: Springs
    effect_of_g: Value
    """The RMS change in the deflections, over their peak, from doubling G and fitting k again."""
    moves: list[Value]
    """The same measure of each step. They are small once the fit has settled."""


class Slab:
    def __init__(self, case: Case, places: Places, reference: Reference) -> None:
        self.case, self.places, self.reference, self.loading = case, places, reference, Loading.patch(case)
        self.stiffness = step("EJ [MN·m²/m]", case.slab_stiffness)
        self.beam = Beam(self.loading, self.stiffness, places.nodes)
        self.located = [self.beam.locate(x, f"point {n}") for n, x in enumerate(places.under, 1)]

    def on(self, springs: Springs, label: str) -> Solved:
        edge = step(f"{label}edge spring", self.loading.edge_spring(springs)) if self._sheared(springs.G) else 0.0
        return self.beam.on([springs.k] * ELEMENTS, springs.G, edge, label)

    def on_zones(self, zones: list[Value], label: str) -> Solved:
        return self.beam.on([zones[bisect(ZONE_NODES, n) - 1] for n in range(ELEMENTS)], label=label)

    def deflections(self, solved: Solved) -> list[Value]:
        """Under the slab and, on a shear layer, beside it."""
        found = [solved.at(place) for place in self.located]
        if self._sheared(solved.G):
            springs = Springs(solved.k[0], solved.G, self.stiffness)
            for n, x in enumerate(self.places.beside, len(found) + 1):
                found.append(
                    step(f"{solved.label}point {n}: w [m]", solved.deflections[-1] * self.loading.beside(springs, x))
                )
        return found

    def gaps(self, solved: Solved) -> list[Value]:
        """From the reference's deflections, over its centre's."""
        true = self.reference.deflections
        return [(w - target) / true[0] for w, target in zip(self.deflections(solved), true, strict=False)]

    def moment_gaps(self, solved: Solved) -> list[Value]:
        pairs = zip(solved.moments(), self.reference.moments, strict=True)
        return [(moment - target) / self.reference.peak_moment for moment, target in pairs]

    def winkler(self, start: Springs) -> Springs:
        def springs(trial: list[Value], label: str) -> Springs:
            return Springs(step(f"{label}k", np.exp(trial[0])), 0.0, self.stiffness)

        def residuals(trial: list[Value], label: str) -> list[Value]:
            return self.gaps(self.on(springs(trial, label), label))

        return springs(gauss_newton(residuals, [np.log(start.k)], 0, "Winkler step").parameters, "Winkler ")

    def pasternak(self, start: Springs, steps: int) -> Polished:
        """In the best fit's own coordinates: ln(k + √(kG)/L) and ln(√(G/k)/L + OFFSET)."""
        edge = self.case.half_width

        def springs(trial: list[Value], label: str) -> Springs:
            spread = step(f"{label}springs: √(G/k)/L", np.maximum(np.exp(trial[1]) - OFFSET, 0))
            k = step(f"{label}springs: k", np.exp(trial[0]) / (1 + spread))
            return Springs(k, step(f"{label}springs: G", k * (spread * edge) ** 2), self.stiffness)

        def residuals(trial: list[Value], label: str) -> list[Value]:
            return self.gaps(self.on(springs(trial, label), label))

        # At G = 0 a step sees no slope, so the start keeps off it.
        spread = step("first √(G/k)/L", np.maximum(np.sqrt(start.G / start.k), self.places.under[-1] / 50) / edge)
        trial = [np.log(start.k * (1 + spread)), np.log(spread + OFFSET)]
        moves, count = [], len(self.reference.deflections)
        for n in range(1, steps + 1):
            before, (trial, normal) = trial, gauss_newton(residuals, trial, 1e-6, f"Pasternak step {n}")
            a, b = trial[0] - before[0], np.maximum(trial[1], np.log(OFFSET)) - before[1]
            square = normal[0, 0] * a**2 + 2 * normal[1, 0] * a * b + normal[1, 1] * b**2
            moves.append(step(f"Pasternak step {n}: its effect", np.sqrt(np.abs(square) / count)))
        spread = np.maximum(np.exp(before[1]) - OFFSET, 0)
        own = np.sqrt(np.abs(normal[1, 1] - normal[1, 0] ** 2 / normal[0, 0]) / count)
        doubling = np.log((np.sqrt(2) * spread + OFFSET) / (spread + OFFSET))
        return Polished(springs(trial, "Pasternak, "), step("effect of doubling G", own * doubling), moves)

    def lead(self, pasternak: Springs, winkler: Springs) -> Value:
        """The sum of squares with no shear layer, over Pasternak's own. Near 1, the fit may be in the wrong one of
        two minima; unless both give the same deflections, which counts as a clear lead."""
        ours, true = self.gaps(self.on(pasternak, "Pasternak, ")), self.reference.deflections
        rival = self.gaps(self.on(winkler, "Winkler, "))
        rival += [-w / true[0] for w in true[len(rival) :]]
        apart = step("Winkler from Pasternak", largest([np.abs(a - b) for a, b in zip(ours, rival, strict=True)]))
        return step("Pasternak's lead", np.where(apart > 0.02, dot(rival, rival) / dot(ours, ours), 100))

    def zones(self) -> list[Value]:
        """Five values of k that follow both the settlement and the moment: one step from pressure over settlement."""
        first = self.reference.zone_springs

        def springs(trial: list[Value], label: str) -> list[Value]:
            pairs = enumerate(zip(first, trial, strict=True), 1)
            return [step(f"{label}springs: zone {n}", k * np.maximum(1 + change, 0.05)) for n, (k, change) in pairs]

        def residuals(trial: list[Value], label: str) -> list[Value]:
            solved = self.on_zones(springs(trial, label), label)
            return [
                *(gap / ZONE_SETTLEMENT for gap in self.gaps(solved)),
                *(gap / ZONE_MOMENT for gap in self.moment_gaps(solved)[:-1]),
            ]

        return springs(gauss_newton(residuals, [0.0] * len(first), ZONE_DAMPING, "zones' step").parameters, "Zones, ")

    @staticmethod
    def _sheared(G: Value) -> bool:
        """Winkler's G is the Python float 0, whatever else is an array or a formula."""
        return not (type(G) is float and G == 0)
