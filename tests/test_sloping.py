"""Sloping layers: the full-width model, and springs whose k varies across the slab."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import diags
from scipy.sparse.linalg import spsolve
from skfem import Basis, ElementTriP3, ElementVector, FacetBasis, LinearForm, MeshTri, condense, solve
from skfem.models.elasticity import lame_parameters, linear_elasticity

from georeduce_core.dataset import Dataset
from georeduce_core.errors import StudyError
from georeduce_core.reduced.springs import Loading, Springs
from georeduce_core.sampling import plain_random, values_at
from georeduce_core.surrogate.accuracy import measure
from xl_addin import api, udfs

from .plain_fem import graded, lines
from .support import WORKBOOKS, study

CASE = {"h": 0.6, "p": 80.0, "t_left": 3.0, "t_right": 7.0, "E_clay": 8.0}


def wedge(left, right, modulus=10):
    return {"thickness_left": left, "thickness_right": right, "modulus": modulus, "poisson": 0.3}


@pytest.mark.parametrize("interface", ["smooth", "bonded"])
@pytest.mark.parametrize("reduced", [{"model": "winkler"}, {"slab_stiffness": "fitted"}, {"points": [0.5, 2, 4, 5]}])
def test_level_layers_give_the_half_models_answer(interface, reduced):
    parts = {"slab": {"interface": interface}, "reduced": reduced}
    whole, half = (api.solve(study(layers=[top, (4, 60, 0.3)], **parts)) for top in (wedge(2, 2), (2, 10, 0.3)))
    assert whole.deflections_mm[-len(half.points_m) :] == pytest.approx(half.deflections_mm, rel=1e-6)
    level = half.parameters | dict.fromkeys(("k_left", "k_right"), half.parameters["k"])
    assert whole.parameters == pytest.approx(level, rel=1e-3)  # 24 beam elements against the closed form
    assert whole.misfit == pytest.approx(half.misfit, rel=1e-3)


@settings(max_examples=8)
@given(
    st.floats(0.5, 8), st.floats(0.5, 8), st.sampled_from([0.3, 3, "slab"]), st.sampled_from(["winkler", "pasternak"])
)
def test_mirrored_ground_gives_the_mirrored_answer(left, right, width, model):
    one, other = (
        api.solve(study(load={"width": width}, layers=[wedge(*ends), (4, 60, 0.3)], reduced={"model": model}))
        for ends in ((left, right), (right, left))
    )
    assert one.deflections_mm == pytest.approx(other.deflections_mm[::-1], abs=1e-6 * max(one.deflections_mm))
    swapped = other.parameters | {"k_left": other.parameters["k_right"], "k_right": other.parameters["k_left"]}
    assert one.parameters == pytest.approx(swapped, rel=1e-3, abs=1e-3)


def test_against_plain_triangles():
    """Ordinary scikit-fem assembly, on a mesh of its own that is bent to follow the layers."""
    slab = {"width": 6, "thickness": 0.5, "interface": "bonded"}
    problem = study(slab=slab, load={"width": 2}, layers=[wedge(1, 4), wedge(3, 2, 50)], boundary={"side": 12})
    found = api.solve(problem)
    x = lines(graded(3, 0, 0.002), graded(3, 12, 0.002), np.linspace(0, 3, 7), [12])
    grid = MeshTri.init_tensor(
        lines(-x, x), lines([-0.5, -0.2, -0.03], graded(0, 1, 0.001), [0.6, 0.8, 1, 1.3, 1.6, 2])
    )
    grid = grid.restrict(lambda p: (p[1] > 0) | (np.abs(p[0]) < 3))
    band, (px, level) = np.floor(grid.p[1, grid.t].mean(axis=0)), grid.p
    across = np.clip(px / 3, -1, 1)
    z = (
        np.minimum(level, 0)
        + np.clip(level, 0, 1) * (2.5 + 1.5 * across)
        + np.clip(level - 1, 0, 1) * (2.5 - across / 2)
    )
    mesh, element = MeshTri(np.array([px, z]), grid.t), ElementVector(ElementTriP3())
    matrix = sum(
        linear_elasticity(*lame_parameters(*material)).assemble(
            Basis(mesh, element, elements=np.flatnonzero(band == n))
        )
        for n, material in enumerate([(32000, 0.2), (10, 0.3), (50, 0.3)], -1)
    )
    top = FacetBasis(mesh, element, facets=mesh.facets_satisfying(lambda p: (p[1] < -0.499) & (np.abs(p[0]) < 1)))
    basis, base = Basis(mesh, element), mesh.facets_satisfying(lambda p: p[1] > 4.999 + np.clip(p[0] / 3, -1, 1))
    fixed = np.append(basis.get_dofs(base).all(), basis.get_dofs(lambda p: np.abs(p[0]) > 11.99).all("u^1"))
    _, (w, scalar) = basis.split(solve(*condense(matrix, LinearForm(lambda v, _: 0.7 * v[1]).assemble(top), D=fixed)))
    expected = 1000 * scalar.probes(np.array([found.points_m, np.full(len(found.points_m), 1e-9)])) @ w
    assert found.deflections_mm == pytest.approx(expected, abs=1e-3 * expected.max())


@pytest.mark.parametrize("G", [0.0, 30.0])
def test_the_tilted_strip_against_finite_differences(G):
    springs, count = Springs(10.0, G, 40.0, 0.6), 401
    x, dx = np.linspace(-4, 4, count, retstep=True)
    share = np.where(np.abs(x) == 4, dx / 2, dx)
    slope, bend = (diags(row, range(len(row)), (count + 1 - len(row), count)) for row in ([-1.0, 1], [1.0, -2, 1]))
    bedding = 10 * (1 + 0.6 * x / 4) * share
    bedding[[0, -1]] += np.sqrt(G * np.array([4, 16]))
    matrix = 40 / dx**3 * bend.T @ bend + G / dx * slope.T @ slope + diags(bedding)
    expected = spsolve(matrix.tocsc(), 0.1 * share * np.clip((1 - np.abs(x)) / dx + 0.5, 0, 1))
    found = Loading(4, 1, 0.2, sloping=True).deflection(springs, x)
    assert found == pytest.approx(expected, abs=2e-4 * expected.max())  # the differences' own error


def test_the_springs_reproduce_the_tilt():
    found = api.solve("sloping-raft", CASE)
    left, right = (np.abs(np.array(found.points_m) - edge).argmin() for edge in (-6, 6))
    ours, true = (w[right] - w[left] for w in (found.reduced_deflections_mm, found.deflections_mm))
    assert true > 10 and ours == pytest.approx(true, rel=0.1)
    assert {row[0]: row[1] for row in udfs.GEO_FIT("sloping-raft", list(map(list, CASE.items())))}["k_left"] == (
        found.parameters["k_left"]
    )
    assert len(udfs.GEO_FIT("sloping-raft", [["h", 0.6]])) == 8


def test_the_example_on_fresh_cases():
    model = api.load_model(WORKBOOKS / "sloping-raft.json")
    design = plain_random(len(model.study.inputs), 60, np.random.default_rng(2027))
    fresh = measure(model.networks, Dataset.solve(model.study, values_at(model.study, design)))
    assert set(fresh.parameters) == {"k", "G", "k_left", "k_right"} and fresh.worst < 0.005


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"layers": [wedge(1, 2) | {"thickness": 2}]}, "either thickness, or both"),
        ({"layers": [{"thickness_left": 1, "modulus": 10, "poisson": 0.3}]}, "either thickness, or both"),
        ({"layers": [wedge(1, 2)], "slab": {"shape": "circle"}}, "needs level layers"),
        ({"layers": [wedge(1, 2)], "reduced": {"load": "line"}}, "on level layers"),
    ],
)
def test_mistakes_are_named(parts, message):
    with pytest.raises(StudyError, match=message):
        study(**parts)
