"""A method as a plain loop: its path, its ending, what it cannot do, and beginners' errors."""

import dataclasses
import functools
import inspect
import json
import sys
import textwrap

import numpy as np
import pytest

import thalweg as tw
from thalweg.cli import main
from thalweg.engine import loops
from thalweg.optimizers.source import template_of
from thalweg.page.descents import WORKER, forget_descents
from thalweg.page.entry import begin
from thalweg.user_code.loading import load


def heavy_ball(f, grad, x, lr=0.019, beta=0.8):
    v = 0
    while True:
        v = beta * v - lr * grad(x)
        x += v
        yield x


HEAVY_BALL = inspect.getsource(heavy_ball)


def looped(body, settings="lr=0.019", before="pass"):
    """A loop whose `while` is line 4, and whose body begins on line 5."""
    head = f"import math, numpy as np\ndef mine(f, grad, x, {settings}):\n    {before}\n"
    return f"{head}    while True:\n{textwrap.indent(body, ' ' * 8)}\n"


def scene_with(code, land=None, settings=None, **conditions):
    return tw.Scene(land or tw.valley(), [tw.Ball.from_code(code, settings)], **conditions)


def run_of(code, *args, **conditions):
    return scene_with(code, *args, **conditions).run(trust_code=True)[0]


@pytest.fixture
def ask(monkeypatch):
    def ask(name, scene, **arguments):
        *_, (last, _) = begin(name, json.dumps(arguments | {"scene": scene.to_data()}))
        reply = json.loads(last)
        return reply.get("final", reply)

    monkeypatch.setattr(WORKER, "is_sandbox", True)
    forget_descents()
    yield ask
    forget_descents()


def fit():
    return tw.fit("y = a exp(b x)", {"x": [0, 0.5, 1, 1.5], "y": [1, 1.4, 1.9, 2.8]})


def bounded():
    return tw.formula("(x - 3)^2 + 10(y - 3)^2", subject_to="x + y <= 3")


@pytest.mark.parametrize(
    ("make", "lr", "conditions"),
    [
        (tw.valley, 0.019, {}),
        (tw.valley, 0.05, {}),
        (tw.valley, 0.01, {"noise": 0.5, "seed": 3}),
        (tw.two_dips, 0.019, {}),
        (lambda: tw.bowl(100, 100), 0.019, {}),
        (fit, 0.019, {}),
        (fit, 0.005, {"batch": 2}),
        (lambda: tw.network("xor", hidden=(4,)), 0.1, {"batch": 8}),
        (bounded, 0.019, {"start": (3, 3)}),
        (bounded, 0.019, {"start": (0, 0)}),
    ],
)
def test_the_heavy_ball_is_momentum(make, lr, conditions):
    land, conditions = make(), conditions | {"max_steps": 200}
    expected = tw.descend(land, tw.Momentum(lr, 0.8), **conditions)
    link = scene_with(HEAVY_BALL, land, {"lr": lr}, **conditions).link()
    for run in (
        tw.descend(land, functools.partial(heavy_ball, lr=lr), **conditions),
        *tw.Scene.from_link(link).run(trust_code=True),
    ):
        np.testing.assert_array_equal(run.path, expected.path)
        assert (run.name, run.sentence) == ("heavy_ball", expected.sentence)
        assert (run.settled, run.evaluations) == (expected.settled, expected.evaluations)
        np.testing.assert_array_equal(run.unprojected(2), expected.unprojected(2))
        assert run.explanation


STEP = "x -= lr * grad(x)\nyield x"


