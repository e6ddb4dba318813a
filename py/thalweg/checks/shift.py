"""The check of Newton's step on ground that is no bowl."""

import math

import numpy as np

from thalweg.basics.arrays import Point
from thalweg.checks.check import Finding, check
from thalweg.engine.stepper import iterates
from thalweg.optimizers import Newton
from thalweg.problems import Landscape, beale, double_well, himmelblau, rosenbrock
from thalweg.scenes.scene import Scene


def _examine(land: Landscape, start: Point, radius: float) -> tuple[float, bool]:
    """Give a step's error in its equation, and whether it heads downhill within the radius."""
    before, after = iterates(land, Newton(radius=radius), start, 1)
    move, g = after - before, land.grad(before)
    hxx, hxy, hyy = land.hessian(*start)
    steepness = math.hypot(*g)

    # A timid step would be short and downhill too, so it must also solve the stated equation.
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
    steps = [_examine(land, start, r) for land, start in places for r in (1.0, 0.1)]
    errors, sound = zip(*steps, strict=True)
    detail = (
        "worst relative error in (H + λI)·step = −g, for Hessian H, shift λ and gradient g; "
        f"{sum(sound)} of {len(steps)} steps head downhill and are no longer than the radius r"
    )
    return Finding(np.max(errors), 0, 1e-12, detail, holds=all(sound))
