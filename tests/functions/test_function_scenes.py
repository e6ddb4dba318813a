"""A function's scene in scripts, the command and tasks. Its code runs only when that is asked."""

import numpy as np
import pytest

import thalweg as tw
from thalweg.cli import main
from thalweg.export import pytorch
from thalweg.export.script import script
from thalweg.page.requests.landscape import describe
from thalweg.tasks.marking import mark
from thalweg.tasks.task import Task

SOURCE = '''
import numpy as np
with open({log!r}, "a") as log:
    log.write("ran")

def f(p, steep=1.0):
    """Quotes, a backslash \\\\ and a line's end stay text."""
    return (p["a"] - np.nanmean(data['t "1"'])) ** 2 + steep * np.sum(p["w"] ** 2)

start = {{"a": 0.0, "w": np.random.rand(2)}}
'''


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.fixture
def link(log):
    data = {'t "1"': [1, np.nan, 3]}
    land = tw.function_from_code(SOURCE.format(log=str(log)), data, {"steep": 2})
    made = tw.Scene(land, [tw.GradientDescent(0.2)]).link()
    log.unlink()
    return made


def test_exporting_runs_nothing_and_the_script_gives_the_same_path(link, log):
    scene, names = tw.Scene.from_link(link), {}
    text = script(scene)
    with pytest.raises(tw.InputError, match="Take the Python script"):
        pytorch.script(scene)
    assert not log.exists()
    assert "code that came with the scene (FUNCTION)" in text
    exec(text, names)
    assert names["land"].code == scene.landscape.code
    assert np.array_equal(names["paths"][0], scene.run(trust_code=True)[0].path)


def test_the_command_needs_trust(link, log, tmp_path, capsys):
    assert main(["run", link]) == 1
    assert "--trust-code" in capsys.readouterr().err
    assert not log.exists()
    files = {kind: tmp_path / f"out.{kind}" for kind in ("json", "csv")}
    outputs = [f"--{kind}={file}" for kind, file in files.items()]
    assert main(["run", link, "--trust-code", *outputs, f"--figure={tmp_path / 'f.png'}"]) == 0
    assert "at a minimum" in capsys.readouterr().out
    assert all(file.stat().st_size for file in files.values())


def test_a_tasks_function_is_locked_and_marked_only_on_request(link, log):
    scene = tw.Scene.from_link(link)
    task = Task.from_link(Task(scene, {"kind": "steps", "value": 40}, ["lr"]).link())
    data = scene.to_data()
    data["landscape"]["source"] += "raise SystemExit"
    slow = tw.Scene(scene.landscape, [tw.GradientDescent(0.01)])
    text = "\n".join([link, slow.link(), tw.Scene.from_data(data).link()])
    assert [row.mark for row in mark(task, text)] == ["not run", "not run", "changed"]
    assert not log.exists()
    rows = mark(task, text, trust_code=True)
    assert [row.mark for row in rows] == ["met", "not met", "changed"]
    assert not rows[0].notes


def test_the_suggested_step_stays_in_the_domain():
    land = tw.function(lambda x: x - np.log(x), 3.0)
    assert land.f(3 - land.safe_step * land.grad(np.array([3.0]))) < 3 - np.log(3)


@pytest.mark.parametrize(("count", "stop"), [(100, "distance"), (101, "gradient")])
def test_the_page_is_told_the_stop_rule_that_python_would_choose(count, stop):
    land = tw.function_from_code(f"def f(x): return x @ x\nstart = [1] * {count}")
    assert describe(land.spec)["usualStop"] == land.usual_stop == stop