@pytest.mark.parametrize(
    "code",
    [
        looped(STEP, before="yield x"),
        looped("yield x\nx -= lr * grad(x)"),
        looped("g = grad(x)\nyield x\ng *= lr\nx -= g"),
        looped("x = x - lr * grad(list(x))\nyield list(x)"),
        looped("x = x - lr * grad(x)\nyield x", before="x = float(x[0])"),
        looped("x = x - lr * slope(grad, x)\nyield x") + "def slope(grad, x):\n    return grad(x)",
        looped("yield from one(grad, x, lr)") + "def one(grad, x, h):\n x -= h * grad(x)\n yield x",
        looped(STEP.replace("lr", "step"), "step=0.019, label='a', *, top=None"),
        "def gd(grad, w0, /, lr=0.019):\n while True:\n  w0 -= lr * grad(w0)\n  yield w0",
        "def gd(a, b, c):\n while True:\n  c -= 0.019 * b(c)\n  yield c",
    ],
)
def test_ways_to_write_gradient_descent(code):
    land = tw.two_dips()
    expected = tw.descend(land, tw.GradientDescent(0.019))
    np.testing.assert_array_equal(run_of(code, land).path, expected.path)


def test_a_refused_first_step_is_a_step():
    run = run_of(looped("f(x + 1)\nyield x\nx -= lr * grad(x)"), max_steps=2)
    assert run.step_length[1] == 0 < run.step_length[2]


def test_hess_gets_the_hessian_and_defaults_become_sliders(ask):
    settings = "hess, lr=1, inner=3, exact=True, tol=1e-6"
    code = looped("range(inner)\nx -= lr * np.linalg.solve(hess(x), grad(x))\nyield x", settings)
    run = run_of(code)
    assert (run.status, run.steps, run.evaluations) == ("arrived", 1, (1, 1, 0, 0))
    assert run_of(code, None, {"lr": 0.5, "inner": 2.0}).steps > 10
    described = ask("code.describe", scene_with(code))
    assert (described["title"], described["isLoop"]) == ("mine", True)
    suggested = {name: control["suggested"] for name, control in described["controls"].items()}
    assert suggested == {"lr": 1, "inner": 3, "exact": True, "tol": 1e-6}


def counted(f, grad, x, lr=0.019, steps=30):
    for _ in range(steps):
        x -= lr * grad(x)
        yield x
    print("done")  # noqa: T201


@pytest.mark.parametrize("steps", [0, 1, 24, 25, 26, 50, 384])
@pytest.mark.parametrize("conditions", [{}, {"noise": 0.1}, {"stop": "never"}])
def test_a_loop_that_ends_ends_the_run(steps, conditions):
    run = tw.descend(tw.valley(), functools.partial(counted, steps=steps), **conditions)
    assert (run.status, run.steps, run.evaluations.gradients) == ("ended", steps, steps)
    assert run.sentence.startswith(f"the loop ended after {steps} step")
    assert run.diagnosis == "loop_ended"
    assert run.settled is None


def test_a_loop_that_ends_at_the_minimum_has_arrived():
    run = tw.descend(tw.valley(), functools.partial(counted, steps=385))
    assert (run.status, run.steps, run.settled) == ("arrived", 385, 385)


def test_each_cell_of_a_sweep_is_that_loops_own_run():
    land, rates, lengths = tw.valley(), [0.001, 0.019, 0.03], [0, 4, 90, 500, 700]
    sweep = tw.sweep(land, counted, lr=rates, steps=lengths, max_steps=600)
    for (i, j), status in np.ndenumerate(sweep.status):
        loop = functools.partial(counted, lr=rates[i], steps=lengths[j])
        run = tw.descend(land, loop, max_steps=600)
        assert (status, sweep.steps[i, j]) == (run.status, run.steps)
    assert set(sweep.status.flat) == {"ended", "arrived", "left", "stopped"}


@pytest.mark.parametrize("make", [tw.valley, bounded])
def test_every_view_answers_for_a_loop(ask, make):
    scene = scene_with(inspect.getsource(counted), make(), {"steps": 4}, max_steps=9, noise=0.1)
    assert ask("rolling.roll", scene)["ending"]["brief"] == "ended at 4"
    assert ask("code.printed", scene)["text"] == "done\n"
    assert "cannot be split" in ask("closeup.inspect", scene, step=2)["sentence"]
    assert ask("ensembles.cloud", scene)["members"] == 30
    assert ask("tuning.tune", scene)["settings"]["lr"] > 0
    for name, arguments in {
        "rolling.rows": {"first": 0, "count": 9},
        "searching.profile": {"step": 1},
        "theory.compare": {},
        "tuning.tuning_map": {"names": ["lr", "steps"], "theme": "dark"},
        "ensembles.basins": {"center": [0, 0], "half_width": 2, "theme": "dark"},
    }.items():
        assert "error" not in ask(name, scene, **arguments), name


