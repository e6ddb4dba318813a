"""Methods that use the Hessian."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from thalweg.optimizers.geometry import models
from thalweg.optimizers.kit import (
    EPSILON,
    Array,
    Function,
    Hessian,
    LineSearchMethod,
    Optimizer,
    Real,
    dot,
    length,
    line_search,
    norm,
    setting,
    step_length,
    switch,
    times,
    where,
)
from thalweg.optimizers.traits import Hint, Limitation, Traits, Trouble

_second_order = partial(
    Traits,
    needs_hessian=True,
    at_a_kink="trusts a smooth quadratic model of f",
    quadratic_cost="needs the {n:,} × {n:,} Hessian at every step",
    constraints=Limitation(
        "aims by the curvature, so its projected step can stop at a point that is no {minimum}"
    ),
)
_NO_HESSIAN = Hint("It needs the curvature, which has no finite value there.")


def _newton_hint(trouble: Trouble) -> Hint | None:
    H = trouble.problem.hess(trouble.p)
    if trouble.diagnosis in {"no_step", "not_moving"} and not np.isfinite(H).all():
        return _NO_HESSIAN
    shift_may_help = trouble.diagnosis in {"uphill", "saddle", "no_step", "not_moving"}
    if trouble.optimizer.shift or not shift_may_help:
        return None
    if Hessian(H).positive_definite and trouble.diagnosis != "uphill":
        return None
    reason = "Without its shift, Newton heads for any level point, not only for {minima}."
    if trouble.diagnosis == "no_step":
        reason = "Newton divides by the curvature, which is zero there in some direction."
    return Hint(reason, "Shift the Hessian", {"shift": True})


def _trust_hint(trouble: Trouble) -> Hint | None:
    if trouble.diagnosis != "not_moving":
        return None
    if not np.isfinite(trouble.problem.hess(trouble.p)).all():
        return _NO_HESSIAN
    is_shrunk = trouble.state.radius < 1e-7 * trouble.optimizer.radius
    reason = "Its model kept failing to predict f, so the trust region has shrunk to nothing."
    return Hint(reason) if is_shrunk else None


class NewtonState(NamedTuple):
    shift: Real
    """The λ of the last step, which is 0 where the Hessian was positive definite."""
    alpha: Real
    """The last step length."""
    d: Array
    """The last Newton direction."""


@dataclass(frozen=True)
class Newton(LineSearchMethod):
    """Step to the minimum of the quadratic that matches f's gradient g and Hessian H at p.

    Where H is not positive definite, that quadratic has no single minimum, and the plain step may
    head for a saddle or a maximum. With `shift`, λ is then added to every eigenvalue of H, so that
    the step goes downhill and is at most `radius` long. A line search may scale the step by α,
    which is otherwise 1.
    """

    title = "Newton"
    rule = r"p \gets p - \alpha\, (H + \lambda I)^{-1} g(p)"
    columns = {"shift": "shift λ", "alpha": "step length α"}
    traits = _second_order(
        core=True,
        patience=1,
        summary="Newton uses the curvature as well as the slope, and aims for the {bottom} of the "
        "quadratic that matches both.",
        hint=_newton_hint,
        geometry=models.newton,
    )

    shift: bool = setting(switch("Shift the Hessian to avoid saddles", on=True), True)
    radius: Real = length("shift radius", "r", 1.0)
    search: str | None = line_search(None, "backtracking", "exact", "wolfe")

    def init(self, p: Array) -> NewtonState:
        return NewtonState(shift=0 * p[0], alpha=0 * p[0], d=0 * p)

    def step(
        self, land: Function, p: Array, state: NewtonState, k: int
    ) -> tuple[Array, NewtonState]:
        H = Hessian(land.hess(p))
        g = H.without_rounding(land.grad(p), p)
        if self.shift:
            H = H.shifted(margin=norm(g) / self.radius)  # H + λI
        d = -H.solve(g)
        alpha = step_length(self, land, p, g, d)
        return p + alpha * d, NewtonState(H.shift, alpha, d)


class Region(NamedTuple):
    radius: Real
    """The trust radius Δ for the next step."""
    ratio: Real
    """ρ: the last step's actual decrease of f, divided by the predicted decrease."""
    predicted: Real
    cauchy: Array
    """The step to the Cauchy point, which minimizes the model along −g."""
    newton: Array
    """The step to the Newton point, which minimizes the model over all directions."""
    s: Array
    """The step that was tried."""


