"""L1 penalties and regions: the prox, the corner, the methods, and what is said of their runs."""

import numpy as np
import pytest
from scipy.optimize import linprog, minimize

import thalweg as tw
from thalweg.analysis.anatomy import geometry_of
from thalweg.analysis.iterates import columns
from thalweg.analysis.search_profile import profile_of
from thalweg.constraints.reading import region_of
from thalweg.engine.replay import retake
from thalweg.engine.stepper import is_offered, iterates, refusal
from thalweg.optimizers.protocol import suggested

TRIANGLE = "x >= 0, y >= 0, x + y <= 1"
BALL, SIMPLEX = "|x1| + ... + |x{0}| <= 1.5", "x >= 0, x1 + … + x{0} = 1"
NAMES = "x1", "x2", "x3", "x4"


def least_squares(x, y, **options):
    h = x.T @ x / len(y)
    return tw.function(
        lambda w: np.mean((x @ w - y) ** 2) / 2,
        np.zeros(x.shape[1]),
        lambda w: x.T @ (x @ w - y) / len(y),
        lambda w: h,
        **options,
    )


def generated(seed, n, mixing=0.0):
    random = np.random.RandomState(seed)
    x = random.randn(2 * n + 10, n) + mixing * random.randn(2 * n + 10, 1)
    return x, x @ (random.randn(n) * (random.rand(n) < 0.4)) + 0.1 * random.randn(len(x))


@pytest.fixture(scope="module")
def lasso():
    random = np.random.RandomState(1)
    x = random.randn(50, 8)
    y = 4 + x @ [3, 0, 0, -2, 0, 0, 0.5, 0] + 0.1 * random.randn(50)
    return least_squares(np.c_[np.ones(50), x], y, l1=[0] + 8 * [0.2])


def test_the_lasso_race(lasso):
    lr = lasso.safe_step
    balls = [tw.ProximalGradient(lr), tw.ProximalGradient(lr, True), tw.CoordinateDescent()]
    plain, *exact = tw.Scene(lasso, [tw.GradientDescent(lr), *balls], max_steps=500).run()
    for run in exact:
        assert run.status == "arrived"
        assert run.sentence.endswith("; 5 of 8 weights exactly 0")
        expected = [4.117795, 2.800674, 0, 0, -1.798102, 0, 0, 0.285207, 0]
        assert run.minimum == pytest.approx(expected, abs=1e-6)
        assert run.loss[-1] == pytest.approx(1.044354647, abs=1e-9)
    assert (plain.status, plain.diagnosis) == ("stopped", "hovering")
    assert plain.sentence.endswith("; 0 of 8 weights exactly 0")
    assert plain.path[1:].all()


def test_only_a_ball_that_the_kink_keeps_moving_is_told_that_it_hovers():
    land = tw.formula("(x - 2)^2 + (y - 0.1)^2", l1=1)
    balls = [tw.GradientDescent(0.6), tw.ProximalGradient(1.05), tw.NelderMead()]
    scene = tw.Scene(land, balls, (2, 30), stop="never", max_steps=60, fence=False)
    assert [run.diagnosis == "hovering" for run in scene.run()] == [True, False, False]


@pytest.mark.parametrize(("n", "mixing"), [(3, 0), (8, 5), (20, 30), (50, 0), (50, 3)])
@pytest.mark.parametrize("l1", [0.003, 0.1, 100])
def test_the_minimum_meets_the_lassos_optimality_conditions(n, mixing, l1):
    x, y = generated(n, n, mixing)
    land = least_squares(x, y, l1=l1)
    for start in np.zeros(n), np.cos(np.arange(n)):
        place = land.known.minimum_from(tuple(start))
        assert place.shape == "minimum"
        w = np.array(place.point)
        pull = x.T @ (y - x @ w) / len(y)
        assert pull[w != 0] == pytest.approx(l1 * np.sign(w[w != 0]), abs=1e-10)
        assert np.all(np.abs(pull[w == 0]) < l1)


def test_twin_features_share_a_floor():
    land = tw.function(lambda w: (w[0] + w[1] - 2) ** 2, [3.0, 0.0], l1=0.5)
    assert land.known.examine((1.75, 0.0)).shape == "floor"


