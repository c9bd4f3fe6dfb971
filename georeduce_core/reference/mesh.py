"""A tensor-product mesh that follows from the problem.

Elements grow geometrically away from the slab's edge, where stresses are singular, and from the load's edge,
where the slab bends most. A study counts its elements once; each case only moves the nodes, so deflections are
smooth in the inputs, as the networks need.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import ceil, exp, log, sqrt

import numpy as np

from ..case import Case
from ..units import Array


@dataclass(frozen=True)
class Level:
    """How fine a mesh is."""

    order: int
    density: float
    """Multiplies the number of elements, and the distance to the far side."""
    sharpness: float
    """Divides the size of the smallest elements, at the slab's edge."""


LEVELS = (Level(4, 1, 1), Level(5, 1.15, 6), Level(6, 1.3, 36), Level(7, 1.45, 200), Level(8, 1.6, 1000))
"""Each is about five times as accurate as the one before."""

PLASTIC = Level(2, 4.4, 30)
"""For Mohr–Coulomb ground, whose collapse starts at the slab's edge wherever the load stands."""

NON_ASSOCIATED = Level(2, 3, 15)
"""Such flow gathers into bands one element thick, so a finer mesh costs much and settles little."""

# Size ratios of neighbouring elements at density 1.
TOWARD_EDGE, TOWARD_LOAD, BESIDE, DOWNWARD = 5.0, 2.2, 4.0, 6.0


@dataclass(frozen=True)
class Mesh:
    order: int
    x: Array
    z: Array
    """Down from the top of the soil, so the slab is at negative z."""
    slab_columns: int
    rows: tuple[int, ...]
    """In the slab, then in each layer."""
    slab_start: int = 0
    """The slab's first column; 0 in a half model."""
    z_left: Array | None = None
    """On sloping ground, `z` holds right of the slab, and this left of it."""

    @property
    def slab(self) -> tuple[int, int, int]:
        return self.slab_start, self.slab_start + self.slab_columns, self.rows[0]

    @property
    def counts(self) -> tuple[int, int]:
        return self.x.size - 1, self.z.size - 1


@dataclass(frozen=True)
class Plan:
    """A mesh without its dimensions: a level, and the number of elements in each stretch."""

    level: Level
    counts: tuple[int, ...]

    @classmethod
    def covering(cls, cases: Iterable[Case], level: Level) -> "Plan":
        """With enough elements for the most demanding of the cases."""
        sides = (side for case in cases for side in case.sides())
        needs = np.max([[part.need[-1] for part in _stretches(side, level)] for side in sides], axis=0)
        return cls(level, tuple(ceil(level.density * need) for need in needs))

    def mesh(self, case: Case) -> Mesh:
        if case.sloping:
            left, right = map(self.mesh, case.sides())
            x = np.append(-left.x[:0:-1], right.x)
            return Mesh(right.order, x, right.z, 2 * right.slab_columns, right.rows, self.counts[1], left.z)
        stretches = _stretches(case, self.level)
        under, beside, *rows = (part.nodes(n) for part, n in zip(stretches, self.counts, strict=True))
        x = case.half_width + np.concatenate([[-case.half_width], under, beside])
        z = np.concatenate([[-case.slab.thickness], *rows])
        return Mesh(self.level.order, x, z, self.counts[0], self.counts[2:])


@dataclass(frozen=True)
class _Stretch:
    """An interval, tabulated against how many elements it needs from its start."""

    place: Array
    need: Array

    def nodes(self, count: int) -> Array:
        """All but the first node of `count` elements that share the need equally."""
        return np.interp(np.arange(1, count + 1) / count * self.need[-1], self.need, self.place)


_TABLE = np.linspace(0, 1, 49)


def _geometric(start: float, end: float, core: float, growth: float) -> _Stretch:
    """Between two signed distances from a singular point; elements within `core` of it no longer shrink."""
    first, last = log(abs(start) + core), log(abs(end) + core)
    place = np.copysign(np.exp(first + (last - first) * _TABLE) - core, start + end)
    place[0], place[-1] = start, end
    return _Stretch(place, _TABLE * (abs(last - first) / log(growth)))


def _toward_both(length: float, core: float, growth: float, load: float, load_core: float) -> _Stretch:
    """From −length to the singular point at 0, and graded toward the load's edge, at −load, as well."""
    from_start = _geometric(0, length, load_core, TOWARD_LOAD).place - length
    place = np.concatenate([_geometric(-length, 0, core, growth).place, from_start])
    place.sort()
    middle = (place[1:] + place[:-1]) / 2
    size = np.minimum((core - middle) * log(growth), (np.abs(middle + load) + load_core) * log(TOWARD_LOAD))
    return _Stretch(place, np.concatenate([[0], ((place[1:] - place[:-1]) / size).cumsum()]))


def _stretches(case: Case, level: Level) -> list[_Stretch]:
    """Under the slab and beside it (both measured from its edge), through the slab, and through each layer."""
    edge, bending = case.half_width, case.bending_length()
    depths = list(accumulate((layer.thickness for layer in case.layers), initial=0.0))
    overhang = edge - case.load_half_width
    scale = 1 / (1 / edge + 1 / bending + 1 / depths[-1])
    # An edge that the load hardly reaches is hardly singular.
    plastic = level.order == PLASTIC.order
    core = scale / (1 if plastic else 8 + 125 * exp(-overhang / (2 * bending))) / level.sharpness

    # Under a small disc the deflection goes as r² ln r, which the bending length alone does not resolve.
    near_load = 1 / (1 / bending + 1 / case.load_half_width) if case.circle else bending
    far = (1 if plastic else level.density) * _far_side(case) if case.side is None else case.side - edge
    # The stiffer the slab is than the soil, the less the singularity strains it.
    slab_core = core * (1 + case.slab.modulus / case.layers[0].modulus)
    slab = case.slab.thickness
    return [
        _toward_both(edge, core, TOWARD_EDGE, overhang, near_load),
        _geometric(0, far, core, BESIDE),
        _toward_both(slab, slab_core, DOWNWARD, slab, 4 * case.load_half_width)
        if case.circle and not plastic
        else _geometric(-slab, 0, slab_core, DOWNWARD),
        *(_geometric(top, bottom, core, DOWNWARD) for top, bottom in pairwise(depths)),
    ]


def _far_side(case: Case) -> float:
    """Several times the longest length over which a movement can fade: a stiff layer's pull on soft ones."""
    stretch = sum(layer.thickness * layer.modulus for layer in case.layers)
    shear = sum(3 * layer.thickness / layer.modulus for layer in case.layers)
    return case.half_width + 5 * sqrt(stretch * shear)
