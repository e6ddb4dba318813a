import numpy as np
import pytest

import thalweg as tw
from grounds import every_pair
from thalweg.optimizers.protocol import suggested
from thalweg.optimizers.traits import traits_of
from thalweg.problems import edge_of_stability, heavy_ball_trap


def test_the_trap_is_the_papers_function():
    land, x = heavy_ball_trap(), np.linspace(-2, 3, 501)
    t = 2 * x
    slope = np.select([t < 1, t < 2], [25 * t, t + 24], 25 * t - 24)
    np.testing.assert_allclose(land.gradient(x, 0 * x)[0], slope / 2, atol=1e-13)
    area = np.append(0, np.cumsum((slope[1:] + slope[:-1]) / 4 * np.diff(x)))
    np.testing.assert_allclose(land.value(x, 0 * x) - land.value(-2, 0), area, atol=1e-11)
    lo, hi = land.curvatures(np.array([x, 0 * x])).values
    assert (lo.min(), hi.max()) == (1, 25)


def test_optimally_tuned_heavy_ball_cycles_in_the_trap():
    best = traits_of(tw.Momentum).theory.best(1, 25)
    assert best == pytest.approx({"lr": 1 / 9, "beta": 4 / 9})
    run = tw.descend(heavy_ball_trap(), tw.Momentum(**best))
    assert (run.status, run.diagnosis) == ("stopped", "cycle")
    assert "3 points" in run.explanation
    assert sorted(run.path[-3:, 0]) == pytest.approx([-0.901224, 0.323265, 1.057959], abs=5e-7)


@pytest.mark.parametrize("method", [tw.GradientDescent, tw.Nesterov])
def test_the_other_methods_best_settings_escape_the_trap(method):
    optimizer = method(**traits_of(method).theory.best(1, 25))
    assert tw.descend(heavy_ball_trap(), optimizer).status == "arrived"


@pytest.mark.parametrize(("lr", "sharpness"), [(0.2, 9.927), (0.25, 7.925)])
def test_the_curvature_settles_just_under_the_limit(lr, sharpness):
    land = edge_of_stability()
    run = tw.descend(land, tw.GradientDescent(lr))
    assert land.curvatures(np.array(run.end)).greatest == pytest.approx(sharpness, abs=5e-4)
    assert run.diagnosis == "edge_of_stability"
    crossings = np.flatnonzero(np.diff(np.sign(run.path.prod(axis=1) - 1)))
    assert crossings[0] == 0
    assert crossings.size > 500


def test_a_small_step_stays_where_the_floor_is_sharp():
    land = edge_of_stability()
    run = tw.descend(land, tw.GradientDescent(land.safe_step))
    assert land.curvatures(np.array(run.end)).greatest > 11.8
    assert run.diagnosis == "many_minima"


def test_a_small_gradient_beside_the_curved_floor_is_no_saddle():
    run = tw.descend(edge_of_stability(), tw.GradientDescent(0.01), stop="gradient", tolerance=1e-2)
    assert run.diagnosis == "tolerance_met"
    assert "saddle" not in run.sentence


@every_pair([heavy_ball_trap(), edge_of_stability()])
def test_suggested_settings_go_down_within_the_picture(method, land):
    run = tw.descend(land, method(**suggested(method, land)), max_steps=2000)
    assert np.abs(run.path - land.center).max() < land.half_width
    assert run.loss[-1] < run.loss[0]
