"""Any smooth constraints: the three methods, and what is said of their runs."""

import math
import re

import numpy as np
import pytest

import thalweg as tw
from benchmarks import constrained
from benchmarks.hock_schittkowski import PROBLEMS
from thalweg.analysis.diagnoses import arrivals
from thalweg.analysis.standings import Entrant, finish_of, standings
from thalweg.minima import constrained as second_order
from thalweg.minima.classify import Place

PENALTY = tw.AugmentedLagrangian(multipliers=False)
CIRCLE = "x^2 + y^2 = 4"


@pytest.mark.parametrize("method", [tw.SQP(), tw.AugmentedLagrangian(), PENALTY], ids=repr)
@pytest.mark.parametrize(
    ("text", "subject_to", "value", "point", "multipliers"),
    [
        ("max 3x + 4y", CIRCLE, 10, (1.2, 1.6), [1.25]),
        ("x^2 + 4y^2", "xy = 2", 8, (2, 1), [-4]),
        (
            "f(r, h) = 2 pi r^2 + 2 pi r h",
            "pi r^2 h = 1000, r, h >= 0",
            553.581045,
            (5.419261, 10.838521),
            [-2 / 5.419261],
        ),
        ("(x - 2)^2 + (y - 1)^2", "x^2 <= y, x + y <= 2", 1, (1, 1), [2 / 3, 2 / 3]),
        ("x^2 + y^2", "x^2 + 2y^2 <= 5", 0, (0, 0), []),
    ],
)
def test_a_textbook_exercise(method, text, subject_to, value, point, multipliers):
    run = tw.descend(tw.formula(text, subject_to=subject_to), method)
    assert run.status == "arrived"
    assert run.final_value == pytest.approx(value, abs=1e-5)
    assert np.abs(run.end) == pytest.approx(point, abs=1e-6)
    assert [each.multiplier for each in run.active] == pytest.approx(multipliers, rel=1e-6)


def test_the_verdict_gives_the_answer():
    run = tw.descend(tw.formula("max 3x + 4y", subject_to=CIRCLE), tw.SQP())
    assert run.explanation.startswith(
        "This maximum, f = 10 at (1.2, 1.6), lies on x^2 + y^2 = 4 (multiplier 1.25)."
    )


def test_the_survey_finds_both_minima():
    land = tw.formula("x^2 + 4y^2", subject_to="xy = 2")
    assert np.allclose(land.minima, [(2, 1), (-2, -1)], 0, 1e-12)


@pytest.mark.parametrize("volume", [1e-9, 1e9])
def test_sqp_solves_a_can_of_any_size(volume):
    land = tw.formula("f(r, h) = 2 pi r^2 + 2 pi r h", subject_to=f"pi r^2 h = {volume}, r, h >= 0")
    radius = (volume / 2 / math.pi) ** (1 / 3)
    assert tw.descend(land, tw.SQP()).end == pytest.approx((radius, 2 * radius), rel=1e-6)


def test_each_step_of_the_barrier_is_a_central_point():
    run = tw.descend(tw.formula("(x + 1)^2 + (y - 1)^2", subject_to="x >= 0"), tw.Barrier())
    assert run.states["t"][1:4].tolist() == [1, 10, 100]
    assert run.path[1:4, 0] == pytest.approx([0.3660254038, 0.0477225575, 0.0049752469], abs=1e-10)
    assert np.all(run.loss[1:] - 1 <= run.states["gap"][1:])


def test_the_penalty_method_misses_by_the_multiplier_over_rho():
    run = tw.descend(tw.formula("x^2 + y^2", subject_to="x + y = 2"), PENALTY)
    rho = 10.0 ** np.arange(4)
    assert run.path[1:5, 0] == pytest.approx(rho / (1 + rho), abs=1e-12)
    assert run.violation[1:5] == pytest.approx(2 / (1 + rho))


def test_sqp_solves_a_convex_quadratic_program_in_one_step():
    land = tw.formula("(x - 30)^2 + 2(y - 1)^2", subject_to="x + y <= 20, y >= 0")
    assert tw.descend(land, tw.SQP(), (-5, -5)).path[1] == pytest.approx((20, 0), abs=1e-12)


