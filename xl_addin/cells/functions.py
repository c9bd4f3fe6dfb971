"""What the worksheet functions compute. All is cached by content, failures included, and nothing else is kept."""

from functools import lru_cache
from typing import Any

import numpy as np

from georeduce_core import units
from georeduce_core.case import area
from georeduce_core.dataset import reference_deflections
from georeduce_core.errors import GeoreduceError, InputError, TrainingError
from georeduce_core.points import Points
from georeduce_core.reduced.fit import best_fit
from georeduce_core.reduced.springs import Loading, Springs
from georeduce_core.reference.choice import reference_model
from georeduce_core.sampling import Samples
from georeduce_core.site.ground import CONCRETE_POISSON
from georeduce_core.solution import Curve, Solution, curve, solve
from georeduce_core.study import MAX_POINTS, Study
from georeduce_core.surrogate.model import Model
from georeduce_core.units import KILO, PLASTIC_UNITS, RESULT_UNITS, SLOPING_UNITS, Array, pretty

from ..prediction import predict_rows
from ..wording import heads, set_warning
from .flat_model import model_from_cells, model_to_cells
from .grid import NA, Grid, grid, scalar, single, transposed, vector, word
from .inputs import many_cases, names_across, one_case
from .study_block import study_from_cells

MAX_LAYERS = 40
MAX_INPUTS = 8
MAX_WORK = 200_000
"""Of a mesh that is trained on in a cell: about twenty times the paper's, so under a minute in all."""
MAX_ROWS = 200_000
ROUNDS = 2

SOLVE_HEADER = ["x [m]", "deflection [mm]"]
REDUCED_HEADER = ["x [m]", "deflection [mm]", "moment [kN·m/m]", "shear [kN/m]", "pressure [kPa]"]
CURVE_ROWS = {name: pretty(unit) for name, unit in PLASTIC_UNITS.items()} | {"misfit": "of the pressure"}
BUILD = "save this workbook and run: georeduce build BOOK.xlsm -o MODEL.xlsx"

Values = tuple[tuple[str, float], ...]


def fit_rows(sloping: bool = False) -> dict[str, str]:
    """Names and units."""
    edges = ["left edge spring", "right edge spring"] if sloping else ["edge spring"]
    rows = RESULT_UNITS | {"misfit": "of the peak"} | dict.fromkeys(edges, "MN/m per m")
    return {name: pretty(unit) for name, unit in (rows | (SLOPING_UNITS if sloping else {})).items()}


def predict_header(results: dict[str, str]) -> list[str]:
    k, G, EJ, *further = heads(results).values()
    return [k, G, EJ, "status", *further]


def _study(cells: Any, command: str) -> Study:
    study = study_from_cells(cells)
    if len(study.layers) > MAX_LAYERS:
        raise InputError(f"over {MAX_LAYERS} layers are too many for a cell; {command}")
    return study


def _case(study: Any, inputs: Any) -> tuple[Study, Values]:
    checked = _study(study, "save this workbook and run: georeduce solve BOOK.xlsm")
    return checked, tuple(one_case(checked, inputs).items())


@lru_cache(maxsize=1024)
def _deflections(study: Study, values: Values) -> list[tuple[float, float]]:
    """Without a fit, since deflections stand even where they determine no springs."""
    positions = Points.of(study).array(study.case(dict(values)), 1)[0]
    return list(
        zip(
            positions.tolist(), (KILO * reference_deflections(study, Samples.of(dict(values)))[0]).tolist(), strict=True
        )
    )


@lru_cache(maxsize=1024)
def _solution(study: Study, values: Values) -> Solution:
    return solve(study, dict(values))


def deflection_table(study: Any, inputs: Any) -> Grid:
    return [SOLVE_HEADER, *map(list, _deflections(*_case(study, inputs)))]


def _named(rows: dict[str, str], values: dict[str, Any]) -> Grid:
    return [[name, float(np.squeeze(values[name])), unit] for name, unit in rows.items()]


@lru_cache(maxsize=256)
def _curve(study: Study, values: Values) -> Curve:
    return curve(study, dict(values))


def curve_table(study: Any, inputs: Any) -> Grid:
    found = _curve(*_case(study, inputs))
    return _named(CURVE_ROWS, found.parameters | {"misfit": found.misfit})


def fit_table(study: Any, inputs: Any) -> Grid:
    checked, values = _case(study, inputs)
    found = _solution(checked, values)
    table = _named(fit_rows(checked.sloping), found.parameters | found.edge_springs | {"misfit": found.misfit})
    if set_warning(checked):
        table[0][2] += " (only as a set with the rows below)"
    return table


