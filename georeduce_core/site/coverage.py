"""Which sites the networks answer for. The same rules guard Python and the cells."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from .. import units
from ..surrogate.network import Signals
from ..symbolic import Value, choose
from ..units import NO_WATER
from .ground import Job

SLACK = 1e-9
"""Lets a value that was converted from other units touch a limit."""


class Rule(NamedTuple):
    text: str
    """What a site that breaks it is told."""
    value: Value
    low: Value
    high: Value

    @property
    def broken(self) -> Value:
        """1 or 0."""
        return np.where(self.value < self.low - SLACK, 1, np.where(self.value > self.high + SLACK, 1, 0))


def basic_rules(job: Job) -> Iterator[Rule]:
    """What any site must meet, even for finite elements."""
    for name, value, quantity in (
        ("the slab's width", job.width, units.SLAB_WIDTH),
        ("the slab's thickness", job.thickness, units.SLAB_THICKNESS),
        ("the slab's modulus", job.modulus, units.SLAB_MODULUS),
        ("the pressure", job.pressure, units.PRESSURE),
    ):
        yield Rule(
            f"{name} must be {quantity.between(quantity.low, quantity.high)}", value, quantity.low, quantity.high
        )
    yield Rule("the load's width must be above 0, and at most the slab's", job.load_width, 0.001, job.width)
    yield Rule("the water table's depth must not be negative", job.water_table, 0, NO_WATER)
    for number, stratum in enumerate(job.strata, 1):
        weight = choose(job.continues, stratum.unit_weight, 20.0)
        yield Rule(
            f"layer {number}: the unit weight must be 10 to 30 kN/m³ (64 to 190 pcf), as the last layer continues",
            weight,
            10,
            30,
        )
    end = sum(stratum.thickness for stratum in job.strata)
    yield Rule("the founding depth must be from 0 to above the borehole's end", job.founding_depth, 0, end - 0.001)


def physical_rules(job: Job) -> Iterator[Rule]:
    """The covered range in the user's terms."""
    ground = job.ground()
    yield Rule("the slab must be 1 to 40 m (3.3 to 131 ft) wide", job.width, 1, 40)
    yield Rule("the slab must be 0.12 to 2 m (4.8 to 78 in) thick", job.thickness, 0.12, 2)
    yield Rule("the slab must be at least three times as wide as thick", job.thickness / job.width, 0, 1 / 3)
    yield Rule("the slab's modulus must be 8,000 to 55,000 MPa (1,160 to 7,970 ksi)", job.modulus, 8000, 55_000)
    yield Rule("the load must be from 0.08 m (0.27 ft) wide to as wide as the slab", job.load_width, 0.08, job.width)
    for number, (stratum, kept) in enumerate(zip(job.strata, ground.layers, strict=True), 1):
        counts = kept.thickness > 0  # Ground above the founding depth only weighs.
        yield Rule(
            f"layer {number}: the modulus must be 1 to 500 MPa (21 to 10,440 ksf)",
            np.where(counts, stratum.modulus, 1),
            1,
            500,
        )
        yield Rule(
            f"layer {number}: Poisson's ratio must be 0.15 to 0.49", np.where(counts, stratum.poisson, 0.3), 0.15, 0.49
        )
    yield Rule(
        "at least 0.3 m (1 ft) of ground must lie between the slab and the base",
        ground.base - job.founding_depth,
        0.3,
        1e9,
    )


def network_rules(features: Signals, limits: Mapping[str, tuple[Value, Value]]) -> Iterator[Rule]:
    for label, value in features.items():
        yield Rule(
            f"the networks were not trained on such a site: {label} is out of their range", value, *limits[label]
        )


def first_broken(rules: Iterable[Rule]) -> str | None:
    """For one site. A value that is no number breaks its rule."""
    return next((rule.text for rule in rules if rule.broken or not np.isfinite(rule.value)), None)
