"""Many balls' runs, computed together on arrays. Only their outcomes are kept."""

import numpy as np

from thalweg.basics.arrays import Array, Counts, Mask, norm
from thalweg.engine.criteria import Criteria, Minima, may_violate
from thalweg.engine.oracle import Noise
from thalweg.engine.ranking import Scores, last_early_step
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Stepper
from thalweg.engine.stopping import NOT_SETTLED, STREAK, Status, Stopping, Until
from thalweg.engine.trajectory import CLOSE
from thalweg.problems import Landscape

_NUMBERS_PER_BLOCK = 800_000
"""Enough that judging costs little beside stepping, yet a block takes only milliseconds."""
_WORK_PER_BLOCK = 4_000_000
_MOST_SEARCHES, _MOST_RESTARTS = 24, 3


class Ensemble:
    """Many runs in progress, like `Descent`, with one column for each ball.

    No path is kept, so if local searches find minima that were not listed, all the runs restart.
    """

    def __init__(
        self,
        land: Landscape,
        scheduler: Scheduler,
        starts: Array,
        criteria: Criteria,
        noise: Noise,
        *,
        until: Until = "settling",
    ) -> None:
        self._land, self._scheduler, self._starts = land, scheduler, starts
        self._criteria, self._until = criteria, until
        self._noise = noise.on(scheduler.optimizer, land)
        self._restarts = 0
        self._height = land.above_datum
        self._begin(Minima(land))

    def _begin(self, minima: Minima) -> None:
        scheduler, starts, noise = self._scheduler, self._starts, self._noise
        self._stepper = Stepper(self._land, scheduler, starts, noise)
        self.stopping = Stopping(
            minima, self._criteria, scheduler, starts, noise=noise, until=self._until
        )
        self.end = starts.copy()
        """Where each ball was last seen."""
        self.trap_height = np.full(starts.shape[1], np.nan)
        """The height of the local minimum in which each ball has settled, or else NaN."""
        self._late_sum, self._late_steps = np.zeros((2, starts.shape[1]))
        self._go_on_with(self.stopping.kept)

    @property
    def taken(self) -> int:
        """The steps computed so far."""
        return self._stepper.k

    @property
    def done(self) -> bool:
        """Whether every outcome is known."""
        return not self.stopping.in_play.size

    @property
    def first_at_bottom(self) -> float:
        """The earliest step from which a ball has settled at the lowest minimum, or infinity."""
        steps = self.stopping.settled[np.isnan(self.trap_height)].astype(float)
        return float(steps.min(initial=np.inf, where=steps != NOT_SETTLED))

    def has_seen(self, step: float) -> bool:
        """Tell whether enough steps were taken to know which balls settled by this step."""
        return self.done or (self.taken > step + STREAK and not self.stopping.may_have_arrived)

    def advance(self) -> None:
        """Take and judge one block of steps."""
        balls, taken, cap = self.stopping.in_play, self.taken, self._criteria.max_steps
        affordable = max(4, _NUMBERS_PER_BLOCK // self._stepper.p.size)
        if work := self._land.work * balls.size:
            affordable = min(affordable, max(1, _WORK_PER_BLOCK // work))
        block = self._stepper.advance(self.stopping.block_length(min(4 + taken, affordable)))
        self.end[:, balls] = block[-1]
        late = block[max(0, last_early_step(cap) - taken) :]
        if len(late) and taken < cap:
            with np.errstate(all="ignore"):
                self._late_sum[balls] += np.sum(self._height(late.swapaxes(0, 1)), axis=0)
            self._late_steps[balls] += len(late)
        stays = self.stopping.judge(block, self._stepper.last_steps)
        self._find_traps(balls[self.stopping.settled[balls] != NOT_SETTLED])
        if self._until == "arrival":
            over = np.flatnonzero(self.stopping.status[balls] == Status.ARRIVED)
            rows = np.maximum(0, self.stopping.steps[balls[over]] - taken - 1)
            self.end[:, balls[over]] = block[rows, :, over].T
        self._go_on_with(stays)

    def _find_traps(self, settled: Counts) -> None:
        """Set `trap_height` for those of these balls that settled in a minimum above the lowest."""
        land, minima = self._land, self.stopping.minima.isolated
        if not (settled.size and minima) or self._criteria.stop == "loss":
            return
        points = np.transpose(minima)
        heights = np.asarray(self._height(points))
        least = np.fmin(land.lowest - land.datum, heights.min())
        if np.any(is_local := heights > least + land.known.negligible_height):
            distances = np.array([norm(self.end[:, settled] - m[:, None]) for m in points.T])
            nearest = distances.argmin(axis=0)
            is_there = (
                self._criteria.stop == "distance" or distances.min(0) < CLOSE * land.half_width
            )
            trapped = is_local[nearest] & is_there
            self.trap_height[settled[trapped]] = heights[nearest[trapped]]

    def _go_on_with(self, stays: Mask) -> None:
        """Keep stepping these balls only. If none is left, search for unlisted minima."""
        if not stays.any():
            self._search()
        elif not stays.all():
            self._stepper.keep(stays)

    def _search(self) -> None:
        """Look for minima from the balls that did not arrive, where one could change an outcome."""
        land, stopping = self._land, self.stopping
        if land.known.lists_every_minimum or self._restarts == _MOST_RESTARTS:
            return
        with np.errstate(all="ignore"):
            fell = land.f(self.end) <= land.f(land.projected(self._starts))
            left = (stopping.status == Status.LEFT) & fell
            short = (stopping.status != Status.ARRIVED) & ~stopping.lost
            by_distance = stopping.can_finish and self._criteria.stop == "distance"
            ends = self._search_starts(self.end[:, left | (short & by_distance)])
            minima = stopping.minima.extended(
                ends, self._search_starts(stopping.fence.exit_point[:, left])
            )
        if minima is not stopping.minima:
            self._restarts += 1
            self._begin(minima)

    def _search_starts(self, points: Array) -> list[Array]:
        """Pick a few well-separated points to search from, the smallest gradient first."""
        picked: list[Array] = []
        points = points[:, np.argsort(norm(self._land.projected_grad(points)), kind="stable")]
        while points.size and len(picked) < _MOST_SEARCHES:
            picked.append(points[:, 0])
            points = points[:, norm(points - points[:, :1]) > 0.1 * self._land.half_width]
        return picked

    def scores(self) -> Scores:
        """Return what the balls are ranked by."""
        return Scores.of_sweep(self.stopping.settled, self.late_height(), self.trap_height)

    def late_height(self) -> Array:
        """Return each ball's mean loss above `land.datum` over the last tenth of the steps.

        A ball that came to an end before then gets its last height, and one that is lost or
        infeasible NaN.
        """
        with np.errstate(all="ignore"):
            mean = self._late_sum / self._late_steps
            height = np.where(self._late_steps > 0, mean, self._height(self.end))
        if may_violate(self._land, self._scheduler.optimizer):
            height = np.where(self._land.violation(self.end) > 0, np.nan, height)
        return np.where(self.stopping.lost, np.nan, height)
