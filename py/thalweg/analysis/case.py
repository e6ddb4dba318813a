"""The properties of a finished run that diagnoses test. Each is computed on first use."""

import math
from functools import cached_property

import numpy as np

from thalweg.analysis.evidence import destination, is_at_a_critical_point, is_tame, lower_ground
from thalweg.analysis.measurement import Tail, fitted_recurrence, linear_rule
from thalweg.analysis.theory.course import error_weights
from thalweg.analysis.theory.prediction import Direction, Prediction, direction_names, predict_at
from thalweg.analysis.verdicts import position, the_minimum
from thalweg.basics.arrays import EPSILON, Array, Point, as_point
from thalweg.basics.words import terms
from thalweg.engine.checked_steps import is_built_in
from thalweg.engine.trajectory import Trajectory
from thalweg.minima.classify import Place
from thalweg.optimizers import Optimizer
from thalweg.optimizers.traits import traits_of

NOTHING = 1e-7
"""A negligible distance, as a fraction of the map's half-width."""


class Case:
    """A finished run, with cached answers to where it ended, how, and what theory says of it."""

    def __init__(self, run: Trajectory) -> None:
        self.run, self.land, self.words = run, run.land, terms(run.land.sign)
        self.optimizer = run.scheduler.at(max(run.steps, 1))
        """The method with the settings of the last step."""
        self.traits = traits_of(self.optimizer)
        self.steady_from = run.scheduler.steady_from
        """The step after which the settings no longer change."""
        self.is_steady = self.steady_from < max(run.steps, 1)
        """Whether the run took at least one step with its final settings."""

    @cached_property
    def path(self) -> Array:
        """The run's path, without a last position that is not finite."""
        path = self.run.path
        return path if np.isfinite(path[-1]).all() else path[:-1]

    def value(self, point: Point | Array) -> float:
        """Evaluate the function that is minimized: for a maximized formula, its negative."""
        return float(self.land.f(np.asarray(point)))

    def at(self, point: Point | Array) -> str:
        """Format a position for a sentence."""
        return position(self.land, as_point(point))

    @cached_property
    def tail(self) -> Tail:
        """The last half of the run."""
        return Tail(self.run)

    @cached_property
    def minimum(self) -> Point | None:
        """The isolated minimum that the ball has arrived at, or is heading for."""
        return destination(self.run)

    @property
    def goal(self) -> str:
        """The name of `minimum` in a sentence, such as "the minimum" or "a local minimum"."""
        return the_minimum(self.land, self.minimum) if self.minimum else f"a {self.words.minimum}"

    @property
    def distance(self) -> float | None:
        """The distance from the last iterate to `minimum`."""
        return math.dist(self.minimum, self.run.end) if self.minimum else None

    def is_within(self, share: float) -> bool:
        """Tell whether the run ended within `share` times the map's half-width of `minimum`.

        A fit's parameters differ widely in size, so there each is compared with its own scale.
        """
        if self.land.known.digits and self.minimum:
            offsets = np.subtract(self.run.end, self.minimum) / self.land.known.scale(self.minimum)
            return bool(np.abs(offsets).max() < share)
        return self.distance is not None and self.distance < share * self.land.half_width

    @property
    def has_moved(self) -> bool:
        """Whether the ball ever left its start."""
        return bool(np.any(self.run.path != self.run.path[0]))

    @cached_property
    def is_still(self) -> bool:
        """Whether the ball has all but stopped moving."""
        run = self.run
        if run.status in {"stationary", "stalled"}:
            return True
        if run.is_lost or run.status == "arrived" or not run.steps:
            return False
        if is_at_a_critical_point(run):
            return True
        extent = np.ptp(self.tail.path, axis=0).max()
        rounding = 1000 * EPSILON * np.abs(run.path[-1]).max()
        has_slowed = self.tail.steps >= 20 and extent < 1e-3 * np.ptp(run.path, axis=0).max()
        has_slowed &= extent < NOTHING * self.land.half_width
        if extent <= rounding or not has_slowed:
            return bool(extent <= rounding)
        # Tiny steps downhill are progress, unless they are what projection leaves of large ones.
        is_steep = self.land.slope(run.path[-1]) > 1e-3 * self.land.known.typical_slope
        return bool((is_steep and self.land.active_at(run.end)) or not self.tail.descends)

    @cached_property
    def place(self) -> Place | None:
        """The classification of the point where the ball stopped. None if it is still moving."""
        run = self.run
        if run.status == "arrived" and run.criteria.stop != "gradient":
            return Place("minimum", run.minimum) if run.minimum else None
        if self.land.trains or not (self.is_still or run.status == "arrived"):
            return None
        if run.minimum and self.is_within(1e-3):
            return Place("minimum", run.minimum)
        place = self.land.known.examine(run.end)
        if place.shape == "minimum" and run.status != "arrived" and not self.has_moved:
            # It is near the minimum by chance, and did not stop because of it.
            return place if self.is_within(1e-6) or not self.minimum else Place("slope", run.end)
        return place

    @cached_property
    def lower(self) -> Point | None:
        """A feasible point where f is lower than at `place`, if one is known."""
        if self.place is None:
            return None
        # The ball may be a little above its minimum, which would not make that a local one.
        point, shape = self.place.point, self.place.shape
        if shape == "minimum" and self.minimum and self.is_within(1e-3):
            point = self.minimum
        elif shape == "floor" and (bottom := self.land.known.minimum_from(point)):
            point = bottom.point
        return self.place.lower or lower_ground(self.run, point)

    @cached_property
    def linear_method(self) -> Optimizer | None:
        """The method whose linear theory describes this path, if there is one.

        That is the ball's own method if it has such a theory. For a visitor's code or a recorded
        path, it is the gradient descent or momentum that takes the same steps.
        """
        if self.traits.theory:
            return self.optimizer
        if is_built_in(self.optimizer) and not self.traits.is_loop:
            return None
        return None if self.run.noise or self.steady_from else linear_rule(self.land, self.path)

    @property
    def lr(self) -> float:
        """The step size η of `linear_method`."""
        return float(vars(self.linear_method)["lr"])

    @cached_property
    def theory(self) -> Prediction:
        """The prediction for the last step's settings, near `minimum`."""
        run, method = self.run, self.linear_method or self.optimizer
        if not is_tame(run.start):
            return Prediction()
        return predict_at(self.land, method, run.start, run.criteria, self.minimum)

    @property
    def stability(self) -> str | None:
        """The stability, where the theory is exact and the settings have stopped changing.

        Mini-batches vary the curvature too, so under them only instability is certain.
        """
        if not (self.is_steady and self.land.bowl and self.theory.exact):
            return None
        stability = self.theory.stability
        return None if self.run.noise.batch and stability != "unstable" else stability

    @property
    def has_closed_form(self) -> bool:
        """Whether the theory gives this exact path: a quadratic, fixed settings and no noise."""
        return self.steady_from == 0 and not self.run.noise and self.theory.course is not None

    @cached_property
    def dominant_axis(self) -> int:
        """The index of the Hessian's eigenvector along which most of the final error lies.

        The error is measured as the stopping rule measures it: by distance, gradient or loss.
        """
        bowl = self.minimum and self.land.known.bowl_at(self.minimum)
        assert bowl
        sizes = np.nanmax(np.abs(bowl.offsets(self.run.path[-3:])), axis=0, initial=0)
        return int(np.argmax(sizes * error_weights(bowl, self.run.criteria.stop)))

    @cached_property
    def measured_direction(self) -> Direction | None:
        """The recurrence that the error follows along `dominant_axis`, or None if none fits.

        It is fitted to the last steps, without using the method's theory.
        """
        if self.run.noise or not (self.is_steady and self.minimum):
            return None
        if not (bowl := self.land.known.bowl_at(self.minimum)):
            return None
        path = self.path[self.steady_from :]
        path = path[-max(6, min(len(path) // 3, 200)) :]
        law = fitted_recurrence(path, bowl, self.dominant_axis, misfit=1e-3)
        if law is None:
            return None
        # Steps that alternate between two ratios also fit a recurrence, with a third factor.
        before, last = bowl.offsets(path[-2:])[:, self.dominant_axis]
        is_seen = abs(last - law.factor * before) < 0.1 * abs((1 - law.rate) * before)
        if not (is_seen or law.rings):
            return None
        name = direction_names(len(bowl.minimum), self.words)[self.dominant_axis]
        return Direction(name, float(bowl.curvatures[self.dominant_axis]), law, limiting=True)
