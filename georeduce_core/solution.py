"""One case solved live: the reference model's deflections and their best fit."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .dataset import Dataset
from .errors import StudyError
from .paths import trace_all
from .points import Points
from .reduced.nonlinear import CURVE
from .reduced.springs import Loading
from .sampling import Samples
from .study import Study
from .units import KILO


@dataclass(frozen=True)
class Solution:
    inputs: dict[str, float]
    points_m: list[float]
    fitted: list[bool]
    """Which points the best fit used."""
    deflections_mm: list[float]
    reduced_deflections_mm: list[float]
    parameters: dict[str, float]
    """k in MN/m³, G in MN/m (0 for Winkler) and EJ in MN·m²/m. On sloping ground, k_left and k_right too."""
    edge_springs: dict[str, float]
    """The ground beyond the edge, in MN/m per metre of edge."""
    equivalent_thickness_m: float
    """Of a slab with this EJ: the real thickness, unless EJ is fitted."""
    misfit: float


def solve(study: Study, inputs: Mapping[str, float]) -> Solution:
    values = study.checked(inputs)
    case, points = study.case(values), Points.of(study)
    data = Dataset.solve(study, Samples.of(values))
    parameters = {name: float(value[0]) for name, value in data.springs.results(study.sloping).items()}
    return Solution(
        inputs=values,
        points_m=points.array(case, 1)[0].tolist(),
        fitted=list(points.fitted),
        deflections_mm=(KILO * data.deflections[0]).tolist(),
        reduced_deflections_mm=(KILO * data.reduced_deflections(data.springs)[0]).tolist(),
        parameters=parameters,
        edge_springs={name: float(v[0]) for name, v in Loading.of(study, case).edge_springs(data.springs).items()},
        equivalent_thickness_m=float(case.equivalent_thickness(parameters["EJ"])),
        misfit=float(data.misfit[0]),
    )


@dataclass(frozen=True)
class Curve:
    """A case on Mohr–Coulomb ground, loaded to collapse."""

    pressures_kPa: list[float]
    settlements_mm: list[float]
    """The centre's."""
    parameters: dict[str, float]
    """p_collapse in kPa, cautious where the flow is not associated; and the nonlinear Winkler springs' k_initial in
    MN/m³, p_limit in kPa and exponent."""
    misfit: float


def curve(study: Study, inputs: Mapping[str, float]) -> Curve:
    if not study.plastic:
        raise StudyError("the study has no Mohr–Coulomb layer, so its load–settlement curve is a straight line")
    paths, (traced,) = trace_all(study, Samples.of(study.checked(inputs)))
    return Curve(
        pressures_kPa=(KILO * traced.collapse * np.array(CURVE)).tolist(),
        settlements_mm=(KILO * traced.settlements).tolist(),
        parameters={name: float(value[0]) for name, value in paths.capacity.results.items()},
        misfit=float(paths.capacity.misfit[0]),
    )