def _loading(slab_width: Any, load_width: Any, pressure: Any, load_form: Any) -> Loading:
    slab, load = scalar("slab_width", slab_width, units.SLAB_WIDTH), scalar("load_width", load_width, units.LOAD_WIDTH)
    if load > slab:
        raise InputError(f"load_width, {load:g} m, must be at most slab_width, {slab:g} m")
    form = word("load_form", load_form, "patch", "line", "circle")
    force = area(load / 2, form == "circle") * scalar("pressure", pressure, units.PRESSURE) / KILO
    return Loading(slab / 2, load / 2, force, form == "line", form == "circle", CONCRETE_POISSON)


def _positions(cells: Any, most: int) -> Array:
    x = vector("positions", cells)
    if x.size > most:
        raise InputError(f"{x.size:,} positions are too many for a cell; the limit is {most:,}")
    return x


def reduced_table(positions: Any, k: Any, G: Any, EJ: Any, *load: Any) -> Grid:
    x = _positions(positions, MAX_ROWS)
    springs = Springs(scalar("k", k, units.BEDDING), scalar("G", G, units.SHEAR_LAYER), scalar("EJ", EJ, units.BENDING))
    response, at = _loading(*load).on(springs), np.abs(x)
    columns = (
        response.deflection(at),
        response.moment(at),
        np.where(x < 0, -1, 1) * response.shear(at),
        response.pressure(at),
    )
    return [REDUCED_HEADER, *np.column_stack([x, *(KILO * column for column in columns)]).tolist()]


def backfit_table(positions: Any, deflections: Any, EJ: Any, model: Any, *load: Any) -> Grid:
    x, w = np.abs(_positions(positions, 10 * MAX_POINTS)), vector("deflections", deflections) / KILO
    if x.size != w.size:
        raise InputError(f"there are {x.size} positions but {w.size} deflections")
    loading, pasternak = _loading(*load), word("springs", model, "pasternak", "winkler") == "pasternak"
    fitted = str(single("EJ", EJ)).strip().lower() == "fitted"
    unknowns = ("k", *["G"] * pasternak, *["EJ"] * fitted)
    used = (x <= loading.half_width) | pasternak
    if np.unique(x[used]).size <= len(unknowns) or x.min() > loading.half_width:
        raise InputError(f"{', '.join(unknowns)} need {len(unknowns) + 1} distinct positions, some under the slab")
    fit = best_fit(loading, x[None, used], w[None, used], 1.0 if fitted else scalar("EJ", EJ, units.BENDING), unknowns)
    if fit.trouble[0]:
        raise InputError(fit.trouble[0].split(". Use")[0])
    return _named(fit_rows(), fit.springs.results(False) | loading.edge_springs(fit.springs) | {"misfit": fit.misfit})


@lru_cache(maxsize=32)
def _trained(study: Study, seed: int) -> Model | GeoreduceError:
    from georeduce_core.surrogate.training import train

    try:
        if len(study.inputs) > MAX_INPUTS or reference_model(study).work > MAX_WORK:
            return InputError(f"this study is too large to train in a cell; {BUILD}")
        return train(study, seed, rounds=ROUNDS)
    except TrainingError:
        return InputError(f"this study needs more training than a cell allows; narrow its ranges, or {BUILD}")
    except GeoreduceError as error:
        return error


def model_table(study: Any, seed: Any) -> Grid:
    start = 0.0 if single("seed", seed) is None else scalar("seed", seed, units.Quantity("seed", "", 0, 2**31))
    if not start.is_integer():
        raise InputError(f"seed must be a whole number, not {start:g}")
    model = _trained(_study(study, BUILD), int(start))
    if isinstance(model, GeoreduceError):
        raise model.with_traceback(None)
    return model_to_cells(model)


@lru_cache(maxsize=32)
def read_model(cells: tuple[tuple[Any, ...], ...]) -> Model:
    return model_from_cells(cells)


def prediction_table(model: Any, cases: Any) -> Grid:
    """Row for row with `cases`, or column for column, so that it can stand beside them."""
    trained, cells = read_model(tuple(map(tuple, grid(model)))), grid(cases)
    if len(cells) > MAX_ROWS:
        raise InputError(f"over {MAX_ROWS:,} cases are too many for a cell; run: georeduce predict MODEL.json TABLE")
    across = names_across(cells, trained.study)
    cells = cells if across else transposed(cells)
    table = many_cases(trained.study, cells)
    found = predict_rows(trained, table).prediction
    numbers = np.column_stack([found.k, found.G, found.EJ, *found.further.values()])
    answers = np.where(np.isnan(numbers), NA, numbers.astype(object)).tolist()
    header, empty = predict_header(trained.study.results), [NA, NA, NA, "no case here", *[NA] * len(found.further)]
    result = [header if n < table.top else empty for n in range(len(cells))]
    for line, answer, status in zip(table.lines, answers, found.status, strict=True):
        result[line - 1] = [*answer[:3], status, *answer[3:]]
    return result if across else transposed(result)
