"""Runs as tables: CSV of their paths, and plain data for JSON."""

import csv
import re
from collections.abc import Sequence
from typing import Any, TextIO

import numpy as np

from thalweg.analysis.iterates import columns
from thalweg.analysis.summaries import estimates
from thalweg.basics.plain import plain
from thalweg.basics.words import printable
from thalweg.optimizers import METHODS
from thalweg.scenes.run import Run
from thalweg.scenes.scene import Ball, Scene


def name_of(ball: Ball, run: Run) -> str:
    """Name a ball as the page does, so that someone's code cannot pass for a built-in method."""
    name = printable(run.name)
    is_own = ball.code is not None or ball.path is not None
    taken = is_own and any(method.title == name for method in METHODS.values())
    return f"{name} (copy)" if taken else name or "Own method"


def write_csv(scene: Scene, runs: Sequence[Run], file: TextIO) -> None:
    """Write every ball's path at full precision. What is not finite is left empty."""
    tables = [columns(run) for run in runs]
    labels = list({label: None for table in tables for label in table})
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(inert, ["ball", "method", "k", *labels]))
    for ball, run, table in zip(scene.balls, runs, tables, strict=True):
        name, absent = inert(name_of(ball, run)), np.full(run.steps + 1, np.nan)
        rows = np.column_stack([table.get(label, absent) for label in labels]).tolist()
        writer.writerows([ball.number, name, k, *plain(row)] for k, row in enumerate(rows))


def inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return re.sub(r"^(?=\s*[=+\-@])", "'", text)


def _estimates(run: Run) -> dict[str, Any]:
    found = {name: {"value": v, "standard_error": e} for name, (v, e) in estimates(run).items()}
    return {"parameters": found} if found else {}


def results(scene: Scene, runs: Sequence[Run]) -> dict[str, Any]:
    """Return a scene and its results as plain data. What is not finite is None."""
    balls = [
        {
            "ball": ball.number,
            "method": name_of(ball, run),
            "settings": ball.to_data()["settings"],
            "status": run.status,
            "sentence": run.sentence,
            "explanation": run.explanation,
            "steps": run.steps,
            "settled": run.settled,
            "position": run.end,
            "loss": run.final_value,
            "evaluations": run.evaluations and run.evaluations._asdict(),
            "path": run.path,
        }
        | _estimates(run)
        for ball, run in zip(scene.balls, runs, strict=True)
    ]
    return dict(plain({"scene": scene.to_data(), "results": balls}))
