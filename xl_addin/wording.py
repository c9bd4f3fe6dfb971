"""What workbooks and commands say about a model."""

from georeduce_core.study import Study
from georeduce_core.surrogate.model import Model
from georeduce_core.units import RESULT_UNITS, pretty

RESULT_HEADS = {name: f"{name} [{pretty(unit)}]" for name, unit in RESULT_UNITS.items()}


def set_warning(study: Study) -> str:
    """Empty where k may be used alone with the real slab."""
    unknowns = study.reduced.unknowns
    members = [*unknowns, *(["the edge spring"] if "G" in unknowns else [])]
    if len(members) == 1:
        return ""
    slab = ", or with your real slab in place of this EJ," if "EJ" in unknowns else ""
    return f"{', '.join(members[:-1])} and {members[-1]} hold only as a set: k alone{slab} gives wrong results."


def checked_on(model: Model) -> str:
    return f"{model.errors.cases} {'rows held out' if model.data else 'fresh cases'}"


def origin(model: Model) -> str:
    if model.data is None:
        return f"Trained on {model.training_cases:,} solves of georeduce's finite-element model."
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
    return [
        f"{plan} The soil is linear elastic. The slab {contact}. "
        f"There is one centred load and no self-weight; the spring model carries the load {load}.",
        "The springs match deflections, for this load only. A small misfit does not mean a right bending moment: "
        "springs often understate it. Bearing capacity, consolidation, joints and edge loads are not checked.",
    ]
