"""Train the site networks, and measure them on sites from other generators."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np

from ..parallel import in_order, run_batches
from ..progress import Progress, silent
from ..reduced.springs import Loading, Springs
from ..surrogate.accuracy import difference
from ..surrogate.regressor import TanhRegressor
from ..symbolic import Value
from ..units import Array
from .analysis import with_networks
from .assessment import Behaviour
from .constants import constant_tables
from .coverage import network_rules, physical_rules
from .estimate import Estimate, compliances
from .ground import Job, Stratum
from .live import best_fits, solve_site
from .model import Measured, ShapeModel, SiteModel
from .networks import Correction, Fits, Inverse
from .places import Places
from .random_sites import Rng, harsh_site, realistic_site, training_site
from .reference import Reference
from .slab import Slab

SITES, FRESH, BATCH = 16_000, 1000, 250
GENERATORS = {"realistic": realistic_site, "harsh": harsh_site}
NEURONS = {"ANN_1": 56, "forces": 48, "ANN_2⁻¹": 72}
ITERATIONS = 90

Row = tuple[Job, Reference, Fits]


def _solved(generator: Callable[[Rng, bool], Job], circle: bool, seed: list[int], count: int) -> list[Row]:
    rng, rows = np.random.default_rng(seed), []
    for _ in range(count):
        job = generator(rng, circle)
        case = job.case(job.ground())
        rows.append((job, solve_site(case, Places.of(case))))
    job, reference = _stacked([job for job, _ in rows]), _columns([reference for _, reference in rows])
    case = job.case(job.ground())
    fits = best_fits(case, Places.of(case), reference)
    return [(*row, Fits(*(Springs(s.k[n], s.G[n], s.EJ[n]) for s in fits))) for n, row in enumerate(rows)]


def _columns(items: list[Any]) -> Any:
    """Many dataclasses as one that holds arrays."""

    def column(values: list[Any]) -> Value:
        return list(np.array(values).T) if isinstance(values[0], list) else np.array(values)

    return type(items[0])(*(column([getattr(item, field.name) for item in items]) for field in fields(items[0])))


def _stacked(jobs: list[Job]) -> Job:
    """Shorter boreholes are padded with layers of no thickness, as in the workbook."""
    count = max(len(job.strata) for job in jobs)
    padded = [[*job.strata, *[replace(job.strata[-1], thickness=0.0)] * (count - len(job.strata))] for job in jobs]
    strata: list[Stratum] = [_columns(list(layer)) for layer in zip(*padded, strict=True)]
    return replace(_columns([replace(job, strata=()) for job in jobs]), strata=strata, circle=jobs[0].circle)


def solved_sites(
    generator: Callable[[Rng, bool], Job],
    circle: bool,
    seed: list[int],
    count: int,
    jobs: int = 1,
    progress: Progress = silent,
) -> tuple[Job, Reference, Fits]:
    batches = [(generator, circle, [*seed, n], min(BATCH, count - at)) for n, at in enumerate(range(0, count, BATCH))]
    stage = f"{'Circles' if circle else 'Strips'}, {generator.__name__}"
    solved = in_order(_solved, batches, jobs, lambda done: progress(stage, sum(map(len, done)), count))
    sites, references, fits = zip(*(row for batch in solved for row in batch), strict=True)
    return (
        _stacked(list(sites)),
        _columns(list(references)),
        Fits(*(_columns(list(s)) for s in zip(*fits, strict=True))),
    )


def _rounded(table: Array) -> tuple[tuple[float, ...], ...]:
    """To ten digits of each row's largest entry, which keeps the workbook small."""
    places = 9 - np.floor(np.log10(np.abs(table).max(axis=1) + 1e-300)).astype(int)
    return tuple(
        tuple(round(value, int(n)) + 0.0 for value in row) for row, n in zip(table.tolist(), places, strict=True)
    )


def _network(name: str, inputs: list[Value], targets: list[Value], outlier: float, seed: int) -> dict[str, Any]:
    """Targets far beyond `outlier` count less, or a few wild sites would take all the neurons."""
    x, y = np.column_stack(inputs), np.column_stack(targets)
    weights = 1 / (1 + (np.abs(y).max(axis=1) / outlier) ** 2)
    network = TanhRegressor(NEURONS[name], ITERATIONS, random_state=seed).fit(x, y, weights).network_
    layers = {"hidden layer": network.hidden, "outputs": network.output}
    return {f"{name}, {part}": _rounded(np.column_stack([d.weights, d.biases])) for part, d in layers.items()}


