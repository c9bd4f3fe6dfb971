"""Every function, through xlwings' real Windows converters."""

import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from georeduce_core.surrogate import training
from xl_addin import api, udfs
from xl_addin.addin.macros import export_sheet
from xl_addin.cells.flat_model import model_from_cells, model_to_cells
from xl_addin.cells.study_block import study_from_cells

from ..support import ROOT, WORKBOOKS, ranged, run, study
from ..validation.paper_cases import CASES, POINTS
from .client import ERRORS, MISSING, Client

NA = "#N/A"
INPUTS = [["h", 0.2], ["h_1", 1.5], ["E_1", 125.0], ["E_2", 125.0]]
BLOCK = [
    ["Slab"], ["width", 8.0], ["thickness", "h", 0.15, 0.25], ["modulus", 32000.0], ["poisson", 0.2],
    ["Load"], ["width", 0.3], ["pressure", 700.0],
    ["Layer 1"], ["thickness", 3.0], ["modulus", 100.0], ["poisson", 0.25],
    ["Layer 2"], ["thickness", 2.0], ["modulus", "E_2", 50.0, 200.0], ["poisson", 0.3],
    ["Reduced"], ["model", "winkler"], ["points", 0.0, 1.0, 2.0],
]  # fmt: skip
STUDY = study(
    slab={"thickness": ranged("h", 0.15, 0.25)},
    layers=[(3, 100, 0.25), (2, ranged("E_2", 50, 200), 0.3)],
    reduced={"model": "winkler", "points": [0, 1, 2]},
)


def square(rows):
    width = max(map(len, rows))
    return [(row + [None] * width)[:width] for row in rows]


def across(rows):
    return [list(column) for column in zip(*square(rows), strict=True)]


def column(values):
    return [[float(value)] for value in values]


def refusal(result):
    """The sentence of a result that holds no number and no blank."""
    cells = [cell for row in result for cell in row]
    assert NA in cells and all(isinstance(cell, str) and 0 < len(cell) <= 255 for cell in cells)
    assert not any("Traceback" in cell or "\n" in cell or "fault of its own" in cell for cell in cells)
    return max(cells, key=len)


@pytest.fixture(scope="module")
def call():
    with Client(sys.executable) as client:
        yield client


@pytest.fixture(scope="module")
def model_range(call):
    return call("GEO_TRAIN", square(BLOCK), MISSING)


def test_solve_and_fit(call):
    _, _, parameters, misfit, deflections = CASES[3]
    header, *rows = call("GEO_SOLVE", "Paper-B", INPUTS)
    assert header[-1] == "deflection [mm]" and [row[0] for row in rows] == POINTS
    assert [row[-1] for row in rows] == pytest.approx(deflections, abs=1e-3 * deflections[0])
    fit = call("GEO_FIT", "paper-b", INPUTS)
    assert {name: value for name, value, _ in fit[:3]} == pytest.approx(parameters, rel=5e-3)
    assert fit[3][:2] == ["misfit", pytest.approx(misfit, abs=2e-4)] and fit[1][2] == "MN/m"


@pytest.mark.parametrize(
    "inputs",
    [
        across(INPUTS),
        [*INPUTS, [None, None], ["", None]],
        [["Inputs", None], *([name.swapcase() + " ", value] for name, value in reversed(INPUTS))],
        [
            ["Slab", "h", 200.0, "mm"],
            ["Sand", "h_1 [cm]", 150.0, None],
            [None, "E_1", 125.0, "from CPT"],
            [None, "E_2", "125", "MPa"],
        ],
    ],
)
def test_messy_inputs(call, inputs):
    assert call("GEO_FIT", "paper-b", inputs) == call("GEO_FIT", "paper-b", INPUTS)


@pytest.mark.parametrize("bad", [None, "", "soft", True, 0.0, *ERRORS.values()])
def test_a_bad_cell_is_never_zero_and_the_result_keeps_its_shape(call, bad):
    for name in ("GEO_FIT", "GEO_SOLVE"):
        result = call(name, "paper-b", [*INPUTS[:3], ["E_2", bad]])
        assert "E_2 must be a number" in refusal(result)
        assert np.shape(result) == np.shape(call(name, "paper-b", INPUTS))
    if bad != 0:
        assert "G must be a number" in refusal(call("GEO_REDUCED", 0.0, 30.0, bad, 20.0, 8.0, 0.3, 700.0, MISSING))
        block = square([*BLOCK[:11], ["poisson", bad], *BLOCK[12:]])
        assert "layers[1].poisson" in refusal(call("GEO_TRAIN", block, MISSING))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("paper-b", [*INPUTS, ["pressure", 500.0]]), '"pressure" is not an input'),
        (("paper-b", [*across(INPUTS), [0.2, 1.5, 60.0, 60.0]]), "one case"),
        (("paper-b", [*INPUTS, ["H", 0.21]]), "h is given twice"),
        (("paper-b", MISSING), "a value is missing"),
        (("paper-z", INPUTS), "paper-a, paper-b"),
        ((None, INPUTS), "not blank"),
    ],
)
def test_refusals(call, arguments, message):
    assert message in refusal(call("GEO_FIT", *arguments))


