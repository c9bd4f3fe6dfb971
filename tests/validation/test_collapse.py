"""Collapse loads of smooth rigid footings, under a prescribed settlement."""

import numpy as np
import pytest

from georeduce_core.reference.plastic.model import punch

from ..support import mohr_coulomb, study


def pushed(layer, shape="strip", **rest):
    """The pressure in kPa on a footing 2 m wide, once it no longer rises."""
    path = punch(study(slab={"shape": shape, "width": 2}, layers=[layer], **rest).case({}))
    early, late = (1000 * path.settle_to(settlement) for settlement in (0.3, 0.6))
    assert late == pytest.approx(early, rel=0.005)
    return late


@pytest.mark.parametrize(("friction", "factor"), [(0, 2 + np.pi), (20, 14.83), (30, 30.14)])
def test_prandtl(friction, factor):
    layer = mohr_coulomb(8, 20, cohesion=10, friction=friction, dilatancy="friction", unit_weight=0)
    assert pushed(layer) == pytest.approx(10 * factor, rel=0.02)


def test_the_surcharge_adds_reissners_term():
    """On clay with φ = 0 the weight does nothing, and the net pressure stays (2 + π) c at any founding depth."""
    layer = mohr_coulomb(8, 20, cohesion=10, friction=0, unit_weight=18)
    assert pushed(layer, ground={"founding_depth": 2}) == pytest.approx(10 * (2 + np.pi), rel=0.02)


def test_a_deep_surcharge_on_sand():
    """Net of the surcharge q, the pressure is q (Nq − 1), with Nq = 6.40 at 20°. At 100 m deep, the weight of the
    ground within the mechanism adds ½γB·Nγ, under 1% of that."""
    layer = mohr_coulomb(8, 200, cohesion=0, friction=20, dilatancy="friction", unit_weight=1)
    assert pushed(layer, ground={"founding_depth": 100}) == pytest.approx(100 * 5.40, rel=0.02)


def test_cox():
    """225.6 kPa, where PLAXIS gets 220.0; both read second-hand from its validation manual."""
    layer = mohr_coulomb(4, 24, 0.2, cohesion=1.6, friction=30, dilatancy="friction", unit_weight=16)
    assert pushed(layer, "circle", boundary={"side": 5}) == pytest.approx(225.6, abs=225.6 - 220.0)
