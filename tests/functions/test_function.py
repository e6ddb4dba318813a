"""A Python function as a problem: its derivatives, its shapes, and what goes wrong in it."""

import functools
import math
import time

import numpy as np
import pytest
from scipy.optimize import minimize, rosen, rosen_der

import thalweg as tw

A = np.array([[2.0, -1, 0], [0.5, 3, 1]])
P = np.array([0.7, -1.3, 0.4])


def looped(x):
    total = 0
    for i, value in enumerate(x):
        total += (i + 1) * value**2
    return total


def assigned(x):
    out = np.zeros(3)
    out[:] = x**2
    return out.sum()


def in_place(x):
    x -= 1
    x[0] *= 2
    return x @ x


def branching(x):
    return x[0] ** 2 if x[1] > 0 else x[0] ** 3


# fmt: off
STYLES = [
    (lambda x: np.sum((x[1:] - x[:-1]) ** 2),
     2 * np.array([P[0] - P[1], 2 * P[1] - P[0] - P[2], P[2] - P[1]])),
    (lambda x: x @ A.T @ A @ x, 2 * A.T @ A @ P),
    (lambda x: np.dot(x, x), 2 * P),
    (np.linalg.norm, P / np.linalg.norm(P)),
    (lambda x: np.sum(np.where(x > 0, x**2, -x)), np.where(P > 0, 2 * P, -1)),
    (looped, 2 * P * [1, 2, 3]),
    (branching, [3 * P[0] ** 2, 0, 0]),
    (lambda x: np.sum(np.array([x[0] * x[1], x[2]]) ** 2),
     [2 * P[0] * P[1] ** 2, 2 * P[1] * P[0] ** 2, 2 * P[2]]),
    (lambda x: np.sum(x.reshape(3, 1) * x), 2 * P.sum() * np.ones(3)),
    (lambda x: np.mean(np.log1p(np.exp(-x))), -1 / (1 + np.exp(P)) / 3),
    (lambda x: np.max(np.abs(x)), [0, -1, 0]),
    (lambda x: sum(v * v for v in x), 2 * P),
    (np.prod, P.prod() / P),
    (lambda x: np.maximum(0, 1 - x).sum(), [-1, -1, -1]),
    (lambda x: math.exp(x[0]) + x[1], [math.exp(P[0]), 1, 0]),
    (assigned, 2 * P),
    (lambda x: np.sum(np.asarray(x, dtype=float) ** 3), 3 * P**2),
    (lambda x: float(x @ x), 2 * P),
    (lambda x: np.sum(np.clip(x, -1, 1) ** 2), 2 * P * [1, 0, 1]),
    (lambda x: np.linalg.det(np.diag(x)), P.prod() / P),
    (in_place, 2 * (P - 1) * [4, 1, 1]),
]
# fmt: on


@pytest.mark.parametrize(("f", "gradient"), STYLES)
def test_every_style_gets_the_right_gradient(f, gradient):
    p = P.copy()
    assert tw.function(f, np.ones(3)).grad(p) == pytest.approx(gradient, rel=1e-8, abs=1e-9)
    assert np.array_equal(p, P)


def test_a_run_says_how_it_was_differentiated_and_counts_the_cost():
    def helper(value, center=2):
        return math.exp(value - center) - value

    def f(x):
        total = 0
        for value in x:
            total += helper(value)
        return total

    run = tw.descend(f, tw.GradientDescent(0.5), [0, 1, 3])
    assert run.minimum == pytest.approx((2, 2, 2))
    assert (run.derivatives, run.evaluations) == (
        "central differences",
        (run.steps, 0, 6 * run.steps, 0),
    )
    traced = tw.descend(looped, tw.GradientDescent(0.2), [0, 1, 3])
    assert (traced.derivatives, traced.evaluations.values) == ("autograd", 0)


def test_an_analytic_center_by_newton_with_backtracking():
    rows = np.random.RandomState(0).randn(200, 100)
    land = tw.function(
        lambda x: -np.sum(np.log(1 - rows @ x)) - np.sum(np.log(1 - x**2)), np.zeros(100)
    )
    run = tw.descend(land, tw.Newton(search="backtracking"), stop="gradient", tolerance=1e-6)
    assert (run.steps, run.final_value) == (8, pytest.approx(-127.828264024, abs=1e-9))


