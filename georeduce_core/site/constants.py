"""Constant matrices for `estimate`, for a slab of unit half-width under a unit force. Training computes them.

Deflections are sums of the even Chebyshev polynomials T₂ₙ. Pressure mode n is a polynomial over √(1 − x²) that does
unit work on T₂ₙ and none on the others, so mode 0 carries all the force.
"""

import numpy as np
from numpy.polynomial import Chebyshev
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import make_interp_spline
from scipy.special import j0

from ..algebra import gauss
from ..units import Array
from .estimate import FAR_MODES, FAR_RANGE, FAR_TERMS, MODES, WAVENUMBERS, series_angle
from .ground import CONCRETE_POISSON

POLYNOMIALS = [Chebyshev.basis(2 * n) for n in range(MODES)]
REFINED = np.linspace(np.log(WAVENUMBERS[0]), np.log(WAVENUMBERS[-1]), 2 * len(WAVENUMBERS) - 1)
FORCE_TERMS = 38
HIGHEST = 1200
"""The wavenumber up to which integrals are summed. Beyond it their integrands go as 1/ξ²."""


def _values(x: Array, derivative: int = 0) -> Array:
    return np.array([polynomial.deriv(derivative)(x) for polynomial in POLYNOMIALS])


def _interpolation(xi: Array) -> Array:
    """The weight of each sampled compliance at each ξ. Below the first sample, compliance is proportional to ξ."""
    nodes = REFINED
    spline = make_interp_spline(nodes, np.eye(nodes.size), k=5)
    return spline(np.clip(np.log(xi), nodes[0], nodes[-1])) * np.minimum(xi / WAVENUMBERS[0], 1)[:, None]


def constant_tables(circle: bool) -> dict[str, Array]:
    """Each is a matrix whose rows `estimate` multiplies by one vector."""
    wave, whole = (j0, 2 * np.pi) if circle else (np.cos, 2.0)
    angle, weights = gauss(900) * np.pi / 2
    x = np.sin(angle)
    singular = whole * weights * x**circle  # The measure dA / √(1 − x²).
    modes = np.linalg.solve((_values(x) * singular) @ _values(x).T, _values(x))

    xi = np.concatenate([np.geomspace(1e-7, 4, 600, endpoint=False), np.arange(4, HIGHEST, 0.1)])
    spectra = (modes * singular) @ wave(np.outer(x, xi))
    measure = np.gradient(xi) / (2 * np.pi if circle else np.pi * xi)
    with_tail = measure * np.where(xi > HIGHEST / 2, 2, 1)
    ground = np.einsum("mq,nq,qj->mnj", spectra, spectra, with_tail[:, None] * _interpolation(xi), optimize=True)

    # Beside the slab, as a Chebyshev series in the logarithm of the distance from its edge.
    nodes = np.polynomial.chebyshev.chebpts1(2 * FAR_TERMS)
    distances = 1 + np.exp(np.interp(nodes, [-1, 1], np.log(FAR_RANGE)))
    far = []
    for distance in distances:
        fine = np.concatenate([np.geomspace(1e-7, 2, 500, endpoint=False), np.arange(2, 500, 0.1)]) / distance
        fading = np.exp(-((fine * distance / 300) ** 4)) * np.gradient(fine) / (2 * np.pi if circle else np.pi * fine)
        spectrum = make_interp_spline(xi, spectra[:FAR_MODES].T)(np.maximum(fine, xi[0])).T
        far.append((spectrum * fading * wave(fine * distance)) @ _interpolation(fine))
    series = np.polynomial.chebyshev.chebfit(nodes, np.reshape(far, (nodes.size, -1)), FAR_TERMS - 1)

    r, dr = gauss(60)
    area, slopes, curvatures = whole * dr * r**circle, _values(r, 1)[1:], _values(r, 2)[1:]
    hoops = circle * slopes / r
    cross = CONCRETE_POISSON * (curvatures * area) @ hoops.T
    bending = (curvatures * area) @ curvatures.T + (hoops * area) @ hoops.T + cross + cross.T

    flexibilities = np.linalg.inv(bending), np.linalg.inv((slopes * area) @ slopes.T)

    # The mean of each polynomial over a central patch is a polynomial in the patch's half-width.
    patch = np.cos(np.pi * (np.arange(MODES) + 0.5) / (2 * MODES))
    means = np.array([_values(size * r) @ area / area.sum() for size in patch])

    # Each pressure mode's moment in a slab propped at its edge, and the force that it has inside x.
    angle = np.linspace(1e-6, np.pi / 2, 20_001)
    x, modes = np.sin(angle), np.linalg.solve((_values(x) * singular) @ _values(x).T, _values(np.sin(angle)))
    inside = cumulative_trapezoid(modes * whole * x**circle, angle, initial=0)
    shear = inside / (whole * x**circle)
    moments = cumulative_trapezoid(shear, x, initial=0)
    if circle:
        moments -= (1 - CONCRETE_POISSON) * cumulative_trapezoid(moments * x, x, initial=0) / x**2
    moments = moments[:, -1:] - moments
    terms = np.cos(np.arange(FORCE_TERMS)[:, None] * series_angle(x))
    return {
        "refine": make_interp_spline(np.log(WAVENUMBERS), np.eye(len(WAVENUMBERS)), k=5)(REFINED),
        "ground": ground[np.tril_indices(MODES)],
        "beside": series.reshape(-1, REFINED.size),
        "slab": np.column_stack([matrix[np.tril_indices(MODES - 1)] for matrix in flexibilities]),
        "slab under load": np.hstack(flexibilities),
        "patch": np.linalg.solve(_values(patch).T, means).T,
        "moment": np.linalg.lstsq(terms.T, moments.T)[0],
        "inside": np.linalg.lstsq(terms.T, inside.T)[0],
    }
