"""One slab on one ground under one load, in m and MN."""

from dataclasses import dataclass

import numpy as np

from .symbolic import Value, choose, step


def area(half_width: Value, circle: Value) -> Value:
    """Of a disc, or of a metre of strip."""
    return choose(circle, np.pi * half_width**2, 2 * half_width)


@dataclass(frozen=True)
class Material:
    """A horizontal band of elastic material: the slab or a layer."""

    thickness: Value
    modulus: Value
    poisson: Value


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
