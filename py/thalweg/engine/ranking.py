"""The one rule by which races, sweeps, contests and tasks rank runs.

Runs that settle at the lowest minimum come first, the cheapest ahead. The others follow by their
loss, so a ball that is trapped in a local minimum is behind any that got lower. Then come balls
that break a constraint, by how much they do, and lost balls come last.
"""

from typing import NamedTuple, Self

import numpy as np

from thalweg.basics.arrays import Array, Counts, Mask, Real


def last_early_step(cap: int) -> int:
    """Return the step after which the last tenth of a run begins."""
    return cap - -(-cap // 10)


class Scores(NamedTuple):
    """What some runs are ranked by, with one entry for each run."""

    cost: Array
    """The steps or evaluations until it settled, or infinity."""
    loss: Array
    """The mean loss over the last tenth; if trapped, the local minimum's; if lost, NaN."""
    trapped: Mask
    violation: Real = 0.0
    """The most by which it breaks a constraint over the last tenth."""

    @classmethod
    def of_sweep(cls, settled: Counts, late_height: Array, trap_height: Array) -> Self:
        """Score the cells of a sweep, as one flat list."""
        trapped = ~np.isnan(trap_height)
        loss = np.where(trapped, trap_height, late_height)
        return cls(np.where(settled < 0, np.inf, settled).ravel(), loss.ravel(), trapped.ravel())

    @property
    def cost_to_bottom(self) -> Array:
        """The cost, or infinity for a trapped ball."""
        return np.where(self.trapped, np.inf, self.cost)

    def places(self) -> Counts:
        """Return each run's place, from 1. Runs that tie share a place."""
        loss = np.where(np.isnan(self.loss), np.inf, self.loss)
        level = np.where(self.cost_to_bottom < np.inf, -np.inf, loss)
        violation = np.where(
            level == np.inf, np.inf, np.where(self.cost < np.inf, 0, self.violation)
        )
        keys = np.array([self.cost, level, violation])
        keys = keys[:, (order := np.lexsort(keys))]
        is_new = np.append(True, np.any(keys[:, 1:] != keys[:, :-1], axis=0))
        places = np.empty_like(order)
        places[order] = np.maximum.accumulate(is_new * np.arange(1, order.size + 1))
        return places

    def order(self) -> Counts:
        """Return the runs' indices from best to worst. A tie goes to the lower loss."""
        return np.lexsort((self.loss, self.places()))
