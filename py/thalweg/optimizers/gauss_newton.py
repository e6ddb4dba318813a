"""Methods for a least-squares loss ½‖r‖², which linearize the residuals r by their Jacobian J."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from thalweg.optimizers.kit import (
    EPSILON,
    Array,
    Bounds,
    Function,
    LeastSquares,
    LineSearchMethod,
    Number,
    Optimizer,
    Real,
    Slider,
    anywhere,
    column_norms,
    dot,
    line_search,
    norm,
    setting,
    step_length,
    times,
    where,
)
from thalweg.optimizers.line_search import SEARCHES_FREELY
from thalweg.optimizers.traits import Limitation, Traits


class Solved(NamedTuple):
    d: Array
    """The last Gauss-Newton direction."""
    alpha: Real
    """The step length α that was taken along it."""


@dataclass(frozen=True)
class GaussNewton(LineSearchMethod):
    """Linearize the residuals at p, and step towards that linear problem's solution (Gauss, 1809).

    r holds the residuals and J their Jacobian. D holds the norms of J's columns, which put all the
    parameters on one scale.
    """

    title = "Gauss-Newton"
    rule = r"d \gets \arg\min_d \|r + J d\|; p \gets p + \alpha d"
    traits = Traits(
        needs_residuals=True,
        at_a_kink="takes f for a smooth sum of squares",
        constraints=SEARCHES_FREELY,
        patience=1,
        summary="Each step aims at the best fit of the model’s linear part, which needs only the "
        "model’s slopes.",
    )

    search: str | None = line_search("backtracking", None, "exact", "wolfe")

    def init(self, p: Array) -> Solved:
        return Solved(d=0 * p, alpha=0 * p[0])

    def step(self, land: Function, p: Array, state: Solved, k: int) -> tuple[Array, Solved]:
        r, J = land.linearized(p)
        D = column_norms(J)
        problem = LeastSquares(J, r, D)
        # Take no step if it is only rounding error, or the ball would never come to rest.
        d = problem.step() * problem.matters(norm(D * p))
        alpha = step_length(self, land, p, times(J.swapaxes(0, 1), r), d)
        return p + alpha * d, Solved(d, alpha)


class Damped(NamedTuple):
    scales: Array
    """D: the greatest norm that each column of J has had so far."""
    radius: Real
    """The trust radius Δ for the next step."""
    damping: Real
    """The λ of the last step."""
    ratio: Real
    """ρ: the last step's actual decrease of f, divided by the predicted decrease."""
    s: Array
    """The last step that was tried."""


@dataclass(frozen=True)
class LevenbergMarquardt(Optimizer):
    """Gauss-Newton in a trust region (Moré, 1978).

    The damping λ shortens the step s until ‖Ds‖ is about the radius Δ or less, where D scales the
    parameters. Δ grows if the linearized residuals predicted the decrease of f well, and shrinks if
    they did not.
    """

    title = "Levenberg-Marquardt"
    rule = (
        r"s \gets \arg\min_s \|r + J s\|^2 + \lambda \|D s\|^2, \text{ with } \|D s\| \le \Delta;"
        r"\rho \gets \text{actual} / \text{predicted fall}, \text{ which resizes } \Delta;"
        r"p \gets p + s \text{ if } \rho > 0"
    )
    columns = {"damping": "damping λ", "radius": "next radius Δ", "ratio": "actual / predicted ρ"}
    traits = Traits(
        needs_residuals=True,
        at_a_kink="takes f for a smooth sum of squares",
        constraints=Limitation("holds a parameter on a bound, but on no other boundary", True),
        patience=100,
        summary="Each step is Gauss-Newton’s, damped to stay where the model’s linear part can be "
        "trusted.",
    )

    reach: Real = setting(
        Number("first radius, relative to p", "", Slider(0.01, 1000, 1), Bounds(above=0), True), 1.0
    )

    def init(self, p: Array) -> Damped:
        return Damped(scales=0 * p, radius=0 * p[0], damping=0 * p[0], ratio=0 * p[0], s=0 * p)

    def step(self, land: Function, p: Array, state: Damped, k: int) -> tuple[Array, Damped]:
        f, (r, J) = land.f(p), land.linearized(p)
        norms = column_norms(J)
        D, size = np.maximum(state.scales, norms), norm(norms * p)
        radius = state.radius if k > 1 else self.reach * where(size > 0, size, np.inf)
        free = free_variables(land, p, r, J, D, radius)
        problem = LeastSquares(J * free, r, D)
        damping = problem.damping_for(radius)
        aimed = p + (s := problem.step(damping) * free)
        trial, predicted = land.projected(aimed), problem.fall(damping)
        if anywhere(cut := (np.abs(trial - aimed) > 0).any(axis=0)):  # A bound is in the way.
            change = times(J, trial - p)
            predicted = where(cut, -dot(change, r + change / 2), predicted)

        # Adding the rounding error to both decreases makes ρ about 1 once they are that small.
        rounding = 10 * EPSILON * (f + norm(r) * size) + 1e-300
        ratio = (f - land.f(trial) + rounding) / (predicted + rounding)
        # A trial at which f is undefined or overflows counts as a failure.
        ratio = where(np.isfinite(ratio) & (predicted >= 0), ratio, 0.0)
        length = norm(D * s)
        grown = where((ratio > 0.75) | (damping == 0), 2 * length, radius)
        radius = where(ratio < 0.25, np.fmin(radius, length) / 2, grown)
        # Take no step if it is only rounding error, or the ball would never come to rest.
        taken = (ratio > 1e-4) & problem.matters(size, damping)
        return np.where(taken, trial, p), Damped(D, radius, damping, ratio, s)


def free_variables(land: Function, p: Array, r: Array, J: Array, D: Array, radius: Real) -> Array:
    """Return 0 for each variable that lies on a bound and would cross it, and 1 for the others."""
    reach = np.abs(p) + 1
    at_lower, at_upper = land.projected(p - reach) == p, land.projected(p + reach) == p
    free = np.ones_like(p)
    if not anywhere(at_lower | at_upper):
        return free
    # Fix the variables that −g pushes across a bound, then any that the others' step pushes across.
    d = -times(J.swapaxes(0, 1), r)
    for _ in p:
        free = free * ~(at_lower & (d < 0) | at_upper & (d > 0))
        problem = LeastSquares(J * free, r, D)
        d = problem.step(problem.damping_for(radius)) * free
        if not anywhere(at_lower & (d < 0) | at_upper & (d > 0)):
            break
    return free
