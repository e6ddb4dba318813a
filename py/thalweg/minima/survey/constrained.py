"""The search for minima under constraints that cannot be projected on: SQP from many starts."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from thalweg.basics.arrays import Array, Point, Real, as_point, norm, spread
from thalweg.basics.controls import tidy
from thalweg.basics.function import Function
from thalweg.basics.words import figure, joined, named_place, place, terms
from thalweg.constraints.system import Constraints
from thalweg.minima.constrained import examine, restored, search_from
from thalweg.minima.survey.seeking import distinct
from thalweg.minima.survey.window import USUAL_HALF_WIDTH, window_on

_FIRST_START = (0.68, 0.44)
"""The first start, in half-widths. It is off the axes and diagonals, and in the positive quadrant,
where most exercises have their solution."""
_STEPS = 50
_WIDEST = 1e7
_MOST_APART = 6


class _Coordinate(Function):
    """±x or ±y under the same constraints, whose least value is the feasible set's extent."""

    def __init__(self, constraints: Constraints, direction: Array) -> None:
        self.constraints, self._direction = constraints, direction

    def f(self, p: Array) -> Real:
        return float(self._direction @ p)

    def grad(self, p: Array) -> Array:
        return self._direction

    def hess(self, p: Array) -> Array:
        return np.zeros((p.size, p.size))


