"""The one element: a rectangle with hierarchical polynomials, whose physics is scikit-fem's weak form.

In plane strain, the stiffness of a rectangle dx × dz is a weighted sum of six constant matrices: λ and μ, each
times dz/dx, 1 and dx/dz. Around an axis the hoop strain joins in and the weights vary with the radius, so each
column of Gauss points keeps matrices of its own. So it does on sloping layers, where the element is a trapezoid.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray
from skfem import Basis, DiscreteField, ElementLinePp, ElementQuadP, ElementVector, MeshQuad
from skfem.models.elasticity import lame_parameters, linear_elasticity

from ..units import Array

Indices = NDArray[np.intp]
X, Z, HOOP, DROP, SPREAD = range(5)
"""Kinds of derivative. In a trapezoid ∂/∂x takes in ∂/∂η as its top drops, and η ∂/∂η as its height grows."""

KINDS = {"strip": (X, Z), "circle": (X, Z, HOOP), "sloping": (X, Z, DROP, SPREAD)}


@dataclass(frozen=True, eq=False)
class Shape:
    """Where an element's unknowns are, those on its rim first."""

    order: int
    circle: bool
    places: Indices
    """(3, n): each unknown's place along x and along z (both 0 … order, the ends being vertices), and component."""
    edge_polynomials: Array
    """(order + 1, order + 1): column j has the power series on [0, 1] of the shape function at place j."""

    @property
    def rim(self) -> Indices:
        return self.places[:, : 8 * self.order]

    def shapes(self, at: Array) -> Array:
        """Each shape function of an edge at each local coordinate."""
        return np.vander(at, self.order + 1, increasing=True) @ self.edge_polynomials

    def edge_integrals(self, start: Array, width: Array, upto: Array) -> Array:
        """∫ N dx over the first part of each horizontal edge, or ∫ N r dr around an axis."""
        powers, part = np.arange(1, self.order + 2), upto[:, None]
        plain = part**powers / powers
        if self.circle:
            plain = start[:, None] * plain + width[:, None] * part ** (powers + 1) / (powers + 1)
        return width[:, None] * plain @ self.edge_polynomials


@dataclass(frozen=True, eq=False)
class Element(Shape):
    """Its interior unknowns are condensed away."""

    constants: Array
    """(terms, n, n)."""
    terms: Indices
    """(3, terms): each one's Lamé parameter (λ or μ), and its two kinds of derivative."""
    stations: Array
    """Each term's place along x, from 0 to 1."""

    def stiffness(
        self, start: Array, dx: Array, dz: Array, modulus: Array, poisson: Array, *slope: Array
    ) -> tuple[Array, Array]:
        """The rim matrices, the interiors being free of load; and what gives the interior unknowns from the rim's.

        dz is the left side's height. A `slope` says by how much the right side starts lower, and is higher.
        """
        at, (lame, first, second), (drop, spread) = self.stations[:, None], self.terms, slope or (0, 0)
        radius, dz = start + dx * at if self.circle else 1.0, dz + spread * at if slope else dz
        scales = np.empty((5, lame.size, dx.size))
        scales[X], scales[Z], scales[HOOP] = 1 / dx, 1 / dz, 1 / radius
        if slope:
            scales[DROP], scales[SPREAD] = -drop / (dx * dz), -spread / (dx * dz)
        each = np.arange(lame.size)
        weights = np.array(lame_parameters(modulus, poisson))[lame] * radius * dx * dz
        weights *= scales[first, each] * scales[second, each]
        size, rim = self.constants.shape[1], 8 * self.order
        full = (weights.T @ self.constants.reshape(lame.size, -1)).reshape(-1, size, size)
        coupling = full[:, rim:, :rim]
        interior = -np.linalg.inv(full[:, rim:, rim:]) @ coupling
        condensed = coupling.mT @ interior
        condensed += full[:, :rim, :rim]
        return condensed, interior


def _terms(square: Basis, lame: int, kind: str) -> Iterator[tuple[Array, tuple[int, int, int], float]]:
    """The weak form on the unit square, split by its derivatives and, but for a strip, by its columns of points."""
    form, fields = linear_elasticity(1.0 - lame, float(lame)).form, [field for (field,) in square.basis]
    gradients = np.zeros((5, 3, 3, len(fields), square.X.shape[1]))
    for axis in (X, Z):
        gradients[axis, :2, axis] = np.concatenate([field.grad[:, axis] for field in fields], axis=1)
    gradients[HOOP, 2, 2] = np.concatenate([np.asarray(field)[0] for field in fields])
    gradients[DROP, :, X] = gradients[Z, :, Z]
    gradients[SPREAD] = gradients[DROP] * square.X[1]
    size, varies = 3 if kind == "circle" else 2, kind != "strip"
    for first, second in combinations_with_replacement(KINDS[kind], 2):
        trial, test = gradients[first, :size, :size], gradients[second, :size, :size]
        density = form(DiscreteField(grad=trial[:, :, :, None]), DiscreteField(grad=test[:, :, None]), None)
        for station in np.unique(square.X[0]) if varies else [0.0]:
            part = density @ (square.dx[0] * ((square.X[0] == station) | (not varies)))
            yield part if first == second else part + part.T, (lame, first, second), station


@cache
def element(order: int, kind: str = "strip") -> Element:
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
    squares = (Basis(MeshQuad(), ElementVector(quad), intorder=2 * order + extra) for extra in (-1, 1))
    found = (term for lame, square in enumerate(squares) for term in _terms(square, lame, kind))
    constants, terms, stations = map(np.array, zip(*found, strict=True))
    return Element(
        order,
        kind == "circle",
        places[:, rim_first],
        np.linalg.solve(np.vander(at, increasing=True), shapes.T),
        constants[:, rim_first][:, :, rim_first].copy(),
        terms.T,
        stations,
    )
