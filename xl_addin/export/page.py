"""One worksheet being written: styles by name, text that stays text, and formulas with their values."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from georeduce_core.errors import ModelError
from georeduce_core.symbolic import Value

from .formula import ROW, Formula

NAVY, RUST, GREEN, GREY = "#1F3864", "#C55A11", "#2E8B57", "#595959"
MAX_LENGTH, MAX_NESTING, MAX_LITERAL = 8192, 64, 255

STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 15, "font_color": NAVY},
    "section": {"bold": True, "font_color": "white", "bg_color": NAVY},
    "head": {"bold": True, "bottom": 1, "text_wrap": True, "valign": "bottom"},
    "bold": {"bold": True},
    "note": {"font_color": GREY, "font_size": 9},
    "grey": {"font_color": GREY},
    "wrap": {"text_wrap": True, "valign": "top"},
    "input": {"bg_color": "#FFF2CC", "font_color": "#0000C0", "border": 1, "border_color": "#BFBFBF"},
    "result": {"bold": True, "bg_color": "#DDEBF7"},
    "caution": {"bold": True, "font_color": "#9C4308"},
    "left": {"align": "left"},
    "centre": {"align": "center"},
    "right": {"align": "right"},
    "indent": {"align": "left", "indent": 1},
    "rule": {"bottom": 4},
    "0": {"num_format": "0"},
    "0.000": {"num_format": "0.000"},
    "0.00": {"num_format": "0.00"},
    "0%": {"num_format": "0%"},
    "figures": {"num_format": "[>=100]0;[>=10]0.0;0.000"},
    "%": {"num_format": "0.00%"},
    "fine%": {"num_format": "0.0000%"},
    "tiny": {"num_format": "0.0E+00"},
    "load": {"font_color": RUST, "bold": True},
    "slab": {"bg_color": "#BFBFBF", "border": 1},
    "soil0": {"bg_color": "#EAD9B8", "top": 1},
    "soil1": {"bg_color": "#D9C093", "top": 1},
    "base": {"bg_color": GREY, "font_color": "white", "top": 2},
}

Values = Callable[[str, int, int], Any]
"""The calculated value of a sheet's cell, by row and column from 0."""


def beyond_limits(formula: str) -> str:
    """Which of Excel's limits a formula breaks, if any. Excel would drop it and call the file damaged."""
    literal = r'"(?:[^"]|"")*"'
    if len(formula) > MAX_LENGTH:
        return f"{MAX_LENGTH} characters"
    if any(len(text) - 2 > MAX_LITERAL for text in re.findall(literal, formula)):
        return f"{MAX_LITERAL} characters of text"
    brackets = re.findall(r"[()]", re.sub(literal, "", formula))
    if max(accumulate(1 if b == "(" else -1 for b in brackets), default=0) > MAX_NESTING:
        return f"{MAX_NESTING} levels"
    return ""


class Book:
    def __init__(self, workbook: Workbook, values: Values | None, footer: str) -> None:
        self.workbook, self.values, self.footer = workbook, values, footer
        self._formats: dict[str, Any] = {}

    def format(self, styles: str) -> Any:
        """The named `STYLES`, separated by spaces, laid over one another."""
        if styles not in self._formats:
            merged = {"valign": "vcenter"} | {k: v for name in styles.split() for k, v in STYLES[name].items()}
            self._formats[styles] = self.workbook.add_format(merged)
        return self._formats[styles]


class Page:
    def __init__(self, book: Book, name: str, landscape: bool = False) -> None:
        self.book, self.name = book, name
        self.sheet = book.workbook.add_worksheet(name)
        self.prefix = f"{name}!" if name.isalpha() else f"'{name}'!"
        self.sheet.hide_gridlines(2)
        self.sheet.set_paper(9)
        self.sheet.set_margins(0.6, 0.5, 0.5, 0.7)
        self.sheet.set_footer(f"&L&8{book.footer}&R&8&F, &A, page &P")
        self.sheet.fit_to_pages(1, 0)
        if landscape:
            self.sheet.set_landscape()

    def widths(self, *widths: float) -> None:
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)

    def address(self, row: int, column: int, to: tuple[int, int] | None = None) -> str:
        """An absolute reference to a cell or a range, good on any sheet."""
        corners = [(row, column), *([to] if to else [])]
        return self.prefix + ":".join(xl_rowcol_to_cell(*corner, True, True) for corner in corners)

    def define(self, name: str, row: int, column: int) -> None:
        self.book.workbook.define_name(name, f"={self.address(row, column)}")

    def put(self, row: int, column: int, value: Value, style: str = "", across: int = 1, down: int = 1) -> None:
        """A string is always text and a `Formula` a formula; None leaves a styled blank."""
        if isinstance(value, Formula):
            self.formula(row, column, value.text, style, across, down)
            return
        cell_format = self._prepare(row, column, style, across, down)
        if isinstance(value, str) and value:
            self.sheet.write_string(row, column, value, cell_format)
        elif value is None or isinstance(value, str):
            self.sheet.write_blank(row, column, None, cell_format)
        else:
            self.sheet.write_number(row, column, float(value), cell_format)

    def formula(self, row: int, column: int, text: str, style: str = "", across: int = 1, down: int = 1) -> None:
        text = text.replace(ROW, str(row + 1)).replace(self.prefix, "")
        if limit := beyond_limits(text):
            raise ModelError(f"the model needs a formula of more than {limit}, which Excel cannot hold")
        cell_format, value = (
            self._prepare(row, column, style, across, down),
            self.book.values(self.name, row, column) if self.book.values else 0,
        )
        if "MMULT(" in text:  # Without the array flag, Excel may take one element of each range, silently.
            self.sheet.write_array_formula(row, column, row, column, f"{{={text}}}", cell_format, value)
        else:
            self.sheet.write_formula(row, column, f"={text}", cell_format, value)

    def line(self, row: int, values: list[Value], style: str = "", column: int = 0) -> None:
        for offset, value in enumerate(values):
            self.put(row, column + offset, value, style)

    def heading(self, title: str, *notes: str) -> int:
        """Returns the first free row."""
        self.put(0, 0, title, "title")
        for row, note in enumerate(notes, 1):
            self.put(row, 0, note, "grey")
        return len(notes) + 2

    def verdict(self, first: int, last: int, column: int, good: str) -> None:
        """Colour these cells green where they read `good`, and red where they read anything else."""
        cell = xl_rowcol_to_cell(first, column)
        for test, ink, paper in (
            (f'{cell}="{good}"', "#006100", "#C6EFCE"),
            (f'{cell}<>""', "#9C0006", "#FFC7CE"),
        ):
            look = self.book.workbook.add_format({"font_color": ink, "bg_color": paper})
            rule = {"type": "formula", "criteria": f"={test}", "format": look, "stop_if_true": True}
            self.sheet.conditional_format(first, column, last, column, rule)

    def _prepare(self, row: int, column: int, style: str, across: int, down: int) -> Any:
        cell_format = self.book.format(style)
        if across * down > 1:
            self.sheet.merge_range(row, column, row + down - 1, column + across - 1, "", cell_format)
        return cell_format
