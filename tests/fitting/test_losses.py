"""Penalties, Huber's loss, the hinge and constraints in fits, against scikit-learn and SciPy."""

import re

import numpy as np
import pytest
from scipy.optimize import least_squares, linprog, minimize
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge
from sklearn.svm import SVC

import thalweg as tw
from thalweg.engine.stepper import refusal
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import suggested

SHAPES = ("plain", "correlated", "duplicated", "wide", "sizes")
OUTLIER = {"x": np.arange(1.0, 9), "y": [2.1, 3.9, 6.2, 7.8, 10.1, 30, 14.2, 15.9]}


def linear_fit(x, y, **options):
    right = "b0" + "".join(f" + b{i} x{i}" for i in range(1, x.shape[1] + 1))
    right = f"sigmoid({right})" if options.get("loss") == "log" else right
    columns = {f"x{i}": values for i, values in enumerate(x.T, 1)}
    return tw.fit(f"y = {right}", columns | {"y": 1.0 * y}, **options)


def exercise():
    r = np.random.RandomState(1)
    x = r.randn(50, 8)
    y = 4 + x @ [3, 0, 0, -2, 0, 0, 0.5, 0] + 0.1 * r.randn(50)
    return x, y, (y > 4) ^ (np.arange(50) < 5)


def generated(shape, seed):
    r = np.random.RandomState(seed)
    x = r.randn(*((12, 25) if shape == "wide" else (60, 6)))
    if shape == "correlated":
        x = x[:, :1] + 0.05 * x
    if shape == "duplicated":
        x[:, 1] = x[:, 0]
    y = 1 + x[:, :4] @ [2, 0, -1, 0.5] + r.randn(len(x))
    if shape == "sizes":
        x = x * 10.0 ** np.array([4, -4, 0, 2, -2, 1])
    return x, y, y + r.randn(len(x)) > np.median(y)


def best(land):
    return np.array((*land.minima, *land.known.floors)[0])


def assert_agrees(land, theirs, digits=5):
    """No loss may be lower than ours, and a sole minimum must be the same."""
    theirs = np.hstack([np.ravel(part) for part in theirs])
    assert land.lowest == pytest.approx(land.objective.f(best(land)), rel=1e-12)
    assert land.f(theirs) == pytest.approx(land.objective.f(theirs), rel=1e-11, abs=1e-14)
    assert -1e-12 <= land.f(theirs) - land.lowest <= 10.0**-digits * (land.lowest + 1e-6)
    if land.minima:
        outputs = land.objective.outputs
        assert outputs(best(land)) == pytest.approx(outputs(theirs), abs=10.0 ** (2 - digits))


def test_the_lasso_of_the_exercises_has_five_exact_zeros():
    land = linear_fit(*exercise()[:2], l1=0.2)
    [p] = land.minima
    assert p == pytest.approx((4.117795, 2.800674, 0, 0, -1.798102, 0, 0, 0.285207, 0), abs=5e-7)
    assert (p.count(0), land.lowest) == (5, pytest.approx(1.044354647, abs=5e-10))
    assert "b2, b3, b5, b6 and b8 are exactly 0" in land.summary
    assert np.isnan(land.standard_errors(p)).all()
    assert land.slope(np.array(p)) < 1e-14


def test_proximal_methods_and_coordinate_descent_reach_the_zeros_and_subgradients_do_not():
    land = linear_fit(*exercise()[:2], l1=0.2)
    balls = [tw.ProximalGradient(0.4, accelerated=fast) for fast in (False, True)]
    balls += [tw.CoordinateDescent(), tw.GradientDescent(0.4)]
    *exact, plain = tw.Scene(land, balls, max_steps=500).run()
    for run in exact:
        assert (run.status, run.end.count(0)) == ("arrived", 5)
    assert (plain.status, plain.end.count(0)) == ("stopped", 0)
    assert plain.loss.min() > land.lowest + 1e-4


