import re
from zipfile import ZipFile

import ironcalc
import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.formula.translate import Translator
from openpyxl.worksheet.formula import ArrayFormula
from openxml_audit import OpenXmlValidator

from georeduce_core.reduced.fit import misfit
from georeduce_core.reduced.springs import Loading
from georeduce_core.sampling import Samples, corners, plain_random, values_at
from georeduce_core.surrogate import training
from georeduce_core.surrogate.learning import Size
from workbooks.rebuild import STUDIES
from xl_addin import api
from xl_addin.export.formula import NOWHERE, Formula, render
from xl_addin.export.page import beyond_limits

from .engines import Calculated, each_engine, edited, needs_libreoffice, printed_pages
from .support import WORKBOOKS, ranged, study
from .workbook_checks import assert_same_workbook, excel_faults, formula_faults, needs_validator, sdk_errors

EXACT = 1e-9  # round-off through the networks is some 1e-12


@pytest.fixture(scope="module", params=[*STUDIES, "footing", "circle", "one input, with compliances"])
def exported(request, tmp_path_factory):
    name = request.param
    if name in STUDIES:
        return api.load_model(WORKBOOKS / f"{name}.json"), WORKBOOKS / f"{name}.xlsx"
    if name == "footing":
        model = request.getfixturevalue("footing")
    elif name == "circle":
        slab = {"shape": "circle", "width": ranged("D", 6, 9), "thickness": 0.5}
        model = api.train(study(slab=slab, load={"width": 2}, layers=[(8, ranged("E", 20, 60), 0.3)]))
    else:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(training, "ROUNDS", ((60, Size(8, 60, compliances=True)),))
            model = api.train(study(load={"width": "slab"}, layers=[(1, 90, 0.3), (ranged("t", 3, 6), 20, 0.3)]))
    path = tmp_path_factory.mktemp("export") / "model.xlsx"
    api.export(model, path)
    return model, path


def cases(model, count):
    rng, dimensions = np.random.default_rng(5), len(model.study.inputs)
    drawn = values_at(model.study, np.vstack([corners(dimensions, 2, rng), plain_random(dimensions, 5 * count, rng)]))
    return Samples(drawn.names, drawn.table[np.isfinite(model.predict(drawn.columns()).k)][:count])


def python_results(model, values):
    found = model.predict(values)
    return [column[0] for column in (found.k, found.G, found.EJ, *found.further.values())]


@each_engine
def test_the_calculator_agrees_with_python(exported, engine, tmp_path):
    model, path = exported
    rows = list(cases(model, 4).rows())
    copies = [
        edited(path, tmp_path / f"{n}.xlsx", {f"in_{k}": v for k, v in row.items()}) for n, row in enumerate(rows)
    ]
    for values, sheet in zip(rows, engine(copies), strict=True):
        assert [sheet[f"out_{name}"] for name in model.study.results] == pytest.approx(
            python_results(model, values), rel=EXACT
        )
        assert (sheet["out_status"], sheet["out_self_check"]) == ("OK", "PASS")

        layout, (case, layer, springs, _) = (
            model.networks.layout(model.study),
            model.networks.ann_3(model.study, values),
        )
        x, reference = layout.points.array(case, 1)[0], np.ravel(layout.decode(case, layer))
        reduced = exact = Loading.of(model.study, case).deflection(springs, x)
        if not layout.closed_form:
            reduced = np.ravel(model.networks.deflect(layout, case, springs))
            assert reduced == pytest.approx(exact, abs=model.study.tolerance * exact.max())
        shown = np.array([[sheet.cell("Deflections", 8 + n, c) for n in range(x.size)] for c in (2, 4, 5)])
        assert shown == pytest.approx(np.array([x, 1000 * reference, 1000 * reduced]), rel=EXACT, abs=EXACT)
        weighed = (np.repeat(w, layout.points.weights) for w in (reference, reduced))
        assert sheet["out_misfit"] == pytest.approx(misfit(*weighed), abs=EXACT)


@each_engine
def test_a_bad_input_gives_no_number_and_is_named(engine, tmp_path):
    bad = [None, "soft", "100", 49.999, 200.001, True, "=1/0"]
    copies = [edited(WORKBOOKS / "paper-a.xlsx", tmp_path / f"{n}.xlsx", {"in_E_1": v}) for n, v in enumerate(bad)]
    for sheet in engine(copies):
        assert sheet["out_status"] == "E_1 must be a number from 50 to 200 MPa"
        assert {sheet[f"out_{name}"] for name in ("k", "G", "EJ", "misfit")} == {"#N/A"}
        assert sheet["out_self_check"] == "PASS"