@pytest.mark.parametrize("method", [tw.SQP(), tw.AugmentedLagrangian(), tw.Barrier()], ids=repr)
def test_a_linear_program(method):
    land = tw.formula("max 3x + 2y", subject_to="x + y <= 400, x + 3y <= 600, x, y >= 0")
    run = tw.descend(land, method, (500, 500))
    assert run.minimum == pytest.approx((400, 0))
    assert run.violation[-1] == 0


def test_the_barrier_keeps_a_linear_equality():
    land = tw.formula(
        "x log(x) + y log(y) + z log(z) + x", subject_to="x + y + z = 1, x, y, z >= 0"
    )
    run = tw.descend(land, tw.Barrier(), (1, 2, 3))
    central = run.path[run.states["t"] > 0]
    assert central.sum(axis=1) == pytest.approx(1, abs=1e-9)
    assert run.minimum == pytest.approx(np.array([1, math.e, math.e]) / (1 + 2 * math.e))


def test_hock_and_schittkowski():
    assert len(PROBLEMS) == 17
    assert [str(row) for row in constrained.hock_schittkowski() if not row.met] == []


@pytest.mark.parametrize("seed", range(12))
def test_generated_runs_agree_with_slsqp(seed):
    assert [claim for claim, is_true in constrained.checked(seed) if not is_true] == []


@pytest.mark.parametrize(
    ("owner", "name", "fault", "caught"),
    [
        (second_order, "examine", lambda *_: Place("slope", ()), "a convex problem is solved"),
        (arrivals, "figure", lambda x, _=3: f"{1.5 * abs(x):.3f}", "as stated"),
    ],
)
def test_the_oracle_finds_a_planted_fault(monkeypatch, owner, name, fault, caught):
    monkeypatch.setattr(owner, name, fault)
    monkeypatch.setattr("thalweg.minima.survey.constrained.examine", second_order.examine)
    assert any(caught in claim for claim, is_true in constrained.checked(2) if not is_true)


@pytest.mark.parametrize(
    ("text", "subject_to", "start", "diagnosis", "said"),
    [
        ("x + y", "x^2 + y^2 <= 1, x + y >= 3", None, "no_feasible_point", "No feasible point"),
        ("x + y", "x >= 1, x <= 0", None, "no_feasible_point", "x ≥ 1 by 0.5 and x ≤ 0 by 0.5"),
        ("x^2 + 4y^2", CIRCLE, (0, 3), "saddle", "this is a constrained maximum"),
        ("x^2 + 2y^2 + 3z^2", "x^2 + y^2 + z^2 = 1", (0, 2, 0), "saddle", "constrained saddle"),
        ("f(x, y) = x", "y = x^2", None, "unbounded", "looks unbounded"),
        ("max x + y", "x, y >= 0, x - y <= 1", None, "unbounded", "is unbounded"),
        ("f(x, y) = x", "y^2 <= x^3", (1, 0.5), "no_multipliers", "vanishes"),
        (
            "f(x, y) = y",
            "(x-1)^2 + y^2 <= 1, (x+1)^2 + y^2 <= 1",
            None,
            "no_multipliers",
            "dependent",
        ),
        ("x^2 + y^2", CIRCLE, None, "inconclusive", "second-order test"),
        ("f(x, y) = y", "y = x^4", (1, 1), "inconclusive", "second-order test"),
        ("x", "x^2 + y^2 = 0", None, "no_multipliers", "near (0, 0), with f ≈ 0"),
        ("max x", "y <= (1-x)^3, x, y >= 0", None, "no_multipliers", "near (1, 0), with f ≈ 1."),
        ("max x + y", "sqrt(x) + sqrt(y) = 2", None, "edge_of_domain", "no value for sqrt(x)"),
        ("max x + y", "sqrt(x) + sqrt(y) = 2, x, y >= 0", (4, 0), "no_multipliers", "infinite"),
        ("x + y", "sqrt(x) + sqrt(y) <= 2, x, y >= 0", None, "on_boundary", "on x ≥ 0 (mult"),
        ("x + y", "ln(x) + ln(y) >= 0", (-1, 1), "undefined", "no finite value for ln(x)"),
        ("x + 4y", "1/x + 1/y = 1, x, y > 0", None, "on_boundary", "f = 9 at (3, 1.5)"),
        ("x + y", "x^1.5 + 1 <= y, x >= 0", None, "on_boundary", "f = 1 at (0, 1)"),
        ("min t + x", "x^2 + y^2 <= t", None, "on_boundary", "(x, y, t) = (−0.5, 0, 0.25)"),
        ("x + y", "xy = 1", (2, 2), "local_minimum", "only a local minimum"),
    ],
)
def test_the_verdict_tells_endings_apart(text, subject_to, start, diagnosis, said):
    run = tw.descend(tw.formula(text, subject_to=subject_to), tw.SQP(), start)
    assert run.diagnosis == diagnosis
    assert said in run.explanation


