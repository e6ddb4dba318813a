"""A parsed table: its columns, and a report on every line that was left out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Mask
from thalweg.basics.inputs import InputError, one_of, shown
from thalweg.basics.words import counted
from thalweg.data.cells import (
    MOST_BYTES,
    TOO_LARGE,
    TOO_LONG,
    Choices,
    Grid,
    cell_at,
    sampled,
    shapes_of,
    shortened,
)
from thalweg.data.column import Column
from thalweg.data.decoding import ZIP, unzipped
from thalweg.data.layout import Layout, LeftOut, lines_in_words
from thalweg.data.numbers import normalized, proven_marks, value_and_error
from thalweg.data.text import read_text
from thalweg.data.totals import ends_in_sums, find_totals, statistic
from thalweg.problems.datasets import MOST_POINTS

_NOT_DATA = ("above the table", "comment", "header again", "total", "footer")
_MOST_STATISTICS = 5
"""Up to this many rows below the last total may be statistics too, such as a count."""
_IN_NUMBERS = dict.fromkeys(map(ord, "0123456789+-.,:/eE "))
_LETTER = re.compile(r"[^\W\d]")
_UNCERTAINTY = re.compile(
    r"(?i)±|\+/?-|uncert|(?<![a-z])(?:err(?:or)?s?|s[de]m?|std?\w*dev|std(?:err)?)(?![a-z])|"
    r"^(?:[dσδ]|sigma)[ _]?[xy]\b|^[xy]err|^(?:σ|sigma)\b"
)


class Selection(NamedTuple):
    """The rows that are complete in some columns."""

    columns: list[Column]
    values: list[Array]
    left_out: list[LeftOut]
    """The rows that lack a value in these columns. The table's own are not among them."""
    report: str
    doubtful: bool
    """Whether rows that look like data were skipped, or the table has a remark."""


