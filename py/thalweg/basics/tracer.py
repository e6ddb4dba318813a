"""Arithmetic written out as straight-line Python on floats, by running it once on symbols.

A NumPy call on two numbers costs twenty times its arithmetic. Nothing is simplified or reordered,
so the code gives the same bits, or raises where NumPy would give infinity or NaN.
"""

import functools
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

import numpy as np

_LONGEST_INLINED = 200
_INFIX: dict[Callable[..., Any], str] = {
    operator.add: "({} + {})",
    operator.sub: "({} - {})",
    operator.mul: "({} * {})",
    operator.truediv: "({} / {})",
    operator.pow: "({} ** {})",
    operator.neg: "(-{})",
}


def _sign(u: float) -> float:
    """Return `np.sign` of a float. It gives +0 for −0, which a compiled formula's sign does not."""
    return 1.0 if u > 0 else -1.0 if u < 0 else u + 0.0


_ON_FLOATS: dict[np.ufunc, Callable[..., Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.negative: operator.neg,
    np.sqrt: math.sqrt,
    np.sign: _sign,
}
"""The ufuncs that can be traced: only those that NumPy and Python round alike."""


def _forward(function: Callable[..., Any]) -> Callable[["Symbol", Any], Any]:
    return lambda self, other: self.tracer.call(function, self, other)


def _reflected(function: Callable[..., Any]) -> Callable[["Symbol", Any], Any]:
    return lambda self, other: self.tracer.call(function, other, self)


class Symbol:
    """A float that is not known yet. Whatever needs its value raises TypeError."""

    def __init__(self, tracer: "Tracer", name: str) -> None:
        self.tracer, self.name = tracer, name

    __add__, __radd__ = _forward(operator.add), _reflected(operator.add)
    __sub__, __rsub__ = _forward(operator.sub), _reflected(operator.sub)
    __mul__, __rmul__ = _forward(operator.mul), _reflected(operator.mul)
    __truediv__, __rtruediv__ = _forward(operator.truediv), _reflected(operator.truediv)
    __rpow__ = _reflected(operator.pow)

    def __neg__(self) -> Any:
        return self.tracer.call(operator.neg, self)

    def __bool__(self, *_: object) -> NoReturn:
        raise TypeError("A branch on a value cannot be traced.")

    __eq__ = __ne__ = __bool__
    __hash__ = object.__hash__


class Symbols(np.ndarray[Any, Any]):
    """A vector of symbols, on which NumPy's arithmetic is traced entry by entry."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **named: Any) -> Any:
        if method != "__call__" or named or ufunc not in _ON_FLOATS:
            return NotImplemented
        call = functools.partial(self.item(0).tracer.call, _ON_FLOATS[ufunc])
        columns = [arg.tolist() if np.ndim(arg) else [arg] * len(self) for arg in args]
        return symbols(map(call, *columns))


def symbols(entries: Iterable[Any]) -> Any:
    """Gather symbols into a vector."""
    return np.fromiter(entries, object).view(Symbols)


class Tracer:
    """Records operations on symbols, and writes them out as a Python function.

    Constants become arguments of that function, so traces that differ only in their constants share
    one compiled function.
    """

    def __init__(self) -> None:
        self._operations: list[tuple[str, str, list[str]]] = []
        self._constants: list[object] = []
        self._guards: list[str] = []

    def inputs(self, prefix: str, count: int) -> list[Symbol]:
        """Make the symbols prefix0, prefix1 and so on."""
        return [Symbol(self, f"{prefix}{i}") for i in range(count)]

    def symbol(self, value: Any) -> Symbol:
        """Return a value as a symbol, registering it as a constant if it is not one already."""
        return Symbol(self, self._name(value))

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Record a call of a function of floats, and return the symbol for its result."""
        if any(isinstance(arg, np.ndarray) for arg in args):
            return NotImplemented  # Python then tries the array's operator, entry by entry.
        form = _INFIX.get(function) or f"{self._name(function)}({', '.join(['{}'] * len(args))})"
        return self._recorded(form, *args)

    def call_on_vector(self, function: Callable[[Any], Any], p: Any) -> Any:
        """Record a call of a function from vectors to vectors, without tracing inside it."""
        vector = self._recorded(f"{self._name(np.array)}(({'{}, ' * len(p)}))", *p)
        found = self._recorded(f"{self._name(function)}({{}}).tolist()", vector)
        return symbols(self._recorded(f"{{}}[{i}]", found) for i in range(len(p)))

    def refuse_nan(self, values: Sequence[Any]) -> None:
        """Have the code raise if the sum of some values is NaN."""
        total = functools.reduce(functools.partial(self.call, operator.add), values)
        self._guards.append(self._name(total))

    def _recorded(self, form: str, *args: Any) -> Symbol:
        result = Symbol(self, f"t{len(self._operations)}")
        self._operations.append((result.name, form, list(map(self._name, args))))
        return result

    def _name(self, value: Any) -> str:
        if isinstance(value, Symbol):
            return value.name
        self._constants.append(value if callable(value) else float(value))
        return f"c{len(self._constants) - 1}"

    def lines(self, outputs: Iterable[Any]) -> tuple[list[str], list[str]]:
        """Give the statements, and an expression for each output. What is used once is inlined."""
        wanted = list(map(self._name, outputs))
        uses = Counter([*wanted, *self._guards * 2, *(a for *_, x in self._operations for a in x)])
        lines, inlined = [], dict[str, str]()
        for name, form, args in self._operations:
            code = form.format(*(inlined.get(arg, arg) for arg in args))
            if uses[name] == 1 and len(code) < _LONGEST_INLINED:
                inlined[name] = code
            else:
                lines.append(f"{name} = {code}")
        lines += [f"if {name} != {name}: raise FloatingPointError" for name in self._guards]
        return lines, [inlined.get(name, name) for name in wanted]

    def function(self, parameters: Sequence[str], body: Sequence[str]) -> Callable[..., Any]:
        """Compile a function from parameter names and body lines, with the constants bound.

        The source holds only text from this module and its caller, never a visitor's.
        """
        constants = [f"c{i}" for i in range(len(self._constants))]
        source = "\n ".join([f"def traced({', '.join([*constants, *parameters])}):", *body])
        return functools.partial(_compiled(source), *self._constants)


@functools.lru_cache(maxsize=32)
def _compiled(source: str) -> Callable[..., Any]:
    names: dict[str, Any] = {}
    exec(compile(source, "<traced>", "exec"), names)
    function: Callable[..., Any] = names["traced"]
    return function