def test_the_command_runs_a_loop_from_a_file(tmp_path, capsys):
    scene_with(HEAVY_BALL).save(tmp_path / "scene.json")
    assert main(["run", str(tmp_path / "scene.json"), "--trust-code"]) == 0
    assert tw.descend(tw.valley(), heavy_ball).sentence in capsys.readouterr().out


@pytest.mark.parametrize(
    "alteration", [{"changes": [(3, {"lr": 0.01})]}, {"schedule": tw.Schedule("cosine")}]
)
def test_a_loops_settings_cannot_change(alteration):
    with pytest.raises(tw.InputError, match="cannot change in mid-run"):
        tw.descend(tw.valley(), heavy_ball, **alteration)
    with pytest.raises(tw.InputError, match="cannot change in mid-run"):
        tw.Scene(tw.valley(), [tw.Ball.from_code(HEAVY_BALL, **alteration)]).run(trust_code=True)


def test_projection_reaches_the_loops_own_position_or_says_that_it_cannot():
    expected = tw.descend(bounded(), tw.GradientDescent(0.019))
    for body in STEP + ".copy()", "y = x - lr * grad(x)\nx = y.copy()\nyield y":
        np.testing.assert_array_equal(run_of(looped(body), bounded()).path, expected.path)
    with pytest.raises(tw.InputError, match="Line 6: Under constraints"):
        run_of(looped("x = list(x - lr * grad(x))\nyield x"), bounded())


@pytest.mark.parametrize(
    ("code", "line", "advice"),
    [
        (HEAVY_BALL.replace("yield", "return"), 6, "Write yield x in its place"),
        (HEAVY_BALL.replace("    yield", "return"), 6, "Write yield x in its place"),
        (HEAVY_BALL.replace("yield x", ""), 3, "never yields"),
        (HEAVY_BALL.replace("    yield", "yield"), 3, "never yields"),
        (looped("for _ in range(9): pass\nif x[0] > 99:\n    yield x"), 4, "without reaching a"),
        (looped("i = 0\nwhile i < 3: i += 1\nif x[0] > 99: yield x"), 4, "without reaching a"),
        (looped("while lr > 0:\n    pass\nyield x"), 5, "without reaching a yield"),
        (HEAVY_BALL.replace("v = 0", "v = np.zeros(2)"), 2, "import numpy as np"),
        (HEAVY_BALL.replace("x += v", "x += sqrt(v)"), 5, "Write np.sqrt"),
        (looped("g = grad(x)\nyield x - g / math.sqrt(g * g)"), 6, "np.sqrt"),
        (looped("if abs(grad(x)) < 1: break\nyield x"), 5, "np.linalg.norm"),
        (looped("yield x - grad(x)^2"), 5, "**"),
        (looped("yield x - lr * grad"), 5, "as in grad(x)"),
        (looped("yield x - hess(x) @ x"), 5, "f, grad, x, hess"),
        (looped("x -= np.zeros(3)\nyield x"), 5, "np.zeros_like(x)"),
        (
            looped("x = x - np.zeros((2, 1))\nyield x\npass"),
            6,
            "(2,), not an array of shape (2, 2)",
        ),
        (looped("yield f(x)"), 5, "2 real numbers"),
        (looped("yield x, f(x)"), 5, "position alone"),
        (looped("yield"), 5, "not None"),
        (looped("g = grad(x[0], x[1])\nyield x"), 5, "grad(x) takes one whole position"),
        ("import math\nimport torch\n" + HEAVY_BALL, 2, "Use NumPy instead"),
        (looped("import torch\nyield x"), 5, "Use NumPy instead"),
        (looped(STEP, "lr"), 2, "Give lr a default"),
        (looped(STEP, "name=3"), 2, "cannot be called name"),
    ],
)
def test_a_beginners_error_gets_advice_on_its_line(ask, monkeypatch, code, line, advice):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(loops, "_MOST_SECONDS", 0.02)
    error = ask("rolling.roll", scene_with(code))["error"]
    assert error["line"] == line
    assert advice in error["message"]
    with pytest.raises(tw.InputError) as caught:
        run_of(code)
    assert str(caught.value) == error["message"]


