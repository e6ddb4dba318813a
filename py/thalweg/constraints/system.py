"""Any smooth constraints, as one vector function c with c(p) ≤ 0, or c(p) = 0 in an equality."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from thalweg.basics.arrays import Array, Real, Truth, column, norm, one_by_one
from thalweg.basics.newton import newton_step, reach_at
from thalweg.constraints.region import Active, Constraint, Linear, Region, balanced
from thalweg.constraints.subproblem import convexified, minimize_quadratic, normals_and_tangents

TOLERANCE = 1e-9
"""A constraint holds if changing the coordinates by this share of themselves could make it hold."""
_TOO_FAR = 30
"""A curved constraint's linearization is not trusted for a step this many times `reach_at`."""


@dataclass(frozen=True)
class Linearized:
    """The constraints c + Jd on a step d from the point p."""

    constraints: "Constraints"
    p: Array
    c: Array
    jacobian: Array

    def minimize(self, g: Array, hessian: Array, guess: Real = 0.0) -> tuple[Array, Array] | None:
        """Give the d that minimizes gᵀd + ½dᵀHd under them, and its multipliers.

        H is first made positive definite. `guess` are the last multipliers, which tell what is
        active. If the constraints cannot all be met by a step of a fair length, give None.
        """
        equality, reach = self.constraints.equality, reach_at(self.p)
        if not (np.isfinite(hessian).all() and np.isfinite(self.jacobian).all()):
            return None
        model = convexified(hessian, g, self.jacobian[equality | (guess != 0)], reach)
        solved = minimize_quadratic(g, model, self.c, self.jacobian, equality)
        if solved and norm(model @ solved[0]) < 1e-14 * norm(g):
            # Along a level edge the step is rounding divided by next to nothing, and never ends.
            shortest = self.nearest(0 * g)
            return solved if shortest is None else (shortest, solved[1])
        if solved and norm(solved[0]) > _TOO_FAR * reach and not self.constraints.linear.all():
            shortest = self.nearest(0 * g)
            return solved if shortest is not None and norm(shortest) < _TOO_FAR * reach else None
        return solved

    def nearest(self, d: Array) -> Array | None:
        """Project a step onto them, or give None if they contradict one another."""
        equality = self.constraints.equality
        solved = minimize_quadratic(-d, np.eye(d.size), self.c, self.jacobian, equality)
        return solved and solved[0]

    def correction(self, d: Array, multipliers: Array) -> Array:
        """Give the shortest move that undoes what the active constraints' curvature adds over d."""
        active = self.constraints.equality | (multipliers != 0)
        missed = (self.constraints.values(self.p + d) - self.c - self.jacobian @ d)[active]
        if self.constraints.linear[active].all() or not np.isfinite(missed).all():
            return 0 * d
        move = -np.linalg.lstsq(self.jacobian[active], missed)[0]
        # A linear inequality that the step meets must still hold after the move.
        walls = self.constraints.linear & ~active
        crosses = (self.c + self.jacobian @ (d + move) > 0) & (self.jacobian @ move > 0)
        return np.asarray(move if norm(move) < norm(d) and not crosses[walls].any() else 0 * d)


