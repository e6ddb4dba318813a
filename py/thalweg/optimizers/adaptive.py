"""Adaptive methods, which rescale each coordinate's step by the history of its gradient."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from thalweg.optimizers.kit import (
    Array,
    Function,
    Optimizer,
    Real,
    guard,
    memory,
    momentum,
    stride,
    weight_decay,
)
from thalweg.optimizers.traits import Hint, Limitation, Traits, Trouble, Twin

_BOUNDS_ONLY = Limitation(
    "scales each coordinate on its own, so it takes bounds only: on a slanted or round boundary "
    "its projected step stops at a point that is no {minimum}",
    takes_bounds=True,
)


def _hint(trouble: Trouble) -> Hint | None:
    if trouble.diagnosis == "no_step" and trouble.optimizer.eps == 0:
        reason = "It divides by the slope’s recent size, and with eps = 0 nothing guards against 0."
        return Hint(reason, "Set eps to 10⁻⁸", {"eps": 1e-8})
    if trouble.diagnosis in {"bouncing", "cycle", "passed_by"}:
        return Hint(
            "This method divides each slope by its recent size, so its steps need not shrink as "
            "the ground levels out."
        )
    return None


_adaptive = partial(
    Traits,
    constraints=_BOUNDS_ONLY,
    summary="This method divides each slope by its recent size, so η sets the length of a step "
    "more than the steepness does.",
    hint=_hint,
    no_theory="This method divides each step by the gradient’s recent size, so its error follows "
    "no linear law. There is no rate or step-size limit to predict.",
)


def _betas(beta1: float, beta2: float, **rest: float) -> dict[str, object]:
    """Convert Adam's settings to torch.optim's arguments, which pair the two βs."""
    return {**rest, "betas": (beta1, beta2)}


class MeanSquare(NamedTuple):
    s: Array
    """The running average of the squared gradient, for each coordinate."""


@dataclass(frozen=True)
class RMSprop(Optimizer):
    """Divide each coordinate of the gradient by its recent root mean square.

    Tieleman and Hinton, 2012. As in PyTorch, eps is outside the square root. optax puts it inside
    by default.
    """

    title = "RMSprop"
    rule = r"s \gets d\, s + (1 - d)\, g^2; p \gets p - \eta\, g / (\sqrt{s} + \text{eps})"
    traits = _adaptive(
        core=True,
        twin=Twin("RMSprop", lambda lr, decay, eps: {"lr": lr, "alpha": decay, "eps": eps}),
    )

    lr: Real = stride(0.004)
    decay: Real = memory("decay", "d", 0.99)
    eps: Real = guard()

    def init(self, p: Array) -> MeanSquare:
        return MeanSquare(s=np.zeros_like(p))

    def step(self, land: Function, p: Array, state: MeanSquare, k: int) -> tuple[Array, MeanSquare]:
        g = land.grad(p)
        s = self.decay * state.s + (1 - self.decay) * g * g
        return p - self.lr * g / (np.sqrt(s) + self.eps), MeanSquare(s)


class Moments(NamedTuple):
    m: Array
    """The running average of the gradient: its first moment."""
    s: Array
    """The running average of the squared gradient: its second moment."""


@dataclass(frozen=True)
class Adam(Optimizer):
    """RMSprop on a running average of the gradient (Kingma and Ba, 2015), as in PyTorch.

    Both averages start at zero, which makes them too small at first. Dividing each by 1 − βᵏ
    corrects that bias.
    """

    title = "Adam"
    rule = (
        r"m \gets \beta_1 m + (1 - \beta_1)\, g;"
        r"s \gets \beta_2 s + (1 - \beta_2)\, g^2;"
        r"p \gets p - \eta\, \dfrac{m / (1 - \beta_1^k)}{\sqrt{s / (1 - \beta_2^k)} + \text{eps}}"
    )
    traits = _adaptive(core=True, corrects_bias=True, twin=Twin("Adam", _betas))

    lr: Real = stride(0.04)
    beta1: Real = momentum("β₁", 0.9)
    beta2: Real = memory("decay", "β₂", 0.999)
    eps: Real = guard()

    def init(self, p: Array) -> Moments:
        return Moments(m=np.zeros_like(p), s=np.zeros_like(p))

    def step(self, land: Function, p: Array, state: Moments, k: int) -> tuple[Array, Moments]:
        g = land.grad(p)
        m = self.beta1 * state.m + (1 - self.beta1) * g
        s = self.beta2 * state.s + (1 - self.beta2) * g * g
        m_hat = m / (1 - self.beta1**k)
        s_hat = s / (1 - self.beta2**k)
        return p - self.lr * m_hat / (np.sqrt(s_hat) + self.eps), Moments(m, s)


class Squares(NamedTuple):
    s: Array
    """The sum of all squared gradients so far, for each coordinate."""


@dataclass(frozen=True)
class AdaGrad(Optimizer):
    """Divide each coordinate of the gradient by the root of the sum of its squares so far.

    Duchi et al., 2011, as in PyTorch. The sum only grows, so the effective step size only shrinks.
    """

    title = "AdaGrad"
    rule = r"s \gets s + g^2; p \gets p - \eta\, g / (\sqrt{s} + \text{eps})"
    traits = _adaptive(twin=Twin("Adagrad"))

    lr: Real = stride(0.2)
    eps: Real = guard(1e-10)

    def init(self, p: Array) -> Squares:
        return Squares(s=np.zeros_like(p))

    def step(self, land: Function, p: Array, state: Squares, k: int) -> tuple[Array, Squares]:
        g = land.grad(p)
        s = state.s + g * g
        return p - self.lr * g / (np.sqrt(s) + self.eps), Squares(s)


@dataclass(frozen=True)
class AdamW(Optimizer):
    """Adam with decoupled weight decay (Loshchilov and Hutter, 2019), as in PyTorch.

    The decay pulls p towards the origin, so the ball stops a little short of a minimum elsewhere.
    """

    title = "AdamW"
    rule = (
        r"m \gets \beta_1 m + (1 - \beta_1)\, g;"
        r"s \gets \beta_2 s + (1 - \beta_2)\, g^2;"
        r"p \gets (1 - \eta w)\, p"
        r" - \eta\, \dfrac{m / (1 - \beta_1^k)}{\sqrt{s / (1 - \beta_2^k)} + \text{eps}}"
    )
    traits = _adaptive(corrects_bias=True, twin=Twin("AdamW", _betas))

    lr: Real = stride(0.04)
    beta1: Real = momentum("β₁", 0.9)
    beta2: Real = memory("decay", "β₂", 0.999)
    eps: Real = guard()
    weight_decay: Real = weight_decay(0.01)

    def init(self, p: Array) -> Moments:
        return Moments(m=np.zeros_like(p), s=np.zeros_like(p))

    def step(self, land: Function, p: Array, state: Moments, k: int) -> tuple[Array, Moments]:
        g = land.grad(p)
        m = self.beta1 * state.m + (1 - self.beta1) * g
        s = self.beta2 * state.s + (1 - self.beta2) * g * g
        move = m / (1 - self.beta1**k) / (np.sqrt(s / (1 - self.beta2**k)) + self.eps)
        return p - self.lr * (move + self.weight_decay * p), Moments(m, s)


class Average(NamedTuple):
    m: Array
    """The running average of the gradient."""


@dataclass(frozen=True)
class Lion(Optimizer):
    """Move each coordinate by exactly η, against the sign of its averaged gradient.

    Chen et al., 2023. Any weight decay is added to that move.
    """

    title = "Lion"
    rule = (
        r"p \gets (1 - \eta w)\, p - \eta \operatorname{sign}(\beta_1 m + (1 - \beta_1)\, g);"
        r"m \gets \beta_2 m + (1 - \beta_2)\, g"
    )
    traits = Traits(
        constraints=_BOUNDS_ONLY,
        summary="Lion uses only the sign of each slope, so its steps do not follow the steepness.",
    )

    lr: Real = stride(0.002)
    beta1: Real = momentum("β₁", 0.9)
    beta2: Real = memory("decay", "β₂", 0.99)
    weight_decay: Real = weight_decay(0.0)

    def init(self, p: Array) -> Average:
        return Average(m=np.zeros_like(p))

    def step(self, land: Function, p: Array, state: Average, k: int) -> tuple[Array, Average]:
        g = land.grad(p)
        move = np.sign(self.beta1 * state.m + (1 - self.beta1) * g)
        m = self.beta2 * state.m + (1 - self.beta2) * g
        return p - self.lr * (move + self.weight_decay * p), Average(m)


def orthogonalized(u: Array) -> Array:
    """Return a stack of matrices with their singular values moved close to 1.

    This takes five Newton-Schulz iterations, which need only matrix products.
    """
    if u.shape[1] > u.shape[2]:
        return orthogonalized(u.swapaxes(1, 2)).swapaxes(1, 2)
    x = u / np.maximum(np.linalg.norm(u.astype(float), axis=(1, 2), keepdims=True), 1e-7)
    for _ in range(5):
        a = x @ x.swapaxes(1, 2)
        x = 3.4445 * x + (-4.775 * a + 2.0315 * a @ a) @ x
    return np.asarray(x)


def _has_matrices(land: Any) -> bool:
    return any(len(shape) == 2 for shape in land.shapes)


_NO_MATRICES = "steps on matrices, so it needs a network, or a function whose start holds one"


class Averages(NamedTuple):
    b: Array
    """Muon's momentum, which the matrices use."""
    m: Array
    """Adam's first moment, which all other parameters use."""
    s: Array
    """Adam's second moment."""


