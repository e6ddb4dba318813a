"""A typed model on a table: its loss, its best fit, and the results in the data's own units."""

from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg.basics.arrays import Array, Counts, Point, as_point
from thalweg.basics.inputs import InputError
from thalweg.basics.words import figures
from thalweg.fitting.best_fit import Separation, classified, refined, settled
from thalweg.fitting.error_bars import weights_of
from thalweg.fitting.function_model import FunctionModel
from thalweg.fitting.losses import LOSSES, Huber, Log, Loss, Squares, sigmoid
from thalweg.fitting.objective import Objective
from thalweg.fitting.observed import observed, predictor_of, row_in_words
from thalweg.fitting.rows import Rows, taken
from thalweg.fitting.scaling import bases, in_basis, kappa
from thalweg.fitting.search import best_descent, best_parameters, proposed_start, robust_parameters
from thalweg.fitting.solution import Solution
from thalweg.fitting.uncertainty import uncertainty
from thalweg.formulas.models import Model
from thalweg.problems.base import Landscape, Position
from thalweg.problems.predictor import Predictor

if TYPE_CHECKING:
    from thalweg.constraints.region import Region

_FEW_ROWS = 2000
"""Up to about this many rows, an evaluation costs hardly more than on a handful."""
_MOST_STEPS = 300


def from_solution(name: str) -> Any:
    """Return a property that reads an attribute of the fit's solution."""
    return property(attrgetter(f"solution.{name}"))


class Findings:
    """The facts about the best fit that both a fit and its `known` offer."""

    solution: Solution
    separable = from_solution("separable")
    undetermined = from_solution("undetermined")
    perfect = from_solution("perfect")


