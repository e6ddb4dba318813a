"""Checks of exact derivatives against central differences."""

from collections.abc import Callable

import numpy as np

from thalweg.basics.arrays import Array, difference_steps, norm
from thalweg.checks.check import Finding, check
from thalweg.checks.closed_forms import coupled_quadratic
from thalweg.optimizers import GradientDescent, Newton
from thalweg.problems import KINDS, Landscape, himmelblau, rosenbrock
from thalweg.scenes.scene import Scene

_POINTS = 20


def central_differences(function: Callable[[Array], Array], points: Array) -> Array:
    """Differentiate at points of shape (n, count). The result's first axis is the variable."""
    columns = []
    for axis in np.eye(len(points))[:, :, None]:
        h = axis * difference_steps(points, 1.0)
        ahead, behind = points + h, points - h
        columns.append((function(ahead) - function(behind)) / (ahead - behind).sum(axis=0))
    return np.array(columns)


def gradient_errors(land: Landscape, points: Array) -> Array:
    """Measure the gradient's error at each point, relative to max(1, ‖g‖)."""
    exact = land.grad(points)
    estimate = central_differences(lambda p: np.asarray(land.f(p)), points)
    return np.asarray(norm(exact - estimate) / np.maximum(1, norm(exact)))


def hessian_errors(land: Landscape, points: Array) -> Array:
    """Measure the Hessian's error at each point, relative to max(1, ‖H‖), in Frobenius norms."""
    exact = land.hess(points)
    error = exact - central_differences(land.grad, points)
    miss, size = (np.sqrt(np.square(matrix).sum(axis=(0, 1))) for matrix in (error, exact))
    return np.asarray(miss / np.maximum(1, size))


def seeded_points(land: Landscape, count: int = _POINTS) -> Array:
    """Scatter points over the map, the same ones every time."""
    offsets = np.random.RandomState(0).uniform(-1, 1, (len(land.names), count))
    return np.asarray(np.array(land.center)[:, None] + land.half_width * offsets)


def _worst(errors: Callable[[Landscape, Array], Array], tolerance: float) -> Finding:
    # A formula and a network get checks of their own, and should not load for these.
    lands = [kind.make() for name, kind in KINDS.items() if name not in {"formula", "network"}]
    lands.append(coupled_quadratic(np.linspace(-3, 8, 6)))
    found = np.array([errors(land, seeded_points(land)) for land in lands])
    detail = (
        f"worst relative error at {found.size} points on {len(lands)} landscapes, "
        f"of up to {max(len(land.names) for land in lands)} variables"
    )
    return Finding(found.max(), 0, tolerance, detail)


@check(
    "c",
    "Every slope matches one measured with a tiny nudge",
    # Short steps along a right gradient cross every contour at a right angle.
    lambda: Scene(himmelblau(), [GradientDescent(0.002)]),
)
def _gradients() -> Finding:
    return _worst(gradient_errors, 1e-6)


@check(
    "f",
    "Hessians match differences of gradients",
    # Only with the right Hessian does Newton need so few steps.
    lambda: Scene(rosenbrock(), [Newton()]),
)
def _hessians() -> Finding:
    return _worst(hessian_errors, 1e-7)
