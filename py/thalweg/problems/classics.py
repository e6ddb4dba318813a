"""The test functions of the optimization textbooks."""

import numpy as np

from thalweg.basics.arrays import Array, Real, coordinates, symmetric
from thalweg.problems.base import Landscape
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
