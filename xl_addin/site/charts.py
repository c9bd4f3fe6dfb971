"""The site workbook's three charts, and the Curves sheet that they draw."""

from itertools import pairwise
from typing import Any

from georeduce_core.site.analysis import Analysis
from georeduce_core.symbolic import Value

from ..export.charts import dots, line, scatter
from ..export.formula import Formula, call
from ..export.page import GREEN, GREY, NAVY, RUST, Page
from .form import Form, unit
from .panel import shown

TOP = 3


def write_charts(first: Page, row: int, size: tuple[int, int], curves: Page, form: Form, found: Analysis) -> None:
    curves.heading("What the charts draw", "Down and sagging are positive.")
    curves.sheet.set_column(0, 20, 13)
    curves.sheet.set_row(TOP, 48)
    count = titles = 0

    def column(title: str, kind: str, values: list[Value]) -> str:
        nonlocal count
        curves.put(TOP, count, unit(kind, f"{title} [", "]"), "head right")
        for n, value in enumerate(values, TOP + 1):
            curves.put(n, count, shown(form, value, kind), "figures")
        count += 1
        return curves.address(TOP + 1, count - 1, (TOP + len(values), count - 1))

    def title(text: str, kind: str) -> Formula:
        nonlocal titles
        curves.put(50 + titles, 0, unit(kind, f"{text} [", "]"), "grey")
        titles += 1
        return Formula(curves.address(49 + titles, 0), form.blocks)

    places, reference, job = found.places, found.reference, form.job
    nodes = column("node", "length", places.nodes)
    models = {"Winkler": (found.winkler, RUST), "Pasternak": (found.pasternak, GREEN), "Zones": (found.zoned, GREY)}

    def series(name: str, kind: str) -> list[dict[str, Any]]:
        return [
            line(label, nodes, column(f"{label}, {name}", kind, getattr(m, name)), colour, label == "Zones")
            for label, (m, colour) in models.items()
        ]

    settlement = [
        *series("deflections", "settlement"),
        dots(
            "Reference",
            column("point", "length", places.under),
            column("reference", "settlement", reference.deflections[: len(places.under)]),
        ),
    ]
    moment = [*series("moments", "moment"), dots("Reference", nodes, column("reference", "moment", reference.moments))]

    # Each layer is a vertical stroke. Rows unused, or above the slab, repeat the first layer that counts.
    layers, depths = found.case.layers, [job.founding_depth]
    moduli: list[Value] = []
    for number, layer in enumerate(layers, 1):
        depths.append((depths[-1] + layer.thickness).named(f"profile, layer {number}: bottom"))
    below = layers[-1].modulus
    for number, layer in reversed(list(enumerate(layers, 1))):
        below = call("IF", layer.thickness > 0, layer.modulus, below).named(f"profile, layer {number}: modulus")
        moduli[:0] = [below, below]
    strokes = [depth for pair in pairwise(depths) for depth in pair]
    profile = [
        line("Soil, down to the base", column("modulus", "soil", moduli), column("depth", "length", strokes), NAVY)
    ]

    distance, (width, height) = title("From the centre", "length"), size
    offset = 0
    for drawn, x, y, share in (
        (profile, title("Soil modulus", "soil"), title("Depth", "length"), 0.24),
        (settlement, distance, title("Settlement", "settlement"), 0.38),
        (moment, distance, title("Moment, sagging down", "moment"), 0.38),
    ):
        scatter(first, row, drawn, (x, y), (round(share * width), height), offset)
        offset += round(share * width)
