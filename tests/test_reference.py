from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from georeduce_core.case import Material
from georeduce_core.compliance import surface_compliance
from georeduce_core.errors import SolveError
from georeduce_core.points import Points
from georeduce_core.reference.choice import reference_model
from georeduce_core.reference.elastic import Elastic
from georeduce_core.reference.mesh import LEVELS, Level, Plan
from georeduce_core.reference.solver import solve
from georeduce_core.sampling import plain_random, values_at

from . import plain_fem
from .support import ranged, study

FAR_FROM_THE_PAPER = {
    "1 m footing": {"slab": {"width": 1, "thickness": 0.3}, "layers": [(6, 20, 0.3)]},
    "30 m raft": {"slab": {"width": 30, "thickness": 0.8}, "load": {"width": "slab"}, "layers": [(20, 30, 0.3)]},
    "5 cm layer": {"load": {"width": 6}, "layers": [(0.05, 5, 0.35), (2, 150, 0.25)]},
    "stiff over soft": {"slab": {"width": 3, "interface": "bonded"}, "layers": [(0.8, 500, 0.2), (5, 2, 0.4)]},
    "ν 0.49": {"slab": {"width": 4, "thickness": 0.5}, "load": {"width": 3}, "layers": [(3, 10, 0.49)]},
}

LAYERS = st.lists(
    st.tuples(st.floats(0.05, 20), st.floats(1, 500), st.floats(0, 0.49)),
    min_size=1,
    max_size=4,
)
STUDIES = st.builds(
    lambda width, thickness, interface, share, layers: study(
        slab={"width": width, "thickness": thickness, "interface": interface},
        load={"width": share * width},
        layers=layers,
    ),
    st.floats(1, 40),
    st.floats(0.12, 1.5),
    st.sampled_from(["smooth", "bonded"]),
    st.floats(0.01, 1),
    LAYERS,
)


def default_answer(problem, values=()):
    case = problem.case(dict(values))
    points = np.array(Points.of(problem).positions(case))
    return case, points, reference_model(problem).deflections(case, points)


def converged(case, points):
    return Elastic(Plan.covering([case], Level(6, 1.7, 300))).deflections(case, points)


@pytest.mark.parametrize("name", FAR_FROM_THE_PAPER)
def test_against_an_independent_solver(name):
    case, points, found = default_answer(study(**FAR_FROM_THE_PAPER[name]))
    expected = plain_fem.deflections(case, points)
    assert found == pytest.approx(expected, abs=1e-3 * expected.max())  # the promise
    assert converged(case, points) == pytest.approx(expected, abs=2e-4 * expected.max())  # both have converged


@settings(max_examples=12)
@given(STUDIES)
def test_the_default_mesh_is_within_its_promise(problem):
    case, points, found = default_answer(problem)
    assert found == pytest.approx(converged(case, points), abs=1e-3 * found.max())


def test_one_mesh_serves_the_whole_of_wide_ranges():
    problem = study(
        slab={"width": ranged("B", 1, 30), "thickness": ranged("h", 0.15, 1)},
        load={"width": ranged("a", 0.1, 1)},
        layers=[(ranged("t", 0.05, 10), ranged("E", 2, 400), ranged("nu", 0.1, 0.49)), (3, 40, 0.3)],
    )
    for values in values_at(problem, plain_random(6, 6, np.random.default_rng(1))).rows():
        case, points, found = default_answer(problem, values)
        assert found == pytest.approx(converged(case, points), abs=1e-3 * found.max())


def test_each_level_is_several_times_as_accurate_as_the_last():
    case, points, _ = default_answer(study(**FAR_FROM_THE_PAPER["1 m footing"]))
    *coarser, finest = (Elastic(Plan.covering([case], level)).deflections(case, points) for level in LEVELS)
    errors = np.abs(np.array(coarser) - finest).max(axis=1)
    assert 3 < (errors[0] / errors[3]) ** (1 / 3) < 10  # the edge's error falls as its elements, sixfold a level


@given(STUDIES)
def test_the_base_carries_the_load_and_the_model_is_linear(problem):
    case = problem.case({})
    mesh = Plan.covering([case], LEVELS[0]).mesh(case)
    surface, doubled = solve(case, mesh), solve(replace(case, pressure=2 * case.pressure), mesh)
    assert surface.reaction == pytest.approx(0.7 * problem.load.width, rel=1e-5)  # round-off only
    assert doubled.displacements == pytest.approx(2 * surface.displacements, rel=1e-12)


def test_a_smooth_slab_settles_more_than_a_bonded_one():
    smooth, bonded = (default_answer(study(slab={"interface": kind}))[2][0] for kind in ("smooth", "bonded"))
    assert 1.01 < smooth / bonded < 1.15


def test_a_hundred_equal_layers_are_one():
    one, many = (default_answer(study(layers=[(4 / n, 60, 0.3)] * n))[2] for n in (1, 100))
    assert many == pytest.approx(one, abs=1e-3 * one.max())


def test_a_solution_lost_in_round_off_is_refused():
    case = study().case({})
    mesh = Plan.covering([case], LEVELS[0]).mesh(case)
    with pytest.raises(SolveError, match="round-off"):
        solve(replace(case, slab=Material(0.2, 1e18, 0.2)), mesh)


@given(LAYERS, st.floats(0.01, 50), st.floats(0.1, 0.9))
def test_splitting_a_layer_leaves_the_compliance(layers, wavenumber, share):
    top, *rest = (Material(*layer) for layer in layers)
    halves = [replace(top, thickness=top.thickness * part) for part in (share, 1 - share)]
    whole = surface_compliance([top, *rest], wavenumber)
    assert surface_compliance([*halves, *rest], wavenumber) == pytest.approx(whole, rel=1e-9)
