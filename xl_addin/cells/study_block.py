"""A study typed into cells. This only rearranges it; the study file's own code then validates it.

A row is a key and its value. Keys stand under a heading (Slab, Load, Layer 1, …) or carry it (slab width).
Layers may also be a table, under a row that reads: Layers, thickness, modulus, poisson.
"""

import re
from itertools import takewhile
from typing import Any

from georeduce_core.errors import InputError, StudyError
from georeduce_core.layers import Ground, Layer
from georeduce_core.schema import Physical, Section
from georeduce_core.study import Boundary, Build, Load, Reduced, Slab, Study
from georeduce_core.study_file import built_in, parse_study

from ..tables.headers import Heading, convert, factor, is_unit, unit_or_note
from .grid import Grid, grid, number, transposed

SECTIONS: dict[str, type[Section]] = {
    "slab": Slab, "load": Load, "layer": Layer, "ground": Ground,
    "boundary": Boundary, "reduced": Reduced, "build": Build,
}  # fmt: skip
ALIASES = {
    "e": "modulus", "nu": "poisson", "ν": "poisson", "poisson's_ratio": "poisson", "poisson_ratio": "poisson",
    "c": "cohesion", "phi": "friction", "φ": "friction", "friction_angle": "friction", "psi": "dilatancy",
    "ψ": "dilatancy", "dilatancy_angle": "dilatancy", "gamma": "unit_weight", "γ": "unit_weight",
}  # fmt: skip
_KEY = re.compile(rf"(?:({'|'.join(SECTIONS)})s?(?:_?(\d+))?(?:_|$))?(.*)")
_RANGE = re.compile(r"(\w+) *[:=] *(\S+?) *(?:\.\.+|…|–| to ) *(\S+)")


def split_key(cell: Any) -> tuple[str | None, int | None, str, str | None]:
    """The section, the layer's number, the key and the unit, as far as the cell gives them."""
    text = re.sub(r"\[(\d+)\]", r" \1", str(cell)).strip()
    heading = Heading.parse(text.strip("[]") if text.startswith("[") else text)
    words = heading.key.replace(".", "_").strip("_:")
    if words == "slab_stiffness":
        return "reduced", None, words, None
    section, index, key = _KEY.fullmatch(words).groups()  # type: ignore[union-attr]  # it matches anything
    return section, int(index) if index else None, ALIASES.get(key, key), heading.unit


def is_key(cell: Any) -> bool:
    section, _, key, _ = split_key(cell)
    fields = [SECTIONS[section]] if section else SECTIONS.values()
    return (not key if section else key == "title") or any(key in part.model_fields for part in fields)


def study_from_cells(cells: Any) -> Study:
    """From a built-in name, or a block that runs down or across."""
    block = grid(cells)
    filled = [cell for row in block for cell in row if cell is not None]
    if len(filled) < 2:
        name = str(filled[0] if filled else "blank").strip().lower()
        if name not in built_in():  # A file would be hidden state: Excel cannot see it change.
            raise StudyError(f"study must be a block of cells or one of {', '.join(built_in())}, not {name}")
        return parse_study(built_in()[name], name)
    across = transposed(block)
    _, start, rows = max(
        (
            (sum(map(is_key, line)), -n, rows)
            for lines, rows in ((across, block), (block, across))
            for n, line in enumerate(lines[:5])
        ),
        key=lambda found: found[:2],
    )
    return study_from_rows([row[-start:] for row in rows])


def study_from_rows(rows: Grid) -> Study:
    reader = _Reader()
    try:
        for row in rows:
            reader.read(row)
    except InputError as error:
        raise StudyError(str(error)) from None
    numbers = sorted(reader.layers)
    if numbers != list(range(1, len(numbers) + 1)):
        raise StudyError(f"layers must be numbered 1, 2, 3 and so on, not {', '.join(map(str, numbers))}")
    return Study.parse(reader.data | {"layers": [reader.layers[n] for n in numbers]})


