"""The request that judges one attempt at a task. It runs the ball, code and all."""

from __future__ import annotations

from typing import TYPE_CHECKING

from thalweg.page.descents import run_of
from thalweg.page.protocol import Gradual, request
from thalweg.tasks.task import Task

if TYPE_CHECKING:
    from thalweg.page import schema


@request(runs_code=True)
def judge(scene: schema.Scene, given: schema.Scene, task: object) -> Gradual[schema.Attempt]:
    """Score `scene` as an attempt at the task on the scene `given`."""
    read = Task.from_data(given, task)
    if changed := read.attempt(scene).changed:
        text = f"this scene changes what is locked: {', '.join(changed)}"
        return {"score": None, "text": text, "met": False}
    outcome = read.goal.judge((yield from run_of(scene)))
    return {"score": outcome.score, "text": outcome.text, "met": read.meets(outcome)}
