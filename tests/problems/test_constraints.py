"""Constraints as they are typed, and the runs under them."""

import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

import thalweg as tw
from thalweg.constraints.reading import read_region
from thalweg.engine.stepper import refusal
from thalweg.formulas.reading import read
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import suggested

BOWL, CORNER = "(x - 3)^2 + 10(y - 3)^2", (3 / 11, 30 / 11)


@pytest.fixture(scope="module")
def cut():
    return tw.formula(BOWL, subject_to="x + y ≤ 3")


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("0 <= x <= 1, x + y ≤ 3", "x >= 0; x <= 1; x + y <= 3"),
        ("0<=x<=1,0<=y<=1", "x >= 0; x <= 1; y >= 0; y <= 1"),
        ("-1 < x, y < 1", "x >= -1; x <= 1; y >= -1; y <= 1"),
        ("x, y >= 0", "x >= 0; y >= 0"),
        ("s.t. |x| \\le 1 and\ny\\geq0", "x >= -1; x <= 1; y >= 0"),
        ("\\text{s.t. } x \\ge 0 \\\\ y &\\le \\frac12", "x >= 0; y <= 0.5"),
        ("{(x > 0) && (2(y - x) = t)}", "x >= 0; y - x = 1"),
        ("x ∈ [0, 1], y in (0, ∞)", "x >= 0; x <= 1; y >= 0"),
        ("0,5x + y <= 1,5", "x + 2y <= 3"),
        ("x^2 <= 4", "x >= -2; x <= 2"),
        ("|x| + |y| <= 1", "x + y <= 1; x - y <= 1; y - x <= 1; -x - y <= 1"),
        ("(x-1)² + y² ≤ t^2.", "x^2 - 2x + y^2 <= 3"),
        ("2 >= sqrt(x^2 + y^2)", "x^2 + y^2 <= 4"),
        ("sqrt((x - 0.1)^2 + (y - 0.7)^2) <= 2", "(x - 0.1)^2 + (y - 0.7)^2 <= 4"),
        ("sqrt(|x| + |y|) <= 2", "|x| + |y| <= 4"),
        ("sqrt(x - 0.01) <= 1", "0.01 <= x <= 1.01"),
        ("(x + y)^0.5 <= 2", "0 <= x + y <= 4"),
        ("sqrt(x + y) = 2", "x + y = 4"),
    ],
)
def test_constraints_are_read_as_on_paper(typed, plain):
    formula, points = read("t x + y", {"t": 2}), 3 * np.random.default_rng(0).normal(size=(2, 60))
    ours, theirs = (read_region(text, formula).project(points) for text in (typed, plain))
    assert ours == pytest.approx(theirs, abs=1e-12)
    assert not np.allclose(ours, points)


@pytest.mark.parametrize(
    ("typed", "blamed", "words"),
    [
        ("|x| >= 1", "|x| >= 1", "has a kink"),
        ("x >= 0, |x| y = 1", "|x| y = 1", "has a kink"),
        ("x - x >= 1", "x - x >= 1", "never holds"),
        ("x + y <= budget", "budget", "a variable, or a constant"),
        ("x + y", "x + y", "needs ≤"),
        ("x >= 1 y >= 2", "1 y", "two ways"),
        ("x != 1", "!=", "not supported"),
        ("x < 1," * 200 + "y < 1", "y < 1", "200 constraints"),
    ],
)
def test_a_refusal_points_at_its_cause(typed, blamed, words):
    with pytest.raises(tw.InputError, match=words) as caught:
        tw.formula("x + y", subject_to=typed)
    error = caught.value
    assert (typed[error.position :][: error.length], error.field) == (blamed, "subject_to")


@pytest.mark.parametrize(
    "typed",
    ["sqrt(x^2 + y^2 - 1) <= 1", "sqrt(x^2 - 1) <= 1", "sqrt(x)^2 <= 1", "sqrt(x^2 + y) <= 1"],
)
def test_a_point_is_infeasible_where_a_root_has_no_value(typed):
    land = tw.formula("x + y", subject_to=typed)
    assert land.violation(np.array([-0.1, -0.1])) > 0


def test_constraints_travel_in_a_link_and_none_leave_no_trace(cut):
    scene = tw.Scene(cut, [tw.Momentum(0.02, 0.5)])
    assert np.array_equal(tw.Scene.from_link(scene.link()).run()[0].path, scene.run()[0].path)
    assert tw.formula(BOWL, subject_to=" ").spec == tw.formula(BOWL).spec
    assert "subject_to" not in tw.formula(BOWL).spec


