import re
from dataclasses import replace

import numpy as np
import pytest
from openxml_audit import OpenXmlValidator
from skfem import Basis, BilinearForm, ElementLineHermite, LinearForm, MeshLine, condense, solve

from georeduce_core.site.results import analyse, summary
from workbooks.rebuild import write_site
from xl_addin.site.workbook import AGREEMENT, site_bytes

from .engines import Calculated, each_engine, edited, named_cell, needs_libreoffice, printed_pages
from .support import WORKBOOKS
from .test_site import RACK, TANK, WALL
from .workbook_checks import assert_same_workbook, excel_faults, needs_validator, sdk_errors

SITE = WORKBOOKS / "site.xlsx"
RAFT = replace(TANK, circle=False, width=12, load_width=12)
FOOT, POUND = 0.3048, 4.4482216152605e-6
US = {"ft": FOOT, "in": FOOT / 12, "ksi": 144_000 * POUND / FOOT**2, "ksf": 1000 * POUND / FOOT**2}
US |= {"psf": 1000 * POUND / FOOT**2, "pcf": 1000 * POUND / FOOT**3, "pci": 1728 * POUND / FOOT**3}


def cells_of(book, name):
    ((sheet, address),) = book.defined_names[name].destinations
    return book[sheet][address.replace("$", "")]


def typed(job, target, us=False, layers=None, **changes):
    """The committed workbook, with this job typed over its example."""
    size = US if us else dict.fromkeys(US, 1)
    names = {
        "units": "US" if us else "SI",
        "shape": "Circle" if job.circle else "strip",
        "base": "continues" if job.continues else "rock",
        "thickness": job.thickness / size["in"],
        "modulus": job.modulus / size["ksi"],
        "pressure": job.pressure / size["psf"],
        **{name: getattr(job, name) / size["ft"] for name in ("width", "load_width", "founding_depth", "water_table")},
        **changes,
    }
    rows = layers or [
        [s.thickness / size["ft"], s.modulus / size["ksf"], s.poisson, s.unit_weight / size["pcf"] or None]
        for s in job.strata
    ]

    def paste(book):
        for n, cells in enumerate(cells_of(book, "in_layers")):
            for m, cell in enumerate(cells):
                cell.value = rows[n][m] if n < len(rows) else None
        if len(rows) > 20:
            cells[0].offset(1, 0).value = rows[20][0]

    return edited(SITE, target, {f"in_{name}": value for name, value in names.items()}, paste)


def expected(job):
    found = summary(analyse(job))
    return {
        "settlement": found["settlement_mm"],
        "k_winkler": found["winkler"]["k"],
        "k": found["pasternak"]["k"],
        "G": found["pasternak"]["G"],
        "edge_spring": found["pasternak"]["edge_spring"],
        "moment": found["reference"]["peak_moment"],
        "base_depth": found["base"]["depth_m"],
    }


@each_engine
def test_typed_jobs_agree_with_python(engine, tmp_path):
    many = replace(TANK, strata=[replace(TANK.strata[n % 3], thickness=0.5 + n / 10) for n in range(20)])
    gappy = [[None] * 4, [4, 40, 0.3, None]]
    copies = [typed(WALL, tmp_path / "wall.xlsx", layers=gappy), typed(many, tmp_path / "many.xlsx")]
    wall, layered, rack = engine([*copies, typed(RACK, tmp_path / "rack.xlsx", us=True)])
    for job, sheet in ((WALL, wall), (many, layered)):
        want = expected(job)
        assert {name: sheet[f"out_{name}"] for name in want} == pytest.approx(want, rel=AGREEMENT)
        assert sheet["out_winkler_bending"] == analyse(job).winkler.bending_verdict
        assert (sheet["out_status"], sheet["out_self_check"]) == ("OK", "PASS")
    want = expected(RACK)
    assert rack["out_k"] * US["pci"] == pytest.approx(want["k"], rel=AGREEMENT)
    assert rack["out_settlement"] * 25.4 == pytest.approx(want["settlement"], rel=AGREEMENT)
    assert rack["out_moment"] * 1e6 * POUND == pytest.approx(want["moment"], rel=AGREEMENT)


