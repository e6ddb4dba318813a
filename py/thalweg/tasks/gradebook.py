"""The instructor's list with its marks appended."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, TextIO

from thalweg.basics.words import counted, figure, printable
from thalweg.export.tables import inert
from thalweg.tasks.hand_ins import rows_of
from thalweg.tasks.marking import Mark
from thalweg.tasks.task import Task


def summary(tasks: Sequence[Task], marks: Sequence[Mark]) -> list[str]:
    """State each goal, and then count the marks, as in "30 hand-ins: 29 met, 1 changed."."""
    goals = [f"Task {task.slide}: " * (len(tasks) > 1) + task.goal.words for task in tasks]
    counts = ", ".join(f"{n:,} {m}" for m, n in Counter(row.mark for row in marks).most_common())
    return [*goals, f"{counted(len(marks), 'hand-in')}: {counts or 'none'}."]


def results(tasks: Sequence[Task], row: Mark) -> dict[str, Any]:
    """Return the cells that a mark adds, by their headings."""
    measure, *others = {task.goal.measure for task in tasks}
    return ({"task": row.task} if len(tasks) > 1 else {}) | {
        "mark": row.mark,
        "score" if others else measure: row.score,
        "result": row.result,
        "handed in": row.entry,
        "notes": " ".join(row.notes),
        "points": row.points,
    }


def table(tasks: Sequence[Task], text: str, marks: Sequence[Mark]) -> list[list[Any]]:
    """Return a table's own rows, or a row for each link of loose text, with the results appended.

    If a row answers several tasks, each task gets its own columns.
    """
    rows, added = rows_of(text), list(results(tasks, Mark("")))
    if not rows[0].cells:
        return [
            ["line", "name", *added],
            *([m.line, m.name, *results(tasks, m).values()] for m in marks),
        ]
    by_line = defaultdict[int, dict[int | None, Mark]](dict)
    for one in marks:
        by_line[one.line][one.task] = one
    groups = (
        [[task] for task in tasks] if any(len(own) > 1 for own in by_line.values()) else [tasks]
    )
    width, first = max(len(row.cells) for row in rows), min(by_line, default=rows[-1].line + 1)
    lines: list[list[Any]] = [row.cells + [""] * (width - len(row.cells)) for row in rows]
    above = [
        line
        for row, line in zip(rows, lines, strict=True)
        if row.line < first and any(line) and not row.describes_columns
    ]
    headings = above[-1] if above else [""] * width
    for group in groups:
        added = [h + f" {group[0].slide}" * (len(groups) > 1) for h in results(group, Mark(""))]
        headings += [f"{h} (new)" if h in headings else h for h in added]
        for row, line in zip(rows, lines, strict=True):
            if own := by_line.get(row.line):
                found = [own[task.slide] for task in group if task.slide in own]
                line.extend(results(group, [*found, own.get(None, Mark("no link"))][0]).values())
    return [line + [""] * (len(headings) - len(line)) for line in [headings] * (not above) + lines]


def shown(cell: object) -> str:
    """Format a cell for display, with "(link)" in place of each link."""
    text = "" if cell is None else figure(cell, 6) if isinstance(cell, float) else str(cell)
    return printable(re.sub(r"(?<!\S)(?=\S*?(?:#|%23)(?:v|deck))\S+", "(link)", text)[:400])


def write_csv(rows: list[list[Any]], file: TextIO) -> None:
    """Write the table so that a spreadsheet takes none of its text for a formula."""

    def safe(cell: object) -> object:
        is_text = isinstance(cell, str) and not re.fullmatch(r"-[\d.,]*%?", cell)
        return inert(str(cell)) if is_text else cell

    # Quoted, as some spreadsheets would otherwise begin a new cell at a semicolon.
    writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(safe, row) for row in rows)
