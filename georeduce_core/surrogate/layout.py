"""What each network of a study takes and gives. Every function here also renders into cells."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ..case import Case
from ..compliance import surface_compliance
from ..points import Points
from ..reduced.nonlinear import MESH_ALLOWANCE, USABLE, Capacity, spread_over_slab
from ..reduced.springs import Springs
from ..schema import Range
from ..study import Study
from ..symbolic import Value, step
from .network import ARRAYS, Evaluator, Signals

FLOOR = 0.01
"""Keeps G's logarithm finite, and its labels smooth, as G vanishes."""

COORDINATES = {"k": "ln(k)", "G": f"ln(G / kL² + {FLOOR})", "EJ": "ln(EJ)", "tilt": "ln(k right / k left)"}
CAPACITY = ("ln(collapse pressure)", "ln(k_initial)", "ln(p_limit / collapse)", "ln(exponent)", "curve's misfit")

WAVENUMBERS = (0.25, 0.5, 1, 2, 4, 8, 16)
"""ξL, at which the ground's compliance is offered to ANN_1."""


class Layout:
    def __init__(self, study: Study, compliances: bool = False) -> None:
        """With `compliances`, ANN_1 also gets the ground's exact compliances, which eases wide ranges."""
        self.study, self.points, self.compliances = study, Points.of(study), compliances
        # The deflection layer holds the fitted points first, since only they go on into ANN_2⁻¹.
        self.order = sorted(
            range(len(self.points.marks)), key=lambda n: (not self.points.fitted[n], abs(self.points.marks[n]))
        )
        first = self.order[0] + 1
        self.deflection_labels = [f"ln(w{first} / load)", *(f"w{n + 1} / w{first}" for n in self.order[1:])]
        self.fitted_labels = self.deflection_labels[: sum(self.points.fitted)]
        self.parameter_labels = [COORDINATES[name] for name in study.unknowns]
        self.caution = 1 - MESH_ALLOWANCE - study.tolerance
        """Scales the predicted collapse pressure."""
        self.closed_form = study.slab.shape == "strip" and not study.sloping
        """Whether cells can solve the reduced model. If not, its deflections there are ANN_2's."""

    def features(self, values: Mapping[str, Value], case: Case, evaluator: Evaluator = ARRAYS) -> Signals:
        """ANN_1's inputs. Deflections are proportional to the pressure, so the network need not learn it."""
        inputs = [item for item in self.study.inputs if item.key != "load.pressure"] or self.study.inputs
        features = {
            f"ln({item.name})" if item.logarithmic else item.name: item.feature(values[item.name]) for item in inputs
        }
        if self.compliances:

            def compliance(wave: Value) -> Value:
                return np.log(surface_compliance(case.layers, wave / case.half_width, f", ξL = {wave}"))

            labels = (f"ln(compliance at ξL = {wave})" for wave in WAVENUMBERS)
            features |= zip(labels, evaluator.each(compliance, WAVENUMBERS), strict=True)
            features |= self.bypass(case)
        return features

    def loaded(self, features: Signals, case: Case, capacity: Capacity | None, evaluator: Evaluator) -> Signals:
        """Ground that yields makes the pressure an input after all, as a share of what it can carry."""
        if capacity is None:
            return features
        share = step("pressure / cautious collapse pressure", case.pressure / capacity.collapse)
        return features | {"pressure / collapse": evaluator.unless(share > USABLE, share)}

    def encode_capacity(self, case: Case, capacity: Capacity) -> Signals:
        limit = capacity.p_limit / spread_over_slab(case, capacity.collapse)
        logarithms = np.log([capacity.collapse, capacity.k_initial, limit, capacity.exponent])
        return dict(zip(CAPACITY, [*logarithms, capacity.misfit], strict=True))

    def decode_capacity(self, case: Case, outputs: Signals) -> Capacity:
        collapse, k_initial, limit, exponent, misfit = (step(label, value) for label, value in outputs.items())
        p_limit = spread_over_slab(case, np.exp(collapse + limit))
        cautious = step("cautious collapse pressure [MPa]", self.caution * np.exp(collapse))
        return Capacity(cautious, np.exp(k_initial), p_limit, np.exp(exponent), np.maximum(misfit, 0))

    def encode(self, case: Case, deflections: list[Value]) -> Signals:
        """The deflection layer: the size of the bowl per unit load, then its shape."""
        first, *rest = (deflections[n] for n in self.order)
        return dict(zip(self.deflection_labels, [np.log(first / case.force), *(w / first for w in rest)], strict=True))

    def decode(self, case: Case, layer: Signals) -> list[Value]:
        """Deflections in m, in the order of the points."""
        size, *shape = layer.values()
        first = step("deflection at the first fitted point [m]", np.exp(size) * case.force)
        by_point = dict(zip(self.order, [first, *(first * ratio for ratio in shape)], strict=False))
        return [by_point[n] for n in sorted(by_point)]

    def bypass(self, case: Case) -> Signals:
        """What the reduced model knows already, and so goes around ANN_1: whichever of it varies."""
        known = self._known(case)
        return {label: np.log(known[label]) for label in self._varying}

    def inverse_inputs(self, case: Case, layer: Signals) -> Signals:
        return {label: layer[label] for label in self.fitted_labels} | self.bypass(case)

    def parameters(self, case: Case, springs: Springs) -> Signals:
        """ANN_2⁻¹'s outputs, and ANN_2's inputs."""
        spread = springs.G / (springs.k * case.half_width**2) + FLOOR
        every = dict(
            zip(COORDINATES.values(), (springs.k, spread, springs.EJ, springs.k_right / springs.k_left), strict=True)
        )
        return {label: np.log(every[label]) for label in self.parameter_labels}

    def springs(self, case: Case, parameters: Signals) -> Springs:
        k = np.exp(parameters[COORDINATES["k"]])
        spread, bending, ratio = (parameters.get(COORDINATES[name]) for name in ("G", "EJ", "tilt"))
        G = 0.0 if spread is None else k * case.half_width**2 * np.maximum(np.exp(spread) - FLOOR, 0)
        tilt = 0.0 if ratio is None else step("tilt", np.tanh(ratio / 2))
        return Springs(k, G, case.slab_stiffness if bending is None else np.exp(bending), tilt)

    def _known(self, case: Case) -> Signals:
        reduced = self.study.reduced
        known = {"ln(slab half-width)": case.half_width}
        if reduced.load == "patch" and self.study.load.width != "slab":
            known["ln(load half-width)"] = case.load_half_width
        if reduced.slab_stiffness == "actual":
            known["ln(actual EJ)"] = case.slab_stiffness
        if case.circle and isinstance(self.study.slab.poisson, Range):
            known["ln(1 + the slab's ν)"] = 1 + case.slab.poisson
        if self.points.follow_bowl and self.study.load.width not in ("slab", self.study.slab.width):
            known["ln(end of the bowl)"] = self.points.bowl(case)
        return known

    @cached_property
    def _varying(self) -> list[str]:
        """An array fed into an input comes out of everything that depends on it."""
        case = self.study.case({item.name: np.array([item.min]) for item in self.study.inputs})
        return [label for label, value in self._known(case).items() if np.ndim(value)]
