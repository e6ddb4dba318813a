"""A class's marks, as text for a terminal and as data for JSON."""

from collections.abc import Sequence
from typing import Any

from thalweg.basics.words import counted
from thalweg.tasks import gradebook
from thalweg.tasks.marking import Mark
from thalweg.tasks.task import Task


def as_data(tasks: Sequence[Task], marks: Sequence[Mark], table: list[list[Any]]) -> dict[str, Any]:
    """Return the goals, each mark by its headings, and the whole table."""
    return {
        "goal": " ".join(gradebook.summary(tasks, marks)[:-1]),
        "marks": [{"line": m.line, "name": m.name} | gradebook.results(tasks, m) for m in marks],
        "table": table,
    }


def report(tasks: Sequence[Task], marks: Sequence[Mark], table: list[list[Any]]) -> str:
    """Return the goals, the table and the count of each mark, as text."""
    rows = [list(map(gradebook.shown, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    *goals, total = gradebook.summary(tasks, marks)
    lines = [*goals, "", *("  ".join(map(str.ljust, r, widths)).rstrip() for r in rows), "", total]
    if any(row.mark == "unclear" and row.task is None for row in marks):
        lines.append("Pass --slide to choose the task of hand-ins that do not say theirs.")
    if waiting := sum(row.waiting is not None for row in marks):
        has_function = any(task.scene.landscape.code is not None for task in tasks)
        whose = "the task’s function, or in " * has_function
        lines.append(
            f"The code in {whose}{counted(waiting, 'hand-in')}{',' * has_function} could do "
            "anything on your computer. Read it, and pass --trust-code to run it. The page runs it "
            "in a sandbox."
        )
    return "\n".join(lines)
