"""A module for the browser's Python: the code that dataclasses and named tuples generate, compiled.

They write their methods as text, and compiling that text is nearly half of importing the package.
The build has them call the functions below, and stores what a start-up compiled beside this file.
"""

import marshal
from types import CodeType
from typing import Any

COMPILED: dict[str, CodeType]
"""By its source, so that a class can only be given the code that it wrote."""
try:  # Without pathlib, which itself imports collections.
    with open(__file__.removesuffix("pyc") + "marshal", "rb") as _file:  # noqa: PTH123
        COMPILED = marshal.loads(_file.read())
except FileNotFoundError:  # The build is finding out what to store.
    COMPILED = {}


def _compiled(source: str, mode: str) -> CodeType:
    if source not in COMPILED:
        COMPILED[source] = compile(source, "<string>", mode)
    return COMPILED[source]


def cached_exec(source: str, *scopes: Any) -> None:
    """Stand in for the built-in `exec`, in dataclasses."""
    exec(_compiled(source, "exec"), *scopes)


def cached_eval(source: str, *scopes: Any) -> Any:
    """Stand in for the built-in `eval`, in collections."""
    return eval(_compiled(source, "eval"), *scopes)
