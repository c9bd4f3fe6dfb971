"""What a site's real slab does on its real ground."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..algebra import clip, largest
from ..case import Case, area
from ..symbolic import Value, choose, step
from .places import ZONE_NODES, Places

CENTRE = 2
"""The centre's pressure is the mean out to this node."""


@dataclass(frozen=True)
class Reference:
    """In m and MN: from finite elements, or from the networks that learned them."""

    deflections: list[Value]
    """At the points, under the slab and then beside it."""
    moments: list[Value]
    """At the nodes."""
    peak_moment: Value
    """The largest in size, whether sagging or hogging."""
    peak_shear: Value
    centre_pressure: Value
    edge_pressure: Value
    """The mean over the outer tenth of the half-width. The peak is infinite."""
    tension: Value
    """The force with which the ground pulls the slab down, over the load."""
    zone_springs: list[Value]
    """Each zone's pressure over its settlement, kept positive: where the search for zoned springs starts."""


def contact(
    case: Case,
    places: Places,
    deflections: list[Value],
    moments: list[Value],
    peak_moment: Value,
    carried: list[Value],
    middles: list[Value],
) -> Reference:
    """From the contact force inside each node and inside the outer tenth, and the settlement of each zone's middle."""
    nodes, circle, force = places.nodes, case.circle, case.force
    areas = [area(x, circle) for x in nodes]
    shears = [
        step(
            f"node {n}: reference shear",
            (carried[n] - case.pressure * area(np.minimum(x, case.load_half_width), circle))
            / choose(circle, 2 * np.pi * x, 2.0),
        )
        for n, x in list(enumerate(nodes))[1:]
    ]
    typical = force / (area(places.under[-1], circle) * deflections[0])
    zones = [
        step(
            f"zone {n}: first k",
            clip(
                (carried[b] - carried[a]) / (areas[b] - areas[a]) / np.maximum(w, deflections[0] / 100),
                typical / 10,
                typical * 30,
            ),
        )
        for n, ((a, b), w) in enumerate(zip(pairwise(ZONE_NODES), middles, strict=True), 1)
    ]
    return Reference(
        deflections=deflections,
        moments=moments,
        peak_moment=peak_moment,
        peak_shear=step("peak shear", largest([np.abs(shear) for shear in shears])),
        centre_pressure=step("centre's pressure", carried[CENTRE] / areas[CENTRE]),
        edge_pressure=step("edge's pressure", (force - carried[-1]) / (areas[-1] - area(places.outer_tenth, circle))),
        tension=step("tension", sum(np.maximum(a - b, 0) for a, b in pairwise(carried[:-1])) / force),
        zone_springs=zones,
    )
