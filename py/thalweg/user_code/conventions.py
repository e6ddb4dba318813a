"""Ways in which libraries and books write a method differently, none of them a mistake."""

from collections.abc import Iterator
from typing import Any

from thalweg.basics.arrays import Array
from thalweg.basics.function import Function
from thalweg.optimizers.protocol import controls_of
from thalweg.optimizers.traits import traits_of
from thalweg.user_code.slips import EPS_INSIDE, Agreement, Slip


def _eta_outside(method: Any, land: Function, p: Array, state: Any) -> tuple[Array, Any]:
    ahead = p - method.lr * method.beta * state.v if traits_of(method).looks_ahead else p
    b = method.beta * state.v + land.grad(ahead)
    return p - method.lr * b, state._replace(v=b)


def _at_look_ahead(method: Any, land: Function, p: Array, state: Any) -> tuple[Array, Any]:
    g = land.grad(p)
    b = method.beta * state.v + g
    return p - method.lr * (g + method.beta * b), state._replace(v=b)


ETA_OUTSIDE = Slip(
    "placing",
    "PyTorch’s placing of η, outside the velocity: b ← βb + g, and the step is −ηb",
    rule=_eta_outside,
    agreement=Agreement(steady=True),
)
_AVERAGE = Slip(
    "average",
    "its momentum as an average, which weighs the gradient by 1 − β",
    {"lr": lambda method, lr: lr * (1 - method.beta)},
    agreement=Agreement(theirs=lambda method: {"lr": method.lr * (1 - method.beta)}),
)
_LOOK_AHEAD = Slip(
    "placing",
    "PyTorch’s and optax’s form, whose position is the look-ahead point p + βv",
    rule=_at_look_ahead,
    agreement=Agreement(both={"beta": 0.0}),
)
_OPTAX_EPS = Slip(
    "eps",
    "optax’s eps inside the root, √(s + eps), where PyTorch has √s + eps",
    EPS_INSIDE,
    agreement=Agreement(both={"eps": 0.0}),
)


def conventions_of(method: type, *, steady: bool) -> Iterator[Slip]:
    """Yield the conventions that change a method's path.

    If the settings are `steady`, it makes no difference whether η is inside the velocity.
    """
    traits = traits_of(method)
    if traits.velocity:
        yield _AVERAGE
        yield from [ETA_OUTSIDE] * (not steady)
    if traits.looks_ahead:
        yield _LOOK_AHEAD
    # Adam's eps is outside the root in optax too, so there it is a slip.
    if "eps" in controls_of(method) and not traits.corrects_bias:
        yield _OPTAX_EPS
