"""What a reduced model takes and gives. Winkler is Pasternak with G = 0."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from ..case import Case
from ..study import Study
from ..symbolic import Value


@dataclass(frozen=True)
class Springs:
    """k in MN/m³, G in MN/m and EJ in MN·m²/m. They hold only as a set."""

    k: Value
    G: Value
    EJ: Value

    @property
    def edge_spring(self) -> Value:
        """√(kG): the ground beyond each edge of a strip, in MN/m per metre of edge."""
        return np.sqrt(self.k * self.G)


class Response(Protocol):
    """A solved reduced model. Positions are distances from the centre, in m."""

    def deflection(self, x: Value) -> Value:
        """m, down positive; beside the slab, the ground's."""

    def moment(self, x: Value) -> Value:
        """MN·m/m, sagging positive."""

    def shear(self, x: Value) -> Value:
        """MN/m in the slab: the slope of the moment."""

    def pressure(self, x: Value) -> Value:
        """MPa between slab and ground, compression positive."""


@dataclass(frozen=True)
class Loading:
    """What the reduced model knows without the ground: the slab's plan and its load."""

    half_width: Value
    load_half_width: Value
    force: Value
    """The whole load, MN/m."""
    line: bool = False
    """Carry the force on the axis, as the paper does, and not over the patch."""

    @classmethod
    def of(cls, study: Study, case: Case) -> "Loading":
        return cls(case.half_width, case.load_half_width, case.force, study.reduced.load == "line")

    def rows(self, index: Value) -> "Loading":
        """Some of many cases, as columns that broadcast against a row of points each."""

        def pick(value: Value) -> Value:
            return value[index, None] if np.ndim(value) else value

        half_width, load_half_width, force = map(pick, (self.half_width, self.load_half_width, self.force))
        return replace(self, half_width=half_width, load_half_width=load_half_width, force=force)

    def on(self, springs: Springs) -> Response:
        from .strip import Strip

        return Strip(self, springs)
