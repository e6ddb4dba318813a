"""The landscape of a Python function."""

import functools
import math
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

import numpy as np

from thalweg.basics.arrays import Array, Counts, Point, Real, difference_steps
from thalweg.basics.controls import power_of_ten_below, two_digits
from thalweg.basics.differences import shorten_until_linear
from thalweg.basics.inputs import NOT_NEGATIVE, InputError
from thalweg.basics.words import figure, figure_apart, figures
from thalweg.functions.calling import Caller, FunctionError, OutsideDomainError
from thalweg.functions.derivatives import central_differences, mismatch, traced_gradient
from thalweg.functions.layout import FIXING_DATA, Layout
from thalweg.problems.base import (
    MOST_FOR_MATRICES,
    MOST_IN_A_PATH,
    STEPS_UNDER_GENERAL_CONSTRAINTS,
    USUAL_STEPS,
    Landscape,
)
from thalweg.problems.known import Known

GIVEN, AUTOGRAD, DIFFERENCES = "your own gradient", "autograd", "central differences"
_MOST_SECONDS_BY_DIFFERENCES = 2
_MOST_WITH_GIVEN_HESSIAN = 1000
_REMEMBERED_NUMBERS, _MOST_REMEMBERED = 1_000_000, 50_000
_BLOCK_SECONDS = 0.05
_TIMED_SECONDS, _MOST_TIMED = 0.0015, 30
_WORK_A_SECOND = 1e8
"""About how many rows times variables a fit evaluates in a second."""


def _timed(call: Callable[[], Any]) -> tuple[Any, float]:
    """Return a call's result and about its time. A browser's clock may tick only every 1 ms."""
    begun, result, calls = time.perf_counter(), call(), 1
    while (seconds := time.perf_counter() - begun) < _TIMED_SECONDS and calls < _MOST_TIMED:
        call()
        calls += 1
    return result, max(seconds / calls, 1e-6)


class FunctionLandscape(Landscape):
    """The part of a function's landscape that needs no code to run: names, start and map."""

    title, vectorized = "Your own function", False

    def __init__(self, layout: Layout, start: object) -> None:
        self.layout, self.names, self.shapes = layout, layout.names, layout.shapes
        self.start = super().position("The start", start)
        self.half_width = two_digits(max(2.5, 2 * max(map(abs, self.start))))
        self.most_steps = MOST_IN_A_PATH // len(self.names)
        self.most_steps = min(self.most_steps, Landscape.most_steps)
        self.usual_steps = min(USUAL_STEPS, self.most_steps)

    def with_l1_and_constraints(self, l1: object, subject_to: object) -> Self:
        """Add an L1 penalty and constraints. Call this before `known` is first used."""
        weights = np.array(self.position("l1", l1))
        NOT_NEGATIVE.check("l1", float(weights.min()))
        self.l1 = weights if weights.any() else None
        if subject_to is None:
            return self
        from thalweg.constraints.reading import constraints_of, region_of
        from thalweg.constraints.region import Region

        names, l1 = self.names, self.l1
        found = (
            constraints_of(subject_to, names) if l1 is None else region_of(subject_to, names, l1)
        )
        if found is None or isinstance(found, Region):
            self.region = found
        else:
            self.general_constraints, self.usual_steps = found, STEPS_UNDER_GENERAL_CONSTRAINTS
        return self

    @cached_property
    def known(self) -> Known:
        if self.general_constraints:
            from thalweg.problems.constrained import KnownUnderConstraints

            return KnownUnderConstraints(self)
        return _FunctionKnown(self)

    def position(self, name: str, value: object) -> Point:
        """Check a position, which may be flat or have the shape of the start."""
        is_by_name = isinstance(value, dict) and set(value) != set(self.layout.keys)
        if not (is_by_name or np.isscalar(value)):
            value = self.layout.flatten(name, value)
        return super().position(name, value)

    def flatten(self, name: str, value: Any) -> Array:
        return self.layout.flatten(name, value)

    def unflatten(self, p: object) -> Any:
        """Arrange a position in the shape of the start."""
        return self.layout.unflatten(np.array(self.position("p", p)))


