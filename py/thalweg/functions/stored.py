"""A function as source text, which can travel in a scene. Only `load` runs the text."""

import functools
import inspect
import math
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import FINITE, POSITIVE, InputError, listing, shown
from thalweg.functions.calling import (
    FunctionError,
    as_function_error,
    checked_rows,
    required_arguments,
)
from thalweg.functions.landscape import FunctionLandscape, PythonFunction
from thalweg.functions.layout import Layout
from thalweg.problems.base import MOST_FOR_MATRICES
from thalweg.user_code.loading import UNTRUSTED, checked_code, plain_settings

FILE_NAME = "<your function>"
_MOST_COLUMNS, _MOST_ROWS = 1000, 200_000


class StoredFunction(FunctionLandscape):
    """A function whose code has not been run. `trusted` gives the one that can be evaluated."""

    def __init__(
        self,
        source: str,
        layout: Layout,
        start: object,
        safe_step: float,
        constants: Mapping[str, float],
        data: Mapping[str, Array],
        rows: int,
    ) -> None:
        super().__init__(layout, start)
        self.rows = checked_rows(rows)
        self.code, self.safe_step = checked_code(source), POSITIVE.check("safe_step", safe_step)
        self._constants = {n: FINITE.check(n, v) for n, v in plain_settings(constants).items()}
        self._data = data

    def f(self, p: Array) -> NoReturn:
        raise InputError(UNTRUSTED.format("scene.landscape.code"))

    grad = hess = f

    @property
    def usual_stop(self) -> str:
        """The default stop rule, assuming that the code, which has not run, has no Hessian."""
        return "distance" if len(self.names) <= MOST_FOR_MATRICES else "gradient"

    def trusted(self) -> PythonFunction:
        return self._loaded

    @cached_property
    def _loaded(self) -> PythonFunction:
        assert self.code is not None
        functions = with_constants(load(self.code, self._data), self._constants)
        land = PythonFunction(layout=self.layout, start=self.start, rows=self.rows, **functions)
        land.code, land.spec, land.safe_step = self.code, self.spec, self.safe_step
        land.l1, land.region, land.usual_steps = self.l1, self.region, self.usual_steps
        land.general_constraints = self.general_constraints
        return land


def load(source: str, data: Mapping[str, Array]) -> dict[str, Any]:
    """Run the source, with `data` among its names, and return all that it defines."""
    names: dict[str, Any] = {"__name__": "own_function"}
    if data:
        names["data"] = {name: column.copy() for name, column in data.items()}
    try:
        exec(compile(checked_code(source), FILE_NAME, "exec", dont_inherit=True), names)
    except SyntaxError as error:
        raise FunctionError(f"{type(error).__name__}: {error.msg}", error.lineno) from error
    except (Exception, SystemExit) as error:
        raise as_function_error(error, FILE_NAME) from error
    if not callable(names.get("f")):
        raise FunctionError("The code must define the function to minimize as f: def f(x): …")
    return names


def rows_of(names: Mapping[str, Any]) -> int:
    """Return the value of `rows` that the code defines, or 0 if its f takes no rows."""
    if "rows" not in required_arguments(names["f"]):
        return 0
    if "rows" not in names:
        raise FunctionError("f takes rows, so the code must say how many there are: rows = 500.")
    return checked_rows(names["rows"])


def constants_of(f: Callable[..., Any]) -> dict[str, float]:
    """Return those keyword defaults of f that are numbers."""
    defaults = {name: p.default for name, p in inspect.signature(f).parameters.items()}
    return {n: v for n, v in defaults.items() if type(v) in (int, float) and math.isfinite(v)}


def with_constants(names: Mapping[str, Any], constants: Mapping[str, float]) -> dict[str, Any]:
    """Return f, and grad and hess if they are defined, each with the constants that it takes."""
    if unknown := constants.keys() - constants_of(names["f"]).keys():
        raise FunctionError(f"f has no keyword {shown(min(unknown))} with a number as its default.")
    functions = {}
    for role in filter(lambda name: callable(names.get(name)), ("f", "grad", "hess")):
        own = constants_of(names[role])
        # A default such as n=10 may count something, so it stays an int for as long as it is whole.
        values = {n: type(own[n])(v) if v % 1 == 0 else v for n, v in constants.items() if n in own}
        functions[role] = functools.partial(names[role], **values)
    return functions


def columns_of(data: Any, names: object = None) -> dict[str, Array]:
    """Check a mapping of columns, or a list of columns with their names. A gap is NaN."""
    if data is None:
        return {}
    labels = listing("The columns", list(data.keys()) if names is None else names, _MOST_COLUMNS)
    try:
        rows = np.array([data[name] for name in labels] if names is None else data, dtype=float)
    except (TypeError, ValueError):
        rows = np.empty(0)
    is_table = rows.ndim == 2 and len(rows) == len(labels) and rows.shape[1] <= _MOST_ROWS
    if not (is_table and all(isinstance(name, str) for name in labels)):
        raise InputError(
            f"data must be named columns of up to {_MOST_ROWS:,} numbers, equally long."
        )
    return dict(zip(labels, rows, strict=True))
