"""Datasets as CSV files: writing cases and samples, and reading another program's results."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from georeduce_core import __version__
from georeduce_core.dataset import batch_size, reduced_samples, try_rows
from georeduce_core.errors import CollapseError, InputError, OutputError
from georeduce_core.parallel import run_batches
from georeduce_core.points import Points
from georeduce_core.progress import Progress
from georeduce_core.reference.choice import reference_model
from georeduce_core.sampling import Samples, latin_hypercube, plain_random, values_at
from georeduce_core.study import Study
from georeduce_core.units import KILO, Array

from .files import check_csv, save, save_csv
from .tables.headers import name_key
from .tables.table import read_table
from .tables.writing import csv_text, number_cells

MAX_CASES = 1_000_000
Design = Literal["lhs", "random"]
DESIGNS = {"lhs": latin_hypercube, "random": plain_random}


def _design(study: Study, count: int, seed: int, design: Design) -> Samples:
    if not study.inputs:
        raise InputError("the study has no range to sample; give one, or use solve")
    if not 1 <= count <= MAX_CASES:
        raise InputError(f"the number of cases must be from 1 to {MAX_CASES:,}, not {count}")
    return values_at(study, DESIGNS[design](len(study.inputs), count, np.random.default_rng(seed)))


def _headings(study: Study) -> tuple[list[str], list[str]]:
    inputs = [f"{item.name} [{item.unit or '-'}]" for item in study.inputs]
    return inputs, [f"deflection_{n + 1} [mm]" for n in range(len(Points.of(study).marks))]


def _elastic_only(study: Study) -> None:
    if study.plastic:
        raise InputError("another program's results cannot train a Mohr–Coulomb study, which needs collapse loads too")


def write_cases(study: Study, count: int, output: Path, seed: int, design: Design, force: bool) -> None:
    """The inputs, where to read each deflection, and empty columns to put them in."""
    _elastic_only(study)
    samples, (inputs, deflections) = _design(study, count, seed, design), _headings(study)
    positions = Points.of(study).array(study.case(samples.columns()), count)
    header = [*inputs, *(f"position_{n + 1} [m]" for n in range(len(deflections))), *deflections]
    columns = [*map(number_cells, [*samples.table.T, *positions.T]), *[[""] * count] * len(deflections)]
    save_csv(output, csv_text(header, columns), force)


def write_reduced(study: Study, count: int, output: Path, seed: int, design: Design, force: bool) -> None:
    """The slab's and the load's inputs, then trial springs, then the reduced model's deflections."""
    check_csv(output, force)
    samples, (inputs, headings) = _design(study, count, seed, design), _headings(study)
    springs, deflections = reduced_samples(study, samples, seed, DESIGNS[design])
    trials = springs.results(study.sloping)
    known = [n for n, item in enumerate(study.inputs) if item.key in ("slab.width", "load.width", "load.pressure")]
    header = [
        *(inputs[n] for n in known),
        *(f"{name} [{unit}]" for name, unit in study.results.items() if name in trials),
        *headings,
    ]
    parameters = (np.broadcast_to(values, count) for values in trials.values())
    columns = [*samples.table.T[known], *parameters, *(KILO * deflections.T)]
    save_csv(output, csv_text(header, list(map(number_cells, columns))), force)


@dataclass(frozen=True)
class Sampling:
    """A run of the reference model that can be killed and started again."""

    study: Study
    count: int
    seed: int
    design: Design

    def folder(self, output: Path) -> Path:
        """Holds the finished batches. Its name comes from all that decides them, so two runs never mix."""
        job = json.dumps([__version__, self.study.model_dump(mode="json"), self.count, self.seed, self.design])
        return output.with_name(f"{output.name}.{sha256(job.encode()).hexdigest()[:12]}.partial")

    def run(self, output: Path, jobs: int, scheduler: str | None, force: bool, progress: Progress) -> None:
        check_csv(output, force)
        samples, model = _design(self.study, self.count, self.seed, self.design), reference_model(self.study)
        batches, folder = samples.batches(batch_size(model)), self.folder(output)
        parts = [folder / f"{number}.csv" for number in range(len(batches))]
        try:
            folder.mkdir(exist_ok=True)
            # A power cut can leave a file short, even after its renaming.
            todo = {
                n: (self.study, model, batch)
                for n, (part, batch) in enumerate(zip(parts, batches, strict=True))
                if not part.exists() or part.read_bytes().count(b"\n") != len(batch)
            }
        except OSError as error:
            raise OutputError(f"cannot use {folder}: {error.strerror}") from None
        done = self.count - sum(len(batches[n]) for n in todo)
        progress("Finite elements", done, self.count)
        for n, (deflections, errors) in run_batches(try_rows, todo, jobs, scheduler):
            columns = list(map(number_cells, [*batches[n].table.T, *(KILO * deflections.T)]))
            if self.study.plastic:
                words = (
                    "collapse" if isinstance(e, CollapseError) else "no convergence" if e else "OK" for e in errors
                )
                columns += [list(words), [f"{KILO * error.reached:.6g}" if error else "" for error in errors]]
            save({parts[n]: csv_text(None, columns).encode()}, force=True)
            done += len(deflections)
            progress("Finite elements", done, self.count)
        save({output: self._pieces(parts)}, force)
        shutil.rmtree(folder, ignore_errors=True)

    def _pieces(self, parts: list[Path]) -> Iterator[bytes]:
        inputs, deflections = _headings(self.study)
        yield csv_text([*inputs, *deflections, *["status", "pressure_reached [kPa]"] * self.study.plastic], []).encode()
        yield from map(Path.read_bytes, parts)


def read_results(study: Study, path: Path, sheet: str | None = None) -> tuple[Samples, Array, list[int]]:
    """The cases, their deflections in m, and each row's number. Any doubtful cell refuses the whole table."""
    _elastic_only(study)
    taken = {name_key(item.name) for item in study.inputs}
    numbers = range(1, len(Points.of(study).marks) + 1)
    aliases = [[a for a in (f"deflection_{n}", f"w_{n}", f"w{n}") if a not in taken] for n in numbers]
    table = read_table(path, [*([item.name] for item in study.inputs), *aliases], sheet)
    names = [next(alias for alias in group if table.column(alias) is not None) for group in aliases]
    units = {item.name: item.unit for item in study.inputs} | dict.fromkeys(names, "mm")
    read = table.numbers(units | {f"position_{n}": "m" for n in numbers})

    def refuse(bad: NDArray[np.bool_], reason: str) -> None:
        for row in np.flatnonzero(bad)[:1]:
            raise InputError(f"{path}, row {table.lines[row]}: {read.doubts.get(int(row), reason)}")

    refuse(np.isin(np.arange(len(table.rows)), list(read.doubts)), "")
    for item in study.inputs:
        refuse(~item.covers(read.columns[item.name]), item.rule)
    for name in names:
        refuse(~np.isfinite(read.columns[name]), f"{name} must be a number; delete the row if its run failed")
    samples = Samples(tuple(units)[: len(study.inputs)], np.column_stack([read.columns[i.name] for i in study.inputs]))
    positions = Points.of(study).array(study.case(samples.columns()), len(samples))
    for n, ours in zip(numbers, positions.T, strict=True):
        theirs = read.columns.get(f"position_{n}", ours)
        refuse(~np.isclose(theirs, ours, rtol=0.005, atol=0.005), f"position_{n} is not the study's point {n}")
    return samples, np.column_stack([read.columns[name] for name in names]) / KILO, table.lines
