"""A table's first and last rows, worded for site/src/widgets/table-preview.js."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.words import counted
from thalweg.fitting.rows import Rows
from thalweg.problems.labels import Label

if TYPE_CHECKING:
    from thalweg.data.table import Table
    from thalweg.page import schema

_ROWS_AT_EACH_END = 3
_MOST_LEFT_OUT_LISTED = 1000


def of_table(
    table: Table, names: Sequence[str], rows: Rows, roles: Mapping[str, str]
) -> schema.Preview:
    """Preview a table as it was read.

    `names` are the columns' names in a model, and `roles` marks some of them "x", "y" or "σ".
    """
    read = table.preview(_ROWS_AT_EACH_END)
    named = dict(zip(names, table.columns, strict=True))
    used = table.pick(
        *(named[name].name for name in roles if name in named and named[name].numeric)
    )
    labels = {name: Label.of(column) for name, column in named.items()}
    for name in rows.labels.keys() & labels:  # It says which of two words is 1.
        labels[name] = labels[name]._replace(unit=rows.labels[name].unit)
    dated = [column.kind == "date" for column in table.columns]

    def row(given: Mapping[str, Any]) -> schema.PreviewRow:
        cells = map(_cell, given["cells"], given["values"], dated)
        return {"number": given["line"], "cells": list(cells)}

    left_out = sorted(table.left_out + used.left_out)
    listed = left_out[:_MOST_LEFT_OUT_LISTED]
    some = f"; the first {len(listed):,} are listed" if len(listed) < len(left_out) else ""
    notes = [f"In “{column.name}”, {column.note}." for column in used.columns if column.note]
    return {
        "summary": f"{counted(rows.training.size, 'row')} used · {counted(len(dated), 'column')}",
        "numbering": "line",
        "columns": [_heading(label, name, roles) for name, label in labels.items()],
        "rows": _ends(list(map(row, read["first"] + read["last"])), read["rows"]),
        "remarks": list(table.remarks),
        "notes": notes,
        "leftOut": {
            "title": f"{counted(len(left_out), 'line')} left out{some}",
            "rows": [
                {"place": f"Line {left.line:,}:", "reason": left.reason, "text": left.text}
                for left in listed
            ],
        },
    }


def of_columns(held: Mapping[str, tuple[Label, Array]], roles: Mapping[str, str]) -> schema.Preview:
    """Preview the columns stored in a scene, for when the original table is not available."""
    values = np.array([numbers for _, numbers in held.values()]).T
    count = len(values)
    shown = sorted({*range(count)[:_ROWS_AT_EACH_END], *range(count)[-_ROWS_AT_EACH_END:]})
    labels = [label for label, _ in held.values()]
    rows: list[schema.PreviewRow] = [
        {"number": i + 1, "cells": list(map(_held_cell, labels, values[i]))} for i in shown
    ]
    return {
        "summary": f"The {counted(count, 'row')} in this scene",
        "numbering": "row",
        "columns": [_heading(label, name, roles) for name, (label, _) in held.items()],
        "rows": _ends(rows, count),
        "remarks": [],
        "notes": [],
        "leftOut": None,
    }


def _held_cell(label: Label, value: float) -> str:
    return "" if np.isnan(value) else label.levels[int(value)] if label.levels else _number(value)


def _heading(label: Label, name: str, roles: Mapping[str, str]) -> schema.PreviewColumn:
    """Return a column's heading. `name` is what a model calls the column."""
    short = "" if name == label.name else name
    return {
        "name": label.name,
        "short": short,
        "measure": label.measure,
        "role": roles.get(name, ""),
    }


def _ends(rows: Sequence[schema.PreviewRow], count: int) -> list[schema.PreviewRow | None]:
    gap = [None] if count > len(rows) else []
    return [*rows[:_ROWS_AT_EACH_END], *gap, *rows[_ROWS_AT_EACH_END:]]


def _cell(text: str, value: float | None, is_date: bool) -> str:
    if value is None:
        return text
    return f"{text} → {_number(value, 7)}" if is_date else _number(value)


def _number(value: float, digits: int = 15) -> str:
    """Format a number without thousands separators, which could be read as decimal commas."""
    return f"{value + 0.0:.{digits}g}".replace("-", "−")
