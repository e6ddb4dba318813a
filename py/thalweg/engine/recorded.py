"""A path that was recorded elsewhere, as a method that replays it."""

from collections.abc import Iterator
from dataclasses import make_dataclass, replace
from typing import Any

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError, shown
from thalweg.basics.words import printable
from thalweg.engine.loop_reading import method_of
from thalweg.engine.loops import Loop
from thalweg.optimizers.protocol import Optimizer

RECORDED = "Recorded"
"""The name of such a method in a link."""
MOST_NUMBERS, _LONGEST_NAME = 10_000, 60
"""Limits on a path that is stored in a scene, so that it fits in a link."""


def stored_replay(path: Any, name: object) -> Optimizer:
    """Check a path and its name as a scene holds them, and make the method that replays it."""
    if not (isinstance(name, str) and name.strip() and len(name) <= _LONGEST_NAME):
        raise InputError(f"A path’s name needs 1 to {_LONGEST_NAME} characters, not {shown(name)}.")
    try:
        rows = np.array(path, dtype=float)
    except (TypeError, ValueError, OverflowError):
        rows = np.empty(0)
    rows = rows[:, None] if rows.ndim == 1 else rows
    if not (rows.ndim == 2 and len(rows) > 1 and np.isfinite(rows).all()):
        raise InputError(
            "A path must list the start and at least one more position, a row of finite numbers "
            "for each."
        )
    if rows.size > MOST_NUMBERS:
        raise InputError(
            f"A scene holds a path of up to {MOST_NUMBERS:,} numbers, and this has {rows.size:,}. "
            "Keep its first rows, or use tw.explain in Python."
        )
    return replay(rows, printable(name))


def replay(path: Array, name: str) -> Optimizer:
    """Make the method that goes through the rows of a path, from the first, and then ends."""

    def positions(f: Any, grad: Any, x: Array) -> Iterator[Array]:
        for row in path:
            x[:] = row
            yield x

    traits = replace(Loop.traits, is_recorded=True, hint=None)
    facts = {"title": name, "path": path, "traits": traits}
    method = make_dataclass(
        RECORDED, [], bases=(method_of(positions),), namespace=facts, frozen=True
    )
    return method()  # type: ignore[no-any-return]
