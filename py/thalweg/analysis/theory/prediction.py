"""Stability, rate and step count of a method near a minimum."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from thalweg.analysis.theory.course import Course, error_weights
from thalweg.basics.arrays import EPSILON, Point
from thalweg.basics.inputs import InputError
from thalweg.basics.words import Terms, terms
from thalweg.engine.criteria import Criteria
from thalweg.engine.loop_reading import as_optimizer
from thalweg.engine.stopping import STREAK
from thalweg.minima.quadratic_model import Bowl
from thalweg.optimizers import Optimizer
from thalweg.optimizers.protocol import require_optimizer, settings_of
from thalweg.optimizers.recurrences import Recurrence
from thalweg.optimizers.traits import lr_limit, recurrence_of, traits_of
from thalweg.problems import Landscape
from thalweg.problems.base import checked_start

_LONGEST_RINGING = 0.999
_ON_A_NETWORK = (
    "No minimum of a network is known, so no rate is predicted. The chart of the curvature shows "
    "how near the steps come to their limit."
)
_ON_THE_BOUNDARY = (
    "The theory describes a ball that moves freely, and this {minimum} is on the region’s boundary."
)


def direction_names(count: int, words: Terms) -> list[str]:
    """Name the Hessian's eigenvectors, the least curved first. In one variable the name is ""."""
    if count <= 2:
        return [f"along the {words.floor}", f"across the {words.valley}"] if count == 2 else [""]
    between = (f"along direction {i} of {count}" for i in range(2, count))
    return ["along the softest direction", *between, "along the stiffest direction"]


class Direction(NamedTuple):
    """How the error evolves along one eigenvector of the Hessian."""

    name: str
    curvature: float
    law: Recurrence
    limiting: bool
    """Whether its rate is the largest, and so sets the overall rate. Several may tie."""

    @property
    def rate(self) -> float:
        """The factor by which the offset's size changes per step, in the long run."""
        return self.law.rate

    @property
    def zigzags(self) -> bool:
        """Whether the offset changes sign at every step, in the long run."""
        return not self.law.rings and self.law.factor < -1e-6


@dataclass(frozen=True)
class Prediction:
    """What theory says of a method on a landscape. A field is None where it says nothing."""

    rate: float | None = None
    """The factor by which the distance to the minimum shrinks per step, in the long run."""
    stability: str | None = None
    """"stable", "marginal" or "unstable"."""
    lr_limit: float | None = None
    """The step size below which the method is stable, at its present β."""
    exact: bool = False
    """True on a quadratic. Elsewhere a prediction holds only near the minimum."""
    best: Mapping[str, float] | None = None
    """The settings with the best rate, unrounded."""
    reason: str | None = None
    """Why there is no rate, as a sentence."""
    directions: tuple[Direction, ...] = field(default=(), repr=False)
    """One for each eigenvector of the Hessian, the least curved first."""
    bowl: Bowl | None = field(default=None, repr=False, compare=False)
    course: Course | None = field(default=None, repr=False, compare=False)
    """The path in closed form, where the theory is exact."""
    goal: tuple[str, float] | None = field(default=None, repr=False)
    """The stopping rule as (measure, radius), for the error as scaled by `error_weights`."""
    units: Point | None = field(default=None, repr=False)
    """The scale that divides each variable's error, where the tolerance is relative."""

    @cached_property
    def steps(self) -> int | None:
        """The first step within the tolerance, with no fence and no cap. Only where exact."""
        return self._first_within(1, 0)

    @cached_property
    def settled(self) -> int | None:
        """The first of 100 steps in a row within the tolerance."""
        return None if self.steps is None else self._first_within(STREAK, self.steps)

    @property
    def quick_steps(self) -> int | None:
        """`steps`, or None if the error oscillates for so long that counting would be slow."""
        slow = any(each.law.rings and each.rate > _LONGEST_RINGING for each in self.directions)
        return None if slow else self.steps

    def _first_within(self, streak: int, since: int) -> int | None:
        if self.course is None or self.bowl is None or self.goal is None:
            return None
        (measure, radius), (laws, start) = self.goal, self.course
        rounding = 8 * EPSILON * (math.hypot(*self.bowl.minimum) + math.hypot(*start))
        if self.stability == "unstable":
            # Rounding seeds an unstable direction even where the start has no offset in it.
            start = np.maximum(np.abs(start), rounding)
        scales = error_weights(self.bowl, measure)
        resolution = rounding + 1000 * EPSILON * math.hypot(*self.bowl.minimum) + 1e-150
        if (
            radius * min(self.units or [1])
            <= (rounding if self.units else resolution) * scales.max()
        ):
            return None  # Rounding decides whether so fine a tolerance is ever met.
        transform = self.bowl.axes / self.units if self.units else None
        return Course(laws, start * scales).first_within(radius, streak, since, transform)


