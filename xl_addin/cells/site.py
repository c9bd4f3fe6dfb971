"""GEO_SITE: a layer table in cells, by live finite elements."""

from functools import lru_cache
from typing import Any, Literal, cast

from georeduce_core.errors import InputError

from ..site.boreholes import NEEDED
from ..site.request import Foundation, site_results
from ..tables.sources import Source
from ..tables.table import find_table
from .grid import NA, Grid, grid, number, single, transposed, word

MAX_ROWS = 200

ROWS = {
    "centre settlement": ("mm", "settlement_mm"),
    "Winkler k": ("MN/m³", "winkler.k"),
    "Winkler misfit": ("of the peak", "winkler.misfit"),
    "Pasternak k": ("MN/m³ (only as a set with G and the edge spring)", "pasternak.k"),
    "Pasternak G": ("MN/m", "pasternak.G"),
    "Pasternak edge spring": ("MN/m per m", "pasternak.edge_spring"),
    "Pasternak misfit": ("of the peak", "pasternak.misfit"),
    "reference's peak moment": ("kN·m/m", "reference.peak_moment"),
    "Winkler moment": ("of the reference's", "winkler.moment_ratio"),
    "Pasternak moment": ("of the reference's", "pasternak.moment_ratio"),
    "rigid base": ("m", "base.depth_m"),
    "below the borehole": ("m", "base.below_borehole_m"),
}
WORDS = {
    "Winkler settlement": "winkler.settlement",
    "Winkler bending": "winkler.bending",
    "Pasternak settlement": "pasternak.settlement",
    "Pasternak bending": "pasternak.bending",
    "G poorly determined": "pasternak.G_poorly_determined",
    "contact in tension": "reference.contact_in_tension",
}


def result_table(results: list[dict[str, Any]]) -> Grid:
    """A column for each borehole, between the labels and the units. Its status is its first row."""

    def cell(result: dict[str, Any], path: str) -> Any:
        if result["status"] != "OK":
            return NA
        section, _, key = path.rpartition(".")
        value = (result[section] if section else result)[key]
        return ("yes" if value else "no") if isinstance(value, bool) else value

    rows = [
        ["borehole", *(result["borehole"] or "-" for result in results), "-"],
        ["status", *(result["status"][:255] for result in results), "-"],
    ]
    rows += [[label, *(cell(result, path) for result in results), unit] for label, (unit, path) in ROWS.items()]
    return rows + [[label, *(cell(result, path) for result in results), "-"] for label, path in WORDS.items()]


@lru_cache(maxsize=64)
def _results(layers: tuple[tuple[Any, ...], ...], foundation: Foundation) -> list[dict[str, Any]]:
    down = [list(row) for row in layers]
    table = find_table([Source(down.__iter__), Source(transposed(down).__iter__)], NEEDED, "layers")
    return site_results(table, foundation, live=True)


def site_table(layers: Any, shape: Any, base: Any, founding_depth: Any, water_table: Any, **slab: Any) -> Grid:
    cells = grid(layers)
    if max(len(cells), len(cells[0]) if cells else 0) > MAX_ROWS:
        raise InputError(f"over {MAX_ROWS} rows are too many for a cell; run: georeduce site TABLE --live")
    for name, given in (("shape", shape), ("base", base)):
        if single(name, given) is None:
            raise InputError(f"{name} must be given: {'strip or circle' if name == 'shape' else 'rock or continues'}")
    founding, water = single("founding_depth", founding_depth), single("water_table", water_table)
    foundation = Foundation(
        shape=cast(Literal["strip", "circle"], word("shape", shape, "strip", "circle")),
        base=cast(Literal["rock", "continues"], word("base", base, "rock", "continues")),
        founding_depth=0.0 if founding_depth is None else number("founding_depth", founding),
        water_table=None if water is None else number("water_table", water),
        **{name: number(name, single(name, value)) for name, value in slab.items()},
    )
    return result_table(_results(tuple(map(tuple, cells)), foundation))
