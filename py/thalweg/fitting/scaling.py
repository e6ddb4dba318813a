"""Centering and standardizing features.

A network's columns are scaled directly. A model's parameters get a new basis instead.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Real, as_point
from thalweg.basics.inputs import InputError
from thalweg.fitting.objective import Objective
from thalweg.formulas.tree import brief

if TYPE_CHECKING:
    from thalweg.constraints.region import Region


@np.errstate(all="ignore")
def bases(raw: Objective, p: Array) -> dict[str, Array]:
    """Give, for each scaling, the matrix that turns a position into the model's parameters.

    What is scaled is the model's slope by each parameter at p, which in a linear model is a
    feature. Centering moves each one's mean into an intercept, if the model has one.
    """
    features = np.nan_to_num(raw.features_at(p)[1], copy=False, posinf=0, neginf=0)
    centered, means = np.eye(len(p)), features.mean(axis=1)
    is_constant = np.ptp(features, axis=1) == 0
    for intercept in np.flatnonzero(is_constant & (means != 0))[:1]:
        centered[intercept, ~is_constant] = -means[~is_constant] / means[intercept]
        features -= np.where(is_constant, 0, means)[:, None]
    sizes = np.sqrt(np.einsum("ij,ij->i", features, features) / raw.y.size)
    standardized = centered / np.where((sizes > 1e-100) & (sizes < 1e100), sizes, 1.0)
    return {"raw": np.eye(len(p)), "centered": centered, "standardized": standardized}


@np.errstate(all="ignore")
def kappa(raw: Objective, p: Array, triangle: Array, basis: Array, penalties: Array) -> float:
    """Return the Hessian's condition number κ in a basis. J's triangle keeps a tiny μ exact."""
    root = np.vstack([triangle @ basis, np.diag(np.sqrt(penalties))])
    if not np.isfinite(root).all():
        return np.inf
    values = np.linalg.svd(root, compute_uv=False) ** 2
    if not raw.output.is_linear:
        hessian = np.nan_to_num(basis.T @ raw.hess(p) @ basis) + np.diag(penalties)
        whole = np.linalg.eigvalsh(hessian)[::-1]
        values = whole if whole[-1] > 1e-13 * whole[0] else values
    return float(values[0] / values[-1])


def in_basis(region: "Region", basis: Array) -> "Region":
    """Turn constraints on the parameters into constraints on the scaled position."""
    from thalweg.constraints.region import L1Ball, Linear, Region  # Most fits have none.

    scaled, mixed = [], np.count_nonzero(basis, axis=1)
    for each in region.constraints:
        is_ball = isinstance(each, L1Ball)
        if not isinstance(each, Linear | L1Ball) or (is_ball and np.any(each.a * (mixed > 1))):
            raise InputError(
                f"Scaling would stretch “{brief(each.text)}” into a shape that cannot be projected "
                "on. Leave the features raw, or drop this constraint."
            )
        scaled.append(
            replace(each, a=as_point(np.array(each.a) @ (np.abs(basis) if is_ball else basis)))
        )
    return Region(scaled, len(basis))


class Units(NamedTuple):
    """The mean and the spread by which columns are standardized."""

    mean: Real
    spread: Real

    @classmethod
    def of(cls, values: Array) -> "Units":
        """Measure along the last axis. A constant column is only centered."""
        spread = values.std(axis=-1, keepdims=True) * (np.ptp(values, axis=-1, keepdims=True) > 0)
        return cls(values.mean(axis=-1, keepdims=True), np.where(spread > 0, spread, 1.0))

    def standardized(self, values: Array) -> Array:
        """Return values in units of the spread, measured from the mean."""
        return (values - self.mean) / self.spread

    def restored(self, values: Array) -> Array:
        """Return standardized values in the data's own units."""
        return self.mean + self.spread * values
