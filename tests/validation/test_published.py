"""Closed forms and published values."""

import numpy as np
import pytest
from scipy.integrate import quad

from georeduce_core.compliance import surface_compliance
from georeduce_core.reduced.springs import Loading, Springs
from georeduce_core.reference.mesh import LEVELS, Plan
from georeduce_core.reference.solver import locate, solve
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


def test_westergaard_plate():
    """Huang (2004), example 4.3, read second-hand, in inches and pounds: ℓ = 42.97 and w₀ = 0.0067.

    Westergaard's series for a disc of load gives more digits; its next term is below 1e-4.
    """
    stiffness, k, force, a = 4e6 * 10**3 / (12 * (1 - 0.15**2)), 100.0, 10_000.0, 6.0
    length = (stiffness / k) ** 0.25
    plate = Loading(40 * length, a, force, circle=True, poisson=0.15).on(Springs(k, 0.0, stiffness))
    series = force / (8 * k * length**2) * (1 + (np.log(a / 2 / length) - 0.673) * (a / length) ** 2 / (2 * np.pi))
    assert length == pytest.approx(42.97, abs=0.005) and plate.deflection(0.0) == pytest.approx(0.0067, abs=5e-5)
    assert plate.deflection(0.0) == pytest.approx(series, rel=1e-4)
    moment = force * 1.15 / (4 * np.pi) * (np.log(length / a) + 0.6159)
    assert plate.moment(0.0) == pytest.approx(moment, rel=2e-3)  # the next term is (a/ℓ)² π/32 in the bracket


def test_ellea1_three_layers():
    """ELLEA1's values for bonded layers on a half-space, read second-hand from the ALVA repository.

    The top layer is a wide bonded slab, and the half-space is extrapolated from two depths: the missing settlement
    goes as 1/depth. Two loads 300 mm apart give twice one load's deflection, away from the loads.
    """
    offsets = np.hypot([0, 0.3, 1, 3], 0.15)

    def top_surface(depth):
        pavement = study(
            slab={"shape": "circle", "width": 60, "thickness": 0.15, "modulus": 3000, "poisson": 0.3,
                  "interface": "bonded"},
            load={"width": 0.3, "pressure": 1100},
            layers=[(0.6, 200, 0.35), (depth, 40, 0.4)],
        )  # fmt: skip
        case = pavement.case({})
        solved = solve(case, Plan.covering([case], LEVELS[2]).mesh(case))
        column, local = locate(solved.mesh.x, np.append(0, offsets))
        return 1000 * np.vecdot(solved.element.shapes(local), solved.displacements[solved.grid.slab_top[column]])

    centre, *beside = 2 * top_surface(400) - top_surface(200)
    # The promised accuracy, 0.1% of the peak; the load's own edge is a singular point, and gets 0.5%.
    assert centre == pytest.approx(1.0508, abs=1e-3)
    assert 2 * beside[0] == pytest.approx(1.9174, rel=5e-3)
    assert 2 * np.array(beside[1:]) == pytest.approx([1.5614, 0.9232, 0.3657], abs=2e-3)


def test_rigid_disc_on_a_half_space():
    """Boussinesq's punch settles by P (1 − ν²) / 2RE. A base 1,000 radii down takes under 0.1% off that."""
    punch = study(
        slab={"shape": "circle", "width": 2, "thickness": 1, "modulus": 1_000_000},
        load={"width": "slab", "pressure": 100},
        layers=[(1000, 10, 0.3)],
    )
    assert api.solve(punch).deflections_mm[0] == pytest.approx(100 * np.pi * (1 - 0.3**2) / 20, rel=2e-3)
