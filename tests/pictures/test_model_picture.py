import io

import numpy as np
import pytest
from matplotlib.figure import Figure

import thalweg as tw
from thalweg.page.descents import run_of
from thalweg.page.measures import Measure, measured_steps
from thalweg.page.requests import landscape, model, rolling, tuning
from thalweg.pictures.model import MOST_SHOWN, Diagram
from thalweg.pictures.slice import Slice

RANDOM = np.random.default_rng(0)
U, V = RANDOM.uniform(-1, 1, (2, 80))
TABLE = {
    "u": U,
    "v": V,
    "mass (kg)": 3 * np.exp(U) + RANDOM.normal(0, 0.1, 80),
    "passed": 1.0 * (U + V + RANDOM.normal(0, 0.5, 80) > 0),
}


def final(job):
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value


def shown(land, *positions, still=True):
    numbers = list(range(1, len(positions) + 1))
    return final(model.picture(land.spec, numbers, list(positions), "light", still))


def test_a_curve_is_the_model_at_each_ball_s_position():
    land = tw.fit("mass = a exp(b u)", TABLE, held_out=0.25)
    picture = shown(land, [1, 2], [3, 1])
    assert (picture["kind"], picture["axes"]) == ("curve", ("u", "mass (kg)"))
    x, y = picture["balls"][0]["line"].T
    assert y == pytest.approx(np.exp(2 * x))
    assert picture["balls"][1]["predicted"] == pytest.approx(3 * np.exp(picture["across"]))
    held = picture["heldOut"] == 1
    assert sorted(picture["across"][held]) == sorted(U[land.table.held_out])
    halves = (picture["balls"][1]["predicted"] - picture["up"]) ** 2 / 2
    losses = [float(words.split()[-1]) for words in picture["scores"]]
    assert losses == pytest.approx([halves[~held].mean(), halves[held].mean()], rel=5e-3)


@pytest.mark.parametrize("still", [True, False])
def test_the_boundary_is_where_both_classes_are_as_likely(still):
    land = tw.fit("passed = sigmoid(a + b u + c v)", TABLE, loss="log")
    picture = shown(land, [5, 20, 40], still=still)
    u, v = picture["balls"][0]["line"].T
    assert u.size > 20
    assert 5 + 20 * u + 40 * v == pytest.approx(0, abs=1e-9)
    right = np.mean((5 + 20 * U + 40 * V > 0) == TABLE["passed"])
    assert f", {int(100 * right)}\u00a0% right" in picture["scores"][0]
    red, _, blue, _ = picture["pixels"][[0, -1], [-1, 0]].T
    assert list(blue > red) == [True, False]  # Class 1 is purple, and lies to the upper right.


def test_a_lost_ball_has_no_line_and_no_score():
    land = tw.fit("passed = sigmoid(a + b u + c v)", TABLE, loss="log")
    picture = shown(land, [None, 1, 1])
    assert (picture["balls"][0]["line"].size, picture["scores"]) == (0, [])


def test_many_rows_are_thinned_and_costly_pictures_are_not_offered():
    x = np.arange(30_000) % 20 / 20
    land = tw.fit("y = a exp(b x)", {"x": x, "y": np.exp(x)})
    picture = shown(land, [1, 1])
    assert picture["across"].size == pytest.approx(MOST_SHOWN, abs=5)
    assert len(set(picture["across"])) == 20
    assert f"{picture['across'].size:,} of the 30,000 rows are drawn." in picture["caption"]
    assert landscape.describe(land.spec)["pictures"] == ["model", "map"]
    assert landscape.describe({"kind": "line_fit"})["pictures"][::3] == ["map", "model"]
    with pytest.raises(tw.InputError, match="30,000 rows"):
        tuning.tune({"landscape": land.spec, "balls": [{"method": "Adam"}]}).send(None)


def test_a_roll_has_both_losses_and_the_length_of_an_epoch():
    land = tw.fit("mass = a exp(b u)", TABLE, held_out=0.25)
    scene = tw.Scene(land, [tw.GradientDescent(0.01)], batch=8, max_steps=50)
    [run], rolled = scene.run(), final(rolling.roll(scene.to_data()))
    assert rolled["epoch"] == 60 / 8
    assert rolled["loss"] == pytest.approx(run.loss)
    assert {one["name"]: one["values"] for one in rolled["series"]}["slope"] == pytest.approx(
        run.slope
    )
    u, mass = U[land.table.held_out], TABLE["mass (kg)"][land.table.held_out]
    halves = [np.mean((a * np.exp(b * u) - mass) ** 2) / 2 for a, b in run.path]
    assert rolled["heldOut"] == pytest.approx(halves)


