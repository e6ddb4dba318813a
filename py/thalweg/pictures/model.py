"""A model drawn with its data: a curve, a decision surface, or predicted against observed."""

import functools
from collections.abc import Generator

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray

from thalweg.basics.arrays import Array, Mask
from thalweg.basics.inputs import InputError
from thalweg.pictures.colors import opaque, ramp, rgb
from thalweg.problems import Landscape
from thalweg.problems.predictor import Examples

_INKS = {
    "light": "a85400 54278f 0084a3 1c1c22 cc3377 117733 8a8a1f 882255 3366dd 777777",
    "dark": "ffb866 c9b3ff 3fc1c9 f4f4f0 ff8cc6 6fcf70 e0e060 d9667f 6699ff a0a0a0",
}
CLASS_COLORS = {theme: tuple(f"#{ink}" for ink in inks.split()) for theme, inks in _INKS.items()}
CLASS_MARKERS = (
    *[(4, 0, 45), (0, 0, 0), (3, 0, 0), (4, 0, 0), (5, 1, 0)],
    *[(3, 0, 180), (4, 1, 0), (3, 0, 270), (4, 1, 45), (3, 0, 90)],
)
"""Matplotlib's marker tuples: corners (0 for a disc), 1 for a star, and degrees of rotation."""
_GROUNDS = {
    "light": "fdc98a fee3c0 fbfaf7 dcdaee bcb6dc",
    "dark": "5f401d 3f3126 191f2d 2c2b4f 403876",
}
"""The background's colors, from a probability of 0 to one of 1."""

MOST_SHOWN = 1500
_CURVE_POINTS = 320
_PIXELS = 192
_SURE = 8.0
"""Log-odds beyond which the background's color no longer changes."""
_WORK_PER_PAUSE = 2e6
"""Rows × variables to evaluate between two pauses."""