def _train_shape(circle: bool, seed: int, sites: tuple[Job, Reference, Fits]) -> ShapeModel:
    job, true, fits = sites
    case = job.case(job.ground())
    places, tables = Places.of(case), {name: _rounded(table) for name, table in constant_tables(circle).items()}
    multiply = ShapeModel(tables=tables, limits={}, measured={}).multiply
    correction = Correction(case, places, Estimate(case, places.reach, compliances(case, places.reach), multiply))
    inverse = Inverse(case, places, true.deflections)
    tables |= _network("ANN_1", list(correction.features.values()), correction.deflection_targets(true), 0.1, seed)
    tables |= _network("forces", correction.force_features, correction.force_targets(true), 0.3, seed)
    tables |= _network("ANN_2⁻¹", inverse.features, inverse.targets(fits), np.inf, seed)
    # The outermost twentieth of a percent is too thinly sampled to trust.
    limits = {label: np.percentile(values, [0.05, 99.95]).tolist() for label, values in correction.features.items()}
    return ShapeModel(tables=tables, limits=limits, measured={})


def measure(model: ShapeModel, sites: tuple[Job, Reference, Fits]) -> Measured:
    """The whole calculation that the workbook does, against finite elements and their global best fits."""
    job, true, best = sites
    found = with_networks(job, 0.3, model.multiply)
    rules = [*physical_rules(job), *network_rules(found.features, model.limits), *found.fit_rules]
    answered = np.sum(np.broadcast_arrays(*(rule.broken for rule in rules)), axis=0) == 0
    case, x = found.case, np.array(np.broadcast_arrays(*found.places.under, *found.places.beside))
    ours, theirs = (Loading.patch(case).on(fits.pasternak).deflection(x).T for fits in (found.fits, best))
    reference, firm = found.reference, ~found.g_is_poor

    def relative(one: Array, other: Array) -> Array:
        return np.abs(one / np.maximum(other, 1e-12) - 1)

    errors = {
        "centre settlement": relative(reference.deflections[0], true.deflections[0]),
        "Winkler k": relative(found.fits.winkler.k, best.winkler.k),
        "peak moment": relative(reference.peak_moment, true.peak_moment),
        "Pasternak deflections": difference(ours, theirs),
        "Pasternak k": relative(found.fits.pasternak.k, best.pasternak.k),
        "Pasternak G, where well determined": np.where(
            firm, relative(found.fits.pasternak.G, best.pasternak.G), np.nan
        ),
        "Pasternak G, where poorly determined": np.where(
            firm,
            np.nan,
            np.abs(found.fits.pasternak.G - best.pasternak.G)
            / np.maximum(np.maximum(found.fits.pasternak.G, best.pasternak.G), 1e-6),
        ),
        "moment curve, over its peak": np.abs(np.subtract(reference.moments, true.moments)).max(axis=0)
        / true.peak_moment,
        "peak shear": relative(reference.peak_shear, true.peak_shear),
        "contact pressures, over the larger of each and the mean": np.maximum(
            *(
                np.abs(getattr(reference, n) - getattr(true, n))
                / np.maximum(np.abs(getattr(true, n)), found.mean_pressure)
                for n in ("centre_pressure", "edge_pressure")
            )
        ),
    }
    slab, uniform = Slab(case, found.places, true), answered & (job.load_width == job.width)
    holds = Behaviour.of(slab, slab.on_zones(found.zones, "")).score <= 1
    return Measured(
        sites=answered.size,
        answered=answered.sum(),
        errors={name: np.nanpercentile(values[answered], [50, 95, 100]).tolist() for name, values in errors.items()},
        uniform_loads=uniform.sum(),
        zones_hold=(uniform & holds).sum(),
    )


def train_sites(seed: int = 0, jobs: int = 1, progress: Progress = silent) -> SiteModel:
    """The fresh sites are drawn after training, and used for nothing but the stored errors."""
    data = {
        n: (bool(n), seed, solved_sites(training_site, bool(n), [seed, n, 0], SITES, jobs, progress)) for n in (0, 1)
    }
    progress("Networks", 0, 2)
    models = dict(run_batches(_train_shape, data, jobs))
    progress("Networks", 2, 2)
    for n, model in models.items():
        measured = {
            name: measure(model, solved_sites(generator, bool(n), [seed, n, stream], FRESH, jobs, progress))
            for stream, (name, generator) in enumerate(GENERATORS.items(), 5)
        }
        models[n] = ShapeModel(tables=model.tables, limits=model.limits, measured=measured)
    return SiteModel(
        format="georeduce-site-model", version=1, seed=seed, training_sites=SITES, strip=models[0], circle=models[1]
    )
