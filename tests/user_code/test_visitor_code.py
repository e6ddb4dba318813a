"""Optimizers that come as source: trust, errors, output, one-ball rules and slips."""

import ast
import json
import textwrap
from dataclasses import replace

import numpy as np
import pytest

import thalweg as tw
from grounds import every_pair, ground_for
from thalweg.engine.checked_steps import goes_singly
from thalweg.engine.replay import retake
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import suggested
from thalweg.optimizers.source import template_of
from thalweg.page.descents import WORKER, forget_descents
from thalweg.page.entry import begin
from thalweg.user_code.loading import load

HEAD = """\
import math
from dataclasses import dataclass
import numpy as np
from thalweg.optimizers.kit import *

@dataclass(frozen=True)
class Mine(Optimizer):
    lr: float = 0.01

    def step(self, land, p, state, k):
        g = land.grad(p)
"""
PLAIN = "return p - self.lr * g, state"


def rule(body):
    """A method whose body begins on line 12."""
    return HEAD + textwrap.indent(body, " " * 8) + "\n"


def scene_with(code, land=None, settings=None, **conditions):
    return tw.Scene(land or tw.valley(), [tw.Ball.from_code(code, settings)], **conditions)


def ask(name, scene=None, **arguments):
    arguments |= {"scene": scene.to_data()} if scene else {}
    *_, (last, _) = begin(name, json.dumps(arguments))
    return json.loads(last)


@pytest.fixture
def sandbox(monkeypatch):
    monkeypatch.setattr(WORKER, "is_sandbox", True)
    forget_descents()
    yield
    forget_descents()


@pytest.mark.parametrize("method", METHODS.values())
def test_a_template_imports_only_the_kit_and_takes_its_originals_path(method):
    code, land = template_of(method), ground_for(method, tw.himmelblau())
    modules = {n.module for n in ast.walk(ast.parse(code)) if isinstance(n, ast.ImportFrom)}
    assert {name for name in modules if "thalweg" in name} == {"thalweg.optimizers.kit"}

    [copy] = scene_with(code, land, max_steps=60).run(trust_code=True)
    original = tw.descend(land, method(**suggested(method, land)), max_steps=60)
    np.testing.assert_array_equal(copy.path, original.path)
    assert (copy.name, copy.evaluations) == (f"My {method.title}", original.evaluations)


DECAY = "y = a exp(-k x)", {"x": [0, 1, 2, 3, 4, 5], "y": [2.1, 1.2, 0.8, 0.4, 0.3, 0.1]}


@every_pair([tw.fit(*DECAY), tw.fit(*DECAY, subject_to="a <= 1.5"), tw.fit(*DECAY, l1=0.1)])
def test_a_template_and_a_retaken_step_follow_the_original_with_batches(method, land):
    settings = suggested(method, land)
    balls = tw.Ball(method(**settings)), tw.Ball.from_code(template_of(method), settings)
    scene = tw.Scene(land, [replace(ball, batch=2) for ball in balls], max_steps=8)
    original, copy = scene.run(trust_code=True)
    np.testing.assert_array_equal(copy.path, original.path)
    assert copy.evaluations == original.evaluations
    for k, position in enumerate(original.path[1:]):
        aimed = retake(original, k).to
        landed = aimed if original.may_violate else land.projected(aimed)
        np.testing.assert_array_equal(landed, position)


def test_code_travels_in_a_link_and_runs_only_when_trusted(tmp_path):
    marker = tmp_path / "ran"
    code = rule(PLAIN) + f"open({str(marker)!r}, 'w').close()\n"
    ball = tw.Ball.from_code(
        code, {"lr": 0.019}, changes=[(5, {"lr": 0.018})], schedule=tw.Schedule("step", 9000)
    )
    scene = tw.Scene.from_link(tw.Scene(tw.valley(), [ball]).link())
    assert scene.balls[0].code == code
    with pytest.raises(tw.InputError, match=r"trust_code=True.*--trust-code"):
        scene.run()
    for name in "rolling.roll", "code.describe", "code.check", "tuning.tune", "ensembles.cloud":
        ask(name, scene)
    assert "error" in ask("code.scene_of", data=scene.to_data())
    assert not marker.exists()

    twin = scene.trusted()
    assert marker.exists()
    assert twin == scene
    expected = tw.descend(
        tw.valley(), tw.GradientDescent(0.019), changes=ball.changes, schedule=ball.schedule
    )
    np.testing.assert_array_equal(twin.run()[0].path, expected.path)


