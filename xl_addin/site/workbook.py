"""Assemble the site workbook."""

from functools import partial

from georeduce_core import __version__
from georeduce_core.site.analysis import Analysis, with_networks
from georeduce_core.site.coverage import basic_rules, network_rules, physical_rules
from georeduce_core.site.ground import Job
from georeduce_core.site.model import SiteModel, shipped
from georeduce_core.site.results import UNCERTAINTY, analyse
from georeduce_core.symbolic import choose

from ..export.formula import NOWHERE, Formula, call, infix
from ..export.page import Book, Page
from ..export.stored_values import with_values
from .charts import write_charts
from .form import Form
from .panel import STATUS, Panel, error_line, write_springs
from .text import ASSUMPTIONS
from .working import Blocks, Constants

SHEETS = ("Site", "Springs", "About", "Curves", "Working", "Constants")
WIDTHS = (15, 10, 10.5, 10.5, 10.5, 1.5, 31, 11.5, 11.5, 12.5, 10.5)
CHART_ROWS = 14
AGREEMENT = 1e-4
"""Between engines. The fit's steps differentiate a stiff slab's solution, which magnifies round-off."""


def site_bytes(job: Job, uncertainty: float = UNCERTAINTY, borehole: str = "") -> bytes:
    """The workbook, filled in with this job, which the networks must cover."""
    write = partial(_write, job, uncertainty, borehole, analyse(job, uncertainty=uncertainty))
    return with_values(
        write, "Soil springs for a site", f"georeduce {__version__}, site model {shipped().fingerprint}", refusals=True
    )


def _write(job: Job, uncertainty: float, borehole: str, expected: Analysis, book: Book) -> None:
    first, springs, about, curves, working, constants = (Page(book, name, landscape=name != "Site") for name in SHEETS)
    model, across = shipped(), len(WIDTHS)
    first.widths(*WIDTHS)
    first.sheet.fit_to_pages(1, 1)
    first.put(0, 0, "Soil springs for a slab on layered ground", "title")
    first.put(1, 0, f"Project: {borehole}", "rule grey", across=6)
    first.put(1, 6, "Date:", "rule grey")
    first.put(1, 7, "By / checked:", "rule grey", across=4)
    first.sheet.set_row(2, 6)
    working.sheet.set_column(0, 0, 52)
    working.sheet.set_column(1, 140, 13)
    working.sheet.freeze_panes(0, 1)
    blocks = Blocks(working, working.heading("Working", "Every step, in m and MN. Do not edit it.") - 1)

    form = Form(first, blocks, 3, job, uncertainty)
    tables = Constants(constants, model, blocks, form.job.circle)
    found = with_networks(form.job, form.uncertainty, tables.multiply, blocks.section)
    blocks.section("The covered range, and the results")
    limits = {
        label: tuple(choose(form.job.circle, *pair) for pair in zip(model.circle.limits[label], strip, strict=True))
        for label, strip in model.strip.limits.items()
    }
    form.check(
        [*basic_rules(form.job), *physical_rules(form.job), *network_rules(found.features, limits), *found.fit_rules]
    )

    row = max(form.row, Panel(first, form, found, 3).row)
    write_charts(first, row, (sum(round(7 * width + 5) for width in WIDTHS), 20 * CHART_ROWS), curves, form, found)
    row += CHART_ROWS
    first.put(row, 0, "Assumptions", "section", across=across)
    for row, text in enumerate((*ASSUMPTIONS, error_line(model)), row + 1):  # noqa: B020
        first.put(row, 0, text, "wrap note", across=across)
        first.sheet.set_row(row, 26 if len(text) > 170 else 14)
    first.put(
        row + 1, 0, call("CONCATENATE", f"{book.footer}. Self-check: ", Formula("out_self_check", NOWHERE)), "note"
    )
    first.sheet.print_area(0, 0, row + 1, across - 1)
    write_springs(springs, form, found)
    _write_about(about, model, form, found, expected, tables)


def _write_about(
    page: Page, model: SiteModel, form: Form, found: Analysis, expected: Analysis, tables: Constants
) -> None:
    page.widths(52, *[9.5] * 12)
    row = page.heading(
        "About this workbook",
        "A small Galerkin estimate, made from the ground's exact compliances, is corrected by networks that learned "
        f"{model.training_sites:,} finite-element solves a shape.",
        "ANN_2⁻¹ turns its deflections into springs, and a few Gauss–Newton steps finish the least-squares fit.",
    )

    def fingerprint(job: Job) -> object:
        slab = [
            job.width,
            job.thickness,
            job.modulus / 1e4,
            job.load_width,
            job.pressure,
            job.founding_depth,
            job.water_table,
        ]
        layers = [s.thickness * (1 + s.modulus + s.poisson + s.unit_weight) for s in job.strata]
        parts = [choose(job.circle, 1.0, 0.0), choose(job.continues, 1.0, 0.0), *slab, *layers]
        return sum(value * (n + 2) ** 0.5 for n, value in enumerate(parts))

    def close(value: object, stored: object, tolerance: float) -> Formula:
        return call("ABS", infix("/", value, stored) - 1) <= tolerance

    same = close(fingerprint(form.job), fingerprint(expected.job), 1e-13)
    names = ("settlement", "winkler_k", "k", "peak_moment")
    matches = call("AND", *(close(getattr(found.headline, n), getattr(expected.headline, n), AGREEMENT) for n in names))
    answered, true = infix("=", STATUS, "OK"), Formula("TRUE", NOWHERE)
    checks = {
        "The constants are as written": close(Formula(f"SUM({tables.span})", NOWHERE), tables.total, 1e-9),
        "The springs carry the load": call("IF", answered, close(found.pasternak.balance, 1, AGREEMENT), true),
        "With the inputs as delivered, the results are Python's": call(
            "IF", call("IFERROR", same, Formula("FALSE", NOWHERE)), call("AND", answered, matches), true
        ),
    }
    page.put(row, 0, "Self-check", "bold")
    page.formula(row, 1, f'IF(COUNTIF({page.address(row + 1, 1, (row + 3, 1))},"PASS")=3,"PASS","FAIL")', "bold centre")
    page.define("out_self_check", row, 1)
    page.verdict(row, row + 3, 1, "PASS")
    for row, (label, holds) in enumerate(checks.items(), row + 1):  # noqa: B020
        page.put(row, 0, label, "indent")
        page.put(row, 1, call("IFERROR", call("IF", holds, "PASS", "FAIL"), "FAIL"), "centre")

    row += 2
    sets = {
        f"{name}, {kind}": found
        for name in ("strip", "circle")
        for kind, found in getattr(model, name).measured.items()
    }
    page.put(row, 0, "Errors on fresh sites, against finite elements", "section")
    for n, (title, measured) in enumerate(sets.items()):
        page.put(row, 1 + 3 * n, f"{title}: {measured.answered} of {measured.sites}", "section right", across=3)
        page.line(row + 1, ["median", "95%", "worst"], "head right", 1 + 3 * n)
        for m, (label, errors) in enumerate(measured.errors.items(), row + 2):
            page.put(m, 0, label)
            page.line(m, list(errors), "%", 1 + 3 * n)
    row = m + 2
    page.put(row, 0, "The networks' range", "section")
    page.line(row, ["this site", "strip", "to", "circle", "to"], "section right", 1)
    for row, (label, value) in enumerate(found.features.items(), row + 1):  # noqa: B020
        page.put(row, 0, label)
        page.line(row, [value, *model.strip.limits[label], *model.circle.limits[label]], "0.00", 1)
    page.sheet.fit_to_pages(1, 1)
