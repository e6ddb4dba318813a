"""Fits of typed models, against values that are worked out without the package."""

import numpy as np
import pytest
from scipy.optimize import curve_fit, minimize
from scipy.special import expit

import thalweg as tw
from thalweg.analysis.summaries import estimates
from thalweg.basics.words import cannot_tell, figure
from thalweg.checks.derivatives import central_differences
from thalweg.fitting.objective import Objective
from thalweg.problems import from_spec
from thalweg.problems.menu import stored_apart

GD, LM = tw.GradientDescent, tw.LevenbergMarquardt()
RANDOM = np.random.RandomState(3)
AREA, ROOMS = RANDOM.uniform(500, 3000, 40), RANDOM.randint(1, 6, 40).astype(float)
PRICE = 20 + 0.1 * AREA + 8 * ROOMS + RANDOM.normal(0, 5, 40)
HOUSES, HOUSE = {"area": AREA, "rooms": ROOMS, "price": PRICE}, "price = a + b area + c rooms"
DESIGN = np.column_stack([np.ones(40), AREA, ROOMS])
X = np.linspace(50, 800, 30)
CURVE = {"x": X, "y": 240 * (1 - np.exp(-0.002 * X)) + RANDOM.normal(0, 1, 30)}
SATURATION = "y = b1(1 - exp(-b2 x))"
EXAM, LOGISTIC = {"x": np.arange(1.0, 9), "y": [0, 1, 0, 1, 0, 1, 1, 1]}, "y = sigmoid(a + b x)"


def best(land):
    return list(land.parameters(land.minima[0]).values())


def many_rows(rows=3000):
    random = np.random.RandomState(0)
    x = random.uniform(0, 2, rows)
    return {"x": x, "y": 2 * np.exp(0.5 * x) + random.normal(0, 0.1, rows)}


@pytest.mark.parametrize("scaling", ["raw", "standardized"])
@pytest.mark.parametrize("ridge", [0, 0.3])
@pytest.mark.parametrize(
    ("model", "data", "loss", "by_hand"),
    [
        ("y = a + b x", EXAM, "half_mse", lambda a, b, x, y: np.mean((a + b * x - y) ** 2) / 2),
        ("y = a + b x", EXAM, "mse", lambda a, b, x, y: np.mean((a + b * x - y) ** 2)),
        ("y = a x^b", EXAM, "sse", lambda a, b, x, y: np.sum((a * x**b - y) ** 2)),
        (
            "log(y) = a x^b",
            many_rows(),
            "mse",
            lambda a, b, x, y: np.mean((a * x**b - np.log(y)) ** 2),
        ),
        (LOGISTIC, EXAM, "log", lambda a, b, x, y: -np.mean(np.log(abs(1 - y - expit(a + b * x))))),
    ],
)
def test_each_loss_and_its_derivatives(model, data, loss, by_hand, ridge, scaling):
    land = tw.fit(model, data, loss, ridge, scaling, penalize_intercept=True)
    points = np.array([[0.3, -0.2], [0.4, 0.1]])
    for p, value in zip(points.T, land.f(points), strict=True):
        wanted = by_hand(**land.parameters(p), x=data["x"], y=np.array(data["y"]))
        assert [land.f(p), value] == pytest.approx(2 * [wanted + ridge / 2 * p @ p], rel=1e-11)
        r, jacobian = land.linearized(p)
        assert jacobian.T @ r == pytest.approx(land.grad(p), rel=1e-9)
    assert land.grad(points) == pytest.approx(central_differences(land.f, points), rel=1e-6)
    assert land.hess(points) == pytest.approx(
        central_differences(land.grad, points), rel=1e-6, abs=1e-8
    )


