"""One ball's run, computed a block of steps at a time."""

import functools
import math
from collections.abc import Callable
from typing import TypeVar, cast

import numpy as np

from thalweg.basics.arrays import Array, Point
from thalweg.basics.inputs import InputError
from thalweg.engine.checked_steps import is_built_in
from thalweg.engine.criteria import Criteria, Minima
from thalweg.engine.history import History, States
from thalweg.engine.oracle import Noise
from thalweg.engine.ranking import last_early_step
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Entry, Stepper
from thalweg.engine.stopping import LOST, NEVER, NOT_SETTLED, STREAK, Status, Stopping
from thalweg.engine.trajectory import Sequel, Trajectory
from thalweg.optimizers.protocol import settings_of
from thalweg.optimizers.traits import traits_of
from thalweg.problems import Landscape

T = TypeVar("T", bound=Trajectory)

_NUMBERS_A_BLOCK = 1_000_000
_FIRST_SEARCH = 1000
"""The step at which a long run first searches for a minimum. Each later search waits 4× as long."""


class Descent:
    """A run in progress: it takes a block of steps, then tests them against the stopping rule.

    The page can do other things between blocks. Where the landscape may have minima that it does
    not list, a local search from the ball looks for one. If that finds any, the steps so far are
    judged again.
    """

    def __init__(
        self, land: Landscape, scheduler: Scheduler, start: Point, criteria: Criteria, noise: Noise
    ) -> None:
        if any(np.ndim(value) for value in settings_of(scheduler.optimizer).values()):
            raise InputError("One ball takes one value of each setting. For several, use sweep.")
        criteria.require_room(land)
        noise = noise.on(scheduler.optimizer, land)
        self.land, self.noise, self._scheduler, self._criteria = land, noise, scheduler, criteria
        self._f_is_costly = noise.has_cheap_steps(land) or not land.vectorized
        begin = functools.partial(Stepper, land, scheduler, start, noise)
        self._stepper = begin()
        self._blocks = [np.array([start])]
        self._history = History(self._stepper, begin)
        self._cut_short, self._next_search = False, _FIRST_SEARCH
        self._begin()

    def _begin(self) -> None:
        self._judge_by(Minima(self.land))
        self._search()

    @property
    def steps(self) -> int:
        """The number of steps in the path so far."""
        return min(self._stepper.k, int(self._stopping.steps[0]))

    @property
    def taken(self) -> int:
        """The steps computed so far, which go on past an arrival to see whether the ball stays."""
        return self._stepper.k

    @property
    def is_traced(self) -> bool:
        """Whether the steps run as traced code on floats, which is many times faster."""
        return self._stepper.is_traced

    @property
    def ended(self) -> bool:
        """Whether the path and the status are known. The ball may have yet to settle."""
        return self._stepper.k >= int(self._stopping.steps[0]) and not self.may_have_arrived

    @property
    def may_have_arrived(self) -> bool:
        """Whether only further steps can tell if the ball, with mini-batches, has arrived."""
        return self._stopping.may_have_arrived

    @property
    def done(self) -> bool:
        """Whether the run has ended, and it is also known whether the ball settles."""
        return self._cut_short or not self._stopping.in_play.size

    def advance(self) -> None:
        """Take and judge one block of steps. Blocks start short, as many runs end early."""
        stepper = self._stepper
        entries: list[Entry] | None = None if stepper.is_traced else []
        wanted = max(25, (4 if stepper.is_traced else 1) * stepper.k)
        if not self.land.vectorized:  # Steps beyond the end would waste calls of a slow f.
            wanted = min(max(2, stepper.k // 16), self.land.steps_at_once)
        if (until := self._early_end_test()) and self.land.vectorized and not self.land.work:
            wanted = STREAK
        # On a quadratic fit, a few batches cost less than judging them does.
        draws_cheaply = bool(self.noise.batch and not self.land.work and stepper.k >= STREAK)
        if draws_cheaply:
            wanted = min(wanted, 1 + _NUMBERS_A_BLOCK // ((self.noise.batch or 1) * stepper.p.size))
        count = self._stopping.block_length(wanted, cheap=stepper.is_traced or draws_cheaply)
        try:
            block = stepper.advance(count, entries, until)
        except (Exception, SystemExit) as error:
            # An error in a visitor's step past the run's end or the fence is not reported.
            beyond = self.ended or self._stopping.fence.exit_step[0] < NEVER
            is_ours = is_built_in(self._scheduler.optimizer)
            if not beyond or is_ours or isinstance(error, ImportError):
                raise
            shape = self._stopping.block_length(STREAK), stepper.p.size, 1
            self._stopping.judge(np.full(shape, np.nan))
            self._cut_short = True
            return
        if entries is None:
            self._history.add_unlogged(stepper)
        elif entries:
            self._history.add(entries, block[-1])
        self._blocks.append(block)
        self._stopping.judge_one(block, self._stepper.last_steps)
        self._search()

    def _early_end_test(self) -> Callable[[Array], bool] | None:
        """Return a cheap test of whether the run has probably ended at a position, or None.

        A line search is slowest once it has converged, so for a method that searches, the block
        ends as soon as this test passes. `Stopping` still decides.
        """
        stepper, stopping, stop = self._stepper, self._stopping, self._criteria.stop
        patience = traits_of(self._scheduler.optimizer).patience
        if not patience or self.ended or self.noise or not stopping.can_finish:
            return None
        tolerance, last = stopping.tolerance, stepper.p.tolist()
        minimum = stopping.minima.nearest(last) if stop == "distance" else None

        def has_likely_ended(p: Array) -> bool:
            nonlocal last
            before, last = last, p.tolist()
            if before == last:
                return patience <= 2
            if minimum:
                return math.dist(last, minimum) < tolerance
            return stop == "gradient" and stepper.oracle.last_gradient_norm() < tolerance

        return has_likely_ended

    @property
    def _minima(self) -> Minima:
        return self._stopping.minima

    def _judge_by(self, minima: Minima) -> None:
        """Judge all the steps so far afresh, against these minima."""
        self._stopping = Stopping(
            minima,
            self._criteria,
            self._scheduler,
            self._blocks[0].T,
            noise=self.noise,
            f_is_costly=self._f_is_costly,
        )
        for block in self._blocks[1:]:
            self._stopping.judge_one(block, self._stepper.last_steps)

    def _search(self) -> None:
        """Look for a minimum from the ball, at the end of its run and now and then before."""
        land, stopping = self.land, self._stopping
        status = stopping.status[0]
        if land.known.lists_every_minimum or not land.has_hessian or status == Status.ARRIVED:
            return
        if not (self.ended or self.taken >= self._next_search):
            return
        self._next_search = 4 * max(self.taken, _FIRST_SEARCH)
        # A ball that has left ran on beyond the end of its path.
        points = (self._watched_path() if status == Status.LEFT else self._path()).T
        if self._f_is_costly:
            points = points[:, [0, -1]]
        points[:, 0] = land.projected(points[:, 0])
        with np.errstate(all="ignore"):
            values = np.nan_to_num(land.f(points), nan=np.inf, neginf=np.inf)
            # It may have passed through a minimum before it was thrown out.
            ends, exits = [points[:, values.argmin()]], []
            if status not in LOST or values[-1] <= values[0]:
                ends, exits = [*ends, points[:, -1]], [stopping.fence.exit_point[:, 0]]
            minima = stopping.minima.extended(ends, exits)
        if minima is not stopping.minima:
            self._judge_by(minima)

    def _watched_path(self) -> Array:
        """Return the path, and the steps after its end that showed what became of the ball."""
        settled, judged = int(self._stopping.settled[0]), self._stopping.judged
        last = judged if settled == NOT_SETTLED else settled + STREAK - 1
        if self._stopping.status[0] in (Status.STATIONARY, Status.STALLED, Status.ENDED):
            last = self.steps  # Or the late loss would depend on how long the last block was.
        return np.concatenate(self._blocks)[: last + 1]

    def _path(self) -> Array:
        return np.concatenate(self._blocks)[: self.steps + 1]

    def _sequel(self) -> Sequel:
        settled, cap = int(self._stopping.settled[0]), self._criteria.max_steps
        watched = self._watched_path()[: cap + 1]
        tail = watched[min(last_early_step(cap) + 1, len(watched) - 1) :]
        return Sequel(None if settled == NOT_SETTLED else settled, tail, self.done)

    def _final_sequel(self) -> Sequel:
        while not self.done:
            self.advance()
        return self._sequel()

    def record(self, kind: type[T], watch: Callable[[], Sequel] | None = None) -> T:
        """Return the run so far. `watch` computes its sequel later; by default it is as of now."""
        now = None if watch else self._sequel()
        return kind(
            self.land,
            self._scheduler,
            self._criteria,
            self.noise,
            minima=self._minima,
            status=Status(self._stopping.status[0]).name.lower(),
            path=self._path(),
            watch=watch or (lambda: cast("Sequel", now)),
            states=States(self._history, self.steps),
            evaluations=self._history.evaluations(self.steps),
        )

    def finish(self, kind: type[T]) -> T:
        """Run to the end and return the record. A visitor's code is not called afterwards."""
        may_wait = is_built_in(self._scheduler.optimizer)
        while not (self.done or (may_wait and self._stopping.status[0] == Status.ARRIVED)):
            self.advance()
        return self.record(kind, self._final_sequel)
