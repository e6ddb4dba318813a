"""Newton's method with the curvature learned on the way, from how the gradient changes."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from thalweg.optimizers.geometry.models import learned
from thalweg.optimizers.kit import (
    Array,
    Function,
    LineSearchMethod,
    Real,
    count,
    dot,
    everywhere,
    identity,
    line_search,
    outer,
    same_fall,
    step_length,
    times,
    unit_guess,
    where,
)
from thalweg.optimizers.line_search import SEARCHES_FREELY
from thalweg.optimizers.traits import Traits

_quasi_newton = partial(
    Traits,
    constraints=SEARCHES_FREELY,
    at_a_kink="takes every change of the gradient for curvature",
    diagnosis="quasi_newton",
    summary="The method learns the curvature from how the gradient changes along its steps, so it "
    "aims much as Newton does, without a Hessian.",
)


class Secant(NamedTuple):
    b: Array
    """The estimate of the inverse Hessian."""
    d: Array
    """The last direction, and the gradient that it was made of."""
    g: Array
    alpha: Real
    f: Real
    """The height from which the last step began."""


@dataclass(frozen=True)
class BFGS(LineSearchMethod):
    """Correct an estimate B of the inverse Hessian until it explains the last step (1970)."""

    title = "BFGS"
    rule = (
        r"s \gets \alpha d, \quad y \gets g - g_{\text{last}}, \quad \rho \gets 1 / (y^\top s);"
        r"B \gets B - \rho\, (s\, y^\top B + B y\, s^\top)"
        r" + \rho\, (1 + \rho\, y^\top B y)\, s s^\top;"
        r"d \gets -B g, \quad p \gets p + \alpha d"
    )
    traits = _quasi_newton(
        quadratic_cost="keeps a {n:,} × {n:,} matrix",
        patience=1,
        geometry=learned(lambda state, q: times(state.b, q)),
    )

    search: str = line_search("wolfe", "backtracking", "exact")

    def init(self, p: Array) -> Secant:
        return Secant(b=identity(p), d=0 * p, g=0 * p, alpha=0 * p[0], f=0 * p[0])

    def step(self, land: Function, p: Array, state: Secant, k: int) -> tuple[Array, Secant]:
        f, g = land.f(p), land.grad(p)
        B, s, y = state.b, state.alpha * state.d, g - state.g
        # Only ground that curves upwards along the last step may teach B, or B would point uphill.
        ys, By = dot(y, s), times(B, y)
        rho = 1 / where(ys > 1e-150, ys, np.inf)
        sBy = outer(s, By)
        B = B - rho * (sBy + sBy.swapaxes(0, 1)) + outer(rho * (1 + rho * dot(y, By)) * s, s)
        d = -times(B, g)
        slope = dot(g, d)
        # A Wolfe search needs a way downhill, and rounding can ruin B.
        if self.search == "wolfe" and not everywhere(slope < 0):
            B = np.where(slope < 0, B, identity(p))
            d = -times(B, g)
            slope = dot(g, d)
        # Until B has learned f's scale, expect the last fall again (Nocedal and Wright, 3.60).
        guess = unit_guess(d) if k == 1 else same_fall(2.02 * (f - state.f), slope, d)
        alpha = step_length(self, land, p, g, d, where(guess > 1, 1.0, guess))
        return p + alpha * d, Secant(B, d, g, alpha, f)


class Pairs(NamedTuple):
    pairs: tuple[tuple[Array, Array, Real], ...]
    """The last steps s, newest first, each with its change of gradient y and ρ = 1/yᵀs."""
    gamma: Real
    d: Array
    g: Array
    alpha: Real


def two_loops(pairs: tuple[tuple[Array, Array, Real], ...], gamma: Real, q: Array) -> Array:
    """Give Bq, where B is what BFGS would make of γI by learning from the pairs."""
    shares = []
    for s, y, rho in pairs:
        shares.append(rho * dot(s, q))
        q = q - shares[-1] * y
    q = gamma * q
    for s, y, rho in reversed(pairs):
        q = q + (shares.pop() - rho * dot(y, q)) * s
    return q


@dataclass(frozen=True)
class LBFGS(LineSearchMethod):
    """BFGS without its matrix: remember only the last m steps (Nocedal, 1980)."""

    title = "L-BFGS"
    rule = (
        r"\text{keep the last } m \text{ pairs } s \gets \alpha d,\ y \gets g - g_{\text{last}};"
        r"B \gets \text{BFGS's updates by those pairs, from } (s^\top y / y^\top y)\, I;"
        r"d \gets -B g, \quad p \gets p + \alpha d"
    )
    traits = _quasi_newton(
        patience=2, geometry=learned(lambda state, q: two_loops(state.pairs, state.gamma, q))
    )

    memory: int = count("memory", "m", 10, most=100)
    search: str = line_search("wolfe", "backtracking", "exact")

    def init(self, p: Array) -> Pairs:
        return Pairs(pairs=(), gamma=1 + 0 * p[0], d=0 * p, g=0 * p, alpha=0 * p[0])

    def step(self, land: Function, p: Array, state: Pairs, k: int) -> tuple[Array, Pairs]:
        g = land.grad(p)
        s, y = state.alpha * state.d, g - state.g
        ys = dot(y, s)
        teaches = ys > 1e-150  # If the last step teaches nothing, forget all and start afresh.
        gamma = where(teaches, ys / where(teaches, dot(y, y), 1.0), state.gamma)
        pairs = ((s, y, 1 / where(teaches, ys, np.inf)), *state.pairs)
        if isinstance(self.memory, int) and everywhere(teaches):
            pairs = pairs[: self.memory]
        else:  # A pair with ρ = 0 has no effect, so each ball can forget its own.
            aged = enumerate(pairs[: int(np.max(self.memory))])
            pairs = tuple((s, y, rho * teaches * (age < self.memory)) for age, (s, y, rho) in aged)
        d = -two_loops(pairs, gamma, g)
        alpha = step_length(self, land, p, g, d, unit_guess(d) if k == 1 else 1.0)
        return p + alpha * d, Pairs(pairs, gamma, d, g, alpha)
