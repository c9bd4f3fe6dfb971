"""Handbook formulas for a strip's springs, to compare with. They take one soil, so the layers are averaged."""

from dataclasses import dataclass

import numpy as np

from .case import Case
from .reduced.springs import Loading, Springs
from .symbolic import Value, step


@dataclass(frozen=True)
class Soil:
    """The layers as one: the modulus that gives the same compression in series, and the mean ν."""

    depth: Value
    modulus: Value
    poisson: Value

    @classmethod
    def of(cls, case: Case) -> "Soil":
        depth = step("depth H [m]", sum(layer.thickness for layer in case.layers))
        modulus = step("mean modulus [MPa]", depth / sum(layer.thickness / layer.modulus for layer in case.layers))
        return cls(
            depth, modulus, step("mean ν", sum(layer.thickness * layer.poisson for layer in case.layers) / depth)
        )

    @property
    def shear(self) -> Value:
        return self.modulus / (2 * (1 + self.poisson))

    @property
    def constrained(self) -> Value:
        return 2 * self.shear * (1 - self.poisson) / (1 - 2 * self.poisson)


def vesic(case: Case) -> Springs:
    """k·B = 0.65 (Es B⁴ / EI)^(1/12) · Es / (1 − ν²), with B the slab's width and EI = EJ·B."""
    soil, width = Soil.of(case), 2 * case.half_width
    relative = (soil.modulus * width**3 / case.slab_stiffness) ** (1 / 12)
    return Springs(0.65 * relative * soil.modulus / (1 - soil.poisson**2) / width, 0.0, case.slab_stiffness)


def vlasov(case: Case) -> Springs:
    """k = Eoed / H and G = Gs H / 3: displacements fall linearly with depth."""
    soil = Soil.of(case)
    return Springs(soil.constrained / soil.depth, soil.shear * soil.depth / 3, case.slab_stiffness)


def horvath(case: Case) -> Springs:
    """k = Es / H and G = Gs H / 2: a layer without horizontal movement or stress."""
    soil = Soil.of(case)
    return Springs(soil.modulus / soil.depth, soil.shear * soil.depth / 2, case.slab_stiffness)


def modified_vlasov(case: Case, loading: Loading) -> tuple[Springs, Value]:
    """Vallabhan and Das (1991): displacements fall as sinh γ(1 − z/H). Returns γ too. Numbers only.

    (γ/H)² = (Gs / Eoed) ∫w'² dx / ∫w² dx over the whole surface, iterated with the slab's deflection w.
    """
    soil, edge = Soil.of(case), case.half_width
    x = np.linspace(0, 1, 401)[:, None] * edge
    gamma = 1.0
    for _ in range(25):
        sinh, cosh = np.sinh(gamma), np.cosh(gamma)
        k = soil.constrained / soil.depth * gamma * (sinh * cosh + gamma) / (2 * sinh**2)
        G = soil.shear * soil.depth * (sinh * cosh - gamma) / (2 * gamma * sinh**2)
        springs = Springs(k, G, case.slab_stiffness)
        w, reach = loading.on(springs).deflection(x), np.sqrt(G / k)
        slopes = np.sum(np.diff(w, axis=0) ** 2, axis=0) / x[1] + w[-1] ** 2 / (2 * reach)
        squares = np.trapezoid(w**2, axis=0) * x[1] + w[-1] ** 2 * reach / 2
        gamma = np.minimum(soil.depth * np.sqrt(soil.shear / soil.constrained * slopes / squares), 200)
    return springs, gamma
