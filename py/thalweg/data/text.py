"""From a file's bytes or a paste to rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from thalweg.basics.inputs import InputError
from thalweg.data.cells import MOST_LINES, TOO_LONG, Grid, Row, shortened, spread
from thalweg.data.decoding import decoded
from thalweg.data.layout import GAPS, SPACES, kind
from thalweg.data.lists import without_brackets
from thalweg.data.numbers import PLUS_MINUS

_SEPARATORS = ("\t", ";", "|", GAPS, " ", ",")  # In order of preference.
_CONTROLS = [chr(code) for code in (*range(9), *range(14, 26))]
_MARKUP = re.compile(r"\s*(?:<[?!a-zA-Z][^\n]*>\s*<|%PDF|\{\\rtf|\[?\s*\{\s*\")")
_BARE_NAMES = re.compile(r"[^\W\d][^\s,]*(?:,[^\s,]+)+")
_DATE_AND_TIME = re.compile(r"(?<!\S)\d+[-/.]\d+[-/.]\d+ \d\d?:\d\d\S*(?: [AP]M)?")


def _lines(text: str) -> list[str]:
    if any(control in text for control in _CONTROLS):
        raise InputError("This is binary data, not text. Save the table as CSV or .xlsx.")
    for invisible in "\ufeff\u200b\u200e\u200f\x1a":
        text = text.replace(invisible, "")
    if _MARKUP.match(text[:1000]):
        raise InputError("This is a document (HTML, XML, JSON, RTF or PDF). Paste its table.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if ")" in text or "]" in text:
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
    """Decode the bytes, and split each line at the separator that makes the best table."""
    text, encoding = decoded(content, encoding)
    lines = _lines(text)
    if declared := re.fullmatch(r'(?i)"?sep=([\t;|,])"?[,;\s]*', lines[0]):
        separator, lines[0] = declared[1], ""
    else:
        sample = spread(list(filter(None, lines)), 60)
        separator = max(_candidates(sample), key=lambda separator: _merit(sample, separator))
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
    """Tell a stray quotation mark from a cell with line breaks in it."""
    inner = _split((line for cell in row for line in cell.split("\n")[1:2]), separator)
    is_row = (len(cells) >= len(row) and sum(map(bool, map(kind, cells))) > 1 for cells in inner)
    return any(is_row) or "".join(lines).count('"') % 2 == 1


def _candidates(sample: list[str]) -> list[str]:
    """Under "x,y", the spaces of "1,2 ± 0.1" are inside a cell."""
    by_commas = len({line.count(",") for line in sample}) == 1 and _BARE_NAMES.fullmatch(sample[0])
    return [separator for separator in _SEPARATORS if not (by_commas and separator in SPACES)]


def _merit(sample: list[str], separator: str) -> tuple[float, bool, int]:
    """Count the rows of one width that hold values. A header of that width breaks a tie."""
    widths, scores = Counter[int](), {0: 0.0}
    # Splitting 1,5;2,5 at its commas also gives two values, but leaves 5;2 between them.
    unsplit = r"[,;|]" if separator in SPACES else r"\d[\t;|]|[\t;|]\d"
    for line in sample:
        cells = next(_split([line], separator))[:100]
        widths[width := len(cells)] += 1
        words = [cell for cell in cells if not kind(cell)]
        score = (0, 0.4, 1)[min(2, len(cells) - len(words))] * (width > 1)
        score /= 4 if re.search(unsplit, " ".join(words)) else 1
        scores[width] = scores.get(width, 0) + score
    width = max(scores, key=scores.__getitem__)
    return scores[width], separator in "\t;|", widths[width]
