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

SHEETS = ("Calculator", "Batch", "Self-check", "About", "Deflections", "Closed form", "Network")


def workbook_bytes(model: Model) -> bytes:
    footer = f"georeduce {__version__}, model {model.fingerprint}"
    return with_values(partial(_write, model), model.study.title, footer)


def _write(model: Model, book: Book) -> None:
    first, batch, check, about, deflections, closed_form, network = (
        Page(book, name, landscape=name != "Calculator") for name in SHEETS
    )
    calculator, neurons = Calculator(first, model), Neurons(network)
    run = model.networks.ann_3(model.study, neurons.inputs(calculator.cells, calculator.state), neurons)
    run = run._replace(springs=neurons.results(run.springs))
    calculator.write(run, write_deflections(deflections, closed_form, model.networks.layout(model.study), run))
    write_batch(batch, model, neurons.blocks)
    write_self_check(check, model, neurons.blocks)
    write_about(about, model, define_lambdas(book, model, neurons.blocks))
