"""Reads a sheet of an .xlsx workbook as rows of text, written so that no cell is ambiguous."""

import io
import re
import warnings
import zipfile
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from operator import itemgetter
from typing import Any

import openpyxl
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import to_excel

from thalweg.basics.inputs import InputError, one_of
from thalweg.data.cells import (
    MOST_BYTES,
    MOST_LINES,
    TOO_LARGE,
    TOO_LONG,
    Grid,
    Row,
    cell_at,
    sampled,
)
from thalweg.data.layout import kind

_MOST_UNPACKED = 64 * 2**20  # XML takes about 30 MB for 200,000 rows of two numbers.
_HIDDEN = re.compile(r'row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')
_MERGED = re.compile(r'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_UNCALCULATED = re.compile(
    r'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


def read_workbook(content: bytes, sheet: str | int | None) -> Grid:
    """Read the given sheet, or else the first visible one that holds a table."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED:
                raise InputError("The workbook unpacks to more than 64 MB. Save one sheet as CSV.")
            parts = [name for name in archive.namelist() if name.startswith("xl/worksheets/sheet")]
            if parts and all(archive.read(p).count(b"</c></row>") > MOST_LINES for p in parts):
                raise InputError(TOO_LONG)
        with warnings.catch_warnings(action="ignore"):  # They concern styles and extensions.
            return _chosen_sheet(content, sheet)
    except (InputError, ImportError):
        raise
    except Exception as error:  # Damage surfaces as any error of zipfile, zlib, XML or openpyxl.
        raise InputError("This is a damaged workbook, or a document other than .xlsx.") from error


def with_hyperlinks(content: bytes) -> list[list[list[str]]]:
    """Return each sheet's rows, all of them, with a linked cell's address after its text."""

    def linked(cell: Any) -> str:
        link = cell.hyperlink
        address = "#".join(filter(None, [link.target, link.location])) if link else ""
        text = "" if cell.value is None else str(cell.value).removesuffix(" 00:00:00")
        return text if address in text else f"{text} {address}"

    read_workbook(content, 0)  # It refuses what is damaged or too large.
    with warnings.catch_warnings(action="ignore"):  # Only the slow way of loading sees hyperlinks.
        sheets = openpyxl.load_workbook(io.BytesIO(content), data_only=True).worksheets
    if sum(sheet.max_row * sheet.max_column for sheet in sheets) > 1_000_000:
        raise InputError("The workbook has more than 1,000,000 cells. Save one sheet as CSV.")
    return [[list(map(linked, row)) for row in sheet.iter_rows()] for sheet in sheets]


@contextmanager
def listing_sheets(sheet: str | None, sheets: tuple[str, ...]) -> Iterator[None]:
    """Add the sheets' names to any InputError raised inside, so that the page can offer them."""
    try:
        yield
    except InputError as error:
        vars(error).update(sheet=sheet, sheets=sheets)
        raise


def _chosen_sheet(content: bytes, sheet: str | int | None) -> Grid:
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    names = tuple(page.title for page in book.worksheets)
    if sheet is not None:
        by_index = isinstance(sheet, int) and 0 <= sheet < len(names)
        return _grid(book[names[int(sheet)] if by_index else one_of("sheet", sheet, names)], names)
    tried = []
    for name in sorted(names, key=lambda name: book[name].sheet_state != "visible"):
        grid = _grid(book[name], names)
        values = [sum(map(bool, map(kind, row[:50]))) for row in sampled(grid.rows, 100)]
        # A sheet of notes has a date or a number here and there.
        if sum(count > 1 for count in values) > 1 or sum(map(bool, values)) >= 10:
            return grid
        tried.append((sum(values), grid))
    return max(tried, key=itemgetter(0))[1]


def _grid(sheet: Any, names: tuple[str, ...]) -> Grid:
    # openpyxl's quick way of reading skips merges, hidden rows and formulas without a value.
    with sheet._get_source() as source:
        xml = source.read().decode(errors="replace")
    with listing_sheets(sheet.title, names):
        if uncalculated := _UNCALCULATED.search(xml):
            raise InputError(
                f"The formula in cell {uncalculated[1]} of “{sheet.title}” has no saved value. "
                "Open the workbook in a spreadsheet program and save it."
            )
        rows = _rows(sheet)
    lines = list(rows)
    for letters, top, bottom in _MERGED.findall(xml):
        at = column_index_from_string(letters) - 1
        value = cell_at(rows.get(int(top), ()), at)
        for line in lines[bisect(lines, int(top)) : bisect(lines, int(bottom))]:
            if value and any(map(kind, row := rows[line])):  # Not into a second row of headings.
                rows[line] = (*row[:at], *[""] * (at - len(row)), value, *row[at + 1 :])
    hidden = frozenset(map(int, _HIDDEN.findall(xml)))
    return Grid(list(rows.values()), lines, sheet=sheet.title, sheets=names, hidden=hidden)


def _rows(sheet: Any) -> dict[int, Row]:
    rows, size = dict[int, Row](), 0
    sheet.reset_dimensions()  # The size that a sheet claims is often wrong.
    for line, cells in enumerate(sheet.iter_rows(), 1):
        row = ["" if cell.value is None else _spelled(cell) for cell in cells]
        size += len(row) + sum(map(len, row))
        if size > MOST_BYTES or len(rows) > MOST_LINES or line > 2**20:
            raise InputError(TOO_LARGE if size > MOST_BYTES else TOO_LONG)
        while row and not row[-1]:
            row.pop()
        if row:
            rows[line] = tuple(row)
    return rows


def _spelled(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "d":
        shown = re.sub(r"\[\$.*?\]", "", cell.number_format.lower())
        # Past midnight, openpyxl gives a time the first date of the calendar.
        days = to_excel(value, cell.parent.parent.epoch)  # type: ignore[no-untyped-call]
        if isinstance(value, timedelta) or (days < 366 and not re.search("[dy]", shown)):
            minutes, seconds = divmod(round(days * 86_400, 6), 60)
            rest = f":{seconds:09.6f}" if seconds or "s" in shown else ""
            return f"{minutes // 60:.0f}:{minutes % 60:02.0f}{rest}"
    if cell.data_type != "n":
        return str(value).removesuffix(" 00:00:00")
    percent = "%" in cell.number_format and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format)
    text = f"{100 * value:.15g}" if percent else repr(value)
    # A fourth decimal keeps 1.234 from looking like thousands.
    return text + "0" * (text[-4:-3] == ".") + "%" * percent
