"""The exact return to the Mohr–Coulomb surface, and its consistent tangent, for many points at once.

A stress is (σxx, σzz, σhoop, σxz), tension positive; a strain has the engineering shear. With σ₁ ≥ σ₂ ≥ σ₃,

    f = k σ₁ − σ₃ − 2c√k,      k = (1 + sin φ) / (1 − sin φ),

and the flow follows m σ₁ − σ₃, with ψ in place of φ. On the plane, on each edge and at the apex, the returned
principal stresses are an affine map of the trial ones, so the return needs no iteration.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from skfem.models.elasticity import lame_parameters

from ...case import Material
from ...units import Array
from ..element import Indices

PLANE, COMPRESSION_EDGE, EXTENSION_EDGE, APEX = range(4)


def _slope(angle: float) -> float:
    return (1 + np.sin(angle)) / (1 - np.sin(angle))


def elasticity(material: Material) -> Array:
    lame, shear = lame_parameters(material.modulus, material.poisson)
    return lame * np.outer([1, 1, 1, 0], [1, 1, 1, 0]) + shear * np.diag([2, 2, 2, 1])


def _returns(material: Material) -> tuple[Array, Array, list[float]]:
    """Each regime's matrix and offset; and k, m, 2c√k and the shear modulus."""
    stiffness, strength = elasticity(material), material.strength
    maps, offsets = np.zeros((4, 3, 3)), np.zeros((4, 3))
    if strength is None:
        return maps, offsets, [1.0, 1.0, np.inf, stiffness[3, 3]]
    k, m = _slope(strength.friction), _slope(strength.dilatancy)
    limit = 2 * strength.cohesion * np.sqrt(k)
    normals, flows = (np.array([[slope, 0, -1], [0, slope, -1], [slope, -1, 0]]) for slope in (k, m))
    for regime, planes in {PLANE: [0], COMPRESSION_EDGE: [0, 1], EXTENSION_EDGE: [0, 2]}.items():
        directions = stiffness[:3, :3] @ flows[planes].T
        gain = directions @ np.linalg.inv(normals[planes] @ directions)
        maps[regime], offsets[regime] = np.eye(3) - gain @ normals[planes], gain.sum(axis=1) * limit
    offsets[APEX] = limit / max(k - 1, 1e-300 + 1e-12 * limit)
    return maps, offsets, [k, m, limit, stiffness[3, 3]]


@dataclass(frozen=True)
class Returned:
    stress: Array
    yielded: Indices
    """The points that flow. The arrays below have a row for each of them."""
    axes: Array
    """(n, 4, 4): the principal directions as stresses, from σ₁ to σ₃; then the shear that turns them."""
    moduli: Array
    """(n, 4, 4): the tangent on those axes."""

    @property
    def tangents(self) -> Array:
        return self.axes.mT @ self.moduli @ self.axes


class MohrCoulomb:
    def __init__(self, materials: Sequence[Material], which: Indices) -> None:
        """`which` is each point's material. One with no strength stays elastic."""
        self.maps, self.offsets, constants = map(np.array, zip(*map(_returns, materials), strict=True))
        self.k, self.m, self.limit, self.shear = constants[which].T
        stiffness = np.array([elasticity(material) for material in materials])
        self.moduli = self.maps @ stiffness[:, None, :3, :3]
        self.which, self.elasticity = which, stiffness[which]

    def returned(self, trial: Array) -> Returned:
        xx, zz, hoop, xz = trial.T
        centre, radius = (xx + zz) / 2, np.hypot((xx - zz) / 2, xz)
        excess = self.k * np.maximum(centre + radius, hoop) - np.minimum(centre - radius, hoop) - self.limit
        at = np.flatnonzero(excess > 0)
        centre, radius, which, rows = centre[at], radius[at], self.which[at], np.arange(at.size)

        unsorted = np.column_stack([centre + radius, centre - radius, hoop[at]])
        order = np.argsort(-unsorted, axis=1, kind="stable")
        principal = unsorted[rows[:, None], order]

        def onto(regime: Indices | int) -> Array:
            return np.vecdot(self.maps[which, regime], principal[:, None]) + self.offsets[which, regime]

        # The return to the plane closes σ₁ − σ₂ m times as fast as σ₂ − σ₃; where it closes one, it meets that edge.
        gaps, flat = -np.diff(principal), onto(PLANE)
        edge = np.where(gaps[:, 0] < self.m[at] * gaps[:, 1], COMPRESSION_EDGE, EXTENSION_EDGE)
        regime = np.where((flat[:, 0] >= flat[:, 1]) & (flat[:, 1] >= flat[:, 2]), PLANE, edge)
        found = onto(regime)
        beyond = found[:, 0] < found[:, 2]
        regime[beyond], found[beyond] = APEX, self.offsets[which[beyond], APEX]

        angle = np.arctan2(xz[at], (xx[at] - zz[at]) / 2)
        cos, sin, axes = np.cos(angle), np.sin(angle), np.zeros((at.size, 4, 4))
        major, minor, across = np.argsort(order, axis=1).T
        axes[rows, major] = np.column_stack([1 + cos, 1 - cos, 0 * cos, sin]) / 2
        axes[rows, minor] = [1, 1, 0, 0] - axes[rows, major]
        axes[rows, across, 2] = 1
        axes[:, 3] = np.column_stack([-sin, sin, 0 * cos, cos])

        moduli = np.zeros((at.size, 4, 4))
        moduli[:, :3, :3] = self.moduli[which, regime]
        moduli[:, 3, 3] = self.shear[at] * np.clip(
            (found[rows, major] - found[rows, minor]) / (2 * radius + 1e-30), 0, 1
        )
        stress = trial.copy()
        stress[at] = np.einsum("ni,nij->nj", found, axes[:, :3])
        return Returned(stress, at, axes, moduli)
