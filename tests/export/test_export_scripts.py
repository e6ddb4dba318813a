"""Exported scripts are run, and held to the paths of the scenes that they came from."""

import ast
import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import lark
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thalweg as tw
from grounds import ground_for
from thalweg import loops
from thalweg.engine.scheduler import SHAPES
from thalweg.export import source
from thalweg.export.pytorch.landscape import function
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import suggested
from thalweg.optimizers.source import source_of, template_of
from thalweg.optimizers.traits import traits_of
from thalweg.page.requests import export
from thalweg.problems import KINDS, datasets

TORCH = os.environ.get("THALWEG_TORCH_PYTHON") or (
    importlib.util.find_spec("torch") and sys.executable
)
ADAM = template_of(tw.Adam)
SLIPPED = ADAM.replace("m / (1 - self.beta1**k)", "m")
LOOP = """\
def heavy_ball(f, grad, x, step=0.019, count=500):
    v = 0
    for _ in range(count):
        v = 0.8 * v - step * grad(x)
        x += v
        yield x
"""
AWKWARD = ADAM + "# \"\"\" ''' \\\nNOTE = '\\n\x1b\u2028'\r\n# ends with \""
X = np.linspace(-3, 40, 37)
Y = np.sin(X) + X / 7


def any_number_of_variables():
    fast = [tw.Newton(), tw.BFGS(), tw.Momentum(0.02, 0.7)]
    yield "one", tw.Scene(tw.two_dips(), [*fast, tw.Ball(tw.Lion(0.1), (1,))], 3, max_steps=90)
    yield "noisy bowl", tw.Scene(tw.bowl(5, 10), fast, (1, 2, 3, 4, 5), noise=0.1, max_steps=9)
    yield "unstable bowl", tw.Scene(tw.bowl(), [tw.Newton(), tw.GradientDescent(0.01)])
    for name, a in ("definite", [[4, 1, 0], [1, 3, 1], [0, 1, 2]]), ("saddle", np.diag([1, -3, 2])):
        # Down an endless slope, a Wolfe search goes as far as rounding happens to let it.
        balls = fast if name == "definite" else [fast[0], tw.BFGS("backtracking"), fast[2]]
        yield name, tw.Scene(tw.quadratic(a, [1, 2, 3]), balls, max_steps=40)
    barrier = tw.formula("t(x + 1)^2 - log(x)", constants={"t": 10})
    yield "constants", tw.Scene(barrier, [tw.Newton(), tw.GradientDescent(0.002)], 0.02)
    four = tw.formula("f(p, rows, θ, lambda) = (p - 1)^2 + cosh(rows - p) + θ^2 + (lambda - 2)^2")
    yield "four", tw.Scene(four, fast, (0, 0.5, 1, 1.5))
    units = tw.formula("(a - 500)^2 + 10^12 (b - 0.0001)^2")
    yield "units", tw.Scene(units, [tw.Newton(), tw.Adam(1e-5)], (500, 0.0003), max_steps=300)
    far = tw.formula("(x - 30)^2 + (y - 40)^2", (0, 0), 2)
    yield "far", tw.Scene(far, [tw.GradientDescent(0.2), tw.GradientDescent(1.1)], (1, 1))
    yield "stall", tw.Scene(tw.himmelblau(), [tw.Newton(shift=False, search="backtracking")])
    facts = ADAM.replace("self.lr * m_hat", "self.lr * land.half_width * m_hat")
    yield "facts", tw.Scene(tw.line_fit(X, Y), [tw.Ball.from_code(facts)], max_steps=5)


def constrained():
    text, ball = "(x - 3)^2 + 10(y - 3)^2", tw.Ball
    plain = [tw.GradientDescent(0.04), tw.Momentum(0.02, 0.7), tw.Nesterov(0.02, 0.7)]
    plain.append(ball(tw.Nesterov(0.02, 0.5), (4, 4), schedule=tw.Schedule("cosine", 9, final=0.5)))
    bounded = tw.formula(text, subject_to="x <= 1, -1 <= y <= 2")
    yield "bounds", tw.Scene(bounded, [*plain, tw.Adam(0.1), tw.RMSprop(0.1)], (-1, 0))
    copy = ball.from_code(template_of(tw.Momentum), {"lr": 0.02, "beta": 0.7})
    yield "own bounded", tw.Scene(bounded, [copy, tw.Lion(0.1)], (-1, 0), max_steps=40)
    for name in "x + y ≤ 3", "x + y = 1, x >= -2", "x^2 + y^2 <= 4,\ny <= 1.5":
        yield name, tw.Scene(tw.formula(text, subject_to=name), plain, (-1, 0))
    slanted = tw.formula(text, subject_to="x + y <= 3")
    yield "projected gradient", tw.Scene(slanted, plain, (0, 0), stop="gradient", tolerance=1e-3)
    root = tw.formula("x - 2sqrt(x)", subject_to="x >= 0.25")
    yield "no slope outside", tw.Scene(root, [tw.GradientDescent(0.3)], -1)


