"""The 3-D surface: x and y run from −1 to 1 across a window, and z is the tone of f."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Counts, Mask
from thalweg.pictures.levels import evenly_round
from thalweg.pictures.window import HeightScale, LinearScale, Window
from thalweg.problems import Landscape

CEILING = 1.1
"""A pole is cut off at this tone."""

_LOW_MEDIAN = 0.2
_FARTHEST = 100
_EVEN_DEPTH = 13
"""Every triangle is halved this often, to about 90 cells a side."""
_TOLERANCE = 0.0006
_MOST_SPLITS = 30_000
_TRIANGLES_PER_PAUSE = 6_000


class Mesh(NamedTuple):
    """Triangles that meet edge to edge, anticlockwise from above."""

    points: Array
    normals: Array
    triangles: Counts


def needs_logarithm(land: Landscape) -> bool:
    """Tell whether a linear height axis would make most of the map look flat."""
    tones = LinearScale(land, Window.of(land)).samples
    # A logarithm bends a saddle out of shape, so the threshold is stricter there.
    return bool(tones[tones.size // 2] < _LOW_MEDIAN / (2 if land.known.saddles else 1))


class Surface:
    """The graph of f over a window, with a logarithmic or a linear height axis."""

    def __init__(self, land: Landscape, window: Window, *, logarithmic: bool = True) -> None:
        self._land, self._window, self.logarithmic = land, window, logarithmic
        self._scale = (HeightScale if logarithmic else LinearScale)(land, window)

    def tone(self, right: Array, up: Array) -> Array:
        """Return the height at places in the window's units, or NaN where f is undefined."""
        (x, y), half = self._window.center, self._window.half_width
        return np.asarray(np.minimum(self._scale.tone(x + half * right, y + half * up), CEILING))

    def lift(self, points: Array) -> Array:
        """Return (x, y, z) on the surface for rows of (x, y); NaN if undefined or very far off."""
        with np.errstate(all="ignore"):
            right, up = ((points - self._window.center) / self._window.half_width).T
            lifted = np.column_stack([right, up, self.tone(right, up)])
        lifted[~np.all(abs(lifted) <= _FARTHEST, axis=1)] = np.nan
        return lifted

    def ticks(self) -> list[tuple[float, float]]:
        """Pair the numbers on the height axis with their tones.

        They are values of the visitor's f, or on a log scale heights above the lowest point.
        """
        return self._log_ticks() if self.logarithmic else self._linear_ticks()

    def _linear_ticks(self) -> list[tuple[float, float]]:
        least, top = self._land.datum + self._scale.bottom, self._scale.top
        return [
            (self._land.sign * value + 0.0, (value - least) / top)
            for value in evenly_round(least, least + top)
        ]

    def _log_ticks(self) -> list[tuple[float, float]]:
        tones = np.linspace(0, 1, 2001)
        with np.errstate(over="ignore"):
            heights = np.minimum(self._scale.height(tones), 1e300)
        # Lower ones would crowd the 0, since the scale turns linear there.
        low, high = np.log10(np.maximum(heights[[200, -1]], 1e-300))
        values = [float(f"1e{power}") for power in range(math.ceil(low), math.ceil(high))]
        return [(0, 0), *((value, float(np.interp(value, heights, tones))) for value in values)]

    def bearing(self) -> float:
        """Return the camera's azimuth in radians: that of the lowest point of the window's edge."""
        turn = np.linspace(-np.pi, np.pi, 4096, endpoint=False)
        cos, sin = np.cos(turn), np.sin(turn)
        reach = np.maximum(abs(cos), abs(sin))
        rim = np.nan_to_num(self.tone(cos / reach, sin / reach))
        # Of equal gaps, take one that the ball rolls towards, or else one to the south-west.
        right, up = np.subtract(self._land.start, self._land.center) / self._land.half_width
        leaning = (right + 0.02) * cos + (up + 0.1) * sin
        return float(turn[np.argmin(rim + 0.05 * leaning)])

    def mesh(self, cells: int) -> Generator[None, None, Mesh]:
        """Triangulate the surface, with pauses. `cells`, a power of two, sets the finest detail.

        Right triangles are bisected wherever they depart from the surface, so the mesh is finest in
        a narrow valley, whichever way it runs or bends. It has holes where f is undefined.
        """
        lattice = _Lattice(cells)
        triangles = lattice.halves
        for depth in range(2 * int(math.log2(cells))):
            if depth >= _EVEN_DEPTH:
                errors = np.empty(len(triangles))
                for first in range(0, len(triangles), _TRIANGLES_PER_PAUSE):
                    batch = slice(first, first + _TRIANGLES_PER_PAUSE)
                    errors[batch] = self._errors(*lattice.place(triangles[batch].T))
                    yield None
                worst = np.flatnonzero(errors > _TOLERANCE)
                if worst.size > _MOST_SPLITS:
                    worst = worst[np.argsort(-errors[worst])[:_MOST_SPLITS]]
                triangles = triangles[worst]
            triangles = lattice.split(triangles)
        lattice.mend_cracks()
        yield None
        nodes, triangles = lattice.triangulation()
        yield None

        right, up = lattice.place(nodes)
        points = np.column_stack([right, up, self.tone(right, up)])
        triangles = triangles[np.isfinite(points[:, 2])[triangles].all(axis=1)]
        yield None
        return Mesh(np.nan_to_num(points), self._normals(right, up, 1 / cells), triangles)

    def _errors(self, right: Array, up: Array) -> Array:
        """Return each triangle's largest error at an edge's midpoint. Axis 0 has the corners."""

        def middles(corners: Array) -> Array:
            return (corners + corners[[1, 2, 0]]) / 2

        corners = self.tone(right, up)
        errors = abs(self.tone(middles(right), middles(up)) - middles(corners)).max(axis=0)
        # The edge of f's domain is refined too, but not what lies outside it.
        return np.where(np.isnan(errors), np.isfinite(corners).any(axis=0), errors)

    def _normals(self, right: Array, up: Array, step: float) -> Array:
        west = self.tone(right - step, up) - self.tone(right + step, up)
        south = self.tone(right, up - step) - self.tone(right, up + step)
        normals = np.nan_to_num(np.column_stack([west, south, np.full_like(west, 2 * step)]))
        return np.asarray(normals / np.sqrt((normals * normals).sum(axis=1, keepdims=True)))


