"""The commands and the worksheet functions, as users call them."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import xlsxwriter

from tests.addin.client import MISSING, Client
from tests.support import WORKBOOKS

from .measure import command, table, timed
from .solvers import PAPER, race

NAMES = ["h", "h_1", "E_1", "E_2"]


def cases(count):
    return np.random.default_rng(8).uniform([0.15, 1, 50, 50], [0.25, 2, 200, 200], (count, 4)).round(4).tolist()


def commands():
    with TemporaryDirectory() as name:
        folder, rows = Path(name), []

        def add(label, *arguments, note=lambda seconds: ""):
            seconds, megabytes = command(*arguments)
            rows.append([label, f"{seconds:.2f}", f"{megabytes:.0f}", note(seconds)])

        add("--help", "--help")
        add("solve paper-b", "solve", "paper-b", "--set", "h=0.2", "h_1=1.2", "E_1=70", "E_2=90")
        for study in PAPER:
            peer = 150 * race(study)["OpenSees"][0]
            ratio = lambda seconds: f"1/{peer / seconds:.0f} of OpenSees' 150 solves"  # noqa: B023, E731
            add(f"build {study}", "build", study, "-o", folder / f"{study}.xlsx", note=ratio)
        many = [NAMES, *cases(100_000)]
        text = "\n".join(",".join(map(str, row)) for row in many)
        (folder / "points.csv").write_text(text, encoding="utf-8")
        (folder / "commas.csv").write_text(text.replace(",", ";").replace(".", ","), encoding="utf-8")
        with xlsxwriter.Workbook(folder / "book.xlsx") as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(many):
                sheet.write_row(number, 0, row)
        for label, file in (("CSV", "points.csv"), ("decimal commas", "commas.csv"), ("xlsx", "book.xlsx")):
            add(f"predict, 100,000 rows, {label}", "predict", WORKBOOKS / "paper-b.json", folder / file)
        for count, jobs in ((1000, 1), (10_000, 1), (10_000, 2)):
            options = ["-n", count, "--jobs", jobs, "-o", folder / "data.csv", "--force"]
            add(f"sample paper-b -n {count} --jobs {jobs}", "sample", "paper-b", *options)
    table("Commands, start-up included", ["command", "s", "MB", ""], rows)


def cells():
    """Through xlwings' converters in another process; the times include passing the ranges as JSON."""
    inputs = [[[name, value] for name, value in zip(NAMES, case, strict=True)] for case in cases(31)]
    with Client(sys.executable) as call:
        first, _ = timed(call, "GEO_FIT", "paper-b", inputs[0])
        warm = median(timed(call, "GEO_FIT", "paper-b", case)[0] for case in inputs[1:])
        training, model = timed(call, "GEO_TRAIN", "paper-b", MISSING)
        again, _ = timed(call, "GEO_TRAIN", "paper-b", MISSING)
        predicting, answer = timed(call, "GEO_PREDICT", model, [NAMES, *cases(10_000)])
        pipe, _ = timed(call, "echo", model, [NAMES, *cases(10_000)])
    if answer[-1][-1] != "OK":
        raise RuntimeError(answer[0])
    rows = [
        ("GEO_FIT, the first call, with Python's start", first),
        ("GEO_FIT, a new case", warm),
        ("GEO_TRAIN on paper-b", training),
        ("GEO_TRAIN, recalculated", again),
        ("GEO_PREDICT, 10,000 rows", predicting),
        ("those ranges through the benchmark's own pipe and back", pipe),
    ]
    table("Worksheet functions", ["call", "s"], [[label, f"{seconds:.3f}"] for label, seconds in rows])
