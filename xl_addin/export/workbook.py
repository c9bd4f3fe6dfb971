"""Assemble the workbook, and store a value with every formula.

It is written twice. The first draft is calculated by ironcalc, an embedded spreadsheet engine, and the second
stores those results, so that Protected View and previews show numbers.
"""

from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ironcalc
from xlsxwriter import Workbook

from georeduce_core import __version__
from georeduce_core.errors import ModelError
from georeduce_core.surrogate.model import Model

from .about import write_about
from .calculator import Calculator
from .case_tables import write_batch, write_self_check
from .deflection_sheets import write_deflections
from .lambdas import define_lambdas
from .network_sheet import Neurons
from .page import Book, Page, Values

SHEETS = ("Calculator", "Batch", "Self-check", "About", "Deflections", "Closed form", "Network")
CREATED = datetime(2027, 1, 1, tzinfo=UTC)
"""A fixed date, so that one model gives one file."""


def workbook_bytes(model: Model) -> bytes:
    with TemporaryDirectory() as folder:
        draft = Path(folder, "draft.xlsx")
        draft.write_bytes(_write(model, lambda sheet, row, column: 0))
        engine = ironcalc.load_from_xlsx(str(draft), "en", "UTC")
    engine.evaluate()

    def value(sheet: str, row: int, column: int) -> Any:
        found = engine.get_cell_value(SHEETS.index(sheet), row + 1, column + 1)
        if found == "FAIL" or (isinstance(found, str) and found.startswith("#")):
            raise ModelError(f"the workbook does not reproduce the model: {found} on {sheet}, row {row + 1}")
        return found

    return _write(model, value)


def _write(model: Model, values: Values) -> bytes:
    output = BytesIO()
    workbook = Workbook(output, {"in_memory": True})
    workbook.set_properties({"title": model.study.title, "author": f"georeduce {__version__}", "created": CREATED})
    book = Book(workbook, values, f"georeduce {__version__}, model {model.fingerprint}")
    first, batch, check, about, deflections, closed_form, network = (
        Page(book, name, landscape=name != "Calculator") for name in SHEETS
    )
    calculator, neurons = Calculator(first, model), Neurons(network)
    run = model.networks.ann_3(model.study, neurons.inputs(calculator.cells, calculator.state), neurons)
    run = run._replace(springs=neurons.results(run.springs))
    calculator.write(run, write_deflections(deflections, closed_form, model.networks.layout(model.study), run))
    write_batch(batch, model, neurons.blocks)
    write_self_check(check, model, neurons.blocks)
    write_about(about, model, define_lambdas(book, model, neurons.blocks))
    workbook.close()
    return output.getvalue()
