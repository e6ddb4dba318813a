"""What a path is drawn on: a curve, the map or a slice. The first ball on an Axes chooses it."""

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from thalweg.analysis.anatomy import ending_of
from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError
from thalweg.engine.trajectory import Trajectory
from thalweg.pictures.budget import TooSlowError
from thalweg.pictures.contours import contours, labels
from thalweg.pictures.curve import graph, heights
from thalweg.pictures.figures import style
from thalweg.pictures.figures.style import INKS, name_axes, theme_of
from thalweg.pictures.region import GOLD, VEILS, Outline, outline, ruled_out
from thalweg.pictures.relief import relief
from thalweg.pictures.slice import Slice, sampled, window_on
from thalweg.pictures.window import Window
from thalweg.problems import Landscape

Variables = tuple[str, str] | None

_PIXELS = 800


class _Stage(NamedTuple):
    landscape: object
    variables: Variables
    project: Callable[[Array], Array]


_stages: WeakKeyDictionary[Artist, _Stage] = WeakKeyDictionary()
"""What each Axes shows, keyed by one of its artists, so that clearing the Axes forgets it."""


def place(
    run: Trajectory, ax: Axes, number: int, variables: Variables, rivals: Sequence[Array] = ()
) -> Array:
    """Draw the landscape, unless an earlier ball has, and give the path's points on it.

    A function has no map of its own, so its window is chosen to show this path and the `rivals`.
    """
    land, n = run.land, len(run.land.names)
    if variables is not None and n <= 2:
        raise InputError("variables chooses a slice, which needs three variables or more.")
    identity = land.spec or (repr(land), land.center)
    stage = next((_stages[drawn] for drawn in ax.lines if drawn in _stages), None)
    if stage is None:
        paths = [run.path, *rivals]
        window = window_on(land, paths) if n <= 2 and land.seconds_a_value else None
        if n == 1:
            project = _draw_curve(run, ax, window)
        elif n == 2:
            if window:
                _draw_sampled(sampled(land, window), ax, "")
            else:
                draw_map(land, ax, style.title_of(land))
            project = np.asarray
        else:
            project = _draw_slice(run, ax, number, variables)
        if n > 1:
            _draw_ending(run, ax, project)
        stage = _stages[ax.lines[-1]] = _Stage(identity, variables, project)
    if stage.landscape != identity:
        raise InputError("This Axes shows another landscape. Give each landscape its own.")
    if variables not in (None, stage.variables):
        raise InputError("This Axes shows another slice. Give each slice its own.")
    return stage.project(run.path)


def _draw_ending(run: Trajectory, ax: Axes, project: Callable[[Array], Array]) -> None:
    """Draw ∇f against the constraints' gradients where the run ends, and any central path."""
    ink = INKS[theme_of(ax)]
    for shape in ending_of(run).shapes:
        points = project(shape.points)
        if shape.kind == "path":
            ax.plot(*points.T, color=ink, linewidth=1, linestyle="--", label=shape.label)
            continue
        (tail, tip), pen = points, {"arrowstyle": "-|>", "color": ink, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tip, tail, arrowprops=pen)
        side = "left" if tip[0] > tail[0] else "right"
        ax.annotate(
            shape.label, tip, color=ink, size=8, ha=side, va="top" if tip[1] < tail[1] else "bottom"
        )


def _draw_slice(
    run: Trajectory, ax: Axes, number: int, variables: Variables
) -> Callable[[Array], Array]:
    cut = Slice.of(run.land, run.path, variables)
    _draw_sampled(cut, ax, f"Ball {number}: {cut.caption}")
    return cut.project


def _draw_sampled(cut: Slice, ax: Axes, caption: str) -> None:
    """Draw a slice's map or, if f is too slow for one, bare axes and the reason."""
    title = style.title_of(cut.land)
    try:
        draw_map(cut, ax, title)
        note = cut.roughness
    except TooSlowError as error:
        (x, y), half, note = cut.center, cut.half_width, str(error)
        ax.plot([], [])
        ax.set(xlim=(x - half, x + half), ylim=(y - half, y + half), aspect="equal")
        name_axes(ax, title, *cut.axes)
    if text := f"{caption} {note}".strip():
        style.add_caption(ax, textwrap.fill(style.verbatim(text), 72))