@pytest.mark.parametrize("scaling", ["raw", "centered", "standardized"])
@pytest.mark.parametrize("method", [tw.GaussNewton(), LM, tw.Newton()], ids=repr)
def test_results_are_in_the_datas_own_units(scaling, method):
    land = tw.fit(HOUSE, HOUSES, scaling=scaling)
    solution, squares = np.linalg.lstsq(DESIGN, PRICE)[:2]
    run = tw.descend(land, method)
    assert run.status == "arrived"
    assert list(land.parameters(run.end).values()) == pytest.approx(solution, rel=1e-6)
    errors = np.sqrt(squares / 37 * np.linalg.inv(DESIGN.T @ DESIGN).diagonal())
    assert land.standard_errors(run.end) == pytest.approx(errors, rel=1e-8)
    standard = (DESIGN[:, 1:] - DESIGN[:, 1:].mean(axis=0)) / DESIGN[:, 1:].std(axis=0)
    assert land.kappas["raw"] == pytest.approx(np.linalg.cond(DESIGN) ** 2)
    assert land.kappas["standardized"] == pytest.approx(np.linalg.cond(standard) ** 2)
    assert land.kappas[scaling] == pytest.approx(land.bowl.big_l / land.bowl.mu)


def test_a_ridge_can_include_the_intercept():
    wanted = np.linalg.solve(DESIGN.T @ DESIGN / 40 + 0.5 * np.eye(3), DESIGN.T @ PRICE / 40)
    land = tw.fit(HOUSE, HOUSES, ridge=0.5, penalize_intercept=True)
    assert best(land) == pytest.approx(wanted, rel=1e-8)


@pytest.mark.parametrize("method", [LM, tw.GaussNewton()])
@pytest.mark.parametrize(
    ("model", "data", "function", "start"),
    [
        (SATURATION, CURVE, lambda x, a, b: a * (1 - np.exp(-b * x)), (500, 1e-3)),
        ("y = a exp(b x)", many_rows(), lambda x, a, b: a * np.exp(b * x), (1, 1)),
    ],
)
def test_a_curve_has_scipys_parameters_and_errors(method, model, data, function, start):
    land = tw.fit(model, data)
    wanted, covariance = curve_fit(function, data["x"], data["y"], start, xtol=1e-14, ftol=1e-14)
    run = tw.descend(land, method, start)
    assert run.status == "arrived"
    assert [run.end, best(land)] == [pytest.approx(wanted, rel=1e-6)] * 2
    assert land.standard_errors(run.end) == pytest.approx(covariance.diagonal() ** 0.5, rel=1e-4)


@pytest.mark.parametrize(
    ("model", "truth", "function"),
    [
        (
            "y = a exp(-((x - m)/s)^2)",
            (3, 451, 6),
            lambda x, a, m, s: a * np.exp(-(((x - m) / s) ** 2)),
        ),
        ("y = a/(1 + exp(b - c x))", (700, 45, 0.1), lambda x, a, b, c: a * expit(c * x - b)),
    ],
)
def test_the_landscapes_own_start_leads_to_the_best_fit(model, truth, function):
    x = np.linspace(400, 500, 60)
    land = tw.fit(model, {"x": x, "y": function(x, *truth)})
    assert np.abs(tw.descend(land, LM).end) == pytest.approx(truth, rel=1e-6)


def test_the_students_logistic_regression():
    land = tw.fit(LOGISTIC, EXAM, loss="log")
    run = tw.descend(land, GD(0.08), (1, 1), 2000, stop="never")
    assert run.end == pytest.approx((-1.814298402, 0.5594476003), abs=1e-9)
    assert best(land) == pytest.approx((-1.823041841, 0.5612679459), abs=1e-9)
    design = np.column_stack([np.ones(8), EXAM["x"]])
    chance = expit(design @ best(land))
    errors = np.linalg.inv(design.T * chance * (1 - chance) @ design).diagonal() ** 0.5
    assert land.standard_errors(land.minima[0]) == pytest.approx(errors)
    assert tw.descend(land, LM, (50, -80)).status == "arrived"
    assert land.f(np.array([0, -1e4])) == pytest.approx(1e4 * (2 + 4 + 6 + 7 + 8) / 8)


