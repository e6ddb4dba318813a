import functools
import re
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thalweg as tw
from grounds import ground_for
from thalweg.analysis.comparison import Comparison
from thalweg.analysis.evidence import is_trapped
from thalweg.basics.arrays import identity
from thalweg.engine.stepper import iterates
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import suggested
from thalweg.problems import KINDS, heavy_ball_trap

CORE_METHODS = [method for method in METHODS.values() if method.traits.core]
GD, VALLEY = tw.GradientDescent, tw.valley()


class Rough(tw.Landscape):
    """f = |x| − x²/20 + y²: a minimum at a kink, where the Hessian suggests a saddle."""

    title, start, minima, safe_step = "Rough", (1.0, 1.0), (), 0.1

    def __init__(self):
        self.known.lists_every_minimum = True

    def value(self, x, y):
        return np.abs(x) - x * x / 20 + y * y

    def gradient(self, x, y):
        return np.sign(x) - x / 10, 2 * y

    def hessian(self, x, y):
        return 0 * x - 0.1, 0 * x, 0 * x + 2


class Holed(tw.Landscape):
    """f = x − log x + y², which has no value for x ≤ 0."""

    title, start, minima, safe_step = "Holed", (2.0, 1.0), ((1.0, 0.0),), 0.2

    def __init__(self):
        self.known.finite_within = 0

    def value(self, x, y):
        return x - np.log(x) + y * y

    def gradient(self, x, y):
        return 1 - np.divide(1, x), 2 * y

    def hessian(self, x, y):
        return np.divide(1, x * x), 0 * x, 0 * x + 2


@dataclass(frozen=True)
class SignDescent:
    lr: float = 0.1

    def init(self, p):
        return None

    def step(self, land, p, state, k):
        return p - self.lr * np.sign(land.grad(p)), None


class Unlisted(tw.Landscape):
    """A loss of five variables that knows none of its minima, as a network's does not."""

    title, names = "Unlisted", tuple("abcde")
    start, center, safe_step = (1.0, 0.5, -0.5, 2.0, 0.1), (0.0,) * 5, 0.1

    def f(self, p):
        return np.sum(np.log(np.cosh(p - 0.25)), axis=0)

    def grad(self, p):
        return np.tanh(p - 0.25)

    def hess(self, p):
        return identity(p) / np.cosh(p - 0.25) ** 2


PARABOLA, BOWL = tw.parabola(), tw.bowl(100, 1000)
CREASE = tw.formula("5abs(x - y) + abs(x + y - 1)")
PURE_SEARCH = tw.Newton(shift=False, search="backtracking")


def gradient_loop(f, grad, x, lr=0.01):
    while True:
        x = x - lr * grad(x)
        yield x


def momentum_loop(f, grad, x, alpha=0.01, keep=0.0):
    v = 0
    while True:
        v = keep * v - alpha * grad(x)
        x = x + v
        yield x


def unassigned(f, grad, x, lr=0.01):
    while True:
        x - lr * grad(x)
        yield x


def ascent(f, grad, x, lr=0.01):
    while True:
        x = x + lr * grad(x)
        yield x


def normalized(f, grad, x, lr=0.3):
    while True:
        g = grad(x)
        x = x - lr * g / np.linalg.norm(g)
        yield x


