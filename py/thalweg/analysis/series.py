"""What can be charted of a run, one value a step. The page and `run.plot` both draw these."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from thalweg.analysis.standings import costs, rows_read
from thalweg.basics.arrays import Array
from thalweg.basics.inputs import one_of
from thalweg.basics.words import terms
from thalweg.engine.trajectory import Trajectory

Scale: TypeAlias = Literal["log", "linear", "either"]
"""The vertical scale that a line needs. A chart is "log" if one line needs it and all allow it."""

COUNTS = {"steps": "step", "evaluations": "evaluations", "rows": "rows read", "epochs": "epochs"}
"""What the horizontal axis can count, and its label."""

_FEWEST_WEIGHTS, _MOST_WEIGHTS = 3, 200
_RESERVED_NAMES = {
    *("height", "best", "distance", "slope", "violation", "step", "weights"),
    *("loss", "gradient", "map", "along", "modes", "model", "offsets", "curvature"),
}
"""The names of charts and figures, which a method's own number must not hide."""


class Series(NamedTuple):
    """One quantity that can be charted. Its values are computed only when it is drawn."""

    title: str
    """Its name in the page's menu, or "" if the page does not offer it."""
    label: str
    """Its name beside the axis."""
    measure: Callable[[], Array]
    """Returns one value per iterate, or one row of values per iterate."""
    scale: Scale | None = None
    """By default it follows from the values."""
    note: str = ""
    omitted: Sequence[int] = ()
    """In a chart with a line per variable, the indices of the variables that get none."""


def series_of(
    run: Trajectory, loss: Series | None = None, measured: Mapping[str, Array] = {}
) -> dict[str, Series]:
    """Return a run's series, keyed by the names that links use.

    `measured` may hold a precomputed "loss" and "slope", to use where the run's own are costly.
    """
    land = run.land
    loss = loss or _loss(run, measured)
    series = {
        "height": loss,
        "best": loss._replace(
            title="Best loss", label=f"best {loss.label}", measure=lambda: _best(run, loss)
        ),
        "distance": Series(
            "Distance" if land.minima else "",
            f"distance to the {terms(land.sign).minimum}",
            lambda: run.distance,
            "log",
        ),
        "slope": Series(
            "Gradient",
            f"{land.slope_kind or 'gradient norm '}‖g‖",
            lambda: measure_of(run, "slope", measured),
            "log",
        ),
        "violation": Series(
            "Violation" if land.is_constrained else "",
            "greatest violation of a constraint",
            lambda: run.violation,
            "log",
            "A ball that meets every constraint has no line here.",
        ),
        "step": Series("", "distance moved", lambda: run.step_length, "log"),
        "weights": _weights(run),
    }
    for name, values in run.numbers.items():
        label, mark = run.heading_of(name), " (own)" * (name in _RESERVED_NAMES)
        series[name + mark] = Series(label + mark, label, values.copy)
    return series


def measure_of(run: Trajectory, name: str, measured: Mapping[str, Array]) -> Array:
    """Return the "loss" or "slope" at each step, from `measured` if it is there."""
    return measured[name] if name in measured else np.asarray(getattr(run, name))


def scale_of(series: Series, values: Array) -> Scale:
    """Choose a log or a linear scale. Values within a factor of three do not need a log scale."""
    finite = values[np.isfinite(values)]
    if series.scale or not finite.any():
        return series.scale or "either"
    if finite.min() < -1e-9 * finite.max():  # Less than this is a zero, rounded.
        return "linear"
    return "log" if finite.max() > 3 * finite.min() else "either"


def best_so_far(run: Trajectory, loss: Array) -> Array:
    """Return the least loss up to each step. A point that breaks a constraint does not count."""
    with np.errstate(all="ignore"):
        points = run.path[: len(loss)].T
        counts = run.land.violation(points) == 0 if run.may_violate else run.land.allows(points)
        return np.fmin.accumulate(np.where(counts, loss, np.nan))


def _best(run: Trajectory, loss: Series) -> Array:
    sign = run.land.sign if loss.label == "f" else 1
    return sign * best_so_far(run, sign * loss.measure())


def _loss(run: Trajectory, measured: Mapping[str, Array]) -> Series:
    """Return the series of the loss above the minimum or, in three cases, of the loss itself.

    These are: no minimum is known; the held-out loss shares the chart; or the iterates may break
    constraints, where f can be below its minimum.
    """
    land = run.land
    if land.general_constraints or not land.known.has_bottom or "heldOut" in measured:
        label = "loss" if land.sign > 0 else "f"
        # An infeasible point with f near 0 would flatten the rest of a log chart.
        scale: Scale | None = "linear" if land.general_constraints else None
        return Series("Loss", label, lambda: land.sign * measure_of(run, "loss", measured), scale)

    def heights() -> Array:
        if "loss" in measured:
            return measured["loss"] - land.lowest
        return np.asarray(land.height(run.path.T))

    return Series("Loss", above_the_minimum(land.sign), heights, "log")


def above_the_minimum(sign: int) -> str:
    """Label a loss that is measured from its best value."""
    return "loss above the minimum" if sign > 0 else "f below the maximum"


def _weights(run: Trajectory) -> Series:
    """Return the series of all variables. Under L1, a large unpenalized intercept is left out."""
    land, at = run.land, getattr(run.land, "intercept", None)
    omitted = [at] if at is not None and land.sparse.any() and not land.sparse[at] else []
    count, zeros = len(land.names), int(np.sum(np.delete(run.path[-1], omitted) == 0))
    noun = "weight" if land.rows else "variable"
    title = f"{noun.capitalize()}s" if _FEWEST_WEIGHTS <= count <= _MOST_WEIGHTS else ""
    ends = f"{zeros} end" if zeros > 1 else "One ends" if zeros else "None ends"
    note = f"{ends} at exactly 0{' (gray)' * bool(zeros)}."
    note += " Intercept not shown." * len(omitted)
    return Series(title, f"each {noun}", lambda: run.path, "linear", note, omitted)


def counts_of(run: Trajectory) -> dict[str, Array]:
    """Return a run's cumulative cost at each step, in each of the `COUNTS` that applies to it."""
    counts = {"steps": np.arange(run.steps + 1.0)}
    if run.evaluations:  # A recorded path does not show what it cost.
        counts["evaluations"] = costs(run)[: run.steps + 1]
        if run.land.rows:
            counts["rows"] = rows_read(run)[: run.steps + 1]
            counts["epochs"] = counts["rows"] / run.land.rows
    return counts


def counted_along(run: Trajectory, count: str) -> tuple[Array, str]:
    """Return the horizontal axis's values and label, or refuse a count that the run lacks."""
    counts = counts_of(run)
    return counts[one_of("count", count, counts)], COUNTS[count]
