"""The half model in eight-node elements with 2×2 Gauss points, which do not lock as the soil flows."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dgbsv, dpbsv, dpbtrf, dpbtrs
from skfem import Basis, ElementQuadS2, MeshQuad

from ...algebra import summed
from ...case import Case
from ...errors import SolveError
from ...units import KILO, WATER, Array
from ..element import Indices, Shape
from ..mesh import Mesh
from ..solver import ROUND_OFF, load_vector, surface_deflections
from ..topology import topology
from .mohr_coulomb import MohrCoulomb, Returned

POINTS = 4


@cache
def serendipity(circle: bool) -> Shape:
    places = np.repeat(2 * ElementQuadS2.doflocs.T, 2, axis=1).astype(np.intp)
    quadratics = np.linalg.inv(np.vander([0, 0.5, 1], increasing=True)).astype(np.float64)
    return Shape(2, circle, np.vstack([places, np.arange(16) % 2]), quadratics)


def stress_at_rest(case: Case, depth: Array, layer: Indices) -> Array:
    """Effective stresses at depths below the slab. The ground above it is a surcharge, as heavy as the top layer."""
    bottoms = case.founding_depth + np.cumsum([each.thickness for each in case.layers])
    tops, below = np.append(0, bottoms[:-1]), case.founding_depth + depth[:, None]
    weights = np.array([each.unit_weight for each in case.layers])
    above = np.maximum(np.minimum(below, bottoms) - tops, 0)
    dry = np.minimum(above, np.maximum(case.water_table - tops, 0))
    vertical = dry @ weights + (above - dry) @ np.maximum(weights - WATER / KILO, 0)
    k0 = np.array([each.strength.k0 if each.strength else 1 for each in case.layers])[layer]
    return -np.column_stack([k0 * vertical, vertical, k0 * vertical, 0 * vertical])


class Response(NamedTuple):
    """To a movement from a state of stress."""

    strain: Array
    returned: Returned
    forces: Array


class Body:
    """Forces are those of the load alone: the stresses at rest balance the ground's weight."""

    def __init__(self, case: Case, mesh: Mesh) -> None:
        self.mesh, self.shape = mesh, serendipity(case.circle)
        self.grid = grid = topology(self.shape, mesh.slab, mesh.counts, case.bonded)
        corners = np.array([[0, 1, 1, 0], [0, 0, 1, 1]])[..., None] + np.array([grid.column, grid.row])[:, None]
        nodes = np.array([mesh.x[corners[0]].ravel(), mesh.z[corners[1]].ravel()])
        basis = Basis(MeshQuad(nodes, np.arange(nodes.shape[1]).reshape(4, -1)), ElementQuadS2(), intorder=3)
        x, z = np.asarray(basis.global_coordinates())
        values = np.stack([np.asarray(field) for (field,) in basis.basis], axis=-1)
        along, down = np.stack([field.grad for (field,) in basis.basis], axis=-1)

        strains = np.zeros((grid.row.size, POINTS, 4, 16))
        strains[..., 0, 0::2], strains[..., 1, 1::2] = along, down
        strains[..., 2, 0::2] = case.circle * values / x[..., None]
        strains[..., 3, 0::2], strains[..., 3, 1::2] = down, along
        self.strains = strains.reshape(-1, 4, 16)
        self.work = self.strains * (basis.dx * (x if case.circle else 1)).reshape(-1, 1, 1)

        band = np.repeat(np.repeat(np.arange(len(mesh.rows)), mesh.rows)[grid.row], POINTS)
        self.soil = MohrCoulomb([case.slab, *case.layers], band)
        self.at_rest = stress_at_rest(case, z.ravel(), band - 1) * (band > 0)[:, None]
        if (failing := self.soil.returned(self.at_rest).yielded).size:
            raise SolveError(f"layers[{band[failing[0]]}].k0 puts the layer beyond its strength before it is loaded")

        self.associated = case.associated
        self._factor, failed = dpbtrf(grid.band(self._matrices(self.soil.elasticity)), lower=True)
        if failed:
            raise SolveError(ROUND_OFF)
        self.load = load_vector(case, mesh, self.shape, grid) / case.pressure
        """Of a unit pressure."""

    def deflections(self, displacements: Array, points: Array) -> Array:
        return surface_deflections(self.mesh, self.shape, self.grid, np.append(displacements, 0), points)

    def elastically(self, forces: Array) -> Array:
        return dpbtrs(self._factor, forces, lower=True)[0]

    def respond(self, stress: Array, movement: Array) -> Response:
        local = np.append(movement, 0)[self.grid.unknowns]
        strain = (self.strains.reshape(-1, 4 * POINTS, 16) @ local[..., None]).reshape(-1, 4)
        returned = self.soil.returned(stress + np.einsum("nij,nj->ni", self.soil.elasticity, strain))
        added = (returned.stress - self.at_rest).reshape(-1, 1, 4 * POINTS)
        forces = added @ self.work.reshape(-1, 4 * POINTS, 16)
        return Response(strain, returned, summed(self.grid.unknowns.ravel(), forces.ravel())[:-1])

    def solve(self, moduli: Array, forces: Array) -> Array | None:
        """With these moduli at the Gauss points, for each column of forces."""
        matrices, grid = self._matrices(moduli), self.grid
        if self.associated:
            *_, found, failed = dpbsv(grid.band(matrices), forces, lower=True, overwrite_ab=True)
        else:
            (source, target), width = self._general, grid.bandwidth - 1
            band = summed(target, matrices.take(source), grid.size * (3 * width + 1))
            *_, found, failed = dgbsv(width, width, band.reshape(grid.size, -1).T, forces, overwrite_ab=True)
        return None if failed else found

    @cached_property
    def _general(self) -> tuple[Indices, Indices]:
        """As `Topology.source` and `target`, for the unsymmetric band that only non-associated flow needs."""
        grid = self.grid
        first, second = grid.unknowns[:, :, None], grid.unknowns[:, None, :]
        free, width = np.maximum(first, second) < grid.size, grid.bandwidth - 1
        return np.flatnonzero(free), (second * (3 * width + 1) + 2 * width + first - second)[free]

    def _matrices(self, moduli: Array) -> Array:
        rows = -1, 4 * POINTS, 16
        return self.work.reshape(rows).mT @ (moduli @ self.strains).reshape(rows)
