"""Seeded designs: which cases of a study to solve. A design is an array of fractions of each range."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from .study import Study
from .units import Array


@dataclass(frozen=True)
class Samples:
    """Values of a study's inputs, a row per case."""

    names: tuple[str, ...]
    table: Array

    @classmethod
    def of(cls, values: Mapping[str, float]) -> "Samples":
        """One case."""
        return cls(tuple(values), np.array([list(values.values())]))

    def __len__(self) -> int:
        return len(self.table)

    def batches(self, size: int) -> list["Samples"]:
        return [Samples(self.names, self.table[start : start + size]) for start in range(0, len(self), size)]

    def columns(self) -> dict[str, Array]:
        return dict(zip(self.names, self.table.T, strict=True))

    def rows(self) -> Iterator[dict[str, float]]:
        return (dict(zip(self.names, row, strict=True)) for row in self.table.tolist())


def spell(values: Mapping[str, float]) -> str:
    """A case, for a message."""
    return ", ".join(f"{name} = {value:.4g}" for name, value in values.items())


def values_at(study: Study, fractions: Array) -> Samples:
    table = np.empty_like(fractions)
    for column, item in enumerate(study.inputs):
        table[:, column] = item.at(fractions[:, column])
    return Samples(tuple(item.name for item in study.inputs), table)


def plain_random(dimensions: int, count: int, rng: np.random.Generator) -> Array:
    return rng.random((count, dimensions))


def latin_hypercube(dimensions: int, count: int, rng: np.random.Generator) -> Array:
    """One case in each of `count` equal slices of every range. (Importing scipy's would cost a second.)"""
    slices = rng.permuted(np.tile(np.arange(count), (dimensions, 1)), axis=1).T
    return (slices + rng.random((count, dimensions))) / max(count, 1)


def corners(dimensions: int, most: int, rng: np.random.Generator) -> Array:
    """Every corner of the ranges or, where there are more than `most`, that many at random."""
    total = 2**dimensions
    chosen = np.arange(total) if total <= most else rng.choice(total, most, replace=False)
    return (chosen[:, None] >> np.arange(dimensions) & 1).astype(float)


def toward_ends(fractions: Array) -> Array:
    """The same design crowded toward the ends of each range, where networks err most."""
    return (1 - np.cos(np.pi * fractions)) / 2
