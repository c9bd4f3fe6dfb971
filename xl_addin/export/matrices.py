"""The networks as matrix products over the Network sheet's weights, for formulas that must fit in one row."""

from collections.abc import Callable, Sequence

from georeduce_core.surrogate.network import Network, Signals
from georeduce_core.symbolic import step

from .formula import PRODUCT, SUM, Formula, Scope, render
from .network_sheet import Block, Blocks, InCells


class Output(Formula):
    """One output of a network, which remembers the layer behind it so that the next can take several at once."""

    def __init__(self, scope: Scope, block: Block, hidden: str, index: int) -> None:
        own = slice(index, index + 1)
        super().__init__(f"SUM(MMULT({block.weights(own)},{hidden}))+{block.biases(own)}", scope, SUM)
        self.block, self.hidden = block, hidden


class Matrices(InCells):
    def __init__(self, blocks: Blocks, scope: Scope, guard: Callable[[Formula], Formula]) -> None:
        self.blocks, self.scope, self.guard = blocks, scope, guard

    def network(self, name: str, network: Network, inputs: Signals, labels: Sequence[str]) -> Signals:
        first, second = self.blocks[name]
        joined = [value for value in inputs.values() if isinstance(value, Output)]
        terms = []
        if joined:  # The leading inputs are the leading outputs of the network before.
            before, lead = joined[0], slice(len(joined))
            layer = f"MMULT({before.block.weights(lead)},{before.hidden})+{before.block.biases(lead)}"
            terms.append(f"MMULT({first.weights(inputs=lead)},{layer})")
        for n, (label, value) in list(enumerate(inputs.items()))[len(joined) :]:
            terms.append(f"{first.weights(inputs=slice(n, n + 1))}*{render(step(label, value), PRODUCT)}")
        hidden = f"TANH({'+'.join(terms)}+{first.biases()})"
        outputs: Signals = {label: Output(self.scope, second, hidden, n) for n, label in enumerate(labels)}
        # Only the last network's outputs get cells. MMULT may turn #N/A into another error, so they are guarded.
        return {label: self.guard(value).named(label) for label, value in outputs.items()} if joined else outputs
