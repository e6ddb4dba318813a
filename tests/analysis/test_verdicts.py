"""Verdicts rest on evidence at the ball, whatever the window shows and whatever the units."""

import math

import numpy as np
import pytest

import thalweg as tw
from thalweg.minima.quadratic_model import is_bowl_shaped

USUAL = {"center": 0, "half_width": 2.5}
"""The window that a link from release 0.1.0 spells out."""
WINDOWS = pytest.mark.parametrize("window", [{}, USUAL], ids=["chosen", "usual"])
BUKIN = "100sqrt(|y - 0.01x^2|) + 0.01|x + 10|"
STYBLINSKI_TANG = "(x^4 - 16x^2 + 5x + y^4 - 16y^2 + 5y)/2"


def shows(land, point):
    return np.abs(np.subtract(point, land.center)).max() <= land.half_width


@WINDOWS
@pytest.mark.parametrize(
    ("text", "ball", "steps", "minimum"),
    [
        ("(x+2y-7)^2 + (2x+y-5)^2", tw.Newton(), 1, (1, 3)),
        ("(x-30)^2 + (y-40)^2", tw.Newton(), 1, (30, 40)),
        # The distance, 50, shrinks by 0.8 a step.
        ("(x-30)^2 + (y-40)^2", tw.GradientDescent(0.1), 49, (30, 40)),
        ("(x-1)^2", tw.GradientDescent(0.5), 1, (1,)),
        ("(x-300)^2 + y^2 + (z+7)^2", tw.GradientDescent(0.5), 1, (300, 0, -7)),
    ],
)
def test_a_ball_arrives_wherever_the_minimum_lies(text, ball, steps, minimum, window):
    land = tw.formula(text, **window)
    run = tw.descend(land, ball, 0)
    assert (run.status, run.steps, run.settled) == ("arrived", steps, steps)
    assert run.minimum == pytest.approx(minimum, abs=1e-12)
    assert window or (shows(land, minimum) and shows(land, land.start))


@WINDOWS
def test_the_default_tolerance_on_the_loss_is_near_the_minimums(window):
    land = tw.formula("(x-3)^2 + (y-4)^2", **window)
    run = tw.descend(land, tw.GradientDescent(0.1), stop="loss")
    assert run.status == "arrived"
    assert run.final_value < 1e-6
    assert run.minimum == (3, 4)


def test_with_no_minimum_the_default_loss_is_that_of_the_maps_lowest_ground():
    land = tw.quadratic([[1, 0], [0, -1]], [0, 0])
    least = land.value(0, land.half_width)
    assert land.known.default_tolerance("loss") == pytest.approx(least, rel=0.2)


def test_a_narrow_pit_in_a_wide_window_is_arrived_at():
    land = tw.formula("-cos(x)cos(y)exp(-((x-pi)^2 + (y-pi)^2))", half_width=20)
    run = tw.descend(land, tw.GradientDescent(0.3), (3, 3))
    assert run.status == "arrived"
    assert run.minimum == pytest.approx((math.pi, math.pi), abs=1e-12)


def test_newton_converges_to_a_flat_minimum_by_two_thirds_a_step_and_stays():
    land = tw.formula("(x-2)^4 + (x-2y)^2")
    run = tw.descend(land, tw.Newton(), (0, 3))
    assert (run.status, run.settled, run.minimum) == ("arrived", run.steps, (2, 1))
    np.testing.assert_allclose(run.distance[2:] / run.distance[1:-1], 2 / 3, rtol=1e-6)
    assert (
        tw.descend(land, tw.Newton(), (0, 3), stop="never", max_steps=300).loss[50:].max() < 1e-20
    )


@pytest.mark.parametrize(("text", "start"), [("(y-x^2)(y-2x^2)", (0, 0)), ("x^2 - y^6", (1, 0))])
def test_a_level_point_with_lower_ground_beside_it_is_no_minimum(text, start):
    land = tw.formula(text)
    run = tw.descend(land, tw.GradientDescent(0.1), start)
    assert (run.status, run.minimum, land.minima) == ("stationary", None, ())
    place = land.known.examine(run.end)
    assert place.shape == "saddle"
    assert land.value(*place.lower) < 0


