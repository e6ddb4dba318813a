"""Scenes that are ready to play, offered in the gallery."""

from typing import NamedTuple

from thalweg.engine.scheduler import Schedule
from thalweg.fitting.network.kind import network
from thalweg.optimizers import (
    BFGS,
    LBFGS,
    SQP,
    ConjugateGradient,
    CoordinateDescent,
    GradientDescent,
    Momentum,
    NelderMead,
    Newton,
    SteepestDescent,
    TrustRegion,
)
from thalweg.problems import (
    bowl,
    edge_of_stability,
    formula,
    heavy_ball_trap,
    himmelblau,
    rosenbrock,
    valley,
)
from thalweg.scenes.scene import Ball, Scene


class Ready(NamedTuple):
    """A scene, and the link parameters that choose its views."""

    title: str
    scene: Scene
    views: str


def ready_scenes() -> list[Ready]:
    """Return the gallery's scenes, in order."""
    shrinking = Ball(GradientDescent(0.015), schedule=Schedule("cosine", 1500))
    kinked = formula("abs(x - 1) + 2 abs(y - x^2)")
    fenced = formula("(x - 3)^2 + 10(y - 3)^2", subject_to="x + y <= 3")
    return [
        Ready(
            "The “best” heavy ball cycles for ever",
            Scene(heavy_ball_trap(), [Momentum(1 / 9, 4 / 9)], max_steps=400),
            "panels=charts",
        ),
        Ready(
            "The edge of stability",
            Scene(edge_of_stability(), [GradientDescent(0.2)]),
            "panels=charts&chart=curvature",
        ),
        Ready(
            "A real network trains at the edge of stability",
            Scene(network(seed=4, loss="half_mse"), [GradientDescent(0.6)]),
            "panels=charts&chart=curvature",
        ),
        Ready(
            "A noisy cloud, and a schedule to shrink it",
            Scene(valley(kappa=10), [shrinking], noise=3, max_steps=2000),
            "panels=charts&cloud",
        ),
        Ready(
            "A Wolfe search: not too short, not too far",
            Scene(rosenbrock(), [BFGS(c=0.1, c2=0.4)]),
            "layer=search",
        ),
        Ready(
            "Conjugate gradient ends the zigzag in two steps",
            Scene(valley(kappa=10), [ConjugateGradient("exact"), SteepestDescent()]),
            "panels=inspector",
        ),
        Ready(
            "L-BFGS in 100 variables, for a tenth of the cost",
            Scene(bowl(100, 1000), [LBFGS(), GradientDescent(2 / 1001)]),
            "count=evaluations",
        ),
        Ready(
            "A trust region descends where pure Newton climbs",
            Scene(himmelblau(), [TrustRegion(), Newton(shift=False)], max_steps=200),
            "panels=inspector",
        ),
        Ready(
            "Nelder-Mead follows a crease that stops the gradient",
            Scene(kinked, [NelderMead(), SteepestDescent()], start=(-1.2, 1), max_steps=200),
            "panels=inspector",
        ),
        Ready(
            "Coordinate descent: one step for each separate variable",
            Scene(valley(kappa=10, angle=0), [CoordinateDescent(), SteepestDescent()]),
            "panels=inspector",
        ),
        Ready(
            "Projection slides along a wall to its lowest point",
            Scene(fenced, [GradientDescent(0.04)], start=(2, -1)),
            "panels=inspector",
        ),
        Ready(
            "Lagrange: at the best point, a contour touches the curve",
            Scene(formula("max 3x + 4y on x^2 + y^2 = c", constants={"c": 4}), [SQP()]),
            "panels=inspector",
        ),
    ]
