"""Closed forms and published values."""

import numpy as np
import pytest
from scipy.integrate import quad

from georeduce_core.compliance import surface_compliance
from georeduce_core.reduced.springs import Loading, Springs
from xl_addin import api

from ..support import study


def test_hetenyi_infinite_beam():
    """w₀ = Pλ/2k and M₀ = P/4λ. The strip is 700 decay lengths long, so it also shows that nothing overflows."""
    k, EJ, force = 40.0, 20.0, 0.21
    decay = (k / (4 * EJ)) ** 0.25
    response = Loading(700 / decay, 0.1, force, line=True).on(Springs(k, 0.0, EJ))
    assert response.deflection(0.0) == pytest.approx(force * decay / (2 * k), rel=1e-12)
    assert response.moment(0.0) == pytest.approx(force / (4 * decay), rel=1e-12)
    assert response.shear(0.0) == pytest.approx(-force / 2, rel=1e-12)


@pytest.mark.parametrize("span", [0.05, 1, np.pi, 8])
def test_hetenyi_finite_beam(span):
    """A free beam of length l = span/λ under a central force: its centre, its ends and its moment."""
    k, EJ, force = 40.0, 20.0, 0.21
    decay = (k / (4 * EJ)) ** 0.25
    half, below = span / decay / 2, np.sinh(span) + np.sin(span)
    response = Loading(half, 0.1, force, line=True).on(Springs(k, 0.0, EJ))
    centre = force * decay / (2 * k) * (np.cosh(span) + np.cos(span) + 2) / below
    end = 2 * force * decay / k * np.cosh(span / 2) * np.cos(span / 2) / below
    moment = force / (4 * decay) * (np.cosh(span) - np.cos(span)) / below
    assert response.deflection(np.array([0, half])) == pytest.approx([centre, end], abs=1e-10 * centre)
    assert response.moment(0.0) == pytest.approx(moment, rel=1e-9)


def test_giroud_rigid_strip():
    """A smooth rigid strip 2 m wide on 4 m of soil (G 500 kPa, ν ⅓) takes 15.15 kN/m to settle 10 mm.

    Read second-hand from the PLAXIS validation manual, whose own model gets 15.24. Giroud's factor has two
    digits (0.88), which is ±0.6%; the rollers at 7 m stand in for an endless layer.
    """
    footing = study(
        slab={"width": 2, "thickness": 2, "modulus": 200_000},
        load={"width": "slab", "pressure": 10},
        layers=[(4, 4 / 3, 1 / 3)],
        boundary={"side": 7},
    )
    assert 20 * 10 / api.solve(footing).deflections_mm[0] == pytest.approx(15.15, rel=0.01)


def test_oedometer():
    """The middle of a very wide uniform load settles by p Σ t / Eoed."""
    layers = [(0.5, 20, 0.3), (1.0, 5, 0.4)]
    raft = study(slab={"width": 100}, load={"width": "slab", "pressure": 100}, layers=layers)
    expected = sum(100 * t * (1 + v) * (1 - 2 * v) / (E * (1 - v)) for t, E, v in layers)
    assert api.solve(raft).deflections_mm[0] == pytest.approx(expected, rel=1e-3)


def test_fourier_solution_of_a_wide_bonded_slab():
    """Far from its edges a bonded slab is one more layer, for which transfer matrices are exact.

    They give the top of the slab, which the load also squeezes, by less than p·h/E.
    """
    wide = study(
        slab={"width": 120, "interface": "bonded"},
        load={"width": 1, "pressure": 100},
        layers=[(0.3, 400, 0.2), (1, 15, 0.45), (2, 60, 0.3)],
        reduced={"points": [0, 1, 3]},
    )
    case = wide.case({})

    def exact(x):
        def wave(xi):
            return surface_compliance([case.slab, *case.layers], xi) * np.sin(xi / 2) * np.cos(xi * x) / xi**2

        return 100 * 2 / np.pi * quad(wave, 0, 60, limit=400, points=[0.1, 1, 5])[0]

    expected = [exact(x) for x in (0, 1, 3)]
    assert api.solve(wide).deflections_mm == pytest.approx(expected, abs=1e-3 * expected[0])
