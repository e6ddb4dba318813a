"""Checks of the update rules and of noise against what is known in closed form."""

import math

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, norm
from thalweg.basics.words import figure
from thalweg.checks.check import Finding, check
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Stepper, iterates
from thalweg.optimizers import GradientDescent, Momentum, Nesterov, Newton, ProximalGradient
from thalweg.problems import Landscape, bowl, quadratic, valley
from thalweg.problems.quadratics import Valley
from thalweg.scenes.scene import Scene


def coupled_quadratic(curvatures: Array) -> Landscape:
    """Return a quadratic with these eigenvalues and a dense Hessian, stationary at (1, …, 1)."""
    normal = np.cos(np.arange(curvatures.size))
    axes = np.eye(normal.size) - 2 * np.outer(normal, normal) / (normal @ normal)
    matrix = (axes * curvatures) @ axes
    return quadratic(matrix, matrix.sum(axis=1))


def _worst_relative_error(measured: Array, expected: Array) -> float:
    return float(np.abs(measured / expected - 1).max())


@check(
    "a",
    "Gradient descent lands where its exact formula says",
    lambda: Scene(valley(angle=0), [GradientDescent(0.019)]),
)
def _gradient_descent() -> Finding:
    k, errors = np.arange(101)[:, None], []
    # No ηλ is near 1, where 1 − ηλ would have few digits.
    cases = [
        (valley(angle=0), 0.019, np.array([1, 100])),
        (bowl(100, 1000), 0.0005, 1000 ** (np.arange(100) / 99)),
    ]
    for land, lr, curvatures in cases:
        path = iterates(land, GradientDescent(lr), land.start, 100)
        errors.append(_worst_relative_error(path, land.start * (1 - lr * curvatures) ** k))
    detail = (
        "worst relative error of any coordinate against (1 − ηλ)ᵏ over k = 100 steps, in 2 and in "
        "100 variables; η is the step size, and λ the curvature along that coordinate"
    )
    return Finding(np.max(errors), 0, 1e-12, detail)


@check(
    "b",
    "Newton’s method reaches the bottom of a bowl in one step",
    lambda: Scene(valley(), [Newton()]),
)
def _newton() -> Finding:
    floor, minimum = (math.cos(0.6), math.sin(0.6)), (0.3, -0.2)
    cases = []
    for kappa in 10.0 ** np.arange(9):
        for scale in 1.0, 1e-6:
            land = Valley(scale, scale * kappa, floor, minimum)
            before, after = np.hypot(*(iterates(land, Newton(), land.start, 1) - minimum).T)
            cases.append((after / before, 8 * EPSILON * kappa))
    for kappa in 10, 1e6:
        dense = coupled_quadratic(np.geomspace(1, kappa, 20))
        before, after = norm((iterates(dense, Newton(), dense.start, 1) - 1).T)
        cases.append((after / before, 8 * EPSILON * kappa))
    left, allowed = np.transpose(cases)
    detail = (
        "worst share of the distance left, in 2 and in 20 variables. Rounding grows with the "
        "condition number κ, here up to 10⁸, so each case is allowed 8κ machine epsilons"
    )
    return Finding(left.max(), 0, allowed.max(), detail, holds=bool((left <= allowed).all()))


@check(
    "d",
    "The ball closes in at the rate that theory predicts",
    lambda: Scene(valley(), [GradientDescent(2 / 101)]),
)
def _best_fixed_step() -> Finding:
    land, expected = valley(), 99 / 101
    distances = np.hypot(*iterates(land, GradientDescent(2 / 101), land.start, 100).T)
    ratios = distances[1:] / distances[:-1]
    worst = ratios[np.abs(ratios - expected).argmax()]
    detail = (
        "worst of 100 ratios of successive distances to the minimum, against (κ − 1)/(κ + 1) at "
        "the best fixed step size; the condition number κ is the greatest curvature over the least"
    )
    return Finding(worst, expected, 1e-12, detail)


