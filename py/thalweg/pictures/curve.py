"""The graph of a function of one variable: its line, its gaps and the heights worth showing."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Mask
from thalweg.pictures.budget import most_values, samples
from thalweg.problems import Landscape

_SAMPLES = 1201
_FIRST_INTERVALS = 16
_HALVINGS = 40
_BELOW, _ABOVE = 0.38, 0.22
"""Margins for the buttons below and the balls' arcs above, relative to the range of f shown."""
_FLAT = 100
"""A bump looks flat when the vertical range is this many times its height."""


class Graph(NamedTuple):
    """The visitor's f over a stretch of x. A maximized f is given as it was typed."""

    x: Array
    y: Array
    """NaN where the line breaks: at a jump, at a pole, and where f is undefined."""
    bottom: float
    top: float
    undefined: Array
    """Where each stretch without values begins and ends, one a row."""


def heights(land: Landscape, x: Array) -> Array:
    """Evaluate the visitor's f along the axis."""
    with np.errstate(all="ignore"):
        return np.asarray(land.sign * samples(land, x[None]) + np.zeros_like(x))


def graph(land: Landscape, left: float, right: float, starts: Sequence[float] = ()) -> Graph:
    """Sample f evenly, and also at its extrema, its jumps and the edges of its domain.

    The vertical range includes f at the minima and the `starts` between `left` and `right`.
    """
    if land.seconds_a_value:
        return [*filter(None, sketches(land, left, right, starts))][-1]
    even = np.linspace(left, right, _SAMPLES)
    with np.errstate(all="ignore"):
        level = heights(land, even)
        turns = _changes(even, lambda x: land.grad(x[None])[0] > 0)
        edges = _changes(even, lambda x: np.isnan(heights(land, x)))
        before, after = _jumps(land, even, level)
        x = np.sort(np.concatenate([even, *turns, *edges, before, after]))
        y = heights(land, x)
        minima, begun = (
            heights(land, np.array([at for at in places if left <= at <= right]))
            for places in ([at for (at,) in land.minima], starts)
        )
        features = _features(land, even, turns[0])
        bottom, top = _extent(level, y, minima, features, begun)
    return _framed(x, y, bottom, top, before)


def sketches(
    land: Landscape, left: float, right: float, starts: Sequence[float] = ()
) -> Iterator[Graph | None]:
    """Yield ever finer graphs of a slow function, within a budget, and None after each value."""
    most = min(_SAMPLES, most_values(land, _FIRST_INTERVALS + 1, "The curve"))
    intervals, known, none = _FIRST_INTERVALS, dict[float, float](), np.empty(0)
    while intervals < most:
        x = left + (right - left) * (np.arange(intervals + 1) / intervals)
        for at in x[[at not in known for at in x]]:
            known[at] = float(heights(land, np.array([at]))[0])
            yield None
        y = np.array([known[at] for at in x])
        with np.errstate(all="ignore"):
            turns = y[1:-1][np.diff(y)[:-1] * np.diff(y)[1:] < 0]
            begun = heights(land, np.array([at for at in starts if left <= at <= right]))
            extent = _extent(y, y, none, turns if turns.size > 1 else none, begun)
        yield _framed(x, y, *extent, none)
        intervals *= 2


def _framed(x: Array, y: Array, bottom: float, top: float, jumps: Array) -> Graph:
    """Make a Graph: find the undefined stretches, clip y, and break the line at each jump."""
    ends = np.flatnonzero(np.diff(np.isnan(y), prepend=False, append=False)).reshape(-1, 2)
    undefined = np.column_stack([x[ends[:, 0]], x[ends[:, 1] - 1]])
    # Clipping this far outside the picture does not visibly change a line's direction.
    y = y.clip(bottom - 100 * (top - bottom), top + 100 * (top - bottom))
    breaks = np.searchsorted(x, jumps, side="right")
    return Graph(np.insert(x, breaks, jumps), np.insert(y, breaks, np.nan), bottom, top, undefined)


