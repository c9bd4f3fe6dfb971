"""A range as Excel hands it over, tidied; and the numbers in it."""

from datetime import date, time
from decimal import Decimal
from math import isnan
from typing import Any

import numpy as np

from georeduce_core.errors import InputError
from georeduce_core.schema import quote
from georeduce_core.units import Array, Quantity

from ..tables.numbers import read_number
from ..tables.table import blank

Grid = list[list[Any]]
"""Rows of equal length. A cell is a float, a string, a boolean, or None where it is blank."""

NA = "#N/A"
"""A function returns this text, and its VBA wrapper turns it into the error value."""

ERROR_CODES = range(-2146826288, -2146826000)
"""Errors newer than xlwings' list, such as #SPILL!, arrive as these integers."""


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return value
    if isinstance(value, int | Decimal):
        return "#ERROR" if isinstance(value, int) and value in ERROR_CODES else float(value)
    if isinstance(value, date | time):
        return f"the date {value}"
    return None if blank(value) else value


def grid(cells: Any) -> Grid:
    """From a range, a row or one value, without its blank trailing rows and columns."""
    rows = cells if isinstance(cells, list | tuple) else [cells]
    rows = rows if rows and isinstance(rows[0], list | tuple) else [rows]
    end = next((n for n in range(len(rows), 0, -1) if not all(map(blank, rows[n - 1]))), 0)
    tidy = [[cell if type(cell) is float else _cell(cell) for cell in row] for row in rows[:end]]
    width = max(map(len, tidy), default=0)
    while width and all(len(row) < width or row[width - 1] is None for row in tidy):
        width -= 1
    return [(row + [None] * width)[:width] for row in tidy]


def transposed(cells: Grid) -> Grid:
    return [list(row) for row in zip(*cells, strict=True)]


def number(name: str, cell: Any) -> float:
    """Never 0 for a blank, a word or an error."""
    try:
        value = read_number(cell, None)
    except ValueError as doubt:
        raise InputError(f"{name}: {doubt}") from None
    if isnan(value):
        raise InputError(f"{name} must be a number, not {'blank' if cell is None else quote(cell)}")
    return value


def single(name: str, cells: Any) -> Any:
    found = [cell for row in grid(cells) for cell in row]
    if len(found) > 1:
        raise InputError(f"{name} must be one cell, not {len(found)}")
    return found[0] if found else None


def scalar(name: str, cells: Any, quantity: Quantity) -> float:
    value = number(name, single(name, cells))
    if not quantity.low <= value <= quantity.high:
        raise InputError(f"{name} must be {quantity.between(quantity.low, quantity.high)}, not {quote(value)}")
    return value


def word(name: str, cells: Any, *allowed: str) -> str:
    """One of the allowed words; the first, where the argument is left out."""
    given = single(name, cells)
    found = allowed[0] if given is None else str(given).strip().lower()
    if found not in allowed:
        raise InputError(f"{name} must be {' or '.join(allowed)}, not {quote(given)}")
    return found


def vector(name: str, cells: Any) -> Array:
    """A row or a column of numbers."""
    found = grid(cells)
    if not found or min(len(found), len(found[0])) > 1:
        raise InputError(f"{name} must be one row or one column of numbers")
    return np.array([number(f"{name}, cell {n},", cell) for n, cell in enumerate(np.ravel(np.array(found, object)), 1)])
