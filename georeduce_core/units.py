"""Each physical quantity, declared once: its name, its unit and the values it may take.

Inside the core, lengths are in m and forces in MN, so moduli and pressures are in MPa.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

KILO = 1000.0
"""mm in a m, kN in a MN and kPa in a MPa."""

WATER = 9.81
"""Its unit weight, in kN/m³."""

NO_WATER = 10_000.0
"""A water table too deep to matter."""

PCI = 4.4482216152605e-6 / 0.0254**3
"""One pound-force per cubic inch, in MN/m³."""

RESULT_UNITS = {"k": "MN/m3", "G": "MN/m", "EJ": "MN*m2/m"}
"""The spring parameters, in the order used everywhere."""

SLOPING_UNITS = {"k_left": "MN/m3", "k_right": "MN/m3"}
PLASTIC_UNITS = {"p_collapse": "kPa", "k_initial": "MN/m3", "p_limit": "kPa", "exponent": "-"}
"""The further results of a study on such ground."""


def pretty(unit: str) -> str:
    """A unit as it is typeset: MN/m³ for MN/m3."""
    return unit.translate(str.maketrans("23*", "²³·"))


def show(number: float) -> str:
    """A number with all the digits that its user typed, and no others."""
    return f"{number:.15g}"


@dataclass(frozen=True)
class Quantity:
    """A kind of physical number, with the limits within which the solver is trusted."""

    label: str
    unit: str
    low: float
    high: float
    proportional: bool = False
    """It acts by ratios, as strictly positive quantities do, although it may be 0."""

    def between(self, low: float, high: float) -> str:
        return f"from {show(low)} to {show(high)} {pretty(self.unit)}".rstrip()


SLAB_WIDTH = Quantity("width", "m", 0.1, 500)
SLAB_THICKNESS = Quantity("thickness", "m", 0.005, 10)
SLAB_MODULUS = Quantity("modulus", "MPa", 100, 1_000_000)
POISSON = Quantity("Poisson's ratio", "", 0, 0.499)
LOAD_WIDTH = Quantity("width", "m", 0.001, 500)
PRESSURE = Quantity("pressure", "kPa", 0.001, 1_000_000)
LAYER_THICKNESS = Quantity("thickness", "m", 0.001, 2000)
LAYER_MODULUS = Quantity("modulus", "MPa", 0.1, 100_000)
LEFT_THICKNESS = Quantity("thickness, left", "m", 0.001, 2000)
RIGHT_THICKNESS = Quantity("thickness, right", "m", 0.001, 2000)
COHESION = Quantity("cohesion", "kPa", 0, 10_000_000, proportional=True)
FRICTION = Quantity("friction angle", "deg", 0, 50)
DILATANCY = Quantity("dilatancy angle", "deg", 0, 50)
UNIT_WEIGHT = Quantity("unit weight", "kN/m3", 0, 30)
K0 = Quantity("K0", "", 0.1, 5)
FOUNDING_DEPTH = Quantity("founding depth", "m", 0, 100)
WATER_TABLE = Quantity("water table's depth", "m", 0, NO_WATER)
DISTANCE = Quantity("distance from the centre", "m", 0.05, 100_000)
BEDDING = Quantity("k", RESULT_UNITS["k"], 0.001, 1_000_000)
SHEAR_LAYER = Quantity("G", RESULT_UNITS["G"], 0, 10_000_000)
BENDING = Quantity("EJ", RESULT_UNITS["EJ"], 0.000001, 100_000_000)
