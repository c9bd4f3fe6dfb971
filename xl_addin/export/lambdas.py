"""SPRING_K, SPRING_G, SPRING_EJ and so on: named LAMBDAs, an extra for Excel 365. No cell depends on them."""

from collections.abc import Callable, Sequence

from georeduce_core.surrogate.model import Model
from georeduce_core.symbolic import Value

from .formula import Formula, call, infix, render
from .guards import covered, refused_where
from .matrices import Matrices
from .network_sheet import Blocks
from .page import Book, beyond_limits

MAX_VARIABLES = 126


class Let:
    """Steps as the variables of a LET."""

    def __init__(self, depth: int = 0) -> None:
        self.depth = depth
        self.variables: dict[str, str] = {}

    def store(self, label: str, formula: Formula) -> Formula:
        if formula.text in self.variables.values():
            return formula
        name = f"_xlpm.{'st'[self.depth]}_{len(self.variables) + 1}"
        return Formula(self.variables.setdefault(formula.text, name), self)

    def around(self, result: Value) -> str:
        pairs = [f"{name},{text}" for text, name in self.variables.items()]
        nested = [",".join(pairs[n : n + MAX_VARIABLES]) for n in range(0, len(pairs), MAX_VARIABLES)]
        return "".join(f"_xlfn.LET({group}," for group in nested) + render(result) + ")" * len(nested)


class _Local(Matrices):
    def each(self, function: Callable[[Value], Value], arguments: Sequence[float]) -> list[Value]:
        """Write the function once, as a LAMBDA of its own."""
        inner = Let(depth=1)
        body = inner.around(function(Formula("_xlpm.argument", inner)))
        local = Formula(f"_xlfn.LAMBDA(_xlpm.argument,{body})", self.scope).named("function")
        return [Formula(f"{local.text}({render(argument)})", self.scope) for argument in arguments]


def define_lambdas(book: Book, model: Model, blocks: Blocks) -> list[str]:
    """Returns how to call each, or nothing where the model is too large for one formula."""
    inputs, scope = model.study.inputs, Let()
    values = {item.name: Formula(f"_xlpm.x_{item.name}", scope) for item in inputs}
    run = model.networks.ann_3(model.study, values, _Local(blocks, scope, lambda value: value))
    results = {n: refused_where(run.overloaded, v) if run.capacity else v for n, v in run.results.items()}
    # A range of cells would mix with the columns of weights, so each argument must be a single value.
    single = [infix("=", call("ROWS", value) * call("COLUMNS", value), 1) for value in values.values()]
    usable = call("AND", *single, *(covered(item, values[item.name]) for item in inputs))
    head = f"_xlfn.LAMBDA({','.join(value.text for value in values.values())},IF({usable.text},"
    formulas = {f"SPRING_{n.upper()}": f"{head}{scope.around(value)},NA()))" for n, value in results.items()}
    if any(map(beyond_limits, formulas.values())):
        return []
    for name, formula in formulas.items():
        book.workbook.define_name(name, f"={formula}")
    return [f"{name}({', '.join(values)})" for name in formulas]
