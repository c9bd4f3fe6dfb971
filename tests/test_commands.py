import json
import subprocess
import sys

import pytest

from xl_addin import api
from xl_addin.files import save

from .engines import Calculated
from .support import ROOT, WORKBOOKS, run

MODEL = WORKBOOKS / "paper-a.json"


def test_from_a_new_study_to_predictions(tmp_path):
    study, workbook, cases = tmp_path / "slab.toml", tmp_path / "slab.xlsx", tmp_path / "cases.csv"
    assert run("new", study).returncode == 0 and "# Layers from the top down" in study.read_text(encoding="utf-8")
    built = run("build", study, "-o", workbook)
    assert built.returncode == 0 and "fresh cases" in built.stdout and "Finite elements" in built.stderr
    assert run("export", tmp_path / "slab.json", "-o", tmp_path / "again.xlsx").returncode == 0
    assert (tmp_path / "again.xlsx").read_bytes() == workbook.read_bytes()

    solved = json.loads(
        run("solve", study, "--set", "h=0,2", "E_1=125", "--set", "h_2=6.5", "e_2=125", "--json").stdout
    )
    assert Calculated(workbook)["out_k"] == pytest.approx(solved["parameters"]["k"], rel=0.005)
    cases.write_text("h,E_1,h_2,E_2\n0.2,125,6.5,125\n9,1,1,1\n", encoding="utf-8")
    predicted = run("predict", tmp_path / "slab.json", cases)
    assert float(predicted.stdout.splitlines()[1].split(",")[4]) == pytest.approx(Calculated(workbook)["out_k"])
    assert predicted.returncode == 0 and "1 of 2 rows answered" in predicted.stderr


def test_solve_prints_the_points_and_the_misfit():
    text = run("solve", "paper-a", "--set", "h=0.2", "--set", "E_1=125").stdout
    assert text.count("not fitted") == 4 and "misfit      2.08%" in text and "only as a set" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "nowhere", "-o", "x.xlsx"], "neither a file nor a built-in study"),
        (["build", "paper-a", "-o", "x.xls"], "must end in .xlsx"),
        (["build", "paper-a", "-o", "no/such/x.xlsx"], "does not exist"),
        (["build", MODEL, "-o", "x.xlsx"], "not valid TOML"),
        (["solve", "paper-a", "--set", "h=0.2"], "E_1 must be a number from 50 to 200 MPa"),
        (["solve", "paper-a", "--set", "h=20cm"], "without a unit"),
        (["predict", WORKBOOKS / "paper-a.xlsx", "x.csv"], "is not a model"),
        (["predict", MODEL, "missing.csv"], "cannot read missing.csv"),
        (["predict", MODEL, "."], "cannot read"),
    ],
)
def test_a_mistake_gives_one_message(arguments, message, tmp_path):
    done = run(*arguments, cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr
    assert "Traceback" not in done.stderr and done.stdout == "" and list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("existing", ["out.xlsx", "out.json"])
def test_existing_files_are_replaced_only_when_asked(existing, tmp_path):
    (tmp_path / existing).write_bytes(b"my work")
    with pytest.raises(api.GeoreduceError, match="--force"):
        api.build("paper-a", tmp_path / "out.xlsx")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"my work"]


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_old_files_whole(failure, paper_b, tmp_path, monkeypatch):
    for name in ("out.xlsx", "out.json"):
        (tmp_path / name).write_bytes(b"my work")

    def half_written():
        yield b"{"
        raise failure

    with pytest.raises((KeyboardInterrupt, api.GeoreduceError)):
        save({tmp_path / "out.xlsx": b"new", tmp_path / "out.json": half_written()}, force=True)
    monkeypatch.setattr(api, "train", lambda *arguments: paper_b)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"my work"] * 2
    api.build("paper-b", tmp_path / "out.xlsx", force=True)
    assert api.load_model(tmp_path / "out.json") == paper_b


@pytest.mark.parametrize(
    "command",
    [
        [],
        ["new"],
        ["build"],
        ["export"],
        ["solve"],
        ["predict"],
        ["addin"],
        ["sample"],
        ["cases"],
        ["report"],
        ["site"],
    ],
)
def test_help_has_examples(command):
    assert f"  georeduce {' '.join(command)}" in run(*command, "--help").stdout.split("Examples:")[1]


@pytest.mark.parametrize(
    ("module", "heavy"), [("xl_addin.cli", "numpy pydantic"), ("xl_addin.api", "scipy sklearn pint")]
)
def test_start_up_loads_nothing_heavy(module, heavy):
    code = f"import sys, {module}; print(*set({heavy.split()}) & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == ""
