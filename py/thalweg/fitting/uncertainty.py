"""Standard errors, and the parameters that the data leave open."""

import math
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Mask, norm
from thalweg.basics.least_squares import column_norms
from thalweg.fitting.objective import Objective

_UNDETERMINED = 1e-14
"""A singular value of J, its columns scaled alike, below this share of the greatest."""


class Uncertainty(NamedTuple):
    """Of a model's own parameters."""

    errors: Array
    """The standard errors. NaN if undetermined, on a bound, or with no rows to spare."""
    undetermined: Mask
    """Whether the data cannot tell a parameter from a mix of others."""
    degrees_of_freedom: int
    """The rows, less the free parameters that they determine."""
    rounding: Array
    """How far the rounding of the residuals may move each entry of the position."""


@np.errstate(all="ignore")
def uncertainty(objective: Objective, p: Array) -> Uncertainty:
    """Give the roots of the diagonal of s²(JᵀJ)⁻¹, with s = 1 for error bars and the log loss.

    A parameter on its bound is held fixed. A ridge is left out, so that what is undetermined is so
    by the data.
    """
    r, jacobian = objective.reduced(p, with_ridge=False)
    free, rows = ~objective.on_bounds(p), objective.y.size
    jacobian = jacobian[:, free]
    if not (free.any() and np.isfinite(jacobian).all()):
        return Uncertainty(
            np.full(len(p), np.nan), np.zeros_like(free), rows - int(free.sum()), 0 * p
        )
    scales = column_norms(jacobian)
    scales = np.where(scales > 0, scales, 1.0)
    _, values, vectors = np.linalg.svd(jacobian / scales)
    rank = int(np.sum(values > _UNDETERMINED * values[0]))
    directions = np.eye(len(p))[:, free] @ (vectors.T / scales[:, None])
    ways = objective.parameters(directions)
    undetermined = _row_norms(ways[:, rank:]) > 1e-6 * _row_norms(ways)
    spare = rows - rank
    if objective.loss.is_log or objective.weights is not None:
        variance = objective.share
    else:
        variance = float(r @ r) / spare if spare else math.nan
    errors = math.sqrt(variance) * _row_norms(ways[:, :rank] / values[:rank])
    blur = 8 * EPSILON * norm(scales * p[free]) * _row_norms(directions[:, :rank] / values[:rank])
    return Uncertainty(np.where(undetermined | ~free, np.nan, errors), undetermined, spare, blur)


def _row_norms(matrix: Array) -> Array:
    return np.asarray(np.hypot.reduce(matrix, axis=1, initial=0))
