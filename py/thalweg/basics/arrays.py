"""Array types, and arithmetic that works alike on one ball and on many.

A vector has the shape (n,) or (n, balls), and a matrix (n, n) or (n, n, balls).
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from thalweg.basics.tracer import Symbols

Array: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Counts: TypeAlias = NDArray[np.int_]
Real: TypeAlias = float | Array
"""One number, or one for each ball."""
Truth: TypeAlias = bool | np.bool_ | Mask
"""One boolean, or one for each ball."""
Point: TypeAlias = tuple[float, ...]

EPSILON = 2.0**-52
_FLOAT = np.dtype(float)
_sum = np.add.reduce  # Looked up once, as a step of L-BFGS takes dozens of short sums.


def like(template: Real, constant: float) -> Real:
    """Give a constant the shape of `template`."""
    return np.full(template.shape, constant) if isinstance(template, np.ndarray) else constant


def coordinates(p: Any) -> Sequence[Real]:
    """Split p into its variables. One ball gets Python floats, which are several times quicker."""
    if getattr(p, "dtype", None) is not _FLOAT and type(p) is not Symbols:
        p = np.asanyarray(p, float)  # A subclass passes, so that the PyTorch export can trace f.
    parts: Sequence[Real] = p.tolist() if p.ndim == 1 else p
    return parts


def as_point(p: ArrayLike) -> Point:
    """Give one position as a tuple of floats."""
    return tuple(np.asarray(p, float).tolist())


def column(vector: ArrayLike, p: Array) -> Array:
    """Reshape a vector so that it broadcasts against p, for one ball or many."""
    return np.reshape(np.asarray(vector, float), (-1,) + (1,) * (p.ndim - 1))


def shrunk(p: Array, amount: Real) -> Array:
    """Soft-threshold p: move each entry towards 0 by `amount`, stopping at 0."""
    return np.asarray(p - np.minimum(np.maximum(p, -amount), amount))


def where(condition: Truth, yes: Real, no: Real) -> Real:
    """Like `np.where`, without its cost for one ball."""
    if isinstance(condition, np.ndarray):
        return np.where(condition, yes, no)
    return yes if condition else no


def clipped(x: Real, low: float, high: float) -> Real:
    """Like `np.clip`, without its cost for one ball."""
    return where(x < low, low, where(x > high, high, x))


def anywhere(condition: Truth) -> bool:
    """Like `np.any`, without its cost for one ball."""
    return bool(condition.any() if isinstance(condition, np.ndarray) else condition)


def everywhere(condition: Truth) -> bool:
    """Like `np.all`, without its cost for one ball."""
    return bool(condition.all() if isinstance(condition, np.ndarray) else condition)


def norm(v: Any, y: Real | None = None) -> Any:
    """Give the length of a vector v, or of the two coordinates v and y."""
    if y is not None:
        both_floats = isinstance(v, float) and isinstance(y, float)
        return math.hypot(v, y) if both_floats else np.hypot(v, y)
    if v.ndim == 1:
        return math.hypot(*v.tolist())
    if len(v) == 2:
        return np.hypot(*v)
    # Squares of the entries themselves could overflow or vanish.
    largest = np.abs(v).max(axis=0)
    unit = np.where((largest > 0) & (largest < math.inf), largest, 1.0)
    return unit * np.sqrt(np.square(v / unit).sum(axis=0))


def dot(u: Array, v: Array) -> Any:
    """Give uᵀv."""
    if len(u) == 2 and u.shape == v.shape == (2,):
        (a, b), (c, d) = u.tolist(), v.tolist()
        return a * c + b * d
    return _sum(u * v)


def outer(u: Array, v: Array) -> Array:
    """Give the matrix uvᵀ."""
    return u[:, None] * v


def times(matrix: Array, v: Array) -> Array:
    """Give a matrix times a vector."""
    product: Array = _sum(matrix * v, axis=1)
    return product


def identity(p: Array) -> Array:
    """Give the identity matrix for each ball of p."""
    if p.ndim == 1:
        return np.eye(len(p))
    return np.multiply.outer(np.eye(len(p)), np.ones(p.shape[1:]))


def symmetric(*upper: Real) -> Array:
    """Build a symmetric matrix from its upper triangle, given by rows."""
    if len(upper) == 3 and type(upper[0]) is type(upper[1]) is type(upper[2]) is float:
        return np.array((upper[:2], upper[1:]))
    n = math.isqrt(2 * len(upper))
    entries = np.array(np.broadcast_arrays(*upper), dtype=float)
    matrix, (rows, columns) = np.empty((n, n, *entries.shape[1:])), np.triu_indices(n)
    matrix[rows, columns] = matrix[columns, rows] = entries
    return matrix


def difference_steps(p: Array, sizes: Real) -> Array:
    """Return the default step of central differences for variables of these typical `sizes`.

    A step of ε^(1/3), relative to the variable, balances truncation error against rounding error.
    """
    return np.asarray(EPSILON ** (1 / 3) * np.maximum(np.abs(p), sizes))


def spread(count: int, dimensions: int) -> Array:
    """Return `count` low-discrepancy points in the unit cube, one a row (a Kronecker sequence)."""
    root = 2.0  # Converges to the generalized golden ratio, which solves x^(d + 1) = x + 1.
    for _ in range(30):
        root = (1 + root) ** (1 / (dimensions + 1))
    # In many dimensions its powers are nearly equal, so the square roots of primes are used.
    strides = root ** -np.arange(1.0, dimensions + 1) if dimensions <= 8 else _roots(dimensions)
    return np.asarray((0.5 + np.arange(count)[:, None] * strides) % 1)


def _roots(count: int) -> Array:
    """Return the square roots of the first `count` primes."""
    numbers = range(2, 20 * count)
    primes = [n for n in numbers if all(n % d for d in range(2, math.isqrt(n) + 1))]
    return np.sqrt(primes[:count])


def squared_distance(p: Array, points: Sequence[Point], scales: Sequence[Point] = ()) -> Real:
    """Return the squared distance from p to the nearest of `points`, or infinity if there is none.

    `scales` gives, for each point, the unit in which each variable's offset is measured.
    """
    least: Any = None
    for number, target in enumerate(points):
        total: Any = None
        for i, unit in enumerate(scales[number] if scales else (1,) * len(target)):
            # In place, as a sweep's blocks are large.
            if unit == 1 and not target[i]:
                offset = p[i] * p[i]
            else:
                offset = p[i] - target[i] if unit == 1 else (p[i] - target[i]) / unit
                offset *= offset
            if total is None:
                total = offset
            else:
                total += offset
        least = total if least is None else np.minimum(least, total)
    distance: Real = like(p[0], math.inf) if least is None else least
    return distance


def one_by_one(evaluate: Callable[[Array], Real], p: Array, shape: tuple[int, ...] = ()) -> Array:
    """Apply a function of one position to each ball of p. `shape` is the shape of one result."""
    p = np.asarray(p, float)
    if p.ndim == 1:
        return evaluate(np.ascontiguousarray(p))  # type: ignore[return-value]
    found = np.array([evaluate(np.ascontiguousarray(one)) for one in p.reshape(len(p), -1).T])
    return np.moveaxis(found, 0, -1).reshape(shape + p.shape[1:])
