"""A model's loss on some rows, with its derivatives."""

import copy
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from thalweg.basics.arrays import Array, Counts, Mask, Real, column, spread
from thalweg.basics.function import Function
from thalweg.basics.least_squares import triangle_of
from thalweg.fitting.losses import Loss
from thalweg.formulas.models import Output

_NUMBERS_AT_ONCE = 2**18
"""Rows times balls. More would only cost memory."""
_NUMBERS_IN_CACHE = 60_000


class Objective(Function):
    """loss + (ridge/2)‖w‖², where w is the position p without the entry that is `spared`.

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
        spared: int | None = None,
        weights: Array | None = None,
        bounds: tuple[Array, Array] | None = None,
    ) -> None:
        self.output, self.features, self.y = output, list(features), y
        self.loss, self.ridge, self.basis, self.spared = loss, ridge, basis, spared
        self.weights = weights
        """1/σ for each row, if the rows have error bars."""
        self.bounds = bounds
        """The least and the greatest position, infinite where an entry is free."""
        self.share = loss.share(y.shape[-1])
        self._with_slopes = output.with_slopes.on
        self._last: tuple[bytes, Array] | None = None

    @property
    def is_quadratic(self) -> bool:
        """Whether f is a quadratic, and every position is allowed."""
        return self.output.is_linear and not self.loss.is_log and self.bounds is None

    @property
    def baseline(self) -> float:
        """The size of the loss of a model that has learned nothing. It is never 0."""
        if self.loss.is_log:
            return self.share * self.y.size / 2
        return (
            self.constant_loss if np.ptp(self.y) else float(self._total(self.y - (self.y[0] or 1)))
        )

    @property
    @np.errstate(all="ignore")
    def constant_loss(self) -> float:
        """The loss of the constant that fits best."""
        mean = np.average(self.y, weights=None if self.weights is None else self.weights**2)
        return float(self._total(np.log(mean / (1 - mean)) if self.loss.is_log else mean))

    def misfit(self, p: Array) -> float:
        """Evaluate the loss without the ridge."""
        return float(self._total(self.outputs(p)))

    def penalties(self, n: int) -> Array:
        """Give the ridge on each of a position's n entries."""
        return np.asarray(self.ridge * (np.arange(n) != self.spared))

    def projected(self, p: Array) -> Array:
        return p if self.bounds is None else np.clip(p, *(column(end, p) for end in self.bounds))

    def on_bounds(self, p: Array) -> Mask:
        """Tell which entries of a position lie on a bound, rounding apart."""
        if self.bounds is None:
            return np.zeros(len(p), dtype=bool)
        return np.asarray(np.isclose(p, self.bounds, rtol=1e-12, atol=0).any(axis=0))

    def plain(self) -> "Objective":
        """Return the loss by the model's own parameters, without ridge or bounds."""
        return Objective(self.output, self.features, self.y, self.loss, weights=self.weights)

    def thinned(self, most: int) -> "Objective":
        """Estimate the same loss from at most so many rows, spread over the table."""
        if self.y.size <= most:
            return self
        return self.on_rows(np.sort((spread(most, 1)[:, 0] * self.y.size).astype(int)))

    def on_rows(self, rows: Counts | slice) -> "Objective":
        """Estimate the same loss from some rows, which the last axis of `rows` lists."""
        features, y = [feature[rows] for feature in self.features], self.y[rows]
        some = copy.copy(self)
        some.features, some.y, some._last = features, y, None
        some.weights = None if self.weights is None else self.weights[rows]
        some.share = self.share * self.y.size / y.shape[-1]
        return some

    def parameters(self, p: Array) -> Array:
        """Turn a position into the model's own parameters."""
        return p if self.basis is None else mixed(self.basis, p)

    def outputs(self, p: Array) -> Array:
        """Evaluate the model, with the rows along the last axis."""
        return self._run(self.output.value.on, p)[0]

    def features_at(self, p: Array) -> tuple[Array, Array]:
        """Give the outputs, and their slopes by each of p's entries along the first axis."""
        m, *slopes = self._run(self._with_slopes, p)
        return m, self._by_position(np.array(slopes))

    def f(self, p: Array) -> Real:
        found: Real = self._in_parts(lambda p: self._value(p, self.outputs(p)), p)[()]
        return found

    def grad(self, p: Array) -> Array:
        return self._in_parts(lambda p: self._gradient(p, *self._run(self._with_slopes, p)), p)

    @np.errstate(all="ignore")
    def f_and_grad(self, p: Array) -> tuple[Real, Array]:
        """Evaluate both at one position, in one pass of the model."""
        m, *slopes = self._run(self._with_slopes, p)
        return self._value(p, m)[()], self._gradient(p, m, *slopes)

    def _weigh(self, by_row: Array) -> Array:
        return by_row if self.weights is None else by_row * self.weights**2

    def _total(self, m: Any) -> Array:
        return np.asarray(self.share * self._weigh(self.loss.values(m, self.y)).sum(axis=-1))

    def _penalized(self, p: Array) -> Array:
        return p if self.spared is None else column(np.sign(self.penalties(len(p))), p) * p

    def _value(self, p: Array, m: Array) -> Array:
        if not self.ridge:
            return self._total(m)
        return np.asarray(self._total(m) + self.ridge / 2 * (self._penalized(p) ** 2).sum(axis=0))

    def _gradient(self, p: Array, m: Array, *slopes: Array) -> Array:
        pull = self._weigh(self.loss.slopes(m, self.y))
        g = np.array([np.einsum("...i,...i", pull, slope) for slope in slopes])
        g = self.share * self._by_position(g)
        return g + self.ridge * self._penalized(p) if self.ridge else g

    def hess(self, p: Array) -> Array:
        def hessian(p: Array) -> Array:
            m, slopes = self.features_at(p)
            slopes = np.moveaxis(slopes, 0, -2)
            weighted = slopes * self._weigh(self.loss.bends(m))[..., None, :]
            first = np.moveaxis(weighted @ slopes.swapaxes(-1, -2), (-2, -1), (0, 1))
            second, (places, tape) = np.zeros_like(first), self.output.bends
            pull = self._weigh(self.loss.slopes(m, self.y))
            bends = [] if tape is None else self._run(tape.on, p)
            for (i, j), bend in zip(places, bends, strict=True):
                second[i, j] = second[j, i] = np.einsum("...i,...i", pull, bend)
            second = self._by_position(self._by_position(second).swapaxes(0, 1))
            ridge = np.multiply.outer(np.diag(self.penalties(len(p))), np.ones(p.shape[1:]))
            return np.asarray(self.share * (first + second) + ridge)

        return self._in_parts(hessian, p)

    def linearized(self, p: Array) -> tuple[Array, Array]:
        """The rows are weighted so that Jᵀr is the gradient and JᵀJ the Gauss-Newton Hessian."""
        p = np.asarray(p, float)
        return self._with_ridge(p, *self._weighted(p))

    def reduced(self, p: Array, *, with_ridge: bool = True) -> tuple[Array, Array]:
        """Give an r and a J of n + 1 rows with the same ‖r + Js‖ for every s, at one position.

        They are the triangle of QR, which is built up from a few rows at a time.
        """
        if self._last is None or self._last[0] != p.tobytes():
            triangle = np.zeros((len(p) + 1, len(p) + 1))
            count = max(2000, _NUMBERS_IN_CACHE // len(triangle))
            for first in range(0, self.y.size, count):
                some = self.on_rows(slice(first, first + count))
                some.share = self.share
                r, jacobian = some._weighted(p)
                triangle = triangle_of(np.hstack([triangle.T, np.vstack([jacobian.T, r])]).T)
            self._last = p.tobytes(), triangle
        r, jacobian = self._last[1][:, -1].copy(), self._last[1][:, :-1].copy()
        return self._with_ridge(p, r, jacobian) if with_ridge else (r, jacobian)

    @np.errstate(all="ignore")
    def _weighted(self, p: Array) -> tuple[Array, Array]:
        m, slopes = self.features_at(p)
        pull, roots = self.loss.slopes(m, self.y), np.ones(1)
        if self.loss.is_log:  # A row that is surely wrong must not drown the others in rounding.
            roots = np.sqrt(np.maximum(self.loss.bends(m), 1e-12 * pull * pull + 1e-200))
        factor = self.share**0.5 * (1.0 if self.weights is None else self.weights)
        r, jacobian = factor * pull / roots, factor * roots * slopes
        return np.moveaxis(r, -1, 0), np.moveaxis(jacobian, -1, 0)

    def _with_ridge(self, p: Array, r: Array, jacobian: Array) -> tuple[Array, Array]:
        if not self.ridge:
            return r, jacobian
        roots = np.sqrt(self.penalties(len(p)))
        penalty = np.multiply.outer(np.diag(roots), np.ones(p.shape[1:]))
        return np.concatenate([r, column(roots, p) * p]), np.concatenate([jacobian, penalty])

    def _run(self, tape: Callable[[list[Any]], list[Any]], p: Array) -> list[Array]:
        shape = np.broadcast_shapes((*p.shape[1:], 1), self.y.shape)
        found = tape([*self.parameters(p)[..., None], *self.features])
        return [v if np.shape(v) == shape else np.broadcast_to(v, shape) for v in found]

    def _by_position(self, by_parameters: Array) -> Array:
        return by_parameters if self.basis is None else mixed(self.basis.T, by_parameters)

    @np.errstate(all="ignore")
    def _in_parts(self, evaluate: Callable[[Array], Array], p: Array) -> Array:
        p = np.asarray(p, float)
        if p.ndim == 1 or self.y.ndim > 1:
            return evaluate(p)
        found = np.concatenate(list(map(evaluate, self._parts(p.reshape(len(p), -1)))), axis=-1)
        return found.reshape(found.shape[:-1] + p.shape[1:])

    def _parts(self, p: Array) -> Iterator[Array]:
        balls = max(1, _NUMBERS_AT_ONCE // (self.y.size * len(p)))
        return (p[:, first : first + balls] for first in range(0, max(1, p.shape[1]), balls))


def mixed(matrix: Array, vectors: Array) -> Array:
    """Multiply by a matrix along the first axis."""
    return matrix @ vectors if vectors.ndim <= 2 else np.tensordot(matrix, vectors, 1)