def taylor(land: Landscape, at: float, x: Array, order: int) -> Array:
    """Evaluate at x the tangent (order 1) or the parabola (order 2) of the visitor's f at `at`."""
    p, offset = np.array([at]), x - at
    with np.errstate(all="ignore"):
        bend = land.hess(p).item() if order == 2 else 0.0
        return np.asarray(land.sign * (land.f(p) + offset * (land.grad(p)[0] + bend * offset / 2)))


def _bisected(
    low: Array, high: Array, is_before: Callable[[Array, Array, Array], Mask]
) -> tuple[Array, Array]:
    """Bisect intervals. `is_before(low, middle, high)` tells where to keep the lower half."""
    for _ in range(_HALVINGS if low.size else 0):
        middle = (low + high) / 2
        before = is_before(low, middle, high)
        low, high = np.where(before, low, middle), np.where(before, middle, high)
    return low, high


def _changes(x: Array, test: Callable[[Array], Mask]) -> tuple[Array, Array]:
    """Return a tight bracket around each point where the result of `test` changes."""
    answers = test(x)
    at = np.flatnonzero(answers[:-1] != answers[1:])
    return _bisected(x[at], x[at + 1], lambda _, middle, __: test(middle) != answers[at])


def _jumps(land: Landscape, x: Array, y: Array) -> tuple[Array, Array]:
    """Return a tight bracket around each discontinuity of f."""

    def rise(low: Array, high: Array) -> Array:
        return np.asarray(np.abs(heights(land, high) - heights(land, low)))

    rises = np.abs(np.diff(y))
    slopes = land.sign * land.grad(x[None])[0]
    unexplained = np.abs(np.diff(y) - np.diff(x) * (slopes[:-1] + slopes[1:]) / 2)
    rounding = 1e-12 * np.fmin(np.abs(y[:-1]), np.abs(y[1:]))
    at = np.flatnonzero(~(unexplained < rises / 10) & (rises > rounding))
    low, high = _bisected(x[at], x[at + 1], lambda a, m, b: rise(a, m) > rise(m, b))
    stays = rise(low, high) >= rises[at] / 10
    return low[stays], high[stays]


def _features(land: Landscape, even: Array, turns: Array) -> Array:
    """Return f at its extrema and inflections, or nothing if they all lie at one place."""
    curvature_signs = np.sign(np.diff(land.grad(even[None])[0] + np.zeros_like(even)))
    places = np.r_[turns, even[1:-1][curvature_signs[:-1] * curvature_signs[1:] < 0]]
    is_spread = places.size and np.ptp(places) > np.ptp(even) / 100
    return heights(land, places) if is_spread else np.empty(0)


def _extent(
    even: Array, close: Array, minima: Array, features: Array, starts: Array
) -> tuple[float, float]:
    """Return the vertical range: all of f's, unless a pole or a wall would flatten the rest."""
    values = np.sort(even[np.abs(even) < 1e300])
    if not values.size:
        return -1.0, 1.0
    low, high = values[0], values[-1]
    if np.any((close > high + (high - low)) | (close < low - (high - low))):
        lower, upper = values[values.size // 10], values[-1 - values.size // 10]
        low, high = max(low, 2 * lower - upper), min(high, 2 * upper - lower)
    if features.size:
        seen = np.r_[features, minima, starts[np.isfinite(starts)]]
        if 0 < _FLAT * (relief := np.ptp(seen)) < high - low:
            low, high = max(low, seen.min() - relief / 2), min(high, seen.max() + relief / 2)
    low, high = min([low, *minima]), max([high, *minima])
    span = max(high - low, 1e-13 * abs(high)) if high > low else max(1.0, abs(high))
    middle = (low + high) / 2
    return float(middle - (0.5 + _BELOW) * span), float(middle + (0.5 + _ABOVE) * span)
