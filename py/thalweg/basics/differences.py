"""Adjusting the step of a finite difference to the position and the function."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from thalweg.basics.arrays import Array

_MOST_SHORTENINGS = 8
_NEARLY_LINEAR, _FAR_TOO_LONG = 1e-7, 1e-2
"""Thresholds for the second difference over a step, relative to f."""


def representable(p: Array, steps: Array) -> Array:
    """Round steps so that p + step is exact in floating point."""
    return (np.abs(p) + steps) - np.abs(p)


def shorten_until_linear(f: Callable[[Array], Any], p: Array, step: Array) -> Array:
    """Divide a step by 10 until f, a number or an array, is nearly linear over it.

    A variable's size can be far from the scale on which f changes, as for a narrow peak at a date.
    """
    here, ahead, behind = f(p), f(p + step), f(p - step)
    first, second = np.abs(ahead - behind).max() / 2, np.abs(ahead + behind - 2 * here).max()
    if not second > 0:
        return step
    # The scale of f. It may be 0 here by accident, so the local parabola's depth also counts.
    height = max(*(np.abs(value).max() for value in (here, ahead, behind)), first**2 / second)

    def second_difference(step: Array) -> float:
        return float(np.abs(f(p + step) + f(p - step) - 2 * here).max() / height)

    longer = second / height
    for _ in range(_MOST_SHORTENINGS):
        if not longer > _NEARLY_LINEAR:
            break
        shorter = second_difference(representable(p, step / 10))
        if math.isclose(longer, 100 * shorter, rel_tol=1e-6):
            break  # Differences are exact on a parabola.
        # A tenth of the step gives a hundredth of the second difference on a smooth f.
        # If it does not, f has noise or a kink, and a shorter step would not help.
        if longer < _FAR_TOO_LONG and not longer / 300 < shorter < longer / 30:
            break
        step, longer = representable(p, step / 10), shorter
    return step
