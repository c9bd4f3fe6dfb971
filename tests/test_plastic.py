"""Mohr–Coulomb ground: one point, one load path, and the datasets and networks made of them."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from georeduce_core.case import Material, Strength
from georeduce_core.errors import CollapseError, ConvergenceError, StudyError
from georeduce_core.paths import solve_paths
from georeduce_core.reduced.nonlinear import CURVE, NonlinearSlab, fit_curve
from georeduce_core.reference import choice
from georeduce_core.reference.choice import reference_model
from georeduce_core.reference.plastic import path
from georeduce_core.reference.plastic.body import stress_at_rest
from georeduce_core.reference.plastic.mohr_coulomb import MohrCoulomb, elasticity
from georeduce_core.sampling import plain_random, values_at
from georeduce_core.surrogate import training
from georeduce_core.surrogate.accuracy import measure
from georeduce_core.surrogate.learning import Size
from xl_addin import api, udfs

from .engines import each_engine, edited
from .support import WORKBOOKS, mohr_coulomb, ranged, run, study

FOOTING = {"width": 2, "thickness": 0.5}
CLAY = mohr_coulomb(8, 20, cohesion=40, friction=0, unit_weight=18)
CASE = {"B": 2.0, "p": 150.0, "H": 10.0, "E": 25.0, "c": 60.0}


def footing(pressure, *layers, slab=(), **rest):
    return study(slab=FOOTING | dict(slab), load={"width": "slab", "pressure": pressure}, layers=layers, **rest)


def soil(cohesion, friction, dilatancy):
    material = Material(1, 20, 0.3, strength=Strength(cohesion, *np.radians([friction, dilatancy]), 1))
    return MohrCoulomb([material], np.zeros(1, dtype=np.intp)), elasticity(material)


def principal(stress):
    xx, zz, hoop, xz = stress
    return np.linalg.eigvalsh([[xx, xz, 0], [xz, zz, 0], [0, 0, hoop]])


TRIALS = st.integers(0, 10**6).map(lambda seed: np.random.default_rng(seed).normal([-1, -1, -1, 0], [2, 2, 2, 1]))


@given(TRIALS, st.sampled_from([(1, 0), (0.3, 20), (0, 35)]))
def test_the_return_is_the_nearest_stress_that_the_soil_can_bear(trial, strength):
    """With associated flow, in the measure of elastic energy; here found by a general optimiser."""
    cohesion, friction = strength
    model, stiffness = soil(cohesion, friction, friction)
    start, sin, flexibility = principal(trial), np.sin(np.radians(friction)), 20 * np.linalg.inv(stiffness[:3, :3])

    def margins(s):
        return (2 * cohesion * np.sqrt(1 - sin**2) - s[:, None] * (1 + sin) + s * (1 - sin))[~np.eye(3, dtype=bool)]

    def energy(s):
        return (s - start) @ flexibility @ (s - start)

    nearest = minimize(energy, -np.ones(3), constraints={"type": "ineq", "fun": margins}, tol=1e-13).x
    assert principal(model.returned(trial[None]).stress[0]) == pytest.approx(np.sort(nearest), abs=1e-5)


@given(TRIALS, st.sampled_from([(1, 0, 0), (0.3, 20, 20), (0.1, 35, 5), (0, 30, 0)]))
def test_the_tangent_is_the_returns_derivative(trial, strength):
    model, stiffness = soil(*strength)
    found = model.returned(trial[None])
    slopes = [
        (model.returned((trial + 1e-8 * column)[None]).stress[0] - found.stress[0]) / 1e-8 for column in stiffness
    ]
    assert np.transpose(slopes) == pytest.approx(found.tangents[0] if found.yielded.size else stiffness, abs=1e-3)


@pytest.mark.parametrize("dilatancy", [0, 10, 30])
@pytest.mark.parametrize("test", ["compression", "extension", "plane strain", "tension"])
def test_element_tests_give_the_exact_strengths(test, dilatancy):
    """At φ = 30°, the largest compression is 3 times the smallest, plus 2c√3; the apex is at c cot φ."""
    (model, stiffness), stress = soil(0.01, 30, dilatancy), np.array([-0.1, -0.1, -0.1, 0])
    push, held = {
        "compression": ([0, -1, 0, 0], [0, 2]),
        "extension": ([0, 1, 0, 0], [0, 2]),
        "plane strain": ([0, -1, 0, 0], [0]),
        "tension": ([1, 1, 1, 0], []),
    }[test]
    for _ in range(30):
        strain = 0.001 * np.array(push, float)
        for _ in range(40):  # The cell's pressure is held by letting the sides move.
            after = model.returned((stress + stiffness @ strain)[None]).stress[0]
            strain[held] -= np.linalg.solve(stiffness[np.ix_(held, held)], after[held] + 0.1) if held else 0
        stress = after
    bond = 0.02 * np.sqrt(3)
    exact = {"extension": -(0.1 - bond) / 3, "tension": bond / 2}.get(test, -(0.3 + bond))
    assert stress[1] == pytest.approx(exact, rel=1e-3)  # what 40 passes leave of the cell's pressure


def test_the_stresses_at_rest():
    layers = [mohr_coulomb(2, 20, cohesion=5, friction=30, unit_weight=18), CLAY | {"unit_weight": 20, "k0": 0.8}]
    case = footing(10, *layers, ground={"founding_depth": 1, "water_table": 2}).case({})
    found = -1000 * stress_at_rest(case, np.array([0.5, 3]), np.array([0, 1]))
    deep = 18 * 3 + 20 - 2 * 9.81
    assert found == pytest.approx(np.array([[13.5, 27, 13.5, 0], [0.8 * deep, deep, 0.8 * deep, 0]]))


@pytest.mark.parametrize("slab", [{}, {"shape": "circle"}, {"interface": "bonded"}])
def test_strong_soil_gives_the_elastic_answer(slab):
    strong, elastic = (footing(100, layer, slab=slab) for layer in (CLAY | {"cohesion": 1e6}, (8, 20, 0.3)))
    expected = api.solve(elastic).deflections_mm
    assert api.solve(strong).deflections_mm == pytest.approx(expected, abs=1e-9 * expected[0])
    # And without the elastic model's correction, within the coarser mesh's own error.
    model, case = reference_model(strong), strong.case({})
    body = path.Body(case, model.plan.mesh(case))
    assert 100 * body.deflections(body.elastically(body.load), np.zeros(1)) == pytest.approx(expected[0], rel=0.01)


@pytest.mark.parametrize("shape", ["strip", "circle"])
@pytest.mark.parametrize(("cohesion", "friction", "dilatancy", "depth"), [(0, 35, 5, 0), (0, 32, 0, 1), (8, 25, 0, 0)])
def test_sand_and_non_associated_flow_at_working_load(shape, cohesion, friction, dilatancy, depth):
    """Half of the cautious collapse load; and steps a third as long change the result by under the networks' 2%."""
    layer = mohr_coulomb(8, 40, cohesion=cohesion, friction=friction, dilatancy=dilatancy, unit_weight=19)
    problem = footing(1, layer, slab={"shape": shape}, ground={"founding_depth": depth})
    model, case = reference_model(problem), problem.case({})
    working, centre = model.collapse(case) / 2, np.zeros(1)
    found = model.deflections(replace(case, pressure=working), centre)
    assert found == pytest.approx(model.along(case, centre, working * np.linspace(0.05, 1, 20))[-1], rel=0.02)
    assert 1.02 < found / (working / case.pressure * model.elastic.deflections(case, centre)) < 5


