import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thalweg as tw
from thalweg.basics.eigen import curvatures
from thalweg.checks.derivatives import central_differences, gradient_errors, seeded_points
from thalweg.problems import KINDS, from_spec
from thalweg.problems.classics import Rosenbrock

every_landscape = pytest.mark.parametrize(
    "land",
    # Only a small network gives its Hessian.
    [kind.make(hidden=2) if name == "network" else kind.make() for name, kind in KINDS.items()],
    ids=KINDS,
)


@every_landscape
def test_derivatives_match_differences(land):
    points = seeded_points(land)
    assert gradient_errors(land, points).max() < 1e-6
    estimate = central_differences(land.grad, points)
    np.testing.assert_allclose(land.hess(points), estimate, rtol=1e-6, atol=1e-5)


def test_the_derivative_checker_sees_a_small_mistake():
    class SlightlyOff(Rosenbrock):
        def grad(self, p):
            return super().grad(p) * [[1], [1.0001]]

    assert gradient_errors(SlightlyOff(), seeded_points(SlightlyOff())).max() > 1e-6


@every_landscape
def test_floats_and_arrays_agree(land):
    points = seeded_points(land, 3)
    for method in land.value, land.gradient, land.hessian:
        one_by_one = [method(*point) for point in points.T.tolist()]
        np.testing.assert_allclose(np.transpose(method(*points)), one_by_one, rtol=1e-14)


@every_landscape
def test_listed_minima_are_minima(land):
    for minimum in land.minima:
        assert np.linalg.norm(land.gradient(*minimum)) < 1e-12
        assert land.known.examine(minimum).shape == "minimum"
    assert (
        land.value(
            *land.known.sample(80_000 // (len(land.names) * (50 if land.trains else 1)))
        ).min()
        >= land.lowest
    )


@every_landscape
def test_a_spec_rebuilds_its_landscape(land):
    p = np.linspace(0.3, 0.7, len(land.names))
    assert from_spec(land.spec).f(p) == land.f(p)


def test_integer_arrays_do_not_overflow():
    x = np.array([100_000])
    assert tw.rosenbrock().value(x, 0 * x) == tw.rosenbrock().value(1e5, 0.0) > 1e21


def test_the_bowl_of_many_variables():
    land, root = tw.bowl(100, 1000), np.sqrt(1000)
    assert tw.descend(land, tw.GradientDescent(2 / 1001)).steps == 3683
    best = tw.Momentum(4 / (root + 1) ** 2, ((root - 1) / (root + 1)) ** 2)
    assert tw.descend(land, best).path.shape == (205, 100)


def test_the_valley():
    land = tw.valley()
    assert land.start == pytest.approx((-1.535640646055102, -0.5401923788646683), abs=1e-15)
    assert land.value(*land.start) == pytest.approx(5.78, abs=1e-12)
    assert tw.valley(angle=90).gradient(0.0, 1.0) == (0, 1)


def test_the_line_fit():
    land = tw.line_fit()
    assert land.minima[0] == pytest.approx((0.3784793255567753, 2.104712250807075), abs=1e-14)
    assert land.lowest == pytest.approx(0.002835969509361098, rel=1e-13)
    assert (land.mu, land.big_l) == pytest.approx((0.0277901345, 3.3143151287), abs=1e-10)
    assert land.value(1, -2) == pytest.approx(
        np.mean((1 - 2 * land.x - land.y) ** 2) / 2, rel=1e-14
    )


def test_scaling_the_data_widens_the_valley_and_keeps_the_line():
    raw, centered, standard = (tw.line_fit(scaling=s) for s in ("raw", "centered", "standardized"))
    assert centered.big_l / centered.mu == pytest.approx(76 / 7)
    assert standard.big_l == standard.mu == standard.safe_step == 1
    assert tw.descend(standard, tw.GradientDescent(1)).steps == 1
    for land in centered, standard:
        assert land.line(*land.minima[0]) == pytest.approx(raw.minima[0])


@pytest.mark.parametrize(
    ("land", "expected"),
    [(tw.valley(), (0.001, 0.04, 0.001, 0.019)), (tw.line_fit(), (0.01, 1.25, 0.01, 0.58))],
)
def test_step_sliders(land, expected):
    slider = land.step_slider
    assert (slider.low, slider.high, slider.step, slider.suggested) == expected


@given(st.floats(1, 1e12))
def test_the_suggested_step_is_stable_in_any_valley(kappa):
    assert 0 < tw.valley(kappa).safe_step < 2 / kappa


@given(st.tuples(*[st.floats(-1e6, 1e6, allow_subnormal=False)] * 3))
def test_curvatures_rebuild_the_matrix(entries):
    hxx, hxy, hyy = entries
    lo, hi, along, across = curvatures(*entries)
    rebuilt = lo * np.outer(along, along) + hi * np.outer(across, across)
    assert lo <= hi
    np.testing.assert_allclose(
        rebuilt, [[hxx, hxy], [hxy, hyy]], atol=1e-14 * np.abs(entries).max()
    )
