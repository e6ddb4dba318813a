"""Calling a visitor's function, and telling them what went wrong in it."""

import copy
import functools
import inspect
import math
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from thalweg.basics.arrays import Array, Counts
from thalweg.basics.inputs import InputError, shown, whole_number
from thalweg.engine.code_errors import CodeError, advice_on, error_text, line_in
from thalweg.functions.layout import Layout

_DOMAIN_ERRORS = ("math domain error", "expected a ")
"""How the ValueError of math.log(-1) begins, in older and in newer Pythons."""


def required_arguments(f: Callable[..., Any]) -> list[str]:
    """List the parameters of f that can be passed by position and have no default."""
    try:
        parameters = inspect.signature(f).parameters.values()
    except (TypeError, ValueError):  # Some built-in functions have no signature.
        return []
    by_position = (p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD))
    return [p.name for p in by_position if p.default is p.empty]


def checked_rows(rows: object) -> int:
    """Check a function's number of rows, which is 0 if it has none."""
    return whole_number("The number of rows", rows, 0, 10**7)


def _rows_parameter(name: str, f: Callable[..., Any]) -> str:
    """Name the parameter that takes the rows: the one so named, or else the last required one."""
    required = required_arguments(f)
    if required and "rows" in inspect.signature(f).parameters:
        return "rows"
    if len(required) < 2:
        raise InputError(f"With rows, {name} must take them too, as in def {name}(w, rows).")
    return required[-1]


def position_arguments(f: Callable[..., Any], rows: int) -> list[str]:
    """List the parameters of f that take the position: with `rows`, all but the one for those."""
    taken = _rows_parameter("f", f) if rows else None
    return [name for name in required_arguments(f) if name != taken]


class FunctionError(CodeError):
    """Something went wrong in a visitor's function, as opposed to their method."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem, line)
        self.in_function = True


class OutsideDomainError(FunctionError):
    """The function raised where NumPy would have given NaN or infinity."""


def as_function_error(error: BaseException, file: str) -> FunctionError:
    """Convert an exception to a FunctionError with its innermost line in the visitor's file."""
    is_outside = isinstance(error, ArithmeticError | np.linalg.LinAlgError) or (
        isinstance(error, ValueError) and str(error).startswith(_DOMAIN_ERRORS)
    )
    # The advice on arrays' shapes is for a method, which handles positions and gradients.
    advice = "" if isinstance(error, ValueError) else advice_on(error)
    problem = f"{advice} ({error_text(error).strip()})" if advice else error_text(error)
    return (OutsideDomainError if is_outside else FunctionError)(problem, line_in(file, error))


class Caller:
    """A visitor's function, adapted to take a flat vector."""

    before_call: Callable[[], object] = staticmethod(lambda: None)
    """The page's sandbox sets this, so that its watchdog times each call by itself."""

    def __init__(
        self, name: str, function: Callable[..., Any], layout: Layout, rows: int = 0
    ) -> None:
        """If `rows` is not 0, each call also passes the indices of all rows."""
        if not callable(function):
            raise InputError(f"{name} must be a function, not {shown(function)}.")
        self.name, self._function, self._layout = name, function, layout
        self._rows = {_rows_parameter(name, function): np.arange(rows)} if rows else {}

    def on(self, rows: Counts) -> Self:
        """Return a copy that passes only these rows to the function."""
        other = copy.copy(self)
        other._rows = dict.fromkeys(self._rows, rows)
        return other

    def unguarded(self, p: Any) -> Any:
        """Call the function without copying p or catching errors, so that autograd can trace it."""
        Caller.before_call()
        given = self._layout.unflatten(p)
        parts = given if self._layout.kind == "arguments" else [given]
        return self._function(*parts, **{name: rows.copy() for name, rows in self._rows.items()})

    def __call__(self, p: Array) -> Any:
        """Call it on a copy of p, which it may change. An exception names the visitor's line."""
        try:
            return self.unguarded(p.copy())
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise as_function_error(error, self._file) from error

    @property
    def _file(self) -> str:
        function: Any = self._function
        while isinstance(function, functools.partial):
            function = function.func
        return str(getattr(getattr(inspect.unwrap(function), "__code__", None), "co_filename", ""))

    def value(self, p: Array) -> float:
        """Return the function's one number, or NaN outside its domain."""
        try:
            result = self(p)
        except OutsideDomainError:
            return math.nan
        return float(result) if isinstance(result, float) else self._number(result)

    def _number(self, result: object) -> float:
        try:
            array = np.asarray(result)
        except (ValueError, TypeError, RuntimeError):
            array = np.asarray(None)
        if array.size == 1 and array.dtype.kind in "fiubc":
            # A negative float to a fractional power is complex in Python, and NaN in NumPy.
            number = array.item()
            return math.nan if number.imag else float(number.real)
        problem = f"{self.name} must return one number, not {shown(result)}."
        if result is None:
            problem = f"{self.name} returns nothing. End it with return and the value."
        elif isinstance(result, tuple) and len(result) == 2 and not np.ndim(result[0]):
            problem += " If the second is the gradient, give that as a function of its own, grad."
        elif array.ndim:
            problem = (
                f"{self.name} must return one number, not an array of shape {array.shape}. If "
                "these are residuals r, return np.sum(r**2)."
            )
        raise FunctionError(problem)
