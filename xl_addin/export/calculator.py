"""The Calculator sheet: one case, on one printed page."""

from math import ceil

from georeduce_core.reduced.springs import Loading
from georeduce_core.study import Study
from georeduce_core.surrogate.model import OK, Model, check_cases
from georeduce_core.surrogate.networks import Pass
from georeduce_core.symbolic import Value
from georeduce_core.units import KILO, PCI, RESULT_UNITS, pretty

from ..wording import assumptions, checked_on, note_on_g, origin, set_warning
from .charts import dots, line, scatter
from .deflection_sheets import Deflections
from .formula import NOWHERE, Formula, joined
from .guards import final_status, guarded, validation
from .page import RUST, Page
from .sketch import draw_sketch

WIDTHS = (31, 13, 14, 13, 31)
VALUE = 2
CHART_ROWS = 13


class Calculator:
    """Written from the top down: first the inputs, which the other sheets need, then the rest."""

    def __init__(self, page: Page, model: Model) -> None:
        self.page, self.model, self.row = page, model, 0
        self.cells = {item.name: Formula(f"in_{item.name}", NOWHERE) for item in model.study.inputs}
        self.state = Formula("out_status", NOWHERE)
        page.widths(*WIDTHS)
        page.sheet.fit_to_pages(1, 1)

    def write(self, run: Pass, ranges: Formula, deflections: Deflections) -> None:
        """`ranges` is the inputs' own status."""
        page, study = self.page, self.model.study
        self._paragraph(study.title, "title", characters=62, height=21)
        self._paragraph(f"{study.reduced.model.title()} springs from a finite-element model of the ground", "grey")
        page.put(self.row, 0, "Project:", "rule grey", across=3)
        page.line(self.row, ["Date:", "By / checked:"], "rule grey", column=3)
        self.row += 1
        self._inputs(final_status(ranges, run))
        self._results(run)
        self._errors(deflections)
        self._section("Problem (not to scale)")
        self.row = draw_sketch(page, self.row, study)
        self._section("Deflection of the soil surface")
        self._chart(study, deflections)
        self._section("Assumptions")
        for text in (*assumptions(study), origin(self.model)):
            self._paragraph(text, "note", characters=125, height=12.5)
        places = [part for x in deflections.fitted_points for part in ("; ", x)][1:]
        points = joined(
            "Fitted by least squares at x = ",
            *places,
            f" m from the centre{', on both sides' * study.sloping}.",
            digits=2,
        )
        self._paragraph(guarded(self.state, points), "note", characters=125, height=12.5, length=50 + 3 * len(places))
        self._paragraph(f"{page.book.footer}. The About sheet has the measured errors.", "note", 125, 12.5)
        page.sheet.print_area(0, 0, self.row - 1, len(WIDTHS) - 1)

    def _inputs(self, status: Formula) -> None:
        study, inputs = self.model.study, self.model.study.inputs
        start = {item.name: item.middle for item in inputs}
        if self.model.predict(start).status != [OK]:
            start = list(check_cases(study, self.model.networks).rows())[-1]
        self._section("Inputs: type in the yellow cells")
        self.page.sheet.set_selection(self.row, VALUE, self.row, VALUE)
        for item in inputs:
            self.page.sheet.data_validation(self.row, VALUE, self.row, VALUE, validation(item))
            limits = item.quantity.between(item.min, item.max)
            self._entry(item.label, item.name, start[item.name], pretty(item.unit), limits, "input", f"in_{item.name}")
        self.page.put(self.row, 0, "Status")
        self.page.put(self.row, VALUE, status, "bold left wrap", across=3)
        self.page.sheet.set_row(self.row, 30 if study.plastic else 15)
        self.page.define("out_status", self.row, VALUE)
        self.page.verdict(self.row, self.row, VALUE, OK)
        self.row += 1

    def _results(self, run: Pass) -> None:
        study, springs = self.model.study, run.springs
        unknowns, units = study.reduced.unknowns, {name: pretty(unit) for name, unit in RESULT_UNITS.items()}

        def result(label: str, symbol: str, value: Value, unit: str, note: str = "", name: str = "") -> None:
            style = f"{'result' if name else ''} {'0' if unit in ('kN/m³', 'kPa') else '0.000'}"
            self._entry(label, symbol, guarded(self.state, value), unit, note, style, name)

        self._section("Springs")
        result("Modulus of subgrade reaction", "k", springs.k, units["k"], name="out_k")
        result("", "", KILO * Formula("out_k", NOWHERE), "kN/m³")
        result("", "", Formula("out_k", NOWHERE) / PCI, "pci")
        if study.sloping:
            result("k at the left edge", "k_left", springs.k_left, units["k"], "k above is the centre's", "out_k_left")
            result("k at the right edge", "k_right", springs.k_right, units["k"], "linear in between", "out_k_right")
        result("Shear layer", "G", springs.G, units["G"], "" if "G" in unknowns else "Winkler has none", "out_G")
        for name, value in Loading.of(study, run.case).edge_springs(springs).items() if "G" in unknowns else ():
            result(name.capitalize(), "", value, "MN/m per m", "for the ground beyond the slab")
        source = "fitted: not the real slab's" if "EJ" in unknowns else "the real slab's, E h³ / 12 (1 − ν²)"
        result("Slab bending stiffness", "EJ", springs.EJ, units["EJ"], source, "out_EJ")
        if "EJ" in unknowns:
            result(
                "Equivalent slab thickness",
                "",
                run.case.equivalent_thickness(springs.EJ),
                "m",
                "gives that EJ",
            )
        if study.plastic:
            note = "k and G hold for this pressure only"
            result(
                "Collapse pressure, cautious", "p_collapse", run.results["p_collapse"], "kPa", note, "out_p_collapse"
            )
        if warning := set_warning(study):
            self._paragraph(warning, "caution", characters=120)

    def _errors(self, deflections: Deflections) -> None:
        errors, name = self.model.errors, self.model.study.reduced.model.title()
        self._section("Two errors, apart")
        note = f"worst of {checked_on(self.model)}"
        self._entry("Network, against the best fit", "", errors.worst, "", note, "fine%")
        if text := note_on_g(errors):
            self._paragraph(text, "note", characters=125, height=12.5)
        misfit = guarded(self.state, deflections.misfit)
        self._entry(
            f"{name} model's own misfit",
            "",
            misfit,
            "",
            "this case: RMS over the peak",
            "result %",
            "out_misfit",
        )
        for label, value in (
            ("reference", deflections.first_reference),
            ("springs", deflections.first_reduced),
        ):
            self._entry(f"Innermost deflection: {label}", "", guarded(self.state, value), "mm", "", "0.000")
        self.page.verdict(self.row, self.row, VALUE, "PASS")
        self._entry("Self-check of this spreadsheet", "", Formula("out_self_check", NOWHERE), "", "", "bold right")

    def _chart(self, study: Study, deflections: Deflections) -> None:
        springs = line(f"{study.reduced.model.title()} springs", *deflections.curve, RUST)
        size = sum(7 * width + 5 for width in WIDTHS), 20 * CHART_ROWS
        titles = "Distance from the centre [m]", "Deflection [mm]"
        scatter(
            self.page,
            self.row,
            [springs, dots("Reference (finite elements)", *deflections.points)],
            titles,
            size,
            both_sides=study.sloping,
        )
        self.row += CHART_ROWS

    def _section(self, title: str) -> None:
        self.page.sheet.set_row(self.row, 6)
        self.page.put(self.row + 1, 0, title, "section", across=len(WIDTHS))
        self.row += 2

    def _entry(self, label: str, symbol: str, value: Value, unit: str, note: str, style: str, name: str = "") -> None:
        for column, (content, look) in enumerate(
            ((label, ""), (symbol, "centre"), (value, style), (unit, "indent"), (note, "grey"))
        ):
            if isinstance(content, Formula) or content != "":
                self.page.put(self.row, column, content, look)
        if name:
            self.page.define(name, self.row, VALUE)
        self.row += 1

    def _paragraph(self, text: Value, style: str, characters: int = 110, height: float = 15, length: int = 0) -> None:
        """Merged cells do not grow with their text, so the height is set from its length."""
        self.page.put(self.row, 0, text, f"wrap {style}", across=len(WIDTHS))
        self.page.sheet.set_row(self.row, height * max(1, ceil((length or len(text)) / characters)) + 1)
        self.row += 1