def fits():
    data = {
        "Floor area (m²)": X,
        "p": np.cos(X),
        "y": [None, *Y[1:]],
        "ok": ["no", "yes"] * 18 + [""],
    }
    land = tw.fit("y = a + b floor_area + c p", data, "mse", 0.1, "standardized", 0.2)
    yield "scaled fit", tw.Scene(land, [tw.Adam(0.1), tw.GaussNewton()], batch=4, max_steps=20)
    land = tw.fit("ok = sigmoid(a + b p)", data, "log")
    yield "logistic", tw.Scene(land, [tw.Momentum(1, 0.5), tw.LevenbergMarquardt()], 1)
    land = tw.fit("ok = 1/(1 + exp(-(a + b floor_area - 2c p^2)))", data, "log")
    yield "saturated", tw.Scene(land, [tw.GradientDescent(0.01)], (0, 2, 0), max_steps=9)
    land = tw.fit("log(y + 2) = a + exp(b floor_area)", data, "sse")
    yield "curve", tw.Scene(land, [tw.LevenbergMarquardt()], (0, 0.01))
    bars = 0.1 + np.arange(len(data["y"])) % 3
    land = tw.fit("y = a + b floor_area", data, ridge=0.1, sigma=bars, subject_to="b >= 0.5")
    yield "weighted and bounded", tw.Scene(land, [tw.Adam(0.1)], batch=4, max_steps=20)
    land = tw.fit("y = a + b floor_area", data, "huber", delta=0.5, sigma=bars, l1=0.05)
    yield "robust lasso", tw.Scene(land, [tw.Adam(0.1)], max_steps=20)
    land = tw.fit("ok = a + b p", data, "hinge", 0.1, subject_to="a + b <= 0.1")
    yield "hinge", tw.Scene(land, [tw.GradientDescent(0.1)], max_steps=20)
    yield "summed line", tw.Scene(tw.line_fit(X, Y, loss="sse"), [tw.GaussNewton()])


