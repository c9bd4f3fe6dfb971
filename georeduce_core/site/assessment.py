"""What a designer needs to know of each spring model on a site. Every function here also renders into cells."""

from dataclasses import dataclass

import numpy as np

from ..algebra import dot, largest
from ..reduced.beam import Solved
from ..symbolic import Value, choose, step
from .slab import ZONE_MOMENT, ZONE_SETTLEMENT, Slab

ADEQUATE = "adequate"
SETTLEMENT = 0.1
"""Springs are adequate for settlement where no point under the slab is off by more than this much of the centre's."""

BENDING = (0.95, 1.25)
"""And for bending, where their peak moment is within these multiples of the reference's."""

TENSION = 0.01
"""The contact is said to be in tension where it pulls with more than this much of the load."""


def _rms(values: list[Value]) -> Value:
    return np.sqrt(dot(values, values) / len(values))


@dataclass(frozen=True)
class Behaviour:
    """One spring model on the site, in m and MN. Errors are fractions of the reference's peaks."""

    deflections: list[Value]
    """At the nodes, as are the moments."""
    moments: list[Value]
    misfit: Value
    """At the points where it was fitted."""
    misfit_under_slab: Value
    settlement_error: Value
    moment_error: Value
    peak_moment: Value
    moment_ratio: Value
    """Its largest moment of the same sign as the reference's peak, over that peak."""
    peak_shear: Value
    edge_spring: Value
    edge_share: Value
    balance: Value
    """All that the springs carry, over the load."""
    settlement_verdict: Value
    bending_verdict: Value

    @classmethod
    def of(cls, slab: Slab, solved: Solved) -> "Behaviour":
        def keep(name: str, value: Value) -> Value:
            return step(f"{solved.label}{name}", value)

        reference, force = slab.reference, slab.case.force
        gaps = [keep(f"gaps: {n}", gap) for n, gap in enumerate(slab.gaps(solved), 1)]
        under, moments = gaps[: len(slab.places.under)], solved.moments()
        sizes = [np.abs(w) for w in reference.deflections]
        sags = step("the reference's peak sags", largest(reference.moments) >= largest([-m for m in reference.moments]))
        alike = choose(sags, largest(moments), largest([-moment for moment in moments]))
        ratio = keep("moment over the reference's", np.maximum(alike, 0) / reference.peak_moment)
        error = keep("worst settlement error", largest([np.abs(gap) for gap in under]))
        springs, edge = solved.forces()
        return cls(
            deflections=solved.deflections,
            moments=moments,
            misfit=keep("misfit", _rms(gaps) * sizes[0] / largest(sizes[: len(gaps)])),
            misfit_under_slab=keep("misfit under the slab", _rms(under) * sizes[0] / largest(sizes[: len(under)])),
            settlement_error=error,
            moment_error=keep("worst moment error", largest([np.abs(gap) for gap in slab.moment_gaps(solved)])),
            peak_moment=keep("peak moment", largest([np.abs(moment) for moment in moments])),
            moment_ratio=ratio,
            peak_shear=keep("peak shear", largest([np.abs(shear) for shear in solved.shears()])),
            edge_spring=solved.edge_spring,
            edge_share=edge / force,
            balance=(springs + edge) / force,
            settlement_verdict=np.where(error <= SETTLEMENT, ADEQUATE, "inadequate"),
            bending_verdict=np.where(ratio < BENDING[0], "too low", np.where(ratio > BENDING[1], "too high", ADEQUATE)),
        )

    @property
    def score(self) -> Value:
        """Up to 1 where both aims of zoned springs are met."""
        return np.maximum(self.settlement_error / ZONE_SETTLEMENT, self.moment_error / ZONE_MOMENT)
