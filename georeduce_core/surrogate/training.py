"""From a study to a model: sample, learn, and grow until the tolerance is met."""

import numpy as np

from ..dataset import Dataset
from ..errors import StudyError, TrainingError
from ..parallel import one_thread
from ..paths import solve_paths
from ..progress import Progress, silent
from ..sampling import corners, latin_hypercube, plain_random, spell, toward_ends, values_at
from ..study import Study
from ..units import Array
from .accuracy import measure, workbook_errors, workbook_spreads
from .learning import Size, learn
from .model import Model
from .record import Spread

ROUNDS = (
    (500, Size(24, 150)),
    (400, Size(32, 150, compliances=True)),
    (1000, Size(48, 150, compliances=True)),
    (2000, Size(72, 200, compliances=True)),
)
"""New training cases, and the networks' size. A round also trains on all the cases of the rounds before."""

PATH_ROUNDS = (
    (60, Size(18, 150, ridge=2e-4)),
    (60, Size(24, 150, ridge=2e-4)),
    (120, Size(32, 150, ridge=2e-4)),
    (240, Size(40, 200, ridge=2e-4)),
)
"""The same on Mohr–Coulomb ground, where a case is a load path, and its steps leave some noise."""

MARGIN = 0.6
"""A selection set must meet this much of the tolerance, since it cannot hold the very worst case."""

PATH_MARGIN, PATH_DEFLECTIONS = 0.8, 2
"""Load paths have a floor of noise, most of all in the ground beside the slab. So their margin is narrower, and
deflections (ANN_1's, and those that stand for a ragged G) may miss by this many tolerances."""

HOPELESS = 10
"""The last and slowest round is not tried for an error of this many tolerances."""


def train(study: Study, seed: int = 0, progress: Progress = silent, jobs: int = 1, rounds: int | None = None) -> Model:
    """On one machine, the same study and seed give the same model. `rounds` caps the effort."""
    if not study.inputs:
        raise StudyError(
            "the study has no range, so a workbook would have no input. Give one, as in "
            'modulus = { name = "E", min = 50, max = 200 }, or use solve'
        )
    with one_thread():
        return _train(study, seed, progress, jobs, rounds)


def _train(study: Study, seed: int, progress: Progress, jobs: int, most_rounds: int | None) -> Model:
    rng, final_rng = np.random.default_rng(seed).spawn(2)
    dimensions, tolerance = len(study.inputs), study.tolerance
    plan, solve = (PATH_ROUNDS, solve_paths) if study.plastic else (ROUNDS, Dataset.solve)
    most_corners, selecting, final_cases, margin = (32, 5, 30, PATH_MARGIN) if study.plastic else (128, 50, 200, MARGIN)
    rounds = plan[:most_rounds]

    def solved(*designs: Array) -> Dataset:
        return solve(study, values_at(study, np.vstack(designs)), progress, jobs)

    data = corner_data = solved(corners(dimensions, most_corners, rng))
    focus = np.empty((0, dimensions))
    for number, (count, size) in enumerate(rounds, 1):
        data += solved(toward_ends(latin_hypercube(dimensions, count - len(focus), rng)), focus)
        networks = learn(data, size, rng, progress)

        # Half of the selection set crowds the faces and edges of the ranges.
        plain, crowded = (plain_random(dimensions, selecting * (2 + number), rng) for _ in range(2))
        selection = solved(plain, toward_ends(toward_ends(crowded)))
        judged = selection + corner_data
        errors = workbook_errors(networks, judged)
        name, worst, tolerances = _worst(judged, workbook_spreads(networks, judged, errors))
        typical = max(np.median(values[: len(plain)]) for values in errors.values())
        last = number == len(rounds)
        if tolerances <= (1 if last else margin) and (number > 1 or typical <= tolerance / 15):
            break
        if last or (number == len(plan) - 1 and tolerances > HOPELESS):
            raise _failure(study, name, worst, f"after {len(data):,} cases and {size.neurons} neurons")
        data += selection
        focus = _around_worst(
            data, np.max(list(workbook_errors(networks, data).values()), axis=0), plan[number][0] // 2, rng
        )

    fresh = solved(plain_random(dimensions, final_cases, final_rng))
    final = measure(networks, fresh)
    name, worst, tolerances = _worst(fresh, final.parameters | {"deflections": final.deflections})
    if tolerances > 1:
        raise _failure(study, name, worst, "on the final check")
    return Model.of(study, seed, networks, len(data), final, measure(networks, corner_data))


def _worst(data: Dataset, spreads: dict[str, Spread]) -> tuple[str, Spread, float]:
    """The error that takes most of what it is allowed, and how much."""
    loose = {"deflections": data.study.plastic, "G": not data.case.associated}
    allowed = {name: data.study.tolerance * (PATH_DEFLECTIONS if loose.get(name) else 1) for name in spreads}
    name = max(spreads, key=lambda name: spreads[name].worst / allowed[name])
    return name, spreads[name], spreads[name].worst / allowed[name]


def _around_worst(data: Dataset, errors: Array, count: int, rng: np.random.Generator) -> Array:
    """A design that clusters about the cases with the largest errors."""
    values = data.samples.columns()
    fractions = np.column_stack([item.fraction(values[item.name]) for item in data.study.inputs])
    centres = fractions[rng.choice(len(data), count, p=errors**2 / np.sum(errors**2))]
    return np.clip(centres + rng.normal(scale=0.08, size=centres.shape), 0, 1)


def _failure(study: Study, name: str, worst: Spread, when: str) -> TrainingError:
    hint = "The best fit's G may jump or vanish there. " if name == "G" else ""
    return TrainingError(
        f"the networks miss the tolerance of {100 * study.tolerance:.3g}% {when}: the error in {name} is "
        f"{100 * worst.worst:.3g}% at {spell(worst.worst_at)} (median {100 * worst.median:.2g}%). {hint}"
        "Narrow the ranges away from that case, fix some inputs, or raise tolerance under [build]"
    )
