"""The best fit: the global unweighted least-squares fit of a reduced model, for many cases at once.

The Pasternak fit can have two minima, at a small and at a large G. So the misfit is first traced along the whole
range of √(G/k)/L with the other parameters at their best, and every promising dip is then followed down.
"""

from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import FitError
from ..symbolic import Value
from ..units import Array
from .springs import Loading, Springs

SPREADS = np.array([0, 0.004, 0.012, 0.03, 0.06, 0.11, 0.2, 0.35, 0.6, 1, 1.8, 3.5, 8, 25, 100])
"""√(G/k)/L along the trace. A fit that ends at the last has k = 0 in all but name."""

BENDING_LENGTHS = np.geomspace(0.002, 8, 37)
"""(EJ/k)^¼ / L, along which a fitted EJ is scanned."""

RESOLUTION = 1e-4
"""Fits whose deflections differ by less than this fraction of the peak cannot be told apart."""

OFFSET = 0.02
"""Keeps the logarithm of the spread finite as G vanishes."""

STEEPEST = 4
"""The largest |ln(k_right / k_left)|: a linear k must stay positive."""

BATCH = 200
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class BestFit:
    """Arrays with an entry per case."""

    springs: Springs
    misfit: Array
    """The RMS difference at the points, over the peak deflection."""
    trouble: list[str]
    """Why a case's parameters mean nothing, or an empty string."""


def misfit(reference: Array, reduced: Array) -> Array:
    """Along the last axis."""
    return np.sqrt(np.mean((reference - reduced) ** 2, axis=-1)) / np.abs(reference).max(axis=-1)


def best_fit(
    loading: Loading, points: Array, deflections: Array, stiffness: Value, unknowns: tuple[str, ...]
) -> BestFit:
    """Fit `unknowns` ("k", and any of "G", "EJ" and "tilt") to deflections in m, a row per case.

    `stiffness` is the slab's actual EJ, which stands unless it is an unknown.
    """
    count = len(deflections)
    search = _Search(loading, points, deflections, np.broadcast_to(stiffness, count), unknowns)
    parts = [search.run(np.arange(start, min(start + BATCH, count))) for start in range(0, count, BATCH)]
    found, cost = (np.concatenate([part[n] for part in parts]) for n in (0, 1))
    springs = search.springs(np.arange(count), found[None])
    flat = Springs(*(np.broadcast_to(v, (1, count, 1)).flatten() for v in astuple(springs)))
    return BestFit(flat, np.sqrt(cost), [reason for part in parts for reason in part[2]])


def _dips(costs: Array) -> NDArray[np.bool_]:
    """The local minima along each row."""
    walls = np.pad(costs, ((0, 0), (1, 1)), constant_values=np.inf)
    return (costs <= walls[:, :-2]) & (costs <= walls[:, 2:])


