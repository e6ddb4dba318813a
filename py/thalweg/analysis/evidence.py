"""Tests of where a run ended, which its headline, its diagnosis and its rank all use."""

import math
from itertools import chain

import numpy as np

from thalweg.basics.arrays import Array, Point, as_point, norm
from thalweg.engine.trajectory import CLOSE, Trajectory
from thalweg.minima.classify import Shape
from thalweg.minima.refine import search_from
from thalweg.problems import Landscape


def resting_shape(run: Trajectory) -> Shape:
    """Classify a run's last point, at which the gradient should be small."""
    return run.land.known.examine(run.end).shape


def is_at_a_critical_point(run: Trajectory) -> bool:
    """Tell whether a run whose steps are not projected ended at a constrained critical point.

    Rounding errors may keep such a ball moving slightly, so its status does not show this.
    """
    is_candidate = run.may_violate and run.steps > 0 and not run.is_lost
    return is_candidate and resting_shape(run) not in {"slope", "infeasible"}


def at_a_best_fit(run: Trajectory) -> bool:
    """Tell whether a run reached the least loss of a fit that has no unique best parameters."""
    land = run.land
    if not (land.known.undetermined and land.known.floors) or run.noise.sigma or run.is_lost:
        return False
    return bool(abs(float(land.height(run.path[-1]))) <= _rounding(land))


def _rounding(land: Landscape, otherwise: float = math.nan) -> float:
    """Estimate the rounding error of f at its least value or, if unknown, at f = `otherwise`."""
    least = otherwise if math.isnan(land.lowest) else land.lowest
    return 1e-9 * abs(least) + 1e-14 * land.known.typical_slope * land.half_width


def on_the_floor_from(run: Trajectory) -> int | None:
    """Return the step from which a ball stayed on a curve of global minima, if it did."""
    rests = run.status in {"stationary", "stalled"} and not run.land.trains
    on_floor = rests and resting_shape(run) == "floor" and not lower_ground(run, run.end)
    if not (on_floor or at_a_best_fit(run)):
        return None
    rounding = _rounding(run.land, float(run.loss[-1]))
    elsewhere = np.flatnonzero(np.abs(run.loss - run.loss[-1]) > rounding)
    return int(elsewhere.max(initial=-1)) + 1


def goes_below(land: Landscape, heights: Array) -> bool:
    """Tell whether any height above f's least known value is negative, beyond rounding error."""
    return bool(np.any(heights < -1e4 * _rounding(land)))


def is_tame(point: Point) -> bool:
    """Tell whether a point's coordinates are small enough for their powers not to overflow."""
    return all(abs(coordinate) < 1e30 for coordinate in point)


def destination(run: Trajectory) -> Point | None:
    """Find the isolated minimum that the ball has arrived at, or is heading for from its end."""
    land = run.land
    if run.status == "arrived" and run.criteria.stop == "distance":
        return run.minimum
    was_thrown_off = run.is_lost and not run.loss[-1] < run.loss[0]
    point = run.start if was_thrown_off or not is_tame(run.end) else run.end
    if land.known.lists_every_minimum and len(land.minima) > 1:
        # The nearest may lie beyond a ridge.
        below = search_from(land, np.array(point), land.half_width)
        point = point if below is None else as_point(below)
    place = land.known.minimum_from(point)
    return place.point if place and place.shape == "minimum" else None


def false_minimum(run: Trajectory) -> Shape | None:
    """Return "saddle" or "maximum" if a run met its tolerance on the gradient at one."""
    if run.criteria.stop != "gradient" or run.land.trains:
        return None
    land, shape = run.land, resting_shape(run)
    if land.kink or land.general_constraints or land.active_at(run.end):
        return shape if shape in {"saddle", "maximum"} else None
    slope, curvature = norm(run.gradient[-1]), np.abs(land.curvatures(run.path[-1]).least)
    # Beside a curve of minima a curvature may be negative too, with no stationary point nearby.
    level_nearby = slope <= CLOSE * land.half_width * curvature
    return shape if shape in {"saddle", "maximum"} and level_nearby else None


def lower_point(land: Landscape, point: Point, *others: Point) -> Point | None:
    """Return a known point, or one of `others`, where f is lower than at `point`.

    Nearby minima are preferred. The result is None if no such point is known.
    """
    value = float(land.f(np.array(point)))
    rounding = land.known.negligible_height + 1e-13 * abs(value)
    near = tuple(
        m for m in land.minima + land.known.beyond if math.dist(m, point) < land.known.fence
    )
    if land.general_constraints:  # A slightly infeasible point may be slightly lower.
        slope = norm(np.nan_to_num(land.grad(np.array(point))))
        rounding += 1e-8 * slope * (land.half_width + math.hypot(*point))
    known = land.known
    groups = near, land.minima + others + known.floors, *zip(known.low_points), known.beyond
    for points in filter(None, groups):
        with np.errstate(all="ignore"):
            drops = np.nan_to_num(value - land.f(np.transpose(points)), posinf=0)
        if np.max(drops) > rounding:
            return points[int(np.argmax(drops))]
    return None


def lower_ground(run: Trajectory, point: Point) -> Point | None:
    """Return a feasible point where f is lower than at `point`, also trying the run's points."""
    counts = np.isfinite(run.loss)
    counts[0] &= run.land.allows(run.path[0])
    if run.may_violate:  # Its own points may be lower by being a little outside.
        return lower_point(run.land, point, *run.minima.found)
    deepest = np.where(counts, run.loss, math.inf).argmin()
    met = as_point(run.land.projected(run.path[deepest]))
    return lower_point(run.land, point, *run.minima.found, met)


def feasible_point(run: Trajectory) -> Point | None:
    """Return a point at which every constraint holds, if the run or a search from it finds one."""
    from thalweg.minima.constrained import restored

    def is_allowed(p: Point | Array) -> bool:
        return bool(land.violation(np.array(p)) == 0)

    land = run.land
    seen = [*land.minima, *land.known.low_points, *run.path[run.violation == 0][-1:]]
    tried = (restored(land, land.projected(p), land.half_width) for p in run.path[[-1, 0]])
    return next((as_point(p) for p in chain(seen, tried) if is_allowed(p)), None)


def only_passed(run: Trajectory) -> bool:
    """Tell whether a ball met its stopping rule in passing: it left again and never settled."""
    if run.status != "arrived" or run.settled is not None or not run.sequel.is_final:
        return False
    # Where f has no minimum, a ball may be lost on its way down without breaking the rule.
    with np.errstate(all="ignore"):
        last = run.land.f(run.sequel.tail[-1])
    return bool(run.criteria.stop == "distance" or last > run.loss[-1] or last >= run.land.lowest)


def is_trapped(run: Trajectory) -> bool:
    """Tell whether a ball has arrived at a local minimum, a saddle or a maximum."""
    if false_minimum(run):
        return True
    minimum = None if run.criteria.stop == "loss" else run.minimum
    return minimum is not None and lower_ground(run, minimum) is not None


def overflowed(run: Trajectory) -> bool:
    """Tell whether a run with the status "undefined" overflowed, rather than left f's domain."""
    last = run.path[-1] if np.isfinite(run.path[-1]).all() else run.path[-2]
    reach = np.abs(last - run.land.center).max()
    with np.errstate(all="ignore"):
        loss = run.land.f(last)
    if math.isnan(loss) and reach < run.land.half_width * 1e30:
        return False  # No power can have overflowed this close to the map, so f is undefined.
    return bool(reach > 100 * run.land.half_width)
