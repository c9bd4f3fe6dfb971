"""Datasets as files: sampling, long runs, and training on another program's results."""

import csv
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import openpyxl
import psutil
import pytest
from distributed import Client

from georeduce_core.reduced.springs import Loading, Springs
from georeduce_core.study_file import built_in
from xl_addin import api

from .support import ROOT, run
from .test_training import errors, fresh
from .validation.paper_cases import POINTS
from .workbook_checks import excel_faults

LONG = ["sample", "paper-a", "-n", "3000"]


def read(path):
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    return header, np.array([[float(cell or "nan") for cell in row] for row in rows])


def write(path, header, table):
    np.savetxt(path, table, fmt="%.8g", delimiter=",", header=",".join(header), comments="")
    return path


def start(*arguments, module="xl_addin"):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def kill(process):
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            member.kill()
    process.wait()


def wait_for(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise TimeoutError


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "one.csv"
    api.sample("paper-a", 3000, path, jobs=1)
    return path


def test_a_row_is_a_solve(long_run):
    header, table = read(long_run)
    assert header[:3] == ["h [m]", "E_1 [MPa]", "deflection_1 [mm]"] and table.shape == (3000, 15)
    h, modulus, *deflections = table[1234]
    assert deflections == pytest.approx(api.solve("paper-a", {"h": h, "E_1": modulus}).deflections_mm, abs=1e-8)
    assert [path.name for path in long_run.parent.iterdir()] == ["one.csv"]


def test_a_killed_run_resumes_and_any_number_of_workers_gives_the_same_file(long_run, tmp_path):
    output = tmp_path / "data.csv"
    process = start(*LONG, "-o", output, "--jobs", 2)
    wait_for(lambda: len(list(tmp_path.glob("*.partial/*.csv"))) >= 3)
    kill(process)
    finished = list(tmp_path.glob("*.partial/*.csv"))
    kept = sum(part.read_bytes().count(b"\n") for part in finished[1:])
    finished[0].write_bytes(b"cut short")
    assert not output.exists()

    changed = tmp_path / "changed.toml"
    changed.write_text(built_in()["paper-a"].replace("pressure = 700", "pressure = 350"), encoding="utf-8")
    api.sample(changed, 3000, output, jobs=2)
    assert read(output)[1][:, 2] == pytest.approx(read(long_run)[1][:, 2] / 2)

    reports = []
    api.sample("paper-a", 3000, output, force=True, jobs=2, progress=lambda stage, done, total: reports.append(done))
    assert reports[0] == kept and output.read_bytes() == long_run.read_bytes()


def test_a_cluster_that_loses_a_worker(long_run, tmp_path):
    card = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", card]
    processes = [start("scheduler", "--port", 0, *local, module="dask")]
    try:
        processes += [start("worker", "--nthreads", 1, "--no-nanny", *local, module="dask") for _ in range(2)]
        with Client(scheduler_file=card, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            processes.append(start(*LONG, "-o", tmp_path / "data.csv", "--scheduler", client.scheduler.address))
            wait_for(lambda: len(list(tmp_path.glob("*.partial/*.csv"))) >= 2)
            assert all(client.processing().values())
            kill(processes[1])
            assert processes[-1].wait(120) == 0
            assert len(client.nthreads()) == 1
    finally:
        for process in processes:
            kill(process)
    assert (tmp_path / "data.csv").read_bytes() == long_run.read_bytes()


def test_the_reduced_model_as_a_dataset(tmp_path):
    assert (
        run("sample", "paper-b", "-n", 20, "-o", tmp_path / "r.csv", "--reduced", "--design", "random").returncode == 0
    )
    header, table = read(tmp_path / "r.csv")
    assert header[:4] == ["k [MN/m3]", "G [MN/m]", "EJ [MN*m2/m]", "deflection_1 [mm]"]
    closed_form = Loading(4, 0.15, 0.21, line=True).on(Springs(*table[7, :3])).deflection(np.array(POINTS))
    assert table[7, 3:] == pytest.approx(1000 * closed_form, abs=1e-9)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The cases to run, filled in as another program would: 3% softer than our solver, with 0.2% of noise."""
    path = tmp_path_factory.mktemp("cases") / "cases.csv"
    assert run("cases", "paper-b", "-o", path).returncode == 0
    header, table = read(path)
    assert table.shape == (150, 30) and table[0, 4:17].tolist() == POINTS and np.isnan(table[:, 17:]).all()
    api.sample("paper-b", 150, path, force=True)
    table[:, 17:] = 1.03 * read(path)[1][:, 4:] * np.random.default_rng(4).normal(1, 0.002, (150, 13))
    return header, table


def test_build_from_150_noisy_rows(results, tmp_path):
    done = run("build", "paper-b", "--data", write(tmp_path / "plaxis.csv", *results), "-o", tmp_path / "m.xlsx")
    assert "30 rows held out" in done.stdout, done.stderr
    model = api.load_model(tmp_path / "m.json")
    # Springs are 1/1.03 of our own solver's. The fit to 120 rows should average their noise down.
    assert np.median(errors(model, fresh(model, 50)), axis=1) == pytest.approx(1 - 1 / 1.03, abs=0.004)
    said = [cell for row in openpyxl.load_workbook(tmp_path / "m.xlsx")["Calculator"].values for cell in row]
    assert any("120 rows of plaxis.csv" in str(cell) and "30 rows held out" in str(cell) for cell in said)
    assert excel_faults(tmp_path / "m.xlsx") == []


def scaled(factor, rows=slice(None), columns=slice(17, None)):
    def edit(table):
        table[rows, columns] *= factor
        return table

    return edit


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (scaled(-1), "opposite sign"),
        (scaled(0.001), "seem to be in m"),
        (scaled(-0.001), "opposite sign.*seem to be in m"),
        (scaled(0.001, rows=10), "row 12: its deflections"),
        (scaled(np.nan, 10, 20), "row 12: w4 must be a number"),
        (scaled(10, 10, 0), "row 12: h must be a number from"),
        (scaled(1.1, columns=6), "position_3"),
        (lambda table: table[:20], "from 40"),
        (lambda table: table[table[:, 2] < 120], "take E_1 only from"),
        (lambda table: np.column_stack([table[:, :3], table[:, 2], table[:, 4:]]), "independently"),
        (lambda table: table[:, :-1], "no column deflection_13"),
    ],
)
def test_wrong_results_are_caught_and_named(results, edit, message, tmp_path):
    table = edit(results[1].copy())
    header = [*results[0][:17], *(f"w{n}" for n in range(1, 14))][: table.shape[1]]
    with pytest.raises(api.GeoreduceError, match=message):
        api.train_on_table("paper-b", write(tmp_path / "bad.csv", header, table))


def test_a_stated_unit_and_sign_are_followed(results, tmp_path, monkeypatch):
    monkeypatch.setattr("georeduce_core.surrogate.from_data.train_on", lambda study, samples, w, *rest: w)
    header = [name.replace("[mm]", "(m)") for name in results[0]]
    path = write(tmp_path / "abaqus.csv", header, scaled(-0.001)(results[1].copy()))
    assert api.train_on_table("paper-b", path, up_positive=True) == pytest.approx(results[1][:, 17:] / 1000, rel=1e-7)
