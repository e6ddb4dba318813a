"""Error bars, bounds, the ridge and the choice of loss, in Python and in the page."""

import base64

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.optimize import curve_fit, lsq_linear
from scipy.special import expit

import thalweg as tw
from thalweg.checks.derivatives import central_differences
from thalweg.fitting.objective import Objective
from thalweg.page.requests import data, fitting, model
from thalweg.problems import from_spec
from thalweg.scenes import links

LINE, DECAY = "y = a + b x", "y = a exp(-k t) + c"
BARS = {"x": [1, 2, 3, 4, 5], "y": [2.1, 3.9, 6.1, 8.9, 8.8], "dy": [0.1, 0.1, 0.1, 1, 1]}
PLUS_MINUS = "x,y\n" + "\n".join(f"{x},{y} ± {dy}" for x, y, dy in zip(*BARS.values(), strict=True))
COOLING = {"t": range(6), "y": [10, 7.4, 5.1, 3.3, 1.7, 0.6]}
OFFSET = {"x": np.arange(1, 11), "y": 100 + 2 * np.arange(1, 11)}
EXAM = {"hours": range(1, 9), "passed": [0, 1, 0, 1, 0, 1, 1, 1]}
PASSING = "passed = sigmoid(a + b hours)"
SCALINGS = ["raw", "centered", "standardized"]


def best(land):
    return list(land.parameters(land.minima[0]).values())


def errors(land):
    return land.standard_errors(land.minima[0])


