"""Choosing a window that shows what matters, where the visitor has named none."""

import math

import numpy as np

from thalweg.basics.arrays import Array, Point
from thalweg.basics.controls import power_of_ten_below, tidy
from thalweg.constraints.region import Region
from thalweg.formulas.compiled import Compiled
from thalweg.minima.survey.survey import Survey

USUAL_HALF_WIDTH = 2.5
FURTHEST_CENTER = 1e6
"""In half-widths. Further out, floats are too coarse to tell a kink from a bowl."""
_WIDEST, _MOST_MOVES = 1e12, 2
_WIDEST_WHOLE = 1e4
"""A region that reaches further than this is treated as unbounded, and not shown whole."""
_NEAR = 10
"""A minimum more than this many times further out than the nearest is left off the map."""


@np.errstate(all="ignore")
def surveyed(
    f: Compiled, region: Region | None, center: Point | None, half_width: float | None
) -> Survey:
    """Survey a window on the origin or the region, and widen or move it to hold the minima."""
    marks, least = _landmarks(region, f.n)
    if not region:
        marks = np.transpose([center]) if center else marks
    fixed = center if region or half_width else center or (0.0,) * f.n
    survey = Survey(f, region, *window_on(marks, fixed, half_width, least))
    if not (half_width or region) and _is_blank(survey):
        wider = (Survey(f, None, survey.center, survey.size * 10**k) for k in (1, 2, 3, 5))
        survey = next((other for other in wider if not _is_blank(other)), survey)
    for _ in range(0 if center and half_width else _MOST_MOVES):
        if not (wanted := _missed(survey)):
            break
        shown = np.transpose(wanted[:1]) if half_width else np.column_stack([marks, *wanted])
        middle, size = window_on(shown, fixed, half_width, least)
        if size > _WIDEST or max(map(abs, middle)) > FURTHEST_CENTER * size:
            break
        other = Survey(f, region, middle, size, survey.minima + survey.beyond)
        if not (other.minima or other.floors):
            break
        survey = other
    return survey


def _is_blank(survey: Survey) -> bool:
    return not survey.samples.defined or survey.samples.constant


def _landmarks(region: Region | None, n: int) -> tuple[Array, float]:
    """Return the origin, or a region's nearest and outermost points, and the least half-width."""
    if not region:
        return np.zeros((n, 1)), USUAL_HALF_WIDTH
    home = region.project(np.zeros(n))[:, None]
    reach = _WIDEST_WHOLE * max(1.0, np.abs(home).max())
    ends = region.project(home + 1e3 * reach * np.hstack([np.eye(n), -np.eye(n)]))
    near = np.abs(ends - home).max(axis=0) <= reach
    marks = np.hstack([home, ends[:, near]])
    is_whole = near.all() and np.ptp(marks, axis=1).max() > 2e-9 * np.abs(marks).max()
    return marks, 1e-9 if is_whole else USUAL_HALF_WIDTH


def window_on(
    marks: Array, center: Point | None, half_width: float | None, least: float
) -> tuple[Point, float]:
    """Return a center and a half-width that show the points `marks`, rounded unless given."""
    low, high = marks.min(axis=1), marks.max(axis=1)
    least = max(least, 2 * float(np.abs(center or marks).max()) / FURTHEST_CENTER)
    digits = -math.floor(math.log10((half_width or max(least, (high - low).max() / 2)) / 3))
    middle = center or tuple(tidy(round(x, digits)) + 0.0 for x in ((low + high) / 2).tolist())
    reach = float(np.abs(marks - np.array(middle)[:, None]).max())
    return middle, half_width or _round_above(max(least, 1.15 * reach))


def _missed(survey: Survey) -> list[Point]:
    """List the minima that the map should show and does not: the best, and those about as near."""
    bottoms = survey.minima + survey.floors + survey.beyond
    bottoms += () if survey.minima + survey.floors else survey.floors_beyond
    nearest = min(bottoms, key=survey.reach, default=None)
    if nearest is None:
        return []
    near = [p for p in bottoms if survey.reach(p) <= _NEAR * max(1, survey.reach(nearest))]
    # Ripples down an endless slope have no best, so the nearest will do.
    best = min(filter(survey.is_lowest, near), key=survey.reach, default=nearest)
    if survey.reach(best) <= (0.9 if survey.region and best not in survey.floors else 1):
        return []
    return [best, *(p for p in near if survey.reach(p) <= 1.5 * survey.reach(best))]


def _round_above(length: float) -> float:
    """Return the next round half-width."""
    decade = power_of_ten_below(length)
    return next(tidy(m * decade) for m in (1, 1.5, 2, 2.5, 4, 5, 8, 10) if m * decade >= length)
