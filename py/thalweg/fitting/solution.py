"""The best fit, and all that follows from it: the minimum, the map, and the quadratic form."""

import numpy as np

from thalweg.basics.arrays import Array, Point, as_point
from thalweg.basics.least_squares import triangle_of
from thalweg.fitting.best_fit import Separation, place_of
from thalweg.fitting.objective import Objective
from thalweg.fitting.uncertainty import uncertainty
from thalweg.minima.quadratic_model import Bowl
from thalweg.problems.quadratics import room_for


class Solution:
    """Where the search ended. Attributes that `Landscape` or `Known` has too mean the same here."""

    def __init__(
        self,
        on: Objective,
        names: tuple[str, ...],
        start: Point,
        end: Array,
        at_rest: bool,
        separation: Separation,
    ) -> None:
        place = place_of(on, end) if at_rest else None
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

        self.undetermined: tuple[str, ...] = ()
        self.perfect = False
        if place:
            is_open = uncertainty(on, end).undetermined
            self.undetermined = tuple(np.compress(is_open, names).tolist())
            misses = np.abs(on.outputs(end) - on.y)
            self.perfect = not on.loss.is_log and bool(misses.max() <= 1e-13 * np.abs(on.y).max())

        self.triangle: Array | None = None
        """R of J = QR, if f is quadratic. With it a step costs the same for any number of rows."""
        self.bowl: Bowl | None = None
        if place and on.is_quadratic:
            self.triangle = triangle_of(on.reduced(end)[1])
            _, values, vectors = np.linalg.svd(self.triangle)
            if self.minima and values[-1] > 0:
                self.bowl = Bowl(self.center, values[::-1] ** 2, vectors[::-1])
