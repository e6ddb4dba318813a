"""The kinds of setting that several methods share."""

from dataclasses import MISSING, replace
from typing import TYPE_CHECKING, Any

from thalweg.basics.controls import Number, Slider, power_of_ten_below, tidy, two_digits
from thalweg.basics.inputs import FRACTION, NOT_NEGATIVE, POSITIVE, Bounds
from thalweg.optimizers.protocol import WholeNumber, setting

if TYPE_CHECKING:
    from thalweg.problems import Landscape


def step_size(share: float = 1.0) -> Any:
    """Declare an η that multiplies the gradient. Its slider starts at `share` × the safe step."""

    def slider(land: "Landscape") -> Slider:
        full = land.step_slider
        return replace(full, suggested=full.nearest(share * full.suggested))

    return setting(Number("step size", "η", slider, POSITIVE, synonym="learning rate"))


def stride(share: float) -> Any:
    """Declare an η that is a distance, as Adam's is. Its slider starts at `share` × half-width."""

    def slider(land: "Landscape") -> Slider:
        decade = power_of_ten_below(land.half_width)
        return Slider(decade / 10_000, decade * 10, two_digits(share * land.half_width))

    return setting(Number("step size", "η", slider, POSITIVE, synonym="learning rate"))


def length(label: str, symbol: str, default: float, *, folded: bool = True) -> Any:
    """Declare a distance. Its slider is scaled to the map's order of magnitude."""

    def slider(land: "Landscape") -> Slider:
        decade = power_of_ten_below(land.half_width)
        return Slider(decade / 100, decade * 10, tidy(decade * min(default, 1)))

    return setting(Number(label, symbol, slider, POSITIVE, folded=folded), default)


def count(label: str, symbol: str, default: int, most: int) -> Any:
    """Declare a whole number from 1 up."""
    slider = Slider(1, min(most, 3 * default), default, step=1)
    return setting(WholeNumber(label, symbol, slider, Bounds(at_least=1, at_most=most)), default)


def momentum(symbol: str = "β", default: Any = MISSING) -> Any:
    """Declare a momentum β: the fraction of the velocity that is kept from one step to the next."""
    start = 0.8 if default is MISSING else default
    slider = Slider(0, 0.95, start, step=0.01, nudge=0.05)
    return setting(Number("momentum", symbol, slider, FRACTION), default)


def memory(label: str, symbol: str, default: float) -> Any:
    """Declare the decay of a running average: the fraction of it that each step keeps."""
    slider = Slider(0, 0.999, default, step=0.001, nudge=0.01)
    return setting(Number(label, symbol, slider, FRACTION, folded=True), default)


def guard(default: float = 1e-8) -> Any:
    """Declare eps, the small number that is added to a denominator to avoid dividing by zero."""
    slider = Slider(1e-12, 1, default)
    return setting(Number("guard", "eps", slider, NOT_NEGATIVE, folded=True), default)


def weight_decay(default: float) -> Any:
    """Declare the weight decay w: each step also moves p by −η·w·p."""

    def slider(land: "Landscape") -> Slider:
        # η·w·p must stay small compared with a step of η, however far from 0 the map lies.
        unit = 1 / power_of_ten_below(land.half_width + max(map(abs, land.center)))
        return Slider(
            0, tidy(0.2 * unit), tidy(default * unit), tidy(0.001 * unit), tidy(0.01 * unit)
        )

    return setting(Number("weight decay", "w", slider, NOT_NEGATIVE, folded=True), default)
