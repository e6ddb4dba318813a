"""When and how runs end. The same vectorized tests serve one ball and a sweep of thousands."""

import math
from enum import IntEnum
from typing import Literal, TypeAlias

import numpy as np

from thalweg.basics.arrays import Array, Counts, Mask, Truth, norm
from thalweg.engine.checked_steps import is_built_in
from thalweg.engine.criteria import Criteria, Minima, may_violate
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Scheduler
from thalweg.optimizers.traits import traits_of

STREAK = 100
"""Consecutive steps within the tolerance after which a ball has settled, or without moving after
which it is at rest. `streak` relies on no block being longer."""
NEVER = 2**30
"""The step or row of an event that has not happened. It is larger than any real one."""
REVIEW = 1000
"""The interval, in steps, at which a ball beyond the fence is tested for being lost."""
_FAR = 1000
"""A ball this many times as far out as the fence is tested at once."""
_LONGEST_WITHOUT_STREAKS = 300


class Status(IntEnum):
    """How a run ends. Of two endings at the same step, the lower number wins."""

    UNDEFINED = 0
    ARRIVED = 1
    LEFT = 2
    STATIONARY = 3
    STALLED = 4
    ENDED = 5
    STOPPED = 6


LOST = (Status.UNDEFINED, Status.LEFT)
"""The endings after which a ball is nowhere on the map."""

NOT_SETTLED = -1

Until: TypeAlias = Literal["arrival", "settling"]
"""How long a ball that arrives is watched."""


def least_stay(epoch: int, cap: int) -> int:
    """Return how many steps a ball with mini-batches must stay within the tolerance to arrive.

    In three epochs it meets nearly every row that could throw it out again.
    """
    return max(STREAK, min(3 * epoch, cap))


