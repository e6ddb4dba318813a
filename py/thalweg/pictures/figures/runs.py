"""A run, as a path on the map or as a chart over its steps."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from thalweg.analysis import captions
from thalweg.analysis.evidence import goes_below
from thalweg.analysis.series import Series, above_the_minimum, counted_along, scale_of, series_of
from thalweg.basics.arrays import Array
from thalweg.basics.inputs import one_of, whole_number
from thalweg.engine.trajectory import Trajectory
from thalweg.pictures.colors import BALL_COLORS
from thalweg.pictures.figures import style
from thalweg.pictures.figures.along import plot_along
from thalweg.pictures.figures.map import Variables, place
from thalweg.pictures.figures.model import draw_model
from thalweg.pictures.figures.modes import plot_modes

KINDS = (
    "map",
    "along",
    "loss",
    "best",
    "distance",
    "gradient",
    "step",
    "weights",
    "modes",
    "model",
)
_SERIES = {"loss": "height", "gradient": "slope"}
"""The names in `series_of` of the kinds that have another name there."""
_MOST_NAMED = 12
_DOTTED_STEPS = 60
_BALL = "thalweg-ball-"
_LARGEST = 1e150
"""Matplotlib's own arithmetic overflows on numbers much beyond this."""


def plot_run(
    run: Trajectory,
    ax: Axes | None,
    kind: str,
    number: int | None,
    variables: Variables,
    count: str = "steps",
    **line: Any,
) -> Axes:
    """Draw a run, beside any that the Axes already shows."""
    if kind not in KINDS:
        own = [name for name in series_of(run) if name not in {*KINDS, *_SERIES.values()}]
        one_of("kind", kind, [*KINDS, *own])
    if kind == "modes":
        return plot_modes(run, ax)
    if kind == "along":
        return plot_along(run, ax)
    is_square = kind == "map" and len(run.start) > 1
    ax = style.axes_for(ax, (5.6, 5.6) if is_square else (6.4, 4))
    if number is None:
        gids = (drawn.get_gid() or "" for drawn in ax.lines)
        taken = [int(gid.removeprefix(_BALL)) for gid in gids if gid.startswith(_BALL)]
        number = max(taken, default=0) + 1
    number = whole_number("number", number, 1, 10_000)
    colors = BALL_COLORS[style.theme_of(ax)]
    color = colors[(number - 1) % len(colors)]

    points = _drawable(place(run, ax, number, variables)) if kind == "map" else None
    if kind == "model":
        trail = draw_model(run, ax, line.get("color", color))
    else:
        trail = (
            _draw_path(points, ax)
            if points is not None
            else _draw_chart(run, ax, kind, count, line.get("color", color))
        )
    words = ": ".join(filter(None, [f"{number}. {run.name}", captions.run_line(run)]))
    trail.set(color=color, linewidth=1.2, label=style.verbatim(words))
    trail.set(**line)
    trail.set_gid(f"{_BALL}{number}")
    if points is not None:
        _draw_markers(run, points, ax, trail, number)
    style.show_legend(ax, _emptiest_corner(ax) if kind == "map" else "best")
    return ax


def _drawable(values: Array) -> Array:
    return np.where(np.abs(values) < _LARGEST, values, np.nan)


def _emptiest_corner(ax: Axes) -> str:
    """Place the legend. Matplotlib's own choice would dodge the contours, and hide the paths."""
    trails = [line for line in ax.lines if (line.get_gid() or "").startswith(_BALL)]
    x, y = ax.transLimits.transform(np.concatenate([line.get_xydata() for line in trails])).T
    rows = {"upper": np.abs(y - 0.88) < 0.12, "lower": np.abs(y - 0.12) < 0.12}
    sides = {"left": np.abs(x - 0.3) < 0.3, "right": np.abs(x - 0.7) < 0.3}
    hidden = {f"{row} {side}": np.sum(rows[row] & sides[side]) for row in rows for side in sides}
    return min(hidden, key=lambda corner: hidden[corner])


def _draw_path(points: Array, ax: Axes) -> Line2D:
    dotted = slice(1, _DOTTED_STEPS + 1)
    # A segment with both ends very far away would be drawn wherever rounding puts it.
    limits = np.array([ax.get_xlim(), ax.get_ylim()])
    near = np.pad((np.abs(points - limits[:, 0]) < 1e9 * np.ptp(limits, axis=1)).all(axis=1), 1)
    path = np.where((near[:-2] | near[1:-1] | near[2:])[:, None], points, np.nan)
    return ax.plot(*path.T, marker="o", ms=3, mew=0, markevery=dotted)[0]


def _draw_markers(run: Trajectory, path: Array, ax: Axes, trail: Line2D, number: int) -> None:
    """Ring the start, mark shifted Newton steps, and number the ball."""
    marks: dict[str, Any] = {"linestyle": "", "color": trail.get_color()}
    ax.plot(*path[0], marker="o", ms=7, mfc="none", **marks)
    ax.plot(*path[:-1][run.shifted[1:]].T, marker="D", ms=8, mfc="none", **marks)
    if np.isfinite(path[-1]).all():
        disc = {"boxstyle": "circle,pad=0.2", "fc": trail.get_color(), "ec": "white", "lw": 0.8}
        ink = "white" if style.theme_of(ax) == "light" else "black"
        text = ax.annotate(str(number), tuple(path[-1]), ha="center", va="center", bbox=disc)
        text.set(color=ink, fontsize=7, fontweight="bold", in_layout=False)


