"""A table that has been read: its columns, and an account of every line that is not in them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError, one_of, shown
from thalweg.basics.words import counted
from thalweg.data.cells import (
    MOST_BYTES,
    TOO_LARGE,
    TOO_LONG,
    Grid,
    Reading,
    cell_at,
    is_missing,
    shapes_of,
    shortened,
    spread,
)
from thalweg.data.dates import read_dates
from thalweg.data.decoding import ZIP, unzipped
from thalweg.data.layout import Layout, LeftOut, lines_in_words
from thalweg.data.numbers import PLUS_MINUS, normalized, proven_marks, read_numbers, value_and_error
from thalweg.data.text import read_text
from thalweg.data.totals import ends_in_sums, find_labels, find_totals
from thalweg.landscapes.datasets import MOST_POINTS

_NOT_DATA = ("above the table", "comment", "header again", "total", "footer")
_MOST_STATISTICS = 5
"""So many rows below the last total may be its fellows: a standard deviation, a count."""
_IDENTIFIER = re.compile(r"(?i:(?:^|[\W_])id|^row ?names?|^unnamed: 0)$|[a-z]I[dD]$")
_COUNTER = re.compile(
    r"(?i)idx|index|(?:s|sl|sr|serial|roll|row)\W*(?:n[or]?|num|number)\.?|#|n[or]\.?|"
    r"(?:row|obs|observation|student|subject|participant|patient|person|respondent|case|record|"
    r"entry|item|specimen)[\W_]*(?:n[or]\.?|number)?"
)
_UNCERTAINTY = re.compile(
    r"(?i)±|\+/?-|uncert|(?<![a-z])(?:err(?:or)?s?|s[de]m?|std?\w*dev|std(?:err)?)(?![a-z])|"
    r"^(?:[dσδ]|sigma)[ _]?[xy]\b|^[xy]err|^(?:σ|sigma)\b"
)


class Column:
    """One column. It is read when it is first used, so a wide table costs little."""

    def __init__(self, table: "Table", position: int, name: str, part: int | None = None) -> None:
        """Of cells such as "2.1 ± 0.1", `part` 0 takes the values and 1 the error bars."""
        self._table, self._position, self._part = table, position, part
        self.name = name
        self.kind = table._layout.kinds.get(position, "text")
        self.numeric = self.kind != "text"

    @cached_property
    def _cells(self) -> list[str]:
        rows, at = self._table._layout.rows, self._position
        try:
            cells = list(map(itemgetter(at), rows))
        except IndexError:
            cells = [cell_at(row, at) for row in rows]
        return cells if self._part is None else [value_and_error(c)[self._part] for c in cells]

    @property
    def sigma(self) -> str | None:
        """The name of the column that holds this one's error bars, in the same unit."""
        if self._part != 0:
            return None
        errors = self._table.columns[self._table.columns.index(self) + 1]
        return errors.name if errors._reading.unit in ("", self._reading.unit) else None

    @property
    def is_label(self) -> bool:
        """Whether it is no default x, y or input: row numbers, IDs, stray notes or error bars."""
        return self in self._table._labels

    def _seems_a_label(self) -> bool:
        rows = self._table._layout.rows
        first = [cell_at(rows[row], self._position) for row in self._table._kept[:50]]
        counts = any(first == [str(n + one) for n in range(len(first))] for one in (0, 1))
        is_unnamed = self._table._layout.is_unnamed(self._position)
        is_whole = all(map(str.isdigit, first)) and len(set(first)) == len(first)
        filled = [cell_at(row, self._position) for row in spread(rows, 200)]
        return bool(
            _IDENTIFIER.search(self.name)
            or (counts and ((is_unnamed and self._position == 0) or self.name == "i"))
            or (is_whole and _COUNTER.fullmatch(self.name))
            or (is_unnamed and "" in filled)
            or 2 * filled.count("") > len(filled)
        )

    @cached_property
    def _reading(self) -> Reading:
        def place(row: int) -> str:
            line, cell = self._table._layout.lines[row], shortened(self._cells[row])
            return f"Line {line:,}: “{cell}” in “{self.name}”"

        if not self.numeric:
            return Reading(np.full(len(self._cells), np.nan))
        text = "\n".join(self._cells)
        if text.count("\n") >= len(self._cells):
            text = "\n".join(cell.replace("\n", " ") for cell in self._cells)
        decimal, day_first, midnight = self._table._choices
        if self.kind == "date":
            return read_dates(normalized(text), place, day_first, midnight)
        return read_numbers(text, place, decimal)

    @property
    def cells(self) -> list[str]:
        """The text of each cell."""
        return [self._cells[row].strip() for row in self._table._kept]

    @property
    def values(self) -> Array:
        """The numbers, NaN where one is missing. Raises the column's Question if it has one."""
        if self._reading.problem:
            raise self._reading.problem
        return self._reading.values[self._table._kept]

    @property
    def unit(self) -> str:
        return self._reading.unit or self._table._layout.units[self._position]

    @property
    def origin(self) -> str:
        """The moment from which dates are counted."""
        return self._reading.origin

    @property
    def note(self) -> str:
        """How the cells were converted, if that needs saying."""
        return self._reading.note

    @property
    def label(self) -> str:
        """The name with the unit, as in "when (days since 2024-01-05)"."""
        unit = f"{self.unit} since {self.origin}" if self.origin else self.unit
        is_said = unit in re.split(r"[\s()\[\]]", f"{self.name} ")
        return self.name if is_said else f"{self.name} ({unit})"

    @property
    def unreadable(self) -> list[int]:
        """The lines whose cell gave no number, though it does not say that it is missing."""
        rows = self._table._kept[np.isnan(self.values)].tolist()
        return [self._table._layout.lines[r] for r in rows if not is_missing(self._cells[r])]