@pytest.mark.parametrize(("loss", "factor"), [("half_mse", 1 / 40), ("mse", 2 / 40), ("sse", 2)])
def test_a_courses_own_numbers(loss, factor):
    line, lr = tw.line_fit(ROOMS, PRICE, loss=loss), 0.001 / factor
    for land in line, tw.fit("price = a + b rooms", HOUSES, loss):
        p, design = np.zeros(2), DESIGN[:, ::2]
        for _ in range(50):
            p -= lr * factor * design.T @ (design @ p - PRICE)
        run = tw.descend(land, GD(lr), 0, 50, stop="never")
        assert run.end == pytest.approx(p, rel=1e-11)
        assert run.loss[-1] == pytest.approx(factor / 2 * np.sum((design @ p - PRICE) ** 2))
        rows = np.array([3, 3, 17])
        some = factor * 40 / 3 * design[rows].T @ (design[rows] @ p - PRICE[rows])
        assert land.batch_grad(p, rows) == pytest.approx(some)
        assert tw.descend(land, tw.GaussNewton()).steps == 1
        assert tw.descend(land, LM).minimum == pytest.approx(np.linalg.lstsq(design, PRICE)[0])


def test_held_out_rows_take_no_part_in_training():
    land = tw.fit(HOUSE, HOUSES, held_out=0.25, scaling="standardized")
    used, aside = land.table.training, land.table.held_out
    assert (sorted([*used, *aside]), len(aside)) == (list(range(40)), 10)
    solution = np.linalg.lstsq(DESIGN[used], PRICE[used])[0]
    assert best(land) == pytest.approx(solution)
    wanted = np.mean((DESIGN[aside] @ solution - PRICE[aside]) ** 2) / 2
    assert land.held_out.f(np.array(land.minima[0])) == pytest.approx(wanted)


@pytest.mark.parametrize("ball", [GD(0.02), tw.Momentum(0.03, 0.8)], ids=repr)
def test_theory_counts_steps_by_the_relative_tolerance(ball):
    land = tw.fit("price = a + b rooms", HOUSES | {"price": 1000 * PRICE})
    run, theory = tw.descend(land, ball), tw.predict(land, ball)
    assert (theory.steps, theory.settled) == (run.steps, run.settled)
    assert run.end == pytest.approx(run.minimum, rel=1e-7)
    assert run.distance[-1] > 1e-5
    assert tw.predict(land, ball, tolerance=1).steps == tw.descend(land, ball, tolerance=1).steps
    other = tw.descend(land, tw.SteepestDescent())
    assert "10⁻⁷" not in other.explanation


def test_a_small_slope_beside_a_large_intercept_gets_its_digits():
    land = tw.fit("price = a + b rooms", HOUSES | {"price": PRICE + 1e7}, scaling="standardized")
    slope = land.parameters(tw.descend(land, GD(0.3), np.add(land.center, (0, 9))).end)["b"]
    assert slope == pytest.approx(np.polyfit(ROOMS, PRICE, 1)[0], rel=1e-6)


def test_a_sweeps_cell_is_the_single_run():
    land, rates = tw.fit(LOGISTIC, EXAM, "log", scaling="standardized"), [1.0, 4.0]
    steps = [tw.descend(land, GD(lr)).steps for lr in rates]
    assert tw.sweep(land, GD, lr=rates).steps.tolist() == steps


def test_scaling_is_advised_where_it_is_the_cure():
    raw = tw.fit(HOUSE, HOUSES)
    run = tw.descend(raw, GD(raw.safe_step), max_steps=300)
    now, standardized = (figure(raw.kappas[scaling]) for scaling in ("raw", "standardized"))
    advice = f"κ is {now}, and would be {standardized} if they were standardized"
    assert advice in run.explanation
    scaled = tw.fit(HOUSE, HOUSES, scaling="standardized")
    assert tw.descend(scaled, GD(scaled.safe_step), max_steps=300).status == "arrived"
    assert tw.descend(scaled, GD(1e-4), max_steps=300).diagnosis == "slow"


