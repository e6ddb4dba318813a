"""The linear least-squares problem of one step, solved by singular values."""

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Real, Truth, dot, everywhere, norm, times


class LeastSquares:
    """Make ‖r + Js‖ least, for one ball or many. J has the shape (rows, n) for each.

    Lengths of steps are measured as ‖Ds‖, with a scale D for each variable.
    """

    def __init__(self, jacobian: Array, residuals: Array, scales: Array) -> None:
        self._size = norm(residuals)
        self._scales = np.where(scales > 0, scales, 1.0)
        both = np.concatenate([jacobian / self._scales, residuals[:, None]], axis=1)
        usable = np.isfinite(both).all(axis=(0, 1))
        # QR first leaves a small triangle, whose singular values cost little.
        triangle = triangle_of(np.where(usable, both, 0).transpose(*range(2, both.ndim), 0, 1))
        left, values, right = np.linalg.svd(triangle[..., :-1], full_matrices=False)
        balls = range(
            both.ndim - 2
        )  # NumPy's solvers take these axes first, and we keep them last.
        along = (left * triangle[..., -1:]).sum(axis=-2).transpose(-1, *balls)
        values = values.transpose(-1, *balls)
        # A direction that the data do not determine gets no step.
        determined = values > len(scales) * 10 * EPSILON * values[0]
        self._values = np.where(determined, values, 1.0)
        self._along = np.where(usable, along * determined, np.nan)
        self._vectors = right.transpose(-1, -2, *balls)

    def step(self, damping: Real = 0.0) -> Array:
        """Give the s that makes ‖r + Js‖² + λ‖Ds‖² least."""
        return -times(self._vectors, self._parts(damping)) / self._scales

    def fall(self, damping: Real = 0.0) -> Real:
        """Give the fall of ½‖r + Js‖² by that step."""
        change = self._values * self._parts(damping)
        fall: Real = dot(change, self._along - change / 2)
        return fall

    def matters(self, size: Real, damping: Real = 0.0) -> Truth:
        """Tell whether that step changes r by more than rounding would, where ‖Dp‖ is `size`."""
        rounding = 4 * EPSILON * (size + self._size)
        matters: Truth = np.logical_not(self.fall(damping) <= rounding**2)
        return matters

    def damping_for(self, radius: Real) -> Real:
        """Find the λ at which ‖Ds‖ is within a tenth of the radius, or 0 if it fits undamped.

        Newton's method on 1/‖Ds‖, which is nearly linear in λ (Hebden, 1973).
        """
        damping = 0 * self._values[0]
        for _ in range(30):
            parts = self._parts(damping)
            length = np.asarray(norm(parts))
            fits = ~(length > 1.1 * radius)
            if everywhere(fits):
                break
            bend = np.sum(np.square(parts / length) / (self._values**2 + damping), axis=0)
            damping = np.where(fits, damping, damping + (length / radius - 1) / bend)
        found: Real = damping[()]
        return found

    def _parts(self, damping: Real) -> Array:
        return np.asarray(self._values * self._along / (self._values**2 + damping))


def triangle_of(matrix: Array) -> Array:
    """Give the R of QR."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


@np.errstate(all="ignore")
def triangle_from_gram(gram: Array) -> Array | None:
    """Return the R of [J r] = QR from [J r]ᵀ[J r], which costs a third as much on many rows.

    That squares J's condition number, so it is None unless R still has about eleven digits.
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
    """Measure each of J's columns."""
    return np.asarray(norm(jacobian))
