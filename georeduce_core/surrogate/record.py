"""Measured errors, as a model stores them."""

from ..schema import Section

VANISHING = 0.02
"""G vanishes where leaving it out would move no deflection by this fraction of the peak."""


class Spread(Section):
    """Of one error over a set of cases, as fractions."""

    median: float
    worst: float
    worst_at: dict[str, float]


class Errors(Section):
    """Measured on one set of cases."""

    cases: int
    vanishing_g: int
    """In how many of them G was judged by its deflections."""
    parameters: dict[str, Spread]
    """ANN_3, relative to the best fit."""
    deflections: Spread
    """ANN_1, relative to the peak."""
    ann_2: Spread
    """ANN_2 against the closed form, relative to the peak."""
    ann_2_inverse: Spread
    """ANN_2⁻¹ given the closed form's deflections: its worst parameter."""
    misfit: Spread
    """The reduced model's own error, which no training removes."""
    paths: int | None = None
    """On Mohr–Coulomb ground, how many load paths the cases lie on."""
    ragged_g: Spread | None = None
    """On non-associated ground the best fit's own G is ragged, and is judged by its deflections. This is G itself."""

    @property
    def worst(self) -> float:
        return max(spread.worst for spread in self.parameters.values())
