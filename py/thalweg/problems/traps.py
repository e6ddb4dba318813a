"""Landscapes with places to get stuck: a saddle, and many local minima."""

import itertools

import numpy as np

from thalweg.basics.arrays import Array, Real, coordinates, symmetric
from thalweg.problems.base import Landscape
from thalweg.problems.known import Known
from thalweg.problems.menu import listed


class DoubleWell(Landscape):
    """f = x²/2 + y⁴/4 − y²/2: two minima, with a saddle between them."""

    start = (1.0, 0.1)
    minima = ((0.0, 1.0), (0.0, -1.0))
    safe_step = 0.1

    def __init__(self) -> None:
        self.known.saddles = ((0.0, 0.0),)

    def f(self, p: Array) -> Real:
        x, y = coordinates(p)
        y2 = y * y
        return x * x / 2 + y2 * y2 / 4 - y2 / 2

    def grad(self, p: Array) -> Array:
        x, y = coordinates(p)
        return np.array([1.0 * x, y * y * y - y])

    def hess(self, p: Array) -> Array:
        _, y = coordinates(p)
        return symmetric(1.0, 0.0, 3 * y * y - 1)


def _ripple(t: Real) -> Real:
    wave: Real = np.cos(3 * t)
    return t * t / 10 + (1 - wave) / 3


def _ripple_slope(t: Real) -> Real:
    return t / 5 + np.sin(3 * t)


def _ripple_curvature(t: Real) -> Real:
    wave: Real = np.cos(3 * t)
    return 0.2 + 3 * wave


def _troughs() -> tuple[float, ...]:
    """Find where the ripple is lowest. Beyond |t| = 5 the parabola's slope outweighs the sine."""
    t: Real = np.linspace(-3.9, 3.9, 5)
    for _ in range(6):
        t = t - _ripple_slope(t) / _ripple_curvature(t)
    return tuple(np.ravel(t).tolist())


_TROUGHS = _troughs()


class _Grid(Known):
    def squared_distance(self, p: Array) -> Real:
        # The minima form a grid, so each coordinate has a nearest trough of its own.
        dx, dy = (np.min([np.abs(t - trough) for trough in _TROUGHS], axis=0) for t in p)
        return np.asarray(dx * dx + dy * dy)


class Bumps(Landscape):
    """f = h(x) + h(y) with h(t) = t²/10 + (1 − cos 3t)/3: a bowl dented by 25 minima."""

    half_width = 5.0
    start = (-4.7, 2.8)
    minima = tuple((x, y) for x, y in itertools.product(_TROUGHS, _TROUGHS))
    safe_step = 0.2

    def __init__(self) -> None:
        self.known = _Grid(self)

    def f(self, p: Array) -> Real:
        x, y = coordinates(p)
        return _ripple(x) + _ripple(y)

    def grad(self, p: Array) -> Array:
        x, y = coordinates(p)
        return np.array([_ripple_slope(x), _ripple_slope(y)])

    def hess(self, p: Array) -> Array:
        x, y = coordinates(p)
        return symmetric(_ripple_curvature(x), 0.0, _ripple_curvature(y))


class TwoDips(Landscape):
    """f = x⁴/4 − x³/6 − 3x²/2, whose slope is x(x + 3/2)(x − 2): a deep dip and a shallow one."""

    names = ("x",)
    center = (0.25,)
    half_width = 3.25
    start = (-2.8,)
    minima = ((2.0,), (-1.5,))
    safe_step = 0.03

    def f(self, p: Array) -> Real:
        [x] = coordinates(p)
        return x * x * (x * x / 4 - x / 6 - 1.5)

    def grad(self, p: Array) -> Array:
        [x] = coordinates(p)
        return np.array([x * (x + 1.5) * (x - 2)])

    def hess(self, p: Array) -> Array:
        [x] = coordinates(p)
        return symmetric(3 * x * x - x - 3)


@listed("Two dips")
def two_dips() -> Landscape:
    """Make x⁴/4 − x³/6 − 3x²/2."""
    return TwoDips()


@listed("Double well")
def double_well() -> Landscape:
    """Make x²/2 + y⁴/4 − y²/2."""
    return DoubleWell()


@listed("Bumpy bowl")
def bumps() -> Landscape:
    """Make h(x) + h(y) with h(t) = t²/10 + (1 − cos 3t)/3."""
    return Bumps()