def scenes():
    yield from fits()
    ball, valley, banana = tw.Ball, tw.valley(), tw.rosenbrock()
    for kind, entry in KINDS.items():
        land = entry.make()
        yield kind, tw.Scene(land, [tw.Momentum(land.safe_step / 2, 0.5)], max_steps=30)
    for name, method in METHODS.items():
        land = ground_for(method, banana)
        settings = suggested(method, land)
        copy = ball.from_code(template_of(method), settings)
        yield name, tw.Scene(land, [method(**settings), copy], max_steps=12)

    sparse = [tw.ProximalGradient(0.1, accelerated=True), tw.GradientDescent(0.05)]
    for limits in None, "x <= 1.2", "x, y, z >= 0, x + y + z = 1", "|x| + |y| + |z| <= 1":
        land = tw.formula("(x - 2)^2 + 3(y - 0.1)^2 + (z + x/3)^2", l1=1, subject_to=limits)
        balls = sparse if limits else [*sparse, tw.CoordinateDescent()]
        yield f"l1, {limits}", tw.Scene(land, balls, (0.2, 0.3, 0.5), stop="gradient", max_steps=90)

    changes = [(4, {"beta": 0.8}), (9, {"lr": 0.004}), (9, {"beta": 0}), (15, {"beta": 0.3})]
    cosine, steps = tw.Schedule("cosine", 20), tw.Schedule("step", 20)
    varied = [
        ball(tw.Momentum(0.01, 0), changes=changes, number=7),
        ball(tw.Nesterov(0.007, 0), changes=changes, schedule=cosine),
        ball(tw.Nesterov(0.007, 0.9), start=(0.1, 1 / 3)),
        ball(tw.Momentum(0.01, 0.9), schedule=steps),
        ball(tw.Adam(0.1, eps=1e-3), changes=[(5, {"beta2": 0.9})], schedule=cosine),
        ball(tw.RMSprop(0.01), changes=[(0, {"decay": 0.5})]),
        ball(tw.Lion(0.01, weight_decay=0.1), schedule=steps),
        ball.from_code(AWKWARD, {"lr": 0.1}, changes=[(3, {"beta1": 0.5})], schedule=cosine),
    ]
    yield "varied", tw.Scene(tw.valley(50, 100), varied, (1, 0.2), max_steps=30, fence=False)
    noisy = [tw.Nesterov(0.005, 0.5), tw.Newton(), tw.SteepestDescent("backtracking")]
    yield "noise", tw.Scene(valley, noisy[:2], noise=0.5, seed=7, max_steps=140)
    for scaling in "raw", "centered", "standardized":
        fit = tw.line_fit(X, Y, scaling)
        balls = [tw.Adam(0.01), *noisy[1:]]
        yield scaling, tw.Scene(fit, balls, batch=5, noise=0.01, seed=3, max_steps=15)
    fit, plain = tw.line_fit(X, Y, "standardized"), tw.GradientDescent(0.2)
    drawn = [
        ball(tw.SVRG(0.2), batch=3, shuffle=True),
        ball(tw.SVRG(0.2), batch=2),
        ball(plain, batch=3, shuffle=True),
        ball(plain, batch=len(X), shuffle=True),
        ball(plain),
    ]
    yield "own batches", tw.Scene(fit, drawn, max_steps=70)
    searches = [tw.Newton(), tw.Newton(shift=False), tw.Newton(search="exact"), tw.BFGS("exact")]
    yield "searches", tw.Scene(tw.himmelblau(), searches, max_steps=130)
    wolfe = [tw.SteepestDescent("wolfe", c=0.3, c2=0.7), tw.Newton(search="wolfe"), tw.LBFGS(2)]
    wolfe += [tw.ConjugateGradient(formula="fletcher-reeves"), tw.CoordinateDescent("wolfe")]
    yield "course", tw.Scene(tw.himmelblau(), [*wolfe, tw.TrustRegion(0.1), tw.NelderMead(0.2)])
    yield "no noise", tw.Scene(valley, [tw.NelderMead(), noisy[0]], noise=0.5, max_steps=140)
    yield "level start", tw.Scene(tw.double_well(), [tw.NelderMead(), tw.BFGS()], (0, 0))
    shapes = [tw.Schedule(shape, 12, warmup=3, final=0.2, power=0.5) for shape in SHAPES]
    scheduled = [ball(tw.Momentum(0.01, 0.5), schedule=schedule) for schedule in shapes]
    yield "schedules", tw.Scene(valley, scheduled, max_steps=20)
    yield "reference", tw.Scene(valley, [tw.GradientDescent(0.019), tw.GradientDescent(0.021)])
    fast = [tw.Momentum(0.019, 0.8)]
    yield "gradient", tw.Scene(valley, fast, stop="gradient", tolerance=0.01)
    yield "loss", tw.Scene(valley, fast, stop="loss")
    yield "never", tw.Scene(valley, fast, stop="never", max_steps=70)
    yield "on a saddle", tw.Scene(tw.double_well(), fast, (0, 0))
    hill = tw.formula("L(w, b) = exp(-(w - 1)^2 - b^2) - |b|^3/9", (1, 0), 2, maximize=True)
    yield "maximized", tw.Scene(hill, [tw.GradientDescent(0.3)], (0.5, 0.5))
    yield "undefined", tw.Scene(tw.formula("sqrt(x) + y^2"), [tw.GradientDescent(0.3)], (1, 1))
    table = {"x": np.append(X[1:], np.nan), "y": Y, "z": X * Y}
    small = tw.network(table, (3, 2), "relu", held_out=0.2, target="y")
    yield "network on a table", tw.Scene(small, [tw.Adam(0.02)], batch=8, max_steps=9)
    softmax = tw.network({"x": X, "in": [*"pqr" * 12, ""], "y": [*"abcd" * 9, "a"]}, (), target="y")
    yield "softmax", tw.Scene(softmax, [tw.Adam(0.1)], batch=8, max_steps=9)
    muon = ball(tw.Muon(0.02), changes=[(3, {"beta": 0.5})], schedule=cosine)
    yield "Muon on layers", tw.Scene(tw.network("pinwheel", (4, 3)), [muon], max_steps=6)
    yield "constant", tw.Scene(tw.formula("3"), fast, noise=1, max_steps=3)
    yield from any_number_of_variables()
    yield from constrained()
    loop, short = ball.from_code(LOOP), ball.from_code(LOOP, {"count": 7})
    yield "loops", tw.Scene(valley, [loop, short])
    wild = ball.from_code(LOOP, {"step": 0.25, "count": 30})
    yield "a loop that leaves", tw.Scene(tw.formula("x^2 + 10y^2"), [wild, short], (1, 1))
    wall = tw.formula("(x - 3)^2 + 10(y - 3)^2", subject_to="x + y <= 3")
    yield "loops at a wall", tw.Scene(wall, [loop, short], noise=0.1, max_steps=40)
    averaged = ball.from_code(source_of(loops.schedule_free))
    yield "a loop that projects", tw.Scene(wall, [averaged], (2, 1), max_steps=20)
    cyclic = (
        "def cyclic(batch_grad, prox, rows, x):\n    for row in range(rows):\n"
        "        x = prox(x - 1e-4 * batch_grad(x, row), 1e-4)\n        yield x"
    )
    lasso = tw.fit("y = a + b x", {"x": X, "y": Y}, l1=0.1)
    yield "a loop that chooses rows", tw.Scene(lasso, [ball.from_code(cyclic)], (1, 1))
    yield "slip", tw.Scene(valley, [tw.Adam(0.1), ball.from_code(SLIPPED, {"lr": 0.1})])


