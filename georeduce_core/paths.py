"""Datasets on Mohr–Coulomb ground. Each case is loaded along a path, which supplies several samples."""

from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from .case import Case
from .dataset import Dataset, Paths
from .errors import LoadError, SolveError, StudyError
from .parallel import in_order
from .points import Points
from .progress import Progress, silent
from .reduced.nonlinear import CURVE, MESH_ALLOWANCE, USABLE, fit_curve
from .reference.choice import reference_model
from .reference.plastic.model import Plastic
from .sampling import Samples, spell
from .schema import Range, extremes
from .study import Study
from .units import KILO, Array

BETWEEN = 8
"""Samples between the lowest and the highest usable pressure of a path, besides those two. They crowd toward
the highest, where the curve bends."""


class Traced(NamedTuple):
    collapse: float
    settlements: Array
    """The centre's, at the points of `CURVE`."""
    pressures: Array
    deflections: Array
    """A row for each of those pressures, at the study's points."""


def trace(study: Study, model: Plastic, values: dict[str, float]) -> Traced:
    """Ground that dilates less than it would with Davis's strength can fail sooner still, where it is confined. So
    it is loaded all the way, and the collapse pressure is lowered to what it reaches."""
    case = study.case(values)
    collapse = model.collapse(case)
    try:
        return _trace(study, model, case, collapse, () if case.associated else (1,))
    except LoadError as error:
        if case.associated or not error.reached:
            raise
        return _trace(study, model, case, error.reached, ())


def _trace(study: Study, model: Plastic, case: Case, collapse: float, further: tuple[float, ...]) -> Traced:
    low, high = np.array(extremes(study.load.pressure)) / KILO
    offset = (case.pressure - low) / (high - low) if high > low else 0  # It staggers the paths' samples.
    top = min(high, USABLE * (1 - MESH_ALLOWANCE) * collapse)
    pressures = np.unique(low + (top - low) * np.array([0, *(np.arange(BETWEEN) + offset) / BETWEEN, 1]) ** 0.6)
    pressures = pressures if top >= low else pressures[:0]
    stops, where = np.unique([*(collapse * np.array(CURVE)), *pressures], return_inverse=True)
    found = model.along(
        case, np.array([0, *Points.of(study).positions(case)]), [*stops, *(collapse * share for share in further)]
    )[where]
    return Traced(collapse, found[: len(CURVE), 0], pressures, found[len(CURVE) :, 1:])


def _trace_or_name(study: Study, model: Plastic, values: dict[str, float]) -> Traced:
    try:
        return trace(study, model, values)
    except LoadError as error:
        raise SolveError(f"at {spell(values)}: {error}" if values else str(error)) from None


def trace_all(study: Study, samples: Samples, progress: Progress = silent, jobs: int = 1) -> tuple[Paths, list[Traced]]:
    model = cast(Plastic, reference_model(study))
    batches = [(study, model, values) for values in samples.rows()]
    traced = in_order(_trace_or_name, batches, jobs, lambda done: progress("Load paths", len(done), len(batches)))
    collapse, settlements = np.array([t.collapse for t in traced]), np.column_stack([t.settlements for t in traced])
    return Paths(samples, fit_curve(study.case(samples.columns()), collapse, settlements)), traced


def solve_paths(study: Study, samples: Samples, progress: Progress = silent, jobs: int = 1) -> Dataset:
    """A path on which every pressure of the study is too near collapse has no row, but is kept among the paths."""
    paths, traced = trace_all(study, samples, progress, jobs)
    table = np.repeat(samples.table, [path.pressures.size for path in traced], axis=0)
    if not len(table):
        most = KILO * paths.capacity.collapse.max()
        raise StudyError(
            f"load.pressure is above two thirds of the collapse pressure in all of {len(samples)} cases, of which the "
            f"strongest carries {most:.4g} kPa; lower it"
        )
    if isinstance(study.load.pressure, Range):
        table[:, samples.names.index(study.load.pressure.name)] = KILO * np.concatenate([t.pressures for t in traced])
    rows = Dataset.fitted(study, Samples(samples.names, table), np.vstack([t.deflections for t in traced]))
    return replace(rows, paths=paths)
