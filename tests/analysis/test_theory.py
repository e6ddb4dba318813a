import json
import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import thalweg as tw
from thalweg.analysis.comparison import Comparison
from thalweg.analysis.iterates import MOST_SHOWN, columns, left_out
from thalweg.analysis.theory.noise import ellipse95, inside95, loss_floor, stationary_covariance
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Stepper, iterates
from thalweg.optimizers.protocol import suggested
from thalweg.page.entry import begin
from thalweg.problems import edge_of_stability

LINEAR = [tw.GradientDescent, tw.Momentum, tw.Nesterov]
valleys = st.builds(tw.valley, st.floats(1, 300), st.floats(0, 180))
starts = st.tuples(st.floats(-2, 2), st.floats(-2, 2))


@st.composite
def settings(draw, shares):
    """A valley, and a linear method whose η is some share of its limit."""
    land, method = draw(valleys), draw(st.sampled_from(LINEAR))
    rest = () if method is tw.GradientDescent else (draw(st.floats(0, 0.97)),)
    return land, method(draw(shares) * tw.predict(land, method(1.0, *rest)).lr_limit, *rest)


def iteration_matrix(land, optimizer):
    """Read the map of (p, v) off the optimizer's own step."""
    state = optimizer.init(np.zeros(2))
    columns = []
    for unit in np.eye(4 if state else 2):
        p, after = optimizer.step(land, unit[:2], state._make([unit[2:]] if state else []), 1)
        columns.append(np.concatenate([p, *after]))
    return np.transpose(columns)


def ask(name, land, *balls, **conditions):
    scene = tw.Scene(land, balls, **conditions).to_data()
    *_, (text, buffers) = begin(f"theory.{name}", json.dumps({"scene": scene}))
    arrays = lambda item: np.frombuffer(buffers[item["$array"]]) if "$array" in item else item  # noqa: E731
    return json.loads(text, object_hook=arrays)["final"]


def table(reply):
    return {label: (theory, measured) for label, theory, measured in reply["rows"]}


@given(settings(st.floats(0.001, 2)))
def test_the_rate_is_the_iteration_matrixs_largest_eigenvalue(setup):
    prediction = tw.predict(*setup)
    radius = np.abs(np.linalg.eigvals(iteration_matrix(*setup))).max()
    assert prediction.rate == pytest.approx(
        radius, abs=1e-6
    )  # A double root keeps half its digits.
    if prediction.stability != "marginal":
        assert (prediction.stability == "stable") == (radius < 1)


@given(
    settings(st.floats(0.05, 0.995)),
    starts,
    st.sampled_from(["distance", "gradient", "loss"]),
    st.sampled_from([None, 0.03, 1e-8]),
)
def test_step_counts_match_the_runs(setup, start, stop, tolerance):
    prediction = tw.predict(*setup, start, stop=stop, tolerance=tolerance)
    # A start exactly on the tolerance is rounding's to decide.
    assume(all(abs(c) not in {0.03, 1e-3, 1e-6, 1e-8} for c in start))
    run = tw.descend(*setup, start, 10**6, stop=stop, tolerance=tolerance, fence=False)
    assert (prediction.steps, prediction.settled) == (run.steps, run.settled)


@pytest.mark.parametrize(
    ("optimizer", "stability", "steps", "settled"),
    [
        (tw.GradientDescent(0.019), "stable", 385, 385),
        (tw.GradientDescent(0.02), "marginal", None, None),
        (tw.GradientDescent(0.021), "unstable", None, None),
        (tw.Momentum(0.022, 0.1), "marginal", None, None),
        (tw.Momentum(0.022, 0.75), "stable", 38, 57),
        (tw.Momentum(4 / 121, 81 / 121), "stable", 52, 52),
        (tw.Nesterov(0.01, 9 / 11), "stable", 93, 93),
        (tw.Newton(), None, 1, 1),
    ],
    ids=str,
)
def test_reference_predictions(optimizer, stability, steps, settled):
    found = tw.predict(tw.valley(), optimizer)
    assert (found.stability, found.steps, found.settled) == (stability, steps, settled)
    assert found.exact


