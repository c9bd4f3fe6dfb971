"""A free strip on Pasternak ground under a centred load, in closed form.

    EJ w'''' − G w'' + k w = p  under the slab,      −G w'' + k w = 0  beside it.

The solution is that of an infinite strip, plus a wave that decays inward from each edge. Nothing grows, so long
slabs cannot overflow. With α² and β² = (√(k/EJ) ± G/2EJ) / 2, every decaying solution is a·C + b·S, where

    C(s) = exp(−αs) cos βs,      S(s) = exp(−αs) sin βs / β.

Both are smooth in β², so one expression serves complex roots (β² > 0), the double root and real roots.
"""

from typing import NamedTuple

import numpy as np

from ..symbolic import Value, step
from .springs import Loading, Springs, fade


class Wave(NamedTuple):
    """The coefficients of C and S, or their values somewhere."""

    c: Value
    s: Value

    def dot(self, other: "Wave") -> Value:
        return self.c * other.c + self.s * other.s


class Strip:
    def __init__(self, loading: Loading, springs: Springs) -> None:
        self.loading, self.springs = loading, springs
        k, G, EJ = springs.k, springs.G, springs.EJ
        product = step("√(k/EJ) [1/m²]", np.sqrt(k / EJ))
        self.alpha = alpha = step("α [1/m]", np.sqrt((product + G / (2 * EJ)) / 2))
        self.beta2 = step("β² [1/m²]", (product - G / (2 * EJ)) / 2)
        self.beta = step("|β| [1/m]", np.maximum(np.sqrt(np.abs(self.beta2)), 1e-9 * alpha))
        self.rate = step("slowest decay [1/m]", np.where(self.beta2 > 0, alpha, product / (alpha + self.beta)))
        # An infinite strip, loaded by a unit pressure on one side of a line, at a distance on the other side.
        self.tail = self._derivatives("load wave", Wave(1 / (2 * k), G / (8 * EJ * alpha * k)), 4)
        self.edge = self._derivatives("edge wave", self._edge_wave(), 0)

    def deflection(self, x: Value) -> Value:
        return self._slab(x, 0) * self.loading.beside(self.springs, x)

    def moment(self, x: Value) -> Value:
        return self._under(x, -self.springs.EJ * self._slab(x, 2))

    def shear(self, x: Value) -> Value:
        return self._under(x, -self.springs.EJ * self._slab(x, 3))

    def pressure(self, x: Value) -> Value:
        return self._under(x, self.springs.k * self._slab(x, 0) - self.springs.G * self._slab(x, 2))

    def _under(self, x: Value, value: Value) -> Value:
        return np.where(x <= self.loading.half_width, value, 0.0)

    def _slab(self, x: Value, n: int) -> Value:
        """The slab's nth derivative at x, or at its edge where x lies beyond."""
        edge = self.loading.half_width
        x = step("x, up to the edge [m]", np.minimum(x, edge))
        wave = self.edge[0]
        for _ in range(n):
            wave = self._slope(wave)
        near, far = self._waves("L − x", edge - x), self._waves("L + x", edge + x)
        return self._infinite(x, self._load_waves("x", x), n) + (-1) ** n * wave.dot(near) + wave.dot(far)

    def _waves(self, label: str, distance: Value) -> Wave:
        """C and S at a distance."""
        envelope = step(f"decay at {label}", fade(self.rate * distance))
        angle = step(f"|β| × ({label})", self.beta * distance)
        waving, tanh = self.beta2 > 0, np.tanh(angle)
        return Wave(
            step(f"C({label})", envelope * np.where(waving, np.cos(angle), 1 / (1 + tanh))),
            step(f"S({label})", envelope * np.where(waving, np.sin(angle), tanh / (1 + tanh)) / self.beta),
        )

    def _slope(self, wave: Wave) -> Wave:
        return Wave(wave.s - self.alpha * wave.c, -self.beta2 * wave.c - self.alpha * wave.s)

    def _derivatives(self, label: str, wave: Wave, highest: int) -> list[Wave]:
        found: list[Wave] = []
        for n in range(highest + 1):
            wave = self._slope(found[-1]) if found else wave
            name = f"{label}, derivative {n}" if n else label
            found.append(Wave(step(f"{name}: C part", wave.c), step(f"{name}: S part", wave.s)))
        return found

    def _load_waves(self, label: str, x: Value) -> list[Wave]:
        if self.loading.line:
            return [self._waves(label, x)]
        a = self.loading.load_half_width
        return [self._waves(f"|{label} − a|", np.abs(x - a)), self._waves(f"{label} + a", x + a)]

    def _infinite(self, x: Value, waves: list[Wave], n: int) -> Value:
        """The nth derivative for an infinite strip, given `_load_waves` at x."""
        force, a = self.loading.force, self.loading.load_half_width
        if self.loading.line:
            return -force * self.tail[n + 1].dot(waves[0])
        near, far = (self.tail[n].dot(wave) for wave in waves)
        if n % 2 == 0:
            near = np.where(x < a, (1 / self.springs.k if n == 0 else 0) - near, near)
        return self.loading.pressure * (near - far)

    def _edge_wave(self) -> Wave:
        """The wave that frees the edge: w'' = 0, and EJ w''' − G w' = √(kG) w."""
        edge, springs = self.loading.half_width, self.springs
        spring = step("edge spring √(kG) [MN/m²]", self.loading.edge_spring(springs))

        def imbalance(label: str, w: list[Value]) -> tuple[Value, Value]:
            shear = springs.EJ * w[3] - springs.G * w[1] - spring * w[0]
            return step(f"edge curvature from {label}", w[2]), step(f"edge force from {label}", shear)

        across = self._waves("2L", 2 * edge)

        def from_both_edges(label: str, wave: Wave) -> tuple[Value, Value]:
            slopes = self._derivatives(f"unit {label}", wave, 3)
            return imbalance(label, [(-1) ** n * d.c + d.dot(across) for n, d in enumerate(slopes)])

        at_edge = self._load_waves("L", edge)
        bend, push = imbalance("the load", [self._infinite(edge, at_edge, n) for n in range(4)])
        (bend_c, push_c), (bend_s, push_s) = (
            from_both_edges("C", Wave(1, 0)),
            from_both_edges("S", Wave(0, 1)),
        )
        determinant = step("determinant", bend_c * push_s - bend_s * push_c)
        return Wave((push * bend_s - bend * push_s) / determinant, (bend * push_c - push * bend_c) / determinant)
