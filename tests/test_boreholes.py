"""Layer tables as engineers keep them, and the command that reads them."""

import json
from dataclasses import astuple, replace

import openpyxl
import pytest

from georeduce_core.errors import InputError
from xl_addin import api, udfs
from xl_addin.site.boreholes import NEEDED, boreholes
from xl_addin.tables.table import read_table

from .engines import Calculated
from .support import run

PLAIN = "thickness,modulus,poisson,unit_weight\n1.5,30,0.3,19\n4.5,12,0.25,18\n"
WALL = api.Foundation("strip", 1.5, 0.4, 30000, 0.3, 600, "rock")
OPTIONS = ["--shape", "strip", "--width", 1.5, "--thickness", 0.4, "--modulus", 30000, "--load-width", 0.3]


def saved(folder, text):
    (folder / "layers.csv").write_text(text, encoding="utf-8")
    return folder / "layers.csv"


def read(folder, text):
    return boreholes(read_table(saved(folder, text), NEEDED))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "Borehole log 7\n\nSoil;Depth from [m];Depth to [m];E (kPa);ν;γ\n"
        "Sand;0;1,5;30000;0,3;19\nClay;1,5;6;12000;0,25;18",
        "Depth to,E,nu,gamma,N\n1.5,30,0.3,19,12\n\n6,12,0.25,18,7\n",
        "from,to,E,nu,gamma\n1.5,6,12,0.25,18\n0,1.5,30,0.3,19\n",
        "Thickness [ft],E [ksf],Poisson,Unit weight [pcf]\n4.92126,626.563,0.3,120.9517\n14.76378,250.625,0.25,114.586",
        "THICKNESS,Eoed,POISSON,UNIT WEIGHT\n1.5,40.384615,0.3,19\n4.5,14.4,0.25,18\nTotal,,,\n",
        "thickness,E,poisson,gamma,stresses\n1.5,30,0.3,19,effective\n4.5,12,0.25,18,total\n",
        "thickness,E,Eoed,poisson,gamma\n1.5,30,,0.3,19\n4.5,,14.4,0.25,18\n",
        "thickness,E,poisson,gamma\ncm,MN/m2,-,kN/m3\n150,30,0.3,19\n450,12,0.25,18\n",
        "thickness,E,poisson,gamma,CPT qc [MPa],Location note\n1.5,30,0.3,19,8,north\n4.5,12,0.25,18,2,wet\n",
    ],
)
def test_one_borehole_in_many_spellings(text, tmp_path):
    (strata,) = read(tmp_path, text).values()
    assert [v for s in strata for v in astuple(s)] == pytest.approx([1.5, 30, 0.3, 19, 4.5, 12, 0.25, 18], rel=1e-5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,E,nu\n0,1,30,0.3\n1.2,5,12,0.3", "row 3: there is a gap"),
        ("from,to,E,nu\n0,1,30,0.3\n0.8,5,12,0.3", "row 3: there is an overlap"),
        ("from,to,E,nu\n1,5,30,0.3", "row 2: there is a gap"),
        ("from,to,thickness,E,nu\n0,1,2,30,0.3", "row 2: the thickness, 2 m, disagrees"),
        ("thickness,E,nu\n1,30,0.3\n4,,0.3", "row 3: the modulus is missing"),
        ("thickness,E,nu\n1,30,0.3\n4,10-20,0.3", "row 3: the modulus is missing or no number"),
        ("thickness,E,nu\n1,30000,0.3", "row 2: a modulus of 30000 MPa is implausible"),
        ("thickness,Eoed,nu\n1,30,0.49", "row 2: Eoed is a drained modulus"),
        ("thickness,E,nu\n-1,30,0.3", "row 2: the thickness is -1"),
        ("thickness,E,nu\n1,30,0.5", "row 2: Poisson's ratio is 0.5"),
        ("thickness;E;nu\n1.250;30;0", 'row 2: thickness: "1.250" may mean'),
    ],
)
def test_a_bad_row_is_named(text, message, tmp_path):
    (fault,) = read(tmp_path, text).values()
    assert isinstance(fault, InputError) and message in str(fault)


def test_several_boreholes_give_a_result_and_a_workbook_each(tmp_path):
    book = openpyxl.Workbook()
    rows = [["Site 12"], ["Borehole ID", "thickness", "E", "nu"], ["B/1", 1.5, 30, 0.3], [None, 4.5, 12, 0.25]]
    for row in [*rows, ["B2", 3, None, 0.3], ["B3", 3, 50, 0.3]]:
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    first, second, third = api.site(tmp_path / "log.xlsx", WALL, output=tmp_path / "wall.xlsx")
    assert first | {"borehole": ""} == api.site(saved(tmp_path, PLAIN), WALL)[0]
    assert set(second) == {"borehole", "status"} and "row 5" in second["status"]
    assert sorted(path.name for path in tmp_path.glob("wall*")) == ["wall-B3.xlsx", "wall-B_1.xlsx"]
    assert Calculated(tmp_path / "wall-B3.xlsx")["out_k"] == pytest.approx(third["pasternak"]["k"], rel=1e-4)
    with pytest.raises(api.GeoreduceError, match="--force"):
        api.site(tmp_path / "log.xlsx", WALL, output=tmp_path / "wall.xlsx")


def test_the_command_and_the_function_agree(tmp_path):
    table = saved(tmp_path, PLAIN)
    command = ["site", table, *OPTIONS, "--pressure", 600, "--base", "continues", "--water-table", 2]
    learned, live = (json.loads(run(*command, "--json", *extra).stdout) for extra in ([], ["--live"]))
    assert learned["settlement_mm"] == pytest.approx(live["settlement_mm"], rel=0.005)
    assert {"k", "G", "misfit"} <= set(learned["pasternak"]) and {"k", "misfit"} <= set(learned["winkler"])
    assert "hold only as a set" in run(*command).stdout

    cells = [PLAIN.split()[0].split(","), [1.5, 30.0, 0.3, 19.0], [4.5, 12.0, 0.25, 18.0], [None] * 4]
    found = udfs.GEO_SITE(cells, "Strip", 1.5, 0.4, 30000.0, 0.3, 600.0, "continues", None, 2.0)
    assert {row[0]: row[1] for row in found}["Pasternak G"] == live["pasternak"]["G"]
    failed = udfs.GEO_SITE(cells, "strip", 1.5, 0.4, 30000.0, 0.3, 600.0, [[None]])
    assert "rock or continues" in failed[1][1] and [row[1] for row in failed[2:]] == ["#N/A"] * (len(found) - 2)


def test_what_lies_below_has_no_default(tmp_path):
    done = run("site", saved(tmp_path, PLAIN), *OPTIONS, "--pressure", 600)
    assert done.returncode and "--base" in done.stderr


def test_a_last_layer_that_continues_needs_unit_weights(tmp_path):
    table = saved(tmp_path, "thickness,E,nu\n3,30,0.3\n")
    assert api.site(table, WALL)[0]["status"] == "OK"
    assert "layer 1: the unit weight" in api.site(table, replace(WALL, base="continues"))[0]["status"]


def test_outside_the_networks_range_only_finite_elements_answer(tmp_path):
    table = saved(tmp_path, "thickness,E,nu\n3,900,0.3\n")
    command = ["site", table, *OPTIONS, "--pressure", 600, "--base", "rock", "--json"]
    refused = run(*command)
    assert (refused.returncode, refused.stdout) == (1, "") and "1 to 500 MPa" in refused.stderr
    assert json.loads(run(*command, "--live").stdout)["winkler"]["k"] > 100
