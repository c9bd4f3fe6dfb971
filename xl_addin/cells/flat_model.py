"""The model file laid flat: a row for each of its values, with the path to it. Its measured errors come first."""

from collections.abc import Iterator
from typing import Any

from georeduce_core.errors import ModelError
from georeduce_core.surrogate.model import Model

from .grid import NA, Grid, grid, transposed

FIRST_PATH = "errors.cases"


def _leaves(path: str, value: Any) -> Iterator[list[Any]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _leaves(f"{path}.{key}" if path else str(key), inner)
    elif value is not None:
        yield [path, value]


def model_to_cells(model: Model) -> Grid:
    data = model.model_dump(mode="json")
    return list(_leaves("", {"errors": data["errors"]} | data))


def _with_lists(tree: Any) -> Any:
    if not isinstance(tree, dict):
        return tree
    numbered = list(tree) == [str(n) for n in range(1, len(tree) + 1)]
    return [*map(_with_lists, tree.values())] if numbered else {key: _with_lists(v) for key, v in tree.items()}


def model_from_cells(cells: Any) -> Model:
    """Blank rows, and the #N/A with which Excel pads an array formula, are passed over."""
    rows = grid(cells)
    if rows and len(rows) < len(rows[0]):
        rows = transposed(rows)
    pairs = [row[:2] for row in rows if len(row) > 1 and isinstance(row[0], str) and row[0] != NA]
    tree: dict[str, Any] = {}
    for path, value in pairs:
        *parents, last = path.split(".")
        node = tree
        for parent in parents:
            node = node.setdefault(parent, {})
            if not isinstance(node, dict):
                raise ModelError(f"the model is damaged at {path}")
        node[last] = "" if value is None and last == "title" else value
    if "format" not in tree:
        raise ModelError("model must be the whole range that GEO_TRAIN returned, both columns")
    return Model.parse(_with_lists(tree))