def _draw_chart(run: Trajectory, ax: Axes, kind: str, count: str, color: Any) -> Line2D:
    with np.errstate(all="ignore"):
        series = series_of(run, _loss(run) if kind in {"loss", "best"} else None)
        chosen = series[_SERIES.get(kind, kind)]
        values = _drawable(chosen.measure())
    across, heading = counted_along(run, count)
    style.name_axes(ax, style.title_of(run.land), heading, chosen.label)
    style.chart_frame(ax)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=across[-1] > 2, steps=[1, 2, 5, 10]))
    if values.ndim > 1:
        style.add_caption(ax, chosen.note)
        names = np.delete(run.land.names, chosen.omitted).tolist()
        return _draw_weights(names, ax, across, np.delete(values, chosen.omitted, axis=1), color)
    # Once any run on it needs a linear axis, the chart cannot be logarithmic.
    needs = {scale_of(chosen, values), *(getattr(drawn, "scale_needed", "") for drawn in ax.lines)}
    logarithmic = "log" in needs and "linear" not in needs and np.any(values > 0)
    shown = np.where(values > 0, values, np.nan) if logarithmic else values
    [line] = ax.plot(across, shown, marker="o" if run.steps <= _DOTTED_STEPS else "", ms=3, mew=0)
    vars(line).update(scale_needed=scale_of(chosen, values))
    if logarithmic:
        ax.set_yscale("log")
    elif "linear" in needs:
        ax.set_yscale("linear")
    if kind in {"loss", "best"}:
        with np.errstate(all="ignore"):
            typed = series_of(run, _as_typed(run))[_SERIES.get(kind, kind)]
            vars(line).update(quantity=chosen.label, as_typed=_drawable(typed.measure()))
        _show_one_quantity(ax, typed.label)
    return line


def _show_one_quantity(ax: Axes, label: str) -> None:
    """Once one run needs f itself, as when it goes below the minimum, show that for them all."""
    losses = [line for line in ax.lines if "quantity" in vars(line)]
    quantities = {vars(line)["quantity"] for line in losses}
    if label in quantities and len(quantities) > 1:
        for line in losses:
            line.set_ydata(vars(line)["as_typed"])
        ax.set(yscale="linear", ylabel=label)
        ax.relim()
        ax.autoscale_view()


def _draw_weights(names: list[str], ax: Axes, across: Array, path: Array, color: Any) -> Line2D:
    """Draw each variable. One that ends at 0 is gray, and ringed where it gets there to stay."""
    lines = ax.plot(across, path, color=color, linewidth=1.2)
    ink = style.INKS[style.theme_of(ax)]
    largest = np.argsort(-np.abs(path[-1]))[:_MOST_NAMED]
    for i, (line, values) in enumerate(zip(lines, path.T, strict=True)):
        if values[-1] == 0:
            line.set(color="gray", linewidth=0.8)
            first = np.flatnonzero(values).max(initial=-1) + 1
            ax.plot(across[first], 0, marker="o", ms=5, mfc="none", color=ink, zorder=3)
        elif i in largest and np.isfinite(values[-1]):
            name, end = style.verbatim(names[i]), (across[-1], values[-1])
            ax.annotate(name, end, (3, 0), textcoords="offset points", va="center", size=7, c=ink)
    return ax.plot([], [])[0]  # It stands for them all in the legend.


def _as_typed(run: Trajectory) -> Series:
    return Series("", "f", lambda: run.land.sign * run.loss, "linear")


def _loss(run: Trajectory) -> Series:
    """Return the loss series: f above the lowest minimum if one is known, or else f itself."""
    land, as_typed = run.land, _as_typed(run)
    itself = Series("", "loss", lambda: run.loss, "log")
    if land.trains or land.known.separable:  # No minimum is known to measure from.
        return itself
    bottoms = run.minima.isolated + run.minima.floors + land.known.floors
    if np.isnan(land.lowest):
        # Runs on one chart must show the same quantity, whether or not each found a minimum.
        is_positive = np.all(run.loss[np.isfinite(run.loss)] >= 0)
        return itself if is_positive else as_typed
    heights = np.asarray(land.height(run.path.T))
    if bottoms and not land.known.lists_every_minimum:  # The run may have found a lower one.
        heights = heights - np.min(land.height(np.transpose(bottoms)))
    # By the landscape where it can tell, so that runs on one chart show the same quantity.
    is_bottomless = not land.known.has_bottom if land.minima else not (bottoms or land.lowest == 0)
    if is_bottomless or goes_below(land, heights):
        return as_typed
    return Series("", above_the_minimum(land.sign), lambda: heights, "log")
