"""The add-in and live.xlsm: their VBA read back, linted, and run from cells in LibreOffice."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from oletools.olevba import VBA_Parser

from workbooks.live import INPUTS, STUDY, live_bytes
from xl_addin import api, udfs
from xl_addin.addin import installer, vba

from ..engines import SOFFICE, Calculated
from ..support import ROOT, WORKBOOKS, run
from ..workbook_checks import needs_validator, sdk_errors
from .client import Client

LIVE = WORKBOOKS / "live.xlsm"
UNO_PYTHON = shutil.which("python3", path="/usr/bin")
HAS_UNO = (
    SOFFICE and UNO_PYTHON and subprocess.run([UNO_PYTHON, "-c", "import uno"], capture_output=True).returncode == 0
)
RESERVED = {"type", "input", "case", "width", "name", "line", "load", "len", "string", "date", "error", "next", "step"}


def source_of(path):
    parser = VBA_Parser(path.name, data=path.read_bytes())
    return {Path(name).stem: code.replace("\r\n", "\n") for _, _, name, code in parser.extract_macros()}


@pytest.fixture(scope="module", params=["add-in", "live.xlsm"])
def built(request, tmp_path_factory):
    if request.param == "live.xlsm":
        return LIVE
    path = tmp_path_factory.mktemp("addin") / "georeduce.xlam"
    path.write_bytes(installer.addin_bytes(r"C:\Python\python.exe"))
    return path


def test_the_vba_reads_back_and_passes_the_linter(built):
    source = source_of(built)
    assert {name: source[name] for name in vba.modules()} == vba.modules()
    assert f'PROJECT_NAME As String = "{vba.PROJECT}"' in source["xlwings"]
    assert f"xlwings64-{udfs.xw.__version__}.dll" in source["xlwings"]
    assert "GetConfigFromSheet(ActiveWorkbook)" not in source["xlwings"]
    only = [word for name in vba.modules() for word in ("--only", name)]
    lint = [sys.executable, "-m", "pyvbaanalysis", "--fail-level", "warning", *only, built]
    done = subprocess.run(lint, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert max(len(line) for text in vba.modules().values() for line in text.splitlines()) < 1024


def test_names_suit_excel_and_vba():
    for function in udfs.DECLARED:
        names = [name.lower() for name in function.arguments]
        assert re.fullmatch("GEO_[A-Z]+", function.name) and len(set(names)) == len(names)
        assert RESERVED.isdisjoint(names)
        assert all(10 < len(text) <= 255 and text.isascii() for text in [function.help, *function.arguments.values()])


def test_our_wrappers_make_the_calls_of_xlwings_own_generator():
    with Client(sys.executable) as call:
        generated, helps = call("generate")
    for function in udfs.DECLARED:
        signature, *_ = lines = vba.wrapper(function).splitlines()
        (invocation,) = re.findall(r"GeoCells\((XLPy.*)\)", "\n".join(lines))
        assert f"{signature}\n" in generated and f"{function.name} = {invocation}\n" in generated
        assert helps.pop(function.name) == [function.help, *function.arguments.values()]
    assert helps == {}


@needs_validator
def test_schema(built):
    assert sdk_errors(built) == ""


def test_live_xlsm_is_current_complete_and_holds_no_path(tmp_path):
    def formulas(path):
        cells = (cell for sheet in openpyxl.load_workbook(path) for row in sheet.iter_rows() for cell in row)
        return [getattr(cell.value, "text", cell.value) for cell in cells if cell.data_type == "f"]

    (tmp_path / "again.xlsm").write_bytes(live_bytes())
    assert formulas(LIVE) == formulas(tmp_path / "again.xlsm")
    assert all(any(f"{function.name}(" in text for text in formulas(LIVE)) for function in udfs.DECLARED)
    stored = Calculated(LIVE)
    assert stored["out_self_check"] == "PASS"
    assert stored.cell("Study", 10, 7) == pytest.approx(udfs.GEO_FIT(STUDY, INPUTS)[0][1], rel=1e-6)
    assert dict(stored.book[vba.SETTINGS_SHEET].values) == vba.SETTINGS
    with ZipFile(LIVE) as archive:
        text = "".join(archive.read(part).decode() for part in archive.namelist() if not part.endswith(".bin"))
    assert not re.search(r"absPath|[A-Z]:\\|/(home|Users|tmp|work)/", text)


@pytest.mark.skipif(not HAS_UNO, reason="LibreOffice with its Python bridge is not installed")
def test_real_cells_in_libreoffice(tmp_path):
    """Cell → our VBA wrapper → xlwings' converters → Python, and back. An edit alone must recalculate."""
    watched = ["Study!G10", "Study!K6", "Study!G17", "Springs!B5", "Model!G5", "Study!H10"]
    checks = [f"Self-check!E{row}" for row in (7, 8, 9, 11, 12)]
    steps = [[{}, checks], [{"Study!G5": "0.25", "Model!D5": "0.25"}, watched], [{"Study!G5": ""}, watched]]
    driver = [
        UNO_PYTHON,
        ROOT / "tests/addin/calc_driver.py",
        SOFFICE,
        sys.executable,
        shutil.copy(LIVE, tmp_path),
        tmp_path,
    ]
    done = subprocess.run(driver, input=json.dumps(steps), capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    checked, edited, blanked = json.loads(done.stdout)
    assert [cell["text"] for cell in checked] == ["PASS"] * 5

    inputs = [["h", 0.25], *INPUTS[1:]]
    k, w = udfs.GEO_FIT(STUDY, inputs)[0][1], udfs.GEO_SOLVE(STUDY, inputs)[1][1]
    assert [cell["value"] for cell in edited[:3]] == pytest.approx([k, w, k], rel=1e-6)
    assert [cell["value"] for cell in edited[3:5]] == pytest.approx([w, k], rel=0.02)  # the misfit; the network
    # LibreOffice shows VBA's CVErr(xlErrNA) by its number, where Excel shows #N/A.
    assert [cell["text"] for cell in blanked[:4]] == ["Error 2042"] * 4
    assert blanked[5]["text"] == "h must be a number, not blank"


def test_install_doctor_and_uninstall_as_on_windows(tmp_path, monkeypatch):
    monkeypatch.setattr(installer, "on_windows", lambda: True)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setenv("APPDATA", str(tmp_path))
    addin = tmp_path / "Microsoft/Excel/XLSTART/georeduce.xlam"
    assert installer.doctor()[-1] == (False, f"There is no add-in at {addin}. Run: georeduce addin install")
    assert installer.install() == installer.install() == addin
    assert sys.executable in installer.settings_path().read_text(encoding="locale")
    assert [good for good, _ in installer.doctor()[:3]] == [True] * 3
    addin.write_bytes(installer.addin_bytes("other.exe"))
    assert "starts other.exe" in installer.doctor()[1][1]
    assert installer.uninstall() == [addin, installer.settings_path()] and installer.uninstall() == []

    addin.write_bytes(b"someone else's")
    for action in (installer.install, installer.uninstall):
        with pytest.raises(api.GeoreduceError):
            action()
    assert addin.read_bytes() == b"someone else's"


@pytest.mark.parametrize("command", ["install", "uninstall", "doctor"])
def test_elsewhere_the_commands_say_what_works(command, monkeypatch):
    monkeypatch.setattr(installer, "on_windows", lambda: False)
    try:
        said = str(getattr(installer, command)())
    except api.GeoreduceError as error:
        said = str(error)
    assert "need Excel on Windows" in said and run("addin", command, "--help").returncode == 0
