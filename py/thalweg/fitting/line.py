"""Fitting a line to points: the narrow valley that people meet first."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from thalweg.basics.arrays import EPSILON, Array, Counts, Real, column, coordinates
from thalweg.basics.controls import Choice, power_of_ten_below
from thalweg.basics.eigen import curvatures
from thalweg.basics.inputs import InputError, shown
from thalweg.basics.words import counted, figure
from thalweg.fitting.losses import LOSSES, Squares
from thalweg.problems.datasets import MOST_POINTS
from thalweg.problems.labels import Label
from thalweg.problems.menu import listed
from thalweg.problems.predictor import Examples, Predictor
from thalweg.problems.quadratics import KnownValley, Valley

SCALING = Choice("x values", {name: name for name in ("raw", "centered", "standardized")})

# 0.5 + 2x plus Gaussian noise of deviation 0.1, stored because NumPy may change its streams.
SAMPLE_X = np.linspace(1, 2, 20)
SAMPLE_Y = np.array([
    2.5565973406024143, 2.523530793374791, 2.8674333244393497, 2.6806435446773857,
    2.8833810980323547, 3.081179865959187, 3.1941618537190433, 3.233587631527414,
    3.376316033209736, 3.4157580609261378, 3.6613142329351085, 3.56449253100798,
    3.8202070134710033, 3.8474790060270716, 4.067618277286304, 4.202414920241721,
    4.192759237211036, 4.462795774629907, 4.496408526667225, 4.582874969402579,
])  # fmt: skip


class LineFit(Valley):
    """f(a, b) = (1/2n) Σ (a + b·tᵢ − yᵢ)², where t is x as it is, centered or standardized.

    Another loss is a multiple of that. The sums are taken once,
    so a step costs the same for any number of points.
    """

    names = ("a", "b")
    axes = ("intercept a", "slope b")
    has_residuals = True

    def __init__(
        self,
        x: Array,
        y: Array,
        scaling: str,
        columns: Sequence[Label] = (),
        loss: str = "half_mse",
    ) -> None:
        self.weight = weight = round(LOSSES[loss].share(x.size) * x.size)
        """The loss as a multiple of half the mean square."""
        self.x, self.y, self.rows = x, y, x.size
        self.known = _CloseFit(self)
        self.known.fence_is_final = x is SAMPLE_X
        self.columns = tuple(columns)
        """The labels of x and y, if they were given."""
        x_mean, y_mean = math.fsum(x) / x.size, math.fsum(y) / y.size
        dx, dy = x - x_mean, y - y_mean
        variance = _comoment(dx, dx) / x.size
        slope = _comoment(dx, dy) / x.size / variance
        residual = dy - slope * dx

        self.x_origin = 0.0 if scaling == "raw" else x_mean
        self.x_unit = math.sqrt(variance) if scaling == "standardized" else 1.0
        t_mean = (x_mean - self.x_origin) / self.x_unit
        t_variance = 1.0 if scaling == "standardized" else variance
        b = slope * self.x_unit
        a = y_mean - b * t_mean

        # The Hessian's determinant is t's variance. Taking μ from it keeps μ's digits at any κ.
        _, big_l, along, _ = curvatures(1.0, t_mean, t_mean * t_mean + t_variance)
        super().__init__(
            weight * t_variance / float(big_l),
            weight * float(big_l),
            floor=(float(along[0]), float(along[1])),
            minimum=(a, b),
            lowest=weight * max(0.0, _comoment(residual, residual)) / (2 * x.size),
        )
        # Under 10⁻¹² of y, a spread is little more than rounding.
        spread = math.sqrt(math.fsum(dy * dy) / y.size) if np.ptp(y) else abs(y_mean) or 1.0
        spread = max(spread, 1e-12 * abs(y_mean))
        scatter = math.sqrt(2 * self.lowest / weight)

        # An offset that every y shares moves the map but must not widen it.
        intercept = min(abs(a), abs(b * t_mean) + 10 * spread)
        unit = power_of_ten_below(max(intercept, abs(b), scatter, 1e-11 * abs(a)) or 1.0)
        self.half_width = 2.5 * unit
        # The map is square, but the first line should be off by about the data's own size.
        shift = 2 * min(unit, power_of_ten_below(max(intercept, 10 * spread)))
        tilt = min(unit, power_of_ten_below(10 * spread / math.sqrt(t_variance)))
        # Adam moves a as fast as b, so start on the side from which downhill is not off the map.
        self.start = a + (shift if tilt * t_mean > shift else -shift), b + tilt
        self.close_fit = min(max(scatter / 10, 1e-5 * spread), spread / 100)
        """A line this near the best one, in y and on average over the points, is as good."""

    def line(self, a: Real, b: Real) -> tuple[Real, Real]:
        """Turn a position into an intercept and a slope in the data's own units."""
        slope = b / self.x_unit
        return a - slope * self.x_origin, slope

    def predict(self, a: Real, b: Real, x: Real) -> Real:
        """Return the height at x of the line that a position stands for."""
        return a + b * ((x - self.x_origin) / self.x_unit)

    @cached_property
    def predictor(self) -> Predictor:
        feature, target = self.columns or (Label("x"), Label("y"))

        def predict(p: Array, x: Array) -> Array:
            return np.asarray(self.predict(p[0], p[1], x[0]))

        def equation(p: Array) -> str:
            a, b = map(float, self.line(p[0], p[1]))
            x, y = (_abridged(label.name) for label in (feature, target))
            times = x if x == "x" else f" ×\u00a0{x}"
            if not math.isfinite(a + b):
                return f"{y} = a + b{times}"
            return f"{y} = {figure(a)} {'−' if b < 0 else '+'}\u00a0{figure(abs(b))}{times}"

        points = Examples(self.x[None], self.y)
        return Predictor((feature,), target, points, predict, leads=False, equation=equation)

    def loss_on(self, p: Array, x: Array, y: Array) -> Real:
        """Evaluate f on some points, term by term."""
        a, b = coordinates(p)
        loss: Real = np.mean((self.predict(a, b, x) - y) ** 2) / 2
        return self.weight * loss

    def batch_grad(self, p: Array, rows: Counts) -> Array:
        some, share = self._design.take(rows, axis=0), self.weight / rows.shape[-1]
        if np.ndim(p) == 1:
            return np.asarray((some.dot(p) - self.y[rows]).dot(some) * share)
        errors = (some @ p.T[..., None])[..., 0] - self.y[rows]
        return np.asarray((errors[:, None] @ some)[:, 0].T * share)

    @cached_property
    def _design(self) -> Array:
        return np.column_stack([np.ones(self.rows), (self.x - self.x_origin) / self.x_unit])

    def linearized(self, p: Array) -> tuple[Array, Array]:
        """Two residuals stand for all the rows: the offsets along the valley and across it."""
        roots = np.sqrt(self.bowl.curvatures)
        r = column(roots, p) * np.array(self._offsets(p))
        return r, np.multiply.outer(roots[:, None] * self.bowl.axes, np.ones(np.shape(p)[1:]))


