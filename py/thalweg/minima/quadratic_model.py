"""The quadratic model of a function at a minimum, on which all of the theory rests."""

from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Point, as_point
from thalweg.basics.eigen import DEFINITE, equilibrated, spectrum
from thalweg.basics.function import Function

_SMALL_RATIO = 1e-3
"""A variable whose size is below this fraction of another's gets a scale of its own."""


class Bowl(NamedTuple):
    """A minimum, with the Hessian's eigenvalues and eigenvectors there."""

    minimum: Point
    curvatures: Array
    """The eigenvalues, in ascending order."""
    axes: Array
    """The unit eigenvectors, one a row."""

    @property
    def mu(self) -> float:
        """The least curvature."""
        return float(self.curvatures[0])

    @property
    def big_l(self) -> float:
        """The greatest curvature."""
        return float(self.curvatures[-1])

    @property
    def is_resolved(self) -> bool:
        """Whether μ is surely positive. In more than two variables its error is about ε·L."""
        return self.mu > (100 * EPSILON * self.big_l if len(self.minimum) > 2 else 0)

    def offsets(self, points: Array) -> Array:
        """Return each point's displacement from the minimum along each eigenvector, by rows."""
        with np.errstate(all="ignore"):
            return np.asarray((points - self.minimum) @ self.axes.T)


def trusted_eigenvalues(function: Function, p: Array, size: float) -> Array:
    """Return the equilibrated Hessian's eigenvalues, or NaN if they fail a numerical check.

    They must match finite differences of the gradient to 1 %, which they do not at a kink or at a
    minimum as flat as that of x⁴. The variables' units do not matter; `size` is a length over which
    the least curved of them changes f much.
    """
    with np.errstate(all="ignore"):
        units, matrix = equilibrated(function.hess(p))
        values, vectors = spectrum(matrix)
        rounding = 1e4 * EPSILON * (np.abs(p) / units).max(axis=0)
        reach = np.maximum(1e-6 * size / units.max(axis=0), rounding)
        moves = (np.concatenate([vectors, -vectors]) * units).swapaxes(0, 1)
        changes = function.grad(p[:, None] + reach * moves) - function.grad(p)[:, None]
        measured = (changes * moves).sum(axis=0) / reach
        trusted = np.all(np.abs(measured / np.concatenate([values, values]) - 1) < 0.01, axis=0)
        trusted &= np.abs(values).min(axis=0) > DEFINITE * np.abs(values).max(axis=0)
        return np.where(trusted, values, np.nan)


def is_bowl_shaped(function: Function, p: Array, size: float) -> bool:
    """Tell whether the Hessian at p is positive definite, and matches the gradients nearby."""
    return bool(trusted_eigenvalues(function, p, size)[0] > 0)


def scale_at(function: Function, p: Array, size: float) -> Point:
    """Return the unit in which to measure each variable's distance from the minimum p.

    It is 1, except for a variable whose size is far smaller than the others'. A variable's size is
    its absolute value at p or, if more, how far it must move to change f as much as the least
    curved variable does by moving its own size. If even that one changes f by max(1, |f|) over a
    tiny distance, all the variables get small units.
    """
    usual = min(1.0, size)
    with np.errstate(all="ignore"):
        diagonal = np.diagonal(function.hess(p))
        own = max(np.abs(p).max(), np.sqrt(max(1.0, abs(float(function.f(p)))) / diagonal.min()))
        is_tiny = own < _SMALL_RATIO * usual
        softest = max(abs(p[diagonal.argmin()]), own if is_tiny else usual)
        sizes = np.maximum(np.abs(p), softest * np.sqrt(diagonal.min() / diagonal))
    small = is_tiny | (sizes < min(1.0, _SMALL_RATIO * sizes.max()))
    if not (small.any() and is_bowl_shaped(function, p, size)):
        return (1.0,) * p.size
    return as_point(np.where(small, sizes / usual if is_tiny else sizes, 1.0))
