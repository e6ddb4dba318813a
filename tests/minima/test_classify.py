"""What kind of place a point is, where values tie in rounding or the Hessian is singular."""

import pytest

import thalweg as tw

SIMPLEX = "8x+y+6z+7u+2v<=12, x,y,z,u,v>=0"


@pytest.mark.parametrize(
    ("text", "point", "shape"),
    [
        ("x^2 y^2", (-1.21, 0), "floor"),
        ("x^2 y^2", (-1.21, 1e-11), "floor"),
        ("x^2 (y^2-2)^2", (-1.21, 2**0.5 + 1e-11), "floor"),
        ("x^4+(y-3)^6+(z-0.5)^4+3", (1e-5, 3.001, 0.5), "minimum"),
        ("log(1+exp(-x))+(y+2)^2", (25, -2), "slope"),
        ("log(1+exp(-x))+(y+2)^2", (60, -2), "slope"),
        ("x^3+y^2", (1e-6, 0), "saddle"),
        ("(y-x^2)(y-2x^2)", (0, 0), "saddle"),
    ],
)
def test_the_kind_of_a_point(text, point, shape):
    assert tw.formula(text).known.examine(point).shape == shape


def test_a_ball_on_a_line_of_minima_is_at_one_of_many():
    land = tw.formula("x^2 y^2")
    assert tw.descend(land, tw.GradientDescent(0.1), (-1.5, 0.9)).diagnosis == "many_minima"


def test_a_ball_near_a_flat_minimum_is_not_on_a_saddle():
    land = tw.formula("x^4+(y-3)^6+(z-0.5)^4+3")
    for offset in 0.003, 0.006, 0.01, 0.03:
        point = (0, 3 + offset, 0.5)
        assert land.known.examine(point).shape in {"minimum", "slope"}
        assert land.known.minimum_from(point).point == pytest.approx((0, 3, 0.5), abs=1e-3)
    run = tw.descend(land, tw.Momentum(12, 0.9), (0.05, 3.1, 0.55))
    assert run.diagnosis not in {"saddle", "plateau", "many_minima"}


def test_an_endless_tail_has_no_minima():
    run = tw.descend(tw.formula("log(1+exp(-x))+(y+2)^2"), tw.CoordinateDescent())
    assert run.status != "arrived"
    assert run.diagnosis != "many_minima"


@pytest.mark.parametrize(
    "point", [(0, 0, 0, 0, 0), (0, 12, 0, 0, 0), (0, 1, 0, 1, 1), (1, 4, 0, 0, 0)]
)
def test_a_product_has_no_maximum_where_it_is_zero(point):
    land = tw.formula("x y z u v", maximize=True, subject_to=SIMPLEX)
    place = land.known.examine(land.position("p", dict(zip("xyzuv", point, strict=True))))
    assert place.shape == "saddle"
    assert land.value(*place.lower) < 0
    assert land.region.contains(place.lower)


def test_the_refiner_finds_the_greatest_product():
    land = tw.formula("x y z u v", maximize=True, subject_to=SIMPLEX)
    best = land.known.minimum_from((0.3,) * 5)
    assert -land.value(*best.point) == pytest.approx(2.4**5 / 672, rel=1e-12)


def test_a_ball_arrives_on_the_problems_own_scale():
    land = tw.formula("1e12(x-1e-6)^2+1e12(y-2e-6)^2")
    run = tw.descend(land, tw.GradientDescent(2e-13), (1, 1))
    assert run.status == "arrived"
    assert run.end == pytest.approx((1e-6, 2e-6), rel=0.01)