def _abridged(name: str, most: int = 12) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


def _comoment(du: Array, dv: Array) -> float:
    """Sum the products of deviations from two means, allowing for the means' rounding."""
    return math.fsum(du * dv) - math.fsum(du) * math.fsum(dv) / du.size


@listed(
    "Line fit",
    bulky=("x", "y"),
    box="data",
    scaling=SCALING,
    loss=Choice(
        "Loss", {name: loss.title for name, loss in LOSSES.items() if isinstance(loss, Squares)}
    ),
)
def line_fit(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    scaling: str = "raw",
    loss: str = "half_mse",
    *,
    columns: Sequence[object] | None = None,
) -> LineFit:
    """Make the least-squares loss of a line through points, by default twenty sample ones.

    `loss` is "half_mse", "mse" or "sse": half the mean square, the mean square, or the sum.
    `columns` labels x and y in links, captions and exports. Each of the two is a name, a column of
    a table, or a mapping such as {"name": "date", "unit": "days", "origin": "2024-03-01"}.
    """
    if columns is not None and not (isinstance(columns, list | tuple) and len(columns) == 2):
        raise InputError(f'columns must be a pair such as ("day", "weight"), not {shown(columns)}.')
    labels = list(map(Label.of, columns or ()))
    land = LineFit(*_points(x, y), scaling, labels, loss)
    if labels:
        land.spec = {"columns": [label.to_data() for label in labels]}
    return land


def _points(x: ArrayLike | None, y: ArrayLike | None) -> tuple[Array, Array]:
    if x is None and y is None:
        return SAMPLE_X, SAMPLE_Y
    xs, ys = _column("x", x), _column("y", y)
    if xs.size != ys.size:
        raise InputError(f"x has {xs.size:,} values and y has {ys.size:,}. Give one y for each x.")
    if not 2 <= xs.size <= MOST_POINTS:
        raise InputError(f"A line fit needs from 2 to {MOST_POINTS:,} points, not {xs.size:,}.")
    if xs.min() == xs.max():
        raise InputError(f"Every x is {xs[0]:g}, so no slope fits best. x must vary.")
    if np.ptp(xs) < 1e-30 or 0 < np.abs(ys).max() < 1e-30:
        raise InputError("The values differ by less than 10⁻³⁰. Give them in smaller units.")
    return xs, ys


def _column(name: str, values: ArrayLike | None) -> Array:
    try:
        given = np.asanyarray(values)
        # As a float, a masked value is whatever it hides, and NaT is −9·10¹⁸. NaT ≠ NaT, like NaN.
        missing = np.flatnonzero(np.ma.filled(given != given, True))
        numbers = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        missing, numbers = np.array([]), np.array(math.nan)
    if numbers.ndim == 1 and missing.size:
        raise InputError(
            f"{name} has {counted(missing.size, 'missing value')} (masked, NaN or NaT), the first "
            f"at index {missing[0]}. A fit needs finite numbers: leave those rows out of x and y."
        )
    if numbers.ndim != 1 or not np.all(np.abs(numbers) < 1e30):
        raise InputError(f"{name} must be a flat list of finite numbers, each smaller than 10³⁰.")
    return numbers


class _CloseFit(KnownValley):
    land: LineFit

    def default_tolerance(self, stop: str) -> float:
        """Return the "distance", "gradient" or "loss" below which the line is a close fit.

        One fixed number cannot serve: a slope that is off by 0.001 is exact when y is in the
        billions, and useless when x is.
        """
        if stop == "loss":
            return self.land.lowest + power_of_ten_below(
                self.land.weight * self.land.close_fit**2 / 10
            )
        if stop == "distance":
            wanted = min(
                self.land.close_fit / math.sqrt(self.land.big_l / self.land.weight),
                1e-3 * self.land.half_width,
            )
            rounding = EPSILON * max(self.land.half_width, *map(abs, self.land.center))
            return power_of_ten_below(max(wanted, 1000 * rounding))
        return power_of_ten_below(
            1e-3 * self.land.close_fit * math.sqrt(self.land.mu * self.land.weight)
        )
