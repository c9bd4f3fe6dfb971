"""Find a table in a file by its headings, and read its columns as numbers in our units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from georeduce_core.errors import InputError
from georeduce_core.units import Array

from .headers import Heading, convert, factor, is_unit, name_key
from .numbers import decimal_mark, read_column, read_number
from .sources import SEPARATORS, Row, Source, sources

HEADER_ROWS = 100
"""How far down a header is looked for."""

MAX_ROWS = 1_100_000


def blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _filler(cell: Any) -> bool:
    """Blank, or part of a ruled line."""
    return cell is None or (isinstance(cell, str) and not cell.strip().strip("-=_"))


@dataclass(frozen=True)
class Numbers:
    """Some of a table's columns, by the names asked for."""

    columns: dict[str, Array]
    """In our units. NaN where a cell is no number."""
    as_written: dict[int, Array]
    """In the table's own units, by column."""
    doubts: dict[int, str]
    """Why a row cannot be trusted, by its position."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[Row]
    """Without empty ones, and each as long as the header."""
    lines: list[int]
    """Each row's number in the file, from 1."""
    overlong: list[int]
    """Positions of rows of text with more cells than the header, whose columns may have slipped."""
    separator: str | None
    top: int
    """The number of the last row of the header, its row of units included."""

    def column(self, name: str) -> int | None:
        """Where two headings differ only in case, the exact one wins."""
        headings = list(enumerate(map(Heading.parse, self.header)))
        found = [n for n, h in headings if h.name == name] or [n for n, h in headings if h.key == name_key(name)]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {name}; keep one")
        return found[0] if found else None

    def numbers(self, units: Mapping[str, str]) -> Numbers:
        """The columns with these names, where the table has them, converted to these units."""
        places = {name: place for name in units if (place := self.column(name)) is not None}
        cells = {name: [row[place] for row in self.rows] for name, place in places.items()}
        mark = decimal_mark(chain(*cells.values()), self.separator)
        result = Numbers({}, {}, {})
        for name, place in places.items():
            values, doubts = read_column(cells[name], mark)
            scale = factor(Heading.parse(self.header[place]).unit, units[name], name)
            result.columns[name] = values if scale == 1 else np.array([convert(v, scale) for v in values.tolist()])
            result.as_written[place] = values
            result.doubts.update({position: f"{name}: {doubt}" for position, doubt in doubts.items()})
        result.doubts.update(dict.fromkeys(self.overlong, "the row has more cells than the header has names"))
        return result


def read_table(path: Path, needed: Sequence[Sequence[str]], sheet: str | None = None) -> Table:
    """The table whose header has, for each entry of `needed`, one of that entry's names."""
    return find_table(sources(path, sheet), needed, str(path))


def find_table(candidates: Sequence[Source], needed: Sequence[Sequence[str]], origin: str) -> Table:
    found: list[tuple[Source, int, int]] = []
    nearest = [names[0] for names in needed]
    for source in candidates:
        for number, row in enumerate(islice(source.rows(), HEADER_ROWS)):
            keys = {Heading.parse(cell).key for cell in row if isinstance(cell, str)}
            missing = [names[0] for names in needed if keys.isdisjoint(map(name_key, names))]
            nearest = min(nearest, missing, key=len)
            if not missing:
                found.append((source, number, len(row)))
                break
    if not found:
        wanted = ", ".join(names[0] + (f" (or {', '.join(names[1:])})" if names[1:] else "") for names in needed)
        raise InputError(f"{origin} has no column {', '.join(nearest)}; one header row must name {wanted}")
    if len(found) > 1 and found[0][0].sheet is not None:
        names = ", ".join(str(source.sheet) for source, _, _ in found)
        raise InputError(f"{origin} has such a table on several sheets ({names}); choose one with --sheet")
    source, number, _ = max(found, key=lambda entry: entry[2])
    if len(found) == len(SEPARATORS) and found[0][2] == 1:
        source = candidates[1]  # A single column shows no separator, so a comma in it is part of a number.
    return _table(source, number, {name_key(name) for names in needed for name in names}, origin)


def _table(source: Source, start: int, keys: set[str], origin: str) -> Table:
    top, *body = islice(source.rows(), start, start + MAX_ROWS + 2)
    if len(body) > MAX_ROWS:
        raise InputError(f"{origin} has more than {MAX_ROWS:,} rows; split it")
    lines = [n for n, row in enumerate(body, start + 2) if row != top and not all(map(_filler, row))]
    rows = [body[n - start - 2] for n in lines]
    overlong = [n for n, row in enumerate(rows) if len(row) > len(top) and not all(map(blank, row[len(top) :]))]
    width = max([len(top), *(len(rows[n]) for n in overlong)])
    header, *rows = (row if len(row) == width else (row + [""] * width)[:width] for row in (top, *rows))
    header = ["" if cell is None else str(cell).strip() for cell in header]

    last_of_header = start + 1
    ours = [n for n, cell in enumerate(header) if Heading.parse(cell).key in keys]
    if rows and _are_units([rows[0][n] for n in ours], [header[n] for n in ours]):
        header = [h if blank(u) else f"{h} [{str(u).strip(' []()')}]" for h, u in zip(header, rows[0], strict=True)]
        last_of_header = lines[0]
        rows, lines, overlong = rows[1:], lines[1:], [n - 1 for n in overlong if n]
    used = [n for n, cell in enumerate(header) if cell or not all(blank(row[n]) for row in rows)]
    if len(used) < width:
        header, *rows = ([row[n] for n in used] for row in (header, *rows))
    if not rows:
        raise InputError(f"{origin} has a header but no rows under it")
    return Table(header, rows, lines, overlong, source.separator, last_of_header)


def _are_units(cells: list[Any], headings: list[str]) -> bool:
    """Whether these cells, just under the header, are a row of units."""
    texts = [str(cell).strip(" []()") for cell in cells if not blank(cell)]
    if any(Heading.parse(h).unit for h in headings) or not all(np.isnan(read_number(t, ".")) for t in texts):
        return False
    return any(is_unit(text) for text in texts)