class Stopping:
    """Tests blocks of steps, and records how and when each ball's run ends.

    A ball that has arrived may only be flying through, so it stays in play until it has settled or
    no longer can. One with mini-batches may be there by chance, and so arrives only by staying: for
    `least_stay`, and for as many steps as it took to get there.

    A "row" is the index of a step within the block that is being judged.
    """

    def __init__(
        self,
        minima: Minima,
        criteria: Criteria,
        scheduler: Scheduler,
        starts: Array,
        *,
        noise: Noise,
        until: Until = "settling",
        f_is_costly: bool = False,
    ) -> None:
        """Judge the starts, of shape (n, balls), as step 0.

        If `f_is_costly` compared with a step, f is evaluated only at the end of each block.
        """
        self._f_is_costly = f_is_costly
        self.minima, self._land, self._criteria, self._until = minima, minima.land, criteria, until
        self.tolerance = criteria.tolerance_on(self._land)
        self._negligible = criteria.negligible_on(self._land)
        self.fence = Fence(minima, criteria, starts)
        self.can_finish = not noise.sigma and criteria.stop != "never"
        """Whether a ball can arrive or rest: not under Gaussian noise, nor with stop="never"."""
        epoch = noise.epoch(self._land)
        self._least_stay = least_stay(epoch, criteria.max_steps) if noise.batch else 0
        self._traits, self._steady_from = traits_of(scheduler.optimizer), scheduler.steady_from
        self._may_divide_by_zero = self.can_finish and not (
            noise or is_built_in(scheduler.optimizer)
        )

        self._may_violate = may_violate(self._land, scheduler.optimizer)

        count = starts.shape[1]
        self.status = np.full(count, Status.STOPPED, dtype=np.int8)
        self.steps = np.full(count, criteria.max_steps)
        self.settled = np.full(count, NOT_SETTLED)
        self.in_play = np.arange(count)
        """The numbers of the balls that are still watched, in the order of the block's columns."""
        self.judged = -1
        """The last step judged."""
        self._previous = starts
        self._within, self._still, self._stuck = np.zeros((3, count), dtype=int)
        """For each ball in play, its current run of steps: within the tolerance, at rest, and not
        moving although there is a slope."""
        self.kept = self.judge(starts[None])
        """Which of the starts are in play."""

    @property
    def lost(self) -> Mask:
        """Which balls have left the map or become undefined."""
        return np.isin(self.status, LOST)

    @property
    def may_have_arrived(self) -> bool:
        """Whether a ball with mini-batches is within the tolerance, and has yet to stay there."""
        return bool(self._least_stay and self._within.any())

    def block_length(self, wanted: int, *, cheap: bool = False) -> int:
        """Return how many of the wanted steps the next block may have. No block crosses the cap.

        If steps are `cheap` compared with judging them, the block may exceed STREAK, and must then
        go to `judge_one`.
        """
        to_cap = self._criteria.max_steps - self.judged
        if cheap and to_cap > 0 and not self._within.any():
            return min(wanted, to_cap, REVIEW - self.judged % REVIEW)
        longest = STREAK if self.can_finish else _LONGEST_WITHOUT_STREAKS
        if self._within.size == 1 and 0 < self._within[0] < STREAK:  # Just enough to settle.
            longest = STREAK - int(self._within[0])
        to_review = REVIEW - self.judged % REVIEW if self.fence.is_provisional else longest
        if not self._f_is_costly:
            wanted = min(wanted, self._land.steps_at_once)
        return min(wanted, longest, to_review, to_cap if to_cap > 0 else STREAK)

    def judge_one(self, path: Array, last_steps: Counts | None) -> None:
        """Judge one ball's steps: all at once if nothing happens, or else STREAK at a time."""
        block = path[:, :, None]
        length = len(block) if len(block) <= STREAK or self._is_uneventful(block) else STREAK
        for first in range(0, len(block), length):
            if self.in_play.size:
                self.judge(block[first : first + length], last_steps)

    @np.errstate(all="ignore")
    def _is_uneventful(self, block: Array) -> bool:
        """Tell whether the ball surely neither leaves, arrives nor rests in a long block.

        A rest of STREAK steps includes a multiple of STREAK, so only those moves are measured.
        """
        if not self.fence.is_clear(block):
            return False
        if not self.can_finish:
            return True
        moves = np.abs(block[STREAK - 1 :: STREAK] - block[STREAK - 2 : -1 : STREAK]).max(axis=1)
        may_settle = moves.min() <= self._negligible[0] or self._still.any() or self._within.any()
        return not (may_settle or self._arrivals(block).any())

    def judge(self, block: Array, last_steps: Counts | None = None) -> Mask:
        """Judge the next steps, of shape (steps, n, balls in play). Return who stays in play.

        `last_steps` has, for a method that is a loop, the last step of each ball's generator.
        """
        first, length, cap = self.judged + 1, len(block), self._criteria.max_steps
        loop_ends = np.full(block.shape[2], NEVER)
        if last_steps is not None:
            has_ended = last_steps < self.judged + length
            loop_ends[has_ended] = np.maximum(0, last_steps[has_ended] + 1 - first)
        with np.errstate(all="ignore"):
            if self._may_divide_by_zero and np.isnan(block[-1]).any():
                block = self._held_at_minimum(block)
            within = self._arrivals(block)
            if first == 0:
                within = within & self._can_end(block)
            if self._least_stay:
                settles, since = self._first_long_stay(within)
                arrived = settles
            else:
                settles, self._within = streak(within, self._within)
                arrived, since = first_row(within), first + settles - (STREAK - 1)
            rests, stalls = self._first_rest_and_stall(block)
            halts = np.minimum(np.minimum(rests, stalls), loop_ends)
            undefined, left = self._first_undefined_and_left(block, halts)

        if first <= cap:
            events = np.array([undefined, arrived, left, rests, stalls, loop_ends])
            row = events.min(axis=0)
            ends = np.flatnonzero((row < NEVER) & (self.status[self.in_play] == Status.STOPPED))
            balls, status = self.in_play[ends], events[:, ends].argmin(axis=0)
            self.status[balls] = status
            exits = self.fence.exit_step[balls]
            self.steps[balls] = np.where(status == Status.LEFT, exits, first + row[ends])
            # Do not count the step in which the generator was found to have ended.
            self.steps[balls[status == Status.ENDED]] -= 1

        lost = np.minimum(undefined, left)
        settled = settles < lost
        self.settled[self.in_play[settled]] = since[settled]
        if self._least_stay:
            self.status[self.in_play[settled]] = Status.ARRIVED
            self.steps[self.in_play[settled]] = since[settled]

        self.judged += length
        stays: Mask = ~settled & (lost == NEVER) & ((halts == NEVER) | (self._within > 0))
        if self._until == "arrival":
            stays &= arrived == NEVER
        if self.judged >= cap:
            # Past the cap, only a streak that began by then may still be completed.
            stays &= self._within > self.judged - cap
        self.in_play, self._previous = self.in_play[stays], block[-1].compress(stays, axis=1)
        self._within, self._still = self._within[stays], self._still[stays]
        self._stuck = self._stuck[stays]
        return stays

    def _first_long_stay(self, within: Mask) -> tuple[Counts, Counts]:
        """Return the row at which each ball has stayed long enough, and its stay's first step."""
        rows = np.arange(len(within))[:, None]
        lengths = rows - np.maximum.accumulate(np.where(within, -1 - self._within, rows))
        since = self.judged + 2 + rows - lengths
        self._within = lengths[-1]
        is_enough = (lengths >= np.maximum(self._least_stay, since)) & (
            since <= self._criteria.max_steps
        )
        found = first_row(is_enough)
        return found, since[found.clip(max=len(within) - 1), np.arange(found.size)]

    def _held_at_minimum(self, block: Array) -> Array:
        """Replace NaN by the last position, for a ball that had arrived with a zero gradient.

        Conjugate gradient and BFGS, as textbooks write them, compute 0/0 at the exact minimum, in
        the steps that test whether they stay.
        """
        broken, balls = first_row(np.isnan(block.sum(axis=1))), np.arange(block.shape[2])
        last = np.concatenate([self._previous[None], block])[broken.clip(0, len(block)), :, balls].T
        is_there = self._arrivals(last[None])[0] & (self._land.slope(last) <= self._negligible[1])
        stays = is_there & (np.arange(len(block))[:, None] >= broken)
        return np.where(stays[:, None], last, block)

    def _can_end(self, block: Array) -> Truth:
        """Tell which balls' runs can end in this block: all, except at an infeasible start."""
        return self.judged >= 0 or self._land.allows(block[0])

    def _first_undefined_and_left(self, block: Array, halts: Counts) -> tuple[Counts, Counts]:
        """Return the first row at which each ball is not finite, and that at which it is lost."""
        land, fence, first = self._land, self.fence, self.judged + 1
        undefined, extent = np.full(block.shape[2], NEVER), fence.extent(block)
        doubtful = np.flatnonzero(~(extent < land.known.finite_within))
        if doubtful.size:
            p = block[:, :, doubtful].swapaxes(0, 1)
            # A line search never recovers from an undefined point, so its last step tells.
            searches = self._traits.patience and self._traits.needs_gradient
            last_tells = self._f_is_costly or searches or len(block) == 1
            if not (last_tells and self._is_finite(p[:, -1]).all()):
                undefined[doubtful] = first_row(
                    ~self._is_finite(p) & self._can_end(block[:, :, doubtful])
                )
        left = fence.record_crossings(block, first, self.in_play, extent)
        if fence.is_provisional and (out := np.flatnonzero(left < undefined)).size:
            first_lost = fence.first_lost(block[:, :, out], first, self.in_play[out], halts[out])
            left[out] = np.maximum(left[out], np.minimum(first_lost, undefined[out]))
            undefined[out] = NEVER
        return undefined, left

    def _is_finite(self, p: Array) -> Mask:
        finite = np.isfinite(p).all(axis=0) & np.isfinite(self._land.grad(p)).all(axis=0)
        return np.asarray(finite & np.isfinite(self._land.f(p)))

    def _arrivals(self, block: Array) -> Mask:
        """Tell at which steps each ball is feasible and meets the stopping rule."""
        p = block.swapaxes(0, 1)
        # A new stay matters only if it lasts STREAK steps or reaches the block's end.
        is_new = self._least_stay and not self._within.any()
        if not self.can_finish or (is_new and not self._meets_rule(p[:, ::-STREAK]).any()):
            return np.zeros(p.shape[1:], dtype=bool)
        within = self._meets_rule(p)
        if self._may_violate and within.any():
            within[within] = self._land.violation(p[:, within]) == 0
        return within

    def _meets_rule(self, p: Array) -> Mask:
        criteria = self._criteria
        if criteria.stop == "distance":
            squares = self.minima.squared_distance(p, scaled=criteria.tolerance is None)
            return np.less(squares, self.tolerance * self.tolerance)
        if criteria.stop == "gradient":
            return np.asarray(self._land.slope(p) < self.tolerance)
        return np.less(self._land.f(p), self._land.sign * self.tolerance)

    def _first_rest_and_stall(self, block: Array) -> tuple[Counts, Counts]:
        """Return the row at which each ball comes to rest, and that at which it stalls.

        It rests after STREAK steps with a negligible move and gradient. It stalls after as many
        null steps as the method's `patience`, where the gradient is not negligible.
        """
        rests, stalls = np.full((2, block.shape[2]), NEVER)
        if not self.can_finish or (self._least_stay and self.judged < 0):
            return rests, stalls
        if self.judged < 0:
            level = ~np.any(self._land.projected_grad(block[0]), axis=0)
            return np.where(
                level & self._traits.needs_gradient & (not self._may_violate), 0, rests
            ), stalls
        no_move, no_slope = self._negligible
        before_last = block[-2] if len(block) > 1 else self._previous
        slow = np.flatnonzero(
            (self._still > 0) | (np.abs(block[-1] - before_last).max(axis=0) <= no_move)
        )
        # A schedule may have frozen the ball. Full gradients are costly, so try the last first.
        if self._least_stay and slow.size:
            is_level = norm(self._land.projected_grad(block[-1][:, slow])) <= no_slope
            slow = slow[is_level | (self._still[slow] > 0)]
        stuck_before, self._stuck = self._stuck, np.zeros_like(self._stuck)
        if slow.size:
            path = block[:, :, slow]
            moves = np.abs(np.diff(path, axis=0, prepend=self._previous[None, :, slow])).max(axis=1)
            level = norm(self._land.projected_grad(path.swapaxes(0, 1))) <= no_slope
            rests[slow], self._still[slow] = streak((moves <= no_move) & level, self._still[slow])
            rows = np.arange(len(block))[:, None]
            fails = (moves == 0) & ~level & (self.judged + 1 + rows > self._steady_from)
            stuck = rows - np.maximum.accumulate(np.where(fails, -1 - stuck_before[slow], rows))
            self._stuck[slow] = stuck[-1]
            patience = 0 if self._least_stay else self._traits.patience_in(len(path[0]))
            stalls[slow] = first_row(stuck >= (patience or NEVER))
        return rests, stalls


