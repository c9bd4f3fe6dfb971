"""Progress bars, and results as text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from georeduce_core.progress import Progress
from georeduce_core.study import Study
from georeduce_core.surrogate.model import Model
from georeduce_core.units import PLASTIC_UNITS

from .wording import checked_on, misfit_summary, note_on_g, origin, set_warning

if TYPE_CHECKING:
    from georeduce_core.solution import Curve, Solution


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
    rows = {name: f"{value:.5g} {study.results[name]}" for name, value in solution.parameters.items()}
    if "EJ" in study.reduced.unknowns:
        rows["EJ"] += f", fitted: that of a slab {solution.equivalent_thickness_m:.3f} m thick"
    if "G" in study.reduced.unknowns:
        rows |= {name: f"{value:.5g} MN/m per m of edge" for name, value in solution.edge_springs.items()}
    rows["misfit"] = f"{solution.misfit:.2%} of the peak"
    lines += [f"  {name:<{max(11, *map(len, rows))}} {text}" for name, text in rows.items()]
    return "\n".join([*lines, *filter(None, [set_warning(study)])])


def curve_text(curve: "Curve") -> str:
    lines = ["  pressure [kPa]  settlement [mm]"]
    lines += [f"{p:16.2f}{w:17.3f}" for p, w in zip(curve.pressures_kPa, curve.settlements_mm, strict=True)]
    lines += ["", "Collapse, and springs p = p_limit x / (1 + x^n)^(1/n) with x = k_initial w / p_limit:"]
    lines += [f"  {name:<12}{curve.parameters[name]:.5g} {unit}" for name, unit in PLASTIC_UNITS.items()]
    return "\n".join([*lines, f"  misfit      {curve.misfit:.2%} of the pressure"])


def model_text(model: Model) -> str:
    errors, corners = model.errors, model.corner_errors
    lines = [
        origin(model),
        f"Network error against the best fit, on {checked_on(model)}:",
        "               median    worst"
        + (f"  worst of {corners.paths or corners.cases} trained corners" if corners else ""),
    ]
    for name, spread in errors.parameters.items():
        corner = f"{corners.parameters[name].worst:9.4%}" if corners else ""
        lines.append(f"  {name:<10}{spread.median:9.4%}{spread.worst:9.4%}{corner}")
    return "\n".join(filter(None, [*lines, note_on_g(errors), misfit_summary(model)]))