def test_too_many_evaluations_are_laid_to_the_same_line(monkeypatch):
    monkeypatch.setattr(loops, "_MOST_EVALUATIONS", 2000)
    with pytest.raises(tw.InputError, match="Line 3: The loop has made 2,200 evaluations"):
        run_of(HEAVY_BALL.replace("yield x", "if lr < 0: yield x"))


def test_a_bare_function_gets_advice_too(monkeypatch):
    def dedented(f, grad, x):
        while True:
            x = x - grad(x)
        yield x

    def picky(f, grad, x):
        while True:
            if f(x) < 0:
                yield x

    def misshapen(f, grad, x):
        yield x + np.zeros(3)

    monkeypatch.setattr(loops, "_MOST_EVALUATIONS", 100)
    for loop, below, advice in (dedented, 1, "never yields"), (picky, 2, "without reaching"):
        with pytest.raises(tw.InputError, match=advice) as caught:
            tw.descend(tw.valley(), loop)
        assert caught.value.line == loop.__code__.co_firstlineno + below
    with pytest.raises(ValueError, match="zeros_like"):
        tw.descend(tw.valley(), misshapen)


def momentum(*lines):
    return looped("\n".join([*lines, "yield x"]), "lr=0.005, beta=0.8", "v = 0")


def adaptive(average, settings="lr=0.01, decay=0.9, eps=1e-4"):
    body = f"g = grad(x)\ns = {average}\nx -= lr * g / np.sqrt(s + eps)\nyield x"
    return looped(body, settings, "s = 0")


OUTSIDE = "v = beta * v + grad(x)"
AVERAGE = "v = beta * v + (1 - beta) * grad(x)"


@pytest.mark.parametrize(
    ("code", "method", "step", "name", "terms"),
    [
        (momentum(AVERAGE, "x -= lr * v"), "Momentum", 1, "an average", "lr = 0.001 for Momentum"),
        (momentum(OUTSIDE, "x -= lr * v"), "Momentum", None, "placing", "a constant"),
        (
            momentum("g = grad(x)", "v = beta * v + g", "x -= lr * (g + beta * v)"),
            "Nesterov", 1, "look-ahead point", "beta = 0 in both",
        ),
        (
            momentum(AVERAGE.replace("(x)", "(x - lr * beta * v)"), "x -= lr * v"),
            "Nesterov", 1, "an average", "lr = 0.001 for Nesterov",
        ),
        (adaptive("decay * s + (1 - decay) * g * g"), "RMSprop", 1, "optax", "eps = 0 in both"),
        (adaptive("s + g * g", "lr=0.1, eps=1e-4"), "AdaGrad", 1, "optax", "eps = 0 in both"),
    ],
)  # fmt: skip
def test_compare_names_a_convention_and_where_the_paths_agree(ask, code, method, step, name, terms):
    parting = ask("slips.compare", scene_with(code, max_steps=60), method=method)
    assert parting["step"] == step
    assert name in parting["cause"]
    assert f"a convention, not a slip. With {terms}" in parting["cause"]
    assert parting["cause"].endswith("agree over 60 steps.")


def test_the_place_of_the_step_size_shows_under_a_schedule(ask):
    code = template_of(tw.Momentum).replace("- self.lr * land", "+ land")
    code = code.replace("p + v,", "p - self.lr * v,")
    ball = tw.Ball.from_code(code, {"lr": 0.005}, schedule=tw.Schedule("cosine", 50))
    parting = ask("slips.compare", tw.Scene(tw.valley(), [ball], max_steps=60), method="Momentum")
    assert parting["step"] == 2
    assert "PyTorch’s placing" in parting["cause"]
    assert parting["cause"].endswith("With a constant η, the paths agree over 60 steps.")


