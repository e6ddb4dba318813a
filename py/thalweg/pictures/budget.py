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
"""Up to so many values, a picture may take the longer time."""
_OVERHEAD_SECONDS, _SECONDS_A_VARIABLE = 1e-5, 1e-8


class TooSlowError(InputError):
    """Something is left out, because f takes too long for it."""

    def __init__(self, what: str, seconds: float, each: str) -> None:
        pace = f"{figure(1000 * seconds, 2)} ms for each {each}"
        super().__init__(f"{what} would take too long, at {pace}.")


def seconds_a_sample(land: Landscape) -> float:
    """Estimate the time of one value, with our own share of it."""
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
    """Count how often so many gradients fit into some seconds. Refuse less than the `fewest`."""
    if not land.seconds_a_value:
        return MOST_STEPS
    times = seconds / (gradients * (land.seconds_a_gradient + _OVERHEAD_SECONDS))
    if times < fewest:
        raise TooSlowError(what, land.seconds_a_gradient, "gradient")
    return int(power_of_ten_below(times) * (times // power_of_ten_below(times)))


def most_values(land: Landscape, fewest: int, what: str) -> float:
    """Return the values that a picture may take. Refuse it if those are not the `fewest`."""
    each = seconds_a_sample(land)
    most = max(_SECONDS / each, min(_SKETCH, _SECONDS_FOR_A_SKETCH / each))
    if most < fewest:
        raise TooSlowError(what, land.seconds_a_value, "value of f")
    return most
