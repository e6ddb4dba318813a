"""A path that was recorded elsewhere, as a method that replays it."""

from collections.abc import Iterator
from dataclasses import make_dataclass, replace
from typing import Any

from thalweg.basics.arrays import Array
from thalweg.engine.loop_reading import method_of
from thalweg.engine.loops import Loop
from thalweg.optimizers.protocol import Optimizer

RECORDED = "Recorded"
"""What a link calls such a method."""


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
