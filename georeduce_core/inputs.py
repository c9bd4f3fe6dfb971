"""A study's ranged numbers. One declaration drives sampling, range guards, labels and messages."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .symbolic import Value
from .units import Array, Quantity


@dataclass(frozen=True)
class Input:
    """A number that the user of a model supplies."""

    name: str
    key: str
    """Where it stands in the study, as in `layers[2].modulus`."""
    label: str
    quantity: Quantity
    min: float
    max: float

    @property
    def unit(self) -> str:
        return self.quantity.unit

    @property
    def rule(self) -> str:
        """What a refused case is told."""
        return f"{self.name} must be a number {self.quantity.between(self.min, self.max)}"

    @property
    def middle(self) -> float:
        return float(f"{(self.min + self.max) / 2:.12g}")

    @property
    def logarithmic(self) -> bool:
        """Whether it is sampled and learned by its logarithm."""
        return self.quantity.low > 0 or (self.quantity.proportional and self.min > 0)

    def covers(self, values: Array | float) -> NDArray[np.bool_]:
        return np.logical_and(values >= self.min, values <= self.max)

    def feature(self, value: Value) -> Value:
        """The value on the scale that the networks see."""
        return np.log(value) if self.logarithmic else value

    def fraction(self, values: Array) -> Array:
        """The inverse of `at`."""
        low, high = self.feature(self.min), self.feature(self.max)
        return (self.feature(values) - low) / (high - low)

    def at(self, fraction: Array) -> Array:
        """The values that lie these fractions of the way through the range, on that scale."""
        if self.logarithmic:
            values = self.min * (self.max / self.min) ** fraction
        else:
            values = self.min + (self.max - self.min) * fraction
        return np.where(fraction >= 1, self.max, np.minimum(values, self.max))
