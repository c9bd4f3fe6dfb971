"""The Nonlinear sheet of a study on Mohr–Coulomb ground: springs for the whole load–settlement curve."""

from georeduce_core.reduced.nonlinear import spring_pressure
from georeduce_core.surrogate.networks import Pass
from georeduce_core.units import KILO

from .charts import line, scatter
from .formula import NOWHERE, Formula
from .guards import guarded
from .page import RUST, Page

STRAINS = (0, 0.15, 0.3, 0.45, 0.6, 0.8, 1, 1.25, 1.5, 1.8, 2.2, 2.8, 4, 10)
"""k_initial · w / p_limit at the table's rows. Straight lines between them stay within 1% of the curve."""


def write_curve(page: Page, run: Pass, state: Formula) -> None:
    page.widths(34, 18, 18, 18)
    page.sheet.fit_to_pages(1, 1)
    row = page.heading(
        "Nonlinear Winkler springs",
        "p = p_limit · tanh(k_initial · w / p_limit) in compression, and 0 in tension. Use them with the real slab,",
        "and without G or an edge spring. They are fitted to the whole curve, and include no factor of safety.",
    )
    for label, name, unit, value in (
        ("Initial stiffness, k_initial", "k_initial", "MN/m³", run.results["k_initial"]),
        ("Limit pressure, p_limit", "p_limit", "kPa", run.results["p_limit"]),
        (
            "Misfit along the curve",
            "curve_misfit",
            "of the collapse pressure, RMS",
            run.capacity and run.capacity.misfit,
        ),
    ):
        page.put(row, 0, label)
        page.put(row, 1, guarded(state, value), "result %" if name == "curve_misfit" else "result figures")
        page.put(row, 2, unit, "indent")
        page.define(f"out_{name}", row, 1)
        row += 1

    k, limit = (Formula(f"out_{name}", NOWHERE) for name in ("k_initial", "p_limit"))
    page.line(row + 1, ["To paste into a structural program", "Settlement [mm]", "Pressure [kPa]"], "head right")
    first, last = row + 2, row + 2 + len(STRAINS)
    for row, strain in enumerate((-STRAINS[-1], *STRAINS), first):
        page.put(row, 1, guarded(state, strain * limit / k), "0.000")
        w = Formula(page.address(row, 1), NOWHERE) / KILO
        page.put(row, 2, KILO * spring_pressure(k, limit / KILO, w), "0.000")
    page.put(first, 0, "lifted", "grey right")
    page.book.workbook.define_name("out_curve", f"={page.address(first, 1, (last, 2))}")
    pressure, settlement = (page.address(first + 1, column, (last - 1, column)) for column in (2, 1))
    scatter(
        page, last + 2, [line("Springs", pressure, settlement, RUST)], ("Pressure [kPa]", "Settlement [mm]"), (620, 320)
    )