SCENES = dict(scenes())
WITH_MULTIPLIERS = ("SQP", "AugmentedLagrangian", "Barrier")
FOR_TORCH = {name: scene for name, scene in SCENES.items() if name not in WITH_MULTIPLIERS}


def script(scene, library):
    return export.script(scene.to_data(), library)["text"]


@pytest.mark.parametrize("name", SCENES)
def test_the_thalweg_script_gives_the_very_same_paths(name, capsys):
    scene, variables = SCENES[name], {}
    exec(script(scene, "thalweg"), variables)
    assert variables["scene"] == scene
    printed = capsys.readouterr().out
    for run, path in zip(scene.run(trust_code=True), variables["paths"], strict=True):
        np.testing.assert_array_equal(path, run.path)
        assert run.sentence in printed


IN_TORCH = """
import contextlib, io, json, sys
sys.path.append(sys.argv[1])
import torch
torch.Tensor.bfloat16 = torch.Tensor.clone  # Muon then stays in float64, and must agree in full.
found = {}
for name, text in json.load(sys.stdin).items():
    variables = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(compile(text, name, "exec"), variables)
    found[name] = [(ball, p.tolist(), status) for ball, (p, status) in variables["results"].items()]
print(json.dumps(found))
"""


@pytest.mark.skipif(not TORCH, reason="Set THALWEG_TORCH_PYTHON to a Python that has PyTorch.")
def test_the_torch_script_follows_the_same_paths_to_the_same_endings():
    texts = json.dumps({name: script(scene, "torch") for name, scene in FOR_TORCH.items()})
    env = os.environ | {"PYTHONPATH": str(Path(tw.__file__).parents[1])}
    # That interpreter borrows Thalweg, and the parser that its formulas need.
    command = [TORCH, "-c", IN_TORCH, str(Path(lark.__file__).parents[1])]
    done = subprocess.run(
        command, input=texts, capture_output=True, text=True, check=False, env=env
    )
    assert done.returncode == 0, done.stderr
    found, endings = json.loads(done.stdout), set()
    for name, scene in FOR_TORCH.items():
        for run, (ball, path, status) in zip(scene.run(trust_code=True), found[name], strict=True):
            assert ball[3:] == run.scheduler.optimizer.name
            assert (status, len(path) - 1) == (run.status, run.steps), (name, run)
            np.testing.assert_allclose(path, run.path, rtol=0, atol=1e-9, err_msg=f"{name} {run}")
            endings.add(status)
    assert endings == {"arrived", "left", "stationary", "stalled", "ended", "stopped", "undefined"}
    [(_, right, _), (_, slipped, _)] = found["slip"]
    assert np.abs(np.subtract(right[1], slipped[1])).max() > 0.05


@pytest.mark.parametrize("name", WITH_MULTIPLIERS)
def test_a_method_with_multipliers_has_no_torch_script(name):
    with pytest.raises(tw.InputError, match="Take the Python script instead"):
        script(SCENES[name], "torch")


