"""The paper's mesh: triangles of 5 cm at the top, growing to 15 cm at the base."""

from itertools import pairwise

import numpy as np
from scipy.spatial import Delaunay
from skfem import MeshTri

from ..case import Case

FINE, COARSE = 0.05, 0.15


def paper_mesh(case: Case) -> MeshTri:
    """Rows of near-equilateral triangles, with y up from the top of the soil and a row on every interface."""
    depths = np.cumsum([0, *(layer.thickness for layer in case.layers)])
    growth = (COARSE - FINE) / depths[-1]
    sizes = FINE + growth * depths
    levels = list(np.linspace(case.slab.thickness, 0, round(case.slab.thickness / (0.866 * FINE)) + 1))
    for top, bottom in pairwise(sizes):
        rows = max(1, round(np.log(bottom / top) / (0.866 * growth)))
        levels += list((FINE - np.geomspace(top, bottom, rows + 1)[1:]) / growth)
    points: list[tuple[float, float]] = []
    for y in levels:
        width = case.half_width if y > 0 else case.side or 2 * case.half_width
        count = round(width / (FINE + growth * max(-y, 0)))
        points += [(x, y) for x in np.linspace(0, width, count + 1)]
    nodes = np.array(points)
    cells = Delaunay(nodes).simplices
    x, y = nodes[cells].mean(axis=1).T
    return MeshTri(nodes.T.copy(), cells[(y < 0) | (x < case.half_width)].T.copy())
