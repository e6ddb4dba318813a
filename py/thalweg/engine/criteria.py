"""What a run is judged by: the visitor's stopping rule, and the minima that it can arrive at."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from thalweg.basics.arrays import (
    EPSILON,
    Array,
    Mask,
    Point,
    Real,
    as_point,
    column,
    norm,
    squared_distance,
)
from thalweg.basics.inputs import FINITE, Bounds, InputError, one_of, whole_number
from thalweg.optimizers.protocol import is_projected
from thalweg.problems.base import MOST_STEPS, USUAL_STEPS, Landscape

_MOST_MISSES = 4
"""Searches are slow, so after this many that find no new minimum the rest are left out."""
STOPS = {
    "distance": "at a minimum",
    "gradient": "when ‖g‖ is below a tolerance",
    "loss": "when f is below a tolerance",
    "never": "after exactly N steps",
}


@dataclass(frozen=True)
class Criteria:
    """The stopping rule and its tolerance, whether leaving the map ends a run, and the step cap."""

    stop: str = "distance"
    tolerance: float | None = None
    fence: bool = True
    max_steps: int = USUAL_STEPS

    def __post_init__(self) -> None:
        one_of("stop", self.stop, STOPS)
        one_of("fence", self.fence, (True, False))
        cap = whole_number("The number of steps (max_steps)", self.max_steps, 0, MOST_STEPS)
        object.__setattr__(self, "max_steps", cap)
        if self.tolerance is not None:
            # Distances are compared as squares, which must not underflow.
            bounds = FINITE if self.stop == "loss" else Bounds(at_least=1e-150)
            object.__setattr__(self, "tolerance", bounds.check("The tolerance", self.tolerance))

    def require_room(self, land: Landscape) -> None:
        """Raise InputError if a path of `max_steps` would take too much memory."""
        if self.max_steps > land.most_steps:
            raise InputError(
                f"With {len(land.names):,} variables a run can have {land.most_steps:,} steps, not "
                f"{self.max_steps:,}, as every step is kept."
            )

    def tolerance_on(self, land: Landscape) -> float:
        """Return the tolerance that was given, or else the landscape's default."""
        return land.known.default_tolerance(self.stop) if self.tolerance is None else self.tolerance

    def digits_on(self, land: Landscape) -> int:
        """Return the significant digits that arriving takes, or 0 if the test is not relative."""
        return land.known.digits if self.stop == "distance" and self.tolerance is None else 0

    def negligible_on(self, land: Landscape) -> tuple[float, float]:
        """Return the step length and the gradient norm below which a ball is at rest.

        Both shrink with the tolerance, so that a ball is not called at rest before it can arrive.
        """
        tolerance = self.tolerance_on(land)
        reach = {"distance": tolerance, "loss": math.sqrt(abs(tolerance))}.get(self.stop, math.inf)
        move = min(1e-12 * land.half_width, 1e-6 * reach)
        slope = min(
            1e-9 * land.known.typical_slope, tolerance if self.stop == "gradient" else math.inf
        )
        return max(move, 4 * EPSILON * max(map(abs, land.center))), slope


def may_violate(land: Landscape, optimizer: object) -> bool:
    """Tell whether a method's steps can end outside the constraints, as nothing projects them."""
    return land.is_constrained and not (land.region and is_projected(optimizer))


@dataclass(frozen=True)
class Minima:
    """The minima that a run is judged by: the landscape's, and those found by local searches."""

    land: Landscape
    found: tuple[Point, ...] = ()
    """Isolated minima that the landscape does not list."""
    floors: tuple[Point, ...] = ()
    """Points on curves of minima. A ball may head for one, but never arrives there."""
    reached: Point | None = None
    """A minimum that a ball arrived at before the landscape's were searched for. It may be one."""

    @cached_property
    def isolated(self) -> tuple[Point, ...]:
        """Every minimum at which a ball can arrive."""
        known = self.land.known
        listed = self.land.minima + known.beyond
        if self.reached:
            units, tolerance = known.scale(self.reached), known.default_tolerance("distance")
            gaps = (norm(np.subtract(minimum, self.reached) / units) for minimum in listed)
            listed += () if any(gap < 0.1 * tolerance for gap in gaps) else (self.reached,)
        return listed + self.found

    def nearest(self, point: Point) -> Point | None:
        """Find the isolated minimum closest to a point."""
        return min(self.isolated, key=lambda minimum: math.dist(minimum, point), default=None)

    def squared_distance(self, p: Array, *, scaled: bool = False) -> Real:
        """Return the squared distance to the nearest minimum, in its units if `scaled`."""
        if self.land.known.lists_every_minimum and not (scaled and self._is_scaled):
            return self.land.known.squared_distance(p)
        return squared_distance(p, self.isolated, self._scales if scaled else ())

    @cached_property
    def _scales(self) -> list[Point]:
        return [self.land.known.scale(minimum) for minimum in self.isolated]

    @cached_property
    def _is_scaled(self) -> bool:
        return any(unit != 1 for scale in self._scales for unit in scale)

    def are_approached(self, p: Array, starts: Array) -> Mask:
        """Tell which balls seem to be converging to a minimum.

        Such a ball is no higher than at its start, and no farther from some minimum below it.
        """
        now, then = self.land.f(p), self.land.f(starts)
        converging = np.zeros(p.shape[1], dtype=bool)
        for bottom in map(np.array, self.isolated + self.floors + self.land.known.floors):
            least, there = self.land.f(bottom), column(bottom, p)
            rounding = 1e-9 * (then - least) + 1e-12 * np.abs(least)
            converging |= (least <= now + rounding) & (norm(p - there) <= norm(starts - there))
        return converging & (now <= then)

    def extended(self, ends: Iterable[Array], exits: Iterable[Array] = ()) -> Self:
        """Return these minima with those that local searches find, or self if none is new.

        The searches start where balls ended (`ends`) and where they crossed the fence (`exits`).
        Only the second kind may add a floor: far out, a gradient that has underflowed looks like
        one.
        """
        minima = self
        for points, may_add_floors in (ends, False), (exits, True):
            misses = 0
            for p in points:
                place = self.land.known.minimum_from(as_point(p)) if np.isfinite(p).all() else None
                if place and place.shape == "minimum" and not minima._contains(place.point):
                    minima = replace(minima, found=(*minima.found, place.point))
                    continue
                if place and place.shape == "floor" and may_add_floors:
                    minima = minima._with_floor(place.point)
                if (misses := misses + 1) == _MOST_MISSES:
                    break
        return minima

    def _with_floor(self, point: Point) -> Self:
        return self if point in self.floors else replace(self, floors=(*self.floors, point))

    def _contains(self, minimum: Point) -> bool:
        same = 1e-4 * self.land.known.default_tolerance("distance")
        return bool(self.squared_distance(np.array(minimum), scaled=True) <= same * same)