@pytest.mark.parametrize("name", FOR_TORCH)
def test_the_torch_script_imports_thalweg_only_for_what_torch_lacks(name):
    nodes = list(ast.walk(ast.parse(script(SCENES[name], "torch"))))
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    twins = all(traits_of(ball.optimizer).twin for ball in SCENES[name].balls)
    region = SCENES[name].landscape.region
    needed = {"torch"} if twins and (region is None or region.is_box) else {"torch", "thalweg"}
    assert modules - sys.stdlib_module_names - {"numpy"} == needed


def defined(land):
    """Give the f that is written for PyTorch, with NumPy standing in for that."""
    zeros = {"zeros": lambda *shape: np.zeros(shape)}
    variables = {"torch": SimpleNamespace(**vars(np) | zeros, tensor=np.array)}
    exec(function(land), variables)
    return variables["f"]


# A network's f needs torch.nn itself, and is held to its path above.
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "network"])
def test_the_written_f_is_the_landscapes_own(kind):
    land = KINDS[kind].make()
    f, points = defined(land), land.known.sample(16)
    np.testing.assert_allclose([f(p) for p in points.T], land.f(points), rtol=1e-12)


def landscape_of(f):
    return type("New", (tw.Landscape,), {"names": ("a", "b", "c"), "f": staticmethod(f)})()


def test_a_new_landscape_needs_no_line_in_the_export():
    def f(p):
        q = np.arange(6.0).reshape(2, 3) @ p - (1, 0)
        kink = np.where((p[0] > 0) & (p[1] < 2), -p[2], 1) + np.maximum(p[1], -0.5)
        return (q * q).sum(axis=0) - (-2.0) ** 3 / np.exp(p[:2]).mean() + kink * kink - (0 - kink)

    written = defined(landscape_of(f))
    for p in np.random.default_rng(0).normal(size=(20, 3)):
        assert written(p) == pytest.approx(f(p), rel=1e-14)


@pytest.mark.parametrize(
    "f",
    [
        lambda p: p[0] if p[1] > 0 else p[2],
        lambda p: p[0] + float(p[1]),
        lambda p: p[0] + np.asarray(p).sum(),
        lambda p: np.linalg.norm(p),  # noqa: PLW0108
        lambda p: p.cumsum()[2],
    ],
)
def test_an_f_that_cannot_be_traced_is_refused(f):
    with pytest.raises(tw.InputError, match="cannot be written in PyTorch"):
        function(landscape_of(f))


def test_only_what_differs_from_the_defaults_is_written():
    text = script(tw.Scene(tw.valley(10), [tw.Adam(0.1 + 0.2)], seed=4), "thalweg")
    assert "land = tw.valley(kappa=10.0)\nballs = [tw.Adam(lr=0.30000000000000004)]\n" in text
    assert "tw.Scene(land, balls, seed=4)" in text
    assert "could do anything" not in text


def test_a_data_set_is_written_out():
    x = np.linspace(0, 1, 700)
    spec = {"kind": "line_fit", "data": datasets.keep(x, np.cos(x))}
    scene, variables = tw.Scene.from_data({"landscape": spec, "balls": [{"method": "Newton"}]}), {}
    exec(script(scene, "thalweg"), variables)
    assert variables["Y"] == np.cos(x).tolist()
    np.testing.assert_array_equal(variables["paths"][0], scene.run()[0].path)


@pytest.mark.parametrize("library", ["thalweg", "torch"])
def test_code_is_announced_and_stays_text(library):
    code, settings = f'raise SystemExit("ran")\n{AWKWARD}', {"lambda": '")\nimport os#', "ﬁ": 1}
    scene = tw.Scene(tw.formula("x^2 +\n y^2"), [tw.Ball.from_code(code, settings)])
    tree = ast.parse(script(scene, library))
    assert "could do anything" in ast.get_docstring(tree)
    texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    assert {code, *settings, *settings.values()} <= texts


@given(st.text(st.sampled_from("\"'\\\n\r\0\x0c\x85\u202e#{ aé")) | st.text())
def test_no_text_breaks_out_of_a_string_or_a_comment(text):
    assert ast.literal_eval(source.literal(text)) == text
    assert ast.literal_eval(source.long_text(text)) == text
    assert ast.parse(source.comment(text)).body == []
