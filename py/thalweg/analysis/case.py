"""A finished run and the evidence about it, each piece worked out when it is first needed."""

import math
from functools import cached_property

import numpy as np

from thalweg.analysis.evidence import destination, is_at_a_critical_point, is_tame, lower_ground
from thalweg.analysis.measurement import Tail, fitted_recurrence, linear_rule
from thalweg.analysis.theory.course import weights
from thalweg.analysis.theory.prediction import Direction, Prediction, direction_names, predict_at
from thalweg.analysis.verdicts import position, the_minimum
from thalweg.basics.arrays import EPSILON, Array, Point, as_point, norm
from thalweg.basics.words import terms
from thalweg.engine.checked_steps import is_built_in
from thalweg.engine.trajectory import Trajectory
from thalweg.minima.classify import Place
from thalweg.optimizers import Optimizer
from thalweg.optimizers.traits import traits_of

NOTHING = 1e-7
"""A share of the map's half-width that counts as no distance at all."""


class Case:
    """A run under examination."""

    def __init__(self, run: Trajectory) -> None:
        self.run, self.land, self.words = run, run.land, terms(run.land.sign)
        self.optimizer = run.scheduler.at(max(run.steps, 1))
        """The method with the settings of the last step."""
        self.traits = traits_of(self.optimizer)
        self.since = run.scheduler.steady_from
        """The step after which the settings no longer change."""
        self.steady = self.since < max(run.steps, 1)

    @cached_property
    def path(self) -> Array:
        """The run's path, without a last position that is not finite."""
        path = self.run.path
        return path if np.isfinite(path[-1]).all() else path[:-1]

    def value(self, point: Point | Array) -> float:
        """Evaluate f, which is the negative of a maximized formula."""
        return float(self.land.f(np.asarray(point)))

    def at(self, point: Point | Array) -> str:
        """Write a position."""
        return position(self.land, as_point(point))

    @cached_property
    def tail(self) -> Tail:
        """The last stretch of the run."""
        return Tail(self.run)

    @cached_property
    def minimum(self) -> Point | None:
        """The isolated minimum that the ball has arrived at, or is heading for."""
        return destination(self.run)

    @property
    def goal(self) -> str:
        """That minimum in words, such as "the minimum"."""
        return the_minimum(self.land, self.minimum) if self.minimum else f"a {self.words.minimum}"

    @property
    def distance(self) -> float | None:
        """The distance from the end to that minimum."""
        return math.dist(self.minimum, self.run.end) if self.minimum else None

    def is_within(self, share: float) -> bool:
        """Tell whether the end is nearer to that minimum than a share of the map's half-width.

        A fit's parameters differ too much in size for that, so there it is a share of each.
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
        """What kind of place the ball has stopped in, if it has stopped."""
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
        """A feasible point that is lower than that place, if one is known."""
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
    def rule(self) -> Optimizer | None:
        """The method with a linear theory that takes this path: the ball's own, or its twin."""
        if self.traits.theory:
            return self.optimizer
        if is_built_in(self.optimizer) and not self.traits.is_loop:
            return None
        return None if self.run.noise or self.since else linear_rule(self.land, self.path)

    @property
    def lr(self) -> float:
        """That method's η."""
        return float(vars(self.rule)["lr"])

    @cached_property
    def theory(self) -> Prediction:
        """The theory of the last step's settings, at the ball's minimum."""
        run, method = self.run, self.rule or self.optimizer
        if not is_tame(run.start):
            return Prediction()
        return predict_at(self.land, method, run.start, run.criteria, self.minimum)

    @property
    def stability(self) -> str | None:
        """The stability, where the theory is exact and the settings have stopped changing.

        Mini-batches vary the curvature too, so under them only instability is certain.
        """
        if not (self.steady and self.land.bowl and self.theory.exact):
            return None
        stability = self.theory.stability
        return None if self.run.noise.batch and stability != "unstable" else stability

    @property
    def foreseen(self) -> bool:
        """Whether the closed form gives this very path."""
        return self.since == 0 and not self.run.noise and self.theory.course is not None

    @cached_property
    def laggard(self) -> int:
        """Which of the bowl's axes holds most of what the stopping rule measures, at the end."""
        bowl = self.minimum and self.land.known.bowl_at(self.minimum)
        assert bowl
        sizes = np.nanmax(np.abs(bowl.offsets(self.run.path[-3:])), axis=0, initial=0)
        return int(np.argmax(sizes * weights(bowl, self.run.criteria.stop)))

    @cached_property
    def pace(self) -> Direction | None:
        """How the offset from the minimum changed along that axis, if by a steady law.

        It is measured on the last steps, and owes nothing to the method's theory.
        """
        if self.run.noise or not (self.steady and self.minimum):
            return None
        if not (bowl := self.land.known.bowl_at(self.minimum)):
            return None
        path = self.path[self.since :]
        path = path[-max(6, min(len(path) // 3, 200)) :]
        law = fitted_recurrence(path, bowl, self.laggard, misfit=1e-3)
        if law is None:
            return None
        # Steps that alternate between two ratios fit a law too, but its factor is neither of them.
        before, last = bowl.offsets(path[-2:])[:, self.laggard]
        is_seen = abs(last - law.factor * before) < 0.1 * abs((1 - law.rate) * before)
        if not (is_seen or law.rings):
            return None
        name = direction_names(len(bowl.minimum), self.words)[self.laggard]
        return Direction(name, float(bowl.curvatures[self.laggard]), law, limiting=True)

    def step_lengths(self, rows: slice) -> Array:
        """Measure the steps between some rows of the path."""
        return np.asarray(norm(np.diff(self.path[rows], axis=0).T))
