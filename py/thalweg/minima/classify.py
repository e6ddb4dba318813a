"""Classifying a point as a minimum, a saddle or another kind, with or without constraints.

`size` is a length over which the function changes much, such as its map's half-width.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Point, Truth, as_point, norm
from thalweg.basics.eigen import Spectrum
from thalweg.basics.function import Function
from thalweg.minima.probes import PROBE, UNDERFLOW, directions, rounding_error, skew_direction
from thalweg.minima.refine import Refiner

if TYPE_CHECKING:
    from thalweg.constraints.region import Region

Shape: TypeAlias = Literal[
    "minimum",
    "floor",
    "plateau",
    "saddle",
    "maximum",
    "slope",
    "stationary",
    "infeasible",
    "singular",
]
"""The kinds of point.

A "minimum" is isolated, a "floor" lies on a curve of minima, and on a "plateau" f is constant all
around. A "saddle" is any stationary point with both higher and lower values beside it. On a "slope"
the gradient is small, but not zero. A "stationary" point is one that the tests cannot classify. At
a "singular" one, the active constraints' gradients are dependent and no multipliers exist.
"""


class Place(NamedTuple):
    """A point and its classification."""

    shape: Shape
    point: Point
    lower: Point | None = None
    """A nearby point with a lower f, which shows that this is no minimum."""


@np.errstate(all="ignore")
def examine(function: Function, p: Array, size: float, region: "Region | None" = None) -> Place:
    """Classify a point at which the projected gradient is small, or f has a kink."""
    refiner, here = Refiner(function, size, region), as_point(p)
    if region and not region.contains(p):
        return Place("slope", here)
    if refiner.is_at_bottom(p):
        return Place("minimum", here)
    if not refiner.is_continuous(p):
        return Place("slope", here)
    reach = max(PROBE * size, 1e6 * EPSILON * np.abs(p).max())
    probes, level = _probes(refiner, p, reach), refiner.is_level(p)
    rise, tolerance = function.f(probes) - function.f(p), rounding_error(function, p, size)
    if (
        np.all(np.abs(rise) <= tolerance)
        and np.abs(function.grad(probes)).max(initial=0) < UNDERFLOW
    ):
        return Place("plateau", here)
    # A fall that the slope at p accounts for is no sign of a saddle.
    falls = np.less(rise, -tolerance - 2 * reach * refiner.slope(p))
    if falls.any():
        lower = as_point(probes[:, np.nanargmin(rise)])
        if not level and refiner.slope(p):
            return Place("slope", here, lower)
        return Place("maximum" if falls.all() else "saddle", here, lower)
    return _by_searching(refiner, p, probes[:, np.isfinite(rise)], reach)._replace(point=here)


def _probes(refiner: Refiner, p: Array, reach: float) -> Array:
    """List feasible points around p, one a column."""
    units = directions(refiner.function, p)
    if refiner.region is None:
        return np.asarray(p[:, None] + reach * units)
    along = face.eigenvectors[:, :2] if (face := refiner.face(p)) else units[:, :0]
    # From a corner, a product of the variables grows only away from all of the bounds at once.
    axes = refiner.project(p[:, None] + reach * np.c_[np.eye(p.size), -np.eye(p.size)])
    inward = axes.mean(axis=1) - p
    inward /= max(norm(inward), 1e-3 * reach)
    probes = refiner.project(p[:, None] + reach * np.c_[units, along, -along, inward])
    return np.asarray(probes[:, norm(probes - p[:, None]) > reach / 100])


def _by_searching(refiner: Refiner, p: Array, probes: Array, reach: float) -> Place:
    """Classify p by where local searches from around it end, when no probe is lower.

    Probes alone are not enough: (y − x²)(y − 2x²) rises along every line through 0, yet has no
    minimum there.
    """
    function, size, level = refiner.function, refiner.size, refiner.is_level(p)
    bottom = _lowest_reached(refiner, p, reach)
    value, tolerance = function.f(bottom), rounding_error(function, bottom, size)
    drop, distance = function.f(p) - value, norm(bottom - p)
    # Along a crease or a floor, rounding alone can lead a search far.
    if not (distance < reach or drop <= tolerance):
        # A convex f falls by no more than its slope allows. Past a flat inflection, f does.
        is_saddle = level and drop > tolerance + 2 * distance * refiner.slope(p)
        is_saddle = is_saddle and norm(refiner.newton_step(p)) < reach
        return Place("saddle" if is_saddle else "slope", (), as_point(bottom))
    is_gentle = level or reach * refiner.slope(bottom) <= tolerance
    if is_gentle and not refiner.face(bottom) and _still_falls(function, bottom, size, reach):
        return Place("slope", ())
    ties = []
    for probe in probes.T:
        end = _lowest_reached(refiner, probe, reach, home=bottom)
        drop, both_tolerances = (
            value - function.f(end),
            tolerance + rounding_error(function, end, size),
        )
        if norm(end - bottom) > norm(probe - p) / 4:
            if not drop <= both_tolerances:
                return Place("saddle" if level else "slope", (), as_point(end))
            if drop >= -both_tolerances:
                ties.append(end - bottom)
    # 2 + x⁶ is level to rounding for a little way, but a search from further off comes back.
    starts = (refiner.project(bottom + 40 * reach * tie / norm(tie)) for tie in ties)
    is_floor = any(norm(_lowest_reached(refiner, s, reach) - bottom) > 10 * reach for s in starts)
    # A floor that curves too tightly for that has higher ground between its points.
    is_floor = is_floor or any(
        function.f(bottom + tie / 2) > value + 1e3 * tolerance for tie in ties
    )
    if is_floor and _has_underflowed(refiner, bottom, ties[0] / norm(ties[0]), tolerance):
        return Place("slope", ())
    return Place("floor" if is_floor else "minimum", ())


def _has_underflowed(refiner: Refiner, p: Array, along: Array, tolerance: float) -> bool:
    """Tell whether a seeming floor is a slope that has underflowed, as e⁻ˣ does far out.

    Such a slope shows again on the way back towards the origin.
    """
    function, size = refiner.function, refiner.size
    points = refiner.project(
        p[:, None] - np.outer(along * (p @ along), 1 - 0.5 ** np.arange(1, 40))
    )
    ties = points[:, np.abs(function.f(points) - function.f(p)) <= tolerance]
    return any(_still_falls(function, q, size, 0.0) and not refiner.face(q) for q in ties.T[-3:])


def _cauchy_steps(refiner: Refiner, p: Array, reach: float) -> Array:
    """Take a few short Cauchy steps towards a nearby floor. Newton's would slide along it."""
    function = refiner.function
    for _ in range(5):
        down = -(g := function.grad(p)) / norm(g)
        length = norm(g) / (down @ function.hess(p) @ down)
        if not (
            0 < length < reach / 100
            and function.f(q := refiner.project(p + length * down)) < function.f(p)
        ):
            break
        p = q
    return p


