"""A model that is a Python function, as curve_fit and lmfit take it: def decay(t, top, rate)."""

import contextlib
import functools
import inspect
import itertools
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Counts, difference_steps
from thalweg.basics.differences import representable, shorten_until_linear
from thalweg.basics.inputs import FINITE, InputError, shown
from thalweg.basics.words import joined
from thalweg.fitting.rows import Columns, Rows
from thalweg.formulas.models import MOST_PARAMETERS, Model, Output
from thalweg.formulas.tree import brief

_FOR_SECOND_DERIVATIVES = EPSILON ** (1 / 4 - 1 / 3)
_SIZES = [10.0 ** (sign * k) for k in range(1, 13) for sign in (-1, 1)]


class FunctionModel(Model):
    """A model that is a Python function.

    Its first argument is data, and so is any other that has no default and names a column.
    The rest are parameters. They start at their defaults, or else as `start_on` chooses.
    """

    def __init__(self, function: Callable[..., Any], columns: Columns, target: str | None) -> None:
        first, *others = _arguments(function)
        inputs = {p.name: columns.find(p.name) for p in others if p.default is p.empty}
        inputs = {first.name: columns.find(first.name)} | {
            n: c for n, c in inputs.items() if c not in {None, columns.find(target or "y")}
        }
        unused = [name for name in columns.names if name not in inputs.values()]
        target = _column(columns, target or columns.find("y"), unused, "Say which to fit: target=")
        unused = [name for name in unused if name != target]
        if not inputs[first.name]:
            cure = f"Name the function’s first argument after one, in place of {first.name}"
            inputs[first.name] = _column(columns, None, unused, cure)
        defaults = {
            p.name: FINITE.check(p.name, 1 if p.default is p.empty else p.default)
            for p in others
            if p.name not in inputs and (p.default is p.empty or _is_number(p.default))
        }
        if not 0 < len(defaults) <= MOST_PARAMETERS:
            raise InputError(
                f"The model needs 1 to {MOST_PARAMETERS} parameters after its data, as in "
                "def decay(t, top=5, rate=1)."
            )
        # The left side, and the names that bounds may use, are read as for a typed model.
        super().__init__(f"{target} = {'b' if target == 'a' else 'a'}", [target])
        self.parameters, self.features = tuple(defaults), tuple(map(str, inputs.values()))
        self.right = self.right._replace(variables=self.parameters + self.features)
        self.start = np.array(list(defaults.values()))
        self.function, self._inputs = function, tuple(inputs)
        required = {p.name for p in others if p.default is p.empty}
        self._without_default = [i for i, name in enumerate(defaults) if name in required]

    @np.errstate(all="ignore")
    def start_on(self, table: Rows) -> Array:
        """Return the first guess. A parameter without a default is 1, or another power of ten.

        In exp(-rate t) with t in the thousands, a rate of 1 leaves no slope to follow. So where 1
        has almost no effect on the model, or a huge one, a size with a moderate effect is used.
        """
        p, columns = self.start.copy(), [table.values[name][table.used] for name in self.features]

        def mismatch(i: int, value: float) -> float:
            """Count the decades between the model's relative change and that of parameter i."""
            is_chosen = np.arange(p.size) == i
            at, beside = (
                self.predict(np.where(is_chosen, v, p), *columns) for v in (value, 1.1 * value)
            )
            change = np.abs(beside - at).max() / np.abs(at).max()
            return float(np.nan_to_num(abs(np.log10(change / 0.1)), nan=np.inf))

        for i in self._without_default:
            if mismatch(i, 1.0) > 3:
                # A simulation may fail in any way at a size that nobody meant it for.
                with contextlib.suppress(Exception):
                    p[i] = next((size for size in _SIZES if mismatch(i, size) < 1), 1.0)
        return p

    def predict(self, p: Array, *features: Array) -> Array:
        """Call the function on one set of parameters and on whole columns."""
        given = [*(x.copy() for x in features), *p.tolist()]
        try:
            found = self.function(
                **dict(zip((*self._inputs, *self.parameters), given, strict=True))
            )
        except (ArithmeticError, np.linalg.LinAlgError):
            return np.full(features[0].shape, np.nan)
        except TypeError as error:
            raise InputError(
                f"The model raised TypeError: {error}. It gets {joined(self._inputs)} as whole "
                f"columns, so use np.exp and not math.exp, and {joined(self.parameters)} as "
                "floats to be fitted."
            ) from error
        if np.shape(found) not in {(), features[0].shape}:
            raise InputError(
                f"The model must return one number for each of the {features[0].size:,} rows, not "
                f"{shown(found)}."
            )
        if np.iscomplexobj(found):
            found = np.where(np.iscomplex(found), np.nan, np.real(found))
        return np.broadcast_to(np.array(found, dtype=float), features[0].shape)

    def output_on(self, table: Rows) -> Output:
        """Return its values and derivatives on a table."""
        return _FunctionOutput(self, table)