FLAT = [
    ["Car park, level 1"], ["Key", "Value"],
    ["slab.width", 8.0, "m"], ["Slab thickness [mm]", "h", 150.0, 250.0], ["slab E", 32.0, "GPa"],
    ["slab ν", 0.2, "typical"],
    ["load width", 30.0, "cm"], ["LOAD PRESSURE", 700.0], [None],
    ["Layers", "thickness [m]", "E [MPa]", "nu"], ["Sand", 3.0, 100.0, 0.25], ["Clay", 2.0, "E_2: 50 to 200", 0.3],
    ["Model", "Winkler"], ["points", 0.0, 1.0, 2.0, "m"],
]  # fmt: skip


@pytest.mark.parametrize("block", [square(BLOCK), across(BLOCK), square(FLAT), [[None, *row] for row in square(FLAT)]])
def test_study_blocks(block):
    assert study_from_cells(block) == STUDY


@pytest.mark.parametrize(
    ("row", "cells", "message"),
    [
        (1, ["widht", 8.0], "unknown key widht = 8"),
        (1, ["width", -8.0], "slab.width: -8 is not allowed"),
        (1, ["width", 4.0, 8.0], "its name, min and max"),
        (1, ["width", 8.0, "kPa"], "cannot be converted to m"),
        (2, ["thickness", "h", None, 0.25], "slab.thickness"),
        (12, ["Layer 1"], "given twice"),
        (12, ["Layer 3"], "not 1, 3"),
        (18, ["points", 0.0, None, 1.0, 2.0], "not blank"),
        (18, ["points", 0.0, 1.0, 2.0, "#REF!"], "#REF!"),
    ],
)
def test_mistakes_in_a_block(call, row, cells, message):
    assert message in refusal(call("GEO_SOLVE", square([*BLOCK[:row], cells, *BLOCK[row + 1 :]]), MISSING))


def test_reduced_and_backfit_are_inverses(call):
    x = [0, 0.5, 1, 2, 3, 4, 5, -1]
    header, *rows = call("GEO_REDUCED", column(x), 30.0, 45.0, 20.0, 8.0, 0.3, 700.0, MISSING)
    assert len(header) == 5 and rows[-1] == [-1, rows[2][1], rows[2][2], -rows[2][3], rows[2][4]]
    for stiffness in (20.0, "Fitted"):
        fit = call("GEO_BACKFIT", [x], column(row[1] for row in rows), stiffness, 8.0, 0.3, 700.0, MISSING, MISSING)
        assert [row[1] for row in fit[:4]] == pytest.approx([30, 45, 20, 0], abs=1e-4)
    _, centre = call("GEO_REDUCED", 0.0, 40.0, 0.0, 10.0, 100.0, 1.0, 200.0, "line")
    assert centre == pytest.approx([0, 2.5, 50, -100, 100])  # Hetényi, with λ = 1 and P = 200 kN/m
    upward = call("GEO_BACKFIT", [x], column(-row[1] for row in rows), 20.0, 8.0, 0.3, 700.0, MISSING, MISSING)
    assert "positive downward" in refusal(upward)


def test_the_model_range_is_the_model_file(model_range, paper_b):
    assert model_range[0][0] == "errors.cases" and model_from_cells(model_range) == api.train(STUDY)
    pasted = [[path, float(f"{v:.15g}") if type(v) in (int, float) else v] for path, v in model_to_cells(paper_b)]
    assert model_from_cells([*pasted, [NA, NA], [None, None]]).networks == paper_b.networks


