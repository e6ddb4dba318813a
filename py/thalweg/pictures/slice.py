"""A plane through a landscape of many variables, which is drawn as two variables are."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from thalweg.basics.arrays import Array, Point, Real, as_point, norm
from thalweg.basics.inputs import InputError, shown
from thalweg.minima.quadratic_model import Bowl
from thalweg.pictures.budget import most_values, samples, seconds_a_sample
from thalweg.pictures.grid import Grid, refined
from thalweg.pictures.region import limits_of
from thalweg.pictures.window import Window
from thalweg.problems import Landscape
from thalweg.problems.known import Known

_WORK = 1e8
"""The budget of one picture, counted as points × variables × rows of data."""
_WORK_PER_PAUSE = 2e5
_SECONDS_PER_PAUSE = 0.002
_FIRST_CELLS = 4
"""Cells a side of the first grid, for a visitor's function. It has three more nodes a side."""
_FARTHEST = 1e30
_MOST_ROWS = 400
_MOST_ENTRIES = 200_000
_STRAIGHT = 1e-6
"""A path is straight if it is narrower than this share of its length."""


class Plane(NamedTuple):
    """The points origin + u·directions[0] + v·directions[1]."""

    origin: Array
    directions: Array
    """Two perpendicular unit vectors, one a row."""

    @classmethod
    def read(cls, parts: Mapping[str, Any]) -> Self:
        """Take a plane from plain lists."""
        return cls(*(np.array(parts[name], dtype=float) for name in cls._fields))

    def project(self, points: Array) -> Array:
        """Return (u, v) for positions, one a row. One that has overflowed gives NaN."""
        with np.errstate(all="ignore"):
            flat = (np.asarray(points, float) - self.origin) @ self.directions.T
        return np.where(np.isfinite(flat).all(axis=-1, keepdims=True), flat, np.nan)

    def lift(self, flat: Array) -> Array:
        """Return the positions of (u, v), one a row."""
        return np.asarray(self.origin + flat @ self.directions)


class _KnownOnSlice(Known):
    land: "Slice"

    def is_lowest(self, point: Point) -> bool:
        whole = self.land.land.known
        nearest = whole.nearest_minimum(as_point(self.land.plane.lift(np.array(point))))
        return nearest is not None and whole.is_lowest(nearest)