class ConstrainedSurvey:
    """Chooses a window around the minima, and a start from which SQP reaches the lowest."""

    @np.errstate(all="ignore")
    def __init__(
        self, problem: Function, n: int, center: Point | None, half_width: float | None
    ) -> None:
        self._problem, self._n = problem, n
        self._ends: dict[Point, Array] = {}
        self.center, self.size = center or (0.0,) * n, half_width or USUAL_HALF_WIDTH
        count = 6 if n <= 10 else 2
        self._search(self._starts(count))
        if not (center and half_width):
            marks = self._landmarks()
            reach = np.abs(marks).max()
            # A search that confirmed no minimum may only have stopped short of the origin.
            is_small = (1e-7 if self._minima() else 1e-4) < reach < 0.3
            least = 0 if is_small else USUAL_HALF_WIDTH
            self.center, self.size = window_on(marks, center, half_width, least)
        self._tried = self._starts(2 * count if n <= 10 else 1)
        self._search(self._tried)
        self._search(self._low_grid_points() if n <= 2 else [])
        self.minima = tuple(self._minima())
        """The lowest first."""
        beside_starts = [restored(problem, np.array(p), self.size) for p in self._tried[:6]]
        self.feasible = self._ranked(
            [*filter(self._is_feasible, [*self._ends.values(), *beside_starts])]
        )
        """All feasible points that were met, the lowest first."""

    def value(self, point: Point | Array) -> float:
        """Evaluate f."""
        return float(self._problem.f(np.asarray(point)))

    def is_below(self, point: Point | Array, other: Point) -> bool:
        """Tell whether f is lower at the first point by more than the tolerance could make it."""
        p, value = np.array(other), self.value(other)
        slack = 1e-8 * norm(np.nan_to_num(self._problem.grad(p))) * (self.size + norm(p))
        return bool(self.value(point) < value - 1e-12 * abs(value) - slack)

    def _is_feasible(self, p: Array) -> bool:
        return bool(self._problem.constraints.hold(p, self.size)) and math.isfinite(self.value(p))

    def _ranked(self, points: list[Array]) -> list[Point]:
        """Sort points by f, and keep one of any that are close. In a tie, positive comes first."""
        points = sorted(points, key=lambda p: (float(f"{self.value(p):.9g}"), *-p.round(9)))
        columns = np.reshape(points, (-1, self._n)).T
        return [as_point(points[i]) for i in distinct(columns, 1e-5 * self.size)]

    def _minima(self) -> list[Point]:
        ends = self._ranked([*filter(self._is_feasible, self._ends.values())])
        return [
            p for p in ends if examine(self._problem, np.array(p), self.size).shape == "minimum"
        ]

    def _starts(self, count: int) -> list[Point]:
        """List round points of the window at which f and the constraints have values.

        Those inside the linear inequalities come first.
        """
        shares = 1.8 * spread(4 * count + 1, self._n)[1:] - 0.9
        shares = np.vstack([np.resize(_FIRST_START, self._n), shares, np.abs(shares)])
        digits = 1 - math.floor(math.log10(self.size / 2))
        points = np.round(self.center + self.size * shares, digits).T + 0.0
        c = self._problem.constraints
        points = points[:, np.isfinite(self._problem.f(points) + c.values(points).sum(axis=0))]
        is_outside = (c.values(points)[c.linear & ~c.equality] >= 0).any(axis=0)
        chosen = points.T[np.argsort(is_outside, kind="stable")[:count]]
        return [tuple(map(tidy, p)) for p in chosen.tolist()]

    def _low_grid_points(self) -> list[Point]:
        """List the lowest points of a grid that are within a cell of feasible, well apart."""
        side, c = {1: 401, 2: 61}[self._n], self._problem.constraints
        span = np.linspace(-self.size, self.size, side)
        grid = np.reshape(np.meshgrid(*(middle + span for middle in self.center)), (self._n, -1))
        slopes = np.linalg.norm(c.jacobian(grid), axis=1)
        near = grid[:, np.all(c.violations(grid) <= (span[1] - span[0]) * slopes, axis=0)]
        near = near[:, np.argsort(self._problem.f(near), kind="stable")[:300]]
        return [as_point(p) for p in near[:, distinct(near, 0.15 * self.size)[:6]].T]

    def _search(self, starts: list[Point]) -> None:
        for start in (start for start in starts if start not in self._ends):
            end = search_from(self._problem, np.array(start), self.size, _STEPS)
            self._ends[start] = restored(self._problem, end, self.size)

    def _landmarks(self) -> Array:
        """List what the window must show, one point a column, with some room around it."""
        problem, size = self._problem, self.size
        minima = self._minima()
        marks = [np.array(p) for p in minima if not self.is_below(minima[0], p)]
        marks = marks or [restored(problem, np.array(p), size) for p in [*self._ends][:1]]
        if marks and not self._is_feasible(marks[0]):  # Then show where each one holds alone.
            alone = (Constraints([c], self._n) for c in problem.constraints.items[:_MOST_APART])
            marks += [restored(_Coordinate(c, marks[0]), marks[0], size) for c in alone]
            near = np.transpose([p for p in marks if norm(p) < _WIDEST] or [np.zeros(self._n)])
            return np.asarray(2 * near - near.mean(axis=1, keepdims=True))
        nearest = min(map(norm, marks), default=0.0)
        marks = [p for p in marks if norm(p) <= min(3 * nearest, _WIDEST)]
        marks += self._extremes(marks[0]) if marks and self._n <= 2 else []
        extent = np.ptp(marks, axis=0).max() if marks else 0.0
        # Axes through the origin help a reader, unless they would dwarf a set that is far from it.
        marks += [np.zeros(self._n)] if not extent or nearest < 3 * extent else []
        middle = (np.min(marks, axis=0) + np.max(marks, axis=0)) / 2
        return np.asarray(middle + (1.05 if extent else 1.6) * (marks - middle)).T

    def _extremes(self, inside: Array) -> list[Array]:
        """Find the ends of the feasible set along each axis, if it is bounded and not vast."""
        ends, size = [], max(norm(inside), 1.0)
        for direction in np.vstack([np.eye(self._n), -np.eye(self._n)]):
            start = inside + 0.01 * size * np.resize(_FIRST_START, self._n)
            end = search_from(_Coordinate(self._problem.constraints, direction), start, size, 20)
            if not (norm(end - inside) < 30 * size and self._is_feasible(end)):
                return []
            ends.append(end)
        return ends

    @cached_property
    def start(self) -> Point:
        """A round point, a fair way from the lowest minimum, from which SQP gets there."""

        def drawbacks(start: Point) -> tuple[bool, bool, float]:
            best = (*self.minima, *self.feasible, start)[0]
            is_astray = not norm(self._ends[start] - best) < 1e-3 * self.size
            c = self._problem.constraints
            is_outside = bool(np.any(c.values(np.array(start))[~c.equality] >= 0))
            return is_astray, is_outside, abs(math.dist(start, best) / self.size - 0.7)

        return min(self._tried, key=drawbacks, default=self.center)

    def summary(self, sign: int, names: Sequence[str]) -> str:
        """Say what was found, for the visitor's f, which is maximized if `sign` is −1."""
        words, minima = terms(sign), self.minima
        if not self.feasible:
            return "No feasible point was found."
        if not minima:
            return f"Found feasible points, but could confirm no {words.minimum}."
        ties = [p for p in minima if not self.is_below(minima[0], p)]
        count = f"one constrained {words.minimum},"
        if len(minima) > 1:
            count = f"{len(minima)} constrained {words.minima},"
            count += f" the {words.lowest}" * (len(ties) < len(minima))
        places = [named_place(ties[0], names, 4), *(place(p, 4) for p in ties[1:])]
        where = joined(places, 3)
        text = f"Found {count} at {where}, where f = {figure(sign * self.value(ties[0]) + 0.0, 6)}"
        if self.is_below(self.feasible[0], minima[0]):
            text += f"; there are {words.lower} feasible points"
        return f"{text}."
