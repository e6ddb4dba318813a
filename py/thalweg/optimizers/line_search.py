"""The base class of the methods that use a line search, and the settings of that search."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from thalweg.basics.arrays import Array, Real, everywhere, where
from thalweg.basics.controls import Choice, Number, Slider
from thalweg.basics.function import Function
from thalweg.basics.inputs import POSITIVE, Bounds, InputError
from thalweg.optimizers.protocol import Optimizer, setting
from thalweg.optimizers.searches import backtrack, minimize_along, wolfe
from thalweg.optimizers.traits import Limitation

_NAMES = {None: "none", "wolfe": "strong Wolfe"}
_SHARE = Bounds(above=0, below=1)

SEARCHES_FREELY = Limitation(
    "searches along lines that ignore the region, so projection would undo its search"
)


def line_search(*choices: str | None) -> Any:
    """Declare which search a method uses. The first choice is the default."""
    options = {name: _NAMES.get(name, name or "") for name in choices}
    return setting(Choice("Line search", options), choices[0])


def _of_search(label: str, symbol: str, slider: Slider, bounds: Bounds, *searches: str) -> Any:
    """Declare a numeric setting that the page shows only with the given searches."""
    control = Number(label, symbol, slider, bounds, folded=True, only_with=("search", *searches))
    return setting(control, slider.suggested)


def first_length() -> Any:
    """Declare the α at which backtracking begins."""
    return _of_search("first try", "α₀", Slider(0.01, 100, 1.0), POSITIVE, "backtracking")


def shrink_factor() -> Any:
    """Declare the factor by which backtracking shrinks α."""
    slider, bounds = Slider(0.05, 0.95, 0.5, step=0.05), Bounds(above=0, at_most=0.95)
    return _of_search("shrink by", "ρ", slider, bounds, "backtracking")


def sufficient_decrease() -> Any:
    """Declare Armijo's c, or Wolfe's c₁: f must fall by at least c·α·|gᵀd|."""
    slider = Slider(1e-5, 0.9, 1e-4)
    return _of_search("sufficient decrease", "c₁", slider, _SHARE, "backtracking", "wolfe")


def curvature_condition(default: float = 0.9) -> Any:
    """Declare Wolfe's c₂: the slope along d must shrink in size to c₂ times its first value."""
    slider = Slider(0.01, 0.99, default, step=0.01, nudge=0.05)
    return _of_search("curvature condition", "c₂", slider, _SHARE, "wolfe")


@dataclass(frozen=True)
class LineSearchMethod(Optimizer):
    """A method that picks a direction d, and leaves the α of p + αd to `step_length`.

    A subclass declares its `search`.
    """

    columns = {"alpha": "step length α"}

    _: KW_ONLY
    first: Real = first_length()
    shrink: Real = shrink_factor()
    c: Real = sufficient_decrease()
    c2: Real = curvature_condition()

    def __post_init__(self) -> None:
        super().__post_init__()
        if vars(self)["search"] == "wolfe" and np.all(self.c >= self.c2):
            raise InputError("A Wolfe search needs c₁ (c) below c₂ (c2), or no α may meet both.")


def step_length(
    method: Any, land: Function, p: Array, g: Array, d: Array, guess: Real = 1.0
) -> Real:
    """Return the α of the step p + αd, by the method's `search`, or 1 if it has none.

    A Wolfe search tries `guess` first.
    """
    if method.search == "exact":
        return minimize_along(land, p, g, d)
    if method.search == "backtracking":
        return backtrack(land, p, g, d, method.first, method.shrink, method.c)
    if method.search == "wolfe":
        return wolfe(land, p, g, d, guess, method.c, method.c2)
    return np.ones(p.shape[1:]) if p.ndim > 1 else 1.0


def unit_guess(d: Array) -> Real:
    """Return min(1, 1/‖d‖): a first α to try when nothing is known of f's scale."""
    # Not `norm`, which may round differently for one ball and for many. A search amplifies that.
    guess: Real = 1 / np.maximum(1.0, np.hypot.reduce(abs(d)))
    return guess


def same_fall(fall: Real, slope: Real, d: Array) -> Real:
    """Return a first α to try: the one for which α·slope equals `fall`, the last step's change.

    Where that is not positive and finite, return `unit_guess`.
    """
    guess = fall / where(slope < 0, slope, np.inf)
    is_usable = (guess > 0) & (guess < np.inf)
    return guess if everywhere(is_usable) else where(is_usable, guess, unit_guess(d))
