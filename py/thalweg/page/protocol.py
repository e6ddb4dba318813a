"""How a request is declared, and how a slow one pauses so that the worker can interleave them."""

import time
from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeAlias, TypeVar

R = TypeVar("R")
_Handler = TypeVar("_Handler", bound=Callable[..., Any])


class Request(NamedTuple):
    """A handler, and whether it may run a visitor's code."""

    handler: Callable[..., Any]
    runs_code: bool


REQUESTS: dict[str, Request] = {}
"""The requests of the modules imported so far, by name."""


def request(*, runs_code: bool = False) -> Callable[[_Handler], _Handler]:
    """Let the page call a function, as "module.function".

    If it `runs_code`, the page sends it to the sandbox whenever its scene has code, and validates
    the reply against the function's annotation.
    """

    def declare(handler: _Handler) -> _Handler:
        name = f"{handler.__module__.rpartition('.')[2]}.{handler.__name__}"
        REQUESTS[name] = Request(handler, runs_code)
        return handler

    return declare


class Need(NamedTuple):
    """Asks the worker to load a pack of modules before the request goes on."""

    pack: str


Gradual: TypeAlias = Generator[R | Need | None, None, R]
"""Yields a draft reply, a need, or None for a mere pause. Returns the final reply."""

SLICE_SECONDS = 0.008


class Timer:
    """A repeating timer that is polled, as for when to pause or to send the next draft."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._due = time.perf_counter() + seconds

    def is_due(self) -> bool:
        """Tell whether the time is up, and if so start again."""
        if time.perf_counter() < self._due:
            return False
        self._due = time.perf_counter() + self._seconds
        return True
