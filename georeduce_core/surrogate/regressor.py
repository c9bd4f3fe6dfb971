"""Training of one network: Levenberg–Marquardt on the hidden layer, with the output layer solved linearly.

This is variable projection with Kaufman's Jacobian. On smooth, noise-free data it goes orders of magnitude below
the error at which first-order trainers stall, and its cost hardly depends on the number of outputs.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve, qr, solve_triangular
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from ..units import Array
from .network import Dense, Network


class _State(NamedTuple):
    hidden: Array
    activations: Array
    basis: Array
    """Orthonormal, spanning what the output layer can reach."""
    output: Array
    residual: Array
    cost: float


class TanhRegressor(RegressorMixin, BaseEstimator):
    """A scikit-learn regressor with one hidden tanh layer. The fitted `network_` takes unscaled inputs.

    Errors are weighed in the units of `y`. `ridge` keeps the weights small: it is the error that a unit
    weight is worth.
    """

    def __init__(
        self,
        neurons: int = 16,
        max_iter: int = 200,
        ridge: float = 1e-5,
        random_state: int | None = None,
    ) -> None:
        self.neurons = neurons
        self.max_iter = max_iter
        self.ridge = ridge
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        features, targets = validate_data(self, X, y, multi_output=True, y_numeric=True, dtype=np.float64)
        self.flat_ = targets.ndim == 1
        targets = targets.reshape(len(targets), -1)
        weight = np.ones(len(targets)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
        weight = np.sqrt(weight / weight.sum())[:, None]

        centre, axes = _principal_axes(features)
        inputs = np.column_stack([(features - centre) @ axes, np.ones(len(features))])
        mean = targets.mean(axis=0)
        rng = np.random.default_rng(self.random_state)
        start = rng.normal(size=(self.neurons, inputs.shape[1])) * 0.7 / np.sqrt(inputs.var(axis=0).sum() + 1e-12)
        start[:, -1] = rng.uniform(-1, 1, self.neurons)
        state = self._descend(start, inputs, (targets - mean) * weight, weight)

        hidden = state.hidden[:, :-1] @ axes.T
        self.network_ = Network(
            hidden=Dense.of(hidden, state.hidden[:, -1] - hidden @ centre),
            output=Dense.of(state.output[:-1].T, state.output[-1] + mean),
        )
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        result = self.network_(validate_data(self, X, reset=False, dtype=np.float64))
        return result[:, 0] if self.flat_ else result

    def _project(self, hidden: Array, inputs: Array, targets: Array, weight: Array) -> _State:
        """The best output layer for this hidden layer."""
        activations = np.tanh(inputs @ hidden.T)
        design = np.vstack([np.hstack([activations * weight, weight]), self.ridge * np.eye(self.neurons + 1)])
        basis, triangle = qr(design, mode="economic", check_finite=False)
        basis = basis[: len(inputs)]
        reached = basis.T @ targets
        output = solve_triangular(triangle, reached, check_finite=False)
        residual = targets - basis @ reached
        cost = np.sum(residual**2) + self.ridge**2 * (np.sum(output**2) + np.sum(hidden**2))
        return _State(hidden, activations, basis, output, residual, float(cost))

    def _descend(self, start: Array, inputs: Array, targets: Array, weight: Array) -> _State:
        state = self._project(start, inputs, targets, weight)
        width, damping = inputs.shape[1], 1e-3 * state.cost + 1e-12
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            slopes = (1 - state.activations**2) * weight
            output = state.output[:-1]
            gradient = (slopes * (state.residual @ output.T)).T @ inputs - self.ridge**2 * state.hidden
            change = (slopes[:, :, None] * inputs[:, None, :]).reshape(len(inputs), -1)
            change -= state.basis @ (state.basis.T @ change)
            normal = (change.T @ change) * np.kron(output @ output.T, np.ones((width, width)))
            diagonal = normal.diagonal() * (1 + 1e-11) + self.ridge**2
            for _ in range(20):
                np.fill_diagonal(normal, diagonal + damping)
                move = cho_solve(cho_factor(normal, check_finite=False), gradient.ravel(), check_finite=False)
                trial = self._project(state.hidden + move.reshape(-1, width), inputs, targets, weight)
                if trial.cost < state.cost:
                    state, damping = trial, damping / 2
                    break
                damping *= 4
            else:
                break
        return state


def _principal_axes(features: Array) -> tuple[Array, Array]:
    """A centre and a linear map to uncorrelated inputs. Neighbouring deflections are nearly collinear, and
    directions along which the data hardly vary are dropped, or they would magnify noise."""
    scaler = StandardScaler().fit(features)
    # A feature that varies only by round-off must not be blown up to the size of the others.
    scale = np.maximum(scaler.scale_, 1e-3 * np.sqrt(scaler.var_.max()))
    _, spread, directions = np.linalg.svd((features - scaler.mean_) / scale, full_matrices=False)
    spread /= np.sqrt(len(features))
    kept = spread > 1e-3
    return scaler.mean_, directions[kept].T / scale[:, None] / np.sqrt(spread[kept])