def test_an_epidemic_is_fitted_through_its_simulation():
    def misfit(rates):
        a, b = map(float, rates)
        healthy, ill, total = 762, 1, 0
        for seen in 3, 8, 26, 76, 225, 298, 258, 233, 189, 128, 68, 29, 14, 4:
            for _ in range(10):
                new = a * healthy * ill / 763
                healthy, ill = healthy - 0.1 * new, ill + 0.1 * (new - b * ill)
            total += (ill - seen) ** 2
        return total

    run = tw.descend(misfit, tw.BFGS(), (1.5, 0.4))
    assert run.minimum == pytest.approx((1.723724, 0.452397), abs=5e-7)
    assert run.final_value == pytest.approx(3814.9976, abs=5e-5)


def test_a_matrix_factorization_has_many_minima():
    random = np.random.RandomState(2)
    matrix, start = random.randn(12, 9), {"U": random.randn(12, 2), "V": random.randn(2, 9)}
    land = tw.function(lambda w: np.sum((w["U"] @ w["V"] - matrix) ** 2), start)
    run = tw.descend(land, tw.LBFGS())
    assert (run.diagnosis, run.final_value) == ("many_minima", pytest.approx(53.502798, abs=5e-7))
    found = land.unflatten(run.end)
    assert np.sum((found["U"] @ found["V"] - matrix) ** 2) == run.final_value


@pytest.mark.parametrize(
    ("f", "start", "names"),
    [
        (lambda x: (x - 1) ** 2, 3, ("x",)),
        (lambda x: np.sum((x - 1) ** 2), [3, 4], ("x1", "x2")),
        (lambda x: np.sum((x[:, 0] - 1) ** 2), [[3], [4]], ("x1_1", "x2_1")),
        (
            lambda w: np.sum((w[0] - 1) ** 2) + (w[1] - 1) ** 2,
            [np.zeros(2), 5],
            ("x1_1", "x1_2", "x2"),
        ),
        (lambda w: (w["b"] - 1) ** 2 + (w["w"][0] - 1) ** 2, {"b": 0, "w": [2]}, ("b", "w1")),
        (lambda u, v: (u - 1) ** 2 + (v - u) ** 2, (0, 4), ("u", "v")),
    ],
)
def test_f_gets_the_shape_of_the_start(f, start, names):
    land = tw.function(f, start)
    assert land.names == names
    assert tw.descend(land, tw.BFGS(), start).minimum == pytest.approx([1] * len(names))
    assert land.position("p", land.unflatten(land.start)) == land.start


@pytest.mark.parametrize("n", [1, 2, 7, 5000])
@pytest.mark.parametrize("slip", [2, -1, 0, np.nan])
def test_a_wrong_gradient_is_refused_by_its_entry(n, slip):
    wrong = n * 2 // 3

    def grad(x):
        g = 2 * (x - 1)
        g[wrong] *= slip
        return g

    with pytest.raises(tw.InputError, match=f"entry for x{wrong + 1}:"):
        tw.function(lambda x: np.sum((x - 1) ** 2), np.ones(n), grad)


@pytest.mark.parametrize(
    ("f", "grad", "start"),
    [
        (lambda x: 1e12 + x @ x, lambda x: 2 * x, [1, 2]),
        (lambda x: np.sum(np.abs(x)), np.sign, [0, 0]),
        (lambda x: np.sum(np.exp(1e6 * x)), lambda x: 1e6 * np.exp(1e6 * x), [1e-6, 2e-6]),
        (lambda x: np.sum(x.astype("f4") ** 2), lambda x: 2 * x, [1, 2, 3]),
        (lambda x: -np.sum(np.log(x)), lambda x: -1 / x, [1e-9, 5]),
        (rosen, rosen_der, np.zeros(300)),
    ],
)
def test_a_right_gradient_is_used(f, grad, start):
    land = tw.function(f, start, grad)
    assert land.derivatives == "your own gradient"
    assert np.array_equal(land.grad(np.array(land.start)), grad(np.array(land.start)))


def test_a_hessian_is_used_and_checked():
    land = tw.function(lambda x: x @ x, [1, 2], hess=lambda x: 2 * np.eye(2))
    assert tw.descend(land, tw.Newton()).end == (0, 0)
    with pytest.raises(tw.InputError, match="column for x2"):
        tw.function(lambda x: x @ x, [1, 2], hess=lambda x: np.diag([2, 3]))


@pytest.mark.parametrize(
    "f",
    [
        lambda x: x - np.log(x),
        lambda x: x - math.log(x),
        lambda x: x - np.log(x) if x > 0 else np.inf,
        lambda x: float(x) - 2 * float(x) ** 0.5,
    ],
)
def test_no_value_means_outside_the_domain(f):
    assert tw.descend(f, tw.Newton(search="backtracking"), 9).minimum == pytest.approx((1,))
    thrown = tw.descend(f, tw.GradientDescent(20), 9)
    assert (thrown.status, thrown.steps, thrown.diagnosis) == ("undefined", 1, "undefined")