@dataclass(frozen=True)
class Muon(Optimizer):
    """Momentum whose step is orthogonalized for each weight matrix (Jordan et al., 2024).

    A matrix then moves about equally far along each singular direction of its momentum. Other
    parameters, such as biases, take Adam's step. The matrices follow PyTorch's Muon, with no weight
    decay and in float64.
    """

    title = "Muon"
    rule = (
        r"B \gets \beta B + (1 - \beta)\, G;"
        r"X \gets \operatorname{orth}(\beta B + (1 - \beta)\, G);"
        r"W \gets W - \eta \sqrt{\max(1, \text{rows} / \text{columns})}\, X"
    )
    traits = Traits(
        suits=_has_matrices,
        refuses=lambda land: "" if _has_matrices(land) else _NO_MATRICES,
        constraints=Limitation(
            "turns each matrix’s step, so on a boundary it stops at a point that is no {minimum}"
        ),
        summary="Muon evens out the singular values of each matrix’s step, so η sets the length "
        "of a step, and the steepness does not.",
        twin=Twin("Muon", lambda lr, beta: {"lr": lr, "momentum": beta}),
    )

    lr: Real = stride(0.04)
    beta: Real = momentum("β", 0.95)

    def init(self, p: Array) -> Averages:
        return Averages(b=np.zeros_like(p), m=np.zeros_like(p), s=np.zeros_like(p))

    def step(self, land: Function, p: Array, state: Averages, k: int) -> tuple[Array, Averages]:
        g = land.grad(p)
        # Adam's step for every parameter. The loop below replaces it for those in matrices.
        m, s = 0.9 * state.m + 0.1 * g, 0.999 * state.s + 0.001 * g * g
        move = m / (1 - 0.9**k) / (np.sqrt(s / (1 - 0.999**k)) + 1e-8)
        b = self.beta * state.b + (1 - self.beta) * g
        u, first = self.beta * b + (1 - self.beta) * g, 0
        for shape in land.shapes:
            part = slice(first, first + math.prod(shape))
            if len(shape) == 2:
                x = orthogonalized(u[part].T.reshape(-1, *shape))  # One matrix for each ball.
                move[part] = max(1, shape[0] / shape[1]) ** 0.5 * x.reshape(u[part].T.shape).T
            first = part.stop
        return p - self.lr * move, Averages(b, m, s)
