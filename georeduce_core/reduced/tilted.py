"""A strip whose k varies linearly from its left edge to its right: two half beams, joined at the centre."""

from itertools import pairwise

import numpy as np

from ..symbolic import Value
from .beam import ELEMENTS, Beam, stations, within
from .springs import Loading, Springs


def tilted_deflection(loading: Loading, springs: Springs, x: Value) -> Value:
    """x is negative on the left. Each edge has the edge spring of its own k."""
    edge = loading.half_width
    beam = Beam(loading, springs.EJ, stations(edge, loading.load_half_width, (springs.EJ / springs.k) ** 0.25))
    halves = []
    for outer in (springs.k_left, springs.k_right):
        beyond, k = Springs(outer, springs.G, springs.EJ), springs.k
        added = [within(*ends) for ends in pairwise((outer - k) * node / edge for node in beam.nodes)]
        halves.append((beam.on([k] * ELEMENTS, springs.G, loading.edge_spring(beyond), added=added), beyond))

    # The left half meets the centre's slope with the opposite sign.
    signs, (left, right) = (1, -1, 1, 1, -1), (half.beyond[0] for half, _ in halves)
    ww, wt, tt, fw, ft = (b + sign * a for sign, a, b in zip(signs, left, right, strict=True))
    determinant = ww * tt - wt**2
    centre, slope = (fw * tt - ft * wt) / determinant, (ft * ww - fw * wt) / determinant

    place, found = beam.locate(np.minimum(np.abs(x), edge), ""), []
    for side, (half, beyond) in zip((-1, 1), halves, strict=True):
        half.start_from(centre, side * slope)
        found.append(half.at(place) * loading.beside(beyond, np.abs(x)))
    return np.where(x < 0, *found)