class Slice(Landscape):
    """A window on a plane, as a landscape of two variables.

    A path is not in the plane, so the height under its projection is not its loss.
    """

    share: float | None = None
    """The share of the path's squared distance from its end that is in the plane, if it moves."""
    caption = ""
    label = "a slice"
    """The caption in brief."""

    def __init__(self, land: Landscape, plane: Plane, window: Window) -> None:
        self.land, self.plane = land, plane
        self.title, self.sign = land.title, land.sign
        self.center, self.half_width = window.center, window.half_width
        self.start = as_point(plane.project(np.array(land.start)))
        self.minima, self.known = self._in_plane(land.minima), _KnownOnSlice(self)
        self.known.saddles = self._in_plane(land.known.saddles)
        self.bowl = land.bowl and _section(land.bowl, plane)
        # The f that `height` is measured from. Only on a bowl is the plane's least known.
        self.lowest = float(self.f(np.array(self.bowl.minimum))) if self.bowl else 0.0
        self.limits = [c._replace(violation=self._on_plane(c.violation)) for c in limits_of(land)]
        self._grid: Grid | None = None
        self._grids: Iterator[Grid | None] | None = None

    @classmethod
    def of(
        cls,
        land: Landscape,
        path: Array,
        variables: Sequence[str] | None = None,
        like: "Slice | None" = None,
    ) -> Self:
        """Return the slice through a path's end, along two variables or its principal directions.

        `like` is the slice that this one replaces. Its signs and its window are kept if they fit.
        """
        kept = _in_sight(land, path)
        offsets = kept - kept[-1]
        if variables is None:
            plane = Plane(kept[-1], _principal(land, kept, like.plane if like else None))
            names = ("main direction", "second direction")
            flat = plane.project(kept)
            window = _around(flat, land.half_width)
            which = "in the plane of the path" if offsets.any() else "through the start"
        else:
            chosen = _indices(land, variables)
            directions = np.equal.outer(chosen, np.arange(len(land.names))).astype(float)
            plane = Plane(kept[-1] * (1 - directions.sum(axis=0)), directions)
            names = (land.axes[chosen[0]], land.axes[chosen[1]])
            flat = kept[[0, -1]][:, chosen]
            window = Window(as_point(np.take(land.center, chosen)), land.half_width)
            if not window.holds(flat):
                window = _around(flat, land.half_width, at_least=land.half_width)
            held = "the path’s end" if len(kept) == len(path) else "its last point in sight"
            which = f"along {' and '.join(variables)}, the rest held at "
            which += held if offsets.any() else "the start"
        if like and like.half_width < 2.5 * window.half_width and Window.of(like).holds(flat):
            window = Window.of(like)

        made = cls(land, plane, window)
        made.names, made.caption = names, f"A slice {which}."
        if offsets.any():
            offsets /= np.abs(offsets).max()
            inside = np.square(offsets @ plane.directions.T).sum()
            made.share = min(1.0, float(inside / np.square(offsets).sum()))
            made.label += f", with {_percent(made.share)} of the spread"
            until = "" if len(kept) == len(path) else " before it flies off"
            made.caption += f" It holds {_percent(made.share)} of the path’s spread{until}."
        made.caption += " Its heights are not the ball’s."
        return made

    def project(self, points: Array) -> Array:
        """Return the places on the map of positions, one a row."""
        return self.plane.project(points)

    def f(self, p: Array) -> Real:
        """Evaluate f itself. A picture asks for `height`, which is far cheaper."""
        return self._on_plane(lambda q: samples(self.land, q))(p)

    def _on_plane(self, function: Callable[[Array], Real]) -> Callable[[Array], Array]:
        def restricted(p: Array) -> Array:
            flat = np.reshape(p, (2, -1)).T
            return np.reshape(function(self.plane.lift(flat).T), np.shape(p)[1:])

        return restricted

    def height(self, p: Array) -> Real:
        """Return f up to a constant: exact for a quadratic, and otherwise interpolated."""
        if self.bowl:
            (cos, sin), (x, y) = self.bowl.axes[0], self.bowl.minimum
            u, w = cos * (p[0] - x) + sin * (p[1] - y), cos * (p[1] - y) - sin * (p[0] - x)
            return np.asarray((self.bowl.mu * u * u + self.bowl.big_l * w * w) / 2)
        if self._grid is None:
            for _ in self.sampling():
                pass
        assert self._grid is not None
        return self._grid.at(p)

    def sampling(self) -> Iterator[bool]:
        """Sample f ever more finely. Yield True when `height` has improved, and False to pause."""
        if self.bowl:
            return
        land = self.land
        work = len(land.names) * max(land.rows, 1)
        most, batch, cells = _WORK / work, _WORK_PER_PAUSE / work, 16
        if land.seconds_a_value:
            most = most_values(land, (_FIRST_CELLS + 3) ** 2, "A map")
            batch, cells = _SECONDS_PER_PAUSE / seconds_a_sample(land), _FIRST_CELLS
        # Requests share a slice, so each continues the same generator.
        batch = int(np.clip(batch, 1, 4096))
        self._grids = self._grids or refined(self.f, Window.of(self), most, batch, cells)
        try:
            for grid in self._grids:
                self._grid = grid or self._grid
                yield grid is not None
        except Exception:
            self._grids = None
            raise

    @property
    def roughness(self) -> str:
        """A caption if f was too slow for enough samples, and otherwise ""."""
        grid = self._grid
        if not (grid and self.land.seconds_a_value) or grid.has_converged or len(grid.values) > 32:
            return ""
        return f"The map is a sketch, from {grid.values.size} values of f."

    def _in_plane(self, points: tuple[Point, ...]) -> tuple[Point, ...]:
        """Project the points that are within a pixel or two of the plane."""
        whole = np.reshape(points, (-1, len(self.land.names)))
        flat = self.plane.project(whole)
        near = norm((self.plane.lift(flat) - whole).T) < self.half_width / 200
        return tuple(map(as_point, flat[near]))

    def __repr__(self) -> str:
        return f"<a slice of {self.land!r}>"


@functools.lru_cache(maxsize=2)
def sampled(land: Landscape, window: Window) -> Slice:
    """Return an interpolated stand-in for a costly landscape of two variables, in a window."""
    made = Slice(land, Plane(np.zeros(2), np.eye(2)), window)
    made.names = land.axes
    return made


