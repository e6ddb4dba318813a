"""The quadratic program that SQP solves at each step."""

import numpy as np

from thalweg.basics.arrays import Array, Mask, norm
from thalweg.basics.newton import is_definite, made_positive
from thalweg.constraints.polyhedra import NoPointError, Polyhedron


def normals_and_tangents(rows: Array) -> tuple[Array, Array]:
    """Give orthonormal bases, one vector a column, of the rows' span and of their null space."""
    units = rows / np.maximum(np.linalg.norm(rows, axis=1), 1e-300)[:, None]
    _, sizes, vectors = np.linalg.svd(units)
    rank = np.count_nonzero(sizes > 1e-10)
    return vectors[:rank].T, vectors[rank:].T


def convexified(hessian: Array, g: Array, active: Array, reach: float) -> Array:
    """Make a Hessian positive definite, and keep its positive curvature along the active rows.

    At a constrained minimum the Lagrangian need only curve upwards along the constraints. Changing
    it across them alone leaves Newton's step as it was, and so its quadratic convergence.
    """
    if is_definite(hessian):
        return hessian
    across, along = normals_and_tangents(active)
    scale = max(np.abs(hessian).max(), norm(g) / reach) or 1.0
    inner = made_positive(along.T @ hessian @ along, (norm(g @ along) + 1e-10 * norm(g)) / reach)
    mixed = along.T @ hessian @ across
    coupling = mixed.T @ np.linalg.solve(inner, mixed)
    schur = across.T @ hessian @ across - coupling
    outer = made_positive(schur, max(norm(g) / reach, 1e-4 * scale))
    basis = np.hstack([along, across])
    return np.asarray(basis @ np.block([[inner, mixed], [mixed.T, outer + coupling]]) @ basis.T)


def minimize_quadratic(
    g: Array, hessian: Array, c: Array, jacobian: Array, equality: Mask
) -> tuple[Array, Array] | None:
    """Minimize gᵀd + ½dᵀHd with c + Jd ≤ 0, or = 0 in the rows of `equality`. H is definite.

    Give d and the multipliers, or None if the rows contradict one another. In the coordinates in
    which H is the identity, this is a projection onto a polyhedron.
    """
    if not all(np.isfinite(part).all() for part in (g, hessian, c, jacobian)):
        return None
    units = np.diagonal(hessian) ** -0.5
    values, vectors = np.linalg.eigh(hessian * np.outer(units, units))
    basis = units[:, None] * vectors / np.sqrt(np.maximum(values, 1e-15))
    lengths = np.linalg.norm(jacobian @ basis, axis=1)
    if np.any((lengths == 0) & (np.where(equality, np.abs(c), c) > 0)):
        return None
    # An equality is an inequality each way.
    kept, twice = np.flatnonzero(lengths), np.flatnonzero(equality * lengths)
    rows = np.append(kept, twice)
    factors = np.append(1 / lengths[kept], -1 / lengths[twice])
    polyhedron = Polyhedron(factors[:, None] * jacobian[rows] @ basis, -factors * c[rows])
    try:
        face = polyhedron.face_of(free := -g @ basis)
    except NoPointError:
        return None
    multipliers, held = np.zeros(c.size), list(face.rows)
    multipliers[rows[held]] = factors[held] * np.maximum(face.multipliers(free), 0)
    return basis @ face.nearest(free), multipliers