# fmt: off
CASES = [
    ("too_large", VALLEY, GD(0.021), {}, {"factor": (-1.1, 1e-3), "lr": 0.021, "limit": 0.02}),
    ("too_large", VALLEY, GD(0.03), {"fence": False}, {"factor": -2, "limit": 0.02}),
    ("too_large", VALLEY, GD(1), {}, {"factor": None, "limit": 0.02}),
    ("too_large", PARABOLA, GD(1.1), {}, {"factor": -1.2, "limit": 1}),
    ("too_large", BOWL, GD(0.0021), {}, {"limit": 0.002}),
    ("too_large", VALLEY, functools.partial(gradient_loop, lr=0.0205), {"max_steps": 40},
     {"factor": (-1.05, 1e-3), "lr": 0.0205, "limit": 0.02}),
    ("too_large", tw.formula("x^2"), GD(1.01), {}, {"factor": -1.02, "limit": 1}),
    ("too_large", tw.formula("x^4"), GD(0.2), {"start": -1.7}, {"factor": -1.312, "limit": None}),
    ("too_large", tw.rosenbrock(), GD(0.015), {}, {"limit": None}),
    ("too_large", VALLEY, SignDescent(1e200), {}, {}),
    ("uphill", VALLEY, ascent, {}, {}),
    ("uphill", tw.himmelblau(), tw.Newton(shift=False), {}, {}),
    ("not_moving", VALLEY, unassigned, {"max_steps": 300}, {"point": VALLEY.start}),
    ("not_moving", tw.himmelblau(), PURE_SEARCH, {}, {"point": (0, 0)}),
    ("not_moving", VALLEY, tw.NelderMead(1e-20), {}, {"point": VALLEY.start}),
    ("not_moving", VALLEY, tw.TrustRegion(), {"noise": 1, "max_steps": 600}, {}),
    ("cycle", VALLEY, normalized, {"max_steps": 200}, {"period": 2}),
    ("cycle", VALLEY, tw.Momentum(0.022, 0.1), {"max_steps": 500}, {"limit": 0.022}),
    ("cycle", PARABOLA, GD(1), {"max_steps": 50}, {"period": 2, "limit": 1}),
    ("cycle", heavy_ball_trap(), tw.Momentum(1 / 9, 4 / 9), {"max_steps": 500},
     {"period": 3, "limit": None}),
    ("cycle", tw.double_well(), GD(1.1), {"max_steps": 500}, {"period": 2, "limit": 1}),
    ("cycle", tw.himmelblau(), GD(0.03), {"max_steps": 1500}, {"period": 4}),
    ("bouncing", tw.double_well(), GD(1.35), {"max_steps": 900, "tolerance": 1e-9}, {"limit": 1}),
    ("slow", tw.line_fit(), GD(0.01), {}, {"factor": 1 - 0.01 * 0.0277901345}),
    ("slow", BOWL, GD(2 / 1001), {"max_steps": 500}, {"needed": 3683}),
    ("slow", VALLEY, GD(0.019999), {"max_steps": 900}, {"factor": -0.9999}),
    ("slow", VALLEY, tw.Momentum(0.01, 0.99), {"max_steps": 200}, {"factor": 0.99**0.5}),
    ("out_of_steps", tw.rosenbrock(), tw.CoordinateDescent(), {"max_steps": 80}, {}),
    ("out_of_steps", PARABOLA, GD(0.25), {"stop": "never", "max_steps": 7}, {"point": (-(2**-6),)}),
    ("out_of_steps", VALLEY, GD(1e-4), {"noise": 0.1, "max_steps": 500}, {}),
    ("left", VALLEY, tw.Momentum(4 / 121, 81 / 121), {"start": (0, 1)}, {"needed": 57}),
    ("left", VALLEY, GD(0.01), {"start": (3, 0)}, {}),
    ("flew_through", VALLEY, tw.Momentum(0.022, 0.75), {}, {}),
    ("passed_by", VALLEY, tw.RMSprop(0.1), {"max_steps": 900}, {}),
    ("passed_by", tw.formula("x^4-2x^2"), GD(0.4), {"start": 0.5}, {"limit": 0.25}),
    ("arrived", PARABOLA, GD(0.75), {}, {"factor": -0.5}),
    ("arrived", VALLEY, tw.Momentum(0.019, 0.8), {}, {"factor": 0.8**0.5}),
    ("arrived", VALLEY, tw.Momentum(0.019, 0.5), {}, {"factor": 0.960364}),
    ("arrived", BOWL, GD(0.0019), {}, {"factor": 0.9981}),
    ("arrived", VALLEY, GD(0.0199), {}, {"factor": -0.99}),
    ("arrived", tw.valley(angle=0), GD(0.03), {"start": (1, 0)}, {"limit": 0.02}),
    ("arrived", VALLEY, GD(0.01), {"start": (0, 0)}, {"factor": None}),
    ("arrived", VALLEY, tw.Newton(search="backtracking", first=0.5), {}, {"factor": 0.5}),
    ("quasi_newton", tw.rosenbrock(), tw.LBFGS(), {}, {}),
    ("on_boundary", tw.formula("(x-3)^2 + y^2", subject_to="x <= 1"), GD(0.1), {},
     {"point": (1, 0)}),
    ("saddle", tw.double_well(), GD(0.1), {"start": (1, 0)}, {}),
    ("saddle", tw.double_well(), GD(0.1), {"start": (1, 0), "stop": "gradient"}, {}),
    ("plateau", tw.formula("min(x^2, 1)"), GD(0.1), {"start": 2}, {"point": (2,)}),
    ("local_minimum", tw.bumps(), GD(0.2), {}, {"lower": (0, 0)}),
    ("many_minima", tw.formula("(x - y)^2"), GD(0.1), {"start": (2, 0)}, {"point": (1, 1)}),
    ("at_rest", Rough(), GD(0.25), {"start": (0, 1)}, {"point": (0, 0)}),
    ("at_rest", tw.line_fit(), GD(0.5), {"stop": "loss", "tolerance": 0}, {}),
    ("noise_floor", VALLEY, GD(0.01), {"noise": 0.5},
     {"expected": (0.0025 / 1.99 + 0.0025 / 100) ** 0.5}),
    ("noise_floor", PARABOLA, GD(0.1), {"noise": 1, "max_steps": 2000}, {"expected": 1 / 6}),
    ("noise_floor", tw.line_fit(), GD(0.3), {"batch": 4, "max_steps": 4000}, {"expected": None}),
    ("unbounded", tw.formula("x + 2y"), tw.BFGS(), {"start": (0, 0)}, {"point": (0, 0)}),
    ("unbounded", tw.formula("2x + y", maximize=True, subject_to="x >= 0, 0 <= y <= 3"), GD(0.1),
     {}, {"direction": (1, 0)}),
    ("kink", CREASE, tw.CoordinateDescent(), {"start": (2, 0.3), "max_steps": 60}, {}),
    ("edge_of_domain", tw.formula("sqrt(x) + y^2"), tw.BFGS(), {"start": (1, 1)}, {}),
    ("edge_of_stability", tw.edge_of_stability(), GD(0.2), {}, {"limit": 10}),
    ("no_step", tw.rosenbrock(), tw.Newton(shift=False), {"start": (0, 0.005)},
     {"point": (0, 0.005)}),
    ("no_step", tw.double_well(), tw.Adam(0.1, eps=0), {"start": (0, 0.5)}, {"point": (0, 0.5)}),
    ("undefined", Holed(), GD(5), {}, {"point": (-0.5, -9)}),
    ("undefined", Holed(), GD(5000), {}, {"point": (-2498, -9999)}),
    ("tolerance_met", VALLEY, GD(0.01), {"stop": "gradient", "tolerance": 0.5}, {}),
    ("tolerance_met", VALLEY, GD(0.01), {"stop": "loss"}, {}),
]
# fmt: on


