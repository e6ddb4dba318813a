"""Where in the rows the table is: its columns, their names, and the lines that are not in it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress, islice, pairwise
from typing import NamedTuple

from thalweg.basics.inputs import InputError
from thalweg.basics.words import joined
from thalweg.data.cells import Grid, Row, cell_at, is_missing, sampled, shapes_of, shortened
from thalweg.data.dates import date_form
from thalweg.data.numbers import normalized, number_form, value_and_error
from thalweg.data.times import PAIR
from thalweg.data.totals import statistic

MOST_COLUMNS = 1000
GAPS = "  "
"""The separator that is two or more spaces, between cells that may hold single ones."""
SPACES = (" ", GAPS)

_RULE = re.compile(r"[-=+|:_\s]*")
_MARKS = set("#%/")  # A comment opens with one of these.
_COUNT = re.compile(r"\d{1,9}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|°.?|units?|[kcmµn]?[gms]|[kM]?(?:Hz|Pa|W)|USD|EUR|"
    r"sec|min|hr|[kmµn](?:[VALJNM]|mol)|mol|AU|[a-zµ]{1,3}/[a-zL]{1,3}[²³23]?|"
)
_UNIT_OR_NAME = re.compile(r"[hVALJNKM]")


class LeftOut(NamedTuple):
    """A line that was not used."""

    line: int
    text: str
    reason: str


def lines_in_words(group: list[LeftOut]) -> str:
    """Write "line 3 (total)" or "lines 2, 4, 6 and 20 more (missing value)"."""
    text = f"line{'s' * (len(group) > 1)} {joined([str(left.line) for left in group], 4)}"
    if len(group) > 2 and group[-1].line - group[0].line == len(group) - 1:
        text = f"lines {group[0].line}–{group[-1].line}"
    _, example, reason = group[0]
    return f"{text} ({reason}: “{example}”)" if reason == "unreadable" else f"{text} ({reason})"


def kind(cell: str) -> str:
    """Return "number" or "date" for a cell that holds one, and otherwise ""."""
    if _COMPACT_DATE.fullmatch(cell):
        return "date"
    shape = shapes_of(normalized(value_and_error(cell)[0].replace("\n", " ")))[0]
    dated = date_form(shape) and not re.fullmatch(r"\d{4}[-/](?!0?[1-9]$|1[0-2])\d\d", cell)
    return "number" if number_form(shape) else "date" if dated or PAIR.fullmatch(cell) else ""


def _is_blank(row: Row) -> bool:
    return _RULE.fullmatch("".join(row)) is not None


def _kinds(rows: list[Row], width: int) -> dict[int, str]:
    """Find the columns in which most cells are values, and whether those are dates."""
    kinds = {}
    for at in range(width):
        cells = [cell for row in rows if not is_missing(cell := cell_at(row, at))]
        found = Counter(kind(cell) for cell in cells if not statistic(cell))
        if found and 2 * found[""] <= found.total():
            by_chance = found["number"] and any(map(_COMPACT_DATE.fullmatch, cells))
            kinds[at] = "date" if found["date"] > found["number"] and not by_chance else "number"
    return kinds


def _ends_in_column(rows: list[Row], width: int, kinds: dict[int, str]) -> bool:
    """Return whether the last cells form a column, and not notes or a trailing separator."""
    filled = sum(bool(cell_at(row, width - 1)) for row in rows)
    is_sparse = 0 not in kinds and width - 1 in kinds and min(map(len, rows)) == width
    return 2 * filled > len(rows) or is_sparse


def _are_units(row: Row, above: Row) -> bool:
    """Return whether a row holds the units of the row above.

    A lone letter such as V could be a unit or a name. It is a unit only beside a clear one such as
    "sec", and under a name.
    """
    cells = {at: cell_at(row, at) for at in range(len(row))}
    letters = [at for at, cell in cells.items() if not _UNIT.fullmatch(cell)]
    if not all(_UNIT_OR_NAME.fullmatch(cells[at]) for at in letters):
        return False
    filled = [at for at, cell in cells.items() if cell]
    return not letters or (letters != filled and all(cell_at(above, at) for at in filled))


class Layout:
    """The table among titles, comments and footers. `kinds` are those of its columns of values."""

    def __init__(self, grid: Grid) -> None:
        self._grid, self._spaced = grid, grid.separator in SPACES
        self.width: int
        sample = self._sample()
        self.kinds = _kinds(sample, self.width)
        self._ends_in_column = _ends_in_column(sample, self.width, self.kinds)
        if not self.kinds:
            last = self.text(next(filter(any, reversed(grid.rows))))
            raise InputError(f"No rows of numbers were found: the last line is “{last}”.")
        self.left_out: list[LeftOut] = []
        self.header, units, first = self._find_header()
        if grid.separator == "," and 1 < len(self.header) <= max(self.kinds):
            row = next(i for i in range(first, len(grid.rows)) if len(grid.rows[i]) == self.width)
            raise InputError(
                f"Line {grid.lines[row]:,}: “{self.text(grid.rows[row])}” has {self.width} cells "
                f"under {len(self.header)} names, so some commas may be inside numbers. "
                "Separate the columns with semicolons, or name every column."
            )
        self.width = max(self.width, len(self.header))
        self.kinds = _kinds(sample, self.width)
        names = [shortened(cell_at(self.header, i)) or f"column {i + 1}" for i in range(self.width)]
        uses = Counter(names)
        self.names = [n if uses[n] == 1 else f"{n} (column {at})" for at, n in enumerate(names, 1)]
        self.units = [cell_at(units, at).strip("()[]-") for at in range(self.width)]
        self.rows, self.lines = self._find_body(grid.rows[first:], grid.lines[first:])

    def text(self, row: Row) -> str:
        """Return a row as one short line, for messages."""
        return shortened((self._grid.separator or " ").join(row))

    def is_unnamed(self, position: int) -> bool:
        """Return whether the table has a header that leaves this column out."""
        return bool(self.header) and not cell_at(self.header, position)

    def doubts(self, decimal: str | None) -> list[str]:
        """Return remarks on ambiguous rows: a # that may be a comment, or 1,5 as x and y."""
        marked = [] if 0 in self.kinds else [r[0] for r in self.rows if r[0][:1] == "#"]
        if 0 < len(marked) < len(self.rows) / 2 and re.match(r"#\D", marked[0]):
            return [f"“{shortened(marked[0])}” was read as a row's name, not a comment."]
        texts = [",".join(row) for row in sampled(self.rows, 1000)]
        if self.header or self._grid.separator != "," or decimal == ".":
            return []
        if self.width != 2 or not all(re.fullmatch(r"[-−]?\d+(?:,\d+)?", t) for t in texts):
            return []
        line = self.lines[0]
        one_name = any(left.line == line - 1 for left in self.left_out)
        if one_name or any("," not in text or re.search(r",0\d", text) for text in texts):
            raise InputError(
                f"Line {line:,}: “{texts[0]}” could be one number with a comma in it, or x and y. "
                "If it is one, add a second column; if two, put “x,y” above the data."
            )
        return [f"“{texts[0]}” on line {line:,} was read as two numbers, not one."]

    def _sample(self) -> list[Row]:
        """Set `width` from the rows with the most values, and return a sample of data rows."""
        rows = list(filter(any, self._grid.rows))
        if not rows:
            raise InputError("The data is empty.")
        if len(rows) == 2 and all(len(row) > 3 and all(map(kind, row[1:20])) for row in rows):
            raise InputError("The values run along two rows. Transpose them into two columns.")
        if (widest := max(map(len, rows))) > MOST_COLUMNS:
            raise InputError(f"A row has {widest:,} cells, and the limit is {MOST_COLUMNS:,}.")
        rows = [row for row in sampled(rows, 20 + 1000 // widest) if any(map(kind, row))]
        rows = [row for row in rows if not row[0].startswith(("# ", "% ", "//"))] or rows
        votes = {0: 0.0}
        for row in rows:
            votes[len(row)] = votes.get(len(row), 0) + sum(map(bool, map(kind, row))) / len(row)
        # Cells beyond the usual ones are a column, unless the separator may be a part of cells.
        ragged = self._grid.separator not in (*SPACES, ",")
        self.width = max(votes) if ragged else max(sorted(votes), key=votes.__getitem__)
        return [row for row in rows if len(row) == self.width or not self._spaced]

    def _values(self, row: Row) -> int:
        """Count a row's values in the numeric columns. With spaces, only a full row is aligned."""
        aligned = len(row) == self.width or not self._spaced
        return aligned * sum(bool(kind(cell_at(row, at))) for at in self.kinds)

    def _words(self, row: Row) -> int:
        """Count the words over the columns of values, if the row has no values there."""
        cells = [cell for at in self.kinds if not is_missing(cell := cell_at(row, at))]
        return 0 if any(map(kind, cells)) else len(cells)

    def _find_header(self) -> tuple[Row, Row, int]:
        """Find the names, the units below them, and the index of the row below those."""
        rows, lines = self._grid[:2]
        top = list(islice((i for i, row in enumerate(rows) if not _is_blank(row)), 1000))
        least = min(2, len(self.kinds))
        start = next((n for n, i in enumerate(top) if self._values(rows[i]) >= least), len(top))
        naming = [
            self._words(rows[i]) >= max(least, len(self.kinds) - 1) for i in top[: start + 10]
        ]
        if not any(naming[:start][-3:]) and True in naming[start : (start + len(top)) // 2]:
            start = naming.index(True, start) + 1  # Settings such as "range,1,10" stood above.
        worded = [i for i in top[:start] if self._words(rows[i]) or len(rows[i]) < least]
        heads = {i: row for i in worded[-3:] if len(row := self._aligned(rows[i])) >= least}
        units = [i for above, i in pairwise(heads) if _are_units(heads[i], heads[above])]
        fullness = {i: sum(not is_missing(c) for c in heads[i][: self.width]) for i in heads}
        names = max(heads.keys() - units, key=lambda i: (fullness[i], i), default=-1)
        below = [i for i in top if i > max(worded, default=-1)][:50]
        if not any(naming[:start][-3:]) and self._has_numeric_header([rows[i] for i in below]):
            names, heads = below[0], {below[0]: rows[below[0]]}
        unit_row = next((i for i in units if i > names), -1)
        first = 1 + (max(names, unit_row) if heads else max(worded, default=-1))
        titles = (i for i in top if i < first and i not in (names, unit_row))
        self.left_out += [LeftOut(lines[i], self.text(rows[i]), "above the table") for i in titles]
        return heads.get(names, ()), heads.get(unit_row, ()), first

    def _has_numeric_header(self, rows: list[Row]) -> bool:
        """Recognize "age,2020", "2020,2021" over other numbers, and pandas' ",0,1"."""
        if len(rows) < 3:
            return False
        first, *rest = ([cell_at(row, at) for at in self.kinds] for row in rows)
        if len(set(first)) > 1 and all(map(_YEAR.fullmatch, first)):
            return not any(re.match(r"(?:1[89]|2[01])\d\d(?!\d)", c) for row in rest for c in row)
        numbered = len(first) > 2 and first == ["", *map(str, range(len(first) - 1))]
        return numbered or not (is_missing(first[0]) or re.search(r"\d", first[0]))

    def _aligned(self, row: Row) -> Row:
        """Align a heading row with the columns, or return () if that is impossible."""
        if len(row) == self.width + 1 and re.fullmatch(r"[#%/]+|.*:", row[0]):
            return row[1:]  # As in "# x y" and "Data: y x".
        if len(row) == self.width - 1 > 1 and self._ends_in_column and self._grid.separator != ",":
            # R and pandas give no heading to the names or numbers of the rows.
            last = [cell_at(other, 0) for other in self._grid.rows[-3:]]
            counts = all(map(_COUNT.fullmatch, last)) and int(last[-1]) - int(last[0]) == 2
            row = ("", *row) if counts or 0 not in self.kinds else row
        if len(row) != self.width and (self._spaced or len(row) == 1):
            return ()
        return (re.sub(r"^#\s*(?!\s|of )(?=.)", "", row[0]), *row[1:])

    def _find_body(self, rows: list[Row], lines: Sequence[int]) -> tuple[list[Row], list[int]]:
        width, probe, kept = self.width, min(self.kinds), [True] * len(rows)
        last = next((i for i in reversed(range(len(rows))) if self._values(rows[i])), -1)
        for index, row in enumerate(rows):
            if len(row) == width and row[probe][-1:].isdigit() and row[0][:1] not in _MARKS:
                continue
            if _is_blank(row):
                kept[index] = False
            elif reason := self._reason_to_skip(row, index > last):
                kept[index] = False
                self.left_out.append(LeftOut(lines[index], self.text(row), reason))
        return list(compress(rows, kept)), list(compress(lines, kept))

    def _reason_to_skip(self, row: Row, after_the_data: bool) -> str:
        """Return why a row is left out of the table, or "" if it is not."""
        has_gap = any(cell and is_missing(cell) for cell in row)
        if row[0].startswith(("#", "%", "//", "```")) and not is_missing(row[0]):
            # A workbook, which has no separator, leaves out a row's last empty cells.
            is_label = 0 not in self.kinds and (len(row) == self.width or not self._grid.separator)
            if not (is_label and (has_gap or self._values(row))):
                return "comment"
        if row == self.header:
            return "header again"
        if after_the_data and not (has_gap or kind(row[0]) or sum(map(bool, map(kind, row))) > 1):
            return "footer"
        # Between spaces a gap leaves no trace, and a comma too many may be inside a number.
        too_many = self._grid.separator == "," and any(row[self.width :])
        misshapen = len(row) != self.width if self._spaced else too_many
        return f"not {self.width} cells" if misshapen else ""
