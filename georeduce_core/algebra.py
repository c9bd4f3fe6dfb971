"""Small numerical methods on lists of `Value`s, so that they run on arrays and in cells alike."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from .symbolic import Value, step
from .units import Array

Triangle = dict[tuple[int, int], Value]
"""A symmetric matrix's entries (row, column), with row ≥ column."""


def gauss(count: int) -> Array:
    """Gauss points and weights on 0 … 1."""
    return (np.polynomial.legendre.leggauss(count) + np.array([[1], [0]])) / 2


def summed(places: Value, values: Value, size: int = 0) -> Array:
    """Each value added into its place."""
    return np.bincount(places, values, size).astype(np.float64, copy=False)


def dot(one: Sequence[Value], other: Sequence[Value]) -> Value:
    return sum(a * b for a, b in zip(one, other, strict=True))


def largest(values: Sequence[Value]) -> Value:
    return reduce(np.maximum, values)


def clip(value: Value, low: Value, high: Value) -> Value:
    return np.maximum(np.minimum(value, high), low)


def solve(matrix: Triangle, right: list[Value], label: str) -> list[Value]:
    """By Cholesky. The right side is carried along as one more row."""
    size, factor = len(right), Triangle()
    for i in range(size + 1):
        for j in range(min(i + 1, size)):
            rest = (matrix[i, j] if i < size else right[j]) - sum(factor[i, k] * factor[j, k] for k in range(j))
            entry = np.sqrt(np.abs(rest)) if i == j else rest / factor[j, j]
            factor[i, j] = step(f"{label}, Cholesky row {i + 1}: {j + 1}", entry)
    found: dict[int, Value] = {}
    for j in reversed(range(size)):
        rest = factor[size, j] - sum(factor[i, j] * value for i, value in found.items())
        found[j] = step(f"{label}, solution: {j + 1}", rest / factor[j, j])
    return [found[j] for j in range(size)]


class Step(NamedTuple):
    parameters: list[Value]
    normal: Triangle
    """JᵀJ, where the step began."""


NUDGE = 0.002
"""Large, so that the round-off of a stiff slab's solution stays out of the derivatives."""


def gauss_newton(
    residuals: Callable[[list[Value], str], list[Value]], start: list[Value], damping: float, label: str
) -> Step:
    """One step toward the least sum of squares. No parameter moves by more than 1."""
    here, slopes = residuals(start, f"{label}, "), []
    for n in range(len(start)):
        nudged = residuals([p + NUDGE * (m == n) for m, p in enumerate(start)], f"{label}, nudge {n + 1}, ")
        pairs = enumerate(zip(nudged, here, strict=True), 1)
        slopes.append([step(f"{label}, slopes {n + 1}: {i}", (b - a) / NUDGE) for i, (b, a) in pairs])
    normal = {
        (i, j): step(f"{label}, JᵀJ row {i + 1}: {j + 1}", dot(slopes[i], slopes[j]) + damping * (i == j))
        for i in range(len(start))
        for j in range(i + 1)
    }
    move = solve(normal, [dot(slope, here) for slope in slopes], label)
    size = step(f"{label}: length of the step", largest([*map(np.abs, move), 1.0]))
    return Step(
        [step(f"{label}: parameter {n}", p - m / size) for n, (p, m) in enumerate(zip(start, move, strict=True), 1)],
        normal,
    )
