"""Error bars: the column that holds them, and the weights that they give the rows."""

import itertools
from numbers import Real

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError, shown
from thalweg.fitting.observed import row_in_words
from thalweg.fitting.rows import Columns, Rows
from thalweg.formulas.derivatives import gradient
from thalweg.formulas.lowering import lower
from thalweg.formulas.models import Model
from thalweg.formulas.tape import Tape
from thalweg.formulas.tree import brief


def sigma_column(sigma: object, columns: Columns, model: Model) -> str | None:
    """Name the column that `fit`'s `sigma` stands for. Numbers are added to the columns."""
    if sigma is False:
        return None
    if len(model.targets) > 1:
        if sigma is None:
            return None
        raise InputError("Error bars belong to one column, but the model’s left side has several.")
    if sigma is None:
        return columns.error_bars(model.targets[0])
    if isinstance(sigma, str) or sigma is True:
        if name := columns.find(str(sigma)):
            return name
        listed = brief(", ".join(columns.names))
        raise InputError(f"sigma must be numbers or name a column ({listed}), not {shown(sigma)}.")
    taken = {name.casefold() for name in (*columns.names, *model.parameters)}
    name = next(n for i in itertools.count() if (n := f"errorbar{i or ''}") not in taken)
    rows = columns.read(model.targets[0])[1].size
    columns.add(name, np.full(rows, sigma) if isinstance(sigma, Real) else sigma)
    return name


@np.errstate(all="ignore")
def weights_of(model: Model, table: Rows, sigma: str) -> Array:
    """Return 1/σ for every row. On a left side such as log(y), σ is carried over to first order."""
    [target], bars = model.targets, table.values[sigma]
    [slope] = Tape(gradient(lower(model.left))[:1]).on([table.values[target]])
    carried = bars * np.abs(slope)
    is_usable = (carried > 1e-100) & (carried < 1e100)
    for row in table.used[~is_usable[table.used]][:1]:
        raise InputError(
            f"An error bar must be above 0, and {model.left_text} has no such bar in "
            f"{row_in_words(table, row, (target, sigma))}. Mend the row, or fit without error bars "
            "(in Python, sigma=False)."
        )
    return np.asarray(1 / carried)
