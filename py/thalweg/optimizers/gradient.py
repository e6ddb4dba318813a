"""Gradient descent, and the methods that add momentum or variance reduction to it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from thalweg.optimizers.kit import (
    Array,
    Function,
    NoState,
    Optimizer,
    Real,
    momentum,
    step_size,
)
from thalweg.optimizers.recurrences import GRADIENT_DESCENT, HEAVY_BALL, NESTEROV
from thalweg.optimizers.traits import Hint, Traits, Trouble, Twin


@dataclass(frozen=True)
class GradientDescent(Optimizer):
    """Step against the gradient g, by the step size η (lr) times g (Cauchy, 1847)."""

    title = "Gradient descent"
    rule = r"p \gets p - \eta\, g(p)"
    traits = Traits(core=True, theory=GRADIENT_DESCENT, twin=Twin("SGD"))

    lr: Real = step_size()

    def step(self, land: Function, p: Array, state: NoState, k: int) -> tuple[Array, NoState]:
        return p - self.lr * land.grad(p), state


class Velocity(NamedTuple):
    v: Array
    """The last step, as a vector."""


@dataclass(frozen=True)
class Momentum(Optimizer):
    """The heavy-ball method: a gradient step plus β times the last step (Polyak, 1964).

    PyTorch keeps η outside the velocity, so the two agree only while η is constant.
    """

    title = "Momentum"
    rule = r"v \gets \beta v - \eta\, g(p); p \gets p + v"
    alias = ("beta", "Gradient descent")
    traits = Traits(
        core=True,
        theory=HEAVY_BALL,
        velocity=True,
        twin=Twin("SGD", lambda lr, beta: {"lr": lr, "momentum": beta}),
    )

    lr: Real = step_size()
    beta: Real = momentum()

    def init(self, p: Array) -> Velocity:
        return Velocity(v=np.zeros_like(p))

    def step(self, land: Function, p: Array, state: Velocity, k: int) -> tuple[Array, Velocity]:
        v = self.beta * state.v - self.lr * land.grad(p)
        return p + v, Velocity(v)


def _looked_too_far(trouble: Trouble) -> Hint | None:
    reason = "It looks ahead for the gradient, and looked where there is none."
    ahead = trouble.p + trouble.optimizer.beta * trouble.state.v
    is_cause = trouble.diagnosis == "no_step" and not np.isfinite(trouble.problem.grad(ahead)).all()
    return Hint(reason) if is_cause else None


@dataclass(frozen=True)
class Nesterov(Optimizer):
    """Momentum that takes the gradient at the look-ahead point p + βv (Nesterov, 1983).

    PyTorch and optax store that look-ahead point as their parameter, in place of p.
    """

    title = "Nesterov"
    rule = r"v \gets \beta v - \eta\, g(p + \beta v); p \gets p + v"
    traits = Traits(
        core=True,
        theory=NESTEROV,
        velocity=True,
        looks_ahead=True,
        hint=_looked_too_far,
        twin=Twin("SGD", lambda lr, beta: {"lr": lr, "momentum": beta, "nesterov": beta > 0}),
    )

    lr: Real = step_size(0.5)
    beta: Real = momentum()

    def init(self, p: Array) -> Velocity:
        return Velocity(v=np.zeros_like(p))

    def step(self, land: Function, p: Array, state: Velocity, k: int) -> tuple[Array, Velocity]:
        coast = self.beta * state.v
        v = coast - self.lr * land.grad(p + coast)
        return p + v, Velocity(v)


class Snapshot(NamedTuple):
    q: Array
    """The position at the start of the epoch."""
    g: Array
    """The gradient at q, on all the rows."""


@dataclass(frozen=True)
class SVRG(Optimizer):
    """Stochastic variance-reduced gradient (Johnson and Zhang, 2013).

    Once an epoch, it takes the full gradient at a snapshot q. Each step corrects that by the
    difference of one mini-batch's gradients at p and at q, whose noise fades as the two draw
    together. An L1 penalty is handled by soft thresholding (Xiao and Zhang, 2014).
    """

    title = "SVRG"
    rule = r"p \gets p - \eta\,(g_B(p) - g_B(q) + g(q)); q \gets p \text{ each epoch}"
    traits = Traits(
        suits=lambda land: land.rows > 0,
        at_a_kink="needs a batch’s gradient to change smoothly",
        takes_l1=True,
        for_batches="SVRG subtracts the same batch’s gradient at a snapshot, so the noise fades.",
    )

    lr: Real = step_size(0.25)

    def init(self, p: Array) -> Snapshot:
        return Snapshot(q=p, g=np.zeros_like(p))

    def step(self, land: Function, p: Array, state: Snapshot, k: int) -> tuple[Array, Snapshot]:
        q, g = Snapshot(p, land.full_grad(p)) if (k - 1) % land.epoch == 0 else state
        estimate = land.smooth_grad(p) - land.grad(q) + g
        return land.prox(p - self.lr * estimate, self.lr), Snapshot(q, g)
