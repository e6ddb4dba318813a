"""Traced steps are the untraced ones, to the bit."""

import numpy as np
import pytest

import thalweg as tw
from grounds import ground_for
from thalweg.basics.tracer import Tracer, symbols
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Stepper
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import suggested
from thalweg.problems import KINDS, from_spec

TRACED = [
    tw.GradientDescent, tw.Momentum, tw.Nesterov, tw.RMSprop, tw.Adam, tw.AdaGrad, tw.AdamW, tw.Lion
]  # fmt: skip
FORMULAS = [
    "x^4 - 3x^3 + 2",
    "exp(x y) + sqrt(x^2 + y^2) + tanh(x)",
    "|x| + max(y, 0.3 x) + relu(x - y) + y^2",
    "x log(x) + y^1.5 + 1/y",
    "3x + y^2",
    "+".join(f"(x{i} - x{i + 1}^2)^2" for i in range(1, 12)),
]
LANDS = [
    *(from_spec({"kind": kind}) for kind in KINDS if kind not in ("network", "fit", "bowl")),
    tw.bowl(5, 30),
    *map(tw.formula, FORMULAS),
]


def outcome(run):
    state = run.states.after(run.steps * 2 // 3)
    arrays = [field for field in state if isinstance(field, np.ndarray)]
    numbers = [run.path, run.late_loss, run.evaluations_by_step, *arrays]
    # NaN has a sign, which nothing reads.
    bits = [np.where(np.isnan(values), np.nan, values).tobytes() for values in numbers]
    return run.status, run.settled, run.evaluations, bits


def assert_same(monkeypatch, *args, **named):
    traced = outcome(tw.descend(*args, **named))
    with monkeypatch.context() as patch:
        patch.setattr(Stepper, "is_traced", False)
        patch.setattr("thalweg.formulas.tape._CALLS_BEFORE_TRACING", np.inf)
        assert traced == outcome(tw.descend(*args, **named)), (args, named)


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_method_is_traced_or_runs_as_before(method, monkeypatch):
    land = ground_for(method, tw.formula("100(y - x^2)^2 + (1 - x)^2"))
    optimizer = method(**suggested(method, land))
    stepper = Stepper(land, Scheduler(optimizer), land.start, Noise(0.1).on(optimizer, land))
    stepper.advance(30)
    assert stepper.is_traced == (method in TRACED)
    assert_same(monkeypatch, land, optimizer, max_steps=300)


@pytest.mark.parametrize("method", TRACED)
def test_on_every_landscape(method, monkeypatch):
    for land in LANDS:
        assert_same(monkeypatch, land, method(**suggested(method, land)), max_steps=430)


@pytest.mark.parametrize("method", TRACED)
@pytest.mark.parametrize(
    "conditions",
    [
        {"noise": 0.3, "seed": 7},
        {"schedule": tw.Schedule("cosine", 200, warmup=40), "noise": 0.1},
        {"changes": [(10, {"lr": 0.001}), (130, {"lr": 0.002})]},
        {"stop": "gradient", "max_steps": 2500},
    ],
)
def test_under_every_condition(method, conditions, monkeypatch):
    for land in tw.valley(), tw.formula(FORMULAS[1]):
        optimizer = method(**suggested(method, land))
        assert_same(monkeypatch, land, optimizer, **{"max_steps": 430} | conditions)


@pytest.mark.parametrize("method", TRACED)
@pytest.mark.parametrize("noise", [0, 0.1])
def test_through_overflow_and_beyond_the_domain(method, noise, monkeypatch):
    for land in tw.rosenbrock(), tw.valley(), *map(tw.formula, FORMULAS[1:4]):
        for lr in 0.05, 1e150:
            settings = suggested(method, land) | {"lr": 1e-4}
            conditions = {"changes": [(60, {"lr": lr})], "noise": noise, "fence": False}
            assert_same(monkeypatch, land, method(**settings), max_steps=600, **conditions)


def test_a_block_in_which_floats_raise_is_taken_again():
    steppers = [Stepper(tw.valley(angle=0), Scheduler(tw.Adam(0.1, eps=0)), (1, 0)) for _ in "ab"]
    for stepper in steppers:
        stepper.resume(30, np.array([1.0, 0.0]), stepper.state)
    block = steppers[0].advance(5)
    assert np.isnan(block[0, 1])  # 0/0
    np.testing.assert_array_equal(block, steppers[1].advance(5, []))


@pytest.mark.parametrize(
    "branch", [bool, np.exp, np.sum, lambda p: p[0] == 0, lambda p: p[0] < 0, lambda p: p**2]
)
def test_what_needs_a_value_or_may_round_otherwise_is_refused(branch):
    with pytest.raises(TypeError):
        branch(symbols(Tracer().inputs("x", 1)))