def window_on(land: Landscape, paths: Sequence[Array]) -> Window:
    """Return a window around paths, for a landscape of one or two variables without a map."""
    return _around(np.concatenate([_in_sight(land, path) for path in paths]), land.half_width)


def _indices(land: Landscape, variables: Sequence[str]) -> list[int]:
    chosen = [land.names.index(name) for name in variables if name in land.names]
    if len(variables) != 2 or len(set(chosen)) != 2:
        raise InputError(
            "A slice needs two different variables, such as "
            f"{' and '.join(land.names[:2])}, not {shown(variables)}."
        )
    return chosen


def _section(bowl: Bowl, plane: Plane) -> Bowl:
    """Restrict a quadratic to a plane. An SVD with √λ keeps μ accurate when κ is large."""
    roots = np.sqrt(bowl.curvatures)
    left, sizes, axes = np.linalg.svd(
        roots[:, None] * (bowl.axes @ plane.directions.T), full_matrices=False
    )
    lowest = -((roots * bowl.offsets(plane.origin)) @ left / sizes) @ axes
    cos, sin = axes[1]
    return Bowl(as_point(lowest), np.square(sizes[::-1]), np.array([[cos, sin], [-sin, cos]]))


def _in_sight(land: Landscape, path: Array) -> Array:
    """Drop the end of a diverging path, which would shrink the rest to one point."""
    with np.errstate(all="ignore"):
        reach = np.abs(path - land.center).max(axis=1)
        descends = -math.inf < land.f(path[-1]) <= land.f(path[0])
    limit = _FARTHEST if descends and reach[-1] < _FARTHEST else max(land.known.fence, 4 * reach[0])
    beyond = np.flatnonzero(~(reach[1:] <= limit))
    return path[: beyond[0] + 1] if beyond.size else path


def _principal(land: Landscape, path: Array, like: Plane | None) -> Array:
    """Return the two principal directions of a path's offsets from its end.

    If it has fewer, the negative gradient and then the coordinate axes fill in.
    """
    # In a long path, late steps differ little, and one stands for those up to the next.
    steps = np.arange(len(path))
    most = min(_MOST_ROWS, _MOST_ENTRIES // path.shape[1])
    if len(path) > most:
        steps = np.array(sorted({*np.geomspace(1, len(path), most).astype(int).tolist()})) - 1
    rows = (path[steps] - path[-1]) * np.sqrt(np.diff(steps, append=len(path)))[:, None]
    rows /= np.abs(rows).max() or 1.0
    # With far more variables than rows, as in a network, the rows' Gram matrix is the smaller.
    is_wide = rows.shape[1] > _MOST_ROWS
    spreads, vectors = np.linalg.eigh(rows @ rows.T if is_wide else rows.T @ rows)
    leading = list(vectors.T[spreads > _STRAIGHT**2 * spreads[-1]][::-1][:2])
    if is_wide:
        leading = [mix @ rows / norm(mix @ rows) for mix in leading]
    with np.errstate(all="ignore"):
        downhill = [-slope / norm(slope) for slope in map(land.grad, path[[0, -1]])]

    found: list[Array] = []
    for candidate in (*leading, *downhill, *np.eye(3, path.shape[1])):
        rest = candidate - sum((candidate @ other) * other for other in found)
        if len(found) < 2 and norm(rest) > 1e-3:
            found.append(rest / norm(rest))
    directions = np.array(found)
    # An eigenvector's sign is arbitrary. The ball sets out from the upper left.
    leaning = directions @ rows[0] * (-1, 1)
    if like is not None:
        alike = (directions * like.directions).sum(axis=1)
        leaning = np.where(np.abs(alike) > 0.3, alike, leaning)
    return np.asarray(directions * np.where(leaning < 0, -1, 1)[:, None])


def _around(flat: Array, otherwise: float, at_least: float = 0.0) -> Window:
    """Return a window with round numbers around points. `otherwise` sizes it if they coincide."""
    low, high = flat.min(axis=0), flat.max(axis=0)
    half = max(0.7 * float((high - low).max()), at_least)
    half = half if half > 1e-12 * otherwise else otherwise
    digits = 1 - math.floor(math.log10(half))
    return Window(as_point(np.round((low + high) / 2, digits)), round(half, digits))


def _percent(share: float) -> str:
    if share < 0.005 or 0.995 <= share < 1 - 1e-9:
        return "under 1\u00a0%" if share < 0.5 else "over 99\u00a0%"
    return f"{100 * share:.0f}\u00a0%"