class Selection(NamedTuple):
    """The rows that are complete in some columns."""

    columns: list[Column]
    values: list[Array]
    left_out: list[LeftOut]
    """The rows that these columns cost, beside those that the table leaves out."""
    report: str
    doubtful: bool
    """Whether rows that look like data were skipped, or the table has a remark."""


class Table(Mapping[str, Array]):
    """The columns of numbers or dates, by name. `columns` has those of text too."""

    def __init__(
        self, grid: Grid, decimal: str | None, day_first: bool | str | None, midnight: bool | None
    ) -> None:
        self._layout = layout = Layout(grid)
        self.encoding, self.sheet, self.sheets = grid.encoding, grid.sheet, list(grid.sheets)
        if not layout.rows:
            raise InputError("No rows of numbers were found.")
        if layout.width * len(layout.rows) > MOST_BYTES:
            raise InputError(TOO_LARGE)
        self.columns = [column for at in range(layout.width) for column in self._columns_at(at)]
        self._numeric = {column.name: column for column in self.columns if column.numeric}
        self._choices = decimal or self._usual_mark(grid.separator), day_first, midnight
        self.remarks = layout.doubts(decimal)
        with np.errstate(all="ignore"):
            totals = self._totals()
        self._kept = np.delete(np.arange(len(layout.rows)), totals)
        self.left_out = sorted(layout.left_out + [self._left(row, "total") for row in totals])
        if self._kept.size > MOST_POINTS:
            raise InputError(TOO_LONG)

    def __getitem__(self, name: str) -> Array:
        return self._numeric[name].values

    def __contains__(self, name: object) -> bool:
        return name in self._numeric

    def __iter__(self) -> Iterator[str]:
        return iter(self._numeric)

    def __len__(self) -> int:
        return len(self._numeric)

    def __repr__(self) -> str:
        labels = ", ".join(column.label for column in self._numeric.values())
        return f"<Table of {labels}. {self.report}>"

    def _columns_at(self, at: int) -> list[Column]:
        name, rows = self._layout.names[at], self._layout.rows
        cells = (cell_at(row, at) for row in spread(rows, 20 + 5000 // self._layout.width))
        if self._layout.kinds.get(at) != "number" or not any(map(PLUS_MINUS.search, cells)):
            return [Column(self, at, name)]
        errors = f"error of {name}"
        errors += f" (column {at + 1})" * (errors in self._layout.names)
        return [Column(self, at, name, 0), Column(self, at, errors, 1)]

    @cached_property
    def _labels(self) -> set[Column]:
        labels = {c for c in self.columns if c._part == 1 or c._seems_a_label()}
        # In "step, error" the error is the measurement.
        measured = [c for c in self._numeric.values() if c not in labels]
        errors = {c for c in measured[1:] if _UNCERTAINTY.search(c.name)}
        return labels | errors if len(measured) - len(errors) > 1 else labels

    def _left(self, row: int, reason: str) -> LeftOut:
        return LeftOut(self._layout.lines[row], self._layout.text(self._layout.rows[row]), reason)

    def _usual_mark(self, separator: str) -> str | None:
        """Find the decimal mark that the table as a whole shows."""
        numbers = [at for at, kind in self._layout.kinds.items() if kind == "number"]
        rows = spread(self._layout.rows, 20 + 5000 // self._layout.width)
        text = normalized("\n".join(cell_at(row, at) for row in rows for at in numbers))
        text = PLUS_MINUS.sub("\n", text)
        marks = proven_marks(text, set(shapes_of(text)))
        if separator == "," and "," not in text:
            return "."
        return marks.pop() if len(marks) == 1 else None

    def _totals(self) -> list[int]:
        labels, totals = dict[int, re.Match[str]](), []
        for column in [c for c in self.columns if not c.numeric or c._position == 0][:10]:
            labels |= find_labels(column._cells)
        numbers = [column for column in self.columns if column.kind == "number"]
        if labels and numbers:
            totals = find_totals(labels, [column._reading.values for column in numbers])
        kept = np.delete(np.arange(len(self._layout.rows)), totals)
        last = int(kept[-1])
        line = f"Line {self._layout.lines[last]:,} was kept as data"
        if last in labels:
            word = shortened(labels[last].string)
            self.remarks.append(f"{line}: it says “{word}”, but does not sum up the rows above.")
        elif totals and 0 < np.sum(kept > max(totals)) <= _MOST_STATISTICS:
            self.remarks.append(f"{line}, though it stands below a total.")
        elif kept.size > 3 and ends_in_sums(c._reading.values[kept] for c in numbers):
            self.remarks.append(f"{line}: it sums up the rows above, but has no label to say so.")
        return totals

    @cached_property
    def named_pair(self) -> tuple[str, str] | None:
        """The columns that are called x and y, if there are such."""
        x, y = ([n for n in self if re.fullmatch(rf"(?i){axis}(?: ?[(\[].*)?", n)] for axis in "xy")
        return (x[0], y[0]) if len(x) == len(y) == 1 else None

    @cached_property
    def suggested(self) -> tuple[str, str]:
        """The names of the default x and y: those so called, or else the first two that inform."""
        names = list(self)
        if len(names) < 2:
            raise InputError(
                f"Only one column, “{names[0]}”, holds numbers or dates. A fit needs two."
            )
        useful = sorted(names, key=lambda name: self.is_idle(self._numeric[name]))[:2]
        x, y = sorted(useful, key=names.index)
        return self.named_pair or (x, y)

    def is_idle(self, column: Column) -> bool:
        """Tell whether a column is a label or a constant."""
        return column.is_label or len(set(column._cells)) == 1

    def column(self, choice: str | int) -> Column:
        """Find a column of numbers or dates by its name, in any case, or its index among them."""
        names = list(self)
        if isinstance(choice, str):
            alike = [name for name in names if name.casefold() == choice.strip().casefold()]
            if choice in self or len(alike) == 1:
                return self._numeric[choice if choice in self else alike[0]]
        elif isinstance(choice, int | np.integer) and 0 <= choice < len(names):
            return self._numeric[names[choice]]
        raise InputError(
            f"Choose a column of numbers or dates ({shortened(', '.join(names), 200)}) or its "
            f"index from 0 to {len(names) - 1}, not {shown(choice)}."
        )

    def pick(self, *choices: str | int) -> Selection:
        """Give the rows that are complete in these columns, and say what became of the others."""
        columns = [self.column(choice) for choice in choices]
        values = [column.values for column in columns]
        used, lost = np.ones(self._kept.size, bool), list[LeftOut]()
        for column, numbers in zip(columns, values, strict=True):
            for row in self._kept[used & np.isnan(numbers)].tolist():
                reason = "missing value" if is_missing(column._cells[row]) else "unreadable"
                lost.append(self._left(row, reason))
            used &= ~np.isnan(numbers)
        lost.sort()
        report = self._report(int(used.sum()), sorted(self.left_out + lost), columns)
        return Selection(
            columns, [v[used] for v in values], lost, report, self.doubtful or bool(lost)
        )

    @property
    def doubtful(self) -> bool:
        """Whether there is a remark, or a line that looks like data was left out."""
        return bool(self.remarks) or any(left.reason not in _NOT_DATA for left in self.left_out)

    @property
    def report(self) -> str:
        """What was read and what was left out, in a few sentences."""
        return self._report(self._kept.size, self.left_out, list(self._numeric.values()))

    def _report(self, used: int, left_out: list[LeftOut], columns: list[Column]) -> str:
        groups = defaultdict(list)
        for left in left_out:
            groups[left.reason].append(left)
        skipped = ", ".join(map(lines_in_words, groups.values()))
        sheet = f" of the sheet “{self.sheet}”" if len(self.sheets) > 1 else ""
        opening = f"Used {counted(used, 'row')}{sheet}{skipped and '; skipped '}{skipped}."
        notes = [f"In “{c.name}”, {c._reading.note}." for c in columns if c._reading.note]
        return " ".join([opening, *notes, *self.remarks])

    def preview(self, count: int = 3) -> dict[str, Any]:
        """Give the first and last rows as plain data. A cell that gave no number stays text."""

        def shown_row(row: int) -> dict[str, Any]:
            cells = [shortened(c._cells[row]) for c in self.columns]
            values = [
                np.nan if c._reading.problem else c._reading.values[row] for c in self.columns
            ]
            read = [None if np.isnan(value) else float(value) for value in values]
            return {"line": self._layout.lines[row], "cells": cells, "values": read}

        return {
            "columns": [
                {"name": c.name, "unit": c.unit, "origin": c.origin, "numeric": c.numeric}
                for c in self.columns
            ],
            "rows": self._kept.size,
            "first": [shown_row(row) for row in self._kept[:count]],
            "last": [shown_row(row) for row in self._kept[count:][-count:]],
        }


def parse_table(
    content: bytes, *, decimal: str | None = None, day_first: bool | str | None = None,
    midnight: bool | None = None, encoding: str | None = None, sheet: str | int | None = None,
) -> Table:  # fmt: skip
    """Read a file's bytes. A column with two readings raises its Question only when it is used."""
    one_of("decimal", decimal, (None, ".", ","))
    one_of("day_first", day_first, (None, True, False, "year"))
    one_of("midnight", midnight, (None, True, False))
    if len(content) > MOST_BYTES:
        raise InputError(TOO_LARGE)
    files = unzipped(content)
    if len(files) != 1:
        raise InputError(f"This zip archive holds {len(files):,} files. Unpack it, and choose one.")
    (content,) = files.values()
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "This workbook is protected by a password, or in the old .xls format. "
            "Save it as .xlsx with no password, or paste its cells."
        )
    if content.startswith(ZIP):
        from thalweg.data.workbook import offering, read_workbook

        grid = read_workbook(content, sheet)
        with offering(grid.sheet, grid.sheets):
            return Table(grid, decimal, day_first, midnight)
    return Table(read_text(content, encoding), decimal, day_first, midnight)
