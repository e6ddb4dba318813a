"""What a diagnosis returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from thalweg.basics.arrays import Point


@dataclass(frozen=True)
class Facts:
    """A diagnosis and the values that its sentence states. Any that it does not state is None."""

    diagnosis: str
    """A stable key, such as "too_large"."""
    factor: float | None = None
    """What a step multiplied the error by, as measured. It is negative in a zigzag."""
    lr: float | None = None
    """The step size η: the method's setting, or the ratio of its steps to the gradient."""
    limit: float | None = None
    """The stability limit of η or, at the edge of stability, of the curvature."""
    needed: int | None = None
    """The steps that the run needs in all."""
    period: int | None = None
    """The steps in one lap of a cycle."""
    point: Point | None = None
    """The place that the sentence is about."""
    lower: Point | None = None
    """A feasible point at which f is lower than at `point`."""
    feasible: Point | None = None
    """A point at which every constraint holds."""
    direction: Point | None = None
    """A direction in which f falls without limit from `point`."""
    spread: float | None = None
    """A noisy ball's root-mean-square distance from its minimum, or from its mean position."""
    expected: float | None = None
    """The `spread` that theory predicts."""


class Remedy(NamedTuple):
    """A change after which the same run, taken from its start, arrives."""

    label: str
    scene: dict[str, Any]
    """Arguments of `descend` to replace, such as {"fence": False} or {"batch": None}."""
    settings: dict[str, Any]
    """The optimizer's settings to replace."""
    method: str | None = None
    """The built-in method that takes the optimizer's place, with those settings, if any."""


class Finding(NamedTuple):
    """A diagnosis in values and in words."""

    facts: Facts
    text: str
    proposals: Sequence[Remedy] = ()
    """Changes that may help, the most promising first. Each is tested before it is offered."""


def sentences(*parts: str | None) -> str:
    """Join the sentences that are not empty."""
    return " ".join(filter(None, parts))
