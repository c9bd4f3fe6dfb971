"""A model applied to every row of a user's table."""

from dataclasses import dataclass
from math import isnan
from pathlib import Path

import numpy as np

from georeduce_core.surrogate.model import Model, Prediction
from georeduce_core.units import RESULT_UNITS

from .tables.headers import Heading
from .tables.table import Numbers, Table, read_table
from .tables.writing import csv_text, number_cells, text_cell


@dataclass(frozen=True)
class PredictedTable:
    table: Table
    numbers: Numbers
    prediction: Prediction
    units: dict[str, str]

    def to_csv(self) -> str:
        """The table's own columns, then k, G, EJ, the status and any further results, all with decimal points."""
        columns = []
        for place, cells in enumerate(zip(*self.table.rows, strict=True)):
            if place in self.numbers.as_written:
                pairs = zip(self.numbers.as_written[place].tolist(), cells, strict=True)
                columns.append([text_cell(cell) if isnan(value) else f"{value:.15g}" for value, cell in pairs])
            else:
                columns.append(list(map(text_cell, cells)))
        columns += [number_cells(getattr(self.prediction, name)) for name in RESULT_UNITS]
        further = self.prediction.further
        # Columns of an earlier run must not pass for this one's.
        own = [f"old {h}" if Heading.parse(h).name in (*self.units, "status") else h for h in self.table.header]
        k, G, EJ, *rest = (f"{name} [{unit}]" for name, unit in self.units.items())
        columns += [self.prediction.status, *map(number_cells, further.values())]
        return csv_text([*own, k, G, EJ, "status", *rest], columns)


def predict_table(model: Model, path: str | Path, sheet: str | None = None) -> PredictedTable:
    """Read a CSV file or a workbook with a column for each input. A bad row gets its own status."""
    return predict_rows(model, read_table(Path(path), [[item.name] for item in model.study.inputs], sheet))


def predict_rows(model: Model, table: Table) -> PredictedTable:
    numbers = table.numbers({item.name: item.unit for item in model.study.inputs})
    doubtful = np.isin(np.arange(len(table.rows)), list(numbers.doubts))
    prediction = model.predict({name: np.where(doubtful, np.nan, v) for name, v in numbers.columns.items()})
    for position, doubt in numbers.doubts.items():
        prediction.status[position] = doubt
    return PredictedTable(table, numbers, prediction, model.study.results)
