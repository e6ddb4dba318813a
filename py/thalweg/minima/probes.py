"""Tests that evaluate f around a point, for what its Hessian cannot show.

`size` is a length over which the function changes much, such as its map's half-width.
"""

import math

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, norm
from thalweg.basics.eigen import spectrum
from thalweg.basics.function import Function

PROBE = 1e-3
"""The distance from a point to its probes, as a fraction of `size`."""
UNDERFLOW = 1e-290


def directions(function: Function, p: Array) -> Array:
    """Return unit vectors to probe along, one a column, each with both signs.

    They are the eigenvectors of the two least and the greatest curvature, and a skew direction.
    """
    units = spectrum(function.hess(p)).vectors[sorted({0, min(1, p.size - 1), p.size - 1})]
    units = units if np.isfinite(units).all() else np.eye(p.size)[:3]
    units = np.vstack([units, skew_direction(p.size)]) if p.size > 1 else units
    return np.vstack([units, -units]).T


def skew_direction(n: int) -> Array:
    """Return a unit vector that lies on no line of symmetry."""
    skew = np.cos(1 + 2.4 * np.arange(n))
    return np.asarray(skew / norm(skew))


def rounding_error(function: Function, p: Array, size: float) -> float:
    """Estimate the rounding error of f at p, from how it changes when p's last digits do."""
    nudges = np.cos(np.outer(np.arange(1, p.size + 1), [1, 2.1, 3.3, 4.6, 5.8, 7.1]))
    value = function.f(p)
    changes = np.abs(function.f(p[:, None] + 1e-14 * (size + np.abs(p))[:, None] * nudges) - value)
    return float(4 * np.fmax.reduce(changes, initial=UNDERFLOW) + 8 * EPSILON * np.abs(value))


def is_level(function: Function, p: Array, size: float) -> bool:
    """Tell whether p is stationary: the gradient right beside it is far below those nearby.

    At a kink it is not, as the slope stays steep all the way in.
    """
    near, far = steepest_slopes(function, p, size)
    return near <= 0.1 * far < math.inf


def steepest_slopes(function: Function, p: Array, size: float) -> list[float]:
    """Return the largest gradient norm right beside p, and the largest a probe's length away."""
    offsets = np.multiply.outer(directions(function, p), [1e-10 * size, PROBE * size])
    slopes = norm(function.grad(p[:, None, None] + offsets))
    return list(map(float, np.fmax.reduce(slopes, initial=0)))


def is_continuous(function: Function, p: Array, size: float) -> bool:
    """Tell whether p is clear of poles and jumps, at which f changes much over no distance."""
    around = function.f(p[:, None] + PROBE * size * directions(function, p)) - function.f(p)
    rounding = 16 * EPSILON * np.abs(function.f(p)) + 8 * UNDERFLOW
    return bool(
        rounding_error(function, p, size)
        <= 0.02 * np.fmax.reduce(np.abs(around)) + rounding
        < np.inf
    )


def rounded(function: Function, points: Array, size: float, *, by_value: bool) -> Array:
    """Round the coordinates of points, one a column, where that does no harm: 10⁻²⁰ becomes 0.

    A rounded point is accepted if its gradient is no larger or, with `by_value`, if f is lower.
    """
    places = 2 - math.floor(math.log10(size)) + np.array([0, 1, 2, 4, 6, 8, 10, 12])
    columns, every = np.arange(points.shape[1]), list(range(len(points)))
    for axes in [every, *([i] for i in every if 1 < len(every) <= 4)]:
        trials = np.repeat(points[:, None], places.size + 1, axis=1)
        for row, digits in enumerate(places.tolist()):
            trials[axes, row] = np.round(points[axes], digits) + 0.0
        slope = np.abs(function.grad(trials)[axes if by_value else every]).max(axis=0)
        good = slope <= slope[-1]
        if by_value:
            values = np.asarray(function.f(trials))
            good = (values < values[-1]) | ((values == values[-1]) & good)
        good[-1] = True
        points = trials[:, good.argmax(axis=0), columns]
    return points
