"""Methods that meet constraints by multipliers, and so need no projection.

`land.constraints` is the function c, with c ≤ 0 for an inequality and c = 0 for an equality. These
rules move one ball at a time.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from thalweg.optimizers.geometry import constrained as geometry
from thalweg.optimizers.kit import (
    Array,
    Bounds,
    Function,
    Number,
    Optimizer,
    Real,
    Slider,
    backtracked,
    newton_minimum,
    setting,
    switch,
)
from thalweg.optimizers.traits import Hint, Traits, Trouble


def _needs_constraints(land: Any) -> str:
    return "" if land.is_constrained else "is a method for constraints, and this problem has none"


def _needs_interior(land: Any) -> str:
    if reason := _needs_constraints(land):
        return reason
    c = land.constraints
    if np.any(c.equality & ~c.linear):
        return "stays inside the constraints, and a curved equality has no inside"
    return "needs an inequality to stay inside" if c.equality.all() else ""


_constrained = partial(
    Traits,
    needs_hessian=True,
    suits=lambda land: land.is_constrained,
    refuses=_needs_constraints,
    at_a_kink="aims by the curvature",
    quadratic_cost="needs the {n:,} × {n:,} Hessian at every step",
    patience=20,
)
WEIGHTS = Slider(0.01, 1000, 1), Bounds(at_least=1e-12, at_most=1e12)
GROWTH = Number("growth", "μ", Slider(1.1, 100, 10), Bounds(at_least=1, at_most=1e6))


class SQPState(NamedTuple):
    multipliers: Real
    nu: Real
    """What the merit function charges for a unit of each constraint's violation."""
    alpha: float
    d: Array
    is_relaxed: bool
    """Whether the last step only lowered the violation."""


@dataclass(frozen=True)
class SQP(Optimizer):
    """Sequential quadratic programming: Newton's method under constraints (Wilson, 1963).

    Each step goes to the minimum of a quadratic model of the Lagrangian, on the tangents of the
    constraints. A search then shortens it until f plus the weighted violation falls. Where no step
    meets all of the tangents, they are relaxed, and the step only lowers the violation.
    """

    title = "SQP"
    rule = (
        r"d, \lambda \gets \arg\min\, g^\top d + \tfrac12 d^\top (H + \sum \lambda \nabla^2 c)\, d"
        r" \text{ with } c + J d \le 0; p \gets p + \alpha\, d"
    )
    columns = {"alpha": "step length α"}
    is_projected = False
    traits = _constrained(
        summary="SQP replaces the constraints by their tangents, and steps to the {bottom} of a "
        "quadratic model on them.",
        geometry=geometry.sqp,
    )

    def init(self, p: Array) -> SQPState:
        return SQPState(multipliers=0.0, nu=0.0, alpha=0.0, d=0 * p, is_relaxed=False)

    def step(self, land: Function, p: Array, state: SQPState, k: int) -> tuple[Array, SQPState]:
        c, g = land.constraints, land.grad(p)
        tangents = c.linearized(p)
        hessian = land.hess(p) + c.curvature(p, state.multipliers)
        if not (solved := tangents.minimize(g, hessian, state.multipliers)):
            to = c.towards_feasible(p)
            return to, SQPState(0 * tangents.c, 0 * tangents.c, 1.0, to - p, is_relaxed=True)
        d, multipliers = solved
        nu = np.maximum(1.5 * np.abs(multipliers), (state.nu + np.abs(multipliers)) / 2)

        def merit(q: Array) -> Real:
            return land.f(q) + nu @ c.violations(q)

        # Curving back to the constraints saves a good step that the merit would refuse (Maratos).
        bend = tangents.correction(d, multipliers) if merit(p + d) > merit(p) else 0.0
        alpha = backtracked(merit, p, d, g @ d - nu @ c.violations(p), bend)
        return p + alpha * d + alpha**2 * bend, SQPState(multipliers, nu, alpha, d, False)


class AugmentedState(NamedTuple):
    multipliers: Real
    rho: Real
    """The ρ of the next step."""
    error: float
    """How far the last minimum was from feasible, and from complementary slackness."""


