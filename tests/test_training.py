import json
from functools import cache

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from georeduce_core.dataset import Dataset
from georeduce_core.errors import InputError, ModelError, StudyError, TrainingError
from georeduce_core.sampling import Samples, corners, values_at
from georeduce_core.surrogate import training
from georeduce_core.surrogate.learning import Size
from georeduce_core.surrogate.model import Model
from georeduce_core.surrogate.network import matrix
from georeduce_core.surrogate.regressor import TanhRegressor
from xl_addin import api

from .support import WORKBOOKS, ranged, study

trained = cache(api.train)


def fresh(model, count):
    """Uniform in each input, as no training or selection set is, from a seed that no build uses."""
    rng, inputs = np.random.default_rng(987), model.study.inputs
    return Samples(tuple(i.name for i in inputs), np.column_stack([rng.uniform(i.min, i.max, count) for i in inputs]))


def errors(model, samples):
    truth, found = Dataset.solve(model.study, samples).springs, model.predict(samples.columns())
    return np.abs([getattr(found, n) / getattr(truth, n) - 1 for n in model.study.reduced.unknowns])


@pytest.mark.parametrize("name", ["paper-a", "paper-b", "paper-c"])
@pytest.mark.parametrize("source", ["trained", "committed"])
def test_ann_3_meets_its_targets_on_the_paper_studies(name, source):
    model = trained(name, 7) if source == "trained" else api.load_model(WORKBOOKS / f"{name}.json")
    assert model.study == api.load_study(name)
    found = errors(model, fresh(model, 200))
    assert found.max() < 0.005 and np.median(found, axis=1).max() < 0.0005
    at_corners = errors(model, values_at(model.study, corners(len(model.study.inputs), 99, None)))
    assert at_corners.max() == pytest.approx(model.corner_errors.worst, abs=1e-5) and at_corners.max() < 0.005
    # The stored medians describe fresh cases, to within the scatter of two samples of 200.
    assert [s.median for s in model.errors.parameters.values()] == pytest.approx(np.median(found, axis=1), rel=0.5)


def test_ranged_widths_and_pressure(footing):
    assert errors(footing, fresh(footing, 100)).max() < 0.005
    low, high = (footing.predict({"B": 3, "wall": 0.4, "p": p, "E": 30, "nu": 0.3}).k for p in (50, 900))
    assert low == high


def test_a_study_with_only_the_pressure_ranged():
    model = api.train(study(load={"pressure": ranged("p", 10, 100)}, reduced={"model": "winkler"}))
    assert errors(model, fresh(model, 3)).max() < 1e-5


def test_ann_3_is_the_composition_and_its_inner_layer_is_the_deflections(paper_b):
    networks, values = paper_b.networks, fresh(paper_b, 20)
    layout, (case, layer, springs, _) = networks.layout(paper_b.study), networks.ann_3(paper_b.study, values.columns())
    by_hand = networks.ann_2_inverse(networks.ann_1(np.log(values.table))[:, :9])
    assert np.exp(by_hand[:, 0]) == pytest.approx(springs.k, rel=1e-12)
    assert matrix(layer).shape == (20, 13)
    data = Dataset.solve(paper_b.study, values)
    tolerance = 0.002 * data.deflections.min(where=np.arange(13) == 0, initial=1)
    assert np.column_stack(layout.decode(case, layer)) == pytest.approx(data.deflections, abs=tolerance)
    closed_form = data.reduced_deflections(springs)[:, list(layout.points.fitted)]
    assert np.column_stack(networks.deflect(layout, case, springs)) == pytest.approx(closed_form, abs=tolerance)


def test_the_same_seed_gives_the_same_file():
    assert api.train("paper-a", 7).to_json() == trained("paper-a", 7).to_json()
    assert api.train("paper-a", 8).networks != trained("paper-a", 7).networks


def test_a_build_grows_until_it_meets_the_tolerance_or_says_why_not(monkeypatch):
    monkeypatch.setattr(training, "ROUNDS", ((20, Size(2, 20)), (100, Size(12, 60, compliances=True))))
    model = api.train("paper-a")
    assert model.networks.ann_1.sizes[1] == 12 and errors(model, fresh(model, 30)).max() < 0.005
    strict = model.study.model_copy(update={"build": model.study.build.model_copy(update={"tolerance": 1e-9})})
    with pytest.raises(TrainingError, match=r"tolerance of 1e-07% after .* the error in \w+ is .*% at h = "):
        api.train(strict)


def test_a_study_without_ranges_is_sent_to_solve():
    with pytest.raises(StudyError, match="no range"):
        api.train(study())


def test_predict_refuses_each_case_outside_the_ranges(paper_b):
    found = paper_b.predict({"H": [0.15, 0.2501, np.nan, 0.2], "h_1": 2, "E_1": 50, "E_2": [200, 99, 99, np.inf]})
    assert found.status == [
        "OK",
        *["h must be a number from 0.15 to 0.25 m"] * 2,
        "E_2 must be a number from 50 to 200 MPa",
    ]
    assert np.isnan([found.k, found.G, found.EJ]).tolist() == [[False, True, True, True]] * 3
    with pytest.raises(InputError, match="as long as"):
        paper_b.predict({"h": [0.2] * 2, "h_1": [1] * 3, "E_1": 50, "E_2": 50})


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda d: d["networks"]["ann_1"]["hidden"]["biases"].__setitem__(0, 0.1), "stored check results"),
        (lambda d: d["study"]["slab"]["thickness"].update(max=0.4), "stored check results"),
        (lambda d: d["networks"]["ann_1"]["output"]["weights"].pop(), "damaged"),
        (lambda d: d.pop("errors"), "errors is missing"),
        (lambda d: d.update(version=2), "version 2"),
        (lambda d: d.clear(), "not a georeduce model"),
    ],
)
def test_a_changed_model_file_is_refused(paper_b, edit, message):
    data = json.loads(paper_b.to_json())
    assert Model.parse(data) == paper_b
    edit(data)
    with pytest.raises(ModelError, match=message):
        Model.parse(data)


def test_the_trainer_works_with_scikit_learn():
    x = np.random.default_rng(0).uniform(100, 300, (150, 2))
    y = np.sin(x[:, 0] / 100) * x[:, 1] / 200
    scores = cross_val_score(clone(TanhRegressor(8, 60, random_state=0)), x, y, cv=2)
    assert scores == pytest.approx(1, abs=1e-5)