@pytest.mark.parametrize("layer", [CLAY, mohr_coulomb(8, 30, cohesion=5, friction=25, unit_weight=18)])
def test_too_much_load_is_a_collapse(layer):
    with pytest.raises(CollapseError, match=r"collapse.*pressure reached is \d+") as caught:
        api.solve(footing(2000, layer))
    # Prandtl's for the clay. The other lies between its cautious value and the associated one, 190 kPa or so.
    low, high = (40 * 5.14 * 0.98, 40 * 5.14 * 1.02) if layer is CLAY else (130, 200)
    assert low < 1000 * caught.value.reached < high


def test_a_step_never_passes_the_pressure_asked_for():
    """A ragged curve can make the last step look far softer than the next."""
    problem = footing(100, CLAY)
    case = problem.case({})
    loaded = path.Path(path.Body(case, reference_model(problem).plan.mesh(case)), 2)
    loaded.load_to(0.05)
    loaded.stiffness /= 1000
    loaded.load_to(0.051)
    assert loaded.state.pressure == 0.051


def test_a_failure_to_converge_is_not_called_a_collapse(monkeypatch):
    monkeypatch.setattr(path, "ITERATIONS", 1)
    with pytest.raises(ConvergenceError) as caught:
        api.solve(footing(150, CLAY))
    assert "collapse" not in str(caught.value)