@check(
    "e",
    "The best heavy ball’s rate is √β",
    lambda: Scene(valley(angle=0), [Momentum(4 / 121, 81 / 121)]),
)
def _heavy_ball() -> Finding:
    land, rho, k = valley(angle=0), 9 / 11, np.arange(101)
    path = iterates(land, Momentum(4 / 121, 81 / 121), land.start, 400)
    shape = [(1 + (1 - rho) * k) * rho**k, (1 + (1 + rho) * k) * (-rho) ** k]
    error = _worst_relative_error(path[:101], np.transpose(shape) * land.start)
    # The root is double, so the error is about kρᵏ. This product of three errors cancels the k.
    e100, e200, e400 = np.hypot(*path[[100, 200, 400]].T)
    rate = (e400 * e100 / e200**2) ** (1 / 100)
    detail = (
        "the factor by which a step shrinks the distance, at the best momentum β; "
        f"the path is {figure(error)} off its closed form (10⁻¹⁰ is allowed)"
    )
    return Finding(rate, rho, 5e-5, detail, holds=error <= 1e-10)


@check(
    "g",
    "Nesterov follows its closed form",
    lambda: Scene(valley(angle=0), [Nesterov(0.01, 9 / 11)]),
)
def _nesterov() -> Finding:
    land, k = valley(angle=0), np.arange(101)
    u, w = (iterates(land, Nesterov(0.01, 9 / 11), land.start, 100) / land.start).T
    error = np.max([_worst_relative_error(u, (1 + k / 10) * 0.9**k), np.abs(w[1:]).max()])
    detail = "worst relative error over 100 steps: (1 + k/10)·0.9ᵏ along the floor, 0 across it"
    return Finding(error, 0, 1e-11, detail)


@check(
    "j",
    "Noise has the predicted covariance",
    # The same ηλ as the experiment, on a gentler bowl where the cloud is wide enough to see.
    lambda: Scene(valley(kappa=2, angle=0), [GradientDescent(0.5)], noise=0.5, max_steps=300),
)
def _covariance() -> Finding:
    curvatures, lr, sigma = np.array([50.0, 100.0]), 0.01, 0.5
    scheduler, starts = Scheduler(GradientDescent(lr)), np.zeros((2, 2000))
    cloud = Stepper(Valley(*curvatures), scheduler, starts, Noise(sigma), own_draws=True)
    cloud.advance(19)
    deviations = np.sqrt(lr * sigma**2 / (curvatures * (2 - lr * curvatures)))
    u, w = (cloud.advance(41) / deviations[:, None]).transpose(1, 0, 2)
    # Moments about the minimum, not about the cloud's mean, so that a bias shows too.
    error = np.abs([np.mean(u * u) - 1, np.mean(u * w), np.mean(w * w) - 1]).max()
    detail = (
        "worst error in the covariance of 2,000 balls, as a share of theory’s variance. "
        "A random sample of this size is always a little off"
    )
    return Finding(error, 0, 0.035, detail)


class _Lasso(Landscape):
    """Six orthogonal features of different sizes, on sixteen rows."""

    names, start, l1 = tuple("abcdeg"), (1.0,) * 6, np.full(6, 0.4)
    x = np.cos(np.outer(np.arange(16) + 0.5, np.arange(1, 7)) * np.pi / 16) * np.linspace(1, 1.5, 6)
    y = x @ [3, 0.2, -2, -0.3, 1, 0] + np.sin(np.arange(16) ** 2) / 10

    def grad(self, p: Array) -> Array:
        return np.asarray(self.x.T @ (self.x @ p - self.y) / len(self.y) + self.penalty_grad(p))


def _lasso_scene() -> Scene:
    from thalweg.fitting.kinds import fit

    data = {f"x{i}": column for i, column in enumerate(_Lasso.x.T, 1)}
    model = "y = " + " + ".join(f"b{name[1:]} {name}" for name in data)
    return Scene(fit(model, data | {"y": _Lasso.y}, l1=0.4), [ProximalGradient(0.3)], 1.0)


@check("q", "The lasso on orthogonal features meets its closed form", _lasso_scene)
def _lasso() -> Finding:
    land = _Lasso()
    correlations, sizes = land.x.T @ land.y / len(land.y), np.mean(land.x**2, axis=0)
    expected = np.sign(correlations) * np.maximum(np.abs(correlations) - land.l1, 0) / sizes
    end = iterates(land, ProximalGradient(1.2), land.start, 40)[-1]
    detail = (
        "worst error in six weights after 40 proximal steps, against the least-squares weights "
        "shrunk towards 0; three of them must be exactly 0"
    )
    has_zeros = np.array_equal(end == 0, expected == 0) and np.count_nonzero(end) == 3
    return Finding(np.abs(end - expected).max(), 0, 1e-12, detail, holds=bool(has_zeros))