@pytest.mark.parametrize(
    ("loss", "options"),
    [
        ("half_mse", {"l1": 0.05, "subject_to": "b1 <= 0.2"}),
        ("huber", {"delta": 0.5, "subject_to": "b1 + b2 <= 0.2"}),
        ("log", {"l1": 0.05}),
        ("hinge", {"ridge": 0.1}),
    ],
)
def test_every_method_runs_or_is_refused_and_arrives_only_at_the_best_fit(loss, options):
    x, y, labels = generated("plain", 1)
    land = linear_fit(x[:, :2], labels if loss in {"log", "hinge"} else y, loss=loss, **options)
    stored = tw.Scene.from_link(tw.Scene(land, [tw.GradientDescent(0.1)]).link()).landscape
    assert (repr(stored), stored.lowest) == (repr(land), land.lowest)
    for method in METHODS.values():
        ball = method(**suggested(method, land))
        if reason := refusal(ball, land):
            with pytest.raises(tw.InputError, match=re.escape(reason)):
                tw.descend(land, ball)
            continue
        run = tw.descend(land, ball, max_steps=30)
        assert run.explanation
        assert np.all((run.loss >= land.lowest - 1e-12) | ~np.array(land.allows(run.path.T)))
        assert run.status != "arrived" or run.loss[-1] == pytest.approx(land.lowest, rel=1e-6)


def test_the_other_losses_of_the_exercises():
    x, y, labels = exercise()
    assert best(linear_fit(x, y, ridge=0.1))[:2] == pytest.approx((4.119926, 2.686247), abs=5e-7)
    logistic = linear_fit(x, labels, loss="log", ridge=0.01)
    assert best(logistic)[0] == pytest.approx(-0.187499, abs=5e-7)
    assert logistic.lowest == pytest.approx(0.433897123, abs=5e-10)
    assert linear_fit(x, labels, loss="hinge", ridge=0.1).lowest == pytest.approx(
        0.541475, abs=5e-7
    )
    [robust] = tw.fit("y = a + b x", OUTLIER, loss="huber").minima
    assert robust == pytest.approx((-0.008696, 2.042029), abs=5e-7)


@pytest.mark.parametrize("shape", SHAPES)
def test_lasso_ridge_and_both_agree_with_scikit_learn(shape):
    for seed, (l1, ridge) in enumerate([(0.3, 0), (0.02, 0), (0.1, 0.2), (0, 0.1), (1e6, 0)]):
        x, y, _ = generated(shape, seed)
        land = linear_fit(x, y, l1=l1, ridge=ridge)
        rival = ElasticNet(l1 + ridge, l1_ratio=l1 / (l1 + ridge), tol=1e-12, max_iter=10**6)
        rival = (rival if l1 else Ridge(len(y) * ridge, solver="svd")).fit(x, y)
        assert_agrees(land, [rival.intercept_, rival.coef_], 8)
        if shape == "duplicated" and 0 < l1 < 1 and not ridge:
            assert (land.minima, land.undetermined) == ((), ("b1", "b2"))
        else:
            assert np.array_equal(np.array(land.minima[0][1:]) == 0, rival.coef_ == 0)


@pytest.mark.parametrize("shape", SHAPES)
def test_penalized_logistic_regression_agrees_with_scikit_learn_and_scipy(shape):
    x, _, labels = generated(shape, 0)
    rival = LogisticRegression(C=1 / (0.05 * len(x)), solver="newton-cholesky", tol=1e-12)
    rival.fit(x, labels)
    assert_agrees(linear_fit(x, labels, loss="log", ridge=0.05), [rival.intercept_, rival.coef_])

    land, sizes = linear_fit(x, labels, loss="log", l1=0.02), np.append(1, x.std(axis=0))
    design = np.column_stack([np.ones(len(x)), x]) / sizes * (1 - 2 * labels)[:, None]
    design, prices = np.hstack([design, -design]), np.tile(land.l1 / sizes, 2)

    def split(q):
        pull = design.T @ (1 / (1 + np.exp(-design @ q))) / len(x)
        return np.logaddexp(0, design @ q).mean() + prices @ q, pull + prices

    options = {"ftol": 0, "gtol": 1e-12, "maxcor": 50}
    q = minimize(split, 0 * prices, jac=True, bounds=[(0, None)] * prices.size, options=options).x
    theirs = np.subtract(*np.split(q, 2)) / sizes
    assert_agrees(land, [theirs])
    assert shape == "duplicated" or np.array_equal(best(land) == 0, theirs == 0)


