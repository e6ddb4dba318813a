"""Scaling features: a network's columns as they come in, and a model's by its parameters."""

from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Real
from thalweg.fitting.objective import Objective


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
    """Give κ at the parameters p in a basis, from the triangle of J, which keeps μ's digits."""
    root = np.vstack([triangle @ basis, np.diag(np.sqrt(penalties))])
    if not np.isfinite(root).all():
        return np.inf
    values = np.linalg.svd(root, compute_uv=False) ** 2
    if not raw.output.is_linear:
        hessian = np.nan_to_num(basis.T @ raw.hess(p) @ basis) + np.diag(penalties)
        whole = np.linalg.eigvalsh(hessian)[::-1]
        values = whole if whole[-1] > 1e-13 * whole[0] else values
    return float(values[0] / values[-1])


class Units(NamedTuple):
    """The mean and the spread by which columns are standardized."""

    mean: Real
    spread: Real

    @classmethod
    def of(cls, values: Array) -> "Units":
        """Measure along the last axis. A constant column is only centered."""
        spread = values.std(axis=-1, keepdims=True) * (np.ptp(values, axis=-1, keepdims=True) > 0)
        return cls(values.mean(axis=-1, keepdims=True), np.where(spread > 0, spread, 1.0))

    def inward(self, values: Array) -> Array:
        """Standardize."""
        return (values - self.mean) / self.spread

    def outward(self, values: Array) -> Array:
        """Go back to the data's own units."""
        return self.mean + self.spread * values