@pytest.mark.parametrize(
    ("diagnosis", "land", "optimizer", "conditions", "facts"), CASES, ids=[c[0] for c in CASES]
)
def test_each_ending(diagnosis, land, optimizer, conditions, facts):
    """A factor that is measured while a second direction still shows has a tolerance beside it."""
    run = tw.descend(land, optimizer, **conditions)
    assert run.diagnosis == diagnosis, run.explanation
    for name, fact in facts.items():
        value, rel = fact if name == "factor" and isinstance(fact, tuple) else (fact, 1e-5)
        assert getattr(run.facts, name) == (value and pytest.approx(value, rel=rel, abs=1e-9))
    check_words(run)
    check_remedy(run, conditions)


def check_words(run):
    text, n = run.explanation, len(run.land.names)
    assert re.fullmatch(r"\S[^\[\]{}|]*\.", text)
    assert not re.search(r"  | [.,]", text), "A fact is missing."
    assert len(text) <= 320
    assert n == 2 or not re.search("along the floor|across", f"{text} {run.sentence}")
    assert run.criteria.tolerance is not None or "your tolerance" not in text


@pytest.mark.parametrize(
    ("ball", "conditions", "remedy"),
    [
        (GD(0.021), {}, ("Set η to 0.018", {}, {"lr": 0.018})),
        (
            tw.Momentum(4 / 121, 81 / 121),
            {"start": (0, 1)},
            ("Follow it beyond the map", {"fence": False}, {}),
        ),
        (
            functools.partial(momentum_loop, alpha=0.0205),
            {"max_steps": 40},
            ("Set alpha to 0.018 and allow 407 steps", {"max_steps": 407}, {"alpha": 0.018}),
        ),
        (tw.Momentum(4 / 121, 81 / 121), {"max_steps": 20}, "Allow"),
        (normalized, {"max_steps": 200}, None),
        (unassigned, {"max_steps": 50}, None),
    ],
)
def test_a_remedy_is_offered_only_if_it_works(ball, conditions, remedy):
    run = tw.descend(VALLEY, ball, **conditions)
    assert (
        run.remedy.label.startswith(remedy)
        if remedy == "Allow"
        else run.remedy == (remedy and (*remedy, None))
    )
    check_remedy(run, conditions)


