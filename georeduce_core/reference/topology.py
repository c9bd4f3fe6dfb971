"""Numbering of the unknowns, and where each element's entries go in the banded matrix.

It depends only on element counts, so every case of a study shares it.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..algebra import summed
from ..units import Array
from .element import Indices, Shape


@dataclass(frozen=True)
class Topology:
    """Rows run from the top of the slab down, columns from left to right. A fixed unknown has number `size`."""

    size: int
    bandwidth: int
    column: Indices
    row: Indices
    unknowns: Indices
    """(elements, rim): the number of each rim unknown."""
    source: Indices
    target: Indices
    """Entry `source[i]` of the flat element matrices adds to `target[i]` of LAPACK's lower band."""
    slab_top: Indices
    surface: Indices
    """(columns, order + 1): the vertical unknowns along the top of the slab, and along the top of the soil."""
    base_vertices: Indices
    """Where in the flat `unknowns` the vertical supports of the base are."""

    def band(self, matrices: Array) -> Array:
        """Symmetric element matrices, assembled."""
        flat = summed(self.target, matrices.take(self.source), self.size * self.bandwidth)
        return flat.reshape(self.size, -1).T


@lru_cache(maxsize=16)
def topology(shape: Shape, slab: tuple[int, int, int], whole: tuple[int, int], bonded: bool) -> Topology:
    """For the slab's first column, its end and its rows; and the (columns, rows) of the grid that holds it all."""
    (slab_start, slab_end, slab_rows), (columns, rows), order = slab, whole, shape.order
    column, row = np.divmod(np.arange(columns * rows), rows)
    present = (row >= slab_rows) | ((column >= slab_start) & (column < slab_end))
    column, row = column[present], row[present]

    place_x, place_z, vertical = shape.rim
    i, j = order * column[:, None] + place_x, order * row[:, None] + place_z
    in_slab = (row < slab_rows)[:, None]
    slides = in_slab & (j == order * slab_rows) & (vertical == 0) & (not bonded)
    fixed = (j == order * rows) | ((vertical == 0) & ((i == 0) | (i == order * columns)))
    if slab_start and not bonded:  # With no axis to hold it, a smooth slab is held at its top's centre.
        fixed |= (vertical == 0) & (j == 0) & (i == order * ((slab_start + slab_end) // 2))

    # Number line by line across the grid's shorter side, which keeps the band narrow.
    along, across = (i, j) if rows <= columns else (j, i)
    line = 2 * (along // order) + (along % order > 0)
    key = ((line * (across.max() + 1) + across) * order + along % order) * 3 + np.where(slides, 2, vertical)
    keys, numbers = np.unique(np.where(fixed, key.max() + 1, key), return_inverse=True)
    unknowns, size = numbers.reshape(key.shape), keys.size - 1

    first, second = unknowns[:, :, None], unknowns[:, None, :]
    kept = (first >= second) & (first < size)
    offset = (first - second)[kept]
    bandwidth = int(offset.max()) + 1
    top_edge = np.flatnonzero((place_z == 0) & (vertical == 1))
    top_edge = top_edge[np.argsort(place_x[top_edge])]
    return Topology(
        size=size,
        bandwidth=bandwidth,
        column=column,
        row=row,
        unknowns=unknowns,
        source=np.flatnonzero(kept),
        target=np.broadcast_to(second, kept.shape)[kept] * bandwidth + offset,
        slab_top=unknowns[row == 0][:, top_edge],
        surface=unknowns[row == slab_rows][:, top_edge],
        base_vertices=np.flatnonzero((j == order * rows) & (vertical == 1) & (place_x % order == 0)),
    )
