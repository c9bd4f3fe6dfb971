"""A network with one hidden tanh layer. All scaling is folded into its weights."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from pydantic import model_validator

from ..schema import Section
from ..symbolic import Value
from ..units import Array


class Dense(Section):
    """A row of weights and a bias for each neuron."""

    weights: tuple[tuple[float, ...], ...]
    biases: tuple[float, ...]

    @classmethod
    def of(cls, weights: Array, biases: Array) -> Self:
        """Rounded to the 15 digits that a spreadsheet keeps, so that cells and Python hold the same numbers."""

        def rounded(row: Array) -> tuple[float, ...]:
            return tuple(float(f"{number:.15g}") for number in row)

        return cls(weights=tuple(map(rounded, weights)), biases=rounded(biases))

    @model_validator(mode="after")
    def _rectangular(self) -> Self:
        if len(self.weights) != len(self.biases) or len(set(map(len, self.weights))) != 1:
            raise ValueError("each neuron needs one bias, and as many weights as the others")
        return self

    def __call__(self, signals: Array) -> Array:
        return signals @ np.array(self.weights).T + self.biases


class Network(Section):
    hidden: Dense
    output: Dense

    @model_validator(mode="after")
    def _connected(self) -> Self:
        if len(self.output.weights[0]) != len(self.hidden.biases):
            raise ValueError("each output needs one weight for each hidden neuron")
        return self

    @property
    def sizes(self) -> tuple[int, int, int]:
        """The numbers of inputs, hidden neurons and outputs."""
        return len(self.hidden.weights[0]), len(self.hidden.biases), len(self.output.biases)

    def __call__(self, features: Array) -> Array:
        """A row per case, in and out."""
        return self.output(np.tanh(self.hidden(features)))


Signals = dict[str, Value]
"""A layer's values by label, in order."""


def matrix(signals: Signals) -> Array:
    """A column per signal."""
    return np.column_stack(np.broadcast_arrays(*signals.values()))


class Evaluator:
    """Runs networks on arrays. A workbook's evaluators write cells instead."""

    def network(self, name: str, network: Network, inputs: Signals, labels: Sequence[str]) -> Signals:
        """Run the network of that name, and label its outputs."""
        return dict(zip(labels, network(matrix(inputs)).T, strict=True))

    def each(self, function: Callable[[Value], Value], arguments: Sequence[float]) -> list[Value]:
        return [function(argument) for argument in arguments]

    def unless(self, refused: Value, value: Value) -> Value:
        """Cells give #N/A where `refused`. Arrays keep the value, so that errors can be measured beyond a limit."""
        return value


ARRAYS = Evaluator()