@pytest.mark.parametrize("x", [0, 1e-12, 1e-9, 1e-7])
def test_an_inflection_along_the_constraint_is_no_minimum(x):
    land = tw.formula("f(x, y) = y", subject_to="y = x^3")
    assert land.known.examine((x, x**3)).shape == "saddle"


@pytest.mark.parametrize(
    ("subject_to", "point"),
    [
        ("1/x + 1/y = 1", (4e-13, 2e-13)),
        ("sqrt(x) + sqrt(y) = 2", (1, 1e-25)),
        ("ln(x) + ln(y) >= 0", (1e-14, 1)),
    ],
)
def test_a_vast_slope_excuses_no_violation(subject_to, point):
    assert tw.formula("x + y", subject_to=subject_to).violation(np.array(point)) > 0.9


def test_the_far_point_of_an_unbounded_problem_is_feasible_as_written():
    run = tw.descend(tw.formula("max x^2 + y^2", subject_to="xy = 1"), tw.SQP())
    assert np.prod(run.facts.point) == pytest.approx(1)
    assert not re.search(r"\(0, |, 0\)", run.explanation)


def test_the_barrier_reaches_a_ring_of_minima():
    run = tw.descend(tw.formula("x^2 + y^2", subject_to="x^2 + y^2 >= 1"), tw.Barrier())
    assert run.final_value == pytest.approx(1, abs=1e-12)
    assert run.evaluations.hessians < 200


def test_an_infimum_that_is_not_reached_is_not_called_unbounded():
    run = tw.descend(tw.formula("f(x, y) = x", subject_to="xy = 1, x >= 0"), tw.SQP())
    assert run.status != "arrived"
    assert run.diagnosis != "unbounded"


def test_the_barrier_says_that_it_found_no_interior():
    run = tw.descend(tw.formula("x + y^2", subject_to="x^2 + y^2 <= 1, x >= 1"), tw.Barrier())
    assert "strictly inside every inequality, and none was found" in run.explanation


def test_the_barrier_does_not_deny_the_interior_that_its_last_step_found():
    run = tw.descend(tw.formula("x + y", subject_to="x + y >= 1, x >= 0"), tw.Barrier(), (0, 0), 1)
    assert run.land.constraints.hold_strictly(run.path[-1])
    assert "none was found" not in run.explanation


def test_an_infeasible_ball_never_beats_a_feasible_one():
    land = tw.formula("x + y", subject_to="x^2 + 2y^2 <= 1")
    runs = tw.Scene(land, [PENALTY, tw.Barrier()], (0, 0), max_steps=2).run()
    assert runs[0].final_value < runs[1].final_value
    placed = standings([Entrant(i, r.name, r.start, finish_of(r)) for i, r in enumerate(runs, 1)])
    assert [each["place"] for each in placed] == [2, 1]
    assert placed[0]["result"].startswith("infeasible by")


def test_a_low_f_outside_is_no_arrival():
    land = tw.formula("x + y", subject_to="x^2 + 2y^2 <= 1")
    run = tw.descend(land, PENALTY, (-3, -3), stop="loss", tolerance=-1)
    assert run.steps > 1
    assert run.violation[-1] == 0


@pytest.mark.parametrize(
    ("subject_to", "method", "reason"),
    [
        (CIRCLE, tw.GradientDescent(0.1), "no exact projection. SQP and Augmented Lagrangian can"),
        (CIRCLE, tw.Barrier(), "a curved equality has no inside"),
        ("x + y = 1", tw.Barrier(), "needs an inequality"),
        (None, tw.SQP(), "this problem has none"),
    ],
)
def test_a_method_that_cannot_run_says_why(subject_to, method, reason):
    with pytest.raises(tw.InputError, match=reason):
        tw.descend(tw.formula("x^2 + y", subject_to=subject_to), method)


