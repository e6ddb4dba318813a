"""Checks that steps meet their methods' conditions: Wolfe's, Newton's shift, and KKT."""

import math

import numpy as np

from thalweg.basics.arrays import Array, Point, Real, as_point, dot, norm
from thalweg.checks.check import Finding, check
from thalweg.constraints.region import Constraint, Disc, Linear, Region
from thalweg.engine.stepper import iterates
from thalweg.optimizers import (
    BFGS,
    SQP,
    ConjugateGradient,
    GradientDescent,
    Momentum,
    Nesterov,
    Newton,
    Optimizer,
    SteepestDescent,
)
from thalweg.problems import (
    Landscape,
    beale,
    bowl,
    double_well,
    formula,
    himmelblau,
    rosenbrock,
    valley,
)
from thalweg.problems.quadratics import Valley
from thalweg.scenes.scene import Scene

_LINE = Linear("x + 2y ≥ 3", (-1.0, -2.0), -3.0)
_DISC = Disc("(x − 2)² + (y − 2)² ≤ 4", (2.0, 2.0), 2.0, steepness=4.0)


@check(
    "n",
    "Conjugate gradient ends a quadratic in n steps",
    lambda: Scene(valley(), [ConjugateGradient("exact"), SteepestDescent()]),
)
def _n_steps() -> Finding:
    left, before = [], []
    for land, variant in (valley(), "polak-ribiere"), (bowl(4, 10), "fletcher-reeves"):
        path = iterates(land, ConjugateGradient("exact", variant), land.start, len(land.start))
        distances = np.asarray(norm((path - land.minima[0]).T))
        left.append(distances[-1] / distances[0])
        before.append(distances[-2] / distances[0])
    detail = (
        "worst share of the distance that is left after n exact searches, in 2 and 4 variables; "
        f"one step earlier it is at least {min(before):.2g}"
    )
    return Finding(np.max(left), 0, 1e-10, detail)


def _wolfe_violation(f: Array, g: Array, moves: Array, c1: Real, c2: Real) -> Array:
    """Return by how much each step breaks Wolfe's conditions, relative to its predicted fall."""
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
        excess += list(_wolfe_violation(f, land.grad(path), np.diff(path), method.c, method.c2))
    detail = (
        f"worst breach, in {len(excess)} steps of three methods, of sufficient decrease or of the "
        "strong curvature condition, both worked out anew from the path"
    )
    return Finding(np.max([0, *excess]), 0, 1e-12, detail)


def _shifted_step_error(land: Landscape, start: Point, radius: float) -> tuple[float, bool]:
    """Return a step's error in (H + λI)·step = −g, and whether it is downhill and short enough."""
    before, after = iterates(land, Newton(radius=radius), start, 1)
    move, g = after - before, land.grad(before)
    hxx, hxy, hyy = land.hessian(*start)
    steepness = math.hypot(*g)

    # Any tiny gradient step is short and downhill too, so it must also solve the stated equation.
    lo = (hxx + hyy) / 2 - math.hypot((hxx - hyy) / 2, hxy)
    shift = max(0, -lo) + steepness / radius
    residual = (np.array([[hxx, hxy], [hxy, hyy]]) * move).sum(axis=1) + shift * move + g
    is_sound = bool((g * move).sum() < 0 and math.hypot(*move) <= radius)
    return math.hypot(*residual) / steepness, is_sound


@check(
    "i",
    "Shifted Newton goes downhill, at most r",
    lambda: Scene(himmelblau(), [Newton(), Newton(shift=False)]),
)
def _shifted_newton() -> Finding:
    places = [
        (himmelblau(), (0.0, 0.0)),
        (double_well(), (1.0, 0.1)),
        (rosenbrock(), (0.0, 1.0)),
        (beale(), (1.0, 1.0)),
    ]
    steps = [_shifted_step_error(land, start, r) for land, start in places for r in (1.0, 0.1)]
    errors, sound = zip(*steps, strict=True)
    detail = (
        "worst relative error in (H + λI)·step = −g, for Hessian H, shift λ and gradient g; "
        f"{sum(sound)} of {len(steps)} steps head downhill and are no longer than the radius r"
    )
    return Finding(np.max(errors), 0, 1e-12, detail, holds=all(sound))


def _kkt_error(optimizer: Optimizer, steps: int, *constraints: Constraint) -> tuple[float, bool]:
    """Return the worst KKT error where a run ends, and whether every multiplier is positive."""
    land = Valley(1.0, 3.0)
    land.region = Region(constraints, 2)
    x, y = end = iterates(land, optimizer, (-1.0, 2.0), steps)[-1]

    # Written out here, so that the check does not rely on the code that it checks.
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


def _kkt_scene() -> Scene:
    land = formula("(x - 3)^2 + 10(y - 3)^2", subject_to="x + y <= 3")
    return Scene(land, [GradientDescent(0.03), Nesterov(0.02, 0.6)], (-1.5, 0.0))


@check("p", "A constrained minimum meets the KKT conditions", _kkt_scene)
def _kkt() -> Finding:
    errors, positive = zip(
        _kkt_error(Nesterov(0.3, 0.2), 70, _LINE),
        _kkt_error(Momentum(0.3, 0.1), 70, _DISC),
        _kkt_error(GradientDescent(0.4), 35, _LINE, _DISC),
        strict=True,
    )
    detail = (
        "worst error in g + Σ λ∇c = 0, c ≤ 0 and λc = 0, where projected balls end on a "
        f"half-plane, a disc and both; every λ is positive in {sum(positive)} of {len(positive)}"
    )
    return Finding(np.max(errors), 0, 1e-9, detail, holds=all(positive))


def _on_a_circle(c: float) -> Landscape:
    return formula("x^2 + 4y^2 - 3x - 4y", subject_to=f"x^2 + y^2 = {c}")


def _solved(c: float) -> tuple[float, float]:
    """Return the least value on the circle x² + y² = c, and the multiplier, as SQP finds them."""
    land, method, p = _on_a_circle(c), SQP(), np.array([1.7, 0.6])
    state = method.init(p)
    for k in range(1, 6):
        p, state = method.step(land, p, state, k)
    return float(land.f(p)), float(np.squeeze(state.multipliers))


@check("r", "A multiplier is the price of its constraint", lambda: Scene(_on_a_circle(4), [SQP()]))
def _price() -> Finding:
    change = 1e-3
    (below, _), (_, multiplier), (above, _) = (_solved(4 + by) for by in (-change, 0, change))
    detail = (
        "how fast the least value of a bowl on the circle x² + y² = c falls as c grows, by solving "
        "again on either side of c = 4, beside the multiplier there"
    )
    return Finding((below - above) / (2 * change), multiplier, 1e-7, detail)
