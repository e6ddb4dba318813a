"""The landscape of a typed formula under constraints. All that it lists is in their region."""

from thalweg.basics.arrays import Point
from thalweg.constraints.region import Region
from thalweg.formulas.tree import Expression, fault
from thalweg.minima.survey.proposals import propose_within
from thalweg.minima.survey.summary import summary_within
from thalweg.minima.survey.within import surveyed_within
from thalweg.problems.formula_landscape import Formula, Surveyed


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
        self.known = Surveyed(self, survey)
        self.center, self.half_width = survey.center, survey.size
        self.minima, self.lowest = survey.minima, survey.lowest
        self.start, self.safe_step = propose_within(survey)

    def _summary_of_survey(self) -> str:
        return summary_within(self._survey, self.sign)
