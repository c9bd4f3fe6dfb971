"""What workbooks and commands say about a model."""

from collections.abc import Mapping

from georeduce_core.study import Study
from georeduce_core.surrogate.model import Model
from georeduce_core.surrogate.record import VANISHING, Errors
from georeduce_core.units import RESULT_UNITS, pretty


def heads(results: Mapping[str, str]) -> dict[str, str]:
    return {name: f"{name} [{pretty(unit)}]" for name, unit in results.items()}


RESULT_HEADS = heads(RESULT_UNITS)


def set_warning(study: Study) -> str:
    """Empty where k may be used alone with the real slab."""
    unknowns = study.reduced.unknowns
    members = [*unknowns, *(["the edge springs" if study.sloping else "the edge spring"] if "G" in unknowns else [])]
    if len(members) == 1:
        return ""
    slab = ", or with your real slab in place of this EJ," if "EJ" in unknowns else ""
    return f"{', '.join(members[:-1])} and {members[-1]} hold only as a set: k alone{slab} gives wrong results."


def checked_on(model: Model) -> str:
    if model.errors.paths:
        return f"{model.errors.paths} fresh load paths"
    return f"{model.errors.cases} {'rows held out' if model.data else 'fresh cases'}"


def note_on_g(errors: Errors) -> str:
    """Empty where G's error is simply its own."""
    if ragged := errors.ragged_g:
        return (
            "Non-associated flow makes the best fit's G ragged, so the slab's deflections are judged in its place. "
            "G itself is "
            f"off by {ragged.median:.1%} at the median and up to {ragged.worst:.0%}."
        )
    if errors.vanishing_g:
        return (
            f"In {errors.vanishing_g} cases G moves the deflections by under {VANISHING:.0%} of the peak; there their "
            "error stands for G's."
        )
    return ""


def origin(model: Model) -> str:
    if model.data is None:
        return f"Trained on {model.training_cases:,} results of georeduce's finite-element model."
    return (
        f"Trained on {model.training_cases:,} rows of {model.data}, not on georeduce's own solver, and checked on "
        f"{checked_on(model)}. The errors include those rows' own noise."
    )


def misfit_summary(model: Model) -> str:
    misfit = model.errors.misfit
    worst = max(misfit.worst, (model.corner_errors or model.errors).misfit.worst)
    return (
        f"The {model.study.reduced.model.title()} model's own misfit is {misfit.median:.2%} at the median and up to "
        f"{worst:.2%} over these ranges."
    )


def assumptions(study: Study) -> list[str]:
    contact = "is bonded to the soil" if study.slab.interface == "bonded" else "slides freely but cannot lift off"
    plan = "Slab and load are circles." if study.slab.shape == "circle" else "Slab and load are long strips."
    load = "as a line load on the axis" if study.reduced.load == "line" else "over its real width"
    soil = "The soil is linear elastic, and its weight plays no part."
    unchecked = "Bearing capacity, consolidation, joints and edge loads are not checked."
    if study.plastic:
        soil = (
            "Layers with a strength are Mohr–Coulomb, and start from their effective stresses at rest; the ground "
            "above the slab is a surcharge, to which the pressure adds. Springs are secant values at this pressure."
        )
        unchecked = (
            "The collapse pressure uses Davis's reduced strength where ψ < φ, and has no factor of safety: it is no "
            "code check. The slab's strength, consolidation, joints and edge loads are not checked."
        )
    if study.sloping:
        soil += " Layers slope linearly under the slab and are level beyond it; k varies linearly from edge to edge."
    return [
        f"{plan} {soil} The slab {contact}. There is one centred load; the spring model carries it {load}.",
        "The springs match deflections, for this load only. A small misfit does not mean a right bending moment: "
        f"springs often understate it. {unchecked}",
    ]
