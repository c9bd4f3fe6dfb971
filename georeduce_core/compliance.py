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
    U = V = W = 0.0  # C's entries uu, uw and ww, times 2μ of the layer that is about to be crossed.
    scales = [step(f"layer {n}: 2μ [MPa]", layer.modulus / (1 + layer.poisson)) for n, layer in enumerate(layers, 1)]
    for number, layer in reversed(list(enumerate(layers, 1))):
        name = f"layer {number}{label}"
        q = step(f"layer {number}: q = 1/(2 − 2ν)", 1 / (2 - 2 * layer.poisson))
        above = scales[number - 2] if number > 1 else 1.0
        rescale = step(f"layer {number}: to the 2μ above", above / scales[number - 1])
        # The 2×2 minors of the transfer matrix, over cosh² s. Nothing in them grows with the thickness.
        s = wavenumber * layer.thickness
        t = step(f"{name}: tanh", np.tanh(s))
        p = step(f"{name}: q·s·sech²", q * s * (1 - t**2))
        minor = step(f"{name}: minor", U * W - V**2)
        r, n, Y = q * t, (1 - q) * t, 1 + 2 * V - minor
        mixed = p * (q * s * Y + U - W)
        shared = r * minor + n * (2 * V + 1) + t
        divisor = step(f"{name}: divisor", (1 + mixed + r * (r * minor + U + W + 2 * n * V) - n**2) / rescale)
        U, V, W = (
            step(f"{name}: C uu", (shared + p * Y + U + t**2 * W) / divisor),
            step(f"{name}: C uw", (n * (shared + U + W) + (1 - t**2) * V - mixed) / divisor),
            step(f"{name}: C ww", (shared - p * Y + W + t**2 * U) / divisor),
        )
    return W
