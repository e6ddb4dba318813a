"""The finite-difference checks, on a function of any scale that may have holes and kinks."""

from collections.abc import Callable

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, column, spread
from thalweg.basics.words import counted
from thalweg.checks.check import Check, CheckResult, Finding
from thalweg.problems import Landscape

_POINTS = 60
_TOLERANCE = 1e-6
_STEPS = 10.0 ** -np.arange(2, 8)
"""In half-widths. No one step suits both a ripple and a slope on a great height."""


def derivative_checks(land: Landscape) -> list[CheckResult]:
    """Check the gradient and the Hessian. A check with no point to measure at is left out."""

    def value(points: Array) -> Array:
        return np.array([land.f(points)])

    def hessian(points: Array) -> Array:
        return land.hess(points).reshape(-1, points.shape[1])

    with np.errstate(all="ignore"):
        findings = {
            ("c", "The gradient matches central differences"): _compare(land, value, land.grad),
            ("f", "The Hessian matches differences of gradients"): _compare(
                land, land.grad, hessian
            ),
        }
    return [Check(*title, _reporting(found)).run() for title, found in findings.items() if found]


def _reporting(finding: Finding) -> Callable[[], Finding]:
    return lambda: finding


def _compare(
    land: Landscape, function: Callable[[Array], Array], derivative: Callable[[Array], Array]
) -> Finding | None:
    # The first of these is the center. The others miss every line of symmetry.
    shares = spread(_POINTS + 1, len(land.names))[1:].T
    points = column(land.center, shares) + land.half_width * (2 * shares - 1)
    points = np.column_stack([points, land.start])
    here = function(points)
    estimate, doubt = _differences(function, points, land.half_width)
    # Which points count is decided by the differences alone, so a wrong derivative cannot hide.
    size = np.abs(estimate).max(axis=0)
    sizes = np.sort(size[np.isfinite(size)])
    usual = sizes[sizes.size // 2] if sizes.size else 0.0
    scale = np.maximum(size, usual)
    scale = np.where(
        scale > 0, scale, np.maximum(np.abs(here).max(axis=0), 1e-300) / land.half_width
    )
    sound = np.isfinite(land.f(points) + doubt) & (doubt <= 0.1 * _TOLERANCE * scale)
    if not sound.any():
        return None
    errors = np.abs(derivative(points) - estimate).max(axis=0) / scale
    detail = f"worst relative error at {counted(int(sound.sum()), 'point')}"
    if not sound.all():
        detail += f"; at {(~sound).sum()} more, f is undefined or differences are unreliable"
    return Finding(errors[sound].max(), 0, _TOLERANCE, detail)


def _differences(
    function: Callable[[Array], Array], points: Array, size: float
) -> tuple[Array, Array]:
    """Differentiate with each step, and keep at each point the estimate least in doubt."""
    estimates, noises = [], []
    axes = np.eye(len(points))[:, :, None]
    for step in size * _STEPS:
        ahead, behind = points[:, None] + step * axes, points[:, None] - step * axes
        high, low = function(ahead), function(behind)
        estimates.append(((high - low) / (ahead - behind).sum(axis=0)).reshape(-1, points.shape[1]))
        noises.append(EPSILON * np.abs([high, low]).max(axis=(0, 1, 2)) / step)
    doubts = np.abs(np.diff(estimates, axis=0)).max(axis=1) + noises[1:]
    doubts = np.where(np.isnan(doubts), np.inf, doubts)
    best, columns = doubts.argmin(axis=0), np.arange(points.shape[1])
    return np.array(estimates)[best + 1, :, columns].T, doubts[best, columns]
