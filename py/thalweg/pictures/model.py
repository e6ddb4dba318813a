"""A model among its data: a curve, a decision surface, or predicted against observed."""

import functools
from collections.abc import Generator

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError
from thalweg.pictures.colors import opaque, ramp
from thalweg.problems import Landscape
from thalweg.problems.predictor import Examples

CLASS_COLORS = {"light": ("#a85400", "#54278f"), "dark": ("#ffb866", "#c9b3ff")}
_GROUNDS = {
    "light": "fdc98a fee3c0 fbfaf7 dcdaee bcb6dc",
    "dark": "5f401d 3f3126 191f2d 2c2b4f 403876",
}
"""From certainly 0 to certainly 1."""

MOST_SHOWN = 1500
_CURVE_POINTS = 320
_PIXELS = 192
_SURE = 8.0
"""Log-odds beyond which the ground's color no longer changes."""
_WORK_PER_PAUSE = 2e6
"""Rows times variables."""


class Diagram:
    """What stays put while a model trains: the points on show, and the frame around them.

    `kind` is "curve" for one feature, "surface" for two features and two classes, or "parity".
    """

    def __init__(self, land: Landscape) -> None:
        if not (model := land.predictor):
            raise InputError("Only a landscape that is a model of data, such as a fit, has one.")
        self.model, self._variables = model, len(land.names)
        parts = [model.training, *([model.held_out] if model.held_out else [])]
        x, y = np.hstack([part.x for part in parts]), np.hstack([part.y for part in parts])
        self.count = y.size
        kept = np.flatnonzero(_scattered(y.size) * y.size < MOST_SHOWN)
        self.shown = Examples(x[:, kept], y[kept])
        self.is_held_out = kept >= model.training.y.size

        self.bars: Array | None = None
        """The error bar of each point on show."""
        if sigmas := [part.sigma for part in parts if part.sigma is not None]:
            sigma = np.hstack(sigmas)
            self.bars = sigma[kept]
            reach = np.minimum(sigma, np.ptp(y) or np.inf)  # A huge bar must not flatten all.
            y = np.append(y - reach, y + reach)

        up = (-0.12, 1.12) if model.classifies else _padded(y, 0.12)
        target = model.target.name if model.classifies else str(model.target)
        if len(x) == 1:
            self.kind, self.axes = "curve", (str(model.features[0]), target)
            if not model.classifies:
                up = _padded(np.append(y, self._start_if_near(land, y)), 0.12)
            self.across, self.extent = self.shown.x[0], (*_padded(x[0], 0.06), *up)
        elif len(x) == 2 and model.classifies:
            self.kind, self.axes = "surface", (str(model.features[0]), str(model.features[1]))
            self.across, self.extent = self.shown.x[0], (*_padded(x[0], 0.06), *_padded(x[1], 0.06))
        else:
            chance = f"predicted chance that {model.target.name} is {model.classes[1]}"
            predicted = chance if model.classifies else f"predicted {target}"
            self.kind, self.axes = "parity", (f"observed {target}", predicted)
            # Each class is spread sideways, or its points would hide one another.
            spread = (_scattered(kept.size) - 0.5) * 0.6 if model.classifies else 0
            self.across = self.shown.y + spread
            self.extent = (*((-0.5, 1.5) if model.classifies else up), *up)
        self.up = self.shown.x[1] if self.kind == "surface" else self.shown.y
        """Of each point. In a parity plot, where it would be if its prediction were exact."""

    def _start_if_near(self, land: Landscape, y: Array) -> list[float]:
        """Give the first curve's height, if showing it leaves the data over half of the frame."""
        height, room = float(np.median(self.predicted(np.array(land.start)))), 0.6 * np.ptp(y)
        return [height] if y.min() - room < height < y.max() + room else []

    @property
    def thinning(self) -> str:
        """Say so, if only some rows are drawn."""
        some = self.shown.y.size
        return f"{some:,} of the {self.count:,} rows are drawn." if some < self.count else ""

    @np.errstate(all="ignore")
    def predicted(self, p: Array, x: Array | None = None) -> Array:
        """Evaluate the model, by default on the points on show. What is not finite is NaN."""
        values = self.model.predict(p, self.shown.x if x is None else x)
        return np.where(np.isfinite(values), values, np.nan)

    def curve(self, p: Array) -> Array:
        """Give points along the model's graph, one a row. A row of NaN parts it at a pole."""
        x = np.linspace(self.extent[0], self.extent[1], _CURVE_POINTS)
        y = self.predicted(p, x[None])
        with np.errstate(all="ignore"):
            rise = np.diff(y)
            # The jump is taller than the frame, and undoes the smaller rises on either side.
            shares = np.array([np.r_[np.nan, rise[:-1]], np.r_[rise[1:], np.nan]]) / rise
            turns = ~((shares >= 0) | (shares < -1)).any(axis=0)
            is_pole = turns & (np.abs(rise) > self.extent[3] - self.extent[2])
        return np.insert(np.column_stack([x, y]), np.flatnonzero(is_pole) + 1, np.nan, axis=0)

    def odds(self, p: Array, work: float = 2e7) -> Array:
        """Give the log-odds of class 1 on a square grid, by rows from the top, at about that cost.

        They interpolate far better than chances do, which jump at the boundary.
        """
        side = int(np.clip((work / self._variables) ** 0.5, 24, work**0.5 / 30))
        x = np.reshape(np.meshgrid(*self._nodes(side)), (2, -1))
        if self.model.log_odds:
            return np.clip(self.model.log_odds(p, x), -1e100, 1e100).reshape(side, side)
        chance = np.clip(self.predicted(p, x), 1e-16, 1 - 1e-16).reshape(side, side)
        return np.asarray(np.log(chance / (1 - chance)))

    def boundary(self, odds: Array) -> Array:
        """Give the lines on which both classes are as likely, parted by rows of NaN."""
        tracer = contour_generator(*self._nodes(len(odds)), odds, line_type="ChunkCombinedNan")
        points = tracer.lines(0.0)[0][0]
        return np.empty((0, 2)) if points is None else np.asarray(points)

    def _nodes(self, side: int) -> tuple[Array, Array]:
        left, right, bottom, top = self.extent
        return np.linspace(left, right, side), np.linspace(top, bottom, side)

    def right(self, p: Array, rows: Examples) -> Generator[None, None, int]:
        """Count the rows that are put in their own class, with pauses."""
        count, batch = 0, int(_WORK_PER_PAUSE / self._variables) + 1
        for first in range(0, rows.y.size, batch):
            some = slice(first, first + batch)
            count += self.model.count_right(p, rows.x[:, some], rows.y[some])
            yield None
        return count


def ground(odds: Array, theme: str, size: int = _PIXELS) -> NDArray[np.uint8]:
    """Color a grid of log-odds, as (size, size, RGBA)."""
    place = (np.arange(size) + 0.5) / size * (len(odds) - 1)
    node, share = place.astype(np.intp), (place % 1)[:, None]
    odds = np.where(np.isnan(odds), 0, odds)
    for _ in range(2):
        odds = (odds[node] * (1 - share) + odds[node + 1] * share).T
    shades = np.rint((np.clip(odds, -_SURE, _SURE) / _SURE + 1) * 255).astype(np.intp)
    return np.asarray(_palette(theme).take(shades, axis=0))


@functools.cache
def _palette(theme: str) -> NDArray[np.uint8]:
    return opaque(ramp(_GROUNDS[theme], 1 / (1 + np.exp(-np.linspace(-_SURE, _SURE, 511)))))


def _scattered(count: int) -> Array:
    """Spread numbers from 0 to 1 in an order that a table's rows are unlikely to share."""
    return np.asarray(np.arange(count) * (5**0.5 - 1) / 2 % 1)


def _padded(values: Array, share: float) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low or abs(high) or 1)
    return low - margin, high + margin
