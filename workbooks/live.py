"""live.xlsm: every worksheet function in use, with its VBA in place and its values stored."""

from georeduce_core import __version__
from xl_addin import udfs
from xl_addin.addin.vba import add_project
from xl_addin.export.page import Book, Page
from xl_addin.export.stored_values import with_values

STUDY = [
    ["Title", "Floor slab on sand over clay"],
    ["Slab"],
    ["width [m]", 6.0],
    ["thickness [m]", "h", 0.18, 0.3],
    ["modulus [MPa]", 32000.0],
    ["poisson", 0.2],
    ["Load"],
    ["width [m]", 0.4],
    ["pressure [kPa]", 400.0],
    ["Layer 1"],
    ["thickness [m]", 1.5],
    ["modulus [MPa]", "E_sand", 40.0, 100.0],
    ["poisson", 0.3],
    ["Layer 2"],
    ["thickness [m]", 5.0],
    ["modulus [MPa]", "E_clay", 10.0, 30.0],
    ["poisson", 0.35],
    ["Reduced"],
    ["model", "pasternak"],
]
INPUTS = [["h", 0.2], ["E_sand", 60.0], ["E_clay", 20.0]]
CASES = [["h", "E_sand", "E_clay"], [0.2, 60.0, 20.0], [0.25, 60.0, 20.0], [0.3, 90.0, 12.0], [0.18, 45.0, 28.0]]
LAYERS = [
    ["borehole", "thickness [m]", "E [MPa]", "poisson", "unit weight [kN/m3]"],
    ["BH1", 1.5, 60.0, 0.3, 19.0],
    ["BH1", 5.0, 20.0, 0.35, 18.0],
    ["BH2", 0.8, 60.0, 0.3, 19.0],
    ["BH2", 7.0, 12.0, 0.35, 18.0],
]
FOOTING = {
    "shape": "strip",
    "width [m]": 1.5,
    "thickness [m]": 0.4,
    "modulus [MPa]": 30000.0,
    "load's width [m]": 0.3,
    "pressure [kPa]": 600.0,
    "below the last layer": "continues",
}
FOOTING_ON_CLAY = [["B", 2.0], ["p", 150.0], ["H", 10.0], ["E", 25.0], ["c", 60.0]]
SLOPING_RAFT = [["h", 0.6], ["p", 80.0], ["t_left", 3.0], ["t_right", 7.0], ["E_clay", 8.0]]
BLOCK = "Study!$A$5:$D$40"


def table(page, row, column, rows, style):
    for n, cells in enumerate(rows):
        page.line(row + n, cells, style, column)


def call(page, row, column, text, result, style="0.000"):
    """A function's result. The draft holds plain values, since the engine that calculates it has no Python."""
    for n, cells in enumerate(result):
        heading = n == 0 and all(isinstance(cell, str) for cell in cells)
        for m, cell in enumerate(cells):
            look = "head right" if heading else "indent" if isinstance(cell, str) else style
            if (n, m) == (0, 0) and page.book.values:
                corner = row + len(result) - 1, column + len(cells) - 1
                page.sheet.write_dynamic_array_formula(row, column, *corner, f"={text}", page.book.format(look), cell)
            elif isinstance(cell, bool):
                page.sheet.write_boolean(row + n, column + m, cell)
            else:
                page.put(row + n, column + m, cell, look)
    return result


def caption(page, row, column, text, across):
    page.put(row, column, text, "section", across)


def write_study(page):
    page.widths(18, 12, 9, 9, 3, 14, 12, 32, 3, 10, 16)
    page.heading(
        "Live soil springs",
        "Needs Excel on Windows, macros enabled, and once: georeduce addin install. Edit the yellow cells.",
    )
    caption(page, 3, 0, "Study: a number, or a name with min and max", 4)
    for row, (key, *values) in enumerate(STUDY, 4):
        page.put(row, 0, key, "indent" if values and key != "Title" else "bold")
        page.line(row, values, "" if key == "Title" else "input right", 1)
    caption(page, 3, 5, "One case", 3)
    for row, (name, value) in enumerate(INPUTS, 4):
        page.put(row, 5, name, "indent")
        page.put(row, 6, value, "input")
    caption(page, 8, 5, "GEO_FIT: the best fit", 3)
    fit = call(page, 9, 5, f"GEO_FIT({BLOCK},F5:G7)", udfs.GEO_FIT(STUDY, INPUTS), "result 0.000")
    caption(page, 3, 9, "GEO_SOLVE: finite elements", 2)
    solved = call(page, 4, 9, f"GEO_SOLVE({BLOCK},F5:G7)", udfs.GEO_SOLVE(STUDY, INPUTS))
    x, w = ([row[n] for row in solved[1:]] for n in (0, 1))
    caption(page, 15, 5, "GEO_BACKFIT: springs from those deflections", 3)
    back = udfs.GEO_BACKFIT(x, w, fit[2][1], 6, 0.4, 400)
    call(page, 16, 5, "GEO_BACKFIT(J6:J21,K6:K21,G12,B7,B12,B13)", back)
    return x, [row[1] for row in fit[:3]]


def write_springs(page, x, springs):
    page.widths(10, 18, 18, 18, 18)
    page.heading("GEO_REDUCED: the slab on the fitted springs", "Springs often understate the real slab's moment.")
    text = "GEO_REDUCED(Study!J6:J21,Study!G10,Study!G11,Study!G12,Study!B7,Study!B12,Study!B13)"
    call(page, 3, 0, text, udfs.GEO_REDUCED(x, *springs, 6, 0.4, 400))


