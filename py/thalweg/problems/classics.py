"""The test functions: the textbooks’, then those with traps, then the counterexamples."""

import itertools

import numpy as np

from thalweg.basics.arrays import Array, Real, coordinates, symmetric
from thalweg.problems.base import Landscape
from thalweg.problems.known import Known
from thalweg.problems.menu import listed


class Rosenbrock(Landscape):
    """f = (1 − x)² + 100(y − x²)²: a narrow valley bent into a parabola."""

    start = (-1.2, 1.0)
    minima = ((1.0, 1.0),)
    safe_step = 0.0015

    def f(self, p: Array) -> Real:
        x, y = coordinates(p)
        bend = y - x * x
        return (1 - x) * (1 - x) + 100 * bend * bend

    def grad(self, p: Array) -> Array:
        x, y = coordinates(p)
        bend = y - x * x
        return np.array([2 * (x - 1) - 400 * x * bend, 200 * bend])

    def hess(self, p: Array) -> Array:
        x, y = coordinates(p)
        return symmetric(2 - 400 * y + 1200 * x * x, -400 * x, 200.0)


class Himmelblau(Landscape):
    """f = (x² + y − 11)² + (x + y² − 7)²: four equally low minima around a hill."""

    half_width = 5.0
    start = (0.0, 0.0)
    minima = (
        (3.0, 2.0),
        (-2.805118086952745, 3.131312518250573),
        (-3.779310253377747, -3.2831859912861696),
        (3.5844283403304917, -1.8481265269644036),
    )
    safe_step = 0.01

    def f(self, p: Array) -> Real:
        x, y = coordinates(p)
        a, b = x * x + y - 11, x + y * y - 7
        return a * a + b * b

    def grad(self, p: Array) -> Array:
        x, y = coordinates(p)
        a, b = x * x + y - 11, x + y * y - 7
        return np.array([4 * x * a + 2 * b, 2 * a + 4 * y * b])

    def hess(self, p: Array) -> Array:
        x, y = coordinates(p)
        return symmetric(12 * x * x + 4 * y - 42, 4 * (x + y), 12 * y * y + 4 * x - 26)


class Beale(Landscape):
    """f = (1.5 − x + xy)² + (2.25 − x + xy²)² + (2.625 − x + xy³)²: flats and steep corners."""

    half_width = 4.5
    start = (0.0, 0.0)
    minima = ((3.0, 0.5),)
    safe_step = 0.03

    @staticmethod
    def _terms(x: Real, y: Real) -> tuple[Real, Real, Real]:
        return 1.5 - x + x * y, 2.25 - x + x * y * y, 2.625 - x + x * y * y * y

    def f(self, p: Array) -> Real:
        x, y = coordinates(p)
        a, b, c = self._terms(x, y)
        return a * a + b * b + c * c

    def grad(self, p: Array) -> Array:
        x, y = coordinates(p)
        a, b, c = self._terms(x, y)
        y2 = y * y
        return np.array(
            [
                2 * (a * (y - 1) + b * (y2 - 1) + c * (y2 * y - 1)),
                2 * x * (a + 2 * b * y + 3 * c * y2),
            ]
        )

    def hess(self, p: Array) -> Array:
        x, y = coordinates(p)
        a, b, c = self._terms(x, y)
        y2 = y * y
        ax, bx, cx = y - 1, y2 - 1, y2 * y - 1
        return symmetric(
            2 * (ax * ax + bx * bx + cx * cx),
            2 * (a + 2 * b * y + 3 * c * y2 + x * (ax + 2 * bx * y + 3 * cx * y2)),
            2 * x * (x * (1 + 4 * y2 + 9 * y2 * y2) + 2 * b + 6 * c * y),
        )


@listed("Rosenbrock’s banana")
def rosenbrock() -> Landscape:
    """Make (1 − x)² + 100(y − x²)²."""
    return Rosenbrock()


@listed("Himmelblau’s four minima")
def himmelblau() -> Landscape:
    """Make (x² + y − 11)² + (x + y² − 7)²."""
    return Himmelblau()


@listed("Beale’s plateau")
def beale() -> Landscape:
    """Make (1.5 − x + xy)² + (2.25 − x + xy²)² + (2.625 − x + xy³)²."""
    return Beale()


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
    """Return the minimizers of the ripple, by Newton's method. There are none beyond |t| = 5."""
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


def _beyond(x: Real, edge: float) -> Real:
    """Return max(x − edge, 0), keeping a float a float."""
    return np.maximum(x - edge, 0.0) if isinstance(x, np.ndarray) else max(x - edge, 0.0)


class HeavyBallTrap(Landscape):
    """A strongly convex bowl whose curvature in x is 25, but only 1 between x = ½ and x = 1.

    Heavy ball with the best settings for curvatures from 1 to 25, η = 1/9 and β = 4/9, cycles here
    for ever (Lessard, Recht and Packard, arXiv 1408.3595). This is their h as h(2x)/4 + 5y².
    """

    start = (1.65, 1.0)
    minima = ((0.0, 0.0),)
    safe_step = 0.02

    def f(self, p: Array) -> Real:
        x, y = coordinates(p)
        entered, passed = _beyond(x, 0.5), _beyond(x, 1.0)
        inside = entered - passed
        return 12.5 * x * x - 12 * inside * (entered + passed) + 5 * y * y

    def grad(self, p: Array) -> Array:
        x, y = coordinates(p)
        return np.array([25 * x - 24 * (_beyond(x, 0.5) - _beyond(x, 1.0)), 10 * y])

    def hess(self, p: Array) -> Array:
        x, _ = coordinates(p)
        return symmetric(25.0 - 24.0 * ((x >= 0.5) & (x < 1)), 0.0, 10.0)


class EdgeOfStability(Landscape):
    """f = ¼(1 − x²y²)²: every point with xy = ±1 is a minimum, of curvature 2(x² + y²).

    Where that is above 2/η, gradient descent bounces along the floor to where it is just below.
    """

    center = (1.5, 1.5)
    half_width = 1.75
    start = (2.4, 0.43)
    minima = ()
    lowest = 0.0
    safe_step = 0.05

    def f(self, p: Array) -> Real:
        x, y = coordinates(p)
        product = x * y
        gap = product * product - 1
        return gap * gap / 4

    def grad(self, p: Array) -> Array:
        x, y = coordinates(p)
        product = x * y
        slope = product * (product * product - 1)
        return np.array([slope * y, slope * x])

    def hess(self, p: Array) -> Array:
        x, y = coordinates(p)
        product = x * y
        square = product * product
        bend = 3 * square - 1
        return symmetric(bend * y * y, product * (4 * square - 2), bend * x * x)


@listed("Heavy ball’s trap")
def heavy_ball_trap() -> Landscape:
    """Make the strongly convex function on which optimally tuned heavy ball cycles."""
    return HeavyBallTrap()


@listed("Edge of stability")
def edge_of_stability() -> Landscape:
    """Make ¼(1 − x²y²)²."""
    return EdgeOfStability()
