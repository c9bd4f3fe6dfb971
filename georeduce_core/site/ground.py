"""From a borehole to the layers that carry the slab. Every function here also renders into cells."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..case import Case, Material, area
from ..symbolic import Value, choose, step
from ..units import KILO, NO_WATER, WATER

CONCRETE_POISSON = 0.2
STRESS_RATIO = 0.2
"""Below where the added stress falls to this much of the effective overburden, the ground counts as rigid."""


@dataclass(frozen=True)
class Stratum:
    """A layer as logged: m, MPa, and kN/m³. In cells, an unused row is one of no thickness."""

    thickness: Value
    modulus: Value
    poisson: Value
    unit_weight: Value = 0.0


@dataclass(frozen=True)
class Ground:
    """Depths are from the ground's surface, in m."""

    layers: tuple[Material, ...]
    """Below the founding depth, as logged."""
    extension: Material
    """The last layer's continuation, down to the rigid base; of no thickness on rock."""
    borehole_end: Value
    base: Value


@dataclass(frozen=True)
class Job:
    """A slab, its load and its borehole, in the user's terms: m, MPa and kPa."""

    circle: Value
    width: Value
    thickness: Value
    modulus: Value
    load_width: Value
    pressure: Value
    strata: Sequence[Stratum]
    continues: Value
    """Whether the last layer goes on down; if not, rock lies under it."""
    founding_depth: Value = 0.0
    water_table: Value = NO_WATER

    def ground(self) -> Ground:
        bottom, weight, layers = 0.0, 0.0, []
        for number, stratum in enumerate(self.strata, 1):
            bottom = step(f"layer {number}: bottom [m]", bottom + stratum.thickness)
            weight = step(f"layer {number}: total stress there [kPa]", weight + stratum.thickness * stratum.unit_weight)
            kept = np.maximum(np.minimum(stratum.thickness, bottom - self.founding_depth), 0)
            layers.append(Material(step(f"layer {number}: below the slab [m]", kept), stratum.modulus, stratum.poisson))
        last = self.strata[-1]
        base = step("rigid base [m]", choose(self.continues, self._deep_base(bottom, weight, last.unit_weight), bottom))
        return Ground(
            tuple(layers),
            Material(step("below the borehole [m]", base - bottom), last.modulus, last.poisson),
            bottom,
            base,
        )

    def case(self, ground: Ground, deeper: Value = 0.0, stiffer: Value = 1.0) -> Case:
        """The problem to solve; or one with the base moved `deeper`, or with every modulus of the soil scaled."""
        extension = Material(ground.extension.thickness + deeper, ground.extension.modulus, ground.extension.poisson)
        return Case(
            half_width=self.width / 2,
            slab=Material(self.thickness, self.modulus, CONCRETE_POISSON),
            bonded=False,
            load_half_width=self.load_width / 2,
            pressure=self.pressure / KILO,
            layers=tuple(Material(m.thickness, m.modulus * stiffer, m.poisson) for m in (*ground.layers, extension)),
            circle=self.circle,
        )

    def added_stress(self, depth: Value) -> Value:
        """Boussinesq's, in kPa under the centre, for the load spread over the slab."""
        edge = self.width / 2
        spread = step(
            "load spread over the slab [kPa]",
            self.pressure * area(self.load_width / 2, self.circle) / area(edge, self.circle),
        )
        ratio = edge / (depth - self.founding_depth)
        strip = 2 / np.pi * (np.arctan(ratio) + ratio / (1 + ratio**2))
        return spread * choose(self.circle, 1 - (1 + ratio**2) ** -1.5, strip)

    def _deep_base(self, end: Value, stress_at_end: Value, unit_weight: Value) -> Value:
        """The deepest of the borehole's end, two widths below the slab, and the depth of `STRESS_RATIO`."""
        least = step("least depth of the base [m]", np.maximum(end, self.founding_depth + 2 * self.width))
        depth = least
        # Newton's method on logarithms. So far down, the added stress falls nearly as 1/z, or 1/z² under a circle.
        for n in range(1, 9):
            total = stress_at_end + unit_weight * (depth - end)
            effective = np.maximum(total - WATER * np.maximum(depth - self.water_table, 0), 1e-6)
            effective = step(f"base, step {n}: effective stress [kPa]", effective)
            below = depth - self.founding_depth
            rate = unit_weight - np.where(depth > self.water_table, WATER, 0.0)
            power = choose(self.circle, 2.0, 1.0) + np.maximum(rate, 0) * below / effective
            excess = self.added_stress(depth) / (STRESS_RATIO * effective)
            depth = step(
                f"base, step {n}: depth [m]", np.maximum(self.founding_depth + below * excess ** (1 / power), least)
            )
        return depth
