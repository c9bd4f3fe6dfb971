"""Training on deflections from another program: few rows, and some noise."""

import numpy as np
from sklearn.model_selection import GridSearchCV, KFold

from ..dataset import Dataset, reference_deflections
from ..errors import InputError, TrainingError
from ..parallel import one_thread
from ..progress import Progress, silent
from ..sampling import Samples, corners, latin_hypercube, toward_ends, values_at
from ..study import Study
from ..units import Array
from .accuracy import measure
from .layout import Layout
from .learning import Size, learn
from .model import Model
from .network import ARRAYS, matrix
from .networks import ANN_1
from .regressor import TanhRegressor

HELD_OUT = 0.2
MAX_ROWS = 20_000
SEARCH_ROWS = 400
NOISE_ALLOWANCE = 10
"""Held-out rows carry their own noise, and their best fits magnify it, so they may miss by this many tolerances."""

COVERAGE = 0.1
"""The rows must reach this near each end of each range, as a fraction of it."""

PLAUSIBLE = 5
"""Deflections more than this many times larger or smaller than our own solver's are a mistake."""


def check_rows(study: Study, samples: Samples, deflections: Array, lines: list[int]) -> None:
    """Refuse data that would make a plausible wrong model. `lines` are the rows' numbers, for messages."""
    fewest = max(30, 10 * len(study.inputs))
    if not fewest <= len(np.unique(samples.table, axis=0)) <= MAX_ROWS:
        raise InputError(f"training needs from {fewest} to {MAX_ROWS:,} different cases; the table has fewer or more")
    columns = samples.columns()
    fractions = np.column_stack([item.fraction(columns[item.name]) for item in study.inputs])
    for item, low, high in zip(study.inputs, fractions.min(axis=0), fractions.max(axis=0), strict=True):
        if low > COVERAGE or high < 1 - COVERAGE:
            reached = item.quantity.between(columns[item.name].min(), columns[item.name].max())
            raise InputError(f"the rows take {item.name} only {reached}; narrow its range in the study, or add cases")
    # Evenly spread values scatter by 0.29 in every direction.
    if np.linalg.eigvalsh(np.atleast_2d(np.cov(fractions.T))).min() < 0.12**2:
        raise InputError("the inputs do not vary independently in these rows; run the cases that `cases` writes")

    some = slice(None, None, 1 + len(samples) // 1000)
    ours = reference_deflections(study, Samples(samples.names, samples.table[some]))
    ratios = np.vecdot(deflections[some], ours) / np.vecdot(ours, ours)
    typical = float(np.median(ratios))
    faults = []
    if typical < 0:
        faults.append("have the opposite sign: ours are positive downward. Negate them, or pass --up-positive")
    if not 1 / PLAUSIBLE < abs(typical) < PLAUSIBLE:
        unit = "seem to be in m" if 1 / PLAUSIBLE < 1000 * abs(typical) < PLAUSIBLE else "may be in another unit"
        faults.append(
            f"are {abs(typical):.2g} times ours, so they {unit}. Without a unit in the header, as in "
            "deflection_1 [m], they are read as mm"
        )
    if faults:
        raise InputError(f"the deflections {'. They also '.join(faults)}")
    for line, ratio in zip(lines[some], ratios / typical, strict=True):
        if not 1 / PLAUSIBLE < ratio < PLAUSIBLE:
            raise InputError(f"row {line}: its deflections are {ratio:.2g} times what the other rows suggest")


def train_on(
    study: Study, samples: Samples, deflections: Array, source: str, seed: int = 0, progress: Progress = silent
) -> Model:
    """ANN_1 learns the rows, and the other networks learn from ANN_1, which is smooth where the rows are noisy."""
    rng, layout = np.random.default_rng(seed), Layout(study)
    # A repeated case must not stand on both sides of the split.
    rows = rng.permutation(np.unique(samples.table, axis=0, return_index=True)[1])
    held, kept = np.split(rows, [round(HELD_OUT * rows.size)])
    values = Samples(samples.names, samples.table[kept]).columns()
    case = study.case(values)
    features, targets = matrix(layout.features(values, case)), matrix(layout.encode(case, list(deflections[kept].T)))
    with one_thread():
        progress("Choosing ANN_1", 0, 1)
        choices = {"neurons": [4, 8, 16], "ridge": [1e-5, 1e-4, 3e-4, 1e-3]}
        regressor = TanhRegressor(max_iter=60, random_state=int(rng.integers(2**32)))
        search = GridSearchCV(regressor, choices, scoring="neg_mean_squared_error", cv=KFold(4), refit=False)
        best = search.fit(features[:SEARCH_ROWS], targets[:SEARCH_ROWS]).best_params_
        ann_1 = regressor.set_params(**best, max_iter=150).fit(features, targets).network_
        progress("Choosing ANN_1", 1, 1)

        dimensions = len(study.inputs)
        design = np.vstack([corners(dimensions, 128, rng), toward_ends(latin_hypercube(dimensions, 700, rng))])
        dense = values_at(study, design)
        case = study.case(dense.columns())
        layer = ARRAYS.network(ANN_1, ann_1, layout.features(dense.columns(), case), layout.deflection_labels)
        smooth = Dataset.fitted(study, dense, np.column_stack(layout.decode(case, layer)))
        networks = learn(smooth, Size(24, 150), rng, progress, ann_1)
        errors = measure(
            networks, Dataset.fitted(study, Samples(samples.names, samples.table[held]), deflections[held])
        )

    allowed = NOISE_ALLOWANCE * study.tolerance
    missed = {"worst deflection": errors.deflections.worst}
    missed |= {f"median {name}": spread.median for name, spread in errors.parameters.items()}
    name = max(missed, key=missed.__getitem__)
    if missed[name] > allowed:
        raise TrainingError(
            f"on the {errors.cases} rows held out, the {name} is off by {missed[name]:.1%}, and {allowed:.1%} is "
            f"allowed ({NOISE_ALLOWANCE} times the tolerance). Add rows, look for a wrong one, or narrow the ranges"
        )
    return Model.of(study, seed, networks, kept.size, errors, None, source)
