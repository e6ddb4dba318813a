"""An optimizer's settings at step k, after mid-run changes and step-size schedules."""

import bisect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from thalweg.basics.inputs import Bounds, InputError, listing, one_of, shown, whole_number
from thalweg.engine.checked_steps import is_built_in
from thalweg.engine.loop_reading import as_optimizer
from thalweg.optimizers.protocol import Optimizer, checked_settings, require_optimizer, retuned
from thalweg.optimizers.traits import traits_of
from thalweg.problems.base import MOST_STEPS

MOST_CHANGES = 5_000


# An exported PyTorch script holds the source of these, so each needs nothing but `math`.
def constant(k: int) -> float:
    """Keep all of the step size."""
    return 1.0


def step_decay(k: int, length: int) -> float:
    """Halve the step size five times, evenly spaced, then hold it."""
    return 0.5 ** math.floor(5 * min((k - 1) / length, 1))


def cosine(k: int, length: int, final: float) -> float:
    """Follow half a cosine down to the final share, then hold it."""
    return final + (1 - final) * (1 + math.cos(math.pi * min((k - 1) / length, 1))) / 2


def exponential(k: int, length: int, final: float) -> float:
    """Shrink by the same factor at each step down to the final share, then hold it."""
    return math.pow(final, min((k - 1) / length, 1))


def polynomial(k: int, length: int, final: float, power: float) -> float:
    """Fall as a power of the steps that remain down to the final share, then hold it."""
    return final + (1 - final) * math.pow(1 - min((k - 1) / length, 1), power)


def inverse(k: int, power: float) -> float:
    """Divide by a power of the step's number, for ever."""
    return math.pow(k, -power)


def warmed_up(k: int, warmup: int, factor: Callable[[int], float]) -> float:
    """Rise evenly to the whole step size, and only then begin the schedule."""
    return k / warmup if k <= warmup else factor(k - warmup)


class Shape(NamedTuple):
    """A kind of step-size schedule."""

    title: str
    settings: tuple[str, ...]
    """The fields of a Schedule that it reads."""
    factor: Callable[..., float]
    """The share of η, from the step's number and those settings."""


SHAPES = {
    "constant": Shape("constant", (), constant),
    "step": Shape("step decay", ("length",), step_decay),
    "cosine": Shape("cosine", ("length", "final"), cosine),
    "exponential": Shape("exponential", ("length", "final"), exponential),
    "polynomial": Shape("polynomial", ("length", "final", "power"), polynomial),
    "inverse": Shape("1/k", ("power",), inverse),
}


@dataclass(frozen=True)
class Schedule:
    """Raise η evenly over `warmup` steps, shrink it over `length` more, then hold it.

    "step" halves it five times, evenly spaced. "cosine", "exponential" and "polynomial" take it to
    the share `final`; a polynomial of `power` 1 is a straight line. "inverse" is η/k, or η over
    that `power` of k, and never ends. "constant" is for a warm-up alone.
    """

    shape: str
    length: int = 1000
    warmup: int = 0
    final: float = 0.01
    power: float = 1.0

    def __post_init__(self) -> None:
        one_of("The schedule's shape", self.shape, SHAPES)
        vars(self).update(
            length=whole_number("The schedule's length", self.length, 1, MOST_STEPS),
            warmup=whole_number("The warm-up", self.warmup, 0, MOST_STEPS),
            final=Bounds(above=0, at_most=1).check("The final share of η", self.final),
            power=Bounds(above=0, at_most=10).check("The schedule's power", self.power),
        )

    def factor(self, k: int) -> float:
        """Return the share of η that step k uses. The first after the warm-up uses all of it."""
        shape = SHAPES[self.shape]
        settings = [getattr(self, name) for name in shape.settings]
        return warmed_up(k, self.warmup, lambda k: shape.factor(k, *settings))

    @property
    def steady_from(self) -> int:
        """The number of steps after which η never changes again."""
        settings = SHAPES[self.shape].settings
        if "length" in settings:
            return self.warmup + self.length
        return MOST_STEPS if settings else self.warmup


class Change(NamedTuple):
    """Settings that were changed after `step` steps, and apply from the next one."""

    step: int
    settings: Mapping[str, Any]


class Scheduler:
    """An optimizer with its mid-run changes and its step-size schedule."""

    def __init__(
        self,
        optimizer: Optimizer | Callable[..., Any],
        changes: Sequence[tuple[int, Mapping[str, Any]]] = (),
        schedule: Schedule | None = None,
    ) -> None:
        optimizer = as_optimizer(optimizer)
        require_optimizer(optimizer)
        if traits_of(optimizer).is_loop and (changes or schedule):
            raise InputError(
                "A loop reads its settings once, so they cannot change in mid-run or follow a "
                "schedule. Change them inside the loop, as in lr *= 0.99, or write the method as a "
                "class."
            )
        if schedule is not None and not isinstance(schedule, Schedule):
            raise InputError(
                f'The schedule must be like Schedule("cosine"), not {shown(schedule)}.'
            )
        if schedule and not hasattr(optimizer, "lr"):
            raise InputError("This method has no step size (lr) for a schedule to shrink.")
        self.optimizer, self.schedule = optimizer, schedule
        self.changes = sorted(
            (_checked(optimizer, change) for change in listing("changes", changes, MOST_CHANGES)),
            key=lambda change: change.step,
        )
        self._steps = [change.step for change in self.changes]
        self._stages = [optimizer]
        for change in self.changes:
            self._stages.append(retuned(self._stages[-1], change.settings))
            if is_built_in(optimizer):
                replace(self._stages[-1])  # Made anew, it checks its settings against each other.

    @property
    def constant(self) -> bool:
        """Whether every step uses the same settings."""
        return not self.changes and self.schedule is None

    @property
    def changed_at(self) -> int:
        """The number of steps after which the last mid-run change applies."""
        return self._steps[-1] if self._steps else 0

    @property
    def steady_from(self) -> int:
        """The number of steps after which the settings never change again."""
        return max(self.changed_at, self.schedule.steady_from if self.schedule else 0)

    def as_set(self, k: int) -> Optimizer:
        """Return the optimizer with the changes made before step k, but without the schedule."""
        return self._stages[bisect.bisect_left(self._steps, k)]

    def at(self, k: int) -> Optimizer:
        """Return the optimizer that takes step k."""
        optimizer = self.as_set(k)
        if self.schedule is None:
            return optimizer
        return retuned(optimizer, {"lr": cast("Any", optimizer).lr * self.schedule.factor(k)})


def _checked(optimizer: Optimizer, change: object) -> Change:
    if not (isinstance(change, list | tuple) and len(change) == 2):
        raise InputError(f'A change must be like (12, {{"lr": 0.01}}), not {shown(change)}.')
    step = whole_number("The step of a change", change[0], 0, MOST_STEPS)
    return Change(step, checked_settings(type(optimizer), change[1]))
