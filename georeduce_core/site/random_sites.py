"""Random sites. The networks learn from one generator, and are judged on two others."""

import numpy as np

from ..units import NO_WATER
from .ground import Job, Stratum

Rng = np.random.Generator


def _log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _slab(rng: Rng, widths: tuple[float, float], thicknesses: tuple[float, float]) -> tuple[float, float]:
    width = _log_uniform(rng, *widths)
    return width, _log_uniform(rng, thicknesses[0], min(thicknesses[1], width / 3))


def training_site(rng: Rng, circle: bool) -> Job:
    """Wider than the covered range in every direction, with more of its extremes than any real ground has."""
    width, thickness = _slab(rng, (0.9, 44), (0.11, 2.2))
    load = rng.choice([1, rng.uniform(0.05, 1), _log_uniform(rng, 0.08 / width, 1)], p=[0.3, 0.3, 0.4])
    count = min(int(_log_uniform(rng, 1, 22)), 20)
    depth = _log_uniform(rng, 0.3, 200) if rng.random() < 0.3 else _log_uniform(rng, max(2, width / 4), 20 + 3 * width)
    shares = rng.dirichlet(np.full(count, 1.5)) * np.geomspace(1, _log_uniform(rng, 1, 30), count)
    if rng.random() < 0.4:
        moduli = np.exp(rng.uniform(np.log(0.9), np.log(550), count))
    else:
        steps = rng.normal(rng.uniform(-1, 2) / count, rng.uniform(0.2, 1.5), count)
        moduli = np.clip(_log_uniform(rng, 1.5, 300) * np.exp(np.cumsum(steps)), 0.9, 550)
    ratios = np.minimum(rng.uniform(0.14, 0.53, count if rng.random() < 0.8 else 1), 0.49) * np.ones(count)
    strata = list(map(Stratum, (depth * shares / shares.sum()).tolist(), moduli.tolist(), ratios.tolist()))
    return Job(circle, width, thickness, _log_uniform(rng, 14_000, 55_000), width * float(load), 100.0, strata, False)


# Modulus, Poisson's ratio and unit weight: model-chosen ranges for kinds of ground, not measurements.
SOILS = {
    "fill": ((5, 40), (0.25, 0.35), 18),
    "peat": ((1, 3), (0.3, 0.45), 12),
    "soft clay": ((2, 10), (0.35, 0.49), 16),
    "stiff clay": ((15, 90), (0.2, 0.49), 19.5),
    "silt": ((4, 25), (0.3, 0.4), 18),
    "loose sand": ((10, 30), (0.25, 0.35), 17.5),
    "dense sand": ((40, 120), (0.25, 0.35), 20),
    "gravel": ((80, 250), (0.15, 0.3), 21),
    "weak rock": ((150, 500), (0.15, 0.3), 23),
}
SHALLOW = np.array([3, 0.5, 2, 2, 2, 2, 1.5, 1, 0.2])
DEEP = np.array([0, 0.1, 1, 3, 1, 1, 3, 2, 1.5])


def realistic_site(rng: Rng, circle: bool) -> Job:
    """A footing, a floor, a raft or a tank, on a borehole of named soils that tend to stiffen with depth."""
    kind = rng.choice(["footing", "floor", "core", "raft"])
    if kind == "footing":
        width, thickness = _slab(rng, (1, 5), (0.25, 1.2))
        load, pressure = rng.uniform(0.2, 0.8), rng.uniform(300, 3000)
    elif kind == "floor":
        width, thickness = _slab(rng, (4, 40), (0.12, 0.35))
        load, pressure = _log_uniform(rng, 0.12, 2.5), rng.uniform(50, 1500)
    else:
        width = _log_uniform(rng, 6, 40)
        thickness = float(np.clip(width / rng.uniform(8, 40), 0.25, 2))
        load, pressure = width if kind == "raft" else width * rng.uniform(0.2, 0.9), rng.uniform(40, 300)
    count, strata = int(rng.integers(1, 9) if rng.random() < 0.8 else rng.integers(9, 21)), []
    for number in range(count):
        odds = SHALLOW + number / max(count - 1, 1) * (DEEP - SHALLOW)
        moduli, ratios, weight = list(SOILS.values())[rng.choice(len(SOILS), p=odds / odds.sum())]
        strata.append(
            Stratum(rng.uniform(0.3, 1 + 16 / count), _log_uniform(rng, *moduli), rng.uniform(*ratios), weight)
        )
    founding = min(rng.uniform(0, 2), sum(s.thickness for s in strata) / 2) * (kind != "floor")
    water = rng.uniform(0, 8) if rng.random() < 0.6 else NO_WATER
    return Job(
        circle,
        width,
        thickness,
        rng.uniform(25_000, 40_000),
        load,
        pressure,
        strata,
        rng.random() < 0.6,
        founding,
        water,
    )


def harsh_site(rng: Rng, circle: bool) -> Job:
    """Every number drawn by itself from the whole covered range, so that 500 MPa may lie on 1 MPa."""
    width, thickness = _slab(rng, (1, 40), (0.12, 2))
    load = width if rng.random() < 0.25 else _log_uniform(rng, 0.1, width)
    strata = [
        Stratum(_log_uniform(rng, 0.2, 8), _log_uniform(rng, 1, 500), rng.uniform(0.15, 0.49), 19.0)
        for _ in range(rng.integers(1, 21))
    ]
    return Job(circle, width, thickness, rng.uniform(20_000, 45_000), load, 100.0, strata, rng.random() < 0.5)
