"""Where on a site things are read. They follow from the case alone."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..case import Case
from ..points import DEFAULT_POINTS, UNDER_SLAB
from ..reduced.beam import ELEMENTS, stations
from ..symbolic import Value, step

ZONE_NODES = (0, 6, 11, 16, 22, ELEMENTS)
"""The nodes that bound the five zones of springs."""

OVERHANG = 6
"""The estimate cuts the slab off this many bending lengths beyond the load, where it no longer does anything."""


@dataclass(frozen=True)
class Places:
    """Distances from the centre, in m."""

    under: list[Value]
    beside: list[Value]
    nodes: list[Value]
    bending: Value
    reach: Value

    @classmethod
    def of(cls, case: Case) -> "Places":
        points = [step(f"point {n}: x [m]", x) for n, x in enumerate(DEFAULT_POINTS.positions(case), 1)]
        bending = step("bending length [m]", case.bending_length())
        reach = step("reach [m]", np.minimum(case.half_width, case.load_half_width + OVERHANG * bending))
        nodes = stations(case.half_width, case.load_half_width, bending)
        return cls(points[:UNDER_SLAB], points[UNDER_SLAB:], nodes, bending, reach)

    @property
    def outer_tenth(self) -> Value:
        return 0.9 * self.nodes[-1]

    @property
    def zone_bounds(self) -> list[Value]:
        return [self.nodes[n] for n in ZONE_NODES]

    @property
    def zone_middles(self) -> list[Value]:
        return [(a + b) / 2 for a, b in pairwise(self.zone_bounds)]