def _still_falls(function: Function, p: Array, size: float, reach: float) -> bool:
    """Tell whether the gradient is really nonzero at p, even if the values of f are equal."""
    g, nudge = function.grad(p), 1e-10 * (size + np.abs(p)) * skew_direction(p.size)
    is_real = np.abs(function.grad(p + nudge) - g) < 0.01 * np.abs(g)
    return bool(np.any(is_real & (np.abs(g) > reach * np.abs(np.diagonal(function.hess(p))))))


def _lowest_reached(
    refiner: Refiner, start: Array, reach: float, home: Array | None = None
) -> Array:
    """Descend from `start`, but only nearby, where values of f can be compared precisely.

    The search also stops when it comes close to `home`.
    """

    def done(p: Array) -> bool:
        is_home = home is not None and norm(p - home) < reach / 100
        return bool(is_home or norm(p - start) > 50 * reach)

    p = _cauchy_steps(refiner, start, reach)
    rounding = np.abs(refiner.function.hess(p)) @ (4 * EPSILON * (refiner.size + np.abs(p)))
    is_stationary = np.all(np.abs(refiner.function.grad(p)) < rounding)
    return p if is_stationary else refiner.descend(p, done)[0]


@np.errstate(all="ignore")
def examine_without_hessian(
    function: Function, p: Array, size: float, extremes: Callable[[Array], Spectrum]
) -> Place:
    """Classify by a few probes, which can refute a minimum but not prove one."""
    g, reach, here = function.grad(p), PROBE * size, as_point(p)
    least = extremes(p).vectors[0]
    probes = function.projected(p[:, None] + reach * np.c_[-g / (norm(g) or 1), least, -least])
    falls = np.less(function.f(probes), function.f(p) - rounding_error(function, p, size))
    if not falls.any():  # At a kink the gradient is no smaller than it is close by.
        is_level = norm(g) <= 0.1 * norm(function.grad(probes)).max()
        return Place("stationary" if is_level else "slope", here)
    is_saddle = falls[1] and falls[2]
    return Place("saddle" if is_saddle else "slope", here, as_point(probes[:, falls.argmax()]))


_LENGTHS = 10.0 ** np.arange(0, 101, 2)


@np.errstate(all="ignore")
def unbounded_ray(
    function: Function, allows: Callable[[Array], Truth], p: Array, heading: Array, size: float
) -> Array | None:
    """Return a direction near `heading` along which f falls without limit from p, if one does.

    The ray must stay feasible, and f must fall over each hundredfold length by no less than over
    the one before, out to 10¹⁰⁰ times `size` or until it overflows downwards. The heading is tried
    rounded too, as the least component up a valley's side would make f rise in the end.
    """
    for digits in (0, 1, 2, 16):
        direction = np.round(heading / np.abs(heading).max(), digits) + 0.0
        points = p[:, None] + max(size, np.abs(p).max()) * direction[:, None] * _LENGTHS
        values = np.append(function.f(p), function.f(points))
        finite = values[values > -np.inf]
        drops = -np.diff(finite)
        never_slows = np.all(drops > 0) and np.all(drops[1:] >= 0.99 * drops[:-1])
        if never_slows and np.all(values[finite.size :] == -np.inf) and np.all(allows(points)):
            return np.asarray(direction)
    return None
