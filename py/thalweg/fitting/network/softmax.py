"""The log loss of several classes. m has a row for each class, and y numbers the true ones."""

import numpy as np

from thalweg.basics.arrays import Array


def softmax(m: Array) -> Array:
    """Return the probability of each class."""
    powers = np.exp(m - m.max(axis=0))
    return np.asarray(powers / powers.sum(axis=0))


class CrossEntropy:
    """ℓ = −log softmax(m)[y]. A sure and right prediction keeps its tiny loss and slopes."""

    classifies = True

    def values(self, m: Array, y: Array) -> Array:
        """Return ℓ."""
        is_true = np.arange(len(m))[:, None] == y
        lead = m - np.where(is_true, m, 0).sum(axis=0)
        top = lead.max(axis=0)
        others = np.where(is_true, 0, np.exp(lead - top)).sum(axis=0)
        return np.asarray(top + np.log1p(np.expm1(-top) + others))

    def slopes(self, m: Array, y: Array) -> Array:
        """Return ∂ℓ/∂m: the chances, less 1 for the true class."""
        is_true = np.arange(len(m))[:, None] == y
        others = softmax(m) * ~is_true
        return np.asarray(others - is_true * others.sum(axis=0))

    def times_curvature(self, m: Array, change: Array) -> Array:
        """Multiply a change of m by ∂²ℓ/∂m²."""
        chances = softmax(m)
        return np.asarray(chances * (change - (chances * change).sum(axis=0)))
