"""One site's answer, from the networks or live."""

from typing import Any

import numpy as np

from ..case import Case
from ..errors import InputError
from ..reduced.springs import Springs
from ..symbolic import Value
from ..units import KILO
from .analysis import Analysis, Headline, assess, variants, with_networks
from .assessment import TENSION, Behaviour
from .coverage import basic_rules, first_broken, network_rules, physical_rules
from .ground import Job
from .model import shipped
from .networks import Fits
from .places import Places
from .reference import Reference
from .slab import Slab

UNCERTAINTY = 0.3
MAX_UNCERTAINTY = 0.6
MAX_COVERED_LAYERS = 20


class NotCovered(InputError):
    """A site that finite elements can solve, and the networks cannot."""


def analyse(job: Job, live: bool = False, uncertainty: float = UNCERTAINTY) -> Analysis:
    if not 0 <= uncertainty <= MAX_UNCERTAINTY:
        raise InputError(f"the uncertainty must be a fraction from 0 to {MAX_UNCERTAINTY}, not {uncertainty:g}")
    if reason := first_broken(basic_rules(job)):
        raise InputError(reason)
    if live:
        return _live(job, uncertainty)
    if len(job.strata) > MAX_COVERED_LAYERS:
        raise NotCovered(f"the networks take at most {MAX_COVERED_LAYERS} layers")
    if reason := first_broken(physical_rules(job)):
        raise NotCovered(reason)
    model = shipped().circle if job.circle else shipped().strip
    with np.errstate(all="ignore"):  # Out of range, anything may happen; the rules then refuse it.
        found = with_networks(job, uncertainty, model.multiply)
    if reason := first_broken([*network_rules(found.features, model.limits), *found.fit_rules]):
        raise NotCovered(reason)
    return found


def solve_and_fit(case: Case) -> tuple[Places, Reference, Fits]:
    from ..parallel import one_thread
    from .live import best_fits, solve_site

    places = Places.of(case)
    with one_thread():
        reference = solve_site(case, places)
    fits = best_fits(case, places, reference)
    return places, reference, Fits(*(Springs(*(float(v[0]) for v in (s.k, s.G, s.EJ))) for s in fits))


def _live(job: Job, uncertainty: float) -> Analysis:
    ground = job.ground()
    case = job.case(ground)
    places, reference, fits = solve_and_fit(case)
    slab, cases = Slab(case, places, reference), variants(job, ground, uncertainty)
    others = [Headline.of(*solve_and_fit(other)[1:]) for other in cases[: 3 if job.continues else 2]]
    return assess(job, ground, slab, fits, slab.pasternak(fits.pasternak, 1), [*others, others[-1]][:3])


def _plain(value: Value) -> Any:
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    return [_plain(inner) for inner in value] if isinstance(value, list) else np.asarray(value).item()


def _model(found: Behaviour) -> dict[str, Value]:
    return {
        "misfit": found.misfit,
        "misfit_under_slab": found.misfit_under_slab,
        "settlement_mm": KILO * found.deflections[0],
        "peak_moment": KILO * found.peak_moment,
        "moment_ratio": found.moment_ratio,
        "peak_shear": KILO * found.peak_shear,
        "load_balance": found.balance,
        "settlement": found.settlement_verdict,
        "bending": found.bending_verdict,
    }


def _headline(found: Headline) -> dict[str, Value]:
    return {
        "settlement_mm": KILO * found.settlement,
        "winkler_k": found.winkler_k,
        "pasternak_k": found.k,
        "pasternak_G": found.G,
        "peak_moment": KILO * found.peak_moment,
    }


def summary(found: Analysis) -> dict[str, Any]:
    """For JSON: m, mm, kPa, kN, and k, G and EJ in their usual MN."""
    reference, ground, pasternak, bounds = found.reference, found.ground, found.pasternak, found.places.zone_bounds
    zones = [{"from_m": a, "to_m": b, "k": k} for a, b, k in zip(bounds, bounds[1:], found.zones, strict=False)]
    return _plain(
        {
            "settlement_mm": KILO * reference.deflections[0],
            "winkler": {"k": found.fits.winkler.k, **_model(found.winkler)},
            "pasternak": {
                "k": found.fits.pasternak.k,
                "G": found.fits.pasternak.G,
                "edge_spring": pasternak.edge_spring,
                "edge_share": pasternak.edge_share,
                "G_poorly_determined": found.g_is_poor,
                **_model(pasternak),
            },
            "zoned": {"zones": zones, **_model(found.zoned)} if found.zones_help else None,
            "EJ": found.case.slab_stiffness,
            "total_force_kN": KILO * found.case.force,
            "reference": {
                "points_m": [*found.places.under, *found.places.beside],
                "deflections_mm": [KILO * w for w in reference.deflections],
                "peak_moment": KILO * reference.peak_moment,
                "peak_shear": KILO * reference.peak_shear,
                "mean_pressure": KILO * found.mean_pressure,
                "centre_pressure": KILO * reference.centre_pressure,
                "edge_pressure": KILO * reference.edge_pressure,
                "contact_in_tension": reference.tension > TENSION,
            },
            "base": {
                "depth_m": ground.base,
                "below_borehole_m": ground.base - ground.borehole_end,
                "if_twice_as_deep": _headline(found.deeper) if found.job.continues else None,
            },
            "softer": _headline(found.softer),
            "stiffer": _headline(found.stiffer),
            "handbook": {name: {"k": s.k, "G": s.G} for name, s in found.handbook().items()},
        }
    )
