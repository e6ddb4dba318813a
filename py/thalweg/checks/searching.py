"""The checks of the methods that search along a direction."""

import numpy as np

from thalweg.basics.arrays import Array, Real, dot, norm
from thalweg.checks.check import Finding, check
from thalweg.engine.stepper import iterates
from thalweg.optimizers import BFGS, ConjugateGradient, SteepestDescent
from thalweg.problems import bowl, himmelblau, rosenbrock, valley
from thalweg.scenes.scene import Scene


@check(
    "n",
    "Conjugate gradient ends a quadratic in n steps",
    lambda: Scene(valley(), [ConjugateGradient("exact"), SteepestDescent()]),
)
def _n_steps() -> Finding:
    left, before = [], []
    for land, formula in (valley(), "polak-ribiere"), (bowl(4, 10), "fletcher-reeves"):
        path = iterates(land, ConjugateGradient("exact", formula), land.start, len(land.start))
        distances = np.asarray(norm((path - land.minima[0]).T))
        left.append(distances[-1] / distances[0])
        before.append(distances[-2] / distances[0])
    detail = (
        "worst share of the distance that is left after n exact searches, in 2 and 4 variables; "
        f"one step earlier it is at least {min(before):.2g}"
    )
    return Finding(np.max(left), 0, 1e-10, detail)


def _excess(f: Array, g: Array, moves: Array, c1: Real, c2: Real) -> Array:
    """Give by how much each step breaks a condition, as a share of the fall its slope promised."""
    promised, slope_after = -dot(g[:, :-1], moves), dot(g[:, 1:], moves)
    return np.asarray(np.maximum(c1 + np.diff(f) / promised, np.abs(slope_after) / promised - c2))


@check(
    "o",
    "Every accepted α meets Wolfe’s conditions",
    lambda: Scene(rosenbrock(), [BFGS(c=0.3, c2=0.7)]),
)
def _wolfe_conditions() -> Finding:
    excess = []
    for land, method in [
        (rosenbrock(), BFGS()),
        (rosenbrock(), ConjugateGradient()),
        (himmelblau(), SteepestDescent("wolfe", c=0.8, c2=0.9)),
    ]:
        path = iterates(land, method, land.start, 6).T
        f = np.asarray(land.f(path))
        excess += list(_excess(f, land.grad(path), np.diff(path), method.c, method.c2))
    detail = (
        f"worst breach, in {len(excess)} steps of three methods, of sufficient decrease or of the "
        "strong curvature condition, both worked out anew from the path"
    )
    return Finding(np.max([0, *excess]), 0, 1e-12, detail)
