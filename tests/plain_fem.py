"""An independent reference: ordinary scikit-fem assembly, with its own mesh and its own slab-to-soil contact."""

import numpy as np
from scipy.sparse import block_diag, coo_matrix
from scipy.sparse.linalg import spsolve
from skfem import Basis, ElementTriP3, ElementVector, FacetBasis, LinearForm, MeshTri
from skfem.models.elasticity import lame_parameters, linear_elasticity


def graded(start, end, smallest, ratio=1.45):
    steps = smallest * ratio ** np.arange(200)
    return start + np.sign(end - start) * np.append(0, steps[steps < abs(end - start) / 1.2])


def lines(*parts):
    return np.unique(np.round(np.concatenate(parts), 9))


def deflections(case, points):
    edge, h, a = case.half_width, case.slab.thickness, case.load_half_width
    depths = np.cumsum([0] + [layer.thickness for layer in case.layers])
    tiny = 1e-4 * min(edge, depths[-1], 2)
    side = case.side or edge + 150 * depths[-1]
    under = lines(graded(edge, 0, tiny), np.linspace(0, edge, 16), graded(0, edge, h / 2), [a])
    x = lines(under, graded(edge, side, tiny), [side])
    meshes = (
        MeshTri.init_tensor(under, lines(graded(0, h, 30 * tiny, 3.0), [h])),
        MeshTri.init_tensor(x, -lines(graded(0, depths[-1], tiny), depths)[::-1]),
    )
    element = ElementVector(ElementTriP3())
    slab, soil = (Basis(mesh, element) for mesh in meshes)

    def stiffness(material, basis):
        return linear_elasticity(*lame_parameters(material.modulus, material.poisson)).assemble(basis)

    middle = -soil.mesh.p[1, soil.mesh.t].mean(axis=0)
    layers = sum(
        stiffness(layer, Basis(soil.mesh, element, elements=np.flatnonzero((middle > top) & (middle < bottom))))
        for layer, top, bottom in zip(case.layers, depths, depths[1:], strict=False)
    )
    matrix = block_diag([stiffness(case.slab, slab), layers])
    loaded = slab.mesh.facets_satisfying(lambda p: (p[1] > h - 1e-10) & (p[0] < a))
    push = LinearForm(lambda v, w: -case.pressure * v[1]).assemble(FacetBasis(slab.mesh, element, facets=loaded))

    px, py = np.hstack([slab.doflocs, soil.doflocs])
    number = np.arange(px.size)
    vertical = np.isin(number, np.concatenate([slab.split_indices()[1], slab.N + soil.split_indices()[1]]))
    for tied in [vertical, ~vertical] if case.bonded else [vertical]:
        contact = np.flatnonzero(tied & (np.abs(py) < 1e-12) & (px < edge + 1e-10))
        above, below = (side[np.argsort(px[side])] for side in np.split(contact, 2))
        number[above] = below
    fixed = (py < 1e-9 - depths[-1]) | (~vertical & ((px < 1e-12) | (px > x[-1] - 1e-8)))
    rows = np.flatnonzero(~fixed)
    spread = coo_matrix((np.ones(rows.size), (rows, np.unique(number[rows], return_inverse=True)[1]))).tocsr()
    spread.resize(px.size, spread.shape[1])
    u = spread @ spsolve((spread.T @ matrix @ spread).tocsc(), spread.T @ np.append(push, np.zeros(soil.N)))
    (_, _), (settlement, scalar) = soil.split(u[slab.N :])
    return -scalar.probes(np.array([np.maximum(points, 1e-10), np.full(len(points), -1e-10)])) @ settlement
