"""Evidence at a point: what kind of place it is, and which minimum a local search finds from it.

`size` is a length over which the function changes much, such as its map's half-width.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Point, as_point, norm
from thalweg.basics.eigen import Spectrum
from thalweg.basics.function import Function
from thalweg.minima.quadratic_model import is_bowl_shaped
from thalweg.minima.refine import (
    PROBE,
    UNDERFLOW,
    along_kinks,
    blur,
    directions,
    is_at_bottom,
    is_continuous,
    is_level,
    newton,
    newton_step,
    polished,
    rounded,
)

if TYPE_CHECKING:
    from thalweg.constraints.region import Region

Shape: TypeAlias = Literal[
    "minimum", "floor", "plateau", "saddle", "maximum", "slope", "stationary"
]
"""A "minimum" is isolated, and a "floor" is one of a curve of minima. A "saddle" is any level point
with both higher and lower ground beside it. On a "slope" the gradient is small, but not zero. A
"stationary" point is one whose kind cannot be told."""


class Place(NamedTuple):
    """What surrounds a point."""

    shape: Shape
    point: Point
    lower: Point | None = None
    """A point that shows it to be no minimum."""


def search_from(
    function: Function, start: Array, size: float, region: "Region | None" = None
) -> Array | None:
    """Go downhill to where no step helps, to full precision. None if the way has no end."""
    if region:
        from thalweg.minima.constrained import Refiner

        return Refiner(function, region, size).search_from(start)

    def endless(p: Array) -> bool:
        return not norm(p - start) < 1e12 * size

    with np.errstate(all="ignore"):
        p, ended = newton(function, start, size, endless)
        if endless(p):
            return None
        if not (level := ended and is_level(function, p, size)):
            p, ended = along_kinks(function, p, size, endless)
            if endless(p) or not (ended and is_continuous(function, p, size)):
                return None
        if is_at_bottom(function, p, size):
            return polished(function, p, size)
        return rounded(function, p[:, None], size, by_value=not level)[:, 0]


def examine(function: Function, p: Array, size: float, region: "Region | None" = None) -> Place:
    """Classify a point at which the gradient is small, or has a kink."""
    if region:
        from thalweg.minima.constrained import Refiner

        return Refiner(function, region, size).examine(p)
    with np.errstate(all="ignore"):
        here, reach = as_point(p), max(PROBE * size, 1e6 * EPSILON * np.abs(p).max())
        if is_at_bottom(function, p, size):
            return Place("minimum", here)
        probes = p[:, None] + reach * directions(function, p)
        value, doubt = function.f(p), blur(function, p, size)
        rise = function.f(probes) - value
        if not is_continuous(function, p, size):
            return Place("slope", here)
        level = is_level(function, p, size)
        # On the tail of an exponential f ties in rounding, but the model still leads on.
        if level and is_bowl_shaped(function, p, size) and norm(newton_step(function, p)) > reach:
            return Place("slope", here)
        if np.all(np.abs(rise) <= doubt) and np.abs(function.grad(probes)).max() < UNDERFLOW:
            return Place("plateau", here)
        # What the slope at the point accounts for is no sign of a saddle.
        falls = rise < -doubt - 2 * reach * norm(function.grad(p))
        if falls.any():
            lower = as_point(probes[:, np.nanargmin(rise)])
            if not level and function.grad(p).any():
                return Place("slope", here, lower)
            return Place("maximum" if falls.all() else "saddle", here, lower)
        return _by_searching(function, p, probes[:, np.isfinite(rise)], reach, size)


def _by_searching(function: Function, p: Array, probes: Array, reach: float, size: float) -> Place:
    """Search from around p. (y − x²)(y − 2x²) rises along every line, yet has no minimum."""
    bottom = _lowest_reached(function, p, size)
    value, doubt = function.f(bottom), blur(function, bottom, size)
    level = is_level(function, p, size)
    # Along a crease, rounding alone can lead a search far.
    if not norm(bottom - p) < reach and (level or not function.f(p) - value <= doubt):
        # A ball slows to a halt as it nears a flat inflection, which the search steps over.
        level = level and norm(newton_step(function, p)) < reach
        return Place("saddle" if level else "slope", as_point(p), as_point(bottom))
    ties = []
    for probe in probes.T:
        end = _lowest_reached(function, probe, size, home=bottom)
        drop, unsure = value - function.f(end), doubt + blur(function, end, size)
        if norm(end - bottom) > reach / 4:
            if not drop <= unsure:
                return Place("saddle" if level else "slope", as_point(p), as_point(end))
            if drop >= -unsure:
                ties.append(end - bottom)
    # 2 + x⁶ is level to rounding for a little way, but a search from further off comes back.
    further = (
        _lowest_reached(function, bottom + 40 * reach * way / norm(way), size) for way in ties
    )
    is_floor = any(norm(end - bottom) > 10 * reach for end in further)
    return Place("floor" if is_floor else "minimum", as_point(p))


def _lowest_reached(
    function: Function, start: Array, size: float, home: Array | None = None
) -> Array:
    """Descend, but not far, where rounding would swamp a comparison. Stop once nearly `home`."""

    def done(p: Array) -> bool:
        is_home = home is not None and norm(p - home) < PROBE * size / 100
        return bool(is_home or norm(p - start) > 50 * PROBE * size)

    p, ended = newton(function, start, size, done)
    if done(p) or (ended and is_level(function, p, size)):
        return p
    return along_kinks(function, p, size, done)[0]


@np.errstate(all="ignore")
def examine_without_hessian(
    function: Function, p: Array, size: float, extremes: Callable[[Array], Spectrum]
) -> Place:
    """Classify by a few probes, which can refute a minimum but not prove one."""
    g, reach, here = function.grad(p), PROBE * size, as_point(p)
    least = extremes(p).vectors[0]
    probes = function.projected(p[:, None] + reach * np.c_[-g / (norm(g) or 1), least, -least])
    falls = np.less(function.f(probes), function.f(p) - blur(function, p, size))
    if not falls.any():
        return Place("stationary", here)
    is_saddle = falls[1] and falls[2]
    return Place("saddle" if is_saddle else "slope", here, as_point(probes[:, falls.argmax()]))
