"""What a task asks for. Each goal gives a run one number, and says which numbers meet it."""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from thalweg.analysis.standings import Unit, amount, finish_of
from thalweg.analysis.verdicts import position, sentence
from thalweg.basics.inputs import FINITE, InputError, one_of, record, whole_number
from thalweg.basics.words import counted, figure, figure_apart, terms
from thalweg.engine.trajectory import CLOSE, Trajectory
from thalweg.optimizers.traits import lr_limit
from thalweg.problems.base import MOST_STEPS
from thalweg.scenes.scene import Scene

_EXACTLY = 12
"""Enough significant digits to show a number as the instructor typed it."""


class Outcome(NamedTuple):
    """How one run did."""

    score: float | None
    """Lower is better. It is None for a run that cannot count, such as one that diverged."""
    text: str
    """The outcome in words, which do not give the answer away."""


class Goal(ABC):
    """A goal on a scene. Each constructor refuses scenes on which the goal would be unfair."""

    value: Any
    words: str
    measure: str
    """What the score is, as a column's heading."""
    horizon: float = math.inf
    """The steps after which marking may give up on a run that has not arrived."""

    @abstractmethod
    def judge(self, run: Trajectory) -> Outcome:
        """Score a run."""

    def accepts(self, score: float) -> bool:
        """Return whether a score meets the goal."""
        return True

    def reading(self, score: float) -> float:
        """Return a score as the table of marks shows it."""
        return score


def _require_arrival(scene: Scene) -> None:
    land = scene.landscape
    if scene.noise:
        raise InputError(
            "A noisy ball never arrives. Turn the noise off, or set a loss as the goal."
        )
    if scene.criteria.stop == "never":
        raise InputError(
            "A ball that takes exactly N steps never arrives. Choose another stop rule."
        )
    if scene.criteria.stop == "distance" and (land.trains or land.known.separable):
        raise InputError("There is no known minimum to arrive at here. Set a loss as the goal.")


def _unsettled(run: Trajectory) -> Outcome:
    if run.status == "arrived":
        return Outcome(None, f"passed through after {counted(run.steps, 'step')}, and did not stay")
    return Outcome(None, sentence(run))


class Arrive(Goal):
    """Arrive at the bottom in few steps or evaluations, counted as in a race."""

    def __init__(self, scene: Scene, value: object, unit: Unit) -> None:
        _require_arrival(scene)
        most = scene.criteria.max_steps if unit == "step" else 100 * MOST_STEPS
        self.value = whole_number(f"The number of {unit}s", value, 1, most)
        self._unit, self.measure, self.horizon = unit, f"{unit}s", max(10 * self.value, 2000)
        land = scene.landscape
        words, are_equal = terms(land.sign), all(map(land.known.is_lowest, land.minima))
        where = "" if are_equal else f" at the {words.lowest} {words.minimum}"
        self.words = f"Arrive{where} within {counted(self.value, unit)}, and settle."

    def judge(self, run: Trajectory) -> Outcome:
        finish = finish_of(run)
        if (spent := finish.spent(self._unit)) is None:
            return _unsettled(run)
        if finish.trapped:
            return Outcome(None, sentence(run))
        verb = "arrived" if run.settled == run.steps else "overshot, then settled"
        return Outcome(spent, f"{verb} after {amount(spent, self._unit)}")

    def accepts(self, score: float) -> bool:
        return bool(score <= self.value)


class Loss(Goal):
    """End with a low loss. The last value counts, since under noise the lowest one is luck."""

    def __init__(self, scene: Scene, value: object) -> None:
        land, criteria = scene.landscape, scene.criteria
        self._sign, self.measure = land.sign, "loss" if land.sign > 0 else "f"
        self.value = FINITE.check("The goal’s value", value)
        side = "below" if land.sign > 0 else "above"
        if land.known.lists_every_minimum and land.sign * self.value <= land.lowest:
            best = figure(land.sign * land.lowest, 6)
            raise InputError(f"No point is {side} {best}, so this goal cannot be met.")
        if criteria.stop != "never":
            raise InputError('A goal for the loss needs stop="never": an arrival may cut it off.')
        when = f"after {counted(criteria.max_steps, 'step')}"
        subject = "the loss" if land.sign > 0 else "f"
        self.words = f"Have {subject} {side} {figure(self.value, _EXACTLY)} {when}."

    def judge(self, run: Trajectory) -> Outcome:
        value = run.final_value
        if run.is_lost or not math.isfinite(value):
            return Outcome(None, sentence(run))
        if run.may_violate and (broken := float(run.land.violation(run.path[-1]))):
            return Outcome(None, f"ended at a point that breaks a constraint by {figure(broken)}")
        text = f"ended at {figure_apart(value, self.value)} after {counted(run.steps, 'step')}"
        return Outcome(self._sign * value, text)

    def accepts(self, score: float) -> bool:
        return bool(score < self._sign * self.value)

    def reading(self, score: float) -> float:
        return self._sign * score