def dogleg(cauchy: Array, newton: Array, radius: Real) -> Array:
    """Follow the path to the Cauchy point and on to the Newton point, stopping at the radius."""
    leg = newton - cauchy
    a, b, c = dot(leg, leg), dot(cauchy, leg), dot(cauchy, cauchy) - radius * radius
    share = -c / (b + np.sqrt(b * b - a * c))  # ‖cauchy + share·leg‖ = radius
    cut = np.where(c < 0, cauchy + share * leg, cauchy * np.divide(radius, norm(cauchy)))
    return np.where(norm(newton) <= radius, newton, cut)


@dataclass(frozen=True)
class TrustRegion(Optimizer):
    """Minimize Newton's quadratic model m within a radius Δ, by Powell's dogleg step (1970).

    ρ is the actual decrease of f divided by the one that m predicts. It decides whether the step is
    taken, and whether Δ grows or shrinks. Where H is not positive definite, it is shifted as in
    Newton's method.
    """

    title = "Trust region"
    rule = (
        r"s \gets \text{dogleg within } \Delta, \quad"
        r" \rho \gets (f(p) - f(p + s)) / (m(0) - m(s));"
        r"\Delta \gets \|s\| / 4 \text{ if } \rho < 1/4, \quad"
        r" \max(\Delta, 2 \|s\|) \text{ if } \rho > 3/4;"
        r"p \gets p + s \text{ if } \rho > 0.1"
    )
    columns = {"radius": "next radius Δ", "ratio": "actual / predicted ρ"}
    traits = _second_order(
        patience=100,
        summary="The ball steps only as far as it trusts its quadratic model of f. Where f does "
        "not do as predicted, it refuses the step and shrinks that region.",
        hint=_trust_hint,
        geometry=models.trust_region,
    )

    take_above, shrink_below, grow_above = 0.1, 0.25, 0.75

    radius: Real = length("first radius", "Δ", 1.0, folded=False)

    def init(self, p: Array) -> Region:
        return Region(self.radius + 0 * p[0], 0 * p[0], 0 * p[0], 0 * p, 0 * p, 0 * p)

    def step(self, land: Function, p: Array, state: Region, k: int) -> tuple[Array, Region]:
        f, H = land.f(p), Hessian(land.hess(p))
        g = H.without_rounding(land.grad(p), p)
        H = H.shifted(margin=norm(g) / state.radius)
        gHg = dot(g, times(H.matrix, g) + H.shift * g)
        cauchy, newton = -g * dot(g, g) / where(gHg > 0, gHg, np.inf), -H.solve(g)
        s = dogleg(cauchy, newton, state.radius)

        predicted = -dot(s, g + times(H.matrix, s) / 2)
        # Adding the rounding error to both decreases makes ρ about 1 once they are that small.
        rounding = 10 * EPSILON * np.abs(f) + 1e-300
        ratio = (f - land.f(p + s) + rounding) / np.add(predicted, rounding)
        ratio = where(np.isfinite(ratio), ratio, 0.0)  # f may be undefined there, or overflow.
        grown = where(ratio > self.grow_above, np.maximum(state.radius, 2 * norm(s)), state.radius)
        radius = where(ratio < self.shrink_below, np.fmin(state.radius, norm(s)) / 4, grown)
        to = np.where(ratio > self.take_above, p + s, p)
        return to, Region(radius, ratio, predicted, cauchy, newton, s)