def predict(
    land: Landscape,
    optimizer: Optimizer,
    start: Sequence[float] | None = None,
    *,
    tolerance: float | None = None,
    near: Sequence[float] | None = None,
    stop: str = "distance",
) -> Prediction:
    """Predict how a method behaves, without noise and with constant settings.

    Args:
        land: The landscape.
        optimizer: The method, with its settings.
        start: Where the ball begins, at rest; by default `land.start`.
        tolerance: As in `descend`, for the step counts.
        near: Picks the minimum that is closest to it; by default the start.
        stop: As in `descend`, for the step counts.
    """
    begin = checked_start(land, start)
    optimizer = as_optimizer(optimizer)
    require_optimizer(optimizer)
    if any(np.ndim(value) for value in settings_of(optimizer).values()):
        raise InputError("A prediction takes one value of each setting.")
    place = land.known.minimum_from(begin if near is None else land.position("near", near))
    minimum = place.point if place and place.shape == "minimum" else None
    minimum = minimum or land.known.nearest_minimum(begin)
    return predict_at(land, optimizer, begin, Criteria(stop, tolerance), minimum)


def predict_at(
    land: Landscape, optimizer: Optimizer, begin: Point, criteria: Criteria, minimum: Point | None
) -> Prediction:
    """Predict how a method behaves near a given minimum."""
    goal, traits = _goal(land, criteria), traits_of(optimizer)
    bowl = None if minimum is None else land.known.bowl_at(minimum)
    units = land.known.scale(minimum) if minimum and criteria.digits_on(land) else None
    if land.trains:
        found = Prediction(reason=_ON_A_NETWORK)
    elif traits.theory is None and not traits.needs_hessian:
        found = Prediction(reason=traits.no_theory)
    elif bowl is None and minimum and land.active_at(minimum):
        found = Prediction(reason=_ON_THE_BOUNDARY)
    elif bowl is None:
        found = Prediction(reason=_no_bowl(minimum))
    elif traits.needs_hessian:
        found = _newton(land, optimizer, begin, bowl, goal, min(units or [1]))
    else:
        found = _linear(land, optimizer, begin, bowl, goal)
    reason = found.reason and found.reason.format_map(terms(land.sign)._asdict())
    return replace(found, units=units, reason=reason)


def _goal(land: Landscape, criteria: Criteria) -> tuple[str, float] | None:
    if criteria.stop == "never" or land.bowl is None:
        return None
    tolerance = criteria.tolerance_on(land)
    if criteria.stop != "loss":
        return criteria.stop, tolerance
    height = land.sign * tolerance - land.lowest
    return ("loss", math.sqrt(height)) if height > 1e6 * EPSILON * abs(land.lowest) else None


def _linear(
    land: Landscape, optimizer: Optimizer, start: Point, bowl: Bowl, goal: tuple[str, float] | None
) -> Prediction:
    laws = tuple(filter(None, (recurrence_of(optimizer, c) for c in bowl.curvatures.tolist())))
    rate = max(law.rate for law in laws)
    lr, limit = vars(optimizer)["lr"], lr_limit(optimizer, bowl.big_l)
    theory = traits_of(optimizer).theory
    assert limit is not None
    assert theory is not None
    # Judged on η: a rate of 1 − 10⁻¹¹ is stable, and rounding would hide that.
    marginal = abs(lr / limit - 1) < 1e-9
    tie = 1e-6 * abs(1 - rate)
    exact = land.bowl is not None
    return Prediction(
        rate=rate,
        stability="marginal" if marginal else "stable" if lr < limit else "unstable",
        lr_limit=limit,
        exact=exact,
        best=theory.best(bowl.mu, bowl.big_l),
        directions=tuple(
            Direction(name, curvature, law, limiting=law.rate >= rate - tie)
            for name, curvature, law in zip(
                direction_names(len(laws), terms(land.sign)),
                bowl.curvatures.tolist(),
                laws,
                strict=True,
            )
        ),
        bowl=bowl,
        course=Course(laws, bowl.offsets(np.array(start))) if exact else None,
        goal=goal,
    )


def _newton(
    land: Landscape,
    newton: Optimizer,
    start: Point,
    bowl: Bowl,
    goal: tuple[str, float] | None,
    unit: float,
) -> Prediction:
    if land.bowl is None:
        return Prediction(
            reason="Close to a {minimum}, Newton’s method about squares its error at each "
            "step. That is faster than any fixed rate."
        )
    with np.errstate(all="ignore"):
        first = newton.step(land, np.array(start), newton.init(np.array(start)), 1)[1]
    if getattr(first, "shift", 0) > 0:
        return Prediction(
            reason="Above κ = 10¹² the Hessian is too near singular to trust, so Newton shifts it "
            "and no longer solves a quadratic in one step."
        )
    if getattr(first, "alpha", 0) and not math.isclose(first.alpha, 1):
        return Prediction(reason="This line search does not take Newton’s whole step at once.")
    offsets = bowl.offsets(np.array(start))
    rounding = 8 * EPSILON * bowl.big_l / bowl.mu * math.hypot(*offsets)
    sure = goal is not None and rounding * error_weights(bowl, goal[0]).max() < goal[1] * unit
    at_once = Recurrence(0.0, 0.0, 0.0)
    return Prediction(
        exact=True,
        reason="On a quadratic, Newton’s method reaches the {minimum} in one step, up to rounding.",
        bowl=bowl,
        course=Course((at_once,) * offsets.size, offsets),
        goal=goal if sure else None,
    )


def _no_bowl(minimum: Point | None) -> str:
    if minimum is None:
        return "The theory describes an isolated {minimum}, and none is known on this landscape."
    return "The theory needs a smooth {bowl}, and this {minimum} is flat or has a kink."
