"""Problems under constraints that cannot be projected on, and what is known of them."""

import math
from functools import cached_property

import numpy as np

from thalweg.basics.arrays import Array, Point
from thalweg.constraints.region import Active
from thalweg.constraints.system import Constraints
from thalweg.formulas.tree import Expression
from thalweg.minima import constrained
from thalweg.minima.classify import Place
from thalweg.minima.survey.constrained import ConstrainedSurvey
from thalweg.problems.base import STEPS_UNDER_GENERAL_CONSTRAINTS
from thalweg.problems.formula_landscape import Formula
from thalweg.problems.known import Known


class KnownUnderConstraints(Known):
    """Minima are found by SQP, and classified by the second-order conditions."""

    lists_every_minimum, fence_is_final = False, True

    @cached_property
    def fence(self) -> float:
        """It is far out, as an infeasible path may wander widely before it converges."""
        return 1e6 * self.land.half_width

    def _examine(self, point: Point) -> Place:
        return constrained.examine(self.land, np.array(point), self.land.half_width)

    def _search_from(self, p: Array) -> Array | None:
        end = constrained.search_from(self.land, p, self.land.half_width)
        return end if np.isfinite(end).all() else None

    def active_at_minimum(self, minimum: Point) -> tuple[Active, ...]:
        return self.land.active_at(minimum)

    def scale(self, minimum: Point) -> Point:
        return (1.0,) * len(minimum)

    def default_tolerance(self, stop: str) -> float:
        """The distance is smaller than usual, as f has a slope at a constrained minimum."""
        usual = super().default_tolerance(stop)
        return 1e-4 * usual if stop == "distance" else usual


class _Surveyed(KnownUnderConstraints):
    has_map = True

    def __init__(self, land: "ConstrainedFormula") -> None:
        super().__init__(land)
        self._survey = survey = land.constrained_survey
        self.low_points = tuple(sorted(survey.feasible, key=lambda p: math.dist(p, survey.center)))

    def is_lowest(self, point: Point) -> bool:
        return not any(self._survey.is_below(low, point) for low in self._survey.feasible[:1])


class ConstrainedFormula(Formula):
    """A typed function under constraints that cannot be projected on."""

    usual_steps = STEPS_UNDER_GENERAL_CONSTRAINTS

    def __init__(
        self,
        expression: Expression,
        constraints: Constraints,
        center: Point | None,
        half_width: float | None,
        *,
        maximize: bool,
    ) -> None:
        super().__init__(expression, None, center, half_width, maximize=maximize)
        self.general_constraints = constraints

    @cached_property
    def constrained_survey(self) -> ConstrainedSurvey:
        """The window, and what was found under the constraints."""
        return ConstrainedSurvey(self, len(self.names), *self._window)

    known = cached_property(_Surveyed)  # type: ignore[assignment]
    center = cached_property(lambda self: self.constrained_survey.center)
    half_width = cached_property(lambda self: self.constrained_survey.size)
    minima = cached_property(lambda self: self.constrained_survey.minima)
    summary = cached_property(lambda self: self.constrained_survey.summary(self.sign, self.names))
    start = cached_property(lambda self: self.constrained_survey.start)
    safe_step = cached_property(lambda self: super(Formula, self).safe_step)
    bowl = None

    @cached_property
    def lowest(self) -> float:
        """The least value of f at a feasible point that was found on the map or near it."""
        survey = self.constrained_survey
        near = (p for p in survey.feasible if math.dist(p, self.center) < 100 * self.half_width)
        return min(map(survey.value, near), default=math.nan)
