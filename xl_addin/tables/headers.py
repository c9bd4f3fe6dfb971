"""Column headings: a name in any letter case, and perhaps a unit, as in `E_1 [kPa]` or `h (cm)`."""

import re
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from georeduce_core.errors import InputError

NO_UNIT = ("", "-", "–", "1")
DEGREES = ("°", "º", "deg", "degrees")


class Heading(NamedTuple):
    name: str
    unit: str | None

    @classmethod
    def parse(cls, cell: Any) -> "Heading":
        text = " ".join(str(cell).split())
        match = re.fullmatch(r"([^\[(]*?) ?[\[(](.*)[\])]", text)
        return cls(match[1], match[2].strip()) if match else cls(text, None)

    @property
    def key(self) -> str:
        return name_key(self.name)


def name_key(name: str) -> str:
    """What two spellings of one name have in common."""
    return re.sub(r"[ _-]+", "_", name.strip().lower())


@cache
def _registry() -> Any:
    from pint import UnitRegistry  # Half a second, so only for tables in other units than ours.

    registry: Any = UnitRegistry()
    for definition in ("psf = lbf / ft**2", "ksf = kip / ft**2", "tsf = 2000 * psf", "pcf = lbf / ft**3"):
        registry.define(definition)
    return registry


# Units that no one means otherwise in another letter case: nobody gives a modulus in mPa or a length in Mm.
_ANY_CASE = {
    unit.lower(): unit
    for unit in (
        "Pa",
        "kPa",
        "MPa",
        "GPa",
        "kN",
        "MN",
        "m",
        "cm",
        "mm",
        "ft",
        "in",
        "psi",
        "ksi",
        "psf",
        "ksf",
        "tsf",
        "pcf",
    )
}


def factor(unit: str | None, ours: str, column: str) -> float:
    """What turns numbers in the heading's unit into ours."""
    if unit is None or (unit in NO_UNIT and not ours):
        return 1.0
    spelt = re.sub(r"[A-Za-z]+", lambda word: _ANY_CASE.get(word[0].lower(), word[0]), unit)
    spelt = "deg" if spelt.lower() in DEGREES else spelt
    if spelt == ours:
        return 1.0
    # Only names, each with at most one small power, reach pint, which would also evaluate arithmetic.
    term = r"[A-Za-zµ%]+(?:\^?[23]|[²³])?"
    try:
        if not re.fullmatch(rf"{term}(?: ?[/*· ] ?{term}){{0,3}}", spelt):
            raise ValueError(spelt)
        given, wanted = (re.sub(r"\^?([23])", r"**\1", text) for text in (spelt, ours))
        return float(_registry().Quantity(1.0, given).to(wanted or "dimensionless").magnitude)
    except (ValueError, TypeError, AttributeError):  # pint's errors derive from these.
        raise InputError(f'{column}: the unit "{unit}" cannot be converted to {ours or "a plain number"}') from None


def convert(value: float, scale: float) -> float:
    """Rounded, so that 250 mm is 0.25 m exactly and stays within a range that ends there."""
    return value if scale == 1 else float(f"{value * scale:.14g}")


def unit_or_note(cell: Any) -> str | None:
    """The unit in a cell beside a value. Any other text there is a note."""
    text = cell.strip(" []()") if isinstance(cell, str) else ""
    return text if text and is_unit(text) else None


def is_unit(text: str) -> bool:
    """Whether this is a length, a pressure, a unit weight or an angle."""
    for ours in ("m", "MPa", "kN/m3"):
        with suppress(InputError):
            return factor(text, ours, "") > 0
    return text.lower() in (*DEGREES, "rad")
