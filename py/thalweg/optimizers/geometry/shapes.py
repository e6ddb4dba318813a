"""The record of one step (`Step`), and the shapes and words that describe it (`Geometry`)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.function import Function

Kind = Literal["points", "path", "polygon", "arrow"]
Role = Literal["step", "part", "trial", "refused", "model", "region", "guide", "course"]
"""What a shape stands for. The picture is framed so that shapes of the first four roles fit.

step: the move that was made. part: one of the vectors that add up to it.
trial: a point that was tried. refused: a point or move that was tried and rejected.
model: the method's model of f. region: its trust region or simplex.
guide: a construction line. course: a curve that the whole run follows.
"""


class Evaluation(NamedTuple):
    """One call of f, grad or hess by a method, with the result that it got, noise included."""

    of: Literal["f", "grad", "hess"]
    at: Array
    answer: Any


@dataclass(frozen=True)
class Step:
    """Step k, counted from 1: its inputs, its evaluations and its results."""

    optimizer: Any
    """The method with the settings of this step, after schedules and changes."""
    land: Function
    """The true landscape, without noise."""
    sign: float
    """−1 if `land` is the negative of an f that is maximized."""
    k: int
    p: Array
    before: Any
    """The method's state before the step."""
    to: Array
    """The new position that the rule returned, before any projection."""
    after: Any
    """The method's state after the step."""
    asked: Sequence[Evaluation]
    plane: Array
    """Orthonormal rows that span the picture's plane: two, or one where f is drawn as a curve."""

    def answer(self, of: str) -> Any:
        """Return the result of the step's first call of "f", "grad" or "hess"."""
        return next(asked.answer for asked in self.asked if asked.of == of)

    @property
    def trials(self) -> Array:
        """The distinct points other than p at which anything was evaluated, in order, one a row."""
        points = {asked.at.tobytes(): asked.at for asked in self.asked}
        others = [at for at in points.values() if not np.array_equal(at, self.p)]
        return np.reshape(others, (-1, self.p.size))


class Shape(NamedTuple):
    """Something to draw. A row of NaN breaks a path, and an arrow has a tail and a tip."""

    kind: Kind
    role: Role
    points: Array
    """One point a row, in the landscape's variables."""
    label: str = ""
    heights: Array | None = None
    """In one variable, the height of each point, for a shape that is not on the graph of f."""


def point(role: Role, at: Array, label: str = "") -> Shape:
    """Return a shape that marks one point."""
    return Shape("points", role, at[None], label)


def arrow(role: Role, tail: Array, by: Array, label: str = "") -> Shape:
    """Return an arrow from `tail` to `tail + by`."""
    return Shape("arrow", role, np.array([tail, tail + by]), label)


class Geometry(NamedTuple):
    """What a step did, in shapes and in words."""

    shapes: Sequence[Shape]
    """In drawing order, so the last is on top."""
    sentence: str
    rows: Sequence[tuple[str, str]] = ()
    headline: str = ""
    """A few words for the picture, such as the name of the move."""

    def plus(self, other: "Geometry") -> "Geometry":
        """Return this description followed by another."""
        return Geometry(
            [*self.shapes, *other.shapes],
            f"{self.sentence} {other.sentence}".strip(),
            [*self.rows, *other.rows],
            other.headline or self.headline,
        )