@pytest.mark.parametrize("cosh", [np.cosh, math.cosh])
def test_an_overflow_is_not_called_a_hole_in_the_domain(cosh):
    assert tw.descend(lambda x: cosh(x[0]), tw.GradientDescent(3), [2]).sentence.startswith(
        "f has no finite value at"
    )


def out_of_range(x):
    return x[5]


@pytest.mark.parametrize(
    ("f", "start", "message"),
    [
        (out_of_range, [1, 2], f"Line {out_of_range.__code__.co_firstlineno + 1}: IndexError"),
        (lambda x: x**2, [1, 2], r"not an array of shape \(2,\)"),
        (lambda x: (x @ x, 2 * x), [1, 2], "a function of its own, grad"),
        (lambda x: None, 1, "returns nothing"),
        (lambda x: x + np.random.default_rng().random(), 1, "for the same position"),
        (np.log, -1, "no finite value at the start"),
        (lambda x, data: x @ data, [1, 2, 3], "functools.partial"),
        (lambda w, X, y: X @ w - y, [0, 0, 0], "functools.partial"),
        (np.sum, np.zeros(10_001), "1 to 10,000 variables"),
        (np.sum, "1, 2", "must be a number, an array"),
        (np.sum, [1, np.nan], "finite"),
        ("x^2", 1, "must be a function"),
    ],
)
def test_a_mistake_is_named(f, start, message):
    with pytest.raises(tw.InputError, match=message):
        tw.function(f, start)


def test_a_function_whose_data_have_changed_is_not_run_on_its_old_values():
    weights = np.array([1.0, 2.0])
    land = tw.function(lambda p: p @ p - 2 * weights @ p, [0, 0])  # It is 0 there for any weights.
    scene = tw.Scene(land, [tw.BFGS()])
    assert scene.run()[0].minimum == pytest.approx((1, 2))
    weights += 2
    for run in scene.run, lambda: tw.descend(land, tw.BFGS()):
        with pytest.raises(tw.InputError, match="data that it reads must have changed"):
            run()


def test_noise_or_a_missing_value_is_not_taken_for_changed_data():
    random = np.random.RandomState(0)
    noisy = tw.function(lambda p: (p[0] - 1) ** 2 + 1e-5 * p[0] * random.randn(), [0.0])
    assert tw.descend(noisy, tw.NelderMead(), max_steps=60).end == pytest.approx([1], abs=0.02)

    lonely = tw.function(lambda p: np.nan if p.any() else 1.0, [0.0])
    assert tw.Scene(lonely, [tw.NelderMead()]).start == (0,)


def test_differences_that_would_take_too_long_are_refused():
    def slow(x):
        time.sleep(0.001)
        return float(x @ x)

    with pytest.raises(tw.InputError, match="Give the gradient as a function, grad"):
        tw.descend(slow, tw.LBFGS(), np.ones(2000))


def test_ten_thousand_variables_stop_on_the_gradient():
    weights = np.linspace(1, 5, 10_000)
    run = tw.descend(lambda x: weights @ (x - 1) ** 2, tw.LBFGS(), np.zeros(10_000))
    assert (run.status, run.criteria.stop, run.criteria.max_steps) == ("arrived", "gradient", 600)
    assert np.abs(run.path[-1] - 1).max() < 1e-6


def test_a_function_can_be_swept():
    land = tw.function(functools.partial(np.dot, b=np.ones(2)), [1, 1])
    assert tw.sweep(land, tw.GradientDescent, lr=[1.0]).status.tolist() == ["left"]
    swept = tw.sweep(tw.function(looped, [1, 1]), tw.GradientDescent, lr=[0.2, 0.6])
    assert swept.status.tolist() == ["arrived", "left"]


SOURCE = """
import numpy as np
print("ran")

def f(w, ridge=0.5, power=2):
    return np.mean((w["slope"] * data["x"] - data["y"]) ** power) + ridge * w["slope"] ** 2

start = {"slope": 0}
"""


def test_a_scene_with_a_function_runs_nothing_until_it_is_trusted(capsys, tmp_path):
    land = tw.function_from_code(SOURCE, {"x": [1, 1], "y": [2, 4]}, {"ridge": 2})
    scene = tw.Scene(land, [tw.BFGS()])
    assert capsys.readouterr().out == "ran\n"
    scene.save(tmp_path / "scene.json")
    for opened in tw.Scene.from_link(scene.link()), tw.Scene.load(tmp_path / "scene.json"):
        assert (opened, opened.landscape.names) == (scene, ("slope",))
        assert tw.Scene.from_link(opened.link()) == scene
        with pytest.raises(tw.InputError, match="trust_code=True"):
            opened.run()
    assert capsys.readouterr().out == ""
    assert opened.run(trust_code=True)[0].minimum == pytest.approx((1,))