def test_a_sweep_agrees_with_single_runs():
    land, growths = tw.formula("x + y", subject_to="x^2 + 2y^2 <= 1"), [3, 10, 30]
    swept = tw.sweep(land, tw.Barrier, growth=growths)
    assert swept.steps.tolist() == [tw.descend(land, tw.Barrier(growth=g)).steps for g in growths]


def test_a_link_keeps_the_constraints():
    scene = tw.Scene(tw.formula("max 3x + 4y", subject_to=CIRCLE), [tw.SQP(), PENALTY])
    again = tw.Scene.from_link(scene.link())
    assert [run.path.tolist() for run in again.run()] == [run.path.tolist() for run in scene.run()]


@pytest.mark.parametrize(
    ("text", "subject_to", "options", "names"),
    [
        ("x", "x^2 + y^2 = 4", {}, ("x", "y")),
        ("min y s.t. xyz = 1", None, {}, ("x", "y", "z")),
        ("-x1", "x2 = x1^3 + x3^2", {}, ("x1", "x2", "x3")),
        ("r", "pi r^2 h = 1", {"names": ["h"]}, ("h", "r")),
        ("x + y", "x^2 + y^2 = c", {"constants": {"c": 4}}, ("x", "y")),
    ],
)
def test_a_name_may_be_in_the_constraints_alone(text, subject_to, options, names):
    land = tw.formula(text, subject_to=subject_to, **options)
    assert land.names == names
    assert tw.Scene.from_link(tw.Scene(land, [tw.SQP()]).link()).landscape.names == names


def test_a_new_name_that_may_be_a_number_is_asked_about():
    with pytest.raises(tw.InputError, match="a variable, or a constant") as caught:
        tw.formula("x + y", subject_to="x^2 + y^2 = c")
    error = caught.value
    assert (error.field, error.position) == ("subject_to", 12)
    answers = [{k: v for k, v in each.items() if k != "label"} for each in error.readings]
    lands = [tw.formula("x + y", subject_to="x^2 + y^2 = c", **answer) for answer in answers]
    assert [land.names for land in lands] == [("x", "y", "c"), ("x", "y")]


def by_autograd(x):
    return x[0] * x[3] * np.sum(x[:3]) + x[2]


def by_differences(x):
    return float(x[0]) * float(x[3]) * math.fsum(x[:3]) + float(x[2])


@pytest.mark.parametrize("method", [tw.SQP(), tw.AugmentedLagrangian()], ids=repr)
@pytest.mark.parametrize("f", [by_autograd, by_differences])
def test_a_python_function_under_curved_constraints(f, method):
    problem = PROBLEMS[71]
    run = tw.descend(
        tw.function(f, np.array(problem.start, float), subject_to=problem.subject_to), method
    )
    assert run.diagnosis == "on_boundary"
    assert constrained.solves(problem, run)


def test_a_function_of_fifty_variables_on_a_sphere_finds_the_least_eigenvalue():
    root = np.random.RandomState(0).randn(50, 50)
    sphere = " + ".join(f"x{i}^2" for i in range(1, 51)) + " = 1"
    land = tw.function(lambda x: x @ (root + root.T) @ x, np.full(50, 0.1), subject_to=sphere)
    run = tw.descend(land, tw.SQP())
    assert -run.active[0].multiplier == pytest.approx(np.linalg.eigvalsh(root + root.T)[0])
    with pytest.raises(tw.InputError, match="take 50 variables, not 51"):
        tw.function(np.sum, np.ones(51), subject_to="x1 x2 = 1")


def test_a_function_in_a_link_keeps_its_curved_constraints():
    source = "def f(x):\n    return x[0] + x[1]\nstart = [1.0, 0.0]"
    scene = tw.Scene(tw.function_from_code(source, subject_to="x1^2 + x2^2 = 2"), [tw.SQP()])
    [run] = tw.Scene.from_link(scene.link()).run(trust_code=True)
    assert run.minimum == pytest.approx((-1, -1))


@pytest.mark.parametrize("start", [(1, 2.1), (0.5, 1), (3, 0.2), (30, 30)])
def test_sqp_keeps_the_bounds_that_its_start_meets(start):
    can = tw.formula("2 pi r^2 + 2 pi r h", subject_to="pi r^2 h = 1000, r, h >= 0")
    run = tw.descend(can, tw.SQP(), start)
    assert run.path.min() > -1e-9
    assert run.minimum == pytest.approx((10.838521, 5.419261), abs=1e-6)
