"""A landscape that gives only f and its gradient can be run, judged and explained."""

import numpy as np
import pytest

import thalweg as tw


class Bare(tw.Landscape):
    names, start = ("u", "v", "w"), (0.0, 0.0, 0.0)

    def f(self, p):
        return np.cosh(p[0] - 1) + (p[1] + 2) ** 2 + 2 * (p[2] - 40) ** 2

    def grad(self, p):
        return np.array([np.sinh(p[0] - 1), 2 * (p[1] + 2), 4 * (p[2] - 40)])


class Wide(tw.Landscape):
    """½ Σ λᵢ(pᵢ − 100)² in 300 variables, for one position at a time."""

    vectorized = False
    names, start = tuple(f"x{i}" for i in range(300)), (0.0,) * 300

    def __init__(self, least=1.0):
        self.eigenvalues, self.calls = np.r_[least, np.linspace(1, 4, 299)], 0
        self.start = (100.0 if least < 0 else 0.0, *self.start[1:])

    def f(self, p):
        assert p.shape == (300,)
        self.calls += 1
        return self.eigenvalues @ (p - 100) ** 2 / 2

    def grad(self, p):
        assert p.shape == (300,)
        self.calls += 1
        return self.eigenvalues * (p - 100)


@pytest.mark.parametrize("method", [tw.GradientDescent(0.2), tw.Newton(), tw.BFGS()], ids=repr)
def test_a_ball_arrives_at_a_minimum_that_nobody_listed(method):
    run = tw.descend(Bare(), method)
    assert (run.status, run.land.minima) == ("arrived", ())
    assert run.minimum == pytest.approx((1, -2, 40), abs=1e-12)
    assert "at a minimum" in run.sentence
    assert run.diagnosis != "local_minimum"


def test_too_long_a_step_is_explained():
    run = tw.descend(Bare(), tw.GradientDescent(0.6))
    assert run.status == "left"
    assert "too large" in run.explanation


def test_the_hessian_and_the_step_size_follow_from_the_gradient():
    assert Bare().hess(np.zeros(3)) == pytest.approx(np.diag([np.cosh(1), 2, 4]), abs=1e-7)
    assert Bare().safe_step == Wide().safe_step == 0.25


def test_many_variables_cost_few_calls_beyond_the_steps():
    land = Wide()
    run = tw.descend(land, tw.GradientDescent(0.4), stop="distance")
    assert run.end == pytest.approx((100,) * 300)
    assert "at a stationary point" in run.sentence
    assert run.explanation.startswith("The gradient has vanished")
    assert land.calls < 5 * run.steps + 200


def test_a_saddle_is_told_without_a_hessian():
    assert "on a saddle" in tw.descend(Wide(least=-1.0), tw.GradientDescent(0.4)).sentence


def test_a_method_that_needs_a_matrix_is_refused_on_many_variables():
    with pytest.raises(tw.InputError, match="too costly beyond 100 variables"):
        tw.descend(Wide(), tw.Newton())


def test_a_kink_in_many_variables_is_explained_without_a_hessian():
    class Kinked(Wide):
        def f(self, p):
            return self.eigenvalues @ np.abs(p - 0.3)

        def grad(self, p):
            return self.eigenvalues * np.where(p > 0.3, 1.0, -1.0)

    run = tw.descend(Kinked(), tw.LBFGS(), max_steps=500)
    assert "stationary" not in run.sentence
    assert "vanished" not in run.explanation
