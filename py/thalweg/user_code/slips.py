"""Common mistakes ("slips") in writing an optimizer, modelled as changes to a built-in one.

A slip replaces a setting, the gradient, the state or the step, so no rule is written again.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.function import Function
from thalweg.engine.oracle import Oracle
from thalweg.engine.scheduler import Scheduler
from thalweg.optimizers.protocol import Optimizer, retuned
from thalweg.optimizers.traits import traits_of

Substitute = Callable[[Any, float], object]
"""A function from a method and a setting's value to the object that replaces that value."""


class _WrongPower(float):
    """A β that behaves as a float, except that β ** k calls `power`."""

    power: Callable[[int], float]

    def __pow__(self, k: Any, _modulus: None = None) -> Any:
        return self.power(k)


def _with_wrong_power(
    power: Callable[[Any, float, int], float], *betas: str
) -> dict[str, Substitute]:
    """Replace βᵏ in the bias corrections by a function of the method, β and k."""

    def substitute(method: Any, beta: float) -> float:
        altered = _WrongPower(beta)
        altered.power = lambda k: power(method, beta, k)
        return altered

    return dict.fromkeys(betas, substitute)


class _InsideRoot:
    """An eps that turns √s + eps into √(s + eps)."""

    __array_ufunc__ = None  # so that NumPy leaves the sum to __radd__

    def __init__(self, eps: float) -> None:
        self._eps = eps

    def __radd__(self, root: Array) -> Array:
        return np.sqrt(root * root + self._eps)


EPS_INSIDE: Mapping[str, Substitute] = {"eps": lambda _, eps: _InsideRoot(eps)}


@dataclass(frozen=True)
class Agreement:
    """The settings under which a convention should give the built-in method's path."""

    theirs: Callable[[Any], Mapping[str, float]] = lambda _: {}
    """A function from the visitor's settings to those that only the built-in method must change."""
    both: Mapping[str, float] = field(default_factory=dict)
    """The settings that both methods must take."""
    steady: bool = False
    """Whether no setting may change during the run."""


@dataclass(frozen=True)
class Slip:
    """A mistake or, with an `agreement`, a convention. Two of one kind exclude each other."""

    kind: str
    text: str
    settings: Mapping[str, Substitute] = field(default_factory=dict)
    sign: float = 1.0
    point: Callable[[Any, Array, Any], Array] | None = None
    """(method, position, state) ↦ the wrong point at which the gradient is taken."""
    kept: Callable[[Any, Any, int], Any] | None = None
    """(method, correct state, k) ↦ the wrong state that is kept for the next step."""
    rule: Callable[[Any, Function, Array, Any], tuple[Array, Any]] | None = None
    """(method, landscape, position, state) ↦ a step that replaces the method's own."""
    agreement: Agreement | None = None


def _corrected(method: Any, state: Any, k: int) -> Any:
    m, s = state
    return state._make([m / (1 - float(method.beta1) ** k), s / (1 - float(method.beta2) ** k)])


def _bias_slips() -> Iterator[Slip]:
    powers: dict[str, Callable[[Any, float, int], float]] = {
        "a missing bias correction of {what}": lambda _, _beta, _k: 0.0,
        "the power k left out of the correction of {what}": lambda _, beta, _k: beta,
        "k + 1 for k, which counts from 1, in the correction of {what}": (
            lambda _, beta, k: beta ** (k + 1)
        ),
        "the other β in the correction of {what}": (
            lambda method, beta, k: (method.beta1 + method.beta2 - beta) ** k
        ),
    }
    averages = {
        "both averages": ("beta1", "beta2"),
        "the first moment, which needs 1 − β₁ᵏ": ("beta1",),
        "the second moment, which needs 1 − β₂ᵏ": ("beta2",),
    }
    for (text, power), (what, betas) in itertools.product(powers.items(), averages.items()):
        yield Slip("bias", text.format(what=what), _with_wrong_power(power, *betas))
    yield Slip("bias", "the corrected averages kept as the state", kept=_corrected)


def slips_of(method: type[Optimizer]) -> Iterator[Slip]:
    """List the slips that people make in writing a method."""
    traits = traits_of(method)
    yield Slip("sign", "the wrong sign on the gradient", sign=-1)
    if traits.corrects_bias:
        text = "eps inside the root, √(s + eps) for √s + eps, which optax calls eps_root"
        yield Slip("eps", text, EPS_INSIDE)
        yield from _bias_slips()
    if traits.velocity:
        right = "p + βv" if traits.looks_ahead else "p"
        points: dict[str, Callable[[Any, Array, Any], Array]] = {
            "p": lambda _, p, __: p,
            "p + βv": lambda m, p, state: p + m.beta * state.v,
            "p − βv": lambda m, p, state: p - m.beta * state.v,
            "p + v": lambda _, p, state: p + state.v,
        }
        for name, point in points.items():
            if name != right:
                text = f"the gradient at the wrong point, {name} instead of {right}"
                yield Slip("point", text, point=point)


class _WrongGradient(Oracle):
    """An oracle whose gradient has another sign, or belongs to another point."""

    def __init__(self, land: Function, sign: float, point: Array | None) -> None:
        super().__init__(land)
        self._sign, self._point = sign, point

    def grad(self, p: Array) -> Array:
        return self._sign * super().grad(p if self._point is None else self._point)


@dataclass(frozen=True)
class Slipped(Optimizer):
    """A built-in method with some slips applied."""

    scheduler: Scheduler
    slips: tuple[Slip, ...]

    def __post_init__(self) -> None:
        """It has no settings of its own to check."""

    def init(self, p: Array) -> Any:
        return self.scheduler.optimizer.init(p)

    def step(self, land: Function, p: Array, state: Any, k: int) -> tuple[Array, Any]:
        method = self.scheduler.at(k)
        for slip in self.slips:
            land = _WrongGradient(land, slip.sign, slip.point and slip.point(method, p, state))
            altered = {
                n: substitute(method, getattr(method, n)) for n, substitute in slip.settings.items()
            }
            method = retuned(method, altered)
        rule = next((slip.rule for slip in self.slips if slip.rule), None)
        p, state = rule(method, land, p, state) if rule else method.step(land, p, state, k)
        for slip in self.slips:
            state = slip.kept(method, state, k) if slip.kept else state
        return p, state
