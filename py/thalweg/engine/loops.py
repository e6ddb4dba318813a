"""A method that is written as a plain loop: a generator that yields each new position.

Its state cannot be copied. So it moves one ball, with fixed settings, and no step is taken twice.
"""

import contextlib
import functools
import inspect
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from thalweg.basics.arrays import Array, Counts
from thalweg.basics.function import Function
from thalweg.basics.inputs import UnsuitedError, shown
from thalweg.basics.words import counted, figures
from thalweg.engine.code_errors import FILE_NAME, CodeError, advice_on, line_in
from thalweg.optimizers.geometry.shapes import Geometry, Step, arrow
from thalweg.optimizers.protocol import Optimizer, settings_of
from thalweg.optimizers.traits import Hint, Traits, Trouble

_NO_YIELD = (
    "without reaching a yield. Yield x after every step, and give any inner loop a way to end."
)
_NEEDS_ROWS = "This loop chooses rows, so it needs data: a fit, a network or a function of rows."
_MOST_EVALUATIONS = 100_000
"""The limit for one step, to which 100 are added for each variable."""
_UNTIMED_TURNS, _MOST_SECONDS = 1000, 2
_MOST_NUMBERS, _LONGEST_NAME = 8, 40


class Watchdog:
    """Raises CodeError if a step never yields. Loaded code calls it in each turn of a `while`."""

    NAME = "__watchdog__"

    def __init__(self) -> None:
        self.turns: int | None = None
        """The turns so far in this step, or None between steps."""
        self._lines, self._deadline = Counter[int](), 0.0

    def __call__(self, line: int) -> None:
        """Count a turn of the `while` on a line."""
        if self.turns is None:
            return
        self.turns += 1
        if self.turns == _UNTIMED_TURNS:
            self._lines, self._deadline = Counter(), time.perf_counter() + _MOST_SECONDS
        elif self.turns > _UNTIMED_TURNS:
            self._lines[line] += 1
            if time.perf_counter() > self._deadline:
                problem = f"This loop has turned for {_MOST_SECONDS} seconds {_NO_YIELD}"
                raise CodeError(problem, self.line)

    @property
    def line(self) -> int | None:
        """The line of the `while` with the fewest turns, so the outermost, if the step is long."""
        is_long = (self.turns or 0) > _UNTIMED_TURNS
        return min(self._lines, key=self._lines.__getitem__) if is_long else None


def _one_arrow(step: Step) -> Geometry:
    whole = step.to - step.p
    if not (np.isfinite(whole).all() and whole.any()):
        return Geometry([], "The loop does not move the ball.")
    sentence = "A loop’s step cannot be split into parts. To see its variables, print them."
    return Geometry([arrow("step", step.p, whole)], sentence, [("the step", figures(whole))])


def _hint(trouble: Trouble) -> Hint | None:
    has_failed = trouble.diagnosis in {"not_moving", "cycle", "bouncing", "left", "too_large"}
    reason = (
        "Only the yielded x is projected. A loop that builds on it needs a parameter project, and "
        "x = project(x - step)."
    )
    return Hint(reason) if has_failed and trouble.state.aims else None


@dataclass(frozen=True)
class Loop(Optimizer):
    """A generator function, whose defaults are the fields. `loop_reading` makes the subclasses."""

    traits = Traits(is_loop=True, hint=_hint, geometry=_one_arrow)
    _function: ClassVar[Callable[..., Any]]
    _signature: ClassVar[inspect.Signature]
    _roles: ClassVar[Mapping[str, str]]
    """Which parameter takes each role, such as "grad", "prox" or "x"."""

    def init(self, p: Array) -> "LoopState":
        return LoopState(self, p)

    def step(self, land: Function, p: Array, state: Any, k: int) -> tuple[Array, Any]:
        return state.advance(land, p), state


class _MisuseError(Exception):
    """A wrong call of a function that the loop was given, whose line is not known yet."""


def _as_number(value: Any) -> float | None:
    is_numpy = isinstance(value, np.ndarray | np.generic) and value.size == 1
    number = value.item() if is_numpy else value
    fits = isinstance(number, float) or (isinstance(number, int) and number.bit_length() < 1024)
    return float(number) if fits else None


