"""Run every combination of some settings at once."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg.analysis.summaries import sweep_html
from thalweg.basics.arrays import Array, Counts
from thalweg.basics.controls import Number
from thalweg.basics.inputs import InputError, record, shown
from thalweg.engine.criteria import Criteria
from thalweg.engine.loop_reading import is_function, method_of
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Schedule
from thalweg.engine.sweep import STATUS_NAMES, Conditions, Outcomes, outcomes_of
from thalweg.optimizers import Optimizer
from thalweg.optimizers.protocol import controls_of, suggested
from thalweg.problems.base import Landscape, Position, checked_start

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_CELLS = 4_000_000


class Sweep(Outcomes):
    """A sweep's outcomes, in numbers and in pictures."""

    def plot(self, ax: "Axes | None" = None, by: str | None = None) -> "Axes":
        """Draw the tuning map of two swept settings, or the curve of one, and return the Axes.

        `by` is "steps" to settle or final "loss"; by default steps, if enough balls settle.
        """
        from thalweg.pictures.figures.sweeps import plot_sweep

        return plot_sweep(self, ax, by)

    def _repr_html_(self) -> str:
        return sweep_html(self)

    def __repr__(self) -> str:
        axes = " × ".join(f"{values.size} {name}" for name, values in self.axes.items())
        counts = ((name, int(np.sum(self.status == name))) for name in STATUS_NAMES)
        outcomes = ", ".join(f"{count:,} {name}" for name, count in counts if count)
        method = type(self.optimizer).__name__
        return f"<Sweep of {method} on {self.conditions.land!r}, {axes}: {outcomes}>"


def sweep(
    land: Landscape,
    method: type[Optimizer] | Callable[..., Iterator[Any]],
    *,
    start: Position | None = None,
    max_steps: int = 1000,
    noise: float = 0.0,
    seed: int = 0,
    stop: str = "distance",
    tolerance: float | None = None,
    fence: bool = True,
    batch: int | Sequence[int] | Counts | None = None,
    shuffle: bool = False,
    schedule: Schedule | None = None,
    **settings: Any,
) -> Sweep:
    """Run a method once for every combination of the settings that are given as lists.

    Each cell is the run that `descend` gives, whose other arguments these are. The axes come in the
    order of the method's fields, and then `batch` if that is a list. A setting that is left out
    takes its default, or else the value that the page suggests. Of several batch sizes, the least
    has `max_steps`, and the others as many steps as draw the same number of rows.
    """
    origin = checked_start(land, start)
    method = method_of(method) if is_function(method) else method
    if not (isinstance(method, type) and hasattr(method, "step")):
        raise InputError(
            f"The method must be a class, such as Momentum, or a loop, not {shown(method)}."
        )
    controls = controls_of(method)
    given = record(method.__name__, settings, controls)
    axes = {
        name: control.check(name, _axis(name, given.pop(name)))
        for name, control in controls.items()
        if isinstance(control, Number) and name in given and not np.isscalar(given[name])
    }
    size: Any = batch
    if not (batch is None or np.isscalar(batch)):
        if "batch" in controls:
            raise InputError("Rename the method's own setting batch, to sweep the batch size.")
        axes["batch"] = _axis("batch", batch)
        size = float(axes["batch"].min())
        for each in axes["batch"].tolist():
            Noise(batch=each).require_rows(land)
    if math.prod(values.size for values in axes.values()) > MOST_CELLS:
        raise InputError(f"A sweep can have at most {MOST_CELLS:,} cells. Give fewer values.")

    required = {n: value for n, value in suggested(method, land).items() if not hasattr(method, n)}
    criteria = Criteria(stop, tolerance, fence, max_steps)
    conditions = Conditions(land, origin, criteria, Noise(noise, seed, size, shuffle), schedule)
    return Sweep(**vars(outcomes_of(conditions, method(**required | given), axes)))


def _axis(name: str, values: Any) -> Array:
    try:
        axis = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        axis = np.empty(0)
    if axis.ndim != 1 or not axis.size:
        raise InputError(f"{name} must be a number or a flat list of numbers, not {shown(values)}.")
    return axis