def write_model(page):
    page.widths(46, 16, 3, 10, 10, 10, 13, 13, 14, 12)
    page.heading(
        "GEO_TRAIN and GEO_PREDICT",
        "The model retrains when the study changes. To hand it on without Python, run the macro GEO_EXPORT (Alt+F8).",
    )
    model = call(page, 3, 0, f"GEO_TRAIN({BLOCK},0)", udfs.GEO_TRAIN(STUDY, 0), "")
    page.line(3, CASES[0], "head right", 3)
    table(page, 4, 3, CASES[1:], "input")
    call(page, 3, 6, "GEO_PREDICT(A4:B5000,D4:F500)", udfs.GEO_PREDICT(model, CASES), "result 0.000")
    page.sheet.print_area(0, 0, 30, 9)


def write_site(page):
    page.widths(20, 14, 11, 10, 19, 3, 24, 13, 13, 44)
    page.heading("GEO_SITE: any borehole, by finite elements", "It needs no study and no training.")
    for row, (label, value) in enumerate(FOOTING.items(), 3):
        page.put(row, 0, label)
        page.put(row, 1, value, "input right")
    page.line(11, LAYERS[0], "head right")
    table(page, 12, 0, LAYERS[1:], "input right")
    call(page, 3, 6, "GEO_SITE(A12:E60,B4,B5,B6,B7,B8,B9,B10)", udfs.GEO_SITE(LAYERS, *FOOTING.values()))


def write_real_ground(page):
    page.widths(18, 12, 40, 3, 18, 12, 40)
    page.heading("Mohr–Coulomb and sloping ground", "Both studies are built in; georeduce new --like writes them out.")
    for column, name, inputs in ((0, "clay-footing", FOOTING_ON_CLAY), (4, "sloping-raft", SLOPING_RAFT)):
        caption(page, 3, column, name, 3)
        for row, (label, value) in enumerate(inputs, 4):
            page.put(row, column, label)
            page.put(row, column + 1, value, "input")
        cells = page.address(4, column, (8, column + 1)).removeprefix(page.prefix)
        call(page, 10, column, f'GEO_FIT("{name}",{cells})', udfs.GEO_FIT(name, inputs))
    call(page, 16, 0, 'GEO_CURVE("clay-footing",A5:B9)', udfs.GEO_CURVE("clay-footing", FOOTING_ON_CLAY))


def write_self_check(page):
    page.widths(62, 13, 13, 11, 9)
    page.heading("Self-check", "Press Ctrl+Alt+F9 to run everything again in your own Excel.")
    paper = [["h", 0.2], ["h_1", 1.5], ["E_1", 125.0], ["E_2", 125.0]]
    page.put(13, 0, "Inputs of the paper's model B", "bold")
    table(page, 14, 0, paper, "")
    checks = [
        ("GEO_SOLVE: model B's centre deflection against OpenSees", 'INDEX(GEO_SOLVE("paper-b",A15:B18),2,2)',
         udfs.GEO_SOLVE("paper-b", paper)[1][1], "1.856407", 0.001),
        ("GEO_FIT: its k against the fit to OpenSees' deflections", 'INDEX(GEO_FIT("paper-b",A15:B18),1,2)',
         udfs.GEO_FIT("paper-b", paper)[0][1], "32.8768", 0.005),
        ("GEO_REDUCED: a moment against Hetényi's P/4λ", 'INDEX(GEO_REDUCED(0,40,0,10,100,1,200,"line"),2,3)',
         udfs.GEO_REDUCED(0, 40, 0, 10, 100, 1, 200, "line")[1][2], "200/4/(40/4/10)^0.25", 1e-4),
        ("A missing input gives a real #N/A (1 for yes)", 'IF(ISNA(INDEX(GEO_FIT("paper-b",A15:B17),1,2)),1,0)',
         float(udfs.GEO_FIT("paper-b", paper[:3])[0][1] == "#N/A"), "1", 0),
        ("GEO_BACKFIT against GEO_FIT", "Study!G17", None, "Study!G10", 1e-4),
        ("GEO_PREDICT against GEO_FIT, on the Model sheet's first case", "Model!G5", None, "B20", 0.005),
    ]  # fmt: skip
    page.put(19, 0, "k of the Model sheet's first case, by GEO_FIT")
    call(page, 19, 1, f"INDEX(GEO_FIT({BLOCK},Model!D4:F5),1,2)", [[udfs.GEO_FIT(STUDY, CASES[:2])[0][1]]])
    page.line(5, [None, "found", "expected", "tolerance", None], "head right")
    for row, (label, text, value, expected, tolerance) in enumerate(checks, 6):
        page.put(row, 0, label)
        if value is None:
            page.formula(row, 1, text, "0.000")
        else:
            call(page, row, 1, text, [[value]])
        page.formula(row, 2, expected, "0.000")
        page.put(row, 3, tolerance)
        page.formula(row, 4, 'IFERROR(IF(ABS(B{row}/C{row}-1)<=D{row},"PASS","FAIL"),"FAIL")', "centre")
    page.put(3, 0, "Result", "bold")
    page.formula(3, 1, f'IF(COUNTIF(E7:E{6 + len(checks)},"PASS")={len(checks)},"PASS","FAIL")', "bold centre")
    page.verdict(3, 3, 1, "PASS")
    page.verdict(6, 5 + len(checks), 4, "PASS")
    page.define("out_self_check", 3, 1)


def write(book: Book):
    names = ("Study", "Springs", "Model", "Site", "Ground", "Self-check")
    study, springs, model, site, ground, check = (Page(book, name, landscape=True) for name in names)
    write_site(site)
    write_real_ground(ground)
    write_springs(springs, *write_study(study))
    write_model(model)
    write_self_check(check)
    add_project(book)


def live_bytes():
    return with_values(write, "Live soil springs", f"georeduce {__version__}")
