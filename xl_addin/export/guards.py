"""Range guards in cells. SUMPRODUCT and arithmetic read a blank as 0, so no input is used unchecked."""

from collections.abc import Mapping, Sequence
from typing import Any

from georeduce_core.inputs import Input
from georeduce_core.surrogate.model import OK, OVERLOADED
from georeduce_core.surrogate.networks import Pass
from georeduce_core.symbolic import Value

from .formula import Formula, call, infix, joined


def covered(item: Input, cell: Formula) -> Formula:
    """TRUE for a number in range; FALSE for anything else, errors included."""
    inside = call("AND", cell >= item.min, cell <= item.max)
    return call("IF", call("ISNUMBER", cell), inside, Formula("FALSE", cell.scope))


def status(inputs: Sequence[Input], cells: Mapping[str, Formula]) -> Formula:
    """OK, or the rule of the first input that breaks its own."""
    verdict: Value = OK
    for item in reversed(inputs):
        verdict = call("IF", covered(item, cells[item.name]), verdict, item.rule)
    return verdict


def final_status(ranges: Formula, run: Pass) -> Formula:
    """The inputs' own status; and then, on Mohr–Coulomb ground, the pressure's."""
    if run.capacity is None:
        return ranges
    reason = joined(OVERLOADED[0], call("ROUNDDOWN", run.most_pressure, 1), OVERLOADED[1], digits=1)
    return call("IF", infix("=", ranges, OK), call("IF", run.overloaded, reason, OK), ranges)


def refused_where(condition: Formula, value: Value) -> Formula:
    return call("IF", condition, Formula("NA()", condition.scope), value)


def guarded(state: Formula, value: Value) -> Formula:
    """The value where the status is OK, and otherwise #N/A."""
    return call("IF", infix("=", state, OK), value, Formula("NA()", state.scope))


def validation(item: Input) -> dict[str, Any]:
    """XlsxWriter's options for checking an input as it is typed."""
    return {
        "validate": "decimal",
        "criteria": "between",
        "minimum": item.min,
        "maximum": item.max,
        "error_title": "Outside the model's range",
        "error_message": f"{item.rule}.",
    }
