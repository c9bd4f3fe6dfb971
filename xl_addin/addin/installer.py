"""Build the add-in for the running Python, put it where Excel loads it, remove it, and check it."""

import locale
import os
import sys
from importlib.metadata import version
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import openpyxl
from pyopenvba import ExcelFile

from georeduce_core import __version__
from georeduce_core.errors import OutputError

from .. import udfs
from ..export.page import Book, Page
from ..export.stored_values import written
from ..files import check_free, save
from .vba import PROJECT, SETTINGS_SHEET, add_project, modules

WORKBOOK, ADDIN = b"excel.sheet.macroEnabled.main", b"excel.addin.macroEnabled.main"
"""An add-in is a macro-enabled workbook with another content type."""

ELSEWHERE = (
    "The worksheet functions need Excel on Windows, since xlwings offers them nowhere else. Here, the georeduce "
    "commands and the Python API work, and the workbooks that build writes need no add-in."
)


def on_windows() -> bool:
    return sys.platform == "win32"


def addin_path(folder: Path | None) -> Path:
    if folder is None and not on_windows():
        raise OutputError(ELSEWHERE)
    roaming = Path(os.environ.get("APPDATA", Path.home() / "AppData" / "Roaming"))
    return (folder or roaming / "Microsoft" / "Excel" / "XLSTART") / f"{PROJECT}.xlam"


def settings_path() -> Path:
    """Where a standalone workbook, which holds no path, learns which Python to start."""
    return Path.home() / f".{PROJECT}" / f"{PROJECT}.conf"


def addin_bytes(interpreter: str) -> bytes:
    def write(book: Book) -> None:
        Page(book, "About").put(0, 0, f"georeduce {__version__} add-in")
        add_project(book, interpreter)

    return _retyped(written(write, "georeduce", "", lambda *cell: 0), WORKBOOK, ADDIN)


def _retyped(package: bytes, old: bytes, new: bytes) -> bytes:
    output = BytesIO()
    with ZipFile(BytesIO(package)) as source, ZipFile(output, "w", ZIP_DEFLATED) as target:
        for part in source.infolist():
            target.writestr(part, source.read(part).replace(old, new))
    return output.getvalue()


def _interpreter_of(addin: Path) -> str | None:
    """None unless the file is an add-in of ours."""
    try:
        sheet = openpyxl.load_workbook(BytesIO(_retyped(addin.read_bytes(), ADDIN, WORKBOOK)))[SETTINGS_SHEET]
    except (OSError, BadZipFile, KeyError):
        return None
    return dict(row[:2] for row in sheet.values).get("Interpreter_Win")


def install(folder: Path | None = None, force: bool = False) -> Path:
    """An earlier add-in of ours is replaced; any other file of that name only with `force`."""
    addin, settings = addin_path(folder), settings_path()
    contents = {addin: addin_bytes(sys.executable)}
    try:
        if on_windows():
            kept = settings.read_text(encoding="locale").splitlines() if settings.exists() else []
            lines = [f'"INTERPRETER_WIN","{sys.executable}"', *(s for s in kept if "INTERPRETER_WIN" not in s.upper())]
            contents[settings] = "".join(f"{line}\r\n" for line in lines).encode(
                locale.getencoding()
            )  # as VBA reads it
        for path in contents:
            path.parent.mkdir(parents=True, exist_ok=True)
    except (OSError, UnicodeError) as error:
        raise OutputError(f"cannot install the add-in: {error}") from None
    check_free([addin], force or _interpreter_of(addin) is not None)
    save(contents, force=True)
    return addin


def uninstall(folder: Path | None = None) -> list[Path]:
    addin = addin_path(folder)
    if addin.exists() and _interpreter_of(addin) is None:
        raise OutputError(f"{addin} is not georeduce's add-in, so it is left alone")
    found = [path for path in (addin, settings_path()) if path.exists()]
    for path in found:
        try:
            path.unlink()
        except OSError as error:
            raise OutputError(f"cannot remove {path}: {error.strerror}; close Excel first") from None
    return found


def doctor(folder: Path | None = None) -> list[tuple[bool, str]]:
    """Each finding: whether all is well, and a sentence."""
    fit = udfs.GEO_FIT("starter", [["h", 0.2], ["E_1", 100], ["h_2", 5], ["E_2", 100]])
    solves = isinstance(fit[0][1], float)
    findings = [(solves, f"The solver runs in {sys.executable}" if solves else f"The solver fails: {fit[0][2]}")]
    if not on_windows() and folder is None:
        return [*findings, (True, ELSEWHERE)]
    addin, again = addin_path(folder), "Run: georeduce addin install"
    interpreter = _interpreter_of(addin)
    if interpreter is None:
        return [*findings, (False, f"There is no add-in at {addin}. {again}")]
    with ExcelFile(addin) as book:
        source = {name: book.get_module(name).replace("\r\n", "\n") for name in book.module_names()}
    dll = f"xlwings64-{version('xlwings')}.dll"
    current = dll in source["xlwings"] and all(source.get(name) == text for name, text in modules().items())
    python = Path(sys.executable)
    checks = [
        (interpreter == sys.executable, "The add-in starts this Python", f"The add-in starts {interpreter}. {again}"),
        (current, "The add-in matches this georeduce and xlwings", f"The add-in is of another version. {again}"),
        (find_spec("win32api") is not None, "pywin32 is installed", "pywin32 is missing. Run: pip install pywin32"),
        (
            any((place / dll).exists() for place in python.parents[:2]),
            f"{dll} is beside Python",
            f"{dll} is not beside {python}. Install georeduce in a virtual environment, not with --user",
        ),
    ]
    return [*findings, *((good, yes if good else no) for good, yes, no in checks)]