def test_a_dataset_records_its_collapses(tmp_path):
    api.sample(footing(ranged("p", 100, 420), CLAY), 4, tmp_path / "data.csv")
    rows = list(csv.DictReader((tmp_path / "data.csv").read_text(encoding="utf-8").splitlines()))
    assert sorted(row["status"] for row in rows) == ["OK", "OK", "collapse", "collapse"]
    for row in rows:
        collapsed = row["status"] == "collapse"
        assert (row["deflection_1 [mm]"] == "#N/A") == collapsed
        assert float(row["pressure_reached [kPa]"] or 0) == pytest.approx(collapsed * 40 * 5.14, rel=0.02)


@pytest.mark.parametrize("slab", [{"thickness": 1.5}, {"thickness": 1.5, "shape": "circle"}])
def test_nonlinear_springs_are_found_again_from_their_curve(slab):
    """Under a rigid slab every spring has the mean pressure, so the curve is the springs' own."""
    settlements = 0.3 / 12 * (np.array(CURVE) / (1 - np.array(CURVE) ** 1.8) ** (1 / 1.8))[:, None]
    found = fit_curve(footing(100, CLAY, slab=slab).case({}), np.array([0.3]), settlements)
    # The faint favour for an exponent of 2 moves it by some tenths of a percent.
    assert np.ravel([found.k_initial, found.p_limit, found.exponent]) == pytest.approx([12, 0.3, 1.8], rel=0.005)


@pytest.mark.parametrize(
    "layer", [CLAY, CLAY | {"cohesion": 1e5}, mohr_coulomb(8, 40, cohesion=0, friction=33, unit_weight=19)]
)
def test_nonlinear_springs_follow_the_curve_at_working_loads_too(layer):
    problem = footing(10, layer, ground={"founding_depth": 1})
    curve = api.curve(problem)
    _, k_initial, p_limit, exponent = curve.parameters.values()
    slab = NonlinearSlab(problem.case({}), np.array(curve.settlements_mm) / 1000)
    errors = 1000 * slab.pressures(k_initial, p_limit / 1000, exponent) / curve.pressures_kPa - 1
    assert np.abs(errors[:6]).max() < 0.15 and np.sqrt(np.mean(errors**2)) == pytest.approx(curve.misfit, abs=1e-4)


def test_nonlinear_springs_take_no_tension():
    """A long beam on tensionless springs settles 1.09 times as much under a point load:
    Hetényi's finite beam, cut off where it lifts, at λl = π."""
    case = study(slab={"width": 30}, load={"width": 0.02, "pressure": 1000}, layers=[CLAY]).case({})
    decay = (40 / (4 * case.slab_stiffness)) ** 0.25
    w = case.force * decay / 80 / np.tanh(np.pi / 2)
    assert NonlinearSlab(case, np.array([w])).pressures(40, 1e6, 2) == pytest.approx(case.pressure, rel=0.005)


@pytest.mark.parametrize(
    ("layers", "rest", "message"),
    [
        ([{k: v for k, v in CLAY.items() if k != "dilatancy"}], {}, r"layers\[1\]: dilatancy is missing"),
        ([CLAY | {"dilatancy": 5}], {}, "dilatancy = 5 is above friction = 0"),
        ([CLAY | {"cohesion": 0}], {}, "no strength"),
        ([CLAY | {"cohesion": 0, "friction": 30, "unit_weight": 0}], {}, "unit_weight must be above 0"),
        ([(1, 50, 0.3), CLAY], {}, r"layers\[1\].unit_weight is missing"),
        ([(1, 50, 0.3)], {"ground": {"founding_depth": 1}}, "only to Mohr–Coulomb"),
    ],
)
def test_mistakes_are_named(layers, rest, message):
    with pytest.raises(StudyError, match=message):
        footing(100, *layers, **rest)


def test_an_impossible_k0_is_named():
    with pytest.raises(api.GeoreduceError, match=r"layers\[1\].k0"):
        api.solve(footing(10, CLAY | {"cohesion": 0, "friction": 30, "k0": 0.2}))


@pytest.fixture(scope="module")
def example():
    return api.load_model(WORKBOOKS / "clay-footing.json")


