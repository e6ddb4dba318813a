"""Exercises from courses and textbooks, with their published answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thalweg as tw


def test_dive_into_deep_learning_momentum():
    land = tw.formula("0.1x1² + 2x2²")
    heavy, plain = (
        tw.descend(land, tw.Momentum(0.6, beta), (-5, -2), 20, stop="never", fence=False)
        for beta in (0.5, 0)
    )
    assert heavy.end == pytest.approx((0.0071878667, 0.0025532748), abs=1e-10)
    assert plain.end[1] == pytest.approx(-1673.365109, abs=1e-6)


def test_learning_from_data_homework():
    land = tw.formula("(u e^v − 2v e^(−u))²")
    run = tw.descend(land, tw.GradientDescent(0.1), (1, 1), stop="loss", tolerance=1e-14)
    assert run.steps == 10
    assert run.end == pytest.approx((0.0447362904, 0.0239587141), abs=1e-10)


@pytest.mark.parametrize(
    ("start", "steps", "second"), [((1.2, 1.2), 8, 0.5), ((-1.2, 1), 21, 0.125)]
)
def test_nocedal_and_wright_backtracking(start, steps, second):
    ball = tw.Newton(search="backtracking")
    run = tw.descend(tw.rosenbrock(), ball, start, stop="gradient", tolerance=1e-6)
    assert (run.steps, run.states["alpha"][2]) == (steps, second)


def test_pure_newton_from_three_starts():
    balls = [tw.Ball(tw.Newton(shift=False), (x, 1)) for x in (-1, 0, 2)]
    runs = tw.Scene(tw.rosenbrock(), balls).run()
    assert [run.steps for run in runs] == [2, 4, 4]
    assert runs[0].path[1] == pytest.approx((1, -3))


def test_boyd_and_vandenberghe_exact_line_search():
    run = tw.descend(tw.formula("(x1² + 10x2²)/2"), tw.SteepestDescent(), (10, 1))
    k = np.arange(run.steps + 1)
    expected = np.column_stack([10 * (9 / 11) ** k, (-9 / 11) ** k])
    assert run.status == "arrived"
    np.testing.assert_allclose(run.path, expected, rtol=1e-10)


def test_steepest_ascent():
    land = tw.formula("6x1 + 2x1x2 − 2x2 − 2x1² − x2²", maximize=True)
    run = tw.descend(land, tw.SteepestDescent(), (0, 0))
    np.testing.assert_allclose(run.path[1:3], [(1.2, -0.4), (1.6, 0.8)], rtol=1e-11)
    assert run.end == pytest.approx((2, 1), abs=1e-3)
    assert run.sentence.startswith("at the maximum")


lands = st.sampled_from([tw.rosenbrock(), tw.himmelblau(), tw.beale(), tw.bumps()])
starts = st.tuples(st.floats(-2, 2), st.floats(-2, 2))


@given(lands, starts)
def test_an_exact_search_ends_lower_with_the_new_gradient_at_a_right_angle(land, start):
    run = tw.descend(land, tw.SteepestDescent(), start, 1, stop="never", fence=False)
    before, after = run.gradient
    assert run.loss[1] <= run.loss[0] * (1 + 1e-12)
    assert abs(before @ after) <= 1e-9 * (before @ before) + 1e-20


@given(lands, starts, st.floats(0.1, 4), st.floats(0.1, 0.9), st.floats(1e-4, 0.5))
def test_backtracking_takes_the_first_length_that_meets_armijo(land, start, first, shrink, c):
    g, alpha = land.grad(np.array(start)), first
    while land.value(*(start - alpha * g)) > land.value(*start) - c * alpha * (g @ g):
        alpha *= shrink
    run = tw.descend(
        land,
        tw.SteepestDescent("backtracking", first=first, shrink=shrink, c=c),
        start,
        1,
        stop="never",
    )
    assert run.path[1] == pytest.approx(start - alpha * g)


def test_a_search_stays_where_f_is_defined():
    land = tw.formula("x - log(x) + y^2")
    for search in "exact", "backtracking":
        assert tw.descend(land, tw.SteepestDescent(search, first=50), (2.4, 1)).status == "arrived"


def test_bfgs_with_exact_searches_learns_a_quadratic_in_two_steps():
    run = tw.descend(tw.valley(), tw.BFGS("exact"), stop="never", max_steps=3)
    hxx, hxy, hyy = tw.valley().hessian(0.0, 0.0)
    assert run.distance[2] < 1e-10
    np.testing.assert_allclose(
        np.linalg.inv(run.states["b"][3]), [[hxx, hxy], [hxy, hyy]], rtol=1e-8
    )
    assert run.evaluations.hessians == 0


def test_lion_steers_by_one_average_and_remembers_by_another():
    run = tw.descend(
        tw.valley(1, 0), tw.Lion(0.3, 0.5, 0.9, weight_decay=0.1), (1, 0), 5, stop="never"
    )
    x, m = 1.0, 0.0
    for k in range(1, 6):
        x, m = x - 0.3 * (np.sign(0.5 * m + 0.5 * x) + 0.1 * x), 0.9 * m + 0.1 * x
        assert run.path[k] == pytest.approx((x, 0))


def test_a_tolerance_on_a_maximized_f_is_reached_from_below():
    land = tw.formula("5 - x^2 - y^2", maximize=True)
    run = tw.descend(land, tw.GradientDescent(0.1), (1, 1), stop="loss", tolerance=4.9)
    assert -run.loss[-2] <= 4.9 < -run.loss[-1]