@dataclass(frozen=True)
class AugmentedLagrangian(Optimizer):
    """Minimize f plus a penalty on the violation, and learn the multipliers (Hestenes, 1969).

    Each step is a whole minimization, by Newton's method. Without multipliers this is the quadratic
    penalty method, which reaches the constraints only as ρ grows without limit.
    """

    title = "Augmented Lagrangian"
    rule = (
        r"p \gets \arg\min\, f + \lambda^\top c + \tfrac{\rho}{2} \|c\|^2;"
        r"\lambda \gets \lambda + \rho\, c;"
        r"\rho \gets \mu \rho \text{ if } \|c\| \text{ fell less than fourfold}"
    )
    columns = {"rho": "next weight ρ"}
    alias = ("multipliers", "Penalty method")
    is_projected = False
    traits = _constrained(
        summary="Each step minimizes f plus a penalty on breaking the constraints, which pulls "
        "harder from step to step.",
        geometry=geometry.augmented,
    )

    rho: Real = setting(Number("first penalty", "ρ", *WEIGHTS), 1.0)
    growth: Real = setting(GROWTH, 10.0)
    multipliers: bool = setting(switch("Update the multipliers", on=True), True)

    def init(self, p: Array) -> AugmentedState:
        return AugmentedState(multipliers=0.0, rho=self.rho, error=np.inf)

    def step(
        self, land: Function, p: Array, state: AugmentedState, k: int
    ) -> tuple[Array, AugmentedState]:
        c, rho = land.constraints, state.rho
        lam = state.multipliers * self.multipliers + np.zeros(c.equality.size)
        floor = np.where(c.equality, -np.inf, -lam / rho)  # Below it, an inequality does not pull.

        def pull(q: Array) -> Array:
            values = c.values(q)
            return np.where(values > floor, lam + rho * values, 0.0)

        def value(q: Array) -> Real:
            excess = np.maximum(c.values(q), floor)
            return land.f(q) + lam @ excess + rho / 2 * excess @ excess

        def derivatives(q: Array) -> tuple[Array, Array]:
            pulls, jacobian = pull(q), c.jacobian(q)
            held = jacobian[c.equality | (pulls > 0)]
            hessian = land.hess(q) + c.curvature(q, pulls) + rho * held.T @ held
            return land.grad(q) + pulls @ jacobian, hessian

        to, is_minimum = newton_minimum(value, derivatives, p)
        error = np.abs(np.maximum(c.values(to), floor)).max()
        raised = min(self.growth * rho, 1e14 * self.rho)
        if not is_minimum:  # A weak penalty lets f run away from the constraints.
            is_astray = not c.hold(to, tolerance=1e-3)
            return (p, AugmentedState(lam, raised, state.error)) if is_astray else (to, state)
        is_slow = error > state.error / 4 or not self.multipliers
        is_met = c.hold(to, size=1e-3, tolerance=1e-11)
        return to, AugmentedState(pull(to), raised if is_slow and not is_met else rho, error)


def _no_interior(trouble: Trouble) -> Hint | None:
    reason = "The barrier needs a start strictly inside every inequality, and none was found."
    is_inside = trouble.state.t or trouble.problem.constraints.hold_strictly(trouble.p)
    return None if is_inside else Hint(reason)


class BarrierState(NamedTuple):
    t: Real
    """The t of the last step. It is 0 until a strictly feasible point has been found."""
    gap: Real
    """m/t, if the ball is on the central path. On a convex problem it bounds f − f*."""
    multipliers: Real


@dataclass(frozen=True)
class Barrier(Optimizer):
    """Follow the central path: the minima of t·f − Σ log(−c) as t grows (Fiacco, McCormick, 1968).

    Each step is a whole minimization, by Newton's method, which keeps any linear equalities. From
    a start that is not strictly inside the m inequalities, the first steps look for one.
    """

    title = "Barrier"
    rule = r"p \gets \arg\min\, t\, f - \sum \log(-c); t \gets \mu\, t"
    columns = {"t": "t", "gap": "m/t"}
    is_projected = False
    traits = _constrained(
        refuses=_needs_interior,
        summary="A barrier keeps the ball inside, and each step weakens it beside f.",
        hint=_no_interior,
        geometry=geometry.barrier,
    )

    t: Real = setting(Number("first weight", "t", *WEIGHTS), 1.0)
    growth: Real = setting(GROWTH, 10.0)

    def init(self, p: Array) -> BarrierState:
        return BarrierState(t=0.0, gap=np.nan, multipliers=0.0)

    def step(
        self, land: Function, p: Array, state: BarrierState, k: int
    ) -> tuple[Array, BarrierState]:
        c, is_on_path = land.constraints, np.isfinite(state.gap)
        if is_on_path and state.gap <= 1e-13 * np.abs(land.f(p)) + 1e-20 / self.t:
            return p, state  # The gap is down to rounding.
        if not c.hold_strictly(p):
            return c.towards_interior(p), BarrierState(0.0, np.nan, 0 * c.values(p))
        walls = ~c.equality
        t = self.growth * state.t if is_on_path else state.t or self.t

        def pull(q: Array) -> Array:
            return np.where(walls, -1 / c.values(q), 0.0)

        def value(q: Array) -> Real:
            barrier = -np.log(-c.values(q)[walls]).sum()
            return t * land.f(q) + barrier if np.isfinite(barrier) else np.inf

        def derivatives(q: Array) -> tuple[Array, Array]:
            pulls = pull(q)
            pushes = pulls[:, None] * c.jacobian(q)
            hessian = t * land.hess(q) + c.curvature(q, pulls) + pushes.T @ pushes
            return t * land.grad(q) + pushes.sum(axis=0), hessian

        to, is_central = newton_minimum(value, derivatives, p, c.free_directions)
        return to, BarrierState(t, walls.sum() / t if is_central else np.nan, pull(to) / t)