def _draw_curve(run: Trajectory, ax: Axes, window: Window | None) -> Callable[[Array], Array]:
    land, ink = run.land, style.INKS[style.theme_of(ax)]
    left, right = window.center + window.half_width * np.r_[-1, 1] if window else _shown(land, run)
    curve = graph(land, left, right)
    ax.plot(curve.x, curve.y, color=ink, alpha=0.6, linewidth=1.6)
    ax.fill_between(curve.x, curve.y, curve.bottom, color=ink, alpha=0.06, linewidth=0)
    for ends in curve.undefined:
        ax.axvspan(*ends, facecolor="none", edgecolor=ink, alpha=0.2, hatch="//", linewidth=0)
    stretches, edges = ruled_out(land, left, right)
    for ends in stretches:
        ax.axvspan(*ends, color=ink, alpha=0.14, linewidth=0)
    for edge in edges:
        ax.axvline(edge, color=ink, alpha=0.85, linewidth=1.4)
    minima = np.ravel(run.minima.isolated)
    ax.plot(minima, heights(land, minima), "o", ms=12, color=ink, alpha=0.6, mfc="none")
    ax.set(xlim=(left, right), ylim=(curve.bottom, curve.top))
    style.name_axes(ax, style.title_of(land), land.axes[0], "f")
    style.chart_frame(ax)
    return lambda path: np.column_stack([path, heights(land, path[:, 0])])


def _shown(land: Landscape, run: Trajectory) -> tuple[float, float]:
    """Return the x range: the landscape's window, widened to the start and the minimum reached."""
    [middle], margin = land.center, land.half_width / 10
    shown = [*run.start, *(run.minimum or ())]
    return (
        min(middle - land.half_width, min(shown) - margin),
        max(middle + land.half_width, max(shown) + margin),
    )


def draw_map(land: Landscape, ax: Axes, title: str) -> None:
    """Draw the map of a landscape of two variables."""
    window, theme = Window.of(land), theme_of(ax)
    (x, y), half, ink = land.center, land.half_width, INKS[theme]
    extent = (x - half, x + half, y - half, y + half)
    pixels = relief(land, window, _PIXELS, theme)
    ax.imshow(pixels, extent=extent, origin="upper", aspect="equal")
    ax.plot(*contours(land, window).T, color=ink, alpha=0.26, linewidth=0.5)
    is_rough = isinstance(land, Slice) and land.roughness
    for text, right, up, angle in () if is_rough else labels(land, window):
        at, turn = (x + half * right, y + half * up), np.degrees(angle)
        # Under the paths, which Matplotlib draws at 2.
        style = {"color": ink, "size": 7, "zorder": 1.5, "clip_on": True}
        ax.text(*at, text, style, rotation=turn, ha="center", va="center")

    if region := outline(land, window):
        _draw_region(region, ax, theme)

    lowest = [at for at in land.minima if land.known.is_lowest(at)]
    for points, marker, size, color in (
        (lowest, "o", 12, "white"),
        ([at for at in land.minima if at not in lowest], "o", 4, "white"),
        ([*lowest, *land.known.floors], ".", 2, "white"),
        (land.known.saddles, "x", 6, ink),
    ):
        across, up = np.reshape(points, (-1, 2)).T
        ax.plot(across, up, linestyle="", marker=marker, ms=size, color=color, mfc="none")
    ax.set(xlim=extent[:2], ylim=extent[2:])
    ax.grid(False)
    name_axes(ax, title, *land.axes)


def _draw_region(region: Outline, ax: Axes, theme: str) -> None:
    ink, drawn = INKS[theme], ~np.isnan(region.ruled_out[:, 0])
    if drawn.any():
        codes = np.where(np.roll(drawn, 1), Path.LINETO, Path.MOVETO)
        rings, (color, opacity) = Path(region.ruled_out[drawn], codes[drawn]), VEILS[theme]
        ax.add_patch(PathPatch(rings, facecolor=color, alpha=opacity, linewidth=0, zorder=1.2))
    ax.plot(*region.borders.T, color=ink, alpha=0.4, linewidth=0.7)
    ax.plot(*region.touching.T, color=ink, alpha=0.5, linewidth=2.6)
    ax.plot(*region.touching.T, color=GOLD, linewidth=1.4)
    ax.plot(*region.edge.T, color=ink, alpha=0.85, linewidth=1.4)
    for text, x, y in region.names:
        ax.text(x, y, style.verbatim(text), color=ink, size=9, ha="center", va="bottom")