@pytest.mark.parametrize("shape", SHAPES)
def test_hubers_loss_agrees_with_scipy(shape):
    for seed, delta in enumerate([1, 0.3, 0.01]):
        x, y, _ = generated(shape, seed)
        y[::7] += 1000
        design = np.column_stack([np.ones(len(x)), x])
        land = linear_fit(x, y, loss="huber", delta=delta)
        exact = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15, "x_scale": "jac"}
        rival = least_squares(
            lambda p, d=design, y=y: d @ p - y,
            np.linalg.lstsq(design, land.predictions(best(land)) + 0.1 * delta * np.cos(y))[0],
            lambda p, d=design: d,
            loss="huber",
            f_scale=delta,
            **exact,
        )
        assert_agrees(land, [rival.x])
        assert bool(land.minima) == (shape not in {"wide", "duplicated"})


def hinge_by_linprog(x, labels, l1):
    rows, n = x.shape
    signed = (2 * labels - 1)[:, None] * np.column_stack([np.ones(rows), x])
    prices = np.concatenate([[0], np.full(n, l1)] * 2 + [np.full(rows, 1 / rows)])
    return linprog(prices, -np.hstack([signed, -signed, np.eye(rows)]), -np.ones(rows)).fun


@pytest.mark.parametrize("shape", SHAPES)
def test_the_hinge_agrees_with_scikit_learn_and_with_a_linear_program(shape):
    for seed, l1 in enumerate([0, 0.01, 0.2, 5]):
        x, _, labels = generated(shape, seed)
        for features in x, np.round(x):  # Whole numbers put many rows on the margin at once.
            land = linear_fit(features, labels, loss="hinge", l1=l1)
            assert land.lowest == pytest.approx(hinge_by_linprog(features, labels, l1), abs=1e-10)
            assert land.f(best(land)) == land.lowest
    x = x / x.std(axis=0) if shape == "sizes" else x  # LIBSVM would not finish.
    rival = SVC(C=1 / (0.1 * len(x)), kernel="linear", tol=1e-9).fit(x, labels)
    assert_agrees(linear_fit(x, labels, loss="hinge", ridge=0.1), [rival.intercept_, rival.coef_])


