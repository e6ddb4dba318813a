"""Checks on what people pass in. Every refusal says what to change."""

import math
import numbers
import reprlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from thalweg.basics.arrays import Point

T = TypeVar("T")


_BRIEF = reprlib.Repr()
_BRIEF.maxother = 70  # Enough for a landscape or a method with its settings.


class InputError(ValueError):
    """An argument, link or file that Thalweg cannot use. The message says what to change."""


class UnsuitedError(InputError):
    """A method cannot run on a landscape. The page does not blame the method's code for this."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.unsuited = True


def shown(value: object) -> str:
    """Return a short repr of a value, for an error message."""
    return _BRIEF.repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


@dataclass(frozen=True)
class Bounds:
    """The finite numbers that an argument accepts."""

    above: float | None = None
    at_least: float | None = None
    below: float | None = None
    at_most: float | None = None

    def check(self, name: str, value: object) -> float:
        """Return `value` as a float, or refuse it."""
        if not (_is_finite_number(value) and self._holds(float(value))):  # type: ignore[arg-type]
            raise self._refusal(name, value)
        return float(value)  # type: ignore[arg-type]

    def check_each(self, name: str, values: Any) -> Any:
        """Like `check`, but also accept an array with one value for each ball."""
        if not isinstance(values, np.ndarray):
            return self.check(name, values)
        for extreme in (values.min(), values.max()) if values.size else (None,):
            self.check(name, extreme)
        return values.astype(float)

    def _holds(self, value: float) -> bool:
        return (
            (self.above is None or value > self.above)
            and (self.at_least is None or value >= self.at_least)
            and (self.below is None or value < self.below)
            and (self.at_most is None or value <= self.at_most)
        )

    def _refusal(self, name: str, value: object) -> InputError:
        limits = [
            f"{word.replace('_', ' ')} {limit:.12g}"
            for word, limit in vars(self).items()
            if limit is not None
        ]
        wanted = f"a number {' and '.join(limits)}" if limits else "a finite number"
        return InputError(f"{name} must be {wanted}, not {shown(value)}.")


FINITE = Bounds()
POSITIVE = Bounds(above=0)
NOT_NEGATIVE = Bounds(at_least=0)
FRACTION = Bounds(at_least=0, below=1)


def _is_finite_number(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return False
    try:
        return math.isfinite(value)
    except OverflowError:  # an integer beyond the largest float
        return False


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Return `value` as an int from `low` to `high`."""
    if not (_is_finite_number(value) and value == int(value) and low <= value <= high):
        raise InputError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {shown(value)}."
        )
    return int(value)


def point(name: str, value: Any, count: int | None = None) -> Point:
    """Return `value` as finite floats, `count` of them if that is given."""
    values = value.tolist() if isinstance(value, np.ndarray) else value
    if not (
        isinstance(values, list | tuple)
        and (len(values) == count if count else values)
        and all(map(_is_finite_number, values))
    ):
        wanted = {
            None: "finite numbers, one for each variable",
            1: "one finite number",
            2: "two finite numbers, such as (1, -0.5)",
        }.get(count, f"{count} finite numbers, one for each variable")
        raise InputError(f"{name} must be {wanted}, not {shown(value)}.")
    return tuple(map(float, values))


def one_of(name: str, value: object, options: Collection[T]) -> T:
    """Return the option that `value` names."""
    for option in options:
        if isinstance(value, type(option)) and value == option:
            return option
    raise InputError(f"{name} must be one of {', '.join(map(repr, options))}, not {shown(value)}.")


def record(name: str, value: object, keys: Collection[str]) -> dict[str, Any]:
    """Return `value` as a dict that has no entries but `keys`."""
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a set of named values, not {shown(value)}.")
    for key in value:
        if key not in keys:
            raise InputError(f"{name} has no {shown(key)}. It has: {', '.join(keys) or 'nothing'}.")
    return dict(value)


def listing(name: str, value: object, most: int) -> list[Any]:
    """Return `value` as a list of at most `most` entries."""
    if not isinstance(value, list | tuple):
        raise InputError(f"{name} must be a list, not {shown(value)}.")
    if len(value) > most:
        raise InputError(f"{name} can have at most {most:,} entries, not {len(value):,}.")
    return list(value)
