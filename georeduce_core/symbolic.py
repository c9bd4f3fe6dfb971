"""What lets one piece of mathematics run on numbers and be written into cells.

A function that takes `Value`s uses only arithmetic and the numpy functions that cells have too. Given arrays it
computes. Given `Symbol`s, which overload those operations, it builds formulas.
"""

from abc import ABC, abstractmethod
from typing import Any, Self, TypeAlias

import numpy as np

Value: TypeAlias = Any
"""A float, an array of cases or a `Symbol`."""


class Symbol(ABC):
    """A stand-in for a number, which records what is done to it."""

    @abstractmethod
    def named(self, label: str) -> Self:
        """Store this result under a label, and return a reference to it."""


def choose(condition: Value, yes: Value, no: Value) -> Value:
    """np.where, which leaves the values as they are where the condition is a plain bool."""
    return (yes if condition else no) if isinstance(condition, bool) else np.where(condition, yes, no)


def step(label: str, value: Value) -> Value:
    """Mark an intermediate result that deserves a cell of its own. Numbers pass through unchanged."""
    return value.named(label) if isinstance(value, Symbol) else value
