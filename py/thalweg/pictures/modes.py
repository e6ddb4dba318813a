"""The error of a run on a quadratic, decomposed along the Hessian's eigenvectors."""

from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Counts
from thalweg.basics.inputs import InputError
from thalweg.engine.trajectory import Trajectory
from thalweg.optimizers.traits import recurrence_of

_SAMPLES = 200
_ROUNDING = 1e-12
"""An error below this share of the largest so far may be rounding alone."""


class Modes(NamedTuple):
    """The errors by direction. Tables have a row for each of `steps` and a column for each λ."""

    curvatures: Array
    """The eigenvalues λ, in rising order."""
    steps: Counts
    """All of a short run's steps. Of a long one, the first and an even choice of the rest."""
    errors: Array
    """The distance from the minimum along each direction."""
    peaks: Array
    """`errors`, but interpolated between the peaks where theory says that they oscillate."""
    measured: Array
    """The factor per step that best fits the errors so far. NaN where there is nothing to fit."""
    rates: Array | None
    """Theory's factor per step for each direction, if theory covers this run."""
    envelopes: Array | None
    """Theory's bound on `errors`, which is exact where they do not oscillate."""
    caption: str

    @property
    def limits(self) -> tuple[float, float]:
        """The powers of ten between which the errors are worth showing."""
        largest = self.errors.max(axis=1)
        first = largest[0] or largest.max() or 1.0
        top = min(max(largest.max(), first), first * 1e6)
        bottom = np.clip(largest.min() / 10, first * _ROUNDING, first * 1e-4)
        return float(np.log10(bottom)), float(np.log10(top)) + 0.25


def modes(run: Trajectory) -> Modes:
    """Measure the error along each eigen-direction, and set theory beside it."""
    bowl = run.land.bowl
    if bowl is None:
        raise InputError("Only a positive definite quadratic has fixed directions of curvature.")
    steps = _sampled(run.steps)
    errors = np.abs(bowl.offsets(run.path[steps]))
    finite = np.isfinite(errors).all(axis=1)
    steps, errors = steps[finite], errors[finite]
    measured = _fitted_rates(steps, errors, float(np.abs(bowl.minimum).max()))

    theory = [recurrence_of(run.scheduler.optimizer, value) for value in bowl.curvatures.tolist()]
    caption = "Each line is the error along one eigen-direction of the Hessian."
    rates = envelopes = None
    peaks = errors.copy()
    if theory[0] is None:
        caption += " Measured alone: theory gives this method no rate for each."
    elif run.noise or not run.scheduler.constant:
        caption += " Measured alone: theory’s rates need fixed settings and no noise."
    else:
        rates = np.array([each.rate for each in theory if each])
        with np.errstate(all="ignore"):
            envelopes = errors[0] * np.transpose([each.envelope(steps) for each in theory if each])
        oscillating = [i for i, each in enumerate(theory) if each and each.rings]
        for i in oscillating:
            peaks[:, i] = _through_peaks(steps, errors[:, i])
        if oscillating:
            caption += " Where it swings, the line joins its peaks."
    return Modes(bowl.curvatures, steps, errors, peaks, measured, rates, envelopes, caption)


def _sampled(last: int) -> Counts:
    if last <= 2 * _SAMPLES:
        return np.arange(last + 1)
    shares = np.linspace(0, 1, _SAMPLES)
    chosen = np.rint(np.concatenate([last * shares, last ** shares[::2]])).astype(int)
    return np.array(sorted({*chosen.tolist()}))


def _through_peaks(steps: Counts, errors: Array) -> Array:
    """Join the errors that exceed all earlier ones or all later ones, straight on a log scale."""
    before, after = np.maximum.accumulate(errors), np.maximum.accumulate(errors[::-1])[::-1]
    kept = errors >= np.minimum(before, after)
    logs = np.interp(steps, steps[kept], np.log(np.maximum(errors[kept], 1e-300)))
    return np.where(kept, errors, np.exp(logs))


def _fitted_rates(steps: Counts, errors: Array, size: float) -> Array:
    """Fit a line to the logarithm of each direction's errors, up to each step in turn."""
    noise = _ROUNDING * np.maximum(np.maximum.accumulate(errors.max(axis=1)), size)
    clear = errors > noise[:, None]
    k = steps[:, None].astype(float)
    weights = clear * np.diff(k, axis=0, prepend=-1)
    with np.errstate(all="ignore"):
        logs = np.log(np.where(clear, errors, 1))
        w, x, y, xx, xy = (np.cumsum(weights * a, axis=0) for a in (1, k, logs, k * k, k * logs))
        rates = np.exp((w * xy - x * y) / (w * xx - x * x))
    gone_at_once = clear[0] & (k > 0)
    return np.where(np.cumsum(clear, axis=0) > 1, rates, np.where(gone_at_once, 0, np.nan))
