"""The About sheet: the model's measured errors, and where it came from."""

from georeduce_core.sampling import spell
from georeduce_core.surrogate.model import Model
from georeduce_core.surrogate.record import Errors, Spread
from georeduce_core.units import PLASTIC_UNITS

from ..wording import checked_on, note_on_g, origin
from .page import Page


def _rows(errors: Errors) -> dict[str, Spread]:
    return {
        f"ANN_C: {name}" if name in PLASTIC_UNITS else f"ANN_3: {name}, against the best fit": spread
        for name, spread in errors.parameters.items()
    } | {
        "ANN_1: deflections, over the peak": errors.deflections,
        "ANN_2: deflections, over the peak": errors.ann_2,
        "ANN_2⁻¹ on the springs' own deflections": errors.ann_2_inverse,
        "Misfit of the best fit (not a network error)": errors.misfit,
    }


def write_about(page: Page, model: Model, lambdas: list[str]) -> None:
    page.widths(42, 12, 12, 64)
    row = page.heading("About this model", model.study.title)

    def section(title: str, *lines: str) -> None:
        nonlocal row
        page.line(row, [title, None, None, None], "section")
        for row, line in enumerate(lines, row + 1):  # noqa: B020
            page.put(row, 0, line)
        row += 2 if lines else 1

    sets = {f"Errors on {checked_on(model)}, neither trained nor selected on": model.errors}
    if corners := model.corner_errors:
        sets[f"Errors on {corners.paths or corners.cases} corners of the ranges, which were trained on"] = corners
    for title, errors in sets.items():
        section(title)
        page.line(row, [None, "median", "worst"], "head right")
        page.put(row, 3, "worst at", "head indent")
        for row, (label, spread) in enumerate(_rows(errors).items(), row + 1):  # noqa: B020
            page.put(row, 0, label)
            page.line(row, [spread.median, spread.worst], "fine%", column=1)
            page.put(row, 3, spell(spread.worst_at), "grey indent wrap")
        if note := note_on_g(errors):
            row += 1
            page.put(row, 0, note, "caution")
        row += 2

    networks = model.networks
    sizes = ["-".join(map(str, n.sizes)) for n in (networks.ann_1, networks.ann_2_inverse)]
    section(
        "Method",
        "The best fit is the least-squares fit of the springs to a finite-element model's deflections.",
        f"ANN_3 does both steps: ANN_1 ({sizes[0]}) gives the deflections, ANN_2⁻¹ ({sizes[1]}) the springs.",
        *[
            "ANN_C gives the collapse pressure, which tells ANN_1 how near it the load is. The one shown is "
            f"{networks.layout(model.study).caution:.0%} of ANN_C's."
        ]
        * model.study.plastic,
        origin(model),
        f"Made by {model.made_by} with seed {model.seed}; the study's tolerance is {model.study.tolerance:.2%}.",
        "After Góral et al. (2023), https://doi.org/10.2478/sgem-2023-0016.",
    )
    section(
        "Functions for Excel 365 and 2024",
        *([f"={usage}" for usage in lambdas] or ["This model is too large for a single formula, so it has none."]),
        "No cell depends on them. Every cell uses only functions that Excel 2010 has.",
    )
