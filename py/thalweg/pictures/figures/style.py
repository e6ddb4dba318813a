"""What all figures share. Styles are set on each artist, never in rcParams."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from thalweg.analysis import captions
from thalweg.basics.inputs import InputError, shown
from thalweg.basics.words import printable
from thalweg.pictures.figures.mathtext import mathtext
from thalweg.problems import Landscape

INKS = {"light": "#1c1c22", "dark": "#f4f4f0"}


def axes_for(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """Return `ax`, or a new Axes. Only a new one imports pyplot, which is needed to show it."""
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.figure(figsize=size, layout="constrained").add_subplot()
    if not isinstance(ax, Axes):
        raise InputError(
            f'ax must be a Matplotlib Axes, not {shown(ax)}. Name others: kind="loss".'
        )
    return ax


def theme_of(ax: Axes) -> str:
    """Choose the page's theme that suits the Axes' background."""
    *color, opacity = to_rgba(ax.get_facecolor())
    return "dark" if opacity and sum(color) < 1.2 else "light"


def verbatim(text: str) -> str:
    """Escape text so that Matplotlib does not read it as mathtext, even in a later legend."""
    return printable(text).replace("$", r"\$")


def title_of(land: Landscape) -> str:
    """Name a landscape in mathtext. A formula or a model is typeset, if it suits a title."""
    equation = land.typeset()
    return (equation and mathtext(equation)) or verbatim(captions.title(land))


def name_axes(ax: Axes, title: str, across: str, up: str) -> None:
    """Give the Axes a title, which is mathtext, and plain labels, unless it has them."""
    if not ax.get_title():
        ax.set_title(title, fontsize="medium", wrap=True)
    ax.set_xlabel(ax.get_xlabel() or verbatim(across))
    ax.set_ylabel(ax.get_ylabel() or verbatim(up))


def chart_frame(ax: Axes) -> None:
    """Give a line chart a faint grid and an open frame."""
    ax.grid(True, alpha=0.25, linewidth=0.6)
    ax.spines[["top", "right"]].set_visible(False)


def show_legend(ax: Axes, place: Any = "best") -> None:
    """List everything that has a label."""
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc=place, fontsize="small", framealpha=0.85, edgecolor="none")


def add_caption(ax: Axes, text: str) -> None:
    """Write small print below the horizontal axis's label."""
    below: dict[str, Any] = {"xycoords": ax.xaxis.label, "textcoords": "offset points", "va": "top"}
    ink = ax.xaxis.label.get_color()
    ax.annotate(text, (0.5, 0), (0, -5), ha="center", fontsize="small", color=ink, **below)
