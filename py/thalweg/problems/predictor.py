"""The model and data behind a landscape that is a model's loss."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Mask, Real
from thalweg.problems.labels import Label


class Examples(NamedTuple):
    """Rows of data: `x` of shape (features, rows), and the observed `y` of each."""

    x: Array
    y: Array
    sigma: Array | None = None
    """The error bar of each y."""


class Predictor(NamedTuple):
    """The data, and the model as a function of its parameters p."""

    features: tuple[Label, ...]
    target: Label
    training: Examples
    predict: Callable[[Array, Array], Array]
    """Evaluate the model at one position, on each column of an `x`."""
    classifies: bool = False
    """Whether y numbers classes from 0. A prediction is then the probability of class 1 or, with
    more than two classes, has a row of probabilities for each."""
    held_out: Examples | None = None
    held_out_loss: Callable[[Array], Real] | None = None
    """The loss on those rows, without penalties. It takes positions as `Landscape.f` does."""
    classes: tuple[str, ...] = ("0", "1")
    """What the data calls the classes."""
    leads: bool = True
    """Whether the model's picture is shown by default, in place of the map."""
    equation: Callable[[Array], str] | None = None
    """Write the model at one position in a few characters."""
    log_odds: Callable[[Array, Array], Array] | None = None
    """Like `predict`, but in log-odds, which stay accurate where probabilities round to 0 or 1."""
    has_margin: bool = False
    """Whether a prediction is a ramp from 0 to 1 across the margin, and not a probability."""

    @np.errstate(all="ignore")
    def are_right(self, p: Array, x: Array, y: Array) -> Mask:
        """Tell which rows are classified correctly."""
        probability = self.predict(p, x)
        if probability.ndim > 1:
            return np.asarray((probability.argmax(axis=0) == y) & ~np.isnan(probability[0]))
        return np.where(y == 1, probability > 0.5, probability <= 0.5)

    def count_right(self, p: Array, x: Array, y: Array) -> int:
        """Count the rows that are classified correctly."""
        return int(self.are_right(p, x, y).sum())


def percent(count: int, rows: int) -> str:
    """Write a share, rounded down so that 100 % means every row."""
    return f"{100 * count // rows}\u00a0%"
