"""What the columns behind a fit are called, and what their numbers count."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from thalweg.basics.inputs import InputError, record, shown
from thalweg.basics.words import printable

MOST_CHARACTERS = 200


class Label(NamedTuple):
    """A column's name and unit. Dates are counted from their `origin`."""

    name: str
    unit: str = ""
    origin: str = ""

    @classmethod
    def of(cls, column: object) -> "Label":
        """Read a name, a mapping of the three fields, or a column of a table."""
        if isinstance(column, str):
            given: dict[str, object] = {"name": column}
        elif isinstance(column, Mapping):
            given = record("A column", column, cls._fields)
        else:
            given = {field: getattr(column, field, None) for field in cls._fields}
        label = cls(*(_text(field, given.get(field)) for field in cls._fields))
        if not label.name:
            raise InputError(f"A column needs a name, and {shown(column)} has none.")
        return label

    @property
    def measure(self) -> str:
        """What the numbers count, such as "days since 2024-03-01", unless the name says so."""
        text = f"{self.unit} since {self.origin}".strip() if self.origin else self.unit
        return "" if self.name.endswith((f"({text})", f"[{text}]")) else text

    def classes(self, low: str = "0", high: str = "1") -> tuple[str, str]:
        """Name a column's two values: by the words that were read as 0 and 1, or else as given."""
        words = re.fullmatch(r"0 = (.*), 1 = (.*)", self.unit)
        return (words[1], words[2]) if words else (low, high)

    def __str__(self) -> str:
        return f"{self.name} ({self.measure})" if self.measure else self.name

    def to_data(self) -> dict[str, str]:
        """Write the fields that are not empty."""
        return {field: text for field, text in self._asdict().items() if text}


def _text(field: str, value: object) -> str:
    if value is not None and not (isinstance(value, str) and len(value) <= MOST_CHARACTERS):
        raise InputError(
            f"A column's {field} must be text of at most {MOST_CHARACTERS} characters, "
            f"not {shown(value)}."
        )
    return printable(value or "")
