"""The linear least-squares problem of one Gauss-Newton step, solved by the SVD."""

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Real, Truth, dot, everywhere, norm, times


class LeastSquares:
    """The problem of minimizing ‖r + Js‖ over s, for one ball or many. J is (rows, n) for each.

    A step's length is measured as ‖Ds‖, where the diagonal matrix D holds the `scales`.
    """

    def __init__(self, jacobian: Array, residuals: Array, scales: Array) -> None:
        self._size = norm(residuals)
        self._scales = np.where(scales > 0, scales, 1.0)
        both = np.concatenate([jacobian / self._scales, residuals[:, None]], axis=1)
        usable = np.isfinite(both).all(axis=(0, 1))
        # QR first leaves a small triangle, whose singular values cost little.
        triangle = triangle_of(np.where(usable, both, 0).transpose(*range(2, both.ndim), 0, 1))
        left, values, right = np.linalg.svd(triangle[..., :-1], full_matrices=False)
        balls = range(both.ndim - 2)  # NumPy's solvers put the ball axes first; we keep them last.
        along = (left * triangle[..., -1:]).sum(axis=-2).transpose(-1, *balls)
        values = values.transpose(-1, *balls)
        # A direction that the data do not determine gets no step.
        determined = values > len(scales) * 10 * EPSILON * values[0]
        self._values = np.where(determined, values, 1.0)
        self._along = np.where(usable, along * determined, np.nan)
        self._vectors = right.transpose(-1, -2, *balls)

    def step(self, damping: Real = 0.0) -> Array:
        """Return the s that minimizes ‖r + Js‖² + λ‖Ds‖², where λ is the damping."""
        return -times(self._vectors, self._components(damping)) / self._scales

    def fall(self, damping: Real = 0.0) -> Real:
        """Return the decrease of ½‖r + Js‖² that `step(damping)` achieves."""
        change = self._values * self._components(damping)
        fall: Real = dot(change, self._along - change / 2)
        return fall

    def matters(self, size: Real, damping: Real = 0.0) -> Truth:
        """Tell whether `step(damping)` changes r by more than rounding error. `size` is ‖Dp‖."""
        rounding = 4 * EPSILON * (size + self._size)
        matters: Truth = np.logical_not(self.fall(damping) <= rounding**2)
        return matters

    def damping_for(self, radius: Real) -> Real:
        """Find the λ at which ‖Ds‖ is within a tenth of the radius, or 0 if it fits undamped.

        Newton's method on 1/‖Ds‖, which is nearly linear in λ (Hebden, 1973).
        """
        damping = 0 * self._values[0]
        for _ in range(30):
            parts = self._components(damping)
            length = np.asarray(norm(parts))
            fits = ~(length > 1.1 * radius)
            if everywhere(fits):
                break
            bend = np.sum(np.square(parts / length) / (self._values**2 + damping), axis=0)
            damping = np.where(fits, damping, damping + (length / radius - 1) / bend)
        found: Real = damping[()]
        return found

    def _components(self, damping: Real) -> Array:
        """Return −Ds in the basis of the right singular vectors."""
        return np.asarray(self._values * self._along / (self._values**2 + damping))


def triangle_of(matrix: Array) -> Array:
    """Return the upper triangular factor R of a matrix's QR decomposition."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


@np.errstate(all="ignore")
def triangle_from_gram(gram: Array) -> Array | None:
    """Return the R of [J r] = QR from the Gram matrix [J r]ᵀ[J r], by Cholesky's method.

    On many rows this costs a third as much as QR. It squares J's condition number, so it returns
    None unless R still has about eleven correct digits.
    """
    squares = np.diagonal(gram)[:-1]
    if not (np.isfinite(gram).all() and squares.min() > 1e-200):
        return None
    scaled = gram[:-1, :-1] / np.outer(np.sqrt(squares), np.sqrt(squares))
    if np.linalg.eigvalsh(scaled)[0] < 1e-4:
        return None
    lower = np.linalg.cholesky(scaled)
    along = np.linalg.solve(lower, gram[:-1, -1] / np.sqrt(squares))
    triangle = np.zeros_like(gram)
    triangle[:-1, :-1], triangle[:-1, -1] = lower.T * np.sqrt(squares), along
    triangle[-1, -1] = np.sqrt(max(0.0, gram[-1, -1] - along @ along))
    return triangle


def column_norms(jacobian: Array) -> Array:
    """Return the Euclidean norm of each column of J."""
    return np.asarray(norm(jacobian))
