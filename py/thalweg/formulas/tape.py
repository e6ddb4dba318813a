"""Evaluates terms of a graph, at one point or on arrays of points."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.tracer import Symbol, Symbols, Tracer
from thalweg.formulas.graph import Term
from thalweg.formulas.primitives import PRIMITIVES

_NUMBERS_AT_ONCE = 2_000_000
_CALLS_BEFORE_TRACING = 200
"""After this many calls a tape is compiled to Python: interpreting it has then cost as much."""


def _product_with_absorbing_zero(u: Any, v: Any) -> Any:
    return np.where((u == 0) | (v == 0), 0.0, u * v)


def _has_nan(values: Any) -> bool:
    return math.isnan(np.vdot(values, values))  # Quicker than np.isnan, which fills an array.


class Tape:
    """The operations that compute some terms, in order. A failure gives NaN or infinity."""

    def __init__(self, outputs: list[Term], domain: Term | None = None) -> None:
        """The outputs are NaN wherever `domain` is: log x has no derivative at −1, unlike 1/x."""
        self._count, self._guarded = len(outputs), domain is not None
        self._registers, steps, self._outputs = _allocate([*outputs, *filter(None, [domain])])
        self._on_floats: list[Any] = [(PRIMITIVES[op].on_floats, *rest) for op, *rest in steps]
        self._on_arrays = [(PRIMITIVES[op].on_arrays, *rest) for op, *rest in steps]
        self._with_absorbing_zero = [
            (_product_with_absorbing_zero if op == "chain" else PRIMITIVES[op].on_arrays, *rest)
            for op, *rest in steps
        ]
        self._has_chains = any(op == "chain" for op, *_ in steps)
        self._calls = 0
        self._compiled: Callable[..., list[float]] | None = None

    def __len__(self) -> int:
        return len(self._on_floats)

    def __call__(self, p: Array) -> Any:
        """Compute the outputs: a list of floats at one point, or an array with a row for each."""
        if type(p) is Symbols:
            results = self._traced(p.item(0).tracer, p.tolist())
            p.item(0).tracer.refuse_nan(results)
            return results[: self._count]
        p = np.asarray(p, float)
        if p.size == len(p):
            try:
                results = self._at_point(p.ravel().tolist() if p.ndim > 1 else p.tolist())
                if not math.isnan(sum(results)):
                    results = results[: self._count]
                    return results if p.ndim == 1 else np.reshape(results, (-1, *p.shape[1:]))
            except (ArithmeticError, ValueError):
                pass
        found = self._flat(p.reshape(len(p), -1)).reshape(self._count, *p.shape[1:])
        return found if p.ndim > 1 else found.tolist()

    def _at_point(self, variables: list[float]) -> list[float]:
        self._calls += 1
        if self._calls < _CALLS_BEFORE_TRACING:
            return self._run(self._on_floats, variables)
        if self._compiled is None:
            inputs = (tracer := Tracer()).inputs("x", len(variables))
            lines, outputs = tracer.lines(self._traced(tracer, inputs))
            body = [*lines, f"return [{', '.join(outputs)}]"]
            self._compiled = tracer.function([symbol.name for symbol in inputs], body)
        return self._compiled(*variables)

    def _traced(self, tracer: Tracer, variables: list[Symbol]) -> list[Any]:
        square = PRIMITIVES["square"].on_floats  # Traced as a product, to save a call.
        steps = [
            (function if function is square else partial(tracer.call, function), *rest)
            for function, *rest in self._on_floats
        ]
        return self._run(steps, variables)

    @np.errstate(all="ignore")
    def on(self, variables: list[Any]) -> list[Any]:
        """Compute the outputs from arrays that broadcast. Each has only the axes that it needs."""
        found = self._run(self._on_arrays, variables)
        if self._has_chains and any(map(_has_nan, found)):
            found = self._run(self._with_absorbing_zero, variables)
        return found[: self._count]

    def _run(self, steps: list[Any], variables: list[Any]) -> list[Any]:
        r = variables + self._registers
        for function, out, a, b in steps:
            r[out] = function(r[a]) if b < 0 else function(r[a], r[b])
        return [r[out] for out in self._outputs]

    def _flat(self, p: Array) -> Array:
        with np.errstate(all="ignore"):
            found = self._in_batches(self._on_arrays, p)
            undefined = np.isnan(found[-1]) if self._guarded else False
            if self._has_chains and np.isnan(found).any():
                again = np.isnan(found).any(axis=0) & ~np.asarray(undefined)
                again &= ~np.isnan(p).any(axis=0)
                found[:, again] = self._in_batches(self._with_absorbing_zero, p[:, again])
        if self._guarded:
            found[:, undefined] = np.nan
        return found[: self._count]

    def _in_batches(self, steps: list[Any], p: Array) -> Array:
        """Bound the memory that a long formula takes on a large picture."""
        found = np.empty((len(self._outputs), p.shape[1]))
        batch = _NUMBERS_AT_ONCE // (len(self._registers) + len(p))
        for first in range(0, p.shape[1], batch):
            part = slice(first, first + batch)
            for row, result in zip(found, self._run(steps, list(p[:, part])), strict=True):
                row[part] = result
        return found


def _allocate(
    outputs: list[Term],
) -> tuple[list[float], list[tuple[str, int, int, int]], list[int]]:
    """Assign each entry a register after the variables', reusing any that is no longer read.

    Return the registers' initial values, the steps and the outputs' registers. A step is an
    operation, its result's register and its arguments' registers, with −1 for no second argument.
    """
    graph = outputs[0].graph
    n = len(graph.variables)
    order = [index for index in graph.needed(outputs) if index >= n]
    last_read = {arg: index for index in order for arg in graph.entries[index].args}
    last_read.update({term.index: -1 for term in outputs})
    registers: list[float] = []
    place, steps = {index: index for index in range(n)}, []
    free: list[int] = []
    for index in order:
        op, args, value = graph.entries[index]
        free += [place[a] for a in {*args} if last_read[a] == index and graph.entries[a].args]
        if args and free:
            place[index] = free.pop()
        else:
            place[index] = len(registers) + n
            registers.append(value or 0.0)
        if args:
            steps.append((op, place[index], place[args[0]], place[args[1]] if args[1:] else -1))
    return registers, steps, [place[term.index] for term in outputs]
