"""Choosing a window that shows what matters, where the visitor has named none."""

import math

import numpy as np

from thalweg.basics.arrays import Point
from thalweg.basics.controls import power_of_ten_below, tidy
from thalweg.formulas.compiled import Compiled
from thalweg.minima.survey.survey import Survey

USUAL_HALF_WIDTH = 2.5
FURTHEST_CENTER = 1e6
"""In half-widths. Further out, floats are too coarse to tell a kink from a bowl."""
_WIDEST, _MOST_MOVES = 1e12, 2


def surveyed(f: Compiled, center: Point | None, half_width: float | None) -> Survey:
    """Survey the usual window, and widen it to hold the minima. One of a given size is moved."""
    middle = center or (0.0,) * f.n
    usual = max(USUAL_HALF_WIDTH, max(map(abs, middle)) / FURTHEST_CENTER)
    survey = Survey(f, middle, half_width or usual)
    if half_width is None and _is_blank(survey):
        wider = (Survey(f, middle, usual * 10**power) for power in (1, 2, 3, 5))
        survey = next((other for other in wider if not _is_blank(other)), survey)
    for _ in range(0 if center and half_width else _MOST_MOVES):
        if not (wanted := _missed(survey)):
            break
        if half_width is None:
            size = round_above(1.15 * float(np.abs(np.subtract(wanted, middle)).max()))
        else:
            digits = -math.floor(math.log10(half_width / 5))
            size, middle = half_width, tuple(tidy(round(x, digits)) + 0.0 for x in wanted[0])
        if size > _WIDEST or max(map(abs, middle)) > FURTHEST_CENTER * size:
            break
        other = Survey(f, middle, size, survey.minima + survey.beyond)
        if not (other.minima or other.floors):
            break
        survey = other
    return survey


def _is_blank(survey: Survey) -> bool:
    return not survey.samples.defined or survey.samples.constant


def _missed(survey: Survey) -> list[Point]:
    """List the minima beyond the map that matter: the best, and those about as near."""
    shown = survey.minima + survey.floors
    beyond = survey.beyond + (() if shown else survey.floors_beyond)
    if not beyond:
        return []

    def reach(point: Point) -> float:
        return float(np.abs(np.subtract(point, survey.center)).max())

    lowest = [point for point in beyond if survey.is_lowest(point)]
    if shown and (not lowest or any(map(survey.is_lowest, shown))):
        return []
    # Ripples down an endless slope have no best, so the nearest will do.
    best = min(lowest or beyond, key=reach)
    return [best, *(point for point in beyond if reach(point) <= 1.5 * reach(best))]


def round_above(length: float) -> float:
    """Give the next round half-width."""
    decade = power_of_ten_below(length)
    return next(tidy(m * decade) for m in (1, 1.5, 2, 2.5, 4, 5, 8, 10) if m * decade >= length)