@pytest.mark.parametrize(
    "ball",
    [
        {"method": "Own"},
        {"method": "Own", "code": "#" * 20_001},
        {"method": "Own", "code": "\ud800"},
        {"method": "Own", "code": "", "settings": {"a b": 1}},
        {"method": "Own", "code": "", "settings": {"lr": [1]}},
        {"method": "Own", "code": "", "changes": [{"step": 1}]},
        {"method": "Adam", "code": ""},
    ],
)
def test_a_malformed_ball_is_refused(ball):
    with pytest.raises(tw.InputError):
        tw.Scene.from_data({"landscape": {"kind": "valley"}, "balls": [ball]})


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        (rule("return p -, state"), 12, "SyntaxError"),
        (rule(PLAIN) + "oops", 13, "NameError: name 'oops'"),
        (rule(f"1 / (30 - k)\n{PLAIN}"), 12, "ZeroDivisionError"),
        (rule("return land.value(1), state"), 12, "TypeError"),
        (rule("q = p - g\nreturn q"), 13, "must return the new position and the state"),
        (rule("return p[:1], state"), 12, "p's shape (2,)"),
        (rule("return p * 1j, state"), 12, "real numbers"),
        (rule("raise SystemExit"), 12, "SystemExit"),
        (rule(PLAIN).replace(", k)", ")"), 10, "takes 4 positional arguments"),
        (rule("import no_such_module"), 12, "No module named 'no_such_module'"),
        ("x = 1", None, "must define a loop"),
    ],
)
def test_an_error_names_the_visitors_line(sandbox, code, line, words):
    error = ask("rolling.roll", scene_with(code))["error"]
    assert error["line"] == line
    assert words in error["message"]
    with pytest.raises(tw.InputError) as caught:
        scene_with(code).run(trust_code=True)
    assert str(caught.value) == error["message"]


def test_steps_past_the_end_neither_fail_nor_print(sandbox):
    code = rule(f"print(k)\nassert k <= 387\n{PLAIN}") + "print('defined')"
    scene = scene_with(code, settings={"lr": 0.019})
    assert ask("rolling.roll", scene)["final"]["steps"] == 385
    printed = ask("code.printed", scene)["final"]["text"]
    assert printed.split() == ["defined", *map(str, range(1, 386))]


def test_output_is_bounded_and_kept_up_to_an_error(sandbox):
    flood = ask("code.printed", scene_with(rule(f"print('x' * 999)\n{PLAIN}")))["final"]["text"]
    assert len(flood) < 8100
    assert flood.endswith("not shown.")
    failing = scene_with(rule(f"print(k)\nassert k < 3\n{PLAIN}"))
    assert ask("code.printed", failing)["final"]["text"] == "1\n2\n3\n"


