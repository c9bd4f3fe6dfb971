"""The forces in a smooth slab, and under it, read from a finite-element solution."""

import numpy as np

from ..algebra import gauss, summed
from ..case import Case, area
from ..units import Array
from .solver import Solved, locate


class SlabForces:
    """Positions are distances from the centre, up to the slab's edge."""

    def __init__(self, solved: Solved, case: Case) -> None:
        self.solved, self.case = solved, case
        mesh, shape, grid = solved.mesh, solved.element, solved.grid
        count, order, soil = mesh.slab_columns, mesh.order, grid.row == mesh.rows[0]
        self.nodes = mesh.x[: count + 1]
        start, dx = self.nodes[:-1], np.diff(self.nodes)

        # The contact pressure is the one that does the same work as the nodal forces on the soil.
        at, weights = gauss(order + 2)
        measure = weights * dx[:, None] * ((start[:, None] + dx[:, None] * at) if case.circle else 1)
        numbers = order * np.arange(count)[:, None] + np.arange(order + 1)
        mass, work = np.zeros((order * count + 1,) * 2), np.zeros(order * count + 1)
        blocks = (shape.shapes(at).T * measure[:, None]) @ shape.shapes(at)
        np.add.at(mass, (numbers[:, :, None], numbers[:, None]), blocks)
        work[numbers] = summed(grid.unknowns[soil].ravel(), solved.internal[soil].ravel())[grid.surface[:count]]
        self.pressure = np.linalg.solve(mass, work)[numbers]
        self.before = np.cumsum([0, *np.vecdot(shape.edge_integrals(start, dx, np.ones(count)), self.pressure)])

    def contact_force(self, points: Array) -> Array:
        """Inside each point, in the unit of `Case.force`. The pressure is singular at the edge; this is not."""
        column, local = locate(self.nodes, points)
        integrals = self.solved.element.edge_integrals(self.nodes[column], np.diff(self.nodes)[column], local)
        return (2 * np.pi if self.case.circle else 2) * (
            self.before[column] + np.vecdot(integrals, self.pressure[column])
        )

    def shears(self, points: Array) -> Array:
        """In MN/m."""
        case = self.case
        load = case.pressure * area(np.minimum(points, case.load_half_width), case.circle)
        return (self.contact_force(points) - load) / (2 * np.pi * np.maximum(points, 1e-100) if case.circle else 2)

    def moments(self, points: Array) -> Array:
        """∫σ·z dz about the mid-plane, in MN·m/m, sagging positive; for a circle, the radial moment.

        It follows from equilibrium, M' = V − (M − M_hoop)/r, far more exactly than from the stresses.
        """
        breaks, where = np.unique([*points, *self.nodes, self.case.load_half_width], return_inverse=True)
        at, weights = gauss(5)
        shears = self.shears((breaks[:-1, None] + np.diff(breaks)[:, None] * at).ravel()).reshape(-1, at.size)
        found = np.cumsum([0, *(shears @ weights * np.diff(breaks))])
        if self.case.circle:
            found -= self.case.slab.modulus / (1 + self.case.slab.poisson) * self._hoop_moment_of_strain(breaks)
        return (found - found[-1])[where[: len(points)]]

    def _hoop_moment_of_strain(self, points: Array) -> Array:
        """∫(u/r)·z dz through the slab; 2μ r times its slope is M − M_hoop."""
        solved, mesh, shape = self.solved, self.solved.mesh, self.solved.element
        rows, in_slab = mesh.rows[0], solved.grid.row < mesh.rows[0]
        rim = solved.displacements[solved.grid.unknowns[in_slab]]
        tensor = np.empty((len(rim), mesh.order + 1, mesh.order + 1, 2))
        tensor[:, *shape.places] = np.hstack([rim, np.vecdot(solved.interior[in_slab], rim[:, None])])
        radial = tensor[..., 0].reshape(mesh.slab_columns, rows, mesh.order + 1, mesh.order + 1)
        (at, weights), dz = gauss(mesh.order), np.diff(mesh.z)[:rows, None]
        levers = ((mesh.z[:rows, None] + dz * at + self.case.slab.thickness / 2) * weights * dz) @ shape.shapes(at)
        points = np.maximum(points, 1e-6 * self.nodes[1])
        column, local = locate(self.nodes, points)
        return np.vecdot(shape.shapes(local), np.einsum("crij,rj->ci", radial, levers)[column]) / points
