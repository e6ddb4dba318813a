"""What is generated from Python's requests: the types that tsc checks, and the validation."""

import base64
import json
import re
import subprocess

import numpy as np
import pytest

import thalweg as tw
from building.boundary import write_boundary
from building.node import program
from building.paths import NODE_MODULES, SITE
from thalweg.functions.kinds import EXAMPLE
from thalweg.optimizers.source import template_of
from thalweg.page.descents import WORKER, forget_descents
from thalweg.page.entry import begin
from thalweg.page.protocol import REQUESTS
from thalweg.page.requests import race

CALLS = {
    'answerTo("code.source", { method: "Adam" }).then((reply) => reply.template)': True,
    'answerTo("code.sauce", { method: "Adam" })': False,
    'answerTo("code.source", { methd: "Adam" })': False,
    'answerTo("code.source", { method: "Adam" }).then((reply) => reply.templet)': False,
    'ask("code.source", { method: 1 })': False,
    'query("rolling.rows", () => ({ scene, first: 0, count: 9 }), { priority: 1 })': True,
    'query("tuning.tune", () => ({ scene, units: "step" }), { priority: 1 })': False,
    'query("rolling.roll", () => ({ scene }), { priority: 1 }).value.value?.ending?.brief': True,
    'query("rolling.roll", () => ({ scene }), { priority: 1 }).value.value?.ending?.breif': False,
}

STEP_VIEWS = "closeup.inspect", "searching.profile"
ON_A_CIRCLE = {"kind": "formula", "text": "x + 2y", "subject_to": "x^2 + y^2 = 1"}

SCREEN = """
import { readFileSync } from "node:fs";
import { decode } from "./src/python/engine.js";
import { screened } from "./src/python/screen.js";
function losses(sent, kept, place) {
  if (sent !== undefined && kept === undefined) return [`${place} is not declared`];
  if (typeof sent === "string" && sent !== kept) return [`${place} is cut`];
  if (!sent || !kept || typeof sent !== "object" || ArrayBuffer.isView(sent)) return [];
  return Object.keys(sent).flatMap((key) => losses(sent[key], kept[key], `${place}.${key}`));
}
const verdicts = JSON.parse(readFileSync(0, "utf8")).map(([name, args, text, arrays]) => {
  const buffers = arrays.map((array) => Uint8Array.from(Buffer.from(array, "base64")).buffer);
  try {
    const sent = decode(text, buffers);
    const reply = screened({ name, args }, sent);
    if (reply.error) return `refused: ${reply.error.message}`;
    return losses(sent.final, reply.final, "reply").join(", ") || "fit";
  } catch (error) {
    return `unfit: ${error.message}`;
  }
});
console.log(JSON.stringify(verdicts));
"""


@pytest.fixture(autouse=True, scope="module")
def generated():
    write_boundary()


def test_a_misspelled_request_or_field_fails_the_type_check(tmp_path):
    source = (SITE / "src").as_posix()
    head = (
        f'import {{ answerTo, ask, query }} from "{source}/python/ask.js"; '
        f'const scene = /** @type {{import("{source}/types.js").Scene}} */ ({{}});'
    )
    (tmp_path / "calls.js").write_text(";\n".join([head, *CALLS]))
    config = {"extends": str(SITE / "tsconfig.json"), "include": ["calls.js"]}
    (tmp_path / "tsconfig.json").write_text(json.dumps(config))
    said = subprocess.run(
        [NODE_MODULES / ".bin" / "tsc"], cwd=tmp_path, capture_output=True, text=True, check=False
    ).stdout
    faulty = {int(line) for line in re.findall(r"^calls\.js\((\d+),", said, re.MULTILINE)}
    assert faulty == {line for line, is_right in enumerate(CALLS.values(), 2) if not is_right}, said


def scene_with_code(land, method=tw.Adam, **more):
    ball = {"method": "Own", "code": template_of(method)}
    data = {"landscape": land, "balls": [ball], "max_steps": 30, **more}
    return tw.Scene.from_data(data).to_data()


