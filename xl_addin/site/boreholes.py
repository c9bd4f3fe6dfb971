"""Layer tables as engineers keep them."""

import re
from math import isnan

import numpy as np

from georeduce_core import units
from georeduce_core.errors import InputError
from georeduce_core.site.ground import Stratum
from georeduce_core.study import MAX_LAYERS

from ..tables.headers import Heading, name_key
from ..tables.table import Table, blank
from ..tables.writing import text_cell

# Es is left out on purpose: it is Young's modulus in some countries and the oedometric one in others.
COLUMNS = {
    "thickness": ("m", ["thickness", "layer thickness", "thickness h", "h"]),
    "top": ("m", ["depth from", "from", "from depth", "top", "depth top", "top depth"]),
    "bottom": ("m", ["depth to", "to", "to depth", "bottom", "depth bottom", "bottom depth", "depth base"]),
    "modulus": ("MPa", ["modulus", "young's modulus", "youngs modulus", "young's modulus e",
                        "elastic modulus", "modulus e", "E", "E'"]),
    "oedometric": ("MPa", ["Eoed", "E oed", "oedometric modulus", "oedometer modulus", "constrained modulus"]),
    "poisson": ("", ["poisson", "poisson's ratio", "poissons ratio", "poisson ratio", "poisson's ratio ν",
                     "nu", "ν", "ν'", "v"]),
    "weight": ("kN/m3", ["unit_weight", "unit weight γ", "bulk unit weight", "gamma", "γ"]),
}  # fmt: skip
NEEDED = [
    [*COLUMNS["thickness"][1], *COLUMNS["bottom"][1]],
    [*COLUMNS["modulus"][1], *COLUMNS["oedometric"][1]],
    COLUMNS["poisson"][1],
]
NAME = re.compile(r"(bore_?hole|boring|bh|hole|loca(tion)?|cpt|sounding)(_?(id|no|nr|name|number|#))?\.?")
"""The heading of the column that tells boreholes apart."""

MAX_BOREHOLES = 500
IMPLAUSIBLE = 2000
"""MPa. With no unit given, a soil's modulus above this is surely in kPa."""

UNDRAINED = 0.45
DEPTH_SLACK = 0.005
"""m; depths are logged to the centimetre."""

Row = dict[str, float]


def boreholes(table: Table) -> dict[str, list[Stratum] | InputError]:
    """Each borehole's layers from the top down, or why they cannot be used. A lone one may have no name."""
    found = {
        role: next((n for n in names if table.column(n) is not None), None) for role, (_, names) in COLUMNS.items()
    }
    heads = {role: name for role, name in found.items() if name}
    numbers = table.numbers({name: COLUMNS[role][0] for role, name in heads.items()})
    has_unit = {role: bool(Heading.parse(table.header[table.column(n) or 0]).unit) for role, n in heads.items()}
    named = [n for n, h in enumerate(table.header) if NAME.fullmatch(name_key(h))]
    groups: dict[str, list[tuple[int, Row]]] = {}
    faults: dict[str, InputError] = {}
    name = ""
    for position, (line, cells) in enumerate(zip(table.lines, table.rows, strict=True)):
        # Further along a row, "total" may describe a real layer, as in total stresses.
        if str(next((cell for cell in cells if not blank(cell)), "")).strip(" :").lower() in ("total", "sum"):
            continue
        # A merged cell names only its first row.
        name = text_cell(cells[named[0]]).strip() if named and not blank(cells[named[0]]) else name
        row = dict.fromkeys(COLUMNS, np.nan) | {role: float(numbers.columns[h][position]) for role, h in heads.items()}
        groups.setdefault(name, []).append((line, row))
        if position in numbers.doubts:
            faults.setdefault(name, InputError(f"row {line}: {numbers.doubts[position]}"))
    if not 1 <= len(groups) <= MAX_BOREHOLES:
        raise InputError(f"the table must hold from 1 to {MAX_BOREHOLES} boreholes, not {len(groups)}")

    def read(name: str) -> list[Stratum] | InputError:
        try:
            return faults.get(name) or _strata(groups[name], has_unit)
        except InputError as error:
            return error

    return {name: read(name) for name in groups}


def _strata(rows: list[tuple[int, Row]], has_unit: dict[str, bool]) -> list[Stratum]:
    if len(rows) > MAX_LAYERS:
        raise InputError(f"{len(rows)} layers are too many; the limit is {MAX_LAYERS}")
    if not any(isnan(row["top"]) for _, row in rows):
        rows = sorted(rows, key=lambda entry: entry[1]["top"])
    strata, depth = [], 0.0
    for line, row in rows:
        try:
            strata.append(Stratum(_thickness(row, depth), _modulus(row, has_unit), row["poisson"], row["weight"]))
        except InputError as error:
            raise InputError(f"row {line}: {error}") from None
        depth += strata[-1].thickness
    return strata


def _within(name: str, value: float, quantity: units.Quantity) -> float:
    if not quantity.low <= value <= quantity.high:
        given = "missing or no number" if isnan(value) else f"{value:g}"
        raise InputError(f"{name} is {given}; it must be {quantity.between(quantity.low, quantity.high)}")
    return value


def _thickness(row: Row, depth: float) -> float:
    if abs(row["top"] - depth) > DEPTH_SLACK:
        fault = "a gap" if row["top"] > depth else "an overlap"
        raise InputError(
            f"there is {fault}: the layer starts at {row['top']:g} m, and the ground above ends at {depth:g} m"
        )
    between = row["bottom"] - depth
    if abs(between - row["thickness"]) > 2 * DEPTH_SLACK:
        raise InputError(f"the thickness, {row['thickness']:g} m, disagrees with the depths")
    return _within("the thickness", row["thickness"] if isnan(between) else round(between, 10), units.LAYER_THICKNESS)


def _modulus(row: Row, has_unit: dict[str, bool]) -> float:
    role = "oedometric" if isnan(row["modulus"]) else "modulus"
    if row[role] > IMPLAUSIBLE and not has_unit[role]:
        raise InputError(
            f"a modulus of {row[role]:g} MPa is implausible for soil; give its unit in the header, as in E [kPa]"
        )
    modulus = _within("the modulus", row[role], units.LAYER_MODULUS)
    if role == "oedometric" and row["poisson"] >= UNDRAINED:
        raise InputError(
            f"Eoed is a drained modulus, and cannot be converted with an undrained ν of {row['poisson']:g}; "
            "give the drained ν, or E itself"
        )
    poisson = _within("Poisson's ratio", row["poisson"], units.POISSON)
    return modulus if role == "modulus" else modulus * (1 + poisson) * (1 - 2 * poisson) / (1 - poisson)
