"""Finding and classifying minima under constraints that cannot be projected on.

SQP finds the points that meet Lagrange's condition, and the second-order test tells their kind.
`size` is a length over which the function changes much, such as its map's half-width.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, as_point, norm
from thalweg.basics.function import Function
from thalweg.constraints.region import Active, Constraint, Linear
from thalweg.constraints.subproblem import normals_and_tangents
from thalweg.minima.classify import Place
from thalweg.minima.probes import PROBE, skew_direction
from thalweg.optimizers.constrained import SQP

_MOST_STEPS = 120
_TOUCHING = 1e-9
EDGE = 1e-9
"""A point within this share of `size` of the edge of a constraint's domain counts as on it."""
_FAR = 1e8
"""A search has diverged once it is this many times the problem's size from its start."""


def _iterates(problem: Function, p: Array, size: float) -> Iterator[Array]:
    """Yield SQP's iterates, until its steps are lost in rounding or it is far away."""
    method, start, last = SQP(), p, np.inf
    state = method.init(p)
    for k in range(1, _MOST_STEPS):
        before, (p, state) = p, method.step(problem, p, state, k)
        yield p
        length, scale = norm(p - before), 1e-3 * size + np.abs(p).max()
        is_rounding = length <= 1e-14 * scale or 0.97 * last < length < 1e-10 * scale
        # The first step knows no multipliers, and may be null for that reason alone.
        if (is_rounding and k > 1) or not norm(p - start) < _FAR * size:
            return
        last = length


@np.errstate(all="ignore")
def search_from(problem: Function, start: Array, size: float, steps: int = _MOST_STEPS) -> Array:
    """Give the point at which SQP ends, which need be neither feasible nor a minimum."""
    *_, end = islice(_iterates(problem, start, size), steps)
    return np.where(np.abs(end) < 1e-14 * size, 0.0, end)


@np.errstate(all="ignore")
def endless_descent(problem: Function, start: Array, size: float) -> Array | None:
    """Give a far feasible point, if f falls on the way there without ever slowing down."""
    path = np.array([start, *_iterates(problem, start, size)])
    distances = np.asarray(norm((path - start).T))
    if not _FAR * size <= distances[-1] < np.inf:
        return None
    rows = [np.argmax(distances >= share * distances[-1]) for share in (1e-4, 1e-2, 1)]
    marks = np.transpose([restored(problem, path[row], size) for row in rows])
    early, late = -np.diff(problem.f(marks))
    is_endless = late > 0 and late >= 0.9 * early and np.all(problem.constraints.hold(marks, size))
    return marks[:, 0] if is_endless else None


@np.errstate(all="ignore")
def restored(problem: Function, p: Array, size: float) -> Array:
    """Move a point until it is feasible, or until its violation can fall no further."""
    for _ in range(40):
        before = p
        if problem.constraints.hold(p, size):
            break
        if norm((p := problem.constraints.towards_feasible(p)) - before) < 1e-12 * size:
            break
    return p


def active_at(problem: Function, p: Array, size: float) -> tuple[Active, ...]:
    """List the constraints that a point touches, with the multipliers that balance f best."""
    return problem.constraints.active(p, problem.grad(p), _TOUCHING * size)


@np.errstate(all="ignore")
def examine(problem: Function, p: Array, size: float) -> Place:
    """Classify a point. Only the second-order test makes it a minimum."""
    here, g = as_point(p), problem.grad(p)
    if not problem.constraints.hold(p, size):
        return Place("infeasible", here)
    if not np.isfinite(np.append(g, problem.hess(p))).all():
        return Place("slope", here)
    active = active_at(problem, p, size)
    undefined = problem.constraints.undefined_beside(p, EDGE * size)
    if any(each.constraint in undefined for each in active):
        return Place("slope", here)
    if _lacks_multipliers(active, p, g, size):
        return Place("singular", here)
    g_change = np.abs(problem.hess(p)).max() * size  # How much the gradient changes over `size`.
    held = [
        each.constraint
        for each in active
        if each.constraint.equality or norm(each.push(p)) > 1e-7 * (norm(g) + 0.01 * g_change)
    ]
    values, axes = _reduced_curvatures(problem, held, p)
    if norm(g @ axes) > 1e-6 * (norm(g) + g_change + size * np.abs(values).max(initial=0)):
        return Place("slope", here)
    unbalanced = norm(g + sum(each.push(p) for each in active))
    if unbalanced > 1e-5 * (norm(g) + g_change) + 2 * norm(g @ axes):
        return Place("slope", here)  # A multiplier has the wrong sign.
    if np.all(values > 0) and _is_steady(problem, held, p, values, axes, size):
        return Place("minimum", here)
    if (lower := _lower_beside(problem, held, p, axes, size)) is None:
        return Place("stationary", here)
    is_maximum = np.all(values < 0) and all(each.equality for each in held)
    is_maximum = is_maximum and _is_steady(problem, held, p, values, axes, size)
    return Place("maximum" if is_maximum else "saddle", here, as_point(lower))


