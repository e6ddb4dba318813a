"""Bowls and valleys with constant curvature, on which the theory is exact."""

import math
from functools import cached_property

import numpy as np

from thalweg.basics.arrays import Array, Point, Real, column, coordinates, dot
from thalweg.basics.controls import Number, Slider, power_of_ten_below, tidy
from thalweg.basics.eigen import Spectrum
from thalweg.basics.inputs import Bounds, whole_number
from thalweg.minima.quadratic_model import Bowl
from thalweg.problems.base import Landscape
from thalweg.problems.known import Known
from thalweg.problems.menu import listed

MOST_VARIABLES = 200
_KAPPAS = Bounds(at_least=1, at_most=1e18)


class Quadratic(Landscape):
    """f = lowest + ½ Σ λᵢuᵢ², where uᵢ is the offset from the minimum along an axis of the bowl."""

    title = "Quadratic"
    bowl: Bowl

    def __init__(self, bowl: Bowl, start: Point, lowest: float = 0.0) -> None:
        self.bowl, self.start, self.lowest = bowl, start, lowest
        self.center, self.minima = bowl.minimum, (bowl.minimum,)
        self.safe_step = self.step_slider.suggested
        self._matrix: Array = (bowl.axes.T * bowl.curvatures) @ bowl.axes

    def hess(self, p: Array) -> Array:
        balls = np.shape(p)[1:]
        return np.multiply.outer(self._matrix, np.ones(balls)) if balls else self._matrix.copy()

    def f(self, p: Array) -> Real:
        return self.lowest + self.height(p)

    def curvatures(self, p: Array) -> Spectrum:
        # The Hessian's entries cannot hold μ once κ nears 1/ε, so answer from what is stored.
        balls = np.shape(p)[1:]
        return Spectrum(
            *(
                np.broadcast_to(part.reshape(part.shape + (1,) * len(balls)), part.shape + balls)
                for part in (self.bowl.curvatures, self.bowl.axes)
            )
        )

    @property
    def step_slider(self) -> Slider:
        return even_step_slider(self.bowl)


def even_step_slider(bowl: Bowl) -> Slider:
    """Return a linear slider of step sizes up to 4/L, beyond which heavy ball diverges at any β."""
    mu, big_l = bowl.mu, bowl.big_l
    top = 4 / big_l
    notch = power_of_ten_below(top / 40)
    high = tidy(math.ceil(top / (5 * notch) - 1e-9) * 5 * notch)
    just_stable, best = 0.96 * 2 / big_l, 2 / (big_l + mu)
    suggested = Slider(notch, high, notch, notch).nearest(min(just_stable, best))
    return Slider(notch, high, suggested, notch)


def room_for(start: Point, center: Point) -> float:
    """Return a round half-width that puts the start well inside the map."""
    wanted = 1.5 * float(np.abs(np.subtract(start, center)).max() or np.abs(center).max() or 1.5)
    decade = power_of_ten_below(wanted)
    return next(m * decade for m in (1, 2.5, 5, 10) if m * decade >= wanted)


class KnownValley(Known):
    """A valley's fence is the edge of its map."""

    @cached_property
    def fence(self) -> float:
        return self.land.half_width