def csv(columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(",".join(map(str, row)) for row in rows)


def read(text, present=None, **wanted):
    source = {"content": base64.b64encode(text.encode()).decode(), "pasted": True}
    return data.read(source, wanted, present or {})


def details(spec):
    return next(fitting.details(spec))


def last(job):
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value


def generated(seed):
    """Three features of unlike sizes, with unequal error bars."""
    random = np.random.RandomState(seed)
    design = np.column_stack([np.ones(30), (random.randn(30, 3) + 2) * 10 ** random.randn(3)])
    sigma = 10 ** random.uniform(-1, 1, 30)
    y = design / design.mean(axis=0) @ random.randn(4) * 5 + sigma * random.randn(30)
    columns = dict(zip("uvw", design.T[1:], strict=True)) | {"y": y, "dy": sigma}
    return "y = a + b u + c v + d w", columns, design, y, sigma


def test_a_sigmoid_on_two_classes_gets_the_log_loss_in_python_and_in_the_page():
    land = tw.fit(PASSING, EXAM)
    assert land.spec["loss"] == read(csv(EXAM), model=PASSING)["landscape"]["loss"] == "log"
    assert best(land) == pytest.approx([-1.82304, 0.56127], abs=1e-5)
    shares = EXAM | {"passed": np.linspace(0.1, 0.9, 8)}
    assert tw.fit(PASSING, shares).spec["loss"] == "half_mse"
    assert tw.fit("passed = a + b hours", EXAM).spec["loss"] == "half_mse"


def test_a_logistic_fit_labels_the_share_that_the_ball_and_the_best_fit_get_right():
    land, hours, passed = tw.fit(PASSING, EXAM), *map(np.array, EXAM.values())
    a, b = best(land)
    assert np.mean((expit(a + b * hours) > 0.5) == passed) == 0.75
    assert details(land.spec)["scores"][1] == ["right", "75\u00a0%"]
    assert fitting.standing(land.spec, [0, 0], 0, 1)["scores"][1] == "37\u00a0%"
    assert last(model.picture(land.spec, [1], [[0, 0]], "light", True))["scores"] == [
        "Ball: loss 0.693, 37\u00a0% right",
        "Best fit: 75\u00a0% right",
    ]


def test_a_ridge_spares_the_intercept():
    assert best(tw.fit(LINE, OFFSET, ridge=0.1))[1] == pytest.approx(1.976048, abs=1e-6)
    shrunk = tw.fit(LINE, OFFSET, ridge=0.1, penalize_intercept=True)
    assert best(shrunk)[1] == pytest.approx(6.49, abs=0.005)
    assert "a ridge of 0.1 on every parameter, the intercept a too" in shrunk.summary


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("scaling", SCALINGS)
def test_a_ridge_has_the_closed_form(seed, scaling):
    text, columns, design, y, _ = generated(seed)
    sizes = design.std(axis=0) if scaling == "standardized" else np.array([0, 1, 1, 1])
    hessian = design.T @ design / 30 + 0.3 * np.diag(sizes**2)
    land = tw.fit(text, columns, ridge=0.3, scaling=scaling)
    assert best(land) == pytest.approx(np.linalg.solve(hessian, design.T @ y / 30), rel=1e-8)
    assert land.kappas[scaling] == pytest.approx(np.linalg.cond(land.hess(np.zeros(4))), rel=1e-6)


def test_a_stored_fit_without_the_new_fields_means_what_it_did():
    scene = tw.Scene(tw.fit(LINE, OFFSET, ridge=0.1), [tw.Newton()]).to_data()
    assert best(tw.Scene.from_link(links.write(scene)).landscape)[1] < 2
    del scene["landscape"]["penalize_intercept"]
    for opened in tw.Scene.from_link(links.write(scene)), tw.Scene.from_data(scene):
        assert best(opened.landscape)[1] == pytest.approx(6.49, abs=0.005)
    scene = tw.Scene(tw.fit(PASSING, EXAM), [tw.Newton()]).to_data()
    del scene["landscape"]["loss"]
    assert tw.Scene.from_link(links.write(scene)).landscape.spec["loss"] == "half_mse"


def test_a_ridge_that_carries_over_to_a_new_table_is_named_in_the_result():
    present = tw.fit(LINE, BARS, ridge=0.1, penalize_intercept=True).spec
    shown = details(read(csv(OFFSET), present, keep=LINE)["landscape"])
    assert shown["best"][1] == ["1.976047904", ""]
    [remark] = shown["remarks"]
    assert "penalized by a ridge of 0.1 on every parameter but the intercept a" in remark


def test_error_bars_are_taken_from_a_column_an_array_or_the_cells(tmp_path):
    (path := tmp_path / "bars.csv").write_text(PLUS_MINUS, encoding="utf-8")
    [chi_squared] = np.polyfit(BARS["x"], BARS["y"], 1, w=1 / np.array(BARS["dy"]), full=True)[1]
    by_array = tw.fit(LINE, {"x": BARS["x"], "y": BARS["y"]}, sigma=BARS["dy"])
    for land in [
        tw.fit(LINE, BARS, sigma="dy"),
        by_array,
        tw.Scene.from_link(tw.Scene(by_array, [tw.Newton()]).link("")).landscape,
        tw.fit(LINE, tw.read_table(path)),
        from_spec(read(PLUS_MINUS)["landscape"]),
        from_spec(read(csv(BARS), model=LINE, sigma="dy")["landscape"]),
    ]:
        assert best(land) == pytest.approx([0.05069, 1.99079], abs=5e-6)
        assert errors(land) == pytest.approx([0.1497, 0.0685], abs=5e-5)
        assert f"χ² = {chi_squared:.4g} with 3 degrees of freedom." in land.summary
    unweighted = np.polyfit(BARS["x"], BARS["y"], 1)[::-1]
    assert best(tw.fit(LINE, tw.read_table(path), sigma=False)) == pytest.approx(unweighted)


def test_the_page_keeps_the_choice_of_error_bars_while_the_target_stays():
    first = read(csv(BARS))
    assert (first["chosen"], first["sigma"]) == (["x", "y"], None)
    assert first["bars"] == [{"value": "dy", "label": "dy"}]
    weighted = read(csv(BARS), first["landscape"], model=LINE, sigma="dy")["landscape"]
    assert read(csv(BARS), weighted, template="polynomial")["sigma"] == "dy"
    assert read(csv(BARS), weighted, template="line", x="y", y="x")["sigma"] is None
    of_link = data.read({"landscape": weighted}, {"template": "exponential"}, weighted)
    assert (of_link["chosen"], of_link["sigma"]) == (["x", "y"], "dy")
    plain = read(PLUS_MINUS, read(PLUS_MINUS)["landscape"], model=LINE, sigma=None)["landscape"]
    assert read(PLUS_MINUS, plain, model="y = b x")["sigma"] is None


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("loss", "scaling"), [("half_mse", "raw"), ("sse", "standardized")])
def test_weighted_fits_are_scipys(seed, loss, scaling):
    random, t = np.random.RandomState(seed), np.linspace(0, 8, 25)
    sigma = random.uniform(0.05, 0.5, t.size)
    y = 9 * np.exp(-0.6 * t) + 2 + sigma * random.randn(t.size)
    wanted, covariance, told, *_ = curve_fit(
        lambda t, a, c, k: a * np.exp(-k * t) + c,
        *(t, y, (9, 2, 0.6), sigma),
        absolute_sigma=True,
        full_output=True,
        ftol=1e-14,
    )
    land = tw.fit(DECAY, {"t": t, "y": y}, loss, scaling=scaling, sigma=sigma)
    assert best(land) == pytest.approx(wanted, rel=1e-6)
    assert errors(land) == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-5)
    assert land.chi_squared(land.minima[0]) == pytest.approx(told["fvec"] @ told["fvec"])
    assert land.degrees_of_freedom == 22


