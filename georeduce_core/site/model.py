"""The site model's file: for each shape, the constant tables, the networks' weights and their measured errors."""

import json
from collections.abc import Sequence
from functools import cache, cached_property
from hashlib import sha256
from importlib.resources import files
from typing import Literal

import numpy as np

from ..schema import Section
from ..symbolic import Value
from ..units import Array

FILE = "model.json"


class Measured(Section):
    """On one set of fresh sites. Errors are fractions: the median, the 95th percentile and the worst."""

    sites: int
    answered: int
    errors: dict[str, tuple[float, float, float]]
    uniform_loads: int
    zones_hold: int
    """For how many of the answered uniform loads the zones meet both their aims."""


class ShapeModel(Section):
    tables: dict[str, tuple[tuple[float, ...], ...]]
    limits: dict[str, tuple[float, float]]
    """The range of each of ANN_1's inputs in training."""
    measured: dict[str, Measured]
    """By generator."""

    @cached_property
    def arrays(self) -> dict[str, Array]:
        return {name: np.array(rows) for name, rows in self.tables.items()}

    def multiply(self, name: str, vector: Sequence[Value]) -> list[Value]:
        return list(self.arrays[name] @ np.array(np.broadcast_arrays(*vector)))


class SiteModel(Section):
    format: Literal["georeduce-site-model"]
    version: Literal[1]
    seed: int
    training_sites: int
    strip: ShapeModel
    circle: ShapeModel

    def to_json(self) -> str:
        return json.dumps(self.model_dump(mode="json"), separators=(",", ":")).replace("],", "],\n") + "\n"

    @property
    def fingerprint(self) -> str:
        return sha256(self.to_json().encode()).hexdigest()[:8]


@cache
def shipped() -> SiteModel:
    return SiteModel.model_validate_json(files(__package__).joinpath(FILE).read_bytes())
