"""From a file's bytes or a paste to rows of cells."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from thalweg.basics.inputs import InputError
from thalweg.data.cells import MOST_LINES, TOO_LONG, Grid, Row, sampled, shortened
from thalweg.data.decoding import decoded
from thalweg.data.layout import GAPS, SPACES, kind
from thalweg.data.lists import without_brackets
from thalweg.data.numbers import PLUS_MINUS

_SEPARATORS = ("\t", ";", "|", GAPS, " ", ",")  # In order of preference.
_CONTROLS = [chr(code) for code in (*range(1, 9), *range(14, 26))]
_MARKUP = re.compile(r"\s*(?:<[?!a-zA-Z][^\n]*>\s*<|%PDF|\{\\rtf|\[?\s*\{\s*\")")
_DANGLING = re.compile(r"^[,;|]|[,;|]$")
_WORD = re.compile(r"[^\W\d]{2}")
_TORN = re.compile(r"\d[\t;|,]|[\t;|,]\d|^\d+ +-?\d|^[-+.\d]+ +[-+.\d ]+$")
_DATE_AND_TIME = re.compile(r"(?<!\S)\d+[-/.]\d+[-/.]\d+ \d\d?:\d\d\S*(?: [AP]M)?")


def _lines(text: str) -> list[str]:
    if any(control in text for control in _CONTROLS):
        raise InputError("This is binary data, not text. Save the table as CSV or .xlsx.")
    for invisible in "\0\ufeff\u200b\u200e\u200f\x1a":
        text = text.replace(invisible, "")
    if _MARKUP.match(text[:1000]):
        raise InputError("This is a document (HTML, XML, JSON, RTF or PDF). Paste its table.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if any(bracket in text for bracket in ")]}"):
        text = without_brackets(text)
    # A sheet may be saved with all its empty rows.
    end = text.find("\n", len(text.rstrip("\n\t ,;")))
    text = text[:end] if end >= 0 else text
    if text.count("\n") > 2 * MOST_LINES:
        raise InputError(TOO_LONG)
    lines = text.split("\n")
    if max(map(len, lines)) > 100_000:
        raise InputError("A line is too long for a row. Put each point on a line of its own.")
    return lines


def read_text(content: bytes, encoding: str | None) -> Grid:
    """Decode the bytes, and split each line at its separator."""
    text, encoding = decoded(content, encoding)
    lines = _lines(text)
    if declared := re.fullmatch(r'(?i)"?sep=([\t;|,])"?[,;\s]*', lines[0]):
        separator, lines[0] = declared[1], ""
    else:
        separator = _separator(sampled(list(filter(str.strip, lines)), 60))
    rows: list[Row] = []
    starts, reader = [1], _split((f"{line}\n" for line in lines), separator)
    if '"' not in text:
        rows = list(map(tuple, _split(lines, separator)))
        return Grid(rows, range(1, len(rows) + 1), separator, encoding)
    try:
        for row in reader:
            first, end = starts[-1], reader.line_num
            if end > first and _swallows_rows(row, lines[first - 1 : end], separator):
                raise csv.Error
            rows.append(tuple(row))
            starts.append(end + 1)
    except csv.Error:
        line = f"Line {starts[-1]:,}: “{shortened(lines[starts[-1] - 1])}”"
        raise InputError(f"{line} opens a quotation mark that is not closed.") from None
    return Grid(rows, starts[:-1], separator, encoding)


def _split(lines: Iterable[str], separator: str) -> Any:
    if separator in SPACES:
        lines = (PLUS_MINUS.sub("±", line) for line in lines)
    if separator == GAPS:
        lines, separator = (re.sub(r"\s{2,}|\t", "\t", line.strip()) for line in lines), "\t"
    elif separator == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
        lines = (_DATE_AND_TIME.sub(r'"\g<0>"', line) if ":" in line else line for line in lines)
    elif separator == "|":
        lines = (line.strip().removeprefix("|").removesuffix("|") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _swallows_rows(row: list[str], lines: list[str], separator: str) -> bool:
    """Return whether a quoted cell spans rows of data, because of a stray quotation mark."""
    inner = _split((line for cell in row for line in cell.split("\n")[1:2]), separator)
    is_row = (len(cells) >= len(row) and sum(map(bool, map(kind, cells))) > 1 for cells in inner)
    return any(is_row) or "".join(lines).count('"') % 2 == 1


def _separator(sample: list[str]) -> str:
    """Choose the separator that runs through the most lines."""
    sample = [line for line in sample if not line.startswith(("# ", "% ", "//"))]
    separator = max(_SEPARATORS, key=lambda separator: _regularity(sample, separator))
    # Settings such as "gain;10" may outnumber the rows of the table beside them.
    rest = [line for line in sample if separator not in line and not _WORD.search(line)]
    if separator in "\t;|" and 1 < len(rest) < len(sample):
        other = _separator(rest)
        if _points(rest, other) > max(1, _points(sample, separator)):
            return other
    if separator != "\t":
        return separator
    # Tabs that only align the columns come in runs of any length.
    tabbed = [line for line in sample if "\t" in line]
    by_tabs, by_gaps = ({len(next(_split([line], s))) for line in tabbed} for s in ("\t", GAPS))
    return GAPS if len(by_gaps) == 1 < len(by_tabs) else separator


def _points(lines: list[str], separator: str) -> int:
    """Count the lines that hold at least two values."""
    rows = (next(_split([line], separator))[:100] for line in lines)
    return sum(sum(map(bool, map(kind, row))) > 1 for row in rows)


def _regularity(sample: list[str], separator: str) -> float:
    """Score a separator: the lines that it splits into equal widths, plus one for a header."""
    rows, headers = defaultdict[int, float](float), set[int]()
    is_tabbed = 2 * sum("\t" in line.strip() for line in sample) > len(sample)
    for line in sample:
        cells = next(_split([line], separator))[:100]
        if len(cells) < 2:
            continue
        # Commas and spaces also occur inside cells, so only they must give rows of one width.
        width = 0 if separator in "\t;|" else len(cells)
        if not re.search(r"\d", line):
            headers.add(width)
            continue
        words = [cell.strip() for cell in cells if not kind(cell)]
        if words and separator == " " and is_tabbed:
            continue
        # Splitting 1,5;2,5 at its commas leaves 5;2, and "1, 2" at its space leaves "1,".
        is_torn = any(_TORN.search(word) or _DANGLING.search(word) for word in words)
        is_prose = separator in SPACES and 2 * len(words) >= len(cells)
        rows[width] += 0.25 if is_torn or is_prose else 1
    return max((count + (width in headers) for width, count in rows.items()), default=0)