@each_engine
def test_batch_rows_filled_down(exported, engine, tmp_path):
    model, path = exported
    rows, width = cases(model, 25).table.tolist(), len(model.study.inputs)
    rows[3][0], rows[4][-1], rows[5][0] = None, "n/a", 1e9
    last = openpyxl.load_workbook(path)["Batch"].max_row

    def paste_and_fill(book):
        sheet = book["Batch"]
        for n, values in enumerate(rows, last + 1):
            for source in sheet[last]:
                target = sheet.cell(n, source.column)
                if source.column <= width:
                    target.value = values[source.column - 1]
                    continue
                text = Translator(getattr(source.value, "text", source.value), source.coordinate)
                moved = text.translate_formula(target.coordinate)
                target.value = moved if isinstance(source.value, str) else ArrayFormula(target.coordinate, moved)

    (sheet,) = engine([edited(path, tmp_path / "batch.xlsx", edit=paste_and_fill)])
    for n, values in enumerate(rows):
        found = [sheet.cell("Batch", last + 1 + n, width + 1 + c) for c in range(len(model.study.results) + 1)]
        status = found.pop(3)
        if n in (3, 4, 5):
            assert found == ["#N/A"] * len(found) and status == model.study.inputs[-1 if n == 4 else 0].rule
        else:
            names = (item.name for item in model.study.inputs)
            assert found == pytest.approx(python_results(model, dict(zip(names, values, strict=True))), rel=EXACT)


@each_engine
def test_the_self_check_notices_damage(engine, tmp_path):
    def first_neuron(book):
        return next(row for row in book["Network"].iter_rows() if row[0].value == "neuron 1")

    def nudge_weight(book):
        first_neuron(book)[3].value += 1e-4

    def overtype_neuron(book):
        first_neuron(book)[1].value = 0.5

    def break_weight(book):
        first_neuron(book)[3].value = "x"

    edits = (nudge_weight, overtype_neuron, break_weight)
    copies = [edited(WORKBOOKS / "paper-b.xlsx", tmp_path / f"{edit.__name__}.xlsx", edit=edit) for edit in edits]
    assert [sheet["out_self_check"] for sheet in engine(copies)] == ["FAIL"] * 3


def test_lambdas(exported):
    model, path = exported
    values = list(cases(model, 3).rows())[-1]
    good = [repr(value) for value in values.values()]
    calls = [f"SPRING_{name.upper()}({','.join(good)})" for name in model.study.results]
    calls += [f"SPRING_K({','.join([bad, *good[1:]])})" for bad in ("-1", '"x"', "Z99", "Batch!A8:A9")]
    engine = ironcalc.load_from_xlsx(str(path), "en", "UTC")
    for row, text in enumerate(calls, 1):
        engine.set_user_input(0, 3 * row, 10, f"={text}")
    engine.evaluate()
    found = [engine.get_cell_value(0, 3 * row, 10) for row in range(1, len(calls) + 1)]
    assert found[:-4] == pytest.approx(python_results(model, values), rel=EXACT)
    assert found[-4:] == ["#N/A"] * 4


def test_stored_values_are_the_right_ones(exported):
    model, path = exported
    stored = Calculated(path)
    values = {item.name: stored[f"in_{item.name}"] for item in model.study.inputs}
    assert [stored[f"out_{name}"] for name in model.study.results] == pytest.approx(
        python_results(model, values), rel=EXACT
    )
    title = openpyxl.load_workbook(path)["Calculator"]["A1"]
    assert (title.value, title.data_type) == (model.study.title, "s")
    shown = {row[3].value: row[2].value for row in stored.book["Calculator"].iter_rows()}
    assert shown["kN/m³"] == pytest.approx(1000 * stored["out_k"])
    assert shown["pci"] == pytest.approx(stored["out_k"] / 0.2714, rel=3e-4)  # the handbook's four digits
    with ZipFile(path) as archive:
        assert len(re.findall("<c:v>", archive.read("xl/charts/chart1.xml").decode())) > 60


def test_excel_limits_and_schema(exported):
    assert excel_faults(exported[1]) == []
    assert OpenXmlValidator().validate(exported[1]).errors == []


@needs_validator
def test_open_xml_sdk_schema(exported):
    assert sdk_errors(exported[1]) == ""


@pytest.mark.parametrize("text", ["=" + "1+" * 4100 + "1", "=" + "ABS(" * 65 + "1" + ")" * 65, f'="{"x" * 256}"'])
def test_both_limit_checks_can_fail(text):
    assert formula_faults(text) and beyond_limits(text)


@needs_libreoffice
def test_the_calculator_prints_on_one_page(tmp_path):
    assert printed_pages(WORKBOOKS / "paper-b.xlsx", tmp_path) == 1


@pytest.mark.parametrize("name", STUDIES)
def test_committed_workbooks_are_current(name, tmp_path):
    api.export(WORKBOOKS / f"{name}.json", tmp_path / "again.xlsx")
    assert_same_workbook(WORKBOOKS / f"{name}.xlsx", tmp_path / "again.xlsx")


EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "y", "0", "1", "-2.5", "np.float64(3)"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner),
        st.builds("({} / (1 + {} ** 2))".format, inner, inner),
        st.builds("(-{} ** 2)".format, inner),
        st.builds("(-{})".format, inner),
        st.builds("np.where(x < {}, np.tanh({}), y)".format, inner, inner),
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_a_formula_means_what_its_python_means(text):
    """Spreadsheets bind a minus sign before a power, and Python after."""
    calculate = eval(f"lambda x, y: {text}")  # the test's own text
    engine = ironcalc.create("test", "en", "UTC")
    formula = render(calculate(Formula("A1", NOWHERE), Formula("A2", NOWHERE)))
    for row, content in enumerate(["-0.7", "1.3", f"={formula}"], 1):
        engine.set_user_input(0, row, 1, content)
    engine.evaluate()
    assert engine.get_cell_value(0, 3, 1) == pytest.approx(float(calculate(-0.7, 1.3)), rel=1e-12, abs=1e-12)
