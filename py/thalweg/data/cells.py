"""Limits, types and helpers that the parts of the table reader share."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError
from thalweg.problems.datasets import MOST_POINTS

T = TypeVar("T")
Row = tuple[str, ...]  # The garbage collector stops visiting tuples of text, but never lists.

MOST_BYTES = 20 * 2**20
MOST_LINES = MOST_POINTS + 1000  # With room for titles.
TOO_LARGE = "The data is larger than 20 MB. Use a part or a sample of it."
TOO_LONG = f"The table has more than {MOST_POINTS:,} rows. Use a part or a sample of it."

_MISSING = re.compile(r"(?i:n[/.]?a\.?|na[nt]|null|none|nil|missing|<na>)|[-–—.?]*|#[A-Z/0]+[!?]?")
_NINES = bytes.maketrans(b"012345678", b"9" * 9)


class Question(InputError):  # noqa: N818
    """An ambiguous column. `readings` pairs each value of `keyword` with its result in words."""

    def __init__(self, subject: str, keyword: str, readings: Sequence[tuple[object, str]]) -> None:
        self.subject, self.keyword, self.readings = subject, keyword, readings
        options = " or ".join(f"{words} ({keyword}={value!r})" for value, words in readings)
        super().__init__(f"{subject} could be {options}.")


class Grid(NamedTuple):
    """Rows of cells, and the line on which each begins. A workbook's have no separator."""

    rows: list[Row]
    lines: Sequence[int]
    separator: str = ""
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    hidden: frozenset[int] = frozenset()
    """The lines that a workbook does not show."""


class Choices(NamedTuple):
    """The answers to a table's questions, as `read_table` takes them. None is no answer."""

    decimal: str | None = None
    day_first: bool | str | None = None
    midnight: bool | None = None
    colon: str | None = None
    missing: Sequence[float] | None = None


class Reading(NamedTuple):
    """A column's values, NaN where there is none. With a `problem` they are provisional."""

    values: Array
    unit: str = ""
    origin: str = ""
    note: str = ""
    problem: InputError | None = None


def shapes_of(text: str) -> list[str]:
    """Return each line's shape: its text with every digit replaced by 9.

    A column has few distinct shapes, so each is parsed once, and not each cell.
    """
    return text.encode(errors="replace").translate(_NINES).decode().split("\n")


def is_missing(cell: str) -> bool:
    """Return whether a cell says that it has no value, as NA, a dash and #DIV/0! do."""
    return _MISSING.fullmatch(cell.strip()) is not None


def cell_at(row: Row, position: int) -> str:
    """Return a cell, which is empty beyond the end of a short row."""
    return row[position].strip() if position < len(row) else ""


def sampled(rows: list[T], count: int) -> list[T]:
    """Return about `count` evenly spaced rows. An odd stride samples alternating rows fairly."""
    return rows[:: len(rows) // count | 1]


def shortened(text: str, most: int = 60) -> str:
    """Put text on one line of at most `most` characters."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1]}…"
