"""The site model against live finite elements, and the rules around it."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

from georeduce_core.errors import InputError
from georeduce_core.reduced.beam import ELEMENTS, Beam
from georeduce_core.reduced.springs import Loading, Springs
from georeduce_core.reference.mesh import LEVELS
from georeduce_core.site import training
from georeduce_core.site.ground import Job, Stratum
from georeduce_core.site.live import solve_site
from georeduce_core.site.model import shipped
from georeduce_core.site.places import Places
from georeduce_core.site.random_sites import realistic_site
from georeduce_core.site.results import NotCovered, analyse, summary
from xl_addin import api

from .support import study

CLAY = [Stratum(2, 25, 0.3, 19), Stratum(8, 6, 0.35, 16.5), Stratum(15, 60, 0.3, 20)]
TANK = Job(True, 20, 0.6, 32000, 20, 80, CLAY, True, 0.5, 2)
WALL = Job(False, 1.5, 0.4, 30000, 0.3, 600, [Stratum(4, 40, 0.3)], False)
RACK = Job(True, 12, 0.18, 32000, 0.15, 3400, [Stratum(0.3, 120, 0.3, 21), Stratum(5, 25, 0.3, 19)], True)
JOBS = pytest.mark.parametrize("job", [TANK, WALL, RACK], ids=["tank", "wall", "rack"])


def assert_meets_the_targets(measured):
    assert measured.answered >= 0.95 * measured.sites
    for name in ("centre settlement", "Winkler k", "Pasternak deflections"):
        assert measured.errors[name][1] < 0.005 and measured.errors[name][2] < 0.03
    assert measured.errors["peak moment"][1] < 0.02


@pytest.mark.parametrize("shape", ["strip", "circle"])
def test_the_networks_on_fresh_sites(shape):
    model, circle = getattr(shipped(), shape), shape == "circle"
    fresh = training.measure(model, training.solved_sites(realistic_site, circle, [2027, circle], 150))
    assert_meets_the_targets(fresh)
    assert fresh.zones_hold >= 0.95 * fresh.uniform_loads > 20
    for stored in model.measured.values():
        assert_meets_the_targets(stored)


def test_training_is_seeded(monkeypatch):
    for name, value in {"SITES": 40, "FRESH": 12, "ITERATIONS": 2}.items():
        monkeypatch.setattr(training, name, value)
    monkeypatch.setattr(training, "constant_tables", lambda c: (shipped().circle if c else shipped().strip).arrays)
    monkeypatch.setattr(training, "NEURONS", dict.fromkeys(training.NEURONS, 3))
    monkeypatch.setattr(training, "GENERATORS", {})
    assert training.train_sites(1) == training.train_sites(1) != training.train_sites(2)


@JOBS
def test_a_live_site_is_the_same_as_its_study(job):
    """Another mesh level and another path, each good to 0.1%."""
    found = summary(analyse(job, live=True))
    layers = [(m.thickness, m.modulus, m.poisson) for m in job.case(job.ground()).layers if m.thickness]
    slab = {"shape": "circle" if job.circle else "strip", "width": job.width, "thickness": job.thickness}
    load = {"width": job.load_width, "pressure": job.pressure}
    solved = api.solve(study(slab=slab | {"modulus": job.modulus}, load=load, layers=layers))
    assert found["settlement_mm"] == pytest.approx(solved.deflections_mm[0], rel=1e-3)
    assert found["pasternak"]["k"] == pytest.approx(solved.parameters["k"], rel=0.01)
    assert found["pasternak"]["misfit"] == pytest.approx(solved.misfit, abs=5e-4)
    assert found["pasternak"]["load_balance"] == pytest.approx(1, abs=1e-6)


@JOBS
def test_the_moment_has_converged(job):
    case = job.case(job.ground())
    ours, fine = (solve_site(case, Places.of(case), *level) for level in ((), LEVELS[3:4]))
    assert ours.moments == pytest.approx(fine.moments, abs=0.005 * fine.peak_moment)  # a quarter of the target


@pytest.mark.parametrize("circle", [False, True])
def test_the_moment_under_a_rigid_slab(circle):
    """On deep soil the contact pressure goes as 1/√(1 − x²), whose moments at the centre are closed forms."""
    job = Job(circle, 2, 0.05, 1e6, 2, 100, [Stratum(200, 0.1, 0.49)], False)
    case = job.case(job.ground())
    r, dr = np.sin(angle := (np.arange(4000) + 0.5) * np.pi / 8000), np.cos(angle) * np.pi / 8000
    net = 0.1 * ((0.5 if circle else 2 / np.pi) / np.cos(angle) - 1)
    # A ring of force P gives a free plate the central moment −P ((1 − ν)(1 − r²)/2 − (1 + ν) ln r) / 4π.
    lever = -r * (0.8 * (1 - r**2) / 2 - 1.2 * np.log(r)) / 2 if circle else r
    assert solve_site(case, Places.of(case)).moments[0] == pytest.approx(np.sum(net * lever * dr), rel=0.01)


@given(st.integers(0, 10**6), st.booleans(), st.floats(0.05, 0.95))
def test_splitting_a_layer_changes_nothing(seed, circle, share):
    job = realistic_site(np.random.default_rng(seed), circle)
    job, n = replace(job, strata=job.strata[:19]), seed % len(job.strata[:19])
    parts = [replace(job.strata[n], thickness=job.strata[n].thickness * s) for s in (share, 1 - share)]
    try:
        whole = analyse(job).headline
    except NotCovered:
        return
    split = analyse(replace(job, strata=[*job.strata[:n], *parts, *job.strata[n + 1 :]])).headline
    assert tuple(split) == pytest.approx(tuple(whole), rel=1e-4, abs=1e-6)  # round-off, magnified by the fit's steps


def test_ground_above_the_slab_is_dropped():
    buried = replace(WALL, strata=[Stratum(0.7, 2000, 0.1), Stratum(4.3, 40, 0.3)], founding_depth=1)
    assert analyse(buried).headline[:] == pytest.approx(analyse(WALL).headline[:], rel=1e-4)


@pytest.mark.parametrize("circle", [False, True])
@pytest.mark.parametrize("water", [0, 3, 1000])
def test_the_base_lies_at_the_deepest_of_three(circle, water):
    job = Job(circle, 2, 0.5, 30000, 1, 3000, [Stratum(2, 30, 0.3, 17), Stratum(1, 50, 0.3, 20)], True, 1, water)

    def excess(z):
        half = np.arctan(1 / (z - 1))
        added = 750 * (1 - np.cos(half) ** 3) if circle else 1500 * (2 * half + np.sin(2 * half)) / np.pi
        return added - 0.2 * (34 + 20 * (z - 2) - 9.81 * max(z - water, 0))

    assert job.ground().base == pytest.approx(brentq(excess, 5, 100), rel=1e-4)
    assert replace(job, pressure=10).ground().base == 1 + 2 * 2
    assert replace(job, strata=[Stratum(80, 30, 0.3, 20)]).ground().base == 80
    assert replace(job, continues=False).ground().base == 3


@JOBS
def test_the_variants_follow_finite_elements(job):
    learned, live = (analyse(job, live=live) for live in (False, True))
    for name in ("softer", "stiffer", *["deeper"] * job.continues):
        errors = np.divide(getattr(learned, name), getattr(live, name)) - 1
        assert np.all(np.abs(errors) < [0.005, 0.02, 0.05, 0.25, 0.01])  # some twice the documented 95th percentiles


def test_one_k_gives_a_tank_no_moment_and_zones_do():
    found = summary(analyse(TANK))
    assert found["winkler"]["bending"] == "too low" and found["winkler"]["moment_ratio"] == pytest.approx(0, abs=1e-6)
    assert found["zoned"]["bending"] == "adequate" and all(zone["k"] > 0 for zone in found["zoned"]["zones"])
    assert len(found["zoned"]["zones"]) == 5


def test_a_rack_leg_as_a_strip_settles_over_thirty_times_too_much():
    ratio = analyse(replace(RACK, circle=False)).headline.settlement / analyse(RACK).headline.settlement
    assert 30 < ratio < 60


def test_tension_is_flagged():
    thin = Job(False, 8, 0.5, 30000, 0.3, 500, [Stratum(2, 200, 0.2)], False)
    assert summary(analyse(thin))["reference"]["contact_in_tension"]
    assert not summary(analyse(WALL))["reference"]["contact_in_tension"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"width": 41}, "1 to 40 m"),
        ({"thickness": 0.6}, "three times as wide"),
        ({"load_width": 2}, "at most the slab's"),
        ({"pressure": float("nan")}, "the pressure must be"),
        ({"founding_depth": 4}, "founding depth"),
        ({"strata": [Stratum(1, 40, 0.3)] * 21}, "at most 20 layers"),
        ({"strata": [Stratum(1, 40, 0.1)]}, "layer 1: Poisson"),
    ],
)
def test_refusals_name_the_cause(change, message):
    with pytest.raises(InputError, match=message):
        analyse(replace(WALL, **change))


@JOBS
@pytest.mark.parametrize("G", [0.0, 20.0, 3000.0])
def test_the_beam_in_cells_matches_the_closed_forms(job, G):
    """Two independent solutions, in every root regime. The beam has only 24 cubic elements."""
    case = job.case(job.ground())
    loading, nodes, springs = Loading.patch(case), Places.of(case).nodes, Springs(15.0, G, case.slab_stiffness)
    beam = Beam(loading, springs.EJ, nodes).on([springs.k] * ELEMENTS, G, loading.edge_spring(springs))
    exact, x = loading.on(springs), np.array(nodes)
    assert beam.deflections == pytest.approx(exact.deflection(x), abs=1e-3 * exact.deflection(0.0))
    assert beam.moments() == pytest.approx(exact.moment(x), abs=0.01 * np.abs(exact.moment(x)).max() + 1e-9)