def test_a_roll_survives_another_request_finishing_its_run():
    scene = {"landscape": {"kind": "rosenbrock"}, "balls": [{"method": "GradientDescent"}]}
    scene |= {"max_steps": 2500}
    job = rolling.roll(scene)
    assert next(filter(None, job))["ending"] is None
    run = final(run_of(scene))
    assert final(job)["steps"] == run.steps == 2500


def test_a_costly_path_is_measured_sparsely_and_no_step_twice():
    seen = []
    measure = Measure(tw.line_fit(), lambda p: seen.extend(p[0]) or p[0], work=0)
    path = np.arange(20_001.0)[:, None]
    final(measure.along(path[:5000]))
    values = final(measure.along(path))
    assert len(seen) == len(set(seen)) < 200
    known = np.flatnonzero(~np.isnan(values))
    assert list(values[known]) == list(known) == list(measured_steps(20_000, 27))
    assert {*range(27), 20_000} < set(known)


def test_the_plane_of_a_path_through_many_weights_is_its_principal_one():
    class Wide(tw.Landscape):
        title, names = "Wide", tuple(f"w{i}" for i in range(500))
        start = center = (0.0,) * 500
        minima = ()

        def f(self, p):
            return (p * p).sum(axis=0)

        def grad(self, p):
            return 2 * p

    path = RANDOM.normal(size=(30, 500)).cumsum(axis=0) / 10
    leading = np.linalg.svd(path - path[-1], full_matrices=False)[2][:2]
    overlap = Slice.of(Wide(), path).plane.directions @ leading.T
    assert np.abs(overlap) == pytest.approx(np.eye(2), abs=1e-9)


@pytest.mark.parametrize(
    ("text", "loss", "up"),
    [
        ("mass = a + b u", "half_mse", "mass (kg)"),
        ("mass = a + b u + c v", "half_mse", "predicted mass (kg)"),
        ("passed = sigmoid(a + b u)", "log", "passed"),
        ("passed = sigmoid(a + b u + c v)", "log", "v"),
    ],
)
def test_matplotlib_draws_what_the_page_does(text, loss, up):
    land = tw.fit(text, TABLE, loss=loss)
    ax = Figure(dpi=30).add_subplot()
    for step_size in (0.1, 0.5):
        run = tw.descend(land, tw.GradientDescent(step_size), max_steps=9)
        run.plot(ax, "model")
    picture = shown(land, run.end)
    [ball] = picture["balls"]
    wanted = (
        ball["line"] if ball["line"] is not None else np.c_[picture["across"], ball["predicted"]]
    )
    assert ax.lines[-1].get_xydata() == pytest.approx(wanted)
    assert ax.get_ylabel() == up
    ax.figure.savefig(io.BytesIO())


def test_a_landscape_without_data_has_no_model_to_plot():
    with pytest.raises(tw.InputError, match="model of data"):
        tw.descend(tw.valley(), tw.Newton()).plot(Figure().add_subplot(), "model")


@pytest.mark.parametrize("scaling", ["raw", "centered", "standardized"])
def test_a_line_is_stated_in_the_data_s_own_units_and_names(scaling):
    land = tw.line_fit([0, 50, 100], [80, 75, 70], scaling, columns=["days since the start", "kg"])
    picture = shown(land, tw.descend(land, tw.Newton()).end)
    assert picture["equation"] == "kg = 80 −\u00a00.1 ×\u00a0days since …"
    assert picture["balls"][0]["line"][[0, -1]].ravel() == pytest.approx([-6, 80.6, 106, 69.4])
    assert shown(land, [np.inf, 0])["equation"].startswith("kg = a + b")


def test_the_first_picture_has_the_best_fit_and_shows_the_ball_s_curve_or_says_where_it_is():
    x = np.arange(1.0, 9)
    near, far = (shown(tw.fit("y = a + b x", {"x": x, "y": a + 2 * x}), [0, 0]) for a in (3, 300))
    assert near["extent"][2] < 0
    assert "ball’s curve" not in near["caption"]
    assert far["extent"][2] > 290
    assert "The ball’s curve is below the picture." in far["caption"]
    assert far["best"][:, 1] == pytest.approx(300 + 2 * far["best"][:, 0])


def test_a_curve_is_not_joined_across_a_pole():
    s = np.array([0.05, 0.1, 0.25, 1, 2, 5, 10])
    land = tw.fit("v = a S/(k + S)", {"S": s, "v": 13 * s / (0.49 + s)})
    x, y = Diagram(land).curve(np.array(land.minima[0])).T
    [gap] = np.flatnonzero(np.isnan(y))
    assert x[gap - 1] < -0.49 < x[gap + 1]
