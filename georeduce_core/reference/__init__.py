"""The reference model: finite elements of the slab and the real ground."""

from typing import Protocol

from ..case import Case
from ..units import Array


class ReferenceModel(Protocol):
    """All that sampling and training need of a reference model."""

    @property
    def work(self) -> int:
        """Roughly proportional to the time of a solve; about 10,000 for the paper's studies."""

    def deflections(self, case: Case, points: Array) -> Array:
        """The soil surface's deflections in m, down positive, at these distances from the centre."""
