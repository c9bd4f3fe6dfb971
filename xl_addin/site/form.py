"""The site workbook's inputs: where they are typed, how they are checked, and the job that they make."""

from collections.abc import Iterable
from typing import Any

from georeduce_core.site.coverage import Rule
from georeduce_core.site.ground import Job, Stratum
from georeduce_core.site.results import MAX_COVERED_LAYERS, MAX_UNCERTAINTY
from georeduce_core.surrogate.model import OK
from georeduce_core.symbolic import Value
from georeduce_core.units import NO_WATER, PCI

from ..export.formula import NOWHERE, Formula, call, infix, quoted
from ..export.page import Page
from .request import SPACING
from .text import SHAPE_HELP
from .working import Blocks

FOOT, KIP = 0.3048, 4.4482216152605e-3
UNITS = {
    # SI label, US label, and the size of each in the core's m and MN.
    "length": ("m", "ft", 1, FOOT),
    "thickness": ("m", "in", 1, FOOT / 12),
    "settlement": ("mm", "in", 0.001, FOOT / 12),
    "concrete": ("MPa", "ksi", 1, 144 * KIP / FOOT**2),
    "soil": ("MPa", "ksf", 1, KIP / FOOT**2),
    "pressure": ("kPa", "psf", 0.001, KIP / 1000 / FOOT**2),
    "weight": ("kN/m³", "pcf", 0.001, KIP / 1000 / FOOT**3),
    "k": ("MN/m³", "pci", 1, PCI),
    "G": ("MN/m", "kip/ft", 1, KIP / FOOT),
    "edge": ("MN/m²", "kip/ft²", 1, KIP / FOOT**2),
    "EJ": ("MN·m²/m", "kip·ft²/ft", 1, KIP * FOOT),
    "moment": ("kN·m/m", "kip·ft/ft", 0.001, KIP),
    "force": ("kN", "kip", 0.001, KIP),
    "per length": ("kN/m", "kip/ft", 0.001, KIP / FOOT),
    "per area": ("kN/m²", "kip/ft²", 0.001, KIP / FOOT**2),
    "per volume": ("kN/m³", "kip/ft³", 0.001, KIP / FOOT**3),
}
CHOICES = {"units": ["SI", "US"], "shape": ["strip", "circle"], "base": ["rock", "continues"]}
LAST_ROW_NOTE = f"{MAX_COVERED_LAYERS} layers at most"


def named(name: str) -> Formula:
    return Formula(f"in_{name}", NOWHERE)


def says(name: str, word: str) -> Formula:
    """A spreadsheet's = ignores letter case."""
    return infix("=", call("TRIM", named(name)), word)


def unit(kind: str, before: str = "", after: str = "") -> Formula:
    return call("IF", says("units", "US"), *(f"{before}{UNITS[kind][n]}{after}" for n in (1, 0)))


