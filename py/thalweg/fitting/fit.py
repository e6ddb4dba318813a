"""The landscape that `fit` returns: quick evaluation of its loss, and the test for arrival."""

import copy
import math
from functools import cached_property

import numpy as np

from thalweg.basics.arrays import Array, Counts, Point, Real, as_point, column, norm
from thalweg.basics.controls import Slider, two_digits
from thalweg.basics.eigen import Spectrum
from thalweg.basics.function import Function
from thalweg.basics.least_squares import column_norms
from thalweg.basics.words import counted
from thalweg.fitting.best_fit import is_settling, minimum_beside, refined, settled
from thalweg.fitting.memory import Remembered
from thalweg.fitting.objective import mixed
from thalweg.fitting.regression import Findings, Regression, from_solution
from thalweg.fitting.solution import Solution
from thalweg.fitting.summary import summary
from thalweg.fitting.uncertainty import uncertainty
from thalweg.formulas.mathml import Element, relation
from thalweg.minima.classify import Place
from thalweg.minima.quadratic_model import Bowl
from thalweg.problems.base import Landscape
from thalweg.problems.known import Known
from thalweg.problems.quadratics import even_step_slider

DIGITS = 6
"""A ball has arrived when this many digits of every parameter are right."""
_NUMBERS_A_BLOCK = 2_000_000
_DEFAULTS = {
    "loss": "half_mse",
    "delta": 1,
    "ridge": 0,
    "l1": 0,
    "scaling": "raw",
    "held_out": 0,
    "penalize_intercept": False,
    "sigma": None,
    "subject_to": None,
}


