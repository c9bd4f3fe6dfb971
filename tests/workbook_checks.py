"""What Excel demands of a file and schema validators miss, checked on the file itself."""

import re
import shutil
import subprocess
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.formula import Tokenizer
from openpyxl.utils import FORMULAE

VALIDATOR = shutil.which("ooxml-validator")
needs_validator = pytest.mark.skipif(not VALIDATOR, reason="the Open XML SDK validator is not installed")


def sdk_errors(path):
    done = subprocess.run([VALIDATOR, str(path)], capture_output=True, encoding="utf-8", check=False)
    return "" if done.returncode == 0 and '"ok": true' in done.stdout else done.stdout + done.stderr


def formula_faults(text, functions=FORMULAE):
    """openpyxl's FORMULAE are the functions of the 2007 file format, all of which Excel 2010 has."""
    faults, depth = ["too long"] * (len(text) > 8192), 0
    for token in Tokenizer(text).items:
        if token.type == "FUNC":
            depth += 1 if token.subtype == "OPEN" else -1
            faults += ["too deep"] * (depth > 64)
            if token.subtype == "OPEN" and functions and token.value[:-1] not in functions:
                faults.append(f"function {token.value[:-1]}")
        elif token.subtype == "TEXT" and len(token.value) > 257:
            faults.append("long text")
        elif token.subtype == "RANGE" and token.value.upper() in ("NAN", "INF"):
            faults.append("not a number")
    return faults


def excel_faults(path):
    book, stored = openpyxl.load_workbook(path), openpyxl.load_workbook(path, data_only=True)
    faults = []
    for sheet in book:
        faults += [f"{sheet.title}: too wide"] * (sheet.max_column > 16384)
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            text, value = getattr(cell.value, "text", cell.value), stored[sheet.title][cell.coordinate]
            found = formula_faults(text)
            found += ["MMULT outside an array formula"] * ("MMULT" in text and isinstance(cell.value, str))
            found += ["no stored value"] * (value.value is None or value.data_type == "e")
            faults += [f"{sheet.title}!{cell.coordinate}: {fault}" for fault in found]
        for rule in sheet.data_validations.dataValidation:
            faults += ["long validation message"] * (len(rule.error or "") > 255 or len(rule.errorTitle or "") > 32)
    names = [name.lower() for name in book.defined_names]
    faults += ["names differ only in case"] * (len(set(names)) < len(names))
    for name, target in book.defined_names.items():
        faults += [f"name {name}"] * bool(re.fullmatch(r"[A-Z]{1,3}\d+|R\d*|C\d*|R\d*C\d*", name.upper()))
        faults += [f"{name}: {fault}" for fault in formula_faults(f"={target.attr_text}", functions=())]
    return faults


def assert_same_workbook(one, other, values=True):
    """Part for part, apart from the last digits of calculated values, which differ between machines."""
    value = re.compile(r"(?<=<v>)-?\d[\d.eE+-]*(?=</v>)|(?<=<c:v>)-?\d[\d.eE+-]*(?=</c:v>)")
    constant = re.compile(r"\d+\.\d{9,}")  # Calculated too, and written into a formula.
    with ZipFile(one) as first, ZipFile(other) as second:
        assert first.namelist() == second.namelist()
        for part in first.namelist():
            a, b = (archive.read(part).decode("latin-1") for archive in (first, second))
            texts = [value.sub("", text) for text in (a, b)]
            same = constant.sub("", texts[0]) == constant.sub("", texts[1])
            assert same, f"{part} differs: run python -m workbooks.rebuild"
            constants = [list(map(float, constant.findall(text))) for text in texts]
            assert constants[0] == pytest.approx(constants[1], rel=1e-6)
            numbers = [list(map(float, value.findall(text))) for text in (a, b)]
            assert not values or numbers[0] == pytest.approx(numbers[1], rel=1e-7, abs=1e-9)
