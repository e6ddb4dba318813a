"""The search for a nonlinear model's best fit, and for a start that leads there."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from thalweg.basics.arrays import Array, Counts, Point, spread
from thalweg.basics.least_squares import column_norms
from thalweg.fitting.best_fit import place_of, refined
from thalweg.fitting.guesses import Guesses
from thalweg.fitting.objective import Objective
from thalweg.fitting.projection import Projection
from thalweg.fitting.uncertainty import uncertainty
from thalweg.formulas.tape import Tape
from thalweg.optimizers.gauss_newton import LevenbergMarquardt

_SPREAD_ROWS, _WORST_ROWS = 120, 30
_GUESSES_A_PARAMETER, _MOST_GUESSED_NUMBERS, _GUESSES_AT_ONCE = 300, 16_000, 200
_FOLLOWED, _FINALISTS, _MOST_ROUNDS = 12, 3, 6
_TIE = 1e-6
"""Losses that differ by less than this share are equal."""

Score: TypeAlias = Callable[[Projection, Array], Array]
"""Ranks positions, one a column, by their losses on some rows."""


def best_parameters(objective: Objective, near: Point | None = None) -> Array:
    """Return the best fit that is found, to a few digits.

    Of equally good fits it is the one that `near` leads to, or else the one with the fewest
    negative parameters.
    """
    found, some = _lowest(objective), objective.thinned(2000)
    if near is not None:
        end = refined(objective, np.array(near), 60)[0]
        if objective.f(end) <= objective.f(found) * (1 + _TIE) + 1e-20 * objective.baseline:
            return end
    if objective.bounds is None or refined(some, found, 300)[1]:
        return found
    # If bounds exclude its best fit, a decay may run off toward a straight line, which is no
    # minimum. Then start from the fit without bounds, projected onto them.
    end, at_rest = refined(some, _lowest(objective.plain()), 300)
    return end if at_rest and some.f(end) < some.constant_loss * (1 - _TIE) else found


@np.errstate(all="ignore")
def robust_parameters(objective: Objective, near: Point | None = None) -> Array:
    """Return the best fit under Huber's loss, from searches by plain and reweighted squares."""
    around_median = objective.as_squares(np.full(objective.y.size, np.median(objective.y)))
    starts = [best_parameters(on, near) for on in (around_median, objective.as_squares())]
    return best_descent(objective.thinned(2000), starts, 100)[0]


def best_descent(objective: Objective, starts: list[Array], most_steps: int) -> tuple[Array, bool]:
    """Run `refined` from each start, and return the lowest end. True minima are preferred."""
    ends = [refined(objective, p, most_steps) for p in starts]
    if len(ends) > 1:
        ends = [(p, True) for p, at_rest in ends if at_rest and place_of(objective, p)] or ends
    losses = np.nan_to_num([objective.f(p) for p, _ in ends], nan=np.inf)
    return ends[int(np.argmax(losses * (1 - _TIE) <= losses.min()))]


