"""The landscape of a typed formula under constraints. All that it lists is in their region."""

import numpy as np

from thalweg.basics.arrays import Array, Point, as_point
from thalweg.constraints.region import Region
from thalweg.formulas.tree import Expression, fault
from thalweg.minima.classify import Place
from thalweg.minima.quadratic_model import Bowl
from thalweg.minima.survey.proposals import propose_within
from thalweg.minima.survey.summary import summary_within
from thalweg.minima.survey.within import surveyed_within
from thalweg.problems.formula_landscape import Formula


class ConstrainedFormula(Formula):
    """A typed function on a region."""

    region: Region

    def __init__(
        self,
        expression: Expression,
        region: Region,
        center: Point | None,
        half_width: float | None,
        *,
        maximize: bool,
    ) -> None:
        super().__init__(expression, maximize=maximize)
        self.region = region
        self._survey = survey = surveyed_within(self.function, region, center, half_width)
        if not survey.defined:
            error = fault("f has no value anywhere in this region, as far as the map goes.", 0, 0)
            vars(error).update(field="subject_to")
            raise error
        self.center, self.half_width = survey.center, survey.size
        self.minima, self.beyond, self.floors = survey.minima, survey.beyond, survey.floors
        self.lowest, self.low_points = survey.lowest, survey.low_points
        self.start, self.safe_step = propose_within(survey)

    def sample(self, count: int) -> Array:
        """Spread points over the map, and project them."""
        return self.region.project(super().sample(count))

    def examine(self, point: Point) -> Place:
        if any(np.allclose(point, m, rtol=0, atol=1e-9 * self.half_width) for m in self.minima):
            return Place("minimum", point)
        return self._survey.refiner.examine(np.array(point))

    def _search(self, point: Point) -> Place | None:
        found = self._survey.refiner.search_from(np.array(point))
        if found is None:
            return None
        place = self._listed_near(found) or self.examine(as_point(found))
        return place if place.shape in {"minimum", "floor"} else None

    def bowl_at(self, minimum: Point) -> Bowl | None:
        """Fit the quadratic model, which describes a ball only clear of the boundary."""
        return None if self.active_at(minimum) else super().bowl_at(minimum)

    def is_lowest(self, point: Point) -> bool:
        """Tell whether no lower ground has been seen in the region."""
        return self._survey.is_lowest(point)

    def _summary_of_survey(self) -> str:
        return summary_within(self._survey, self.sign)