class Diagram:
    """The parts of a model's picture that do not change in training: the points and the axes.

    `kind` is "surface" for more than two classes, or for two on two features. Otherwise it is
    "curve" for one feature, and "parity" (predicted against observed) for more.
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
        """Each point's vertical coordinate. In a parity plot, that of an exact prediction."""
        target = model.target.name if model.classifies else str(model.target)
        self.extent: tuple[float, float, float, float]
        self.up = self.shown.y
        """Of each point. In a parity plot, where it would be if its prediction were exact."""
        self.class_axis: int | None = None
        """The axis whose ticks are the classes, or None."""
        self.is_projected = len(model.classes) > 2 and len(x) > 2
        if len(model.classes) > 2 or (len(x) == 2 and model.classifies):
            self._lay_plane(x)
        elif len(x) == 1:
            self.class_axis = 1 if model.classifies else None
            self.kind, self.axes = "curve", (str(model.features[0]), target)
            if not model.classifies:
                up = _padded(np.append(y, self._start_if_near(land, y)), 0.12)
            self.across, self.extent = self.shown.x[0], (*_padded(x[0], 0.06), *up)
        else:
            self.class_axis = 0 if model.classifies else None
            chance = f"predicted chance that {model.target.name} is {model.classes[1]}"
            chance = "place across the margin" if model.has_margin else chance
            predicted = chance if model.classifies else f"predicted {target}"
            self.kind, self.axes = "parity", (f"observed {target}", predicted)
            # Each class is spread sideways, or its points would hide one another.
            spread = (_scattered(kept.size) - 0.5) * 0.6 if model.classifies else 0
            self.across = self.shown.y + spread
            self.extent = (*((-0.5, 1.5) if model.classifies else up), *up)

    def _lay_plane(self, x: Array) -> None:
        """Place the points in a plane, of which (u, v) stands for `_origin + _basis @ (u, v)`."""
        self.kind, names = "surface", [str(feature) for feature in self.model.features]
        self._origin, self._basis = np.zeros((len(x), 1)), np.eye(len(x), 2)
        if self.is_projected:
            names = ["first discriminant", "second discriminant"]
            x = places = _discriminants(self.shown)
            self._origin = self.shown.x.mean(axis=1, keepdims=True)
            self._basis = (self.shown.x - self._origin) @ places.T / self.shown.y.size
        elif len(x) == 2:
            places = self.shown.x
        else:
            names, self.class_axis = [*names, f"observed {self.model.target.name}"], 1
            places = np.vstack([self.shown.x, self.up + (_scattered(self.up.size) - 0.5) * 0.6])
        self.axes, (self.across, self.up) = (names[0], names[1]), places
        height = _padded(x[1], 0.06) if len(x) > 1 else (-0.5, len(self.model.classes) - 0.5)
        self.extent = (*_padded(x[0], 0.06), *height)

    @property
    def plane(self) -> str:
        """A caption if the picture shows only one plane of the input space, and otherwise ""."""
        if not self.is_projected:
            return ""
        count = len(self.model.features)
        return (
            f"One plane through the {count} inputs, which points may lie off. Rings mark mistakes."
        )

    def wrong(self, p: Array) -> Mask:
        """Tell which points are ringed as misclassified. Only a projection needs rings."""
        if not self.is_projected:
            return np.zeros(self.up.size, dtype=bool)
        return ~self.model.are_right(p, self.shown.x, self.shown.y)

    def _start_if_near(self, land: Landscape, y: Array) -> list[float]:
        """Return the starting model's median prediction in a list, or [] if far from the data."""
        height, room = float(np.median(self.predicted(np.array(land.start)))), 0.6 * np.ptp(y)
        return [height] if y.min() - room < height < y.max() + room else []

    @property
    def thinning(self) -> str:
        """A caption if only some rows are drawn, and otherwise ""."""
        some = self.shown.y.size
        return f"{some:,} of the {self.count:,} rows are drawn." if some < self.count else ""

    @np.errstate(all="ignore")
    def predicted(self, p: Array, x: Array | None = None) -> Array:
        """Evaluate the model, by default on the points on show. What is not finite is NaN."""
        values = self.model.predict(p, self.shown.x if x is None else x)
        return np.where(np.isfinite(values), values, np.nan)

    def curve(self, p: Array) -> Array:
        """Return points along the model's graph, one a row, with a row of NaN at each pole."""
        x = np.linspace(self.extent[0], self.extent[1], _CURVE_POINTS)
        y = self.predicted(p, x[None])
        with np.errstate(all="ignore"):
            rise = np.diff(y)
            # At a pole the jump is taller than the frame, and opposes the smaller ones beside it.
            shares = np.array([np.r_[np.nan, rise[:-1]], np.r_[rise[1:], np.nan]]) / rise
            turns = ~((shares >= 0) | (shares < -1)).any(axis=0)
            is_pole = turns & (np.abs(rise) > self.extent[3] - self.extent[2])
        return np.insert(np.column_stack([x, y]), np.flatnonzero(is_pole) + 1, np.nan, axis=0)

    def odds(self, p: Array, work: float = 2e7) -> Array:
        """Return the log-odds of class 1 on a square grid, top row first. `work` sets its size.

        With more than two classes each has a grid, of its odds against the likeliest other class.
        Log-odds interpolate far better than probabilities, which jump at the boundary.
        """
        side = int(np.clip((work / self._variables) ** 0.5, 24, work**0.5 / 30))
        x = self._origin + self._basis @ np.reshape(np.meshgrid(*self._nodes(side)), (2, -1))
        if self.model.log_odds:
            odds = np.clip(self.model.log_odds(p, x), -1e100, 1e100)
            if odds.ndim > 1:
                second, first = np.sort(odds, axis=0)[-2:]
                odds = odds - np.where(odds == first, second, first)
            return odds.reshape(*odds.shape[:-1], side, side)
        chance = np.clip(self.predicted(p, x), 1e-16, 1 - 1e-16).reshape(side, side)
        return np.asarray(np.log(chance / (1 - chance)))

    def boundary(self, odds: Array) -> Array:
        """Return the decision boundaries as rows of (x, y), separated by rows of NaN."""
        if odds.ndim > 2:  # The last class borders only on the others.
            return np.vstack([[*self.boundary(one), (np.nan, np.nan)] for one in odds[:-1]])
        tracer = contour_generator(*self._nodes(len(odds)), odds, line_type="ChunkCombinedNan")
        points = tracer.lines(0.0)[0][0]
        return np.empty((0, 2)) if points is None else np.asarray(points)

    def _nodes(self, side: int) -> tuple[Array, Array]:
        left, right, bottom, top = self.extent
        return np.linspace(left, right, side), np.linspace(top, bottom, side)

    def right(self, p: Array, rows: Examples) -> Generator[None, None, int]:
        """Count the correctly classified rows. It yields between batches, for a pause."""
        count, batch = 0, int(_WORK_PER_PAUSE / self._variables) + 1
        for first in range(0, rows.y.size, batch):
            some = slice(first, first + batch)
            count += self.model.count_right(p, rows.x[:, some], rows.y[some])
            yield None
        return count


