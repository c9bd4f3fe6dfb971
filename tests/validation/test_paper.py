"""The paper's three models against converged solutions from another program."""

import numpy as np
import pytest

from georeduce_core.dataset import fit_deflections
from xl_addin import api

from .paper_cases import CASES, POINTS

pytestmark = pytest.mark.parametrize(("name", "inputs", "parameters", "misfit", "deflections"), CASES)


def test_solve(name, inputs, parameters, misfit, deflections):
    found = api.solve(name, inputs)
    assert found.points_m == POINTS
    assert found.deflections_mm == pytest.approx(deflections, abs=1e-3 * deflections[0])  # the promised accuracy
    assert found.parameters == pytest.approx({"G": 0} | parameters, rel=5e-3)
    assert found.misfit == pytest.approx(misfit, abs=2e-4)  # a misfit moves by less than the deflections


def test_the_fit_alone(name, inputs, parameters, misfit, deflections):
    study = api.load_study(name)
    fit = fit_deflections(study, study.case(inputs), np.array([deflections]) / 1000)
    # The stored values have five to seven digits.
    assert {key: getattr(fit.springs, key)[0] for key in parameters} == pytest.approx(parameters, rel=2e-5)
    assert fit.misfit[0] == pytest.approx(misfit, abs=1e-6)