@pytest.mark.parametrize("signs", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
@pytest.mark.parametrize("l1", [0, 0.1])
def test_twins_in_an_l1_ball_are_undetermined_whatever_their_signs(signs, l1):
    u, s, noise = np.random.RandomState(0).randn(3, 40)
    table = {"u": u, "v": signs[0] * u, "s": s, "y": 3 * signs[1] * u + s + 0.1 * noise}
    land = tw.fit("y = a u + b v + c s", table, l1=l1, subject_to="|a| + |b| + |c| <= 2")
    assert land.undetermined == ("a", "b")


def test_a_corner_of_an_l1_ball_has_zeros_and_no_standard_errors():
    x, y, _ = exercise()
    land = linear_fit(x, y, subject_to="|b1| + ... + |b8| <= 0.5")
    assert best(land)[1:] == pytest.approx([0.5] + 7 * [0])
    assert np.isnan(land.standard_errors(best(land))).all()
    assert "boundary, so it has no standard errors. b2, b3," in land.summary
    assert "both ways, and there are none on b0." in refusal(tw.FrankWolfe, land)


def test_svrg_is_refused_on_the_hinge():
    x, _, labels = exercise()
    with pytest.raises(tw.InputError, match="kinks of the hinge"):
        tw.descend(linear_fit(x, labels, loss="hinge", l1=0.1), tw.SVRG(0.1), batch=5)


def test_a_best_fit_is_called_the_only_one_only_if_it_is():
    apart = {"x": [-2, -1, 1, 2], "y": [0, 0, 1, 1]}
    assert tw.fit("y = a + b x", apart, loss="hinge", ridge=0.1).minima == (
        pytest.approx((0, 1), abs=1e-15),
    )
    assert tw.fit("y = a + b x", apart, loss="hinge").undetermined == ("a", "b")
    assert tw.fit("y = a + b x", apart, loss="hinge", ridge=10).undetermined == ("a",)
    assert tw.fit("y = a", {"y": [0, 1, 10, 11]}, loss="huber").undetermined == ("a",)
    assert tw.fit("y = a", {"y": [0, 1, 10]}, loss="huber").minima == (pytest.approx((1,)),)


@pytest.mark.parametrize("loss", ["half_mse", "huber", "log", "hinge"])
@pytest.mark.parametrize(
    ("text", "l1", "holds"),
    [
        ("b1 + b2 = 0.5", 0, lambda p: [p[1] + p[2] - 0.5, 0.5 - p[1] - p[2]]),
        ("b1 <= b2, b2 >= -5", 0, lambda p: [p[2] - p[1], p[2] + 5]),
        ("b0^2 + b1^2 + b2^2 <= 0.25", 0.02, lambda p: [0.25 - p @ p]),
        ("|b1| + |b2| <= 0.3", 0, lambda p: 0.3 - p[1:] @ [[1, 1, -1, -1], [1, -1, 1, -1]]),
        ("0 <= b1 <= 0.2, b2 >= 0", 0.02, lambda p: [p[1], 0.2 - p[1], p[2]]),
    ],
)
def test_constrained_fits_are_as_low_as_scipys(loss, text, l1, holds):
    x, y, labels = generated("plain", 3)
    target = labels if loss in {"log", "hinge"} else y
    land = linear_fit(x[:, [0, 2]], target, loss=loss, l1=l1, ridge=0.01, subject_to=text)
    constraints, options = {"type": "ineq", "fun": holds}, {"ftol": 1e-13, "maxiter": 60}
    on = land.objective
    rival = minimize(on.f, np.full(3, 0.1), jac=on.grad, constraints=constraints, options=options)
    assert land.allows(best(land))
    assert -1e-12 <= land.f(land.projected(rival.x)) - land.lowest <= 1e-4


def test_scaling_keeps_a_linear_constraint_and_changes_what_l1_weighs():
    x, y, _ = generated("sizes", 0)
    raw, scaled = (
        linear_fit(x, y, subject_to="b0 + b3 >= 2", scaling=how) for how in ("raw", "standardized")
    )
    assert scaled.parameters(best(scaled)) == pytest.approx(raw.parameters(best(raw)))
    assert np.isnan(raw.standard_errors(best(raw))).all()
    assert "constraint’s boundary" in raw.summary
    slack, free = linear_fit(x, y, subject_to="b0 + b3 >= -9"), linear_fit(x, y)
    assert slack.standard_errors(best(slack)) == pytest.approx(free.standard_errors(best(free)))

    land = linear_fit(x, y, l1=0.3, scaling="standardized")
    rival = ElasticNet(0.3, l1_ratio=1, tol=1e-13).fit((x - x.mean(0)) / x.std(0), y)
    assert_agrees(land, [rival.intercept_, rival.coef_], 8)
    assert [*land.parameters(best(land)).values()][1:] == pytest.approx(rival.coef_ / x.std(0))


@pytest.mark.parametrize(
    "options",
    [
        {"loss": "huber", "delta": 0.1},
        {"loss": "huber", "sigma": 0.1},
        {"l1": 0.01},
        {"subject_to": "a + k <= 5"},
        {"subject_to": "a^2 + k^2 + c^2 <= 16"},
    ],
)
def test_a_curve_takes_every_loss_and_constraint(options):
    t = np.linspace(0, 6, 30)
    y = 1 + 5 * np.exp(-0.8 * t) + 0.05 * np.cos(7 * t) + 20 * (t == t[12]) * ("loss" in options)
    land = tw.fit("y = c + a exp(-k t)", {"t": t, "y": y}, **options)
    search = {"method": "Nelder-Mead", "options": {"xatol": 1e-7, "fatol": 1e-13}}
    rival = minimize(
        lambda p: land.f(q := land.projected(p)) + (p - q) @ (p - q), [1, 4, 1], **search
    )
    assert land.minima == (pytest.approx(land.projected(rival.x), abs=1e-5),)


@pytest.mark.parametrize("row", [5, 39])
def test_a_wild_outlier_does_not_mislead_the_search_under_hubers_loss(row):
    t = np.linspace(0, 6, 40)
    y = 1 + 2 * np.sin(3 * t) + 0.02 * np.cos(t**3) + 1e4 * (t == t[row])
    land = tw.fit("y = c + a sin(w t)", {"t": t, "y": y}, loss="huber", delta=0.2)
    assert land.minima == (pytest.approx((2, 1, 3), abs=0.02),)
    assert tw.descend(land, tw.LevenbergMarquardt()).minimum == land.minima[0]


def test_l1_on_a_product_balances_its_factors():
    product = tw.fit("y = a b x", OUTLIER, l1=0.1)
    x, y = OUTLIER["x"], OUTLIER["y"]
    root = np.roots([x @ x / 8, 0, -x @ y / 8, 0.1]).max()
    assert np.abs(product.minima) == pytest.approx(np.full((1, 2), root), rel=1e-9)


def test_a_curved_boundary_takes_the_hinge():
    x = np.linspace(-3, 5, 40)
    land = tw.fit("y = a - (x - m)^2", {"x": x, "y": 1.0 * (abs(x - 1) < 2)}, loss="hinge")
    grid = np.array(np.meshgrid(np.linspace(3, 5, 101), np.linspace(0.5, 1.5, 101)))
    assert 0 <= land.f(grid).min() - land.f(best(land)) + 1e-15 < 1e-3


def test_held_out_rows_are_scored_by_the_loss_without_its_penalties():
    x, _, labels = exercise()
    land = linear_fit(x, labels, loss="hinge", l1=0.05, held_out=0.2)
    p, rows = best(land), land.table.held_out
    margins = (2 * labels[rows] - 1) * (p[0] + x[rows] @ p[1:])
    assert land.held_out.f(p) == pytest.approx(np.maximum(0, 1 - margins).mean())
    assert land.predictor.count_right(p, x[rows].T, labels[rows]) == np.sum(margins > 0)


def test_separable_labels_are_seen_through_constraints_and_mended_by_l1():
    apart, model = {"x": [-2, -1, 1, 2], "y": [0, 0, 1, 1]}, "y = sigmoid(a + b x)"
    assert tw.fit(model, apart, subject_to="a <= b").separable
    assert tw.fit(model, apart, subject_to="2b <= a + 1").minima
    assert tw.fit(model, apart, l1=0.01).minima


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"loss": "hinge"}, "hinge loss needs labels of two classes"),
        ({"l1": -1}, "L1 penalty"),
        ({"loss": "huber", "delta": 0}, "δ"),
        ({"subject_to": "a^2 + b^2 <= 1", "scaling": "standardized"}, "Leave the features raw"),
        ({"subject_to": "a + b <= 1", "l1": 0.1}, "no exact proximal step"),
        ({"subject_to": "a b <= 1"}, "cannot be projected on"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_the_reason(options, reason):
    with pytest.raises(tw.InputError, match=reason):
        tw.fit("y = a + b x", OUTLIER, **options)


@pytest.mark.parametrize(("model", "c"), [("y = b x + c^2", 0), ("y = b x + (c - 3)^2", 3)])
def test_a_minimum_is_found_where_the_model_has_no_slope(model, c):
    x, y = np.arange(1.0, 7), np.array([0.9, 3.1, 5.2, 6.8, 9.1, 11])
    land = tw.fit(model, {"x": x, "y": y})
    assert land.minima == (pytest.approx((x @ y / (x @ x), c), abs=1e-12),)
    assert "no slope by c" in land.summary
    for method in tw.Newton(), tw.LevenbergMarquardt():
        run = tw.descend(land, method, start=(2, c + 0.5), max_steps=500)
        assert (run.status, run.end) == ("arrived", pytest.approx(land.minima[0], abs=2e-6))
