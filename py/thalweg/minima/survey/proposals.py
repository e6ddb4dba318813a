"""A start and a step size for a surveyed function, chosen by trying gradient descent."""

import math
from collections.abc import Iterable

import numpy as np

from thalweg.basics.arrays import Array, Point, Truth, as_point, norm, spread
from thalweg.basics.controls import tidy, two_digits
from thalweg.basics.eigen import spectrum
from thalweg.minima.survey.survey import Survey
from thalweg.minima.survey.within import RegionSurvey

_FAVORITE = (-0.68, 0.44)
"""In half-widths: well out, and on no axis or diagonal, where symmetry would make the path dull."""
_STARTS, _TRIAL_STEPS = 16, 150
_CAUTION = np.array([1, 0.5, 0.2, 0.1, 0.03, 0.01, 1e-3, 1e-4])
# Under constraints there are fewer trials, as each step is projected.
_STARTS_WITHIN, _TRIAL_STEPS_WITHIN = 8, 60
_CAUTION_WITHIN = np.array([1, 0.5, 0.2, 0.05, 0.01, 1e-3])


def propose(survey: Survey) -> tuple[Point, float]:
    """Pick a start that leads to the lowest minimum if one does, and the boldest calm step."""
    with np.errstate(all="ignore"):
        starts = np.hstack([_candidates(survey), _close_starts(survey)])
        steps = _CAUTION[:, None] * _boldest(survey, starts)
        steps = np.vectorize(two_digits)(np.clip(steps, 1e-290, 1e290))
        calm, left_over = _try(survey, starts, steps)
    rows = np.where(calm.any(axis=0), calm.argmax(axis=0), 2)
    columns = np.arange(starts.shape[1])
    calm, left_over = calm[rows, columns], left_over[rows, columns]
    aims = bool(survey.minima or survey.floors)
    merit = calm * (2 + aims * np.add(left_over < 0.02, left_over < 1, dtype=int)) - (rows > 3)
    steps = steps[rows, columns]
    if survey.hints:
        # Far out in a widened window, walls can be so steep that a calm step never gets home.
        merit -= steps < 0.03 * steps[merit == merit.max()].max()
    best = int(merit.argmax())
    return as_point(starts[:, best]), float(steps[best])


def _shares(n: int) -> Array:
    """Spread points over the cube from −1 to 1, from the favorite outwards."""
    spans = np.linspace(-0.92, 0.92, 24), np.linspace(-0.84, 0.92, 23)
    shares = np.reshape(np.meshgrid(*spans[:n]), (n, -1)) if n <= 2 else 1.8 * spread(64, n).T - 0.9
    away = norm(shares - np.resize(_FAVORITE, (n, 1)))
    return np.asarray(shares[:, np.argsort(away.round(9), kind="stable")])


