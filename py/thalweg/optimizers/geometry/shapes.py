"""A step as it was taken, and the few kinds of shape in which it describes itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.function import Function

Kind = Literal["points", "path", "polygon", "arrow"]
Role = Literal["step", "part", "trial", "refused", "model", "region", "guide", "course"]
"""The step itself, a part of it, something tried, something tried and turned down, what the method
believes of f, where it looks, a construction line, and a curve that the whole run follows. The
first four must fit in the picture."""


class Evaluation(NamedTuple):
    """Something that a method asked for, and what it was told, noise included."""

    of: Literal["f", "grad", "hess"]
    at: Array
    answer: Any


@dataclass(frozen=True)
class Step:
    """Step k, counted from 1, with all that went into it and came of it."""

    optimizer: Any
    """With the settings of this step, after schedules and changes."""
    land: Function
    """The true landscape, without noise."""
    sign: float
    """−1 if `land` is the negative of an f that is maximized."""
    k: int
    p: Array
    before: Any
    to: Array
    """Where the rule went, before any projection."""
    after: Any
    asked: Sequence[Evaluation]
    plane: Array
    """The orthonormal directions, one a row, across which it is seen: two, or one on a curve."""

    def answer(self, of: str) -> Any:
        """Give the first value, gradient or Hessian that the method was told."""
        return next(asked.answer for asked in self.asked if asked.of == of)

    @property
    def trials(self) -> Array:
        """The points other than p at which anything was asked, in order, one a row."""
        points = {asked.at.tobytes(): asked.at for asked in self.asked}
        others = [at for at in points.values() if not np.array_equal(at, self.p)]
        return np.reshape(others, (-1, self.p.size))


class Shape(NamedTuple):
    """Something to draw. A row of NaN breaks a path, and an arrow has a tail and a tip."""

    kind: Kind
    role: Role
    points: Array
    """One a row, in the landscape's variables."""
    label: str = ""
    heights: Array | None = None
    """In one variable, where it lies if not on the curve."""


def point(role: Role, at: Array, label: str = "") -> Shape:
    """Mark one place."""
    return Shape("points", role, at[None], label)


def arrow(role: Role, tail: Array, by: Array, label: str = "") -> Shape:
    """Draw a vector from a place."""
    return Shape("arrow", role, np.array([tail, tail + by]), label)


class Geometry(NamedTuple):
    """What a step did, in shapes and in words."""

    shapes: Sequence[Shape]
    """From the back to the front."""
    sentence: str
    rows: Sequence[tuple[str, str]] = ()
    headline: str = ""
    """A few words for the picture, such as the name of the move."""

    def plus(self, other: "Geometry") -> "Geometry":
        """Tell one thing after another."""
        return Geometry(
            [*self.shapes, *other.shapes],
            f"{self.sentence} {other.sentence}".strip(),
            [*self.rows, *other.rows],
            other.headline or self.headline,
        )
