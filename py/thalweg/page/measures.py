"""What the page can afford to measure, where f is a pass over data or a visitor's code."""

import math
from collections.abc import Callable, Generator

import numpy as np

from thalweg.basics.arrays import Array, Counts, Real
from thalweg.problems import Landscape

_WORK_PER_PAUSE = 1e6
_LOSS_WORK = 4e7
"""What may be spent on the first steps, all of which are measured, in rows times variables."""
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


def shows(land: Landscape, picture: str) -> bool:
    """Tell whether a picture can be afforded. Those not listed keep to a budget of their own."""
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
    """One quantity. No step is measured twice, and one that is passed over has NaN."""

    def __init__(self, land: Landscape, evaluate: Callable[[Array], Real], work: float) -> None:
        self._evaluate, self._known = evaluate, dict[int, float]()
        each = land.work or land.rows * len(land.names)
        self._dense = max(_FEWEST, int(work / each))
        self._batch = math.ceil(_WORK_PER_PAUSE / each)

    def along(self, path: Array) -> Generator[None, None, Array]:
        """Give a value for each row of the path, with pauses."""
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
    """Give those that are costly on this landscape, by their names in a run's description.

    A step on every row has measured the loss and the slope already. Beside the step of a
    mini-batch they are dear, and get a budget.
    """
    found, budget = {}, _LOSS_WORK if batch else 1e18
    if land.seconds_a_value:  # A method may have taken no gradient, and few are remembered.
        found["loss"] = Measure(land, land.f, budget)
        found["slope"] = Measure(land, land.slope, _SLOPE_WORK)
    elif land.work:
        found["loss"] = Measure(land, land.f, budget)
        found["slope"] = Measure(land, land.slope, budget / 10)
    if land.predictor and land.predictor.held_out_loss:
        found["heldOut"] = Measure(land, land.predictor.held_out_loss, budget)
    return found
