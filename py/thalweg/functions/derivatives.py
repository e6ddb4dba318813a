"""Derivatives of a function that is only code: by autograd, or by central differences."""

import math
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, difference_steps, norm
from thalweg.basics.differences import representable

Value: TypeAlias = Callable[[Array], float]

_CHECKED_DIRECTIONS, _AGREEMENT = 3, 1e-5


def traced_gradient(f: Callable[[Any], Any], p: Array) -> Array | None:
    """Return the gradient by autograd, or None if that cannot trace the code."""
    import autograd  # type: ignore[import-untyped]

    try:
        with warnings.catch_warnings(action="error", category=UserWarning):
            return np.asarray(autograd.grad(f)(p.copy()), float)
    except ImportError:
        raise
    except Exception:  # noqa: BLE001 - a true error comes again when f is called plainly
        return None


def central_differences(f: Value, p: Array, steps: Array) -> Array:
    """Estimate the gradient from 2n values of f."""
    gradient = np.empty(p.size)
    for i, step in enumerate(representable(p, steps)):
        along = np.zeros(p.size)
        along[i] = step
        gradient[i] = _slope(f, p, along) / step
    return gradient


def _slope(f: Value, p: Array, step: Array) -> float:
    """Estimate the slope along a step. Near the edge of f's domain, shorter steps are tried."""
    for share in (1, 1e-3, 1e-6):
        ahead, behind = f(p + share * step), f(p - share * step)
        if math.isfinite(ahead - behind):
            return (ahead - behind) / (2 * share)
    side = 1e-3 if math.isfinite(ahead) else -1e-3
    return (f(p + side * step) - f(p)) / side


class Mismatch(NamedTuple):
    """An entry at which a gradient disagrees with differences."""

    entry: int
    given: float
    measured: float


def mismatch(f: Value, p: Array, gradient: Array, sizes: Array) -> Mismatch | None:
    """Check a gradient along a few directions and, if it fails, find an entry at fault.

    That takes a number of values of f that grows only as the logarithm of the variables.
    """
    steps = difference_steps(p, sizes)
    if not np.isfinite(gradient).all():
        direction = steps * (np.arange(p.size) == np.isfinite(gradient).argmin())
    else:
        signs = np.random.RandomState(0).uniform(-1, 1, (_CHECKED_DIRECTIONS, p.size))
        tries = (steps * (row + np.sign(row)) / 2 for row in signs)
        direction = next((d for d in tries if _excess_error(f, p, gradient, d) > 0), np.empty(0))
    if not direction.size:
        return None
    while (entries := np.flatnonzero(direction)).size > 1:
        first = direction * (np.arange(p.size) < entries[entries.size // 2])
        direction = max(first, direction - first, key=lambda d: _excess_error(f, p, gradient, d))
    [i] = entries
    return Mismatch(int(i), float(gradient[i]), _slope(f, p, direction) / float(direction[i]))


def _excess_error(f: Value, p: Array, gradient: Array, step: Array) -> float:
    """Return how far the gradient's error along a step exceeds the uncertainty of differences.

    That uncertainty is how much differences with three step lengths disagree, so it covers
    rounding, single precision and sharp curvature alike.
    """
    claimed, allowed = gradient @ step, _AGREEMENT * norm(gradient * step)
    slopes = [_slope(f, p, step)]
    if abs(slopes[0] - claimed) <= allowed:
        return 0.0
    slopes = [_slope(f, p, 100 * step) / 100, *slopes, _slope(f, p, step / 100) * 100]
    uncertainty = np.fmin.reduce(np.abs(np.diff(slopes))) + 8 * EPSILON * abs(f(p))
    return float(np.fmin.reduce(np.abs(np.subtract(slopes, claimed))) - allowed - 2 * uncertainty)
