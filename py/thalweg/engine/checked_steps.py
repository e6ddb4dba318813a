"""Steps of a visitor's method, with checks: it may be wrong, or work for one ball only."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from weakref import WeakSet

import numpy as np

from thalweg.basics.arrays import Array, Mask
from thalweg.basics.function import Function
from thalweg.basics.inputs import shown
from thalweg.engine.code_errors import CodeError, as_code_error, error_text
from thalweg.engine.oracle import Oracle
from thalweg.optimizers.protocol import Optimizer, WholeNumber, controls_of, is_projected, retuned
from thalweg.optimizers.traits import traits_of

_SINGLE_STEPS_PER_BLOCK = 1500
_one_at_a_time: WeakSet[type] = WeakSet()


def is_built_in(optimizer: object) -> bool:
    """Tell whether a method is Thalweg's own, and so needs no checks."""
    return type(optimizer).__module__.startswith("thalweg.")


def goes_singly(optimizer: object) -> bool:
    """Tell whether a method moves one ball at a time, or has been seen to fail on an array."""
    is_declared = traits_of(optimizer).is_loop or not is_projected(optimizer)
    return is_declared or type(optimizer) in _one_at_a_time


class _CountedLandscape(Function):
    """The `land` that a visitor's `step` gets: the oracle, and the landscape's plain attributes.

    The landscape's own methods are hidden, as calls to them would not be counted.
    """

    def __init__(self, oracle: Oracle) -> None:
        vars(self).update(
            _land=oracle.land,
            shapes=oracle.shapes,
            l1=oracle.l1,
            rows=oracle.rows,
            epoch=oracle.epoch,
            projected=oracle.projected,
            prox=oracle.prox,
            corner=oracle.corner,
            f=oracle.f,
            grad=oracle.grad,
            full_grad=oracle.full_grad,
            batch_grad=oracle.batch_grad,
            hess=oracle.hess,
            linearized=oracle.linearized,
        )

    constraints = cached_property(lambda self: self._land.constraints)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or callable(fact := getattr(self._land, name, callable)):
            raise AttributeError(f"land has no {name}. It has f(p), grad(p) and hess(p).")
        return fact


def checked_step(
    optimizer: Optimizer, oracle: Oracle, p: Array, state: Any, k: int, *, is_copy: bool = True
) -> tuple[Array, Any]:
    """Take a step on copies of p and the state, so that `p -= …` is harmless. Check the result.

    `is_copy` says that the optimizer is a copy too, as in a sweep or under a schedule. A `step`
    that assigns to self is then an error, as the value would be lost.
    """
    if traits_of(optimizer).is_loop:
        return state.advance(oracle, p), state
    before = dict(getattr(optimizer, "__dict__", {})) if is_copy else {}
    result = optimizer.step(_CountedLandscape(oracle), p.copy(), _mapped(_copied, state), k)
    for name in (name for name, value in before.items() if getattr(optimizer, name) is not value):
        problem = f"step changes self.{name}, which a sweep or a change of settings would lose."
        raise CodeError(f"{problem} Return it in the state.", _last_line(optimizer.step))
    if not (isinstance(result, tuple) and len(result) == 2) or np.isscalar(result[0]):
        problem = f"step must return the new position and the state, not {shown(result)}."
        raise CodeError(problem, _last_line(optimizer.step))
    try:
        moved = np.asarray(result[0])
    except ValueError:  # ragged
        moved = np.empty(0)
    if moved.shape != p.shape or moved.dtype.kind not in "fiu":
        problem = f"The new position must be real numbers of p's shape {p.shape}"
        raise CodeError(f"{problem}, not {shown(result[0])}.", _last_line(optimizer.step))
    return moved.astype(float), result[1]


def _last_line(function: Callable[..., Any]) -> int | None:
    code = getattr(function, "__code__", None)
    return code and max(line or 0 for _, _, line in code.co_lines())


def _copied(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) else value


def _mapped(change: Callable[[Any], Any], state: Any) -> Any:
    return state._make(map(change, state)) if hasattr(state, "_make") else state