def _lacks_multipliers(active: Sequence[Active], p: Array, g: Array, size: float) -> bool:
    """Tell whether no multipliers exist, as constraint gradients are dependent, 0 or infinite."""
    if all(isinstance(each.constraint, Linear) for each in active) or not g.any():
        return False
    usable = [each.push(p) for each in active if _has_normal(each.constraint, p, size)]
    # Gradients that are all but dependent balance f by pushing far harder than it does.
    is_strained = sum(map(norm, usable)) > 1e3 * norm(g)
    normals = np.reshape([each.constraint.normal(p) for each in active], (-1, p.size))
    is_dependent = len(usable) < len(active) or np.linalg.matrix_rank(normals, 1e-6) < len(active)
    return bool(is_strained or (is_dependent and norm(g + sum(usable)) > 1e-4 * norm(g)))


def _has_normal(constraint: Constraint, p: Array, size: float) -> bool:
    """Tell whether a constraint's gradient is finite, and does not vanish right beside p."""
    slope, curvature = norm(constraint.grad(p)), np.abs(constraint.hess(p)).max()
    # Beside a pole the curvature dwarfs the slope too, but there the slope is no less than nearby.
    nearby = np.nan_to_num(norm(constraint.grad(p[:, None] + PROBE * size * np.eye(p.size)))).max()
    return bool(np.fmin(1e-6 * size * curvature, 0.01 * nearby) < slope < np.inf)


def _reduced_curvatures(
    problem: Function, held: Sequence[Constraint], p: Array
) -> tuple[Array, Array]:
    """Diagonalize the Lagrangian's Hessian on the tangent space of some constraints."""
    normals = np.reshape([each.grad(p) for each in held], (-1, p.size))
    if not np.isfinite(normals).all():
        return np.full(p.size, np.nan), np.eye(p.size)
    lengths = np.maximum(np.linalg.norm(normals, axis=1), 1e-300)
    multipliers = np.linalg.lstsq(normals.T / lengths, -problem.grad(p))[0] / lengths
    parts = [problem.hess(p), *(m * c.hess(p) for m, c in zip(multipliers, held, strict=True))]
    tangents = normals_and_tangents(normals)[1]
    values, vectors = np.linalg.eigh(np.nan_to_num(tangents.T @ sum(parts) @ tangents))
    axes = tangents @ vectors
    rounding = 1e-11 * (np.abs(axes) * (sum(map(np.abs, parts)) @ np.abs(axes))).sum(axis=0)
    return values * (np.abs(values) > rounding), axes


def _is_steady(
    problem: Function, held: Sequence[Constraint], p: Array, values: Array, axes: Array, size: float
) -> bool:
    """Tell whether the curvatures are the same close by, as they are not at a flat point."""
    if not values.size:
        return True
    flattest = axes[:, np.abs(values).argmin()]
    reach = 1e-6 * size + 10 * norm(problem.grad(p) @ axes / values)
    nearby = (
        _reduced_curvatures(problem, held, p + side * reach * flattest)[0] for side in (1, -1)
    )
    return all(v.shape == values.shape and np.allclose(v, values, 0.5, 0) for v in nearby)


def _lower_beside(
    problem: Function, held: Sequence[Constraint], p: Array, axes: Array, size: float
) -> Array | None:
    """Look along the constraints for a feasible point close by at which f is lower."""
    value, slope = problem.f(p), norm(problem.grad(p))
    rounding = 1e3 * EPSILON * (abs(value) + slope * (size + np.abs(p).max()))
    directions = [*axes.T[:3], axes @ skew_direction(axes.shape[1]), *(axes @ axes.T)[:4]]
    for d in (side * d for d in directions if norm(d) > 1e-3 for side in (1, -1)):
        q = p + PROBE * size * d / norm(d)
        for _ in range(4 if held else 0):
            normals, misses = np.array([c.grad(q) for c in held]), np.array([c.f(q) for c in held])
            if np.isfinite(np.append(normals, misses)).all():
                q = q - np.linalg.lstsq(normals, misses)[0]
        # What the slope at the point accounts for is no sign of a saddle.
        fall = rounding + 2 * norm(q - p) * norm(problem.grad(p) @ axes)
        if problem.f(q) < value - fall and problem.constraints.hold(q, 1e-3 * size):
            return np.asarray(q)
    return None