class _Search:
    """A trial is a row of ln(k + √(kG)/L), ln(√(G/k)/L + OFFSET) and ln EJ, with its case's number alongside.

    These are better conditioned than k and G: the first is all that a rigid slab feels. On sloping ground the
    level fit comes first, and ln(k_right / k_left) then joins the row.
    """

    def __init__(
        self, loading: Loading, points: Array, deflections: Array, stiffness: Array, unknowns: tuple[str, ...]
    ) -> None:
        self.loading, self.points, self.stiffness = loading, points, stiffness
        self.pasternak, self.fit_stiffness, self.fit_tilt = (name in unknowns for name in ("G", "EJ", "tilt"))
        self.scale = np.abs(deflections).max(axis=1, keepdims=True) * np.sqrt(deflections.shape[1])
        if not np.all(deflections.max(axis=1) > -deflections.min(axis=1)):
            raise FitError("the largest deflection must be a settlement: deflections are positive downward")
        self.target = deflections / self.scale

    def springs(self, cases: Indices, trials: Array) -> Springs:
        bedding, spreading, bending = (trials[..., n, None] for n in range(3))
        stiffness = np.exp(bending) if self.fit_stiffness else self.stiffness[cases, None]
        spread = OFFSET * np.expm1(spreading - np.log(OFFSET))
        k = np.exp(bedding) / (1 + spread)
        tilt = np.tanh(trials[..., 3, None] / 2) if trials.shape[-1] > 3 else 0.0
        return Springs(k, k * (spread * self.loading.rows(cases).half_width) ** 2, stiffness, tilt)

    def shape(self, cases: Indices, trials: Array) -> Array:
        """Deflections, scaled so that the sum of squared residuals is the misfit squared."""
        loading, springs, x = self.loading.rows(cases), self.springs(cases, trials), self.points[cases]
        found = loading.deflection(springs, x) if trials.shape[-1] > 3 else loading.on(springs).deflection(np.abs(x))
        return found / self.scale[cases]

    def run(self, cases: Indices) -> tuple[Array, Array, list[str]]:
        spreads = SPREADS if self.pasternak else SPREADS[:1]
        others = [0, 2] if self.fit_stiffness else [0]
        along = np.repeat(cases, spreads.size)
        trace, traced = self.descend(
            along, self.start(along, np.tile(spreads, cases.size)), others, 2 + 2 * len(others), 1e-3
        )
        trace, traced = trace.reshape(cases.size, -1, 3), traced.reshape(cases.size, -1)

        dips = _dips(traced)
        # G = 0 can be a stationary point, so a dip there is followed from its neighbour too.
        dips[:, 1:2] |= dips[:, :1]
        free = sorted([*others, 1]) if self.pasternak else others
        found, cost = self.deepest(cases, trace, dips, free)
        if self.fit_stiffness:  # Few points on a flexible slab give the misfit several dips along EJ too.
            scan, scanned = self.scan_stiffness(cases, found, BENDING_LENGTHS)
            rivals = _dips(scanned) & (np.abs(scan[..., 2] - found[:, None, 2]) > 0.5)
            rivals &= scanned < 100 * cost[:, None] + (100 * RESOLUTION) ** 2
            starts = np.concatenate([found[:, None], scan], axis=1)
            found, cost = self.deepest(cases, starts, np.insert(rivals, 0, True, axis=1), free)
        trouble = self.diagnose(cases, found, free, trace, traced - cost[:, None])
        if self.fit_tilt:
            found, cost = self.descend(cases, np.pad(found, ((0, 0), (0, 1))), [*free, 3], 50, 1e-5)
        return found, cost, trouble

    def deepest(self, cases: Indices, starts: Array, chosen: NDArray[np.bool_], free: list[int]) -> tuple[Array, Array]:
        """Descend from the chosen of each case's starts, and keep the best end."""
        owner, place = np.nonzero(chosen)
        ends, costs = self.descend(cases[owner], starts[owner, place], free, 200)
        order = np.lexsort((costs, owner))
        best = order[np.unique(owner[order], return_index=True)[1]]
        return ends[best], costs[best]

    def start(self, cases: Indices, spreads: Array) -> Array:
        """For each spread, a trial of about the right size and, where EJ is free, about the right shape."""
        trials = np.column_stack([np.full(cases.size, 3.0), np.log(spreads + OFFSET), np.log(self.stiffness[cases])])
        if self.fit_stiffness:
            scan, scanned = self.scan_stiffness(cases, trials, BENDING_LENGTHS[6::5])
            return scan[np.arange(cases.size), scanned.argmin(axis=1)]
        for _ in range(3):  # Deflections go as k to a power between −3/4 and −1.
            trials[:, 0] += np.log(self.excess(cases, self.shape(cases, trials))) / 0.875
        return trials

    def scan_stiffness(self, cases: Indices, trials: Array, lengths: Array) -> tuple[Array, Array]:
        """Each trial at each bending length, scaled to the right size; and the costs."""
        half_width = np.ravel(self.loading.rows(cases).half_width)
        scan = np.repeat(trials[None], lengths.size, axis=0)
        scan[..., 2] = trials[:, 0] + 4 * np.log(lengths[:, None] * half_width)
        shapes = self.shape(cases, scan)
        excess = self.excess(cases, shapes)[..., None]
        scan += np.log(excess) * [1, 0, 1]  # Scaling k, G and EJ together only scales the deflections.
        return scan.swapaxes(0, 1), np.sum((shapes / excess - self.target[cases]) ** 2, axis=-1).T

    def excess(self, cases: Indices, shapes: Array) -> Array:
        """How many times too large these deflections are."""
        size = np.vecdot(shapes, shapes) + 1e-200
        return np.clip(size / np.maximum(np.vecdot(shapes, self.target[cases]), 1e-200), 1e-8, 1e8)

    def linearise(self, cases: Indices, trials: Array, free: list[int]) -> tuple[Array, Array]:
        """Residuals (trials, points), and their derivatives (trials, free, points)."""
        width = trials.shape[-1]
        nudge = 1e-4 if width > 3 else 1e-6  # The tilted beam has more round-off than a closed form.
        shapes = self.shape(cases, trials + nudge * np.eye(width + 1, width, -1)[[0, *np.add(free, 1)], None])
        return shapes[0] - self.target[cases], (shapes[1:] - shapes[0]).swapaxes(0, 1) / nudge

    def descend(
        self, cases: Indices, trials: Array, free: list[int], steps: int, precision: float = 1e-6
    ) -> tuple[Array, Array]:
        """Levenberg–Marquardt within bounds. Each trial has its own damping and stops by itself."""
        low = np.array([-30, np.log(OFFSET), -30, -STEEPEST])[free]
        high = np.array([30, np.log(SPREADS[-1] + OFFSET), 40, STEEPEST])[free]
        trials = trials.copy()
        residual, slopes = self.linearise(cases, trials, free)
        cost, damping = np.vecdot(residual, residual), np.full(cases.size, 1e-4)
        live, earlier = np.arange(cases.size), cost + 1e-300
        for count in range(steps):
            here = trials[live][:, free]
            gradient = np.vecdot(slopes[live], residual[live, None])
            moving = ~(((here <= low) & (gradient > 0)) | ((here >= high) & (gradient < 0)))
            jacobian = slopes[live] * moving[..., None]
            normal = jacobian @ jacobian.mT
            normal += np.eye(len(free)) * (normal * damping[live, None, None] + 1e-20)
            move = -np.linalg.solve(normal, (gradient * moving)[..., None])[..., 0]
            size = np.abs(move).max(axis=1)
            new = trials[live]
            new[:, free] = np.clip(here + move / np.maximum(size, 1)[:, None], low, high)
            new_residual, new_slopes = self.linearise(cases[live], new, free)
            new_cost = np.vecdot(new_residual, new_residual)
            better = new_cost < cost[live]
            taken = live[better]
            trials[taken], cost[taken] = new[better], new_cost[better]
            residual[taken], slopes[taken] = new_residual[better], new_slopes[better]
            damping[live] = np.where(better, np.maximum(damping[live] / 10, 1e-10), damping[live] * 30)
            live = live[(size > precision) & (damping[live] < 1e10)]
            if count % 10 == 9:  # Give up on trials that could not catch the best of their case at their pace.
                least = np.full(cases.max() + 1, np.inf)
                np.minimum.at(least, cases, cost)
                hope = cost * (cost / earlier) ** ((steps - count) / 10)
                live, earlier = live[hope[live] <= least[cases[live]]], cost + 1e-300
            if not live.size:
                break
        return trials, cost

    def diagnose(self, cases: Indices, found: Array, free: list[int], trace: Array, worse: Array) -> list[str]:
        """Name what the deflections leave open. `worse` is the trace's cost above the best."""
        trouble = np.full(cases.size, "", dtype=object)
        if self.pasternak:
            k, rivals = (self.springs(cases, t).k[..., 0] for t in (found, trace.swapaxes(0, 1)))
            tied = (np.log(2) < np.abs(np.log(rivals / k)).T) & (worse < RESOLUTION**2)
            trouble[tied.any(axis=1)] = (
                "k and G cannot be identified: very different pairs fit equally well. Add points beside the slab"
            )
            trouble[found[:, 1] >= np.log(SPREADS[-1])] = (
                "k cannot be identified: the best fit has no springs, only a shear layer. Add points further "
                "from the slab"
            )
        if self.fit_stiffness:
            slopes = self.linearise(cases, found, free)[1]
            own_effect = np.abs(np.linalg.qr(slopes.mT).R[:, -1, -1])
            trouble[own_effect < RESOLUTION] = (
                "EJ cannot be identified: it hardly changes the deflections at the points. "
                'Use slab_stiffness = "actual"'
            )
        return trouble.tolist()