def test_the_example_on_fresh_load_paths(example):
    design = plain_random(len(example.study.inputs), 8, np.random.default_rng(2027))
    fresh = measure(example.networks, solve_paths(example.study, values_at(example.study, design)))
    assert set(fresh.parameters) == {"k", "G", "p_collapse", "k_initial", "p_limit", "exponent"} and fresh.cases > 40
    assert max(fresh.worst, example.errors.worst) < 0.02 and example.errors.paths == 30
    found, live = example.predict(CASE), api.solve(example.study, CASE).parameters
    assert (found.k[0], found.G[0]) == pytest.approx((live["k"], live["G"]), rel=0.02)


def test_a_small_study_trains_through_the_one_pipeline(tmp_path, monkeypatch):
    monkeypatch.setattr(choice, "PLASTIC", choice.NON_ASSOCIATED)  # The coarser mesh is quicker.
    monkeypatch.setattr(training, "PATH_ROUNDS", ((12, Size(8, 100, ridge=2e-4)),))
    model = api.build(footing(ranged("p", 20, 300), CLAY | {"cohesion": ranged("c", 30, 60)}), tmp_path / "c.xlsx")
    found = model.predict({"p": [100, 135], "c": 40})
    assert found.further["p_collapse"][0] == pytest.approx(0.93 * 40 * 5.14, rel=0.02)
    assert found.status[0] == "OK" and "collapse" in found.status[1] and np.isnan(found.k[1])


@each_engine
def test_the_workbook_stops_at_two_thirds_of_collapse(example, engine, tmp_path):
    collapse = example.predict(CASE).further["p_collapse"][0]
    assert collapse / api.curve(example.study, CASE).parameters["p_collapse"] == pytest.approx(0.93, abs=0.01)
    loads = [CASE | {"p": collapse * 2 / 3 + step} for step in (-0.01, 0.01)]
    copies = [
        edited(WORKBOOKS / "clay-footing.xlsx", tmp_path / f"{n}.xlsx", {f"in_{k}": v for k, v in values.items()})
        for n, values in enumerate(loads)
    ]
    below, above = engine(copies)
    assert above["out_status"] == example.predict(loads[1]).status[0] != below["out_status"] == "OK"
    assert {above[f"out_{name}"] for name in (*example.study.results, "misfit")} == {"#N/A"}
    w, p = np.array([[below.cell("Nonlinear", row, column) for row in range(11, 26)] for column in (2, 3)])
    k, limit, n = (below[f"out_{name}"] for name in ("k_initial", "p_limit", "exponent"))
    assert w[0] < 0 == p[0] == p[1] and p[2:] == pytest.approx(((k * w[2:]) ** -n + limit**-n) ** (-1 / n))
    assert p[-1] == pytest.approx(0.98 * limit)
    assert {above.cell("Nonlinear", row, 3) for row in range(11, 26)} == {"#N/A"}


def test_the_command_and_the_cells_take_it():
    settings = [f"{name}={value}" for name, value in CASE.items()]
    assert "k_initial" in run("solve", "clay-footing", "--curve", "--set", *settings).stdout
    done = run("solve", "clay-footing", "--set", "B=1.2", "p=400", "H=8", "E=20", "c=30")
    assert done.returncode == 1 and "collapse" in done.stderr and done.stdout == ""

    block = [
        ["slab width", 2.0], ["slab thickness", 0.5], ["slab modulus", 32000.0], ["slab poisson", 0.2],
        ["load width", "slab"], ["load pressure", 100.0], ["reduced model", "pasternak"],
        ["Layers", "thickness", "E", "nu", "c [kPa]", "φ [°]", "ψ", "γ"],
        [1.0, 8.0, 20.0, 0.3, 40.0, 0.0, 0.0, 18.0], [2.0, 2.0, 90.0, 0.3],
    ]  # fmt: skip
    block = [row + [None] * (8 - len(row)) for row in block]
    assert udfs.GEO_FIT(block)[0][1] == api.solve(footing(100, CLAY, (2, 90, 0.3))).parameters["k"]
    assert udfs.GEO_CURVE(block)[0][1] == pytest.approx(40 * 5.14, rel=0.02)
    block[5][1] = 300.0
    assert udfs.GEO_FIT(block)[0][1] == "#N/A" and "collapse" in udfs.GEO_FIT(block)[0][2]