@pytest.mark.parametrize(
    ("model", "data", "partly"),
    [
        (LOGISTIC, {"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, False),
        (LOGISTIC, {"x": [1, 2, 3, 3, 4, 5], "y": [0, 0, 0, 1, 1, 1]}, True),
        ("y = sigmoid(a + b x + c z)", EXAM | {"z": [0, 0, 0, 1, 0, 0, 1, 0]}, True),
        ("y = 1/(1 + e^(-a - b x))", {"x": [1e6, 2e6, 2.001e6, 9e6], "y": [1, 1, 0, 0]}, False),
    ],
)
@pytest.mark.parametrize("loss", ["log", "mse"])
def test_separable_labels_have_no_minimum(model, data, partly, loss):
    land = tw.fit(model, data, loss)
    assert (land.known.separable, land.minima, land.known.floors) == (True, (), ())
    assert ("partly separable" in land.summary) == partly
    for ball in GD(land.safe_step), LM, tw.Newton():
        run = tw.descend(land, ball, max_steps=120)
        assert (run.diagnosis, "separable" in run.sentence) == ("separable", True)
        assert np.isnan(land.standard_errors(run.end)).all()
    assert tw.fit(model, data, loss, ridge=0.1, scaling="standardized").minima


def test_labels_that_barely_overlap_have_a_minimum():
    x, y = np.array([-90, -50, -0.1, 0.1, 40, 80]), np.array([0, 0, 1, 0, 1, 1])
    land = tw.fit(LOGISTIC, {"x": x, "y": y}, "log")
    found = minimize(lambda p: np.logaddexp(0, (1 - 2 * y) * (p[0] + p[1] * x)).mean(), (0, 0))
    assert (land.known.separable, land.lowest) == (False, pytest.approx(found.fun))


@pytest.mark.parametrize(
    ("model", "data", "names"),
    [
        ("price = a + b rooms + c beds", HOUSES | {"beds": 2 * ROOMS}, ("b", "c")),
        ("price = a b rooms + c", HOUSES, ("a", "b")),
        ("price = a + b rooms + c pool", HOUSES | {"pool": 0 * ROOMS}, ("c",)),
        ("y = a + b x + c x^2", {"x": [1, 2], "y": [3, 1]}, ("a", "b", "c")),
    ],
)
def test_parameters_that_the_data_leave_open_are_named(model, data, names):
    land = tw.fit(model, data)
    assert (land.known.undetermined, land.minima) == (names, ())
    assert "no standard error" in land.summary
    assert ("2 rows cannot determine 3" in land.summary) == (land.rows == 2)
    for ball in LM, tw.GaussNewton(), tw.BFGS():
        run = tw.descend(land, ball, max_steps=500)
        assert run.diagnosis == "many_minima"
        assert cannot_tell(names) in run.explanation
        assert run.sentence.startswith("at one of many best fits")
        assert np.isnan(land.standard_errors(run.end)).tolist() == [n in names for n in land.names]


def test_a_perfect_fit():
    land = tw.fit("y = a + b x + c x^2", {"x": [1, 2, 3, 4], "y": [2, 8, 18, 32]})
    run = tw.descend(land, LM)
    assert "exactly" in land.summary
    assert run.sentence.endswith("a perfect fit")
    assert run.end == pytest.approx((0, 0, 2), abs=1e-8)
    assert not tw.fit().perfect


def test_an_undefined_start_names_the_row_and_keeps_the_scene():
    data = {"x": [None, 5, 2, 7, 9], "y": [1, 2, 1, 2.4, 2.8]}
    land = tw.fit("y = a sqrt(x - b)", data)
    assert "1 row with a missing value is left out" in land.summary
    [run] = tw.Scene.from_link(tw.Scene(land, [LM], (1, 3)).link()).run()
    assert (run.status, run.steps, run.diagnosis) == ("undefined", 0, "undefined")
    assert all("row 3, where x = 2" in text for text in (run.sentence, run.explanation))


@pytest.mark.parametrize(
    ("model", "loss", "message"),
    [
        ("y = a + b log(x - 2)", "mse", "row 1, where x = 1"),
        ("log(y) = a + b x", "mse", "left side .* row 1, where y = 0"),
        ("x = sigmoid(a + b y)", "log", "two classes, and these are 1, 2, 3, 4 and 4 more"),
        ("y = a + b x", "log", "needs a sigmoid"),
        ("z = a + b x", "mse", "“z” is no column"),
        ("y = 2x", "mse", "nothing to fit"),
        ("a + b x", "mse", "is an equation"),
    ],
)
def test_refusals_name_the_cause(model, loss, message):
    with pytest.raises(tw.InputError, match=message):
        tw.fit(model, EXAM, loss)


@pytest.mark.parametrize(
    ("model", "names"),
    [
        ("Price = a + b*Floor_Area", "a b"),
        ("price=m x+c", "c m"),
        ("price = mx + b", "b m"),
        ("price = ax^2 + bx + c", "a b c"),
        ("price = β0 + β1 x", "β0 β1"),
        ("price = w0 + w1*x + w2*x**2", "w0 w1 w2"),
        ("price = theta0 + theta1 X", "theta0 theta1"),
        ("price = slope * x + intercept", "intercept slope"),
        ("price = A e^(-k x)", "A k"),
        ("price = Vmax x/(Km + x)", "Km Vmax"),
        ("price ~ a x + b pirce", "a b pirce"),
        ("price = a x + b floor_aera", "a b floor_aera"),
    ],
)
def test_models_as_people_type_them(model, names):
    land = tw.fit(model, {"Floor area (m²)": AREA, "x": ROOMS, "price": PRICE})
    assert land.names == tuple(names.split())


T = np.arange(1.0, 9)


@pytest.mark.parametrize(
    ("model", "data", "truth"),
    [
        ("N(t) = N0 exp(-k t)", {"t": T, "N": 100 * np.exp(-0.3 * T)}, {"k": 0.3, "N0": 100}),
        ("y = Emax x/(EC50 + x)", {"x": T, "y": 5 * T / (2 + T)}, {"EC50": 2, "Emax": 5}),
        ("k = A exp(-Ea/T)", {"T": T, "k": 3 * np.exp(-2 / T)}, {"A": 3, "Ea": 2}),
        ("y = E x + b", {"x": T, "y": 1 + 2 * T}, {"b": 1, "E": 2}),
        ("y = d + ex^2", {"x": T, "y": 1 + 2 * T**2}, {"d": 1, "e": 2}),
        ("y = a e^(-bx) + e", {"x": T, "y": 3 + 2 * np.exp(-T)}, {"a": 2, "b": 1, "e": 3}),
        *(
            (f"y = {decay}", {"x": T, "E": T % 3, "y": np.exp(-T / 4)}, {"k": 0.25})
            for decay in ("e^-(kx)", r"\mathrm{e}^{-kx}", "np.power(np.e, -k*x)", "(1/e)^(k x)")
        ),
        ("y = 1/(1 + (x/e)^b)", {"x": T, "y": 1 / (1 + (T / 3) ** 2)}, {"b": 2, "e": 3}),
        ("y = log(x) - log(e)", {"x": T, "y": np.log(T / 3)}, {"e": 3}),
        ("y = x/(ec50 + x)", {"x": T, "y": T / (2 + T)}, {"ec50": 2}),
        ("v = S/(Km + S)", {"[S] (mM)": T, "v (1/s)": T / (2 + T)}, {"Km": 2}),
        ("T = a t", {"T (K)": 2 * T, "t (s)": T}, {"a": 2}),
        ("y = a area_m2", {"Area m2": T, "y": 2 * T}, {"a": 2}),
        ("power = a log_income", {"log_income": T, "power": 2 * T}, {"a": 2}),
        ("wage = exp(a exp)", {"exp": T, "wage": np.exp(T / 4)}, {"a": 0.25}),
        ("가격 = a 温度 + b số", {"温度": T, "số": T**2, "가격": T + 2 * T**2}, {"a": 1, "b": 2}),
        ("y = a feature2", {f"feature {i}": T**i for i in range(4)} | {"y": 5 * T**2}, {"a": 5}),
        ("y = a q2", {"Q1 2020": T, "Q1 2021": T**2, "Q2 2020": T**3, "y": 5 * T**3}, {"a": 5}),
    ],
)
def test_names_mean_what_their_fields_mean_by_them(model, data, truth):
    land = tw.fit(model, data)
    assert land.parameters(land.minima[0]) == pytest.approx(truth)


@pytest.mark.parametrize("y", [[0, 0, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1], [1, 1, 1, 2, 1, 2, 2, 2]])
def test_a_sigmoid_that_steepens_for_ever_has_no_best_fit(y):
    land = tw.fit(LOGISTIC, {"x": np.arange(1.0, len(y) + 1), "y": y}, "half_mse")
    assert (land.minima, land.known.floors) == ((), ())
    run = tw.descend(land, LM)
    assert (run.minimum, run.diagnosis) == (None, "plateau")


def test_standard_errors_belong_to_a_best_fit_without_a_ridge():
    def errors(land, ball, **limits):
        return [error for _, error in estimates(tw.descend(land, ball, **limits)).values()]

    land = tw.fit(HOUSE, HOUSES)
    right = land.standard_errors(land.minima[0])
    assert errors(land, LM, stop="never", max_steps=9) == pytest.approx(right)
    assert np.isnan(errors(land, GD(land.safe_step), max_steps=100)).all()
    shrunk = tw.fit(HOUSE, HOUSES, ridge=1)
    assert np.isnan(errors(shrunk, LM)).all()
    assert "no standard errors" in shrunk.summary


def test_numbers_as_text_are_not_taken_for_two_classes():
    land = tw.fit("y = a x", {"x": ["2", "", "4", "n/a"], "y": [1, 5, 2, 5]})
    assert best(land) == pytest.approx([0.5])


def test_a_scene_keeps_gaps_words_and_names_and_no_other_column(tmp_path):
    data = {
        "Study time (h)": np.arange(9.0),
        "Study time (min)": [*EXAM["x"], None],
        "Passed?": [*("Yes" if label else "no" for label in EXAM["y"]), "yes"],
        "secret": np.arange(9.0),
    }
    land = tw.fit("passed = sigmoid(a + b study_b)", data, "log")
    assert best(land) == pytest.approx((-1.823041841, 0.5612679459))
    scene = tw.Scene(land, [LM])
    scene.save(tmp_path / "scene.json")
    for again in tw.Scene.from_link(scene.link()), tw.Scene.load(tmp_path / "scene.json"):
        assert (again, again.landscape.summary) == (scene, land.summary)
        assert again.landscape.minima == land.minima
        assert again.landscape.table.labels["passed"].unit == "0 = no, 1 = Yes"
    assert "secret" not in str(scene.to_data())
    assert repr(land) == "fit('passed = sigmoid(a + b study_b)', <8 rows>, loss='log')"


def test_more_rows_than_a_link_holds_go_in_a_file(tmp_path):
    data = many_rows()
    data["x"][7] = np.nan
    scene = tw.Scene(land := tw.fit("y = a + b x", data), [LM])
    scene.save(tmp_path / "scene.json")
    assert tw.Scene.load(tmp_path / "scene.json").landscape.minima == land.minima
    assert from_spec(stored_apart(land.spec)[0]).minima == land.minima
    large = tw.Scene(tw.fit("y = a + b x", many_rows(20_000)), [LM])
    large.save(tmp_path / "scene.json")
    assert tw.Scene.load(tmp_path / "scene.json") == large
    with pytest.raises(tw.InputError, match="link"):
        large.link()


def test_a_large_fit_evaluates_each_point_once(monkeypatch):
    land, passes, run_tape = tw.fit("y = a exp(b x)", many_rows()), [], Objective._run
    assert land.minima

    def counting(objective, tape, p):
        passes.append(p[0].size * objective.y.size / land.rows)
        return run_tape(objective, tape, p)

    monkeypatch.setattr(Objective, "_run", counting)
    run = tw.descend(land, GD(0.001), max_steps=400)
    assert run.loss.size == run.slope.size == 401
    assert 400 <= sum(passes) < 450
    passes.clear()
    assert tw.descend(land, LM).settled < 15
    assert sum(passes) < 50
    passes.clear()
    assert tw.descend(land, GD(0.001), max_steps=400, batch=3).diagnosis == "out_of_steps"
    assert sum(passes) < 50


@pytest.mark.parametrize("seed", range(6))
def test_the_proposed_start_does_not_lead_across_a_pole(seed):
    random = np.random.default_rng(seed)
    t = random.uniform(0, 9, 20)
    land = tw.fit("y = v t/(k + t)", {"t": t, "y": 4 * t / (1.5 + t) + random.normal(0, 0.1, 20)})
    assert tw.descend(land, tw.LevenbergMarquardt()).end == pytest.approx((1.5, 4), abs=0.4)
