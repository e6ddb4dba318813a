"""The model at a run's end, among its data."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from thalweg.basics.arrays import Array
from thalweg.engine.trajectory import Trajectory
from thalweg.pictures.figures import style
from thalweg.pictures.model import CLASS_COLORS, CLASS_MARKERS, Diagram, ground

_DATA = "thalweg-data"


def draw_model(run: Trajectory, ax: Axes, color: Any) -> Line2D:
    """Draw a ball's model. The first on an Axes also draws the data, and residuals or surface."""
    diagram, p = Diagram(run.land), run.path[-1]
    is_first = not any(line.get_gid() == _DATA for line in ax.lines)
    if is_first:
        _draw_frame(diagram, ax, style.title_of(run.land))

    if is_first and diagram.bars is not None:
        # Observed values run across a parity plot, and so do their bars.
        is_curve = diagram.kind == "curve"
        heights = diagram.up if is_curve else _clipped(diagram, diagram.predicted(p))
        bars: dict[str, Any] = {"yerr" if is_curve else "xerr": diagram.bars}
        ink = style.INKS[style.theme_of(ax)]
        ax.errorbar(diagram.across, heights, fmt="none", ecolor=ink, lw=0.8, capsize=2, **bars)
    if diagram.kind == "surface":
        odds = diagram.odds(p)
        if is_first:
            pixels = ground(odds, style.theme_of(ax), 512)
            ax.imshow(pixels, extent=diagram.extent, aspect="auto", interpolation="bilinear")
            wrong, ink = diagram.wrong(p), style.INKS[style.theme_of(ax)]
            ax.plot(diagram.across[wrong], diagram.up[wrong], "o", ms=9, mfc="none", mec=ink)
        return ax.plot(*diagram.boundary(odds).T, zorder=3)[0]
    predicted = _clipped(diagram, diagram.predicted(p))
    if is_first and not (diagram.kind == "parity" and diagram.model.classifies):
        ax.vlines(diagram.across, diagram.up, predicted, color=color, alpha=0.35, linewidth=0.7)
    if diagram.kind == "curve":
        x, y = diagram.curve(p).T
        return ax.plot(x, _clipped(diagram, y), zorder=3)[0]
    held, dots = diagram.is_held_out, dict[str, Any](linestyle="", marker="o", ms=3.5)
    if held.any():
        ax.plot(diagram.across[held], predicted[held], color=color, mfc="none", **dots)
    return ax.plot(diagram.across[~held], predicted[~held], **dots)[0]


def _clipped(diagram: Diagram, heights: Array) -> Array:
    """Clip heights far outside the frame, on which Matplotlib would overflow."""
    bottom, top = diagram.extent[2:]
    return np.clip(heights, bottom - 1e4 * (top - bottom), top + 1e4 * (top - bottom))


def _draw_frame(diagram: Diagram, ax: Axes, title: str) -> None:
    model, theme = diagram.model, style.theme_of(ax)
    ax.set(xlim=diagram.extent[:2], ylim=diagram.extent[2:])
    style.name_axes(ax, title, *diagram.axes)
    notes = [
        "Hollow points are held out." if model.held_out else "",
        diagram.plane,
        diagram.thinning,
    ]
    if any(notes):
        style.add_caption(ax, textwrap.fill(" ".join(filter(None, notes)), 90))
    if diagram.kind != "surface":
        style.chart_frame(ax)
    if diagram.class_axis is not None:
        names = [style.verbatim(name) for name in model.classes]
        (ax.xaxis, ax.yaxis)[diagram.class_axis].set_ticks(range(len(names)), names)
    if diagram.kind == "parity":
        guide = (0.5, 0.5) if model.classifies else diagram.extent[:2]
        ax.plot(diagram.extent[:2], guide, "--", color=style.INKS[theme], lw=0.8, gid=_DATA)
        return
    groups: list[Any] = [(np.ones_like(diagram.is_held_out), (0,), style.INKS[theme], "")]
    if model.classifies:
        groups = [
            (diagram.shown.y == y, CLASS_MARKERS[y], CLASS_COLORS[theme][y], name)
            for y, name in enumerate(model.classes)
        ]
    for rows, marker, color, name in groups:
        for is_held in (False, True):
            some = rows & (diagram.is_held_out == is_held)
            [dots] = ax.plot(diagram.across[some], diagram.up[some], "o", color=color, gid=_DATA)
            dots.set(ms=3.5, mew=0.8, mfc="none" if is_held else color)
            if marker[0]:
                dots.set(marker=marker, ms=5 + 1.5 * marker[1])
            if name and not is_held:
                dots.set_label(style.verbatim(f"{model.target.name}: {name}"))
