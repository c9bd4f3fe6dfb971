"""Sites, and Mohr–Coulomb and sloping ground."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from georeduce_core.reference.choice import reference_model
from georeduce_core.sampling import plain_random, values_at
from georeduce_core.site.random_sites import harsh_site
from georeduce_core.site.results import analyse, solve_and_fit
from tests.support import ROOT, WORKBOOKS
from xl_addin import api, udfs

from .measure import command, table, timed, typical
from .solvers import race

TANK = "--shape circle --width 20 --thickness 0.6 --modulus 32000 --load-width 20 --pressure 80 --base continues"


def spread(seconds):
    return f"{median(seconds):.3f}", f"{max(seconds):.3f}"


def sites():
    rng, rows = np.random.default_rng(4), []
    for circle in (False, True):
        for count in (2, 10, 20):
            drawn = (harsh_site(rng, circle) for _ in range(2000))
            jobs = [replace(job, strata=job.strata[:count]) for job in drawn if len(job.strata) >= count][:31]
            seconds = [timed(solve_and_fit, job.case(job.ground()))[0] for job in jobs][1:]
            rows.append([f"live solve and fits, {'circle' if circle else 'strip'}, {count} layers", *spread(seconds)])
    rows.append(["the networks, with every result", f"{typical(lambda: analyse(jobs[0])):.3f}", ""])
    layers = [["thickness", "E", "nu", "gamma"], *([1.0, 10.0 * n, 0.3, 19.0] for n in range(1, 11))]
    cell = [timed(udfs.GEO_SITE, layers, "circle", w, 0.5, 3e4, 2, 99, "continues")[0] for w in range(5, 12)]
    rows.append(["GEO_SITE, 10 layers, with its three variants", *spread(cell)])
    with TemporaryDirectory() as folder:
        for label, extra in (("", []), (" --live", ["--live"]), (" -o", ["-o", Path(folder, "tank.xlsx")])):
            seconds, _ = command("site", WORKBOOKS / "tank-borehole.csv", *TANK.split(), *extra)
            rows.append([f"georeduce site{label}, start-up included", f"{seconds:.3f}", ""])
        if soffice := shutil.which("soffice"):
            line = ["/usr/bin/python3", "-m", "benchmarks.recalculation", soffice, Path(folder, "tank.xlsx"), folder]
            rows.append(["an edit in LibreOffice", *spread(json.loads(subprocess.check_output(line, cwd=ROOT)))])
    table("Sites", ["", "median, s", "slowest, s"], rows)
    print(f"\nsite.xlsx has {(WORKBOOKS / 'site.xlsx').stat().st_size:,} bytes.")


def ground():
    clay, raft = api.load_study("clay-footing"), api.load_study("sloping-raft")
    model, peer, rng = reference_model(clay), race("paper-b")["OpenSees"][0], np.random.default_rng(4)
    times = {name: [] for name in ("collapse load", "solve and fit at a third of it", "at two thirds", "whole curve")}
    for values in values_at(clay, plain_random(len(clay.inputs), 10, rng)).rows():
        seconds, collapse = timed(model.collapse, clay.case(values))
        loaded = (timed(api.solve, clay, values | {"p": min(1000 * collapse * n / 3, 400)})[0] for n in (1, 2))
        for found, taken in zip(times.values(), (seconds, *loaded, timed(api.curve, clay, values)[0]), strict=True):
            found.append(taken)
    times = {f"clay-footing: {name}": seconds for name, seconds in times.items()}
    cases = values_at(raft, plain_random(len(raft.inputs), 11, rng)).rows()
    times["sloping-raft: solve and fit"] = [timed(api.solve, raft, values)[0] for values in cases][1:]
    rows = [[name, *spread(seconds), f"{median(seconds) / peer:.2f}"] for name, seconds in times.items()]
    table("Real ground", ["", "median, s", "slowest, s", "in OpenSees solves of paper-b"], rows)


def builds():
    with TemporaryDirectory() as folder:
        found = {
            name: command("build", name, "-o", Path(folder, f"{name}.xlsx"))
            for name in ("sloping-raft", "clay-footing")
        }
    table(
        "Builds, on every core",
        ["study", "s", "MB"],
        [[name, f"{s:.0f}", f"{mb:.0f}"] for name, (s, mb) in found.items()],
    )
