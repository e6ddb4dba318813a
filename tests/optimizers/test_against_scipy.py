"""Each method is as sound as its twin in SciPy. scripts/bench prints the figures."""

import numpy as np
import pytest
from scipy.optimize import minimize

from benchmarks.mgh import PROBLEMS
from benchmarks.solving import TWINS, score


@pytest.mark.parametrize("name", TWINS)
def test_a_method_solves_as_many_problems_at_about_the_same_cost(name):
    result = score(TWINS[name])
    ours, theirs = result.solved
    assert ours >= theirs >= len(PROBLEMS) >= 12
    assert result.median_ratio <= TWINS[name].most_evaluations


# From its usual start the trigonometric function has a local minimum that the paper does not list.
@pytest.mark.parametrize("name", sorted(PROBLEMS.keys() - {"Trigonometric"}))
def test_scipy_finds_the_published_least_value(name):
    problem = PROBLEMS[name]
    f = problem.function()
    with np.errstate(all="ignore"):
        found = minimize(f.f, problem.start, jac=f.grad, method="BFGS", options={"gtol": 1e-12})
    assert any(found.fun == pytest.approx(least, rel=1e-8, abs=1e-18) for least in problem.least)


def test_the_trigonometric_function_vanishes_at_the_origin():
    f = PROBLEMS["Trigonometric"].function()
    assert f.f(np.zeros(10)) == 0 < f.f(np.full(10, 0.1))
