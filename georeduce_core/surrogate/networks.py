"""A study's trained networks, and ANN_3: two of them joined at the deflection layer."""

from collections.abc import Mapping
from typing import NamedTuple

from ..case import Case
from ..reduced.nonlinear import USABLE, Capacity
from ..reduced.springs import Springs
from ..schema import Section
from ..study import Study
from ..symbolic import Value
from ..units import KILO
from .layout import CAPACITY, Layout
from .network import ARRAYS, Evaluator, Network, Signals

ANN_1, ANN_2, ANN_2_INVERSE = "ANN_1", "ANN_2", "ANN_2⁻¹"
ANN_C = "ANN_C"


class Pass(NamedTuple):
    """One run through ANN_3."""

    case: Case
    deflection_layer: Signals
    springs: Springs
    capacity: Capacity | None
    """On Mohr–Coulomb ground. Its collapse pressure is cautious."""

    @property
    def results(self) -> dict[str, Value]:
        """As `Study.results` lists them."""
        return self.springs.results(self.case.sloping) | (self.capacity.results if self.capacity else {})

    @property
    def overloaded(self) -> Value:
        return self.capacity is not None and self.case.pressure / self.capacity.collapse > USABLE

    @property
    def most_pressure(self) -> Value:
        """In kPa."""
        return self.capacity and KILO * USABLE * self.capacity.collapse


def ann_1_inputs(
    layout: Layout, ann_c: Network | None, values: Mapping[str, Value], case: Case, evaluator: Evaluator = ARRAYS
) -> tuple[Capacity | None, Signals]:
    features = layout.features(values, case, evaluator)
    capacity = layout.decode_capacity(case, evaluator.network(ANN_C, ann_c, features, CAPACITY)) if ann_c else None
    return capacity, layout.loaded(features, case, capacity, evaluator)


class Networks(Section):
    compliances: bool
    """Whether ANN_1 also takes the ground's compliances."""
    ann_1: Network
    ann_2: Network
    ann_2_inverse: Network
    ann_c: Network | None = None
    """On Mohr–Coulomb ground: slab and soil → the collapse pressure and the nonlinear springs."""

    def layout(self, study: Study) -> Layout:
        return Layout(study, self.compliances)

    def ann_3(self, study: Study, values: Mapping[str, Value], evaluator: Evaluator = ARRAYS) -> Pass:
        """Slab and soil → deflections → springs. The values are not checked against their ranges here."""
        layout, case = self.layout(study), study.case(values)
        capacity, inputs = ann_1_inputs(layout, self.ann_c, values, case, evaluator)
        layer = evaluator.network(ANN_1, self.ann_1, inputs, layout.deflection_labels)
        return Pass(case, layer, self.invert(layout, case, layer, evaluator), capacity)

    def invert(self, layout: Layout, case: Case, layer: Signals, evaluator: Evaluator = ARRAYS) -> Springs:
        """ANN_2⁻¹: deflections → springs."""
        inputs = layout.inverse_inputs(case, layer)
        return layout.springs(
            case, evaluator.network(ANN_2_INVERSE, self.ann_2_inverse, inputs, layout.parameter_labels)
        )

    def deflect(self, layout: Layout, case: Case, springs: Springs, evaluator: Evaluator = ARRAYS) -> list[Value]:
        """ANN_2: springs → the reduced model's deflections at the fitted points, in m."""
        inputs = layout.parameters(case, springs) | layout.bypass(case)
        return layout.decode(case, evaluator.network(ANN_2, self.ann_2, inputs, layout.fitted_labels))
