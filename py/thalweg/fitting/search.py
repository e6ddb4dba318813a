"""The search for the best fit of a model that is not linear in its parameters."""

import itertools
import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from thalweg.basics.arrays import Array, Counts, spread
from thalweg.fitting.guesses import Guesses
from thalweg.fitting.objective import Objective
from thalweg.fitting.projection import Projection
from thalweg.formulas.tape import Tape
from thalweg.optimizers.gauss_newton import LevenbergMarquardt

_SPREAD_ROWS, _WORST_ROWS = 120, 30
_GUESSES_A_PARAMETER, _MOST_GUESSED_NUMBERS, _GUESSES_AT_ONCE = 300, 16_000, 200
_FOLLOWED, _FINALISTS, _MOST_ROUNDS = 12, 3, 6
_TIE = 1e-6
"""Losses that differ by less than this share are equal."""

Score: TypeAlias = Callable[[Projection, Array], Array]
"""Ranks positions, one a column, by their losses on some rows."""


@np.errstate(all="ignore")
def best_parameters(objective: Objective) -> Array:
    """Return the best fit that is found, to a few digits. Of equal fits it is the plainest.

    Each round draws guesses, follows the best of them downhill on a sample of the rows, and
    judges the finalists on all rows. The next round aims at what the best so far leaves over.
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
    """Index the least losses. Equal ones are the same fit, or differ in terms that are off."""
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
            images.append(image)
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
