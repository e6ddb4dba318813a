"""A function of a vector, with its derivatives."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg.basics.arrays import Array, Counts, Real, column, coordinates, shrunk, symmetric
from thalweg.basics.inputs import UnsuitedError

if TYPE_CHECKING:
    from thalweg.constraints.system import Constraints


class Function:
    """f, its gradient and its Hessian, as functions of a vector p or of separate coordinates.

    Define either `f`, `grad` and `hess`, which take p, or `value`, `gradient` and `hessian`, which
    take (x, y, …). Each set defaults to calling the other. p has the shape (n,) for one ball, and
    further axes for many.

    Write powers as products: a Python float raises on an overflowing `**`, and a ball that flies
    off must get infinity instead.
    """

    @cached_property
    def shapes(self) -> tuple[tuple[int, ...], ...]:
        """The shapes of the arrays that are flattened into p, in order, each in row-major order."""
        return ((len(getattr(self, "names", ())),),)

    l1: Array | None = None
    """Each variable's weight in an L1 penalty. `f` and `grad` include it; `hess` cannot."""
    rows: int = 0
    """The number of rows of data from which mini-batches can be drawn, or 0."""
    epoch: int = 1
    """The number of steps in one pass over the rows: more than 1 with mini-batches."""

    def f(self, p: Array) -> Real:
        """Evaluate f."""
        value: Real = self.value(*coordinates(p))
        return value

    def grad(self, p: Array) -> Array:
        """Evaluate the gradient, as an array of p's shape."""
        return np.array(self.gradient(*coordinates(p)))

    def batch_grad(self, p: Array, rows: Counts) -> Array:
        """Evaluate the gradient on some rows only: the last axis of `rows` lists them."""
        raise NotImplementedError

    def full_grad(self, p: Array) -> Array:
        """Evaluate the gradient on all the rows, even where `grad` takes a mini-batch."""
        return self.grad(p)

    def hess(self, p: Array) -> Array:
        """Evaluate the Hessian, of shape (n, n) for each ball."""
        return symmetric(*self.hessian(*coordinates(p)))

    def linearized(self, p: Array) -> tuple[Array, Array]:
        """Give a fit's residuals r and their Jacobian J, so that f(p + s) ≈ c + ½‖r + Js‖²."""
        raise NotImplementedError

    @cached_property
    def constraints(self) -> "Constraints":
        """The constraints as a function of p, for a method that uses Lagrange multipliers."""
        raise UnsuitedError("This method needs constraints, and the problem has none.")

    def projected(self, p: Array) -> Array:
        """Find the nearest point at which every constraint holds."""
        return p

    def penalty(self, p: Array) -> Real:
        """Evaluate the L1 penalty."""
        return 0.0 if self.l1 is None else (column(self.l1, p) * np.abs(p)).sum(axis=0)

    def penalty_grad(self, p: Array) -> Real:
        """Evaluate the L1 penalty's subgradient, l1·sign(p)."""
        return 0.0 if self.l1 is None else column(self.l1, p) * np.sign(p)

    def smooth_grad(self, p: Array) -> Array:
        """Evaluate the gradient of f without its L1 penalty."""
        return self.grad(p) if self.l1 is None else self.grad(p) - self.penalty_grad(p)

    def least_grad(self, p: Array, signs: Real = 0.0) -> Array:
        """Return the subgradient of least norm. It differs from `grad` where an L1 weight is at 0.

        `signs` is ±1 for a variable that bounds keep on one side of 0, and otherwise 0. At 0, such
        a variable gets the one-sided derivative on that side.
        """
        g = self.grad(p)
        if self.l1 is None:
            return g
        l1 = column(self.l1, p)
        return np.where(p == 0, np.where(signs, g + signs * l1, shrunk(g, l1)), g)

    def corner(self, g: Array) -> Array:
        """Return the feasible s that minimizes gᵀs, for Frank-Wolfe. It counts as no evaluation."""
        raise UnsuitedError("There is no corner to aim at without constraints.")

    def prox(self, p: Array, lr: Real) -> Array:
        """Return the proximal point: the feasible q that minimizes lr·penalty(q) + ½‖q − p‖²."""
        return self.projected(p if self.l1 is None else shrunk(p, lr * column(self.l1, p)))

    def value(self, *x: Any) -> Any:
        """Evaluate f at (x, y, …), each a number or an array."""
        return self.f(self._stacked(x))

    def gradient(self, *x: Any) -> Any:
        """Evaluate (gx, gy, …)."""
        return tuple(coordinates(self.grad(self._stacked(x))))

    def hessian(self, *x: Any) -> Any:
        """Evaluate the Hessian's upper triangle by rows: (hxx, hxy, hyy) for two variables."""
        matrix = self.hess(self._stacked(x))
        rows = matrix.tolist() if matrix.ndim == 2 else matrix
        return tuple(entry for i, row in enumerate(rows) for entry in row[i:])

    def _stacked(self, x: tuple[Any, ...]) -> Array:
        count = len(getattr(self, "names", x))
        if len(x) != count:
            raise TypeError(
                f"This takes one argument for each variable, so {count} and not {len(x)}. "
                "f(p), grad(p) and hess(p) take a whole vector."
            )
        plain = all(isinstance(value, float) for value in x)
        return np.array(x if plain else np.broadcast_arrays(*x), dtype=float)
