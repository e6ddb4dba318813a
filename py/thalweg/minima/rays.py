"""Rays along which a function falls without limit."""

from collections.abc import Callable

import numpy as np

from thalweg.basics.arrays import Array, Truth
from thalweg.basics.function import Function

_LENGTHS = 10.0 ** np.arange(0, 101, 2)


@np.errstate(all="ignore")
def unbounded_ray(
    function: Function, allows: Callable[[Array], Truth], p: Array, heading: Array, size: float
) -> Array | None:
    """Return a direction near `heading` along which f falls without limit from p, if one does.

    The ray must stay feasible, and f must fall over each hundredfold length by no less than over
    the one before, out to 10¹⁰⁰ times `size` or until it overflows downwards. The heading is tried
    rounded too, as the least drift up a wall would outweigh any slope in the end.
    """
    for digits in (0, 1, 2, 16):
        direction = np.round(heading / np.abs(heading).max(), digits) + 0.0
        points = p[:, None] + max(size, np.abs(p).max()) * direction[:, None] * _LENGTHS
        values = np.append(function.f(p), function.f(points))
        finite = values[values > -np.inf]
        drops = -np.diff(finite)
        never_slows = np.all(drops > 0) and np.all(drops[1:] >= 0.99 * drops[:-1])
        if never_slows and np.all(values[finite.size :] == -np.inf) and np.all(allows(points)):
            return np.asarray(direction)
    return None
