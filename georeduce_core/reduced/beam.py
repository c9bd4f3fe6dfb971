"""The slab on springs by 24 cubic elements, for what the closed forms cannot do: a k that varies, and
circles in cells. It is solved by one sweep from the edge to the centre and back, so it needs no matrix functions.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..algebra import clip, dot, gauss
from ..symbolic import Value, choose, step
from .springs import Loading

INNER, OUTER = 10, 14
ELEMENTS = INNER + OUTER

# Hermite's cubics as power series, for w and width × slope at each end.
_CUBICS = np.array([[1.0, 0, -3, 2], [0, 1, -2, 1], [0, 0, 3, -2], [0, 0, -1, 1]])
_AT, _WEIGHTS = gauss(4)
_SHAPES = [np.array([np.polynomial.Polynomial(c).deriv(n)(_AT) for c in _CUBICS]) for n in range(3)]
_MOMENTS = [[np.round((s * _WEIGHTS * _AT**power) @ s.T, 14) for power in (0, 1)] for s in _SHAPES]
"""By derivative, then power: the integrals of ξ^power times two shape functions."""

Matrix = dict[tuple[int, int], Value]


def stations(edge: Value, load: Value, bending: Value) -> list[Value]:
    """Nodes that crowd about the load's edge and the slab's. Under a uniform load, node `INNER` stops short."""
    short = step("edge band [m]", 1 / (2 / edge + 1 / (3 * bending)))
    middle = step("middle node [m]", load * (1 - short / edge * np.exp((load - edge) / short)))
    ratio = step("inner grading", 1 + middle / (2 * bending))
    inner = [middle * (1 - (ratio ** (1 - n / INNER) - 1) / (ratio - 1)) for n in range(1, INNER)]
    # Evenly spaced in ln((x − start) / (end − x)), with start and end just outside the outer stretch.
    before, after = step("grading at the load [m]", 1 / (1 / middle + 1 / bending)), short / 4
    start, end = step("outer grading: start", middle - before), step("outer grading: end", edge + after)
    first, last = step("first odds", before / (end - middle)), step("last odds", (edge - start) / after)
    outer = [end - (end - start) / (1 + first * (last / first) ** (n / OUTER)) for n in range(1, OUTER)]
    return [step(f"nodes [m]: {n}", x) for n, x in enumerate([0.0, *inner, middle, *outer, edge])]


def within(inner: Value, outer: Value) -> Value:
    """Linearly between an element's ends, at its Gauss points."""
    return np.asarray(inner)[..., None] * (1 - _AT) + np.asarray(outer)[..., None] * _AT


class Place(NamedTuple):
    """Somewhere under the slab: its element's index, and that element's shape functions there."""

    label: str
    element: Value
    shapes: list[Value]


