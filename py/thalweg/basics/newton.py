"""Newton's method with a line search, for the inner problems of the constrained methods."""

from collections.abc import Callable

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Real, norm
from thalweg.basics.eigen import equilibrated

Value = Callable[[Array], Real]
Derivatives = Callable[[Array], tuple[Array, Array]]
"""Gives the gradient and the Hessian."""

_MOST_STEPS, _MOST_HALVINGS = 100, 60
_RUNAWAY = 1e4
"""A search has diverged once a coordinate exceeds this many times `reach_at(start)`."""


def reach_at(p: Array) -> float:
    """Return max(1, ‖p‖∞): the step length to use where the curvature suggests none."""
    return max(1.0, float(np.abs(p).max()))


def is_definite(matrix: Array) -> bool:
    """Tell whether a symmetric matrix is positive definite, whatever the variables' units."""
    return bool(np.linalg.eigvalsh(equilibrated(matrix)[1]).min(initial=1) > 1e-14)


def made_positive(matrix: Array, least: float) -> Array:
    """Return a symmetric matrix with each eigenvalue λ replaced by max(|λ|, least)."""
    values, vectors = np.linalg.eigh(matrix)
    sizes = np.abs(values)
    sizes = np.maximum(sizes, max(least, 1e-13 * sizes.max(initial=0)) or 1.0)
    return np.asarray(vectors * sizes @ vectors.T)


def backtracked(value: Value, p: Array, d: Array, slope: Real, bend: Real = 0.0) -> float:
    """Halve α from 1 until p + αd + α²·bend meets Armijo's condition. Return α, or 0 if none does.

    Near a minimum, values of f differ only by rounding while the step is still good. So a short
    full step (α = 1) is accepted even if the value rises by rounding error.
    """
    here, alpha = value(p), 1.0
    rounding = 100 * EPSILON * abs(float(here)) if norm(d) < 1e-5 * reach_at(p) else 0.0
    for _ in range(_MOST_HALVINGS):
        there = p + alpha * d + alpha * alpha * bend
        if np.array_equal(there, p):
            break
        if -np.inf < value(there) - here <= 1e-4 * alpha * slope + rounding:
            return alpha
        alpha, rounding = alpha / 2, 0.0
    return 0.0


def newton_step(value: Value, derivatives: Derivatives, p: Array, along: Array) -> Array:
    """Return p after one damped Newton step within the span of the columns of `along`."""
    g, hessian = derivatives(p)
    g, hessian, reach = g @ along, along.T @ hessian @ along, reach_at(p)
    if not (np.isfinite(g).all() and np.isfinite(hessian).all()):
        return p
    definite = is_definite(hessian)
    z = -np.linalg.solve(hessian if definite else made_positive(hessian, norm(g) / reach), g)
    if not definite and norm(z) < 1e-8 * reach:  # On a saddle, leave along the negative curvature.
        values, vectors = np.linalg.eigh(hessian)
        if values[0] < -1e-8 * np.abs(values).max():
            z = reach * vectors[:, 0] * (-1 if g @ vectors[:, 0] > 0 else 1)
    d: Array = along @ z
    return p + backtracked(value, p, d, g @ z) * d


def newton_minimum(
    value: Value, derivatives: Derivatives, start: Array, along: Array | None = None
) -> tuple[Array, bool]:
    """Minimize a smooth function by Newton's method. Return the last point and if it converged."""
    p, last, along = start, np.inf, np.eye(start.size) if along is None else along
    for _ in range(_MOST_STEPS):
        before, p = p, newton_step(value, derivatives, p, along)
        length, size = norm(p - before), np.abs(p).max()
        # Tiny steps that no longer shrink are only rounding error.
        if length <= 1e-13 * size or 0.9 * last < length < 1e-11 * reach_at(p):
            return start if norm(p - start) < 4 * EPSILON * (1 + size) else p, True
        # Along a curve of minima rounding drives longer steps, which gain nothing.
        if 0.9 * last < length < 1e-5 * reach_at(p) and not value(p) < value(before):
            return start if norm(p - start) < 10 * length else p, True
        if size > _RUNAWAY * reach_at(start):
            break
        last = length
    return p, False
