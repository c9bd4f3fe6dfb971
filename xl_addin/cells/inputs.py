"""Named values in cells: one case, or a table of many, running down or across."""

from typing import Any

from georeduce_core.errors import InputError
from georeduce_core.study import Study

from ..tables.headers import Heading, convert, factor, name_key, unit_or_note
from ..tables.sources import Source
from ..tables.table import HEADER_ROWS, Table, find_table
from .grid import Grid, grid, number, transposed


def _names_in(line: list[Any], study: Study) -> int:
    keys = {name_key(item.name) for item in study.inputs}
    return len(keys & {Heading.parse(cell).key for cell in line if isinstance(cell, str)})


def names_across(cells: Grid, study: Study) -> bool:
    """Whether the inputs' names stand along a row, and not down a column."""
    in_row = max((_names_in(row, study) for row in cells[:HEADER_ROWS]), default=0)
    if in_row == len(study.inputs) > 1:
        return True
    in_column = max((_names_in(column, study) for column in transposed([r[:HEADER_ROWS] for r in cells])), default=0)
    if in_row != in_column:
        return in_row > in_column
    # One name shows no direction, but its value does.
    row = next((row for row in cells if _names_in(row, study)), [])
    return not any(isinstance(cell, float) for cell in row)


def one_case(study: Study, cells: Any) -> dict[str, float]:
    """Each name has its value beside or below it, and then perhaps a unit. A name that is no input is refused,
    since its user believes that it counts."""
    found = grid(cells)
    if found and names_across(found, study):
        found = transposed(found)
    columns = transposed(found)
    start = max(range(len(columns)), key=lambda n: _names_in(columns[n], study), default=0)
    units = {name_key(item.name): (item.name, item.unit) for item in study.inputs}
    values: dict[str, float] = {}
    for row in found:
        label, value, beside = [*row[start:], None, None][:3]
        heading = Heading.parse(label)
        if heading.key not in units and not isinstance(value, float):
            continue  # A caption, or an empty row.
        if isinstance(label, float) or label is None or isinstance(beside, float):
            raise InputError("inputs must hold one case: each name with one value beside or below it")
        name, ours = units.get(heading.key, (heading.name, None))
        if name in values:
            raise InputError(f"{name} is given twice")
        scale = 1.0 if ours is None else factor(heading.unit or unit_or_note(beside), ours, name)
        values[name] = convert(number(name, value), scale)
    return study.checked(values)


def many_cases(study: Study, cells: Grid) -> Table:
    return find_table([Source(cells.__iter__)], [[item.name] for item in study.inputs], "cases")
