"""A regression as balls meet it: its loss evaluated cheaply, and when a ball has arrived."""

import math
from functools import cached_property

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Counts, Point, Real, as_point, column, norm
from thalweg.basics.controls import Slider, two_digits
from thalweg.basics.eigen import Spectrum
from thalweg.basics.function import Function
from thalweg.basics.least_squares import column_norms
from thalweg.basics.words import counted
from thalweg.fitting.best_fit import place_of, refined
from thalweg.fitting.memory import Remembered
from thalweg.fitting.objective import mixed
from thalweg.fitting.regression import Regression
from thalweg.fitting.summary import summary
from thalweg.fitting.uncertainty import uncertainty
from thalweg.formulas.mathml import Element, relation
from thalweg.minima.classify import Place
from thalweg.minima.quadratic_model import Bowl
from thalweg.problems.base import Landscape
from thalweg.problems.quadratics import even_step_slider

_NUMBERS_A_BLOCK = 2_000_000
_USUAL = {
    "loss": "half_mse",
    "ridge": 0,
    "scaling": "raw",
    "held_out": 0,
    "penalize_intercept": False,
    "sigma": None,
    "subject_to": None,
}


class Fit(Regression):
    """A quadratic loss is evaluated from J's triangle, at the same cost for any number of rows."""

    fence_is_final = False
    has_residuals = True
    digits = 6

    @cached_property
    def _scales(self) -> dict[Point, Point]:
        return {}

    @cached_property
    def _bowls(self) -> dict[Point, Bowl]:
        return {}

    @cached_property
    def _loss(self) -> Function:
        on = self.objective
        return Remembered(on, on.f_and_grad) if self._is_large else on

    @cached_property
    def _triangle(self) -> Array | None:
        return self.solution.triangle if self._raw.is_quadratic else None

    @cached_property
    def bowl(self) -> Bowl | None:  # type: ignore[override]
        return self.solution.bowl if self._raw.is_quadratic else None

    @cached_property
    def finite_within(self) -> float:  # type: ignore[override]
        return 0.0 if self._triangle is None else Landscape.finite_within

    @cached_property
    def steps_at_once(self) -> int:  # type: ignore[override]
        affordable = max(1, _NUMBERS_A_BLOCK // (self.rows * (len(self.names) + 8)))
        return affordable if self._triangle is None else Landscape.steps_at_once

    @cached_property
    def safe_step(self) -> float:  # type: ignore[override]
        if self.bowl:
            return self.step_slider.suggested
        bends = [self.curvatures(np.array(p)).greatest for p in {self.start, self.center}]
        steepest = float(np.fmax.reduce(np.array([*bends, 0.0])))
        return two_digits(1 / steepest) if 1e-300 < steepest < math.inf else 1.0

    def typeset(self) -> Element:
        return relation(self.model.left.tree, "=", self.model.right.tree)

    @property
    def summary(self) -> str:
        """What is known of the best fit, and of the rows."""
        return summary(self)

    @property
    def axes(self) -> tuple[str, ...]:
        is_raw = self._scaling == "raw"
        return self.names if is_raw else tuple(f"scaled {name}" for name in self.names)

    @cached_property
    def typical_slope(self) -> float:
        """The map's corners may be absurd models, so their slopes say nothing."""
        if self.bowl:
            return self.bowl.mu * self.solution.half_width
        return self.objective.baseline / self.solution.half_width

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
        return height

    def grad(self, p: Array) -> Array:
        if self._triangle is None:
            return self._loss.grad(p)
        return mixed(self._triangle.T, self._reduced(p))

    def hess(self, p: Array) -> Array:
        if self._triangle is None:
            return self.objective.hess(p)
        return np.multiply.outer(self._triangle.T @ self._triangle, np.ones(np.shape(p)[1:]))

    def linearized(self, p: Array) -> tuple[Array, Array]:
        p = np.asarray(p, float)
        if self._triangle is not None:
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
        options = [f"{name}={spec[name]!r}" for name, v in _USUAL.items() if spec.get(name, v) != v]
        told = [repr(spec.get("model")), f"<{counted(self.rows, 'row')}>", *options]
        return f"fit({', '.join(told)})"

    def batch_grad(self, p: Array, rows: Counts) -> Array:
        return self.objective.on_rows(rows).grad(p)

    def _reduced(self, p: Array) -> Array:
        assert self._triangle is not None
        p = np.asarray(p, float)
        return mixed(self._triangle, p - column(self.solution.end, p))

    def bowl_at(self, minimum: Point) -> Bowl | None:
        """On many rows, probing for a kink would cost more than most runs do."""
        if self.active_at(minimum):  # The model describes a ball only clear of the bounds.
            return None
        if self.bowl or not self._is_large:
            return super().bowl_at(minimum)
        if minimum not in self._bowls:
            self._bowls[minimum] = Bowl(minimum, *self.curvatures(np.array(minimum)))
        bowl = self._bowls[minimum]
        return bowl if bowl.mu > 100 * EPSILON * bowl.big_l else None

    def examine(self, point: Point) -> Place:
        """Judge by the loss, since probes of one length cannot suit every parameter."""
        known = [Place("floor", floor) for floor in self.floors if self.lists_every_minimum]
        place = known[0] if known else self.minimum_from(point)
        if place is None:
            probed = Place("slope", point) if self.separable else super().examine(point)
            # A true floor would have been found above. This is where the model has saturated.
            return probed._replace(shape="plateau") if probed.shape == "floor" else probed
        least = self.f(np.array(place.point))
        if self.f(np.array(point)) - least <= 1e-9 * least + 1e-14 * self.objective.baseline:
            return Place(place.shape, point)
        return Place("slope", point) if self.lists_every_minimum else super().examine(point)

    def _search(self, point: Point) -> Place | None:
        if self.separable:
            return None
        end, at_rest = refined(
            self.objective, self.projected(np.array(point)), 30 if self._is_large else 500
        )
        for listed in self.minima:
            if norm((end - listed) / self.scale(listed)) < 0.1 * self.default_tolerance("distance"):
                return Place("minimum", listed)
        return place_of(self.objective, end) if at_rest else None

    def scale(self, minimum: Point) -> Point:
        """Give each variable its size or, near 0, a thousandth of what would span the data.

        Where the conditioning leaves fewer digits than are asked for, the unit grows to match.
        """
        if minimum not in self._scales:
            p = np.array(minimum)
            slopes = np.maximum(column_norms(self.linearized(p)[1]), 1e-150)
            # An offset that every y shares counts only as far as its rounding demands.
            signal = math.sqrt(2 * self.objective.baseline) + 1e-3 * norm(slopes * p)
            blur = uncertainty(self.objective, p).rounding / self.default_tolerance("distance")
            units = np.max([np.abs(p), 1e-3 * signal / slopes, blur], axis=0)
            self._scales[minimum] = as_point(units)
        return self._scales[minimum]

    def default_tolerance(self, stop: str) -> float:
        return 10.0 ** -(self.digits + 1) if stop == "distance" else super().default_tolerance(stop)

    @property
    def step_slider(self) -> Slider:
        return even_step_slider(self.bowl) if self.bowl else super().step_slider
