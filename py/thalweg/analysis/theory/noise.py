"""The cloud that Gaussian gradient noise keeps a linear method in, in the long run."""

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
    """Give the variance along each axis: η²σ²(1 + D)/((1 − D)((1 + D)² − T²))."""
    sigma = NOT_NEGATIVE.check("The noise σ", sigma)
    prediction = predict(land, optimizer, near=near)
    if prediction.stability != "stable" or prediction.bowl is None:
        return None
    lr, bowl = vars(optimizer)["lr"], prediction.bowl
    T, D, _ = np.transpose([direction.law for direction in prediction.directions])
    # 1 + D − T is ηλ, which the subtraction would lose on a gentle floor.
    with np.errstate(all="ignore"):
        variances = lr * sigma * sigma * (1 + D) / ((1 - D) * bowl.curvatures * (1 + D + T))
    return (bowl, variances) if np.isfinite(variances).all() else None


def stationary_covariance(
    land: Landscape, optimizer: Optimizer, sigma: float, near: Point | None = None
) -> Array | None:
    """Give the n × n covariance about the minimum closest to `near`, by default to the start.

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
    """Give the cloud's mean height above `land.lowest`, a local minimum's own height included."""
    found = _variances(land, optimizer, sigma, near)
    if found is None or math.isnan(land.lowest):
        return None
    bowl, variances = found
    return (
        max(float(land.height(np.array(bowl.minimum))), 0.0)
        + float(bowl.curvatures @ variances) / 2
    )


def ellipse95(covariance: Array, count: int = 97) -> Array:
    """Outline the ellipse about the origin that holds 95 % of a plane Gaussian, by rows."""
    lo, hi, along, across = curvatures(covariance[0, 0], covariance[0, 1], covariance[1, 1])
    axes = np.array([along, across]) * np.sqrt(np.maximum([[lo], [hi]], 0))
    turn = np.linspace(0, 2 * np.pi, count)
    return np.asarray(_RADIUS_95 * np.column_stack([np.cos(turn), np.sin(turn)]) @ axes)


def inside95(covariance: Array, offsets: Array) -> Mask:
    """Tell which offsets from the minimum, one a row, lie within that ellipse."""
    lo, hi, along, across = curvatures(covariance[0, 0], covariance[0, 1], covariance[1, 1])
    with np.errstate(all="ignore"):
        reach = np.hypot(offsets @ along / np.sqrt(lo), offsets @ across / np.sqrt(hi))
    return np.asarray(reach <= _RADIUS_95)
