"""Standard errors, and the parameters that the data leave open."""

import math
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Mask, norm
from thalweg.basics.least_squares import column_norms
from thalweg.fitting.guesses import Guesses
from thalweg.fitting.objective import Objective
from thalweg.fitting.projection import Projection

_UNDETERMINED = 1e-14
"""A singular value below this share of the greatest counts as 0, once J's columns have length 1.

On a long table the rounding error of QR is greater, and is used instead.
"""


class Uncertainty(NamedTuple):
    """How well the data determine each of a model's parameters."""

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
    """Return the standard errors at p, and which parameters are undetermined.

    The errors are the roots of the diagonal of s²(JᵀJ)⁻¹, with s = 1 for error bars and the log
    loss. A parameter on its bound is held fixed. A ridge is left out, so only the data count.
    """
    r, by_position = objective.reduced(p, with_ridge=False)
    free, rows = ~objective.on_bounds(p), objective.y.size
    if not (free.any() and np.isfinite(by_position[:, free]).all()):
        return Uncertainty(
            np.full(len(p), np.nan), np.zeros_like(free), rows - int(free.sum()), 0 * p
        )
    # Centering magnifies the rounding of a column, so the rank is judged without scaling.
    unscaling = np.linalg.inv(objective.parameters(np.eye(len(p))))[np.ix_(free, free)]
    jacobian = np.zeros_like(by_position)
    jacobian[:, free] = by_position[:, free] @ unscaling
    jacobian, scales = _scaled_alike(objective, objective.parameters(p), jacobian)
    _, values, vectors = np.linalg.svd(jacobian[:, free])
    least = max(_UNDETERMINED, 4 * EPSILON * math.sqrt(rows), 10 * objective.output.slope_error)
    rank = int(np.sum(values > least * values[0]))
    directions = np.eye(len(p))[:, free] @ (vectors.T / scales[free, None])
    undetermined = _row_norms(directions[:, rank:]) > 1e-6 * _row_norms(directions)
    spare = rows - rank
    if objective.loss.classifies or objective.weights is not None:
        variance = objective.share
    else:
        variance = float(r @ r) / spare if spare else math.nan
    spreads, by_rounding = directions[:, :rank] / values[:rank], np.zeros(len(p))
    errors = math.sqrt(variance) * _row_norms(spreads)
    rounding = 8 * EPSILON * norm((column_norms(by_position) * p)[free])
    by_rounding[free] = rounding * _row_norms(unscaling @ spreads[free])
    return Uncertainty(
        np.where(undetermined | ~free, np.nan, errors), undetermined, spare, by_rounding
    )


def _scaled_alike(objective: Objective, parameters: Array, jacobian: Array) -> tuple[Array, Array]:
    """Return J with columns of length 1, and the lengths that they had.

    A nonlinear parameter that moves the model by no more than rounding gets a column of zeros.
    """
    scales = column_norms(jacobian)
    has_effect = scales * np.maximum(np.abs(parameters), 1) > 1e3 * EPSILON * norm(
        scales * parameters
    )
    has_effect[list(objective.output.amplitudes)] = True
    scales = np.where(has_effect & (scales > 0), scales, 1.0)
    return has_effect * jacobian / scales, scales


@np.errstate(all="ignore")
def has_run_off(objective: Objective, p: Array) -> bool:
    """Return whether parameters are undetermined at p only because some tend to a limit.

    The test is J's rank near p against its rank elsewhere. A redundant model has a low rank
    everywhere, and one with an amplitude of 0 or two equal terms only at p itself.
    """
    on, p = objective.plain(), objective.parameters(p)
    reach = math.sqrt(2 * on.baseline) / column_norms(on.reduced(p)[1])
    sizes = np.where(p == 0, 1, np.abs(p))
    sizes[list(on.output.amplitudes)] = np.inf
    nudged = p + np.linspace(0.01, 0.1, len(p)) * np.nan_to_num(np.fmin(reach, sizes), posinf=1)
    some = on.thinned(200)
    elsewhere = Guesses(some).draw(40, some.y)
    elsewhere = Projection(some).solved(elsewhere)[0]
    return _clear_rank(on, nudged, 1e-11) < max(_clear_rank(some, q, 1e-8) for q in elsewhere.T)


def _clear_rank(objective: Objective, p: Array, least: float) -> int:
    """Count the singular values of J, its columns scaled alike, that exceed `least`."""
    jacobian = _scaled_alike(objective, p, objective.reduced(p)[1])[0]
    least = max(least, 10 * objective.output.slope_error)
    return int(np.sum(np.linalg.svd(np.nan_to_num(jacobian), compute_uv=False) > least))


def _row_norms(matrix: Array) -> Array:
    return np.asarray(np.hypot.reduce(matrix, axis=1, initial=0))
