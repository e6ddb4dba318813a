"""Whether a boundary parts the labels, so that steeper is always better and no fit is best."""

from typing import Literal, TypeAlias

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.least_squares import column_norms, triangle_of
from thalweg.fitting.best_fit import refined
from thalweg.fitting.objective import Objective

Separation: TypeAlias = Literal["", "wholly", "partly"]
"""With "partly", some rows lie on the boundary itself, and all the others on their own side."""

_SURE = 10.0
"""A row is as good as certain at this value of the sigmoid's argument."""
_ROUNDS, _STEPS_A_ROUND = 8, 12


@np.errstate(all="ignore")
def classified(objective: Objective, p: Array) -> tuple[Array, bool, Separation]:
    """Descend a log loss as `refined` does, but only until its labels prove separable."""
    for _ in range(_ROUNDS):
        p, at_rest = refined(objective, p, _STEPS_A_ROUND)
        if separation := _separation(objective, p):
            return (
                (refined(objective, p, 40)[0] if separation == "partly" else p),
                False,
                separation,
            )
        if at_rest:
            break
    return p, at_rest, ""


def _separation(objective: Objective, p: Array) -> Separation:
    """Look for a proof: a direction that makes some rows surer, and none less so."""
    if objective.ridge:
        return ""
    sides, outputs = 2 * objective.y - 1, objective.outputs(p)
    if not objective.output.is_linear:
        return "wholly" if not objective.bounds and np.all(sides * outputs > 3 * _SURE) else ""
    gains = sides * (objective.outputs(_unbounded(objective, p)) - objective.outputs(0 * p))
    if np.all(gains > 1e-9 * np.abs(outputs).max()):
        return "wholly"
    if not (sure := sides * outputs > _SURE).any():
        return ""
    design = objective.features_at(p)[1].T
    sizes = np.where(design.any(axis=0), column_norms(design), 1.0)
    design /= sizes
    _, values, vectors = np.linalg.svd(triangle_of(design * ~sure[:, None]))
    unseen = vectors[np.sum(values > 1e-10 * values[0]) :]
    gains = sides * (design @ _unbounded(objective, unseen.T @ (unseen @ (p * sizes))))
    return "partly" if gains.max() > 1 and gains.min() > -1e-9 * gains.max() else ""


def _unbounded(objective: Objective, direction: Array) -> Array:
    """Drop the parts of a direction that would run into a bound."""
    if objective.bounds is None:
        return direction
    lower, upper = objective.bounds
    return np.where(np.isinf(np.where(direction > 0, upper, lower)), direction, 0.0)
