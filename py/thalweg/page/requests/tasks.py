"""Requests that set and describe a task. None runs a ball."""

from __future__ import annotations

from typing import TYPE_CHECKING

from thalweg.analysis.verdicts import position
from thalweg.page.protocol import request
from thalweg.scenes.scene import Scene
from thalweg.tasks.task import Task, offered_controls

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def offers(scene: schema.Scene) -> schema.TaskOffers:
    """List the controls that a task on this scene can allow, and the minima that it can name."""
    setup = Scene.from_data(scene)
    land = setup.landscape
    minima = sorted(land.minima, key=lambda point: not land.known.is_lowest(point))
    return {
        "controls": offered_controls(setup),
        "minima": [{"value": point, "label": position(land, point)} for point in minima],
    }


@request()
def describe(scene: schema.Scene, task: object) -> schema.TaskInfo:
    """Validate a task, and return it with its defaults filled in and its goal in words."""
    read = Task.from_data(scene, task)
    return {
        "task": read.to_data(),
        "goal": read.goal.words,
        "rules": read.rules,
        "locked": read.locked,
        "goalInLink": read.goal_in_link,
    }
