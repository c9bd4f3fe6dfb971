"""A study's three trained networks, and ANN_3: two of them joined at the deflection layer."""

from collections.abc import Mapping
from typing import NamedTuple

from ..case import Case
from ..reduced.springs import Springs
from ..schema import Section
from ..study import Study
from ..symbolic import Value
from .layout import Layout
from .network import ARRAYS, Evaluator, Network, Signals

ANN_1, ANN_2, ANN_2_INVERSE = "ANN_1", "ANN_2", "ANN_2⁻¹"


class Pass(NamedTuple):
    """One run through ANN_3."""

    case: Case
    deflection_layer: Signals
    springs: Springs


class Networks(Section):
    compliances: bool
    """Whether ANN_1 also takes the ground's compliances."""
    ann_1: Network
    ann_2: Network
    ann_2_inverse: Network

    def layout(self, study: Study) -> Layout:
        return Layout(study, self.compliances)

    def ann_3(self, study: Study, values: Mapping[str, Value], evaluator: Evaluator = ARRAYS) -> Pass:
        """Slab and soil → deflections → springs. The values are not checked against their ranges here."""
        layout, case = self.layout(study), study.case(values)
        layer = evaluator.network(ANN_1, self.ann_1, layout.features(values, case, evaluator), layout.deflection_labels)
        return Pass(case, layer, self.invert(layout, case, layer, evaluator))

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
