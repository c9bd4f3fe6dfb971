"""Spreadsheet formulas that behave like numbers, so that the core's mathematics writes its own cells."""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from georeduce_core.symbolic import Symbol, Value

COMPARISON, SUM, PRODUCT, POWER, ATOM = range(5)
ROW = "{row}"
"""Stands for the row number in a formula that is filled down."""


class Scope(Protocol):
    """Somewhere to keep named steps: a list of cells, the columns of a table, or a LET."""

    depth: int
    """A formula belongs to the deepest scope among its parts."""

    def store(self, label: str, formula: "Formula") -> "Formula": ...


class _Nowhere:
    """The scope of names, such as the Calculator's cells, which are stored already."""

    depth = -1

    def store(self, label: str, formula: "Formula") -> "Formula":
        return formula


NOWHERE: Scope = _Nowhere()


def number(value: float) -> str:
    return f"{value:.15G}"


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def render(value: Value, tighter_than: int = -1) -> str:
    """Formula text, in brackets unless it binds more tightly than the given level."""
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, Formula):
        text, binding = value.text, value.binding
    else:
        text, binding = number(value), ATOM if value >= 0 else SUM
    return text if binding > tighter_than else f"({text})"


def build(text: str, binding: int, *parts: Value) -> "Formula":
    scopes = (part.scope for part in parts if isinstance(part, Formula))
    return Formula(text, max(scopes, key=lambda scope: scope.depth), binding)


def call(function: str, *arguments: Value) -> "Formula":
    return build(f"{function}({','.join(map(render, arguments))})", ATOM, *arguments)


def joined(*parts: Value, digits: int = 6) -> Value:
    """Text with numbers in it. TEXT() is avoided, since its formats depend on the reader's language."""
    pieces: list[Value] = []
    for part in parts:
        piece = (
            call("ROUND", part, digits)
            if isinstance(part, Formula)
            else part
            if isinstance(part, str)
            else number(part)
        )
        if pieces and isinstance(piece, str) and isinstance(pieces[-1], str):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    if len(pieces) == 1:
        return pieces[0]
    return build("&".join(map(render, pieces)), COMPARISON, *pieces)


def _is(value: Value, constant: float) -> bool:
    return not isinstance(value, Formula | str) and value == constant


def infix(sign: str, left: Value, right: Value) -> Value:
    """Bracketed so that a spreadsheet works in the same order as Python. Adding 0 and the like is left out."""
    if (sign in "+-" and _is(right, 0)) or (sign in "*/^" and _is(right, 1)):
        return left
    if (sign == "+" and _is(left, 0)) or (sign == "*" and _is(left, 1)):
        return right
    if sign == "*" and (_is(left, 0) or _is(right, 0)):
        return 0.0
    if sign == "-" and _is(left, 0):
        return -right
    binding = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}.get(sign, COMPARISON)
    return build(f"{render(left, binding - (sign != '^'))}{sign}{render(right, binding)}", binding, left, right)


def _operator(sign: str, reflected: bool = False) -> Callable[["Formula", Value], Value]:
    return lambda self, other: infix(sign, other, self) if reflected else infix(sign, self, other)


_FUNCTIONS = {
    "absolute": "ABS", "arccos": "ACOS", "arccosh": "ACOSH", "arctan": "ATAN", "cosh": "COSH",
    "cos": "COS", "exp": "EXP", "log": "LN", "maximum": "MAX", "minimum": "MIN",
    "sin": "SIN", "sqrt": "SQRT", "tanh": "TANH",
}  # fmt: skip
_OPERATORS = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv,
    "power": operator.pow, "less": operator.lt, "less_equal": operator.le, "greater": operator.gt,
    "greater_equal": operator.ge,
}  # fmt: skip


class Formula(Symbol):
    def __init__(self, text: str, scope: Scope, binding: int = ATOM) -> None:
        self.text, self.scope, self.binding = text, scope, binding
        self.function = ""
        """The numpy function's counterpart that is outermost in it, if any."""

    def named(self, label: str) -> "Formula":
        return self.scope.store(label, self)

    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)
    __pow__, __rpow__ = _operator("^"), _operator("^", reflected=True)
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("<", "<=", ">", ">="))

    def __neg__(self) -> "Formula":
        # A spreadsheet reads -a^2 as (-a)^2, so a power keeps its brackets.
        return Formula(f"-{render(self, POWER)}", self.scope, SUM)

    def __bool__(self) -> bool:
        raise TypeError("a formula has no truth value until it is calculated: use np.where")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *arguments: Value) -> Value:
        plain = [a if isinstance(a, Formula) else float(a) for a in arguments]
        if ufunc.__name__ in _OPERATORS:
            return _OPERATORS[ufunc.__name__](*plain)
        function, first = _FUNCTIONS[ufunc.__name__], plain[0]
        if function in ("MAX", "MIN") and isinstance(first, Formula) and first.function == function:
            # One long list, not a deep nest.
            found = build(f"{first.text[:-1]},{render(plain[1])})", ATOM, *plain)
        else:
            found = call(function, *plain)
        found.function = function
        return found

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Value:
        if function is np.choose:
            return call("CHOOSE", arguments[0] + 1, *arguments[1])
        if function is not np.where:
            return NotImplemented
        condition, yes, no = arguments
        if isinstance(condition, Formula):
            return call("IF", condition, yes, no)
        return yes if condition else no
