"""An exercise with constraints: typing it, editing it, and taking it home."""

import numpy as np
import pytest

import thalweg as tw
from thalweg.analysis.iterates import columns
from thalweg.export import pytorch, script
from thalweg.optimizers.source import template_of
from thalweg.page.requests import ensembles, formula, landscape, methods
from thalweg.problems import from_spec
from thalweg.tasks.goals import goal_on

CIRCLE = "max 3x + 4y on x^2 + y^2 = c"
CORNER = "Minimize (x − 2)² + (y − 1)² with x² ≤ y, x + y ≤ 2"


@pytest.mark.parametrize(
    ("text", "function", "limits"),
    [
        ("Maximize 3x + 4y on x² + y² = 4", "3x + 4y", "x² + y² = 4"),
        ("min 2πr² + 2πrh with πr²h = 1000, r, h ≥ 0", "2πr² + 2πrh", "πr²h = 1000, r, h ≥ 0"),
        ("f(x, y) = xy, where x + y = 1", "f(x, y) = xy", "x + y = 1"),
        ("max xy on the unit circle x^2 + y^2 = 1", "xy", "x^2 + y^2 = 1"),
        ("min x^2 + y^2 given that xy = 1", "x^2 + y^2", "xy = 1"),
        ("min x^2 subject to the constraint x >= 1", "x^2", "x >= 1"),
        ("min x^2", "x^2", None),
        ("lambda x, on =2: on * x**2", "lambda x, on =2: on * x**2", None),
        ("lambda x: x**2 # with a = 2", "lambda x: x**2 # with a = 2", None),
    ],
)
def test_an_exercise_is_read_as_it_is_worded(text, function, limits):
    spec = tw.formula(text).spec
    assert (spec["text"], spec.get("subject_to")) == (function, limits)


def edited(land, **changes):
    """Make a change as the page does."""
    spec = {**land.spec, **changes} | ({"names": None} if "text" in changes else {})
    return from_spec(spec | formula.carried_over(spec, list(land.names), "text" in changes))


@pytest.mark.parametrize(
    ("limits", "text", "names"),
    [
        ("x + y <= 3", "x^2 + y^2 + z^2", "xyz"),
        ("x^2 + y^2 = 1", "x", "xy"),
        ("x^2 + y^2 = 1", "y + t", None),
        ("x + y <= 3", "w^2", None),
        ("x, y >= 0", "x^2", None),
    ],
)
def test_constraints_outlive_a_formula_unless_they_bring_stale_variables(limits, text, names):
    after = edited(tw.formula("x^2 + y^2", subject_to=limits), text=text)
    assert after.spec.get("subject_to") == (names and limits)
    assert after.names == (tuple(names) if names else tw.formula(text).names)


def test_names_in_the_constraints_alone_are_asked_about_once_and_go_with_them():
    land, changes = tw.formula("x^2", center=[1]), {"subject_to": "x + t = a, t^2 <= b"}
    for label in "t is a variable", "a is a constant", "b is a constant":
        with pytest.raises(tw.InputError) as asked:
            edited(land, **changes)
        changes |= next(each for each in asked.value.readings if each["label"] == label)
        del changes["label"]
    land = edited(edited(land, **changes), text="x^4")
    assert (land.names, land.spec["constants"]) == (("x", "t"), {"a": 1, "b": 1})
    assert edited(land, subject_to="x >= b").spec["constants"] == {"b": 1}
    for bare in edited(land, subject_to=None), edited(land, text="w^2"):
        assert (len(bare.names), bare.spec["constants"]) == (1, None)


@pytest.mark.parametrize(
    ("text", "before", "now", "ending"),
    [
        (CIRCLE, 4, 4, "The maximum is 10, with λ = 1.25."),
        (CIRCLE, 4, 4.41, "by 0.5; λ there predicts 1.25 × 0.41 = 0.5125."),
        ("min x^2 + 4y^2 on xy = c", 2, 3, "by 4; λ there predicts −(−4) × 1 = 4."),
        ("min x^2 with x >= c", 1, 1.1, "by 0.21; λ there predicts −2 × (−0.1) = 0.2."),
        (
            "min x^2 with x <= c",
            1,
            2,
            "active. Since c = 1 it has changed by 0; λ there predicts 0.",
        ),
        (CIRCLE, 4, -1, "No maximum was found, so there is no price."),
    ],
)
def test_a_multiplier_is_a_price(text, before, now, ending):
    spec = dict(tw.formula(text, constants={"c": now}).spec)
    assert formula.price(spec, "c", before)["text"].replace("\u00a0", " ").endswith(ending)


