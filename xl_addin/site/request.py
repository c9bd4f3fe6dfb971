"""A slab and its load, put on each borehole of a table."""

import re
from dataclasses import dataclass
from math import isnan
from pathlib import Path
from typing import Any, Literal

from georeduce_core.errors import GeoreduceError, InputError
from georeduce_core.site.ground import Job, Stratum
from georeduce_core.site.results import UNCERTAINTY, NotCovered, analyse, summary
from georeduce_core.units import NO_WATER

from ..files import check_free, save, workbook_path
from ..tables.table import Table
from .boreholes import boreholes

SPACING = 0.5


@dataclass(frozen=True)
class Foundation:
    """m, MPa and kPa. Depths are from the top of the borehole."""

    shape: Literal["strip", "circle"]
    width: float
    thickness: float
    modulus: float
    load_width: float
    pressure: float
    base: Literal["rock", "continues"]
    """What lies below the last layer."""
    founding_depth: float = 0.0
    water_table: float | None = None
    uncertainty: float = UNCERTAINTY
    """Of the soil's moduli, as a fraction."""

    def on(self, strata: list[Stratum]) -> Job:
        if self.shape not in ("strip", "circle") or self.base not in ("rock", "continues"):
            raise InputError("the shape must be strip or circle, and the base rock or continues")
        continues = self.base == "continues"
        if not continues:  # Unit weights play no part, and may be missing.
            strata = [
                Stratum(s.thickness, s.modulus, s.poisson, 0.0 if isnan(s.unit_weight) else s.unit_weight)
                for s in strata
            ]
        water = NO_WATER if self.water_table is None else self.water_table
        slab = self.width, self.thickness, self.modulus, self.load_width, self.pressure
        return Job(self.shape == "circle", *slab, strata, continues, self.founding_depth, water)


def site_results(
    table: Table, foundation: Foundation, live: bool, output: str | Path | None = None, force: bool = False
) -> list[dict[str, Any]]:
    """A result for each borehole. One that is refused has only its name and its status."""
    found, results, books = boreholes(table), [], {}
    paths = _paths(list(found), output)
    check_free(paths.values(), force)
    for name, strata in found.items():
        try:
            if isinstance(strata, InputError):
                raise strata
            job = foundation.on(strata)
            result = summary(analyse(job, live, foundation.uncertainty))
            if paths:
                from .workbook import site_bytes

                books[paths[name]] = site_bytes(job, foundation.uncertainty, name)
            results.append({**result, "borehole": name, "status": "OK"})
        except GeoreduceError as error:
            way = "; a workbook cannot hold this site" if live else "; finite elements can solve it, with --live"
            results.append({"borehole": name, "status": f"{error}{way if isinstance(error, NotCovered) else ''}"})
    save(books, force)
    return results


def _paths(names: list[str], output: str | Path | None) -> dict[str, Path]:
    """Several boreholes get a workbook each, named after them."""
    if output is None:
        return {}
    path = workbook_path(output)
    if len(names) == 1:
        return {names[0]: path}
    stems = [re.sub(r"[^\w.-]+", "_", name)[:60] for name in names]
    if len(set(map(str.lower, stems))) < len(stems):
        stems = [f"{number}-{stem}" for number, stem in enumerate(stems, 1)]
    return {name: path.with_stem(f"{path.stem}-{stem}") for name, stem in zip(names, stems, strict=True)}
