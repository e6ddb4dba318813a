"""Ways downhill to full precision, through flat, kinked or ill-scaled ground.

`size` is a length over which the function changes much, such as its map's half-width.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, norm
from thalweg.basics.eigen import equilibrated, spectrum
from thalweg.basics.function import Function
from thalweg.minima.quadratic_model import is_bowl_shaped

PROBE = 1e-3
"""Where the Hessian cannot tell, the ground this share of `size` away does."""
_NEWTON_STEPS, _SECANT_STEPS, _MOST_TRIALS = 150, 400, 70
_MOST_ZIGZAGS = 10
"""Across a kink, Newton's steps are cut to a sliver again and again."""
UNDERFLOW = 1e-290
_Test: TypeAlias = Callable[[Array], bool]
"""Tells whether a search may stop at a point."""


def rounded(function: Function, points: Array, size: float, *, by_value: bool) -> Array:
    """Move points, one a column, to round coordinates close by that are no worse: 10⁻²⁰ becomes 0.

    Better means more level or, `by_value`, lower.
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


def is_at_bottom(function: Function, p: Array, size: float) -> bool:
    """Tell whether p is all but at the bottom of a bowl.

    A hair off a curved floor the ground bends up along it too, but not on the floor itself.
    """
    if not is_bowl_shaped(function, p, size):
        return False
    step = newton_step(function, p)
    if not norm(step) < PROBE * size:
        return False
    # Beyond a kink, the bottom that the Hessian points to is not there.
    further = norm(newton_step(function, p + step))
    return further <= norm(step) / 2 + 1e-9 * size and is_bowl_shaped(function, p + step, size)


def directions(function: Function, p: Array) -> Array:
    """List unit vectors, both ways: the least and most curved, and one on no line of symmetry."""
    ways = spectrum(function.hess(p)).vectors[sorted({0, min(1, p.size - 1), p.size - 1})]
    ways = ways if np.isfinite(ways).all() else np.eye(p.size)[:3]
    ways = np.vstack([ways, _skew(p.size)]) if p.size > 1 else ways
    return np.vstack([ways, -ways]).T


def _skew(n: int) -> Array:
    skew = np.cos(1 + 2.4 * np.arange(n))
    return np.asarray(skew / norm(skew))


def blur(function: Function, p: Array, size: float) -> float:
    """Measure f's rounding, and what remains of a search's error, as a change over no distance."""
    nudges = np.cos(np.outer(np.arange(1, p.size + 1), [1, 2.1, 3.3, 4.6, 5.8, 7.1]))
    value = function.f(p)
    changes = np.abs(function.f(p[:, None] + 1e-14 * (size + np.abs(p))[:, None] * nudges) - value)
    return float(4 * np.fmax.reduce(changes, initial=UNDERFLOW) + 8 * EPSILON * np.abs(value))


def is_level(function: Function, p: Array, size: float) -> bool:
    """Tell whether the gradient is small beside those close by, which it is not at a kink."""
    near, far = _steepest(function, p, size)
    return near <= 0.1 * far < math.inf


def _steepest(function: Function, p: Array, size: float) -> list[float]:
    """Give the greatest slope right beside p, and a little way off."""
    offsets = np.multiply.outer(directions(function, p), [1e-10 * size, PROBE * size])
    slopes = norm(function.grad(p[:, None, None] + offsets))
    return list(map(float, np.fmax.reduce(slopes, initial=0)))


def newton_step(function: Function, p: Array) -> Array:
    """Give Newton's step with every curvature taken as positive, so that it heads downhill."""
    units, matrix = equilibrated(function.hess(p))
    values, vectors = spectrum(matrix)
    slopes = vectors @ (units * function.grad(p))
    step: Array = -units * (slopes / np.maximum(np.abs(values), 1e-15) @ vectors)
    return step


def newton(function: Function, p: Array, size: float, done: _Test) -> tuple[Array, bool]:
    """Descend by damped Newton steps. Say where that ends, and whether it did so by itself."""
    value, radius, zigzags = function.f(p), 4 * PROBE * size, 0
    for _ in range(_NEWTON_STEPS):
        step = newton_step(function, p)
        length = norm(step)
        if not math.isfinite(length) or done(p):
            return p, math.isfinite(value)
        # Only a flat minimum at 0 would take the steps below this, and never end them.
        if np.all(np.abs(step) <= EPSILON * np.maximum(np.abs(p), 1e-9 * size)):
            return p, True
        share = min(1.0, radius / length)
        for trial in range(_MOST_TRIALS):
            there = p + share * step
            # Values tie in rounding while the slope still leads on, so a whole step may tie.
            if (lower := function.f(there)) < value or (share == 1 and lower == value):
                break
            if np.array_equal(there, p) or trial == _MOST_TRIALS - 1:
                return p, True
            share /= 3
        if lower == value and norm(newton_step(function, there)) == length:
            return p, True
        p, value, radius = there, lower, max(radius / 3, 4 * share * length)
        zigzags += trial > 0 and share < 1e-3
        if zigzags > _MOST_ZIGZAGS:
            break
    return p, False