class _Lattice:
    """A square of nodes, numbered row by row, of which a mesh uses a few.

    A triangle is a row of three nodes, with the right angle last. The mean of two nodes' numbers
    is the number of the node between them.
    """

    def __init__(self, cells: int) -> None:
        self._cells = cells
        self._used: Mask = np.zeros((cells + 1) ** 2, dtype=bool)
        southeast, northwest, northeast = cells, cells * (cells + 1), self._used.size - 1
        self.halves = np.array([[northeast, 0, southeast], [0, northeast, northwest]])

    def place(self, nodes: Counts) -> tuple[Array, Array]:
        """Return the coordinates of nodes, from −1 to 1."""
        row, column = np.divmod(nodes, self._cells + 1)
        return column * (2 / self._cells) - 1, row * (2 / self._cells) - 1

    def split(self, triangles: Counts) -> Counts:
        """Halve triangles through the middle of their longest side."""
        a, b, apex = triangles.T
        middle = (a + b) // 2
        self._used[middle] = True
        return np.column_stack([apex, a, middle, b, apex, middle]).reshape(-1, 3)

    def mend_cracks(self) -> None:
        """Add the coarser nodes that each node needs, so that both sides of an edge share it."""
        grid = self._used.reshape(self._cells + 1, -1)
        while len(grid) > 2:
            level, upright = grid[::2, 1::2], grid[1::2, ::2]
            centers = grid[1::2, 1::2] | level[:-1] | level[1:] | upright[:, :-1] | upright[:, 1:]
            grid[1::2, 1::2] = centers
            grid = grid[::2, ::2]
            for corners in (grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]):
                corners[...] |= centers

    def triangulation(self) -> tuple[Counts, Counts]:
        """List the nodes in use, and the triangles between them as indices into that list."""
        triangles, finished = self.halves, []
        for _ in range(2 * int(math.log2(self._cells))):
            splits = self._used[(triangles[:, 0] + triangles[:, 1]) // 2]
            finished.append(triangles[~splits])
            triangles = self.split(triangles[splits])
        nodes = np.flatnonzero(self._used)
        return nodes, np.searchsorted(nodes, np.concatenate([*finished, triangles]))
