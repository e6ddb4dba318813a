"""The goals of the first screen's game, which are the first rungs of the lesson "ladder"."""

from typing import Any

from building.lessons import FOLDER
from building.lessons.document import read_lesson
from thalweg.page.requests.opening import opening_scene
from thalweg.tasks.task import Task


def game_goals() -> dict[str, Any]:
    """Return the rungs that are set on the opening scene, and a link to the one after them."""
    deck = read_lesson(next(FOLDER.rglob("*-ladder.md"))).deck()
    opening = opening_scene().to_data()
    rungs: list[dict[str, Any]] = []
    for slide in deck["slides"]:
        if deck["scenes"][slide["scene"]]["scene"] != opening:
            break
        task = Task.from_data(opening, slide["task"])
        # Short enough to share a phone's line with the score.
        words = task.goal.words.replace(", and settle", "")
        rungs.append({"task": task.to_data(), "words": words})
    link = f"#lesson=ladder&part={len(rungs) + 1}"
    return {"rungs": rungs, "next": {"title": deck["slides"][len(rungs)]["title"], "link": link}}