@pytest.mark.parametrize(
    ("body", "singly"),
    [
        (PLAIN, False),
        ("p -= self.lr * g\nreturn p, state", False),
        ("return p - self.lr * g / math.sqrt(1 + g[0] ** 2 / 1e4), state", True),
        ("if g[0] > 0:\n    g = g / 2\n" + PLAIN, True),
        ("g = g / max(1, np.linalg.norm(g) / 5)\n" + PLAIN, True),
        ("g = g / (1 + np.sum(g * g) * (k > 40))\n" + PLAIN, True),
    ],
)
@pytest.mark.parametrize("rates", [[0.004, 0.015], [0.002, 0.008, 0.012, 0.019, 0.05]])
def test_each_cell_of_a_sweep_is_that_balls_own_run(body, singly, rates):
    method, land = load(rule(body)), tw.valley(kappa=100)
    sweep = tw.sweep(land, method, lr=rates, max_steps=700)
    runs = [tw.descend(land, method(lr), max_steps=700) for lr in rates]
    assert list(zip(sweep.status, sweep.steps, strict=True)) == [(r.status, r.steps) for r in runs]
    for height, run in zip(sweep.late_height, runs, strict=True):
        if run.status == "stopped":
            assert height == pytest.approx(run.loss[-70:].mean())
    assert goes_singly(method()) == singly


def test_a_one_ball_rule_gets_coarser_surveys(sandbox):
    scene = scene_with(rule("g = g / max(1, np.linalg.norm(g))\n" + PLAIN), noise=1, max_steps=20)
    *_, (_, buffers) = begin(
        "tuning.tuning_map",
        json.dumps({"scene": scene.to_data(), "names": ["lr"], "theme": "dark"}),
    )
    assert np.frombuffer(buffers[0]).size == 64
    assert ask("ensembles.cloud", scene)["final"]["members"] == 30
    assert "final" in ask("ensembles.basins", scene, center=[0, 0], half_width=2, theme="dark")
    assert ask("tuning.tune", scene)["final"]["settings"]["lr"] > 0


def test_plain_fields_become_controls(sandbox):
    code = rule(f"range(self.inner)\n{PLAIN}").replace(
        "0.01\n", "0.01\n    inner: int = 3\n    clip: bool = True\n"
    )
    scene = scene_with(code, settings={"inner": 4.0}, max_steps=5)
    described = ask("code.describe", scene)["final"]
    assert described["title"] == "Mine"
    assert [c["widget"] for c in described["controls"].values()] == ["slider", "slider", "switch"]
    assert ask("rolling.roll", scene)["final"]["steps"] == 5


NO_BIAS = {" / (1 - self.beta1**k)": "", " / (1 - self.beta2**k)": ""}
EPS_INSIDE = {"np.sqrt(s_hat) + self.eps": "np.sqrt(s_hat + self.eps)"}


@pytest.mark.parametrize("noise", [0, 0.5])
@pytest.mark.parametrize(
    ("method", "edits", "step", "causes"),
    [
        ("Adam", {}, None, []),
        ("Momentum", {"self.lr * land.grad(p)": "land.grad(p) / (1 / self.lr)"}, None, []),
        ("Adam", NO_BIAS, 1, ["a missing bias correction of both"]),
        ("Adam", {" / (1 - self.beta2**k)": ""}, 1, ["a missing bias correction of the second"]),
        ("Adam", EPS_INSIDE, 1, ["eps inside"]),
        ("Adam", NO_BIAS | EPS_INSIDE, 1, ["of both averages", "eps inside"]),
        ("RMSprop", {"np.sqrt(s) + self.eps": "np.sqrt(s + self.eps)"}, 1, ["eps inside"]),
        ("Nesterov", {"p + coast": "p"}, 2, ["wrong point, p instead"]),
        ("Momentum", {"grad(p)": "grad(p + self.beta * state.v)"}, 2, ["p + βv instead"]),
        ("Momentum", {"p + v,": "p - v,"}, 1, ["wrong sign"]),
        (
            "Adam",
            {"beta2**k": "beta2 ** (k + 1)"},
            1,
            [
                "k + 1 for k",
            ],
        ),
        ("Adam", {"beta2**k": "beta2"}, 2, ["power k left out of the correction of the second"]),
        ("Adam", {"beta2**k": "beta1**k"}, 1, ["other β in the correction of the second"]),
        ("Adam", {"Moments(m, s)": "Moments(m_hat, s_hat)"}, 2, ["kept as the state"]),
        ("Adam", {"beta2**k": "beta2 ** (k + 2)"}, 1, ["None of"]),
        ("Nesterov", {"p + coast": "p + coast * (k < 7)"}, 7, ["None of"]),
        ("Nesterov", {"p + coast": "p + coast * (k > 7)"}, 2, ["None of"]),
    ],
)
def test_comparing_names_only_a_slip_that_gives_the_path(
    sandbox, method, edits, step, causes, noise
):
    code = template_of(METHODS[method])
    for old, new in edits.items():
        assert old in code
        code = code.replace(old, new)
    scene = scene_with(code, noise=noise, max_steps=300)
    parting = ask("slips.compare", scene, method=method)["final"]
    assert parting["step"] == step
    assert all(cause in parting["cause"] for cause in causes)
    assert parting["cause"].count("; and with") == max(0, len(causes) - 1)


