"""What there is in a region: its minima, and a window that shows them."""

import math

import numpy as np

from thalweg.basics.arrays import Array, Point, Real, as_point, norm, spread
from thalweg.basics.controls import tidy
from thalweg.basics.function import Function
from thalweg.constraints.region import Region
from thalweg.formulas.compiled import Compiled
from thalweg.minima.constrained import Refiner
from thalweg.minima.survey.samples import Samples
from thalweg.minima.survey.seeking import distinct
from thalweg.minima.survey.window import FURTHEST_CENTER, USUAL_HALF_WIDTH, round_above

_MOST_SEARCHES, _SCATTERED = 24, 64
_WIDEST_WHOLE = 1e4
"""A region that reaches further than this is not shown whole: such a bound stands for none."""


class _Projected(Function):
    """f at the nearest point of the region, so that a grid meets every edge and corner."""

    def __init__(self, f: Function, region: Region) -> None:
        self._f, self._region = f, region

    def f(self, p: Array) -> Real:
        return self._f.f(self._region.project(p))

    def grad(self, p: Array) -> Array:
        return self._f.grad(self._region.project(p))


class RegionSurvey:
    """Samples the part of a region that is on a map, and searches on from the lowest samples."""

    def __init__(
        self, f: Compiled, region: Region, center: Point, size: float, hints: tuple[Point, ...] = ()
    ) -> None:
        self.f, self.region, self.center, self.size = f, region, center, size
        self.refiner = Refiner(f, region, size)
        self._bottoms: dict[Point, str] = {}
        with np.errstate(all="ignore"):
            points = region.project(np.array(center)[:, None] + size * self._spread())
            if not np.isfinite(f.f(points)).any():
                # Projected points lie on the boundary, where x log(x) has no value.
                points = (points + points.mean(axis=1, keepdims=True)) / 2
            values, slopes = np.asarray(f.f(points)), norm(f.grad(points))
            self.defined = float(np.isfinite(values).mean())
            self.points = points[:, np.isfinite(values)]
            self.points = self.points[:, np.argsort(values[np.isfinite(values)], kind="stable")]
            slopes = np.sort(slopes[np.isfinite(slopes)])
            self._slack = 1e-10 * size * (slopes[slopes.size // 2] if slopes.size else 0.0)
            seeds, far = self._seeds() if self.defined else (self.points, self.points)
            for seed in [*map(np.array, hints), *seeds.T]:
                self._search_from(seed)
            seen = [*self._bottoms, *map(as_point, self.points[:, :1].T)]
            lowest = min(seen, key=self.value, default=center)
            if far.size and self.is_below(as_point(far[:, -1]), lowest):
                self._search_from(far[:, -1])
            self._sort_out(lowest, far)

    def value(self, point: Point) -> float:
        """Evaluate f."""
        return float(self.f.f(np.array(point)))

    def is_below(self, point: Point, other: Point) -> bool:
        """Compare f at two points, rounding apart."""
        return self.value(point) < self.value(other) - self._slack - 1e-14 * abs(self.value(other))

    def is_lowest(self, point: Point) -> bool:
        """Tell whether no lower ground has been seen in the region."""
        return not self.is_below(self.low_points[-1], point)

    def _spread(self) -> Array:
        n = self.f.n
        return 2 * spread(8 * _SCATTERED if n <= 4 else _SCATTERED, n).T - 1

    def _seeds(self) -> tuple[Array, Array]:
        """Give points to search from, and ever lower points off the map."""
        f, region, n = self.f, self.region, self.f.n
        if n > 2:
            lows = self.points[:, distinct(self.points, 0.2 * self.size)[: max(2, 36 // n)]]
            downhill = -np.nan_to_num(f.grad(lows[:, 0]))
            ray = np.outer(downhill / (norm(downhill) or 1), self.size * np.geomspace(3, 1e5, 6))
            far = region.project(lows[:, :1] + ray)
            return lows, far[:, np.argsort(-np.nan_to_num(f.f(far), nan=np.inf), kind="stable")]
        samples = Samples(_Projected(f, region), self.center, self.size)
        if not samples.defined:
            return self.points[:, :1], self.points[:, :0]
        dips = region.project(np.hstack([samples.lowest(1), samples.dips()]))
        dips = dips[:, np.argsort(f.f(dips), kind="stable")]
        seeds = dips[:, distinct(dips, 3 * samples.cell)[:_MOST_SEARCHES]]
        return seeds, region.project(samples.lower_beyond())

    def _search_from(self, seed: Array) -> None:
        floors = [point for point, shape in self._bottoms.items() if shape == "floor"]
        if len(floors) >= 3 and not self.is_below(as_point(seed), floors[0]):
            return  # Examining is slow, and a few points speak for a floor.
        end = self.refiner.search_from(seed)
        if end is None or any(math.dist(end, p) < 1e-4 * self.size for p in self._bottoms):
            return
        if (shape := self.refiner.examine(end).shape) in {"minimum", "floor", "plateau"}:
            self._bottoms[as_point(end)] = shape

    def _sort_out(self, lowest: Point, far: Array) -> None:
        ranked = sorted(self._bottoms, key=lambda p: (float(f"{self.value(p):.10g}"), p))
        isolated = [p for p in ranked if self._bottoms[p] == "minimum"]
        self.minima = tuple(p for p in isolated if self.is_on_map(p))
        self.beyond = tuple(p for p in isolated if not self.is_on_map(p))
        # Smooth ground that is level to the last digit has only underflowed, as has a far floor.
        level = {"floor", "plateau"} if self.f.piecewise else {"floor"}
        self.floors = tuple(p for p in ranked if self._bottoms[p] in level and self.is_on_map(p))
        best = min(isolated + list(self.floors), key=self.value, default=lowest)
        best = lowest if self.is_below(lowest, best) else best
        self.lowest = self.value(best)
        self.low_points = (best, *(p for p in map(as_point, far.T) if self.is_below(p, best)))
        self.bottoms = tuple(p for p in ranked if self._bottoms[p] in {"minimum", *level})

    def is_on_map(self, point: Point) -> bool:
        """Tell whether the window holds a point."""
        return bool(np.abs(np.subtract(point, self.center)).max() <= self.size * (1 + 1e-9))


def surveyed_within(
    f: Compiled, region: Region, center: Point | None, half_width: float | None
) -> RegionSurvey:
    """Survey a window that holds the region, or else its corners and its best minimum."""
    with np.errstate(all="ignore"):
        marks, bounded = _landmarks(region, f.n)
    survey = RegionSurvey(f, region, *_window(marks, center, half_width, bounded=bounded))
    best = [p for p in survey.bottoms[:1] if survey.is_lowest(p) or not survey.minima]
    best = [p for p in best if p in survey.minima + survey.beyond]
    if not best or (center and half_width):
        return survey
    if np.abs(np.subtract(best[0], survey.center)).max() < 0.9 * survey.size:
        return survey
    wanted = np.transpose(best) if half_width else np.column_stack([marks, *best])
    window = _window(wanted, center, half_width, bounded=bounded)
    other = RegionSurvey(f, region, *window, survey.minima + survey.beyond)
    return other if other.minima else survey


def _landmarks(region: Region, n: int) -> tuple[Array, bool]:
    """Find the point nearest to the origin and the outermost ones, and whether those are all."""
    home = region.project(np.zeros(n))[:, None]
    reach = _WIDEST_WHOLE * max(1.0, np.abs(home).max())
    ends = region.project(home + 1e3 * reach * np.hstack([np.eye(n), -np.eye(n)]))
    near = np.abs(ends - home).max(axis=0) <= reach
    return np.hstack([home, ends[:, near]]), bool(near.all())


def _window(
    marks: Array, center: Point | None, half_width: float | None, *, bounded: bool
) -> tuple[Point, float]:
    low, high = marks.min(axis=1), marks.max(axis=1)
    extent = float((high - low).max()) / 2
    least = 1e-9 if bounded and extent > 1e-9 * np.abs(marks).max() else USUAL_HALF_WIDTH
    least = max(least, 2 * float(np.abs(center or marks).max()) / FURTHEST_CENTER)
    digits = -math.floor(math.log10((half_width or max(least, extent)) / 3))
    middle = center or tuple(tidy(round(x, digits)) + 0.0 for x in ((low + high) / 2).tolist())
    reach = float(np.abs(marks - np.array(middle)[:, None]).max())
    return middle, half_width or round_above(max(least, 1.2 * reach))
