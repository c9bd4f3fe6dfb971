"""A failed result keeps the shape of a good one. A smaller one would leave blank cells, which formulas read as 0."""

from contextlib import suppress
from typing import Any

from georeduce_core.errors import GeoreduceError
from georeduce_core.points import BESIDE_SLAB, UNDER_SLAB, Points
from georeduce_core.units import RESULT_UNITS

from .functions import CURVE_ROWS, MAX_ROWS, REDUCED_HEADER, fit_rows, read_model
from .grid import NA, Grid, grid, transposed
from .site import result_table
from .study_block import study_from_cells

LONGEST = 255
"""A longer text in an array that VBA returns makes the whole array #VALUE!."""


def sentence(error: Exception) -> str:
    text = str(error).partition("\n")[0]
    if not isinstance(error, GeoreduceError):
        text = f"georeduce met a fault of its own ({type(error).__name__}: {text})"
    return text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"


def block(reason: str, rows: int, columns: int) -> Grid:
    """All #N/A, but for the reason in place of the last heading."""
    return [[*[NA] * (columns - 1), reason], *([NA] * columns for _ in range(min(max(rows, 1), MAX_ROWS)))]


def _named(reason: str, rows: dict[str, str]) -> Grid:
    return [[name, NA, unit if n else reason] for n, (name, unit) in enumerate(rows.items())]


def fit(reason: str, study: Any = None, *_: Any) -> Grid:
    with suppress(GeoreduceError):
        return _named(reason, fit_rows(study_from_cells(study).sloping))
    return backfit(reason)


def backfit(reason: str, *_: Any) -> Grid:
    return _named(reason, fit_rows())


def curve(reason: str, *_: Any) -> Grid:
    return _named(reason, CURVE_ROWS)


def deflections(reason: str, study: Any = None, *_: Any) -> Grid:
    count = UNDER_SLAB + len(BESIDE_SLAB)
    with suppress(GeoreduceError):
        count = len(Points.of(study_from_cells(study)).marks)
    return block(reason, count, 2)


def reduced(reason: str, positions: Any = None, *_: Any) -> Grid:
    return block(reason, sum(map(len, grid(positions))), len(REDUCED_HEADER))


def site(reason: str, *_: Any) -> Grid:
    return result_table([{"borehole": NA, "status": reason}])


def model(reason: str, *_: Any) -> Grid:
    return block(reason, 20, 2)


def prediction(reason: str, trained: Any = None, cases: Any = None) -> Grid:
    cells = grid(cases)
    down = bool(cells) and any(isinstance(cell, float) for cell in cells[0]) and isinstance(cells[0][0], str)
    results = RESULT_UNITS
    with suppress(GeoreduceError):
        results = read_model(tuple(map(tuple, grid(trained)))).study.results
    failed = block(reason, len(cells[0] if down else cells) - 1, len(results) + 1)
    return transposed(failed) if down else failed
