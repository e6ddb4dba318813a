"""Tables from files, for use outside the page."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError, shown
from thalweg.data.cells import MOST_BYTES

if TYPE_CHECKING:
    from thalweg.data.table import Table


class DataWarning(UserWarning):
    """Rows that look like data were left out, or the reading is in doubt. The message says why."""


def _parsed(path: str | os.PathLike[str], **choices: Any) -> "Table":
    # The reader compiles many patterns, which `import thalweg` should not wait for.
    from thalweg.data.table import parse_table

    if not isinstance(path, str | os.PathLike) or "\n" in str(path):
        raise InputError(f"The path must be a file's name, not {shown(path)}.")
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read “{os.fspath(path)}”: {cause}.") from error
    return parse_table(content, **choices)


def read_table(
    path: str | os.PathLike[str], decimal: str | None = None, day_first: bool | str | None = None,
    encoding: str | None = None, sheet: str | int | None = None, midnight: bool | None = None,
    *, colon: str | None = None, missing: Iterable[float] | None = None,
) -> "Table":  # fmt: skip
    """Read a text or .xlsx file as a mapping from names to arrays, NaN where a cell is missing.

    A column with two readings raises an InputError that names the keyword to settle it.
    """
    table = _parsed(
        path, decimal=decimal, day_first=day_first, encoding=encoding, sheet=sheet,
        midnight=midnight, colon=colon, missing=missing,
    )  # fmt: skip
    unread = {name: table.column(name).unreadable for name in table}
    notes = [
        f"In “{n}”, line {at[0]:,} is unreadable and gives NaN." for n, at in unread.items() if at
    ]
    if table.doubtful or notes:
        report = " ".join([table.report, *notes])
        warnings.warn(f"{Path(path).name}: {report}", DataWarning, stacklevel=2)
    return table


def read_points(
    path: str | os.PathLike[str],
    x: int | str | None = None,
    y: int | str | None = None,
    **choices: Any,
) -> tuple[Array, Array]:
    """Read x and y for `line_fit`, with the choices of `read_table`.

    Choose them by name, or by index among the columns of numbers or dates. There is no need to
    if only two are left besides row numbers, IDs and error bars.
    Rows that lack either value are left out with a warning.
    """
    table = _parsed(path, **choices)
    if x is None or y is None:
        if sum(not table.column(name).is_label for name in table) > 2 and not table.named_pair:
            names = ", ".join(f"“{name}”" for name in list(table)[:12])
            raise InputError(f"The table has {len(table)} usable columns: {names}. Choose x and y.")
        first, second = table.suggested
        if x is None:
            x = second if y is not None and table.column(y).name == first else first
        if y is None:
            y = first if table.column(x).name == second else second
    points = table.pick(x, y)
    if points.values[0].size < 2:
        raise InputError(f"A line fit needs at least two points. {points.report}")
    if points.doubtful:
        warnings.warn(f"{Path(path).name}: {points.report}", DataWarning, stacklevel=2)
    return points.values[0], points.values[1]
