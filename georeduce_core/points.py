"""The observation points: where the two models are compared."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from .case import Case
from .schema import Range, extremes
from .symbolic import Value, step
from .units import Array, show

if TYPE_CHECKING:
    from .study import Study

UNDER_SLAB = 13
BESIDE_SLAB = (1.25, 1.5, 2.0)
BOWL = 5.0
"""The deflection bowl ends about this many bending lengths beyond the load."""


@dataclass(frozen=True)
class Points:
    """A study's points, in order of x. Their number is fixed; their places may follow the case."""

    marks: tuple[float, ...]
    """In m, or in half-widths if `relative`."""
    fitted: tuple[bool, ...]
    relative: bool
    follow_bowl: bool = False
    """Marks up to 1 span the deflection bowl, where that is narrower than the slab."""

    @classmethod
    def of(cls, study: "Study") -> "Points":
        half = cls.one_side(study)
        if not study.sloping:
            return half
        left = slice(None, 0 if half.marks[0] == 0 else None, -1)
        marks = (*(-mark for mark in half.marks[left]), *half.marks)
        return replace(half, marks=marks, fitted=(*half.fitted[left], *half.fitted))

    @classmethod
    def one_side(cls, study: "Study") -> "Points":
        reduced = study.reduced
        relative = reduced.points is None
        chosen = reduced.relative_points if relative else reduced.points
        pasternak = reduced.model == "pasternak"
        if chosen is None:
            return DEFAULT_POINTS if pasternak else DEFAULT_POINTS_UNDER
        edge = 1.0 if relative else extremes(study.slab.width)[0] / 2
        marks = tuple(sorted({*chosen, *reduced.reported_points}))
        return cls(marks, tuple(mark in chosen and (pasternak or mark <= edge) for mark in marks), relative)

    @property
    def weights(self) -> list[int]:
        """In the fit. Between two sides the centre counts for both, so level layers give the half model's fit."""
        both = self.marks[0] < 0
        return [used * (1 + (both and mark == 0)) for mark, used in zip(self.marks, self.fitted, strict=True)]

    def positions(self, case: Case) -> list[Value]:
        """Each point's distance from the centre, in m."""
        if not self.relative:
            return list(self.marks)
        edge = case.half_width
        bowl = self.bowl(case) if self.follow_bowl else edge
        return [mark * (bowl if abs(mark) <= 1 else edge) for mark in self.marks]

    @staticmethod
    def bowl(case: Case) -> Value:
        """Where the bowl ends: `BOWL` bending lengths beyond the load, bending smoothly to the slab's edge."""
        edge = case.half_width
        short = (edge - case.load_half_width) * np.exp(-BOWL * case.bending_length() / edge)
        return step("end of the deflection bowl [m]", edge - short)

    def array(self, case: Case, count: int) -> Array:
        """The positions for `count` cases at once, a row each."""
        return np.column_stack([np.broadcast_to(x, count) for x in self.positions(case)])


_MARKS = (*(n / (UNDER_SLAB - 1) for n in range(UNDER_SLAB)), *BESIDE_SLAB)
DEFAULT_POINTS = Points(_MARKS, (True,) * len(_MARKS), relative=True, follow_bowl=True)
DEFAULT_POINTS_UNDER = Points(_MARKS[:UNDER_SLAB], (True,) * UNDER_SLAB, relative=True, follow_bowl=True)


def check_points(study: "Study") -> None:
    """Raise ValueError, as validators do, unless the study's points can carry a fit."""
    reduced = study.reduced
    key = "reduced.relative_points" if reduced.points is None else "reduced.points"
    if reduced.points is not None and reduced.relative_points is not None:
        raise ValueError("reduced: both points and relative_points are given; keep one")
    if reduced.points is not None and isinstance(study.slab.width, Range):
        raise ValueError(
            "reduced.points: fixed points cannot follow a ranged slab.width; "
            "give relative_points, in half-widths, or leave both out"
        )
    points = Points.one_side(study)
    if points.follow_bowl and reduced.reported_points:
        raise ValueError("reduced.reported_points: give points or relative_points too, which set their unit")
    fitted = [mark for mark, used in zip(points.marks, points.fitted, strict=True) if used]
    narrowest, widest = extremes(study.slab.width)
    if len(fitted) <= len(reduced.unknowns):
        raise ValueError(
            f"{key}: {len(fitted)} can be fitted, and {', '.join(reduced.unknowns)} with a misfit need at least "
            f"{len(reduced.unknowns) + 1}; Winkler is fitted under the slab only"
        )
    if fitted[0] > (1 if points.relative else narrowest / 2):
        raise ValueError(f"{key}: the nearest, {show(fitted[0])}, is beside the slab; put some under it")
    farthest = points.marks[-1] * (widest / 2 if points.relative else 1)
    if study.boundary.side != "far" and farthest > (side := extremes(study.boundary.side)[0]):
        raise ValueError(
            f"{key}: a point at {show(farthest)} m lies beyond boundary.side = {show(side)} m; "
            "give nearer points or move the boundary"
        )
