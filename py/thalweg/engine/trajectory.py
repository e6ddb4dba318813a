"""The record of one ball's descent."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Mask, Point, as_point, norm
from thalweg.basics.words import printable
from thalweg.engine.criteria import Criteria, Minima, may_violate
from thalweg.engine.history import Evaluations, States
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Scheduler
from thalweg.optimizers.traits import traits_of
from thalweg.problems import Landscape

if TYPE_CHECKING:
    from thalweg.constraints.region import Active

_LATE_SAMPLES = 50
"""About how many values of f `late_loss` averages, where f is costly."""
CLOSE = 0.05
"""A ball counts as being at a point within this distance, relative to the map's half-width."""


class Sequel(NamedTuple):
    """What a ball does when it is stepped on past the end of its path."""

    settled: int | None
    """The first of 100 consecutive steps within the tolerance, or None."""
    tail: Array
    """The positions in the last tenth of the steps allowed, or else the last position seen."""
    is_final: bool
    """False for a record made on the way, when it may not yet be known whether the ball stays."""


@dataclass(frozen=True, eq=False, repr=False)
class Trajectory:
    """Where a ball went and how its run ended."""

    land: Landscape
    scheduler: Scheduler
    criteria: Criteria
    noise: Noise
    minima: Minima
    """The minima that the run was judged by."""
    status: str
    """"arrived", "left", "stationary", "stalled", "ended", "stopped" or "undefined"."""
    path: Array
    """The start and every iterate: shape (steps + 1, n)."""
    watch: Callable[[], Sequel]
    """Computes the sequel, by stepping on past an arrival."""
    states: States
    evaluations: Evaluations | None

    @cached_property
    def sequel(self) -> Sequel:
        """Whether the ball stays. It is computed lazily, as it may cost more than the path did."""
        return self.watch()

    @property
    def settled(self) -> int | None:
        """The first of 100 steps in a row within the tolerance, if there are any."""
        return self.sequel.settled

    @property
    def steps(self) -> int:
        """The step at which the run ended: for an arrival, the first within the tolerance."""
        return len(self.path) - 1

    @property
    def is_lost(self) -> bool:
        """Whether the ball left the map or became undefined."""
        return self.status in {"left", "undefined"}

    @property
    def name(self) -> str:
        """What the ball is called at the end of its run."""
        optimizer = self.scheduler.as_set(max(self.steps, 1))
        return getattr(optimizer, "name", type(optimizer).__name__)

    @property
    def start(self) -> Point:
        """The first position."""
        return as_point(self.path[0])

    @property
    def end(self) -> Point:
        """The last position."""
        return as_point(self.path[-1])

    @cached_property
    def minimum(self) -> Point | None:
        """The minimum that the ball arrived at, refined to full precision, if it did."""
        if self.status != "arrived":
            return None
        if self.criteria.stop == "distance":
            return self.minima.nearest(self.end)
        # A small gradient or loss is also found far from any minimum.
        place = self.land.known.minimum_from(self.end)
        close = place and math.dist(place.point, self.end) < CLOSE * self.land.half_width
        return place.point if place and close else None

    @property
    def final_value(self) -> float:
        """The value of f at the end. A maximized f is given as it was typed."""
        with np.errstate(all="ignore"):
            last = (
                self.land.f(self.path[-1])
                if self.noise.has_cheap_steps(self.land)
                else self.loss[-1]
            )
        return self.land.sign * float(last) + 0.0

    @cached_property
    def loss(self) -> Array:
        """The value of f at each row of the path."""
        with np.errstate(all="ignore"):
            return np.asarray(self.land.f(self.path.T))

    @property
    def late_loss(self) -> float:
        """The mean loss over the last tenth of the steps allowed. A lost ball's is NaN."""
        if self.is_lost:
            return math.nan
        with np.errstate(all="ignore"):
            # An odd stride keeps both sides of a zigzag.
            stride = (
                len(self.sequel.tail) // _LATE_SAMPLES | 1
                if self.noise.has_cheap_steps(self.land)
                else 1
            )
            return float(np.mean(self.land.f(self.sequel.tail[::stride].T)))

    @cached_property
    def gradient(self) -> Array:
        """The true gradient at each row of the path, without noise."""
        with np.errstate(all="ignore"):
            return self.land.grad(self.path.T).T

    @cached_property
    def slope(self) -> Array:
        """The gradient's norm at each row of the path. Under constraints, that of p − P(p − g)."""
        with np.errstate(all="ignore"):
            return np.asarray(self.land.slope(self.path.T))

    @cached_property
    def active(self) -> "tuple[Active, ...]":
        """The constraints that the ball touches, with multipliers: at its minimum or its end."""
        if not self.land.is_constrained:
            return ()
        land, minimum = self.land, self.minimum
        return land.known.active_at_minimum(minimum) if minimum else land.active_at(self.end)

    @property
    def may_violate(self) -> bool:
        """Whether there are constraints that the ball's steps were not projected onto."""
        return may_violate(self.land, self.scheduler.optimizer)

    @cached_property
    def violation(self) -> Array:
        """The most by which a constraint is broken at each row of the path: 0 where all hold."""
        return np.asarray(self.land.violation(self.path.T))

    @property
    def late_violation(self) -> float:
        """The greatest violation over the last tenth of the steps allowed."""
        return float(np.max(self.land.violation(self.sequel.tail.T))) if self.may_violate else 0.0

    @cached_property
    def distance(self) -> Array:
        """The distance to the nearest known minimum at each row of the path."""
        with np.errstate(all="ignore"):
            minima = self.minima.extended(self.path[-1:] if self.status == "arrived" else [])
            return np.sqrt(minima.squared_distance(self.path.T))

    @cached_property
    def step_length(self) -> Array:
        """The length of the step that led to each row of the path; NaN for the start."""
        with np.errstate(all="ignore"):
            return np.append(np.nan, norm(np.diff(self.path, axis=0).T))

    @cached_property
    def numbers(self) -> dict[str, Array]:
        """The method's own quantities at each row of the path, by name.

        They are what a loop yields, or a class's `columns`. Each belongs to the step that led to
        its row, and is NaN where the method gave none.
        """
        optimizer, states = self.scheduler.optimizer, self.states
        if traits_of(optimizer).is_loop:
            yielded: dict[str, Array] = states.after(0).numbers_up_to(self.steps)
            return yielded
        named = (name for name in getattr(optimizer, "columns", {}) if name in states)
        fields = {name: states[name] for name in named}
        return {name: np.append(np.nan, v[1:]) for name, v in fields.items() if v.ndim == 1}

    def heading_of(self, name: str) -> str:
        """Return the heading of one of the `numbers`."""
        return printable(getattr(self.scheduler.optimizer, "columns", {}).get(name, name))

    @property
    def shifted(self) -> Mask:
        """Whether the step that led to each row of the path used a shifted Hessian."""
        shift = self.states.get("shift")
        return (
            shift > 0 if shift is not None and shift.ndim == 1 else np.zeros(len(self.path), bool)
        )
