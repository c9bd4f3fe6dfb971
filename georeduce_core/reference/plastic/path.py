"""Loading a body step by step. Steps prescribe the load's mean settlement, so they go on where the pressure cannot."""

from dataclasses import dataclass

import numpy as np

from ...errors import CollapseError, ConvergenceError
from ...units import Array
from .body import Body, Response

TOLERANCE = 2e-4
"""Of the unbalanced forces over the load, each measured by the elastic energy that it would store.

Associated ground can meet a tenth of it, and is held to that as it nears collapse.
"""

ITERATIONS = 40
GROWTH = 0.3
"""The most that a step adds to the settlement, once the ground yields."""

FIRST_LOSS = 0.05
"""The most stiffness that the first step may lose."""

FLAT = 0.01
"""The ground has collapsed where 1% more settlement adds less than this many percent of pressure."""

MOST_FAILURES = 8
MOST_ITERATIONS = 3000
"""Along one path. Clay takes about 100, and clean sand at the surface 600."""


@dataclass(frozen=True)
class State:
    displacements: Array
    stress: Array
    pressure: float
    settlement: float


class Path:
    """It ends at collapse, or where the load has sunk by `deepest`."""

    def __init__(self, body: Body, deepest: float) -> None:
        self.body, self.deepest = body, deepest
        self.unit = body.elastically(body.load)
        self.mean = body.load / body.load.sum()
        self.compliance = float(self.mean @ self.unit)
        self.state = State(0 * self.unit, body.at_rest, 0.0, 0.0)
        self.curve = [(0.0, 0.0)]
        """The settlement and pressure of each step."""
        self.direction, self.stiffness = self.unit / self.compliance, 1 / self.compliance
        """Of the last step, per unit of settlement."""
        self.step, self.failures, self.iterations = deepest / 1000, 0, 0

    def load_to(self, pressure: float) -> Array:
        """Go on to this pressure, and return the displacements."""
        while self.state.pressure < pressure:
            if self.ended:
                raise CollapseError(self.peak)
            needed = (pressure - self.state.pressure) / max(self.stiffness, 1e-12 / self.compliance)
            lands = needed <= self.step
            self._advance(needed if lands else min(self.step, needed / 1.5), pressure, lands)
        return self.state.displacements

    def settle_to(self, settlement: float) -> float:
        """Go on to this settlement, and return the pressure."""
        while (needed := settlement - self.state.settlement) > 1e-9 * settlement:
            self._advance(min(self.step, needed))
        return self.state.pressure

    def collapse(self) -> float:
        while not self.ended:
            self._advance(min(self.step, self.deepest - self.state.settlement))
        return self.state.pressure

    @property
    def peak(self) -> float:
        return max(pressure for _, pressure in self.curve)

    @property
    def ended(self) -> bool:
        """The slope is taken over a good stretch, since non-associated flow makes the curve ragged."""
        settlement = self.state.settlement
        before = max((pressure for s, pressure in self.curve if s <= settlement / (1 + GROWTH) * 1.001), default=0)
        return settlement >= self.deepest * (1 - 1e-9) or self.peak < before * (1 + GROWTH) ** FLAT

    def _advance(self, step: float, most: float = np.inf, lands: bool = False) -> None:
        """Try to settle by `step`. One that `lands`, or would pass the pressure `most`, ends at that pressure."""
        if self.failures > MOST_FAILURES or self.iterations > MOST_ITERATIONS:
            raise ConvergenceError(self.peak)
        old = self.state
        new = self._equilibrium(old.displacements + step * self.direction, most if lands else None)
        if new is not None and new.pressure > most:
            share = (most - old.pressure) / (new.pressure - old.pressure)
            new = self._equilibrium(old.displacements + share * (new.displacements - old.displacements), most)
        telling = step > 0.02 * old.settlement  # A shorter step's direction is lost in the tolerance.
        if new is None or (telling and new.settlement <= old.settlement):
            self.failures, self.step = self.failures + 1, step / 3
            return
        loss = 1 - new.pressure * self.compliance / new.settlement
        if old.settlement == 0 and loss > FIRST_LOSS and step > 1e-9 * self.deepest:
            self.step = step / 3
            return
        if telling:
            taken = new.settlement - old.settlement
            self.direction = (new.displacements - old.displacements) / taken
            self.stiffness = (new.pressure - old.pressure) / taken
        self.state, self.failures = new, max(self.failures - 1, 0)
        self.curve.append((new.settlement, new.pressure))
        self.step = min(2.5 * self.step, new.settlement * (1 if loss < FIRST_LOSS else GROWTH))

    def _equilibrium(self, displacements: Array, given: float | None) -> State | None:
        """Newton's method, at a given pressure or else at the settlement that it starts from.

        Ground that flows has no stiffness against some movements, and non-associated ground has less than none. So
        a little of the elastic stiffness is mixed into the tangent, and more at points that resisted the last move.
        """
        body, old, energy, elastic = self.body, self.state, self.unit @ self.body.load, self.body.soil.elasticity

        def respond(moved: Array) -> tuple[Response, float, Array]:
            response = body.respond(old.stress, moved - old.displacements)
            pressure = given or float(self.unit @ response.forces / energy)
            return response, pressure, pressure * body.load - response.forces

        tolerance = TOLERANCE * (np.clip(3 * self.stiffness * self.compliance, 0.1, 1) if body.associated else 1)
        (here, pressure, residual), share, local = respond(displacements), 1e-3, np.zeros(len(elastic))
        for _ in range(ITERATIONS):
            if residual @ body.elastically(residual) <= (tolerance * 1.5**self.failures * pressure) ** 2 * energy:
                return State(displacements, here.returned.stress, pressure, float(self.mean @ displacements))
            self.iterations += 1
            tangent = elastic.copy()
            tangent[here.returned.yielded] = here.returned.tangents
            mixtures = (np.maximum(local, least)[:, None, None] for least in (share, 0.01, 0.1, 1))
            moves = (self._move(tangent + mix * (elastic - tangent), residual, given) for mix in mixtures)
            move = next((move for move in moves if move @ residual > 0), None)
            if move is None:
                return None

            length, before, start = 1.0, here, float(move @ residual)
            for _ in range(6):  # Toward the length at which the unbalanced forces do no work on the move.
                trial = displacements + length * move
                here, pressure, residual = respond(trial)
                if length == 1:
                    local = np.maximum(0.3 * local, _stiffening(before, here, tangent, elastic))
                if (end := float(move @ residual)) > -0.5 * start:
                    break
                length *= max(start / (start - end), 0.2)
            displacements, share = trial, max(share / 5, 1e-6) if length == 1 else min(2 * share / length, 1e-4)
        return None

    def _move(self, moduli: Array, residual: Array, given: float | None) -> Array:
        solved = self.body.solve(moduli, np.column_stack([residual, self.body.load]))
        if solved is None:
            return 0 * residual
        move, loaded = solved.T
        return move if given else move - loaded * (self.mean @ move) / (self.mean @ loaded)


def _stiffening(before: Response, after: Response, tangent: Array, elastic: Array) -> Array:
    """At each point, the share of the elastic stiffness that the tangent lacked over this move."""
    strain = after.strain - before.strain
    foreseen, most = (np.vecdot(strain, np.einsum("nij,nj->ni", moduli, strain)) for moduli in (tangent, elastic))
    met = np.vecdot(strain, after.returned.stress - before.returned.stress)
    return np.clip((met - foreseen) / (np.abs(most - foreseen) + 1e-3 * most + 1e-300), 0, 1)