class Constraints:
    """Some smooth constraints, with their derivatives. Arrays have one row for each."""

    def __init__(self, items: Sequence[Constraint], n: int) -> None:
        self.items = tuple(items)
        self.equality = np.array([each.equality for each in items])
        self.linear = np.array([isinstance(each, Linear) for each in items])
        table = np.array([(*c.a, c.b) if isinstance(c, Linear) else (0,) * (n + 1) for c in items])
        self._a, self._b = table[:, :n].astype(float), table[:, n].astype(float)
        self._curved = [(i, c) for i, c in enumerate(items) if not isinstance(c, Linear)]

    def values(self, p: Array) -> Array:
        """Evaluate c, for one ball or for many."""
        found = (self._a @ p if p.ndim <= 2 else np.tensordot(self._a, p, 1)) - column(self._b, p)
        for i, constraint in self._curved:
            found[i] = constraint.f(p)
        return np.asarray(found)

    def jacobian(self, p: Array) -> Array:
        """Evaluate each constraint's gradient."""
        found = np.multiply.outer(self._a, np.ones(p.shape[1:]))
        for i, constraint in self._curved:
            found[i] = constraint.grad(p)
        return np.asarray(found)

    def curvature(self, p: Array, multipliers: Real) -> Array:
        """Evaluate Σλ∇²c, which the constraints add to the Hessian of the Lagrangian."""
        weights, total = multipliers + 0 * self._b, np.zeros((p.size, p.size))
        return sum((weights[i] * c.hess(p) for i, c in self._curved if weights[i]), total)

    def linearized(self, p: Array) -> Linearized:
        """Replace each constraint by its tangent at p."""
        return Linearized(self, p, self.values(p), self.jacobian(p))

    def violations(self, p: Array) -> Array:
        """Measure by how much each constraint is broken, as it was typed: 0 if it holds."""
        c = self.values(p)
        return np.where(column(self.equality, p), np.abs(c), np.maximum(c, 0))

    @np.errstate(all="ignore")
    def violation(self, p: Array, size: float, tolerance: float = TOLERANCE) -> Real:
        """Give the greatest violation, or 0 if each is within the tolerance.

        `size` is the problem's scale, and stands in for a coordinate that is nearly 0.
        """
        excess = self.violations(p)
        if excess.any():
            nudge = tolerance * (np.abs(p) + 0.01 * size)
            allowed = (self._least_slopes(p, nudge) * nudge).sum(axis=1)
            # The tolerance on x ≥ 0 must not let a point lie beyond a pole at 0.
            inside = self._box.project(p)
            is_excused = (excess <= allowed) & (self.violations(inside) <= 2 * allowed)
            excess = np.where(is_excused.all(axis=0), 0.0, excess)
        worst: Real = np.where(np.isnan(excess), np.inf, excess).max(axis=0)
        return worst

    @cached_property
    def _box(self) -> Region:
        """The region of the bounds alone, such as x ≥ 0."""
        is_bound = ~self.equality & (np.count_nonzero(self._a, axis=1) == 1)
        return Region([self.items[i] for i in np.flatnonzero(is_bound)], self._a.shape[1])

    @np.errstate(all="ignore")
    def _least_slopes(self, p: Array, nudge: Real) -> Array:
        """Return the least size of each entry of the Jacobian at p and at p ± nudge.

        Beside a pole, or the zero of a root, the slope at p alone would excuse any violation.
        """
        slopes = np.abs(self.jacobian(p))
        for q in (p + nudge, p - nudge) if self._curved else ():
            slopes = np.fmin(slopes, np.abs(self.jacobian(q)))
        return np.asarray(np.nan_to_num(slopes, posinf=0))

    def hold(self, p: Array, size: float = 1.0, tolerance: float = TOLERANCE) -> Truth:
        """Tell whether a point is feasible, within the tolerance."""
        return self.violation(p, size, tolerance) == 0

    def hold_strictly(self, p: Array) -> bool:
        """Tell whether every inequality has room to spare, and every equality holds."""
        return bool(np.all(self.values(p)[~self.equality] < 0) and self.hold(p))

    @np.errstate(all="ignore")
    def undefined_beside(self, p: Array, distance: float) -> list[Constraint]:
        """List the constraints that have no value at that distance from p along some axis.

        Points that a linear inequality rules out anyway do not count.
        """
        around = p[:, None] + distance * np.c_[np.eye(p.size), -np.eye(p.size)]
        around = around[:, np.all(self.values(around)[self.linear & ~self.equality] <= 0, axis=0)]
        return [c for _, c in self._curved if np.isnan(c.f(around)).any()]

    @cached_property
    def free_directions(self) -> Array:
        """A basis, one vector a column, of the moves that keep the linear equalities."""
        return normals_and_tangents(self._a[self.equality])[1]

    def towards_feasible(self, p: Array) -> Array:
        """Take a Newton step that lowers the sum of the squared violations."""

        def excess(q: Array) -> Array:
            c = self.values(q)
            return np.where(self.equality, c, np.maximum(c, 0))

        def derivatives(q: Array) -> tuple[Array, Array]:
            e, jacobian = excess(q), self.jacobian(q)
            broken = jacobian[self.equality | (e > 0)]
            return e @ jacobian, broken.T @ broken + self.curvature(q, e)

        return newton_step(lambda q: excess(q) @ excess(q) / 2, derivatives, p, np.eye(p.size))

    def towards_interior(self, p: Array) -> Array:
        """Step to a strictly feasible point if one step can, and otherwise nearer to feasible."""
        tangents = self.linearized(p)
        margins = reach_at(p) * np.linalg.norm(tangents.jacobian, axis=1) * ~self.equality
        for digits in range(1, 10):
            d = replace(tangents, c=tangents.c + margins / 10**digits).nearest(0 * p)
            if d is not None and self.hold_strictly(p + d):
                return p + d
        return self.towards_feasible(p)

    def projected_grad(self, p: Array, g: Array) -> Array:
        """Evaluate p − P(p − g), where P projects onto the constraints as linearized at p."""

        def one(both: Array) -> Array:
            point, slope = np.split(both, 2)
            step = self.linearized(point).nearest(-slope)
            return np.full(point.size, np.inf) if step is None else -step

        both = np.concatenate([p, g])  # A ball at rest asks about one point a hundred times.
        distinct, places = np.unique(both.reshape(len(both), -1), axis=1, return_inverse=True)
        return one_by_one(one, distinct, (len(p),))[:, places.ravel()].reshape(p.shape)

    def active(self, p: Array, g: Array, reach: float) -> tuple[Active, ...]:
        """List the constraints within `reach` of a point, with multipliers for the gradient g."""
        reach += 10 * TOLERANCE * np.abs(p).max()
        slopes = np.linalg.norm(self._least_slopes(p, reach), axis=1)
        near = np.abs(self.values(p)) <= reach * slopes
        return balanced([self.items[i] for i in np.flatnonzero(near)], p, g)

    def __repr__(self) -> str:
        return f"<Constraints: {', '.join(c.text for c in self.items)}>"
