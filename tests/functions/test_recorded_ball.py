"""A recorded path as a ball of a scene."""

import base64
import io

import numpy as np
import pytest

import thalweg as tw
from thalweg.analysis.standings import Entrant, finish_of, ranking_note, standings
from thalweg.export import pytorch, tables
from thalweg.export.script import script
from thalweg.page.requests import recorded, rolling
from thalweg.scenes.run import finish
from thalweg.tasks.marking import mark
from thalweg.tasks.task import Task

LAND = tw.valley()
PATH = tw.descend(LAND, tw.GradientDescent(0.0205), max_steps=40, fence=False).path


def read(text, names=("x", "y")):
    source = {"content": base64.b64encode(text.encode()).decode(), "pasted": True}
    return recorded.read(source, list(names), "Mine")


def test_a_path_travels_in_a_link_and_is_explained_without_trust():
    scene = tw.Scene(LAND, [tw.Ball.from_path(PATH, "Mine"), tw.Adam(0.1)], (1, 1), noise=0.1)
    back = tw.Scene.from_link(scene.link())
    run = back.run()[0]
    assert back == scene
    assert np.array_equal(run.path, PATH)
    assert (run.name, run.diagnosis, run.evaluations) == ("Mine", "too_large", None)
    assert round(run.facts.factor, 3) == -1.05
    reply = finish(rolling.roll(back.to_data()))
    assert np.isnan(reply["cost"]).all()
    assert reply["ending"]["spent"]["evaluation"] == "evaluations not known"


def test_a_path_is_not_projected():
    land = tw.formula("x^2 + y^2", subject_to="x >= 1")
    path = [[2.0, 2.0], [0.5, 1.0], [0.9, 0.5]]
    assert tw.Scene(land, [tw.Ball.from_path(path)]).run()[0].path.tolist() == path


@pytest.mark.parametrize(
    "text",
    [
        "3,4\n1,2.5\n0.5,1",
        "0 3 4\n1 1 2.5\n2 0.5 1",
        "iter;a;b\n1;3;4\n2;1;2,5\n3;0,5;1",
        "Y,loss,X\n4,9,3\n2.5,8,1\n1,7,0.5",
    ],
)
def test_columns_are_found_by_name_or_in_order(text):
    assert read(text)["ball"]["path"] == [[3, 4], [1, 2.5], [0.5, 1]]


def test_one_variable_may_be_one_column():
    assert read("3\n1.5\n0.5", ["x"])["ball"]["path"] == [[3], [1.5], [0.5]]


def test_the_labs_own_csv_is_read_back():
    def csv_of(*balls):
        scene, file = tw.Scene(LAND, balls, max_steps=40, fence=False), io.StringIO()
        tables.write_csv(scene, scene.run(), file)
        return file.getvalue()

    assert read(csv_of(tw.GradientDescent(0.0205)))["ball"]["path"] == PATH.tolist()
    assert "several balls" in read(csv_of(tw.Adam(0.1), tw.Adam(0.2)))["problem"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5,3,4\n2,1,2\n9,0,1", "one for each of x, y"),
        ("y,b\n3,4\n1,2\n5,1", "one for each of x, y"),
        ("x,y\n3,4\n1,\n0.5,1\n2,2", "line 3"),
        ("x,y\n3,4", "at least one more"),
        ("x,y\n" + "1,2\n" * 5001, "10,000 numbers"),
    ],
    ids=range(5),
)
def test_a_doubtful_table_is_refused(text, cause):
    assert cause in read(text)["problem"]


@pytest.mark.parametrize(
    "wrong",
    [
        {"path": [[1, 2, 3], [1, 2, 3]]},
        {"path": [[1, 2], [1]]},
        {"path": [[1, 2], [1, None]]},
        {"name": 7},
        {"code": "1"},
        {"settings": {"lr": 1}},
        {"method": "Adam"},
    ],
)
def test_a_damaged_ball_is_refused(wrong):
    data = tw.Scene(LAND, [tw.Ball.from_path(PATH)]).to_data()
    with pytest.raises(tw.InputError):
        tw.Scene.from_data(data | {"balls": [data["balls"][0] | wrong]})


def test_by_evaluations_it_is_last_of_those_that_settle():
    quick = tw.Ball.from_path(tw.descend(LAND, tw.BFGS()).path, "Theirs")
    runs = tw.Scene(LAND, [quick, tw.GradientDescent(0.019), tw.GradientDescent(1e-6)]).run()
    entrants = [Entrant(n, run.name, run.start, finish_of(run)) for n, run in enumerate(runs, 1)]
    assert [s["place"] for s in standings(entrants)] == [1, 2, 3]
    costed = standings(entrants, unit="evaluation")
    assert [s["place"] for s in costed] == [2, 1, 3]
    assert costed[0]["result"] == f"{runs[0].steps} steps"
    assert "shows no evaluations" in ranking_note(entrants, unit="evaluation")


def test_it_is_exported_to_python_but_not_to_pytorch():
    scene, names = tw.Scene(LAND, [tw.Ball.from_path(PATH, 'a "b"', number=3)]), {}
    exec(script(scene), names)
    assert names["scene"] == scene
    with pytest.raises(tw.InputError, match="recorded path"):
        pytorch.script(scene)


def test_it_is_no_answer_to_a_task():
    task = Task(tw.Scene(LAND, [tw.Adam(0.1)]), {"kind": "steps", "value": 5}, ["method", "code"])
    jump = tw.Scene(LAND, [tw.Ball.from_path([LAND.start, *LAND.minima])])
    assert [row.points for row in mark(task, jump.link())] == [0]
