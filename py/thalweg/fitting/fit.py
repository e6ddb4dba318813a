"""The landscape of a typed model's loss on a table."""

import math
from functools import cached_property

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Counts, Point, Real, as_point, column, norm
from thalweg.basics.controls import Slider, two_digits
from thalweg.basics.eigen import Spectrum
from thalweg.basics.function import Function
from thalweg.basics.inputs import InputError
from thalweg.basics.least_squares import column_norms, triangle_of
from thalweg.basics.words import counted, figures
from thalweg.fitting.best_fit import place_of, refined
from thalweg.fitting.losses import LOSSES, Loss, sigmoid
from thalweg.fitting.memory import Remembered
from thalweg.fitting.objective import Objective, mixed
from thalweg.fitting.observed import observed, predictor_of, row_in_words
from thalweg.fitting.rows import Rows
from thalweg.fitting.scaling import bases, kappa
from thalweg.fitting.separation import Separation, classified
from thalweg.fitting.starts import promising_start
from thalweg.fitting.summary import summary
from thalweg.fitting.uncertainty import uncertainty
from thalweg.formulas.mathml import Element, relation
from thalweg.formulas.models import Model
from thalweg.landscapes.base import Landscape, Position
from thalweg.landscapes.predictor import Predictor
from thalweg.landscapes.quadratic_model import Bowl
from thalweg.landscapes.quadratics import even_step_slider, room_for
from thalweg.landscapes.refinement import Place

_FEW_ROWS = 2000
"""So many cost little more than a handful."""
_NUMBERS_A_BLOCK = 2_000_000
_MOST_STEPS = 300
_USUAL = {"loss": "half_mse", "ridge": 0, "scaling": "raw", "held_out": 0}


