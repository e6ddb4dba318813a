"""The best fit, and all that follows from it: the minimum, the map, and the quadratic form."""

from functools import cached_property

import numpy as np

from thalweg.basics.arrays import Array, Point, as_point
from thalweg.basics.least_squares import triangle_of
from thalweg.fitting.best_fit import Separation, is_perfect, undetermined
from thalweg.fitting.objective import Objective
from thalweg.minima.classify import Place
from thalweg.minima.quadratic_model import Bowl
from thalweg.problems.quadratics import room_for


class Solution:
    """The outcome of the search for the best fit.

    Attributes that `Landscape` or `Known` has too are explained there.
    """

    def __init__(
        self,
        on: Objective,
        names: tuple[str, ...],
        start: Point,
        end: Array,
        place: Place | None,
        separation: Separation = "",
    ) -> None:
        """`place` is the minimum at or beside `end`, if there is one."""
        self._on, self._names = on, names
        end = np.array(place.point) if place else end
        self.end, self.separation, self.separable = end, separation, bool(separation)
        self.minima = (place.point,) if place and place.shape == "minimum" else ()
        self.floors = (place.point,) if place and place.shape == "floor" else ()
        self.low_points = () if place else (as_point(end),)
        self.lists_every_minimum = on.output.is_linear and bool(place or separation)
        self.lowest = float(on.f(end)) if place or separation == "partly" else 0.0
        self.center = place.point if place else start
        self.half_width = room_for(start, self.center)
        # Without a best fit, the parameters may have to grow for ever.
        self.fence = (10 if place else 1e9) * self.half_width

        self.triangle: Array | None = None
        """R of J = QR, if f is quadratic but for L1. A step then costs the same on any table."""
        self.tilt: Array | None = None
        """That quadratic's gradient at the best fit, which L1 or a constraint can leave nonzero."""
        self.bowl: Bowl | None = None
        if place and on.is_quadratic:
            self.triangle = triangle_of(on.reduced(end)[1])
            _, values, vectors = np.linalg.svd(self.triangle)
            if on.l1 is not None or on.region:
                self.tilt = on.smooth_grad(end)
            elif self.minima and values[-1] > 0:
                self.bowl = Bowl(self.center, values[::-1] ** 2, vectors[::-1])

    @cached_property
    def _without_effect(self) -> tuple[str, ...]:
        if self.low_points:
            return ()
        return tuple(np.compress(undetermined(self._on, self.end), self._names).tolist())

    @property
    def level(self) -> tuple[str, ...]:
        """The parameters of a sole best fit by which the model has no slope there."""
        is_curved = not (self._on.ridge or self._on.output.is_linear)
        return self._without_effect if self.minima and is_curved else ()

    @property
    def undetermined(self) -> tuple[str, ...]:
        """The parameters that the data cannot tell apart at the best fit."""
        return () if self.level else self._without_effect

    @cached_property
    def perfect(self) -> bool:
        """Whether the best fit meets every row, but for rounding."""
        return not self.low_points and is_perfect(self._on, self.end)
