"""The layered ground's exact response to a wavy surface pressure. It sums up any number of layers in a few numbers.

Under a pressure p cos ξx the displacements are (U sin ξx, W cos ξx), and (U, W) = C · (shear, pressure) / ξ at
every depth, with C symmetric. C is zero on the rigid base, and each layer's transfer matrix carries it upward.
"""

from collections.abc import Sequence

import numpy as np

from .case import Material
from .symbolic import Value, step


def surface_compliance(layers: Sequence[Material], wavenumber: Value, label: str = "") -> Value:
    """ξW/p at a surface free of shear, in 1/MPa. On a half-space it is 2 (1 − ν²) / E."""
    uu = uw = ww = 0.0
    for number, layer in reversed(list(enumerate(layers, 1))):

        def keep(name: str, value: Value, number: int = number) -> Value:
            return step(f"layer {number}{label}: {name}", value)

        # Deeper than 20/ξ, what lies below is felt by less than round-off.
        s = keep("ξ·t", np.minimum(wavenumber * layer.thickness, 20))
        t = keep("tanh", np.tanh(s))
        q = step(f"layer {number}: 1/(2 − 2ν)", 1 / (2 - 2 * layer.poisson))
        m = step(f"layer {number}: 2μ [MPa]", layer.modulus / (1 + layer.poisson))
        # The transfer matrix over cosh s, in blocks: displacements from displacements (a, b; −c, d), and so on.
        a, d = keep("a", 1 + q * s * t), keep("d", 1 - q * s * t)
        b, c = keep("b", q * s + (1 - q) * t), keep("c", q * s - (1 - q) * t)
        f, g, h = (
            keep("f", (q * s + (2 - q) * t) / m),
            keep("g", q * s * t / m),
            keep("h", ((2 - q) * t - q * s) / m),
        )
        i, j, k = keep("i", m * q * (t + s)), keep("j", m * q * s * t), keep("k", m * q * (t - s))
        moved = (a * uu + b * uw + f, a * uw + b * ww + g, d * uw - c * uu - g, d * ww - c * uw + h)
        stressed = (i * uu + j * uw + a, i * uw + j * ww + c, k * uw - j * uu - b, k * ww - j * uw + d)
        m11, m12, m21, m22 = (keep(f"displacement {n}", value) for n, value in enumerate(moved, 1))
        s11, s12, s21, s22 = (keep(f"stress {n}", value) for n, value in enumerate(stressed, 1))
        determinant = keep("determinant", s11 * s22 - s12 * s21)
        uu = keep("C uu", (m11 * s22 - m12 * s21) / determinant)
        uw = keep("C uw", (m12 * s11 - m11 * s12) / determinant)
        ww = keep("C ww", (m22 * s11 - m21 * s12) / determinant)
    return ww
