"""A site by finite elements and the global best fit: the truth that the networks learn and are judged by."""

from dataclasses import replace

import numpy as np

from ..case import Case
from ..points import UNDER_SLAB
from ..reduced.fit import best_fit
from ..reduced.springs import Loading
from ..reference.forces import SlabForces
from ..reference.mesh import Level, Plan
from ..reference.solver import solve
from ..units import Array
from .networks import Fits
from .places import Places
from .reference import Reference, contact

LEVEL = Level(4, 1.35, 10)
"""One level serves every site, since confirming it would take several times as long as the solve."""


def solve_site(case: Case, places: Places, level: Level = LEVEL) -> Reference:
    case = replace(case, layers=tuple(layer for layer in case.layers if layer.thickness > 1e-6))
    solved = solve(case, Plan.covering([case], level).mesh(case))
    forces, nodes = SlabForces(solved, case), np.array(places.nodes)
    moments = forces.moments(np.interp(np.arange(3 * nodes.size - 2) / 3, np.arange(nodes.size), nodes))
    found = contact(
        case,
        places,
        solved.deflections(np.array([*places.under, *places.beside])).tolist(),
        moments[::3].tolist(),
        np.abs(moments).max(),
        forces.contact_force(np.append(nodes, places.outer_tenth)).tolist(),
        solved.deflections(np.array(places.zone_middles)).tolist(),
    )
    at_load = abs(forces.shears(np.array([case.load_half_width]))[0])
    return replace(found, peak_shear=max(found.peak_shear, at_load))


def best_fits(case: Case, places: Places, reference: Reference) -> Fits:
    """For one site or for many. Each parameter comes as an array."""

    def table(columns: list[Array]) -> Array:
        return np.column_stack(np.broadcast_arrays(*columns))

    x, w = table([*places.under, *places.beside]), table(reference.deflections)
    loading, stiffness = Loading.patch(case), case.slab_stiffness
    winkler = best_fit(loading, x[:, :UNDER_SLAB], w[:, :UNDER_SLAB], stiffness, ("k",))
    return Fits(winkler.springs, best_fit(loading, x, w, stiffness, ("k", "G")).springs)