def test_slips_stay_slips(ask):
    def cause(code, land=None):
        parting = ask("slips.compare", scene_with(code, land, max_steps=60), method="Momentum")
        assert {len(row) for row in parting["positions"]} <= {len(parting["variables"])}
        return parting["cause"]

    assert cause(HEAVY_BALL) == ""
    for land in tw.parabola(), tw.bowl(100, 10):
        assert cause(HEAVY_BALL.replace("x +=", "x -="), land).endswith("sign on the gradient.")
    assert cause(momentum(AVERAGE, "x += lr * v")).endswith("a convention, and the second a slip.")


def test_a_class_beside_a_generator_is_still_the_method():
    assert load(template_of(tw.Adam) + HEAVY_BALL).title == "My Adam"


def barzilai_borwein(grad, x, lr=0.001, number=np.float64):
    g = grad(x)
    while True:
        s = -lr * g
        x = x + s
        y = grad(x) - g
        g, lr = g + y, number(s @ s) / number(s @ y)
        yield x


def test_a_textbook_method_that_ends_in_zero_over_zero_has_settled():
    run = tw.descend(tw.valley(), barzilai_borwein)
    assert np.isnan(tw.descend(tw.valley(), barzilai_borwein, stop="never").end).all()
    assert run.status == "arrived"
    assert run.settled is not None
    raising = functools.partial(barzilai_borwein, number=float)
    assert tw.descend(tw.valley(), raising).settled == run.settled
    swept = tw.sweep(tw.valley(), barzilai_borwein, lr=[0.001, 0.002])
    assert swept.settled[0] == run.settled


@pytest.mark.parametrize(
    ("parameters", "grad", "x"),
    [
        ("grad_func, x0", "grad_func", "x0"),
        ("dfdx, x", "dfdx", "x"),
        ("f, x0, fprime", "fprime", "x0"),
        ("f, df, d2f, x0", "df", "x0"),
        ("x_init, grad", "grad", "x_init"),
        ("f, gf, x, H=None, max_grad_norm=None", "gf", "x"),
        ("f, grad, x0=(1, 1)", "grad", "x0"),
    ],
)
def test_parameters_are_known_by_their_usual_names(parameters, grad, x):
    step = f"{x} = {x} - lr * {grad}({x})"
    code = f"def gd({parameters}, lr=0.019):\n    while True:\n        {step}\n        yield {x}"
    [run] = tw.Scene(tw.valley(), [tw.Ball.from_code(code)]).run(trust_code=True)
    assert (run.status, run.steps) == ("arrived", 385)


def test_a_loop_that_builds_on_its_projection_can_ask_for_it():
    def fista(grad, x, project, lr=0.02, beta=0.8, projects=True):
        y = x
        while True:
            new = project(y - lr * grad(y)) if projects else y - lr * grad(y)
            x, y = new, new + beta * (new - x)
            yield x

    land = tw.formula("(x - 3)^2 + 10(y - 3)^2", subject_to="x + y <= 3")
    assert tw.descend(land, fista, (0, 0)).minimum == pytest.approx((3 / 11, 30 / 11))
    lost = tw.descend(land, functools.partial(fista, projects=False), (0, 0))
    assert "needs a parameter project" in lost.explanation


def test_a_class_that_keeps_its_state_on_itself_is_refused_where_that_would_be_lost():
    @dataclasses.dataclass
    class Heavy:
        lr: float = 0.019

        def init(self, p):
            self.v = 0

        def step(self, land, p, state, k):
            self.v = 0.8 * self.v - self.lr * land.grad(p)
            return p + self.v, state

    assert tw.descend(tw.valley(), Heavy()).steps == 57
    with pytest.raises(tw.InputError, match=r"self\.v"):
        tw.descend(tw.valley(), Heavy(), schedule=tw.Schedule("cosine", 100))
    with pytest.raises(tw.InputError, match=r"self\.v"):
        tw.sweep(tw.valley(), Heavy, lr=[0.01, 0.019])