class Fit(Regression):
    """A model's loss on a table.

    A quadratic loss is evaluated from the R of J = QR, called the triangle, so that a step costs
    the same for any number of rows. Any other loss on a long table is cached point by point.
    """

    @property
    def has_residuals(self) -> bool:  # type: ignore[override]
        return not self.objective.loss.kink

    @cached_property
    def known(self) -> Known:
        return _BestFit(self)

    @cached_property
    def safe_step(self) -> float:
        if self.objective.loss.kink:  # It has no curvature: take a tenth of least squares' step.
            metric = self.objective.reduced(np.array(self.start))[1]
            steepest = float(np.linalg.norm(np.nan_to_num(metric), 2)) ** 2
            return two_digits(0.1 / (steepest or 1))
        return self.step_slider.suggested if self.bowl else super().safe_step

    @cached_property
    def _loss(self) -> Function:
        on = self.objective
        return Remembered(on, on.f_and_grad) if self._is_large else on

    @cached_property
    def _triangle(self) -> Array | None:
        return self.solution.triangle if self.objective.is_quadratic else None

    @cached_property
    def bowl(self) -> Bowl | None:  # type: ignore[override]
        return self.solution.bowl if self.objective.is_quadratic else None

    @cached_property
    def steps_at_once(self) -> int:  # type: ignore[override]
        affordable = max(1, _NUMBERS_A_BLOCK // (self.rows * (len(self.names) + 8)))
        return affordable if self._triangle is None else Landscape.steps_at_once

    @property
    def work(self) -> int:
        return 0 if self._triangle is not None and self.minima else super().work

    def typeset(self) -> Element | None:
        return None if self._code else relation(self.model.left.tree, "=", self.model.right.tree)

    @property
    def summary(self) -> str:
        """What is known of the best fit, and of the rows."""
        return summary(self)

    @property
    def axes(self) -> tuple[str, ...]:
        is_raw = self._scaling == "raw"
        return self.names if is_raw else tuple(f"scaled {name}" for name in self.names)

    def curvatures(self, p: Array) -> Spectrum:
        if self.bowl and np.ndim(p) == 1:  # The Hessian's entries cannot hold a tiny μ.
            return Spectrum(self.bowl.curvatures, self.bowl.axes)
        return super().curvatures(p)

    def f(self, p: Array) -> Real:
        return self._loss.f(p) if self._triangle is None else self.lowest + self.height(p)

    def height(self, p: Array) -> Real:
        if self._triangle is None:
            return self._loss.f(p) - self.solution.lowest
        height: Real = np.square(self._reduced(p)).sum(axis=0) / 2
        if (tilt := self.solution.tilt) is not None:
            p = np.asarray(p, float)
            end = column(self.solution.end, p)
            rises = column(tilt, p) * (p - end)
            if self.l1 is not None:
                rises += column(self.l1, p) * (np.abs(p) - np.abs(end))
            height = height + rises.sum(axis=0)
        return height

    def grad(self, p: Array) -> Array:
        if self._triangle is None:
            return self._loss.grad(p)
        g = mixed(self._triangle.T, self._reduced(p))
        if (tilt := self.solution.tilt) is not None:
            g += column(tilt, g)
        return g if self.l1 is None else g + self.penalty_grad(np.asarray(p))

    def hess(self, p: Array) -> Array:
        if self._triangle is None:
            return self.objective.hess(p)
        return np.multiply.outer(self._triangle.T @ self._triangle, np.ones(np.shape(p)[1:]))

    def linearized(self, p: Array) -> tuple[Array, Array]:
        p = np.asarray(p, float)
        if self._triangle is not None and self.solution.tilt is None:
            return self._reduced(p), np.multiply.outer(self._triangle, np.ones(p.shape[1:]))
        if not self._is_large:
            return self.objective.linearized(p)
        parts = zip(*map(self.objective.reduced, p.reshape(len(p), -1).T), strict=True)
        r, jacobian = (
            np.stack(part, axis=-1).reshape(part[0].shape + p.shape[1:]) for part in parts
        )
        return r, jacobian

    def __repr__(self) -> str:
        spec = self.spec or {}
        options = [
            f"{name}={spec[name]!r}" for name, v in _DEFAULTS.items() if spec.get(name, v) != v
        ]
        told = [
            repr(self._code.function if self._code else spec.get("model")),
            f"<{counted(self.rows, 'row')}>",
            *options,
        ]
        return f"fit({', '.join(told)})"

    def batch_grad(self, p: Array, rows: Counts) -> Array:
        on = self.objective
        if self._design is None or p.ndim > 1:
            return on.on_rows(rows).grad(p)
        slopes, offset = self._design
        some = slopes.take(rows, axis=0)
        m = some.dot(p) if offset is None else some.dot(p) + offset[rows]
        g = on.loss.slopes(m, on.y[rows]).dot(some) * (on.share * self.rows / len(rows))
        return on.with_penalties(g, p)

    @cached_property
    def _design(self) -> tuple[Array, Array | None] | None:
        """A linear model's slopes, one row of data a row, and its outputs at 0 unless all are 0."""
        on = self.objective
        if not on.output.is_linear or on.weights is not None:
            return None
        offset, slopes = on.features_at(np.zeros(len(self.names)))
        return np.ascontiguousarray(slopes.T), offset if offset.any() else None

    def _reduced(self, p: Array) -> Array:
        """Return R(p − best), half of whose squared length is the quadratic's height."""
        assert self._triangle is not None
        p = np.asarray(p, float)
        return mixed(self._triangle, p - column(self.solution.end, p))

    @property
    def step_slider(self) -> Slider:
        return even_step_slider(self.bowl) if self.bowl else super().step_slider


class _BestFit(Findings, Known):
    """A fit's minima: the best fit, and any other that a local search from a ball finds."""

    land: Fit
    digits, fence_is_final, has_map = DIGITS, False, True
    floors = from_solution("floors")
    low_points = from_solution("low_points")
    lists_every_minimum = from_solution("lists_every_minimum")
    fence = from_solution("fence")

    def __init__(self, land: Fit) -> None:
        super().__init__(land)
        self._scales, self._bowls = dict[Point, Point](), dict[Point, Bowl | None]()
        self._proved: list[Point] = []

    @property
    def solution(self) -> Solution:  # type: ignore[override]
        """The fit's own."""
        return self.land.solution

    @cached_property
    def finite_within(self) -> float:
        return 0.0 if self.land._triangle is None else 1e30

    def bowl_at(self, minimum: Point) -> Bowl | None:
        if minimum not in self._bowls:
            self._bowls[minimum] = super().bowl_at(minimum)
        return self._bowls[minimum]

    def _is_bowl_shaped(self, p: Array) -> bool:
        """On many rows, probing for a kink would cost more than most runs do."""
        land = self.land
        if land.objective.loss.kink or (land.l1 is not None and land.l1[p == 0].any()):
            return False
        return land._is_large or super()._is_bowl_shaped(p)

    @cached_property
    def typical_slope(self) -> float:
        """Taken from the loss of a constant, as the map's corners may be absurd models."""
        land = self.land
        return super().typical_slope if land.bowl else land.objective.baseline / land.half_width

    def examine(self, point: Point) -> Place:
        """Classify a point by its loss, since no one probe length suits every parameter."""
        known = [Place("floor", floor) for floor in self.floors if self.lists_every_minimum]
        place = known[0] if known else self.minimum_from(point)
        if place is None:
            if self.separable:
                return Place("slope", point)
            probed = super().examine(point)
            # A true floor would have been found above. This is where the model has saturated.
            is_flat = probed.shape in {"floor", "slope"} and probed.lower is None
            return Place("plateau", point) if is_flat else probed
        least = self.land.f(np.array(place.point))
        if (
            self.land.f(np.array(point)) - least
            <= 1e-9 * least + 1e-14 * self.land.objective.baseline
        ):
            return Place(place.shape, point)
        return Place("slope", point) if self.lists_every_minimum else super().examine(point)

    def _search(self, point: Point) -> Place | None:
        if self.separable:
            return None
        land, near = self.land, 0.1 * self.default_tolerance("distance")

        def listed_at(p: Array) -> Place | None:
            found = (m for m in land.minima if norm((p - m) / self.scale(m)) < near)
            return next((Place("minimum", m) for m in found), None)

        start, most_steps = land.projected(np.array(point)), 30 if land._is_large else 500
        end, at_rest = refined(land.objective, start, most_steps, listed_at)
        return listed_at(end) or settled(land.objective, end, at_rest)

    @property
    def _can_prove(self) -> bool:
        """A quadratic is evaluated from its best fit, and only a search finds labels separable."""
        on = self.land.objective
        may_separate = self.land.classes and not on.output.is_linear
        return on.suits_gauss_newton and not (on.is_quadratic or may_separate)

    @property
    def awaits_search(self) -> bool:
        return self._can_prove and "solution" not in vars(self.land)

    def is_settling(self, point: Point) -> bool:
        return is_settling(self.land.objective, np.array(point))

    def minimum_beside(self, point: Point) -> Point | None:
        for minimum in self._proved:
            if all(math.isclose(a, b, rel_tol=1e-5) for a, b in zip(point, minimum, strict=True)):
                return minimum
        if (
            not self._can_prove
            or (p := minimum_beside(self.land.objective, np.array(point))) is None
        ):
            return None
        self._proved.append(as_point(p))
        return self._proved[-1]

    def centered_on(self, minimum: Point, start: Point) -> Fit:
        local, place = copy.copy(self.land), Place("minimum", minimum)
        local.solution = Solution(local.objective, local.names, start, np.array(minimum), place)
        local.known = known = _BestFit(local)
        known._scales = self._scales
        return local

    def scale(self, minimum: Point) -> Point:
        """Return the unit in which each parameter's distance from a minimum is measured.

        That is its own size or, near 0, a thousandth of the size at which it would span the data.
        Where the conditioning leaves fewer digits than are asked for, the unit grows to match.
        """
        if minimum not in self._scales:
            on, p = self.land.objective, np.array(minimum)
            slopes = np.maximum(column_norms(self.land.linearized(p)[1]), 1e-150)
            found = uncertainty(on, p)
            is_curved = on.suits_gauss_newton and not (on.ridge or on.output.is_linear)
            if is_curved and found.undetermined.any():  # Only the Hessian sees such a parameter.
                slopes = np.fmax(slopes, 1e-3 * np.sqrt(np.abs(np.diag(self.land.hess(p)))))
            # An offset that every y shares counts only as far as its rounding demands.
            signal = math.sqrt(2 * on.baseline) + 1e-3 * norm(slopes * p)
            rounding = found.rounding / self.default_tolerance("distance")
            units = np.max([np.abs(p), 1e-3 * signal / slopes, rounding], axis=0)
            self._scales[minimum] = as_point(units)
        return self._scales[minimum]

    def default_tolerance(self, stop: str) -> float:
        return 10.0 ** -(self.digits + 1) if stop == "distance" else super().default_tolerance(stop)
