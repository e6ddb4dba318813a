"""Step lengths for central differences."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from thalweg.basics.arrays import EPSILON, Array

_STEP = EPSILON ** (1 / 3)
"""Relative to a variable's size. It balances truncation against rounding."""
_MOST_SHORTENINGS = 8
_GENTLE_BEND, _PAST_THE_FEATURE = 1e-7, 1e-2
"""Second differences, as shares of f."""


def usual_steps(p: Array, sizes: Array) -> Array:
    """Return a step for differences in each variable. `sizes` are their typical sizes."""
    return np.asarray(_STEP * np.maximum(np.abs(p), sizes))


def exact(p: Array, steps: Array) -> Array:
    """Round steps so that adding them to p rounds nothing."""
    return (np.abs(p) + steps) - np.abs(p)


def shortened(f: Callable[[Array], Any], p: Array, step: Array) -> Array:
    """Shorten a step until f, a number or an array, is nearly straight over it.

    A variable's size can be far from the scale on which f changes, as for a narrow peak at a date.
    """
    here, ahead, behind = f(p), f(p + step), f(p - step)
    first, second = np.abs(ahead - behind).max() / 2, np.abs(ahead + behind - 2 * here).max()
    if not second > 0:
        return step
    # f may be 0 here by accident, so the depth of its parabola counts as a height too.
    height = max(np.abs([here, ahead, behind]).max(), first**2 / second)

    def bend(step: Array) -> float:
        return float(np.abs(f(p + step) + f(p - step) - 2 * here).max() / height)

    longer = second / height
    for _ in range(_MOST_SHORTENINGS):
        if not longer > _GENTLE_BEND:
            break
        shorter = bend(exact(p, step / 10))
        if math.isclose(longer, 100 * shorter, rel_tol=1e-6):
            break  # Differences are exact on a parabola.
        # A smooth bend falls a hundredfold. Noise or a kink does not, and is not helped.
        if longer < _PAST_THE_FEATURE and not longer / 300 < shorter < longer / 30:
            break
        step, longer = exact(p, step / 10), shorter
    return step
