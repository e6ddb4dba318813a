"""A linear method's whole path on a quadratic, in closed form, and when it meets a tolerance."""

import math
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, norm
from thalweg.minima.quadratic_model import Bowl
from thalweg.optimizers.recurrences import Recurrence

_HORIZON = 1e15
"""Step numbers are floats, as the browser's integers have 32 bits. Up to here they are exact."""
_MOST_SCANNED = 2**22
"""The search for a first step gives up when steps × directions exceeds this."""
_LEAPS = np.floor(np.geomspace(1, _HORIZON, 200))
_TRANSIENT = 128
"""By this step, the smaller of two real roots of opposite sign has left no trace."""


def error_weights(bowl: Bowl, measure: str) -> Array:
    """Return a weight per eigenvector, such that the weighted error's norm is `measure`.

    `measure` is "distance", "gradient" or "loss". For "loss" the norm is its square root.
    """
    scales = {"gradient": bowl.curvatures, "loss": np.sqrt(bowl.curvatures / 2)}
    return scales.get(measure, np.ones(bowl.curvatures.size))


class Course(NamedTuple):
    """The error along each eigenvector of a quadratic, at any step, for a start from rest."""

    laws: tuple[Recurrence, ...]
    start: Array

    def offsets(self, k: Array) -> Array:
        """Return the offsets after k steps, one row for each k."""
        with np.errstate(all="ignore"):
            if any(law.determinant for law in self.laws):
                return np.column_stack([law.error(k) for law in self.laws]) * self.start
            # Without momentum each is a plain power, and one call serves every direction.
            return np.asarray(np.power([law.first for law in self.laws], k[:, None]) * self.start)

    def outline(self, k: Array) -> Array:
        """Return the errors' absolute values, or the amplitude for one that oscillates."""
        sizes = [law.envelope(k) if law.rings else np.abs(law.error(k)) for law in self.laws]
        with np.errstate(all="ignore"):
            return np.where(self.start == 0, 0, np.column_stack(sizes) * np.abs(self.start))

    def first_within(
        self, radius: float, streak: int = 1, since: int = 0, transform: Array | None = None
    ) -> int | None:
        """Return the first step from `since` that starts `streak` errors in a row below `radius`.

        None if there is no such step, or if oscillations make it too costly to find. If `transform`
        is given, the errors are multiplied by that matrix before their norm is taken.
        """
        outer = (
            radius if transform is None else radius * np.linalg.norm(np.linalg.inv(transform), 2)
        )
        k, block, scanned = float(since), _TRANSIENT, 0
        while k < _HORIZON and scanned * len(self.laws) < _MOST_SCANNED:
            with np.errstate(all="ignore"):
                offsets = self.offsets(np.arange(k, k + block + streak - 1, dtype=np.float64))
                sizes = norm((offsets if transform is None else offsets @ transform).T)
            within = np.append(0, np.cumsum(sizes < radius))
            begins = np.flatnonzero(within[streak:] - within[:-streak] == streak)
            if begins.size:
                return int(k + begins[0])
            k, scanned = k + block, scanned + block
            leap = self._surely_outside_for(k, outer)
            k += leap
            block = _TRANSIENT if leap > block else min(2 * block, 2**16 // len(self.laws))
        return None

    def _surely_outside_for(self, k: float, radius: float) -> float:
        """Return how many steps from k on can be skipped, as the error surely exceeds `radius`.

        An error that does not oscillate has at most one peak, so over any interval it is least at
        an end. One that oscillates may be zero anywhere.
        """
        steady = [not law.rings for law in self.laws]
        with np.errstate(all="ignore"):
            sizes = np.abs(self.offsets(k + np.append(0, _LEAPS)))
            least = np.where(steady, np.minimum(sizes[0], sizes[1:]), 0)
            doubtful = np.flatnonzero(norm(least.T) < radius)
        if not doubtful.size:
            return math.inf
        return float(_LEAPS[doubtful[0] - 1]) if doubtful[0] else 0.0