def test_the_derivatives_hold_with_error_bars_and_a_ridge():
    land = tw.fit(DECAY, COOLING, ridge=0.2, sigma=np.linspace(0.1, 1, 6))
    points = np.array([[9, 8], [0.5, 1], [0.3, 0.5]])
    assert land.grad(points) == pytest.approx(central_differences(land.f, points), rel=1e-6)
    assert land.hess(points) == pytest.approx(central_differences(land.grad, points), rel=1e-6)
    p = points[:, 0]
    r, jacobian = land.linearized(p)
    assert jacobian.T @ r == pytest.approx(land.grad(p))
    by_row = [land.batch_grad(p, np.array([row])) for row in range(6)]
    assert np.mean(by_row, axis=0) == pytest.approx(land.grad(p))


def test_error_bars_are_carried_through_the_left_side():
    x, y, dy = map(np.array, BARS.values())
    wanted = np.polyfit(x, np.log(y), 1, w=y / dy)[::-1]
    assert best(tw.fit("log(y) = a + b x", BARS, sigma="dy")) == pytest.approx(wanted)


def test_error_bars_are_drawn():
    land = tw.fit(LINE, BARS, sigma="dy")
    picture = last(model.picture(land.spec, [1], [[0, 2]], "light", True))
    assert picture["bars"] == pytest.approx(BARS["dy"])
    assert picture["extent"][3] > 9.9
    ax = tw.descend(land, tw.Newton()).plot(Figure().subplots(), "model")
    [[_, _, [bars]]] = ax.containers
    assert bars.get_segments()[3] == pytest.approx(np.array([[4, 7.9], [4, 9.9]]))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (LINE, {"sigma": "dz"}, r"name a column \(x, y, dy\)"),
        (LINE, {"sigma": [1, 1, 0, 1, 1]}, "above 0.* row 3"),
        (LINE, {"sigma": -1}, "above 0.* row 1"),
        (LINE, {"sigma": [1, 1]}, "of one length"),
        ("y/dy = a x", {"sigma": "dy"}, "left side has several"),
        ("dy = sigmoid(a + b x)", {"sigma": 1, "loss": "log"}, "takes no error bars"),
        (LINE, {"subject_to": "x >= 0"}, "“x” in the constraints is no parameter"),
        (LINE, {"subject_to": "a >= 1, a <= 0"}, "contradicts"),
        (LINE, {"penalize_intercept": "no"}, "penalize_intercept"),
    ],
)
def test_what_cannot_be_done_is_refused(text, options, message):
    with pytest.raises(tw.InputError, match=message):
        tw.fit(text, BARS, **options)


