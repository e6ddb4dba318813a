"""The facts of explanations on typed formulas whose minima are known, wherever they lie."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import thalweg as tw
from thalweg.analysis.comparison import Comparison

GD = tw.GradientDescent
few = settings(max_examples=12)
shifts = st.sampled_from([0, 0.5, -3, 40])
scales = st.sampled_from([1e-4, 1, 300])
levels = st.sampled_from([0, -7, 1000])


def offset(name, shift):
    return f"({name} - ({shift}))"


@few
@given(st.integers(1, 4), shifts, scales, levels, st.sampled_from([0.3, 0.9, 1.3]))
def test_pace_and_limit_on_a_typed_bowl(n, shift, scale, level, share):
    curvatures = scale * np.arange(1, n + 1)
    terms = (f"{c / 2} * {offset(x, shift)}^2" for c, x in zip(curvatures, "wxyz", strict=False))
    land = tw.formula(f"{' + '.join(terms)} + ({level})")
    limit = 2 / curvatures[-1]
    run = tw.descend(land, GD(share * limit), shift + 1)
    factors = 1 - share * limit * curvatures
    if share > 1:
        assert run.diagnosis == "too_large"
        assert run.facts.limit == pytest.approx(limit)
        assert run.facts.factor == pytest.approx(factors[-1], rel=0.02)
    else:
        assert run.minimum == pytest.approx((shift,) * n, abs=1e-9)
        assert run.facts.factor == pytest.approx(factors[np.abs(factors).argmax()])


@few
@given(shifts, scales, levels, st.booleans())
def test_lower_ground_is_shown_by_a_point(shift, scale, level, maximize):
    x, sign = offset("x", shift), -1 if maximize else 1
    # Minima at −1 and 2 from the shift, where the bracket is −5 and −32.
    text = f"({sign * scale}) * (3{x}^4 - 4{x}^3 - 12{x}^2) + ({level})"
    land = tw.formula(text, (shift,), 4, maximize)
    high, low = (tw.descend(land, GD(0.01 / scale), shift + side) for side in (-1.5, 1.5))
    assert (high.diagnosis, low.diagnosis) == ("local_minimum", "arrived")
    assert high.facts.lower == pytest.approx((shift + 2,), abs=1e-6)
    assert land.value(*high.facts.point) - land.value(*high.facts.lower) == pytest.approx(
        27 * scale
    )
    assert f"local {'maximum' if maximize else 'minimum'}" in high.explanation


@few
@given(shifts, scales, st.sampled_from([4, 6]))
def test_newton_is_only_linear_at_a_flat_minimum(shift, scale, power):
    x = offset("x", shift)
    land = tw.formula(f"{scale} * (({x} - 2)^{power} + ({x} - 2y)^2)")
    run = tw.descend(land, tw.Newton(), (shift, 3), tolerance=0.01)
    assert (run.diagnosis, run.settled) == ("arrived", run.steps)
    assert run.explanation.endswith(f" and {(power - 2) / (power - 1):.2g}.")


@few
@given(shifts, scales, st.sampled_from(["(y - X^2)(y - 2X^2)", "X^2 - y^6", "X^3 + y^2"]))
def test_a_flat_hessian_does_not_pass_for_a_minimum(shift, scale, text):
    land = tw.formula(f"{scale} * ({text.replace('X', offset('x', shift))})", (shift, 0), 2.5)
    run = tw.descend(land, GD(0.01), (shift, 0))
    assert run.diagnosis == "saddle"
    assert land.value(*run.facts.lower) < run.loss[-1]


@pytest.mark.parametrize("steps", [3, 30, 100])
def test_a_ball_on_its_way_to_a_far_minimum_is_not_running_off(steps):
    land = tw.formula("sqrt(1 + (x - 300)^2 + (y - 400)^2)", (0, 0), 2.5)
    run = tw.descend(land, GD(1), (0, 0), steps)
    assert "still going downhill" in run.explanation
    assert f"{math.dist(run.end, (300, 400)):.3g} from a minimum" in run.explanation


def test_booth_gets_theory_outside_its_window():
    land = tw.formula("(x+2y-7)^2+(2x+y-5)^2", (0, 0), 2.5)
    assert tw.descend(land, tw.Newton()).steps == 1
    run = tw.descend(land, GD(0.05))
    assert Comparison(run).theory.lr_limit == pytest.approx(2 / 18)
    assert tw.predict(land, GD(0.05)).rate == pytest.approx(0.9)


def test_theory_is_about_the_dip_that_the_ball_is_in_and_not_the_nearest():
    land = tw.two_dips()
    for x in np.linspace(*sorted(minimum[0] for minimum in land.minima), 41)[1:-1]:
        heading = Comparison(tw.descend(land, GD(1e-6), x, 1)).minimum[0]
        assert (heading - x) * land.gradient(x)[0] <= 0


def test_a_search_that_rounding_has_stopped_is_at_the_bottom():
    land = tw.formula("cosh(x - 1) + (y - x)^2 + 100")
    run = tw.descend(land, tw.SteepestDescent("backtracking"), (0, 2), 500, tolerance=1e-13)
    assert run.diagnosis == "at_rest"
    assert "tolerance of 10⁻¹³" in run.explanation


def test_lower_ground_that_is_no_minimum_is_shown_close_by():
    land = tw.formula("x^3 - 3x + y^2", (0, 0), 2.5)
    facts = tw.descend(land, GD(0.1), (2, 1)).facts
    assert facts.diagnosis == "local_minimum"
    assert land.value(*facts.lower) < -2
    assert math.dist(facts.lower, (1, 0)) < 12
