"""Where a ball should start on a model that is not linear in its parameters."""

from collections.abc import Iterator

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.least_squares import column_norms
from thalweg.fitting.best_fit import place_of, refined
from thalweg.fitting.objective import Objective
from thalweg.fitting.projection import Projection
from thalweg.fitting.uncertainty import uncertainty

_TRIAL_ROWS, _TRIAL_STEPS = 2000, 30
_RUN_OFF = 1e100
"""A map around a start this far out could not be drawn."""


@np.errstate(all="ignore")
def proposed_start(objective: Objective, best: Array) -> Array:
    """Return round numbers, as rough as may be, from which Levenberg-Marquardt finds `best`."""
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
