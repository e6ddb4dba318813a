"""The ready loops: each against its rule written out anew, and at its defaults."""

import functools

import numpy as np
import pytest

import thalweg as tw
from thalweg import loops
from thalweg.engine.loop_reading import as_optimizer
from thalweg.engine.stepper import iterates
from thalweg.page.requests.ready_loops import offered

BOWL = tw.bowl(3, 10)
START = np.array([1.0, -2.0, 0.5])
SIMPLEX = "x >= 0, y >= 0, z >= 0, x + y + z = 1"


def path(loop, steps=30, land=BOWL, start=START, **settings):
    return iterates(land, as_optimizer(functools.partial(loop, **settings)), start, steps)


def ready(land):
    return {one["title"]: one["code"] for one in offered(land.spec)["loops"]}


def run_ready(title, land, **conditions):
    ball = tw.Ball.from_code(ready(land)[title])
    return tw.Scene(land, [ball], **conditions).run(trust_code=True)[0]


def test_polyaks_step_ends_where_the_tangent_reaches_the_least_value():
    land = tw.formula("x^2 + 4y^2 + z^4 + 3")
    p = path(loops.polyak_step, land=land, f_star=3.0).T
    g, step = land.grad(p[:, :-1]), np.diff(p)
    np.testing.assert_allclose(land.f(p[:, :-1]) + (g * step).sum(axis=0), 3, rtol=1e-12)
    np.testing.assert_allclose(np.cross(g.T, step.T), 0, atol=1e-12)


def test_clipping_scales_the_gradient_to_at_most_its_threshold():
    p = path(loops.clipping, 60, lr=0.05, clip=2.0).T
    g = BOWL.grad(p[:, :-1])
    lengths = np.linalg.norm(g, axis=0)
    assert lengths.min() < 2 < lengths.max()
    np.testing.assert_allclose(np.diff(p), -0.05 * g * np.minimum(1, 2 / lengths), atol=1e-14)


@pytest.mark.parametrize("burn_in", [0, 7])
def test_averaging_gives_the_running_mean_of_gradient_descent(burn_in):
    plain = iterates(BOWL, tw.GradientDescent(0.05), START, 30)
    means = [plain[k] if k <= burn_in else plain[burn_in + 1 : k + 1].mean(0) for k in range(31)]
    np.testing.assert_allclose(path(loops.averaging, lr=0.05, burn_in=burn_in), means, atol=1e-14)


def test_sam_on_a_quadratic_adds_the_hessian_times_the_unit_gradient():
    p = path(loops.sam, lr=0.05, rho=0.1).T
    g = BOWL.grad(p[:, :-1])
    expected = g + 0.1 * BOWL.hess(START) @ g / np.linalg.norm(g, axis=0)
    np.testing.assert_allclose(np.diff(p), -0.05 * expected, atol=1e-13)


def test_schedule_free_takes_its_gradient_between_the_steps_and_their_mean():
    z, x = [START], [START]
    for _ in range(30):
        z.append(z[-1] - 0.05 * BOWL.grad(0.2 * z[-1] + 0.8 * x[-1]))
        x.append(np.mean(z, axis=0))
    np.testing.assert_allclose(path(loops.schedule_free, lr=0.05, beta=0.8), x, atol=1e-13)


def test_mirror_descent_is_the_softmax_of_the_summed_gradients():
    land, start = tw.formula("(x - 0.6)^2 + 2y^2 + z^2", subject_to=SIMPLEX), [0.2, 0.3, 0.5]
    p = path(loops.mirror_descent, land=land, start=start, lr=0.3)
    weights = start * np.exp(-0.3 * np.cumsum(land.grad(p[:-1].T).T, axis=0))
    np.testing.assert_allclose(p[1:], weights / weights.sum(axis=1, keepdims=True), atol=1e-13)


@pytest.mark.parametrize(
    "land",
    [tw.valley(), tw.bowl(8, 30), tw.line_fit(), tw.formula("5 - x^2 - 3y^2", maximize=True)],
    ids=repr,
)
def test_at_the_pages_defaults_they_arrive_and_sam_hovers_nearby(land):
    for title in "Polyak’s step", "Clipping", "Schedule-free SGD":
        assert run_ready(title, land).status == "arrived", title
    for title in "SAM", "Averaging of iterates":
        run = run_ready(title, land, max_steps=2000)
        assert run.distance[-1] < 0.15 * run.distance[0], title


@pytest.mark.parametrize("loop", [loops.averaging, loops.schedule_free])
def test_a_mean_sinks_below_the_noise_floor(loop):
    conditions = {"noise": 1.0, "max_steps": 3000, "stop": "never"}
    plain = tw.descend(BOWL, tw.GradientDescent(0.05), **conditions)
    mean = tw.descend(BOWL, functools.partial(loop, lr=0.05), **conditions)
    assert mean.late_loss < plain.late_loss / 10


@pytest.mark.parametrize(
    ("constraints", "is_offered"),
    [
        (SIMPLEX, True),
        (SIMPLEX.replace("= 1", "<= 1"), False),
        (SIMPLEX.replace("= 1", "= 2"), False),
        (SIMPLEX + ", x <= 0.5", False),
        ("x + y + z = 1", False),
        ("", False),
    ],
)
def test_mirror_descent_is_offered_on_the_simplex_alone(constraints, is_offered):
    land = tw.formula("(x - 0.6)^2 + 2y^2 + z^2", subject_to=constraints)
    assert ("Mirror descent" in ready(land)) == is_offered
    if is_offered:
        assert run_ready("Mirror descent", land, start=(2, -1, 0)).status == "arrived"


def test_none_breaks_down_at_a_minimum():
    for loop in loops.polyak_step, loops.clipping, loops.averaging, loops.sam, loops.schedule_free:
        assert not path(loop, 3, start=np.zeros(3)).any()
