"""What the site networks take and give. Every function here also renders into cells.

ANN_1 corrects the `Estimate`'s deflections, and a sister network its forces. ANN_2⁻¹ turns the deflections into
springs, from which a few steps of the fit itself go on.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..algebra import largest
from ..case import Case, area
from ..reduced.springs import Springs
from ..surrogate.layout import FLOOR
from ..surrogate.network import Signals
from ..symbolic import Value, step
from .estimate import Estimate, Multiply
from .places import Places
from .reference import Reference, contact

SAMPLES = (10, 12, 14, 16, 18)
"""Of the compliances, those finer than the estimate's modes resolve well."""


def run(multiply: Multiply, name: str, inputs: Sequence[Value]) -> list[Value]:
    """A network is two constant tables, each with its biases as the last column."""
    hidden = multiply(f"{name}, hidden layer", [*inputs, 1.0])
    return multiply(f"{name}, outputs", [*map(np.tanh, hidden), 1.0])


class Correction:
    """A site's estimate, with the inputs of the networks that correct it and the meaning of their outputs."""

    def __init__(self, case: Case, places: Places, estimate: Estimate) -> None:
        self.case, reach, force = case, places.reach, case.force
        unit = estimate.under(places.under, "point") + estimate.beside(places.beside)
        moments, carried = estimate.forces([*places.nodes, places.outer_tenth])
        moments = [force * moment for moment in moments[:-1]]
        middles = [force * w for w in estimate.under(places.zone_middles, "zone")]
        peak = step("estimated peak moment", largest([np.abs(moment) for moment in moments]))
        self.rough = contact(
            case, places, [force * w for w in unit], moments, peak, [force * q for q in carried], middles
        )
        centre, bending = step("centre's compliance", unit[0] / estimate.unit), places.bending
        features = {
            "ln(load / reach)": np.log(estimate.patch),
            "load / reach": estimate.patch,
            "ln(slab thickness / reach)": np.log(case.slab.thickness / reach),
            "ln(reach / half-width)": np.log(reach / case.half_width),
            "ln(bending length / reach)": np.log(bending / reach),
            "ln(1 + overhang / bending length)": np.log(1 + (reach - case.load_half_width) / bending),
            "ln(slab's flexibility / ground's)": np.log(estimate.bends / centre),
            **{f"ln(compliance {n + 1} / centre's)": estimate.logarithms[n] - np.log(centre) for n in SAMPLES},
            "bowl's end / centre": unit[len(places.under) - 1] / unit[0],
            "beside the slab / centre": unit[len(places.under)] / unit[0],
        }
        self.features: Signals = {label: step(label, value) for label, value in features.items()}
        self.force_features = [
            *self.features.values(),
            np.log(peak / (force * reach * estimate.unit)),
            moments[0] / peak,
        ]
        mean = force / area(case.half_width, case.circle)
        self.scales = [np.abs(self.rough.centre_pressure) + mean, np.abs(self.rough.edge_pressure) + mean]

    def deflection_targets(self, true: Reference) -> list[Value]:
        rough = self.rough.deflections
        return [(w - estimated) / rough[0] for w, estimated in zip(true.deflections, rough, strict=True)]

    def force_targets(self, true: Reference) -> list[Value]:
        """Scaled by how much each matters."""
        rough = self.rough
        return [
            2 * np.log(true.peak_moment / rough.peak_moment),
            np.log(true.peak_shear / rough.peak_shear) / 2,
            (true.centre_pressure - rough.centre_pressure) / self.scales[0] / 2,
            (true.edge_pressure - rough.edge_pressure) / self.scales[1],
            true.tension - rough.tension,
            *(
                (m - estimated) / rough.peak_moment / 2
                for m, estimated in zip(true.moments, rough.moments, strict=True)
            ),
        ]

    def reference(self, multiply: Multiply) -> Reference:
        rough = self.rough
        shifts = run(multiply, "ANN_1", list(self.features.values()))
        moment, shear, centre, edge, tension, *curve = run(multiply, "forces", self.force_features)
        pairs = enumerate(zip(rough.deflections, shifts, strict=True), 1)
        moments = enumerate(zip(rough.moments, curve, strict=True))
        return Reference(
            deflections=[
                step(f"reference at point {n}: w [m]", w + shift * rough.deflections[0]) for n, (w, shift) in pairs
            ],
            moments=[
                step(f"reference at node {n}: moment", m + 2 * shift * rough.peak_moment) for n, (m, shift) in moments
            ],
            peak_moment=step("reference's peak moment", rough.peak_moment * np.exp(moment / 2)),
            peak_shear=rough.peak_shear * np.exp(2 * shear),
            centre_pressure=rough.centre_pressure + 2 * centre * self.scales[0],
            edge_pressure=rough.edge_pressure + edge * self.scales[1],
            tension=np.maximum(rough.tension + tension, 0),
            zone_springs=rough.zone_springs,
        )


class Fits(NamedTuple):
    winkler: Springs
    pasternak: Springs


class Inverse:
    """ANN_2⁻¹'s inputs and the meaning of its outputs, all in terms of the bowl and its centre's deflection."""

    def __init__(self, case: Case, places: Places, deflections: list[Value]) -> None:
        self.case, self.bowl = case, places.under[-1]
        self.bedding = step("load over the bowl's volume", case.force / area(self.bowl, case.circle) / deflections[0])
        share = case.load_half_width / self.bowl
        self.features = [
            *(w / deflections[0] for w in deflections[1:]),
            np.log(share),
            share,
            np.log(self.bowl / case.half_width),
            np.log(case.slab_stiffness / (self.bedding * self.bowl**4)) / 4,
        ]

    def targets(self, fits: Fits) -> list[Value]:
        k, G = fits.pasternak.k, fits.pasternak.G
        spread = np.log(G / (k * self.bowl**2) + FLOOR)
        return [np.log(fits.winkler.k / self.bedding), np.log(k / self.bedding), spread / 2]

    def fits(self, multiply: Multiply) -> Fits:
        winkler, pasternak, spread = run(multiply, "ANN_2⁻¹", self.features)
        k, stiffness = step("ANN_3's Pasternak k", self.bedding * np.exp(pasternak)), self.case.slab_stiffness
        G = step("ANN_3's G", k * self.bowl**2 * np.maximum(np.exp(2 * spread) - FLOOR, 0))
        return Fits(
            Springs(step("ANN_3's Winkler k", self.bedding * np.exp(winkler)), 0.0, stiffness), Springs(k, G, stiffness)
        )
