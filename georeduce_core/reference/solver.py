"""Plane-strain linear elasticity on a rectangular grid: assemble, factorise, check, read the surface."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpbsv

from ..case import Case
from ..errors import SolveError
from ..units import Array
from .element import Element, element
from .mesh import Mesh
from .topology import topology

BALANCE = 1e-4
"""A tenth of the promised accuracy: round-off that upsets the balance of forces by more spoils the result."""


@dataclass(frozen=True)
class Surface:
    """The deflected top of the soil."""

    x: Array
    coefficients: Array
    element: Element
    reaction: float
    """The vertical force on the rigid base under the whole strip, MN/m."""
    unknowns: int

    def deflections(self, points: Array) -> Array:
        """In m, down positive, at these distances from the centre. Nothing moves beyond a far side."""
        points = np.minimum(points, self.x[-1])
        column = np.minimum(np.searchsorted(self.x, points, side="right"), self.x.size - 1) - 1
        local = (points - self.x[column]) / (self.x[column + 1] - self.x[column])
        return np.vecdot(self.element.shapes(local), self.coefficients[column])


def solve(case: Case, mesh: Mesh) -> Surface:
    """Solve the half model. z points down, so the load and the deflections are both positive."""
    dx, dz = np.diff(mesh.x), np.diff(mesh.z)
    shape = element(mesh.order)
    grid = topology(mesh.order, (mesh.slab_columns, mesh.rows[0]), (dx.size, dz.size), case.bonded)
    bands = np.array([(band.modulus, band.poisson) for band in (case.slab, *case.layers)], dtype=float)
    modulus, poisson = np.repeat(bands, mesh.rows, axis=0)[grid.row].T
    matrices = shape.stiffness(dz[grid.row] / dx[grid.column], modulus, poisson)
    band = np.bincount(grid.target, matrices.take(grid.source), grid.size * grid.bandwidth)

    # The load is integrated exactly over the part of each element that it covers, so its edge needs no node.
    top = slice(mesh.slab_columns)
    covered = np.clip((case.load_half_width - mesh.x[top]) / dx[top], 0, 1)
    forces = case.pressure * dx[top, None] * shape.shape_integrals(covered)
    load = np.bincount(grid.slab_top.ravel(), forces.ravel(), grid.size)

    _, free, failed = dpbsv(band.reshape(grid.size, -1).T, load, lower=True, overwrite_ab=True)
    displacements = np.append(free, 0.0)

    internal = (matrices @ displacements[grid.unknowns][:, :, None]).ravel()
    reaction = -2 * float(internal[grid.base_vertices].sum())
    residual = np.bincount(grid.unknowns.ravel(), internal)[:-1] - load
    if failed or not max(abs(reaction - case.force), np.abs(residual).max()) <= BALANCE * case.force:
        raise SolveError(
            "the finite-element solution is lost in round-off: the contrast in stiffness or size between the "
            "slab and the layers is too great"
        )
    return Surface(mesh.x, displacements[grid.surface], shape, reaction, grid.size)
