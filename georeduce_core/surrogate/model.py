"""A trained model: one versioned JSON document with the study, the seed, the weights and the measured errors."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import ValidationError, model_validator

from .. import __version__
from ..errors import InputError, ModelError
from ..sampling import Samples, values_at
from ..schema import Section, describe
from ..study import Study
from ..units import Array, show
from .networks import Networks, Pass
from .record import Errors

FORMAT, VERSION = "georeduce-model", 1
OK = "OK"
AGREEMENT = 1e-9
"""Between any two evaluations of a model, relative. Round-off through the networks is some 1e-12."""

CHUNK = 10_000
OVERLOADED = "the pressure must be at most ", " kPa: two thirds of the predicted collapse pressure"


@dataclass(frozen=True)
class Prediction:
    """An entry per case: k in MN/m³, G in MN/m, EJ in MN·m²/m. A refused case has NaNs, and its reason."""

    k: Array
    G: Array
    EJ: Array
    status: list[str]
    further: dict[str, Array]
    """On sloping or Mohr–Coulomb ground, the rest of `Study.results`."""


class Model(Section):
    format: Literal["georeduce-model"]
    version: Literal[1]
    made_by: str
    study: Study
    seed: int
    data: str | None = None
    """The name of the table that it was trained on, where that was not our own solver."""
    training_cases: int
    errors: Errors
    """On fresh cases or rows held out, used for nothing else."""
    corner_errors: Errors | None = None
    """On the corners of the ranges, which were trained on."""
    checks: tuple[tuple[float, ...], ...]
    """The results of the `check_cases`, as they came out at training."""
    networks: Networks

    @classmethod
    def of(
        cls,
        study: Study,
        seed: int,
        networks: Networks,
        training_cases: int,
        errors: Errors,
        corners: Errors | None,
        data: str | None = None,
    ) -> Self:
        return cls(
            format="georeduce-model",
            version=1,
            made_by=f"georeduce {__version__}",
            study=study,
            seed=seed,
            data=data,
            training_cases=training_cases,
            errors=errors,
            corner_errors=corners,
            checks=_check_results(study, networks).tolist(),
            networks=networks,
        )

    @classmethod
    def parse(cls, data: Any) -> Self:
        """From the contents of a model file."""
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise ModelError("it is not a georeduce model; build writes one beside each workbook")
        if data.get("version") != VERSION:
            raise ModelError(f"its format is version {data.get('version')!r}, not {VERSION}; upgrade georeduce")
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise ModelError(f"the model is damaged: {describe(error, most=1)}") from None

    @property
    def fingerprint(self) -> str:
        """Tells one model from another on a printed page."""
        return sha256(self.to_json().encode()).hexdigest()[:8]

    def to_json(self) -> str:
        return json.dumps(self.model_dump(mode="json"), indent=1) + "\n"

    def predict(self, values: Mapping[str, ArrayLike]) -> Prediction:
        """ANN_3 on a number or a list of numbers for each input, named in any letter case."""
        inputs, given = self.study.inputs, self.study.named(values)
        try:
            columns = np.broadcast_arrays(*(np.array(given[item.name], float, ndmin=1) for item in inputs))
        except (TypeError, ValueError):
            raise InputError("each input must be a number, or a list of numbers as long as the others") from None
        table = np.column_stack([column.ravel() for column in columns])
        covered = np.column_stack([item.covers(column) for item, column in zip(inputs, table.T, strict=True)])
        good = np.logical_and.reduce(covered, axis=1)
        results = np.full((len(table), len(self.study.results)), np.nan)
        reasons = np.array([*(item.rule for item in inputs), OK], dtype=object)
        status = reasons[np.where(good, -1, covered.argmin(axis=1))]
        names = tuple(item.name for item in inputs)
        for start in range(0, len(table), CHUNK):
            rows = start + np.flatnonzero(good[start : start + CHUNK])
            run = self.networks.ann_3(self.study, Samples(names, table[rows]).columns())
            results[rows] = _table(run, rows.size)
            if run.capacity:
                rows, most = rows[run.overloaded], np.floor(10 * run.most_pressure[run.overloaded]) / 10
                results[rows], status[rows] = np.nan, [show(value).join(OVERLOADED) for value in most]
        k, G, EJ, *further = results.T
        return Prediction(k, G, EJ, status.tolist(), dict(zip(list(self.study.results)[3:], further, strict=True)))

    @model_validator(mode="after")
    def _reproduces_its_checks(self) -> Self:
        """An edited weight, range or fixed number would otherwise give plausible wrong results."""
        try:
            with np.errstate(all="ignore"):
                found = _check_results(self.study, self.networks)
            stored = np.array(self.checks)
            intact = found.shape == stored.shape and np.all(
                np.abs(found - stored) <= AGREEMENT * (stored + stored[:, :1])
            )
        except ValueError:
            intact = False
        if not intact:
            raise ValueError("its study and weights no longer give its stored check results; build it again")
        return self


def check_cases(study: Study, networks: Networks) -> Samples:
    """Both extreme corners, and six cases spread between them. Others stand in for any that is overloaded."""
    inputs = study.inputs
    steps = np.arange(1, 7 + 1000 * study.plastic)[:, None] * np.sqrt(np.arange(len(inputs)) + 2.3)
    spread = values_at(study, steps % 1)
    rounded = [[float(f"{value:.3g}") for value in row] for row in spread.table]
    low, high = [item.min for item in inputs], [item.max for item in inputs]
    found = Samples(spread.names, np.vstack([low, high, np.clip(rounded, low, high)]))
    if study.plastic:
        return Samples(found.names, found.table[~networks.ann_3(study, found.columns()).overloaded][:8])
    return found


def _check_results(study: Study, networks: Networks) -> Array:
    cases = check_cases(study, networks)
    return _table(networks.ann_3(study, cases.columns()), len(cases))


def _table(run: Pass, count: int) -> Array:
    return np.column_stack([np.broadcast_to(value, count) for value in run.results.values()])
