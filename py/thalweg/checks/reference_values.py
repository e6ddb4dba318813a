"""Checks against values worked out independently: of landscapes, endings and methods' states."""

import math

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.checks.check import Finding, check
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Stepper
from thalweg.fitting.line import line_fit
from thalweg.optimizers import BFGS, Adam, GradientDescent, Momentum, Nesterov, RMSprop
from thalweg.problems import Landscape, beale, double_well, himmelblau, rosenbrock, valley
from thalweg.scenes.run import descend
from thalweg.scenes.scene import Ball, Scene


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


class _ScriptedGradients(Landscape):
    """A landscape that returns the listed gradients in turn, whatever the position."""

    def __init__(self, gradients: Array) -> None:
        self._gradients = iter(gradients)

    def grad(self, p: Array) -> Array:
        return np.array(next(self._gradients))


def _path(scheduler: Scheduler, gradients: Array) -> Array:
    """Feed gradients to a ball at the origin, in two blocks so that its state must carry over."""
    stepper, half = Stepper(_ScriptedGradients(gradients), scheduler, (0, 0)), len(gradients) // 2
    return np.concatenate([stepper.advance(half), stepper.advance(len(gradients) - half)])


def _decayed_sums(values: Array, decay: float) -> Array:
    """Sum decayᵏ⁻ʲ·values[j] over j ≤ k for each k, term by term."""
    age = np.subtract.outer(*2 * [np.arange(len(values))])
    return np.asarray((np.tril(decay ** np.abs(age))[:, :, None] * values).sum(axis=1))


def _decayed_means(values: Array, decay: float) -> Array:
    return _decayed_sums(values, decay) / _decayed_sums(np.ones_like(values), decay)


@check(
    "h",
    "Adam and RMSprop equal their explicit sums",
    lambda: Scene(valley(angle=0), [RMSprop(0.01), Adam(0.1)]),
)
def _adaptive_methods() -> Finding:
    k, lr, eps = np.arange(1, 21), 0.1, 1e-8
    # The second component is as small as eps, so it shows on which side of the root eps sits.
    g = np.transpose([3 * np.cos(k), 1e-8 * (1 + k % 3)])
    cases = [
        (RMSprop(lr), g, 0.01 * _decayed_sums(g * g, 0.99)),
        (Adam(lr), _decayed_means(g, 0.9), _decayed_means(g * g, 0.999)),
    ]
    errors = []
    for method, slope, square in cases:
        expected = np.cumsum(-lr * slope / (np.sqrt(square) + eps), axis=0)
        errors.append(np.abs(_path(Scheduler(method), g) - expected) / np.abs(expected).max(axis=0))
    return Finding(np.max(errors), 0, 1e-12, "worst relative error over 20 scripted gradients")


@check(
    "k",
    "Velocity survives a change of η",
    lambda: Scene(valley(), [Ball(Momentum(0.01, 0.9), changes=[(8, {"lr": 0.001})])]),
)
def _change_of_step_size() -> Finding:
    schedulers = (
        Scheduler(method(0.1, 0.9), [(1, {"lr": 0.01})]) for method in (Momentum, Nesterov)
    )
    ends = np.ravel([_path(scheduler, np.ones((2, 2)))[-1] for scheduler in schedulers])
    detail = "position after steps of η = 0.1 and 0.01 on a slope of 1, with β = 0.9"
    return Finding(ends[np.abs(ends + 0.2).argmax()], -0.2, 1e-15, detail)
