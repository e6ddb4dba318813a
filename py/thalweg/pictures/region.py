"""What the constraints rule out of a picture, and the edge of what they leave."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Mask, Real
from thalweg.pictures.window import Window
from thalweg.problems import Landscape

VEILS = {"light": ("#faf8f2", 0.66), "dark": ("#0a0d14", 0.66)}
"""The color and opacity of what is laid over ruled-out ground. Hatching is for undefined ground."""

_NODES = 161
_BREAK = np.full((1, 2), np.nan)


class Limit(NamedTuple):
    """A constraint as a picture meets it."""

    violation: Callable[[Array], Real]
    equality: bool


def limits_of(land: Landscape) -> list[Limit]:
    """Give a landscape's constraints. A slice offers those of the landscape that it cuts."""
    constraints = land.region.constraints if land.region else ()
    return getattr(land, "limits", [Limit(c.violation, c.equality) for c in constraints])


class Outline(NamedTuple):
    """Each part is rows of (x, y), with a row of NaN after each line."""

    ruled_out: Array
    """Closed rings, one set for each inequality. Filled by nonzero winding, they make the union."""
    edge: Array
    """The region's boundary. An equality leaves nothing but this."""


def outline(land: Landscape, window: Window) -> Outline | None:
    """Trace the region on a map or a slice. None if there are no constraints."""
    if not (limits := limits_of(land)):
        return None
    import contourpy

    span = np.linspace(-1, 1, _NODES)
    grid = np.array(window.at(span, span))
    rings, edges = [_BREAK], [_BREAK]
    # A slice may lie in a constraint's boundary, which then rules out nothing of it.
    limits = [limit for limit in limits if np.abs(limit.violation(grid)).max() > _slack(window)]
    is_line = any(limit.equality for limit in limits)
    for limit in limits:
        tracer = contourpy.contour_generator(
            grid[0], grid[1], limit.violation(grid), line_type="Separate", fill_type="OuterOffset"
        )
        if not limit.equality:
            for points, offsets in zip(*tracer.filled(0, np.inf), strict=True):
                rings += [part for r in np.split(points, offsets[1:-1]) for part in (r, _BREAK)]
        others = [other for other in limits if other is not limit and not other.equality]
        for line in tracer.lines(0) if limit.equality or not is_line else ():
            edges += _kept(np.asarray(line), others, _slack(window))
    return Outline(np.concatenate(rings), np.concatenate(edges))


def _slack(window: Window) -> float:
    return 1e-9 * window.half_width


def _kept(line: Array, others: Sequence[Limit], slack: float) -> Iterator[Array]:
    """Cut each segment of one constraint's line to what the inequalities leave of it."""
    enter, leave = np.zeros(len(line) - 1), np.ones(len(line) - 1)
    for other in others:
        excess = np.asarray(other.violation(line.T) - slack)
        a, b = excess[:-1], excess[1:]
        with np.errstate(all="ignore"):
            crossing = np.where((a > 0) & (b > 0), np.nan, a / (a - b))
        enter = np.maximum(enter, np.where(a > 0, crossing, 0))
        leave = np.minimum(leave, np.where(b > 0, crossing, 1))
    starts, ends = (line[:-1] + t[:, None] * np.diff(line, axis=0) for t in (enter, leave))
    stays = np.diff(enter < leave, prepend=False, append=False)
    for first, last in np.flatnonzero(stays).reshape(-1, 2):
        yield np.vstack([starts[first], ends[first:last], _BREAK])


def allowed(land: Landscape, points: Array) -> Mask:
    """Tell which points no inequality rules out. An equality would leave no ground to look at."""
    inside = np.ones(points.shape[1:], dtype=bool)
    for limit in limits_of(land):
        if not limit.equality:
            inside &= limit.violation(points) <= 1e-9 * land.half_width
    return inside


def stretch(land: Landscape, left: float, right: float) -> tuple[float, float] | None:
    """Give the ends of what is allowed of one variable, as far as it goes beyond the picture's."""
    if not land.region:
        return None
    low, high = land.region.project(np.array([[2 * left - right, 2 * right - left]]))[0]
    return float(low), float(high)
