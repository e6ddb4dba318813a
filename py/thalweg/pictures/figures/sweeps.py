"""A sweep, as the tuning map or as a curve."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.patheffects import withStroke

from thalweg.analysis import captions
from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError, one_of
from thalweg.basics.words import terms
from thalweg.engine.sweep import OUTCOMES, Outcomes
from thalweg.optimizers.protocol import controls_of
from thalweg.pictures.colors import BALL_COLORS
from thalweg.pictures.figures import style
from thalweg.pictures.tuning import UNFINISHED, Heat, best_coloring, guides, heat, heat_colors

_CURVE = "thalweg-curve-"


def plot_sweep(sweep: Outcomes, ax: Axes | None, by: str | None) -> Axes:
    """Draw a sweep over one or two settings, with what theory says about it."""
    sweep = _tidied(sweep)
    colored = heat(sweep, one_of("by", by or best_coloring(sweep), ("steps", "loss")))
    ax = style.axes_for(ax, (6.4, 4.8))
    controls = controls_of(type(sweep.optimizer))
    labels = {name: f"{c.label} {getattr(c, 'symbol', '')}" for name, c in controls.items()}
    names = [labels.get(name, "rows in a batch") for name in sweep.axes]
    scales = (ax.set_xscale, ax.set_yscale)
    for set_scale, values in zip(scales, sweep.axes.values(), strict=False):
        set_scale("log" if _is_logarithmic(values) else "linear")
    title = style.title_of(sweep.conditions.land)
    if len(names) == 2:
        style.name_axes(ax, f"{style.verbatim(_method(sweep))} · {title}", *names)
        _draw_map(sweep, colored, ax)
    else:
        style.name_axes(ax, title, names[0], colored.label)
        _draw_curve(sweep, colored, ax)
    # Large steps with little momentum fly off, so that corner of a map has the least to hide.
    style.show_legend(ax, "lower right" if len(names) == 2 else "best")
    return ax


def _method(sweep: Outcomes) -> str:
    # The optimizer's own name may be an alias that holds for one of the swept values only.
    return getattr(sweep.optimizer, "title", type(sweep.optimizer).__name__)


def _tidied(sweep: Outcomes) -> Outcomes:
    """Put each axis in rising order, without repeats."""
    if len(sweep.axes) not in (1, 2):
        raise InputError(
            f"A figure can show one or two swept settings, not {len(sweep.axes)}. "
            "Give lists for those, and single numbers for the others."
        )
    found = {name: np.unique(values, return_index=True) for name, values in sweep.axes.items()}
    cells = np.ix_(*(order for _, order in found.values()))
    outcomes = {n: getattr(sweep, n)[cells] for n in OUTCOMES}
    return replace(sweep, axes={name: values for name, (values, _) in found.items()}, **outcomes)


def _is_logarithmic(values: Array) -> bool:
    """Tell whether the values are more evenly spaced as ratios than as differences."""
    if values.size < 3 or values[0] <= 0:
        return False
    gaps, ratios = np.diff(values), np.diff(np.log(values))
    return bool(ratios.std() / ratios.mean() < gaps.std() / gaps.mean())


def _edges(values: Array) -> Array:
    """Return the edges of the cells that are centered on the values."""
    if _is_logarithmic(values):
        return np.exp(_midway(np.log(values)))
    return _midway(values) if values.size > 1 else values + (abs(values[0]) or 1) * np.r_[-0.1, 0.1]


def _midway(values: Array) -> Array:
    padded = np.pad(values, 1, mode="reflect", reflect_type="odd")
    return (padded[1:] + padded[:-1]) / 2


def _draw_map(sweep: Outcomes, colored: Heat, ax: Axes) -> None:
    theme = style.theme_of(ax)
    across, up = map(_edges, sweep.axes.values())
    ax.pcolormesh(across, up, colored.pixels(theme).swapaxes(0, 1), rasterized=True)
    ax.set(xlim=across[[0, -1]], ylim=up[[0, -1]])
    if np.isfinite(colored.tone).any():
        shades = ListedColormap(heat_colors(np.linspace(0, 1, 256)) / 255)
        scale = ScalarMappable(LogNorm(colored.low, colored.high), shades)
        bar = ax.figure.colorbar(scale, ax=ax, label=colored.label)
        ticks = colored.ticks()
        if len(ticks) > 1:
            bar.set_ticks(
                [_value(colored, t) for t, _ in ticks], labels=[text for _, text in ticks]
            )
            bar.minorticks_off()
    for index, (text, colors) in enumerate(UNFINISHED.items()):
        if np.any(np.isnan(colored.tone) & (colored.unfinished == index)):
            ax.plot([], [], "s", color=colors[theme], mec="gray", mew=0.5, label=text)

    if theory := guides(sweep):
        where = "" if theory.exact else f", near the {terms(sweep.conditions.land.sign).minimum}"
        rim = [withStroke(linewidth=2.8, foreground="white")]
        ink: dict[str, Any] = {"color": style.INKS["light"], "path_effects": rim}
        edge = np.broadcast_arrays(*(theory.boundary[name] for name in sweep.axes))
        ax.plot(*edge, "--", linewidth=1.2, label=f"stability limit{where}", **ink)
        if theory.best:
            best = [theory.best[name] for name in sweep.axes]
            ax.plot(*best, "*", ms=9, label=f"best by theory{where}", **ink)


def _value(colored: Heat, tone: Any) -> Any:
    return colored.low * (colored.high / colored.low) ** tone


def _draw_curve(sweep: Outcomes, colored: Heat, ax: Axes) -> None:
    [(name, values)] = sweep.axes.items()
    earlier = sum((line.get_gid() or "").startswith(_CURVE) for line in ax.lines)
    colors = BALL_COLORS[style.theme_of(ax)]
    color = colors[earlier % len(colors)]
    controls = controls_of(type(sweep.optimizer))
    held = {
        n: getattr(sweep.optimizer, n) for n, c in controls.items() if n != name and not c.folded
    }
    words = ": ".join(filter(None, [_method(sweep), captions.settings_line(held, controls)]))

    ax.set_yscale("log")
    heights, label = _value(colored, colored.tone), style.verbatim(words)
    ax.plot(values, heights, ".-", ms=4, color=color, label=label, gid=f"{_CURVE}{earlier}")
    # Settings without a result belong on the axis too.
    ax.update_datalim([(values[0], colored.low), (values[-1], colored.high)])
    ax.autoscale_view()
    style.chart_frame(ax)
    if theory := guides(sweep):
        where = "" if theory.exact else f", near the {terms(sweep.conditions.land.sign).minimum}"
        marks = {"stability limit": (theory.boundary["lr"][0], "--")}
        if theory.best:
            marks["best by theory"] = theory.best["lr"], ":"
        for text, (at, dashes) in marks.items():
            if values[0] <= at <= values[-1]:
                ax.axvline(at, color=color, linestyle=dashes, linewidth=1, label=text + where)