def test_trying_a_remedy_prints_nothing_and_survives_a_loop_that_fails(capsys):
    def fussy(f, grad, x, lr=0.021):
        print("begun")  # noqa: T201
        assert lr == 0.021
        yield from gradient_loop(f, grad, x, lr)

    assert tw.descend(VALLEY, fussy).remedy is None
    assert capsys.readouterr().out == "begun\n"


def test_a_ball_that_cannot_stay_is_not_said_to_be_at_its_minimum():
    passing = tw.descend(tw.formula("x^4-2x^2"), GD(0.4), 0.5)
    assert passing.sentence == f"at a minimum after {passing.steps} steps, but only in passing"
    flying = tw.descend(VALLEY, tw.Momentum(0.022, 0.75))
    assert flying.sentence.endswith("in passing after 38 steps, and settled from step 57")


def test_a_ball_that_falls_on_below_its_tolerance_has_not_passed_by():
    run = tw.descend(tw.formula("y^4 - x^2"), GD(0.2), (1, 0.5), stop="loss", tolerance=-5)
    assert (run.sentence, run.diagnosis) == ("f below −5 after 3 steps", "unbounded")


def test_steps_that_alternate_between_two_ratios_are_given_no_factor():
    run = tw.descend(tw.formula("(1 - x)^2 + 5(y - x^2)^2"), tw.CoordinateDescent(), (1.84, 1.73))
    assert (run.diagnosis, run.facts.factor) == ("arrived", None)


def test_a_rate_far_from_the_minimum_is_not_extrapolated():
    run = tw.descend(tw.formula("sqrt(1 + x^2)"), GD(0.01), 2, max_steps=40)
    assert run.facts.needed is None


def test_a_noisy_ball_at_its_minimum_is_not_said_to_miss_its_tolerance():
    run = tw.descend(tw.formula("3x^2 + y^2"), tw.LBFGS(), (0, 0), max_steps=40, noise=0.3)
    assert run.diagnosis == "at_rest"
    assert "tolerance" not in run.explanation


def test_the_steps_to_a_tolerance_on_a_maximized_f_are_those_that_it_takes():
    hill = tw.formula("5 - x^2 - 3y^2", maximize=True)
    short, whole = (tw.descend(hill, GD(0.01), (1, 1), n, stop="loss") for n in (50, 1000))
    assert short.facts.needed == whole.steps


def test_momentum_is_compared_with_the_same_step_size_without_it():
    assert "57 steps instead of 385" in tw.descend(VALLEY, tw.Momentum(0.019, 0.8)).explanation


def check_remedy(run, conditions):
    if run.remedy:
        make = tw.METHODS.get(run.remedy.method, partial(replace, run.scheduler.optimizer))
        cured = tw.descend(run.land, make(**run.remedy.settings), **conditions | run.remedy.scene)
        assert cured.settled is not None
        assert not is_trapped(cured)