def test_a_parameter_on_its_bound_is_held_fixed():
    land, fixed = tw.fit(DECAY, COOLING, subject_to="c >= 0"), tw.fit("y = a exp(-k t)", COOLING)
    assert best(land) == pytest.approx([10.3667, 0, 0.4000], abs=5e-5)
    a, k = errors(fixed)
    assert errors(land) == pytest.approx([a, np.nan, k], rel=1e-6, nan_ok=True)
    shown = details(land.spec)
    assert [value[:6] for value, _ in shown["best"]] == ["10.366", "0", "0.4000"]
    assert shown["remarks"] == [
        "c lies on its bound, so it has no standard error, and the others’ hold it fixed."
    ]
    for method in tw.LevenbergMarquardt(), tw.Momentum(land.safe_step, 0.9):
        [run] = tw.Scene.from_link(tw.Scene(land, [method]).link("")).run()
        assert (run.status, run.active[0].constraint.text) == ("arrived", "c ≥ 0")
        assert run.path[:, 1].min() >= 0


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("scaling", SCALINGS)
def test_bounded_fits_are_scipys(seed, scaling):
    text, columns, design, y, sigma = generated(seed)
    bounds = [-np.inf, 0, -np.inf, -1], [np.inf, np.inf, 0.5, 1]
    wanted = lsq_linear(design / sigma[:, None], y / sigma, bounds, method="bvls", tol=1e-14)
    limits = "b >= 0, c <= 0.5, -1 <= d <= 1"
    land = tw.fit(text, columns, scaling=scaling, sigma="dy", subject_to=limits)
    assert best(land) == pytest.approx(wanted.x, rel=1e-8, abs=1e-12)
    free = wanted.active_mask == 0
    rest = design[:, free] / sigma[:, None]
    assert errors(land)[free] == pytest.approx(np.sqrt(np.linalg.inv(rest.T @ rest).diagonal()))
    assert np.isnan(errors(land)[~free]).all()
    assert land.degrees_of_freedom == 30 - free.sum()


def test_a_bound_gives_separable_labels_a_best_fit():
    apart = EXAM | {"passed": [0, 0, 0, 0, 1, 1, 1, 1]}
    assert tw.fit(PASSING, apart, subject_to="b >= 0").separable
    assert best(tw.fit(PASSING, apart, subject_to="b <= 2")) == pytest.approx([-9, 2])


def test_the_page_keeps_bounds_while_their_parameters_stay():
    present = tw.fit(DECAY, COOLING, subject_to="c >= 0").spec

    def bounds(**wanted):
        return read(csv(COOLING), present, **wanted)["landscape"].get("subject_to")

    assert bounds(model="y = a/(1 + k t) + c") == bounds(keep=DECAY) == "c >= 0"
    assert bounds(model="y = a exp(-k t)") is bounds(template="polynomial") is None


def test_a_search_that_beats_no_constant_says_so_and_gives_no_errors():
    level = {"x": [-2, -1, 0, 1, 2], "y": [5.1, 4.9, 5.0, 4.9, 5.1]}
    land = tw.fit("y = a exp(b x)", level)
    assert land.summary.startswith("Nothing was found that fits better than a constant")
    assert np.isnan(errors(land)).all()
    assert [error for _, error in details(land.spec)["best"]] == ["", ""]
    assert np.isfinite(errors(tw.fit(LINE, level))).all()


def test_the_best_fit_is_sought_only_when_it_is_asked_for(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Objective, "reduced", None)  # Every search needs it.
        land = tw.fit(DECAY, COOLING)
        assert land.f(np.zeros(3)) == pytest.approx(np.mean(np.square(COOLING["y"])) / 2)
        assert land.grad(np.zeros(3))[1] == pytest.approx(-np.mean(COOLING["y"]))
    assert land.minima