@pytest.mark.parametrize("power", [20, 30, 40])
def test_a_count_far_too_large_to_run(power):
    lr = 2.0**-power
    steps = tw.predict(tw.valley(angle=0), tw.GradientDescent(lr)).steps
    assert steps == math.ceil(math.log(1e-3 / 1.6) / math.log1p(-lr))


def test_a_very_narrow_valley_is_still_stable():
    assert tw.predict(tw.valley(1e11), tw.GradientDescent(1e-11)).stability == "stable"


@given(valleys, st.sampled_from(LINEAR), st.floats(0.8, 1.2), st.floats(0.8, 1.2))
def test_no_setting_beats_the_best(land, method, lr_share, beta_share):
    best = tw.predict(land, method(0.1) if method is tw.GradientDescent else method(0.1, 0)).best
    shares = {"lr": lr_share, "beta": beta_share}
    other = {name: min(value * shares[name], 0.999) for name, value in best.items()}
    assert tw.predict(land, method(**best)).rate <= tw.predict(land, method(**other)).rate + 1e-7


def test_the_limiting_direction():
    def limiting(optimizer):
        return [way.limiting for way in tw.predict(tw.valley(), optimizer).directions]

    assert limiting(tw.GradientDescent(0.019)) == [True, False]
    assert limiting(tw.GradientDescent(0.0199)) == [False, True]
    assert limiting(tw.GradientDescent(2 / 101)) == limiting(tw.Momentum(0.019, 0.8)) == [True] * 2


def test_near_picks_the_minimum_and_local_theory_counts_no_steps():
    land, optimizer = tw.himmelblau(), tw.GradientDescent(0.01)
    for minimum in land.minima:
        found = tw.predict(land, optimizer, near=minimum)
        assert found.lr_limit == pytest.approx(2 / land.curvatures(np.array(minimum)).greatest)
        assert (found.exact, found.steps) == (False, None)


class Altered(tw.GradientDescent):
    pass


@pytest.mark.parametrize(
    ("land", "optimizer", "words"),
    [
        (tw.valley(), tw.Adam(0.1), "no linear law"),
        (tw.valley(), tw.RMSprop(0.1), "no linear law"),
        (tw.valley(), Altered(0.01), "no formula"),
        (tw.valley(1e13), tw.Newton(), "10¹²"),
        (tw.rosenbrock(), tw.Newton(), "squares its error"),
        (edge_of_stability(), tw.GradientDescent(0.1), "isolated minimum"),
    ],
    ids=str,
)
def test_a_missing_theory_has_a_reason(land, optimizer, words):
    found = tw.predict(land, optimizer)
    assert (found.rate, found.stability, found.lr_limit, found.steps) == (None,) * 4
    assert words in found.reason


