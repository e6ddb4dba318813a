"""The line fit on data of every scale."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest

import thalweg as tw
from thalweg.basics.controls import Number
from thalweg.engine.stepper import refusal
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import controls_of
from thalweg.page.requests import landscape

K = np.arange(30.0)
WOBBLE = np.sin(K * K)
DATA = {
    "calibration": (34 * K, 34.07 * K - 0.3 + WOBBLE),
    "years": (1990 + K, 350 + 2 * K + WOBBLE),
    "seconds": (1.7e9 + 86_400 * K, 20 + K / 10 + WOBBLE),
    "milliseconds": (1.7e12 + 1000 * K, 20 + K / 10 + WOBBLE),
    "tiny x": (1e-9 * K, K + WOBBLE),
    "tiny y": (K, 1e-12 * (K + WOBBLE)),
    "huge y": (K, 1e18 * (K + WOBBLE)),
    "constant y": (K, np.full(30, 0.1)),
    "zero y": (K, np.zeros(30)),
    "offset y": (K, 1e6 + K / 30 + WOBBLE / 10),
    "perfect": (K, 2 * K + 1),
}
SCALINGS = "raw", "centered", "standardized"
every_data = pytest.mark.parametrize(("x", "y"), DATA.values(), ids=DATA)
every_scaling = pytest.mark.parametrize("scaling", SCALINGS)


def exact_line(x, y):
    xs, ys = list(map(Fraction, x)), list(map(Fraction, y))
    x_mean, y_mean = sum(xs) / len(xs), sum(ys) / len(ys)
    slope = sum((u - x_mean) * v for u, v in zip(xs, ys, strict=True))
    slope /= sum((u - x_mean) ** 2 for u in xs)
    return float(y_mean - slope * x_mean), float(slope)


def suggested(method, land):
    numbers = {n: c for n, c in controls_of(method).items() if isinstance(c, Number)}
    return method(**{name: control.slider_on(land).suggested for name, control in numbers.items()})


@every_data
@every_scaling
def test_the_minimum_is_the_exact_line(x, y, scaling):
    land = tw.line_fit(x, y, scaling)
    assert land.line(*land.minima[0]) == pytest.approx(exact_line(x, y), rel=1e-11, abs=1e-30)


def test_a_mean_that_no_float_holds_does_not_bend_the_slope():
    land = tw.line_fit([1e16, 1e16 + 2], [0, 1])
    assert (land.minima[0][1], land.lowest) == (0.5, 0)


@every_data
def test_standardized_data_is_solved_in_one_step(x, y):
    land = tw.line_fit(x, y, "standardized")
    tolerance = land.known.default_tolerance("distance")
    run = tw.descend(land, suggested(tw.GradientDescent, land), tolerance=tolerance)
    assert (run.status, run.steps) == ("arrived", 1)
    assert math.dist(run.path[-1], land.minima[0]) <= 1e-15 * land.half_width


@every_scaling
def test_newton_finds_a_small_intercept_to_ten_digits(scaling):
    x, y = DATA["calibration"]
    land = tw.line_fit(x, y, scaling)
    end = tw.descend(land, tw.Newton()).path[-1]
    assert land.line(*end) == pytest.approx(exact_line(x, y), rel=1e-10, abs=0)


@every_scaling
def test_an_offset_in_y_moves_the_map_without_widening_it(scaling):
    x, y = DATA["offset y"]
    assert tw.line_fit(x, y, scaling).half_width <= 10 * np.ptp(y)


@every_scaling
def test_the_sample_keeps_the_usual_map_and_tolerances(scaling):
    land = tw.line_fit(scaling=scaling)
    tolerances = [land.known.default_tolerance(stop) for stop in ("distance", "gradient", "loss")]
    assert (land.half_width, *tolerances) == (2.5, 1e-3, 1e-6, land.lowest + 1e-6)


@every_data
@pytest.mark.parametrize("stop", ["distance", "gradient", "loss"])
def test_each_tolerance_can_be_reached_and_means_a_close_fit(x, y, stop):
    land = tw.line_fit(x, y, "standardized")
    run = tw.descend(
        land, tw.GradientDescent(0.3), stop=stop, tolerance=land.known.default_tolerance(stop)
    )
    assert run.status == "arrived"
    assert 10 < run.steps < 100
    assert math.sqrt(2 * land.height(run.path[-1])) <= (y.std() if np.ptp(y) else 1) / 100


@pytest.mark.parametrize("name", ["seconds", "milliseconds", "tiny x"])
@pytest.mark.parametrize("method", [m for m in METHODS.values() if not refusal(m, tw.line_fit())])
def test_no_method_claims_a_wrong_line_where_kappa_is_beyond_rounding(name, method):
    x, y = DATA[name]
    land = tw.line_fit(x, y)
    assert land.big_l / land.mu > 2**52
    optimizer = suggested(method, land)
    run = tw.descend(land, optimizer, max_steps=200)
    assert run.status != "arrived" or land.height(run.path[-1]) < land.lowest / 100

    assert not re.search(r"\b(nan|inf)\b", f"{run.sentence} {run.explanation}")


@every_data
@every_scaling
def test_the_map_holds_the_start_and_shows_a_valley(x, y, scaling):
    land = tw.line_fit(x, y, scaling)
    facts = landscape.describe(land.spec)
    assert 0.39 < math.dist(facts["start"], land.minima[0]) / land.half_width < 1
    assert 0 < land.safe_step < 2 / land.big_l < land.step_slider.high
    draft = next(landscape.picture(land.spec, land.center, land.half_width, 64, "light"))
    assert len(np.unique(draft["pixels"])) > 50


@every_data
def test_the_first_line_is_off_by_about_the_size_of_the_data(x, y):
    land = tw.line_fit(x, y, "centered")
    assert math.sqrt(2 * land.height(np.array(land.start))) < 25 * (y.std() if np.ptp(y) else 1)


@pytest.mark.parametrize("name", ["calibration", "years", "seconds"])
def test_adam_stays_on_the_map_of_raw_data(name):
    land = tw.line_fit(*DATA[name])
    assert tw.descend(land, suggested(tw.Adam, land), max_steps=200).status != "left"


def test_a_full_batch_step_never_looks_at_the_points():
    land = tw.line_fit(*DATA["years"], "centered")
    path = tw.descend(land, tw.Momentum(0.01, 0.5)).path
    land.x = land.y = None
    assert np.array_equal(tw.descend(land, tw.Momentum(0.01, 0.5)).path, path)


def test_a_hopeless_fit_is_told_to_standardize():
    land = tw.line_fit(np.arange(1990, 2020), np.arange(30) ** 1.1)
    run = tw.descend(land, tw.GradientDescent(land.safe_step), max_steps=500)
    assert np.linalg.cond([[1, 2004.5], [2004.5, np.mean(land.x**2)]]) == pytest.approx(
        2.16e11, 3e-3
    )
    assert run.explanation.endswith("κ is 2.16·10¹¹, and would be 1 if they were standardized.")


DAYS = np.array(["2024-03-01", "NaT", "2024-03-03"], dtype="datetime64[D]")


@pytest.mark.parametrize(
    "gappy",
    [np.ma.array([1, 99, 3], mask=[0, 1, 0]), DAYS, list(DAYS), DAYS - DAYS[0], [1, math.nan, 3]],
    ids=["masked", "NaT", "NaT in a list", "NaT among durations", "NaN"],
)
def test_a_missing_value_is_refused_and_never_fitted(gappy):
    with pytest.raises(tw.InputError, match=r"x has 1 missing value .* at index 1"):
        tw.line_fit(gappy, [1, 2, 3])
    with pytest.raises(tw.InputError, match=r"y has 1 missing value .* at index 1"):
        tw.line_fit([1, 2, 3], gappy)


def test_a_masked_array_that_hides_nothing_is_fitted():
    assert tw.line_fit(np.ma.array([1, 2, 3], mask=False), [3, 5, 7]).minima[0] == (1, 2)


@pytest.mark.parametrize(
    "columns",
    [
        "xy",
        ["x"],
        ["x", ""],
        ["x", 3],
        ["x", {"name": ["y"]}],
        ["x", {"nom": "y"}],
        ["x", "y" * 201],
    ],
)
def test_labels_are_checked(columns):
    with pytest.raises(tw.InputError, match="column"):
        tw.line_fit(columns=columns)


def test_a_fit_without_labels_has_none_in_its_spec():
    assert tw.line_fit().spec == {
        "kind": "line_fit",
        "x": None,
        "y": None,
        "scaling": "raw",
        "loss": "half_mse",
    }
