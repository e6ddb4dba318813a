"""Marking a class. Each hand-in is run again on the instructor's own task."""

import csv
import re
import time
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TextIO, TypeVar

from thalweg.basics.inputs import FINITE, InputError
from thalweg.basics.words import counted, figure, place, printable
from thalweg.export.tables import inert
from thalweg.optimizers import METHODS
from thalweg.scenes import links
from thalweg.scenes.scene import Scene
from thalweg.tasks.goals import Outcome
from thalweg.tasks.hand_ins import HandIn, hand_ins
from thalweg.tasks.task import Task, finish

T = TypeVar("T")

MOST_SECONDS = 30
"""For one hand-in."""
TOO_SLOW = f"It was stopped after {MOST_SECONDS} seconds."
_UNMATCHED = "The names may be above their links or below. Put each on its link’s line."
OWN_REPORT = "This result is the code’s own report."
_MOST_IN_A_NOTE = 300


@dataclass(frozen=True)
class Mark:
    """One row of the table."""

    line: int
    name: str
    mark: str
    """"met", "not met", "changed", "damaged", "no link", "failed" or "not run"."""
    score: float | None = None
    result: str = ""
    entry: str = ""
    """The allowed controls, as handed in."""
    notes: Sequence[str] = ()
    waiting: dict[str, Any] | None = None
    """If its code has yet to be run: the attempt's scene, without the landscape."""


def mark(task: Task, text: str, *, trust_code: bool = False) -> list[Mark]:
    """Mark a list of links. Trusted code runs with all your rights, in a fresh process each."""
    marks = finish(marking(task, text))
    if not trust_code:
        return marks
    from thalweg.tasks.apart import report_of

    return [
        reported(task, row, report_of(task, row.waiting, MOST_SECONDS)) if row.waiting else row
        for row in marks
    ]


def marking(task: Task, text: str) -> Generator[None, None, list[Mark]]:
    """Mark every hand-in that holds no code, pausing often."""
    entries = hand_ins(text)
    if not any(entry.link for entry in entries):
        raise InputError("This list holds no link. Give the links that were handed in, one a line.")
    marks: list[Mark] = []
    by_link: dict[str, Mark] = {}
    by_name: dict[str, tuple[int, str]] = {}
    for entry in entries:
        fragment = entry.link.rpartition("#")[2]
        if fragment not in by_link:
            by_link[fragment] = yield from _marked(task, entry)
        row, beside, signed = by_link[fragment], entry.beside, entry.signature
        name = beside if entry.is_listed else signed or beside
        notes = [*row.notes, *[_UNMATCHED] * entry.is_unmatched]
        if beside and signed and _words_of(beside) != _words_of(signed):
            notes.append(f"Signed “{signed}”." if entry.is_listed else f"Listed as “{beside}”.")
        if (earlier := by_name.get(name.casefold() or fragment)) is None:
            by_name[name.casefold() or fragment] = entry.line, fragment
        else:
            repeat = "Repeats line" if earlier[1] == fragment else "This name is also on line"
            notes.append(f"{repeat} {earlier[0]}.")
        marks.append(replace(row, line=entry.line, name=name, notes=notes))
        yield None
    return marks


def _words_of(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))


def _marked(task: Task, entry: HandIn) -> Generator[None, None, Mark]:
    if not entry.link:
        return Mark(0, "", "no link")
    try:
        if {"deck", "s"} & set(links.fields(entry.link)) == {"deck"}:
            return Mark(0, "", "damaged", notes=["This is the task’s own link, not a hand-in."])
        scene, changed = task.attempt(links.read(entry.link))
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        why = str(error) if isinstance(error, InputError) else "This link holds no usable scene."
        return Mark(0, "", "damaged", notes=[_brief(why)])
    notes = [f"Changed what was locked: {', '.join(changed)}."] * bool(changed)
    if scene is None:
        return Mark(0, "", "changed", notes=notes)
    row = Mark(0, "", "changed" if changed else "not run", entry=_entry(task, scene), notes=notes)
    if scene.balls[0].code is not None:
        data = {name: value for name, value in scene.to_data().items() if name != "landscape"}
        return row if changed else replace(row, waiting=data)
    try:
        outcome = yield from _in_time(task.judging(scene))
    except InputError as error:
        return replace(row, mark="changed" if changed else "failed", notes=[*notes, str(error)])
    if changed:
        return replace(row, result=f"with those put back: {outcome.text}")
    return _scored(task, row, outcome)


