"""Rough local searches, each run from many starts at once. Points have shape (n, starts)."""

import math

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Counts, Mask, dot, norm, outer, times
from thalweg.basics.eigen import spectrum
from thalweg.basics.function import Function

_NEWTON_STEPS, _PATIENCE = 200, 40
_CUTS = 300


def level_points(f: Function, starts: Array, downhill: Mask, reach: float, size: float) -> Array:
    """Find where the gradient vanishes, by Newton's method. NaN marks a search that failed.

    A first step is at most `reach` long, and `size` is the map's half-width. Starts marked
    `downhill` treat every curvature as positive, and so avoid saddles.
    """
    points, radius = starts.copy(), np.full(starts.shape[1], reach)
    last, active = np.zeros_like(points), np.arange(starts.shape[1])
    for k in range(_NEWTON_STEPS):
        if not active.size:
            break
        here, before = points[:, active], last[:, active]
        step = _newton_step(f, here, downhill[active], radius[active])
        length, turned = norm(step), dot(step, before) < 0
        radius[active] = np.minimum(radius[active] * np.where(turned, 0.5, 1.5), 4 * size)
        points[:, active], last[:, active] = here + step, step
        going = length > EPSILON * np.maximum(np.abs(here).min(axis=0), 1e-3 * size)
        if k >= _PATIENCE:
            # Only a flat minimum is worth waiting for: there the steps shrink, but slowly.
            going &= length < 0.99 * norm(before)
        active = active[going & (np.abs(here - starts[:, active]).max(axis=0) < 100 * size)]
    step = _newton_step(f, points, downhill, np.full(radius.shape, size))
    return np.where(norm(step) < 1e-5 * size, points, np.nan)


def _newton_step(f: Function, points: Array, downhill: Mask, radius: Array) -> Array:
    hessian = f.hess(points)
    eigenvalues, eigenvectors = spectrum(hessian)
    # Off the axes, a curvature this far below the other is only rounding.
    noise = 1e-14 * np.minimum(np.abs(eigenvalues).max(axis=0), 1e3 * np.abs(hessian[0, -1]))
    slopes = times(eigenvectors, f.grad(points))
    lengths = np.clip(
        slopes / np.where(downhill, np.abs(eigenvalues), eigenvalues), -radius, radius
    )
    lengths[(slopes == 0) | (np.abs(eigenvalues) < noise)] = 0.0
    return -times(eigenvectors.swapaxes(0, 1), lengths)


def low_points(f: Function, starts: Array, reach: float) -> Array:
    """Close in on minima by the ellipsoid method, which kinks and cusps do not slow down."""
    (n, count), points, best = starts.shape, starts.copy(), starts.copy()
    least, uphill = np.full(count, np.inf), np.zeros_like(starts)
    # The ellipsoid that still holds the minimum is the unit ball's image under this matrix.
    axes = reach * np.eye(n)[:, :, None] * np.ones(count)
    along, across = n / (n + 1), n / math.sqrt(max(1, n * n - 1))
    for _ in range(_CUTS if count else 0):
        values, slopes = f.f(points), f.grad(points)
        # Close to the minimum values tie in rounding, while slopes still lead on.
        tied = (values == least) & (np.abs(points - best).max(axis=0) < 1e-3 * reach)
        better = (values < least) | tied
        best, least = np.where(better, points, best), np.where(better, values, least)
        defined = np.isfinite(values) & ~np.isnan(slopes).any(axis=0)
        uphill = np.where(defined, np.clip(slopes, -1e150, 1e150), uphill)
        # Beyond the edge of f's domain, turn back.
        cut = times(axes.swapaxes(0, 1), np.where(defined, uphill, -uphill))
        cut /= norm(cut)
        shift = times(axes, cut)
        points = points - shift / (n + 1)
        axes = across * axes + (along - across) * outer(shift, cut)
        if not np.any(np.abs(shift) > EPSILON**2 * reach):
            break
    return best


def extremes(
    f: Function, starts: Array, signs: Array, reach: float, box: Array
) -> tuple[Array, Array]:
    """Zoom in on maxima of `signs` × f in a box. Return the points, and each round's values."""
    # Lopsided, so that no sample lands exactly on a pole.
    span = np.append(np.linspace(-1, 1, 8) + 0.01 * math.pi, 0)
    offsets = np.reshape(np.meshgrid(*len(starts) * [span]), (len(starts), -1, 1))
    points, columns, records = starts, np.arange(starts.shape[1]), []
    for zoom in range(18):
        trials = points[:, None] + reach / 3**zoom * offsets
        trials = np.clip(trials, box[:, :1, None], box[:, 1:, None])
        values = signs * f.f(trials)
        values = np.where(np.isfinite(values), values, -np.inf)
        points = trials[:, values.argmax(axis=0), columns]
        records.append(values.max(axis=0))
    return points, np.array(records)


def distinct(points: Array, apart: float) -> Counts:
    """Return the indices of the points that are not within `apart` of an earlier chosen one."""
    near = np.abs(points[:, :, None] - points[:, None]).max(axis=0) < apart
    covered, picks = np.zeros(len(near), dtype=bool), []
    for number in range(len(near)):
        if not covered[number]:
            picks.append(number)
            covered |= near[number]
    return np.array(picks, dtype=int)
