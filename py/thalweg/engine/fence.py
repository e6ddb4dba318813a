"""When a ball has left the map."""

import math

import numpy as np

from thalweg.basics.arrays import Array, Counts, Mask
from thalweg.engine.criteria import Criteria
from thalweg.engine.minima import Minima
from thalweg.engine.streaks import NEVER, first_row

REVIEW = 1000
"""A ball that has crossed the fence is looked at again every so many steps."""
_FAR = 1000
"""One that is this many fences out is looked at without waiting."""


class Fence:
    """Notes where each ball first crosses the fence, and decides whether it is lost.

    On the built-in landscapes it is. On a visitor's own the minimum may lie anywhere, so the ball
    runs on. If it then turns out to be heading for no minimum, it left where it crossed.
    """

    def __init__(self, minima: Minima, criteria: Criteria, starts: Array) -> None:
        self._minima, self._land, self._starts = minima, minima.land, minima.land.projected(starts)
        self._cap = criteria.max_steps
        self._center = np.array(self._land.center)[:, None]
        self.waits = criteria.fence and not self._land.known.fence_is_final
        """Whether a ball that has crossed runs on."""
        self._radius = np.full(
            starts.shape[1], self._land.known.fence if criteria.fence else math.inf
        )
        if self.waits:
            reach = np.abs(starts - self._center).max(axis=0)
            self._radius = np.where(reach > self._radius, 2 * reach, self._radius)
        self.exit_step = np.full(starts.shape[1], NEVER)
        self.exit_point = np.full(starts.shape, np.nan)

    def extent(self, block: Array) -> Array:
        """Measure how far from the center, in any variable, each ball gets in a block."""
        offsets = np.abs(block - self._center if self._center.any() else block)
        # Sizes have the order of their bits, NaN last, and the browser compares integers faster.
        return np.asarray(offsets.view(np.int64).max(axis=0).max(axis=0).view(float))

    def is_clear(self, block: Array) -> bool:
        """Tell whether every ball keeps inside in a block, as it has so far."""
        is_inside = np.abs(block - self._center).max() <= self._radius.min()
        return bool(is_inside and self.exit_step.min() == NEVER)

    def watch(self, block: Array, first: int, balls: Counts, extent: Array) -> Counts:
        """Note new crossings. Give the row of each ball's first, negative if already past."""
        new = np.flatnonzero(~(extent <= self._radius[balls]) & (self.exit_step[balls] == NEVER))
        if new.size:
            rows = first_row(self._beyond(block[:, :, new], self._radius[balls[new]]))
            new, rows = new[rows < NEVER], rows[rows < NEVER]
            self.exit_step[balls[new]] = first + rows
            self.exit_point[:, balls[new]] = block[rows, :, new].T
        exits = self.exit_step[balls]
        return np.where(exits < NEVER, exits - first, NEVER)

    def given_up(self, block: Array, first: int, balls: Counts, halts: Counts) -> Counts:
        """Find the row in which each of these balls, all of which have crossed, is known lost.

        `halts` is the row in which each comes to rest, if it does.
        """
        last = first + len(block) - 1
        review = len(block) - 1 if last % REVIEW == 0 or last == self._cap else NEVER
        far = first_row(self._beyond(block, _FAR * self._radius[balls]))
        rows = np.minimum(np.minimum(halts, far), review)
        if (due := np.flatnonzero(rows < NEVER)).size:
            p, starts = block[rows[due], :, due].T, self._starts[:, balls[due]]
            rows[due[self._minima.attract(p, starts)]] = NEVER
        return rows

    def _beyond(self, block: Array, radius: Array) -> Mask:
        return np.asarray((np.abs(block - self._center) > radius).any(axis=1))