@given(settings(st.floats(0.01, 0.99)))
def test_the_covariance_solves_the_lyapunov_equation(setup):
    matrix = iteration_matrix(*setup)
    size = len(matrix)
    kick = setup[1].lr * 0.3 * np.tile(np.eye(2), (size // 2, 1))
    full = np.linalg.solve(np.eye(size**2) - np.kron(matrix, matrix), (kick @ kick.T).ravel())
    expected = full.reshape(size, size)[:2, :2]
    found = stationary_covariance(*setup, 0.3)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-7 * expected.max())


@pytest.mark.parametrize("optimizer", [tw.Momentum(0.1, 0.6), tw.Nesterov(0.1, 0.6)], ids=str)
def test_a_cloud_fills_its_ellipse_and_lies_at_its_floor(optimizer):
    land = tw.valley(10)
    stepper = Stepper(land, Scheduler(optimizer), np.zeros((2, 20_000)), Noise(0.5), own_draws=True)
    cloud = stepper.advance(60)[-1]
    covariance = stationary_covariance(land, optimizer, 0.5)
    outline, inverse = ellipse95(covariance).T, np.linalg.inv(covariance)
    edge, reach = ((points * (inverse @ points)).sum(axis=0) for points in (outline, cloud))
    assert np.sqrt(edge) == pytest.approx(2.448, abs=5e-4)
    assert np.array_equal(inside95(covariance, cloud.T), reach < edge[0])
    assert np.mean(reach < edge[0]) == pytest.approx(0.95, abs=0.005)
    assert land.height(np.array(cloud)).mean() == pytest.approx(
        loss_floor(land, optimizer, 0.5), rel=0.025
    )


@pytest.mark.parametrize("optimizer", [tw.GradientDescent(0.02), tw.Adam(0.1)], ids=str)
def test_no_cloud_without_stability(optimizer):
    assert stationary_covariance(tw.valley(), optimizer, 1) is None
    assert loss_floor(tw.valley(), optimizer, 1) is None


@given(settings(st.floats(0.01, 1.3)), starts)
def test_measured_rates_and_lines_agree_with_the_path(setup, start):
    run = tw.descend(*setup, start, max_steps=300, fence=False)
    comparison = Comparison(run)
    for way, measured in zip(comparison.theory.directions, comparison.measured, strict=True):
        assert measured is None or measured == pytest.approx(way.rate, abs=1e-3)
    if run.steps and comparison.theory.stability == "stable":
        assert np.all(run.distance <= comparison.lines()["distance"] * (1 + 1e-6) + 1e-13)


@pytest.mark.parametrize(
    ("optimizer", "rate"),
    [(tw.Momentum(4 / 121, 81 / 121), 9 / 11), (tw.Momentum(0.019, 0.8), math.sqrt(0.8))],
    ids=["double root", "ringing"],
)
def test_the_measured_rate_is_right_where_a_ratio_is_not(optimizer, rate):
    run = tw.descend(tw.valley(), optimizer)
    assert Comparison(run).measured == pytest.approx([rate, rate], abs=1e-5)
    assert abs(run.distance[-1] / run.distance[-2] - rate) > 0.01


def test_the_table_on_the_valley():
    reply = ask("compare", tw.valley(), tw.GradientDescent(0.019))
    assert (reply["scope"], reply["notes"], reply["floor"]) == ("exact", [], None)
    assert reply["best"] == {"lr": 2 / 101}
    assert table(reply) == {
        "stability": ("stable: η < 0.02", "shrinks"),
        "along the floor, limiting": ("0.981", "0.981"),
        "across the valley": ("0.9 (zigzags)", "0.9"),
        "rate per step": ("0.981", "0.981"),
        "steps": ("385", "385"),
    }
    path = iterates(tw.valley(), tw.GradientDescent(0.019), tw.valley().start, 385)
    np.testing.assert_allclose(reply["lines"]["height"], tw.valley().height(path.T), rtol=1e-10)


def test_a_short_run_measures_nothing():
    reply = ask("compare", tw.valley(), tw.GradientDescent(0.019), max_steps=2)
    assert table(reply)["rate per step"] == ("0.981", "–")


def test_local_theory_is_about_the_minimum_that_the_ball_reaches():
    land, optimizer = tw.himmelblau(), tw.GradientDescent(0.002)
    start = (0.0, -0.5)
    run = tw.descend(land, optimizer, start)
    assert land.known.nearest_minimum(run.end) != land.known.nearest_minimum(start)
    reply = ask("compare", land, optimizer, start=start)
    theory, measured = map(float, table(reply)["rate per step"])
    assert reply["scope"] == "local"
    assert theory == pytest.approx(tw.predict(land, optimizer, near=run.end).rate, abs=5e-4)
    assert measured == pytest.approx(theory, abs=2e-3)
    line = reply["lines"]["distance"]
    assert math.isnan(line[0])
    assert line[-10:] == pytest.approx(run.distance[-10:], rel=0.02)


@pytest.mark.parametrize(
    "ball",
    [
        tw.Ball(tw.GradientDescent(0.005), changes=[(50, {"lr": 0.019})]),
        tw.Ball(tw.GradientDescent(0.019), schedule=tw.Schedule("cosine", 5000)),
    ],
    ids=["change", "schedule"],
)
def test_changing_settings_get_no_count_and_no_early_line(ball):
    reply = ask("compare", tw.valley(), ball)
    assert table(reply)["steps"][0] == "–"
    assert any("settings change" in note for note in reply["notes"])
    assert reply["lines"] is None or np.isnan(reply["lines"]["distance"][:50]).all()


def test_only_gaussian_noise_has_a_floor():
    land, optimizer = tw.line_fit(), tw.GradientDescent(0.3)
    noisy, batched = (ask("compare", land, optimizer, noise=0.1, batch=b) for b in (None, 4))
    assert noisy["floor"] == loss_floor(land, optimizer, 0.1)
    assert float(table(noisy)["mean height"][1]) == pytest.approx(noisy["floor"], rel=0.2)
    assert (batched["floor"], batched["lines"], noisy["lines"]) == (None,) * 3
    assert "steps" not in table(noisy) | table(batched)


def test_the_sharpness_limit_follows_the_settings():
    land = edge_of_stability()
    ball = tw.Ball(tw.GradientDescent(0.2), changes=[(3, {"lr": 0.25})])
    reply = ask("sharpness", land, ball, max_steps=5)
    assert (reply["limit"].tolist(), reply["label"]) == ([10, 10, 10, 8, 8, 8], "2/η")
    assert reply["curvature"][0] == land.curvatures(np.array(land.start)).greatest
    assert ask("sharpness", land, tw.Momentum(0.1, 0.5), max_steps=1)["limit"].tolist() == [30, 30]
    assert ask("sharpness", land, tw.Adam(0.1), max_steps=5)["limit"] is None


@pytest.mark.parametrize(("method", "steps"), [(tw.GradientDescent, 3683), (tw.Momentum, 204)])
def test_the_best_settings_in_a_hundred_variables(method, steps):
    land = tw.bowl(100, 1000)
    ball = method(**tw.predict(land, method(**suggested(method, land))).best)
    run = tw.descend(land, ball)
    assert tw.predict(land, ball).steps == run.steps == steps
    rows = {label: cells for label, *cells in Comparison(run).rows()}
    assert rows["steps"] == [f"{steps:,}"] * 2
    assert rows["rate per step"][0] == rows["rate per step"][1]
    assert len(rows) <= 7
    if method is tw.GradientDescent:
        assert Comparison(run).lines()["distance"] == pytest.approx(run.distance, rel=1e-4)


@given(st.sampled_from([1, 3, 12]), st.sampled_from(LINEAR), st.floats(0.05, 0.99))
def test_counts_are_exact_in_any_number_of_variables(n, method, share):
    land, rest = tw.bowl(n, 30), () if method is tw.GradientDescent else (0.6,)
    ball = method(share * tw.predict(land, method(1.0, *rest)).lr_limit, *rest)
    run, found = tw.descend(land, ball, fence=False), tw.predict(land, ball)
    assert (found.steps, found.settled) == (run.steps, run.settled)


def test_one_variable_has_no_rows_for_directions():
    assert table(ask("compare", tw.parabola(), tw.GradientDescent(0.9))) == {
        "stability": ("stable: η < 1", "shrinks"),
        "rate per step": ("0.8 (zigzags)", "0.8"),
        "steps": ("35", "35"),
    }


@pytest.mark.parametrize("n", [1, 5])
def test_the_variance_under_noise_in_any_number_of_variables(n):
    land = tw.bowl(n, 10)
    curvatures = land.bowl.curvatures
    expected = np.diag(0.1 * 0.25 / (curvatures * (2 - 0.1 * curvatures)))
    assert stationary_covariance(land, tw.GradientDescent(0.1), 0.5) == pytest.approx(expected)


def test_a_table_on_a_screen_says_which_variables_it_lacks():
    few, many = (tw.descend(tw.bowl(n, 10), tw.Newton()) for n in (MOST_SHOWN, 100))
    assert list(columns(many, MOST_SHOWN)) == list(columns(few, MOST_SHOWN))
    assert columns(many)["x100"].tolist() == many.path[:, 99].tolist()
    assert (left_out(few), "of 100 variables" in left_out(many)) == ("", True)
