"""The landscape of a formula that the visitor has typed."""

from collections.abc import Sequence
from functools import cached_property, partial, reduce

import numpy as np

from thalweg.basics.arrays import Array, Point, Real, column, dot
from thalweg.basics.inputs import one_of
from thalweg.constraints.region import Curved, Region
from thalweg.formulas.compiled import Compiled
from thalweg.formulas.mathml import Element, mathml
from thalweg.formulas.python import python
from thalweg.formulas.tree import Expression, Node, fault
from thalweg.minima.quadratic_model import Bowl, is_bowl_shaped
from thalweg.minima.survey.proposals import propose
from thalweg.minima.survey.summary import summary
from thalweg.minima.survey.survey import Survey
from thalweg.minima.survey.window import surveyed
from thalweg.problems.base import Landscape
from thalweg.problems.known import Known


class Surveyed(Known):
    """What a survey of the map has found."""

    lists_every_minimum, has_map = False, True

    def __init__(self, land: "Formula") -> None:
        super().__init__(land)
        self._survey = survey = land.survey
        self.saddles, self.maxima = survey.saddles, survey.maxima
        self.has_sole_minimum = land.is_convex_quadratic
        self.beyond, self.floors, self.low_points = survey.beyond, survey.floors, survey.low_points

    @cached_property
    def typical_slope(self) -> float:
        """The median ‖g‖, capped in a narrow valley so that a slow ball is not called at rest."""
        slope = super().typical_slope
        for minimum in self.land.minima[:1] * (not (self.land.region or self.land.bowl)):
            with np.errstate(all="ignore"):
                (lo, *_), (along, *_) = self.land.curvatures(np.array(minimum))
                reach = 0.01 * self.land.half_width
                secant = self.land.grad(minimum + reach * along) @ along / reach
            if lo / 2 < secant < 2 * lo:  # Fails at a degenerate minimum, or in a curved valley.
                slope = min(slope, 1e4 * float(lo) * self.land.half_width)
        return slope

    def is_lowest(self, point: Point) -> bool:
        """Tell whether the survey found no lower value of f, on the map or beyond it."""
        return self._survey.is_lowest(point)


def _penalized(expression: Expression, op: str, l1: float) -> Expression:
    """Add the L1 penalty to the formula's tree, so that it is shown and exported too."""
    node = partial(Node, start=expression.tree.start, end=expression.tree.end)
    sizes = (node("abs", args=(node("variable", text=name),)) for name in expression.variables)
    total = reduce(lambda left, right: node("add", args=(left, right)), sizes)
    factors = (
        node("number", text=np.format_float_positional(l1, trim="-")),
        node("group", args=(total,)),
    )
    return expression._replace(tree=node(op, args=(expression.tree, node("mul", args=factors))))


class Formula(Landscape):
    """A typed function, or its negative if it is to be maximized. It is surveyed on demand."""

    def __init__(
        self,
        expression: Expression,
        region: Region | None,
        center: Point | None,
        half_width: float | None,
        *,
        maximize: bool,
        l1: float = 0.0,
    ) -> None:
        if l1:
            self.l1 = np.full(len(expression.variables), l1)
            expression = _penalized(expression, "sub" if maximize else "add", l1)
        if region:
            region.require_exact_prox(self.l1, expression.variables)
        self.expression, self.names, self.region = expression, expression.variables, region
        self.sign, self.function = -1 if maximize else 1, Compiled(expression, negated=maximize)
        self.function.l1 = self.l1
        self._window = center, half_width

    @cached_property
    def survey(self) -> Survey:
        """The window, and what was found there."""
        survey = surveyed(self.function, self.region, *self._window)
        if survey.samples.defined:
            return survey
        if self.region:
            error = fault("f has no value anywhere in this region, as far as the map goes.", 0, 0)
            vars(error).update(field="subject_to")
            raise error
        why = "too large to hold everywhere" if survey.samples.overflows else "not defined anywhere"
        message = f"f is {why} on this map. Move the window, or change its size."
        raise fault(message, self.expression.tree.start, self.expression.tree.end)

    known = cached_property(Surveyed)
    center = cached_property(lambda self: self.survey.center)
    half_width = cached_property(lambda self: self.survey.size)
    minima = cached_property(lambda self: self.survey.minima)
    lowest = cached_property(lambda self: self.survey.lowest)
    summary = cached_property(lambda self: summary(self.survey, self.sign))
    _proposal = cached_property(lambda self: propose(self.survey))
    start = cached_property(lambda self: self._proposal[0])
    safe_step = cached_property(lambda self: self._proposal[1])

    @cached_property
    def is_convex_quadratic(self) -> bool:
        """Whether f is a positive definite quadratic, and so has one minimum in any region."""
        center = np.array(self.center)
        return self.function.is_quadratic and is_bowl_shaped(self, center, self.half_width)

    @cached_property
    def bowl(self) -> Bowl | None:  # type: ignore[override]
        """F as a Bowl, if it is a positive definite quadratic without constraints."""
        if self.region or not self.is_convex_quadratic:
            return None
        found = (Bowl(p, *self.curvatures(np.array(p))) for p in self.minima + self.survey.beyond)
        return next((bowl for bowl in found if bowl.is_resolved), None)

    @cached_property
    def is_known_convex(self) -> bool:
        """Whether f and any curved constraints are convex quadratics."""
        limits = self.constraints.items if self.is_constrained else ()
        curved = [c for c in limits if isinstance(c, Curved)]
        return not any(c.equality for c in curved) and all(
            getattr(f, "is_quadratic", False)
            and (values := np.linalg.eigvalsh(f.hess(np.array(self.center))))[0]
            >= -1e-15 * values[-1]
            for f in (self.function, *(c.function for c in curved))
        )

    def typeset(self) -> Element:
        return mathml(self.expression)

    def f(self, p: Array) -> Real:
        return self.function.f(p)

    def grad(self, p: Array) -> Array:
        return self.function.grad(p)

    def hess(self, p: Array) -> Array:
        return self.function.hess(p)

    def height(self, p: Array) -> Real:
        if not self.bowl:
            return super().height(p)
        # Computed from the offset, which avoids the cancellation in f − lowest.
        p = np.asanyarray(p, float)
        height: Real = dot(p - column(self.bowl.minimum, p), self.grad(p)) / 2
        return height

    def python(self, module: str = "np", names: Sequence[str] | None = None) -> str:
        """Write the visitor's f, not its negative, for "np" or "torch"."""
        return python(self.expression, one_of("module", module, ("np", "torch")), names)
