"""The Deflections sheet, and the Closed form sheet behind it: reference against springs, for the Calculator's case."""

from dataclasses import dataclass
from itertools import compress, pairwise

from georeduce_core.case import Case
from georeduce_core.reduced.springs import Loading, Response, Springs
from georeduce_core.surrogate.layout import Layout
from georeduce_core.surrogate.networks import Pass
from georeduce_core.symbolic import Value
from georeduce_core.units import KILO

from ..wording import RESULT_HEADS
from .formula import Formula
from .page import Page
from .scopes import Listing, Table

POINT, X, FITTED, REFERENCE, REDUCED, DIFFERENCE = range(6)
BETWEEN = 4
"""Straight pieces of the drawn curve from one point to the next."""


@dataclass(frozen=True)
class Deflections:
    """References to what the Calculator shows. The ranges are for its chart."""

    misfit: Formula
    first_reference: Formula
    first_reduced: Formula
    fitted_points: list[Formula]
    points: tuple[str, str]
    curve: tuple[str, str]


def write_deflections(
    page: Page, working: Page | None, layout: Layout, run: Pass, learned: list[Value] | None
) -> Deflections:
    """The springs' deflections are the closed form, on the `working` page; or else `learned` by ANN_2."""
    case, fitted, centre = run.case, layout.points.weights, layout.order[0]
    positions, reference = layout.points.positions(case), layout.decode(case, run.deflection_layer)
    if learned:  # ANN_2 knows the fitted points only.
        centre = sum(map(bool, fitted[:centre]))
        positions, reference, fitted = (list(compress(values, fitted)) for values in (positions, reference, fitted))
    top = page.heading(
        "Deflections of the soil surface",
        f"Reference: finite elements, as ANN_1 gives them. Springs: {'ANN_2' if learned else 'the closed form'}.",
        "Down is positive. Rows without a point only draw the chart's curve.",
    )
    count = len(positions)
    table = Table(page, top + 2, count if learned else count + BETWEEN * (count - 1) + 1, first_step=DIFFERENCE + 1)
    marks = [Formula(page.address(row, X), table) for row in table.rows[:count]]
    curve = [a + (b - a) * (n / BETWEEN) for a, b in pairwise(marks) for n in range(BETWEEN)]

    table.fill(POINT, "point", list(range(1, count + 1)))
    x = table.fill(X, "x [m]", [*positions, *curve, marks[-1]], "0.000")
    table.fill(FITTED, "weight in the fit", fitted)
    found = table.fill(REFERENCE, "reference [mm]", [KILO * w for w in reference], "result 0.000")
    if working:
        springs = KILO * _closed_form(working, layout, case, run.springs).deflection(x)
    else:
        springs = [KILO * w for w in learned or ()]
    reduced = table.fill(REDUCED, "springs [mm]", springs, "result 0.000")
    table.fill(DIFFERENCE, "difference [mm]", [reduced - found] * count, "0.000")
    page.sheet.set_column(0, table.next, 15)
    page.sheet.set_row(table.header, 48)
    page.sheet.print_area(0, 0, table.rows[count - 1], DIFFERENCE + 1)

    used, difference = (table.span(column, slice(count)) for column in (FITTED, DIFFERENCE))
    rows = [row for row, use in zip(table.rows, fitted, strict=False) if use]
    peak = f"MAX({','.join(f'ABS({page.address(row, REFERENCE)})' for row in rows)})"
    page.put(top, 0, "Misfit", "bold")
    page.formula(top, 1, f"SQRT(SUMPRODUCT({used},{difference},{difference})/SUM({used}))/{peak}", "result %")
    page.put(top, 2, "RMS difference at the fitted points, over the peak", "grey indent")
    drawn = slice(0 if learned else count, None)
    return Deflections(
        misfit=Formula(page.address(top, 1), table),
        first_reference=Formula(page.address(table.rows[centre], REFERENCE), table),
        first_reduced=Formula(page.address(table.rows[centre], REDUCED), table),
        fitted_points=[Formula(page.address(row, X), table) for row in rows if row >= table.rows[centre]],
        points=(table.span(X, slice(count)), table.span(REFERENCE, slice(count))),
        curve=(table.span(X, drawn), table.span(REDUCED, drawn)),
    )


def _closed_form(page: Page, layout: Layout, case: Case, springs: Springs) -> Response:
    page.widths(44, 16)
    top = page.heading(
        "The slab on springs, in closed form",
        "EJ w'''' − G w'' + k w = p. L is the slab's half-width and a the load's. Units are m and MN.",
        "w is an infinite strip's deflection plus a wave from each edge; every wave is a sum of",
        "C(s) = exp(−αs) cos βs and S(s) = exp(−αs) sin βs / β, which turn hyperbolic where β² < 0.",
    )
    listing = Listing(page, top, depth=1)
    local = Springs(*(listing.add(head, getattr(springs, name)) for name, head in RESULT_HEADS.items()))
    return Loading.of(layout.study, case).on(local)
