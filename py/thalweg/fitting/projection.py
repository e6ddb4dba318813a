"""Variable projection (Golub and Pereyra, 1973): the linear parameters are solved for."""

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.function import Function
from thalweg.fitting.objective import Objective


class Projection(Function):
    """Half the sum of squares, where a position's linear parameters are replaced by the best.

    Positions are columns. Labels under the log loss are fitted as outputs of ±2, which is near
    enough to rank guesses.
    """

    def __init__(self, objective: Objective) -> None:
        self._on, self._linear = objective, list(objective.output.amplitudes)
        self._y = 4 * objective.y - 2 if objective.loss.classifies else objective.y
        self._weights = 1.0 if objective.weights is None else objective.weights

    def projected(self, p: Array) -> Array:
        return self._on.projected(p)

    def f(self, p: Array) -> Array:
        return self.solved(p)[1]

    @np.errstate(all="ignore")
    def solved(self, p: Array) -> tuple[Array, Array]:
        """Return the positions with their best linear parameters, and the losses there."""
        p, _, residuals = self._solve(p)
        losses = np.einsum("ij,ij->i", residuals, residuals) / 2
        return p, np.where(np.isfinite(losses + p.sum(axis=0)), losses, np.inf)

    @np.errstate(all="ignore")
    def linearized(self, p: Array) -> tuple[Array, Array]:
        """Kaufman's Jacobian: the slopes, less what the linear parameters can make up for."""
        p, terms, residuals = self._solve(p)
        slopes = np.moveaxis(self._on.features_at(p)[1], 0, 1) * self._weights
        sizes = np.abs(slopes).max(axis=-1)
        slopes -= _coefficients(terms, slopes).swapaxes(1, 2) @ terms
        # Of a redundant parameter, such as b in a exp(x + b), only rounding is left to follow.
        slopes[np.abs(slopes).max(axis=-1) < 1e-11 * sizes] = 0
        slopes[:, self._linear] = 0
        return residuals.T, slopes.T

    def _solve(self, p: Array) -> tuple[Array, Array, Array]:
        """Also return the terms of the linear parameters that are free, and the residuals."""
        p, linear = p.copy(), self._linear
        p[linear] = 0
        rest, *parts = self._on.output.with_amplitudes.on([*p[..., None], *self._on.features])
        terms = np.empty((p.shape[1], len(linear), self._y.size))
        for i, part in enumerate(parts):
            terms[:, i] = part * self._weights
        sizes = np.abs(terms).max(axis=-1, keepdims=True, initial=1e-305)
        terms /= sizes
        residuals = np.broadcast_to((rest - self._y) * self._weights, terms.shape[::2])
        for _ in range(len(linear) + 1):  # Any that passes a bound is held there.
            aimed = p.copy()
            aimed[linear] -= (_coefficients(terms, residuals[:, None]) / sizes)[..., 0].T
            landed = self.projected(aimed)
            moves = (landed - p)[linear].T[:, None] * sizes.swapaxes(1, 2)
            p, residuals = landed, residuals + (moves @ terms)[:, 0]
            held = (np.abs(landed - aimed) > 0)[linear].T
            if not held.any():
                break
            terms[held] = 0
        return p, terms, residuals


def _coefficients(terms: Array, targets: Array) -> Array:
    """Fit each target by the terms. Both have the shape (balls, how many, rows)."""
    gram = np.nan_to_num(terms @ terms.swapaxes(1, 2))
    diagonal = np.arange(terms.shape[1])
    gram[:, diagonal, diagonal] = gram[:, diagonal, diagonal] * (1 + 1e-13) + 1e-30
    return np.asarray(np.linalg.solve(gram, terms @ targets.swapaxes(1, 2)))