@np.errstate(all="ignore")
def _lowest(objective: Objective) -> Array:
    """Search in rounds, each guided by the residuals of the best fit so far.

    A round draws guesses, follows the best of them downhill on a sample of the rows, and judges
    the finalists on all rows.
    """
    output, guesses, whole = objective.output, Guesses(objective), Projection(objective)
    n, nonlinear = output.parameters, output.parameters - len(output.amplitudes)
    count = min(_GUESSES_A_PARAMETER * nonlinear, _MOST_GUESSED_NUMBERS // n)
    exact = _rounding(objective)

    def score(rows: Projection, p: Array) -> Array:
        # An alias fits evenly spaced rows exactly as well, and nearly even ones nearly so.
        return (rows.f(p) + exact) * np.where(guesses.is_alias(p), 2, 1)

    best, least, fruitless = objective.projected(np.ones(n)), math.inf, 0
    residuals = objective.y - np.sort(objective.y)[objective.y.size // 2]
    for _ in range(_MOST_ROUNDS):
        drawn = objective.projected(
            guesses.draw(count, residuals, best if least < math.inf else None)
        )
        fruitless += 1
        for finalist in _finalists(Projection(_sample(objective, residuals)), score, drawn, best).T:
            if (loss := score(whole, finalist[:, None])[0]) < least * (1 - _TIE):
                fruitless = 0 if loss < 0.98 * least else fruitless
                best, least = finalist, loss
        if least < math.inf:
            # With more nonlinear parameters, a round is more likely to miss a better fit.
            if fruitless >= min(2, nonlinear // 2):
                break
            residuals = objective.y - objective.outputs(whole.solved(best[:, None])[0][:, 0])
    if least == math.inf:
        return best
    return _plainest(objective, guesses, _descended(whole, best[:, None], 40)[:, 0])


@np.errstate(all="ignore")
def mirror_images(objective: Objective, best: Array) -> Array:
    """Return fits as good as `best`, one a column, such as those with two terms exchanged."""
    some = objective.thinned(200)
    projection, drawn = Projection(some), Guesses(some).draw(1000, some.y - some.y.mean())
    followed = np.column_stack([best, drawn[:, _best_distinct(projection.f(drawn), 40)]])
    ends, losses = projection.solved(_descended(projection, followed, 40))
    return ends[:, np.abs(losses - losses[0]) <= 1e-3 * losses[0] + _rounding(some)]


def _rounding(objective: Objective) -> float:
    """Return the sum of squares below which two fits are both exact."""
    return 1e-20 * objective.baseline / objective.share


def _sample(objective: Objective, residuals: Array) -> Objective:
    """Take rows from all over the table, and the worst fitted, where a narrow peak may hide."""
    if residuals.size <= _SPREAD_ROWS + _WORST_ROWS:
        return objective
    rows = (spread(_SPREAD_ROWS, 1)[:, 0] * residuals.size).astype(int)
    worst = np.argpartition(np.abs(residuals), -_WORST_ROWS)[-_WORST_ROWS:]
    return objective.on_rows(np.concatenate([rows, worst]))


def _finalists(sample: Projection, score: Score, drawn: Array, first: Array) -> Array:
    """Follow `first` and the best guesses downhill, and return the best ends."""
    parts = np.array_split(drawn, 1 + drawn.shape[1] // _GUESSES_AT_ONCE, axis=1)
    scores = np.concatenate([score(sample, part) for part in parts])
    followed = np.column_stack([first, drawn[:, _best_distinct(scores, _FOLLOWED)]])
    ends = _descended(sample, followed, 8)
    return _descended(sample, ends[:, _best_distinct(score(sample, ends), _FINALISTS)], 30)


def _best_distinct(losses: Array, count: int) -> Counts:
    """Return the indices of the least losses, counting equal ones once: they are one fit."""
    return np.asarray(np.unique(np.round(np.log(losses), 3), return_index=True)[1][:count])


def _descended(projection: Projection, p: Array, most_steps: int) -> Array:
    """Take Levenberg-Marquardt steps until no loss falls any more."""
    method = LevenbergMarquardt()
    state, losses = method.init(p), projection.f(p)
    for k in range(1, most_steps + 1):
        p, state = method.step(projection, p, state, k)
        before, losses = losses, projection.f(p)
        if not np.any((losses < before * (1 - _TIE)) | (state.ratio < 0.25) & (losses < np.inf)):
            break
    return p


def _plainest(objective: Objective, guesses: Guesses, p: Array) -> Array:
    """Of the mirror images of a fit, return one with few negative numbers and a small phase."""
    projection = Projection(objective.thinned(_SPREAD_ROWS))
    phases = list(guesses.phases)
    signed = [i for i in range(len(p)) if i not in phases]
    flippable = [i for i in range(len(p)) if i not in objective.output.amplitudes][:8]
    flips = [chosen for size in range(3) for chosen in itertools.combinations(flippable, size)]
    for _ in range(len(p)):
        images = []
        for flipped, shifted in itertools.product(flips, [None, *phases]):
            image = p.copy()
            image[list(flipped)] *= -1
            for i, argument in guesses.phases.items():
                image[i] = _nearest_phase(objective, argument, image, i, half_turn=i == shifted)
            images.append(objective.projected(image))
        solved, losses = projection.solved(np.column_stack([*images, p]))
        ties = np.abs(losses - losses[-1]) <= _TIE * losses[-1] + _rounding(objective)
        negatives = np.where(ties, np.sum(solved[signed] < 0, axis=0), np.inf)
        p = np.array([*images, p])[np.argmin(negatives)]
        if negatives.min() == negatives[-1]:
            break
    return Projection(objective).solved(p[:, None])[0][:, 0]


def _nearest_phase(
    objective: Objective, argument: Tape, p: Array, i: int, half_turn: bool
) -> float:
    """Move parameter i by whole periods of a sine: to near 0, or into the data if it shifts x."""
    row = [x[0] for x in objective.features]
    step = np.eye(len(p))[i] * max(abs(p[i]), 1)
    now, then = (argument.on([*at, *row])[0] for at in (p, p + step))
    period = 2 * math.pi * step[i] / abs(then - now)
    value = p[i] + half_turn * period / 2
    is_angle = math.isclose(period, 2 * math.pi, rel_tol=1e-6)
    center = 0 if is_angle else objective.features[0].min() + period / 2
    return float(value - period * np.round((value - center) / period))


_TRIAL_ROWS, _TRIAL_STEPS = 2000, 30
_RUN_OFF = 1e100
"""A map around a start this far out could not be drawn."""


@np.errstate(all="ignore")
def proposed_start(objective: Objective, best: Array) -> Array:
    """Return a start with few digits, from which Levenberg-Marquardt finds `best`."""
    some = objective.thinned(_TRIAL_ROWS)
    goal = refined(some, best, _TRIAL_STEPS)[0]
    if np.abs(best).max() > _RUN_OFF and not place_of(some, goal):
        return objective.projected(np.ones(len(best)))
    units = _units(some, best)
    is_open = uncertainty(some, goal).undetermined
    for start in map(objective.projected, _rough_to_fine(some, best, units)):
        end = refined(some, start, _TRIAL_STEPS)[0]
        is_low = some.f(end) <= some.f(goal) * (1 + 1e-4) + 1e-12 * some.baseline
        if is_low and np.all(is_open | (np.abs(end - goal) <= 1e-2 * (np.abs(goal) + units))):
            return start
    return best


def _units(objective: Objective, p: Array) -> Array:
    """Return the change of each parameter that moves the model by about the spread of y."""
    slopes = column_norms(objective.reduced(p)[1]) / np.sqrt(objective.share)
    compensated = column_norms(Projection(objective).linearized(p[:, None])[1][..., 0])
    slopes = np.where(compensated > 0, compensated, slopes)
    return np.asarray(np.sqrt(2 * objective.baseline / objective.share) / slopes)


def _rough_to_fine(objective: Objective, best: Array, units: Array) -> Iterator[Array]:
    if np.all(np.abs(best - 1) < 1000 * units):
        yield np.ones(len(best))
    linear = list(objective.output.amplitudes)
    for share in (1, 0.1, 0.01, 0.001):
        start = _rounded(best, share * units)
        solved = Projection(objective).solved(start[:, None])[0][:, 0]
        start[linear] = _rounded(solved, share * _units(objective, solved))[linear]
        yield start


def _rounded(values: Array, errors: Array) -> Array:
    """Round each value as far as its allowed error permits, but keep one digit."""
    places = -np.floor(np.log10(np.fmin(errors, np.abs(values))))
    pairs = zip(values.tolist(), np.nan_to_num(places, posinf=0, neginf=0), strict=True)
    # Python's round overflows on the greatest floats, where a parameter that ran off may lie.
    return np.array([round(v, int(digits)) if abs(v) < 1e300 else v for v, digits in pairs])
