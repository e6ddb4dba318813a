"""The minima that a run is judged by: those that its landscape lists, and those that it finds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from thalweg.basics.arrays import Array, Mask, Point, Real, as_point, column, norm, squared_distance
from thalweg.problems import Landscape

_MOST_MISSES = 4
"""Searches are slow, so after this many that find no new minimum the rest are left out."""


@dataclass(frozen=True)
class Minima:
    """A landscape's own list, and what local searches from a run's balls have added to it."""

    land: Landscape
    found: tuple[Point, ...] = ()
    """Isolated minima that the landscape does not list."""
    floors: tuple[Point, ...] = ()
    """Points on curves of minima. A ball may head for one, but never arrives there."""

    @property
    def isolated(self) -> tuple[Point, ...]:
        """Every minimum at which a ball can arrive."""
        return self.land.minima + self.land.known.beyond + self.found

    def nearest(self, point: Point) -> Point | None:
        """Find the isolated minimum closest to a point."""
        return min(self.isolated, key=lambda minimum: math.dist(minimum, point), default=None)

    def squared_distance(self, p: Array, *, scaled: bool = False) -> Real:
        """Measure to the nearest isolated minimum, with each variable in its own scale if asked."""
        if self.land.known.lists_every_minimum and not (scaled and self._is_scaled):
            return self.land.known.squared_distance(p)
        return squared_distance(p, self.isolated, self._scales if scaled else ())

    @cached_property
    def _scales(self) -> list[Point]:
        return [self.land.known.scale(minimum) for minimum in self.isolated]

    @cached_property
    def _is_scaled(self) -> bool:
        return any(unit != 1 for scale in self._scales for unit in scale)

    def attract(self, p: Array, starts: Array) -> Mask:
        """Tell which balls are below their starts, and nearer than those to a lower minimum."""
        now, then = self.land.f(p), self.land.f(starts)
        drawn = np.zeros(p.shape[1], dtype=bool)
        for bottom in map(np.array, self.isolated + self.floors + self.land.known.floors):
            least, there = self.land.f(bottom), column(bottom, p)
            rounding = 1e-9 * (then - least) + 1e-12 * np.abs(least)
            drawn |= (least <= now + rounding) & (norm(p - there) <= norm(starts - there))
        return drawn & (now <= then)

    def extended(self, ends: Iterable[Array], exits: Iterable[Array] = ()) -> Self:
        """Search from where balls ended, and from where they crossed the fence.

        Only the second kind may add a floor: one that is met far out may be a slope that has
        underflowed.
        """
        minima = self
        for points, may_add_floors in (ends, False), (exits, True):
            misses = 0
            for p in points:
                place = self.land.known.minimum_from(as_point(p)) if np.isfinite(p).all() else None
                if place and place.shape == "minimum" and not minima._knows(place.point):
                    minima = replace(minima, found=(*minima.found, place.point))
                    continue
                if place and place.shape == "floor" and may_add_floors:
                    minima = minima._with_floor(place.point)
                if (misses := misses + 1) == _MOST_MISSES:
                    break
        return minima

    def _with_floor(self, point: Point) -> Self:
        return self if point in self.floors else replace(self, floors=(*self.floors, point))

    def _knows(self, minimum: Point) -> bool:
        same = 1e-4 * self.land.known.default_tolerance("distance")
        return bool(self.squared_distance(np.array(minimum), scaled=True) <= same * same)