@pytest.mark.parametrize(
    ("text", "window", "minimum"),
    [
        ("x - 0.02log(x) + y^2", {}, (0.02, 0)),
        ("100|y - x^2| + (1 - x)^2", {}, (1, 1)),
        (BUKIN, {}, (-10, 1)),
        (BUKIN, {"center": (-10, 0), "half_width": 5}, (-10, 1)),
        (BUKIN, {"half_width": 15}, (-10, 1)),
        ("x^4 - 3x^3 + 2", {}, (2.25,)),
    ],
)
def test_an_awkward_minimum_is_found_and_no_other(text, window, minimum):
    land = tw.formula(text, **window)
    np.testing.assert_allclose(land.minima, [minimum], rtol=0, atol=1e-12)
    assert not land.known.floors
    assert land.summary.startswith("Found one minimum")
    run = tw.descend(land, tw.GradientDescent(land.safe_step), minimum)
    assert (run.status, run.steps) == ("arrived", 0)


def test_a_minimum_that_is_level_to_rounding_is_no_floor():
    land = tw.formula("(x/1000 + 1.674)^6 + cosh(y/1000 + 0.7x/1000) + exp(z/1000) - z/1000")
    assert not land.known.floors
    np.testing.assert_allclose(land.minima, [(-1674, 1171.8, 0)], atol=5)


def test_typed_himmelblau_has_its_four_minima():
    land = tw.formula("(x^2 + y - 11)^2 + (x + y^2 - 7)^2")
    np.testing.assert_allclose(sorted(land.minima), sorted(tw.himmelblau().minima), rtol=1e-13)
    assert land.summary.startswith("Found 4 minima, each with f = 0")


@pytest.mark.parametrize("window", [{}, USUAL, {"center": 0, "half_width": 2.8}])
def test_a_local_minimum_is_measured_against_the_lowest_minimum(window):
    land = tw.formula(STYBLINSKI_TANG, **window)
    run = tw.descend(land, tw.GradientDescent(0.01), (2, -2))
    assert run.status == "arrived"
    assert not land.known.is_lowest(run.minimum)
    gap = land.value(*run.minimum) - land.value(*land.known.low_points[-1])
    assert gap == pytest.approx(14.1367, abs=1e-4)


def saturation(model):
    """Make a sum of squares whose parameters differ by 10⁶, on 14 noisy points."""
    x = np.linspace(80, 760, 14)
    term = {"exponential": "b1(1 - exp(-b2*{}))", "power": "b1(1 - (1 + b2*{}/2)^(-2))"}[model]
    y = 300 * (1 - (np.exp(-4e-4 * x) if model == "exponential" else (1 + 2e-4 * x) ** -2))
    y += 0.08 * np.cos(5 * np.arange(14))
    return " + ".join(
        f"({term.format(round(a, 6))} - {b:.3f})^2" for a, b in zip(x, y, strict=True)
    )


@pytest.mark.parametrize("window", [{}, {"half_width": 600}])
@pytest.mark.parametrize("model", ["exponential", "power"])
def test_an_ill_scaled_fit_has_a_true_minimum(model, window):
    land = tw.formula(saturation(model), **window)
    run = tw.descend(land, tw.Newton(search="backtracking"), (301, 3.98e-4))
    assert run.status == "arrived"
    assert not run.shifted.any()
    assert run.minimum == pytest.approx((300, 4e-4), rel=0.02)
    assert run.end == pytest.approx(run.minimum, rel=1e-3)
    assert land.known.is_lowest(run.minimum)
    assert land.known.bowl_at(run.minimum)
    assert "falls without bound" not in land.summary


def test_a_search_that_fails_on_an_uphill_direction_ends_the_run():
    run = tw.descend(tw.himmelblau(), tw.Newton(shift=False, search="backtracking"), (0, 0))
    assert run.status == "stalled"
    assert run.steps <= 2


