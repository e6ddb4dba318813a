"""Line searches. Each returns the step length α of the step p + αd.

They take one ball or an array of balls, and a ball's answer does not depend on the others.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from thalweg.basics.arrays import (
    EPSILON,
    Array,
    Real,
    Truth,
    anywhere,
    clipped,
    dot,
    everywhere,
    norm,
    where,
)
from thalweg.basics.function import Function

_MOST_SHRINKS, _MOST_DOUBLINGS, _MOST_REFINEMENTS, _MOST_TRIALS = 400, 80, 100, 60


def backtrack(
    land: Function,
    p: Array,
    g: Array,
    d: Array,
    first: Real = 1.0,
    shrink: Real = 0.5,
    c: Real = 1e-4,
) -> Real:
    """Shrink α from `first` until Armijo's condition holds: f(p + αd) ≤ f(p) + c·α·gᵀd.

    Where no α meets it, as when d points uphill, return 0.
    """
    f, slope = land.f(p), dot(g, d)
    alpha = where(slope < 0, first, 0.0)
    for _ in range(_MOST_SHRINKS):
        there = p + alpha * d
        enough = land.f(there) <= f + c * alpha * slope
        settled = enough | (alpha == 0) | _same(there, p)
        if everywhere(settled):
            break
        alpha = where(settled, alpha, shrink * alpha)
    return where(enough, alpha, 0.0)


def _same(p: Array, q: Array) -> Truth:
    same: Truth = p.tolist() == q.tolist() if p.ndim == 1 and p.size < 20 else (p == q).all(axis=0)
    return same


def minimize_along(land: Function, p: Array, g: Array, d: Array) -> Real:
    """Search exactly: bracket a minimum along d by doubling α, then find the slope's zero there."""
    f, slope = land.f(p), dot(g, d)
    ceiling, level = f + 1e-12 * np.abs(f), -1e-12 * slope

    def slope_at(alpha: Real) -> Real:
        """Give the slope along d, or infinity beyond a ridge or outside f's domain."""
        to = p + alpha * d
        there = dot(land.grad(to), d)
        usable = (there > 0) | ((there <= 0) & (land.f(to) <= ceiling))
        return where(usable, there, math.inf)

    downhill = slope < 0
    size = norm(p) / where(downhill, norm(d), 1.0)
    low, low_slope = 0.0 * slope, slope
    high = where(downhill, 1e-3 * size + 1e-9, 0.0)
    for _ in range(_MOST_DOUBLINGS):
        high_slope = slope_at(high)
        falling = downhill & (high_slope < 0)
        if not anywhere(falling):
            break
        low, low_slope = where(falling, high, low), where(falling, high_slope, low_slope)
        high = where(falling, 2 * high, high)

    # False position is exact at once on a quadratic. Every third try bisects, so it cannot stall.
    alpha, searching = high, downhill & (high_slope > 0)
    for attempt in range(_MOST_REFINEMENTS):
        if not anywhere(searching):
            break
        bisects = (high_slope == math.inf) | (attempt % 3 == 2)
        share = where(bisects, 0.5, low_slope / (low_slope - high_slope))
        alpha = where(searching, low + share * (high - low), alpha)
        there = slope_at(alpha)
        short = there < 0
        low, low_slope = where(short, alpha, low), where(short, there, low_slope)
        high, high_slope = where(short, high, alpha), where(short, high_slope, there)
        sloping = (there > level) | (there < -level)
        searching = searching & sloping & (high - low > 4 * EPSILON * (high + size))
        alpha = where(there < math.inf, alpha, low)
    return alpha


class _Trial(NamedTuple):
    """A step length α, with φ(α) = f(p + αd) and its slope φ′(α), which is NaN if not evaluated."""

    alpha: Any
    value: Any
    slope: Any

    def unless(self, condition: Truth, other: "_Trial") -> "_Trial":
        """Return `other` for the balls that meet the condition, and this trial for the rest."""
        if not isinstance(condition, np.ndarray):
            return other if condition else self
        return _Trial(*(np.where(condition, b, a) for a, b in zip(self, other, strict=True)))


@np.errstate(all="ignore")  # A trial may overflow, and is then simply too far.
def wolfe(land: Function, p: Array, g: Array, d: Array, first: Real, c1: Real, c2: Real) -> Real:
    """Find an α that meets the strong Wolfe conditions (Nocedal and Wright, algorithms 3.5, 3.6).

    With φ(α) = f(p + αd), they are sufficient decrease, φ(α) ≤ φ(0) + c₁αφ′(0), and the curvature
    condition, |φ′(α)| ≤ c₂|φ′(0)|. If no α meets both, as at a kink or on an endless slope, return
    the best that meets the first.
    """
    zero = np.zeros(p.shape[1:])[()]  # Adding it gives a NumPy number for each ball.
    start = best = before = _Trial(zero, land.f(p) + zero, dot(g, d) + zero)
    beyond = _Trial(zero + math.inf, zero + math.nan, zero + math.nan)
    searching = start.slope < 0
    alpha = where(searching, first + zero, zero)
    for _ in range(_MOST_TRIALS):
        there = p + alpha * d
        value = land.f(there) + zero
        lower = (value <= start.value + c1 * alpha * start.slope) & (value <= best.value)
        slope = dot(land.grad(there), d) + zero if anywhere(lower) else zero
        lower &= (abs(slope) < math.inf) & (abs(value) < math.inf)
        is_acceptable = lower & (abs(slope) <= -c2 * start.slope)
        if everywhere(searching & is_acceptable):  # Most searches end at an acceptable trial.
            return alpha
        trial = _Trial(alpha, value, where(lower, slope, zero + math.nan))

        # An acceptable α lies between the best trial and the one beyond it.
        turned = lower & (slope * np.sign(beyond.alpha - best.alpha) >= 0)
        beyond = beyond.unless(searching & ~lower, trial).unless(searching & turned, best)
        before, best = best, best.unless(searching & lower, trial)
        searching &= ~is_acceptable
        searching &= ~np.bool_(_same(p + best.alpha * d, p + beyond.alpha * d))
        if not anywhere(searching):
            break
        alpha = where(searching, _next_trial(before, best, beyond), best.alpha)
    found: Real = best.alpha
    return found


def _next_trial(before: _Trial, best: _Trial, beyond: _Trial) -> Real:
    """Return the next α: interpolated well inside the bracket or, with none yet, extrapolated."""
    inward = _cubic_minimum(best, beyond)
    inward = where(np.isnan(inward), 0.25, clipped(inward, 0.05, 0.9))
    outward = _cubic_minimum(before, best)
    outward = where(outward > 1, clipped(outward, 1.2, 20.0), 5.0)
    return where(
        beyond.alpha < math.inf,
        best.alpha + inward * (beyond.alpha - best.alpha),
        before.alpha + outward * (best.alpha - before.alpha),
    )


def _cubic_minimum(a: _Trial, b: _Trial) -> Any:
    """Return the minimum of the cubic through two trials, as a fraction of the way from a to b.

    If b's slope is not known, a parabola is used.
    """
    width, rise = b.alpha - a.alpha, b.value - a.value
    linear = a.slope * width
    cubic = where(np.isnan(b.slope), 0.0, b.slope * width + linear - 2 * rise)
    square = rise - linear - cubic
    return -linear / (square + np.sqrt(square * square - 3 * cubic * linear))
