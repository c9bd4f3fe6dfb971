"""Find the study block and the trained model in a saved workbook."""

from itertools import groupby, islice, takewhile
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import openpyxl
from openpyxl.utils.exceptions import InvalidFileException

from georeduce_core.errors import StudyError
from georeduce_core.study import Study
from georeduce_core.surrogate.model import Model

from ..tables.sources import MAX_BYTES
from .flat_model import FIRST_PATH, model_from_cells
from .grid import Grid, grid, transposed
from .study_block import is_key, split_key, study_from_rows

MAX_ROWS, MAX_COLUMNS = 20_000, 200
"""How much of each sheet is searched."""


class Saved(NamedTuple):
    study: Study
    model: Model | None


def read_saved(path: Path, sheet: str | None = None) -> Saved:
    sheets = _sheets(path, sheet)
    studies = {study: name for name, cells in sheets.items() for study in _studies(cells)}
    models = {model.fingerprint: model for cells in sheets.values() for model in _models(cells)}
    if len(models) > 1 or (len(studies) > 1 and not models):
        raise StudyError(f"{path} holds several {'models' if models else 'studies'}; choose a sheet with --sheet")
    if not models:
        if not studies:
            raise StudyError(f"{path} holds no study block: a column of keys such as Slab, width, thickness")
        return Saved(next(iter(studies)), None)
    (model,) = models.values()
    if studies and model.study not in studies:
        raise StudyError(
            f"the model in {path} was not trained on the study on sheet {', '.join(studies.values())}. "
            "Recalculate and save the workbook, or choose one of them with --sheet"
        )
    return Saved(model.study, model)


def _sheets(path: Path, chosen: str | None) -> dict[str, Grid]:
    """openpyxl, unlike the faster reader of tables, tells an error cell from a blank one."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise StudyError(f"{path} is too large; the limit is {MAX_BYTES // 10**6} MB")
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except OSError as error:
        raise StudyError(f"cannot read {path}: {error.strerror or error}") from None
    except (BadZipFile, InvalidFileException, KeyError):
        raise StudyError(f"{path} cannot be opened; save it as .xlsx or .xlsm") from None
    try:
        wanted = [page for page in book.worksheets if chosen is None or page.title.lower() == chosen.lower()]
        if not wanted:
            raise StudyError(f"{path} has no sheet {chosen}; its sheets: {', '.join(book.sheetnames)}")
        for page in wanted:
            page.reset_dimensions()  # Some programs store wrong ones.
        return {p.title: grid([row[:MAX_COLUMNS] for row in islice(p.values, MAX_ROWS)]) for p in wanted}
    finally:
        book.close()


def _models(cells: Grid) -> list[Model]:
    return [
        model_from_cells(list(takewhile(lambda pair: pair[0], (row[column : column + 2] for row in cells[top:]))))
        for top, first in enumerate(cells)
        for column, cell in enumerate(first)
        if cell == FIRST_PATH
    ]


def _studies(cells: Grid) -> list[Study]:
    """A column (or row) that names the slab, a layer and the load is a study, less its paragraphs with no key."""
    found = []
    for rows in (cells, transposed(cells)):
        for column, line in enumerate(transposed(rows)):
            if {"slab", "load", "layer"} <= {split_key(c)[0] for c in set(line) if isinstance(c, str) and is_key(c)}:
                parts = [row[column:] for row in rows]
                paragraphs = [list(group) for _, group in groupby(parts, lambda row: row[:2] in ([None], [None, None]))]
                kept = [rows for rows in paragraphs if any(is_key(row[0]) or isinstance(row[0], float) for row in rows)]
                found.append(study_from_rows([row for rows in kept for row in rows if row[:2] != [None, None]]))
    return found
