"""Marking a class. Each hand-in is run again on the instructor's own task."""

import re
import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from thalweg.basics.inputs import FINITE, InputError, one_of
from thalweg.basics.words import counted, figure, place, printable
from thalweg.optimizers import METHODS
from thalweg.scenes import links
from thalweg.scenes.run import finish
from thalweg.scenes.scene import Scene
from thalweg.tasks.goals import Outcome
from thalweg.tasks.hand_ins import Row, rows_of
from thalweg.tasks.task import Task

T = TypeVar("T")

MOST_SECONDS = 30
"""The time limit for marking one hand-in."""
OWN_REPORT = "This result is the code’s own report."
_MOST_IN_A_NAME, _MOST_IN_A_NOTE = 100, 300


@dataclass(frozen=True)
class Mark:
    """The result of one row of the list at one task."""

    mark: str
    """"met", "not met", "changed", "other task", "damaged", "no link", "failed", "not run" or
    "unclear"."""
    notes: Sequence[str] = ()
    task: int | None = None
    """The task's slide."""
    line: int = 0
    name: str = ""
    """In a table, the cells that hold no link. Otherwise the signature, or the rest of the line."""
    score: float | None = None
    result: str = ""
    entry: str = ""
    """The allowed controls, as handed in."""
    waiting: dict[str, Any] | None = None
    """If any of its code has yet to be run: the attempt's scene, without the landscape."""

    @property
    def points(self) -> int | None:
        """1 if the goal is met and otherwise 0, or None while the instructor has yet to act."""
        return None if self.mark in {"not run", "unclear"} else int(self.mark == "met")


_OWN_LINK = Mark("damaged", ["This is the task’s own link, not a hand-in."])


def mark(
    task: Task | Sequence[Task], text: str, *, slide: int | None = None, trust_code: bool = False
) -> list[Mark]:
    """Mark a list of links against a task, or each against its own of several.

    `slide` is the task of hand-ins that do not say theirs. Trusted code runs with all your rights,
    in a fresh process each.
    """
    tasks = [task] if isinstance(task, Task) else task
    marks = finish(marking(tasks, text, slide))
    for at, row in enumerate(marks):
        if trust_code and row.waiting:
            from thalweg.tasks.isolation import judge_in_subprocess

            own = next(task for task in tasks if task.slide == row.task)
            marks[at] = reported(own, row, judge_in_subprocess(own, row.waiting, MOST_SECONDS))
    return marks


def marking(
    tasks: Sequence[Task], text: str, slide: int | None
) -> Generator[None, None, list[Mark]]:
    """Mark every hand-in that holds no code, pausing often."""
    if slide is not None:
        one_of("The task’s slide", slide, [task.slide for task in tasks])
    rows = [row for row in rows_of(text) if not row.describes_columns]
    by_link = dict[str, Mark]()
    for link in dict.fromkeys(link for row in rows for link in row.links):
        by_link[link] = yield from _marked(tasks, link, slide)
        yield None
    marks: list[Mark] = []
    seen: dict[tuple[str, int | None], tuple[int, str]] = {}
    for row in _below_headings(rows, {link for link in by_link if by_link[link] is not _OWN_LINK}):
        handed_in = [link for link in row.links if by_link[link] is not _OWN_LINK] or row.links[:1]
        if not handed_in and "".join(row.cells).strip():
            marks.append(Mark("no link", line=row.line, name=_name(row.beside)))
        for task in dict.fromkeys(by_link[link].task for link in handed_in):
            own = [link for link in handed_in if by_link[link].task == task]
            link, found = own[0], _combined([by_link[link] for link in own])
            signed, beside = _signature(link), _name(row.beside)
            name, notes = (beside or signed) if row.cells else (signed or beside), [*found.notes]
            if beside and not _words_of(signed) <= _words_of(row.beside):
                notes.append(f"Signed “{signed}”." if row.cells else f"Listed as “{beside}”.")
            line, first = seen.setdefault(
                ((signed or name).casefold() or link, task), (row.line, link)
            )
            if line != row.line:
                notes.append(
                    f"{'Repeats' if first == link else 'This name is also on'} line {line}."
                )
            marks.append(replace(found, line=row.line, name=name, notes=notes))
    return marks


def _below_headings(rows: list[Row], handed_in: set[str]) -> list[Row]:
    """Leave out a table's headings and the titles above them, which precede the first hand-in."""
    first = next((row for row in rows if handed_in.intersection(row.links)), rows[-1])
    column = next((at for at, cell in enumerate(first.cells) if "#" in cell), 0)
    for at, row in enumerate(rows[: rows.index(first)]):
        # "Course, Math 101" and "Ada, 17" have a number, and nothing over the links.
        is_heading = any(row.cells[column : column + 1]) or not re.search(r"\b\d+\b", row.beside)
        if is_heading and sum(map(bool, row.cells)) > 1:
            return rows[at + 1 :]
    return rows


def _combined(marks: list[Mark]) -> Mark:
    """Return one mark for a row's links to one task. It is "unclear" if their marks differ."""
    if len(marks) == 1 or all(one.mark == marks[0].mark != "not run" for one in marks):
        return marks[0]
    note = f"This row has several links ({', '.join(one.mark for one in marks)}). Keep one."
    return Mark("unclear", [note], marks[0].task)