class Beam:
    """A slab under its load, ready for any springs. A circle's quantities are per radian."""

    def __init__(self, loading: Loading, stiffness: Value, nodes: list[Value]) -> None:
        self.loading, self.stiffness, self.nodes = loading, stiffness, nodes
        self.radii = [step(f"weights of the nodes: {n}", choose(loading.circle, x, 1.0)) for n, x in enumerate(nodes)]
        self.widths = [step(f"widths of the elements: {n}", b - a) for n, (a, b) in enumerate(pairwise(nodes), 1)]
        self.pressure = step("pressure [MPa]", loading.pressure)
        self.bending, self.shearing, self.bedding, self.loads = map(
            list, zip(*map(self._element, range(len(self.widths))), strict=True)
        )

    def _element(self, n: int) -> tuple[Matrix, Matrix, Matrix, list[Value]]:
        """Its matrices for the slab, a unit G and a unit k, and its load."""
        width, radius, circle, name = self.widths[n], self.radii[n], self.loading.circle, f"element {n + 1}"
        growth = step(f"{name}: growth in weight", self.radii[n + 1] - radius)
        hoops = [
            step(f"{name}: hoop {g + 1}", choose(circle, weight / (self.nodes[n] + at * width), 0.0))
            for g, (at, weight) in enumerate(zip(_AT, _WEIGHTS, strict=True))
        ]
        bending, shearing, bedding = {}, {}, {}
        for i in range(4):
            for j in range(i, 4):
                plain, sloped, curved = (radius * m[0][i, j] + growth * m[1][i, j] for m in _MOMENTS)
                hoop = sum(h * (a * b) for h, a, b in zip(hoops, _SHAPES[1][i], _SHAPES[1][j], strict=True))
                power, entry = i % 2 + j % 2, f"{i + 1}{j + 1}"
                slab = self.stiffness * (curved / width**2 + hoop) * _power(width, power - 1)
                bending[i, j] = step(f"{name}: slab {entry}", slab)
                shearing[i, j] = step(f"{name}: per G {entry}", sloped * _power(width, power - 1))
                bedding[i, j] = step(f"{name}: per k {entry}", plain * _power(width, power + 1))
        share = (self.loading.load_half_width - self.nodes[n]) / width
        covered = step(f"{name}: loaded part", clip(share, 0, 1))
        powers = [
            step(f"{name}: load moment {p}", covered ** (p + 1) * (radius / (p + 1) + growth * covered / (p + 2)))
            for p in range(4)
        ]
        loads = [
            step(
                f"{name}: load {i + 1}",
                self.pressure * width ** (1 + i % 2) * sum(c * m for c, m in zip(cubic, powers, strict=True)),
            )
            for i, cubic in enumerate(_CUBICS)
        ]
        return bending, shearing, bedding, loads

    def locate(self, x: Value, label: str) -> "Place":
        index = step(f"{label}: elements before", sum(np.where(x > node, 1, 0) for node in self.nodes[1:-1]))
        width = step(f"{label}: element's width", np.choose(index, self.widths))
        t = step(f"{label}: place in it", (x - np.choose(index, self.nodes[:-1])) / width)
        shapes = (1 + 2 * t) * (1 - t) ** 2, width * t * (1 - t) ** 2, (3 - 2 * t) * t**2, width * t**2 * (t - 1)
        return Place(label, index, [step(f"{label}: shape {n}", shape) for n, shape in enumerate(shapes, 1)])

    def on(
        self, k: list[Value], G: Value = 0.0, edge_spring: Value = 0.0, label: str = "", added: Sequence[Value] = ()
    ) -> "Solved":
        """With a k for each element; and, in arrays only, any that is `added` at its Gauss points (the last axis)."""
        return Solved(self, k, G, edge_spring, label, added)


def _power(base: Value, exponent: int) -> Value:
    return 1.0 if exponent == 0 else base**exponent