class LoopState:
    """A loop's state: the live generator of one ball, and what it has yielded."""

    def __init__(self, loop: Loop, start: Array) -> None:
        self.steps, self.ended = 0, False
        self.aims: dict[int, Array] = {}
        """The position before projection, by step number, for each step that was projected."""
        self._numbers: dict[str, dict[int, float]] = {}
        """The named numbers that it has yielded, each by step."""
        self._start, self._evaluations = start.copy(), 0
        self._has_tried_a_step = False
        """Whether the loop has evaluated another point or met a zero gradient. If so, a first yield
        of the start is a real step."""
        self._loop = loop
        self._generator: Any = None

    def _begin(self, land: Any) -> None:
        """Create the generator, passing each parameter its role or its setting."""
        kind, start = type(self._loop), self._start
        if "rows" in kind._roles and not land.rows:
            raise UnsuitedError(_NEEDS_ROWS)
        # The prox takes care of the penalty, so the gradient must not count it again.
        smooth = "prox" in kind._roles
        given = {
            "x": start.copy(),
            "f": self._evaluator("f"),
            "hess": self._evaluator("hess"),
            "grad": self._evaluator("grad", smooth=smooth),
            "smooth_grad": self._evaluator("grad", smooth=True),
            "batch_grad": functools.partial(self._batch_grad, smooth=smooth),
            "project": self._project,
            "prox": self._prox,
            "l1": np.zeros_like(start) if land.l1 is None else land.l1.copy(),
            "rows": land.rows,
            "shapes": land.shapes,
            "constraints": land.constraints if "constraints" in kind._roles else None,
        }
        call = kind._signature.bind_partial()
        call.arguments.update(settings_of(self._loop))
        call.arguments.update({n: given[role] for role, n in kind._roles.items()})
        call.apply_defaults()
        self._generator = kind._function(*call.args, **call.kwargs)
        self._file: str = self._generator.gi_code.co_filename
        self._watchdog = self._generator.gi_frame.f_globals.get(Watchdog.NAME) or Watchdog()

    def advance(self, land: Function, p: Array) -> Array:
        """Run to the next yield. Once the loop has ended, the ball stays at p."""
        self._land = land
        if self._generator is None:
            self._begin(land)
        moved = self._next()
        # Many loops first yield their start, which does not count as a step.
        is_opening = not (self.steps or self._has_tried_a_step)
        if is_opening and moved is not None and np.array_equal(moved, self._start):
            for by_step in self._numbers.values():
                by_step[0] = by_step.pop(1)
            moved = self._next()
        if moved is None:
            self.ended = True
            return p
        self.steps += 1
        return moved

    def _next(self) -> Array | None:
        """Return the next yielded position, checked, or None if the generator has ended."""
        self._evaluations = self._watchdog.turns = 0
        try:
            yielded = next(self._generator)
        except StopIteration:
            return None
        except _MisuseError as error:
            raise CodeError(str(error), line_in(self._file, error)) from None
        except Exception as error:
            if self._file != FILE_NAME and (advice := advice_on(error)):
                error.add_note(advice)  # A function from a program keeps its own traceback.
            raise
        finally:
            self._watchdog.turns = None
        if isinstance(yielded, tuple) and len(yielded) == 2 and isinstance(yielded[1], Mapping):
            yielded, numbers = yielded
            for name, value in numbers.items():
                self._record_number(name, value)
        if (position := self._as_position(yielded)) is None:
            raise CodeError(
                f"Yield the new position alone: {self._wanted(yielded)} To chart a number, name "
                'it: yield x, {"gap": gap}.',
                self._line(),
            )
        return position

    def _record_number(self, name: Any, value: Any) -> None:
        """Keep a named number of the step that is being taken."""
        if name not in self._numbers:
            is_text = isinstance(name, str) and name.strip() and name.isprintable()
            if not is_text or len(name) > _LONGEST_NAME:
                problem = f"A number’s name is a line of 1 to {_LONGEST_NAME} characters"
                raise CodeError(f"{problem}, not {shown(name)}.", self._line())
            if len(self._numbers) == _MOST_NUMBERS:
                problem = f"A loop can name at most {_MOST_NUMBERS} numbers."
                raise CodeError(f"{problem} Use the same names at each step.", self._line())
        if (number := _as_number(value)) is None:
            raise CodeError(f"{shown(name)} must be one number, not {shown(value)}.", self._line())
        self._numbers.setdefault(name, {})[self.steps + 1] = number

    def numbers_up_to(self, steps: int) -> dict[str, Array]:
        """Return each named number from the start to a step, with NaN where it was not yielded."""
        return {
            name: np.array([by_step.get(k, np.nan) for k in range(steps + 1)])
            for name, by_step in self._numbers.items()
            if next(iter(by_step)) <= steps
        }

    def _as_position(self, value: Any) -> Array | None:
        try:
            array = np.array(value, ndmin=1)
        except ValueError:  # ragged
            return None
        fits = array.shape == self._start.shape and array.dtype.kind in "fiu"
        return array.astype(float, copy=False) if fits else None

    def _wanted(self, value: Any) -> str:
        """Return the end of an error message: what a position must be, and what was given."""
        is_misshapen = isinstance(value, np.ndarray) and value.shape != self._start.shape
        found = f"an array of shape {value.shape}" if is_misshapen else shown(value)
        numbers = counted(self._start.size, "real number")
        return f"{numbers} in an array of shape {self._start.shape}, not {found}."

    def _evaluator(
        self, name: str, *, smooth: bool = False, rows: Counts | None = None
    ) -> Callable[..., Any]:
        """Return the f, grad or hess that the loop is passed. It checks and counts each call."""

        def evaluate(*given: Any) -> Any:
            point = given[0] if len(given) == 1 else given
            if len(given) != 1 or (p := self._as_position(point)) is None:
                raise _MisuseError(f"{name}(x) takes one whole position: {self._wanted(point)}")
            self._evaluations += 1
            if self._evaluations > (most := _MOST_EVALUATIONS + 100 * p.size):
                problem = f"The loop has made {most:,} evaluations {_NO_YIELD}"
                line = self._watchdog.line
                raise CodeError(problem, line) if line else _MisuseError(problem)
            land = self._land
            found = getattr(land, name)(p) if rows is None else land.batch_grad(p, rows)
            # A copy, for the loop to change.
            answer = np.array(found - land.penalty_grad(p) if smooth else found)
            if not self.steps:
                is_level = name == "grad" and not answer.any()
                self._has_tried_a_step |= is_level or not np.array_equal(p, self._start)
            return answer.flat[0] if name == "f" or not np.ndim(point) else answer

        return evaluate

    def _project(self, point: Any) -> Any:
        if (p := self._as_position(point)) is None:
            raise _MisuseError(f"project(x) takes one whole position: {self._wanted(point)}")
        land: Any = self._land
        return land.projected(p)

    def _prox(self, point: Any, lr: Any = None) -> Any:
        if (p := self._as_position(point)) is None:
            raise _MisuseError(f"prox(x, lr) takes one whole position: {self._wanted(point)}")
        if (size := _as_number(lr)) is None or size < 0:
            raise _MisuseError(f"prox(x, lr) needs the step size, at least 0, not {shown(lr)}.")
        landed = self._land.prox(p, size)
        # The prox can map a real step back onto the start, by holding a weight at 0.
        self._has_tried_a_step |= not np.array_equal(p, self._start)
        return landed

    def _batch_grad(self, point: Any, rows: Any = None, *, smooth: bool) -> Any:
        """Return the gradient on some rows or, without `rows`, what `grad` returns."""
        chosen = None if rows is None else self._as_rows(rows)
        return self._evaluator("grad", smooth=smooth, rows=chosen)(point)

    def _as_rows(self, rows: Any) -> Counts:
        if not (count := self._land.rows):
            raise UnsuitedError(_NEEDS_ROWS)
        with contextlib.suppress(ValueError):  # ragged
            chosen = (
                np.arange(*rows.indices(count))
                if isinstance(rows, slice)
                else np.array(rows, ndmin=1)
            )
            is_list = chosen.ndim == 1 and chosen.size and chosen.dtype.kind in "iu"
            if is_list and chosen.min() >= 0 and chosen.max() < count:
                return chosen.astype(int)
        raise _MisuseError(
            f"batch_grad(x, rows) takes one or more whole numbers from 0 to {count - 1:,} as "
            f"its rows, not {shown(rows)}."
        )

    def _frames(self) -> Iterator[Any]:
        """List the paused generators' frames, down through each `yield from`."""
        generator = self._generator
        while inspect.isgenerator(generator):
            yield generator.gi_frame
            generator = generator.gi_yieldfrom

    def _line(self) -> int:
        *_, innermost = self._frames()
        return int(innermost.f_lineno)

    def write_projection(self, aimed: Array, landed: Array) -> Any:
        """Overwrite with `landed` each local array of the loop that equals `aimed`.

        Return the loop's variable v, if it has one and the projection moved the ball.
        """
        if self.ended or not np.isfinite(landed).all() or np.array_equal(aimed, landed):
            return None
        self.aims[self.steps] = aimed.copy()
        arrays = [
            (name, value)
            for frame in self._frames()
            for name, value in frame.f_locals.items()
            if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.flags.writeable
        ]
        own = [value for _, value in arrays if np.array_equal(value, aimed, equal_nan=True)]
        if not own:
            raise CodeError(
                "Under constraints, the array that you yield is projected in place. Keep the "
                "position in a NumPy array, and yield that: x = x + step, then yield x.",
                self._line(),
            )
        for position in own:
            position[...] = landed
        return dict(arrays).get("v")