def _arguments(function: Callable[..., Any]) -> list[inspect.Parameter]:
    found = list(inspect.signature(function).parameters.values())
    if not found or any(p.kind in (p.VAR_POSITIONAL, p.POSITIONAL_ONLY) for p in found):
        raise InputError("The model must name its data and each parameter: def line(x, a, b).")
    return [p for p in found if p.kind is not p.VAR_KEYWORD]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


def _column(columns: Columns, wanted: str | None, candidates: list[str], cure: str) -> str:
    """Return the column that is asked for, or else the only candidate."""
    if wanted and (found := columns.find(wanted)):
        return found
    if wanted or len(candidates) != 1:
        problem = f"There is no column {shown(wanted)}. " * bool(wanted)
        raise InputError(f"{problem}The columns are {brief(joined(columns.names))}. {cure}.")
    return candidates[0]


class _FunctionOutput(Output):
    """The function's values, with derivatives by central differences.

    A simulation's value at one row depends on the rows before it. So the function always gets the
    whole table, and an objective on some rows gives their numbers as a last feature.
    """

    is_linear, amplitudes, slope_error = False, (), 1e-9

    def __init__(self, model: FunctionModel, table: Rows) -> None:
        self._model, self.parameters = model, len(model.parameters)
        self._columns = [table.values[name][table.used] for name in model.features]
        self._places = np.zeros(table.used.max() + 1, int)
        self._places[table.used] = np.arange(table.used.size)
        self._least_sizes = 1e-3 * np.minimum(np.abs(model.start), 1) + 1e-3 * (model.start == 0)
        self._remembered = functools.lru_cache(4)(self._on_table)
        self.term, self.value, self.with_slopes = None, self._tape(0), self._tape(1)
        self.with_amplitudes = self.value
        slopes = (self._on_table(p.tobytes(), 1)[1:] for p in (model.start, model.start + 0.1))
        is_added = np.all([np.isclose(each, 1, rtol=1e-6).all(axis=1) for each in slopes], axis=0)
        self.intercept = int(is_added.argmax()) if is_added.any() else None

    @functools.cached_property
    def second_derivatives(self) -> tuple[list[tuple[int, int]], Any]:
        rows, columns = np.triu_indices(self.parameters)
        return list(zip(rows.tolist(), columns.tolist(), strict=True)), self._tape(2)

    def _tape(self, order: int) -> Any:
        return SimpleNamespace(on=functools.partial(self._evaluate, order))

    @np.errstate(all="ignore")
    def _on_table(self, key: bytes, order: int) -> Array:
        """Return the value, with the slopes if `order` is 1, or only the second derivatives."""
        p, remembered = np.frombuffer(key), functools.lru_cache(5)(self._predict)

        def value(q: Array) -> Array:
            return remembered(q.tobytes())

        def slope(q: Array, h: Array) -> Array:
            return np.asarray((value(q + h) - value(q - h)) / (2 * h.max()))

        if not order:
            return value(p)[None]
        usual = np.diag(representable(p, difference_steps(p, self._least_sizes)))
        steps = (shorten_until_linear(value, p, h) for h in usual)
        if order == 1:
            return np.array([value(p), *(slope(p, h) for h in steps)])
        longer = [representable(p, _FOR_SECOND_DERIVATIVES * h) for h in steps]
        pairs = itertools.combinations_with_replacement(longer, 2)
        return np.array([(slope(p + h, k) - slope(p - h, k)) / (2 * h.max()) for h, k in pairs])

    def _predict(self, key: bytes) -> Array:
        return self._model.predict(np.frombuffer(key), *self._columns)

    @np.errstate(all="ignore")
    def _at_new_points(self, p: Array, points: list[Array]) -> Array:
        """Return values for a picture. Those of a simulation are known only at the table's rows."""
        known, count = self._predict(p.tobytes()), points[0].size
        with contextlib.suppress(Exception):  # A solver may refuse points out of order.
            both = self._model.predict(p, *map(np.append, points, self._columns))
            if np.allclose(both[count:], known, rtol=1e-9, atol=0, equal_nan=True):
                return both[:count]
        if len(points) == 1:
            order = self._columns[0].argsort()
            return np.interp(points[0], self._columns[0][order], known[order], np.nan, np.nan)
        by_row = dict(zip(zip(*self._columns, strict=True), known, strict=True))
        return np.array([by_row.get(row, np.nan) for row in zip(*points, strict=True)])

    def _evaluate(self, order: int, variables: list[Any]) -> list[Array]:
        n, count = self.parameters, len(self._columns)
        p, features = np.array(variables[:n], float)[..., 0], variables[n:]
        balls = p.reshape(n, -1).T
        if len(features) == count:
            found = [self._at_new_points(ball, features)[None] for ball in balls]
        else:
            rows: Counts = self._places[features[-1]]
            each = np.broadcast_to(rows, (*p.shape[1:], rows.shape[-1])).reshape(len(balls), -1)
            tables = (self._remembered(ball.tobytes(), order) for ball in balls)
            found = [table.take(r, axis=1) for table, r in zip(tables, each, strict=True)]
        stacked = np.stack(found, axis=1)
        return list(stacked.reshape(len(stacked), *p.shape[1:], -1))
