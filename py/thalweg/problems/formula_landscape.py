"""The landscape of a formula that the visitor has typed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from thalweg.basics.arrays import Array, Point, Real
from thalweg.basics.inputs import one_of
from thalweg.formulas.compiled import Compiled
from thalweg.formulas.mathml import Element, mathml
from thalweg.formulas.python import python
from thalweg.formulas.tree import Expression, fault
from thalweg.minima.survey.proposals import propose
from thalweg.minima.survey.summary import summary
from thalweg.minima.survey.survey import Survey
from thalweg.minima.survey.window import surveyed
from thalweg.minima.survey.within import RegionSurvey
from thalweg.problems.base import Landscape
from thalweg.problems.known import Known
from thalweg.problems.mirror import mirrored


class Surveyed(Known):
    """What a survey of the map has found."""

    lists_every_minimum, has_map = False, True

    def __init__(self, land: Landscape, survey: Survey | RegionSurvey) -> None:
        super().__init__(land)
        self._survey = survey
        self.beyond, self.floors, self.low_points = survey.beyond, survey.floors, survey.low_points

    @cached_property
    def typical_slope(self) -> float:
        """The median ‖g‖, unless that dwarfs a valley's floor and would hide a slow ball on it."""
        slope = super().typical_slope
        for minimum in self.land.minima[:1] * (not self.land.region):
            with np.errstate(all="ignore"):
                (lo, *_), (along, *_) = self.land.curvatures(np.array(minimum))
                reach = 0.01 * self.land.half_width
                felt = self.land.grad(minimum + reach * along) @ along / reach
            if lo / 2 < felt < 2 * lo:  # Not so at a flat minimum, or on a bent floor.
                slope = min(slope, 1e4 * float(lo) * self.land.half_width)
        return slope

    def is_lowest(self, point: Point) -> bool:
        """Tell whether no lower ground has been seen, on the map or beyond it."""
        return self._survey.is_lowest(point)


class Formula(Landscape):
    """A typed function, or its negative if it is to be maximized."""

    def __init__(self, expression: Expression, *, maximize: bool) -> None:
        self.expression, self.names = expression, expression.variables
        self.sign, self.function = -1 if maximize else 1, Compiled(expression, negated=maximize)

    def typeset(self) -> Element:
        return mathml(self.expression)

    def f(self, p: Array) -> Real:
        return self.function.f(p)

    def grad(self, p: Array) -> Array:
        return self.function.grad(p)

    def hess(self, p: Array) -> Array:
        return self.function.hess(p)

    @cached_property
    def summary(self) -> str:
        """What was found on the map, in one sentence."""
        text = self._summary_of_survey()
        return text if self.sign > 0 else mirrored(text)

    def _summary_of_survey(self) -> str:
        raise NotImplementedError

    def python(self, module: str = "np", names: Sequence[str] | None = None) -> str:
        """Write the visitor's f, not its negative, for "np" or "torch"."""
        return python(self.expression, one_of("module", module, ("np", "torch")), names)


class FreeFormula(Formula):
    """A typed function without constraints, with what is on its map."""

    def __init__(
        self,
        expression: Expression,
        center: Point | None,
        half_width: float | None,
        *,
        maximize: bool,
    ) -> None:
        super().__init__(expression, maximize=maximize)
        self._survey = survey = surveyed(self.function, center, half_width)
        if not survey.samples.defined:
            overflows = survey.samples.overflows
            why = "too large to hold everywhere" if overflows else "not defined anywhere"
            message = f"f is {why} on this map. Move the window, or change its size."
            raise fault(message, expression.tree.start, expression.tree.end)
        self.known = Surveyed(self, survey)
        self.center, self.half_width = survey.center, survey.size
        self.minima, self.lowest = survey.minima, survey.lowest
        self.known.saddles, self.known.maxima = survey.saddles, survey.maxima
        self.start, self.safe_step = propose(survey)

    def _summary_of_survey(self) -> str:
        return summary(self._survey, self.sign)
