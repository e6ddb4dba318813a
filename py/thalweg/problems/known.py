"""What is known of a problem besides f. Each fact is worked out when first asked for."""

import math
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from thalweg.basics.arrays import (
    EPSILON,
    Array,
    Point,
    Real,
    as_point,
    norm,
    spread,
    squared_distance,
)
from thalweg.minima.classify import Place, examine, examine_without_hessian
from thalweg.minima.probes import PROBE
from thalweg.minima.quadratic_model import Bowl, is_bowl_shaped, scale_at
from thalweg.minima.refine import search_from

if TYPE_CHECKING:
    from thalweg.constraints.region import Active
    from thalweg.problems.base import Landscape

_MOST_REMEMBERED = 256


class Known:
    """A landscape's notable points and scales. The defaults hold where nothing is known."""

    beyond: tuple[Point, ...] = ()
    """Isolated minima off the map."""
    floors: tuple[Point, ...] = ()
    """Points on curves or patches of minima."""
    low_points: tuple[Point, ...] = ()
    """The lowest point that a survey found near the map, then successively lower ones beyond."""
    saddles: tuple[Point, ...] = ()
    """Saddle points. In one variable, stationary points of inflection."""
    maxima: tuple[Point, ...] = ()
    """Listed in one variable only."""

    digits: int = 0
    """If not 0, the default tolerance is relative: this many significant digits a variable."""
    separable: bool = False
    """Whether the classes are perfectly separable, so that the loss has no minimum."""
    undetermined: tuple[str, ...] = ()
    """The parameters that are not identifiable from the data, at the best fit."""
    perfect: bool = False
    """Whether the best fit has no residual."""

    def __init__(self, land: "Landscape") -> None:
        self.land = land
        remembered = lru_cache(_MOST_REMEMBERED)
        self._searched, self._examined = remembered(self._search), remembered(self._examine)

    @cached_property
    def lists_every_minimum(self) -> bool:
        """Whether there is no minimum to look for besides `land.minima` and `floors`."""
        return bool(self.land.minima)

    @cached_property
    def has_sole_minimum(self) -> bool:
        """Whether it is proved that one minimum is lower than all others."""
        return self.lists_every_minimum and sum(map(self.is_lowest, self.land.minima)) == 1

    @cached_property
    def has_map(self) -> bool:
        """Whether the landscape's window was chosen for it, so that f may be sampled there."""
        return self.lists_every_minimum and self.land.vectorized

    @cached_property
    def fence(self) -> float:
        """How far from the center, in any variable, a ball may go before it has left."""
        can_tell = self.lists_every_minimum or self.land.has_hessian
        return (10 if can_tell else 1e9) * self.land.half_width

    @cached_property
    def fence_is_final(self) -> bool:
        """Whether crossing the fence ends a run. If not, a ball that is converging runs on."""
        return self.lists_every_minimum

    @cached_property
    def finite_within(self) -> float:
        """The distance from the center within which f and its gradient are known to be finite."""
        return 1e30 if self.lists_every_minimum else 0.0

    @cached_property
    @np.errstate(all="ignore")
    def typical_slope(self) -> float:
        """The scale against which a gradient is negligible: the median ‖g‖ over `sample`."""
        if bowl := self.land.bowl:  # The least slope, so that a slow ball is not called at rest.
            return bowl.mu * self.land.half_width
        slopes = norm(self.land.grad(self.sample(256)))
        slopes = np.sort(slopes[np.isfinite(slopes) & (slopes > 0)])
        return float(slopes[slopes.size // 2]) if slopes.size else 1.0

    def sample(self, count: int) -> Array:
        """Return about `count` points over the map, one a column, or the start if it has no map."""
        land, n = self.land, len(self.land.names)
        if not self.has_map:
            return land.projected(np.array(land.start)[:, None])
        if n <= 2:
            side = round(count ** (1 / n))
            shares = np.reshape(np.meshgrid(*n * [(np.arange(side) + 0.5) / side]), (n, -1))
        else:
            shares = spread(count, n).T
        return land.projected(np.array(land.center)[:, None] + (shares * 2 - 1) * land.half_width)

    @property
    def negligible_height(self) -> float:
        """A difference in f so small that two minima count as equally low."""
        return 1e-10 * self.typical_slope * self.land.half_width

    def is_lowest(self, point: Point) -> bool:
        """Tell whether f at a point is the least known value, up to rounding."""
        return not self.land.height(np.array(point)) > self.negligible_height

    @cached_property
    def has_bottom(self) -> bool:
        """Whether the least known value of f is attained at a minimum."""
        return any(map(self.is_lowest, self.land.minima + self.floors + self.beyond))

    def squared_distance(self, p: Array) -> Real:
        """Measure the squared distance to the nearest listed minimum, infinite if there is none."""
        return squared_distance(p, self.land.minima)

    def nearest_minimum(self, point: Point) -> Point | None:
        """Find the listed minimum closest to a point."""
        return min(self.land.minima, key=lambda minimum: math.dist(minimum, point), default=None)

    def examine(self, point: Point) -> Place:
        """Classify a point where a ball has nearly stopped: as a minimum, a saddle and so on."""
        return self._examined(point)

    def _examine(self, point: Point) -> Place:
        land, size = self.land, self.land.half_width
        minimum = self.nearest_minimum(point)
        if minimum and math.dist(minimum, point) < (PROBE if land.bowl else 1e-9) * size:
            return Place("minimum", point)
        if land.bowl or land.trains:
            return Place("slope" if land.bowl else "plateau", point)
        if not land.has_hessian:
            return examine_without_hessian(land, np.array(point), size, land.curvatures)
        return examine(land, np.array(point), size, land.region)

    def minimum_from(self, point: Point) -> Place | None:
        """Find the minimum, isolated or on a floor, that a ball at this point is heading for.

        That is the nearest one where all are listed, and otherwise what a local search finds.
        """
        if self.lists_every_minimum:
            nearest = self.nearest_minimum(point)
            return None if nearest is None else Place("minimum", nearest)
        return self._searched(point)

    @property
    def awaits_search(self) -> bool:
        """Whether `land.minima` still needs a search, which `minimum_beside` can avoid."""
        return False

    def is_settling(self, point: Point) -> bool:
        """Tell cheaply whether a point may be close enough to a minimum for `minimum_beside`."""
        return False

    def minimum_beside(self, point: Point) -> Point | None:
        """Return an isolated minimum very near a point, if that is proved without any search."""
        return None

    def centered_on(self, minimum: Point, start: Point) -> "Landscape":
        """Return the landscape as if it listed only this minimum, found by `minimum_beside`."""
        raise NotImplementedError

    def _search_from(self, p: Array) -> Array | None:
        land = self.land
        return search_from(land, p, land.half_width, land.region) if land.has_hessian else None

    def _search(self, point: Point) -> Place | None:
        land, size, found = self.land, self.land.half_width, self._search_from(np.array(point))
        if found is None:
            return None
        listed = min(land.minima + self.beyond, key=lambda m: math.dist(m, found), default=None)
        if listed and math.dist(listed, found) < 1e-7 * size * min(self.scale(listed)):
            return Place("minimum", listed)
        place = self.examine(as_point(found))
        return place if place.shape in {"minimum", "floor"} else None

    def active_at_minimum(self, minimum: Point) -> "tuple[Active, ...]":
        """List the active constraints. Their multipliers are NaN where f has a kink."""
        active, p = self.land.active_at(minimum), np.array(minimum)
        with np.errstate(all="ignore"):
            g = self.land.least_grad(p)
            residual = norm(g + sum(each.push(p) for each in active))
        # At a bound of 0 the L1 penalty has two slopes, so the multiplier is not unique.
        l1, region = self.land.l1, self.land.region
        on_kink = l1 is not None and region and np.any(l1 * region.signs * (p == 0))
        if not on_kink and residual <= 1e-3 * norm(g) + 1e-6 * self.typical_slope:
            return active
        return tuple(each._replace(multiplier=math.nan) for each in active)

    def bowl_at(self, minimum: Point) -> Bowl | None:
        """Return the quadratic model at a minimum; None if degenerate, kinked or on a boundary."""
        land, p = self.land, np.array(minimum)
        if land.bowl or land.active_at(minimum) or not self._is_bowl_shaped(p):
            return land.bowl
        bowl = Bowl(minimum, *land.curvatures(p))
        return bowl if bowl.is_resolved else None

    def _is_bowl_shaped(self, p: Array) -> bool:
        return self.land.has_hessian and is_bowl_shaped(self.land, p, self.land.half_width)

    def scale(self, minimum: Point) -> Point:
        """Return the unit in which each variable's distance from a minimum is measured."""
        if self.lists_every_minimum:
            return (1.0,) * len(minimum)
        return scale_at(self.land, np.array(minimum), self.land.half_width)

    def default_tolerance(self, stop: str) -> float:
        """Return the "distance", "gradient" or "loss" below which a ball has arrived."""
        land = self.land
        if stop == "distance":
            return 1e-3 * min(1.0, land.half_width)
        if stop == "loss":
            least = land.lowest
            if math.isnan(least):
                least = float(np.min(land.f(self.sample(256)))) if self.has_map else 0.0
            return land.sign * float(least + max(1e-6, 16 * EPSILON * abs(least)))
        return 1e-6
