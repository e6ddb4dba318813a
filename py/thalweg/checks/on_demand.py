"""Derivative checks for a visitor's own formula, network or function, run when it is opened.

Unlike the built-in landscapes, these may have kinks, or be undefined in places.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Real, column, spread
from thalweg.basics.words import counted
from thalweg.checks.check import Check, CheckResult, Finding
from thalweg.problems import Landscape

if TYPE_CHECKING:
    from thalweg.fitting.network.landscape import Network

_ROWS, _WEIGHTS_A_BLOCK = 64, 4
_WEIGHT_STEPS = (1e-5, 1e-8)
"""Steps for differences. The shorter one serves where the longer straddles a kink of ReLU."""

_POINTS = 60
_TOLERANCE = 1e-6
_STEPS = 10.0 ** -np.arange(2, 8)
"""In half-widths of the map. Rapid oscillation needs a short step, and a large f a long one."""


def check_backpropagation(land: "Network") -> CheckResult:
    """Compare the gradient with central differences, for some weights and biases of each layer."""
    measure = partial(_backpropagation_error, land)
    return Check("network", "Backpropagation matches finite differences", measure).run()


def _backpropagation_error(land: "Network") -> Finding:
    n, rows = len(land.names), np.linspace(0, land.rows - 1, min(_ROWS, land.rows)).astype(int)
    p = land.start + 0.01 * land.probe  # Round weights may lie exactly on a kink.
    g = land.batch_grad(p, rows)

    def error(i: int, h: float) -> float:
        nudge = h * (np.arange(n) == i)
        rise = land.batch_loss(p + nudge, rows) - land.batch_loss(p - nudge, rows)
        return abs(rise / (2 * h) - float(g[i]))

    places = land.layers(np.arange(n, dtype=float))
    blocks = [block.ravel().astype(int) for layer in places for block in layer]
    chosen = [i for block in blocks for i in block[:: -(-block.size // _WEIGHTS_A_BLOCK)].tolist()]
    errors = [min(error(i, h) for h in _WEIGHT_STEPS) for i in chosen]
    detail = f"worst error in {len(chosen)} weights from every layer, on {rows.size} rows"
    return Finding(float(np.max(errors)) / max(1.0, float(np.abs(g).max())), 0, 1e-6, detail)


def check_autograd() -> CheckResult:
    """Compare autograd with central differences on a function with a loop, branch and matrix."""
    import autograd  # type: ignore[import-untyped]  # A check would take its absence for a failure.

    def f(x: Array) -> Real:
        total = np.sum(np.tanh(np.vander(np.linspace(-1, 1, 5), 3) @ x) ** 2)
        for k in range(3):
            total = total + (np.exp(x[k] / 2) if x[k] > 0 else np.sin(x[k] * x[k - 1]))
        return np.log(2 + total**2)  # type: ignore[no-any-return]

    def measure() -> Finding:
        points, steps = 4 * spread(9, 3)[1:] - 2, 1e-6 * np.eye(3)
        measured = [[(f(p + h) - f(p - h)) / 2e-6 for h in steps] for p in points]
        errors = np.abs(np.array([*map(autograd.grad(f), points)]) - np.array(measured))
        return Finding(errors.max(), 0, _TOLERANCE, f"worst error at {len(points)} points")

    return Check("autograd", "Autograd matches finite differences", measure).run()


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
    return [found.result(*title) for title, found in findings.items() if found]


def _compare(
    land: Landscape, function: Callable[[Array], Array], derivative: Callable[[Array], Array]
) -> Finding | None:
    """Compare a derivative with differences, or return None if those are reliable nowhere."""
    # The first of these is the center. The others miss every line of symmetry.
    shares = spread(_POINTS + 1, len(land.names))[1:].T
    points = column(land.center, shares) + land.half_width * (2 * shares - 1)
    points = np.column_stack([points, land.start])
    here = function(points)
    estimate, uncertainty = _differences(function, points, land.half_width)
    # Which points count is decided by the differences alone, so a wrong derivative cannot hide.
    size = np.abs(estimate).max(axis=0)
    sizes = np.sort(size[np.isfinite(size)])
    usual = sizes[sizes.size // 2] if sizes.size else 0.0
    scale = np.maximum(size, usual)
    scale = np.where(
        scale > 0, scale, np.maximum(np.abs(here).max(axis=0), 1e-300) / land.half_width
    )
    reliable = np.isfinite(land.f(points) + uncertainty) & (uncertainty <= 0.1 * _TOLERANCE * scale)
    if not reliable.any():
        return None
    errors = np.abs(derivative(points) - estimate).max(axis=0) / scale
    detail = f"worst relative error at {counted(int(reliable.sum()), 'point')}"
    if not reliable.all():
        detail += f"; at {(~reliable).sum()} more, f is undefined or differences are unreliable"
    return Finding(errors[reliable].max(), 0, _TOLERANCE, detail)


def _differences(
    function: Callable[[Array], Array], points: Array, size: float
) -> tuple[Array, Array]:
    """Return central differences and their estimated error, using the best step at each point."""
    estimates, noises = [], []
    axes = np.eye(len(points))[:, :, None]
    for step in size * _STEPS:
        ahead, behind = points[:, None] + step * axes, points[:, None] - step * axes
        high, low = function(ahead), function(behind)
        estimates.append(((high - low) / (ahead - behind).sum(axis=0)).reshape(-1, points.shape[1]))
        noises.append(EPSILON * np.abs([high, low]).max(axis=(0, 1, 2)) / step)
    errors = np.abs(np.diff(estimates, axis=0)).max(axis=1) + noises[1:]
    errors = np.where(np.isnan(errors), np.inf, errors)
    best, columns = errors.argmin(axis=0), np.arange(points.shape[1])
    return np.array(estimates)[best + 1, :, columns].T, errors[best, columns]
