"""A free circular plate on Pasternak ground under a centred disc of load, in closed form.

    EJ ∇⁴w − G ∇²w + k w = p  under the plate,      −G ∇²w + k w = 0  beside it.

The operator is EJ (∇² − s₁²)(∇² − s₂²), so w is a sum of two fields, each with ∇²u = s²u away from the load, made
of the Bessel functions I and K. These are scaled by their exponentials, so wide plates cannot overflow.
"""

import numpy as np
from scipy.special import ive, kve

from ..symbolic import Value
from .springs import Loading, Springs

APART = 1e-10
"""The least |discriminant| / 4k·EJ. A double root is parted by this much, which changes w by as little."""


class Circle:
    """The last axis of the complex arrays here runs over the two roots."""

    def __init__(self, loading: Loading, springs: Springs) -> None:
        self.loading, self.springs = loading, springs
        given = springs.k, springs.G, springs.EJ, loading.half_width, loading.load_half_width, loading.poisson
        k, G, EJ, self.edge, self.a, poisson = (np.asarray(value, float)[..., None] for value in given)
        excess = G**2 / (4 * k * EJ) - 1
        self.real = excess > APART
        larger = G / (2 * np.sqrt(k * EJ)) + np.sqrt(np.where(self.real, excess, np.minimum(excess, -APART)) + 0j)
        larger = np.where(self.real, larger, larger / np.abs(larger))
        self.squares = np.sqrt(k / EJ) * np.concatenate([larger, 1 / larger], axis=-1)
        self.s = s = np.sqrt(self.squares)
        other = self.squares[..., ::-1]
        # An infinite plate's w is p/k under the load, plus for each root −K₁(sa) I₀(sr) there and I₁(sa) K₀(sr) beyond.
        self.level = np.asarray(loading.pressure)[..., None] / k
        size = self.level * other / (other - self.squares) * s * self.a
        self.inner, self.outer = -size * self._k(1, self.a), size * self._i(1, self.a)

        spring = np.asarray(loading.edge_spring(springs))[..., None]

        def imbalance(w: Value, slope: Value) -> tuple[Value, Value]:
            """The edge's radial moment over −EJ, and its unbalanced force."""
            return self.squares * w - (1 - poisson) * slope / self.edge, (EJ * self.squares - G) * slope - spring * w

        carried = self.outer * np.exp(s.real * self.a - s * self.edge)
        bend, push = imbalance(carried * self._k(0, self.edge), -s * carried * self._k(1, self.edge))
        bend, push = bend.sum(axis=-1, keepdims=True), push.sum(axis=-1, keepdims=True)
        bends, pushes = imbalance(self._i(0, self.edge), s * self._i(1, self.edge))
        bends_other, pushes_other = bends[..., ::-1], pushes[..., ::-1]
        self.freeing = (push * bends_other - bend * pushes_other) / (bends * pushes_other - bends_other * pushes)

    def deflection(self, x: Value) -> Value:
        return self._plate(x, 0)[0] * self.loading.beside(self.springs, x)

    def moment(self, x: Value) -> Value:
        """The radial moment."""
        laplacian, slope = self._plate(x, 0)[1], self._plate(x, 1)[0]
        over_radius = np.where(x > 0, slope / np.maximum(x, 1e-100), laplacian / 2)
        return self._under(x, -self.springs.EJ * (laplacian - (1 - self.loading.poisson) * over_radius))

    def shear(self, x: Value) -> Value:
        return self._under(x, -self.springs.EJ * self._plate(x, 1)[1])

    def pressure(self, x: Value) -> Value:
        deflection, laplacian = self._plate(x, 0)
        return self._under(x, self.springs.k * deflection - self.springs.G * laplacian)

    def _under(self, x: Value, value: Value) -> Value:
        return np.where(x <= self.loading.half_width, value, 0.0)

    def _plate(self, x: Value, n: int) -> tuple[Value, Value]:
        """w and ∇²w for n = 0, and their slopes for n = 1; at x, or at the edge where x lies beyond."""
        r, s, a = np.minimum(np.asarray(x)[..., None], self.edge), self.s, self.a
        inside = r < a
        grown = self.freeing * np.exp(s.real * (r - self.edge))
        grown = grown + inside * self.inner * np.exp(s.real * np.minimum(r, a) - s * a)
        faded = self.outer * np.exp(s.real * a - s * np.maximum(r, a)) * self._k(n, r, ~inside)
        fields = s**n * (grown * self._i(n, r) + (-1) ** n * faded)
        level = (inside * self.level)[..., 0] if n == 0 else 0
        return level + fields.sum(axis=-1).real, (self.squares * fields).sum(axis=-1).real

    def _i(self, n: int, r: Value) -> Value:
        return self._bessel(ive, n, r, True)

    def _k(self, n: int, r: Value, wanted: Value = True) -> Value:
        return self._bessel(kve, n, r, wanted)

    def _bessel(self, function: Value, n: int, r: Value, wanted: Value) -> Value:
        """These take most of a fit's time, so a complex root's twin is conjugated, not computed."""
        z = self.s * r
        needed = np.broadcast_to(wanted & (self.real | np.array([True, False])), z.shape)
        values = np.zeros_like(z)
        values[needed] = function(n, z[needed])
        values[..., 1:] = np.where(self.real, values[..., 1:], values[..., :1].conj())
        return values
