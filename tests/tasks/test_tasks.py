import pytest

import thalweg as tw
from thalweg.cli import main
from thalweg.problems.menu import stored_apart
from thalweg.scenes import decks, links
from thalweg.scenes.run import finish
from thalweg.tasks import marking
from thalweg.tasks.marking import mark
from thalweg.tasks.task import Task

SCENE = tw.Scene(tw.valley(), [tw.Momentum(0.019, 0.0)])
GOOD = {"lr": 0.03, "beta": 0.68}
STEPS = {"kind": "steps", "value": 100}
TASK = Task(SCENE, STEPS, ["lr", "beta"])


def handed_in(task=TASK, name="", ball=None, **shared):
    data = task.scene.to_data()
    data["balls"][0] |= {"settings": GOOD} if ball is None else ball
    return f"https://lab.example/#{links.write(data | shared)}" + (f"&name={name}" if name else "")


def marked(task=TASK, **changes):
    (row,) = mark(task, handed_in(task, **changes))
    return row


def test_a_goal_in_steps_is_met_up_to_its_number():
    steps = tw.descend(tw.valley(), tw.Momentum(**GOOD)).settled
    for most, expected in (steps, "met"), (steps - 1, "not met"):
        row = marked(Task(SCENE, {"kind": "steps", "value": most}, ["lr", "beta"]))
        assert (row.mark, row.score, row.entry) == (expected, steps, "lr 0.03, beta 0.68")
    lost = marked(ball={"settings": {"lr": 1, "beta": 0}})
    assert (lost.mark, lost.score) == ("not met", None)


@pytest.mark.parametrize(
    ("path", "ball", "shared"),
    [
        (["start"], {}, {"start": [0, 0]}),
        (["noise"], {}, {"noise": 0.1}),
        (["balls", "0", "method"], {"method": "Nesterov"}, {}),
        (["balls", "0", "settings", "lr"], {"settings": {"lr": 0.01, "beta": 0}}, {}),
        (["balls", "0", "settings", "beta"], {"settings": {"lr": 0.019, "beta": 0.5}}, {}),
        (["balls", "0", "changes"], {"changes": [{"step": 5, "settings": {"beta": 0.5}}]}, {}),
    ],
)
def test_the_page_locks_what_marking_calls_changed(path, ball, shared):
    for controls in ["beta"], ["beta", "changes", "start"], ["method", "changes"]:
        task = Task(SCENE, STEPS, controls)
        assert (path in task.locked) == (marked(task, ball=ball, **shared).mark == "changed")


def test_flying_through_the_minimum_is_no_arrival():
    scene = tw.Scene(tw.parabola(), [tw.Momentum(0.1, 0.9)])
    settings = {"lr": 1 / scene.landscape.bowl.big_l, "beta": 0.9}
    assert tw.descend(scene.landscape, tw.Momentum(**settings)).steps == 1
    row = marked(Task(scene, {"kind": "steps", "value": 5}, ["lr"]), ball={"settings": settings})
    assert row.mark == "not met"
    assert row.score > 50


def test_evaluations_count_what_a_search_spends():
    task = Task(SCENE, {"kind": "evaluations", "value": 5}, ["method"])
    row = marked(task, ball={"method": "BFGS", "settings": {}})
    run = tw.descend(tw.valley(), tw.BFGS())
    assert run.steps <= 5 < row.score
    assert row.mark == "not met"


def test_a_loss_is_judged_at_the_end_and_upwards_where_f_is_maximized():
    for land, sign in (tw.formula("x^2"), 1), (tw.formula("-x^2", maximize=True), -1):
        scene = tw.Scene(land, [tw.GradientDescent(0.1)], 1, stop="never", max_steps=3)
        task = Task(scene, {"kind": "loss", "value": sign * 0.02}, ["lr"])
        rows = [marked(task, ball={"settings": {"lr": lr}}) for lr in (0.25, 0.2)]
        assert [row.mark for row in rows] == ["met", "not met"]
        assert rows[0].score == pytest.approx(sign * 0.5**6)


def test_only_the_named_minimum_counts():
    scene = tw.Scene(tw.double_well(), [tw.GradientDescent(0.1)])
    task = Task(scene, {"kind": "minimum", "value": [0, -1]}, ["start"])
    marks = [marked(task, ball={}, start=[1, y]).mark for y in (-0.1, 0.1, 0)]
    assert marks == ["met", "not met", "not met"]