class Solved:
    def __init__(
        self, beam: Beam, k: list[Value], G: Value, edge_spring: Value, label: str, added: Sequence[Value]
    ) -> None:
        self.beam, self.k, self.G, self.edge_spring, self.label = beam, k, G, edge_spring, label
        loading = beam.loading
        # All that lies beyond a node acts on it as a 2×2 stiffness (ww, wθ, θθ) and a load (w, θ).
        twist = choose(loading.circle, loading.poisson * beam.stiffness, 0.0)
        self.beyond = [(edge_spring * beam.radii[-1], 0.0, twist, 0.0, 0.0)]
        self._onward: list[tuple[list[Value], list[Value], Value]] = []
        for n in reversed(range(len(k))):

            def keep(name: str, value: Value, n: int = n) -> Value:
                return step(f"{label}element {n + 1}: {name}", value)

            K = {
                at: beam.bending[n][at] + G * beam.shearing[n][at] + k[n] * beam.bedding[n][at]
                for at in beam.bending[n]
            }
            if added:
                varying = np.einsum(
                    "ig,jg,...g->ij...", _SHAPES[0], _SHAPES[0] * _WEIGHTS, added[n] * within(*beam.radii[n : n + 2])
                )
                K = {(i, j): v + varying[i, j] * beam.widths[n] ** (1 + i % 2 + j % 2) for (i, j), v in K.items()}
            (ww, wt, tt, fw, ft), load = self.beyond[0], beam.loads[n]
            a, b = keep("pivot w", K[2, 2] + ww), keep("coupling", K[2, 3] + wt)
            c = keep("pivot θ", K[3, 3] + tt - b * b / a)
            # The outer node's unknowns are eliminated one after the other.
            p = [keep(f"w from {i + 1}", value / a) for i, value in enumerate((K[0, 2], K[1, 2], load[2] + fw))]
            q = [keep(f"θ from {i + 1}", (v - b * p[i]) / c) for i, v in enumerate((K[0, 3], K[1, 3], load[3] + ft))]
            left = {(0, 0): K[0, 0], (0, 1): K[0, 1], (1, 1): K[1, 1], (0, 2): load[0], (1, 2): load[1]}
            self.beyond.insert(
                0,
                tuple(
                    keep(f"beyond {i + 1}{j + 1}", v - a * p[i] * p[j] - c * q[i] * q[j]) for (i, j), v in left.items()
                ),
            )
            self._onward.insert(0, (p, q, b / a))
        self.start_from(self.beyond[0][3] / self.beyond[0][0], 0.0)

    def start_from(self, centre: Value, slope: Value) -> None:
        """Work outward from this deflection and slope."""
        label = self.label
        self.deflections = [step(f"{label}node 0: w [m]", centre)]
        self.slopes = [slope]
        for n, (p, q, coupling) in enumerate(self._onward, 1):
            w, slope = self.deflections[-1], self.slopes[-1]
            self.slopes.append(step(f"{label}node {n}: slope", q[2] - q[0] * w - q[1] * slope))
            self.deflections.append(
                step(f"{label}node {n}: w [m]", p[2] - p[0] * w - p[1] * slope - coupling * self.slopes[-1])
            )

    def at(self, place: Place) -> Value:
        w, slopes = self.deflections, self.slopes
        ends = [np.choose(place.element, values) for values in (w[:-1], slopes[:-1], w[1:], slopes[1:])]
        return step(f"{self.label}{place.label}: w [m]", dot(ends, place.shapes))

    def at_gauss_points(self) -> Value:
        """The deflections, as an array by element, with the points last."""
        w, slopes = self.deflections, self.slopes
        ends = [(w[n], h * slopes[n], w[n + 1], h * slopes[n + 1]) for n, h in enumerate(self.beam.widths)]
        return np.array([np.stack(np.broadcast_arrays(*values), axis=-1) for values in ends]) @ _SHAPES[0]

    def moments(self) -> list[Value]:
        """The (radial) moment at each node, in MN·m/m."""
        beam, w, slopes = self.beam, self.deflections, self.slopes
        twist = self.beyond[-1][2]
        found = [
            (wt * w[n] + (tt - twist) * slopes[n] - ft) / beam.radii[n]
            for n, (_, wt, tt, _, ft) in list(enumerate(self.beyond))[1:]
        ]
        # On a circle's axis the weight is 0, so the moment comes from an even quartic through the first element.
        width = beam.widths[0]
        curvature = 4 * (w[1] - w[0]) / width**2 - slopes[1] / width
        axis = choose(
            beam.loading.circle, -(beam.stiffness + twist) * curvature, self.beyond[0][1] * w[0] - self.beyond[0][4]
        )
        return [step(f"{self.label}node {n}: moment", value) for n, value in enumerate([axis, *found])]

    def shears(self) -> list[Value]:
        """The slab's shear at each node, in MN/m."""
        found = [
            (fw - ww * self.deflections[n] - wt * self.slopes[n]) / self.beam.radii[n] - self.G * self.slopes[n]
            for n, (ww, wt, _, fw, _) in list(enumerate(self.beyond))[1:]
        ]
        return [0.0, *(step(f"{self.label}node {n}: shear", value) for n, value in enumerate(found, 1))]

    def forces(self) -> tuple[Value, Value]:
        """What the springs under the slab carry, and what the edge spring does, in the unit of the load."""
        beam, under = self.beam, 0.0
        for n, (k, per_k) in enumerate(zip(self.k, beam.bedding, strict=True)):
            ends = self.deflections[n], self.slopes[n], self.deflections[n + 1], self.slopes[n + 1]
            pushed = sum((per_k[0, j] + per_k[min(j, 2), max(j, 2)]) * value for j, value in enumerate(ends))
            under = step(f"{self.label}node {n + 1}: carried", under + k * pushed)
        whole = choose(beam.loading.circle, 2 * np.pi, 2.0)
        return whole * under, whole * self.beyond[-1][0] * self.deflections[-1]