def ground(odds: Array, theme: str, size: int = _PIXELS) -> NDArray[np.uint8]:
    """Return the background for a grid of log-odds, as (size, size, RGBA)."""
    if odds.ndim > 2:  # Each region fades to the plain ground at its border.
        leads = np.array([_enlarged(one, size) for one in odds])
        plain = np.array(rgb(_GROUNDS[theme].split()[2]))
        tints = np.array([rgb(color) for color in CLASS_COLORS[theme]]) - plain
        depth = 0.1 + 0.16 * np.tanh(leads.max(axis=0) / 2)
        return opaque(plain + depth[..., None] * tints[leads.argmax(axis=0)])
    shades = np.rint((np.clip(_enlarged(odds, size), -_SURE, _SURE) / _SURE + 1) * 255)
    return np.asarray(_palette(theme).take(shades.astype(np.intp), axis=0))


def _enlarged(odds: Array, size: int) -> Array:
    """Resample a square grid to size × size, bilinearly."""
    place = (np.arange(size) + 0.5) / size * (len(odds) - 1)
    node, share = place.astype(np.intp), (place % 1)[:, None]
    odds = np.where(np.isnan(odds), 0, odds)
    for _ in range(2):
        odds = (odds[node] * (1 - share) + odds[node + 1] * share).T
    return odds


def _discriminants(rows: Examples) -> Array:
    """Return each row's first two Fisher discriminants: uncorrelated, and of unit variance."""
    x = rows.x - rows.x[:, :1]  # A constant input is then exactly 0.
    x = x - x.mean(axis=1, keepdims=True)
    _, sizes, white = np.linalg.svd(x / (x.std(axis=1, keepdims=True) + 1e-300), False)
    white = white[sizes > 1e-8 * sizes[0]]
    members = rows.y == np.unique(rows.y)[:, None]
    means = white @ members.T / np.sqrt(members.sum(axis=1))
    found = np.linalg.svd(means)[0].T[:2] @ white * rows.y.size**0.5
    # The SVD's signs are arbitrary, and must not depend on the platform.
    found *= np.where(found @ rows.y < 0, -1, 1)[:, None]
    return np.vstack([found, np.zeros((2 - len(found), rows.y.size))])


@functools.cache
def _palette(theme: str) -> NDArray[np.uint8]:
    return opaque(ramp(_GROUNDS[theme], 1 / (1 + np.exp(-np.linspace(-_SURE, _SURE, 511)))))


def _scattered(count: int) -> Array:
    """Return a golden-ratio sequence in [0, 1), which no order of a table's rows resembles."""
    return np.asarray(np.arange(count) * (5**0.5 - 1) / 2 % 1)


def _padded(values: Array, share: float) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low or abs(high) or 1)
    return low - margin, high + margin
