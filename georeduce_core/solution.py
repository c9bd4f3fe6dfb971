"""One case solved live: the reference model's deflections and their best fit."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from .dataset import Dataset
from .points import Points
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
    """k in MN/m³, G in MN/m (0 for Winkler) and EJ in MN·m²/m."""
    edge_spring: float
    """The ground beyond the edge, in MN/m per metre of edge."""
    equivalent_thickness_m: float
    """Of a slab with this EJ: the real thickness, unless EJ is fitted."""
    misfit: float


def solve(study: Study, inputs: Mapping[str, float]) -> Solution:
    values = study.checked(inputs)
    case, points = study.case(values), Points.of(study)
    data = Dataset.solve(study, Samples.of(values))
    parameters = {name: float(value[0]) for name, value in asdict(data.springs).items()}
    return Solution(
        inputs=values,
        points_m=points.array(case, 1)[0].tolist(),
        fitted=list(points.fitted),
        deflections_mm=(KILO * data.deflections[0]).tolist(),
        reduced_deflections_mm=(KILO * data.reduced_deflections(data.springs)[0]).tolist(),
        parameters=parameters,
        edge_spring=float(Loading.of(study, case).edge_spring(data.springs)[0]),
        equivalent_thickness_m=float(case.equivalent_thickness(parameters["EJ"])),
        misfit=float(data.misfit[0]),
    )
