"""A study's ground: its layers, elastic or Mohr–Coulomb, level or sloping."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import model_validator

from . import units
from .case import Material, Strength
from .schema import Number, Physical, Typed, extremes
from .symbolic import Value
from .units import KILO, WATER, show

STRENGTH_KEYS = ("cohesion", "friction", "dilatancy", "unit_weight")


class Layer(Typed):
    thickness: Annotated[Number | None, Physical(units.LAYER_THICKNESS)] = None
    modulus: Annotated[Number, Physical(units.LAYER_MODULUS)]
    poisson: Annotated[Number, Physical(units.POISSON)]
    thickness_left: Annotated[Number | None, Physical(units.LEFT_THICKNESS)] = None
    thickness_right: Annotated[Number | None, Physical(units.RIGHT_THICKNESS)] = None
    cohesion: Annotated[Number | None, Physical(units.COHESION)] = None
    friction: Annotated[Number | None, Physical(units.FRICTION)] = None
    dilatancy: Annotated[Number | Literal["friction"] | None, Physical(units.DILATANCY, "friction")] = None
    unit_weight: Annotated[Number | None, Physical(units.UNIT_WEIGHT)] = None
    k0: Annotated[Number | None, Physical(units.K0)] = None

    @property
    def plastic(self) -> bool:
        return self.cohesion is not None

    @property
    def sloping(self) -> bool:
        return self.thickness is None

    def material(self, value: Callable[[Any], Value]) -> Material:
        """`value` turns each of the study's numbers into a case's."""
        if self.thickness is not None and self.unit_weight is None:
            return Material(value(self.thickness), value(self.modulus), value(self.poisson))
        thickness, taper, strength = value(self.thickness), 0.0, None
        if self.sloping:
            left, right = value(self.thickness_left), value(self.thickness_right)
            thickness, taper = (left + right) / 2, (right - left) / 2
        if self.plastic:
            friction = value(self.friction) * (np.pi / 180)
            dilatancy = friction if self.dilatancy == "friction" else value(self.dilatancy) * (np.pi / 180)
            k0 = 1 - np.sin(friction) if self.k0 is None else value(self.k0)
            strength = Strength(value(self.cohesion) / KILO, friction, dilatancy, k0)
        weight = value(self.unit_weight or 0.0) / KILO
        return Material(thickness, value(self.modulus), value(self.poisson), taper, weight, strength)

    @model_validator(mode="after")
    def _check(self) -> Self:
        sides = [self.thickness_left, self.thickness_right]
        if sides.count(None) != (0 if self.sloping else 2):
            raise ValueError("give either thickness, or both thickness_left and thickness_right")
        missing = [key for key in STRENGTH_KEYS if getattr(self, key) is None]
        if missing and any(getattr(self, key) is not None for key in ("cohesion", "friction", "dilatancy", "k0")):
            raise ValueError(f"{missing[0]} is missing; a Mohr–Coulomb layer needs {', '.join(STRENGTH_KEYS)}")
        if self.cohesion is None or self.friction is None:
            return self
        friction = extremes(self.friction)[0]
        if friction == extremes(self.cohesion)[0] == 0:
            raise ValueError("cohesion and friction can both be 0, which is no strength; raise one")
        dilatancy = 0.0 if self.dilatancy == "friction" else extremes(self.dilatancy or 0)[1]
        if dilatancy > friction:
            raise ValueError(
                f"dilatancy = {show(dilatancy)} is above friction = {show(friction)}; "
                'give at most that, or "friction" for associated flow'
            )
        return self


class Ground(Typed):
    """Depths from the ground's surface. The layers start under the slab."""

    founding_depth: Annotated[Number, Physical(units.FOUNDING_DEPTH)] = 0.0
    water_table: Annotated[Number | None, Physical(units.WATER_TABLE)] = None


def check_ground(layers: Sequence[Layer], ground: Ground) -> None:
    """Raise ValueError, as validators do, unless the layers and the ground go together."""
    plastic = [n for n, layer in enumerate(layers) if layer.plastic]
    if not plastic:
        if ground != Ground():
            raise ValueError("ground: it matters only to Mohr–Coulomb layers, and there is none; leave it out")
        return
    if any(layer.sloping for layer in layers):
        raise ValueError("layers: sloping and Mohr–Coulomb layers cannot be combined; use one kind")
    for number, layer in enumerate(layers[: plastic[-1]], 1):
        if layer.unit_weight is None:
            raise ValueError(f"layers[{number}].unit_weight is missing; the layer weighs on a Mohr–Coulomb one")
    top, least = layers[0], 0 if ground.water_table is None else WATER
    if top.cohesion is not None and extremes(top.cohesion)[0] == 0 and extremes(top.unit_weight or 0)[0] <= least:
        raise ValueError(
            f"layers[1].unit_weight must be above {least} where the cohesion can be 0, or it has no strength"
        )
