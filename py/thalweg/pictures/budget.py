"""How often a picture or a sweep may call a visitor's function."""

import numpy as np

from thalweg.basics.arrays import Array, Real, one_by_one
from thalweg.basics.controls import power_of_ten_below
from thalweg.basics.inputs import InputError
from thalweg.basics.words import figure
from thalweg.engine.code_errors import CodeError
from thalweg.problems.base import MOST_STEPS, Landscape

_SECONDS, _SECONDS_FOR_A_SKETCH = 1.0, 7.0
_SKETCH = 400
"""A picture may take the longer time to get this many values of f."""
_OVERHEAD_SECONDS, _SECONDS_A_VARIABLE = 1e-5, 1e-8


class TooSlowError(InputError):
    """A picture or a sweep is left out, because f is too slow for it."""

    def __init__(self, what: str, seconds: float, each: str) -> None:
        pace = f"{figure(1000 * seconds, 2)} ms for each {each}"
        super().__init__(f"{what} would take too long, at {pace}.")


def seconds_a_sample(land: Landscape) -> float:
    """Estimate the time of one value of f, including Thalweg's overhead."""
    return land.seconds_a_value + _OVERHEAD_SECONDS + _SECONDS_A_VARIABLE * len(land.names)


def samples(land: Landscape, p: Array) -> Real:
    """Evaluate f for a picture. Where a visitor's code raises, far from any ball, it is NaN."""

    def value(q: Array) -> Real:
        try:
            return land.f(q)
        except CodeError as error:
            if isinstance(error.__cause__, ImportError):
                raise
            return np.nan

    return one_by_one(value, p, ()) if land.seconds_a_value else land.f(p)


def affordable(land: Landscape, seconds: float, gradients: float, fewest: int, what: str) -> int:
    """Return how many times a task of `gradients` gradients fits into `seconds`, rounded down.

    If that is less than `fewest`, raise TooSlowError about `what`.
    """
    if not land.seconds_a_value:
        return MOST_STEPS
    times = seconds / (gradients * (land.seconds_a_gradient + _OVERHEAD_SECONDS))
    if times < fewest:
        raise TooSlowError(what, land.seconds_a_gradient, "gradient")
    return int(power_of_ten_below(times) * (times // power_of_ten_below(times)))


def most_values(land: Landscape, fewest: int, what: str) -> float:
    """Return how many values of f a picture may use. Raise TooSlowError if under `fewest`."""
    each = seconds_a_sample(land)
    most = max(_SECONDS / each, min(_SKETCH, _SECONDS_FOR_A_SKETCH / each))
    if most < fewest:
        raise TooSlowError(what, land.seconds_a_value, "value of f")
    return most
