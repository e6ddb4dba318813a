import pytest

from building.lessons import FOLDER
from building.lessons.document import read_lesson
from thalweg.scenes import decks, links
from thalweg.tasks.marking import mark
from thalweg.tasks.task import Task

TWO_STEP_SIZES = """
def two_step_sizes(f, grad, x):
    while True:
        for lr in 0.01, 1:
            x = x - lr * grad(x)
            yield x
"""
SOLUTIONS = [
    {"settings": {"lr": 0.019, "beta": 0.8}},
    {"settings": {"lr": 0.032, "beta": 0.68}},
    {"settings": {"lr": 0.081, "beta": 0.5}},
    {"settings": {"lr": 0.03, "beta": 0.85}},
    {"method": "Newton", "settings": {}},
    {"method": "Own", "code": TWO_STEP_SIZES, "settings": {}},
]


@pytest.fixture(scope="module")
def ladder():
    return decks.checked(read_lesson(FOLDER / "3-tasks" / "1-ladder.md").deck())


def test_every_rung_can_be_climbed_and_none_is_climbed_already(ladder):
    for number, (_, solution) in enumerate(zip(ladder["slides"], SOLUTIONS, strict=True), 1):
        task = Task.all_in(ladder)[number - 1]
        data = task.scene.to_data()
        solved = data | {"balls": [data["balls"][0] | solution]}
        rows = mark(task, f"{task.scene.link()}\n#{links.write(solved)}", trust_code=True)
        assert [row.mark for row in rows] == ["not met", "met"], number


def test_a_link_chooses_among_a_decks_tasks(ladder):
    link = f"#{decks.link(ladder)}"
    assert Task.from_link(f"{link}&part=2").goal.value == 50
    assert Task.from_link(f"{link}&part=2", slide=1).goal.value == 100
    with pytest.raises(ValueError, match="tasks on slides 1, 2, 3"):
        Task.from_link(link)
