"""One column of a table: its cells, its numbers, and what it is good for."""

import re
from functools import cached_property
from operator import itemgetter
from typing import Protocol

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.words import joined
from thalweg.data.cells import Choices, Question, Reading, cell_at, is_missing, shapes_of, shortened
from thalweg.data.dates import date_form, read_dates
from thalweg.data.layout import Layout
from thalweg.data.numbers import likely_codes, normalized, read_numbers
from thalweg.data.times import PAIR, read_pairs

_IDENTIFIER = re.compile(r"(?i:(?:^|[\W_])id|^row ?names?|^unnamed: 0)$|[a-z]I[dD]$")
_COUNTER = re.compile(
    r"(?i)idx|index|(?:s|sl|sr|serial|roll|row)\W*(?:n[or]?|num|number)\.?|#|n[or]\.?|"
    r"(?:row|obs|observation|student|subject|participant|patient|person|respondent|case|record|"
    r"entry|item|specimen)[\W_]*(?:n[or]\.?|number)?"
)


class _Table(Protocol):
    """What a column needs of its table."""

    layout: Layout
    choices: Choices
    sheet: str | None
    kept: np.ndarray
    columns: list["Column"]

    @cached_property
    def labels(self) -> set["Column"]: ...


class Column:
    """One column, parsed on first use, so that a wide table costs little."""

    def __init__(
        self, table: _Table, position: int, name: str = "", numbers: list[str] | None = None
    ) -> None:
        """Take the cells at a position, or `numbers` that were cut out of those."""
        self._table, self._layout, self.position = table, table.layout, position
        self.name = name or table.layout.names[position]
        self.kind = "number" if numbers else table.layout.kinds.get(position, "text")
        self.numeric = self.kind != "text"
        self.error_bars: Column | None = None
        if numbers:
            self.all_cells = numbers

    @cached_property
    def all_cells(self) -> list[str]:
        """The cells, with those of totals and hidden rows."""
        try:
            return list(map(itemgetter(self.position), self._layout.rows))
        except IndexError:
            return [cell_at(row, self.position) for row in self._layout.rows]

    def _place(self, row: int) -> str:
        line, cell = self._layout.lines[row], shortened(self.all_cells[row])
        return f"Line {line:,}: “{cell}” in “{self.name}”"

    @cached_property
    def reading(self) -> Reading:
        """The numbers of `all_cells`."""
        cells, choices = self.all_cells, self._table.choices
        if not self.numeric:
            return Reading(np.full(len(cells), np.nan))
        text = "\n".join(cells)
        if text.count("\n") >= len(cells):
            text = "\n".join(cell.replace("\n", " ") for cell in cells)
        if self.kind == "number":
            return read_numbers(text, self._place, choices.decimal)
        text = normalized(text)
        if any(date_form(shape) and not PAIR.fullmatch(shape) for shape in set(shapes_of(text))):
            return read_dates(text, self._place, choices.day_first, choices.midnight)
        heading = f"{self.name} {self._layout.units[self.position]}"
        return read_pairs(text, heading, self._place, choices, self._table.sheet and "h:m")

    @property
    def cells(self) -> list[str]:
        """The text of each cell."""
        return [self.all_cells[row].strip() for row in self._table.kept]

    @cached_property
    def _codes(self) -> list[float]:
        return likely_codes(self.reading.values[self._table.kept]) if self.kind == "number" else []

    @property
    def values(self) -> Array:
        """The numbers, NaN where one is missing. Raises the column's Question if it has one."""
        if self.reading.problem:
            raise self.reading.problem
        values: Array = self.reading.values[self._table.kept]
        missing = self._table.choices.missing
        if missing is None and self._codes:
            # One answer settles the whole table, so it names the codes of every column.
            codes = sorted({code for column in self._table.columns for code in column._codes})
            listed = joined([f"{code:.15g}".replace("-", "−") for code in codes], 4)
            row = self._table.kept[np.isin(values, self._codes).argmax()]
            readings = [(codes, f"a missing value, like every {listed}"), ((), "a measurement")]
            raise Question(self._place(row), "missing", readings)
        if missing and self.kind == "number":
            values[np.isin(values, missing)] = np.nan
        return values

    @property
    def unit(self) -> str:
        return self.reading.unit or self._layout.units[self.position]

    @property
    def origin(self) -> str:
        """The moment from which dates are counted."""
        return self.reading.origin

    @property
    def note(self) -> str:
        """How the cells were converted, if that needs saying."""
        return self.reading.note

    @property
    def label(self) -> str:
        """The name with the unit, as in "when (days since 2024-01-05)"."""
        unit = f"{self.unit} since {self.origin}" if self.origin else self.unit
        is_said = unit in re.split(r"[\s()\[\]]", f"{self.name} ")
        return self.name if is_said else f"{self.name} ({unit})"

    def is_unreadable(self, row: int) -> bool:
        """Return whether a cell gave no number, though it does not say that it is missing."""
        return bool(np.isnan(self.reading.values[row])) and not is_missing(self.all_cells[row])

    @property
    def unreadable(self) -> list[int]:
        """The lines of the unreadable cells."""
        rows = self._table.kept[np.isnan(self.values)].tolist()
        return [self._layout.lines[row] for row in rows if self.is_unreadable(row)]

    @property
    def sigma(self) -> str | None:
        """The name of the column that holds this one's error bars, in the same unit."""
        errors = self.error_bars
        return errors.name if errors and errors.reading.unit in ("", self.reading.unit) else None

    @property
    def is_label(self) -> bool:
        """Whether it is left out of the default x, y and inputs: IDs, notes or error bars."""
        return self in self._table.labels

    def is_index_or_notes(self) -> bool:
        """Return whether the column numbers or identifies the rows, or holds only a few notes."""
        rows, at = self._layout.rows, self.position
        first = [cell_at(rows[row], at) for row in self._table.kept[:50]]
        counts = any(first == [str(n + one) for n in range(len(first))] for one in (0, 1))
        is_unnamed = self._layout.is_unnamed(at)
        is_whole = all(map(str.isdigit, first)) and len(set(first)) == len(first)
        sample = [cell_at(rows[row], at) for row in self._table.kept[:: len(rows) // 200 | 1]]
        return bool(
            _IDENTIFIER.search(self.name)
            or (counts and ((is_unnamed and at == 0) or self.name == "i"))
            or (is_whole and _COUNTER.fullmatch(self.name))
            or (is_unnamed and "" in sample)
            or 2 * sample.count("") > len(sample)
        )