@st.composite
def balls(draw, lands, methods):
    """A landscape, a method with an η from timid to reckless, and a start on the map."""
    land, method = draw(lands), draw(st.sampled_from(methods))
    land = ground_for(method, land)
    settings = suggested(method, land)
    if "lr" in settings:
        settings["lr"] *= draw(st.floats(0.5, 4) | st.floats(-3, 2).map(lambda power: 10**power))
    if "beta" in settings:
        settings["beta"] = draw(st.floats(0, 0.97))
    if "shift" in settings:
        settings["shift"] = draw(st.booleans())
    shares = np.array([draw(st.integers(-100, 100)) for _ in land.names]) / 100
    return land, method(**settings), tuple(land.center + land.half_width * shares)


quadratics = st.builds(tw.valley, st.floats(1, 300), st.floats(0, 180)) | st.just(tw.line_fit())
listed = st.sampled_from([kind.make() for name, kind in KINDS.items() if name != "network"])
odd = st.sampled_from([Rough(), Holed(), Unlisted()])


@given(balls(quadratics, CORE_METHODS[:3]), st.sampled_from([30, 3000]))
def test_diagnoses_on_quadratics_come_true(ball, cap):
    land, optimizer, start = ball
    run = tw.descend(*ball, cap)
    check_remedy(run, {"start": start, "max_steps": cap})
    # Doubling the step's matrix 50 times simulates 10¹⁵ steps.
    state = optimizer.init(np.zeros(2))
    units = np.eye(4 if state else 2)
    moved = [
        optimizer.step(land, land.center + u[:2], state._make([u[2:]] if state else []), 1)
        for u in units
    ]
    matrix = np.transpose([np.concatenate([p - land.center, *after]) for p, after in moved])
    with np.errstate(all="ignore"):
        soon, at_last = (np.abs(np.linalg.matrix_power(matrix, 2**n)).max() for n in (20, 50))
    if run.diagnosis == "too_large":
        assert not at_last < 1e9
    elif run.diagnosis == "cycle":
        assert 0.1 < soon < 1e3
    elif run.facts.needed:
        assert at_last < 1e-9
        if run.facts.needed < 20_000:
            assert tw.descend(*ball, fence=False).steps == run.facts.needed
    assert (
        (run.facts.limit is None) == (at_last < 1e-9) or not run.steps or run.settled != run.steps
    )


@given(balls(listed, CORE_METHODS))
def test_diagnoses_on_any_landscape_come_true(ball):
    land, _, start = ball
    run = tw.descend(*ball, 1500)
    check_remedy(run, {"start": start, "max_steps": 1500})
    diagnosis = run.diagnosis
    with np.errstate(all="ignore"):
        path = iterates(*ball, 4000)
        distance, loss = np.sqrt(land.known.squared_distance(path.T)), land.f(path.T)
    if diagnosis == "cycle":
        width = np.ptp(path[-run.facts.period :], axis=0).max()
        assert 0 <= np.abs(path[-1] - path[-1 - run.facts.period]).max() < 0.01 * width
    elif diagnosis == "bouncing":
        assert not distance[-2000:].max() < 1e-6
    elif diagnosis == "flew_through":
        assert distance[run.settled - 1] >= 1e-3 > distance[run.settled : run.settled + 100].max()
    elif diagnosis == "saddle":
        assert land.value(*run.facts.lower) < run.loss[-1]
    elif diagnosis == "local_minimum":
        assert loss[run.steps + 99] > land.value(*run.facts.lower) + 0.01
    elif diagnosis == "slow":
        assert distance[-500:].max() < distance[1000:1501].max()
    elif diagnosis == "too_large":
        assert not loss[run.steps] <= loss[max(0, run.steps - 3) : run.steps].min()


@given(balls(listed | quadratics, [tw.Momentum]), st.booleans(), st.sampled_from([3, 40, 600]))
def test_a_loop_gets_the_diagnosis_of_the_method_whose_path_it_takes(ball, has_momentum, cap):
    land, method, start = ball
    method = method if has_momentum else GD(method.lr)
    loop = functools.partial(momentum_loop, alpha=method.lr, keep=vars(method).get("beta", 0.0))
    ours, theirs = (tw.descend(land, each, start, cap) for each in (method, loop))
    assert np.array_equal(ours.path, theirs.path, equal_nan=True)
    if ours.steps > 1:  # One step does not show whether there is momentum.
        assert theirs.diagnosis == ours.diagnosis
        assert theirs.facts.factor == ours.facts.factor


