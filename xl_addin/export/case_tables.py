"""The sheets with a case a row: Batch, and Self-check."""

from georeduce_core.surrogate.model import AGREEMENT, OK, Model, check_cases
from georeduce_core.symbolic import Value

from ..wording import heads, misfit_summary, set_warning
from .formula import NOWHERE, Formula, call, infix
from .guards import final_status, guarded, status, validation
from .matrices import Matrices
from .network_sheet import Blocks
from .page import Page
from .scopes import Table

LAST_ROW = 1_048_575


def _cases(
    page: Page, top: int, model: Model, blocks: Blocks, rows: list[list[Value]], style: str, spare: int = 0
) -> tuple[Table, list[Formula]]:
    """Inputs; k, G, EJ and the status; any further results; `spare` columns; the working. Returns the results."""
    inputs, labels = model.study.inputs, heads(model.study.results)
    table = Table(page, top, len(rows), first_step=len(inputs) + len(labels) + 1 + spare)
    cells = {
        item.name: table.fill(n, f"{item.name} [{item.unit or '-'}]", [row[n] for row in rows], style)
        for n, item in enumerate(inputs)
    }
    ranges = status(inputs, cells).named("inputs' status")
    checked = {name: guarded(ranges, cell).named(f"{name}, checked") for name, cell in cells.items()}
    run = model.networks.ann_3(model.study, checked, Matrices(blocks, table, lambda value: guarded(ranges, value)))
    state = table.fill(len(inputs) + 3, "status", final_status(ranges, run), "indent")
    results = [
        table.fill(len(inputs) + n + (n > 2), labels[name], guarded(state, value), "result 0.000")
        for n, (name, value) in enumerate(run.results.items())
    ]
    page.sheet.set_column(0, table.next, 13)
    page.sheet.set_column(
        len(inputs) + 3, len(inputs) + 3, max(76 * model.study.plastic, *(len(i.rule) for i in inputs))
    )
    page.sheet.set_row(top, 32)
    page.sheet.freeze_panes(top + 1, 0)
    return table, results


def write_batch(page: Page, model: Model, blocks: Blocks) -> None:
    inputs = model.study.inputs
    top = page.heading(
        "Many cases",
        "Paste values under the yellow headings. Then select the last row's other cells, through the grey working, "
        "and fill down.",
        misfit_summary(model),
        *filter(None, [set_warning(model.study)]),
    )
    _cases(page, top, model, blocks, check_cases(model.study, model.networks).table.tolist(), "input")
    for n, item in enumerate(inputs):
        page.put(top, n, f"{item.name} [{item.unit or '-'}]", "input head right")
        page.sheet.data_validation(top + 1, n, LAST_ROW, n, validation(item))
    page.verdict(top + 1, LAST_ROW, len(inputs) + 3, OK)
    page.sheet.set_print_scale(85)
    page.sheet.repeat_rows(top)


def write_self_check(page: Page, model: Model, blocks: Blocks) -> None:
    inputs = model.study.inputs
    top = page.heading(
        "Self-check",
        f"Stored cases, recomputed by this spreadsheet. Each must match its stored result to {AGREEMENT:.0e}.",
        "The last row holds the Calculator's own case, and checks it against the batch formula.",
    )
    stored, count = check_cases(model.study, model.networks).table.tolist(), len(model.study.results)
    # While the Calculator refuses its case, the last row repeats the first.
    own_inputs = [
        Formula(f'IF(out_status="{OK}",in_{i.name},{v:.15G})', NOWHERE) for i, v in zip(inputs, stored[0], strict=True)
    ]
    table, results = _cases(page, top + 2, model, blocks, [*stored, own_inputs], "", spare=count + 1)

    first, differences = len(inputs) + count + 1, []
    for n, name in enumerate(model.study.results):
        own = Formula(f'IF(out_status="{OK}",out_{name},{model.checks[0][n]:.15G})', table)
        expected = table.fill(first + n, f"expected {name}", [*(row[n] for row in model.checks), own], "0.000")
        # k joins each scale, since G may be 0.
        differences.append(call("ABS", results[n] - expected) / (expected + table.cell(first)))
    table.fill(first + count, "difference", call("MAX", *differences), "tiny")

    span = Formula(table.span(first + count), table)
    passed = call("AND", infix("=", call("COUNT", span), len(table.rows)), call("MAX", span) <= AGREEMENT)
    page.put(top, 0, "Result", "bold")
    page.put(top, 1, call("IFERROR", call("IF", passed, "PASS", "FAIL"), "FAIL"), "bold centre")
    page.verdict(top, top, 1, "PASS")
    page.define("out_self_check", top, 1)
    page.sheet.print_area(0, 0, table.rows[-1], first + count)
