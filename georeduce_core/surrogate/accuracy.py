"""How far the networks are from the best fit to our own finite elements."""

from dataclasses import replace

import numpy as np

from ..dataset import Dataset
from ..reduced.springs import Springs
from ..units import Array
from .networks import Networks
from .record import VANISHING, Errors, Spread


def spread(errors: Array, data: Dataset) -> Spread:
    worst_at = dict(zip(data.samples.names, data.samples.table[errors.argmax()].tolist(), strict=True))
    return Spread(median=float(np.median(errors)), worst=float(errors.max()), worst_at=worst_at)


def difference(one: Array, other: Array) -> Array:
    """The largest in each row, over the peak of `other`."""
    return np.abs(one - other).max(axis=1) / np.abs(other).max(axis=1)


def effect_of_g(data: Dataset) -> Array:
    """How far the best fit's deflections would move without G, over their peak."""
    without = replace(data.springs, G=0.0)
    return difference(data.reduced_deflections(without), data.reduced_deflections(data.springs))


def parameter_errors(found: Springs, data: Dataset) -> dict[str, Array]:
    """Relative to the best fit. A vanishing G has no relative error, so it is judged by its deflections."""
    errors = {
        name: np.abs(getattr(found, name) / np.maximum(getattr(data.springs, name), 1e-100) - 1)
        for name in data.study.reduced.unknowns
    }
    if "G" in errors:
        moved = difference(data.reduced_deflections(found), data.reduced_deflections(data.springs))
        errors["G"] = np.where(effect_of_g(data) < VANISHING, moved, errors["G"])
    return errors


def workbook_errors(networks: Networks, data: Dataset) -> dict[str, Array]:
    """Case by case, the errors that a build must hold within its tolerance."""
    case, layer, springs = networks.ann_3(data.study, data.samples.columns())
    deflections = np.column_stack(networks.layout(data.study).decode(case, layer))
    errors = parameter_errors(springs, data) | {"deflections": difference(deflections, data.deflections)}
    # Cells have no closed form for a circle, so its misfit rests on ANN_2.
    return errors | ({"ANN_2": _ann_2_errors(networks, data, springs)} if case.circle else {})


def _ann_2_errors(networks: Networks, data: Dataset, springs: Springs) -> Array:
    layout = networks.layout(data.study)
    learned = np.column_stack(networks.deflect(layout, data.case, springs))
    return difference(learned, data.reduced_deflections(springs)[:, list(layout.points.fitted)])


def measure(networks: Networks, data: Dataset) -> Errors:
    layout, case = networks.layout(data.study), data.case
    spreads = {name: spread(errors, data) for name, errors in workbook_errors(networks, data).items()}
    reduced = data.reduced_deflections(data.springs)
    inverse = parameter_errors(networks.invert(layout, case, layout.encode(case, list(reduced.T))), data)
    return Errors(
        cases=len(data),
        vanishing_g=int(np.sum(effect_of_g(data) < VANISHING)) if "G" in spreads else 0,
        deflections=spreads["deflections"],
        parameters={name: spreads[name] for name in data.study.reduced.unknowns},
        ann_2=spread(_ann_2_errors(networks, data, data.springs), data),
        ann_2_inverse=spread(np.max(list(inverse.values()), axis=0), data),
        misfit=spread(data.misfit, data),
    )
