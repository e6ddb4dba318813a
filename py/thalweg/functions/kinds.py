"""From a Python function, or its source, to a landscape."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from thalweg.problems.menu import listed

if TYPE_CHECKING:
    from thalweg.functions.landscape import PythonFunction
    from thalweg.functions.stored import StoredFunction


def function(
    f: Callable[..., Any],
    start: object,
    grad: Callable[..., Any] | None = None,
    hess: Callable[..., Any] | None = None,
    *,
    rows: int = 0,
    l1: object = 0.0,
    subject_to: str | Sequence[str] | None = None,
) -> "PythonFunction":
    """Make a landscape from a Python function of up to 10,000 variables.

    Args:
        f: Takes one position in the shape of the start, and returns a number. NaN or infinity
            means that the position is outside its domain.
        start: A number, an array, or a list or dict of arrays. If f has several parameters
            without a default, it is a value for each.
        grad: Returns the gradient in that shape. It is checked against differences. Without it,
            autograd differentiates f or, where it cannot, central differences do.
        hess: Returns the n × n Hessian. Without it, that comes from differences of the gradient.
        rows: The number of rows of data, to allow mini-batches. Then f(w, rows) is the mean loss on
            an array of row numbers, and grad and hess take `rows` too.
        l1: The weight of an L1 penalty that is added to f: one number, or one for each variable.
        subject_to: Constraints as in `formula`. A vector's entries are x1, x2 and so on.
    """
    # Most visits have no function, and should not wait for these at start-up.
    from thalweg.basics.arrays import as_point
    from thalweg.functions.calling import checked_rows, position_arguments
    from thalweg.functions.landscape import PythonFunction
    from thalweg.functions.layout import Layout

    layout = Layout.of(start, position_arguments(f, rows := checked_rows(rows)))
    land = PythonFunction(f, layout, as_point(layout.flatten("The start", start)), grad, hess, rows)
    return land.with_l1_and_constraints(l1, subject_to)


def function_from_code(
    source: str,
    data: object = None,
    constants: Mapping[str, float] | None = None,
    *,
    l1: object = 0.0,
    subject_to: str | Sequence[str] | None = None,
) -> "PythonFunction":
    """Run source text that defines f and start, and make a landscape that can go into a link.

    It may define grad and hess too, and `rows` if f takes them. A scene that is read back runs it
    only with `trust_code`.

    Args:
        source: The code, which is run now, with all your rights.
        data: Columns of numbers by name, which the code finds as `data`.
        constants: Values for f's keyword defaults, which are sliders in the page.
        l1: As in `function`.
        subject_to: As in `function`.
    """
    from thalweg.functions import stored
    from thalweg.functions.calling import FunctionError

    columns = stored.columns_of(data)
    names = stored.load(source, columns)
    if "start" not in names:
        raise FunctionError("The code must say where to begin, as in start = np.zeros(2).")
    values = stored.constants_of(names["f"]) | dict(constants or {})
    limits: dict[str, Any] = {"l1": l1, "subject_to": subject_to}
    given = stored.with_constants(names, values) | limits
    land = function(start=names["start"], rows=stored.rows_of(names), **given)
    land.code = source
    land.spec = stored_function(
        source,
        land.layout.to_data(),
        list(land.start),
        land.safe_step,
        values,
        list(columns.values()) or None,
        list(columns) or None,
        land.rows,
        **limits,
    ).spec
    return land


EXAMPLE = """\
import numpy as np


def f(x, steep=10.0):
    bend = x[1] - np.sin(x[0])
    return 0.1 * (x[0] - 1) ** 2 + steep * bend**2


start = np.array([-2.0, 1.0])
"""


@listed("Your own function", bulky=("data",), box="code")
def stored_function(
    source: str = EXAMPLE,
    layout: Mapping[str, Any] | None = None,
    start: Sequence[float] = (-2.0, 1.0),
    safe_step: float = 0.02,
    constants: Mapping[str, float] | None = None,
    data: object = None,
    columns: Sequence[str] | None = None,
    rows: int = 0,
    *,
    l1: object = 0.0,
    subject_to: str | Sequence[str] | None = None,
) -> "StoredFunction":
    """Make a function's landscape from what a scene stores of it. This runs no code."""
    from thalweg.functions import stored
    from thalweg.functions.layout import Layout

    shape = Layout.of(start) if layout is None else Layout.from_data(layout)
    table = stored.columns_of(data, columns or [])
    land = stored.StoredFunction(source, shape, start, safe_step, constants or {}, table, rows)
    spec: dict[str, Any] = {"layout": shape.to_data()}
    if land.with_l1_and_constraints(l1, subject_to).l1 is not None:
        spec["l1"] = l1 if isinstance(l1, int | float) else land.l1
    if land.is_constrained and subject_to:
        spec["subject_to"] = subject_to if isinstance(subject_to, str) else "; ".join(subject_to)
    land.spec = spec
    return land
