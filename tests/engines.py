"""Real recalculation of a workbook with changed cells, in ironcalc and in LibreOffice."""

import re
import shutil
import subprocess

import ironcalc
import openpyxl
import pytest

SOFFICE = shutil.which("soffice")
needs_libreoffice = pytest.mark.skipif(not SOFFICE, reason="LibreOffice is not installed")


def named_cell(book, name):
    ((sheet, address),) = book.defined_names[name].destinations
    return book[sheet][address.replace("$", "")]


def edited(source, target, names=(), edit=None):
    """A copy with these named cells set. openpyxl drops every stored value, so nothing stale can pass."""
    book = openpyxl.load_workbook(source)
    for name, value in dict(names).items():
        named_cell(book, name).value = value
    if edit:
        edit(book)
    book.save(target)
    return target


class Calculated:
    """Values by defined name, or by sheet, row and column from 1. An error reads as its text."""

    def __init__(self, path, cell=None):
        self.book = openpyxl.load_workbook(path, data_only=True)
        self.cell = cell or (lambda sheet, row, column: self.book[sheet].cell(row, column).value)

    def __getitem__(self, name):
        place = named_cell(self.book, name)
        return self.cell(place.parent.title, place.row, place.column)


def in_ironcalc(paths):
    def one(path):
        engine = ironcalc.load_from_xlsx(str(path), "en", "UTC")
        engine.evaluate()
        sheets = [sheet["name"] for sheet in engine.get_worksheets_properties()]
        return Calculated(path, lambda sheet, row, column: engine.get_cell_value(sheets.index(sheet), row, column))

    return [one(path) for path in paths]


def convert(paths, kind):
    folder = paths[0].parent / "converted"
    profile = f"-env:UserInstallation={(paths[0].parent / 'profile').as_uri()}"
    command = [SOFFICE, profile, "--headless", "--convert-to", kind, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return [folder / f"{path.stem}.{kind}" for path in paths]


def in_libreoffice(paths):
    return [Calculated(path) for path in convert(paths, "xlsx")]


each_engine = pytest.mark.parametrize("engine", [in_ironcalc, pytest.param(in_libreoffice, marks=needs_libreoffice)])


def printed_pages(path, folder):
    """Of the first sheet, in LibreOffice."""

    def hide_the_rest(book):
        for sheet in book.worksheets[1:]:
            sheet.sheet_state, sheet.print_area = "hidden", None

    (pdf,) = convert([edited(path, folder / "print.xlsx", edit=hide_the_rest)], "pdf")
    return len(re.findall(rb"/Type\s*/Page\b", pdf.read_bytes()))