def test_the_rules_of_beck_and_teboulle_and_their_bound():
    x, y = generated(0, 12, 3)
    land, start = least_squares(x, y, l1=0.05), np.ones(12)
    lr = 1 / np.linalg.eigvalsh(x.T @ x / len(y))[-1]

    def shrink(w):
        w = w - lr * x.T @ (x @ w - y) / len(y)
        return np.sign(w) * np.maximum(np.abs(w) - 0.05 * lr, 0)

    ista, fista, ahead, t = [start], [start], start, 1
    for _ in range(300):
        ista.append(shrink(ista[-1]))
        fista.append(shrink(ahead))
        t, last = (1 + np.sqrt(1 + 4 * t * t)) / 2, t
        ahead = fista[-1] + (last - 1) / t * (fista[-1] - fista[-2])
    for accelerated, path in (False, ista), (True, fista):
        ours = iterates(land, tw.ProximalGradient(lr, accelerated), start, 300)
        np.testing.assert_allclose(ours, path, rtol=0, atol=1e-11)
    best = np.array(land.known.minimum_from(tuple(start)).point)
    bound = 2 / lr * np.sum((start - best) ** 2) / np.arange(2, 302) ** 2
    assert np.all(land.f(ours[1:].T) - land.f(best) <= bound)


def test_coordinate_descent_soft_thresholds_each_weight():
    x, y = generated(1, 6, 1)
    w = np.cos(np.arange(6.0))
    path = iterates(least_squares(x, y, l1=0.3), tw.CoordinateDescent(), w, 30)
    for k, row in enumerate(path[1:]):
        column, w[k % 6] = x[:, k % 6], 0
        pull = column @ (y - x @ w) / len(y)
        w[k % 6] = np.sign(pull) * max(abs(pull) - 0.3, 0) / np.mean(column**2)
        assert row == pytest.approx(w, abs=1e-9)
        assert np.array_equal(row == 0, w == 0)


REGIONS = [
    "-1 <= x <= 2, x2 >= 0.5",
    "x1^2 + x2^2 + x3^2 + x4^2 <= 2",
    "x1^2 + ... + x4^2 <= 2, x1 >= -0.1",
    SIMPLEX.format(4),
    BALL.format(4),
    "2|x1| + |x2|/2 + |x3| <= 1, -1 <= x4 <= 3, x1 >= 0.1, x2 <= 0.3",
    "|x1| + |x2| + |x3| <= 1, 0 <= x4 <= 1, |x1| + x4 <= 1",
    "x >= 0, x1 + 2x2 <= 1, x1 + x3 + x4 <= 2",
]


@pytest.mark.parametrize("text", REGIONS)
def test_the_prox_and_the_corner_are_optimal(text):
    land = tw.function(lambda w: 0.0, np.zeros(4), l1=[1, 0.5, 2, 0], subject_to=text)
    region, random = land.region, np.random.RandomState(0)
    others = region.project(random.randn(4, 4000) * 10 ** random.uniform(-1, 2, 4000))
    points = 2 * random.randn(4, 30)
    found, corners = land.prox(points, 0.4), land.corner(points)
    assert np.all(region.contains(np.c_[others, found, corners]))
    for p, q, s in zip(points.T, found.T, corners.T, strict=True):
        assert (land.prox(p, 0.4), land.corner(p)) == (pytest.approx(q), pytest.approx(s))
        near = np.c_[others, q[:, None] + 1e-3 * (others - q[:, None])]
        assert np.all(
            (p - q) @ (near - q[:, None]) <= 0.4 * (land.penalty(near) - land.penalty(q)) + 1e-12
        )
        assert p @ s <= (p @ others).min() + 1e-12


def test_the_corner_of_a_cut_box_is_the_linear_programs():
    random = np.random.RandomState(3)
    for _ in range(30):
        a, g = random.randint(1, 4, 4) * random.choice([-1, 1], 4), random.randn(4)
        text = f"-1 <= x <= 2, 1 <= {' + '.join(f'({c})x{i}' for i, c in enumerate(a, 1))} <= 2"
        least = linprog(g, [a, -a], [2, -1], bounds=(-1, 2)).fun
        assert g @ region_of(text, NAMES).corner(g) == pytest.approx(least, abs=1e-12)


@pytest.mark.parametrize("text", ["x1 + x2 = 1", "(x1 - 1)^2 + x2^2 <= 4"])
def test_a_prox_that_would_be_inexact_is_refused(text):
    with pytest.raises(tw.InputError, match="penalty on x1 has no exact proximal step"):
        tw.function(lambda w: w @ w, [1.0, 1.0], l1=0.1, subject_to=text)


