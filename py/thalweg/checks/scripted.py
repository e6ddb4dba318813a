"""Checks of what a method remembers, made by feeding it gradients that are fixed beforehand."""

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.checks.check import Finding, check
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Stepper
from thalweg.optimizers import Adam, Momentum, Nesterov, RMSprop
from thalweg.problems import Landscape, valley
from thalweg.scenes.scene import Ball, Scene


class _Script(Landscape):
    """Answers each request for a gradient with the next one listed, wherever the ball is."""

    def __init__(self, gradients: Array) -> None:
        self._gradients = iter(gradients)

    def grad(self, p: Array) -> Array:
        return np.array(next(self._gradients))


def _path(scheduler: Scheduler, gradients: Array) -> Array:
    """Feed gradients to a ball at the origin, in two blocks so that its state must carry over."""
    stepper, half = Stepper(_Script(gradients), scheduler, (0, 0)), len(gradients) // 2
    return np.concatenate([stepper.advance(half), stepper.advance(len(gradients) - half)])


def _faded_sums(values: Array, keep: float) -> Array:
    """Sum keepᵏ⁻ʲ·values[j] over j ≤ k for each k, term by term."""
    age = np.subtract.outer(*2 * [np.arange(len(values))])
    return np.asarray((np.tril(keep ** np.abs(age))[:, :, None] * values).sum(axis=1))


def _faded_means(values: Array, keep: float) -> Array:
    return _faded_sums(values, keep) / _faded_sums(np.ones_like(values), keep)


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
        (RMSprop(lr), g, 0.01 * _faded_sums(g * g, 0.99)),
        (Adam(lr), _faded_means(g, 0.9), _faded_means(g * g, 0.999)),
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
