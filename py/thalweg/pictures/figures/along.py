"""f along a constraint's curve, with its minima and maxima."""

import textwrap

import numpy as np
from matplotlib.axes import Axes

from thalweg.engine.trajectory import Trajectory
from thalweg.pictures.along import along
from thalweg.pictures.figures import style
from thalweg.pictures.window import Window


def plot_along(run: Trajectory, ax: Axes | None) -> Axes:
    """Draw the line, letter its extrema, and list their numbers beneath it."""
    found = along(run.land, Window.of(run.land))
    ax = style.axes_for(ax, (6.4, 4.4 + 0.16 * len(found.extrema)))
    ink, notes = style.INKS[style.theme_of(ax)], []
    ax.plot(*found.line[:, :2].T, color=ink, alpha=0.7, linewidth=1.6)
    for each, (letter, kind, *numbers) in zip(found.extrema, found.rows(), strict=True):
        at, lift = (each.length, each.value), 10 if kind == "maximum" else -11
        fill = ink if np.allclose(each.point, run.end, 0, 1e-3 * run.land.half_width) else "none"
        ax.plot(*at, marker="o", ms=7, color=ink, mfc=fill)
        ax.annotate(letter, at, (0, lift), textcoords="offset points", ha="center", va="center")
        ax.texts[-1].set(color=ink, fontweight="bold")
        notes.append("{}: {} at {}, f = {}, λ = {}".format(letter, kind, *numbers))
    ax.set(ylim=found.limits)
    style.name_axes(ax, style.title_of(run.land), "length along the curve", "f")
    style.add_caption(ax, "\n".join([*notes, textwrap.fill(found.caption, 72)]))
    style.chart_frame(ax)
    return ax
