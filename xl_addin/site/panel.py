"""The site workbook's results: beside the inputs, and as a table to paste into a structural program."""

from georeduce_core.site.analysis import Analysis, Headline
from georeduce_core.site.assessment import ADEQUATE, TENSION
from georeduce_core.site.model import SiteModel
from georeduce_core.surrogate.model import OK
from georeduce_core.symbolic import Value

from ..export.formula import NOWHERE, Formula, call, infix, joined
from ..export.guards import guarded
from ..export.page import Page
from .form import Form, named, says, unit
from .text import AS_A_SET, IN_TENSION, POOR_G

STATUS = Formula("out_status", NOWHERE)
LEFT, WIDE = 6, 5


def shown(form: Form, value: Value, kind: str | None = None) -> Formula:
    """In the chosen units, or #N/A."""
    return guarded(STATUS, value / form.size(kind) if kind else value)


def _note(condition: Value, text: str) -> Formula:
    return call("IF", infix("=", STATUS, OK), call("IF", condition, text, " "), " ")


class Panel:
    """Fills columns G to K of the first sheet."""

    def __init__(self, page: Page, form: Form, found: Analysis, top: int) -> None:
        self.page, self.form, self.found, self.row = page, form, found, top
        page.put(top, LEFT, form.state, "bold wrap", across=WIDE, down=2)
        page.define("out_status", top, LEFT)
        page.verdict(top, top, LEFT, OK)
        self.row += 2
        self._springs()
        self._ground()
        self._variants()

    def _head(self, title: str, *heads: str) -> None:
        self.page.put(self.row, LEFT, title, "section")
        self.page.line(self.row, [*heads, *[None] * (WIDE - 1 - len(heads))], "section right", LEFT + 1)
        self.row += 1

    def _line(self, label: str, kind: str | None, *values: Value, style: str = "figures", names: str = "") -> None:
        self.page.put(self.row, LEFT, label)
        for column, (value, name) in enumerate(zip(values, names.split() or "-" * 3, strict=False), LEFT + 1):
            if value is not None:
                self.page.put(self.row, column, shown(self.form, value, kind), style)
            if name != "-":
                self.page.define(f"out_{name}", self.row, column)
        if kind:
            self.page.put(self.row, LEFT + 4, unit(kind), "indent grey")
        self.row += 1

    def _springs(self) -> None:
        found, reference = self.found, self.found.reference

        def both(name: str) -> list[Value]:
            return [getattr(model, name) for model in (found.winkler, found.pasternak)]

        def verdict(label: str, name: str) -> None:
            for column in (LEFT + 2, LEFT + 3):
                self.page.verdict(self.row, self.row, column, ADEQUATE)
            self._line(
                label,
                None,
                None,
                *both(f"{name}_verdict"),
                style="bold right",
                names=f"- winkler_{name} pasternak_{name}",
            )

        fits, strong = found.fits, "result figures"
        self._head("Springs", "Reference", "Winkler", "Pasternak")
        self._line(
            "Subgrade modulus k", "k", None, fits.winkler.k, fits.pasternak.k, style=strong, names="- k_winkler k"
        )
        self._line("Shear layer G", "G", None, None, fits.pasternak.G, style=strong, names="- - G")
        self._line(
            "Edge spring, per length of edge",
            "edge",
            None,
            None,
            found.pasternak.edge_spring,
            style=strong,
            names="- - edge_spring",
        )
        self._line("Its share of the load", None, None, None, found.pasternak.edge_share, style="0%")
        self._line("Slab stiffness EJ, actual", "EJ", None, *[found.case.slab_stiffness] * 2, names="- - EJ")
        settlements = [w[0] for w in (reference.deflections, *both("deflections"))]
        self._line("Centre settlement", "settlement", *settlements, names="settlement - -")
        self._line(
            "Misfit under the slab", None, None, *both("misfit_under_slab"), style="%", names="- misfit_winkler misfit"
        )
        verdict("Verdict on settlement", "settlement")
        self._line("Peak moment", "moment", reference.peak_moment, *both("peak_moment"), names="moment - -")
        self._line("Over the reference's, same sign", None, None, *both("moment_ratio"), style="0.00")
        verdict("Verdict on bending", "bending")
        self._line("Peak shear", "per length", reference.peak_shear, *both("peak_shear"))
        self._line(
            "Load balance: carried over applied", None, None, *both("balance"), style="0.000", names="- - balance"
        )
        zones = "Zones of Winkler springs beat one constant k here: see the Springs sheet."
        for note in (
            AS_A_SET,
            _note(found.zones_help, zones),
            _note(found.g_is_poor, POOR_G),
            _note(reference.tension > TENSION, IN_TENSION),
        ):
            self.page.put(self.row, LEFT, note, "note caution", across=WIDE)
            self.row += 1

    def _ground(self) -> None:
        found, reference, circle = self.found, self.found.reference, self.form.job.circle
        self._head("Ground", "Mean", "Centre", "Outer tenth")
        self._line(
            "Contact pressure", "pressure", found.mean_pressure, reference.centre_pressure, reference.edge_pressure
        )
        force = call(
            "IF", circle, found.case.force / self.form.size("force"), found.case.force / self.form.size("per length")
        )
        self.page.put(
            self.row, LEFT + 4, call("IF", says("shape", "circle"), unit("force"), unit("per length")), "indent grey"
        )
        self._line("Total force", None, force)
        self._line("Depth of the rigid base", "length", found.ground.base, names="base_depth")
        self._line("Of which below the borehole", "length", found.ground.base - found.ground.borehole_end)

    def _variants(self) -> None:
        found = self.found
        self._head("What if: approximate springs", "Softer soil", "Stiffer soil", "Base 2× deep")
        labels = ("Centre settlement", "Winkler k", "Pasternak k", "Pasternak G", "Reference's peak moment")
        for name, label, kind in zip(Headline._fields, labels, ("settlement", "k", "k", "G", "moment"), strict=True):
            deeper = call("IF", self.form.job.continues, getattr(found.deeper, name) / self.form.size(kind), "on rock")
            self.page.put(self.row, LEFT + 3, guarded(STATUS, deeper), "figures right")
            self._line(label, kind, getattr(found.softer, name), getattr(found.stiffer, name))
        handbook = found.handbook()
        self._head("Handbooks, on the mean soil", *handbook)
        self._line("k", "k", *(springs.k for springs in handbook.values()))
        self._line("G", "G", None, *(springs.G for springs in list(handbook.values())[1:]))


