"""Standard errors, and the parameters that the data leave open."""

import math
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Mask
from thalweg.basics.least_squares import column_norms
from thalweg.fitting.objective import Objective

_UNDETERMINED = 1e-10
"""A singular value of J, its columns scaled alike, below this share of the greatest."""


class Uncertainty(NamedTuple):
    """Of a model's own parameters."""

    errors: Array
    """The standard errors. NaN if undetermined, on a bound, or with no rows to spare."""
    undetermined: Mask
    """Whether the data cannot tell a parameter from a mix of others."""
    degrees_of_freedom: int
    """The rows, less the free parameters that they determine."""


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
        return Uncertainty(np.full(len(p), np.nan), np.zeros_like(free), rows - int(free.sum()))
    scales = column_norms(jacobian)
    scales = np.where(scales > 0, scales, 1.0)
    _, values, vectors = np.linalg.svd(jacobian / scales)
    rank = int(np.sum(values > _UNDETERMINED * values[0]))
    ways = objective.parameters(np.eye(len(p))[:, free] @ (vectors.T / scales[:, None]))
    undetermined = np.square(ways[:, rank:]).sum(axis=1) > 1e-12 * np.square(ways).sum(axis=1)
    spare = rows - rank
    if objective.loss.is_log or objective.weights is not None:
        variance = objective.share
    else:
        variance = float(r @ r) / spare if spare else math.nan
    errors = np.sqrt(variance * np.square(ways[:, :rank] / values[:rank]).sum(axis=1))
    return Uncertainty(np.where(undetermined | ~free, np.nan, errors), undetermined, spare)
