"""Checks against values that were worked out independently."""

import math

import numpy as np

from thalweg.checks.check import Finding, check
from thalweg.fitting.line import line_fit
from thalweg.optimizers import BFGS, GradientDescent
from thalweg.problems import beale, double_well, himmelblau, rosenbrock, valley
from thalweg.scenes.run import descend
from thalweg.scenes.scene import Scene


@check("l", "The landscapes are the textbook ones", lambda: Scene(rosenbrock(), [BFGS()]))
def _landscapes() -> Finding:
    # The fit's start is (−2, 1) from its minimum, and its x has mean 3/2 and variance 7/76.
    a, b, residual = 0.3784793255567753, 2.104712250807075, 0.002835969509361098
    cases = [
        (valley(), (-1.535640646055102, -0.5401923788646683), 5.78, 0.0),
        (line_fit(), (a - 2, b + 1), residual + (1 / 4 + 7 / 76) / 2, residual),
        (rosenbrock(), (-1.2, 1.0), 24.2, 0.0),
        (himmelblau(), (0.0, 0.0), 170.0, 0.0),
        (beale(), (0.0, 0.0), 14.203125, 0.0),
        (double_well(), (1.0, 0.1), 0.495025, -0.25),
    ]
    errors = []
    for land, start, at_start, at_minima in cases:
        errors += [math.dist(land.start, start), land.value(*start) - at_start]
        errors += [land.value(*minimum) - at_minima for minimum in land.minima]
    detail = (
        f"worst error in the starts of {len(cases)} landscapes, and in f there and at the minima"
    )
    return Finding(np.abs(np.array(errors)).max(), 0, 1e-12, detail)


@check(
    "m",
    "Runs end at the right step",
    lambda: Scene(valley(), [GradientDescent(0.019), GradientDescent(0.021)]),
)
def _stopping_rule() -> Finding:
    cases = [
        (valley(), 0.019, "arrived", 385),
        (valley(), 0.021, "left", 23),
        (line_fit(), 0.58, "arrived", 475),
    ]
    runs = [descend(land, GradientDescent(lr), max_steps=1000) for land, lr, _, _ in cases]
    _, _, statuses, counts = zip(*cases, strict=True)
    off = max(abs(run.steps - count) for run, count in zip(runs, counts, strict=True))
    endings = ", ".join(f"{run.status} at {run.steps}" for run in runs)
    detail = f"the most steps by which a run misses the ending worked out for it: {endings}"
    return Finding(off, 0, 0, detail, holds=statuses == tuple(run.status for run in runs))