@pytest.mark.parametrize(
    ("method", "names"),
    [
        ("Adam", {"lr": "alpha", "beta1": "b1", "beta2": "beta_2", "eps": "epsilon"}),
        ("RMSprop", {"decay": "alpha"}),
        ("RMSprop", {"lr": "alpha", "decay": "rho"}),
        ("RMSprop", {"lr": "gamma", "decay": "alpha"}),
        ("RMSprop", {"lr": "alpha", "decay": "gamma"}),
        ("Momentum", {"lr": "epsilon", "beta": "alpha"}),
        ("Momentum", {"lr": "learning_rate", "beta": "mu"}),
    ],
)
def test_comparing_knows_settings_by_the_names_in_papers(sandbox, method, names):
    code = template_of(METHODS[method])
    for old, new in names.items():
        code = code.replace(f"self.{old}", f"self.{new}").replace(f" {old}: ", f" {new}: ")
    settings = {name: 0.001 * (1 + n) for n, name in enumerate(names)}
    own = {names[name]: value for name, value in settings.items()}
    parting = ask("slips.compare", scene_with(code, None, own, max_steps=60), method=method)[
        "final"
    ]
    assert (parting["step"], parting["notes"]) == (None, [])
    assert settings.items() <= parting["rival"]["settings"].items()


@pytest.mark.parametrize("method", METHODS)
def test_any_rule_can_be_compared_with_any_method(sandbox, method):
    land = ground_for(METHODS[method], tw.valley())
    scene = scene_with(rule("return p - self.lr * g * 0.7, state"), land, max_steps=20)
    assert ask("slips.compare", scene, method=method)["final"]["step"] == 1


def test_an_unnamed_slip_shows_both_states_and_any_setting_without_a_match(sandbox):
    code = template_of(tw.Momentum).replace("self.beta *", "0.5 *").replace(" beta: ", " keep: ")
    scene = scene_with(code, tw.valley(1, 0), {"lr": 0.5}, start=(1, 0))
    assert ask("slips.compare", scene, method="Momentum")["final"]["notes"] == [
        (
            "Yours has no match for some settings, so Momentum used beta = 0.8. To compare like "
            "with like, give yours settings of those names."
        ),
        "Your state after step 2: v = (−0.5, 0).",
        "Momentum’s state after step 2: v = (−0.65, 0).",
    ]


def test_a_method_has_at_most_24_settings():
    def with_settings(count):
        fields = "".join(f"    s{i}: float = 1.0\n" for i in range(count - 1))
        return scene_with(rule(PLAIN).replace("    lr:", f"{fields}    lr:"), max_steps=1)

    assert with_settings(24).run(trust_code=True)[0].steps == 1
    with pytest.raises(tw.InputError, match="at most 24 settings, not 25"):
        with_settings(25).run(trust_code=True)


@pytest.mark.parametrize("method", ["GaussNewton", "FrankWolfe", "SQP", "Barrier"])
def test_a_copy_of_a_method_is_not_blamed_for_a_landscape_that_does_not_suit_it(sandbox, method):
    error = ask("rolling.roll", scene_with(template_of(METHODS[method])))["error"]
    assert error.get("unsuited"), error
    assert not error.get("line")
