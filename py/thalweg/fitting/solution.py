"""The best fit, and all that follows from it: the minimum, the map, and the quadratic form."""

import numpy as np

from thalweg.basics.arrays import Array, Point, as_point
from thalweg.basics.least_squares import triangle_of
from thalweg.fitting.best_fit import Separation, settled, undetermined
from thalweg.fitting.objective import Objective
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
        place = None if separation else settled(on, end, at_rest)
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

        self.undetermined: tuple[str, ...] = ()
        self.level: tuple[str, ...] = ()
        """The parameters of a sole best fit by which the model has no slope there."""
        self.perfect = False
        if place:
            unseen = tuple(np.compress(undetermined(on, end), names).tolist())
            is_level = self.minima and not (on.ridge or on.output.is_linear)
            self.level, self.undetermined = (unseen, ()) if is_level else ((), unseen)
            is_met = np.abs(on.outputs(end) - on.y).max() <= 1e-13 * np.abs(on.y).max()
            self.perfect = bool(is_met) and not on.loss.classifies

        self.triangle: Array | None = None
        """R of J = QR, if f is quadratic but for L1. A step then costs the same on any table."""
        self.tilt: Array | None = None
        """That quadratic's gradient at the best fit, if a penalty or a boundary holds it back."""
        self.bowl: Bowl | None = None
        if place and on.is_quadratic:
            self.triangle = triangle_of(on.reduced(end)[1])
            _, values, vectors = np.linalg.svd(self.triangle)
            if on.l1 is not None or on.region:
                self.tilt = on.smooth_grad(end)
            elif self.minima and values[-1] > 0:
                self.bowl = Bowl(self.center, values[::-1] ** 2, vectors[::-1])
