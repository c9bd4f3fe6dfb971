"""Linear elasticity on a rectangular grid: assemble, factorise, check, read the surface."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpbsv

from ..algebra import clip, summed
from ..case import Case
from ..errors import SolveError
from ..units import Array
from .element import Element, Indices, Shape, element
from .mesh import Mesh
from .topology import Topology, topology

BALANCE = 1e-4
"""A tenth of the promised accuracy: round-off that upsets the balance of forces by more spoils the result."""

ROUND_OFF = (
    "the finite-element solution is lost in round-off: the contrast in stiffness or size between the slab and the "
    "layers is too great"
)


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
        return surface_deflections(self.mesh, self.element, self.grid, self.displacements, points)


def surface_deflections(mesh: Mesh, shape: Shape, grid: Topology, displacements: Array, points: Array) -> Array:
    """In m, down positive, at these distances from the centre. Nothing moves beyond a far side."""
    column, local = locate(mesh.x, points)
    return np.vecdot(shape.shapes(local), displacements[grid.surface[column]])


def locate(nodes: Array, points: Array) -> tuple[Indices, Array]:
    """Each point's element, and its place in it from 0 to 1."""
    points = clip(points, nodes[0], nodes[-1])
    column = np.minimum(nodes.searchsorted(points, side="right"), nodes.size - 1) - 1
    return column, (points - nodes[column]) / (nodes[column + 1] - nodes[column])


def load_vector(case: Case, mesh: Mesh, shape: Shape, grid: Topology) -> Array:
    """The load is integrated exactly over the part of each element that it covers, so its edge needs no node."""
    nodes = mesh.x[mesh.slab_start :][: mesh.slab_columns + 1]
    start, dx = nodes[:-1], nodes[1:] - nodes[:-1]

    def left_of(x: float) -> Array:
        return shape.edge_integrals(start, dx, clip((x - start) / dx, 0, 1))

    covered = left_of(case.load_half_width) - (left_of(-case.load_half_width) if case.sloping else 0)
    return summed(grid.slab_top.ravel(), case.pressure * covered.ravel(), grid.size)


def _heights(case: Case, mesh: Mesh, grid: Topology) -> tuple[Array, ...]:
    """Of each element's left side. On sloping ground, also how far its top drops and its height grows across it."""
    if mesh.z_left is None:
        return ((mesh.z[1:] - mesh.z[:-1])[grid.row],)
    share = np.clip((1 + mesh.x / case.half_width) / 2, 0, 1)[:, None]
    z = mesh.z_left + share * (mesh.z - mesh.z_left)
    at = grid.column, grid.row
    return np.diff(z)[at], np.diff(z, axis=0)[at], np.diff(np.diff(z), axis=0)[at]


def solve(case: Case, mesh: Mesh) -> Solved:
    """z points down, so the load and the deflections are both positive."""
    shape = element(mesh.order, "circle" if case.circle else "sloping" if case.sloping else "strip")
    grid = topology(shape, mesh.slab, mesh.counts, case.bonded)
    bands = np.array([(band.modulus, band.poisson) for band in (case.slab, *case.layers)], dtype=float)
    modulus, poisson = bands.repeat(mesh.rows, axis=0)[grid.row].T
    start, (dz, *slope) = mesh.x[grid.column], _heights(case, mesh, grid)
    matrices, interior = shape.stiffness(start, mesh.x[grid.column + 1] - start, dz, modulus, poisson, *slope)
    load = load_vector(case, mesh, shape, grid)

    _, free, failed = dpbsv(grid.band(matrices), load, lower=True, overwrite_ab=True)
    displacements = np.concatenate([free, [0.0]])

    internal = np.vecdot(matrices, displacements[grid.unknowns][:, None])
    whole = 2 * np.pi if case.circle else 1 if case.sloping else 2  # A circle's model is one radian of it.
    reaction = -whole * float(internal.take(grid.base_vertices).sum())
    residual = summed(grid.unknowns.ravel(), internal.ravel())[:-1] - load
    if failed or not max(abs(reaction - case.force), np.abs(residual).max()) <= BALANCE * case.force:
        raise SolveError(ROUND_OFF)
    return Solved(mesh, shape, grid, displacements, interior, internal, reaction)
