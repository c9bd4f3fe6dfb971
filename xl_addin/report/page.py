"""The report's text and tables. Every number in it is computed in the run that writes it."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from georeduce_core import __version__
from georeduce_core.comparison.contest import Contest
from georeduce_core.comparison.published import (
    DIRECT_NEURONS,
    INVERSE_NEURONS,
    STOPPING,
    TRAINING,
    VERIFYING,
    correlation,
    paper_studies,
)
from georeduce_core.units import KILO

from . import figures

STYLE = """body{font:16px/1.5 system-ui,sans-serif;max-width:1000px;margin:2em auto;padding:0 1em;color:#222}
h1,h2{color:#1F3864}h2{border-top:2px solid;margin-top:2em}img{max-width:100%}figure{margin:1em 0}
figcaption{color:#595959;font-size:14px}table{border-collapse:collapse;margin:1em 0;font-size:14px}
td,th{padding:3px 10px;text-align:right;border-bottom:1px solid #ddd}td:first-child,th:first-child{text-align:left}"""

INTRODUCTION = f"""<p>The method of Góral et al. (2023), <i>Reduction of Numerical Model in Some Geotechnical
Problems</i>, doi:10.2478/sgem-2023-0016, run as published, and then compared with georeduce, the best fit and
handbook formulas. Figure numbers are the paper's. All finite-element results are georeduce's.</p>
<p><b>From the paper:</b> {TRAINING} + {STOPPING} samples; {DIRECT_NEURONS["winkler"]} hidden neurons in ANN_1 for
Winkler and {DIRECT_NEURONS["pasternak"]} for Pasternak; {INVERSE_NEURONS} in the inverse; training stopped at the
least error on the {STOPPING}; the trial ranges of k, h and E.</p>
<p><b>Assumed, where the paper is silent:</b> h = 0.2 m in the Pasternak inverse, which gives the slab's E; G from
10 to 90 MN/m; k's range in kN/m³, which it prints as kPa; EJ with the factor 1/(1 − ν²); scikit-learn's
MLPRegressor with tanh neurons and L-BFGS, on standardised values. A study that is not the paper's takes its trial
ranges from its own best fits. Horvath's formula is as commonly quoted, and was not checked against his paper.</p>"""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    return f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"


def _span(values: Iterable[float], form: str = "%") -> str:
    """The least and the greatest over the seeds."""

    def one(value: float) -> str:
        if form != "%":
            return format(value, form)
        return (
            f"{100 * value:.{0 if value >= 0.1 else 2}{'f' if value >= 0.1 else 'g'}}%"
            if np.isfinite(value)
            else "none"
        )

    ordered = sorted(values)
    return " – ".join(dict.fromkeys([one(ordered[0]), one(ordered[-1])]))


def _direct(contest: Contest) -> list[str]:
    recipe, fresh = contest.recipes[0], contest.fresh
    data, found = recipe.data, recipe.ann_1(recipe.data.samples.table)
    pair = [0, min(7, found.shape[1] - 1)]
    worst = (
        np.max(np.abs(r.ann_1(fresh.samples.table) - fresh.deflections).max(axis=1) / fresh.deflections.max(axis=1))
        for r in contest.recipes
    )
    return [
        "<h3>The reference model and ANN_1</h3>",
        figures.meshes(data, data.study in paper_studies()),
        figures.basins(data, data.deflections, f"Deflection basins of the {len(data)} cases (figure 7)."),
        figures.by_case(
            KILO * data.deflections[:, pair],
            KILO * found[:, pair],
            [f"point {n + 1} [mm]" for n in pair],
            "The published ANN_1, case by case (figure 8).",
        ),
        figures.parity(
            data.deflections[:, :3],
            found[:, :3],
            [f"point {n + 1}" for n in range(found[:, :3].shape[1])],
            "Its normalised response (figure 9).",
        ),
        f"<p>On {len(fresh)} fresh cases its worst error is {_span(worst)} of the peak.</p>",
    ]


def _inverse(contest: Contest) -> list[str]:
    first, fresh = contest.recipes[0], contest.fresh
    heads, fitted = list(first.trials.ranges), sum(first.layout.points.fitted)
    learned = first.inverse(first.inverse.inputs)
    sets = [recipe.reduced_sets(fresh) for recipe in contest.recipes]
    rows = []
    for points in dict.fromkeys([fitted, min(6, fitted)]):
        inverses = [r.inverse if points == fitted else r.invert_from(points) for r in contest.recipes]
        trained = [correlation(n(n.inputs[:TRAINING]), n.targets[:TRAINING]) for n in inverses]
        answers = [(n(first.seen(fresh, w, points)), true) for n, (true, w) in zip(inverses, sets, strict=True)]
        verified = [correlation(*answer) for answer in answers]
        errors = [np.median(np.abs(found - true) / np.maximum(true, 1e-6), axis=0) for found, true in answers]
        rows += [
            [
                f"{points} deflections",
                head,
                *(_span((r[n] for r in rs), ".4f") for rs in (trained, verified)),
                _span(e[n] for e in errors),
            ]
            for n, head in enumerate(heads)
        ]
    true, deflections = sets[0]
    ranges = ", ".join(f"{head} from {low:g} to {high:g}" for head, (low, high) in first.trials.ranges.items())
    return [
        "<h3>The inverse network, on the reduced model's own deflections</h3>",
        f"<p>Trial parameters: {escape(ranges)}.</p>",
        figures.basins(first.data, first.trial_deflections, "Trial deflections of the reduced model (figure 11)."),
        figures.by_case(first.trial_outputs, learned, heads, "The published inverse, case by case (figure 12)."),
        figures.parity(first.trial_outputs, learned, heads, "Its normalised response (figure 13)."),
        figures.by_case(
            true[:100],
            first.inverse(first.seen(fresh, deflections))[:100],
            heads,
            f"Identification of the first 100 of {VERIFYING} fresh sets (figure 16).",
            stopping=False,
        ),
        "<p>For Pasternak the paper reports R = 0.997 on its training set, and that the first six deflections lose "
        "no precision. Both can be read off this table.</p>",
        _table(["inputs", "output", "R, training", f"R, {VERIFYING} fresh sets", "median error, fresh"], rows),
    ]


def _side_by_side(contest: Contest) -> list[str]:
    unknowns = contest.fresh.study.reduced.unknowns
    header = ["method", *(f"{name}, {kind}" for name in unknowns for kind in ("median", "worst"))]
    rows = [
        [
            method,
            *(_span(float(of(e.errors[name])) for e in entries) for name in unknowns for of in (np.median, np.max)),
            _span(float(np.median(e.misfit)) for e in entries),
            _span((float(np.isinf(e.misfit).sum()) for e in entries), ".0f"),
        ]
        for method, entries in contest.entries.items()
    ]
    return [
        "<h3>ANN_3, on the reference model's deflections</h3>",
        figures.three_cases(contest),
        figures.against_best_fit(contest),
        f"<p>Errors against the best fit on the same {len(contest.fresh)} fresh cases. A span runs over the seeds: "
        f"{len(contest.recipes)} for the published recipe and {len(contest.models)} for georeduce. The handbook "
        "formulas take the layers as one soil and keep the real slab, so the misfit is their fairer measure.</p>",
        _table([*header, "median misfit", "cases with a negative parameter"], rows),
    ]


def report_html(contests: Sequence[Contest]) -> str:
    parts = [f"<h1>Soil springs from neural networks: georeduce {__version__}</h1>", INTRODUCTION]
    for contest in contests:
        parts += [
            f"<h2>{escape(contest.fresh.study.title)}</h2>",
            *_direct(contest),
            *_inverse(contest),
            *_side_by_side(contest),
        ]
    head = f'<meta charset="utf-8"><title>georeduce report</title><style>{STYLE}</style>'
    return "\n".join([f'<!doctype html><html lang="en"><head>{head}</head><body>', *parts, "</body></html>\n"])
