"""Where a calculation's named steps go: down a list, or across the columns of a table."""

from xlsxwriter.utility import xl_col_to_name

from georeduce_core.symbolic import Value

from .formula import ROW, Formula
from .page import Page


class Listing:
    """A step a row: its label in column A, its formula in column B. A repeated step reuses its cell."""

    def __init__(self, page: Page, row: int, depth: int = 0) -> None:
        self.page, self.row, self.depth = page, row, depth
        self._known: dict[str, Formula] = {}

    def store(self, label: str, formula: Formula) -> Formula:
        if formula.text not in self._known:
            cell = self.add(label, formula)
            self._known[formula.text] = self._known[cell.text] = cell
        return self._known[formula.text]

    def add(self, label: str, value: Value, style: str = "") -> Formula:
        self.page.put(self.row, 0, label)
        self.page.put(self.row, 1, value, style)
        self.row += 1
        return Formula(self.page.address(self.row - 1, 1), self)

    def section(self, title: str) -> None:
        self.page.line(self.row + 1, [title, None], "section")
        self.row += 2


class Table:
    """A step a column, with the same formula in every row, so that rows can be filled down."""

    depth = 2

    def __init__(self, page: Page, header: int, rows: int, first_step: int) -> None:
        self.page, self.header, self.next = page, header, first_step
        self.rows = range(header + 1, header + 1 + rows)
        self._known: dict[str, Formula] = {}

    def store(self, label: str, formula: Formula) -> Formula:
        if formula.text not in self._known:
            cell = self.fill(self.next, label, formula, "grey")
            self._known[formula.text] = self._known[cell.text] = cell
            self.next += 1
        return self._known[formula.text]

    def fill(self, column: int, label: str, values: Value | list[Value], style: str = "") -> Formula:
        """Write a column from one formula, or from a value for each of its first rows."""
        self.page.put(self.header, column, label, f"head right {style if style in ('grey', 'indent') else ''}")
        each = values if isinstance(values, list) else [values] * len(self.rows)
        for row, value in zip(self.rows, each, strict=False):
            self.page.put(row, column, value, style)
        return self.cell(column)

    def cell(self, column: int) -> Formula:
        return Formula(f"${xl_col_to_name(column)}{ROW}", self)

    def span(self, column: int, rows: slice = slice(None)) -> str:
        chosen = self.rows[rows]
        return self.page.address(chosen[0], column, (chosen[-1], column))