def about_function(source):
    """List the requests that the page makes about a function and a built-in ball."""
    land = tw.function_from_code(source)
    scene = tw.Scene(land, [tw.GradientDescent(land.safe_step)], max_steps=30).to_data()
    spec, size = {"landscape": land.spec}, len(land.names)
    window = spec | {"center": land.center, "half_width": 2}
    asked = [(f"functions.{name}", spec) for name in ("read", "printed", "derivatives")]
    runs = "rolling.roll", "rolling.limit", "theory.compare", "closeup.offsets"
    asked += [(name, {"scene": scene}) for name in runs]
    if size == 1:
        asked.append(("curve.picture", window | {"theme": "dark"}))
        asked.append(("curve.models", window | {"at": 1, "to": 0.5, "curved": True}))
    elif size == 2:
        asked.append(("landscape.picture", window | {"size": 64, "theme": "dark"}))
        asked.append(("surface.ground", window))
        asked.append(("surface.trail", window | {"path": base64.b64encode(bytes(32)).decode()}))
        asked.append(("theory.sharpness", {"scene": scene}))
        asked.append(("tuning.tuning_map", {"scene": scene, "names": ["lr"], "theme": "dark"}))
    else:
        asked.append(("slice.plane", spec | {"start": land.start, "variables": None}))
    return asked


def about_run(scene):
    """List the requests that the page makes about a ball, on any problem."""
    names = "rolling.roll", "rolling.limit", "theory.compare", "theory.sharpness"
    steps = [(name, {"scene": scene, "step": k}) for name in STEP_VIEWS for k in (1, 30)]
    rows = ("rolling.rows", {"scene": scene, "first": 0, "count": 9})
    return [*((name, {"scene": scene}) for name in names), *steps, rows]


def exchanges(name, **args):
    text = json.dumps(args)
    return [
        [name, text, message, [base64.b64encode(array).decode() for array in arrays]]
        for message, arrays in begin(name, text)
    ]


def verdicts_on(found):
    command = [program("node"), "--input-type=module", "--eval", SCREEN]
    return json.loads(subprocess.check_output(command, cwd=SITE, input=json.dumps(found).encode()))


def faults_in(asked):
    """List the replies to some requests that the page would refuse, or take only in part."""
    found = [one for name, args in asked for one in exchanges(name, **args)]
    verdicts = zip(found, verdicts_on(found), strict=True)
    return [(one[0], verdict) for one, verdict in verdicts if verdict != "fit"]


@pytest.fixture
def sandbox(monkeypatch):
    monkeypatch.setattr(WORKER, "is_sandbox", True)
    forget_descents()
    yield
    forget_descents()


