"""The landscape of a typed model's loss on a table."""

import math
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Counts, Point, Real, as_point, column, norm
from thalweg.basics.controls import Slider, two_digits
from thalweg.basics.eigen import Spectrum
from thalweg.basics.function import Function
from thalweg.basics.inputs import InputError
from thalweg.basics.least_squares import column_norms
from thalweg.basics.words import counted, figure, figures
from thalweg.fitting import summary
from thalweg.fitting.best_fit import place_of, refined
from thalweg.fitting.error_bars import weights_of
from thalweg.fitting.losses import LOSSES, Loss, sigmoid
from thalweg.fitting.memory import Remembered
from thalweg.fitting.objective import Objective, mixed
from thalweg.fitting.observed import observed, predictor_of, row_in_words
from thalweg.fitting.rows import Rows
from thalweg.fitting.scaling import bases, kappa
from thalweg.fitting.search import best_parameters
from thalweg.fitting.separation import Separation, classified
from thalweg.fitting.solution import Solution
from thalweg.fitting.starts import proposed_start
from thalweg.fitting.uncertainty import uncertainty
from thalweg.formulas.mathml import Element, relation
from thalweg.formulas.models import Model
from thalweg.landscapes.base import Landscape, Position
from thalweg.landscapes.predictor import Predictor
from thalweg.landscapes.quadratic_model import Bowl
from thalweg.landscapes.quadratics import even_step_slider
from thalweg.landscapes.refinement import Place

if TYPE_CHECKING:
    from thalweg.landscapes.constraints.region import Region

_FEW_ROWS = 2000
"""So many cost little more than a handful."""
_NUMBERS_A_BLOCK = 2_000_000
_MOST_STEPS = 300
_USUAL = {
    "loss": "half_mse",
    "ridge": 0,
    "scaling": "raw",
    "held_out": 0,
    "penalize_intercept": False,
    "sigma": None,
    "subject_to": None,
}


def _solved(name: str) -> Any:
    """Make a property that hands on an attribute of the fit's solution."""
    return property(attrgetter(f"solution.{name}"))


def _ends(bounds: "Region | None") -> tuple[Array, Array] | None:
    return (bounds.lower, bounds.upper) if bounds else None


