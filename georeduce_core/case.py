"""One slab on one ground under one load, in m and MN."""

from dataclasses import dataclass, replace

import numpy as np

from .symbolic import Value, choose, step
from .units import NO_WATER


def area(half_width: Value, circle: Value) -> Value:
    """Of a disc, or of a metre of strip."""
    return choose(circle, np.pi * half_width**2, 2 * half_width)


@dataclass(frozen=True)
class Strength:
    """Mohr–Coulomb, in MPa and radians."""

    cohesion: Value
    friction: Value
    dilatancy: Value
    k0: Value


@dataclass(frozen=True)
class Material:
    """The slab or a layer."""

    thickness: Value
    """At the centre."""
    modulus: Value
    poisson: Value
    taper: Value = 0.0
    """How much thicker it is under the slab's right edge, and thinner under the left. Beyond them it is level."""
    unit_weight: Value = 0.0
    strength: Strength | None = None


@dataclass(frozen=True)
class Case:
    """A study with every input given a value. The solver takes floats; the rest takes any `Value`."""

    half_width: Value
    slab: Material
    bonded: bool
    load_half_width: Value
    pressure: Value
    layers: tuple[Material, ...]
    side: Value | None = None
    """Distance from the centre to the rollers; None puts them too far away to matter."""
    circle: Value = False
    """Slab and load are discs, and the half-widths their radii. In a cell it is 1 or 0."""
    sloping: bool = False
    """Both sides are modelled, and positions are negative on the left."""
    founding_depth: Value = 0.0
    water_table: Value = NO_WATER
    """Both are depths from the ground's surface, and matter only to a layer with a strength."""

    @property
    def associated(self) -> bool:
        """Whether ψ = φ in every layer and, given arrays, in every case."""
        strengths = (layer.strength for layer in self.layers if layer.strength)
        return all(np.all(strength.dilatancy == strength.friction) for strength in strengths)

    def sides(self) -> list["Case"]:
        """The level ground of each side, left then right; or just this case."""

        def level(side: int) -> tuple[Material, ...]:
            return tuple(replace(m, thickness=m.thickness + side * m.taper, taper=0.0) for m in self.layers)

        return [replace(self, layers=level(side), sloping=False) for side in (-1, 1)] if self.sloping else [self]

    @property
    def force(self) -> Value:
        """The whole load, in MN; for a strip, per metre of it."""
        return area(self.load_half_width, self.circle) * self.pressure

    @property
    def slab_stiffness(self) -> Value:
        """The actual EJ = E h³ / (12 (1 − ν²)), in MN·m²/m."""
        return self.slab.modulus * self.slab.thickness**3 / (12 * (1 - self.slab.poisson**2))

    def equivalent_thickness(self, stiffness: Value) -> Value:
        """The thickness that gives a slab of this material the bending stiffness `stiffness`."""
        return self.slab.thickness * (stiffness / self.slab_stiffness) ** (1 / 3)

    def bending_length(self) -> Value:
        """A rough (EJ / k)^¼: the length over which the slab spreads a load. It only places points and nodes.

        1/k is the ground's compliance summed with a weight that fades with depth, so splitting a layer in
        two changes nothing.
        """
        fade = self.half_width / 2
        compliance, above = 0.0, 1.0
        for number, layer in enumerate(self.layers, 1):
            below = step(f"depth weight under layer {number}", above * np.exp(-layer.thickness / fade))
            compliance = step(
                f"weighted compliance to layer {number}", compliance + (above - below) * fade / layer.modulus
            )
            above = below
        return (self.slab_stiffness * compliance) ** 0.25