def first_row(happens: Mask) -> Counts:
    """Return the first row in which each column is true, or NEVER."""
    rows = np.full(happens.shape[1], NEVER)
    columns = np.flatnonzero(happens.any(axis=0))
    rows[columns] = happens[:, columns].argmax(axis=0)
    return rows


def streak(holds: Mask, so_far: Counts) -> tuple[Counts, Counts]:
    """Return the row at which each column is true STREAK times running, and its final count.

    `so_far` is the count before the block. A block has at most STREAK rows, so only a streak that
    includes its first row can be completed.
    """
    if not holds.any():  # Most blocks of most runs.
        return np.full_like(so_far, NEVER), np.zeros_like(so_far)
    length = len(holds)
    opening = np.where(holds.all(axis=0), length, 0)
    closing = opening + so_far * (opening > 0)
    broken = np.flatnonzero((opening == 0) & (holds[0] | holds[-1]))
    opening[broken] = holds[:, broken].argmin(axis=0)
    closing[broken] = holds[::-1, broken].argmin(axis=0)
    completed = (so_far + opening >= STREAK) & (so_far < STREAK)
    return np.where(completed, STREAK - 1 - so_far, NEVER), closing


class Fence:
    """A box around the map. It records where each ball first crosses, and whether that is lost.

    On the built-in landscapes, crossing loses the ball. On a visitor's own the minimum may lie
    anywhere, so the ball runs on. If it then approaches no minimum, it left where it crossed.
    """

    def __init__(self, minima: Minima, criteria: Criteria, starts: Array) -> None:
        self._minima, self._land, self._starts = minima, minima.land, minima.land.projected(starts)
        self._cap = criteria.max_steps
        self._center = np.array(self._land.center)[:, None]
        self.is_provisional = criteria.fence and not self._land.known.fence_is_final
        """Whether a ball that has crossed runs on."""
        self._radius = np.full(
            starts.shape[1], self._land.known.fence if criteria.fence else math.inf
        )
        if self.is_provisional:
            reach = np.abs(starts - self._center).max(axis=0)
            self._radius = np.where(reach > self._radius, 2 * reach, self._radius)
        self.exit_step = np.full(starts.shape[1], NEVER)
        self.exit_point = np.full(starts.shape, np.nan)

    def extent(self, block: Array) -> Array:
        """Return each ball's greatest distance from the center in a block, in the max norm."""
        offsets = np.abs(block - self._center if self._center.any() else block)
        # Floats ≥ 0 sort as their bits do, NaN last, and the browser compares integers faster.
        return np.asarray(offsets.view(np.int64).max(axis=0).max(axis=0).view(float))

    def is_clear(self, block: Array) -> bool:
        """Tell whether no ball crosses in this block, and none has before."""
        is_inside = np.abs(block - self._center).max() <= self._radius.min()
        return bool(is_inside and self.exit_step.min() == NEVER)

    def record_crossings(self, block: Array, first: int, balls: Counts, extent: Array) -> Counts:
        """Record new crossings. Return the row of each ball's first, negative if it was earlier."""
        new = np.flatnonzero(~(extent <= self._radius[balls]) & (self.exit_step[balls] == NEVER))
        if new.size:
            rows = first_row(self._beyond(block[:, :, new], self._radius[balls[new]]))
            new, rows = new[rows < NEVER], rows[rows < NEVER]
            self.exit_step[balls[new]] = first + rows
            self.exit_point[:, balls[new]] = block[rows, :, new].T
        exits = self.exit_step[balls]
        return np.where(exits < NEVER, exits - first, NEVER)

    def first_lost(self, block: Array, first: int, balls: Counts, halts: Counts) -> Counts:
        """Return the row at which each of these balls, which have crossed, is lost, or NEVER.

        A ball is tested when it halts (`halts` has that row), when it is very far out, and every
        REVIEW steps.
        """
        last = first + len(block) - 1
        review = len(block) - 1 if last % REVIEW == 0 or last == self._cap else NEVER
        far = first_row(self._beyond(block, _FAR * self._radius[balls]))
        rows = np.minimum(np.minimum(halts, far), review)
        if (due := np.flatnonzero(rows < NEVER)).size:
            p, starts = block[rows[due], :, due].T, self._starts[:, balls[due]]
            rows[due[self._minima.are_approached(p, starts)]] = NEVER
        return rows

    def _beyond(self, block: Array, radius: Array) -> Mask:
        return np.asarray((np.abs(block - self._center) > radius).any(axis=1))
