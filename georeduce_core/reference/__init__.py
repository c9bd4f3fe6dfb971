"""The reference model: finite elements of the slab and the real ground."""

from typing import Protocol

from ..case import Case
from ..units import Array


class ReferenceModel(Protocol):
    """All that sampling and training need of a reference model."""

    def deflections(self, case: Case, points: Array) -> Array:
        """The soil surface's deflections in m, down positive, at these distances from the centre."""
