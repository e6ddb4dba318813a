"""A run that is judged by the minimum that it reaches, before any search for the others."""

import math

import numpy as np

from thalweg.basics.arrays import Array, Point, as_point
from thalweg.engine.checked_steps import is_built_in
from thalweg.engine.criteria import Minima
from thalweg.engine.descent import Descent
from thalweg.engine.stepper import Entry
from thalweg.engine.stopping import NEVER, Status
from thalweg.engine.trajectory import Sequel
from thalweg.optimizers.traits import traits_of

_MOST_STEPS = 60
"""Compared with a longer run, the global search costs little."""


class LocalDescent(Descent):
    """A Descent that postpones the search for a fit's minima, which can cost more than the run.

    If the ball soon arrives at a point that is proved a local minimum, the search waits until
    something asks for it, such as the run's sentence. Otherwise the same steps are judged as in
    `Descent`.
    """

    _reached: Point | None = None

    def _begin(self) -> None:
        if minimum := self._approach():
            start = as_point(self._blocks[0][0])
            self._judge_by(Minima(self.land.known.centered_on(minimum, start)))
            stopping = self._stopping
            if stopping.status[0] == Status.ARRIVED and stopping.fence.exit_step[0] == NEVER:
                self._reached = minimum
                return
        super()._begin()

    def _approach(self) -> Point | None:
        """Take the first block of steps, and return a proved minimum near its end, or None."""
        stepper, known, criteria = self._stepper, self.land.known, self._criteria
        optimizer, most = self._scheduler.optimizer, min(_MOST_STEPS, criteria.max_steps)
        traits = traits_of(optimizer)
        is_quick = is_built_in(optimizer) and traits.patience and traits.needs_gradient
        if not (is_quick and most and criteria.digits_on(self.land)) or self.noise:
            return None
        last = as_point(stepper.p)

        def may_end(p: Array) -> bool:
            nonlocal last
            before, last = last, as_point(p)
            move = math.dist(before, last)
            if not math.isfinite(move) or (move == 0 and traits.patience <= 2):
                return True  # It is lost or has stalled, which is seen at the end of a block.
            return move <= 1e-3 * math.hypot(*last) and known.is_settling(last)

        entries: list[Entry] = []
        block = stepper.advance(most, entries, may_end)
        if minimum := known.minimum_beside(last):
            units, tolerance = known.scale(minimum), criteria.tolerance_on(self.land)

            def is_there(p: Array) -> bool:
                return math.hypot(*(p - minimum) / units) < tolerance

            if stepper.k < most and not is_there(stepper.p):
                block = np.vstack([block, stepper.advance(most - stepper.k, entries, is_there)])
        self._history.add(entries, block[-1])
        self._blocks.append(block)
        return minimum

    @property
    def _minima(self) -> Minima:
        return Minima(self.land, reached=self._reached) if self._reached else super()._minima

    def _final_sequel(self) -> Sequel:
        if self._stopping.minima.land is not self.land:
            self._judge_by(self._minima)
        return super()._final_sequel()
