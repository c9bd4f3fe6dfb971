"""How far the networks are from the best fit to our own finite elements."""

from dataclasses import replace

import numpy as np

from ..dataset import Dataset
from ..points import Points
from ..reduced.springs import Springs
from ..sampling import Samples
from ..units import SLOPING_UNITS, Array
from .networks import Networks
from .record import VANISHING, Errors, Spread


def spread(errors: Array, samples: Samples) -> Spread:
    worst_at = dict(zip(samples.names, samples.table[errors.argmax()].tolist(), strict=True))
    return Spread(median=float(np.median(errors)), worst=float(errors.max()), worst_at=worst_at)


def difference(one: Array, other: Array) -> Array:
    """The largest in each row, over the peak of `other`."""
    return np.abs(one - other).max(axis=1) / np.abs(other).max(axis=1)


def effect_of_g(data: Dataset) -> Array:
    """How far the best fit's deflections would move without G, over their peak."""
    without = replace(data.springs, G=0.0)
    return difference(data.reduced_deflections(without), data.reduced_deflections(data.springs))


def parameter_errors(found: Springs, data: Dataset) -> dict[str, Array]:
    """Relative to the best fit. A vanishing or ragged G has no useful one, so it is judged by its deflections."""
    errors = {
        name: np.abs(getattr(found, name) / np.maximum(getattr(data.springs, name), 1e-100) - 1)
        for name in (*data.study.reduced.unknowns, *(SLOPING_UNITS if data.study.sloping else ()))
    }
    if "G" in errors:
        ours, best = data.reduced_deflections(found), data.reduced_deflections(data.springs)
        if data.case.associated:
            errors["G"] = np.where(effect_of_g(data) < VANISHING, difference(ours, best), errors["G"])
        else:
            under = Points.of(data.study).array(data.case, len(data)) <= np.reshape(data.case.half_width, (-1, 1))
            errors["G"] = difference(ours * under, best * under)
    return errors


def workbook_errors(networks: Networks, data: Dataset) -> dict[str, Array]:
    """Case by case, the errors that a build must hold within its tolerance."""
    layout, run = networks.layout(data.study), networks.ann_3(data.study, data.samples.columns())
    deflections = np.column_stack(layout.decode(run.case, run.deflection_layer))
    errors = parameter_errors(run.springs, data) | {"deflections": difference(deflections, data.deflections)}
    return errors | ({} if layout.closed_form else {"ANN_2": _ann_2_errors(networks, data, run.springs)})


def workbook_spreads(networks: Networks, data: Dataset, errors: dict[str, Array]) -> dict[str, Spread]:
    """Of those `errors` and, path by path, of ANN_C's, before its caution is applied."""
    found = {name: spread(values, data.samples) for name, values in errors.items()}
    if data.paths:
        learned = networks.ann_3(data.study, data.paths.samples.columns()).results
        learned["p_collapse"] /= networks.layout(data.study).caution
        for name, true in data.paths.capacity.results.items():
            found[name] = spread(np.abs(learned[name] / true - 1), data.paths.samples)
    return found


def _ann_2_errors(networks: Networks, data: Dataset, springs: Springs) -> Array:
    layout = networks.layout(data.study)
    learned = np.column_stack(networks.deflect(layout, data.case, springs))
    return difference(learned, data.reduced_deflections(springs)[:, list(layout.points.fitted)])


def measure(networks: Networks, data: Dataset) -> Errors:
    layout, case = networks.layout(data.study), data.case
    spreads = workbook_spreads(networks, data, workbook_errors(networks, data))
    reduced = data.reduced_deflections(data.springs)
    inverse = parameter_errors(networks.invert(layout, case, layout.encode(case, list(reduced.T))), data)
    ragged = None
    if "G" in spreads and not case.associated:
        G = networks.ann_3(data.study, data.samples.columns()).springs.G
        ragged = spread(np.abs(G - data.springs.G) / np.maximum(np.maximum(G, data.springs.G), 1e-9), data.samples)
    return Errors(
        ragged_g=ragged,
        cases=len(data),
        vanishing_g=int(np.sum(effect_of_g(data) < VANISHING)) if "G" in spreads else 0,
        deflections=spreads["deflections"],
        parameters={name: spreads[name] for name in data.study.results if name in spreads},
        ann_2=spread(_ann_2_errors(networks, data, data.springs), data.samples),
        ann_2_inverse=spread(np.max(list(inverse.values()), axis=0), data.samples),
        misfit=spread(data.misfit, data.samples),
        paths=len(data.paths.samples) if data.paths else None,
    )