def test_the_exercise_on_projection():
    land = tw.formula("(w - 2)^2", subject_to="w >= 0")
    run = tw.descend(land, tw.GradientDescent(0.15), -1)
    assert run.path[:5, 0] == pytest.approx([-1, 0, 0.6, 1.02, 1.314])
    assert run.unprojected(1) == pytest.approx([-0.1])
    assert (run.minimum, run.active) == ((2.0,), ())


@pytest.mark.parametrize("start", [(-1, 0), (3, 3)])
@pytest.mark.parametrize(
    "method", [tw.GradientDescent(0.04), tw.Momentum(0.02, 0.8), tw.Nesterov(0.02, 0.8)]
)
def test_each_linear_method_ends_at_the_constrained_minimum(cut, method, start):
    run = tw.descend(cut, method, start)
    assert run.minimum == pytest.approx(CORNER, abs=1e-14)
    assert run.active[0].multiplier == pytest.approx(60 / 11)
    assert "x + y ≤ 3 (multiplier 5.45)" in run.explanation
    assert run.sentence.startswith("at the minimum")
    assert tw.descend(cut, method, start, 500, stop="never").end == pytest.approx(CORNER, abs=1e-12)
    assert tw.descend(cut, method, start, stop="gradient").slope[-1] < 1e-6
    assert tw.descend(cut, method, start, stop="loss").steps > 0
    assert tw.predict(cut, method).lr_limit is None


def test_methods_that_projection_would_make_wrong_are_refused(cut):
    box = tw.formula(BOWL, subject_to="x <= 1, y >= 0")
    linear = {"GradientDescent", "Momentum", "Nesterov", "SQP", "AugmentedLagrangian", "Barrier"}
    linear |= {"ProximalGradient", "SVRG"}
    scaling = {"Adam", "AdamW", "RMSprop", "AdaGrad", "Lion"}
    for land, allowed in (cut, linear), (box, linear | scaling):
        assert {name for name, method in METHODS.items() if not refusal(method, land)} == allowed
    with pytest.raises(tw.InputError, match=r"Adam scales each coordinate.*bounds only"):
        tw.descend(cut, tw.Adam(0.1))
    assert tw.descend(box, tw.Adam(**suggested(tw.Adam, box))).minimum == (1, 3)


def test_an_own_method_is_projected_and_judged_honestly(cut):
    @dataclass(frozen=True)
    class OwnAdam(tw.Adam):
        pass

    @dataclass(frozen=True)
    class OwnNesterov(tw.Nesterov):
        pass

    run = tw.descend(cut, OwnAdam(0.05), (0, 0), 3000)
    assert (run.status, run.diagnosis) == ("stopped", "not_moving")
    assert run.end == pytest.approx((1.5, 1.5), abs=0.1)
    own, ours = (tw.descend(cut, kind(0.02, 0.8)) for kind in (OwnNesterov, tw.Nesterov))
    assert np.array_equal(own.path, ours.path)
    for kind in OwnNesterov, tw.Nesterov:
        swept = tw.sweep(cut, kind, lr=[0.01, 0.02], beta=0.8)
        assert np.ravel(swept.steps)[1] == ours.steps


def test_a_linear_program_has_its_maximum_at_a_corner():
    land = tw.formula(
        "3x + 5y", maximize=True, subject_to="x <= 4, 2y <= 12, 3x + 2y <= 18, x, y >= 0"
    )
    run = tw.descend(land, tw.GradientDescent(land.safe_step))
    assert land.minima == (pytest.approx((2, 6)),)
    assert land.sign * land.lowest == pytest.approx(36)
    assert land.region.contains(np.array(land.start))
    assert [each.multiplier for each in run.active] == pytest.approx([1.5, 1])
    assert "This maximum" in run.explanation
    assert "makes f higher" in run.explanation


@pytest.mark.parametrize(
    ("text", "subject_to", "minimum", "multipliers"),
    [
        ("x + y", "x^2 + y^2 <= 2", (-1, -1), [0.5]),
        ("x^2 + y^2", "x + y = 2", (1, 1), [-2]),
        ("x^2 + y^2", "x >= 1000, y >= 2000", (1000, 2000), [2000, 4000]),
        ("x^3 + y^2", "x >= -1", (-1, 0), [3]),
        ("x + 2y + 3z", "x^2 + y^2 + z^2 <= 2, x + y + z = 0", (1, 0, -1), [0.5, -2]),
    ],
)
def test_textbook_minima_and_multipliers(text, subject_to, minimum, multipliers):
    land = tw.formula(text, subject_to=subject_to)
    run = tw.descend(land, tw.GradientDescent(land.safe_step))
    assert run.minimum == pytest.approx(minimum, abs=1e-12)
    assert [each.multiplier for each in run.active] == pytest.approx(multipliers)
    assert np.abs(np.subtract(minimum, land.center)).max() < land.half_width