@given(
    balls(listed | quadratics | odd, [*METHODS.values(), SignDescent]),
    st.fixed_dictionaries(
        {"max_steps": st.sampled_from([0, 1, 2, 5, 60, 600])},
        optional={
            "noise": st.sampled_from([1e-9, 0.3, 1e200]),
            "stop": st.sampled_from(["gradient", "loss", "never"]),
            "tolerance": st.sampled_from([1e-150, 1e-15, 0.5]),
            "fence": st.just(False),
            "start": st.sampled_from([0, 40, 1e200]),
        },
    ),
    st.sampled_from([None, None, "schedule", 1e-300, 0.1, 30, 1e300]),
)
def test_every_run_gets_clean_words(ball, conditions, change):
    land, optimizer, start = ball
    if not land.minima and conditions.get("stop") == "loss":
        conditions["tolerance"] = 0.5
    if hasattr(optimizer, "lr") and change == "schedule":
        conditions["schedule"] = tw.Schedule("cosine", 40)
    elif hasattr(optimizer, "lr") and change:
        conditions["changes"] = [(3, {"lr": optimizer.lr * change})]
    conditions = {"start": start} | conditions
    run = tw.descend(land, optimizer, **conditions)
    check_remedy(run, conditions)
    check_words(run)
    with np.errstate(all="ignore"):
        comparison = Comparison(run)
        words = " ".join([run.explanation, *comparison.notes(), *map(" ".join, comparison.rows())])
        lines = comparison.lines() or {}
    assert not re.search(r"\b(nan|inf|None|undefined(?! at)|too large to hold)\b", words)
    assert all(line.shape == (run.steps + 1,) for line in lines.values())


def test_a_landscape_without_known_minima_gets_modest_words():
    run = tw.descend(Unlisted(), GD(0.5))
    assert run.sentence.startswith("at a minimum")
    assert run.facts.factor == pytest.approx(0.5, abs=1e-3)
    assert "still going downhill" in tw.descend(Unlisted(), GD(0.01), max_steps=5).explanation
    check_words(tw.descend(Unlisted(), GD(0.5), stop="loss"))


def test_commas_in_a_point_only_part_its_coordinates():
    assert "(−2500, −10000)" in tw.descend(Holed(), GD(5000)).explanation


@pytest.mark.parametrize(
    ("A", "b", "diagnosis", "matrix"),
    [
        ([[1, 2], [2, 1]], [1, 0], "unbounded", "indefinite"),
        ([[1, 1], [1, 1]], [1, 0], "unbounded", "singular"),
        ([[1, 1], [1, 1]], [1, 1], "many_minima", "singular"),
    ],
)
def test_a_matrix_that_is_not_definite_is_named(A, b, diagnosis, matrix):
    run = tw.descend(tw.quadratic(A, b), GD(0.1), max_steps=2000)
    assert run.diagnosis == diagnosis
    assert f"A is {matrix}" in run.explanation


@pytest.mark.parametrize(
    ("land", "ball", "options", "diagnosis"),
    [
        (tw.formula("x + y"), GD(0.1), {"noise": 0.01}, "unbounded"),
        (tw.formula("x - log(x)"), GD(3), {"start": 3}, "arrived"),
        (tw.formula("x^2 + y^2"), tw.BFGS(), {"start": (0.6, 0.8)}, "arrived"),
        (tw.network("xor", hidden=(4,)), GD(0.05), {"max_steps": 10}, "learning"),
    ],
)
def test_no_cause_is_invented(land, ball, options, diagnosis):
    assert tw.descend(land, ball, **options).diagnosis == diagnosis


def test_a_slow_arrival_does_not_multiply_the_error_by_one():
    y = [2.1, 3.9, 6.2, 7.8, 10.1, 30, 14.2, 15.9]
    land = tw.fit("y = a + b x", {"x": range(1, 9), "y": y}, loss="huber")
    assert "error by 0.99" in tw.descend(land, tw.GradientDescent(0.02)).explanation
