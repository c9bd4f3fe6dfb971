"""The site workbook's Working and Constants sheets: every step of the calculation, in blocks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from xlsxwriter.utility import xl_rowcol_to_cell

from georeduce_core.site.model import SiteModel
from georeduce_core.symbolic import Value

from ..export.formula import Formula
from ..export.page import Page


@dataclass
class _Kind:
    """Rows whose labels differ only in their numbers share their columns, and a heading."""

    heading: int
    columns: dict[str, int] = field(default_factory=dict)


class Blocks:
    """A step labelled `row: column` goes where those meet. A repeated step reuses its cell."""

    depth = 0

    def __init__(self, page: Page, row: int) -> None:
        self.page, self.row = page, row
        self._known: dict[str, Formula] = {}
        self._kinds: dict[str, _Kind] = {}
        self._rows: dict[str, tuple[int, set[str]]] = {}

    def section(self, title: str) -> None:
        self.page.line(self.row + 1, [title, *[None] * 8], "section")
        self.row += 2
        self._kinds, self._rows = {}, {}

    def store(self, label: str, formula: Formula) -> Formula:
        if re.fullmatch(r"\w+![A-Z]+\d+", formula.text):
            return formula
        if formula.text not in self._known:
            self._known[formula.text] = self._put(*self._place(label), formula)
        return self._known[formula.text]

    def line(self, label: str, values: Sequence[Value]) -> tuple[list[Formula], str]:
        """A row of its own. Returns its cells, and their range."""
        row = self._new_row(label)
        return [self._put(row, n, v) for n, v in enumerate(values, 1)], self.page.address(row, 1, (row, len(values)))

    def _put(self, row: int, column: int, value: Value) -> Formula:
        self.page.put(row, column, value)
        return Formula(self.page.prefix + xl_rowcol_to_cell(row, column), self)

    def _new_row(self, label: str) -> int:
        self.page.put(self.row, 0, label)
        self.row += 1
        return self.row - 1

    def _place(self, label: str) -> tuple[int, int]:
        name, _, heading = label.rpartition(": ")
        if not name:
            return self._new_row(label), 1
        shape = re.sub(r"[\d.]+", "", name)
        if shape not in self._kinds:
            self._kinds[shape] = _Kind(self._new_row(""))
        kind = self._kinds[shape]
        if heading not in kind.columns:
            kind.columns[heading] = len(kind.columns) + 1
            self.page.put(kind.heading, kind.columns[heading], heading, "head grey right")
        if name not in self._rows or heading in self._rows[name][1]:
            self._rows[name] = self._new_row(name), set()
        row, used = self._rows[name]
        used.add(heading)
        return row, kind.columns[heading]


class Constants:
    """Both shapes' tables; each product picks one by the shape's cell."""

    def __init__(self, page: Page, model: SiteModel, blocks: Blocks, circle: Formula) -> None:
        self.blocks, self.circle = blocks, circle
        page.widths(34)
        row = page.heading(
            "Constants and network weights", "A row for each output or neuron; a bias is its last entry."
        )
        self.ranges: dict[tuple[str, bool], list[str]] = {}
        self.total, top, widest = 0.0, row, 1
        for is_circle, shape in ((False, model.strip), (True, model.circle)):
            for name, table in shape.tables.items():
                page.put(row, 0, f"{'circle' if is_circle else 'strip'}: {name}", "bold")
                self.ranges[name, is_circle] = []
                for values in table:
                    for column, value in enumerate(values, 1):
                        page.sheet.write_number(row, column, value)
                    self.ranges[name, is_circle].append(page.address(row, 1, (row, len(values))))
                    self.total, widest, row = self.total + sum(values), max(widest, len(values)), row + 1
                row += 1
        self.span = page.address(top, 1, (row, widest))

    def multiply(self, name: str, vector: Sequence[Value]) -> list[Value]:
        _, given = self.blocks.line(f"{name}: inputs", vector)
        products = [
            Formula(
                f"IF({self.circle.text},SUMPRODUCT({given},{disc}),SUMPRODUCT({given},{strip}))".replace("$", ""),
                self.blocks,
            )
            for disc, strip in zip(self.ranges[name, True], self.ranges[name, False], strict=True)
        ]
        return list(self.blocks.line(name, products)[0])