def test_a_constant_of_the_function_has_no_price():
    spec = dict(tw.formula("c x^2 with x >= c", constants={"c": 2}).spec)
    assert formula.price(spec, "c", 1) == {"text": ""}


def test_the_table_has_the_central_path():
    table = columns(tw.descend(tw.formula("(x + 1)² + (y − 1)² with x ≥ 0"), tw.Barrier()))
    x = np.array([0.3660254038, 0.0477225575, 0.0049752469])
    assert table["x"][1:4] == pytest.approx(x, abs=5e-11)
    assert table["t"][1:4] == pytest.approx([1, 10, 100])
    assert table["λ1 (x ≥ 0)"][1:4] == pytest.approx(2 * (x + 1))
    assert not table["violation"].any()


def test_sqp_comes_to_rest_on_a_level_edge():
    run = tw.descend(tw.formula("max x + y with x, y >= 0, x + y <= 1"), tw.SQP(), max_steps=300)
    assert (run.status, sum(run.end)) == ("stationary", pytest.approx(1))


def test_a_race_under_an_l1_penalty_has_the_methods_that_find_its_zeros():
    racers = landscape.describe(tw.fit("y = a + b x", {"x": [1, 2, 3], "y": [1, 3, 4]}, l1=1).spec)[
        "racers"
    ]
    assert racers == ["GradientDescent", "CoordinateDescent", "ProximalGradient"]


def test_the_page_offers_what_can_run_and_says_what_noise_cannot_do():
    land = tw.formula(CORNER)
    assert landscape.describe(land.spec)["racers"] == ["SQP", "AugmentedLagrangian", "Barrier"]
    noisy = tw.Scene(land, [tw.SQP()], noise=1).to_data()
    assert methods.caveats(noisy)["caveats"] == ["Noise does not reach this method."]
    with pytest.raises(tw.InputError, match="no cloud"):
        next(ensembles.cloud(noisy))


@pytest.mark.parametrize("method", [tw.SQP, tw.AugmentedLagrangian, tw.Barrier])
def test_a_copy_a_link_and_a_script_take_the_same_path(method):
    scene = tw.Scene(tw.formula(CORNER), [method(), tw.Ball.from_code(template_of(method))])
    run, copy = tw.Scene.from_link(scene.link()).run(trust_code=True)
    exported = {}
    exec(script.script(scene), exported)
    for path in copy.path, *exported["paths"]:
        np.testing.assert_array_equal(path, run.path)
    with pytest.raises(tw.InputError, match="Take the Python script"):
        pytorch.script(scene)


def test_a_loop_can_meet_the_constraints_itself():
    def primal_dual(grad, x, constraints, lr=0.1):
        multipliers = np.zeros(1)
        while True:
            c = constraints.values(x)
            x = x - lr * (grad(x) + (multipliers + c) @ constraints.jacobian(x))
            multipliers += lr * c
            yield x

    run = tw.descend(tw.formula("x^2 + y^2 on x + y = 2"), primal_dual, (3, 1))
    assert (run.status, run.minimum) == ("arrived", pytest.approx((1, 1)))
    assert run.violation[1] > 0.1
    with pytest.raises(tw.InputError, match="needs constraints"):
        tw.descend(tw.valley(), primal_dual)


def test_a_task_is_not_met_by_breaking_a_constraint():
    balls = [tw.SQP(), tw.AugmentedLagrangian(growth=1, multipliers=False)]
    scene = tw.Scene(tw.formula(CORNER), balls, stop="never", max_steps=10)
    goal, (inside, outside) = goal_on(scene, {"kind": "loss", "value": 1.01}), scene.run()
    assert goal.accepts(goal.judge(inside).score)
    assert (outside.final_value < 1, goal.judge(outside).score) == (True, None)
