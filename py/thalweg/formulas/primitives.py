"""The elementary operations: each for one float, for arrays, and with its derivative."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Primitive(NamedTuple):
    """An operation on one or two numbers."""

    on_floats: Callable[..., Any]
    """May raise where `on_arrays` gives NaN or infinity."""
    on_arrays: Callable[..., Any]
    partials: Callable[..., Any]
    """(result, *arguments), all as terms ↦ the partial derivative for each argument."""


def _sign(u: float) -> float:
    return 1.0 if u > 0 else -1.0 if u < 0 else u


def _sigmoid(u: Any, exp: Callable[[Any], Any] = math.exp) -> Any:
    return 1 / (1 + exp(-u))


def _larger(u: float, v: float) -> float:
    return u if u >= v else v if v > u else math.nan


def _smaller(u: float, v: float) -> float:
    return u if u <= v else v if v < u else math.nan


def _log_add_exp(u: float, v: float) -> float:
    return _larger(u, v) + math.log1p(math.exp(-abs(u - v)))


def _unless_negative(u: Any) -> Any:
    return np.where(u < 0, np.nan, u)


def _partials_of_max(lead: Any) -> tuple[Any, Any]:
    """Return the partials of max: 1 for the larger argument, 0 for the other, and ½ in a tie."""
    return 0.5 + 0.5 * lead.then("sign"), 0.5 - 0.5 * lead.then("sign")


def _square(u: Any) -> Any:
    return u * u


def _sqrt_one_minus_square(u: Any) -> Any:
    return ((1 - u) * (1 + u)).then("sqrt")


def _named(name: str, partials: Callable[..., Any]) -> Primitive:
    return Primitive(getattr(math, name), getattr(np, name), partials)


def _arithmetic(function: Callable[..., Any], partials: Callable[..., Any]) -> Primitive:
    return Primitive(function, function, partials)


PRIMITIVES: dict[str, Primitive] = {
    "add": _arithmetic(operator.add, lambda f, u, v: (1, 1)),
    "sub": _arithmetic(operator.sub, lambda f, u, v: (1, -1)),
    "mul": _arithmetic(operator.mul, lambda f, u, v: (v, u)),
    # A product made by the chain rule, in which 0 · ∞ is 0 and not NaN.
    "chain": _arithmetic(operator.mul, lambda f, u, v: (v, u)),
    "div": Primitive(operator.truediv, np.divide, lambda f, u, v: (1 / v, -(f / v))),
    "neg": _arithmetic(operator.neg, lambda f, u: -1),
    "square": _arithmetic(_square, lambda f, u: 2 * u),
    "pow": Primitive(
        math.pow, np.power, lambda f, u, v: (v * u.then("pow", v - 1), f * u.then("log"))
    ),
    "sqrt": _named("sqrt", lambda f, u: 0.5 / f),
    "cbrt": _named("cbrt", lambda f, u: 1 / (3 * f.then("square"))),
    "unless_negative": Primitive(
        lambda u: u if u >= 0 else math.nan, _unless_negative, lambda f, u: 1
    ),
    "exp": _named("exp", lambda f, u: f),
    "expm1": _named("expm1", lambda f, u: u.then("exp")),
    "log": _named("log", lambda f, u: 1 / u),
    "log1p": _named("log1p", lambda f, u: 1 / (1 + u)),
    "sin": _named("sin", lambda f, u: u.then("cos")),
    "cos": _named("cos", lambda f, u: -u.then("sin")),
    "tan": _named("tan", lambda f, u: 1 + f.then("square")),
    "asin": _named("asin", lambda f, u: 1 / _sqrt_one_minus_square(u)),
    "acos": _named("acos", lambda f, u: -1 / _sqrt_one_minus_square(u)),
    "atan": _named("atan", lambda f, u: 1 / (1 + u.then("square"))),
    "atan2": _named("atan2", lambda f, u, v: (v / (u * u + v * v), -u / (u * u + v * v))),
    "sinh": _named("sinh", lambda f, u: u.then("cosh")),
    "cosh": _named("cosh", lambda f, u: u.then("sinh")),
    # 1 − tanh² would round to zero from u = 19 on.
    "tanh": _named("tanh", lambda f, u: 4 * (2 * u).then("sigmoid") * (-2 * u).then("sigmoid")),
    "asinh": _named("asinh", lambda f, u: 1 / (1 + u.then("square")).then("sqrt")),
    "acosh": _named("acosh", lambda f, u: 1 / ((u - 1) * (u + 1)).then("sqrt")),
    "atanh": _named("atanh", lambda f, u: 1 / ((1 - u) * (1 + u))),
    "sigmoid": Primitive(
        _sigmoid, lambda u: _sigmoid(u, np.exp), lambda f, u: f * (-u).then("sigmoid")
    ),
    "logaddexp": Primitive(
        _log_add_exp,
        np.logaddexp,
        lambda f, u, v: ((u - v).then("sigmoid"), (v - u).then("sigmoid")),
    ),
    "abs": Primitive(abs, np.abs, lambda f, u: u.then("sign")),
    "sign": Primitive(_sign, np.sign, lambda f, u: 0),
    "relu": Primitive(
        lambda u: _larger(u, 0.0), lambda u: np.maximum(u, 0.0), lambda f, u: f.then("sign")
    ),
    "max": Primitive(_larger, np.maximum, lambda f, u, v: _partials_of_max(u - v)),
    "min": Primitive(_smaller, np.minimum, lambda f, u, v: _partials_of_max(v - u)),
}

KINKED = frozenset({"abs", "sign", "relu", "max", "min"})
"""Operations that join smooth pieces."""
ROOTED = frozenset({"sqrt", "cbrt", "pow", "unless_negative", "asin", "acos", "acosh"})
"""Operations that have a value at some point where they have no slope."""
PARTIAL = ROOTED | {"div", "log", "log1p", "tan", "atanh"}
"""Operations that may have a pole, or no value at all."""
