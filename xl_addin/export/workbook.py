"""Assemble a study's workbook."""

from functools import partial

from georeduce_core import __version__
from georeduce_core.surrogate.model import Model

from .about import write_about
from .calculator import Calculator
from .case_tables import write_batch, write_self_check
from .deflection_sheets import write_deflections
from .lambdas import define_lambdas
from .network_sheet import Neurons
from .page import Book, Page
from .stored_values import with_values


def workbook_bytes(model: Model) -> bytes:
    footer = f"georeduce {__version__}, model {model.fingerprint}"
    return with_values(partial(_write, model), model.study.title, footer)


def _write(model: Model, book: Book) -> None:
    first, circle = Page(book, "Calculator"), model.study.slab.shape == "circle"
    batch, check, about, deflections = (
        Page(book, n, landscape=True) for n in ("Batch", "Self-check", "About", "Deflections")
    )
    closed_form = None if circle else Page(book, "Closed form")
    calculator, neurons = Calculator(first, model), Neurons(Page(book, "Network", landscape=True))
    run = model.networks.ann_3(model.study, neurons.inputs(calculator.cells, calculator.state), neurons)
    run, layout = run._replace(springs=neurons.results(run.springs)), model.networks.layout(model.study)
    learned = model.networks.deflect(layout, run.case, run.springs, neurons) if circle else None
    calculator.write(run, write_deflections(deflections, closed_form, layout, run, learned))
    write_batch(batch, model, neurons.blocks)
    write_self_check(check, model, neurons.blocks)
    write_about(about, model, define_lambdas(book, model, neurons.blocks))