class Regression(Findings, Landscape):
    """A model on a table, as a landscape.

    A position is the model's parameters or, with scaled features, their scaled counterparts.

    The best fit is searched for once, when something first depends on it.
    """

    minima = from_solution("minima")
    lowest = from_solution("lowest")
    center = from_solution("center")
    half_width = from_solution("half_width")

    def __init__(
        self,
        model: Model,
        table: Rows,
        loss: Loss,
        ridge: float,
        scaling: str,
        *,
        l1: float = 0.0,
        penalize_intercept: bool = False,
        sigma: str | None = None,
        region: "Region | None" = None,
        near: Position | None = None,
    ) -> None:
        """`sigma` names the table's column of error bars. `region` and `near` are on parameters."""
        self.model, self.table, self.names, self.sigma = model, table, model.parameters, sigma
        self.rows, n = table.training.size, len(self.names)
        self.near = None if near is None else self.position("near", near)
        self._y, self.classes = observed(model, table, loss)
        if sigma and loss.classifies:
            raise InputError(f"The {loss.title} takes no error bars. Choose a loss of squares.")
        self._weights = weights_of(model, table, sigma) if sigma else None
        self._loss_kind, self._scaling = loss, scaling

        self._code = model if isinstance(model, FunctionModel) else None
        self._output = output = (
            self._code.output_on(table)
            if self._code
            else model.output(before_sigmoid=loss.classifies)
        )
        # The search keeps to the bounds, and descent from its end takes up the other constraints.
        raw = self._on(table.training, region=region and region.box)
        self._raw = raw = raw.as_squares() if loss.kink else raw
        """The loss that is searched: by the model's own parameters, and without penalties."""
        # The features of sigmoid(a + b x) are those of its argument, under any loss.
        has_sigmoid = model.logit and not loss.classifies
        inner = model.output(before_sigmoid=True) if has_sigmoid else output
        self._inner = raw
        """The same, or the log loss of a sigmoid's argument if that is linear."""
        if inner.is_linear:
            self._inner = Objective(inner, raw.features, raw.y, LOSSES["log"], region=raw.region)
        self.intercept = inner.intercept
        """The index of the parameter that is only added, if there is one."""
        spared = None if penalize_intercept else inner.intercept

        self._is_large = self.rows > _FEW_ROWS // 2
        self._first_guess = first = self._code.start_on(table) if self._code else np.ones(n)
        # A model that is undefined even at the best start is refused. One that is defined at
        # `first` needs no search to tell.
        if self._undefined(raw, first) and (where := self._undefined(raw, self._search_result)):
            raise InputError(f"At the start, {figures(self._search_result)}, {where}.")
        self.region = region
        if region and self._basis is not None:
            self.region = in_basis(region, self._basis)
        self._penalties: dict[str, Any] = {"ridge": ridge, "l1": l1, "spared": spared}
        self.l1 = self._on(table.training[:1], **self._penalties).l1
        if self.region:
            self.region.require_exact_prox(self.l1, self.names)
        self.kink = loss.kink or self.kink
        self.is_penalized = bool(ridge) or self.l1 is not None

    def _on(self, rows: Counts, **options: Any) -> Objective:
        """Return the loss on some rows of the table."""
        features: list[Any] = [taken(self.table.values[name], rows) for name in self.model.features]
        features += [rows] if self._code else []
        weights = None if self._weights is None else taken(self._weights, rows)
        y, loss = taken(self._y, rows), self._loss_kind
        return Objective(self._output, features, y, loss, weights=weights, **options)

    @cached_property
    def _search_result(self) -> Array:
        """Parameters from which descent leads to the best fit, in the data's own units."""
        if self._inner.output.is_linear:
            return self._raw.projected(np.zeros(len(self.names)))
        if self._code:  # There is no formula to guess from.
            return refined(self._raw, self._first_guess, _MOST_STEPS)[0]
        search = robust_parameters if isinstance(self._raw.loss, Huber) else best_parameters
        return search(self._raw, self.near)

    @cached_property
    def _bases(self) -> dict[str, Array]:
        """The basis of each scaling. A curve's slopes vary, so they are taken at its best fit."""
        if self._inner.output.is_linear:
            return bases(self._inner, self._search_result)
        return bases(
            self._raw, refined(self._raw.thinned(_FEW_ROWS), self._search_result, _MOST_STEPS)[0]
        )

    @property
    def _basis(self) -> Array | None:
        return None if self._scaling == "raw" else self._bases[self._scaling]

    @cached_property
    def objective(self) -> Objective:
        """The loss on the training rows, with the penalties, as a function of the position."""
        rows = self.table.training
        return self._on(rows, basis=self._basis, region=self.region, **self._penalties)

    @cached_property
    def held_out(self) -> Objective | None:
        """The loss, without the penalties, on the rows that were set aside."""
        rows = self.table.held_out
        return self._on(rows, basis=self._basis) if rows.size else None

    @cached_property
    def start(self) -> Point:  # type: ignore[override]
        if self._code:
            parameters = self._first_guess
        elif self._inner.output.is_linear:
            parameters = self._search_result
        else:
            raw = self._raw  # The rounding of a start is judged by least squares.
            raw = (
                raw if raw.suits_gauss_newton else raw.as_squares(raw.outputs(self._search_result))
            )
            parameters = proposed_start(raw, self._search_result)
        return as_point(self.projected(self._position_of(parameters)))

    @cached_property
    def solution(self) -> Solution:  # type: ignore[override]
        """The best fit, or the proof that there is none."""
        end, at_rest, separation = self._descended()
        place = None if separation else settled(self.objective, end, at_rest)
        return Solution(self.objective, self.names, self.start, end, place, separation)

    def _descended(self) -> tuple[Array, bool, Separation]:
        """Return the end of a descent, whether it converged, and whether labels are separable."""
        on, start = self.objective, self.projected(self._position_of(self._search_result))
        if isinstance(on.loss, Log):
            return classified(on, start)
        has_labels = self.model.logit and self._inner.loss.classifies and self.classes == (0, 1)
        is_free = not (self.is_penalized or self.kink) and on.region is None
        if has_labels and (is_free or (on.suits_gauss_newton and not on.ridge)):
            # Separable labels leave a sigmoid's squares without a minimum too.
            end, _, separation = classified(self._inner, self._search_result)
            if separation:
                return refined(on, self._position_of(end), 40)[0], False, separation
        # The search knows of no penalty, which may favor a fit with smaller parameters.
        starts = [start]
        if not on.output.is_linear and (on.ridge or not on.suits_gauss_newton):
            starts += [np.ones(len(start))] + [0 * start] * (on.l1 is not None)
        return *best_descent(on, starts, 60 if self._is_large else _MOST_STEPS), ""

    def _position_of(self, parameters: Array) -> Array:
        basis = self._basis
        return parameters if basis is None else np.asarray(np.linalg.solve(basis, parameters))

    @cached_property
    @np.errstate(all="ignore")
    def is_futile(self) -> bool:
        """Whether a search found nothing better than a constant. A linear model needs no search."""
        if (
            self._inner.output.is_linear
            or not self.model.features
            or self.is_penalized
            or self.solution.perfect
        ):
            return False
        return self._is_futile(self.objective.misfit(self.solution.end))

    def _is_futile(self, misfit: float) -> bool:
        return misfit >= (1 - 1e-6) * self.objective.constant_loss

    def chi_squared(self, p: Position) -> float:
        """Sum the squares of the residuals, each divided by its error bar."""
        if not self.sigma:
            raise InputError("χ² needs error bars. Give the fit a sigma.")
        return self.objective.chi_squared(np.array(self.position("p", p)))

    @property
    def degrees_of_freedom(self) -> int:
        """The rows, less the parameters that they determine and that lie on no bound."""
        return uncertainty(self.objective, self.solution.end).degrees_of_freedom

    @cached_property
    def kappas(self) -> dict[str, float]:
        """κ at the best fit under each scaling, if there is one best fit."""
        if not self.minima or self.objective.loss.kink:
            return {}
        best = np.array(self.center)
        own = self.objective.parameters(best)
        unscaling = self._position_of(np.eye(len(best)))
        triangle = self.objective.reduced(best, with_ridge=False)[1] @ unscaling
        ridges = self.objective.ridge * self.objective.penalized
        return {
            name: kappa(self._raw, own, triangle, basis, ridges)
            for name, basis in self._bases.items()
        }

    def parameters(self, p: Position) -> dict[str, float]:
        """Turn a position into the model's parameters, in the data's own units."""
        values = self.objective.parameters(np.array(self.position("p", p)))
        return dict(zip(self.names, values.tolist(), strict=True))

    def standard_errors(self, p: Position) -> Array:
        """Return the standard errors of `parameters(p)`. Where one is NaN, `summary` says why."""
        point = self.position("p", p)
        on = self.objective
        errors = uncertainty(on, np.array(point)).errors
        is_likelihood = isinstance(on.loss, Squares | Log) and not self.is_penalized
        is_sound = is_likelihood and not on.is_on_general_boundary(np.array(point))
        return errors if is_sound and self._has_useful_minimum(point) else np.nan * errors

    def _has_useful_minimum(self, point: Point) -> bool:
        """Return whether a minimum beats a constant. One at the point saves the search."""
        if self.known.minimum_beside(point) and not self._is_futile(float(self.f(np.array(point)))):
            return True
        has_minimum = self.minima or self.solution.floors or self.known.minimum_from(point)
        return bool(has_minimum) and not self.is_futile

    def predictions(self, p: Position) -> Array:
        """Evaluate the model's right side on the training rows."""
        outputs = self.objective.outputs(np.array(self.position("p", p)))
        return sigmoid(outputs) if self.model.logit and self.objective.loss.classifies else outputs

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
