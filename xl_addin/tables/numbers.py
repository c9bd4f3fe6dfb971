"""Numbers as people write them. One that can be read two ways is read neither."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from georeduce_core.units import Array

_SPACES = "[ \u00a0\u202f'’]"
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:(?:\{group}|{_SPACES})\d{{3}})+|\d+|(?=\{mark}\d))(?:\{mark}\d*)?(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_PLAIN = re.compile(r"[0-9.eE+\- ]*")


def _clean(text: str) -> str:
    return text.strip().replace("−", "-")


def decimal_mark(cells: Iterable[Any], separator: str | None) -> str | None:
    """The mark that these cells' numbers use, where they or the file's separator show it."""
    seen: set[str] = set()
    for text in {cell for cell in cells if isinstance(cell, str)}:
        # A comma-separated file has decimal points unless it shows otherwise, so only commas need a look.
        if "," in text or (separator != "," and "." not in seen and "." in text):
            readings = [mark for mark, form in _FORMS.items() if form.fullmatch(_clean(text))]
            seen.update(readings if len(readings) == 1 else ())
    return "." if separator == "," and not seen else seen.pop() if len(seen) == 1 else None


def read_number(cell: Any, mark: str | None) -> float:
    """NaN where the cell is no number; ValueError, with the reason, where it may be two."""
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, int | float) and not isinstance(cell, bool) else np.nan
    text = _clean(cell)
    if mark is None and _AMBIGUOUS.fullmatch(text):
        whole, rest = re.split("[.,]", text)
        raise ValueError(f'"{text}" may mean {whole}.{rest} or {whole}{rest}; write {text}0 or {whole}{rest}')
    for candidate in (mark or ".", *_FORMS):
        if _FORMS[candidate].fullmatch(text):
            return float(re.sub(rf"[^\d+\-eE{candidate}]", "", text).replace(",", "."))
    return np.nan


def read_column(cells: Sequence[Any], mark: str | None) -> tuple[Array, dict[int, str]]:
    """The numbers, and the reason for each ambiguous one, by position."""
    try:  # Most columns are plain, and need no look at each cell.
        if mark == "." and _PLAIN.fullmatch("".join(cells)):
            return np.array(list(map(float, cells))), {}
    except (TypeError, ValueError):
        pass
    numbers, doubts = np.full(len(cells), np.nan), {}
    for position, cell in enumerate(cells):
        try:
            numbers[position] = read_number(cell, mark)
        except ValueError as doubt:
            doubts[position] = str(doubt)
    return numbers, doubts
