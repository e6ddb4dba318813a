"""The search for a typed formula's minima, saddles and poles within a window."""

import math
from collections.abc import Iterable

import numpy as np

from thalweg.basics.arrays import Array, Mask, Point, as_point, norm
from thalweg.basics.eigen import equilibrated
from thalweg.constraints.region import Region
from thalweg.formulas.compiled import Compiled
from thalweg.minima.classify import Shape, examine
from thalweg.minima.probes import is_level, rounded
from thalweg.minima.quadratic_model import trusted_eigenvalues
from thalweg.minima.refine import search_from
from thalweg.minima.survey.samples import MOST_SEEDS, Pole, Samples
from thalweg.minima.survey.seeking import distinct, level_points, low_points

MOST_MARKED = 200
_MOST_EXAMINED, _MOST_SEARCHES = 12, 24
_APART = 0.01
"""Two points without a reliable Hessian count as one within this fraction of the half-width."""


class Survey:
    """The minima and other special points of f, found by sampling a window and refining.

    With a region, all that it lists is in the region, and it does not look for saddles or poles.
    """

    minima: tuple[Point, ...] = ()
    """The isolated minima on the map, the lowest first."""
    bowls: tuple[Point, ...] = ()
    """Those of them at which the Hessian is positive definite and reliable."""
    saddles: tuple[Point, ...] = ()
    """In one variable, the level inflections."""
    maxima: tuple[Point, ...] = ()
    floors: tuple[Point, ...] = ()
    """Points on curves or patches of minima."""
    patch = False
    """Whether the floors cover an area."""
    beyond: tuple[Point, ...] = ()
    """Isolated minima off the map that a search happened upon, the lowest first."""
    floors_beyond: tuple[Point, ...] = ()
    crowded = False
    """Whether there were more minima than could be followed or marked."""
    pole: Pole | None = None
    lowest = math.nan
    """The least value of f on the map or at a minimum beyond it."""
    low_points: tuple[Point, ...] = ()
    """The point where f is `lowest`, then ever lower and further points beyond the map."""

    def __init__(
        self,
        f: Compiled,
        region: Region | None,
        center: Point,
        size: float,
        hints: tuple[Point, ...] = (),
    ) -> None:
        """`hints` are the minima for whose sake this window was chosen."""
        self.f, self.region, self.center, self.size, self.hints = f, region, center, size, hints
        self._found: list[tuple[Point, Shape, bool]] = []
        """Each point, its shape, and whether the Hessian alone determined that shape."""
        self._examined: list[tuple[Point, Shape]] = []
        with np.errstate(all="ignore"):
            self.samples = samples = Samples(f, region, center, size)
            if not samples.defined:
                return
            self._slack = 1e-10 * samples.slope(0.5) * size
            lows, far = samples.lowest(1), samples.lower_beyond()
            hinted = np.reshape(hints, (-1, f.n)).T
            if region:
                self._refine(np.hstack([hinted, self._seeds()]))
            elif not (samples.constant or samples.plane):
                self._classify(hinted)
                if samples.is_grid:
                    lows = self._search_grid()
                else:
                    self._refine(self._seeds())
            if far.size and all(f.f(far[:, -1]) < self.value(p) for p, *_ in self._found):
                self._refine(far[:, -1:])
            self._sort_out()
            self._find_lowest(lows, far)

    def value(self, point: Point) -> float:
        """Evaluate f."""
        return float(self.f.f(np.array(point)))

    def is_below(self, point: Point, other: Point) -> bool:
        """Tell whether f is lower at the first point, by more than rounding error."""
        return self.value(point) < self.value(other) - self._slack - 1e-14 * abs(self.value(other))

    def is_lowest(self, point: Point) -> bool:
        """Tell whether no lower ground has been seen, on the map or beyond it."""
        return not ((self.pole and self.pole.falls) or self.is_below(self.low_points[-1], point))

    def reach(self, point: Point) -> float:
        """Measure the distance from the center in half-widths: at most 1 on the map."""
        return float(np.abs(np.subtract(point, self.center)).max()) / self.size / (1 + 1e-9)

    def _seeds(self) -> Array:
        """Pick a few low samples to search from, one at a time."""
        samples = self.samples
        if not samples.is_grid:
            lows = samples.lowest(64)
            return lows[:, distinct(lows, 0.2 * self.size)[: min(12, max(2, 48 // self.f.n))]]
        dips = np.hstack([samples.lowest(1), samples.dips()])
        dips = dips[:, np.argsort(self.f.f(dips), kind="stable")]
        return dips[:, distinct(dips, 3 * samples.cell)[:_MOST_SEARCHES]]

    def _search_grid(self) -> Array:
        samples = self.samples
        dips = samples.dips()
        lows, poles = samples.zoomed()
        # The many quick searches miss a narrow or kinked valley, which this one follows.
        self._refine(np.hstack([samples.lowest(1), lows[:, :1]])[:, : 1 + self.f.partial])
        self._search_from_many(dips, samples.levels())
        if any(shape == "floor" for _, shape, _ in self._found):
            self._search_from_many(samples.troughs(), dips[:, :0])
        if not any(shape in {"minimum", "floor"} for _, shape, _ in self._found):
            self._refine(self._seeds()[:, 1:4])  # A slope that leaves the map may lead to one.
        self.crowded = dips.shape[1] == MOST_SEEDS
        # A pit too narrow for the grid deepens with each zoom too, but it has a bottom.
        for pole in poles if self.f.partial else ():
            end = search_from(self.f, np.array(pole.point), self.size) if pole.falls else None
            if end is None or examine(self.f, end, self.size).shape != "minimum":
                self.pole = pole
                break
        return lows

    def _refine(self, starts: Array) -> None:
        f, size, region = self.f, self.size, self.region
        for start in starts.T:
            if not region:
                if (end := search_from(f, start, size)) is not None:
                    end = np.where(np.abs(end) < 1e-40 * size, 0.0, end)
                    self._classify(end[:, None], anywhere=True)
                continue
            floors = [p for p, shape, _ in self._found if shape == "floor"]
            if len(floors) >= 3 and not self.is_below(as_point(start), floors[0]):
                continue  # Examining is slow, and three points are enough to show a floor.
            end = search_from(f, start, size, region)
            if end is not None and all(math.dist(end, p) > 1e-4 * size for p, *_ in self._found):
                shape = examine(f, end, size, region).shape
                if shape in {"minimum", "floor", "plateau"}:
                    self._found.append((as_point(end), shape, shape == "minimum"))

    def _search_from_many(self, dips: Array, others: Array) -> None:
        f, size, cell = self.f, self.size, self.samples.cell
        starts = np.hstack([dips, others])
        ends = level_points(f, starts, np.arange(starts.shape[1]) < dips.shape[1], cell, size)
        slopes = norm(f.grad(ends))
        level = slopes <= 1e-7 * self.samples.slope(0.9)
        points = ends[:, level][:, np.argsort(slopes[level], kind="stable")]
        points = rounded(f, points[:, distinct(points, 1e-6 * size)], size, by_value=False)
        if f.rough:
            bowls = points[:, np.all(trusted_eigenvalues(f, points, size) > 0, axis=0)]
            gaps = np.abs(dips[:, :, None] - bowls[:, None]).max(axis=0)
            lows = low_points(f, dips[:, ~(gaps < cell).any(axis=1)], 3 * cell)
            points = np.hstack([points, rounded(f, lows, size, by_value=True)])
        self._classify(points)

    def _classify(self, points: Array, *, anywhere: bool = False) -> None:
        """Classify the ends of searches and record them: by the Hessian, or else by probing."""
        f, size = self.f, self.size
        eigenvalues = trusted_eigenvalues(f, points, size)
        # A search can end in a bowl, yet off its bottom: on a kink, an edge or an endless tail.
        units, _ = equilibrated(f.hess(points))
        off = norm(units * f.grad(points)) * units.max(axis=0) / np.abs(eigenvalues).min(axis=0)
        by_hessian = off <= 1e-5 * size
        for p, (least, greatest) in zip(
            points.T[by_hessian], eigenvalues[[0, -1]].T[by_hessian], strict=True
        ):
            shape: Shape = "minimum" if least > 0 else "saddle" if greatest > 0 else "maximum"
            self._found.append((as_point(p), shape, True))

        unclassified = points[:, ~by_hessian & (anywhere | self._on_map(points))]
        unclassified = unclassified[:, np.argsort(f.f(unclassified), kind="stable")]
        met = [
            p for p, shape, is_by_hessian in self._found if not is_by_hessian and shape != "slope"
        ]
        known = np.reshape(met, (-1, f.n)).T
        picks = distinct(np.hstack([known, unclassified]), _APART / 2 * size) - known.shape[1]
        unclassified = unclassified[:, picks[picks >= 0]]
        shapes = [self._examine(p, spare=4 * anywhere) for p in unclassified.T]
        if None in shapes:
            shapes = self._by_returning(unclassified, shapes)
        self._found += [
            (as_point(p), s, False) for p, s in zip(unclassified.T, shapes, strict=True) if s
        ]

    def _examine(self, p: Array, spare: int) -> Shape | None:
        """Classify p by probing, which is slow. Return None once the budget for that is spent.

        If the last three points at the same height had one shape other than "minimum", p is taken
        to lie on the same curve.
        """
        here = as_point(p)
        peers = [
            shape
            for other, shape in self._examined
            if not (self.is_below(here, other) or self.is_below(other, here))
        ]
        if len(peers) >= 3 and len(set(peers[-3:])) == 1 and peers[-1] != "minimum":
            return peers[-1]
        if len(self._examined) >= _MOST_EXAMINED + spare:
            return None
        shape, far = examine(self.f, p, self.size).shape, np.abs(p - self.center).max()
        # On the scale of a map that is far too small for it, a flat minimum is level to rounding.
        if shape == "floor" and far > 10 * self.size and examine(self.f, p, far).shape == "minimum":
            shape = "minimum"
        self._examined.append((here, shape))
        return shape

    def _by_returning(self, points: Array, shapes: list[Shape | None]) -> list[Shape | None]:
        """Mark an unclassified point as a minimum if searches from both sides return to it."""
        if sum(shape == "minimum" for _, shape in self._examined) < 3 or not self.samples.is_grid:
            return shapes
        cell, back = self.samples.cell, np.ones(len(shapes), dtype=bool)
        for side in 0.3, -0.2:
            again = low_points(self.f, points + side * cell, 3 * cell)
            back &= norm(again - points) < 1e-6 * self.size
        return [s or ("minimum" if b else None) for s, b in zip(shapes, back, strict=True)]

    def _on_map(self, points: Array) -> Mask:
        return np.asarray(
            np.abs(points - self.samples.center).max(axis=0) <= self.size * (1 + 1e-9)
        )

    def _listed(self, shape: Shape, *, by_hessian: bool, on_map: bool = True) -> tuple[Point, ...]:
        chosen = [
            p
            for p, kind, is_by_hessian in self._found
            if (kind, is_by_hessian) == (shape, by_hessian)
        ]
        points = np.reshape(chosen, (-1, self.f.n)).T
        points = points[:, self._on_map(points) == on_map]
        # Of two finds of one point the later is kept, as the quick searches round theirs.
        points = points[:, ::-1]
        points = points[:, distinct(points, self.size * (1e-6 if by_hessian else _APART / 2))]
        return self._ranked(map(as_point, points.T))

    def _ranked(self, points: Iterable[Point]) -> tuple[Point, ...]:
        return tuple(sorted(points, key=lambda p: (float(f"{self.value(p):.10g}"), p)))

    def _isolated(self, *, on_map: bool) -> tuple[Point, ...]:
        bowls, others = (
            self._listed("minimum", by_hessian=by_hessian, on_map=on_map)
            for by_hessian in (True, False)
        )
        apart = [p for p in others if all(math.dist(p, b) > _APART * self.size for b in bowls)]
        return self._ranked([*bowls, *apart])

    def _sort_out(self) -> None:
        """Fill in the public lists from the points found, without duplicates."""
        minima, self.bowls = self._isolated(on_map=True), self._listed("minimum", by_hessian=True)
        self.crowded = len(minima) > (8 if self.region else 50 if self.crowded else MOST_MARKED)
        self.minima, self.beyond = minima[:MOST_MARKED], self._isolated(on_map=False)[:MOST_MARKED]
        # Smooth ground that is level to the last digit has only underflowed.
        patch = self._listed("plateau", by_hessian=False) if self.f.piecewise else ()
        self.patch = bool(patch)
        self.floors = self._ranked(patch + self._listed("floor", by_hessian=False))
        # A floor far out may be underflow too, unless f rises again behind it.
        self.floors_beyond = tuple(
            p
            for p in self._listed("floor", by_hessian=False, on_map=False)
            if not self.region and self.is_below(p, as_point(2 * np.array(p) - self.center))
        )
        flat = self._listed("saddle", by_hessian=False)
        # More than a few flat ones are samples of a line, such as x = 0 on x³ + 0y.
        flat = flat if len(flat) <= 4 or self.f.n == 1 else ()
        # On a kink, a slope of zero is only a convention.
        flat = tuple(p for p in flat if is_level(self.f, np.array(p), self.size))
        self.saddles = (self._listed("saddle", by_hessian=True) + flat)[:MOST_MARKED]
        if self.f.n == 1:
            tops = self._listed("maximum", by_hessian=True) + self._listed(
                "maximum", by_hessian=False
            )
            self.maxima = tops[:MOST_MARKED]

    def _find_lowest(self, lows: Array, far: Array) -> None:
        seen = [as_point(p) for p in np.hstack([self.samples.lowest(1), lows]).T]
        seen = [p for p in seen if math.isfinite(self.value(p))]
        best = min(seen, key=self.value)
        self.lowest = self.value(seen[0] if self.pole and self.pole.falls else best)
        bottoms = self.minima + self.floors + self.beyond + self.floors_beyond
        bottom = min(bottoms, key=self.value, default=None)
        rounding = 1e-13 * float(np.median(np.abs(self.samples.values)))
        if bottom and self.value(bottom) <= self.lowest + rounding + self._slack * bool(
            self.region
        ):
            self.lowest = self.value(bottom)
            best = best if self.is_below(best, bottom) else bottom
        lower = [p for p in map(as_point, far.T) if self.is_below(p, best)]
        self.low_points = (best, *lower)
