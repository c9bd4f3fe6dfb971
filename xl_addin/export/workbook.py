"""Assemble a study's workbook."""

from functools import partial

from georeduce_core import __version__
from georeduce_core.surrogate.model import Model

from .about import write_about
from .calculator import Calculator
from .case_tables import write_batch, write_self_check
from .curve_sheet import write_curve
from .deflection_sheets import write_deflections
from .guards import status
from .lambdas import define_lambdas
from .network_sheet import Neurons
from .page import Book, Page
from .stored_values import with_values


def workbook_bytes(model: Model) -> bytes:
    footer = f"georeduce {__version__}, model {model.fingerprint}"
    return with_values(partial(_write, model), model.study.title, footer)


def _write(model: Model, book: Book) -> None:
    study, layout = model.study, model.networks.layout(model.study)
    first, curve = Page(book, "Calculator"), Page(book, "Nonlinear") if study.plastic else None
    batch, check, about, deflections = (
        Page(book, n, landscape=True) for n in ("Batch", "Self-check", "About", "Deflections")
    )
    closed_form = Page(book, "Closed form") if layout.closed_form else None
    calculator, neurons = Calculator(first, model), Neurons(Page(book, "Network", landscape=True))
    ranges, values = neurons.inputs(calculator.cells, status(study.inputs, calculator.cells))
    run = model.networks.ann_3(study, values, neurons)
    run = run._replace(springs=neurons.results(run.springs))
    learned = None if layout.closed_form else model.networks.deflect(layout, run.case, run.springs, neurons)
    calculator.write(run, ranges, write_deflections(deflections, closed_form, layout, run, learned))
    if curve:
        write_curve(curve, run, calculator.state)
    write_batch(batch, model, neurons.blocks)
    write_self_check(check, model, neurons.blocks)
    write_about(about, model, define_lambdas(book, model, neurons.blocks))
