"""The check that projected steps end at a constrained minimum."""

import numpy as np

from thalweg.basics.arrays import as_point, norm
from thalweg.checks.check import Finding, check
from thalweg.constraints.region import Constraint, Disc, Linear, Region
from thalweg.engine.stepper import iterates
from thalweg.optimizers import GradientDescent, Momentum, Nesterov, Optimizer
from thalweg.problems import formula
from thalweg.problems.quadratics import Valley
from thalweg.scenes.scene import Scene

_LINE = Linear("x + 2y ≥ 3", (-1.0, -2.0), -3.0)
_DISC = Disc("(x − 2)² + (y − 2)² ≤ 4", (2.0, 2.0), 2.0, steepness=4.0)


def _residual(optimizer: Optimizer, steps: int, *constraints: Constraint) -> tuple[float, bool]:
    """Give the worst error in the conditions where a ball ends, and whether every λ is positive."""
    land = Valley(1.0, 3.0)
    land.region = Region(constraints, 2)
    x, y = end = iterates(land, optimizer, (-1.0, 2.0), steps)[-1]

    # Written out here, so that the region's own arithmetic is no witness for itself.
    values = {_LINE: 3 - x - 2 * y, _DISC: (x - 2) ** 2 + (y - 2) ** 2 - 4}
    slopes = {_LINE: np.array([-1.0, -2.0]), _DISC: 2 * (end - 2)}
    active, g = land.active_at(as_point(end)), land.grad(end)
    balance = g + sum(multiplier * slopes[c] for c, multiplier in active)
    errors = [
        norm(balance) / norm(g),
        *(values[c] for c in constraints),
        *(abs(multiplier * values[c]) for c, multiplier in active),
    ]
    return float(np.max(errors)), all(multiplier > 0 for _, multiplier in active)


def _scene() -> Scene:
    land = formula("(x - 3)^2 + 10(y - 3)^2", subject_to="x + y <= 3")
    return Scene(land, [GradientDescent(0.03), Nesterov(0.02, 0.6)], (-1.5, 0.0))


@check("p", "A constrained minimum meets the KKT conditions", _scene)
def _kkt() -> Finding:
    errors, positive = zip(
        _residual(Nesterov(0.3, 0.2), 70, _LINE),
        _residual(Momentum(0.3, 0.1), 70, _DISC),
        _residual(GradientDescent(0.4), 35, _LINE, _DISC),
        strict=True,
    )
    detail = (
        "worst error in g + Σ λ∇c = 0, c ≤ 0 and λc = 0, where projected balls end on a "
        f"half-plane, a disc and both; every λ is positive in {sum(positive)} of {len(positive)}"
    )
    return Finding(np.max(errors), 0, 1e-9, detail, holds=all(positive))
