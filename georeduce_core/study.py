"""What the user states, validated once."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from numbers import Real
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, ValidationError, field_validator, model_validator

from . import units
from .case import Case, Material
from .errors import InputError, StudyError
from .inputs import Input
from .layers import Ground, Layer, check_ground
from .schema import Number, Physical, Range, Section, Typed, describe, extremes, quote
from .symbolic import Value
from .units import KILO, NO_WATER, show

MAX_LAYERS = 200
MAX_PLASTIC_LAYERS = 20
MAX_INPUTS = 16
MAX_POINTS = 100

T = TypeVar("T")
Positions = tuple[Annotated[float, Field(strict=True, ge=0, le=10_000)], ...]


class Slab(Typed):
    shape: Literal["strip", "circle"] = "strip"
    width: Annotated[Number, Physical(units.SLAB_WIDTH)]
    thickness: Annotated[Number, Physical(units.SLAB_THICKNESS)]
    modulus: Annotated[Number, Physical(units.SLAB_MODULUS)]
    poisson: Annotated[Number, Physical(units.POISSON)]
    interface: Literal["smooth", "bonded"] = "smooth"


class Load(Typed):
    width: Annotated[Number | Literal["slab"], Physical(units.LOAD_WIDTH, "slab")]
    pressure: Annotated[Number, Physical(units.PRESSURE)]


class Boundary(Typed):
    side: Annotated[Number | Literal["far"], Physical(units.DISTANCE, "far")] = "far"


class Reduced(Typed):
    model: Literal["winkler", "pasternak"]
    slab_stiffness: Literal["actual", "fitted"] = "actual"
    load: Literal["patch", "line"] = "patch"
    points: Positions | None = None
    relative_points: Positions | None = None
    reported_points: Positions = ()

    @property
    def unknowns(self) -> tuple[str, ...]:
        """The parameters that the best fit finds."""
        free = {"k": True, "G": self.model == "pasternak", "EJ": self.slab_stiffness == "fitted"}
        return tuple(name for name in units.RESULT_UNITS if free[name])

    @field_validator("points", "relative_points", "reported_points")
    @classmethod
    def _distinct(cls, points: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if points is None:
            return None
        if len(points) > MAX_POINTS:
            raise ValueError(f"{len(points)} points are too many; the limit is {MAX_POINTS}")
        for one, other in pairwise(sorted(points)):
            if one == other:
                raise ValueError(f"{show(one)} is listed twice; each point may stand once")
        return points


class Build(Typed):
    tolerance: Annotated[float, Field(strict=True, gt=0, le=0.1)] | None = None


class Study(Typed):
    """A slab, its load and its ground, with some numbers left as named ranges."""

    title: Annotated[str, Field(max_length=200)] = "Slab on layered ground"
    slab: Slab
    load: Load
    layers: tuple[Layer, ...]
    ground: Ground = Ground()
    boundary: Boundary = Boundary()
    reduced: Reduced
    build: Build = Build()

    @classmethod
    def parse(cls, data: Mapping[str, Any]) -> Self:
        """A study from the tables of a study file."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise StudyError(describe(error)) from None

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        """The ranged numbers, from the slab down."""
        return tuple(
            Input(number.name, key, label, quantity, number.min, number.max)
            for key, label, quantity, number in self._numbers()
            if isinstance(number, Range)
        )

    @cached_property
    def plastic(self) -> bool:
        return any(layer.plastic for layer in self.layers)

    @cached_property
    def sloping(self) -> bool:
        return any(layer.sloping for layer in self.layers)

    @property
    def tolerance(self) -> float:
        """The largest error of the networks to accept."""
        return self.build.tolerance or (0.02 if self.plastic else 0.005)

    @property
    def unknowns(self) -> tuple[str, ...]:
        """The fields of `Springs` that the best fit finds."""
        return (*self.reduced.unknowns, *["tilt"] * self.sloping)

    @property
    def results(self) -> dict[str, str]:
        """What a model of this study gives, with units."""
        return units.RESULT_UNITS | (
            units.SLOPING_UNITS if self.sloping else units.PLASTIC_UNITS if self.plastic else {}
        )

    def named(self, values: Mapping[str, T]) -> dict[str, T]:
        """A value for every input, under the input's own name; it may be given in any letter case."""
        names = {item.name.lower(): item.name for item in self.inputs}
        found: dict[str, T] = {}
        for given, value in values.items():
            name = names.get(given.strip().lower())
            if name is None:
                known = ", ".join(names.values()) or "none"
                raise InputError(f"{quote(given)} is not an input of this study; its inputs: {known}")
            if name in found:
                raise InputError(f"{name} is given twice")
            found[name] = value
        if missing := [item.rule for item in self.inputs if item.name not in found]:
            raise InputError(f"a value is missing: {'; '.join(missing)}")
        return {name: found[name] for name in names.values()}

    def checked(self, values: Mapping[str, Any]) -> dict[str, float]:
        """The same, each being one number within its range."""
        found = self.named(values)
        for item in self.inputs:
            value = found[item.name]
            if isinstance(value, bool) or not isinstance(value, Real) or not item.covers(float(value)):
                raise InputError(f"{item.rule}, not {quote(value)}")
        return {name: float(value) for name, value in found.items()}

    def case(self, values: Mapping[str, Value]) -> Case:
        """The problem that these values of the inputs describe. They are not checked here."""

        def value(number: Number | None) -> Value:
            return values[number.name] if isinstance(number, Range) else number

        return Case(
            half_width=value(self.slab.width) / 2,
            slab=Material(value(self.slab.thickness), value(self.slab.modulus), value(self.slab.poisson)),
            bonded=self.slab.interface == "bonded",
            load_half_width=value(self.slab.width if self.load.width == "slab" else self.load.width) / 2,
            pressure=value(self.load.pressure) / KILO,
            layers=tuple(layer.material(value) for layer in self.layers),
            side=None if self.boundary.side == "far" else value(self.boundary.side),
            circle=self.slab.shape == "circle",
            sloping=self.sloping,
            founding_depth=value(self.ground.founding_depth),
            water_table=NO_WATER if self.ground.water_table is None else value(self.ground.water_table),
        )

    def _numbers(self) -> Iterator[tuple[str, str, units.Quantity, Number]]:
        sections: list[tuple[str, str, Section]] = [("slab", "Slab", self.slab), ("load", "Load", self.load)]
        sections += [(f"layers[{n}]", f"Layer {n}", layer) for n, layer in enumerate(self.layers, 1)]
        for key, label, section in [
            *sections,
            ("ground", "Ground:", self.ground),
            ("boundary", "Side boundary", self.boundary),
        ]:
            for name, field in type(section).model_fields.items():
                for mark in field.metadata:
                    if isinstance(mark, Physical):
                        quantity = mark.quantity
                        yield f"{key}.{name}", f"{label} {quantity.label}", quantity, getattr(section, name)

    @model_validator(mode="after")
    def _check_sizes_and_names(self) -> Self:
        most = MAX_PLASTIC_LAYERS if self.plastic else MAX_LAYERS
        if not 1 <= len(self.layers) <= most:
            raise ValueError(f"layers: there are {len(self.layers)}; give from 1 to {most}")
        if len(self.inputs) > MAX_INPUTS:
            raise ValueError(f"{len(self.inputs)} numbers are ranges; the limit is {MAX_INPUTS}")
        seen: dict[str, Input] = {}
        for item in self.inputs:
            first = seen.setdefault(item.name.lower(), item)
            if first is not item:
                raise ValueError(
                    f'{item.key}: name = "{item.name}" clashes with "{first.name}" in {first.key}; '
                    "names must differ in more than letter case, which spreadsheets ignore"
                )
        return self

    @model_validator(mode="after")
    def _check_geometry(self) -> Self:
        check_ground(self.layers, self.ground)
        if self.sloping and self.slab.shape == "circle":
            raise ValueError(
                'slab.shape: "circle" needs level layers; thickness_left and thickness_right are for strips'
            )
        narrowest, widest = extremes(self.slab.width)
        if self.load.width != "slab" and (load := extremes(self.load.width)[1]) > narrowest:
            raise ValueError(
                f"load.width: {show(load)} m is wider than the slab; give at most slab.width, "
                f'{show(narrowest)} m, or "slab" to load all of it'
            )
        if self.boundary.side != "far" and (side := extremes(self.boundary.side)[0]) < 0.505 * widest:
            raise ValueError(
                f"boundary.side: {show(side)} m does not clear the slab; "
                f'give at least {show(0.505 * widest)} m (1% beyond its edge), or "far"'
            )
        return self

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        from .points import check_points

        check_points(self)
        if self.reduced.load == "line" and (self.slab.shape == "circle" or self.sloping):
            raise ValueError('reduced.load: "line" is for strips on level layers; use "patch"')
        uniform = self.load.width in ("slab", self.slab.width) and self.reduced.load == "patch"
        if uniform and self.reduced.unknowns == ("k", "EJ"):
            raise ValueError(
                'reduced.slab_stiffness: "fitted" is not allowed here; a uniform load does not bend a slab on '
                'Winkler springs, so EJ cannot be identified. Use "actual"'
            )
        return self
