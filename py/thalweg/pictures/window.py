"""The square of a landscape that a picture shows, and the scale of its heights."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from thalweg.basics.arrays import Array, Point, Real
from thalweg.problems import Landscape

DECADES = 5


@dataclass(frozen=True)
class Window:
    """A square on the map."""

    center: Point
    half_width: float

    @classmethod
    def of(cls, land: Landscape) -> Self:
        """Frame a landscape's whole map."""
        return cls(land.center, land.half_width)

    def at(self, right: Array, up: Array) -> tuple[Array, Array]:
        """Return a meshgrid, with a row for each of `up`, from coordinates between −1 and 1."""
        x, y = np.meshgrid(
            self.center[0] + self.half_width * right, self.center[1] + self.half_width * up
        )
        return x, y

    def grid(self, nodes: int) -> Array:
        """Return an even grid over the window, of shape (2, nodes, nodes)."""
        span = np.linspace(-1, 1, nodes)
        return np.array(self.at(span, span))

    def holds(self, points: Point | Array) -> bool:
        """Tell whether a point, or every row of some points, is in the window."""
        return bool(np.abs(np.subtract(points, self.center)).max() <= self.half_width)


class HeightScale:
    """Maps f to a "tone": its log height above a window's lowest point, scaled from 0 to 1.

    The scale spans five decades, or fewer if constraints hold the minimum above that point, as the
    infeasible depths need no detail.
    """

    def __init__(self, land: Landscape, window: Window) -> None:
        self.measure = land.above_datum
        with np.errstate(all="ignore"):
            heights = np.asarray(self.measure(window.grid(97)))
        heights = np.sort(heights[np.isfinite(heights)] if np.isfinite(heights).any() else [0.0])
        minima = [float(self.measure(np.array(m))) for m in land.minima if window.holds(m)]
        self.bottom = min([float(heights[0]), *minima])
        # The very top is left out, so that a pole cannot flatten everything else.
        self.top = float(heights[int(0.998 * (heights.size - 1))]) - self.bottom or 1.0
        self._ratio = 10.0**DECADES
        if land.is_constrained or vars(land).get("limits"):
            depth = min(minima, default=float(heights[heights.size // 10])) - self.bottom
            self._ratio = 1 + self.top / max(depth, self.top / (self._ratio - 1))
        self.samples = self.toned(heights)
        """The tones of an even sample of the window, in rising order."""

    def tone(self, x: Real, y: Real) -> Array:
        """Return the tone of points. It is NaN where f is undefined, and passes 1 above the top."""
        with np.errstate(all="ignore"):
            return self.toned(np.asarray(self.measure(np.array(np.broadcast_arrays(x, y)))))

    def toned(self, heights: Array) -> Array:
        """Convert values of `measure` to tones."""
        share = np.maximum(heights - self.bottom, 0) / self.top
        return np.asarray(np.log(share * (self._ratio - 1) + 1) / math.log(self._ratio))

    def height(self, tone: Real) -> Array:
        """Return the height above the window's lowest point that has this tone."""
        return np.asarray(self.top / (self._ratio - 1) * (self._ratio**tone - 1))


class LinearScale(HeightScale):
    """Maps f to a tone from 0 to 1 that is linear in its height above a window's lowest point."""

    def toned(self, heights: Array) -> Array:
        return np.asarray(np.maximum(heights - self.bottom, 0) / self.top)

    def height(self, tone: Real) -> Array:
        return np.asarray(self.top * tone)