class Reach(Goal):
    """Settle in one of the landscape's minima."""

    measure = "steps"

    def __init__(self, scene: Scene, value: object) -> None:
        _require_arrival(scene)
        land = scene.landscape
        named = land.position("The minimum", value)
        minimum = land.known.nearest_minimum(named)
        if minimum is None or math.dist(minimum, named) > CLOSE * land.half_width:
            raise InputError(f"No {terms(land.sign).minimum} is known at {position(land, named)}.")
        self.value = list(minimum)
        self.words = (
            f"Reach the {terms(land.sign).minimum} at {position(land, minimum)}, and settle."
        )

    def judge(self, run: Trajectory) -> Outcome:
        if run.settled is None:
            return _unsettled(run)
        # The path ends at the first passage, which may be through another minimum.
        rest = tuple(run.sequel.tail[-1].tolist())
        minimum, land = run.minima.nearest(rest), run.land
        if minimum is None or math.dist(minimum, rest) > CLOSE * land.half_width:
            return Outcome(None, f"stopped at {position(land, rest)}")
        if list(minimum) != self.value:
            return Outcome(None, f"settled at {position(land, minimum)} instead")
        return Outcome(run.settled, f"settled there after {counted(run.settled, 'step')}")


class Limit(Goal):
    """Find the stability limit to 1 %, from either side. It is set only where theory is exact."""

    value, measure, horizon = None, "% off", 0
    words = "Find the largest stable step size, to 1 %."

    def __init__(self, scene: Scene) -> None:
        land, ball = scene.landscape, scene.balls[0]
        if land.bowl is None or land.region:
            raise InputError(
                "Only a quadratic without constraints has one largest stable step size. "
                "Elsewhere it depends on the start."
            )
        limit = lr_limit(ball.optimizer, land.bowl.big_l)
        if limit is None:
            raise InputError(
                "The largest stable step size is known for gradient descent, momentum and Nesterov."
            )
        if scene.noise_for(ball) or ball.schedule:
            raise InputError(
                "The largest stable step size needs a run without noise or a schedule."
            )
        offsets = np.abs(land.bowl.offsets(np.array(scene.start)))
        if offsets[land.bowl.curvatures > 0.999 * land.bowl.big_l].max() <= 1e-9 * offsets.max():
            raise InputError(
                "From this start the ball never moves in the steepest direction, so no run would "
                "show the limit. Move the start."
            )
        self._limit = limit

    def judge(self, run: Trajectory) -> Outcome:
        lr = vars(run.scheduler.optimizer)["lr"]
        off = round(100 * (lr / self._limit - 1), 9)
        tried = f"η = {figure(lr, _EXACTLY)}"
        if self.accepts(abs(off)):
            return Outcome(abs(off), f"{tried} is within 1 % of the limit")
        verdict = "is unstable" if off > 0 else "is stable, but more than 1 % too small"
        return Outcome(abs(off), f"{tried} {verdict}")

    def accepts(self, score: float) -> bool:
        return score <= 1


def goal_on(scene: Scene, data: object) -> Goal:
    """Read a goal, such as {"kind": "steps", "value": 60}."""
    given = record("The goal", data, ("kind", "value"))
    kinds = ("steps", "evaluations", "loss", "minimum", "limit")
    kind, value = one_of("The goal’s kind", given.get("kind"), kinds), given.get("value")
    if kind == "limit":
        return Limit(scene)
    if kind == "loss":
        return Loss(scene, value)
    if kind == "minimum":
        return Reach(scene, value)
    return Arrive(scene, value, "step" if kind == "steps" else "evaluation")
