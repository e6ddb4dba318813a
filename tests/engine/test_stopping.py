import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thalweg as tw
from thalweg.engine.stepper import iterates


def judged_step_by_step(land, path, cap):
    """The stopping rule in plain words, as an oracle for the vectorized one."""
    near = [min(math.dist(p, m) for m in land.minima) < 1e-3 for p in path]
    out = [not np.abs(p - land.center).max() <= land.known.fence for p in path]
    for k in range(cap + 1):
        if near[k]:
            stays = (n for n in range(k, cap + 1) if all(near[n : n + 100]) and not any(out[:n]))
            return "arrived", k, next(stays, None)
        if out[k]:
            return "left", k, None
    return "stopped", cap, None


@given(
    lr=st.floats(0.001, 0.04),
    beta=st.floats(0, 0.97),
    start=st.tuples(st.floats(-2.6, 2.6), st.floats(-2.6, 2.6)),
    cap=st.integers(0, 450),
)
def test_blocks_are_judged_as_single_steps_would_be(lr, beta, start, cap):
    land, ball = tw.valley(), tw.Momentum(lr, beta)
    run = tw.descend(land, ball, start, cap)
    path = iterates(land, ball, start, cap + 100)
    assert (run.status, run.steps, run.settled) == judged_step_by_step(land, path, cap)
    assert np.array_equal(run.path, path[: run.steps + 1])


def test_a_ball_placed_on_the_minimum_has_arrived():
    run = tw.descend(tw.rosenbrock(), tw.Newton(), (1, 1))
    assert (run.status, run.steps, run.settled) == ("arrived", 0, 0)


def test_a_ball_placed_where_the_gradient_is_zero_is_stationary():
    run = tw.descend(tw.beale(), tw.Newton(), (0, 1))
    assert (run.status, run.steps) == ("stationary", 0)
    assert run.sentence == "resting on a saddle after 0 steps"


def test_a_slow_ball_is_not_at_rest():
    assert tw.descend(tw.valley(), tw.GradientDescent(1e-18), max_steps=300).status == "stopped"


def test_overflow_is_a_result():
    run = tw.descend(tw.rosenbrock(), tw.GradientDescent(1), fence=False)
    assert run.status == "undefined"
    assert np.isfinite(run.loss[:-1]).all()
    assert "largest number" in run.sentence


def test_a_singular_hessian_leaves_pure_newton_no_step():
    run = tw.descend(tw.rosenbrock(), tw.Newton(shift=False), (0, 0.005))
    assert run.sentence == "no step is defined from (0, 0.005), reached after 0 steps"


@pytest.mark.parametrize("tolerance", [1e-3, 1e-14, 1e-40])
@pytest.mark.parametrize("stop", ["distance", "gradient"])
def test_a_run_ends_at_the_first_step_below_the_tolerance(stop, tolerance):
    run = tw.descend(tw.valley(), tw.GradientDescent(0.019), stop=stop, tolerance=tolerance)
    measure = run.distance if stop == "distance" else np.hypot(*run.gradient.T)
    assert run.status == "arrived"
    assert measure[-1] < tolerance <= measure[:-1].min()


@pytest.mark.parametrize("tolerance", [1e-3, 1e-14, 1e-40])
def test_a_tolerance_on_the_loss(tolerance):
    run = tw.descend(tw.valley(), tw.GradientDescent(0.019), stop="loss", tolerance=tolerance)
    assert run.loss[-1] < tolerance <= run.loss[:-1].min()


def test_exactly_n_steps_go_on_past_the_minimum():
    run = tw.descend(tw.valley(), tw.Newton(), stop="never", max_steps=250)
    assert (run.status, run.steps) == ("stopped", 250)
    assert run.distance[-1] < 1e-12


def test_a_change_applies_from_the_next_step_with_the_velocity_kept():
    land, ball = tw.valley(), tw.Momentum(0.019, 0.8)
    plain, changed = tw.descend(land, ball), tw.descend(land, ball, changes=[(10, {"lr": 0.005})])
    assert np.array_equal(changed.path[:11], plain.path[:11])
    velocity = plain.path[10] - plain.path[9]
    expected = plain.path[10] + 0.8 * velocity - 0.005 * plain.gradient[10]
    assert changed.path[11] == pytest.approx(expected, abs=1e-14)