def _candidates(survey: Survey) -> Array:
    """List round points with a fair slope."""
    f, center, size = survey.f, survey.samples.center, survey.size
    digits, offsets = 1 - math.floor(math.log10(size / 2)), size * _shares(survey.f.n)
    if not np.isfinite(f.f(center + offsets)).any():
        offsets = np.abs(offsets) + 0.05 * size
    points = np.vectorize(tidy)(np.round(center + offsets, digits)) + 0.0
    if not np.isfinite(f.f(points)).any():
        points = survey.samples.points
    value, slope = f.f(points), norm(f.grad(points))
    fair = np.sort(slope[np.isfinite(value) & (slope > 0) & (slope < math.inf)])
    usual = fair[fair.size // 2] if fair.size else 1.0
    marks = np.reshape(survey.minima + survey.saddles + survey.floors, (-1, f.n)).T
    clearance = norm(points[:, None] - marks[:, :, None]).min(axis=0, initial=math.inf)
    wishes = (
        np.isfinite(value),
        np.isfinite(slope),
        slope > 0,
        slope > 0.02 * (fair[int(0.9 * fair.size)] if fair.size else 0),
        slope < 5 * usual,
        clearance > 0.05 * size,
        clearance > 0.3 * size,
        np.ptp(np.abs(points - center), axis=0) > 0.05 * size,
    )
    return _preferred(points, wishes, _STARTS)


def _preferred(points: Array, wishes: Iterable[Truth], most: int) -> Array:
    """Narrow the points by each wish in turn that some still meet, and thin them out."""
    chosen = np.ones(points.shape[1], dtype=bool)
    for wish in wishes:
        chosen = chosen & wish if np.any(chosen & wish) else chosen
    points = points[:, chosen]
    return np.asarray(points[:, :: -(-points.shape[1] // most)])


def _close_starts(survey: Survey) -> Array:
    """List last resorts around a lone minimum, whose basin may be a small part of the map."""
    f, size = survey.f, survey.size
    if len(survey.minima) != 1 and not (f.n > 2 and survey.minima):
        return np.empty((f.n, 0))
    offsets = np.outer(np.resize(_FAVORITE, f.n), size * np.array([0.3, 0.1, 0.03, 0.01]))
    points = np.round(np.transpose(survey.minima[:1]) + offsets, 3 - math.floor(math.log10(size)))
    slope = norm(f.grad(points))
    return np.asarray(points[:, np.isfinite(f.f(points) + slope) & (slope > 0)])


def _boldest(survey: Survey, starts: Array) -> Array:
    """Keep to 1/L at the start and at the minima, and the first stride to a part of the map."""
    f = survey.f
    bottoms = np.reshape(survey.bowls + survey.beyond[:1], (-1, f.n)).T
    sharpest = np.fmax.reduce(spectrum(f.hess(bottoms)).values[-1], initial=0)
    bend = np.fmax.reduce(np.abs(spectrum(f.hess(starts)).values))
    bend = np.fmax(bend, sharpest if sharpest < math.inf else 0)
    # On a kink a ball bounces for ever by the length of its stride.
    kinked = f.rough and len(survey.bowls) < len(survey.minima + survey.floors)
    stride = survey.size * np.where((bend == 0) | kinked, 0.02, 0.25) * max(1, f.n / 2) ** 0.5
    boldest = np.fmin(1 / bend, stride / norm(f.grad(starts)))
    return np.where(np.isfinite(boldest) & (boldest > 0), boldest, 0.1)


def _try(survey: Survey, starts: Array, steps: Array) -> tuple[Array, Array]:
    """Tell which trials never climb, and what share of its height each has left at the end."""
    f, points = survey.f, starts[:, None] + np.zeros_like(steps)
    first, gradient = f.f_and_grad(points)
    least = first
    goal = min(map(survey.value, survey.minima + survey.floors), default=survey.lowest)
    height = np.abs(first - goal)
    bounce = (0.1 if f.rough else 1e-9) * height + 1e-13 * np.abs(first)
    calm = np.ones(steps.shape, dtype=bool)
    for k in range(_TRIAL_STEPS):
        points = points - steps * gradient
        value, gradient = f.f_and_grad(points)
        # A slope that leads off the map or into a hole is not the step's fault, given some time.
        over = ~(np.isfinite(value) & np.isfinite(gradient).all(axis=0))
        over |= np.abs(points - starts[:, None]).max(axis=0) > 3 * survey.size
        calm &= np.where(over, k >= 10, value <= least + bounce) | np.isnan(points[0])
        least = np.where(over, least, np.fmin(least, value))
        points[:, over] = np.nan
    return calm, np.where(np.isnan(points[0]), math.inf, np.abs(least - goal) / height)


def propose_within(survey: RegionSurvey) -> tuple[Point, float]:
    """Pick a start in the region that leads to the lowest minimum, and the boldest calm step."""
    f, region, size = survey.f, survey.region, survey.size
    with np.errstate(all="ignore"):
        starts = _candidates_within(survey)
        bottoms = np.reshape(survey.minima[:8], (-1, f.n)).T
        bends = np.fmax.reduce(np.abs(spectrum(f.hess(np.hstack([starts, bottoms]))).values))
        bends, count = np.where(np.isfinite(bends), bends, 0.0), starts.shape[1]
        bend = np.maximum(bends[:count], bends[count:].max(initial=0))
        stride = size * np.where((bend == 0) | f.rough, 0.05, 0.25)
        boldest = np.fmin(1 / bend, stride / norm(f.grad(starts)))
        steps = _CAUTION_WITHIN[:, None] * np.where(
            np.isfinite(boldest) & (boldest > 0), boldest, 0.1
        )
        steps = np.vectorize(two_digits)(np.clip(steps, 1e-290, 1e290))
        points = starts[:, None] + np.zeros_like(steps)
        first, gradient = f.f_and_grad(points)
        least, calm, height = first, np.ones(steps.shape, dtype=bool), np.abs(first - survey.lowest)
        bounce = (0.1 if f.rough else 1e-9) * height + 1e-12 * np.abs(first)
        for _ in range(_TRIAL_STEPS_WITHIN if f.n <= 10 else _TRIAL_STEPS_WITHIN // 4):
            points = region.project(points - steps * gradient)
            value, gradient = f.f_and_grad(points)
            calm &= (value <= least + bounce) & np.isfinite(gradient).all(axis=0)
            least = np.fmin(least, value)
        rows, columns = np.where(calm.any(axis=0), calm.argmax(axis=0), 2), np.arange(count)
        merit = calm * (1 + (least - survey.lowest < 0.02 * height))
    best = int(merit[rows, columns].argmax())
    return as_point(starts[:, best]), float(steps[rows[best], best])


def _candidates_within(survey: RegionSurvey) -> Array:
    """List points of the region with a slope: round ones inside it, if there are any."""
    f, region, size = survey.f, survey.region, survey.size
    points = np.array(survey.center)[:, None] + size * _shares(f.n)
    points = np.vectorize(tidy)(np.round(points, 1 - math.floor(math.log10(size / 2)))) + 0.0
    inside = np.append(region.contains(points), np.zeros(survey.points.shape[1], dtype=bool))
    points = np.hstack([region.project(points), survey.points])
    neat = np.vectorize(tidy)(points) + 0.0
    points = np.where(region.contains(neat), neat, points)
    walls = np.array([-c.violation(points) for c in region.constraints if not c.equality])
    g, marks = f.grad(points), np.reshape(survey.minima + survey.floors, (-1, f.n)).T
    clearance = norm(points[:, None] - marks[:, :, None]).min(axis=0, initial=math.inf)
    wishes = (
        np.isfinite(f.f(points)),
        np.isfinite(norm(g)),
        np.abs(points.T - survey.center).max(axis=1) < size,
        norm(g) > 0,
        clearance > 0.05 * size,
        inside,
        clearance > 0.3 * size,
        np.all(walls > 0.15 * size, axis=0),
        clearance > 0.7 * size,
    )
    return _preferred(points, wishes, _STARTS_WITHIN if f.n <= 10 else 1)