def _in_time(work: Generator[None, None, T]) -> Generator[None, None, T]:
    """Give up on slow work. Its pauses, in which the page does other things, do not count."""
    left = float(MOST_SECONDS)
    while left > 0:
        began = time.perf_counter()
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        left -= time.perf_counter() - began
        yield None
    raise InputError(TOO_SLOW)


def _scored(task: Task, row: Mark, outcome: Outcome) -> Mark:
    return replace(
        row,
        mark="met" if task.meets(outcome) else "not met",
        score=None if outcome.score is None else task.goal.reading(outcome.score),
        result=_brief(outcome.text),
    )


def reported(task: Task, row: Mark, report: object) -> Mark:
    """Complete a row by what its code reports: a "score" and a "text", or an "error"."""
    row, given = replace(row, waiting=None), report if isinstance(report, dict) else {}
    try:
        score = None if given["score"] is None else FINITE.check("The score", given["score"])
        outcome = Outcome(score, given["text"])
    except (KeyError, InputError):
        why = _brief(given.get("error", "Its code gave no result."))
        return replace(row, mark="failed", notes=[why, *row.notes])
    return replace(_scored(task, row, outcome), notes=[OWN_REPORT, *row.notes])


def _brief(text: object) -> str:
    return printable(str(text)[:_MOST_IN_A_NOTE])


def _entry(task: Task, scene: Scene) -> str:
    ball, free = scene.balls[0].to_data(), task.controls
    is_any = "method" in free or "code" in free
    parts = ["own code" if "code" in ball else METHODS[ball["method"]].title] * is_any
    parts += [
        f"{name} {figure(value, 12) if isinstance(value, float) else value}"
        for name, value in ball["settings"].items()
        if is_any or name in free
    ]
    parts += [f"start {place(scene.start)}"] * ("start" in free)
    parts += [f"batch {scene.noise.batch or 'all'}"] * ("batch" in free)
    if ball["schedule"] and "schedule" in free:
        parts.append(f"{ball['schedule']['shape']} schedule")
    if ball["changes"]:
        parts.append(counted(len(ball["changes"]), "mid-run change"))
    return _brief(", ".join(parts))


def summary(marks: Sequence[Mark]) -> str:
    """Count the marks, as in "30 hand-ins: 28 met, 1 changed, 1 damaged."."""
    counts = Counter(row.mark for row in marks).most_common()
    return f"{counted(len(marks), 'hand-in')}: {', '.join(f'{n:,} {m}' for m, n in counts)}."


def table(task: Task, marks: Sequence[Mark]) -> list[list[Any]]:
    """Lay the marks out in rows, under a row of headings."""
    return [
        ["line", "name", "mark", task.goal.measure, "result", "handed in", "notes"],
        *([m.line, m.name, m.mark, m.score, m.result, m.entry, " ".join(m.notes)] for m in marks),
    ]


def shown(cell: object) -> str:
    """Write a cell for a reader."""
    return "" if cell is None else figure(cell, 6) if isinstance(cell, float) else str(cell)


def write_csv(task: Task, marks: Sequence[Mark], file: TextIO) -> None:
    """Write the table so that a spreadsheet takes none of its text for a formula."""
    # Quoted, as some spreadsheets would otherwise begin a new cell at a semicolon.
    csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerows(
        [inert(cell) if isinstance(cell, str) else cell for cell in row]
        for row in table(task, marks)
    )