def test_a_line_fit_on_ones_own_data_runs_from_zero():
    x = np.arange(10.0)
    land = tw.line_fit(x, 50 + 3 * x + np.cos(x))
    assert not shows(land, (0, 0))
    assert tw.descend(land, tw.GradientDescent(0.03), (0, 0)).status == "arrived"
    assert tw.descend(land, tw.GradientDescent(0.1), (0, 0)).status == "left"


def test_the_quartic_exercise():
    land = tw.formula("x^4 - 3x^3 + 2")
    run = tw.descend(land, tw.GradientDescent(0.01), 6, stop="never", max_steps=70)
    assert run.end == pytest.approx((2.249964607,), abs=1e-9)
    assert tw.descend(land, tw.Newton(), 6).path[1] == pytest.approx([13 / 3])
    assert land.known.saddles == ((0,),)


def test_the_cosh_exercise():
    land = tw.formula("cosh(x/2)")
    run = tw.descend(land, tw.Newton(), 10, stop="never", max_steps=10)
    assert run.end == pytest.approx((0,), abs=1e-12)
    assert tw.descend(land, tw.Newton(), 10).minimum == (0,)


@pytest.mark.parametrize(("t", "x"), [(1, 0.3660254038), (10, 0.0477225575), (100, 0.0049752469)])
def test_the_barrier_exercise(t, x):
    land = tw.formula("t((x + 1)^2 + (y - 1)^2) - log(x)", constants={"t": t})
    run = tw.descend(land, tw.Newton(search="backtracking"), (1, 0))
    assert run.status == "arrived"
    assert run.minimum == pytest.approx((x, 1), abs=1e-10)
    assert land.minima == (run.minimum,)


class Generated:
    """A convex function with one known minimum, turned, shifted and rescaled."""

    def __init__(self, seed, n):
        rng = np.random.default_rng([seed, n])
        self.unit, height = 10.0 ** rng.integers(-1, 3), 10.0 ** rng.integers(-6, 7)
        self.minimum = self.unit * rng.uniform(-40, 40, n).round(2)
        self.start = self.minimum + self.unit * rng.uniform(0.5, 1, n)
        turn = np.linalg.qr(rng.normal(size=(n, n)))[0].round(2)
        offsets = [f"(x{i + 1} - ({m:.4f}))/{self.unit}" for i, m in enumerate(self.minimum)]
        rows = [" + ".join(f"({a})*{u}" for a, u in zip(row, offsets, strict=True)) for row in turn]
        shapes = rng.choice(["({0})^2/2", "sqrt(1 + ({0})^2)", "({0})^2/2 + ({0})^4/50"], n)
        total = " + ".join(shape.format(row) for shape, row in zip(shapes, rows, strict=True))
        self.text = f"{height:.6f}*({total} + ({rng.integers(-9, 9)}))"
        self.step = 0.3 * self.unit**2 / height


GENERATED = pytest.mark.parametrize(("seed", "n"), [(s, n) for n in (1, 2, 5) for s in range(4)])


@GENERATED
def test_arrival_is_true_and_does_not_depend_on_the_window(seed, n):
    case = Generated(seed, n)
    chosen, usual = tw.formula(case.text), tw.formula(case.text, **USUAL)
    assert shows(chosen, case.minimum)
    assert tw.descend(chosen, tw.GradientDescent(chosen.safe_step)).status == "arrived"
    for ball in tw.GradientDescent(case.step), tw.Newton(search="backtracking"):
        first, second = (tw.descend(land, ball, case.start) for land in (chosen, usual))
        assert first.status == second.status == "arrived"
        assert first.steps == second.steps
        for run in first, second:
            assert run.minimum == pytest.approx(case.minimum, abs=1e-9 * case.unit)
            distances = np.linalg.norm(run.path - case.minimum, axis=1)
            assert distances[-1] < 1e-3 <= distances[:-1].min()


def blind(text):
    """Make a landscape whose survey has missed every minimum."""
    land = tw.formula(text, **USUAL)
    land.minima = land.known.beyond = ()
    return land