class _Reader:
    def __init__(self) -> None:
        self.data: dict[str, Any] = {}
        self.layers: dict[int, dict[str, Any]] = {}
        self.section: str | None = None
        self.layer = 0
        self.columns: list[Any] = []
        """The headings of a table of layers, while one is being read."""

    def read(self, row: list[Any]) -> None:
        first, *rest = row
        if all(cell is None for cell in row):
            return
        section, index, key, unit = split_key(first)
        if self.columns and not section and (first is None or isinstance(first, float) or not is_key(first)):
            section, key = "layer", ""
        if section:
            self.columns = self.columns if section == "layer" and not key else []
            self.section = section
        if section == "layer" and not key and rest and rest[0] is not None and is_key(rest[0]):
            self.columns = list(takewhile(lambda cell: cell is not None, rest))
        elif section and not key:
            self.layer = index or (max(self.layers, default=0) + 1 if section == "layer" else 0)
            for heading, cell in zip(self.columns, rest, strict=False):
                key, unit = split_key(heading)[2:]
                if cell is not None or key in ("modulus", "poisson"):  # Layers of several kinds may share a table.
                    self.set(key, unit, [cell])
            if not self.columns and rest and rest[0] is not None and section in ("reduced", "boundary"):
                self.set("model" if section == "reduced" else "side", unit, rest)
        elif key == "title":
            self.data["title"] = str(rest[0]) if rest and rest[0] is not None else ""
        else:
            self.layer = index or self.layer
            owners = [name for name, part in SECTIONS.items() if key in part.model_fields]
            if not section and len(owners) == 1 and owners != ["layer"]:
                self.section = owners[0]
            # Before the first heading, a row with no number in it is a caption.
            if self.section is not None:
                self.set(key, unit, rest)
            elif any(isinstance(cell, float) for cell in row):
                raise InputError(f"{first} belongs under a heading: {', '.join(SECTIONS)}")

    def set(self, key: str, unit: str | None, cells: list[Any]) -> None:
        section = str(self.section)
        table = self.layers.setdefault(self.layer, {}) if section == "layer" else self.data.setdefault(section, {})
        name = f"layers[{self.layer}].{key}" if section == "layer" else f"{section}.{key}"
        field = SECTIONS[section].model_fields.get(key)
        if key in table:
            raise InputError(f"{name} is given twice")
        if field is None:
            table[key] = cells[0] if cells else None  # The study names the unknown key, with the known ones.
        elif not cells or cells[0] is None:
            raise InputError(f"{name} is blank")
        elif marks := [mark for mark in field.metadata if isinstance(mark, Physical)]:
            table[key] = _physical(name, marks[0], unit, cells)
        elif key.endswith("points"):
            count = max(
                (n for n, c in enumerate(cells, 1) if isinstance(c, float) or str(c).startswith("#")), default=1
            )
            given = list(takewhile(lambda cell: cell is not None and not is_unit(str(cell)), cells[count:]))
            scale = factor(unit or _unit_beside(cells[count:]), "" if key == "relative_points" else "m", name)
            table[key] = [convert(number(name, cell), scale) for cell in cells[:count] + given]
        else:
            table[key] = cells[0].strip().lower() if isinstance(cells[0], str) else cells[0]


def _unit_beside(cells: list[Any]) -> str | None:
    """The first text after a value, if it is a unit; any other is a note."""
    return unit_or_note(next((cell for cell in cells[:3] if cell is not None), None))


def _physical(name: str, mark: Physical, unit: str | None, cells: list[Any]) -> Any:
    """A number; one of the key's words; or a range, as three cells (name, min, max) or as `name: min to max`."""
    first = cells[0]
    rest: list[Any] = [*cells[1:], None, None]
    text = first.strip() if isinstance(first, str) else ""
    if text.lower() in mark.words:
        return text.lower()
    if match := _RANGE.fullmatch(text):
        text, rest = match[1], [match[2], match[3], *rest]
    is_range = text[:1].isalpha() and rest[0] is not None and not is_unit(str(rest[0]))
    if not is_range and isinstance(rest[0], float):
        raise InputError(f"{name} has two numbers; a range is three cells: its name, min and max")
    scale = factor(unit or _unit_beside(rest[2 * is_range :]), mark.quantity.unit, name)
    if not is_range:
        return convert(number(name, first), scale)
    low, high = (
        convert(number(f"{name}, {end},", cell), scale) for end, cell in zip(("min", "max"), rest, strict=False)
    )
    return {"name": text, "min": low, "max": high}