def polished(function: Function, p: Array, size: float) -> Array:
    """Find the last digits in a bowl, where f is too flat to compare but its gradient is not."""
    for _ in range(3):
        step = newton_step(function, p)
        p = p + step if norm(step) < PROBE * size else p
    return np.where(np.abs(p) < 1e-100 * size, 0.0, p)


def along_kinks(function: Function, p: Array, size: float, done: _Test) -> tuple[Array, bool]:
    """Descend where Newton's method does not. Say where that ends, and whether at a bottom."""
    # Right on a kink, the gradient tells nothing of its walls.
    end, ended = _secant(function, p + 1e-9 * size * _skew(p.size), size, done)
    p, ended = (end, ended) if function.f(end) < function.f(p) else (p, True)
    near, far = _steepest(function, p, size)
    # BFGS crawls along a crease that bends, and sticks in one with vertical walls, as √|u| has.
    if (near > 10 * far or not ended) and is_continuous(function, p, size):
        return _along_crease(function, p, size, done)
    return p, ended


def _along_crease(function: Function, p: Array, size: float, done: _Test) -> tuple[Array, bool]:
    """Follow a crease: jump along it, and drop back in."""
    longest, span = PROBE * size, np.linspace(-2, 2, 13)[:, None]
    for _ in range(_MOST_TRIALS):
        if done(p) or longest < 1e-9 * size:
            return p, True
        ways, radii = directions(function, p), longest / 4.0 ** np.arange(6)
        walls = function.grad(p[:, None] + radii[-1] * ways)
        across = walls[:, np.nan_to_num(norm(walls), posinf=0).argmax()]
        points = p[:, None] + (ways[:, :, None] * radii).reshape(p.size, -1)
        offsets = np.multiply.outer(across / norm(across), span * np.tile(radii, ways.shape[1]))
        for zoom in range(22):
            trials = points[:, None] + offsets / 6**zoom
            values = np.nan_to_num(function.f(trials), nan=np.inf)
            points = trials[:, values.argmin(axis=0), np.arange(points.shape[1])]
        best, longest = values.min(axis=0).argmin(), radii[-1] / 4
        if values.min() < function.f(p):
            p, longest = points[:, best], 16 * radii[best % radii.size]
    return p, False


def _secant(function: Function, p: Array, size: float, done: _Test) -> tuple[Array, bool]:
    """Descend by BFGS with a weak Wolfe search, which follows kinks (Lewis and Overton, 2013)."""
    value, g = function.f(p), function.grad(p)
    inverse, longest = np.eye(p.size) * PROBE * size / (norm(g) or 1), PROBE * size
    for _ in range(min(40 * p.size, _SECANT_STEPS)):
        d = -inverse @ g
        # A leap could land in another pit.
        slope, low, high, alpha = g @ d, 0.0, math.inf, min(1.0, 4 * longest / (norm(d) or 1))
        if not slope < 0 or done(p):
            return p, math.isfinite(value)
        for _ in range(_MOST_TRIALS):
            there = p + alpha * d
            if not (lower := function.f(there)) < value + 1e-4 * alpha * slope:
                high = alpha
            elif not (beyond := function.grad(there)) @ d >= 0.9 * slope:
                low = alpha
            else:
                break
            alpha = (low + high) / 2 if high < math.inf else 2 * low
        else:
            end = p + low * d
            return end, high < math.inf
        s, y = there - p, beyond - g
        left = np.eye(p.size) - np.outer(s, y) / (s @ y)
        inverse = left @ inverse @ left.T + np.outer(s, s) / (s @ y)
        p, value, g, longest = there, lower, beyond, max(longest, norm(s))
    return p, norm(s) < 1e-12 * size


def is_continuous(function: Function, p: Array, size: float) -> bool:
    """Beside a pole or a cliff, f changes at once by much of all that it changes close by."""
    around = function.f(p[:, None] + PROBE * size * directions(function, p)) - function.f(p)
    rounding = 16 * EPSILON * np.abs(function.f(p)) + 8 * UNDERFLOW
    return bool(
        blur(function, p, size) <= 0.02 * np.fmax.reduce(np.abs(around)) + rounding < np.inf
    )
