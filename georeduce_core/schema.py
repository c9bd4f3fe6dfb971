"""The building blocks of a study: numbers that may be ranges, and messages for what is wrong with them."""

import re
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError, model_validator
from pydantic_core import CoreSchema, core_schema

from .units import PLASTIC_UNITS, RESULT_UNITS, SLOPING_UNITS, Quantity, show

RESERVED_NAMES = (*RESULT_UNITS, *SLOPING_UNITS, *PLASTIC_UNITS, "status", "misfit")


class Section(BaseModel):
    """A frozen table of a study, which refuses unknown keys and lists the known ones."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(
                    f"unknown key {key} = {quote(data[key])}; the keys here are {', '.join(cls.model_fields)}"
                )
        return data


class Typed(Section):
    """A table that a user types: its keys and its words may be in any letter case."""

    @model_validator(mode="before")
    @classmethod
    def _lower_case(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        lowered = {
            str(key).lower(): value.strip().lower() if isinstance(value, str) and key.lower() != "title" else value
            for key, value in data.items()
        }
        if len(lowered) < len(data):
            raise ValueError("a key is given twice, in different letter cases")
        return lowered


class Range(Section):
    """A named interval, which makes a number an input of the networks."""

    name: str
    min: float
    max: float

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,29}", self.name):
            raise ValueError(
                f"name = {quote(self.name)} must be a letter followed by up to 29 letters (A–Z), digits or _"
            )
        if self.name.lower() in map(str.lower, RESERVED_NAMES):
            raise ValueError(f"name = {quote(self.name)} is taken by a result; use any but {', '.join(RESERVED_NAMES)}")
        if self.min >= self.max:
            raise ValueError(f"min = {show(self.min)} must be below max = {show(self.max)}")
        return self


Number = float | Range


def extremes(number: Number) -> tuple[float, float]:
    return (number.min, number.max) if isinstance(number, Range) else (number, number)


class Physical:
    """Marks a field as a number or a range of one `Quantity`, or else one of some `words`."""

    def __init__(self, quantity: Quantity, *words: str) -> None:
        self.quantity, self.words = quantity, words

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self._check, handler(source))

    def _check(self, value: Any) -> Any:
        if isinstance(value, Range):
            value = value.model_dump()
        if isinstance(value, Mapping):
            for key in ("min", "max"):
                if key in value and not self._allows(value[key]):
                    raise ValueError(f"{key} = {quote(value[key])} must be {self._limits}")
            return Range.model_validate(value)
        if value not in (None, *self.words) and not self._allows(value):
            others = ", ".join([*map(quote, self.words), "or a range { name, min, max }"])
            raise ValueError(f"{quote(value)} is not allowed; give {self._limits}, {others}")
        return value

    def _allows(self, value: Any) -> bool:
        numeric = isinstance(value, int | float) and not isinstance(value, bool)
        return numeric and self.quantity.low <= value <= self.quantity.high

    @property
    def _limits(self) -> str:
        return f"a number {self.quantity.between(self.quantity.low, self.quantity.high)}"


def quote(value: Any) -> str:
    """A user's value as a study file would have it, cut short if long."""
    text = show(value) if isinstance(value, float) else f'"{value}"' if isinstance(value, str) else str(value)
    return text if len(text) <= 60 else text[:57] + "..."


def describe(error: ValidationError, most: int = 8) -> str:
    """Pydantic's findings as sentences that name the key and the value. Lists count from 1."""
    lines = []
    for found in error.errors()[:most]:
        key = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in found["loc"]).lstrip(".")
        if found["type"] == "value_error":
            lines.append(f"{key}: {found['ctx']['error']}".removeprefix(": "))
        elif found["type"] == "missing":
            lines.append(f"{key} is missing")
        else:
            expected = {"model_type": "it should be a table of keys", "tuple_type": "it should be a list"}
            allowed = expected.get(found["type"], found["msg"].replace("Input", "it"))
            lines.append(f"{key}: {quote(found['input'])} is not allowed; {allowed}".removeprefix(": "))
    return "\n".join(lines)
