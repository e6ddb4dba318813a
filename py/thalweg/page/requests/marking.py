"""Requests that mark a class's hand-ins. The page runs any code, in a sandbox for each."""

from __future__ import annotations

import base64
import io
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from thalweg.page.protocol import Gradual, request
from thalweg.scenes.decks import Deck
from thalweg.tasks import gradebook, hand_ins, marking
from thalweg.tasks.task import Task

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def read_file(content: str) -> schema.Text:
    """Return the text of a class list, from a file in base64."""
    return {"text": hand_ins.text_of(base64.b64decode(content))}


@request()
def mark(deck: Deck, text: str, slide: int | None) -> Gradual[schema.Sheet]:
    """Mark a list against a deck's tasks. `slide` is for hand-ins that do not say theirs."""
    tasks = Task.all_in(deck)
    return _sheet(tasks, text, (yield from marking.marking(tasks, text, slide)))


@request()
def amend(deck: Deck, text: str, marks: list[Any], at: int, report: object) -> schema.Sheet:
    """Update row `at` of the marks with the result that its code reported from the sandbox."""
    tasks, rows = Task.all_in(deck), [marking.Mark(**row) for row in marks]
    task = next(task for task in tasks if task.slide == rows[at].task)
    rows[at] = marking.reported(task, rows[at], report)
    return _sheet(tasks, text, rows)


def _sheet(tasks: list[Task], text: str, marks: list[marking.Mark]) -> schema.Sheet:
    file, table = io.StringIO(), gradebook.table(tasks, text, marks)
    gradebook.write_csv(table, file)
    is_open = any(row.mark == "unclear" and row.task is None for row in marks)
    titles = next(at for at, row in enumerate(table) if row[-1])  # They get no cells added.
    *goals, _ = summary = gradebook.summary(tasks, marks)
    return {
        "summary": " ".join(summary),
        "choices": [(t.slide, goal) for t, goal in zip(tasks, goals, strict=True) if is_open],
        "marks": [asdict(row) for row in marks],
        "table": [list(map(gradebook.shown, row)) for row in table[titles:]],
        "firstAdded": max(len(row.cells) for row in hand_ins.rows_of(text)),
        "csv": file.getvalue(),
        "mostSeconds": marking.MOST_SECONDS,
    }
