"""The paper's recipe as published: 125 + 25 samples, small networks, and an inverse that sees only the springs."""

import tomllib
import warnings
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from importlib.resources import files

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler

from ..dataset import Dataset
from ..reduced.springs import Springs
from ..sampling import latin_hypercube, plain_random, values_at
from ..study import Study
from ..study_file import built_in, parse_study
from ..surrogate.layout import Layout
from ..symbolic import Value
from ..units import RESULT_UNITS, Array

TRAINING, STOPPING, VERIFYING = 125, 25, 200
DIRECT_NEURONS = {"winkler": 10, "pasternak": 14}
INVERSE_NEURONS = 5
SETTINGS = tomllib.loads(files(__package__).joinpath("paper.toml").read_text("utf-8"))


def paper_studies() -> list[Study]:
    return [parse_study(built_in()[name], name) for name in SETTINGS["studies"]]


class Stopped:
    """scikit-learn's MLPRegressor on standardised data, kept where its error on the last 25 rows was least."""

    def __init__(self, inputs: Array, targets: Array, neurons: int, seed: int) -> None:
        self.inputs, self.targets = inputs, targets
        self.scalers = StandardScaler().fit(inputs[:TRAINING]), StandardScaler().fit(targets[:TRAINING])
        x, y = (scaler.transform(values) for scaler, values in zip(self.scalers, (inputs, targets), strict=True))
        y = y[:, 0] if y.shape[1] == 1 else y
        network = MLPRegressor(
            hidden_layer_sizes=(neurons,),
            activation="tanh",
            solver="lbfgs",
            max_iter=100,
            tol=0,
            warm_start=True,
            random_state=seed,
        )
        least, waited = np.inf, 0
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for _ in range(30):
                error = np.mean((network.fit(x[:TRAINING], y[:TRAINING]).predict(x[TRAINING:]) - y[TRAINING:]) ** 2)
                waited += 1
                if error < least:
                    least, waited, self.network = error, 0, deepcopy(network)
                if waited == 5:
                    break

    def __call__(self, inputs: Array) -> Array:
        scaled = self.network.predict(self.scalers[0].transform(inputs))
        return self.scalers[1].inverse_transform(scaled.reshape(len(inputs), -1))


def correlation(found: Array, true: Array) -> Array:
    """Pearson's R, column by column."""
    return np.array([np.corrcoef(a, b)[0, 1] for a, b in zip(found.T, true.T, strict=True)])


@dataclass(frozen=True)
class Trials:
    """The inverse network's outputs, and the ranges that they are drawn from."""

    ranges: dict[str, tuple[float, float]]
    """By heading, in the order of the study's unknowns."""
    stiffness: Callable[[Array], Array]
    """EJ from the last output, where it is fitted."""

    @classmethod
    def of(cls, data: Dataset) -> "Trials":
        """The paper's ranges for its own models; for any other study, those of its best fits."""
        study = data.study
        heads = {name: f"{name} [{unit}]" for name, unit in RESULT_UNITS.items()}
        if study not in paper_studies():
            fits = {heads[name]: getattr(data.springs, name) for name in study.reduced.unknowns}
            return cls({head: (values.min(), values.max()) for head, values in fits.items()}, lambda EJ: EJ)
        given, case = SETTINGS[study.reduced.model], data.case
        slab = replace(case.slab, thickness=given.get("thickness"))
        ranges = {heads[name]: given[name] for name in ("k", "G") if name in given}
        ranges[{"thickness": "h [m]", "modulus": "E [MPa]"}[given["slab"]]] = given["range"]

        def stiffness(value: Value) -> Value:
            return replace(case, slab=replace(slab, **{given["slab"]: value})).slab_stiffness

        return cls(ranges, stiffness)

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        low, high = np.transpose(list(self.ranges.values()))
        return low + (high - low) * plain_random(len(self.ranges), count, rng)

    def springs(self, data: Dataset, outputs: Array) -> Springs:
        found = dict(zip(data.study.reduced.unknowns, outputs.T, strict=True))
        stiffness = self.stiffness(found["EJ"]) if "EJ" in found else data.case.slab_stiffness
        return Springs(found["k"], found.get("G", 0.0), stiffness)


class Recipe:
    """One run of the published method on a study."""

    def __init__(self, study: Study, seed: int) -> None:
        self.rng, self.layout, self.seed = np.random.default_rng(seed), Layout(study), seed
        design = latin_hypercube(len(study.inputs), TRAINING + STOPPING, self.rng)
        self.data = data = Dataset.solve(study, values_at(study, design))
        self.ann_1 = Stopped(data.samples.table, data.deflections, DIRECT_NEURONS[study.reduced.model], seed)
        self.trials = Trials.of(data)
        self.trial_outputs, self.trial_deflections = self.reduced_sets(data)
        self.inverse = self.invert_from(None)

    def reduced_sets(self, data: Dataset) -> tuple[Array, Array]:
        """Random trial parameters, and their deflections on the slabs of these cases."""
        outputs = self.trials.draw(len(data), self.rng)
        return outputs, data.reduced_deflections(self.trials.springs(data, outputs))

    def seen(self, data: Dataset, deflections: Array, points: int | None = None) -> Array:
        """The inverse's inputs: the first `points` fitted deflections, and whatever else varies in this study."""
        fitted = deflections[:, list(self.layout.points.fitted)][:, :points] / np.reshape(data.case.force, (-1, 1))
        return np.column_stack([fitted, *self.layout.bypass(data.case).values()])

    def invert_from(self, points: int | None) -> Stopped:
        inputs = self.seen(self.data, self.trial_deflections, points)
        return Stopped(inputs, self.trial_outputs, INVERSE_NEURONS, self.seed)

    def ann_3(self, data: Dataset) -> Springs:
        return self.trials.springs(data, self.inverse(self.seen(data, self.ann_1(data.samples.table))))
