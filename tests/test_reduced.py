import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad, solve_bvp
from scipy.optimize import least_squares

from georeduce_core.errors import FitError
from georeduce_core.reduced.fit import best_fit, misfit
from georeduce_core.reduced.springs import Loading, Springs
from georeduce_core.reference.elastic import Elastic
from georeduce_core.reference.mesh import LEVELS, Plan
from xl_addin import api

from .support import study


def log_uniform(low, high):
    return st.floats(np.log(low), np.log(high)).map(np.exp)


def numerical_beam(loading, springs, x):
    """Collocation on w and its three derivatives, under the load and beyond it, each mapped to 0 … 1."""
    edge, a, (k, G, EJ) = loading.half_width, loading.load_half_width, (springs.k, springs.G, springs.EJ)
    pressure, line = (0, loading.force / 2) if loading.line else (loading.force / (2 * a), 0)

    def slopes(_, y):
        def part(w, p, length):
            return length * np.array([w[1], w[2], w[3], (p - k * w[0] + G * w[2]) / EJ])

        return np.vstack([part(y[:4], pressure, a), part(y[4:], 0, edge - a)])

    def ends(start, end):
        free_edge = [end[6], EJ * end[7] - G * end[5] - np.sqrt(k * G) * end[4]]
        return np.array([start[1], EJ * start[3] - line, *(end[:4] - start[4:]), *free_edge])

    solved = solve_bvp(slopes, ends, np.linspace(0, 1, 800), np.zeros((8, 800)), tol=1e-8, max_nodes=50_000).sol
    w = np.where(x < a, solved(np.minimum(x / a, 1))[:4], solved(np.maximum(x - a, 0) / (edge - a))[4:])
    return {"deflection": w[0], "moment": -EJ * w[2], "shear": -EJ * w[3], "pressure": k * w[0] - G * w[2]}


@pytest.mark.parametrize("line", [False, True])
@pytest.mark.parametrize("EJ", [0.05, 20, 1e7])
@pytest.mark.parametrize("ratio", [0, 0.5, 1 - 1e-12, 1, 1 + 1e-12, 1.5, 30])
def test_against_a_numerical_beam_in_every_regime(line, EJ, ratio):
    """`ratio` is G over 2√(k·EJ): complex roots below 1, the double root at 1, real roots above."""
    loading, springs = Loading(3.0, 0.7, 0.4, line), Springs(30.0, ratio * 2 * np.sqrt(30 * EJ), EJ)
    x, response = np.array([0, 0.3, 0.7, 1.1, 2.5, 3]), loading.on(springs)
    for name, expected in numerical_beam(loading, springs, x).items():
        # The collocation's own error.
        assert getattr(response, name)(x) == pytest.approx(expected, abs=1e-6 * np.abs(expected).max()), name


@given(
    log_uniform(0.3, 50),
    st.floats(0.02, 1),
    log_uniform(1, 1e3),
    st.just(0) | log_uniform(0.01, 1e4),
    log_uniform(0.1, 1e6),
)
def test_the_springs_carry_the_load_and_the_edge_is_free(edge, share, k, G, EJ):
    springs = Springs(k, G, EJ)
    response = Loading(edge, share * edge, 1.0).on(springs)
    under = quad(response.deflection, 0, edge, points=[share * edge], limit=500, epsabs=1e-13)[0]
    assert 2 * (k * under + np.sqrt(k * G) * response.deflection(edge)) == pytest.approx(1, rel=1e-6)
    assert response.moment(edge) == pytest.approx(0, abs=1e-8 * edge)


def test_beside_the_slab_only_pasternak_ground_moves():
    loading, x = Loading(2.0, 1.0, 1.0), np.array([2.0, 3.5])
    winkler, pasternak = loading.on(Springs(10.0, 0.0, 50.0)), loading.on(Springs(10.0, 22.5, 50.0))
    assert winkler.deflection(x)[1] == pytest.approx(0, abs=1e-30)
    assert pasternak.deflection(x)[1] == pytest.approx(pasternak.deflection(2.0) / np.e)
    assert pasternak.pressure(3.5) == pasternak.moment(3.5) == pasternak.shear(3.5) == 0


X = np.array([0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8])


@given(log_uniform(3, 300), log_uniform(1, 500), log_uniform(5, 500), st.sampled_from(["k", "k G", "k EJ", "k G EJ"]))
def test_the_fit_recovers_the_springs_that_made_the_deflections(k, G, EJ, names):
    unknowns, loading = tuple(names.split()), Loading(4.0, 0.3, 0.2)
    springs = Springs(k, G if "G" in unknowns else 0.0, EJ)
    w = loading.on(springs).deflection(X)
    fit = best_fit(loading, X[None], w[None], 33.0 if "EJ" in unknowns else EJ, unknowns)
    assert np.ravel(list(vars(fit.springs).values())) == pytest.approx(list(vars(springs).values()), rel=1e-4)
    assert fit.trouble == [""]


@settings(max_examples=15)
@given(
    log_uniform(1, 20), log_uniform(0.15, 1), log_uniform(0.5, 20), log_uniform(3, 300), st.booleans(), st.booleans()
)
def test_no_start_of_another_optimiser_beats_the_fit(width, h, depth, modulus, beside, fitted):
    """Without points beside the slab, the misfit often has two minima."""
    marks = [0, 0.1, 0.2, 0.4, 0.6, 0.8, 1, *([1.3, 2] if beside else [])]
    problem = study(slab={"width": width, "thickness": h}, layers=[(1, 50, 0.3), (depth, modulus, 0.3)])
    case, x = problem.case({}), width / 2 * np.array(marks)
    loading, w = Loading.of(problem, case), Elastic(Plan.covering([case], LEVELS[0])).deflections(case, x)
    ours = best_fit(loading, x[None], w[None], case.slab_stiffness, ("k", "G", "EJ")[: 2 + fitted])

    def shape(logs):
        return loading.on(Springs(*np.exp(logs), *[case.slab_stiffness] * (not fitted))).deflection(x)

    for G in (0.01, 1, 100, 1e4):
        start = np.log([20, G, case.slab_stiffness][: 2 + fitted])
        theirs = least_squares(lambda logs: (shape(logs) - w) / w[0], start, bounds=(-8, 14), gtol=1e-12, max_nfev=60)
        assert ours.trouble[0] or ours.misfit[0] <= misfit(w, shape(theirs.x)) + 1e-6


def test_parameters_that_the_deflections_leave_open_are_refused_by_name():
    rigid = {"width": 1, "thickness": 1.5}
    with pytest.raises(FitError, match="EJ cannot be identified"):
        api.solve(study(slab=rigid, layers=[(5, 2, 0.3)], reduced={"model": "winkler", "slab_stiffness": "fitted"}))
    with pytest.raises(FitError, match=r"k (and G )?cannot be identified"):
        api.solve(study(slab=rigid, layers=[(5, 2, 0.3)], reduced={"points": [0, 0.1, 0.2, 0.4]}))


def test_g_may_vanish():
    """Undrained clay heaves beside the load, which no shear layer can follow."""
    found = api.solve(study(layers=[(1, 20, 0.49)]))
    assert found.parameters["G"] == pytest.approx(0, abs=1e-6)
    assert found.parameters["k"] > 0