@pytest.mark.parametrize("text", [BALL, SIMPLEX])
def test_an_l1_ball_and_a_simplex_in_fifty_variables(text):
    x, y = generated(2, 50)
    land = least_squares(x, y, subject_to=text.format(50))
    run = tw.descend(land, tw.ProximalGradient(land.safe_step))
    assert (run.status, run.diagnosis) == ("arrived", "on_boundary")
    signs = np.c_[np.eye(50), -np.eye(50)] if text == BALL else np.eye(50)
    total = {"type": "eq", "fun": lambda u: u.sum() - (1.5 if text == BALL else 1)}
    count = signs.shape[1]
    truth = minimize(
        lambda u: land.f(signs @ u),
        np.zeros(count),
        jac=lambda u: land.grad(signs @ u) @ signs,
        bounds=[(0, None)] * count,
        constraints=total,
        tol=1e-14,
    )
    assert run.minimum == pytest.approx(signs @ truth.x, abs=1e-6)
    walk = tw.descend(land, tw.FrankWolfe(), max_steps=200)
    assert np.all(walk.loss[1:] - truth.fun <= walk.states["gap"][1:] + 1e-12)
    assert walk.loss[-1] - truth.fun < 1e-3


def test_an_l1_balls_multiplier_is_the_lassos_weight():
    x, y = generated(4, 9)
    best = np.array(least_squares(x, y, l1=0.2).known.minimum_from((0.0,) * 9).point)
    land = least_squares(x, y, subject_to=f"|x1| + ... + |x9| <= {np.abs(best).sum():.15f}")
    run = tw.descend(land, tw.ProximalGradient(land.safe_step))
    assert [each.multiplier for each in run.active] == pytest.approx([0.2])
    assert run.sentence.endswith(f"; {np.sum(best == 0)} of 9 weights exactly 0")


def test_frank_wolfe_against_projected_gradient_descent_in_a_triangle():
    land = tw.formula("(x - 0.8)^2 + (y - 0.57)^2", subject_to=TRIANGLE)
    scene = tw.Scene(land, [tw.FrankWolfe(), tw.GradientDescent(0.3)], start=(0.1, 0.1))
    walk, projected = scene.run()
    assert projected.minimum == pytest.approx((0.615, 0.385))
    assert projected.settled < 10 < 100 < walk.settled
    p, corners = np.array([0.1, 0.1]), np.array([[0, 0], [1, 0], [0, 1]])
    for k, row in enumerate(walk.path[1:], 1):
        p = p + 2 * (corners[(corners @ land.grad(p)).argmin()] - p) / (k + 1)
        assert row == pytest.approx(p, abs=1e-12)
    assert {*map(tuple, walk.states["s"][1:].round(12))} == {(1, 0), (0, 1)}
    assert np.all(walk.loss[1:] - land.lowest <= columns(walk)["Frank-Wolfe gap"][1:] + 1e-15)
    shapes = geometry_of(walk, retake(walk, 1)).shapes
    assert [shape.points.tolist() for shape in shapes if shape.label] == [[[0, 1]]]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (None, "needs constraints"),
        ("x >= 0, y >= 0", "limits on every"),
        ("|x| <= 1, y >= x", "limits"),
    ],
)
def test_frank_wolfe_needs_a_bounded_region(text, why):
    with pytest.raises(tw.InputError, match=why):
        tw.descend(tw.formula("x^2 + y^2", subject_to=text), tw.FrankWolfe())


def test_specialists_are_offered_only_where_they_suit():
    lands = tw.valley(), tw.formula("x^2", l1=1), tw.formula("xy", subject_to=TRIANGLE)
    offered = [
        [is_offered(m, land) for land in lands] for m in (tw.ProximalGradient, tw.FrankWolfe)
    ]
    assert offered == [[False, True, True], [False, False, True]]


def test_a_step_is_drawn_as_the_gradient_step_and_then_the_shrinking():
    run = tw.descend(
        tw.formula("(x - 2)^2 + (y - 0.1)^2", l1=1), tw.ProximalGradient(0.25), (0, 0.2)
    )
    assert run.minimum == (1.5, 0)
    told = geometry_of(run, retake(run, 0))
    legs = {shape.label: shape.points for shape in told.shapes}
    np.testing.assert_allclose(legs["−ηg"], [[0, 0.2], [1, 0.15]])
    np.testing.assert_allclose(legs["shrinking"], [[1, 0.15], [0.75, 0]])
    assert told.sentence.endswith("leaves y at exactly 0.")


