"""A whole site, from the job to its verdicts. With the networks, every step here also renders into cells."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from .. import handbook
from ..case import Case, area
from ..reduced.springs import Springs
from ..surrogate.network import Signals
from ..symbolic import Value
from .assessment import Behaviour
from .coverage import Rule
from .estimate import WAVENUMBERS, Estimate, Multiply, compliances
from .ground import Ground, Job
from .networks import Correction, Fits, Inverse
from .places import Places
from .reference import Reference
from .slab import Polished, Slab

PASTERNAK_STEPS = 3
SETTLED = (0.01, 0.0015)
"""The most that the last two of them may move the deflections, over the peak."""

WINKLER_STEP = 0.1
"""The most that its one step may change Winkler's k."""

DEEP_WAVES = sum(wave < 3 for wave in WAVENUMBERS)
"""Shorter waves do not feel a base that lies two widths down or more."""


class Headline(NamedTuple):
    """m, MN/m³, MN/m and MN·m/m."""

    settlement: Value
    winkler_k: Value
    k: Value
    G: Value
    peak_moment: Value

    @classmethod
    def of(cls, reference: Reference, fits: Fits) -> "Headline":
        return cls(reference.deflections[0], fits.winkler.k, fits.pasternak.k, fits.pasternak.G, reference.peak_moment)


@dataclass(frozen=True)
class Analysis:
    job: Job
    ground: Ground
    case: Case
    places: Places
    reference: Reference
    fits: Fits
    winkler: Behaviour
    pasternak: Behaviour
    zones: list[Value]
    zoned: Behaviour
    polished: Polished
    softer: Headline
    stiffer: Headline
    deeper: Headline
    """With the depth from the slab to the base doubled; it means something only where the last layer continues."""
    features: Signals = field(default_factory=dict)
    """The networks' inputs, to be held within their range; none for a live analysis."""
    fit_rules: list[Rule] = field(default_factory=list)
    """They hold where the steps have reached the best fit."""

    @property
    def headline(self) -> Headline:
        return Headline.of(self.reference, self.fits)

    @property
    def mean_pressure(self) -> Value:
        return self.case.force / area(self.case.half_width, self.case.circle)

    @property
    def zones_help(self) -> Value:
        """Whether zones beat one constant k by a clear margin."""
        return self.zoned.score < 0.9 * self.winkler.score

    @property
    def g_is_poor(self) -> Value:
        """Whether doubling G would change the deflections by less than the misfit, or by next to nothing."""
        return self.polished.effect_of_g < np.maximum(self.pasternak.misfit, 0.002)

    def handbook(self) -> dict[str, Springs]:
        return {
            "Vesić": handbook.vesic(self.case),
            "Vlasov": handbook.vlasov(self.case),
            "Horvath": handbook.horvath(self.case),
        }


def variants(job: Job, ground: Ground, uncertainty: Value) -> list[Case]:
    """Softer, stiffer and deeper. The moduli are scaled by 1 ∓ `uncertainty`."""
    return [
        job.case(ground, stiffer=1 - uncertainty),
        job.case(ground, stiffer=1 + uncertainty),
        job.case(ground, deeper=ground.base - job.founding_depth),
    ]


def assess(job: Job, ground: Ground, slab: Slab, fits: Fits, polished: Polished, others: list[Headline]) -> Analysis:
    winkler = Behaviour.of(slab, slab.on(fits.winkler, "Winkler, "))
    pasternak = Behaviour.of(slab, slab.on(fits.pasternak, "Pasternak, "))
    zones = slab.zones()
    zoned = Behaviour.of(slab, slab.on_zones(zones, "Zones, "))
    softer, stiffer, deeper = others
    return Analysis(
        job,
        ground,
        slab.case,
        slab.places,
        slab.reference,
        fits,
        winkler,
        pasternak,
        zones,
        zoned,
        polished,
        softer,
        stiffer,
        deeper,
    )


def with_networks(
    job: Job, uncertainty: Value, multiply: Multiply, section: Callable[[str], None] = lambda title: None
) -> Analysis:
    """`section` is told what the steps that follow are about."""
    section("The ground, and where things are read")
    ground = job.ground()
    case = job.case(ground)
    places = Places.of(case)
    section("The ground's compliances, from the base up")
    waves = compliances(case, places.reach)

    def ann_3(title: str, ground_waves: list[Value]) -> tuple[Signals, Reference, Fits]:
        section(title)
        correction = Correction(case, places, Estimate(case, places.reach, ground_waves, multiply))
        reference = correction.reference(multiply)
        return correction.features, reference, Inverse(case, places, reference.deflections).fits(multiply)

    features, reference, rough = ann_3("The estimate, and the networks", waves)
    section("The slab on springs, and the steps of the fit")
    slab = Slab(case, places, reference)
    polished = slab.pasternak(rough.pasternak, PASTERNAK_STEPS)
    fits = Fits(slab.winkler(rough.winkler), polished.springs)

    section("The compliances with the base twice as deep")
    deeper = compliances(variants(job, ground, uncertainty)[2], places.reach, DEEP_WAVES) + waves[DEEP_WAVES:]
    others, best, raw = [], Headline.of(reference, fits), Headline.of(reference, rough)
    # A variant takes no steps of its own: it shifts the result by as much as it shifts the networks' outputs.
    for title, changed in (
        ("The same on softer ground", [wave / (1 - uncertainty) for wave in waves]),
        ("The same on stiffer ground", [wave / (1 + uncertainty) for wave in waves]),
        ("The same with the base twice as deep", deeper),
    ):
        found = Headline.of(*ann_3(title, changed)[1:])
        shifted = Headline(
            *(value * good / np.maximum(was, 1e-12) for value, good, was in zip(found, best, raw, strict=True))
        )
        others.append(shifted._replace(G=np.maximum(found.G + best.G - raw.G, 0)))
    section("The three spring models")
    analysis = assess(job, ground, slab, fits, polished, others)
    tie = "two different Pasternak fits may be about as good on this site"
    unsettled = "the {} fit does not settle on this site in the few steps that cells can take".format
    rules = [
        Rule(unsettled("Winkler"), fits.winkler.k / rough.winkler.k - 1, -WINKLER_STEP, WINKLER_STEP),
        *(Rule(unsettled("Pasternak"), move, 0, most) for move, most in zip(polished.moves[-2:], SETTLED, strict=True)),
        Rule(tie, slab.lead(fits.pasternak, fits.winkler), 1.1, 1e99),
        # Between two minima the network is far from both, and the misfit is large.
        Rule(tie, polished.moves[0] * analysis.pasternak.misfit, 0, 0.0025),
    ]
    return replace(analysis, features=features, fit_rules=rules)