def test_a_scene_written_by_hand_runs_nothing_either(capsys):
    data = {
        "landscape": {"kind": "stored_function", "source": SOURCE},
        "balls": [{"method": "Adam"}],
    }
    with pytest.raises(tw.InputError, match="trust_code=True"):
        tw.Scene.from_data(data).run()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(x)\n  return x", "Line 1: SyntaxError"),
        ("def f(x):\n  return np.sum(x)\nstart = 1", "Line 2: Put import numpy as np"),
        ("def loss(x):\n  return x", "as f"),
        ("def f(x):\n  return x", "where to begin"),
    ],
)
def test_a_mistake_in_source_is_named(source, message):
    with pytest.raises(tw.InputError, match=message):
        tw.function_from_code(source)


@pytest.mark.parametrize("as_function", [False, True])
def test_a_recorded_run_gets_the_diagnosis_of_its_path(as_function):
    valley = tw.valley()
    path = tw.descend(valley, tw.GradientDescent(0.0205), max_steps=40).path
    run = tw.explain(valley.f if as_function else valley, path)
    assert np.array_equal(run.path, path)
    assert (run.diagnosis, run.evaluations, run.remedy) == ("too_large", None, None)
    assert (run.facts.factor, run.facts.limit) == pytest.approx((-1.05, 0.02), rel=1e-3)
    assert "−1.05" in run.explanation
    assert run.plot(kind="loss").lines


def test_scipys_callback_records_a_run_that_arrives():
    path = [np.array([-1.2, 1])]
    minimize(rosen, path[0], callback=lambda x: path.append(x.copy()))
    run = tw.explain(rosen, path, name="SciPy")
    assert (run.name, run.status, run.minimum) == ("SciPy", "arrived", pytest.approx((1, 1)))


def test_a_recorded_run_may_have_shapes_and_may_break_down():
    path = [{"w": np.array([1.0, 2]) * (-3.0) ** k} for k in range(5)] + [{"w": np.full(2, np.nan)}]
    run = tw.explain(lambda p: p["w"] @ p["w"], path)
    assert (run.diagnosis, run.facts.factor) == ("too_large", -3)
    with pytest.raises(tw.InputError, match="Position 1 of the path"):
        tw.explain(tw.valley(), [(1, 2), (1, 2, 3)])


def test_a_notebook_shows_a_scene_but_runs_no_untrusted_code(capsys):
    scene = tw.Scene(tw.function_from_code(SOURCE, {"x": [1], "y": [2]}), [tw.BFGS(), tw.Adam(0.1)])
    html = scene._repr_html_()
    assert all(part in html for part in ("1. BFGS", "2. Adam", "at a minimum", "<img"))
    capsys.readouterr()
    assert "trust_code=True" in tw.Scene.from_link(scene.link())._repr_html_()
    assert capsys.readouterr().out == ""


def test_differences_resolve_a_narrow_feature_far_from_zero():
    land = tw.function(lambda x: math.log(1 + (x - 2459000.5) ** 2), 2459000.0)
    p = np.array(land.start)
    assert land.grad(p)[0] == pytest.approx(-0.8, rel=1e-6)
    assert land.hess(p)[0, 0] == pytest.approx(0.96, rel=1e-4)


@pytest.mark.parametrize("start", [3.0, [3.0, 1.0], [3.0, 1.0, 1.0]])
def test_a_picture_is_blank_where_the_function_raises(start):
    def guarded(x):
        x = np.atleast_1d(x)
        if x[0] < 0.9:
            raise ValueError("too small")
        return np.sum((x - 1) ** 2)

    assert "<img" in tw.descend(guarded, tw.GradientDescent(0.3), start)._repr_html_()


def test_a_recorded_run_arrives_in_many_variables_and_on_its_own_scale():
    weights, path = np.linspace(1, 10, 101), [np.zeros(101)]

    def f(x):
        return np.sum(weights * (x - 1) ** 2)

    minimize(f, path[0], method="L-BFGS-B", callback=lambda x: path.append(x.copy()))
    assert tw.explain(f, path).status == "arrived"
    assert tw.explain(lambda x: (x * 1e4 - 5) ** 2, [1e-4, 0, -1e-4, -3e-4]).status != "arrived"
