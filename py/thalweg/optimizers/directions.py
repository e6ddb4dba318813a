"""Line-search methods whose direction is built from gradients alone."""

from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from thalweg.optimizers.geometry import searching
from thalweg.optimizers.kit import (
    Array,
    Choice,
    Function,
    LineSearchMethod,
    Real,
    curvature_condition,
    dot,
    line_search,
    same_fall,
    setting,
    step_length,
    unit_guess,
    where,
)
from thalweg.optimizers.line_search import SEARCHES_FREELY
from thalweg.optimizers.traits import Traits


class Searched(NamedTuple):
    d: Array
    """The last search direction."""
    alpha: Real
    """The step length α that the search accepted."""
    slope: Real
    """The directional derivative gᵀd at the start of that search."""


@dataclass(frozen=True)
class SteepestDescent(LineSearchMethod):
    """Move along the negative gradient, by a step length that a line search chooses."""

    title = "Steepest descent"
    rule = r"\alpha \gets \text{line search along } {-g(p)}; p \gets p - \alpha\, g(p)"
    traits = Traits(
        constraints=SEARCHES_FREELY,
        at_a_kink="stops wherever f rises along the line that it searches",
        patience=1,
        summary="Each step goes straight {downhill}, as far as a line search decides.",
        geometry=searching.steepest,
    )

    search: str = line_search("exact", "backtracking", "wolfe")

    def init(self, p: Array) -> Searched:
        return Searched(d=0 * p, alpha=0 * p[0], slope=0 * p[0])

    def step(self, land: Function, p: Array, state: Searched, k: int) -> tuple[Array, Searched]:
        g = land.grad(p)
        d, slope = -g, -dot(g, g)
        alpha = step_length(self, land, p, g, d, same_fall(state.alpha * state.slope, slope, d))
        return p + alpha * d, Searched(d, alpha, slope)


class Conjugate(NamedTuple):
    d: Array
    """The last search direction."""
    g: Array
    """The gradient at the start of the last step."""
    beta: Real
    alpha: Real


@dataclass(frozen=True)
class ConjugateGradient(LineSearchMethod):
    """Search along the negative gradient plus β times the last direction.

    β is chosen so that a search does not undo the one before it. With exact searches, a quadratic
    in n variables is minimized in at most n steps (Hestenes and Stiefel, 1952).
    """

    title = "Conjugate gradient"
    rule = (
        r"\beta \gets \max(0,\ g^\top (g - g_{\text{last}}) / \|g_{\text{last}}\|^2);"
        r"d \gets -g + \beta d, \quad p \gets p + \alpha d"
    )
    columns = {"beta": "share β", "alpha": "step length α"}
    traits = Traits(
        constraints=SEARCHES_FREELY,
        at_a_kink="stops wherever f rises along the line that it searches",
        patience=2,
        summary="Each direction keeps a share of the last, so as not to undo the last search. With "
        "exact searches, a quadratic in n variables takes at most n steps, but for rounding.",
        geometry=searching.conjugate,
    )

    search: str = line_search("wolfe", "exact", "backtracking")
    formula: str = setting(
        Choice("β by", {"polak-ribiere": "Polak-Ribière", "fletcher-reeves": "Fletcher-Reeves"}),
        "polak-ribiere",
    )
    _: KW_ONLY
    c2: Real = curvature_condition(0.1)

    def init(self, p: Array) -> Conjugate:
        return Conjugate(d=0 * p, g=0 * p, beta=0 * p[0], alpha=0 * p[0])

    def step(self, land: Function, p: Array, state: Conjugate, k: int) -> tuple[Array, Conjugate]:
        g, last = land.grad(p), dot(state.g, state.g)
        numerator = dot(g, g - state.g) if self.formula == "polak-ribiere" else dot(g, g)
        beta = np.maximum(0, numerator / where(last > 0, last, np.inf))
        # Restart with β = 0 if d would point uphill, or if the last search made no progress.
        beta = where((dot(g, -g + beta * state.d) < 0) & (state.alpha > 0), beta, 0 * beta)
        d = -g + beta * state.d
        guess = same_fall(state.alpha * dot(state.g, state.d), dot(g, d), d)
        alpha = step_length(self, land, p, g, d, guess)
        return p + alpha * d, Conjugate(d, g, beta, alpha)


@dataclass(frozen=True)
class CoordinateDescent(LineSearchMethod):
    """Minimize over one variable at a time, in turn. On a quadratic this is Gauss-Seidel.

    With an L1 penalty it first tries setting the variable to 0, where the penalty has its kink. So
    it finds the lasso's exact zeros.
    """

    title = "Coordinate descent"
    rule = r"i \gets \text{the next variable}; p_i \gets p_i - \alpha\, g_i(p)"
    traits = Traits(
        constraints=SEARCHES_FREELY,
        at_a_kink="stops wherever f rises along the line that it searches",
        takes_l1=True,
        patience_per_variable=1,
        summary="Each step changes one variable and holds the rest. Where the best value of one "
        "depends on another, the path is a staircase.",
        geometry=searching.one_coordinate,
    )

    search: str = line_search("exact", "backtracking", "wolfe")

    def init(self, p: Array) -> Searched:
        return Searched(d=0 * p, alpha=0 * p[0], slope=0 * p[0])

    def step(self, land: Function, p: Array, state: Searched, k: int) -> tuple[Array, Searched]:
        i = (k - 1) % len(p)
        q = _try_zero(land, p, i) if land.l1 is not None and land.l1[i] else p
        g, d = land.least_grad(q), np.zeros_like(p)
        d[i] = -g[i]
        alpha = step_length(self, land, q, g, d, unit_guess(d))
        return q + alpha * d, Searched(d, alpha, dot(g, d))


def _try_zero(land: Function, p: Array, i: int) -> Array:
    """Return p with variable i set to 0 if f falls all the way there, and otherwise p."""
    q = p.copy()
    q[i] = 0.0
    falls = (land.grad(q) + land.penalty_grad(p))[i] * p[i] > 0
    return np.where(falls & (land.f(q) <= land.f(p) + 1e-12 * np.abs(land.f(p))), q, p)
