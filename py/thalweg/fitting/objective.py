"""A model's loss on some rows, with its derivatives."""

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg.basics.arrays import Array, Counts, Mask, Real, column, spread
from thalweg.basics.function import Function
from thalweg.basics.least_squares import triangle_from_gram, triangle_of
from thalweg.fitting.losses import LOSSES, Huber, Log, Loss, Squares
from thalweg.formulas.models import Output

if TYPE_CHECKING:
    from thalweg.constraints.region import Region

_NUMBERS_AT_ONCE = 2**18
"""The most entries of Jacobians that are evaluated together. More would only cost memory."""
_ROWS_IN_CACHE, _NUMBERS_IN_CACHE = 32_000, 128_000
"""A long table is read in chunks that fit the processor's cache: several times as quick."""
_TRIANGLES_KEPT = 4


class Objective(Function):
    """loss + (ridge/2)‖w‖² + l1·‖w‖₁, where w is the position p without the entry that is `spared`.

    The model's own parameters are `basis`·p, or p if there is no basis.
    """

    def __init__(
        self,
        output: Output,
        features: Sequence[Array],
        y: Array,
        loss: Loss,
        ridge: float = 0.0,
        basis: Array | None = None,
        *,
        l1: float = 0.0,
        spared: int | None = None,
        weights: Array | None = None,
        region: "Region | None" = None,
    ) -> None:
        self.output, self.features, self.y = output, list(features), y
        self.loss, self.ridge, self.basis, self.spared = loss, ridge, basis, spared
        self.penalized: Array = 1.0 * (np.arange(output.parameters) != spared)
        """1 for each entry of p that the penalties apply to, and 0 for the other."""
        self.l1 = l1 * self.penalized if l1 and self.penalized.any() else None
        self.weights = weights
        """1/σ for each row, if the rows have error bars."""
        self.region = region
        self.bounds = (region.lower, region.upper) if region else None
        """The least and the greatest position, infinite where an entry is free."""
        self.share = loss.share(y.shape[-1])
        """The factor on each row's ℓ, such as 1/N."""
        self._with_slopes = output.with_slopes.on
        self._triangles: dict[bytes, Array] = {}
        self._chunked: dict[int, list[Objective]] = {}

    @property
    def is_quadratic(self) -> bool:
        """Whether f is a quadratic, but for any L1 penalty."""
        return self.output.is_linear and isinstance(self.loss, Squares)

    @property
    def suits_gauss_newton(self) -> bool:
        """Whether Levenberg-Marquardt finds a minimum quickly, and to the last digits."""
        is_box = self.region is None or self.region.is_box
        return isinstance(self.loss, Squares | Log) and self.l1 is None and is_box

    @property
    def baseline(self) -> float:
        """A scale for the loss: about that of the best constant, but never 0."""
        if self.loss.classifies:
            return self.share * self.y.size / 2
        if np.ptp(self.y):
            return self.constant_loss
        return float(self._total(self.y - (self.y[0] or 1)))

    @cached_property
    @np.errstate(all="ignore")
    def constant_loss(self) -> float:
        """The loss of the constant that fits best. Under Huber's loss the median stands for it."""
        mean = np.average(self.y, weights=None if self.weights is None else self.weights**2)
        if self.loss.classifies:
            odds = np.log(mean / (1 - mean))
            best = np.sign(odds) if self.loss.kink else odds
        else:
            best = np.median(self.y) if isinstance(self.loss, Huber) else mean
        return float(sum(some._total(best) for some in self._chunks()))

    def misfit(self, p: Array) -> float:
        """Evaluate the loss without the penalties."""
        return float(self._misfit(p))

    def chi_squared(self, p: Array) -> float:
        """Sum the squares of the residuals, in error bars, whatever the loss."""
        return 2 * float(self._by_row(LOSSES["sse"].values, self.outputs(p)).sum())

    def projected(self, p: Array) -> Array:
        return p if self.region is None else self.region.project(p)

    def is_on_general_boundary(self, p: Array) -> bool:
        """Return whether p lies on the boundary of a constraint on several entries at once."""
        touched = self.region.active(p, 0 * p) if self.region else ()
        # At a corner of an L1 ball, the tangent plane may look like a bound.
        bounds = self.region.box.constraints if self.region else ()
        return any(c not in bounds for c, _ in touched)

    def on_bounds(self, p: Array) -> Mask:
        """Return which entries of a position lie on a bound, rounding apart."""
        if self.bounds is None:
            return np.zeros(len(p), dtype=bool)
        return np.asarray(np.isclose(p, self.bounds, rtol=1e-12, atol=0).any(axis=0))

    def plain(self) -> "Objective":
        """Return the loss by the model's own parameters, without penalties or constraints."""
        return Objective(self.output, self.features, self.y, self.loss, weights=self.weights)

    def as_squares(self, around: Array | None = None) -> "Objective":
        """Return least squares on the same rows, with labels as ±1 and without penalties.

        Given outputs `around`, rows are reweighted so that the gradient there is that of this loss.
        """
        y, weights = 2 * self.y - 1 if self.loss.classifies else self.y, self.weights
        if around is not None:
            weights = np.sqrt(self._by_row(self.loss.row_weights, around, 2))
        squares = LOSSES["half_mse"]
        return Objective(
            self.output, self.features, y, squares, weights=weights, region=self.region
        )

    def thinned(self, most: int) -> "Objective":
        """Return an estimate of this loss from at most `most` rows, spread over the table."""
        if self.y.size <= most:
            return self
        return self.on_rows(np.sort((spread(most, 1)[:, 0] * self.y.size).astype(int)))

    def on_rows(self, rows: Counts | slice) -> "Objective":
        """Return an estimate of this loss from some rows, which the last axis of `rows` lists."""
        features, y = [feature[rows] for feature in self.features], self.y[rows]
        some = copy.copy(self)
        some.features, some.y, some._triangles, some._chunked = features, y, {}, {}
        vars(some).pop("constant_loss", None)
        some.weights = None if self.weights is None else self.weights[rows]
        some.share = self.share * self.y.size / y.shape[-1]
        return some

    def _chunks(self, rows: int = _ROWS_IN_CACHE) -> list["Objective"]:
        """Split the table into runs of rows, whose losses add up to the whole."""
        if self.y.ndim > 1 or self.y.size <= rows:
            return [self]
        if rows not in self._chunked:
            chunks = [self.on_rows(slice(i, i + rows)) for i in range(0, self.y.size, rows)]
            for some in chunks:
                some.share = self.share
            self._chunked[rows] = chunks
        return self._chunked[rows]

    def parameters(self, p: Array) -> Array:
        """Turn a position into the model's own parameters."""
        return p if self.basis is None else mixed(self.basis, p)

    def outputs(self, p: Array) -> Array:
        """Evaluate the model, with the rows along the last axis."""
        return self._run(self.output.value.on, p)[0]

    def features_at(self, p: Array) -> tuple[Array, Array]:
        """Return the outputs, and their slopes by each of p's entries along the first axis."""
        m, *slopes = self._run(self._with_slopes, p)
        return m, self._by_position(np.array(slopes))

    def f(self, p: Array) -> Real:
        found: Real = self._by_groups_of_balls(
            lambda p: self._plus_penalties(self._misfit(p), p), p
        )[()]
        return found

    def grad(self, p: Array) -> Array:
        def gradient(p: Array) -> Array:
            parts = (some._gradient(*some._run(self._with_slopes, p)) for some in self._chunks())
            return self.with_penalties(reduce(np.add, parts), p)

        return self._by_groups_of_balls(gradient, p)

    @np.errstate(all="ignore")
    def f_and_grad(self, p: Array) -> tuple[Real, Array]:
        """Evaluate both at one position, in one pass of the model."""
        values, gradients = [], []
        for some in self._chunks():
            m, *slopes = some._run(self._with_slopes, p)
            values.append(some._total(m))
            gradients.append(some._gradient(m, *slopes))
        value, g = reduce(np.add, values), reduce(np.add, gradients)
        return self._plus_penalties(value, p)[()], self.with_penalties(g, p)

    def _by_row(self, of: Callable[[Array, Array], Array], m: Any, order: int = 0) -> Array:
        """Evaluate ℓ, or its derivative of some order, with residuals measured in error bars."""
        if self.weights is None:
            return of(m, self.y)
        return np.asarray(of((m - self.y) * self.weights, np.zeros(1)) * self.weights**order)

    def _total(self, m: Any) -> Array:
        return np.asarray(self.share * self._by_row(self.loss.values, m).sum(axis=-1))

    def _penalized_part(self, p: Array) -> Array:
        return p if self.spared is None else column(self.penalized, p) * p

    def _misfit(self, p: Array) -> Array:
        return reduce(np.add, (some._total(some.outputs(p)) for some in self._chunks()))

    def _plus_penalties(self, value: Array, p: Array) -> Array:
        if self.ridge:
            value = value + self.ridge / 2 * (self._penalized_part(p) ** 2).sum(axis=0)
        return np.asarray(value + self.penalty(p))

    def _gradient(self, m: Array, *slopes: Array) -> Array:
        pull = self._by_row(self.loss.slopes, m, 1)
        g = np.array([np.einsum("...i,...i", pull, slope) for slope in slopes])
        return self.share * self._by_position(g)

    def with_penalties(self, g: Array, p: Array) -> Array:
        """Add the penalties' gradients to that of the loss."""
        g = g + self.ridge * self._penalized_part(p) if self.ridge else g
        return g if self.l1 is None else g + self.penalty_grad(p)

    def hess(self, p: Array) -> Array:
        def hessian(p: Array) -> Array:
            ridge = np.multiply.outer(np.diag(self.ridge * self.penalized), np.ones(p.shape[1:]))
            return np.asarray(reduce(np.add, (some._hessian(p) for some in self._chunks())) + ridge)

        return self._by_groups_of_balls(hessian, p)

    def _hessian(self, p: Array) -> Array:
        """Return the Hessian without the ridge: Σ ℓ″ ∇m ∇mᵀ + Σ ℓ′ ∇²m, for the outputs m."""
        m, slopes = self.features_at(p)
        slopes = np.moveaxis(slopes, 0, -2)
        weighted = slopes * self._by_row(self.loss.curvatures, m, 2)[..., None, :]
        first = np.moveaxis(weighted @ slopes.swapaxes(-1, -2), (-2, -1), (0, 1))
        second, (places, tape) = np.zeros_like(first), self.output.second_derivatives
        pull = self._by_row(self.loss.slopes, m, 1)
        entries = [] if tape is None else self._run(tape.on, p)
        for (i, j), entry in zip(places, entries, strict=True):
            second[i, j] = second[j, i] = np.einsum("...i,...i", pull, entry)
        second = self._by_position(self._by_position(second).swapaxes(0, 1))
        return np.asarray(self.share * (first + second))

    def linearized(self, p: Array) -> tuple[Array, Array]:
        """Return r and J, weighted so that Jᵀr is the gradient and JᵀJ Gauss-Newton's Hessian."""
        p = np.asarray(p, float)
        stacked = self._weighted(p)
        by_row = stacked.transpose(-1, *range(p.ndim))
        return self._with_ridge(p, by_row[:, -1], by_row[:, :-1])

    def reduced(self, p: Array, *, with_ridge: bool = True) -> tuple[Array, Array]:
        """Return an r and a J of n + 1 rows with the same ‖r + Js‖ for every s, at one position.

        They are the R of [J r] = QR, called the triangle, which is built from chunks of rows.
        """
        is_constant = self.l1 is not None and self.is_quadratic  # A lasso reads its rows once.
        kept, key = self._triangles, p.tobytes()
        if is_constant and kept:
            key = next(iter(kept))
        elif key not in kept:
            if len(kept) == _TRIANGLES_KEPT:
                del kept[next(iter(kept))]
            kept[key] = self._triangle(p, Objective._weighted)
        r, jacobian = kept[key][:, -1].copy(), kept[key][:, :-1].copy()
        if key != p.tobytes():
            r += jacobian @ (p - np.frombuffer(key))
        return self._with_ridge(p, r, jacobian) if with_ridge else (r, jacobian)

    def curvature(self, p: Array) -> Array:
        """Return a J of few rows, such that JᵀJ is the Hessian if the model is linear."""
        if isinstance(self.loss, Squares | Log):
            return self.reduced(p)[1]

        def rows(some: Objective, p: Array) -> Array:
            m, slopes = some.features_at(p)
            roots = np.sqrt(some.share * some._by_row(some.loss.curvatures, m, 2))
            return np.vstack([roots * slopes, 0 * m])

        triangle = np.zeros((1, len(p) + 1)) if self.loss.kink else self._triangle(p, rows)
        return self._with_ridge(p, triangle[:, -1], triangle[:, :-1])[1]

    def _triangle(self, p: Array, rows_of: Callable[["Objective", Array], Array]) -> Array:
        """Return the R of [J r] = QR. `rows_of` gives the transpose of [J r] for some rows."""
        triangle = np.zeros((len(p) + 1, len(p) + 1))
        chunks = self._chunks(max(2000, _NUMBERS_IN_CACHE // len(triangle)))
        if len(chunks) > 1 and not self.is_quadratic:  # A quadratic is factored only once.
            with np.errstate(all="ignore"):
                parts = (rows_of(some, p) for some in chunks)
                gram = reduce(np.add, (rows @ rows.T for rows in parts))
            if (quick := triangle_from_gram(gram)) is not None:
                return quick
        for some in chunks:
            triangle = triangle_of(np.concatenate([triangle.T, rows_of(some, p)], axis=1).T)
        return triangle

    @np.errstate(all="ignore")
    def _weighted(self, p: Array) -> Array:
        """Return J's columns and then r along the first axis, with the rows along the last."""
        m, *slopes = self._run(self._with_slopes, p)
        roots = np.sqrt(self._by_row(self.loss.row_weights, m, 2))
        stacked = np.array([*slopes, self._by_row(self.loss.slopes, m, 1)], dtype=float)
        if self.basis is not None:
            stacked[:-1] = self._by_position(stacked[:-1])
        stacked[:-1] *= self.share**0.5 * roots
        stacked[-1] *= self.share**0.5
        if self.weights is not None or not isinstance(self.loss, Squares):  # Else all roots are 1.
            stacked[-1] /= roots
        return stacked

    def _with_ridge(self, p: Array, r: Array, jacobian: Array) -> tuple[Array, Array]:
        if not self.ridge:
            return r, jacobian
        roots = np.sqrt(self.ridge * self.penalized)
        penalty = np.multiply.outer(np.diag(roots), np.ones(p.shape[1:]))
        return np.concatenate([r, column(roots, p) * p]), np.concatenate([jacobian, penalty])

    def _run(self, tape: Callable[[list[Any]], list[Any]], p: Array) -> list[Array]:
        shape = self.y.shape
        if p.ndim > 1:
            shape = np.broadcast_shapes((*p.shape[1:], 1), shape)
        found = tape([*self.parameters(p)[..., None], *self.features])
        return [v if getattr(v, "shape", ()) == shape else np.broadcast_to(v, shape) for v in found]

    def _by_position(self, by_parameters: Array) -> Array:
        return by_parameters if self.basis is None else mixed(self.basis.T, by_parameters)

    @np.errstate(all="ignore")
    def _by_groups_of_balls(self, evaluate: Callable[[Array], Array], p: Array) -> Array:
        p = np.asarray(p, float)
        if p.ndim == 1 or self.y.ndim > 1:
            return evaluate(p)
        found = np.concatenate(list(map(evaluate, self._groups(p.reshape(len(p), -1)))), axis=-1)
        return found.reshape(found.shape[:-1] + p.shape[1:])

    def _groups(self, p: Array) -> Iterator[Array]:
        balls = max(1, _NUMBERS_AT_ONCE // (self.y.size * len(p)))
        return (p[:, first : first + balls] for first in range(0, max(1, p.shape[1]), balls))


def mixed(matrix: Array, vectors: Array) -> Array:
    """Multiply by a matrix along the first axis."""
    return matrix @ vectors if vectors.ndim <= 2 else np.tensordot(matrix, vectors, 1)
