"""The Python API: all that the commands do. A user's mistake raises a `GeoreduceError`.

The solver, the trainer and the exporter load on first use, so that predicting does not wait for them.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from georeduce_core.errors import GeoreduceError, OutputError
from georeduce_core.progress import Progress, silent
from georeduce_core.study import Study
from georeduce_core.study_file import load_study, study_text
from georeduce_core.surrogate.model import Model, Prediction

from .files import check_free, load_model, save, workbook_path
from .prediction import PredictedTable, predict_table
from .site.boreholes import NEEDED
from .site.request import Foundation, site_results
from .tables.sources import is_workbook
from .tables.table import read_table

if TYPE_CHECKING:
    from georeduce_core.solution import Curve, Solution

    from .cells.saved import Saved
    from .datasets import Design

__all__ = [
    "Foundation",
    "GeoreduceError",
    "Model",
    "PredictedTable",
    "Prediction",
    "Study",
    "as_study",
    "build",
    "cases",
    "curve",
    "export",
    "load_model",
    "load_study",
    "new_study",
    "predict_table",
    "report",
    "sample",
    "site",
    "solve",
    "train",
    "train_on_table",
]

StudyLike = Study | str | Path
"""A study, a built-in name, or the path of a study file or of a workbook that holds a study block."""


def as_study(study: StudyLike) -> Study:
    if isinstance(study, Study):
        return study
    return _saved(study).study if is_workbook(study) else load_study(study)


def _saved(workbook: str | Path, sheet: str | None = None) -> "Saved":
    from .cells.saved import read_saved

    return read_saved(Path(workbook), sheet)


def new_study(output: str | Path, like: str = "starter", force: bool = False) -> None:
    """Write a commented study file to start from."""
    save({Path(output): study_text(like).encode()}, force)


def solve(study: StudyLike, inputs: Mapping[str, float] | None = None) -> "Solution":
    """Finite elements and the best fit, for one case."""
    from georeduce_core import solution

    return solution.solve(as_study(study), inputs or {})


def curve(study: StudyLike, inputs: Mapping[str, float] | None = None) -> "Curve":
    """One case on Mohr–Coulomb ground, loaded to collapse: its curve, and the nonlinear springs that fit it."""
    from georeduce_core import solution

    return solution.curve(as_study(study), inputs or {})


def train(study: StudyLike, seed: int = 0, progress: Progress = silent, jobs: int = 1) -> Model:
    """Sample the study and train its networks, writing nothing."""
    checked = as_study(study)
    from georeduce_core.surrogate import training

    return training.train(checked, seed, progress, jobs)


def train_on_table(
    study: StudyLike, data: str | Path, seed: int = 0, progress: Progress = silent, up_positive: bool = False
) -> Model:
    """Train on a table of inputs and deflections from any program, and validate on rows held out."""
    from georeduce_core.surrogate.from_data import check_rows, train_on

    from .datasets import read_results

    checked = as_study(study)
    samples, deflections, lines = read_results(checked, Path(data))
    deflections = -deflections if up_positive else deflections
    check_rows(checked, samples, deflections, lines)
    return train_on(checked, samples, deflections, Path(data).name, seed, progress)


def cases(
    study: StudyLike, count: int, output: str | Path, seed: int = 0, design: "Design" = "lhs", force: bool = False
) -> None:
    """Write the cases to run in another program, as CSV with empty columns for its deflections."""
    from .datasets import write_cases

    write_cases(as_study(study), count, Path(output), seed, design, force)


def sample(
    study: StudyLike,
    count: int,
    output: str | Path,
    seed: int = 0,
    design: "Design" = "lhs",
    force: bool = False,
    *,
    reduced: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> None:
    """Write the reference model's deflections, or the reduced model's, as CSV. `jobs` of -1 uses every core."""
    from .datasets import Sampling, write_reduced

    if reduced:
        write_reduced(as_study(study), count, Path(output), seed, design, force)
    else:
        Sampling(as_study(study), count, seed, design).run(Path(output), jobs, scheduler, force, progress)


def site(
    table: str | Path,
    foundation: Foundation,
    live: bool = False,
    output: str | Path | None = None,
    force: bool = False,
    sheet: str | None = None,
) -> list[dict[str, Any]]:
    """A result for each borehole of a layer table, each with its `status`. With `output`, the workbooks too."""
    if output is not None and Path(output).resolve() == Path(table).resolve():
        raise OutputError(f"{output} holds the layers themselves; choose another name")
    return site_results(read_table(Path(table), NEEDED, sheet), foundation, live, output, force)


def report(
    output: str | Path,
    subjects: Sequence[StudyLike | Model] = (),
    seeds: int = 3,
    force: bool = False,
    progress: Progress = silent,
) -> None:
    """Write the HTML report on these studies or models; by default, on the paper's."""
    from georeduce_core.comparison.contest import Contest
    from georeduce_core.comparison.published import paper_studies

    from .report.page import report_html

    def loaded(subject: StudyLike | Model) -> Study | Model:
        if isinstance(subject, str | Path) and Path(subject).suffix.lower() == ".json":
            return load_model(subject)
        return subject if isinstance(subject, Model) else as_study(subject)

    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise OutputError(f"{output} must end in .html")
    check_free([Path(output)], force)
    contests = [Contest.run(subject, seeds, progress) for subject in [*map(loaded, subjects)] or paper_studies()]
    save({Path(output): report_html(contests).encode()}, force)


def export(model: Model | str | Path, output: str | Path, force: bool = False) -> None:
    """Write a trained model, or a saved one, as a workbook."""
    from .export.workbook import workbook_bytes

    path = workbook_path(output)
    check_free([path], force)
    save({path: workbook_bytes(model if isinstance(model, Model) else load_model(model))}, force)


def build(
    study: StudyLike,
    output: str | Path,
    seed: int = 0,
    force: bool = False,
    progress: Progress = silent,
    *,
    sheet: str | None = None,
    data: str | Path | None = None,
    up_positive: bool = False,
    jobs: int = 1,
) -> Model:
    """Train, then write the workbook and, beside it, the model as .json.

    Where `study` is a workbook that holds a model from GEO_TRAIN, that model is written, with no training.
    """
    from .export.workbook import workbook_bytes

    workbook, model = workbook_path(output), None
    model_file = workbook.with_suffix(".json")
    if not isinstance(study, Study) and is_workbook(study):
        if Path(study).resolve() == workbook.resolve():
            raise OutputError(f"{output} holds the study itself; choose another name")
        study, model = _saved(study, sheet)
    checked = as_study(study)
    check_free([workbook, model_file], force)
    if data is not None:
        if Path(data).resolve() == workbook.resolve():
            raise OutputError(f"{output} holds the data itself; choose another name")
        model = train_on_table(checked, data, seed, progress, up_positive)
    model = model or train(checked, seed, progress, jobs)
    progress("Workbook", 0, 1)
    save({workbook: workbook_bytes(model), model_file: model.to_json().encode()}, force)
    progress("Workbook", 1, 1)
    return model