class Valley(Quadratic):
    """Two variables in closed form: u runs along the floor from the minimum, and w across it."""

    @cached_property
    def known(self) -> Known:
        return KnownValley(self)

    def __init__(
        self,
        mu: float,
        big_l: float,
        floor: Point = (1.0, 0.0),
        minimum: Point = (0.0, 0.0),
        lowest: float = 0.0,
    ) -> None:
        """Take the least and greatest curvature, and the unit vector along the floor."""
        self.mu, self.big_l, self.floor = mu, big_l, floor
        (cos, sin), (x, y), (u, w) = floor, minimum, (-1.6, 0.3)
        bowl = Bowl(minimum, np.array([mu, big_l]), np.array([[cos, sin], [-sin, cos]]))
        super().__init__(bowl, (x + (cos * u - sin * w), y + (sin * u + cos * w)), lowest)
        mixed = (mu - big_l) * cos * sin
        self._matrix = np.array(
            [
                [mu * cos * cos + big_l * sin * sin, mixed],
                [mixed, mu * sin * sin + big_l * cos * cos],
            ]
        )

    def _offsets(self, p: Array) -> tuple[Real, Real]:
        (cos, sin), (x0, y0), (x, y) = self.floor, self.center, coordinates(p)
        dx, dy = (x - x0, y - y0) if x0 or y0 else (x, y)  # On a sweep each operation counts.
        return cos * dx + sin * dy, cos * dy - sin * dx

    def height(self, p: Array) -> Real:
        u, w = self._offsets(p)
        return (self.mu * u * u + self.big_l * w * w) / 2

    def grad(self, p: Array) -> Array:
        u, w = self._offsets(p)
        along, across = self.mu * u, self.big_l * w
        cos, sin = self.floor
        return np.array([cos * along - sin * across, sin * along + cos * across])


class AlignedBowl(Quadratic):
    """f = ½ Σ λᵢpᵢ²: a quadratic with a diagonal Hessian."""

    @cached_property
    def known(self) -> Known:
        known = Known(self)
        known.fence_is_final = False
        return known

    def __init__(self, curvatures: Array, start: Point) -> None:
        n = curvatures.size
        self.names = numbered_names(n)
        super().__init__(Bowl((0.0,) * n, curvatures, np.eye(n)), start)

    def height(self, p: Array) -> Real:
        p = np.asanyarray(p, float)
        height: Real = dot(p, self.grad(p)) / 2
        return height

    def grad(self, p: Array) -> Array:
        p, curvatures = np.asanyarray(p, float), self.bowl.curvatures
        return (curvatures if p.ndim == 1 else column(curvatures, p)) * p


def numbered_names(count: int) -> tuple[str, ...]:
    """Name variables x, or x1, x2 and so on."""
    return ("x",) if count == 1 else tuple(f"x{i + 1}" for i in range(count))


@listed(
    "Narrow valley",
    kappa=Number("narrowness", "κ", Slider(1, 10_000, 100), _KAPPAS),
    angle=Number("angle", "θ", Slider(0, 180, 30, step=1, nudge=5)),
)
def valley(kappa: float = 100, angle: float = 30) -> Valley:
    """Make ½(u² + κw²), with its floor turned `angle` degrees anticlockwise."""
    quarters, rest = divmod(angle, 90)
    # Whole quarter turns are exact, so that at 90° the floor lies on the axis and not beside it.
    floor = complex(math.cos(math.radians(rest)), math.sin(math.radians(rest)))
    floor *= (1, 1j, -1, -1j)[int(quarters) % 4]
    return Valley(1.0, kappa, (floor.real, floor.imag))


@listed(
    "Parabola",
    curvature=Number("curvature", "λ", Slider(0.1, 100, 2), Bounds(at_least=1e-9, at_most=1e9)),
)
def parabola(curvature: float = 2) -> AlignedBowl:
    """Make ½λx², which is x² unless another curvature λ is given."""
    land = AlignedBowl(np.array([curvature]), (-2.0,))
    # The best step would land at once, and leave nothing to watch.
    land.safe_step = land.step_slider.nearest(0.2 / curvature)
    return land


@listed(
    "Bowl of many variables",
    n=Number("variables", "n", Slider(1, MOST_VARIABLES, 100, step=1, nudge=10)),
    kappa=Number("narrowness", "κ", Slider(1, 100_000, 1000), _KAPPAS),
)
def bowl(n: int = 100, kappa: float = 1000) -> AlignedBowl:
    """Make ½ Σ λᵢpᵢ², with λ from 1 to κ evenly in the logarithm, started at all ones."""
    count = whole_number("The number of variables (n)", n, 1, MOST_VARIABLES)
    return AlignedBowl(np.geomspace(1, kappa, count), (1.0,) * count)
