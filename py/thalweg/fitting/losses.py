"""What a prediction costs, row by row."""

from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array


def sigmoid(z: Array) -> Array:
    """Give 1/(1 + e⁻ᶻ) without overflow, and to full precision in both tails."""
    return np.asarray(np.exp(-np.logaddexp(0, -z)))


class Loss(NamedTuple):
    """weight · Σ ℓ(m, y), over the rows or divided by their number, for a model's output m."""

    title: str
    weight: float = 1.0
    is_mean: bool = True
    is_log: bool = False
    """If so m is the sigmoid's argument, and y is 0 or 1. If not, ℓ is ½(m − y)²."""

    def share(self, rows: int) -> float:
        """Give the factor on each row's ℓ."""
        return self.weight / rows if self.is_mean else self.weight

    def values(self, m: Array, y: Array) -> Array:
        """Give ℓ."""
        return np.asarray(np.logaddexp(0, (1 - 2 * y) * m) if self.is_log else (m - y) ** 2 / 2)

    def slopes(self, m: Array, y: Array) -> Array:
        """Give ∂ℓ/∂m."""
        return (1 - 2 * y) * sigmoid((1 - 2 * y) * m) if self.is_log else m - y

    def bends(self, m: Array) -> Array:
        """Give ∂²ℓ/∂m²."""
        return sigmoid(m) * sigmoid(-m) if self.is_log else np.ones_like(m)


LOSSES = {
    "half_mse": Loss("half the mean square"),
    "mse": Loss("mean square", 2.0),
    "sse": Loss("sum of squares", 2.0, is_mean=False),
    "log": Loss("log loss", is_log=True),
    "log_sum": Loss("summed log loss", is_mean=False, is_log=True),
}