def test_a_coordinates_jump_to_zero_is_not_shown_as_a_search():
    run = tw.descend(tw.formula("(x - 2)^2 + (y - 0.1)^2", l1=1), tw.CoordinateDescent(), (3, 1))
    assert [profile_of(run, k) is None for k in (0, 1)] == [False, True]
    assert geometry_of(run, retake(run, 1)).sentence.endswith("ends at exactly 0.")


def test_a_functions_penalty_and_constraints_go_into_its_link():
    source = "def f(x):\n    return (x[0] - 2) ** 2 + x[1] ** 2\nstart = [1.0, 1.0]"
    land = tw.function_from_code(source, l1=0.5, subject_to=["x1 <= 1", "x2 >= -1"])
    scene = tw.Scene.from_link(tw.Scene(land, [tw.ProximalGradient(0.2)]).link())
    [run] = scene.run(trust_code=True)
    assert (run.minimum, run.loss[-1]) == ((1, 0), pytest.approx(1.5))


def linear_fit(x, y, **options):
    data = {f"x{i}": column for i, column in enumerate(x.T, 1)} | {"y": y}
    return tw.fit(
        "y = a + " + " + ".join(f"w{name[1:]} {name}" for name in [*data][:-1]), data, **options
    )


@pytest.mark.parametrize(("n", "loss"), [(49, "half_mse"), (9, "huber"), (9, "hinge")])
def test_a_fit_in_an_l1_ball_is_the_lasso_of_that_size(n, loss):
    x, y = generated(5, n, 1)
    y = 1.0 * (y > 0) if loss == "hinge" else y + 3
    lasso = linear_fit(x, y, loss=loss, l1=0.05, ridge=0.01)
    [best] = np.array(lasso.minima)
    text = f"|w1| + ... + |w{n}| <= {np.abs(best[1:]).sum():.15f}"
    [found] = np.array(linear_fit(x, y, loss=loss, subject_to=text, ridge=0.01).minima)
    assert found == pytest.approx(best, abs=1e-8)
    assert np.array_equal(found == 0, best == 0)


def test_an_l1_ball_bounds_the_parameters_under_any_scaling():
    x, y = generated(6, 4)
    x, text = x * [1, 10, 0.1, 3] + 1, "|w1| + |w2| + |w3| + |w4| <= 0.3"
    lands = [linear_fit(x, y, subject_to=text, scaling=s) for s in ("raw", "standardized")]
    raw, scaled = (land.parameters(land.minima[0]) for land in lands)
    assert scaled == pytest.approx(raw, abs=1e-10)


FOLLOWS_SUBGRADIENTS = "GradientDescent Momentum Nesterov ProximalGradient"
SEARCHES = "SteepestDescent ConjugateGradient BFGS LBFGS Newton TrustRegion"


@pytest.mark.parametrize("loss", ["half_mse", "huber", "log", "hinge"])
@pytest.mark.parametrize("penalty", ["none", "ridge", "l1", "ball"])
def test_every_penalty_loss_and_method_works_or_is_refused(penalty, loss):
    random = np.random.RandomState(7)
    u, v, w, noise = random.randn(4, 30)
    y, model = 2 * u - 0.5 * v + 2 * noise, "a + b u + c v + d w"
    y = 1.0 * (y > 0) if loss in {"log", "hinge"} else y
    options = {
        "none": {},
        "ridge": {"ridge": 0.1},
        "l1": {"l1": 0.1},
        "ball": {"subject_to": "|b| + |c| + |d| <= 0.5, -2 <= a <= 2"},
    }[penalty]
    model = f"y = sigmoid({model})" if loss == "log" else f"y = {model}"
    land = tw.fit(model, {"u": u, "v": v, "w": w, "y": y}, loss, **options)
    refused = {name for name, method in tw.METHODS.items() if refusal(method, land)}
    assert not refused & {*FOLLOWS_SUBGRADIENTS.split()}
    assert ({*SEARCHES.split()} <= refused) == (penalty in {"l1", "ball"} or loss == "hinge")
    assert ("CoordinateDescent" in refused) == (penalty == "ball" or loss == "hinge")
    assert ("FrankWolfe" in refused) == (penalty != "ball" or loss == "hinge")
    for name, method in tw.METHODS.items():
        # Newton's whole step overshoots where Huber's loss is straight.
        optimizer = (
            tw.Newton(search="wolfe") if name == "Newton" else method(**suggested(method, land))
        )
        if name in refused:
            with pytest.raises(tw.InputError, match=f"^{method.title} .* can run here"):
                tw.descend(land, optimizer)
            continue
        heights = land.height(iterates(land, optimizer, land.start, 40).T)
        assert -1e-12 < heights.min() < heights[0]
