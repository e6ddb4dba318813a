"""The map: relief, contours and landmarks."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from thalweg.pictures.contour_labels import labels
from thalweg.pictures.contours import contours
from thalweg.pictures.figures.style import INKS, name_axes, theme_of
from thalweg.pictures.region import VEILS, Outline, outline
from thalweg.pictures.relief import relief
from thalweg.pictures.window import Window
from thalweg.problems import Landscape

_PIXELS = 800


def draw_map(land: Landscape, ax: Axes, title: str) -> None:
    """Draw the map of a landscape of two variables."""
    window, theme = Window.of(land), theme_of(ax)
    (x, y), half, ink = land.center, land.half_width, INKS[theme]
    extent = (x - half, x + half, y - half, y + half)
    pixels = relief(land, window, _PIXELS, theme)
    ax.imshow(pixels, extent=extent, origin="upper", aspect="equal")
    ax.plot(*contours(land, window).T, color=ink, alpha=0.26, linewidth=0.5)
    for text, right, up, angle in labels(land, window):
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
    drawn = ~np.isnan(region.ruled_out[:, 0])
    if drawn.any():
        codes = np.where(np.roll(drawn, 1), Path.LINETO, Path.MOVETO)
        rings, (color, opacity) = Path(region.ruled_out[drawn], codes[drawn]), VEILS[theme]
        ax.add_patch(PathPatch(rings, facecolor=color, alpha=opacity, linewidth=0, zorder=1.2))
    ax.plot(*region.edge.T, color=INKS[theme], alpha=0.85, linewidth=1.4)
