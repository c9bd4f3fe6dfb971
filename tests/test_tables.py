import csv
import io
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from georeduce_core.errors import InputError
from xl_addin import api
from xl_addin.tables.numbers import read_number

from .support import WORKBOOKS

CLEAN = "site,h,E_1,E_2\nKraków,0.2,11475,62.5\nB,0.25,9100.5,200\n"


@pytest.fixture(scope="module")
def model():
    return api.load_model(WORKBOOKS / "paper-c.json")


@pytest.fixture
def predict(model, tmp_path):
    def predict(text, encoding="utf-8"):
        (tmp_path / "cases.csv").write_bytes(text.encode(encoding))
        return list(csv.DictReader(io.StringIO(api.predict_table(model, tmp_path / "cases.csv").to_csv())))

    return predict


def results(rows):
    return [list(row.values())[-4:] for row in rows]


def test_the_table_comes_back_with_its_results(model, predict):
    first, _ = predict(CLEAN)
    assert list(first) == ["site", "h", "E_1", "E_2", "k [MN/m3]", "G [MN/m]", "EJ [MN*m2/m]", "status"]
    assert (first["site"], first["status"]) == ("Kraków", "OK")
    assert float(first["G [MN/m]"]) == pytest.approx(
        model.predict({"h": 0.2, "E_1": 11475, "E_2": 62.5}).G[0], rel=1e-11
    )


@pytest.mark.parametrize(
    "text",
    [
        "site;h;E_1;E_2\r\nA;0,2;11475;62,5\r\nB;0,25;9100,5;200\r\n",
        "site;h;E_1;E_2\nA;0,2;11.475;62,5\nB;0,25;9.100,5;200\n",
        'site,h,E_1,E_2\nA,"0,2",11 475,"62,5"\nB,"0,25","9100,5",200\n',
        'site,h,E_1,E_2\nA,0.2,"11,475",62.5\nB,.25,"9,100.5",2E2\n',
        "e_2\tH\t e_1 \n62.5\t0.2\t11475\n200\t0.25\t9100.5",
        "sep=;\nJob 12, car park;;\n\n;h;E_1;E_2;;\n;;;;;\n;0.2;11475;62.5;;\n\n;h;E_1;E_2;;\n;0.25;9100.5;200\n;;;\n",
        "h [mm],E_1 (GPa),E_2 [kpa]\n200,11.475,62500\n250,9.1005,200000\n",
        "h,E_1,E_2\ncm,N/mm²,[MN/m2]\n20,11475,62.5\n25,9100.5,200\n",
    ],
)
def test_files_as_users_save_them(predict, text):
    assert results(predict(text)) == results(predict(CLEAN))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings(predict, encoding):
    assert predict(CLEAN, encoding) == predict(CLEAN)


def test_a_bad_row_loses_no_other(predict):
    rows = predict("h,E_1,E_2\n,1e4,99\nthick,1e4,99\n0.2,1e4,999\n0,2,1e4,99\n0.2,1e4\n0.2,1_0000,99\n0.2,1e4,99\n")
    assert [row["status"].split(" must")[0] for row in rows] == [
        "h", "h", "E_2", "the row has more cells than the header has names", "E_2", "E_1", "OK",
    ]  # fmt: skip
    assert [row["k [MN/m3]"] == "#N/A" for row in rows] == [True] * 6 + [False]
    assert rows[1]["h"] == "thick"


def test_an_ambiguous_number_is_not_guessed(predict):
    first, second = predict("h [mm];E_1;E_2\n200;11.475;99\n200;11475;99\n")
    assert "may mean 11.475 or 11475" in first["status"] and second["status"] == "OK"


def test_text_stays_text_and_old_results_are_renamed(predict):
    (row,) = predict("=cmd,level,k,h,E_1,E_2\n=1+1,-3.5,7,0.2,1e4,99\n")
    assert list(row.items())[:3] == [("'=cmd", "'=1+1"), ("level", "-3.5"), ("old k", "7")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("h,E_1\n0.2,1e4\n", "no column E_2"),
        ("", "no column h, E_1, E_2"),
        ("h,E_1,E_2\n", "no rows"),
        ("h,h,E_1,E_2\n1,1,1,1\n", "2 columns are named h"),
        ("h [kPa],E_1,E_2\n1,1,1\n", 'h: the unit "kPa" cannot be converted to m'),
        ("h [9**9**9 m],E_1,E_2\n1,1,1\n", "cannot be converted"),
    ],
)
def test_an_unusable_table_says_why(predict, text, message):
    with pytest.raises(InputError, match=message):
        predict(text)


def test_workbooks(model, predict, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "cases.xlsx"
    sheet = book.create_sheet("Cases")
    for row in (["Job 12"], [], [None, "on", "H", "E_1", "E_2"], [None, date(2026, 3, 4), 0.2, 11475, "62,5"]):
        sheet.append(row)
    sheet.append([None, None, 0.25, 9100.5, 200])
    sheet.append([None, None, 0.25, 9100.5, True])
    book.save(path)
    rows = list(csv.DictReader(io.StringIO(api.predict_table(model, path).to_csv())))
    assert results(rows)[:2] == results(predict(CLEAN)) and rows[2]["status"].startswith("E_2 must")
    assert rows[0]["on"] == "2026-03-04"

    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(InputError, match="several sheets"):
        api.predict_table(model, path)
    assert api.predict_table(model, path, sheet="cases").prediction.status[0] == "OK"
    path.write_text("not a workbook", encoding="utf-8")
    with pytest.raises(InputError, match="cannot be opened as a workbook"):
        api.predict_table(model, path)


@given(st.integers(-(10**9), 10**9), st.sampled_from([("", "."), (",", "."), (".", ","), (" ", ","), ("'", ".")]))
def test_any_locale_reads_back(hundredths, marks):
    text = f"{hundredths / 100:,.2f}".translate({ord(","): marks[0], ord("."): marks[1]})
    assert read_number(text, marks[1]) == read_number(text, None) == hundredths / 100
