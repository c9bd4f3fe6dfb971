"""The worksheet functions, for classic xlwings. Each is declared once here: its VBA and its help follow from that."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

import xlwings as xw

from .cells import failures, functions, site
from .cells.grid import Grid

CATEGORY = "georeduce"

_STUDY = "A built-in name, such as paper-b, or a block of cells that holds a study."
_INPUTS = "The names and values of the study's ranged inputs, down or across."
_POSITIONS = "Distances from the slab's centre in m: a row or a column."
_LOAD: dict[str, Any] = {
    "slab_width": "The slab's full width, in m.",
    "load_width": "The centred load's full width, in m.",
    "pressure": "The load's pressure, in kPa.",
}
_LOAD_FORM = "patch (the default) or line, on a strip; or circle, for a disc of load on a circular slab of concrete."


@dataclass(frozen=True)
class Declared:
    name: str
    help: str
    arguments: dict[str, str]
    """Help for each, in order."""
    optional: frozenset[str]
    failure: Callable[..., Grid]
    slow: bool


DECLARED: list[Declared] = []
Function = Callable[..., Grid]


def worksheet_function(failure: Function, slow: bool = False, **helps: str) -> Callable[[Function], Function]:
    """Takes every argument as a whole range with its errors, and turns every exception into `failure`."""

    def declare(function: Function) -> Function:
        signature = inspect.signature(function)

        @wraps(function, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
        def guarded(*arguments: Any, **named: Any) -> Grid:
            given = signature.bind(*arguments, **named).arguments.values()
            try:
                return function(*arguments, **named)
            except Exception as error:  # A traceback in a cell is text, which SUM would skip.
                return failure(failures.sentence(error), *given)

        guarded.__annotations__ = {}  # xlwings would take them for converters.
        exposed = guarded
        for name in signature.parameters:
            exposed = xw.arg(name, ndim=2, err_to_str=True, doc=helps[name])(exposed)
        optional = frozenset(name for name, p in signature.parameters.items() if p.default is not p.empty)
        arguments = {name: helps[name] for name in signature.parameters}
        DECLARED.append(Declared(function.__name__, str(function.__doc__), arguments, optional, failure, slow))
        return xw.func(category=CATEGORY, call_in_wizard=not slow)(exposed)

    return declare


@worksheet_function(failures.deflections, study=_STUDY, inputs=_INPUTS)
def GEO_SOLVE(study: Any, inputs: Any = None) -> Grid:
    """Finite-element deflections of the soil surface: a table of x in m and deflection in mm, down positive."""
    return functions.deflection_table(study, inputs)


@worksheet_function(failures.fit, study=_STUDY, inputs=_INPUTS)
def GEO_FIT(study: Any, inputs: Any = None) -> Grid:
    """The springs that best fit the finite-element deflections: k, G, EJ, the misfit and the edge spring."""
    return functions.fit_table(study, inputs)


@worksheet_function(failures.curve, slow=True, study=_STUDY, inputs=_INPUTS)
def GEO_CURVE(study: Any, inputs: Any = None) -> Grid:
    """Loads Mohr-Coulomb ground to collapse: that pressure, and the nonlinear Winkler springs that fit the curve."""
    return functions.curve_table(study, inputs)


@worksheet_function(
    failures.reduced,
    positions=_POSITIONS,
    k="The modulus of subgrade reaction, in MN/m3.",
    G="The shear layer, in MN/m; 0 for Winkler.",
    EJ="The slab's bending stiffness, in MN m2/m.",
    load_form=_LOAD_FORM,
    **_LOAD,
)
def GEO_REDUCED(
    positions: Any, k: Any, G: Any, EJ: Any, slab_width: Any, load_width: Any, pressure: Any, load_form: Any = None
) -> Grid:
    """Deflection, moment, shear and contact pressure of a slab on Winkler or Pasternak springs."""
    return functions.reduced_table(positions, k, G, EJ, slab_width, load_width, pressure, load_form)


@worksheet_function(
    failures.backfit,
    positions=_POSITIONS,
    deflections="Your deflections at those positions, in mm, down positive.",
    EJ="The slab's bending stiffness, in MN m2/m; or the word fitted, to find it too.",
    springs="pasternak (the default) for k and G, or winkler for k alone.",
    load_form=_LOAD_FORM,
    **_LOAD,
)
def GEO_BACKFIT(
    positions: Any,
    deflections: Any,
    EJ: Any,
    slab_width: Any,
    load_width: Any,
    pressure: Any,
    springs: Any = None,
    load_form: Any = None,
) -> Grid:
    """The springs that best fit deflections that you already have, measured or from another program."""
    return functions.backfit_table(positions, deflections, EJ, springs, slab_width, load_width, pressure, load_form)


@worksheet_function(failures.model, slow=True, study=_STUDY, seed="A whole number; 0 if left out.")
def GEO_TRAIN(study: Any, seed: Any = None) -> Grid:
    """Trains a study's networks, in some seconds, and returns the model as two columns, its errors on top."""
    return functions.model_table(study, seed)


@worksheet_function(
    failures.prediction,
    model="Both columns that GEO_TRAIN returned, or a copy of their values.",
    cases="A table of cases with the inputs' names in its header, down or across.",
)
def GEO_PREDICT(model: Any, cases: Any) -> Grid:
    """k, G, EJ and a status for each case, from a trained model."""
    return functions.prediction_table(model, cases)


@worksheet_function(
    failures.site,
    slow=True,
    layers="A layer table with its header: thickness or depths, E or Eoed, poisson, unit_weight, and any borehole.",
    slab_shape="strip or circle. A rack leg, a wheel, a pad or a tank is a circle.",
    slab_thickness="The slab's thickness, in m.",
    slab_modulus="The concrete's modulus, in MPa.",
    below="What lies below the last layer: rock, or continues.",
    founding_depth="From the top of the borehole to the slab, in m; 0 if left out.",
    water_table="Its depth from the top of the borehole, in m; none if left out.",
    **_LOAD,
)
def GEO_SITE(
    layers: Any,
    slab_shape: Any,
    slab_width: Any,
    slab_thickness: Any,
    slab_modulus: Any,
    load_width: Any,
    pressure: Any,
    below: Any,
    founding_depth: Any = None,
    water_table: Any = None,
) -> Grid:
    """Settlement, Winkler and Pasternak springs and their verdicts for each borehole, by finite elements."""
    slab = {"width": slab_width, "thickness": slab_thickness, "modulus": slab_modulus}
    return site.site_table(
        layers, slab_shape, below, founding_depth, water_table, load_width=load_width, pressure=pressure, **slab
    )
