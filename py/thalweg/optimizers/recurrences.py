"""The exact theory of gradient descent, heavy ball and Nesterov's method on a quadratic.

Along an eigenvector of the Hessian with eigenvalue λ, the errors e, e′ and e″ of three successive
steps obey e″ = T·e′ − D·e. The trace T and the determinant D depend only on z = ηλ and β.
"""

import cmath
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from thalweg.basics.arrays import Array, Counts

_DOUBLE_ROOT = 1e-7
"""Rounding splits a double root by about √ε, so roots closer than this count as one."""


class Recurrence(NamedTuple):
    """e″ = T·e′ − D·e, for a ball that starts at rest with an error of 1."""

    trace: float
    determinant: float
    first: float
    """The error after the first step."""

    @property
    def roots(self) -> tuple[complex, complex]:
        """The roots of r² − Tr + D, the larger first. The error combines their k-th powers."""
        if not self.determinant:
            return complex(self.trace), 0j
        spread = cmath.sqrt(self.trace * self.trace - 4 * self.determinant)
        spread = 0 if abs(spread) < _DOUBLE_ROOT else spread * math.copysign(1, self.trace)
        return (self.trace + spread) / 2, (self.trace - spread) / 2

    @property
    def rings(self) -> bool:
        """Whether the roots are complex, so that the error oscillates (is underdamped)."""
        return self.roots[0].imag != 0

    @property
    def rate(self) -> float:
        """The factor by which the error's size changes per step in the long run."""
        return abs(self.roots[0])

    @property
    def factor(self) -> float:
        """The real part of the larger root. If that root is real and negative, the ball zigzags."""
        return self.roots[0].real

    def error(self, k: Counts | Array) -> Array:
        """Give the error after k steps, in closed form."""
        # Real powers keep their sign exactly, however large k is.
        large, small = self.roots if self.rings else (root.real for root in self.roots)
        with np.errstate(all="ignore"):
            mixed: NDArray[Any]
            if large == small:
                mixed = k * large ** np.maximum(k - 1, 0)
            else:
                mixed = (large**k - small**k) / (large - small)
            return np.asarray((large**k + (self.first - large) * mixed).real)

    def envelope(self, k: Counts | Array) -> Array:
        """Return a smooth upper bound on the error's size after k steps."""
        large, small = self.roots
        excess, rate = self.first - large, np.float64(self.rate)
        with np.errstate(all="ignore"):
            bound = rate**k + k * abs(excess) * rate ** np.maximum(k - 1, 0)
            if large == small:
                return np.asarray(bound)
            share = excess / (large - small)
            return np.minimum(bound, abs(1 + share) * rate**k + abs(share) * abs(small) ** k)


class LinearTheory(NamedTuple):
    """The theory of one method."""

    recurrence: Callable[[float, float], Recurrence]
    """Returns the error's recurrence, given z = ηλ and β."""
    stable_below: Callable[[float], float]
    """Returns the value of z = ηL below which the method is stable, given β."""
    best: Callable[[float, float], dict[str, float]]
    """Returns the settings with the best rate, given the least and greatest curvatures μ and L."""
    limit_formula: str
    """The greatest stable curvature, `stable_below` / η, as text for a sentence."""


def _heavy_ball(z: float, beta: float) -> Recurrence:
    return Recurrence(1 + beta - z, beta, 1 - z)


def _best_heavy_ball(mu: float, big_l: float) -> dict[str, float]:
    low, high = math.sqrt(mu), math.sqrt(big_l)
    return {"lr": 4 / (high + low) ** 2, "beta": ((high - low) / (high + low)) ** 2}


def _nesterov(z: float, beta: float) -> Recurrence:
    return Recurrence((1 + beta) * (1 - z), beta * (1 - z), 1 - z)


def _best_nesterov(mu: float, big_l: float) -> dict[str, float]:
    root = math.sqrt(3 * big_l / mu + 1)
    return {"lr": 4 / (3 * big_l + mu), "beta": (root - 2) / (root + 2)}


GRADIENT_DESCENT = LinearTheory(
    _heavy_ball, lambda _beta: 2.0, lambda mu, big_l: {"lr": 2 / (big_l + mu)}, "2/η"
)
HEAVY_BALL = LinearTheory(_heavy_ball, lambda beta: 2 * (1 + beta), _best_heavy_ball, "2(1 + β)/η")
NESTEROV = LinearTheory(
    _nesterov, lambda beta: 2 * (1 + beta) / (1 + 2 * beta), _best_nesterov, "2(1 + β)/((1 + 2β)η)"
)
