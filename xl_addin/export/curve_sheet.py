"""The Nonlinear sheet of a study on Mohr–Coulomb ground: springs for the whole load–settlement curve."""

from georeduce_core.reduced.nonlinear import spring_pressure
from georeduce_core.surrogate.networks import Pass
from georeduce_core.units import KILO

from .charts import line, scatter
from .formula import NOWHERE, Formula
from .guards import guarded
from .page import RUST, Page

SHARES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.78, 0.85, 0.9, 0.95, 0.98)
"""Of p_limit, at the table's rows."""


def write_curve(page: Page, run: Pass, state: Formula) -> None:
    page.widths(34, 18, 18, 18)
    page.sheet.fit_to_pages(1, 1)
    row = page.heading(
        "Nonlinear Winkler springs",
        "p = p_limit · x / (1 + x^n)^(1/n), with x = k_initial · w / p_limit; and no tension. Use them with the real",
        "slab, and without G or an edge spring. They are fitted to the whole curve, with no factor of safety.",
    )
    for label, name, unit, value in (
        ("Initial stiffness, k_initial", "k_initial", "MN/m³", run.results["k_initial"]),
        ("Limit pressure, p_limit", "p_limit", "kPa", run.results["p_limit"]),
        ("Exponent, n", "exponent", "", run.results["exponent"]),
        (
            "Misfit along the curve",
            "curve_misfit",
            "of the pressure, RMS",
            run.capacity and run.capacity.misfit,
        ),
    ):
        page.put(row, 0, label)
        page.put(row, 1, guarded(state, value), "result %" if name == "curve_misfit" else "result figures")
        page.put(row, 2, unit, "indent")
        page.define(f"out_{name}", row, 1)
        row += 1

    k, limit, n = (Formula(f"out_{name}", NOWHERE) for name in ("k_initial", "p_limit", "exponent"))
    strains = [-10, 0, *(share / (1 - share**n) ** (1 / n) for share in SHARES)]
    page.line(row + 1, ["To paste into a structural program", "Settlement [mm]", "Pressure [kPa]"], "head right")
    first, last = row + 2, row + 1 + len(strains)
    for row, strain in enumerate(strains, first):
        page.put(row, 1, guarded(state, strain * limit / k), "0.000")
        w = Formula(page.address(row, 1), NOWHERE) / KILO
        page.put(row, 2, KILO * spring_pressure(k, limit / KILO, n, w), "0.000")
    page.put(first, 0, "lifted", "grey right")
    page.book.workbook.define_name("out_curve", f"={page.address(first, 1, (last, 2))}")
    pressure, settlement = (page.address(first + 1, column, (last - 2, column)) for column in (2, 1))
    scatter(
        page, last + 2, [line("Springs", pressure, settlement, RUST)], ("Pressure [kPa]", "Settlement [mm]"), (620, 320)
    )