class Form:
    """Fills columns A to E of the first sheet."""

    def __init__(self, page: Page, blocks: Blocks, top: int, job: Job, uncertainty: float) -> None:
        self.page, self.blocks, self.row = page, blocks, top
        self.state: Value = OK
        """The first rule broken so far."""
        blocks.section("The inputs, checked and in m, MPa and kPa")
        self._section("Slab and load")
        self._choice("Units", "units", "SI")
        self._choice("Shape", "shape", "circle" if job.circle else "strip")
        width = self._number("Width or diameter", "width", job.width, "length")
        thickness = self._number("Thickness", "thickness", job.thickness, "thickness")
        modulus = self._number("Concrete modulus", "modulus", job.modulus, "concrete")
        load_width = self._number("Load's width or diameter", "load_width", job.load_width, "length")
        pressure = self._number("Pressure on it", "pressure", job.pressure, "pressure", 1000)
        founding = self._number("Founding depth", "founding_depth", job.founding_depth, "length")
        water = None if job.water_table == NO_WATER else job.water_table
        water = self._number("Water table (blank: none)", "water_table", water, "length", blank=NO_WATER)
        self.uncertainty = self._number("Uncertainty of the moduli", "uncertainty", uncertainty, None)
        self.spacing = self._number("Node spacing in your model", "spacing", SPACING, "length")
        page.put(self.row, 0, SHAPE_HELP, "wrap note", across=5, down=3)
        self.row += 3
        self._section("Layers from the ground's surface down: paste values")
        self._choice("Below the last layer", "base", "continues" if job.continues else "rock")
        circle, continues = (
            says(*pair).named(" is ".join(pair)) for pair in (("shape", "circle"), ("base", "continues"))
        )
        self.job = Job(
            circle, width, thickness, modulus, load_width, pressure, self._layers(job), continues, founding, water
        )
        self.check(
            [
                Rule(f"the uncertainty must be from 0 to {MAX_UNCERTAINTY:.0%}", self.uncertainty, 0, MAX_UNCERTAINTY),
                Rule("the node spacing must be above 0", self.spacing, 1e-6, 100),
            ]
        )

    def size(self, kind: str) -> Formula:
        """Of the chosen unit."""
        return call("IF", says("units", "US"), UNITS[kind][3], UNITS[kind][2]).named(f"unit of {kind}")

    def check(self, rules: Iterable[Rule]) -> None:
        for rule in rules:
            self._require(infix("=", rule.broken, 0), rule.text)

    def _require(self, holds: Formula, text: str) -> None:
        """A test that cannot be evaluated has failed."""
        verdict = call("IF", call("IFERROR", holds, Formula("FALSE", NOWHERE)), OK, text)
        if isinstance(self.state, Formula):
            verdict = call("IF", infix("=", self.state, OK), verdict, self.state)
        self.state = self.blocks.store("status so far", verdict)

    def _section(self, title: str) -> None:
        self.page.put(self.row, 0, title, "section", across=5)
        self.row += 1

    def _entry(self, label: str, name: str, value: Any, beside: Value, style: str = "") -> None:
        self.page.put(self.row, 0, label, across=2)
        self.page.put(self.row, 2, value, f"input right {style}")
        self.page.put(self.row, 3, beside, "indent grey", across=2)
        self.page.define(f"in_{name}", self.row, 2)
        self.row += 1

    def _choice(self, label: str, name: str, value: str) -> None:
        words = CHOICES[name]
        self.page.sheet.data_validation(self.row, 2, self.row, 2, {"validate": "list", "source": words})
        self._entry(label, name, value, " or ".join(words))
        self._require(call("OR", *(says(name, word) for word in words)), f"{label}: say {' or '.join(words)}")

    def _number(
        self, label: str, name: str, value: float | None, kind: str | None, scale: float = 1, blank: float | None = None
    ) -> Formula:
        self.page.sheet.data_validation(self.row, 2, self.row, 2, {"validate": "decimal", "criteria": ">=", "value": 0})
        self._entry(label, name, value, unit(kind) if kind else "either way", "" if kind else "0%")
        cell, is_number = named(name), call("ISNUMBER", named(name))
        self._require(
            is_number if blank is None else call("OR", is_number, call("ISBLANK", cell)), f"{label}: give a number"
        )
        converted = cell * self.size(kind) * scale if kind else cell
        return self.blocks.store(label, call("IF", is_number, converted, blank or Formula("NA()", NOWHERE)))

    def _layers(self, job: Job) -> list[Stratum]:
        page, top = self.page, self.row + 2
        page.line(self.row, ["Description", "Thickness", "Modulus E", "Poisson's ν", "Unit weight"], "bold right")
        page.put(self.row, 0, "Description", "bold")
        page.line(self.row + 1, [None, unit("length"), unit("soil"), None, unit("weight")], "head grey right")
        last = top + MAX_COVERED_LAYERS - 1
        page.book.workbook.define_name("in_layers", f"={page.address(top, 1, (last, 4))}")
        strata = [Stratum(0.0, 10.0, 0.3, 20.0)]
        for n, row in enumerate(range(top, last + 1)):
            given = job.strata[n] if n < len(job.strata) else None
            values = [given.thickness, given.modulus, given.poisson, given.unit_weight or None] if given else [None] * 4
            page.line(row, [None, *values], "input")
            thickness, modulus, poisson, weight = (Formula(page.address(row, c), self.blocks) for c in range(1, 5))
            span = page.address(row, 1, (row, 4))  # Links to empty cells read 0, so a row of zeros is unused too.
            unused = Formula(f"AND(COUNTBLANK({span})+COUNT({span})=4,SUMSQ({span})=0)", self.blocks)
            unused = unused.named(f"row {n + 1}: unused")
            complete = Formula(f"AND(COUNT({page.address(row, 1, (row, 3))})=3,N({thickness.text})>0)", self.blocks)
            self._require(
                call("OR", unused, complete), f"layer {n + 1}: give numbers for a thickness above 0, the modulus and ν"
            )
            # An unused row is a layer of no thickness, like the one above: so the last row is like the last layer.
            parts = {
                "thickness": (0.0, thickness * self.size("length")),
                "modulus": (strata[-1].modulus, modulus * self.size("soil")),
                "ν": (strata[-1].poisson, poisson),
                "unit weight": (strata[-1].unit_weight, call("N", weight) * self.size("weight") * 1000),
            }
            strata.append(
                Stratum(*(call("IF", unused, *pair).named(f"row {n + 1}: {name}") for name, pair in parts.items()))
            )
        page.put(last + 1, 1, LAST_ROW_NOTE, "note")
        self._require(
            Formula(f"{page.address(last + 1, 1)}={quoted(LAST_ROW_NOTE)}", self.blocks),
            f"the table takes {LAST_ROW_NOTE}; undo the paste",
        )
        self._require(Formula("COUNT(in_layers)>0", self.blocks), "give at least one layer")
        self.row = last + 2
        return strata[1:]
