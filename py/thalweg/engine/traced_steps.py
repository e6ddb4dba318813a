"""A built-in rule's own `step`, traced into a loop on floats, for one ball in a few variables."""

import itertools
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.function import Function
from thalweg.basics.tracer import Symbol, Tracer, symbols
from thalweg.engine.oracle import Oracle
from thalweg.engine.scheduler import Scheduler
from thalweg.optimizers.protocol import retuned

MOST_VARIABLES = 12
"""With more variables than about this, NumPy's arrays are faster."""


class _Gradient(Function):
    """A landscape's gradient, traced too if it can be, and otherwise called at each step."""

    def __init__(self, land: Function, tracer: Tracer, *, inline: bool) -> None:
        self._land, self._tracer, self._inline = land, tracer, inline

    def grad(self, p: Array) -> Any:
        if self._inline:
            return symbols(map(self._tracer.symbol, self._land.grad(p)))
        return self._tracer.call_on_vector(self._land.grad, p)

    def f(self, p: Array) -> Any:
        raise TypeError("A method that asks for more than the gradient branches on the answer.")

    hess = linearized = f

    def prox(self, p: Array, lr: Any) -> Array:
        raise TypeError("Shrinking branches on the position.")


class TracedSteps:
    """A compiled loop that takes the same steps as `Stepper`, bit for bit."""

    def __init__(
        self, scheduler: Scheduler, oracle: Oracle, n: int, state: Any, *, inline: bool
    ) -> None:
        """Trace the settings after the last change. Raises TypeError if that cannot be done."""
        tracer, self._schedule = Tracer(), scheduler.schedule
        self._optimizer = optimizer = scheduler.as_set(scheduler.changed_at + 1)
        if self._schedule:
            optimizer = retuned(optimizer, {"lr": Symbol(tracer, "lr")})
        if any(getattr(field, "shape", None) != (n,) for field in state):
            raise TypeError("Only a state of vectors is traced.")

        before, draw = tracer.inputs("x", n * (1 + len(state))), tracer.inputs("e", n)
        p, *fields = (symbols(before[first : first + n]) for first in range(0, len(before), n))
        symbolic = oracle.for_tracing(_Gradient(oracle.land, tracer, inline=inline), symbols(draw))
        p, after = optimizer.step(symbolic, p, state._make(fields), Symbol(tracer, "k"))  # type: ignore[arg-type]
        self._gradients = symbolic.gradients - oracle.gradients
        lines, outputs = tracer.lines(itertools.chain(p, *after))

        names = [symbol.name for symbol in before]
        each = ["k", *["lr"] * bool(self._schedule), *(e.name for e in draw if oracle.noisy)]
        body = [
            "path = []",
            f"for {', '.join(each)} in {'zip(*columns)' if each[1:] else 'columns[0]'}:",
            *(f" {line}" for line in lines),
            f" {', '.join(names)} = {', '.join(outputs)}",
            *(f" path.append({name})" for name in names[:n]),
            f"return path, [{', '.join(names[n:])}]",
        ]
        self._loop: Callable[..., Any] = tracer.function(["columns", *names], body)

    @classmethod
    def of(cls, scheduler: Scheduler, oracle: Oracle, n: int, state: Any) -> Self | None:
        """Trace the step with the gradient inlined, or else calling it. None if neither works.

        A visitor's landscape may have side effects, so its gradient is never inlined.
        """
        is_ours = type(oracle.land).__module__.startswith("thalweg.")
        for inline in (True, False) if is_ours else (False,):
            try:
                return cls(scheduler, oracle, n, state, inline=inline)
            except TypeError:
                continue
        return None

    def advance(
        self, oracle: Oracle, p: Array, state: Any, k: int, count: int
    ) -> tuple[Array, Any] | None:
        """Take `count` steps after step k, and return the positions and the last state.

        Return None, with nothing changed, if Python's floats raise where NumPy gives inf or NaN.
        """
        steps = range(k + 1, k + count + 1)
        columns: list[Any] = [steps]
        if self._schedule:
            lr = vars(self._optimizer)["lr"]
            columns.append([lr * self._schedule.factor(step) for step in steps])
        columns += oracle.coming_draws(count).T.tolist()
        try:
            path, fields = self._loop(columns, *np.concatenate([p, *state]).tolist())
        except (ArithmeticError, ValueError):
            return None
        oracle.skip(count)
        oracle.gradients += count * self._gradients
        block = np.fromiter(path, float, len(path)).reshape(count, -1)
        return block, state._make(np.reshape(fields, (-1, p.size)))
