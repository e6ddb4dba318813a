"""Reading a matrix as people paste it: as rows, or in MATLAB's or NumPy's brackets."""

import re

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError, shown
from thalweg.basics.words import counted

MOST_CHARACTERS = 2_000_000

_PREAMBLE = re.compile(r"\A\s*\w+\s*:?=|[%#].*|\.\.\.[ \t]*\n")
"""A name for the matrix, a comment, or MATLAB's mark for a line that goes on."""
_INNERMOST = re.compile(r"[\[{]([^\[\]{}]*)[\]}]")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_SCALED = re.compile(r"\s*1\.0e([-+]\d+) \*")
"""MATLAB prints a common factor above the rows."""


def read_matrix(name: str, value: object) -> Array:
    """Give the rows of a text or an array. A flat list is one row."""
    if isinstance(value, str):
        return _parsed(name, value)
    try:
        given = np.asanyarray(value)
        usable = given.dtype.kind in "iuf" or (given.dtype == object and given.ndim == 2)
        matrix = np.array(np.ma.filled(given.astype(float), np.nan), ndmin=2) if usable else None
    except (TypeError, ValueError, OverflowError):
        matrix = None
    if matrix is None or matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{name} must be rows of real numbers, of one length, not {shown(value)}.")
    return matrix


def _parsed(name: str, text: str) -> Array:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{name} is longer than the limit of {MOST_CHARACTERS:,} characters.")
    text = _PREAMBLE.sub(" ", text.replace("\r", "\n").replace("−", "-"))
    if "..." in text or "…" in text:
        raise InputError(f"{name} was shortened with “...” when it was printed. Paste all of it.")
    scaled = _SCALED.match(text)
    rows = _rows(name, text[scaled.end() :] if scaled else text)
    if not rows:
        raise InputError(f"{name} is empty. Give its rows, such as [4 1; 1 3].")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {number} of {name} has {counted(len(row), 'number')}, and row 1 has "
                f"{len(rows[0])}. Every row needs as many."
            )
    power = f"e{scaled[1]}" if scaled else ""
    return np.array(
        [[_number(name, i, cell + power) for cell in row] for i, row in enumerate(rows)]
    )


def _rows(name: str, text: str) -> list[list[str]]:
    groups = _INNERMOST.findall(text)
    if not groups:
        lines = [line.strip(" \t;") for line in text.strip().strip("()").splitlines()]
        lines = [line for line in lines if line]
        if "\t" in text.strip() or (len(lines) > 1 and all(";" in line for line in lines)):
            return _cells_of_a_sheet(name, lines)
        return _split(";".join(lines))
    if text.count("[") + text.count("{") != text.count("]") + text.count("}"):
        raise InputError(f"The brackets of {name} do not match.")
    outside = re.sub(
        r"dtype=[\w.']+|[\w.]*(?i:array|matrix|tensor)\(", "", _INNERMOST.sub("", text)
    )
    if stray := re.search(r"[^][{}()\s,;'ᵀ]+", outside.replace(".T", "")):
        raise InputError(f"{name} has {shown(stray[0])} outside its rows. Give the numbers alone.")
    if len(groups) == 1 and "[" not in outside:
        return _split(groups[0].replace("\n", ";"))
    return [row for group in groups for row in _split(group)]


def _split(text: str) -> list[list[str]]:
    return [row for line in text.split(";") if (row := line.replace(",", " ").split())]


def _cells_of_a_sheet(name: str, lines: list[str]) -> list[list[str]]:
    """Where tabs or semicolons part the cells, a comma within one is a decimal mark."""
    rows = [[cell.strip(", ") for cell in re.split(r"[\t;]+", line)] for line in lines]
    commas = [cell for row in rows for cell in row if "," in cell]
    if commas and all(map(_THOUSANDS.fullmatch, commas)):
        raise InputError(
            f"In {name}, {commas[0]} could be {commas[0].replace(',', '')} or "
            f"{commas[0].replace(',', '.')}. Copy it with no thousands marks, or more decimals."
        )
    return [[cell.replace(",", ".") for cell in row] for row in rows]


def _number(name: str, row: int, cell: str) -> float:
    above, slash, below = cell.partition("/")
    try:
        return float(above) / float(below) if slash else float(cell)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{shown(cell)} in row {row + 1} of {name} is not a number.") from None