def _name(text: str) -> str:
    """Put a name on one line of bounded length. The joiners that some scripts need stay."""
    parts = re.split("([\u200c\u200d])", text[:_MOST_IN_A_NAME])
    return "".join(part if part in "\u200c\u200d" else printable(part) for part in parts)


def _signature(link: str) -> str:
    return _name(links.fields(link[: links.MOST_CHARACTERS]).get("name", ""))


def _words_of(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))


def _candidate_tasks(
    tasks: Sequence[Task], fields: dict[str, str], data: object, slide: int | None
) -> list[Task]:
    """Return the tasks that a hand-in may answer.

    They are narrowed down by its goal, its landscape, its slide, and then its locked controls.
    """
    tasks = [task for task in tasks if "goal" not in fields or task.has_goal(fields["goal"])]
    named = [task for task in tasks if str(task.slide) == fields.get("task", str(slide))]
    alike = [task for task in tasks if task.has_landscape(data)]
    if not alike:
        return named if named or "task" in fields else tasks
    fitting = [task for task in alike if not task.attempt(data).changed] if alike[1:] else []
    return [task for task in alike if task in named] or fitting or alike


def _marked(tasks: Sequence[Task], link: str, slide: int | None) -> Generator[None, None, Mark]:
    """Mark one link. A hand-in with code is checked for locked controls, but not run."""
    try:
        fields = links.fields(link)
        if {"deck", "lesson"} & {*fields} and (
            "s" not in fields or links.read(link) in [task.scene.to_data() for task in tasks]
        ):
            return _OWN_LINK
        data = links.read(link)
        answered = _candidate_tasks(tasks, fields, data, slide)
        if not answered:
            goal = fields.get("goal", "").replace("_", " ")
            return Mark("other task", [_brief(f"It answers a task that is not here ({goal}).")])
        if len(answered) > 1:
            slides = " or ".join(str(task.slide) for task in answered)
            return Mark("unclear", [f"It may answer task {slides}. Choose one."])
        (task,) = answered
        scene, changed = task.attempt(data)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        why = str(error) if isinstance(error, InputError) else "This link holds no usable scene."
        stated = (task.slide for task in tasks if not tasks[1:] or f"&task={task.slide}&" in link)
        return Mark("damaged", [_brief(why)], next(stated, None))
    notes = [f"Changed what was locked: {', '.join(changed)}."] * bool(changed)
    row = Mark("changed" if changed else "not run", notes, task.slide)
    if scene is None:
        return row
    row = replace(row, entry=_entry(task, scene))
    if scene.has_code:
        waiting = {name: value for name, value in scene.to_data().items() if name != "landscape"}
        return row if changed else replace(row, waiting=waiting)
    try:
        outcome = yield from _with_time_limit(task.judging(scene))
    except InputError as error:
        return replace(row, mark="changed" if changed else "failed", notes=[*notes, str(error)])
    if changed:
        return replace(row, result=f"with those put back: {outcome.text}")
    return _scored(task, row, outcome)


def _with_time_limit(work: Generator[None, None, T]) -> Generator[None, None, T]:
    """Run a generator for at most MOST_SECONDS, not counting the time between its steps."""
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
    raise InputError(f"It was stopped after {MOST_SECONDS} seconds.")


def _scored(task: Task, row: Mark, outcome: Outcome) -> Mark:
    return replace(
        row,
        mark="met" if task.meets(outcome) else "not met",
        score=None if outcome.score is None else task.goal.reading(outcome.score),
        result=_brief(outcome.text),
    )


def reported(task: Task, row: Mark, report: object) -> Mark:
    """Complete a mark from the report of its code's run: a "score" and "text", or an "error"."""
    # A task's function is the instructor's own. Only a student's method could falsify its result.
    has_method = not row.waiting or "code" in row.waiting["balls"][0]
    row, given = replace(row, waiting=None), report if isinstance(report, dict) else {}
    try:
        score = None if given["score"] is None else FINITE.check("The score", given["score"])
        outcome = Outcome(score, given["text"])
    except (KeyError, InputError):
        why = _brief(given.get("error", "Its code gave no result."))
        return replace(row, mark="failed", notes=[why, *row.notes])
    return replace(_scored(task, row, outcome), notes=[*[OWN_REPORT] * has_method, *row.notes])


def _brief(text: object) -> str:
    return printable(str(text)[:_MOST_IN_A_NOTE])


def _entry(task: Task, scene: Scene) -> str:
    """Describe the allowed controls as they were handed in."""
    ball, free = scene.balls[0].to_data(), task.controls
    is_any = "method" in free or "code" in free
    parts = ["own code" if "code" in ball else METHODS[ball["method"]].title] * is_any
    parts += [
        f"{name} {figure(value, 12) if isinstance(value, float) else value}"
        for name, value in ball["settings"].items()
        if is_any or name in free
    ]
    parts += [f"start {place(scene.start)}"] * ("start" in free)
    parts += [f"batch {ball['batch'] or 'all'}{' shuffled' * ball['shuffle']}"] * ("batch" in free)
    if ball["schedule"] and "schedule" in free:
        parts.append(f"{ball['schedule']['shape']} schedule")
    if ball["changes"]:
        parts.append(counted(len(ball["changes"]), "mid-run change"))
    return _brief(", ".join(parts))
