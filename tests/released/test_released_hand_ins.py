"""Tasks, hand-ins and marks of a release. Add to the file, and never rewrite what is there."""

import json
from pathlib import Path

import pytest

from thalweg.tasks.marking import mark
from thalweg.tasks.task import Task

STORED = json.loads(Path(__file__).with_name("released_hand_ins.json").read_text())


@pytest.mark.parametrize("stored", STORED.values(), ids=STORED)
def test_a_released_hand_in_keeps_its_mark(stored):
    text = "\n".join(one["link"] for one in stored["hand_ins"])
    rows = mark(Task.from_link(stored["task"]), text, trust_code=True)
    assert [(row.name, row.mark, row.score) for row in rows] == [
        ("Zoë Li", one["mark"], pytest.approx(one["score"])) for one in stored["hand_ins"]
    ]
