"""Landscapes on which what holds for quadratics fails."""

import numpy as np

from thalweg.basics.arrays import Array, Real, coordinates, symmetric
from thalweg.problems.base import Landscape
from thalweg.problems.menu import listed


def _beyond(x: Real, edge: float) -> Real:
    """Give max(x − edge, 0), keeping a float a float."""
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
