"""Step counts that were worked out independently of this code."""

import numpy as np
import pytest

import thalweg as tw


@pytest.mark.parametrize(
    ("land", "lr", "beta", "status", "steps", "settled"),
    [
        (tw.valley, 0.019, 0, "arrived", 385, 385),
        (tw.valley, 0.021, 0, "left", 23, None),
        (tw.valley, 0.01, 0, "arrived", 735, 735),
        (tw.valley, 2 / 101, 0, "arrived", 370, 370),
        (tw.valley, 0.02, 0, "stopped", 20_000, None),
        (tw.valley, 0.021, 0.1, "arrived", 312, 312),
        (tw.valley, 0.019, 0.8, "arrived", 57, 57),
        (tw.valley, 0.022, 0.75, "arrived", 38, 57),
        (tw.valley, 4 / 121, 81 / 121, "arrived", 52, 52),
        (tw.valley, 0.034, 0.67, "left", 7, None),
        (tw.line_fit, 0.58, 0, "arrived", 475, 475),
        (tw.line_fit, 0.61, 0, "left", 113, None),
        (tw.line_fit, 0.01, 0, "stopped", 20_000, None),
        (tw.line_fit, 0.60, 0, "arrived", 496, 496),
        (tw.line_fit, 0.58, 0.8, "arrived", 69, 69),
        (tw.line_fit, 0.58, 0.9, "arrived", 120, 142),
    ],
)
def test_heavy_ball(land, lr, beta, status, steps, settled):
    run = tw.descend(land(), tw.Momentum(lr, beta))
    assert (run.status, run.steps, run.settled) == (status, steps, settled)
    assert run.path.shape == (steps + 1, 2)
    assert run.loss.shape == (steps + 1,)
    if beta == 0:
        assert np.array_equal(tw.descend(land(), tw.GradientDescent(lr)).path, run.path)


def test_a_rounded_optimum_is_another_run():
    assert tw.descend(tw.valley(), tw.Momentum(0.033, 0.67)).steps == 49


def test_on_the_limit_the_ball_keeps_its_distance():
    run = tw.descend(tw.valley(), tw.GradientDescent(0.02))
    assert run.sentence == "stopped after 20,000 steps, 0.3 from the minimum"


def test_leaving_is_not_instability():
    best = tw.Momentum(4 / 121, 81 / 121)
    fenced, free = (tw.descend(tw.valley(), best, (0, 1), fence=fence) for fence in (True, False))
    assert (fenced.status, fenced.steps) == ("left", 2)
    assert (free.status, free.steps) == ("arrived", 57)


@pytest.mark.parametrize(
    ("land", "start", "steps"),
    [
        (tw.valley, None, 1),
        (tw.line_fit, None, 1),
        (tw.rosenbrock, None, 5),
        (tw.himmelblau, None, 7),
        (tw.beale, None, 9),
        (tw.rosenbrock, (0, 1), 10),
        (tw.rosenbrock, (0, 0.005), 4),
    ],
)
def test_newton(land, start, steps):
    run = tw.descend(land(), tw.Newton(), start)
    assert (run.status, run.steps) == ("arrived", steps)
    assert run.evaluations == (steps, steps, 0, 2 * steps * land().rows)


def test_newton_may_leave_the_picture_and_return():
    assert tw.descend(tw.rosenbrock(), tw.Newton()).path[:, 1].min() == pytest.approx(
        -3.18, abs=5e-3
    )


def test_pure_newton_climbs_to_the_summit():
    run = tw.descend(tw.himmelblau(), tw.Newton(shift=False))
    assert run.status == "stationary"
    assert run.sentence.startswith("resting on a summit")
    assert run.end == pytest.approx((-0.270845, -0.923039), abs=1e-6)


def test_newton_shifts_only_where_no_choice_of_units_brings_kappa_below_a_trillion():
    def shift(kappa, angle):
        return tw.descend(tw.valley(kappa, angle), tw.Newton()).states["shift"][1]

    assert shift(1e11, 45) == shift(1e13, 0) == 0 < shift(1e13, 45)
