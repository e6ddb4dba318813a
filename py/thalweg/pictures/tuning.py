"""The tuning map's colors, and the theory that is drawn over it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thalweg.analysis.evidence import goes_below
from thalweg.analysis.theory.prediction import predict
from thalweg.basics.arrays import Array
from thalweg.basics.controls import Slider
from thalweg.basics.words import figure
from thalweg.engine.sweep import Outcomes
from thalweg.optimizers.protocol import retuned
from thalweg.pictures.colors import VIRIDIS, opaque, ramp, rgb

UNFINISHED = {
    "not settled": {"light": "#8f96a8", "dark": "#596178"},
    "stuck or trapped": {"light": "#d9b48c", "dark": "#86623c"},
    "left the map": {"light": "#efece4", "dark": "#10141e"},
}
"""The colors of cells that have no number to show."""


class Heat(NamedTuple):
    """A sweep, colored by one quantity on a log scale."""

    label: str
    low: float
    high: float
    tone: Array
    """From 0 for the best cell to 1, and NaN where the cell is unfinished."""
    unfinished: NDArray[np.int_]
    """Each cell's index into UNFINISHED, which is used if it has no tone."""

    def pixels(self, theme: str) -> NDArray[np.uint8]:
        """Color the cells, as RGBA."""
        others = np.array([rgb(colors[theme]) for colors in UNFINISHED.values()])[self.unfinished]
        shades = heat_colors(np.nan_to_num(self.tone))
        return opaque(np.where(np.isnan(self.tone)[..., None], others, shades))

    def ticks(self) -> list[tuple[float, str]]:
        """Return tones and their values, for a color bar."""
        return log_ticks(self.low, self.high)


def heat_colors(tones: Array) -> Array:
    """Return the colors of tones. Tone 0, the best, is the brightest."""
    return ramp(VIRIDIS, 1 - tones)


def heat(sweep: Outcomes, by: str) -> Heat:
    """Color by the "steps" to settle at the lowest minimum, or by its final "loss"."""
    land, trapped = sweep.conditions.land, ~np.isnan(sweep.trap_height)
    if by == "steps":
        label = "rows drawn to settle" if sweep.counts_rows else "steps to settle"
        values = np.where((sweep.settled < 0) | trapped, np.nan, sweep.cost).clip(1)
    elif land.known.has_bottom and not goes_below(land, sweep.late_height):
        label, values = (
            f"final {'loss above the minimum' if land.sign > 0 else 'f below the maximum'}",
            sweep.late_height,
        )
    elif np.any((values := sweep.late_height + land.datum) < 0):
        label, values = "final loss above the best one", values - np.nanmin(values)
    else:
        label = "final loss"
    known = values[np.isfinite(values)]
    high = float(known.max(initial=0)) or 1.0
    low = min(max(float(known.min(initial=high)), high * 1e-12), high / 2)
    tone = np.log(np.clip(values, low, high) / low) / np.log(high / low)
    stuck = np.isin(sweep.status, ("stationary", "stalled", "ended")) | trapped
    return Heat(label, low, high, tone, np.where(sweep.lost, 2, stuck))


def best_coloring(sweep: Outcomes) -> str:
    """Return "steps", or "loss" if hardly any ball settles at the lowest minimum."""
    at_bottom = (sweep.settled >= 0) & np.isnan(sweep.trap_height)
    return "steps" if at_bottom.sum() > 0.1 * np.isfinite(sweep.late_height).sum() else "loss"


def log_ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Choose round values on a log scale, each with its share of the way from low to high."""
    first, last = np.floor(np.log10(low)), np.ceil(np.log10(high))
    span = np.log10(high / low)
    factors = (1, 2, 5) if span < 2 else (1,)
    powers = np.arange(first, last + 1, max(1, np.ceil(span / 5)))
    values = [factor * 10**power for power in powers for factor in factors]
    shares = [(float(np.log10(value / low) / span), figure(value)) for value in values]
    return [(share, text) for share, text in shares if -1e-9 <= share <= 1 + 1e-9]


def slider_ticks(slider: Slider) -> list[tuple[float, str]]:
    """Choose round values along a slider, each with its share of the way."""
    if slider.step is None:
        return log_ticks(slider.low, slider.high)
    span = slider.high - slider.low
    decade = 10 ** np.floor(np.log10(span / 5))
    gap = next(factor * decade for factor in (1, 2, 5, 10) if factor * decade >= span / 5.5)
    values = np.arange(np.ceil(slider.low / gap), slider.high / gap + 1e-9) * gap
    return [(float((value - slider.low) / span), figure(value)) for value in values]


class Guides(NamedTuple):
    """What theory says about a sweep, in the settings' own values."""

    boundary: dict[str, Array]
    """Points along the edge of stability."""
    best: dict[str, float] | None
    exact: bool


def guides(sweep: Outcomes) -> Guides | None:
    """Find the stability boundary and the optimum, where theory gives them."""
    about = sweep.conditions
    prediction = predict(about.land, sweep.optimizer, about.start)
    if prediction.lr_limit is None or "lr" not in sweep.axes or about.schedule or about.noise.batch:
        return None
    boundary = {name: values for name, values in sweep.axes.items() if name != "lr"}
    variants = [retuned(sweep.optimizer, {"beta": beta}) for beta in boundary.get("beta", ())]
    limits = [predict(about.land, variant, about.start).lr_limit for variant in variants]
    boundary["lr"] = np.array(limits or [prediction.lr_limit], dtype=float)
    best = dict(prediction.best or {})
    applies = set(best) == set(sweep.axes) and not about.noise
    return Guides(boundary, best if applies else None, prediction.exact)
