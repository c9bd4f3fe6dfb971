"""What a reduced model takes and gives. Winkler is Pasternak with G = 0."""

from dataclasses import dataclass, replace
from typing import Protocol, cast

import numpy as np

from ..case import Case, area
from ..study import Study
from ..symbolic import Symbol, Value, choose, step
from ..units import RESULT_UNITS, SLOPING_UNITS


@dataclass(frozen=True)
class Springs:
    """k in MN/m³, G in MN/m and EJ in MN·m²/m. They hold only as a set."""

    k: Value
    G: Value
    EJ: Value
    tilt: Value = 0.0
    """On sloping ground k is the centre's, and grows linearly by this fraction to the right edge."""

    @property
    def k_left(self) -> Value:
        return self.k * (1 - self.tilt)

    @property
    def k_right(self) -> Value:
        return self.k * (1 + self.tilt)

    def results(self, sloping: bool) -> dict[str, Value]:
        return {name: getattr(self, name) for name in (*RESULT_UNITS, *(SLOPING_UNITS if sloping else ()))}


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
    """The whole load, in MN; for a strip, per metre."""
    line: bool = False
    """Carry the force on the axis, as the paper does, and not over the patch."""
    circle: Value = False
    poisson: Value = 0.0
    """The slab's. It matters at a circle's edge only."""
    sloping: bool = False

    @classmethod
    def of(cls, study: Study, case: Case) -> "Loading":
        return replace(cls.patch(case), line=study.reduced.load == "line")

    @classmethod
    def patch(cls, case: Case) -> "Loading":
        return cls(
            case.half_width, case.load_half_width, case.force, False, case.circle, case.slab.poisson, case.sloping
        )

    def rows(self, index: Value) -> "Loading":
        """Some of many cases, as columns that broadcast against a row of points each."""

        def pick(value: Value) -> Value:
            return value[index, None] if np.ndim(value) else value

        varying = ("half_width", "load_half_width", "force", "poisson")
        return replace(self, **{name: pick(getattr(self, name)) for name in varying})

    @property
    def pressure(self) -> Value:
        return self.force / area(self.load_half_width, self.circle)

    def edge_spring(self, springs: Springs) -> Value:
        """The ground beyond the edge, in MN/m per metre of edge: √(kG), times K₁(βR)/K₀(βR) around a circle."""
        straight = np.sqrt(springs.k * springs.G)
        if self.circle is False:
            return straight
        reach = step("βR", self.half_width * self._decay(springs))
        return straight * choose(self.circle, _scaled_k(1, reach) / _scaled_k(0, reach), 1.0)

    def edge_springs(self, springs: Springs) -> dict[str, Value]:
        """By name: one, or on sloping ground one for each side."""
        sides = {"left edge": springs.k_left, "right edge": springs.k_right} if self.sloping else {"edge": springs.k}
        return {f"{side} spring": self.edge_spring(replace(springs, k=k)) for side, k in sides.items()}

    def beside(self, springs: Springs, x: Value) -> Value:
        """The ground's deflection at x over the edge's; 1 under the slab."""
        decay, far = self._decay(springs), np.maximum(x, self.half_width)
        straight = fade((far - self.half_width) * decay)
        if self.circle is False:
            return straight
        at_edge, there = step("βR", self.half_width * decay), step("βx", far * decay)
        return straight * choose(self.circle, _scaled_k(0, there) / _scaled_k(0, at_edge), 1.0)

    @staticmethod
    def _decay(springs: Springs) -> Value:
        return step("√(k/G) [1/m]", np.sqrt(springs.k / np.maximum(springs.G, 1e-12 * springs.k)))

    def deflection(self, springs: Springs, x: Value) -> Value:
        from .tilted import tilted_deflection

        return tilted_deflection(self, springs, x) if self.sloping else self.on(springs).deflection(x)

    def on(self, springs: Springs) -> Response:
        """With no tilt."""
        from .circle import Circle
        from .strip import Strip

        return Circle(self, springs) if self.circle else Strip(self, springs)


def fade(exponent: Value) -> Value:
    """exp(−exponent), kept clear of underflow, on which spreadsheets differ."""
    return np.exp(-np.minimum(exponent, 200))


def _scaled_k(order: int, x: Value) -> Value:
    """eˣ Kₙ(x). Cells get the trapezoidal rule on ∫ exp(x − x cosh t) cosh nt dt, good to 1e-7, since the engines'
    own BESSELK underflow and differ."""
    if not isinstance(x, Symbol):
        from scipy.special import k0e, k1e

        return (k0e, k1e)[order](x)
    spacing = step("Bessel: step in t", np.arccosh(1 + 20 / cast(Value, x)) / 14)
    terms = (np.exp(x * (1 - np.cosh(n * spacing))) * (np.cosh(n * spacing) if order else 1) for n in range(1, 15))
    return step(f"Bessel: eˣ K{order}(x)", spacing * (0.5 + sum(terms)))
