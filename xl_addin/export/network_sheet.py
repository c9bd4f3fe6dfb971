"""The Network sheet: ANN_3 with a cell per neuron, each beside its weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from georeduce_core.reduced.springs import Springs
from georeduce_core.surrogate.network import Dense, Evaluator, Network, Signals
from georeduce_core.symbolic import Value

from ..wording import RESULT_HEADS
from .formula import Formula
from .guards import guarded, refused_where
from .page import Page
from .scopes import Listing

BIAS, WEIGHTS = 2, 3


@dataclass(frozen=True)
class Block:
    """Where one layer's numbers are: a row per neuron."""

    page: Page
    row: int
    neurons: int
    inputs: int

    def weights(self, neurons: slice = slice(None), inputs: slice = slice(None)) -> str:
        return self._range(neurons, range(WEIGHTS, WEIGHTS + self.inputs)[inputs])

    def biases(self, neurons: slice = slice(None)) -> str:
        return self._range(neurons, range(BIAS, BIAS + 1))

    def _range(self, neurons: slice, columns: range) -> str:
        rows = range(self.row, self.row + self.neurons)[neurons]
        last = (rows[-1], columns[-1]) if len(rows) * len(columns) > 1 else None
        return self.page.address(rows[0], columns[0], last)


Blocks = dict[str, tuple[Block, Block]]
"""The hidden and the output layer of each network, by name."""


class InCells(Evaluator):
    def unless(self, refused: Value, value: Value) -> Value:
        return refused_where(refused, value)


class Neurons(InCells):
    """Writes each network onto the sheet as it is run."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.blocks: Blocks = {}
        page.widths(40, 13)
        page.sheet.set_column(BIAS, 200, 12)
        page.sheet.freeze_panes(0, 2)
        top = page.heading(
            "ANN_3, neuron by neuron",
            "Each neuron is the sum of its weights times the inputs above them, plus its bias; hidden ones take TANH.",
            "All scaling is in the weights. Batch and Self-check use these same cells, so do not edit them.",
        )
        self.listing = Listing(page, top - 1)

    def inputs(self, cells: Mapping[str, Formula], ranges: Formula) -> tuple[Formula, dict[str, Formula]]:
        """The cells that hold the inputs' status, and the inputs."""
        self.listing.section("Inputs, from the Calculator")
        state = self.listing.add("their status", ranges)
        return state, {name: self.listing.add(name, guarded(state, cell)) for name, cell in cells.items()}

    def results(self, springs: Springs) -> Springs:
        self.listing.row -= 1
        self.listing.section("Springs")
        cells = {name: self.listing.add(head, getattr(springs, name), "result") for name, head in RESULT_HEADS.items()}
        return replace(springs, **cells)

    def network(self, name: str, network: Network, inputs: Signals, labels: Sequence[str]) -> Signals:
        names = [f"neuron {n + 1}" for n in range(network.sizes[1])]
        hidden, first = self._layer(f"{name}: hidden layer", network.hidden, inputs, names, "TANH({})")
        outputs, second = self._layer(f"{name}: outputs", network.output, hidden, labels, "{}")
        self.blocks[name] = first, second
        self.listing.row += 1
        return outputs

    def _layer(
        self, title: str, layer: Dense, inputs: Signals, labels: Sequence[str], activation: str
    ) -> tuple[Signals, Block]:
        page, listing = self.page, self.listing
        listing.section(title)
        page.line(listing.row - 1, [None] * (len(inputs) + 1), "section", BIAS)
        page.line(listing.row, [None, "value", "bias", *inputs], "head right")
        page.put(listing.row + 1, 0, "inputs →", "grey")
        page.line(listing.row + 1, list(inputs.values()), "result", WEIGHTS)
        signal = page.address(listing.row + 1, WEIGHTS, (listing.row + 1, WEIGHTS + len(inputs) - 1))
        listing.row += 2
        block, outputs = Block(page, listing.row, len(labels), len(inputs)), {}
        for n, label in enumerate(labels):
            page.line(listing.row, [layer.biases[n], *layer.weights[n]], "grey", BIAS)
            own = slice(n, n + 1)
            total = f"SUMPRODUCT({signal},{block.weights(own)})+{block.biases(own)}"
            outputs[label] = listing.add(label, Formula(activation.format(total), listing), "result")
        return outputs, block
