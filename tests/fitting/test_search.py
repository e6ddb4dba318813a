"""The search finds the best fit unaided, and Levenberg-Marquardt gets there."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from scipy.optimize import least_squares, lsq_linear

import thalweg as tw
from benchmarks.generated_fits import KINDS, outcome
from thalweg.scenes.migrations import migrated


def fitted(model, data, start=None, **options):
    land = tw.fit(model, data, **options)
    run = tw.descend(land, tw.LevenbergMarquardt(), start)
    assert run.status == "arrived"
    assert land.parameters(run.end) == pytest.approx(land.parameters(land.minima[0]), rel=1e-5)
    return land.parameters(run.end)


@pytest.mark.parametrize("kind", KINDS)
def test_generated_fits_reach_the_loss_of_scipy_started_at_the_truth(kind):
    assert {outcome(kind, seed) for seed in range(3)} == {(True, True, False)}


def test_a_narrow_peak_far_from_zero():
    y = [21, 19, 22, 64, 423, 820, 418, 66, 20, 21, 19]
    data = {"x": np.linspace(1063.5, 1064.5, 11), "y": y}
    found = fitted("y = c + a exp(-(x - mu)^2/(2 s^2))", data)
    assert found["a"] == pytest.approx(802.268, abs=5e-4)
    assert found["mu"] == pytest.approx(1063.99962, abs=5e-6)
    assert found["s"] == pytest.approx(0.08472, abs=5e-6)


def test_a_peak_on_a_few_of_many_rows():
    x = np.linspace(0, 100, 30_000)
    y = 5 * np.exp(-(((x - 31) / 0.03) ** 2)) + np.random.RandomState(0).normal(0, 0.1, x.size)
    found = fitted("y = a exp(-((x - m)/s)^2)", {"x": x, "y": y})
    assert found == pytest.approx({"a": 5, "m": 31, "s": 0.03}, rel=0.02)


@pytest.mark.parametrize(
    ("w", "x"),
    [
        (0.5, np.arange(20)),
        (0.275, np.arange(1000)),
        (2.9, np.arange(5000)),
        (0.001, 850 * np.arange(28)),  # Here w = 1 is near an alias.
    ],
)
def test_a_sine_gets_its_lowest_frequency_a_positive_amplitude_and_a_small_phase(w, x):
    data = {"x": x, "y": np.round(3 * np.sin(w * x + 1) + 5, 1)}
    found = fitted("y = a sin(w x + p) + c", data)
    assert found == pytest.approx({"a": 3, "c": 5, "p": 1, "w": w}, rel=0.02)


@pytest.mark.parametrize("factor", [0.95, 1.4])
def test_growth_over_calendar_years(factor):
    x = np.arange(1990, 2021)
    data = {"x": x, "y": 100 * factor ** (x - 1990.0) * (1 + 1e-4 * np.sin(x))}
    assert fitted("y = a exp(b x)", data)["b"] == pytest.approx(np.log(factor), rel=1e-3)
    assert fitted("y = a b^x", data)["b"] == pytest.approx(factor, rel=1e-3)
    land = tw.fit("y = a exp(b x)", data)
    assert np.all(land.standard_errors(land.minima[0]) > 0)


@pytest.mark.parametrize("start", [None, 1])
def test_levenberg_marquardt_arrives_on_arrhenius(start):
    T = np.linspace(290, 350, 7)
    k = 1e10 * np.exp(-60_000 / (8.314 * T)) * (1 + 0.01 * np.random.RandomState(1).randn(7))
    best = least_squares(
        lambda p: np.exp(p[0] - p[1] / (8.314 * T)) - k, [23, 6e4], method="lm", ftol=1e-15
    ).x
    found = fitted("k = A exp(-Q/(8.314 T))", {"T": T, "k": k}, start)
    assert found == pytest.approx({"A": np.exp(best[0]), "Q": best[1]}, rel=1e-5)


def test_a_quartic_in_calendar_years_has_one_best_fit():
    x, y = range(2014, 2024), [3, 4, 6, 5, 8, 9, 13, 12, 18, 25]
    design = sympy.Matrix([[Fraction(year) ** power for power in range(5)] for year in x])
    exact = [float(value) for value in design.solve_least_squares(sympy.Matrix(y))]
    land = tw.fit("y = b0 + b1 x + b2 x^2 + b3 x^3 + b4 x^4", {"x": list(x), "y": y})
    assert (land.known.undetermined, len(land.minima)) == ((), 1)
    assert land.minima[0] == pytest.approx(exact, rel=5e-3)
    assert np.isfinite(land.standard_errors(land.minima[0])).all()
    assert tw.descend(land, tw.LevenbergMarquardt()).status == "arrived"


def test_the_proposed_start_is_rough():
    t = np.arange(12)
    land = tw.fit("y = a exp(-k t) + c", {"t": 100 * t, "y": 537 * np.exp(-0.31 * t) + 91 + t % 2})
    assert all(float(f"{value:.2g}") == value for value in land.start)


@pytest.mark.parametrize("seed", range(12))
def test_levenberg_marquardt_respects_bounds_as_scipy_does(seed):
    random = np.random.RandomState(seed)
    x = random.randn(30, 1) + 0.3 * random.randn(30, 4)
    y = x @ random.randn(4) + random.randn(30)
    data = {f"x{i}": column for i, column in enumerate(x.T)} | {"y": y}
    bounds = "a >= 0, 0 <= b <= 0.5, c <= -0.2"
    land = tw.fit("y = a x0 + b x1 + c x2 + d x3", data, subject_to=bounds)
    ends = [0, 0, -np.inf, -np.inf], [np.inf, 0.5, -0.2, np.inf]
    run = tw.descend(land, tw.LevenbergMarquardt())
    assert run.status == "arrived"
    assert all(land.region.contains(p) for p in run.path)
    assert run.end == pytest.approx(lsq_linear(x, y, ends, "bvls").x, abs=1e-6)


def test_bounds_choose_among_peaks():
    x = np.linspace(0, 10, 80)
    data = {"x": x, "y": 3 * np.exp(-((x - 2) ** 2) * 4) + np.exp(-((x - 7) ** 2) * 4)}
    found = fitted("y = a exp(-k (x - m)^2)", data, subject_to="5 <= m <= 9, k >= 1")
    assert found == pytest.approx({"a": 1, "k": 4, "m": 7})


X = np.linspace(1, 10, 30)
NOISE = np.random.RandomState(1).randn(30)


@pytest.mark.parametrize(
    ("model", "y", "bounds"),
    [
        ("y = V x/(K + x)", 2 * X, None),
        ("y = a exp(-k x) + c", 2 * X + 1, None),
        ("y = a exp(-k x) + c", 5 * (X == 1) + 0.1 * NOISE, None),
        ("y = a exp(-k x) + c", 10 - X - 0.02 * X**2, "k >= 0"),
        ("y = L/(1 + exp(-k (x - m)))", np.exp(0.4 * X + 0.005 * X**2), None),
        ("y = a exp(-(x - m)^2/s^2)", np.exp(0.4 * X + 0.005 * X**2), None),
        ("y = c + a/(1 + exp(-k (x - m)))", 1.0 * (X > 5.4), None),
        ("y = a exp(-x/u) + b exp(-x/v)", X * np.exp(-X), None),
        ("y = b x + 1/c", X, None),
    ],
)
def test_a_fit_that_runs_off_is_no_best_fit_and_has_no_standard_errors(model, y, bounds):
    land = tw.fit(model, {"x": X, "y": y}, subject_to=bounds)
    assert land.summary.startswith("No best fit was found")
    assert (land.minima, land.known.floors) == ((), ())
    assert np.isnan(land.standard_errors(land.known.low_points[0])).all()


@pytest.mark.parametrize(
    ("model", "y", "undetermined"),
    [
        ("y = a exp(k x + b)", np.exp(0.3 * X) + 0.1 * NOISE, ("a", "b")),
        ("y = a b x + c", 1e9 * (X + 0.1 * NOISE), ("a", "b")),
        ("y = a exp(-k x) + c", 0 * X + 3, ("k",)),
    ],
)
def test_redundant_parameters_have_not_run_off(model, y, undetermined):
    land = tw.fit(model, {"x": X, "y": y})
    assert land.known.undetermined == undetermined
    assert 1e-3 < max(map(abs, land.known.floors[0])) / y.max() < 10


@pytest.mark.parametrize("scaling", ["raw", "standardized"])
@pytest.mark.parametrize("rows", [30, 200_000])
def test_a_redundant_column_is_caught_under_any_scaling_and_on_long_tables(rows, scaling):
    u, y = np.random.RandomState(0).rand(2, rows)
    for w in u + 2000, 0 * u + 0.1:
        land = tw.fit("y = a + b u + c w", {"u": u, "w": w, "y": y}, scaling=scaling)
        assert "c" in land.known.undetermined


@pytest.mark.parametrize(
    ("model", "y", "start", "end"),
    [
        (
            "y = a exp(-k x) + b exp(-r x)",
            [41, 22, 15, 12, 9.7, 8.2, 6.9, 5.8],
            [7.541002833471405, 10.784012931111796, 10.868105623420357, 6.345777157733943],
            [7.57449, 10.80835, 10.83614, 6.337921],
        ),
        (
            "y = a exp(-k x) + b exp(-r x)",
            [4.1, 2.2, 1.5, 1.2, 0.97, 0.82, 0.69, 0.58],
            [0.7937897719443595, 1.240161487077857, 1.177378109203873, 0.7614932589280732],
            [0.7937173, 1.241337, 1.177372, 0.7594118],
        ),
        (
            "y = c + a/(1+exp(-k (x-m)))",
            [3, 2.9, 2.5, 1.4, 0.5, 0.2, 0.1, 0.1],
            [1.1952798491255876, 2.742610738697883, -0.37055957684700486, 1.5975033268529268],
            [1.195814, 2.743041, -0.3707762, 1.596847],
        ),
        (
            "y = c + a/(1+exp(-k (x-m)))",
            [30, 29, 25, 14, 5, 2, 1, 1],
            [-11.540633026040156, 27.632005776140385, 4.359524433494168, 15.565417030874686],
            [-11.55691, 27.61529, 4.33929, 15.60942],
        ),
    ],
)
def test_a_released_scaled_fit_keeps_its_mirror_image(model, y, start, end):
    land = tw.fit(model, {"x": list(range(1, 9)), "y": y}, scaling="standardized")
    scene = tw.Scene(land, [tw.GradientDescent(0.01)], start, max_steps=10).to_data()
    del scene["landscape"]["penalize_intercept"]
    opened = tw.Scene.from_data(migrated(scene))
    for each in opened, tw.Scene.from_link(opened.link()):
        assert each.run()[0].end == pytest.approx(end, rel=1e-5)
