"""The stationary distribution of a linear method's iterates under Gaussian gradient noise."""

import math

import numpy as np

from thalweg.analysis.theory.prediction import predict
from thalweg.basics.arrays import Array, Mask, Point
from thalweg.basics.eigen import curvatures
from thalweg.basics.inputs import NOT_NEGATIVE
from thalweg.minima.quadratic_model import Bowl
from thalweg.optimizers import Optimizer
from thalweg.problems import Landscape

COVERAGE = 0.95
_RADIUS_95 = math.sqrt(-2 * math.log(1 - COVERAGE))
"""In two dimensions, that share of a Gaussian lies within so many standard deviations."""


def _variances(
    land: Landscape, optimizer: Optimizer, sigma: float, near: Point | None
) -> tuple[Bowl, Array] | None:
    """Return the quadratic model and the variance along each of its eigenvectors.

    That is η²σ²(1 + D)/((1 − D)((1 + D)² − T²)), with the trace T and determinant D of the error's
    recurrence.
    """
    sigma = NOT_NEGATIVE.check("The noise σ", sigma)
    prediction = predict(land, optimizer, near=near)
    if prediction.stability != "stable" or prediction.bowl is None:
        return None
    lr, bowl = vars(optimizer)["lr"], prediction.bowl
    T, D, _ = np.transpose([direction.law for direction in prediction.directions])
    # 1 + D − T is ηλ, which the subtraction would round away for a small λ.
    with np.errstate(all="ignore"):
        variances = lr * sigma * sigma * (1 + D) / ((1 - D) * bowl.curvatures * (1 + D + T))
    return (bowl, variances) if np.isfinite(variances).all() else None


def stationary_covariance(
    land: Landscape, optimizer: Optimizer, sigma: float, near: Point | None = None
) -> Array | None:
    """Return the n × n covariance about the minimum closest to `near`, by default to the start.

    None if the method is not stable there, or has no such theory.
    """
    found = _variances(land, optimizer, sigma, near)
    if found is None:
        return None
    bowl, variances = found
    return np.asarray((bowl.axes.T * variances) @ bowl.axes)


def loss_floor(
    land: Landscape, optimizer: Optimizer, sigma: float, near: Point | None = None
) -> float | None:
    """Return the long-run mean of f − `land.lowest`, including a local minimum's own height."""
    found = _variances(land, optimizer, sigma, near)
    if found is None or math.isnan(land.lowest):
        return None
    bowl, variances = found
    return (
        max(float(land.height(np.array(bowl.minimum))), 0.0)
        + float(bowl.curvatures @ variances) / 2
    )


def ellipse95(covariance: Array, count: int = 97) -> Array:
    """Return points, one a row, on the ellipse that holds 95 % of a centered 2-D Gaussian."""
    lo, hi, along, across = curvatures(covariance[0, 0], covariance[0, 1], covariance[1, 1])
    axes = np.array([along, across]) * np.sqrt(np.maximum([[lo], [hi]], 0))
    turn = np.linspace(0, 2 * np.pi, count)
    return np.asarray(_RADIUS_95 * np.column_stack([np.cos(turn), np.sin(turn)]) @ axes)


def inside95(covariance: Array, offsets: Array) -> Mask:
    """Tell which offsets from the minimum, one a row, lie within `ellipse95`."""
    lo, hi, along, across = curvatures(covariance[0, 0], covariance[0, 1], covariance[1, 1])
    with np.errstate(all="ignore"):
        reach = np.hypot(offsets @ along / np.sqrt(lo), offsets @ across / np.sqrt(hi))
    return np.asarray(reach <= _RADIUS_95)
