"""Fit a study's networks to one dataset."""

from dataclasses import dataclass, replace

import numpy as np

from ..dataset import Dataset
from ..progress import Progress
from ..reduced.springs import Springs
from ..units import Array
from .accuracy import effect_of_g
from .layout import Layout
from .network import ARRAYS, Network, matrix
from .networks import ANN_1, Networks, ann_1_inputs
from .record import VANISHING
from .regressor import TanhRegressor

TRIAL_SPREAD = 0.1
"""The reduced model's trial parameters lie within about this fraction of some best fit."""

TRIAL_WEIGHT = 0.003
"""Of the reduced model's own deflections in ANN_2⁻¹'s training. ANN_3 never meets them, so they count less."""

MOST_LAYERS = 30
"""Beyond this, the compliances would need more columns than is reasonable in a batch row."""


@dataclass(frozen=True)
class Size:
    neurons: int
    iterations: int
    compliances: bool = False
    ridge: float = 1e-5


def trial_springs(data: Dataset, rng: np.random.Generator) -> Springs:
    """Parameters scattered about the best fits, so that the reduced model's ranges follow from them."""
    best, scatter = data.springs, {name: TRIAL_SPREAD * rng.uniform(-1, 1, len(data)) for name in data.study.unknowns}
    tilt = np.tanh(np.arctanh(best.tilt) + scatter.pop("tilt", 0) / 2)
    return replace(best, tilt=tilt, **{name: getattr(best, name) * np.exp(move) for name, move in scatter.items()})


def learn(
    data: Dataset, size: Size, rng: np.random.Generator, progress: Progress, ann_1: Network | None = None
) -> Networks:
    """Given an ANN_1, only the other two are trained."""
    compliances = size.compliances and len(data.study.layers) <= MOST_LAYERS
    layout, case = Layout(data.study, compliances), data.case

    def fit(done: int, inputs: Array, targets: Array, weights: Array | None = None, neurons: int = 0) -> Network:
        progress(f"Networks of {size.neurons} neurons", done, 3)
        regressor = TanhRegressor(
            neurons or size.neurons, size.iterations, size.ridge, random_state=int(rng.integers(2**32))
        )
        return regressor.fit(inputs, targets, weights).network_

    ann_c = None
    if data.paths:
        values = data.paths.samples.columns()
        traced = data.study.case(values)
        targets = matrix(layout.encode_capacity(traced, data.paths.capacity))
        ann_c = fit(0, matrix(layout.features(values, traced)), targets, neurons=size.neurons // 2)  # A row a path.
    _, features = ann_1_inputs(layout, ann_c, data.samples.columns(), case)
    ann_1 = ann_1 or fit(0, matrix(features), matrix(layout.encode(case, list(data.deflections.T))))

    trials, some = trial_springs(data, rng), slice(None, None, max(1, len(data) // 400))
    trial_layer = layout.encode(case, list(data.reduced_deflections(trials).T))
    trial_parameters = layout.parameters(case, trials)
    fitted = {label: trial_layer[label] for label in layout.fitted_labels}
    rows = some if layout.closed_form else slice(None)
    ann_2 = fit(1, matrix(trial_parameters | layout.bypass(case))[rows], matrix(fitted)[rows])

    # Reference deflections are not of the reduced model's family, so ANN_2⁻¹ must learn them too, labelled with
    # their best fit. It gets them as ANN_1 gives them, and so also learns to undo part of ANN_1's error.
    layer = ARRAYS.network(ANN_1, ann_1, features, layout.deflection_labels)
    weights = np.ones(len(data))
    if "G" in data.study.reduced.unknowns:
        weights = np.clip((effect_of_g(data) / VANISHING) ** 4, 0.01, 1)
    inverse = fit(
        2,
        np.vstack(
            [
                matrix(layout.inverse_inputs(case, layer)),
                matrix(layout.inverse_inputs(case, trial_layer))[some],
            ]
        ),
        np.vstack([matrix(layout.parameters(case, data.springs)), matrix(trial_parameters)[some]]),
        np.concatenate([weights, TRIAL_WEIGHT * weights[some]]),
    )
    progress(f"Networks of {size.neurons} neurons", 3, 3)
    return Networks(compliances=compliances, ann_1=ann_1, ann_2=ann_2, ann_2_inverse=inverse, ann_c=ann_c)
