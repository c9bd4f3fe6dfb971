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


def _clean(text: str) -> str:
    return text.strip().replace("−", "-")


def decimal_mark(cells: Iterable[Any], separator: str | None) -> str | None:
    """The mark that these cells' numbers use, where they or the file's separator show it."""
    texts = [cell for cell in cells if isinstance(cell, str)]

    def shown(mark: str, other: str) -> bool:
        marked = (_clean(text) for text in texts if mark in text)
        return any(_FORMS[mark].fullmatch(text) and not _FORMS[other].fullmatch(text) for text in marked)

    point, comma = shown(".", ","), shown(",", ".")
    if point == comma:
        return "." if separator == "," and not comma else None
    return "." if point else ","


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
    if all(type(cell) is float for cell in cells):
        return np.array(cells), {}
    try:  # Most columns of text are plain, and need no look at each cell.
        if mark is not None and re.fullmatch(rf"[0-9{mark}eE+\- ]*", "".join(cells)):
            return np.array([float(cell.replace(",", ".")) for cell in cells]), {}
    except (TypeError, ValueError):
        pass
    numbers, doubts = np.full(len(cells), np.nan), {}
    for position, cell in enumerate(cells):
        try:
            numbers[position] = read_number(cell, mark)
        except ValueError as doubt:
            doubts[position] = str(doubt)
    return numbers, doubts
