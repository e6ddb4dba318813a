"""A run, as a path on the map or as a chart over its steps."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from thalweg.analysis import captions
from thalweg.analysis.evidence import goes_below
from thalweg.basics.arrays import Array
from thalweg.basics.inputs import one_of, whole_number
from thalweg.basics.words import terms
from thalweg.engine.trajectory import Trajectory
from thalweg.pictures.colors import BALL_COLORS
from thalweg.pictures.figures import style
from thalweg.pictures.figures.map import Variables, place
from thalweg.pictures.figures.model import draw_model
from thalweg.pictures.figures.modes import plot_modes

KINDS = ("map", "loss", "distance", "gradient", "step", "modes", "model")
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
    **line: Any,
) -> Axes:
    """Draw a run, beside any that the Axes already shows."""
    one_of("kind", kind, KINDS)
    if kind == "modes":
        return plot_modes(run, ax)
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
        trail = _draw_chart(run, ax, kind) if points is None else _draw_path(points, ax)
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


def _draw_chart(run: Trajectory, ax: Axes, kind: str) -> Line2D:
    with np.errstate(all="ignore"):
        label, values = _quantity(run, kind)
    values = _drawable(values)
    if np.isnan(run.land.lowest) and kind == "loss" and "f" in (label, ax.get_ylabel()):
        label = "f"  # Once any run on it is below 0, the chart cannot be logarithmic.
        ax.set(yscale="linear", ylabel="f" if ax.get_ylabel() == "loss" else ax.get_ylabel())
    logarithmic = label != "f" and np.any(values > 0)
    shown = np.where(values > 0, values, np.nan) if logarithmic else values
    [line] = ax.plot(shown, marker="o" if run.steps <= _DOTTED_STEPS else "", ms=3, mew=0)
    if logarithmic:
        ax.set_yscale("log")
    style.name_axes(ax, style.title_of(run.land), "step", label)
    style.chart_frame(ax)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return line


def _quantity(run: Trajectory, kind: str) -> tuple[str, Array]:
    land = run.land
    if kind == "distance":
        return f"distance to the nearest {terms(land.sign).minimum}", run.distance
    if kind == "gradient":
        return "projected ‖g‖" if land.region else "‖g‖", run.slope
    if kind == "step":
        return "distance moved", run.step_length
    if land.trains or land.known.separable:  # No minimum is known to measure from.
        return "loss", run.loss
    bottoms = run.minima.isolated + run.minima.floors + land.known.floors
    if np.isnan(land.lowest):
        # Runs on one chart must show the same quantity, whether or not each found a minimum.
        return "loss" if np.all(run.loss[np.isfinite(run.loss)] >= 0) else "f", run.loss
    heights = np.asarray(land.height(run.path.T))
    if bottoms and not land.known.lists_every_minimum:  # The run may have found a lower one.
        heights = heights - np.min(land.height(np.transpose(bottoms)))
    # By the landscape where it can tell, so that runs on one chart show the same quantity.
    is_bottomless = not land.known.has_bottom if land.minima else not (bottoms or land.lowest == 0)
    if is_bottomless or goes_below(land, heights):
        return "f", land.sign * run.loss
    label = "loss above the minimum" if land.sign > 0 else "f below the maximum"
    return label, heights