@each_engine
def test_a_bad_input_gives_a_reason_and_no_number(engine, tmp_path):
    faults = {
        "say rock or continues": {"base": None},
        "Pressure on it: give a number": {"pressure": "high"},
        "1 to 40 m": {"width": 50},
        "layer 2: ": {"layers": [[1, 20, 0.3, 19], [3, None, 0.3, 19]]},
        "layer 1: the modulus": {"layers": [[4, 30000, 0.3, 19]]},
        "20 layers at most": {"layers": [[1, 20, 0.3, 19]] * 21},
    }
    copies = [typed(WALL, tmp_path / f"{n}.xlsx", **change) for n, change in enumerate(faults.values())]
    for message, sheet in zip(faults, engine(copies), strict=True):
        assert message in sheet["out_status"]
        results = [
            name for name in sheet.book.defined_names if re.fullmatch("out_(?!status|self_check|springs).*", name)
        ]
        assert {sheet[name] for name in results} == {"#N/A"}
        assert {sheet.cell("Springs", c.row, c.column) for r in cells_of(sheet.book, "out_springs") for c in r[1:]} == {
            "#N/A"
        }


@each_engine
def test_the_self_check_notices_a_changed_weight(engine, tmp_path):
    def nudge(book):
        book["Constants"]["C60"].value += 0.01

    assert engine([edited(SITE, tmp_path / "nudged.xlsx", edit=nudge)])[0]["out_self_check"] == "FAIL"


def independent_beam(job, rows):
    """Half of a strip by scikit-fem's Hermite elements, from rows of the table, in kN and m."""
    nodes = np.unique(np.round([*np.linspace(0, job.width / 2, 61), job.load_width / 2, *(r[1] for r in rows)], 9))
    basis, stiffness = Basis(MeshLine(nodes), ElementLineHermite()), 1000 * job.modulus * job.thickness**3 / 11.52

    def form(u, v, w):
        k = sum(per_area * ((w.x[0] > start) & (w.x[0] < end)) for start, end, per_area, *_ in rows)
        return stiffness * u.hess[0, 0] * v.hess[0, 0] + rows[0][5] * u.grad[0] * v.grad[0] + k * u * v

    matrix, edge = BilinearForm(form).assemble(basis).tolil(), basis.nodal_dofs[0, -1]
    matrix[edge, edge] += rows[0][6]
    load = LinearForm(lambda v, w: job.pressure * (w.x[0] < job.load_width / 2) * v).assemble(basis)
    w = basis.interpolate(u := solve(*condense(matrix.tocsr(), load, D=basis.nodal_dofs[1, :1])))
    return 1000 * u[0], stiffness * np.abs(w.hess).max()


@pytest.mark.parametrize("job", [WALL, RAFT], ids=["wall", "raft"])
def test_the_table_solved_elsewhere_gives_the_sheets_answer(job, tmp_path):
    (tmp_path / "job.xlsx").write_bytes(site_bytes(job))
    sheet = Calculated(tmp_path / "job.xlsx")
    winkler, pasternak, *zones = ([c.value for c in row[1:]] for row in cells_of(sheet.book, "out_springs"))
    for column, row in ((1, winkler), (2, pasternak)):
        shown = [named_cell(sheet.book, name).offset(0, column).value for name in ("out_settlement", "out_moment")]
        settlement, moment = independent_beam(job, [row])
        assert settlement == pytest.approx(shown[0], rel=1e-4)
        assert moment == pytest.approx(shown[1], abs=0.01 * sheet["out_moment"])  # the sheet's peak is at a node
        assert row[3:5] == pytest.approx([row[2] * sheet["in_spacing"], row[2] * sheet["in_spacing"] ** 2])
    settlement, moment = independent_beam(job, zones)
    assert settlement == pytest.approx(sheet["out_settlement"], rel=0.02)
    assert moment == pytest.approx(sheet["out_moment"], rel=0.1)


def test_the_file_is_current_small_and_within_excels_limits(tmp_path):
    write_site(tmp_path / "again.xlsx")
    assert_same_workbook(SITE, tmp_path / "again.xlsx", values=False)
    stored, again = Calculated(SITE), Calculated(tmp_path / "again.xlsx")
    assert stored["out_G"] == pytest.approx(again["out_G"], rel=AGREEMENT) and stored["out_self_check"] == "PASS"
    assert SITE.stat().st_size < 1_000_000 and excel_faults(SITE) == []
    assert OpenXmlValidator().validate(SITE).errors == []


@needs_validator
def test_open_xml_sdk_schema():
    assert sdk_errors(SITE) == ""


@needs_libreoffice
def test_it_prints_on_one_page(tmp_path):
    assert printed_pages(SITE, tmp_path) == 1
