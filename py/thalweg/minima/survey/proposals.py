"""A start and a step size for a surveyed function, chosen by trying gradient descent."""

import math
from collections.abc import Sequence

import numpy as np

from thalweg.basics.arrays import Array, Counts, Mask, Point, Truth, as_point, norm, spread
from thalweg.basics.controls import tidy, two_digits
from thalweg.basics.eigen import spectrum
from thalweg.minima.survey.survey import Survey

_FAVORITE = (-0.68, 0.44)
"""The preferred start, in half-widths. It is off the axes and diagonals, where paths are dull."""
_STARTS, _TRIAL_STEPS = 16, 150
_STEP_FRACTIONS = np.array([1, 0.5, 0.2, 0.1, 0.03, 0.01, 1e-3, 1e-4])
"""The step sizes to try, as fractions of the largest."""
_LEAST_PROGRESS = 1e-3
"""With ημ above this, gradient descent closes in on a minimum well within the usual steps."""


@np.errstate(all="ignore")
def propose(survey: Survey) -> tuple[Point, float]:
    """Return a start that leads to the lowest minimum, and the largest step that never climbs."""
    f, goals = survey.f, _goals(survey)
    far = _candidates(survey)
    starts = np.hstack([far, _close_starts(survey, goals)])
    steps = _STEP_FRACTIONS[:, None] * _largest_steps(survey, starts)
    steps = np.vectorize(two_digits)(np.clip(steps, 1e-290, 1e290))
    is_monotone, left_over, ends = _run_trials(survey, starts, steps)
    chosen = (
        np.where(is_monotone.any(axis=0), is_monotone.argmax(axis=0), 2),
        np.arange(starts.shape[1]),
    )
    steps, left_over = steps[chosen], left_over[chosen]
    preferences = [is_monotone[chosen]]
    if goals:
        others = [p for p in survey.minima + survey.saddles if p not in goals]
        ends = ends[:, *chosen]
        preferences += [left_over < 1, _distance(ends, goals) < _distance(ends, others)]
    if goals and goals[0] in survey.bowls:
        # Far from the minimum, f can be so steep that a step which is stable there never arrives.
        mu, big_l = spectrum(f.hess(np.array(goals[0]))).values[[0, -1]]
        preferences += [
            steps * big_l >= 0.03,
            (steps * big_l >= 0.9) | (steps * mu >= _LEAST_PROGRESS),
        ]
    elif survey.hints:
        preferences += [steps >= 0.03 * steps[_preferred(preferences)].max()]
    preferences += [chosen[1] < far.shape[1], (left_over < 0.02) & bool(goals), chosen[0] <= 3]
    best = _preferred(preferences)[0]
    return as_point(starts[:, best]), float(steps[best])


def _goals(survey: Survey) -> list[Point]:
    """List the lowest minima on the map. Across a pole, the positive side is the one meant."""
    bottoms = sorted(survey.minima + survey.floors, key=survey.value)
    goals = [p for p in bottoms if not survey.is_below(bottoms[0], p)]
    return [max(goals)] if goals and survey.pole and not survey.floors else goals


def _distance(points: Array, marks: Sequence[Point]) -> Array:
    """Measure from each point to the nearest mark."""
    columns = np.reshape(marks, (-1, len(points))).T
    return np.asarray(norm(points[:, None] - columns[:, :, None]).min(axis=0, initial=math.inf))


def _preferred(preferences: Sequence[Truth]) -> Counts:
    """Filter candidates by each mask in turn, skipping any that none meets. Return indices."""
    chosen = np.ones(np.shape(preferences[0]), dtype=bool)
    for preference in preferences:
        chosen = chosen & preference if np.any(chosen & preference) else chosen
    return np.flatnonzero(chosen)


def _shares(n: int) -> Array:
    """Return points spread over the cube from −1 to 1, nearest to `_FAVORITE` first."""
    spans = np.linspace(-0.92, 0.92, 24), np.linspace(-0.84, 0.92, 23)
    shares = np.reshape(np.meshgrid(*spans[:n]), (n, -1)) if n <= 2 else 1.8 * spread(64, n).T - 0.9
    away = norm(shares - np.resize(_FAVORITE, (n, 1)))
    return np.asarray(shares[:, np.argsort(away.round(9), kind="stable")])


