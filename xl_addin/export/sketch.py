"""A section through the problem, drawn in the Calculator's five columns. Its labels follow the inputs."""

from georeduce_core.layers import Layer
from georeduce_core.schema import Number, Range
from georeduce_core.study import Slab, Study
from georeduce_core.symbolic import Value

from .formula import NOWHERE, Formula, joined
from .page import Page


def _live(number: Number | str | None) -> Value:
    return Formula(f"in_{number.name}", NOWHERE) if isinstance(number, Range) else number


def _material(part: Slab | Layer) -> list[Value]:
    words = [_live(part.thickness), " m thick, E = ", _live(part.modulus), " MPa, ν = ", _live(part.poisson)]
    if isinstance(part, Slab):
        return words
    if part.sloping:
        words[:2] = [
            _live(part.thickness_left),
            " m thick on the left, ",
            _live(part.thickness_right),
            " m on the right, E = ",
        ]
    if part.plastic:
        dilatancy = part.friction if part.dilatancy == "friction" else part.dilatancy
        words += [", c = ", _live(part.cohesion), " kPa, φ = ", _live(part.friction), "°, ψ = ", _live(dilatancy), "°"]
    words += [] if part.unit_weight is None else [", γ = ", _live(part.unit_weight), " kN/m³"]
    return words + ([] if part.k0 is None else [", K0 = ", _live(part.k0)])


def draw_sketch(page: Page, row: int, study: Study) -> int:
    """Returns the first free row."""
    slab, load, side = study.slab, study.load, study.boundary.side
    uniform = load.width in ("slab", slab.width)
    width = _live(slab.width if load.width == "slab" else load.width)
    page.put(
        row,
        0,
        joined(
            _live(load.pressure), f" kPa over a {'diameter' if slab.shape == 'circle' else 'width'} of ", width, " m"
        ),
        "load centre",
        across=5,
    )
    if uniform:
        page.put(row + 1, 1, "  ".join("↓" * 14), "load centre", across=3)
    else:
        page.put(row + 1, 2, "↓ ↓ ↓ ↓", "load centre")
    page.put(row + 2, 0, joined(f"{slab.interface.title()} {slab.shape}, ", _live(slab.width), " m wide"), "right grey")
    page.put(row + 2, 1, joined(*_material(slab)), "slab centre", across=3)
    row += 3
    for number, layer in enumerate(study.layers, 1):
        page.put(row, 0, joined(f"Layer {number}: ", *_material(layer)), f"soil{number % 2} centre", across=5)
        page.sheet.set_row(row, 24 if len(study.layers) < 6 else 15)
        row += 1
    sides = (
        ["; the ground extends far to each side"]
        if side == "far"
        else ["; rollers ", _live(side), " m from the centre"]
    )
    page.put(row, 0, joined("Rigid base", *sides), "base centre", across=5)
    if not study.plastic:
        return row + 1
    water = study.ground.water_table
    words = ["no water table"] if water is None else ["the water table is ", _live(water), " m below it"]
    depth = _live(study.ground.founding_depth)
    page.put(row + 1, 0, joined("Founded ", depth, " m below the ground's surface; ", *words), "grey centre", across=5)
    return row + 2
