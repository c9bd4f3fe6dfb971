"""The VBA project: xlwings' own module, a wrapper for each function, and our macros.

The wrappers make the call that xlwings' generator would write, which runs only on Windows. They add what it
lacks: real #N/A values.
"""

import re
from importlib.resources import as_file, files
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from pyopenvba import ExcelFile

from .. import udfs
from ..export.formula import quoted
from ..export.page import Book, Page

PROJECT = "georeduce"
"""Names the settings sheet and the user's settings file, and keeps both apart from xlwings' own."""

SETTINGS_SHEET = f"{PROJECT}.conf"
SETTINGS = {"UDF Modules": udfs.__name__, "ADD_WORKBOOK_TO_PYTHONPATH": "false"}
"""The second keeps a stray .py file beside a workbook from being imported in place of ours."""


def wrapper(function: udfs.Declared) -> str:
    name, shape = function.name, function.failure("")
    parameters = ", ".join(f"Optional {a}" if a in function.optional else a for a in function.arguments)
    arguments = f'"{udfs.__name__}", "{name}", Array({", ".join(function.arguments)}), ThisWorkbook, Application.Caller'
    fail = f"{name} = GeoFailure({len(shape)}, {len(shape[0])}, "
    wizard = [
        "    If GeoInWizard() Then",
        f'        {fail}"Not run while a dialog is open: press Ctrl+Alt+F9.")',
        "        Exit Function",
        "    End If",
    ]
    lines = [
        f"Function {name}({parameters})",
        "    On Error GoTo failed",
        *(wizard if function.slow else []),
        f"    {name} = GeoCells(XLPy.CallUDF({arguments}))",
        "    Exit Function",
        "failed:",
        f'    {fail}"Python did not answer. Run: georeduce addin doctor")',
        "End Function",
    ]
    return "\n".join(lines) + "\n"


def _registration(function: udfs.Declared) -> str:
    helps = ", _\n        ".join(map(quoted, function.arguments.values()))
    return (
        f'    Application.MacroOptions Macro:="{function.name}", Category:="{udfs.CATEGORY}", _\n'
        f"        Description:={quoted(function.help)}, _\n        ArgumentDescriptions:=Array({helps})\n"
    )


def modules() -> dict[str, str]:
    """Our own modules' source, by name."""
    support, macros = (files(__package__).joinpath(f"{n}.bas").read_text("ascii") for n in ("support", "macros"))
    registrations = "".join(map(_registration, udfs.DECLARED))
    head = 'Attribute VB_Name = "georeduce_functions"\nOption Explicit\n'
    return {
        "georeduce_support": f"{support}\nPublic Sub GeoRegisterHelp()\n{registrations}End Sub\n",
        "georeduce_macros": macros,
        "georeduce_functions": "\n".join([head, *map(wrapper, udfs.DECLARED)]),
    }


def project_bytes() -> bytes:
    """From xlwings' standalone template, which reads its settings from its own file only. (Its add-in template
    would let any open workbook name the program to run.)"""
    with as_file(files("xlwings") / "quickstart_standalone.xlsm") as template, TemporaryDirectory() as folder:
        with ExcelFile(template) as book:
            core = book.get_module("xlwings").replace(
                'PROJECT_NAME As String = "xlwings"', f'PROJECT_NAME As String = "{PROJECT}"'
            )
            book.set_module("xlwings", re.sub(r"(?s)Function sql\(.*?End Function", "", core))
            book.vba_project().delete_module("Module1")
            for name, source in modules().items():
                book.vba_project().add_module(name, source.replace("\n", "\r\n"))
            book.save(Path(folder, "project.xlsm"))
        with ZipFile(Path(folder, "project.xlsm")) as archive:
            return archive.read("xl/vbaProject.bin")


def add_project(book: Book, interpreter: str | None = None) -> None:
    """Add the settings sheet and the VBA. Without an interpreter, the user's settings file names it."""
    page = Page(book, SETTINGS_SHEET)
    page.widths(32, 60)
    for row, setting in enumerate((SETTINGS | ({"Interpreter_Win": interpreter} if interpreter else {})).items()):
        page.line(row, list(setting))
    if book.values is not None:
        book.workbook.add_vba_project(BytesIO(project_bytes()), is_stream=True)
