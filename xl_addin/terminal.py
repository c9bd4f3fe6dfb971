"""Progress bars, and results as text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from georeduce_core.progress import Progress
from georeduce_core.study import Study
from georeduce_core.surrogate.model import Model
from georeduce_core.surrogate.record import VANISHING
from georeduce_core.units import RESULT_UNITS

from .wording import checked_on, misfit_summary, origin, set_warning

if TYPE_CHECKING:
    from georeduce_core.solution import Solution


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar per stage, on standard error."""
    from rich import progress as rich
    from rich.console import Console

    columns = rich.TextColumn("{task.description}"), rich.BarColumn(), rich.MofNCompleteColumn()
    with rich.Progress(*columns, console=Console(stderr=True)) as bars:
        tasks: dict[str, rich.TaskID] = {}

        def update(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield update


def solution_text(study: Study, solution: "Solution") -> str:
    lines = [study.title, "", "   x [m]  reference [mm]  springs [mm]"]
    for x, reference, reduced, fitted in zip(
        solution.points_m,
        solution.deflections_mm,
        solution.reduced_deflections_mm,
        solution.fitted,
        strict=True,
    ):
        lines.append(f"{x:8.3f}{reference:16.4f}{reduced:14.4f}{'' if fitted else '  not fitted'}")
    lines += ["", f"{study.reduced.model.title()} best fit:"]
    lines += [f"  {name:<12}{solution.parameters[name]:.5g} {unit}" for name, unit in RESULT_UNITS.items()]
    if "EJ" in study.reduced.unknowns:
        lines[-1] += f", fitted: that of a slab {solution.equivalent_thickness_m:.3f} m thick"
    if "G" in study.reduced.unknowns:
        lines.append(f"  edge spring {solution.edge_spring:.5g} MN/m per m of edge")
    lines.append(f"  misfit      {solution.misfit:.2%} of the peak")
    return "\n".join([*lines, *filter(None, [set_warning(study)])])


def model_text(model: Model) -> str:
    errors, corners = model.errors, model.corner_errors
    lines = [
        origin(model),
        f"Network error against the best fit, on {checked_on(model)}:",
        "        median    worst" + (f"  worst of {corners.cases} trained corners" if corners else ""),
    ]
    for name, spread in errors.parameters.items():
        corner = f"{corners.parameters[name].worst:9.4%}" if corners else ""
        lines.append(f"  {name:<3}{spread.median:9.4%}{spread.worst:9.4%}{corner}")
    if errors.vanishing_g:
        lines.append(
            f"In {errors.vanishing_g} cases G moves the deflections by under {VANISHING:.0%}, and is judged by them."
        )
    return "\n".join([*lines, misfit_summary(model)])
