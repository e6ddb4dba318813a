"""The request that reads a table of iterates as a ball. It runs nothing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from thalweg.basics.inputs import InputError
from thalweg.basics.words import counted
from thalweg.data.cells import shortened
from thalweg.data.table import Table
from thalweg.page.protocol import request
from thalweg.page.requests.data import reading
from thalweg.scenes.scene import Ball

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def read(source: Mapping[str, Any], names: list[str], name: str) -> schema.Reading:
    """Make a ball called `name` of a table with a column for each of the variables `names`."""

    def use(table: Table | None) -> Iterator[schema.Reading]:
        assert table is not None
        if "ball" in table and "ball" not in names and np.ptp(table["ball"]) > 0:
            raise InputError("This table holds the paths of several balls. Keep one ball’s rows.")
        columns = _columns(table, names)
        picked = table.pick(*columns)
        if picked.doubtful:  # With a row left out, two steps would pass for one.
            raise InputError(f"Every row of a path needs all its numbers. {picked.report}")
        ball = Ball.from_path(np.column_stack(picked.values), name)
        yield {"ball": cast("schema.Ball", ball.to_data()), "report": picked.report}

    return reading(source, use)


def _columns(table: Table, names: Sequence[str]) -> list[str]:
    """Find the variables by name or else in order, perhaps after a column that counts the steps."""
    headings = {column.label.casefold(): column.name for column in table.columns if column.numeric}
    by_name = [name if name in table else headings.get(name.casefold(), "") for name in names]
    if all(by_name) and len(set(by_name)) == len(names):
        return by_name
    columns = list(table)
    if len(columns) == len(names) + 1 and np.all(np.diff(table[columns[0]]) == 1):
        columns = columns[1:]
    is_in_order = all(
        found in ("", column) for found, column in zip(by_name, columns, strict=False)
    )
    if len(columns) == len(names) and is_in_order:
        return columns
    raise InputError(
        f"This table has {counted(len(table), 'column')} of numbers. Give it one for each of "
        f"{shortened(', '.join(names), 60)}: under those names, or alone and in that order."
    )