def test_predict(call, model_range):
    cases = [["Case", "E_2", "H"], ["a", 60.0, 0.2], [None] * 3, ["b", None, 0.2], ["c", 200.0, 0.25], [None] * 3]
    result = call("GEO_PREDICT", model_range, cases)
    assert [row[3].split(" must")[0] for row in result] == ["status", "OK", "no case here", "E_2", "OK"]
    assert result[1][0] == pytest.approx(api.solve(STUDY, {"h": 0.2, "E_2": 60}).parameters["k"], rel=5e-3)
    assert result[2][:3] == result[3][:3] == [NA] * 3
    assert call("GEO_PREDICT", model_range, across(cases)) == across(result)
    assert "damaged" in refusal(call("GEO_PREDICT", model_range[:-1], cases))
    assert "no column h" in refusal(call("GEO_PREDICT", model_range, [[0.2, 60.0]]))


def test_a_recalculation_does_not_retrain_and_large_work_names_its_command(monkeypatch, paper_b):
    trainings = []
    monkeypatch.setattr(training, "train", lambda *arguments, **more: trainings.append(1) or paper_b)
    assert udfs.GEO_TRAIN(square(BLOCK), 41.0) == udfs.GEO_TRAIN(across(BLOCK), 41) and trainings == [1]
    layers = [
        ["Layers", "thickness", "modulus", "poisson"],
        *([n + 1.0, 0.5, f"E_{n}: 9 to 20", 0.3] for n in range(9)),
    ]
    assert "georeduce build" in refusal(udfs.GEO_TRAIN(square([*BLOCK[:8], *layers, *BLOCK[16:]])))
    assert trainings == [1]


CELL = st.sampled_from(
    [None, 0.0, 0.2, -1.0, 1e300, True, "h", "E_1", "Slab", "Layers", "width", "points", "a: 1 to 2", "#N/A"]
)
RANGES = st.one_of(
    CELL, st.just("paper-a"), st.lists(st.lists(CELL, min_size=1, max_size=3), min_size=1, max_size=4).map(square)
)


@given(st.data())
def test_no_junk_gets_past_the_guards(data):
    for declared in udfs.DECLARED:
        arguments = [data.draw(RANGES) for _ in declared.arguments]
        if arguments[0] != "paper-a" or not declared.slow:
            refusal(getattr(udfs, declared.name)(*arguments))


def test_the_functions_need_no_threads_processes_or_command_line_packages():
    code = """
import os, subprocess, sys, threading
sys.modules.update(typer=None, rich=None, xlwings=None, click=None)
from xl_addin.cells import functions
from georeduce_core.surrogate import training
threading.Thread.start = subprocess.Popen.__init__ = os.fork = None
print(functions.model_table("paper-a", None)[0][0], functions.fit_table("paper-a", [["h", 0.2], ["E_1", 99]])[0][0])
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split() == ["errors.cases", "k"]


def saved_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in [["Job 12"], [], *rows]:
            sheet.append([None, *row])
    book.save(path)
    return path


def test_build_from_a_saved_workbook(tmp_path, model_range):
    gappy = [*BLOCK[:12], [], [], [], *BLOCK[12:], [], ["Checked by", "AB"]]
    assert api.as_study(saved_workbook(tmp_path / "block.xlsx", Study=gappy)) == STUDY
    assert run("build", tmp_path / "block.xlsx", "-o", tmp_path / "a.xlsx").returncode == 0
    assert api.load_model(tmp_path / "a.json").study == STUDY

    trained = saved_workbook(tmp_path / "trained.xlsx", Study=BLOCK, Model=model_range)
    assert api.build(trained, tmp_path / "b.xlsx", seed=99).networks == model_from_cells(model_range).networks
    stale = saved_workbook(tmp_path / "stale.xlsx", Study=[BLOCK[0], ["width", 9], *BLOCK[2:]], Model=model_range)
    assert "was not trained on the study" in export_sheet(str(stale), str(tmp_path / "c.xlsx"))
    assert not (tmp_path / "c.xlsx").exists()
    with pytest.raises(api.GeoreduceError, match="holds the study itself"):
        api.build(trained, trained, force=True)


def test_the_macro_exports_the_weights_in_live_xlsm(tmp_path):
    assert export_sheet(str(WORKBOOKS / "live.xlsm"), str(tmp_path / "out.xlsx")).startswith("Wrote out.xlsx")
    stored = dict(row[:2] for row in openpyxl.load_workbook(WORKBOOKS / "live.xlsm", data_only=True)["Model"].values)
    weight = api.load_model(tmp_path / "out.json").networks.ann_1.hidden.weights[1][0]
    assert weight == stored["networks.ann_1.hidden.weights.2.1"]
