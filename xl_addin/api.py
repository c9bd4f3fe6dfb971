"""The Python API: all that the commands do. A user's mistake raises a `GeoreduceError`.

The solver, the trainer and the exporter load on first use, so that predicting does not wait for them.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from georeduce_core.errors import GeoreduceError, OutputError
from georeduce_core.progress import Progress, silent
from georeduce_core.study import Study
from georeduce_core.study_file import load_study, study_text
from georeduce_core.surrogate.model import Model, Prediction

from .files import check_free, load_model, save
from .prediction import PredictedTable, predict_table
from .tables.sources import is_workbook

if TYPE_CHECKING:
    from georeduce_core.solution import Solution

    from .cells.saved import Saved

__all__ = [
    "GeoreduceError",
    "Model",
    "PredictedTable",
    "Prediction",
    "Study",
    "as_study",
    "build",
    "export",
    "load_model",
    "load_study",
    "new_study",
    "predict_table",
    "solve",
    "train",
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


def _workbook_path(output: str | Path) -> Path:
    if Path(output).suffix.lower() != ".xlsx":
        raise OutputError(f"{output} must end in .xlsx")
    return Path(output)


def new_study(output: str | Path, like: str = "starter", force: bool = False) -> None:
    """Write a commented study file to start from."""
    save({Path(output): study_text(like).encode()}, force)


def solve(study: StudyLike, inputs: Mapping[str, float] | None = None) -> "Solution":
    """Finite elements and the best fit, for one case."""
    from georeduce_core import solution

    return solution.solve(as_study(study), inputs or {})


def train(study: StudyLike, seed: int = 0, progress: Progress = silent) -> Model:
    """Sample the study and train its networks, writing nothing."""
    checked = as_study(study)
    from georeduce_core.surrogate import training

    return training.train(checked, seed, progress)


def export(model: Model | str | Path, output: str | Path, force: bool = False) -> None:
    """Write a trained model, or a saved one, as a workbook."""
    from .export.workbook import workbook_bytes

    path = _workbook_path(output)
    check_free([path], force)
    save({path: workbook_bytes(model if isinstance(model, Model) else load_model(model))}, force)


def build(
    study: StudyLike,
    output: str | Path,
    seed: int = 0,
    force: bool = False,
    progress: Progress = silent,
    sheet: str | None = None,
) -> Model:
    """Train, then write the workbook and, beside it, the model as .json.

    Where `study` is a workbook that holds a model from GEO_TRAIN, that model is written, with no training.
    """
    from .export.workbook import workbook_bytes

    workbook, model = _workbook_path(output), None
    model_file = workbook.with_suffix(".json")
    if not isinstance(study, Study) and is_workbook(study):
        if Path(study).resolve() == workbook.resolve():
            raise OutputError(f"{output} holds the study itself; choose another name")
        study, model = _saved(study, sheet)
    checked = as_study(study)
    check_free([workbook, model_file], force)
    model = model or train(checked, seed, progress)
    progress("Workbook", 0, 1)
    save({workbook: workbook_bytes(model), model_file: model.to_json().encode()}, force)
    progress("Workbook", 1, 1)
    return model
