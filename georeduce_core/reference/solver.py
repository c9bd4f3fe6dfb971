"""Linear elasticity on a rectangular grid: assemble, factorise, check, read the surface."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpbsv

from ..case import Case
from ..errors import SolveError
from ..units import Array
from .element import Element, Indices, element
from .mesh import Mesh
from .topology import Topology, topology

BALANCE = 1e-4
"""A tenth of the promised accuracy: round-off that upsets the balance of forces by more spoils the result."""


@dataclass(frozen=True)
class Solved:
    """Displacements, with what is needed to read the surface and the slab's forces from them."""

    mesh: Mesh
    element: Element
    grid: Topology
    displacements: Array
    """Of the rim unknowns, and a last 0 for the fixed ones."""
    interior: Array
    """(elements, interior, rim): gives the interior unknowns."""
    internal: Array
    """(elements, rim): the force that each element needs at each unknown."""
    reaction: float
    """The whole vertical force on the rigid base, in the unit of `Case.force`."""

    def deflections(self, points: Array) -> Array:
        """In m, down positive, at these distances from the centre. Nothing moves beyond a far side."""
        column, local = locate(self.mesh.x, points)
        return np.vecdot(self.element.shapes(local), self.displacements[self.grid.surface[column]])


def locate(nodes: Array, points: Array) -> tuple[Indices, Array]:
    """Each point's element, and its place in it from 0 to 1."""
    points = np.minimum(points, nodes[-1])
    column = np.minimum(np.searchsorted(nodes, points, side="right"), nodes.size - 1) - 1
    return column, (points - nodes[column]) / (nodes[column + 1] - nodes[column])


def solve(case: Case, mesh: Mesh) -> Solved:
    """Solve the half model. z points down, so the load and the deflections are both positive."""
    dx, dz = np.diff(mesh.x), np.diff(mesh.z)
    shape = element(mesh.order, case.circle)
    grid = topology(mesh.order, (mesh.slab_columns, mesh.rows[0]), (dx.size, dz.size), case.bonded)
    bands = np.array([(band.modulus, band.poisson) for band in (case.slab, *case.layers)], dtype=float)
    modulus, poisson = np.repeat(bands, mesh.rows, axis=0)[grid.row].T
    matrices, interior = shape.stiffness(mesh.x[grid.column], dx[grid.column], dz[grid.row], modulus, poisson)
    band = np.bincount(grid.target, matrices.take(grid.source), grid.size * grid.bandwidth)

    # The load is integrated exactly over the part of each element that it covers, so its edge needs no node.
    top = slice(mesh.slab_columns)
    covered = np.clip((case.load_half_width - mesh.x[top]) / dx[top], 0, 1)
    forces = case.pressure * shape.edge_integrals(mesh.x[top], dx[top], covered)
    load = np.bincount(grid.slab_top.ravel(), forces.ravel(), grid.size)

    _, free, failed = dpbsv(band.reshape(grid.size, -1).T, load, lower=True, overwrite_ab=True)
    displacements = np.append(free, 0.0)

    internal = np.vecdot(matrices, displacements[grid.unknowns][:, None])
    whole = 2 * np.pi if case.circle else 2  # The model is a radian of a circle, or half of a strip.
    reaction = -whole * float(internal.take(grid.base_vertices).sum())
    residual = np.bincount(grid.unknowns.ravel(), internal.ravel())[:-1] - load
    if failed or not max(abs(reaction - case.force), np.abs(residual).max()) <= BALANCE * case.force:
        raise SolveError(
            "the finite-element solution is lost in round-off: the contrast in stiffness or size between the "
            "slab and the layers is too great"
        )
    return Solved(mesh, shape, grid, displacements, interior, internal, reaction)
