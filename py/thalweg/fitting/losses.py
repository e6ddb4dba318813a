"""The losses ℓ(m, y) of one row, with their derivatives by the model's output m."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from thalweg.basics.arrays import Array


def sigmoid(z: Array) -> Array:
    """Return 1/(1 + e⁻ᶻ) without overflow, and to full precision in both tails."""
    return np.asarray(np.exp(-np.logaddexp(0, -z)))


@dataclass(frozen=True)
class Loss:
    """weight · Σ ℓ(m, y), over the rows or divided by their number, for a model's output m."""

    title: str
    weight: float = 1.0
    is_mean: bool = True
    classifies: ClassVar[bool] = False
    """If so y is 0 or 1, and a positive m stands for 1."""
    kink: ClassVar[str] = ""

    def share(self, rows: int) -> float:
        """Return the factor on each row's ℓ."""
        return self.weight / rows if self.is_mean else self.weight

    def values(self, m: Array, y: Array) -> Array:
        """Return ℓ."""
        raise NotImplementedError

    def slopes(self, m: Array, y: Array) -> Array:
        """Return ∂ℓ/∂m."""
        raise NotImplementedError

    def curvatures(self, m: Array, y: Array) -> Array:
        """Return ∂²ℓ/∂m²."""
        raise NotImplementedError

    def row_weights(self, m: Array, y: Array) -> Array:
        """Return the positive curvatures by which Gauss-Newton reweights the rows."""
        return np.ones(1)

    def predicted(self, m: Array) -> Array:
        """Put an output on the scale of y."""
        return m


class Squares(Loss):
    """½r², for the residual r = m − y."""

    def values(self, m: Array, y: Array) -> Array:
        return np.asarray(0.5 * np.square(m - y))

    def slopes(self, m: Array, y: Array) -> Array:
        return m - y

    def curvatures(self, m: Array, y: Array) -> Array:
        return np.ones_like(m)


@dataclass(frozen=True)
class Huber(Loss):
    """½r² up to |r| = δ, and δ(|r| − δ/2) beyond."""

    delta: float = 1.0

    def values(self, m: Array, y: Array) -> Array:
        pull = self.slopes(m, y)
        return np.asarray(pull * (m - y - pull / 2))

    def slopes(self, m: Array, y: Array) -> Array:
        return np.asarray(np.clip(m - y, -self.delta, self.delta))

    def curvatures(self, m: Array, y: Array) -> Array:
        # A row that is at δ but for rounding does not hold the fit in place.
        return np.asarray(np.abs(m - y) < (1 - 1e-9) * self.delta, dtype=float)

    def row_weights(self, m: Array, y: Array) -> Array:
        return np.asarray(self.delta / np.maximum(np.abs(m - y), self.delta))


class Log(Loss):
    """The cross-entropy of sigmoid(m)."""

    classifies = True

    def values(self, m: Array, y: Array) -> Array:
        return np.asarray(np.logaddexp(0, (1 - 2 * y) * m))

    def slopes(self, m: Array, y: Array) -> Array:
        return (1 - 2 * y) * sigmoid((1 - 2 * y) * m)

    def curvatures(self, m: Array, y: Array) -> Array:
        odds = np.exp(-np.abs(m))
        return np.asarray(odds / np.square(1 + odds))  # sigmoid(m)·sigmoid(−m), but quicker.

    def row_weights(self, m: Array, y: Array) -> Array:
        is_wrong = (m > 0) != (y > 0)  # A row that is surely wrong must not drown the others.
        return np.asarray(np.maximum(self.curvatures(m, y), 1e-12 * is_wrong + 1e-200))

    def predicted(self, m: Array) -> Array:
        return sigmoid(m)


class Hinge(Loss):
    """max(0, 1 − m) for class 1, and max(0, 1 + m) for class 0."""

    classifies, kink = True, "the hinge"

    def values(self, m: Array, y: Array) -> Array:
        return np.asarray(np.maximum(0, 1 + (1 - 2 * y) * m))

    def slopes(self, m: Array, y: Array) -> Array:
        return np.asarray((1 - 2 * y) * np.sign(self.values(m, y)))

    def curvatures(self, m: Array, y: Array) -> Array:
        return np.zeros_like(m)

    def predicted(self, m: Array) -> Array:
        """Ramp from 0 to 1 across the margin."""
        return np.asarray(np.clip((1 + m) / 2, 0, 1))


LOSSES: dict[str, Loss] = {
    "half_mse": Squares("half the mean square"),
    "mse": Squares("mean square", 2.0),
    "sse": Squares("sum of squares", 2.0, is_mean=False),
    "huber": Huber("Huber’s loss"),
    "log": Log("log loss"),
    "log_sum": Log("summed log loss", is_mean=False),
    "hinge": Hinge("hinge loss"),
}
