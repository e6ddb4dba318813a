"""Limits on what the page computes, where evaluating f is costly: on data, or a visitor's code."""

import math
from collections.abc import Callable, Generator

import numpy as np

from thalweg.basics.arrays import Array, Counts, Real
from thalweg.problems import Landscape

_WORK_PER_PAUSE = 1e6
_LOSS_WORK = 4e7
"""The budget for measuring the loss at every one of the first steps, in rows × variables."""
_SLOPE_WORK = 1e8
_FEWEST = 27
_MOST_WORK = {
    "exact map": 60,
    "basins": 200,
    "strip": 200,
    "surface": 1000,
    "along": 1000,
    "curve": 10_000,
}
"""For each picture, the largest `Landscape.work` at which it is offered."""


def shows(land: Landscape, picture: str) -> bool:
    """Tell whether a picture is cheap enough to offer. Unlisted ones limit their own cost."""
    if land.general_constraints and picture in {"basins", "strip"}:
        return False  # The methods that can run move one ball at a time.
    if not land.vectorized:  # Basins would need every minimum, and a run from each pixel.
        return picture not in {"exact map", "basins", "strip"}
    return land.work <= _MOST_WORK.get(picture, math.inf)


def measured_steps(last: int, dense: int) -> Counts:
    """List every step below `dense`, then every third up to thrice that, and so on, and the last.

    An odd stride keeps both sides of a zigzag.
    """
    parts, stride = [np.arange(min(dense, last))], 3
    while dense < last:
        parts.append(np.arange(dense, min(3 * dense, last), stride))
        dense, stride = 3 * dense, 3 * stride
    return np.concatenate([*parts, [last]])


class Measure:
    """A costly quantity along a path, computed at a thinning sample of steps and cached."""

    def __init__(self, land: Landscape, evaluate: Callable[[Array], Real], work: float) -> None:
        self._evaluate, self._known = evaluate, dict[int, float]()
        each = land.work or land.rows * len(land.names)
        self._dense = max(_FEWEST, int(work / each))
        self._batch = math.ceil(_WORK_PER_PAUSE / each)

    def along(self, path: Array) -> Generator[None, None, Array]:
        """Return a value for each row of the path, NaN at skipped steps. Yields between batches."""
        steps = measured_steps(len(path) - 1, self._dense).tolist()
        new = [step for step in steps if step not in self._known]
        for first in range(0, len(new), self._batch):
            some = new[first : first + self._batch]
            with np.errstate(all="ignore"):
                self._known.update(zip(some, np.ravel(self._evaluate(path[some].T)), strict=True))
            yield None
        values = np.full(len(path), np.nan)
        values[steps] = [self._known[step] for step in steps]
        return values


def measures(land: Landscape, batch: int | None) -> dict[str, Measure]:
    """Return a `Measure` for each quantity that is costly here, by its name in a run's reply.

    A full-batch step has already computed the loss and the slope, so every step is measured. Beside
    a mini-batch step they are costly, so they get a budget.
    """
    found, budget = {}, _LOSS_WORK if batch else 1e18
    if land.seconds_a_value or land.work:
        # A visitor's function caches few gradients, and the method may have computed none.
        slope_budget = _SLOPE_WORK if land.seconds_a_value else budget / 10
        found["loss"] = Measure(land, land.f, budget)
        found["slope"] = Measure(land, land.slope, slope_budget)
    if land.predictor and land.predictor.held_out_loss:
        found["heldOut"] = Measure(land, land.predictor.held_out_loss, budget)
    return found