@GENERATED
def test_a_missed_minimum_changes_no_verdict_of_a_run_or_a_sweep(seed, n):
    case = Generated(seed, n)
    steps = case.step * np.array([0.01, 0.3, 1, 3, 30, 1e4])
    seen, options = tw.formula(case.text, **USUAL), {"start": case.start, "max_steps": 300}
    cells = tw.sweep(blind(case.text), tw.GradientDescent, lr=steps, **options)
    land = blind(case.text)
    for step, status, count in zip(steps, cells.status, cells.steps, strict=True):
        for run in (tw.descend(on, tw.GradientDescent(step), **options) for on in (seen, land)):
            assert (run.status, run.steps) == (status, count)
    assert list(cells.status[:3]) == ["stopped", "arrived", "arrived"]
    assert cells.status[-1] == "left"


def test_a_ball_that_passes_through_a_missed_minimum_has_arrived_there():
    text = "sqrt(|x - 1|) + 10relu(x - 1.0001)"
    ball = tw.GradientDescent(1.9999)
    for land in tw.formula(text), blind(text):
        run = tw.descend(land, ball, 0)
        assert (run.status, run.steps, run.minimum) == ("arrived", 1, (1,))


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("x^3", 0.1), ("-x", 1), ("x^2 - y^2", 0.1), ("x + 2y", 0.1), ("x^2 + y^2 - z", 0.1),
        ("x^3 - 3x + y^2", 0.1), ("(x-30)^2 + (y-40)^2", 1.01), ("x^4 + y^4 + z^4", 1),
    ],
)  # fmt: skip
def test_an_unstable_or_endlessly_falling_ball_leaves_where_it_crosses_the_fence(text, step):
    land = tw.formula(text)
    run = tw.descend(land, tw.GradientDescent(step), -2)
    reach = np.abs(run.path - land.center).max(axis=1)
    assert (run.status, run.minimum) == ("left", None)
    assert reach[:-1].max() <= land.known.fence < reach[-1]
    cell = tw.sweep(land, tw.GradientDescent, lr=[step], start=-2)
    assert (cell.status[0], cell.steps[0]) == ("left", run.steps)


@pytest.mark.parametrize("text", ["exp(x)", "tanh(x) + y^2", "1 + exp(-x) + y^2", "1/(1 + x^2)"])
def test_a_tail_that_levels_out_is_no_minimum(text):
    land = tw.formula(text)
    assert (land.minima, land.known.beyond, land.known.floors, land.half_width) == ((), (), (), 2.5)
    for ball in tw.Newton(), tw.GradientDescent(0.3):
        assert tw.descend(land, ball, 1, max_steps=1500).status != "arrived"


@pytest.mark.parametrize("unit", [1e-9, 1e-6, 1e-3, 1, 1e3])
@pytest.mark.parametrize("n", [2, 4])
def test_definiteness_and_arrival_do_not_depend_on_a_variables_unit(unit, n):
    rest = "".join(f" + (x{i} - x1)^2" for i in range(3, n + 1))
    u, v = "(x1 - 2)", f"(x2/{unit:.9f} - 1)"
    land = tw.formula(f"{u}^2 + {u}*{v} + {v}^2 + {v}^4{rest}")
    minimum = np.array([2, unit, *[2] * (n - 2)])
    run = tw.descend(land, tw.Newton(), 3 * minimum)
    assert run.status == "arrived"
    assert not run.shifted.any()
    np.testing.assert_allclose(run.minimum, minimum, rtol=1e-10)
    assert run.end[1] == pytest.approx(unit, rel=0.01)
    assert is_bowl_shaped(land, minimum, land.half_width)
    assert land.known.examine(run.minimum).shape == "minimum"


def test_a_start_far_outside_the_window_simply_works():
    land = tw.formula("(x - 1)^2 + 3y^2")
    assert tw.descend(land, tw.GradientDescent(0.1), (1e6, -1e5)).status == "arrived"
    assert tw.descend(land, tw.Momentum(0.1, 0.9), (1e6, -1e5)).status == "arrived"
    assert tw.descend(land, tw.GradientDescent(1e-5), (1e6, -1e5)).status == "stopped"
    assert tw.descend(land, tw.GradientDescent(0.4), (1e6, -1e5)).status == "left"
