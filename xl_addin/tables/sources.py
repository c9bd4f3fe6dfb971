"""A file's cells, before anything is known of what they mean."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from georeduce_core.errors import InputError

MAX_BYTES = 100_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SEPARATORS = (",", ";", "\t", "|")

Row = list[Any]


@dataclass(frozen=True)
class Source:
    """One way to see a file as rows: a sheet of a workbook, or text split at one separator."""

    rows: Callable[[], Iterator[Row]]
    sheet: str | None = None
    separator: str | None = None


def is_workbook(path: str | Path) -> bool:
    return Path(path).suffix.lower() in WORKBOOKS


def sources(path: Path, sheet: str | None = None) -> list[Source]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is too large; the limit is {MAX_BYTES // 10**6} MB. Split it")
        if is_workbook(path):
            return _sheets(path, sheet)
        text = from_bytes(path.read_bytes()).best()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except CalamineError as error:
        raise InputError(f"{path} cannot be opened as a workbook ({error}); save it again as .xlsx or CSV") from None
    if text is None:
        raise InputError(f"{path} is not text; save the table as CSV or .xlsx")
    return [_split(path, str(text), separator) for separator in SEPARATORS]


def _sheets(path: Path, chosen: str | None) -> list[Source]:
    with CalamineWorkbook.from_path(path) as book:
        names = [meta.name for meta in book.sheets_metadata if meta.visible == SheetVisibleEnum.Visible]
        if chosen is not None:
            names = [name for name in book.sheet_names if name.lower() == chosen.lower()]
            if not names:
                raise InputError(f"{path} has no sheet {chosen}; its sheets: {', '.join(book.sheet_names)}")
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        return [Source(sheet.to_python(skip_empty_area=False).__iter__, sheet=sheet.name) for sheet in sheets]


def _split(path: Path, text: str, separator: str) -> Source:
    def rows() -> Iterator[Row]:
        reader = csv.reader(StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            yield from reader
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}; look for an unclosed quote") from None

    return Source(rows, separator=separator)