def _candidates(survey: Survey) -> Array:
    """List points with a fair slope: round ones, well inside any region, if there are such."""
    f, region, samples, size = survey.f, survey.region, survey.samples, survey.size
    digits, offsets = 1 - math.floor(math.log10(size / 2)), size * _shares(f.n)
    if not (region or np.isfinite(f.f(samples.center + offsets)).any()):
        offsets = np.abs(offsets) + 0.05 * size
    points = np.vectorize(tidy)(np.round(samples.center + offsets, digits)) + 0.0
    if region or not np.isfinite(f.f(points)).any():
        spare = samples.points[:, :: -(-samples.values.size // 256)]
        points = np.hstack([samples.project(points), spare])
    if region:
        for neat in (np.round(points, digits + more) + 0.0 for more in (10, 3, 1)):
            points = np.where(region.contains(neat), neat, points)
    value, slope = f.f(points), norm(f.grad(points))
    clearance = _distance(points, survey.minima + survey.saddles + survey.floors) / size
    # A variable with no slope may sit on a ridge, which the ball would follow to a saddle.
    preferences = [
        np.isfinite(value),
        np.isfinite(slope),
        slope > 0,
        np.all(f.grad(points), axis=0),
    ]
    if region:
        walls = [-c.violation(points) / size for c in region.constraints if not c.equality]
        room = np.min(np.array(walls), axis=0, initial=math.inf)
        preferences += [np.abs(points - samples.center).max(axis=0) < size, clearance > 0.05]
        is_round = np.all(np.round(points, digits) == points, axis=0)
        preferences += [room > 1e-9, is_round, clearance > 0.3, room > 0.15, clearance > 0.7]
    else:
        fair = np.sort(slope[np.all(preferences[:3], axis=0)]).tolist() or [1.0]
        preferences += [slope > 0.02 * fair[int(0.9 * len(fair))], slope < 5 * fair[len(fair) // 2]]
        is_skew = np.ptp(np.abs(points - samples.center), axis=0) > 0.05 * size
        preferences += [clearance > 0.05, clearance > 0.3, is_skew]
    # Under constraints there are fewer trials, as each step is projected.
    chosen, most = _preferred(preferences), _STARTS if not region else 8 if f.n <= 10 else 1
    return np.asarray(points[:, chosen[:: -(-chosen.size // most)]])


def _close_starts(survey: Survey, goals: list[Point]) -> Array:
    """List last resorts around the lowest minimum, whose basin may be a small part of the map."""
    f, size = survey.f, survey.size
    if not goals or goals[0] in survey.floors or (survey.region and f.n > 10):
        return np.empty((f.n, 0))
    offsets = np.outer(np.resize(_FAVORITE, f.n), size * np.array([0.3, 0.1, 0.03, 0.01]))
    points = np.round(np.transpose(goals[:1]) + offsets, 3 - math.floor(math.log10(size)))
    points = survey.samples.project(points)
    slope = norm(f.grad(points))
    is_apart = _distance(points, goals) > 1e-3 * size
    return np.asarray(points[:, np.isfinite(f.f(points) + slope) & (slope > 0) & is_apart])


def _largest_steps(survey: Survey, starts: Array) -> Array:
    """Return each start's largest step size: at most 1/L there and at the minima.

    It is also small enough that the first step crosses only a part of the map.
    """
    f = survey.f
    bottoms = np.reshape(survey.bowls or survey.beyond[:1], (-1, f.n)).T
    sharpest = np.fmax.reduce(spectrum(f.hess(bottoms)).values[-1], initial=0)
    curvature = np.fmax.reduce(np.abs(spectrum(f.hess(starts)).values))
    curvature = np.fmax(curvature, sharpest if sharpest < math.inf else 0)
    # On a kink a ball bounces for ever by the length of its stride.
    kinked = f.rough and (survey.region or len(survey.bowls) < len(survey.minima + survey.floors))
    short = 0.05 if survey.region else 0.02
    stride = (
        survey.size
        * np.where((curvature == 0) | bool(kinked), short, 0.25)
        * max(1, f.n / 2) ** 0.5
    )
    largest = np.fmin(1 / curvature, stride / norm(f.grad(starts)))
    return np.where(np.isfinite(largest) & (largest > 0), largest, 0.1)


def _run_trials(survey: Survey, starts: Array, steps: Array) -> tuple[Mask, Array, Array]:
    """Run gradient descent from each start with each step size.

    Return whether f never rose, the fraction of its initial height that is left, and the end.
    """
    f, points = survey.f, starts[:, None] + np.zeros_like(steps)
    first, gradient = f.f_and_grad(points)
    least = first
    goal = min(map(survey.value, survey.minima + survey.floors), default=survey.lowest)
    height = np.abs(first - goal)
    bounce = (0.1 if f.rough else 1e-9) * height + 1e-12 * np.abs(first)
    is_monotone = np.ones(steps.shape, dtype=bool)
    for k in range(_TRIAL_STEPS if not survey.region else 60 if f.n <= 10 else 15):
        points = survey.samples.project(points - steps * gradient)
        value, gradient = f.f_and_grad(points)
        # A slope that leads off the map or into a hole is not the step's fault, given some time.
        over = ~(np.isfinite(value) & np.isfinite(gradient).all(axis=0))
        over |= np.abs(points - starts[:, None]).max(axis=0) > 3 * survey.size
        is_monotone &= np.where(
            over, k >= 10 and not survey.region, value <= least + bounce
        ) | np.isnan(points[0])
        least = np.where(over, least, np.fmin(least, value))
        points[:, over] = np.nan
    return (
        is_monotone,
        np.where(np.isnan(points[0]), math.inf, np.abs(least - goal) / height),
        points,
    )