class Table(Mapping[str, Array]):
    """The columns of numbers or dates, by name. `columns` has those of text too."""

    def __init__(self, grid: Grid, choices: Choices) -> None:
        self.layout = layout = Layout(grid)
        self.encoding, self.sheet, self.sheets = grid.encoding, grid.sheet, list(grid.sheets)
        if not layout.rows:
            raise InputError("No rows of numbers were found.")
        if layout.width * len(layout.rows) > MOST_BYTES:
            raise InputError(TOO_LARGE)
        self.columns = [column for at in range(layout.width) for column in self._columns_at(at)]
        self._numeric = {column.name: column for column in self.columns if column.numeric}
        self.choices = choices._replace(
            decimal=choices.decimal or self._decimal_mark(grid.separator)
        )
        self.remarks = layout.doubts(choices.decimal)
        is_hidden = np.isin(layout.lines, list(grid.hidden))
        with np.errstate(all="ignore"):
            reasons = dict.fromkeys(self._totals(is_hidden), "total")
        reasons |= dict.fromkeys(np.flatnonzero(is_hidden).tolist(), "hidden")
        self.kept: np.ndarray = np.delete(np.arange(len(layout.rows)), list(reasons))
        self.left_out = sorted(layout.left_out + [self._left(*left) for left in reasons.items()])
        if not self.kept.size:
            raise InputError("Every row is hidden. Clear the sheet's filter.")
        if self.kept.size > MOST_POINTS:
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
        """Make a column, or two of cells such as "2.1 ± 0.1"."""
        column, layout = Column(self, at), self.layout
        sample = {cell_at(row, at) for row in sampled(layout.rows, 20 + 5000 // layout.width)}
        if column.kind == "number" and any(value_and_error(cell)[1] for cell in sample):
            values, errors = map(list, zip(*map(value_and_error, column.all_cells), strict=True))
            name = f"error of {column.name}"
            name += f" (column {at + 1})" * (name in layout.names)
            column = Column(self, at, numbers=values)
            column.error_bars = Column(self, at, name, errors)
            return [column, column.error_bars]
        # "Week 1" under "Week" is a number where the table would otherwise lack an x.
        counted = re.compile(rf"(?i)\s*{re.escape(column.name)} ?(?=\d+\s*$)")
        if len(layout.kinds) == 1 and 2 * sum(map(bool, map(counted.match, sample))) > max(
            4, len(sample)
        ):
            return [Column(self, at, numbers=[counted.sub("", c) for c in column.all_cells])]
        return [column]

    @cached_property
    def labels(self) -> set[Column]:
        """The columns that are left out of the default x, y and inputs."""
        labels = {c for c in self.columns if c.is_index_or_notes()}
        labels |= {c.error_bars for c in self.columns if c.error_bars}
        # In "step, error" the error is the measurement.
        measured = [c for c in self._numeric.values() if c not in labels]
        errors = {c for c in measured[1:] if _UNCERTAINTY.search(c.name)}
        return labels | errors if len(measured) - len(errors) > 1 else labels

    def _left(self, row: int, reason: str) -> LeftOut:
        return LeftOut(self.layout.lines[row], self.layout.text(self.layout.rows[row]), reason)

    def _decimal_mark(self, separator: str) -> str | None:
        """Return the decimal mark that the whole table proves, if it proves just one."""
        numbers = [at for at, kind in self.layout.kinds.items() if kind == "number"]
        rows = sampled(self.layout.rows, 20 + 5000 // self.layout.width)
        cells = (cell_at(row, at) for row in rows for at in numbers)
        text = normalized("\n".join(part for cell in cells for part in value_and_error(cell)))
        marks = proven_marks(text, set(shapes_of(text)))
        if separator == "," and "," not in text:
            return "."
        return marks.pop() if len(marks) == 1 else None

    def _totals(self, is_hidden: Mask) -> set[int]:
        """Return the summary rows, and remark on a last row that may be one."""
        labels, totals = dict[int, str](), set[int]()
        for column in [c for c in self.columns if not c.numeric or c.position == 0][:10]:
            if column.numeric and not "".join(column.all_cells).translate(_IN_NUMBERS):
                continue  # The usual case, told far more quickly than cell by cell.
            words = {
                cell for cell in set(column.all_cells) if _LETTER.search(cell) and statistic(cell)
            }
            if words:
                labels |= {row: cell for row, cell in enumerate(column.all_cells) if cell in words}
        numbers = [column for column in self.columns if column.kind == "number"]
        if labels and numbers:
            values = np.array([column.reading.values for column in numbers])
            totals = find_totals(labels, values)
            if is_hidden.any():  # A sheet's total may count the hidden rows, or not.
                totals |= find_totals(labels, np.where(is_hidden, np.nan, values))
        kept = np.delete(np.arange(len(self.layout.rows)), list(totals))
        last = int(kept[-1])
        line = f"Line {self.layout.lines[last]:,} was kept as data"
        if statistic(labels.get(last, "")) in ("sum", "average"):
            word = shortened(labels[last])
            self.remarks.append(f"{line}: it says “{word}”, but does not sum up the rows above.")
        elif totals and 0 < np.sum(kept > max(totals)) <= _MOST_STATISTICS:
            self.remarks.append(f"{line}, though it stands below a total.")
        elif kept.size > 3 and ends_in_sums(c.reading.values[kept] for c in numbers):
            self.remarks.append(f"{line}: it sums up the rows above, but has no label to say so.")
        return totals

    @cached_property
    def named_pair(self) -> tuple[str, str] | None:
        """The columns that are called x and y, if there are such."""
        x, y = ([n for n in self if re.fullmatch(rf"(?i){axis}(?: ?[(\[].*)?", n)] for axis in "xy")
        return (x[0], y[0]) if len(x) == len(y) == 1 else None

    @cached_property
    def suggested(self) -> tuple[str, str]:
        """The default x and y: the columns so named, or else the first two informative ones."""
        names = list(self)
        if len(names) < 2:
            raise InputError(
                f"Only one column, “{names[0]}”, holds numbers or dates. A fit needs two."
            )
        useful = sorted(names, key=lambda name: self.is_uninformative(self._numeric[name]))[:2]
        x, y = sorted(useful, key=names.index)
        return self.named_pair or (x, y)

    def is_uninformative(self, column: Column) -> bool:
        """Return whether a column is a label or a constant."""
        return column.is_label or len(set(column.all_cells)) == 1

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
        """Return the rows that are complete in these columns, with a report on the others."""
        columns = [self.column(choice) for choice in choices]
        values = [column.values for column in columns]
        used, lost = np.ones(self.kept.size, bool), list[LeftOut]()
        for column, numbers in zip(columns, values, strict=True):
            for row in self.kept[used & np.isnan(numbers)].tolist():
                reason = "unreadable" if column.is_unreadable(row) else "missing value"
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
        return self._report(self.kept.size, self.left_out, list(self._numeric.values()))

    def _report(self, used: int, left_out: list[LeftOut], columns: list[Column]) -> str:
        groups = defaultdict(list)
        for left in left_out:
            groups[left.reason].append(left)
        skipped = ", ".join(map(lines_in_words, groups.values()))
        sheet = f" of the sheet “{self.sheet}”" if len(self.sheets) > 1 else ""
        opening = f"Used {counted(used, 'row')}{sheet}{skipped and '; skipped '}{skipped}."
        notes = [f"In “{c.name}”, {c.reading.note}." for c in columns if c.reading.note]
        return " ".join([opening, *notes, *self.remarks])

    def preview(self, count: int = 3) -> dict[str, Any]:
        """Return the first and last rows as plain data, with each cell's text and value."""

        def shown_row(row: int) -> dict[str, Any]:
            cells = [shortened(c.all_cells[row]) for c in self.columns]
            values = [np.nan if c.reading.problem else c.reading.values[row] for c in self.columns]
            read = [None if np.isnan(value) else float(value) for value in values]
            return {"line": self.layout.lines[row], "cells": cells, "values": read}

        return {
            "columns": [
                {"name": c.name, "unit": c.unit, "origin": c.origin, "numeric": c.numeric}
                for c in self.columns
            ],
            "rows": self.kept.size,
            "first": [shown_row(row) for row in self.kept[:count]],
            "last": [shown_row(row) for row in self.kept[count:][-count:]],
        }


def parse_table(
    content: bytes, *, encoding: str | None = None, sheet: str | int | None = None, **answers: Any
) -> Table:
    """Read a file's bytes. A column with two readings raises its Question only when it is used."""
    choices = Choices(**answers)
    one_of("decimal", choices.decimal, (None, ".", ","))
    one_of("day_first", choices.day_first, (None, True, False, "year"))
    one_of("midnight", choices.midnight, (None, True, False))
    one_of("colon", choices.colon, (None, "h:m", "m:s", "ratio"))
    if (codes := choices.missing) is not None:
        try:
            listed: Any = [codes] if np.isscalar(codes) else codes
            choices = choices._replace(missing=[float(code) for code in listed])
        except (TypeError, ValueError):
            raise InputError(
                f"missing must list numbers, like [-99], not {shown(codes)}."
            ) from None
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
        from thalweg.data.workbook import listing_sheets, read_workbook

        grid = read_workbook(content, sheet)
        with listing_sheets(grid.sheet, grid.sheets):
            return Table(grid, choices)
    return Table(read_text(content, encoding), choices)
