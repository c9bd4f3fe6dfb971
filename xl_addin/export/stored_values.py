"""Store a value with every formula, so that Protected View and previews show numbers.

A workbook is written twice. The draft is calculated by ironcalc, an embedded spreadsheet engine, and the second
writing stores those results.
"""

from collections.abc import Callable
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ironcalc
from xlsxwriter import Workbook

from georeduce_core import __version__
from georeduce_core.errors import ModelError

from .page import Book, Values

CREATED = datetime(2027, 1, 1, tzinfo=UTC)
"""A fixed date, so that one model gives one file."""


def written(write: Callable[[Book], None], title: str, footer: str, values: Values | None = None) -> bytes:
    """One writing. Without `values` it is a draft."""
    output = BytesIO()
    workbook = Workbook(output, {"in_memory": True})
    workbook.set_properties({"title": title, "author": f"georeduce {__version__}", "created": CREATED})
    write(Book(workbook, values, footer))
    workbook.close()
    return output.getvalue()


def with_values(write: Callable[[Book], None], title: str, footer: str, refusals: bool = False) -> bytes:
    """A failed self-check stops the export, and so does an error cell, unless it is an allowed refusal."""
    with TemporaryDirectory() as folder:
        draft = Path(folder, "draft.xlsx")
        draft.write_bytes(written(write, title, footer))
        engine = ironcalc.load_from_xlsx(str(draft), "en", "UTC")
    engine.evaluate()
    sheets = [sheet["name"] for sheet in engine.get_worksheets_properties()]

    def value(sheet: str, row: int, column: int) -> Any:
        found = engine.get_cell_value(sheets.index(sheet), row + 1, column + 1)
        failed = isinstance(found, str) and (found == "FAIL" or found.startswith("#"))
        if failed and not (refusals and found == "#N/A"):
            raise ModelError(f"the workbook does not reproduce the model: {found} on {sheet}, row {row + 1}")
        return found

    return written(write, title, footer, value)
