"""The names and units of a fit's columns."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from thalweg.basics.inputs import InputError, listing, record, shown
from thalweg.basics.words import printable

MOST_CHARACTERS = 200
MOST_LEVELS, MOST_CLASSES = 20, 10
"""The most categories in an input column, and in a target column."""


class Label(NamedTuple):
    """A column's name and unit. Dates are counted from their `origin`."""

    name: str
    unit: str = ""
    origin: str = ""
    levels: tuple[str, ...] = ()
    """The categories that 0, 1, 2, … stand for, if there are more than two."""

    @classmethod
    def of(cls, column: object) -> "Label":
        """Read a name, a mapping of the fields, or a column of a table."""
        if isinstance(column, str):
            given: dict[str, object] = {"name": column}
        elif isinstance(column, Mapping):
            given = record("A column", column, cls._fields)
        else:
            given = {field: getattr(column, field, None) for field in cls._fields}
        name, unit, origin = (_text(field, given.get(field)) for field in cls._fields[:3])
        levels = listing("A column's levels", given.get("levels") or [], MOST_LEVELS)
        label = cls(name, unit, origin, tuple(_text("level", level) for level in levels))
        if not label.name:
            raise InputError(f"A column needs a name, and {shown(column)} has none.")
        return label

    @property
    def measure(self) -> str:
        """The unit, such as "days since 2024-03-01", or "" if the name already ends with it."""
        text = f"{self.unit} since {self.origin}".strip() if self.origin else self.unit
        return "" if self.name.endswith((f"({text})", f"[{text}]")) else text

    def classes(self, low: str = "0", high: str = "1") -> tuple[str, str]:
        """Name a column's two values: by the words that were read as 0 and 1, or else as given."""
        words = re.fullmatch(r"0 = (.*), 1 = (.*)", self.unit)
        return (words[1], words[2]) if words else (low, high)

    def indicator(self, level: str) -> "Label":
        """Return the label of the dummy variable for one of this column's categories."""
        return Label(f"{self.name[:120]} = {level}")

    def __str__(self) -> str:
        return f"{self.name} ({self.measure})" if self.measure else self.name

    def to_data(self) -> dict[str, Any]:
        """Write the fields that are not empty."""
        fields = self._asdict() | {"levels": list(self.levels)}
        return {field: value for field, value in fields.items() if value}


def _text(field: str, value: object) -> str:
    if value is not None and not (isinstance(value, str) and len(value) <= MOST_CHARACTERS):
        raise InputError(
            f"A column's {field} must be text of at most {MOST_CHARACTERS} characters, "
            f"not {shown(value)}."
        )
    return printable(value or "")