def test_every_honest_reply_of_the_sandbox_is_accepted_whole(sandbox):
    flat, many = scene_with_code({"kind": "valley"}), scene_with_code({"kind": "bowl", "n": 4})
    task = {"goal": {"kind": "steps", "value": 20}, "controls": ["code"]}
    plane = {"origin": many["start"], "directions": np.eye(2, len(many["start"])).tolist()}
    asked = [
        *about_function("def f(x, a=2):\n    return a * x[0]**4 + x[1]**2\nstart = [1, 2]"),
        *about_function("import math\nf = lambda x: math.cosh(x)\nstart = 1"),
        *about_function("f = lambda x: (x**2).sum() + x[0]**4\nstart = [1] * 1200"),
        *about_function(EXAMPLE),
        ("attempts.judge", {"scene": flat, "given": flat, "task": task}),
        ("closeup.inspect", {"scene": flat, "step": 2}),
        ("closeup.offsets", {"scene": flat}),
        ("code.check", {"scene": flat}),
        ("code.describe", {"scene": flat}),
        ("code.describe", {"scene": scene_with_code({"kind": "valley"}, tw.BFGS)}),
        ("code.printed", {"scene": flat}),
        ("ensembles.basins", {"scene": flat, "center": [0, 0], "half_width": 2, "theme": "dark"}),
        ("ensembles.cloud", {"scene": flat | {"noise": 0.1}}),
        ("rolling.roll", {"scene": flat}),
        ("rolling.roll", {"scene": many}),
        ("rolling.roll", {"scene": scene_with_code({"kind": "formula", "text": "x^4"})}),
        ("rolling.rows", {"scene": flat, "first": 0, "count": 9}),
        ("searching.profile", {"scene": scene_with_code({"kind": "valley"}, tw.BFGS), "step": 0}),
        ("slice.directions", {"scene": many}),
        ("slice.path", {"scene": many, "start": many["start"], "steps": 5, "plane": plane}),
        (
            "slice.plane",
            {"scene": many, "variables": None} | {k: many[k] for k in ("landscape", "start")},
        ),
        ("slips.compare", {"scene": flat, "method": "Momentum"}),
        ("theory.compare", {"scene": flat}),
        ("theory.sharpness", {"scene": flat}),
        ("tuning.tune", {"scene": flat}),
        ("tuning.tuning_map", {"scene": flat, "names": ["lr"], "theme": "dark"}),
    ]
    assert {name for name, _ in asked} == {n for n, one in REQUESTS.items() if one.runs_code}
    assert faults_in(asked) == []


@pytest.mark.parametrize(
    ("land", "method"),
    [
        (ON_A_CIRCLE, tw.AugmentedLagrangian),
        ({"kind": "formula", "text": "x^2 + 9y^2", "subject_to": "x^2 + y^2 <= 1"}, tw.FrankWolfe),
        ({"kind": "formula", "text": "(x - 1)^2 + y^2 + z^2", "l1": 0.5}, tw.ProximalGradient),
        ({"kind": "fit"}, tw.LevenbergMarquardt),
        ({"kind": "network"}, tw.Adam),
        ({"kind": "rosenbrock"}, tw.NelderMead),
    ],
)
def test_replies_about_a_visitors_method_are_accepted_on_each_kind_of_problem(
    sandbox, land, method
):
    assert faults_in(about_run(scene_with_code(land, method))) == []


def test_a_visitors_method_that_ends_infeasible_cannot_win(sandbox):
    scene = scene_with_code(ON_A_CIRCLE, tw.AugmentedLagrangian, max_steps=2)
    found = exchanges("rolling.roll", scene=scene)[-1:]
    finish = json.loads(found[0][2])["final"]["ending"]["finish"]
    assert verdicts_on(found) == ["fit"]
    ball = {"number": 1, "name": "Own", "start": scene["start"], "finish": finish}
    (standing,) = race.judge([ball], sign=1)["standings"]
    assert standing["winner"] == "No winner"
    assert standing["result"].startswith("infeasible by")


def test_a_noisy_cloud_on_a_visitors_function_is_accepted(sandbox):
    land = tw.function_from_code("f = lambda x: x[0]**2 + 3 * x[1]**2\nstart = [1, 2]")
    scene = tw.Scene(land, [tw.GradientDescent(0.1)], noise=0.1, max_steps=30).to_data()
    assert faults_in([("ensembles.cloud", {"scene": scene}), *about_run(scene)]) == []


def test_a_run_that_does_not_fit_its_scene_is_refused(sandbox):
    name, args, text, arrays = exchanges("rolling.roll", scene=scene_with_code({"kind": "valley"}))[
        -1
    ]
    run = json.loads(text)["final"]
    changes = [
        {"steps": run["steps"] - 1},
        {"path": run["loss"]},
        {"cost": run["loss"]},
        {"corners": [[0], [1]]},
        {"ending": run["ending"] | {"status": "won"}},
    ]
    forged = [[name, args, json.dumps({"final": run | change}), arrays] for change in changes]
    assert [verdict[:5] for verdict in verdicts_on(forged)] == ["unfit"] * len(changes)
