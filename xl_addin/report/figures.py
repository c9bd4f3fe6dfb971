"""The report's figures, each returned as an <img> that holds its own picture."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from georeduce_core.comparison.contest import BEST, OURS, PUBLISHED, Contest
from georeduce_core.comparison.paper_mesh import paper_mesh
from georeduce_core.comparison.published import TRAINING
from georeduce_core.dataset import Dataset
from georeduce_core.points import Points
from georeduce_core.reference.elastic import elastic_model
from georeduce_core.units import KILO, Array

from ..export.page import GREEN, NAVY, RUST

DISTANCE = "distance from the centre [m]"


def _panels(count: int, height: float = 3.0) -> tuple[Figure, Any]:
    figure = Figure((10, height), layout="constrained")
    return figure, figure.subplots(1, count, squeeze=False)[0]


def _image(figure: Figure, caption: str) -> str:
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=100, metadata={"Software": None})
    source = f"data:image/png;base64,{b64encode(picture.getvalue()).decode()}"
    return f'<figure><img alt="{escape(caption)}" src="{source}"><figcaption>{escape(caption)}</figcaption></figure>'


def _positions(data: Dataset) -> Array:
    return Points.of(data.study).array(data.case, len(data))


def _downward(axes: Any) -> None:
    axes.set(xlabel=DISTANCE, ylabel="deflection [mm]")
    axes.invert_yaxis()
    axes.grid(color="0.9")


def meshes(data: Dataset, with_papers: bool) -> str:
    case = data.study.case({item.name: item.middle for item in data.study.inputs})
    figure, panels = _panels(1 + with_papers, 3.2)
    mesh = elastic_model(data.study).plan.mesh(case)
    soil, edge = mesh.rows[0], mesh.slab_columns
    for x, z in ((mesh.x[: edge + 1], mesh.z[: soil + 1]), (mesh.x, mesh.z[soil:])):
        panels[-1].vlines(x, -z[0], -z[-1], NAVY, lw=0.6)
        panels[-1].hlines(-z, x[0], x[-1], NAVY, lw=0.6)
    elements = edge * soil + (mesh.x.size - 1) * sum(mesh.rows[1:])
    panels[-1].set(title=f"Ours: {elements} rectangles of order {mesh.order}")
    panels[-1].set_xlim(0, min(mesh.x[-1], 2 * case.half_width + mesh.z[-1]))
    if with_papers:
        triangles = paper_mesh(case)
        panels[0].triplot(*triangles.p, triangles.t.T, color=NAVY, lw=0.2)
        panels[0].set(title=f"As the paper describes: {triangles.t.shape[1]:,} triangles", xlim=panels[1].get_xlim())
    for axes in panels:
        axes.set(aspect="equal", xlabel=DISTANCE, ylabel="level [m]")
    return _image(figure, "The half model's mesh (the paper's figure 6).")


def basins(data: Dataset, deflections: Array, caption: str) -> str:
    figure, (axes,) = _panels(1)
    axes.plot(_positions(data).T, KILO * deflections.T, ".-", color=NAVY, lw=0.4, ms=2, alpha=0.35)
    _downward(axes)
    return _image(figure, caption)


def by_case(true: Array, found: Array, labels: Sequence[str], caption: str, stopping: bool = True) -> str:
    figure, panels = _panels(len(labels))
    for axes, label, target, output in zip(panels, labels, true.T, found.T, strict=True):
        axes.plot(target, color=NAVY, lw=0.6, label="target")
        axes.plot(output, ".", color=RUST, ms=3, label="network")
        if stopping:
            axes.axvspan(TRAINING - 0.5, len(target), color="0.9", label="stopping set")
        axes.set(xlabel="case", ylabel=label)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    return _image(figure, caption)


def parity(true: Array, found: Array, labels: Sequence[str], caption: str) -> str:
    figure, panels = _panels(len(labels))
    for axes, label, target, output in zip(panels, labels, true.T, found.T, strict=True):
        target, output = ((values - target.min()) / np.ptp(target) for values in (target, output))
        axes.plot([0, 1], [0, 1], color="0.6", lw=0.6)
        axes.plot(target[:TRAINING], output[:TRAINING], ".", color=NAVY, ms=4, label="training")
        axes.plot(target[TRAINING:], output[TRAINING:], "x", color=RUST, ms=4, label="stopping")
        axes.set(title=label, xlabel="target, normalised", ylabel="network")
    panels[0].legend(frameon=False)
    return _image(figure, caption)


def three_cases(contest: Contest) -> str:
    figure, panels = _panels(3, 3.3)
    x = _positions(contest.fresh)
    for row, axes in enumerate(panels):
        axes.plot(x[row], KILO * contest.fresh.deflections[row], "o", color=NAVY, ms=4, label="Finite elements")
        for name, colour, style in ((PUBLISHED, RUST, "-"), (OURS, GREEN, "-"), (BEST, "k", ":")):
            axes.plot(x[row], KILO * contest.entries[name][0].deflections[row], style, color=colour, lw=1.2, label=name)
        axes.set_title(f"fresh case {row + 1}")
        _downward(axes)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    return _image(
        figure, "Three fresh cases, with each method's springs (figure 14). A negative parameter draws no line."
    )


def against_best_fit(contest: Contest) -> str:
    unknowns = contest.fresh.study.reduced.unknowns
    figure, panels = _panels(len(unknowns), 3.3)
    for axes, name in zip(panels, unknowns, strict=True):
        best = getattr(contest.fresh.springs, name)
        for method, colour in ((PUBLISHED, RUST), (OURS, GREEN)):
            axes.plot(best, getattr(contest.entries[method][0].springs, name), ".", color=colour, ms=3, label=method)
        axes.set(xlabel=f"{name}, best fit", ylabel=f"{name}, ANN_3")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    return _image(figure, "ANN_3 against the best fit on the fresh cases, with the first seed.")
