"""What a landscape offers if each of its positions is a model of some rows of data."""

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
    """The data, and the model that a position stands for."""

    features: tuple[Label, ...]
    target: Label
    training: Examples
    predict: Callable[[Array, Array], Array]
    """Evaluate the model at one position, on each column of an `x`."""
    classifies: bool = False
    """If so y numbers the classes from 0. A prediction is the chance of class 1 or, with more than
    two, has a row of chances for each."""
    held_out: Examples | None = None
    held_out_loss: Callable[[Array], Real] | None = None
    """The loss on those rows, without penalties. It takes positions as `Landscape.f` does."""
    classes: tuple[str, ...] = ("0", "1")
    """What the data calls the classes."""
    leads: bool = True
    """Whether the model is the first picture, ahead of the loss's."""
    equation: Callable[[Array], str] | None = None
    """Write the model at one position in a few characters."""
    log_odds: Callable[[Array, Array], Array] | None = None
    """Like `predict`, for a classifier so sure that its probabilities round to 0 and 1."""
    has_margin: bool = False
    """If so a prediction is no chance: it ramps from 0 to 1 across a classifier's margin."""

    @np.errstate(all="ignore")
    def are_right(self, p: Array, x: Array, y: Array) -> Mask:
        """Tell which rows a classifier puts in their own class."""
        chance = self.predict(p, x)
        if chance.ndim > 1:
            return np.asarray((chance.argmax(axis=0) == y) & ~np.isnan(chance[0]))
        return np.where(y == 1, chance > 0.5, chance <= 0.5)

    def count_right(self, p: Array, x: Array, y: Array) -> int:
        """Count those rows."""
        return int(self.are_right(p, x, y).sum())


def percent(count: int, rows: int) -> str:
    """Write a share, rounded down so that 100 % means every row."""
    return f"{100 * count // rows}\u00a0%"
