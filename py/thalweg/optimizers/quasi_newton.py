"""Quasi-Newton methods, which estimate the inverse Hessian from changes in the gradient."""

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
    """B, the estimate of the inverse Hessian."""
    d: Array
    """The last search direction."""
    g: Array
    """The gradient at the start of the last step."""
    alpha: Real
    f: Real
    """The value of f at the start of the last step."""


@dataclass(frozen=True)
class BFGS(LineSearchMethod):
    """Newton's method with an estimate B in place of the inverse Hessian.

    Broyden, Fletcher, Goldfarb and Shanno, 1970. With s the last step and y the change of the
    gradient over it, B is updated so that it meets the secant equation By = s.
    """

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
        # Skip the update (ρ = 0) unless yᵀs > 0, which keeps B positive definite.
        ys, By = dot(y, s), times(B, y)
        rho = 1 / where(ys > 1e-150, ys, np.inf)
        sBy = outer(s, By)
        B = B - rho * (sBy + sBy.swapaxes(0, 1)) + outer(rho * (1 + rho * dot(y, By)) * s, s)
        d = -times(B, g)
        slope = dot(g, d)
        # A Wolfe search needs a descent direction. If rounding has spoiled B, reset it to I.
        if self.search == "wolfe" and not everywhere(slope < 0):
            B = np.where(slope < 0, B, identity(p))
            d = -times(B, g)
            slope = dot(g, d)
        # First try the α that repeats the last decrease of f, up to 1 (Nocedal and Wright, 3.60).
        guess = unit_guess(d) if k == 1 else same_fall(2.02 * (f - state.f), slope, d)
        alpha = step_length(self, land, p, g, d, where(guess > 1, 1.0, guess))
        return p + alpha * d, Secant(B, d, g, alpha, f)


class Pairs(NamedTuple):
    pairs: tuple[tuple[Array, Array, Real], ...]
    """The last steps s, newest first, each with its change of gradient y and ρ = 1/yᵀs."""
    gamma: Real
    """γ = sᵀy/yᵀy. The estimate of the inverse Hessian is built up from γI."""
    d: Array
    """The last search direction."""
    g: Array
    """The gradient at the start of the last step."""
    alpha: Real


def two_loops(pairs: tuple[tuple[Array, Array, Real], ...], gamma: Real, q: Array) -> Array:
    """Return Bq by the two-loop recursion, where B is γI after a BFGS update by each pair."""
    coefficients = []
    for s, y, rho in pairs:
        coefficients.append(rho * dot(s, q))
        q = q - coefficients[-1] * y
    q = gamma * q
    for s, y, rho in reversed(pairs):
        q = q + (coefficients.pop() - rho * dot(y, q)) * s
    return q


@dataclass(frozen=True)
class LBFGS(LineSearchMethod):
    """Limited-memory BFGS: store the last m steps in place of the matrix B (Nocedal, 1980)."""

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
        usable = ys > 1e-150  # Unless yᵀs > 0, discard all the pairs and restart.
        gamma = where(usable, ys / where(usable, dot(y, y), 1.0), state.gamma)
        pairs = ((s, y, 1 / where(usable, ys, np.inf)), *state.pairs)
        if isinstance(self.memory, int) and everywhere(usable):
            pairs = pairs[: self.memory]
        else:  # Discard a pair by setting its ρ to 0, which works for each ball of a sweep apart.
            aged = enumerate(pairs[: int(np.max(self.memory))])
            pairs = tuple((s, y, rho * usable * (age < self.memory)) for age, (s, y, rho) in aged)
        d = -two_loops(pairs, gamma, g)
        alpha = step_length(self, land, p, g, d, unit_guess(d) if k == 1 else 1.0)
        return p + alpha * d, Pairs(pairs, gamma, d, g, alpha)