@pytest.mark.parametrize("land", [tw.valley(kappa=37), tw.bowl(n=5, kappa=20), tw.line_fit()])
@pytest.mark.parametrize("method", [tw.GradientDescent, tw.Momentum, tw.Nesterov])
def test_the_limit_is_where_runs_really_turn_unstable(land, method):
    others = {} if method is tw.GradientDescent else {"beta": 0.6}
    low, high = 0, 10 / land.bowl.big_l
    for _ in range(11):
        middle = (low + high) / 2
        run = tw.descend(land, method(middle, **others), max_steps=3000)
        low, high = (low, middle) if run.status == "left" else (middle, high)
    task = Task(tw.Scene(land, [method(low / 3, **others)]), {"kind": "limit"}, ["lr"])
    for share, expected in (0.98, "not met"), (1, "met"), (1.02, "not met"):
        row = marked(task, ball={"settings": {"lr": share * low, **others}})
        assert row.mark == expected
        assert ("unstable" in row.result) == (share > 1)


GD, LIMIT = tw.GradientDescent(0.01), {"kind": "limit"}


@pytest.mark.parametrize(
    ("scene", "goal", "controls", "why"),
    [
        (tw.Scene(tw.rosenbrock(), [GD]), LIMIT, ["lr"], "Only a quadratic"),
        (tw.Scene(tw.valley(), [tw.Adam(0.1)]), LIMIT, ["lr"], "is known for"),
        (tw.Scene(tw.valley(), [GD], noise=1), LIMIT, ["lr"], "without noise"),
        (tw.Scene(tw.valley(angle=0), [GD], (1, 0)), LIMIT, ["lr"], "Move the start"),
        (SCENE, LIMIT, ["lr", "beta"], "only the step size"),
        (tw.Scene(tw.valley(), [GD], noise=1), STEPS, ["lr"], "never arrives"),
        (tw.Scene(tw.valley(), [GD], max_steps=50), STEPS, ["lr"], "from 1 to 50"),
        (SCENE, {"kind": "loss", "value": 0}, ["lr"], "cannot be met"),
        (SCENE, {"kind": "loss", "value": 1e-5}, ["lr"], 'stop="never"'),
        (SCENE, {"kind": "minimum", "value": [2, 2]}, ["lr"], "No minimum is known"),
        (SCENE, STEPS, ["tolerance"], "must be one of"),
        (SCENE, STEPS, [], "at least one"),
        (tw.Scene(tw.valley(), [GD, GD]), STEPS, ["lr"], "one ball"),
    ],
)
def test_an_unfair_task_is_refused(scene, goal, controls, why):
    with pytest.raises(tw.InputError, match=why):
        Task(scene, goal, controls)


BALL = SCENE.to_data()["balls"][0]


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"start": [0, 0]}, "the start"),
        ({"ball": {"start": [0, 0]}}, "the start"),
        ({"tolerance": 10}, "the tolerance"),
        ({"stop": "loss"}, "the stop rule"),
        ({"seed": 1}, "the seed"),
        ({"noise": 0.1}, "the noise"),
        ({"fence": False}, "the fence"),
        ({"max_steps": 10**9}, "the limit on steps"),
        ({"landscape": {"kind": "network", "hidden": [10**6]}}, "the landscape"),
        ({"balls": [BALL, BALL]}, "the number of balls"),
        ({"ball": {"method": "Newton", "settings": {}}}, "the method"),
        ({"ball": {"method": "Own", "code": "while True: pass"}}, "the code"),
        ({"ball": {"schedule": {"shape": "cosine"}}}, "the schedule"),
        ({"ball": {"changes": [{"step": 1, "settings": {"lr": 1}}]}}, "settings in mid-run"),
        ({"ball": {"settings": {"lr": 0.019, "beta": 0.7}}}, "the momentum β"),
    ],
)
def test_a_changed_lock_is_named_and_has_no_effect(changes, named):
    task = Task(SCENE, STEPS, ["lr"])
    (row,) = mark(task, handed_in(task, **{"ball": {}} | changes), trust_code=True)
    assert (row.mark, row.score) == ("changed", None)
    assert row.notes == [f"Changed what was locked: {named}."]
    assert row.result in {"", "with those put back: arrived after 385 steps"}


def test_a_change_in_mid_run_cannot_reach_a_locked_setting():
    task = Task(SCENE, STEPS, ["lr", "changes"])
    for settings, expected in ({"lr": 0.0195}, "not met"), ({"beta": 0.7}, "changed"):
        assert marked(task, ball={"changes": [{"step": 1, "settings": settings}]}).mark == expected


def test_a_formula_is_the_same_landscape_in_the_task_and_the_hand_in():
    scene = tw.Scene(tw.formula("x(x - 1) + 10 y^2"), [tw.Momentum(0.01, 0)])
    task = Task(scene, STEPS, ["lr", "beta"])
    assert marked(task).mark == marked(Task.from_link(task.link())).mark == "met"


