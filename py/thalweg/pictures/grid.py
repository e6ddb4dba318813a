"""A costly function of two variables, sampled on a grid and interpolated in between."""

from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Counts, Real
from thalweg.pictures.window import DECADES, Window

_MOST_CELLS = 256
_FEWEST_TO_TRUST = 16
_TOLERANCE = 0.003
"""The interpolation error allowed, relative to the height above the lowest: under one shade."""


class Grid(NamedTuple):
    """Values at the corners of a window's cells, and of one more ring of cells around it."""

    window: Window
    values: Array
    has_converged: bool = False
    """Whether interpolating the previous, coarser grid gave these values, within the tolerance."""

    def at(self, p: Array) -> Array:
        """Interpolate by Catmull-Rom cubics: smooth enough to shade, and exact for a quadratic."""
        side = len(self.values)
        (column, across), (row, up) = (self._weights(p[axis], axis) for axis in (0, 1))
        corner, total = row * side + column, np.zeros(np.shape(row))
        with np.errstate(all="ignore"):
            for j, weight in enumerate(up):
                line = self.values.ravel()[j * side :]
                total += weight * sum(w * line[i:].take(corner) for i, w in enumerate(across))
        if np.isnan(total).any():
            # A cubic needs values two cells away. At the edge of f's domain, go bilinear.
            s, t = (weights[2] + 2 * weights[3] - weights[0] for weights in (across, up))
            a, b, c, d = (
                self.values.ravel()[side + i :].take(corner) for i in (1, 2, side + 1, side + 2)
            )
            with np.errstate(all="ignore"):
                bilinear = (1 - t) * (a + s * (b - a)) + t * (c + s * (d - c))
            total = np.where(np.isnan(total), bilinear, total)
        return total

    def _weights(self, x: Array, axis: int) -> tuple[Counts, tuple[Array, ...]]:
        """Find the first of the four nodes around x, and the weight of each."""
        cells = len(self.values) - 3
        place = ((x - self.window.center[axis]) / self.window.half_width + 1) * (cells / 2)
        first = np.fmin(np.fmax(place, 0), cells - 1).astype(np.intp)
        t = place - first
        s = 1 - t
        bend = t * s / 2
        return first, (-bend * s, s + bend * (2 - 3 * t), t + bend * (2 - 3 * s), -bend * t)


def refined(
    f: Callable[[Array], Real], window: Window, most_points: float, batch: int, cells: int = 16
) -> Iterator[Grid | None]:
    """Yield ever finer grids, until one has converged or the next would exceed `most_points`.

    The first has `cells` cells a side. None is yielded after each `batch` of points, so that the
    caller can pause.
    """
    coarse = None
    while True:
        span = np.arange(-1, cells + 2) * (2 / cells) - 1
        nodes = np.array(window.at(span, span))
        values, is_new = np.empty(nodes.shape[1:]), np.ones(nodes.shape[1:], dtype=bool)
        if coarse:
            values[1::2, 1::2], is_new[1::2, 1::2] = coarse.values[1:-1, 1:-1], False
        values[is_new] = yield from _evaluated(f, nodes[:, is_new], batch)
        inside = nodes[:, 1:-1, 1:-1], values[1:-1, 1:-1]
        fine = Grid(window, values, coarse is not None and _agree(coarse.at(inside[0]), inside[1]))
        yield fine
        cells *= 2
        if cells > _MOST_CELLS or (cells + 3) ** 2 > most_points:
            return
        if fine.has_converged and cells > _FEWEST_TO_TRUST:
            return
        coarse = fine


def _evaluated(
    f: Callable[[Array], Real], points: Array, batch: int
) -> Generator[None, None, Array]:
    values = np.empty(points.shape[1])
    for first in range(0, values.size, batch):
        with np.errstate(all="ignore"):
            values[first : first + batch] = f(points[:, first : first + batch])
        yield None
    return values


def _agree(guess: Array, truth: Array) -> bool:
    with np.errstate(all="ignore"):
        heights = truth - truth.min()
        visible = _TOLERANCE * (heights + heights.max() / 10**DECADES)
        return bool(np.all(np.abs(guess - truth) <= visible))
