"""The one element: a rectangle with hierarchical polynomials, whose physics is scikit-fem's weak form.

On a rectangle dx × dz the stiffness is a weighted sum of six constant matrices: λ and μ, each times dz/dx, 1
and dx/dz.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from skfem import Basis, DiscreteField, ElementLinePp, ElementQuadP, ElementVector, MeshQuad
from skfem.models.elasticity import lame_parameters, linear_elasticity

from ..units import Array


@dataclass(frozen=True)
class Element:
    """Unknowns on the rectangle's rim come first, then the interior ones, which are condensed away."""

    order: int
    constants: Array
    """(6, n, n)."""
    rim: NDArray[np.intp]
    """(3, rim unknowns): place along x, place along z (both 0 … order, the ends being vertices), component."""
    edge_polynomials: Array
    """(order + 1, order + 1): column j has the power series on [0, 1] of the shape function at place j."""

    def shapes(self, at: Array) -> Array:
        """Each shape function of an edge at each local coordinate."""
        return np.vander(at, self.order + 1, increasing=True) @ self.edge_polynomials

    def shape_integrals(self, upto: Array) -> Array:
        """The same, integrated from 0."""
        powers = np.arange(1, self.order + 2)
        return (upto[:, None] ** powers / powers) @ self.edge_polynomials

    def stiffness(self, aspect: Array, modulus: Array, poisson: Array) -> Array:
        """The rim matrices of rectangles with dz/dx = `aspect`, their interiors being free of load."""
        lame = np.column_stack(lame_parameters(modulus, poisson))
        weights = (lame[:, :, None] * aspect[:, None, None] ** np.array([1, 0, -1])).reshape(-1, 6)
        size, rim = self.constants.shape[1], self.rim.shape[1]
        full = (weights @ self.constants.reshape(6, -1)).reshape(-1, size, size)
        coupling = full[:, rim:, :rim]
        return full[:, :rim, :rim] - coupling.mT @ (np.linalg.inv(full[:, rim:, rim:]) @ coupling)


def _constants(square: Basis, lam: float, mu: float) -> list[Array]:
    """The weak form on the unit square, split by its derivatives: x with x, x with z, and z with z."""
    form = linear_elasticity(lam, mu).form
    gradients = np.concatenate([field.grad for (field,) in square.basis], axis=2)
    by_x, by_z = (gradients * np.eye(2)[axis][:, None, None] for axis in (0, 1))

    def pair(trial: Array, test: Array) -> Array:
        u, v = DiscreteField(grad=trial[:, :, :, None]), DiscreteField(grad=test[:, :, None])
        return form(u, v, None) @ square.dx[0]

    mixed = pair(by_x, by_z)
    return [pair(by_x, by_x), mixed + mixed.T, pair(by_z, by_z)]


@cache
def element(order: int) -> Element:
    """The element of that polynomial order, 3 or more."""
    line, quad = ElementLinePp(order), ElementQuadP(order)
    at = np.linspace(0, 1, order + 1)
    by_place = [0, *range(2, order + 1), 1]
    shapes = np.array([line.lbasis(at[None], i)[0] for i in by_place])

    # Each of scikit-fem's functions is a product of two edge functions; find which.
    grid = np.array(np.meshgrid(at, at, indexing="ij")).reshape(2, -1)
    values = np.array([quad.lbasis(grid, i)[0] for i in range((order + 1) ** 2)])
    product = np.argmax(np.abs(values @ np.linalg.inv(np.kron(shapes, shapes))), axis=1)
    place_x, place_z = np.divmod(np.repeat(product, 2), order + 1)
    interior = (place_x % order > 0) & (place_z % order > 0)
    rim_first = np.argsort(interior, kind="stable")
    places = np.array([place_x, place_z, np.arange(interior.size) % 2])

    # The volume term takes one Gauss point fewer each way, so nearly incompressible soil does not lock.
    constants = [
        *_constants(Basis(MeshQuad(), ElementVector(quad), intorder=2 * order - 1), 1.0, 0.0),
        *_constants(Basis(MeshQuad(), ElementVector(quad), intorder=2 * order + 1), 0.0, 1.0),
    ]
    return Element(
        order,
        np.array(constants)[:, rim_first][:, :, rim_first].copy(),
        places[:, ~interior],
        np.linalg.solve(np.vander(at, increasing=True), shapes.T),
    )