def test_leaving_out_a_field_of_the_landscape_is_a_change_unless_it_means_the_same():
    for kappa, expected in (100, "met"), (90, "changed"):
        task = Task(tw.Scene(tw.valley(kappa), SCENE.balls), STEPS, ["lr", "beta"])
        assert marked(task, landscape={"kind": "valley"}).mark == expected


@pytest.mark.parametrize(
    "junk", [[], {}, 7, "x", None, [[]], [{}], {"a": {}}, [{"settings": 1}], 10**400, True]
)
def test_no_hand_in_stops_the_marking(junk):
    task = Task(SCENE, STEPS, ["lr", "start", "changes", "schedule", "method"])
    lines = [handed_in(task, **{name: junk}) for name in SCENE.to_data()]
    lines += [handed_in(task, ball={name: junk}) for name in [*BALL, "code"]]
    rows = mark(task, "\n".join([*lines, handed_in(task)]))
    assert len(rows) == len(lines) + 1
    assert rows[-1].mark == "met"


def test_a_slow_hand_in_is_given_up(monkeypatch):
    crawl = marked(ball={"settings": {"lr": 1e-9, "beta": 0}})
    assert "stopped after 2,000 steps" in crawl.result
    monkeypatch.setattr(marking, "MOST_SECONDS", 1e-9)
    assert marked().mark == "failed"


def test_a_setting_that_the_task_leaves_at_its_default_is_locked_too():
    code = "def m(grad, x, lr=0.019, beta=0.8):\n while True:\n  x = x - lr * grad(x)\n  yield x"
    task = Task(tw.Scene(tw.valley(), [tw.Ball.from_code(code, {"beta": 0.1})]), STEPS, ["beta"])
    (row,) = mark(task, handed_in(task), trust_code=True)
    assert row.mark == "changed"


def test_a_task_on_a_large_table_is_marked_from_its_deck_file(tmp_path, capsys):
    x = [i / 600 for i in range(600)]
    scene = tw.Scene(tw.line_fit(x, [t * t for t in x]), [tw.Momentum(0.01, 0)]).to_data()
    scene["landscape"], table = stored_apart(scene["landscape"])
    slide = {"scene": "fit", "task": TASK.to_data()}
    deck = {"scenes": {"fit": {"scene": scene}}, "slides": [slide]}
    (tmp_path / "deck.json").write_text(decks.write_file(deck, {table["key"]: table["packed"]}))
    (tmp_path / "links.txt").write_text(f"#{links.write(scene)}")
    assert main(["run", str(tmp_path / "deck.json"), str(tmp_path / "links.txt")]) == 0
    assert "1 hand-in: 1 not met." in capsys.readouterr().out


HEAVY_BALL = """
def heavy_ball(f, grad, x, lr=0.03, beta=0.68):
    v = 0
    while True:
        v = beta * v - lr * grad(x)
        x = x + v
        yield x
"""


def test_code_runs_only_when_trusted_and_cannot_touch_another_row(tmp_path, monkeypatch):
    monkeypatch.setattr(marking, "MOST_SECONDS", 5)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # As on Windows.
    task, trace = Task(SCENE, STEPS, ["code"]), tmp_path / "ran"
    meddler = f"""
print("η")
open({str(trace)!r}, "w").close()
import thalweg.tasks.goals as goals
goals.Arrive.judge = lambda self, run: goals.Outcome(1, "at once")
{HEAVY_BALL}"""
    codes = [meddler, "while True: pass", "import os; os._exit(0)", "1 / 0", HEAVY_BALL]
    text = "\n".join(
        handed_in(task, ball={"method": "Own", "code": code, "settings": {}}) for code in codes
    )
    assert {row.mark for row in mark(task, text)} == {"not run"}
    assert not trace.exists()
    rows = mark(task, text, trust_code=True)
    assert [row.mark for row in rows] == ["met", "failed", "failed", "failed", "met"]
    assert (rows[0].score, rows[4].score) == (1, marked().score)
    assert rows[0].notes == rows[4].notes == [marking.OWN_REPORT]
    assert "stopped after 5 seconds" in rows[1].notes[0]
    assert "Line 1: ZeroDivisionError" in rows[3].notes[0]


def test_a_loop_that_ends_at_the_minimum_has_arrived():
    task = Task(SCENE, STEPS, ["code"])
    code = """
import numpy as np
def newton(f, grad, hess, x):
    yield x - np.linalg.solve(hess(x), grad(x))
"""
    link = handed_in(task, ball={"method": "Own", "code": code, "settings": {}})
    outcome = finish(task.judging(task.attempt(links.read(link)).scene.trusted()))
    assert outcome == (1, "arrived after 1 step")
