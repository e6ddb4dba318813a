"""Descriptions of settings, from which Python checks a value and the page builds a widget."""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

import numpy as np

from thalweg.basics.arrays import Array, Real
from thalweg.basics.inputs import FINITE, Bounds, one_of


@dataclass(frozen=True)
class Slider:
    """The range that a slider offers. A typed value may lie outside it."""

    low: float
    high: float
    suggested: float
    step: float | None = None
    """The distance between notches. Without one the slider is logarithmic."""
    nudge: float | None = None
    """How far the − and + buttons move, if further than one notch."""

    def at(self, shares: Array) -> Array:
        """Return the values at fractions of the slider's length, rounded to three digits."""
        if self.step is None:
            values = self.low * (self.high / self.low) ** shares
        else:
            values = self.low + (self.high - self.low) * shares
        return np.array([float(f"{value:.3g}") for value in values.tolist()])

    def share_of(self, values: Real) -> Array:
        """Return the fractions of the slider's length at which the values lie."""
        if self.step is None:
            return np.asarray(np.log(values / self.low) / math.log(self.high / self.low))
        return np.asarray((values - self.low) / (self.high - self.low))

    def nearest(self, value: float) -> float:
        """Round `value` to a notch, or to two digits on a logarithmic slider."""
        if self.step is None:
            return two_digits(value)
        return tidy(max(self.low, math.floor(value / self.step + 0.5 + 1e-9) * self.step))


@dataclass(frozen=True)
class Number:
    """A numeric setting. Its slider may be a function of the landscape."""

    label: str
    symbol: str
    slider: Slider | Callable[[Any], Slider]
    bounds: Bounds = FINITE
    folded: bool = False
    """Whether the page keeps it under "More for this ball"."""
    only_with: tuple[object, ...] | None = None
    """(name, value, …): the setting applies only while setting `name` has one of the values."""
    synonym: str = ""
    """Its other common name."""

    def check(self, name: str, value: object) -> Any:
        """Return `value` as a float (or an array of them), or refuse it."""
        return self.bounds.check_each(f"The {self.label} ({name})", value)

    def slider_on(self, land: object) -> Slider:
        """Return the slider for a landscape."""
        return self.slider if isinstance(self.slider, Slider) else self.slider(land)

    def describe(self, land: object) -> dict[str, Any]:
        """Tell the page how to build the widget."""
        words = {"label": self.label, "symbol": self.symbol, "folded": self.folded}
        words["synonym"] = self.synonym
        slider = asdict(self.slider_on(land))
        return {"widget": "slider", **words, **slider, "onlyWith": self.only_with}


@dataclass(frozen=True)
class Choice:
    """A setting with a few named values, of which the first is the suggested one."""

    label: str
    options: Mapping[Any, str]
    folded: bool = False

    def check(self, name: str, value: object) -> Any:
        """Return the option that `value` names, or refuse it."""
        return one_of(name, value, self.options)

    def describe(self, _land: object) -> dict[str, Any]:
        """Tell the page how to build the widget."""
        first = next(iter(self.options))
        return {
            "widget": "switch" if isinstance(first, bool) else "choice",
            "label": self.label,
            "folded": self.folded,
            "suggested": first,
            "options": [{"value": value, "label": text} for value, text in self.options.items()],
        }


Control: TypeAlias = Number | Choice


def switch(label: str, *, on: bool, folded: bool = False) -> Choice:
    """Describe a setting that is on or off."""
    return Choice(label, {on: "", not on: ""}, folded)


def tidy(value: float) -> float:
    """Round to 12 digits, which removes rounding error: 19 × 0.001 becomes 0.019."""
    return float(f"{value:.12g}")


def two_digits(value: float) -> float:
    """Round to two significant digits."""
    return float(f"{value:.2g}")


def power_of_ten_below(value: float) -> float:
    """Find the greatest power of ten that is not above `value`."""
    return float(f"1e{math.floor(math.log10(value) + 1e-9)}")
