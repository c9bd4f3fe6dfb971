"""What is said about a site, in the terminal and on the sheet."""

from typing import Any

from georeduce_core.site.assessment import BENDING, SETTLEMENT

AS_A_SET = "Pasternak's k, G and edge spring hold only as a set: its k alone gives wrong results."
POOR_G = "G is poorly determined: do not read it as a property of the soil."
IN_TENSION = "The contact is in tension somewhere: a real slab may lift there, unless its weight holds it down."
SHAPE_HELP = (
    "A strip is long: a wall or its footing. A rack leg, a wheel, a pad or a tank is a circle of the same area; "
    "as a strip, a rack leg would settle 30 times too much, or more."
)
ASSUMPTIONS = (
    "The soil is linear elastic, in level layers on a rigid base; ground above the slab only adds weight. The slab "
    "(ν = 0.2) slides freely and cannot lift. There is one centred load, and the springs hold for it alone. "
    "Bearing capacity, consolidation time, joints and edge loads are not checked.",
    f"Settlement is adequate within {SETTLEMENT:.0%} of the centre's, everywhere under the slab; bending, from "
    f"{BENDING[0]} to {BENDING[1]} times the reference's peak moment. Springs are fitted at 13 even points from the "
    "centre to the bowl's end, and Pasternak's also at 1.25, 1.5 and 2 half-widths.",
)


def site_text(result: dict[str, Any], circle: bool) -> str:
    winkler, pasternak, reference, base = (result[key] for key in ("winkler", "pasternak", "reference", "base"))

    def row(label: str, *values: Any, form: str = ".4g") -> str:
        return f"{label:<30}" + "".join(f"{v if isinstance(v, str) else format(round(v, 5), form):>12}" for v in values)

    def both(key: str) -> tuple[Any, Any]:
        return winkler[key], pasternak[key]

    lines = [
        row("", "reference", "Winkler", "Pasternak"),
        row("k [MN/m3]", "", *both("k")),
        row("G [MN/m]", "", "", pasternak["G"]),
        row("edge spring [MN/m per m]", "", "", pasternak["edge_spring"]),
        row("  its share of the load", "", "", pasternak["edge_share"], form=".0%"),
        row("centre settlement [mm]", result["settlement_mm"], *both("settlement_mm")),
        row("  misfit under the slab", "", *both("misfit_under_slab"), form=".1%"),
        row("  verdict", "", *both("settlement")),
        row("peak moment [kN m/m]", reference["peak_moment"], *both("peak_moment")),
        row("  verdict", "", *both("bending")),
        row("peak shear [kN/m]", reference["peak_shear"], *both("peak_shear")),
        "",
        f"Total force {result['total_force_kN']:.5g} kN{'' if circle else '/m'}. Contact pressure: mean "
        f"{reference['mean_pressure']:.4g}, centre {reference['centre_pressure']:.4g}, outer tenth "
        f"{reference['edge_pressure']:.4g} kPa.",
        f"Rigid base at {base['depth_m']:.1f} m, of which {base['below_borehole_m']:.1f} m is below the borehole.",
        f"Fitted at x = {', '.join(f'{x:.3g}' for x in reference['points_m'])} m.",
        "",
        row("what if: approximate springs", "settlement", "Winkler k", "Pasternak k", "G", "moment"),
    ]
    cases = {
        "softer soil": result["softer"],
        "stiffer soil": result["stiffer"],
        "base twice as deep": base["if_twice_as_deep"],
    }
    lines += [row(label, *values.values()) for label, values in cases.items() if values]
    if zoned := result["zoned"]:
        lines += [
            "",
            f"Zones of Winkler k, for this load (settlement {zoned['settlement']}, bending {zoned['bending']}):",
        ]
        lines += [f"  {z['from_m']:6.2f} to {z['to_m']:6.2f} m   k = {z['k']:.4g} MN/m3" for z in zoned["zones"]]
    notes = [AS_A_SET, POOR_G * pasternak["G_poorly_determined"], IN_TENSION * reference["contact_in_tension"]]
    return "\n".join([*lines, "", *filter(None, notes)])