def test_a_simplex_in_fifty_variables():
    names = [f"x{i}" for i in range(1, 51)]
    text = " + ".join(f"({name} - {i}/4)^2" for i, name in enumerate(names))
    land = tw.formula(text, subject_to=f"x >= 0, {' + '.join(names)} = 1")
    run = tw.descend(land, tw.GradientDescent(0.2))
    assert run.minimum == pytest.approx([0] * 47 + [1 / 12, 4 / 12, 7 / 12], abs=1e-12)
    assert "46 more" in run.explanation


@pytest.mark.parametrize(
    ("text", "subject_to", "start", "lr", "diagnosis", "words"),
    [
        ("x + y", "x + y >= 1, x, y >= 0", (2, 2), 0.1, "many_minima", "many minima"),
        ("x", "x^2 <= 1", 0.5, 0.1, "on_boundary", "x ≥ −1 (multiplier 1)"),
        ("-3x - 2y", "x + y <= 4, x <= 2, y <= 2", (0, 0), 0.1, "on_boundary", "not unique"),
        ("x^2 + y^2", "x >= 0", (1, 1), 0.1, "on_boundary", "nothing holds the ball"),
        ("y - x^2", "y >= 0, |x| <= 1", (0, 1), 0.1, "saddle", "no minimum"),
        ("-x^2", "-1 <= x <= 2", -0.5, 0.1, "local_minimum", "−4 at x = 2"),
        ("x log(x)", "x >= 0", -1, 0.1, "undefined", "x ≥ 0"),
        ("x - log(x)", "x >= 2", -1, 0.1, "on_boundary", "x ≥ 2 (multiplier 0.5)"),
        ("x^2 + y^2", "x + y = 2", (2, 0), 0.1, "on_boundary", "Reducing its right side"),
        (BOWL, "x + y <= 3", (0, 0), 1.0, "too_large", "overshot"),
        ("x + y", "x <= 1", (0, 0), 0.5, "unbounded", "falls without limit"),
    ],
)
def test_each_ending_is_told_truly(text, subject_to, start, lr, diagnosis, words):
    run = tw.descend(tw.formula(text, subject_to=subject_to), tw.GradientDescent(lr), start)
    assert run.diagnosis == diagnosis
    assert words in run.explanation


def test_a_step_that_bounces_between_walls_gets_a_remedy_that_works():
    land = tw.formula(BOWL, subject_to="x <= 1, 2 <= y <= 4")
    run = tw.descend(land, tw.GradientDescent(0.5), max_steps=500)
    assert run.diagnosis == "cycle"
    assert tw.descend(land, tw.GradientDescent(**run.remedy.settings)).minimum == (1, 3)


def test_sweeps_and_noise_keep_to_the_region(cut):
    rates = [0.01, 0.05, 0.15]
    singly = [tw.descend(cut, tw.Momentum(lr, 0.5), (3, 3)).steps for lr in rates]
    swept = tw.sweep(cut, tw.Momentum, start=(3, 3), lr=rates, beta=0.5)
    assert np.ravel(swept.steps).tolist() == singly
    noisy = tw.descend(cut, tw.Momentum(0.02, 0.5), max_steps=200, noise=5.0)
    assert cut.region.contains(noisy.path.T).all()
    assert np.array_equal(cut.region.project(noisy.unprojected(150)), noisy.path[150])


def test_the_live_check_needs_no_parser():
    code = (
        "import sys; from thalweg.checks import run_checks;"
        "assert run_checks('p')[0].passed and 'lark' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("text", "subject_to"),
    [("|x| + |y|", "x + 2y = 1"), ("(x - 2)^2 + (y - 0.6)^2 + |y|", "x + y <= 1.6")],
)
def test_no_multiplier_is_read_off_one_side_of_a_kink(text, subject_to):
    schedule = tw.Schedule("exponential", 2000, final=1e-4)
    land = tw.formula(text, subject_to=subject_to)
    run = tw.descend(land, tw.GradientDescent(0.1), (1, 0.3), schedule=schedule)
    assert run.status == "arrived"
    assert np.isnan([each.multiplier for each in run.active]).tolist() == [True]
    assert "has a kink" in run.explanation


def test_an_f_with_no_value_on_the_boundary_is_found_inside():
    faces = [f"x{i}" for i in range(1, 7)]
    mean = " + ".join(f"{i} {x}" for i, x in enumerate(faces, 1))
    limits = f"{' + '.join(faces)} = 1, x >= 0, {mean} = 5"
    [die] = tw.formula(" + ".join(f"{x} log({x})" for x in faces), subject_to=limits).minima
    assert np.diff(np.log(die), 2) == pytest.approx(0, abs=1e-6), "Jaynes's die is geometric"
    assert np.dot(die, range(1, 7)) == pytest.approx(5)
