"""The graph of one variable, and what the page is told about any number of variables."""

import json

import numpy as np
import pytest

import thalweg as tw
from thalweg.page.entry import begin
from thalweg.pictures.curve import graph

QUARTIC = "x^4 - 3x^3 + 2"


def ask(name, **arguments):
    *_, (last, buffers) = begin(name, json.dumps(arguments))

    def restored(item):
        return np.frombuffer(buffers[item["$array"]], item["type"]) if "$array" in item else item

    message = json.loads(last, object_hook=restored)
    return message.get("final", message)


def drawn(text, left=-3.1, right=2.9, **options):
    return graph(tw.formula(text, **options), left, right)


@pytest.mark.parametrize(
    ("text", "breaks"),
    [
        (QUARTIC, []),
        ("|x - 0.123|", []),
        ("cbrt(x - 0.123)", []),
        ("tanh(1000x)", []),
        ("10^9 + x^2/10^6", []),
        ("sign(x - 0.123) + x^2", [0.123]),
        ("1/(x - 0.123) + x^2", [0.123]),
        ("tan(x)", [-np.pi / 2, np.pi / 2]),
    ],
)
def test_the_line_breaks_at_jumps_and_poles_and_nowhere_else(text, breaks):
    line = drawn(text)
    assert np.all(np.diff(line.x) >= 0)
    assert line.x[np.isnan(line.y)] == pytest.approx(breaks, abs=1e-9)
    assert not line.undefined.size


@pytest.mark.parametrize("text", ["tan(x)", "1/(x - 0.123)^2", "1/x + x^2", "x - log(x)"])
def test_a_pole_leaves_the_picture_and_does_not_flatten_it(text):
    line = drawn(text)
    assert np.nanmax(line.y) > line.top
    assert line.top - line.bottom < 50


def test_the_picture_holds_a_smooth_curve_down_to_its_very_minimum():
    line = drawn(QUARTIC)
    assert line.bottom < line.y.min() == pytest.approx(-6.54296875, abs=1e-12)
    assert line.y.max() < line.top


def test_the_curve_reaches_the_edges_of_its_domain():
    line = drawn("sqrt(2 - x^2)", maximize=True)
    assert line.undefined == pytest.approx(np.array([[-3.1, -(2**0.5)], [2**0.5, 2.9]]))
    assert (np.nanmin(line.y), np.nanmax(line.y)) == pytest.approx((0, 2**0.5), abs=1e-6)


def test_a_run_in_one_variable_brings_its_tangents_and_newton_s_parabolas():
    def rolled(method):
        return ask("rolling.roll", scene=tw.Scene(tw.formula(QUARTIC), [method], 6).to_data())

    curve = rolled(tw.Newton())["curve"]
    assert curve["points"][:3] == pytest.approx([6, 650, 13 / 3])
    assert curve["usesCurvature"]
    assert not rolled(tw.GradientDescent(0.01))["curve"]["usesCurvature"]

    where = {"center": [6], "half_width": 1, "at": 6, "to": 13 / 3, "curved": True}
    models = ask("curve.models", landscape=tw.formula(QUARTIC).spec, **where)
    assert models["tangent"] == pytest.approx([6, 650, 7, 650 + 540])
    assert models["parabola"][[0, 1, -2, -1]] == pytest.approx([5, 272, 7, 1352])
    assert models["plumb"] == pytest.approx([13 / 3, 200, *curve["points"][2:4]])


def test_a_path_is_projected_onto_a_slice():
    scene = tw.Scene(tw.bowl(n=3), [tw.GradientDescent(0.001)], (1, 2, 3), max_steps=50)
    plane = {"origin": [0, 1, 1], "directions": [[0, 0, 1], [0.6, 0.8, 0]]}
    asked = {"plane": plane, "start": [1, 2, 3], "steps": 50}
    assert ask("slice.path", **asked)["path"] == pytest.approx([2, 1.4])
    x, y, z = scene.run()[0].path.T
    path = ask("slice.path", **asked, scene=scene.to_data())["path"].reshape(-1, 2)
    assert path == pytest.approx(np.column_stack([z - 1, 0.6 * x + 0.8 * (y - 1)]))


def test_the_strip_of_basins_changes_color_on_the_hill_between_two_dips():
    scene = tw.Scene(tw.two_dips(), [tw.GradientDescent(0.02)]).to_data()
    reply = ask("ensembles.basins", scene=scene, center=[1], half_width=2, theme="light")
    colors = reply["pixels"].reshape(-1, 4)[:, :3].astype(int)
    [change] = np.flatnonzero(np.diff(colors.argmax(axis=1)))
    assert change + 1 == len(colors) // 4


def test_the_table_gives_the_rows_asked_for_and_every_variable_only_on_request():
    scene = tw.Scene(tw.bowl(), [tw.GradientDescent(0.001)], max_steps=300)
    [run] = scene.run()
    some = ask("rolling.rows", scene=scene.to_data(), first=290, count=50)
    assert "100 variables" in some["note"]
    assert np.array_equal(some["values"].reshape(11, -1)[:, :6], run.path[290:, :6])
    whole = ask("rolling.rows", scene=scene.to_data(), first=0, count=301, every_variable=True)
    assert np.array_equal(whole["values"].reshape(301, -1)[:, :100], run.path)


def test_only_a_ball_that_is_not_lost_is_worth_following():
    land = tw.formula("(x - 30)^2 + (y - 40)^2", center=(0, 0), half_width=2)

    def corners(lr):
        scene = tw.Scene(land, [tw.GradientDescent(lr)], (1, -1))
        return ask("rolling.roll", scene=scene.to_data())["corners"]

    assert np.ravel(corners(0.1)) == pytest.approx([1, -1, 30, 40], abs=1e-3)
    assert corners(1.1) is None


def test_a_path_in_many_variables_does_not_wait_for_its_explanation():
    scene = tw.Scene(tw.bowl(), [tw.GradientDescent(0.001)], max_steps=50).to_data()
    *_, (draft, _), (final, _) = begin("rolling.roll", json.dumps({"scene": scene}))
    draft, final = json.loads(draft)["draft"], json.loads(final)["final"]
    assert (draft["steps"], draft["ending"]["explanation"]) == (50, "")
    assert final["ending"]["explanation"]


def test_a_bump_between_steep_walls_fills_the_picture():
    line = drawn("p^7 (1-p)^3", -2.5, 2.5, maximize=True)
    peak = 0.7**7 * 0.3**3
    assert line.bottom < 0 < peak < line.top < line.bottom + 3 * peak


def test_the_heights_shown_hold_a_start_high_on_a_wall():
    assert drawn(QUARTIC, -3, 9).top < 100
    assert graph(tw.formula(QUARTIC), -3, 9, starts=[6]).top > 650


@pytest.mark.parametrize("text", ["x^2", "x^3", "x^8", "exp(5x)"])
def test_a_curve_with_no_bump_is_shown_whole(text):
    line = graph(tw.formula(text), -2.5, 2.5, starts=[0.01])
    assert line.bottom < line.y.min() < line.y.max() < line.top