def error_line(model: SiteModel) -> str:
    sets = [shape.measured["realistic"] for shape in (model.strip, model.circle)]
    settlement, moment = (max(s.errors[name][1] for s in sets) for name in ("centre settlement", "peak moment"))
    return (
        f"The reference is finite elements, as networks give them: on 95% of {sum(s.answered for s in sets):,} fresh "
        f"sites, within {settlement:.2%} in settlement and {moment:.1%} in moment. The About sheet has more."
    )


def write_springs(page: Page, form: Form, found: Analysis) -> None:
    page.widths(12, *[12.5] * 6, *[16] * 3)
    page.heading(
        "Springs to paste into a structural program",
        "Use one model: a Winkler row, the Pasternak row whole, or all five zones.",
    )
    words = [
        joined("Load case: ", named("pressure"), " ", digits=3),
        unit("pressure", after=" over "),
        call("ROUND", named("load_width"), 3),
        unit("length", " ", " at the centre of a "),
        named("shape"),
        " ",
        call("ROUND", named("width"), 3),
        unit("length", " ", " wide. Nodes are "),
        call("ROUND", named("spacing"), 3),
        unit("length", " ", " apart."),
    ]
    page.put(2, 0, guarded(STATUS, call("CONCATENATE", *words)), "bold")
    heads = {
        "From the centre": "length",
        "To": "length",
        "k per area": "per volume",
        "k per length of a strip": "per area",
        "k per node": "per length",
        "G": "per length",
        "Edge spring per length": "per area",
        "Edge spring per node": "per length",
    }
    page.line(4, ["Model", *heads, "Edge's share of the load"], "bold wrap right")
    page.sheet.set_row(4, 32)
    page.line(5, [None, *map(unit, heads.values()), None], "head grey right")
    edge, bounds, spacing, pasternak = found.case.half_width, found.places.zone_bounds, form.spacing, found.pasternak
    rows = {
        "Winkler": (0.0, edge, found.fits.winkler.k, 0.0, 0.0, 0.0),
        "Pasternak": (
            0.0,
            edge,
            found.fits.pasternak.k,
            found.fits.pasternak.G,
            pasternak.edge_spring,
            pasternak.edge_share,
        ),
    }
    rows |= {
        f"Zone {n}": (a, b, k, 0.0, 0.0, 0.0)
        for n, (a, b, k) in enumerate(zip(bounds, bounds[1:], found.zones, strict=False), 1)
    }
    offered = guarded(STATUS, call("IF", found.zones_help, OK, "no")).named("zones are offered")
    for row, (name, (start, end, k, G, spring, share)) in enumerate(rows.items(), 6):
        page.put(row, 0, name, "bold right")
        values = (start, end, k, k * spacing, k * spacing**2, G, spring, spring * spacing, share)
        for column, (value, kind) in enumerate(zip(values, [*heads.values(), None], strict=True), 1):
            cell = shown(form, value, kind)
            style = "0.000" if kind == "length" else "figures" if kind else "0%"
            page.put(row, column, guarded(offered, cell) if name.startswith("Zone") else cell, style)
    page.book.workbook.define_name("out_springs", f"={page.address(6, 0, (12, 9))}")

    page.line(14, [None, None, None, "One k", "Zones"], "head right")
    for row, (label, name, style) in enumerate(
        (
            ("Worst settlement error", "settlement_error", "%"),
            ("Worst moment error, over the peak", "moment_error", "%"),
            ("Verdict on settlement", "settlement_verdict", "right"),
            ("Verdict on bending", "bending_verdict", "right"),
        ),
        15,
    ):
        page.put(row, 0, label)
        page.line(row, [shown(form, getattr(model, name)) for model in (found.winkler, found.zoned)], style, 3)
    notes = (
        "Zones show #N/A where they do not beat one constant k. They hold for this load case only.",
        "Put nodes on the zones' boundaries, and give each node k times its own share of the area.",
        "Per length is for a beam strip one spacing wide. Per node is for a square grid; halve it at an edge.",
        AS_A_SET,
    )
    for row, note in enumerate(notes, 20):
        page.put(row, 0, note, "grey")
