"""The `georeduce` command. Each subcommand imports what it needs, so that --help answers at once."""

import io
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from georeduce_core import __version__
from georeduce_core.errors import GeoreduceError, InputError

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

StudyName = Annotated[
    str,
    typer.Argument(
        metavar="STUDY", help="A study file, a workbook with a study block, or a built-in name such as paper-b."
    ),
]
ModelFile = Annotated[Path, typer.Argument(metavar="MODEL.json", help="The model that build wrote.")]
WorkbookFile = Annotated[Path, typer.Option("--output", "-o", metavar="NAME.xlsx", help="The workbook to write.")]
Force = Annotated[bool, typer.Option("--force", help="Replace existing output files.")]
Seed = Annotated[int, typer.Option(min=0, help="On one machine, the same seed gives the same result.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet to read, if several would do.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=1024, help="How many cores to use; by default, all.")]
Count = Annotated[int, typer.Option("--count", "-n", help="How many cases.")]
CsvFile = Annotated[Path, typer.Option("--output", "-o", metavar="NAME.csv", help="The table to write.")]
Design = Annotated[Literal["lhs", "random"], typer.Option(help="A Latin hypercube, or plain random cases.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  georeduce {line}" for line in lines)


def _version(asked: bool) -> None:
    if asked:
        print(f"georeduce {__version__}")
        raise typer.Exit


@app.callback(
    epilog=_examples("build paper-b -o paper-b.xlsx", "new my-slab.toml", "build my-slab.toml -o my-slab.xlsx")
)
def root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Soil springs (Winkler k, Pasternak k and G) from a finite-element model of layered ground."""


@app.command(
    epilog=_examples(
        "site layers.csv --shape circle --width 20 --thickness 0.6 --modulus 32000",
        "     --load-width 20 --pressure 120 --base continues --water-table 2 -o tank.xlsx",
    ).replace("georeduce      ", "     ")
)
def site(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE", help="Layers, as CSV or xlsx: thickness, modulus, poisson, unit_weight.")
    ],
    shape: Annotated[Literal["strip", "circle"], typer.Option(help="A rack leg, wheel, pad or tank is a circle.")],
    width: Annotated[float, typer.Option(help="The slab's full width or diameter, m.")],
    thickness: Annotated[float, typer.Option(help="The slab's thickness, m.")],
    modulus: Annotated[float, typer.Option(help="The concrete's modulus, MPa.")],
    load_width: Annotated[float, typer.Option(help="The centred load's width or diameter, m.")],
    pressure: Annotated[float, typer.Option(help="The load's pressure, kPa.")],
    base: Annotated[Literal["rock", "continues"], typer.Option(help="What lies below the last layer.")],
    founding_depth: Annotated[float, typer.Option(help="From the top of the borehole to the slab, m.")] = 0.0,
    water_table: Annotated[float | None, typer.Option(help="Its depth, m; by default there is none.")] = None,
    uncertainty: Annotated[float, typer.Option(help="Of the soil's moduli, as a fraction.")] = 0.3,
    live: Annotated[bool, typer.Option("--live", help="Use finite elements, not the networks.")] = False,
    as_json: Json = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="NAME.xlsx", help="Write the workbook, filled in.")
    ] = None,
    sheet: Sheet = None,
    force: Force = False,
) -> None:
    """Springs for your own borehole and slab, with no training."""
    import json

    from . import api
    from .site.text import site_text

    slab = width, thickness, modulus, load_width, pressure
    foundation = api.Foundation(shape, *slab, base, founding_depth, water_table, uncertainty)
    results = api.site(table, foundation, live, output, force, sheet)
    answered = [result for result in results if result["status"] == "OK"]
    if as_json and (answered or results[1:]):
        print(json.dumps(results if results[1:] else results[0]))
    for result in () if as_json else answered:
        print(
            f"\n{result['borehole']}".rstrip() + "\n" * bool(result["borehole"]) + site_text(result, shape == "circle")
        )
    if refused := [f"{r['borehole']}: {r['status']}".removeprefix(": ") for r in results if r["status"] != "OK"]:
        raise InputError("\n".join(refused))


@app.command(epilog=_examples("new my-slab.toml", "new my-pavement.toml --like paper-b"))
def new(
    output: Annotated[Path, typer.Argument(metavar="NAME.toml", help="The study file to write.")],
    like: Annotated[str, typer.Option(help="The built-in study to copy.")] = "starter",
    force: Force = False,
) -> None:
    """Write a commented study file to start from."""
    from . import api

    api.new_study(output, like, force)
    print(f"Wrote {output}. Edit it, then run: georeduce build {output} -o {output.with_suffix('.xlsx')}")


@app.command(
    epilog=_examples(
        "build paper-b -o paper-b.xlsx",
        "build my-slab.toml -o my-slab.xlsx --force",
        "build my-slab.toml --data plaxis.csv -o my-slab.xlsx",
    )
)
def build(
    study: StudyName,
    output: WorkbookFile,
    data: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Train on these results, not on our solver.")
    ] = None,
    up_positive: Annotated[
        bool, typer.Option("--up-positive", help="The table's deflections are positive upward.")
    ] = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    sheet: Sheet = None,
    force: Force = False,
) -> None:
    """Train a study's networks and write its workbook.

    The model is saved beside it, as NAME.json. From a workbook that holds a
    model from GEO_TRAIN, that model is written, with no training.
    """
    from . import api, terminal

    with terminal.progress_bars() as progress:
        model = api.build(
            study, output, seed, force, progress, sheet=sheet, data=data, up_positive=up_positive, jobs=jobs or -1
        )
    print(terminal.model_text(model))
    print(f"Wrote {output} and {output.with_suffix('.json')}")


@app.command(epilog=_examples("sample paper-b -n 1000 -o data.csv", "sample paper-b -n 150 -o trials.csv --reduced"))
def sample(
    study: StudyName,
    count: Count,
    output: CsvFile,
    reduced: Annotated[bool, typer.Option("--reduced", help="Sample the springs, not the finite elements.")] = False,
    design: Design = "lhs",
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Solve on this Dask cluster.")] = None,
    force: Force = False,
) -> None:
    """Write a row of inputs and deflections for each solve.

    If it is stopped, the same command goes on from the finished batches.
    """
    from . import api, terminal

    with terminal.progress_bars() as progress:
        api.sample(
            study,
            count,
            output,
            seed,
            design,
            force,
            reduced=reduced,
            jobs=jobs or -1,
            scheduler=scheduler,
            progress=progress,
        )
    print(f"Wrote {output}")


@app.command(epilog=_examples("cases my-slab.toml -n 150 -o plaxis.csv"))
def cases(
    study: StudyName, output: CsvFile, count: Count = 150, design: Design = "lhs", seed: Seed = 0, force: Force = False
) -> None:
    """Write the cases to run in another program."""
    from . import api

    api.cases(study, count, output, seed, design, force)
    print(f"Wrote {output}. Fill in its deflections, down positive, then run: georeduce build {study} --data {output}")


@app.command(epilog=_examples("report -o paper.html", "report my-slab.json -o my-slab.html"))
def report(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="NAME.html", help="The page to write.")],
    subjects: Annotated[
        list[str] | None, typer.Argument(metavar="STUDY|MODEL.json", help="By default, the paper's three studies.")
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=50, help="How many times to train each method.")] = 3,
    force: Force = False,
) -> None:
    """Reproduce the paper, and compare the methods, in HTML."""
    from . import api, terminal

    with terminal.progress_bars() as progress:
        api.report(output, subjects or (), seeds, force, progress)
    print(f"Wrote {output}")


@app.command(epilog=_examples("export paper-b.json -o again.xlsx"))
def export(model: ModelFile, output: WorkbookFile, force: Force = False) -> None:
    """Write a saved model's workbook again, without training."""
    from . import api

    api.export(model, output, force)
    print(f"Wrote {output}")


@app.command(
    context_settings={"allow_extra_args": True},
    epilog=_examples("solve paper-a --set h=0.2 --set E_1=125", "solve paper-a --set h=0.2 E_1=125 --json"),
)
def solve(
    study: StudyName,
    context: typer.Context,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE ...", help="A value for each ranged input."),
    ] = None,
    curve: Annotated[
        bool, typer.Option("--curve", help="Load Mohr–Coulomb ground to collapse, and fit nonlinear springs.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Solve one case by finite elements, and fit the springs."""
    import json
    from dataclasses import asdict

    from . import api, terminal

    checked, values = api.as_study(study), _values([*(settings or []), *context.args])
    if curve:
        found = api.curve(checked, values)
        print(json.dumps(asdict(found)) if as_json else terminal.curve_text(found))
        return
    solution = api.solve(checked, values)
    print(json.dumps(asdict(solution)) if as_json else terminal.solution_text(checked, solution))


def _values(settings: list[str]) -> dict[str, float]:
    from math import isnan

    from .tables.numbers import read_number

    values: dict[str, float] = {}
    for setting in settings:
        name, _, text = setting.partition("=")
        if name in values:
            raise InputError(f"{name} is given twice")
        try:
            values[name] = read_number(text, None if "," in text else ".")
        except ValueError as doubt:
            raise InputError(f"--set {name}: {doubt}") from None
        if isnan(values[name]):
            raise InputError(f"--set {setting}: give a name and a number without a unit, as in h=0.2")
    return values


@app.command(epilog=_examples("predict paper-b.json cases.csv", "predict paper-b.json cases.xlsx -o springs.csv"))
def predict(
    model: ModelFile,
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="CSV or xlsx, with a column for each input.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A CSV file, in place of standard output.")
    ] = None,
    sheet: Sheet = None,
    force: Force = False,
) -> None:
    """Add k, G, EJ and a status to every row of a table."""
    from georeduce_core.surrogate.model import OK

    from . import api, files, wording

    trained = api.load_model(model)
    result = api.predict_table(trained, table, sheet)
    if output is None:
        sys.stdout.write(result.to_csv())
    else:
        files.save_csv(output, result.to_csv(), force)
    status = result.prediction.status
    summary = f"{status.count(OK):,} of {len(status):,} rows answered. {wording.misfit_summary(trained)}"
    print(summary, wording.set_warning(trained.study), file=sys.stderr)


addin = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(
    addin,
    name="addin",
    help="Set up the worksheet functions, for Excel on Windows.",
    epilog=_examples("addin install", "addin doctor", "addin uninstall"),
)
Folder = Annotated[Path | None, typer.Option(help="Excel's start-up folder, if it is not the usual XLSTART.")]


@addin.command(epilog=_examples("addin install"))
def install(folder: Folder = None, force: Force = False) -> None:
    """Build the add-in for this Python, and put it where Excel loads it."""
    from .addin import installer

    print(f"Installed {installer.install(folder, force)}. Restart Excel to load it.")


@addin.command(epilog=_examples("addin uninstall"))
def uninstall(folder: Folder = None) -> None:
    """Remove the add-in and its settings."""
    from .addin import installer

    print("\n".join(f"Removed {path}" for path in installer.uninstall(folder)) or "The add-in is not installed.")


@addin.command(epilog=_examples("addin doctor"))
def doctor(folder: Folder = None) -> None:
    """Check the add-in, and say how to mend what is wrong."""
    from .addin import installer

    findings = installer.doctor(folder)
    print("\n".join(f"{'ok ' if good else 'NO '} {text}" for good, text in findings))
    raise typer.Exit(not all(good for good, _ in findings))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # A redirected stream on Windows could not hold ν or √.
    try:
        app()
    except GeoreduceError as error:
        sys.exit(f"Error: {error}")