class CheckedEnsemble:
    """The states of many balls under a visitor's method.

    They move as one array while that agrees with moving them singly, which is tested on another
    ball at every step. From the first disagreement or error on, they move one at a time.
    """

    def __init__(self, optimizer: Optimizer, p: Array, *, shared_draws: bool) -> None:
        """Without `shared_draws` no step can be tested singly, so call `works_on_arrays` first."""
        self._shared_draws = shared_draws
        self._count: int = p.shape[1]
        self._together: Any = None
        self._apart: list[Any] | None = None
        self._tuned: tuple[Optimizer | None, list[Optimizer]] = None, []
        if goes_singly(optimizer) or not self._begins_together(optimizer, p):
            _one_at_a_time.add(type(optimizer))
            self._apart = [m.init(p[:, i].copy()) for i, m in enumerate(self._each(optimizer))]

    @property
    def states(self) -> list[Any]:
        """Each ball's state, if they move one at a time."""
        return self._apart or []

    def limit(self, wanted: int) -> int:
        """Return how many of the wanted steps a block may have, so that it stays brief."""
        singly = max(1, _SINGLE_STEPS_PER_BLOCK // self._count)
        return wanted if self._apart is None else min(wanted, singly)

    def step(self, optimizer: Optimizer, oracles: list[Oracle], p: Array, k: int) -> Array:
        """Move every ball. `oracles` has one entry for all, or one for each ball."""
        if self._apart is None:
            if (moved := self._step_together(optimizer, oracles[0], p, k)) is not None:
                return moved
            _one_at_a_time.add(type(optimizer))
            self._apart = [self._state_of(self._together, i) for i in range(self._count)]
        moved = np.full(p.shape, np.nan)
        methods, states = self._each(optimizer), self._apart
        for i in np.flatnonzero(np.isfinite(p).all(axis=0)).tolist():
            try:
                oracle = oracles[i % len(oracles)]
                moved[:, i], states[i] = checked_step(methods[i], oracle, p[:, i], states[i], k)
            except CodeError:
                raise
            except (ArithmeticError, ValueError):
                continue  # math.sqrt(-1) raises where NumPy gives NaN: this ball is undefined.
        return moved

    def amend(self, change: Callable[..., Any], *positions: Array) -> None:
        """Replace the states by `change(state, *positions)`."""
        if self._apart is None:
            self._together = change(self._together, *positions)
        else:
            self._apart = [
                change(state, *(p[:, i] for p in positions)) for i, state in enumerate(self._apart)
            ]

    def keep(self, wanted: Mask) -> None:
        """Drop the balls that are not wanted."""
        if self._apart is None:
            self._together = _mapped(lambda values: self._of(values, wanted), self._together)
        else:
            self._apart = [s for s, stays in zip(self._apart, wanted, strict=True) if stays]
        self._count = int(wanted.sum())

    def _begins_together(self, optimizer: Optimizer, p: Array) -> bool:
        last = self._count - 1
        alone = self._method_of(optimizer, last).init(p[:, last].copy())
        try:
            self._together = optimizer.init(p.copy())
            return _same_state(self._state_of(self._together, last), alone)
        except Exception:  # noqa: BLE001 - a real error recurs when stepping singly
            return False

    def _step_together(
        self, optimizer: Optimizer, oracle: Oracle, p: Array, k: int
    ) -> Array | None:
        """Step all balls as one array. Return None if that fails, or differs for the test ball."""
        i = k * 7919 % self._count
        try:
            moved, state = checked_step(optimizer, oracle, p, self._together, k)
            before, after = self._state_of(self._together, i), self._state_of(state, i)
            # A ball that is far gone overflows sooner on Python's floats than in an array.
            if self._shared_draws and np.abs(p[:, i]).max() < 1e30:
                alone = checked_step(self._method_of(optimizer, i), oracle, p[:, i], before, k)
                if not (_close(moved[:, i], alone[0], p[:, i]) and _same_state(after, alone[1])):
                    return None
        except ImportError:
            raise
        except Exception:  # noqa: BLE001 - a real error recurs when stepping singly
            return None
        self._together = state
        return moved

    def _of(self, values: Any, which: int | Mask) -> Any:
        per_ball = isinstance(values, np.ndarray) and values.shape[-1:] == (self._count,)
        return values[..., which].copy()[()] if per_ball else values

    def _state_of(self, state: Any, i: int) -> Any:
        return _mapped(lambda values: self._of(values, i), state)

    def _method_of(self, optimizer: Optimizer, i: int) -> Optimizer:
        settings = {}
        for name, control in controls_of(type(optimizer)).items():
            if isinstance(values := getattr(optimizer, name), np.ndarray):
                value = float(values[i])
                settings[name] = round(value) if isinstance(control, WholeNumber) else value
        return retuned(optimizer, settings)

    def _each(self, optimizer: Optimizer) -> list[Optimizer]:
        if self._tuned[0] is not optimizer:
            self._tuned = optimizer, [self._method_of(optimizer, i) for i in range(self._count)]
        return self._tuned[1]


def _same_state(a: Any, b: Any) -> bool:
    if a is None or not hasattr(a, "_make"):
        return a is None and b is None
    return all(x is y or _close(x, y, 0.0) for x, y in zip(a, b, strict=True))


def _close(a: Any, b: Any, before: Any) -> bool:
    """Whether two results differ by rounding at most."""
    if isinstance(a, list | tuple) or np.shape(a) != np.shape(b):
        return False
    if np.array_equal(a, b):
        return True
    size = np.abs(before).max() + np.abs(np.nan_to_num(b, posinf=0, neginf=0)).max()
    return bool(np.allclose(a, b, rtol=0, atol=1e-9 * size + 1e-14, equal_nan=True))


def with_step_line(error: BaseException, optimizer: Optimizer) -> BaseException:
    """Turn a TypeError from calling `step` with the wrong signature into a CodeError at its def."""
    code = getattr(optimizer.step, "__code__", None)
    miscalled = isinstance(error, TypeError) and "step()" in str(error) and not as_code_error(error)
    return CodeError(error_text(error), code.co_firstlineno) if miscalled and code else error
