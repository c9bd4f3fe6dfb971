"""CSV that a spreadsheet opens safely."""

import csv
from collections.abc import Sequence
from datetime import datetime, time
from io import StringIO
from math import isnan
from typing import Any

from georeduce_core.units import Array, show

from .numbers import read_number

REFUSED = "#N/A"
"""A spreadsheet reads this as its error value, which SUM does not skip."""


def text_cell(cell: Any) -> str:
    """A user's cell, kept from being read as a formula."""
    if isinstance(cell, str):
        risky = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
        return f"'{cell}" if risky and cell != "-" and isnan(read_number(cell, ".")) else cell
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    return "" if cell is None else show(cell) if isinstance(cell, float) else str(cell)


def number_cells(values: Array) -> list[str]:
    return [REFUSED if isnan(value) else f"{value:.12g}" for value in values.tolist()]


def csv_text(header: Sequence[str] | None, columns: Sequence[Sequence[str]]) -> str:
    output = StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerows([map(text_cell, header)] if header else [])
    writer.writerows(zip(*columns, strict=True))
    return output.getvalue()
