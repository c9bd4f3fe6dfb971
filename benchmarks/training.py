"""Our trainer beside plain scikit-learn and SMT's kriging, on the same data."""

import warnings

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from smt.surrogate_models import KRG

from georeduce_core.dataset import Dataset
from georeduce_core.sampling import latin_hypercube, plain_random, values_at
from georeduce_core.surrogate.regressor import TanhRegressor
from xl_addin import api

from .measure import table, timed


def kriging(x, y):
    model = KRG(print_global=False)
    model.set_training_values(x, y)
    model.train()
    return model.predict_values


def scikit_learn(x, y):
    network = MLPRegressor(
        hidden_layer_sizes=(24,), activation="tanh", solver="lbfgs", max_iter=5000, tol=0, random_state=0
    )
    return (
        TransformedTargetRegressor(make_pipeline(StandardScaler(), network), transformer=StandardScaler())
        .fit(x, y)
        .predict
    )


def ours(x, y):
    return TanhRegressor(24, 150, random_state=0).fit(x, y).predict


def training():
    study, rng, rows = api.load_study("paper-b"), np.random.default_rng(21), []

    def data(design):
        solved = Dataset.solve(study, values_at(study, design))
        return np.log(solved.samples.table), np.log(np.column_stack(list(solved.springs.results(False).values())))

    x, y = data(plain_random(4, 500, rng))
    for count in (150, 500):
        learned = data(latin_hypercube(4, count, rng))
        for name, trainer in (("ours", ours), ("scikit-learn", scikit_learn), ("SMT kriging", kriging)):
            with warnings.catch_warnings(action="ignore"):
                seconds, predict = timed(trainer, *learned)
            errors = np.abs(np.expm1(predict(x) - y))
            rows.append([count, name, f"{seconds:.2f}", f"{np.median(errors):.4%}", f"{errors.max():.3%}"])
    table("Training: paper-b's inputs to k, G and EJ", ["rows", "trainer", "s", "median error", "worst of 500"], rows)