class Fit(Landscape):
    """A position is the model's parameters or, with scaled features, their scaled counterparts.

    The best fit is searched for once, when something first depends on it.
    """

    fence_is_final = False
    has_residuals = True
    digits = 6

    minima = _solved("minima")
    floors = _solved("floors")
    low_points = _solved("low_points")
    lists_every_minimum = _solved("lists_every_minimum")
    lowest = _solved("lowest")
    center = _solved("center")
    half_width = _solved("half_width")
    fence_widths = _solved("fence_widths")
    separable = _solved("separable")
    undetermined = _solved("undetermined")
    perfect = _solved("perfect")

    def __init__(
        self,
        model: Model,
        table: Rows,
        loss: Loss,
        ridge: float,
        scaling: str,
        *,
        penalize_intercept: bool = False,
        sigma: str | None = None,
        bounds: "Region | None" = None,
    ) -> None:
        """`sigma` names the table's column of error bars, and `bounds` are on the parameters."""
        self.model, self.table, self.names, self.sigma = model, table, model.parameters, sigma
        self.rows, n = table.training.size, len(self.names)
        self._y, self.classes = observed(model, table, loss)
        if sigma and loss.is_log:
            raise InputError("The log loss takes no error bars. Choose a loss of squares.")
        self._weights = weights_of(model, table, sigma) if sigma else None
        self._loss_kind, self._ridge, self._scaling, self._bounds = loss, ridge, scaling, bounds

        self._output = output = model.output(before_sigmoid=loss.is_log)
        self._raw = raw = self._on(table.training, bounds=_ends(bounds))
        # The features of sigmoid(a + b x) are those of its argument, under any loss.
        inner = model.output(before_sigmoid=True) if model.logit and not loss.is_log else output
        self._inner = raw
        if inner.is_linear:
            self._inner = Objective(inner, raw.features, raw.y, LOSSES["log"], bounds=raw.bounds)
        self._intercept = inner.intercept
        self._spared = None if penalize_intercept else inner.intercept

        self._scales: dict[Point, Point] = {}
        self._bowls: dict[Point, Bowl] = {}
        self._is_large = self.rows > _FEW_ROWS // 2
        # Only a model that fails at all ones needs its start now, to be refused if it fails there.
        if self._undefined(raw, np.ones(n)) and (where := self._undefined(raw, self._found)):
            raise InputError(f"At the start, {figures(self._found)}, {where}.")
        self.region = bounds
        if bounds and self._basis is not None:
            from thalweg.fitting.bounds import in_basis

            self.region = in_basis(bounds, self._basis)

    def _on(self, rows: Counts, **options: Any) -> Objective:
        features = [self.table.taken(name, rows) for name in self.model.features]
        weights = None if self._weights is None else self._weights[rows]
        y, loss = self._y[rows], self._loss_kind
        return Objective(self._output, features, y, loss, weights=weights, **options)

    @cached_property
    def _found(self) -> Array:
        """Parameters from which descent leads to the best fit, in the data's own units."""
        if self._inner.output.is_linear:
            return self._raw.projected(np.zeros(len(self.names)))
        found, some = best_parameters(self._raw), self._raw.thinned(_FEW_ROWS)
        if some.bounds is None or refined(some, found, _MOST_STEPS)[1]:
            return found
        # Barred from its best fit, a decay may run off toward a straight line, which is no
        # minimum. The fit that is meant then lies where the free one meets the bounds.
        free = best_parameters(self._on(self.table.training))
        end, at_rest = refined(some, free, _MOST_STEPS)
        return end if at_rest else found

    @cached_property
    def _bases(self) -> dict[str, Array]:
        """Features are scaled where the model fits, as its slopes depend on the parameters."""
        if self._inner.output.is_linear:
            return bases(self._inner, self._found)
        return bases(self._raw, refined(self._raw.thinned(_FEW_ROWS), self._found, _MOST_STEPS)[0])

    @property
    def _basis(self) -> Array | None:
        return None if self._scaling == "raw" else self._bases[self._scaling]

    @cached_property
    def objective(self) -> Objective:
        """The loss on the training rows, with the ridge, as a function of the position."""
        penalty = {"ridge": self._ridge, "spared": self._spared}
        return self._on(
            self.table.training, basis=self._basis, bounds=_ends(self.region), **penalty
        )

    @cached_property
    def held_out(self) -> Objective | None:
        """The loss, without the ridge, on the rows that were set aside."""
        rows = self.table.held_out
        return self._on(rows, basis=self._basis) if rows.size else None

    @cached_property
    def _loss(self) -> Function:
        on = self.objective
        return Remembered(on, on.f_and_grad) if self._is_large else on

    @cached_property
    def start(self) -> Point:  # type: ignore[override]
        is_linear = self._inner.output.is_linear
        parameters = self._found if is_linear else proposed_start(self._raw, self._found)
        return as_point(self.projected(self._position_of(parameters)))

    @cached_property
    def solution(self) -> Solution:
        """The best fit, or the proof that there is none."""
        return Solution(self.objective, self.names, self.start, *self._descended())

    def _descended(self) -> tuple[Array, bool, Separation]:
        """Descend, and say where that ends, whether at rest, and whether labels are separable."""
        on, start = self.objective, self.projected(self._position_of(self._found))
        if on.loss.is_log:
            return classified(on, start)
        if self.model.logit and self._inner.loss.is_log and self.classes == (0, 1) and not on.ridge:
            # Separable labels leave a sigmoid's squares without a minimum too.
            end, _, separation = classified(self._inner, self._found)
            if separation:
                return refined(on, self._position_of(end), 40)[0], False, separation
        # The search knows of no ridge, which may favor a fit with smaller parameters.
        starts = [start, np.ones(len(start))] if on.ridge and not on.output.is_linear else [start]
        ends = [refined(on, p, 60 if self._is_large else _MOST_STEPS) for p in starts]
        losses = np.nan_to_num([on.f(end) for end, _ in ends], nan=np.inf)
        return *ends[-1 if losses[-1] < losses[0] * (1 - 1e-6) else 0], ""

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

    def _position_of(self, parameters: Array) -> Array:
        basis = self._basis
        return parameters if basis is None else np.asarray(np.linalg.solve(basis, parameters))

    @cached_property
    @np.errstate(all="ignore")
    def is_futile(self) -> bool:
        """Whether a search found nothing better than a constant. A linear model needs no search."""
        if self._inner.output.is_linear or not self.model.features or self._ridge or self.perfect:
            return False
        on = self.objective
        return on.misfit(self.solution.end) >= (1 - 1e-6) * on.constant_loss

    @property
    def penalty(self) -> str:
        """What the ridge takes in, in words, or "" if there is none."""
        if not self._ridge:
            return ""
        what = "every parameter" if self._scaling == "raw" else "every scaled parameter"
        if self._intercept is not None:
            intercept = f"the intercept {self.names[self._intercept]}"
            what += f", {intercept} too" if self._spared is None else f" but {intercept}"
        return f"a ridge of {figure(self._ridge, 6)} on {what}"

    @property
    def remarks(self) -> list[str]:
        """The sentences that must stand beside the best fit's parameters."""
        solution, on = self.solution, self.objective
        failure = summary.outcome(solution, self.is_futile)
        held, chi_squared = (), None
        if not failure:
            held = tuple(np.compress(on.on_bounds(solution.end), self.names).tolist())
        if self.sigma and not failure:
            chi_squared = self.chi_squared(solution.end), self.degrees_of_freedom
        found = summary.Findings(self.names, self.rows, self.penalty, held, chi_squared)
        return [failure] * bool(failure) + summary.remarks(solution, found)

    @property
    def summary(self) -> str:
        """What is known of the best fit, and of the rows."""
        solution, missing = self.solution, self.table.missing
        said = [] if summary.outcome(solution, self.is_futile) else [summary.least_loss(solution)]
        left_out = (
            f"{counted(missing, 'row')} with a missing value {'is' if missing == 1 else 'are'}"
        )
        return " ".join(said + self.remarks + [f"{left_out} left out."] * bool(missing))

    def chi_squared(self, p: Position) -> float:
        """Sum the squares of the residuals, each divided by its error bar."""
        if not self.sigma:
            raise InputError("χ² needs error bars. Give the fit a sigma.")
        on = self.objective
        return 2 * on.misfit(np.array(self.position("p", p))) / on.share

    @property
    def degrees_of_freedom(self) -> int:
        """The rows, less the parameters that they determine and that lie on no bound."""
        return uncertainty(self.objective, self.solution.end).degrees_of_freedom

    @cached_property
    def kappas(self) -> dict[str, float]:
        """κ at the best fit under each scaling, if there is one best fit."""
        if not self.minima:
            return {}
        best = np.array(self.center)
        own = self.objective.parameters(best)
        unscaling = self._position_of(np.eye(len(best)))
        triangle = self.objective.reduced(best, with_ridge=False)[1] @ unscaling
        return {
            name: kappa(self._raw, own, triangle, basis, self.objective.penalties(len(best)))
            for name, basis in self._bases.items()
        }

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

    def parameters(self, p: Position) -> dict[str, float]:
        """Turn a position into the model's parameters, in the data's own units."""
        values = self.objective.parameters(np.array(self.position("p", p)))
        return dict(zip(self.names, values.tolist(), strict=True))

    def standard_errors(self, p: Position) -> Array:
        """Give them for `parameters(p)`. Where one is NaN, `summary` says why."""
        errors = uncertainty(self.objective, np.array(self.position("p", p))).errors
        return np.nan * errors if self.separable or self._ridge or self.is_futile else errors

    def predictions(self, p: Position) -> Array:
        """Evaluate the model's right side on the training rows."""
        outputs = self.objective.outputs(np.array(self.position("p", p)))
        return sigmoid(outputs) if self.objective.loss.is_log else outputs

    @cached_property
    def predictor(self) -> Predictor:
        return predictor_of(self.model, self.table, self.objective, self.held_out, self.classes)

    def undefined_at(self, point: Point) -> str:
        return self._undefined(self.objective, np.array(point))

    @np.errstate(all="ignore")
    def _undefined(self, on: Objective, p: Array) -> str:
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
        return place_of(self.objective, end, self.start) if at_rest else None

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