class Fit(Landscape):
    """A position is the model's parameters or, with scaled features, their scaled counterparts."""

    finite_within = 0.0
    fence_is_final = False
    has_residuals = True
    digits = 6

    def __init__(self, model: Model, table: Rows, loss: Loss, ridge: float, scaling: str) -> None:
        self.model, self.table, self.names = model, table, model.parameters
        self.rows, n = table.training.size, len(self.names)
        y, self.classes = observed(model, table, loss)
        output = model.output(before_sigmoid=loss.is_log)
        features = [table.taken(name, table.training) for name in model.features]

        self._raw = raw = Objective(output, features, y[table.training], loss)
        self.objective = raw
        # The features of sigmoid(a + b x) are those of its argument, under any loss.
        inner = model.output(before_sigmoid=True) if model.logit and not loss.is_log else output
        self._inner = Objective(inner, features, raw.y, LOSSES["log"]) if inner.is_linear else raw
        start = np.zeros(n) if inner.is_linear else promising_start(raw, n)
        if where := self.undefined_at(as_point(start)):
            raise InputError(f"At the start, {figures(start)}, {where}.")
        # Features are scaled where the model fits, as its slopes depend on the parameters.
        some = raw.thinned(_FEW_ROWS)
        self._near = start if inner.is_linear else refined(some, start, _MOST_STEPS)[0]
        basis = None if scaling == "raw" else bases(self._inner, self._near)[scaling]
        self.objective = Objective(output, features, raw.y, loss, ridge, basis)
        self.held_out = None
        """The loss, without the ridge, on the rows that were set aside."""
        if table.held_out.size:
            aside = [table.taken(name, table.held_out) for name in model.features]
            self.held_out = Objective(output, aside, y[table.held_out], loss, 0.0, basis)
        self.start = as_point(self._position_of(start))

        self._triangle: tuple[Array, Array] | None = None
        self._scales: dict[Point, Point] = {}
        self._bowls: dict[Point, Bowl] = {}
        self._is_large = self.rows > _FEW_ROWS // 2
        self._loss: Function = self.objective
        if self._is_large:
            self._loss = Remembered(self.objective, self.objective.f_and_grad)
        self.steps_at_once = max(1, _NUMBERS_A_BLOCK // (self.rows * (n + 8)))
        self._lay_out_map()

    def typeset(self) -> Element:
        return relation(self.model.left.tree, "=", self.model.right.tree)

    def _position_of(self, parameters: Array) -> Array:
        basis = self.objective.basis
        return parameters if basis is None else np.asarray(np.linalg.solve(basis, parameters))

    def _best_fit(self) -> tuple[Array, bool, Separation]:
        """Descend, and say where that ends, whether at rest, and whether labels are separable."""
        on, start = self.objective, self._position_of(self._near)
        if on.loss.is_log:
            return classified(on, start)
        if self.model.logit and self._inner.loss.is_log and self.classes == (0, 1) and not on.ridge:
            # Separable labels leave a sigmoid's squares without a minimum too.
            end, _, separation = classified(self._inner, 0 * start)
            if separation:
                return refined(on, self._position_of(end), 40)[0], False, separation
        return *refined(on, start, 60 if self._is_large else _MOST_STEPS), ""

    def _lay_out_map(self) -> None:
        """Find the best fit, and lay the map around it."""
        on = self.objective
        end, at_rest, separation = self._best_fit()
        place = place_of(on, end, self.start) if at_rest else None
        least = float(self.f(end))
        self.separable = bool(separation)
        self.minima = (place.point,) if place and place.shape == "minimum" else ()
        self.floors = (place.point,) if place and place.shape == "floor" else ()
        self.lists_every_minimum = on.output.is_linear and bool(place or separation)
        self.center = place.point if place else self.start
        self.lowest = least if place or separation == "partly" else 0.0
        self.half_width = room_for(self.start, self.center)
        if place:
            flags = uncertainty(on, end).undetermined
            self.undetermined = tuple(np.compress(flags, self.names).tolist())
            misses = np.abs(on.outputs(end) - on.y)
            self.perfect = not on.loss.is_log and bool(misses.max() <= 1e-13 * np.abs(on.y).max())
        else:
            self.fence_widths = 1e9  # The parameters may have to grow for ever.
            self.low_points = (as_point(end),)
        self._separation = separation
        if place and on.output.is_linear and not on.loss.is_log:
            self._take_as_quadratic(end)
        bends = [self.curvatures(np.array(p)).greatest for p in {self.start, self.center}]
        steepest = float(np.fmax.reduce(np.array([*bends, 0.0])))
        usual = two_digits(1 / steepest) if 1e-300 < steepest < math.inf else 1.0
        self.safe_step = self.step_slider.suggested if self.bowl else usual

    def _take_as_quadratic(self, best: Array) -> None:
        """Keep J's triangle alone, so that a step costs the same for any number of rows."""
        triangle = triangle_of(self.objective.reduced(best)[1])
        self._triangle = triangle, best
        self.finite_within, self.steps_at_once = Landscape.finite_within, Landscape.steps_at_once
        _, values, vectors = np.linalg.svd(triangle)
        if self.minima and values[-1] > 0:
            self.bowl = Bowl(self.center, values[::-1] ** 2, vectors[::-1])

    @property
    def summary(self) -> str:
        """What is known of the best fit, and of the rows."""
        return summary(self, self.table, self._separation, self.objective.ridge)

    @cached_property
    def kappas(self) -> dict[str, float]:
        """κ at the best fit under each scaling, if there is one best fit."""
        if not self.minima:
            return {}
        raw, ridge, best = self._raw, self.objective.ridge, np.array(self.center)
        own = self.objective.parameters(best)
        unscaling = self._position_of(np.eye(len(best)))
        triangle = self.objective.reduced(best, with_ridge=False)[1] @ unscaling
        return {
            name: kappa(raw, own, triangle, basis, ridge)
            for name, basis in bases(self._inner, self._near).items()
        }

    @property
    def axes(self) -> tuple[str, ...]:
        is_raw = self.objective.basis is None
        return self.names if is_raw else tuple(f"scaled {name}" for name in self.names)

    @cached_property
    def typical_slope(self) -> float:
        """The map's corners may be absurd models, so their slopes say nothing."""
        if self.bowl:
            return self.bowl.mu * self.half_width
        return self.objective.baseline / self.half_width

    def curvatures(self, p: Array) -> Spectrum:
        if self.bowl and np.ndim(p) == 1:  # The Hessian's entries cannot hold a tiny μ.
            return Spectrum(self.bowl.curvatures, self.bowl.axes)
        return super().curvatures(p)

    def f(self, p: Array) -> Real:
        return self.lowest + self.height(p) if self._triangle else self._loss.f(p)

    def height(self, p: Array) -> Real:
        if not self._triangle:
            return self._loss.f(p) - self.lowest
        height: Real = np.square(self._reduced(p)).sum(axis=0) / 2
        return height

    def grad(self, p: Array) -> Array:
        if not self._triangle:
            return self._loss.grad(p)
        return mixed(self._triangle[0].T, self._reduced(p))

    def hess(self, p: Array) -> Array:
        if not self._triangle:
            return self.objective.hess(p)
        return np.multiply.outer(self._triangle[0].T @ self._triangle[0], np.ones(np.shape(p)[1:]))

    def linearized(self, p: Array) -> tuple[Array, Array]:
        p = np.asarray(p, float)
        if self._triangle:
            return self._reduced(p), np.multiply.outer(self._triangle[0], np.ones(p.shape[1:]))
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
        assert self._triangle
        (triangle, best), p = self._triangle, np.asarray(p, float)
        return mixed(triangle, p - column(best, p))

    def parameters(self, p: Position) -> dict[str, float]:
        """Turn a position into the model's parameters, in the data's own units."""
        values = self.objective.parameters(np.array(self.position("p", p)))
        return dict(zip(self.names, values.tolist(), strict=True))

    def standard_errors(self, p: Position) -> Array:
        """Give them for `parameters(p)`. They are NaN where undetermined, or biased by a ridge."""
        errors = uncertainty(self.objective, np.array(self.position("p", p))).errors
        return np.nan * errors if self.separable or self.objective.ridge else errors

    def predictions(self, p: Position) -> Array:
        """Evaluate the model's right side on the training rows."""
        outputs = self.objective.outputs(np.array(self.position("p", p)))
        return sigmoid(outputs) if self.objective.loss.is_log else outputs

    @cached_property
    def predictor(self) -> Predictor:
        return predictor_of(self.model, self.table, self.objective, self.held_out, self.classes)

    @np.errstate(all="ignore")
    def undefined_at(self, point: Point) -> str:
        on, p = self.objective, np.array(point)
        if not np.isfinite(p).all() or np.isfinite(np.append(*on.f_and_grad(p))).all():
            return ""
        outputs, slopes = on.features_at(p)
        for what, values in ("value", outputs[None]), ("slope", slopes):
            for row in self.table.training[~np.isfinite(values).all(axis=0)][:1]:
                where = row_in_words(self.table, row, self.model.features)
                return f"the model has no finite {what} in {where}"
        return ""

    def bowl_at(self, minimum: Point) -> Bowl | None:
        """On many rows, probing for a kink would cost more than most runs do."""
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
        end, at_rest = refined(self.objective, np.array(point), 30 if self._is_large else 500)
        for listed in self.minima:
            if norm((end - listed) / self.scale(listed)) < 0.1 * self.default_tolerance("distance"):
                return Place("minimum", listed)
        return place_of(self.objective, end, self.start) if at_rest else None

    def scale(self, minimum: Point) -> Point:
        """Give each variable its size or, near 0, a thousandth of what would span the data."""
        if minimum not in self._scales:
            p = np.array(minimum)
            slopes = np.maximum(column_norms(self.linearized(p)[1]), 1e-150)
            # An offset that every y shares counts only as far as its rounding demands.
            signal = math.sqrt(2 * self.objective.baseline) + 1e-3 * norm(slopes * p)
            self._scales[minimum] = as_point(np.maximum(np.abs(p), 1e-3 * signal / slopes))
        return self._scales[minimum]

    def default_tolerance(self, stop: str) -> float:
        return 10.0 ** -(self.digits + 1) if stop == "distance" else super().default_tolerance(stop)

    @property
    def step_slider(self) -> Slider:
        return even_step_slider(self.bowl) if self.bowl else super().step_slider
