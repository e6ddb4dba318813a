"""A typed model on a table: its loss, its best fit, and the results in the data's own units."""

from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg.basics.arrays import Array, Counts, Point, as_point
from thalweg.basics.inputs import InputError
from thalweg.basics.words import figures
from thalweg.fitting.best_fit import Separation, classified, refined
from thalweg.fitting.error_bars import weights_of
from thalweg.fitting.function_model import FunctionModel
from thalweg.fitting.losses import LOSSES, Loss, sigmoid
from thalweg.fitting.objective import Objective
from thalweg.fitting.observed import observed, predictor_of, row_in_words
from thalweg.fitting.rows import Rows
from thalweg.fitting.scaling import bases, kappa
from thalweg.fitting.search import best_parameters, proposed_start
from thalweg.fitting.solution import Solution
from thalweg.fitting.uncertainty import uncertainty
from thalweg.formulas.models import Model
from thalweg.problems.base import Landscape, Position
from thalweg.problems.predictor import Predictor

if TYPE_CHECKING:
    from thalweg.constraints.region import Region

_FEW_ROWS = 2000
"""So many cost little more than a handful."""
_MOST_STEPS = 300


def _solved(name: str) -> Any:
    """Make a property that hands on an attribute of the fit's solution."""
    return property(attrgetter(f"solution.{name}"))


def _ends(bounds: "Region | None") -> tuple[Array, Array] | None:
    return (bounds.lower, bounds.upper) if bounds else None


class Regression(Landscape):
    """A position is the model's parameters or, with scaled features, their scaled counterparts.

    The best fit is searched for once, when something first depends on it.
    """

    minima = _solved("minima")
    lowest = _solved("lowest")
    center = _solved("center")
    half_width = _solved("half_width")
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
        near: Position | None = None,
    ) -> None:
        """`sigma` names the table's column of error bars. `bounds` and `near` are on parameters."""
        self.model, self.table, self.names, self.sigma = model, table, model.parameters, sigma
        self.rows, n = table.training.size, len(self.names)
        self.near = None if near is None else self.position("near", near)
        self._y, self.classes = observed(model, table, loss)
        if sigma and loss.is_log:
            raise InputError("The log loss takes no error bars. Choose a loss of squares.")
        self._weights = weights_of(model, table, sigma) if sigma else None
        self._loss_kind, self._ridge, self._scaling = loss, ridge, scaling

        self._code = model if isinstance(model, FunctionModel) else None
        output = (
            self._code.output_on(table) if self._code else model.output(before_sigmoid=loss.is_log)
        )
        self._output = output
        self._raw = raw = self._on(table.training, bounds=_ends(bounds))
        # The features of sigmoid(a + b x) are those of its argument, under any loss.
        inner = model.output(before_sigmoid=True) if model.logit and not loss.is_log else output
        self._inner = raw
        if inner.is_linear:
            self._inner = Objective(inner, raw.features, raw.y, LOSSES["log"], bounds=raw.bounds)
        self.intercept = inner.intercept
        """The index of the parameter that is only added, if there is one."""
        self._spared = None if penalize_intercept else inner.intercept

        self._is_large = self.rows > _FEW_ROWS // 2
        first = self._code.start if self._code else np.ones(n)
        # Only a model that fails at all ones needs its start now, to be refused if it fails there.
        if self._undefined(raw, first) and (where := self._undefined(raw, self._found)):
            raise InputError(f"At the start, {figures(self._found)}, {where}.")
        self.region = bounds
        if bounds and self._basis is not None:
            from thalweg.fitting.bounds import in_basis

            self.region = in_basis(bounds, self._basis)

    def _on(self, rows: Counts, **options: Any) -> Objective:
        features: list[Any] = [self.table.taken(name, rows) for name in self.model.features]
        features += [rows] if self._code else []
        weights = None if self._weights is None else self._weights[rows]
        y, loss = self._y[rows], self._loss_kind
        return Objective(self._output, features, y, loss, weights=weights, **options)

    @cached_property
    def _found(self) -> Array:
        """Parameters from which descent leads to the best fit, in the data's own units."""
        if self._inner.output.is_linear:
            return self._raw.projected(np.zeros(len(self.names)))
        if self._code:  # There is no formula to guess from.
            return refined(self._raw, self._code.start, _MOST_STEPS)[0]
        return best_parameters(self._raw, self.near)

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
    def start(self) -> Point:  # type: ignore[override]
        if self._code:
            parameters = self._code.start
        elif self._inner.output.is_linear:
            parameters = self._found
        else:
            parameters = proposed_start(self._raw, self._found)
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
            or self._ridge
            or self.solution.perfect
        ):
            return False
        on = self.objective
        return on.misfit(self.solution.end) >= (1 - 1e-6) * on.constant_loss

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

    def parameters(self, p: Position) -> dict[str, float]:
        """Turn a position into the model's parameters, in the data's own units."""
        values = self.objective.parameters(np.array(self.position("p", p)))
        return dict(zip(self.names, values.tolist(), strict=True))

    def standard_errors(self, p: Position) -> Array:
        """Give them for `parameters(p)`. Where one is NaN, `summary` says why."""
        point = self.position("p", p)
        errors = uncertainty(self.objective, np.array(point)).errors
        has_best = self.minima or self.solution.floors or self.known.minimum_from(point)
        return errors if has_best and not (self._ridge or self.is_futile) else np.nan * errors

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