class PythonFunction(FunctionLandscape):
    """A Python function as a landscape. It is evaluated at one position at a time."""

    def __init__(
        self,
        f: Callable[..., Any],
        layout: Layout,
        start: Point,
        grad: Callable[..., Any] | None = None,
        hess: Callable[..., Any] | None = None,
        rows: int = 0,
    ) -> None:
        super().__init__(layout, start)
        self.rows, self._f = rows, Caller("f", f, layout, rows)
        self._grad = None if grad is None else Caller("grad", grad, layout, rows)
        self._hess = None if hess is None else Caller("hess", hess, layout, rows)
        self._name = getattr(f, "__name__", "f")
        p = np.array(self.start)
        self._sizes = np.where(p != 0, np.minimum(np.abs(p), 1), 1.0)
        # Judging and drawing a run ask again for what its steps have evaluated.
        remember = functools.lru_cache(min(_MOST_REMEMBERED, _REMEMBERED_NUMBERS // p.size))
        self._value_at = remember(self._value)
        self._gradient_at = remember(self._gradient)
        with np.errstate(all="ignore"):
            self.seconds_a_value = self._check_start(p)
            self._check_given_derivatives()
            if rows > 1:
                self._check_mean()
        self._test_value = self._value_at(self._test_point.tobytes())

    def check_unchanged(self) -> None:
        if self.code is not None:  # Source text reads only its own copy of the data.
            return
        key = self._test_point.tobytes()
        now = self._value(key)
        if math.isnan(now) or math.isclose(self._test_value, now, rel_tol=1e-9):
            return
        # A value that cannot be repeated shows noise in f, and no change in its data.
        if all(self._value(key) == now for _ in range(8)):
            raise FunctionError(
                "f no longer gives the values that it gave at first, so data that it reads must "
                "have changed. Make a new landscape of it with function(f, start)."
            )

    def _check_start(self, p: Array) -> float:
        """Refuse an f that fails at the start, or is not repeatable. Return the time of a call."""
        try:
            self._f(p)  # Unlike value(), this reports a domain error too, with its line.
        except FunctionError as error:
            if self.layout.kind == "arguments" and isinstance(error.__cause__, TypeError):
                error.args = (f"{error}\nEach argument got one part of the start. {FIXING_DATA}",)
            raise
        first, seconds = _timed(lambda: self._f.value(p))
        if not math.isfinite(first):
            raise InputError("f has no finite value at the start. Start inside its domain.")
        if not math.isclose(first, second := float(self.f(p)), rel_tol=1e-12):
            raise FunctionError(
                f"f gave {figure_apart(first, second)} and then {figure_apart(second, first)} for "
                "the same position. Draw random numbers once, outside f, and let f change no data."
            )
        return seconds

    @cached_property
    def _test_point(self) -> Array:
        """A point near the start, where zeros and kinks are unlikely to hide a wrong gradient."""
        p = np.array(self.start)
        nudge = np.maximum(np.abs(p), self._sizes) * np.cos(np.arange(1.0, p.size + 1) ** 2)
        tries = (p + share * nudge for share in (0.03, -1e-3, 1e-5))
        return next((q for q in tries if math.isfinite(self.f(q))), p)

    def _check_mean(self) -> None:
        """Refuse an f that sums over its rows: its mini-batch gradients would be too small."""
        p, every = self._test_point, np.arange(self.rows)
        once, twice = self._f.value(p), self._f.on(np.tile(every, 2)).value(p)
        if not math.isclose(once, twice, rel_tol=1e-4, abs_tol=1e-300):
            raise FunctionError(
                f"f must be the mean loss on its rows, but it is {figure_apart(once, twice)} on "
                f"all of them and {figure_apart(twice, once)} on each twice. Use np.mean."
            )

    def _check_given_derivatives(self) -> None:
        p = self._test_point
        if self._grad and (found := mismatch(self._f.value, p, self.grad(p), self._sizes)):
            raise FunctionError(
                f"grad disagrees with f in the entry for {self.names[found.entry]}: at "
                f"{figures(p)} it gives {figure_apart(found.given, found.measured)}, and "
                f"differences of f give {figure_apart(found.measured, found.given)}."
            )
        v = self._sizes * np.sin(np.arange(1.0, p.size + 1) ** 2)
        # Differences of a gradient that is itself made of differences are too rough to judge by.
        if self._hess and self.derivatives != DIFFERENCES:
            found = mismatch(lambda q: float(v @ self.grad(q)), p, v @ self.hess(p), self._sizes)
            if found:
                raise FunctionError(
                    f"hess disagrees with the gradient in the column for {self.names[found.entry]}."
                )

    @cached_property
    @np.errstate(all="ignore")
    def derivatives(self) -> str:  # type: ignore[override]
        """The gradient's source. Autograd is used only if it agrees with differences."""
        if self._grad:
            return GIVEN
        p = self._test_point
        traced = traced_gradient(self._f.unguarded, p)
        if traced is None or mismatch(self._f.value, p, traced, self._sizes):
            return DIFFERENCES
        return AUTOGRAD

    @property
    def values_a_gradient(self) -> int:  # type: ignore[override]
        return 2 * len(self.names) if self.derivatives == DIFFERENCES else 0

    def f(self, p: Array) -> Real:
        value: float = self._value_at(p.tobytes())
        return value if self.l1 is None else value + float(self.penalty(p))

    @np.errstate(all="ignore")
    def _value(self, key: bytes) -> float:
        """Evaluate f. An infinite value becomes NaN (undefined) unless the run has diverged."""
        p = np.frombuffer(key)
        value = self._f.value(p) if math.isfinite(p.sum()) else math.nan
        return math.nan if math.isinf(value) and np.abs(p).max() < 1e30 else value

    def grad(self, p: Array) -> Array:
        gradient: Array = self._gradient_at(p.tobytes())
        return gradient.copy() if self.l1 is None else gradient + self.penalty_grad(p)

    @np.errstate(all="ignore")
    def _gradient(self, key: bytes) -> Array:
        """Evaluate the gradient, which is NaN wherever f is undefined."""
        p = np.frombuffer(key)
        if not math.isfinite(self._value_at(key)):
            return np.full(p.size, np.nan)
        return self._differentiated(p, self._f, self._grad)

    @np.errstate(all="ignore")
    def batch_grad(self, p: Array, rows: Counts) -> Array:
        if p.ndim > 1:
            each = np.broadcast_to(rows, (p.shape[1], rows.shape[-1]))
            return np.array(list(map(self.batch_grad, p.T, each))).T
        if not math.isfinite(p.sum()):
            return np.full(p.size, np.nan)
        g = self._differentiated(p, self._f.on(rows), self._grad and self._grad.on(rows))
        return g + self.penalty_grad(p)

    def _differentiated(self, p: Array, f: Caller, grad: Caller | None) -> Array:
        if grad:
            try:
                return self.layout.flatten("What grad returns", grad(p))
            except OutsideDomainError:
                return np.full(p.size, np.nan)
        # Another branch of the code may be one that autograd cannot trace. At a kink such as that
        # of a norm at 0 it gives NaN.
        traced = traced_gradient(f.unguarded, p) if self.derivatives == AUTOGRAD else None
        if traced is not None and not np.isnan(traced).any():
            return traced
        if (seconds := 2 * p.size * self.seconds_a_value) > _MOST_SECONDS_BY_DIFFERENCES:
            raise InputError(
                f"Autograd cannot trace this f, and differences would take {figure(seconds, 2)} "
                "seconds for each gradient. Give the gradient as a function, grad."
            )
        return central_differences(
            f.value, p, self._step_factors * difference_steps(p, self._sizes)
        )

    @cached_property
    @np.errstate(all="ignore")
    def _step_factors(self) -> Array:
        """For each variable, the factor by which the default difference step must shrink."""
        p = np.array(self.start)
        steps = difference_steps(p, self._sizes)
        alone = (steps * (np.arange(p.size) == i) for i in range(p.size))
        smooth = self.f if self.l1 is None else lambda q: self.f(q) - self.penalty(q)
        return np.asarray([shorten_until_linear(smooth, p, step).max() for step in alone] / steps)

    def difference_step(self, p: Array, v: Array) -> float:
        share = self._step_factors[v != 0].min() if len(self.names) <= MOST_FOR_MATRICES else 1
        return float(share * super().difference_step(p, v))

    @property
    def has_hessian(self) -> bool:
        return len(self.names) <= (_MOST_WITH_GIVEN_HESSIAN if self._hess else MOST_FOR_MATRICES)

    def hess(self, p: Array) -> Array:
        n = p.size
        if not math.isfinite(self.f(p)):
            return np.full((n, n), np.nan)
        if self._hess is None:
            return super().hess(p)
        try:
            matrix = np.array(self._hess(p), dtype=float)
        except OutsideDomainError:
            return np.full((n, n), np.nan)
        if matrix.size != n * n:
            raise FunctionError(
                f"hess must return a {n} × {n} matrix, not the shape {matrix.shape}."
            )
        return matrix.reshape(n, n)

    @cached_property
    def safe_step(self) -> float:
        """The step size from the start's curvature, reduced until one step does not raise f."""
        p, step = np.array(self.start), super().safe_step
        tries = (two_digits(step / 4**k) for k in range(12))
        p = self.projected(p)
        g, value = self.smooth_grad(p), self.f(p)
        return next((lr for lr in tries if self.f(self.prox(p - lr * g, lr)) <= value), step)

    @cached_property
    def seconds_a_gradient(self) -> float:  # type: ignore[override]
        """About how long a gradient takes on this machine, for budgets."""
        if self.values_a_gradient:
            return self.values_a_gradient * self.seconds_a_value
        return _timed(lambda: self._gradient(self._test_point.tobytes()))[1] + self.seconds_a_value

    @property
    def work(self) -> int:
        return int(power_of_ten_below(max(1.0, self.seconds_a_gradient * _WORK_A_SECOND)))

    @property
    def steps_at_once(self) -> int:  # type: ignore[override]
        return max(
            1, min(Landscape.steps_at_once, int(_BLOCK_SECONDS * _WORK_A_SECOND / self.work))
        )

    def __repr__(self) -> str:
        return f"function({self._name}, {figures(np.array(self.start))})"


class _FunctionKnown(Known):
    def default_tolerance(self, stop: str) -> float:
        """Return tighter tolerances than the map's, as users of a function want the digits."""
        if stop == "distance":
            return 1e-6
        if stop == "gradient":
            return 1e-6 * min(1.0, self.typical_slope)
        return super().default_tolerance(stop)
