"""How a position's numbers are arranged when a visitor's function is called."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError, listing, one_of, record, shown, whole_number

MOST_VARIABLES = 10_000
_MOST_AXES, _LONGEST_KEY = 8, 60
_KINDS = ("array", "list", "dict", "arguments")
FIXING_DATA = "If some of them are data, give those a default, or fix them with functools.partial."


@dataclass(frozen=True)
class Layout:
    """One array or number, a list or a dict of them, or one for each of f's arguments."""

    kind: Literal["array", "list", "dict", "arguments"]
    keys: tuple[str, ...]
    shapes: tuple[tuple[int, ...], ...]

    @classmethod
    def of(cls, start: object, arguments: Sequence[str] = ("x",)) -> Self:
        """Read the layout off a start. `arguments` are the parameters of f that have no default."""
        kind: Any = "array"
        parts: Mapping[Any, object] = {"x": start}
        if len(arguments) > 1:
            kind, parts = "arguments", _by_argument(start, arguments)
        elif isinstance(start, Mapping):
            kind, parts = "dict", start
        elif isinstance(start, list | tuple) and any(getattr(part, "ndim", 0) for part in start):
            kind, parts = "list", {f"x{i}": part for i, part in enumerate(start, 1)}
        shapes = (list(_numbers("The start", part).shape) for part in parts.values())
        pairs = zip(parts, shapes, strict=True)
        return cls.from_data({"kind": kind, "parts": [{"key": k, "shape": s} for k, s in pairs]})

    @classmethod
    def from_data(cls, data: object) -> Self:
        """Read a layout as `to_data` writes it."""
        given = record("The layout", data, ("kind", "parts"))
        parts = [
            record("A part of the start", part, ("key", "shape"))
            for part in listing("The start’s parts", given.get("parts"), MOST_VARIABLES)
        ]
        keys: list[Any] = [part.get("key") for part in parts]
        shapes = [
            [whole_number("A size", n, 1, 2**31) for n in listing("A shape", shape, _MOST_AXES)]
            for shape in (part.get("shape") for part in parts)
        ]
        for key in keys:
            if not (isinstance(key, str) and key.isprintable() and 0 < len(key) <= _LONGEST_KEY):
                raise InputError(f"The start’s keys must be short texts, not {shown(key)}.")
        if not 0 < (count := sum(map(math.prod, shapes))) <= MOST_VARIABLES:
            raise InputError(f"A function takes 1 to {MOST_VARIABLES:,} variables, not {count:,}.")
        if len(set(keys)) < len(keys):
            raise InputError("Two parts of the start have the same key.")
        kind: Any = one_of("The layout’s kind", given.get("kind"), _KINDS)
        return cls(kind, tuple(keys), tuple(map(tuple, shapes)))

    def to_data(self) -> dict[str, Any]:
        """Write the layout as plain data."""
        pairs = zip(self.keys, self.shapes, strict=True)
        return {"kind": self.kind, "parts": [{"key": k, "shape": list(s)} for k, s in pairs]}

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A name for each number: x1 and x2 for a vector's entries, and U1_2 in a matrix U."""
        names = [
            key + "_" * (bool(index) and key[-1].isdigit()) + "_".join(str(i + 1) for i in index)
            for key, shape in zip(self.keys, self.shapes, strict=True)
            for index in np.ndindex(shape)
        ]
        are_distinct = len(set(names)) == len(names)
        return tuple(names if are_distinct else (f"x{i + 1}" for i in range(len(names))))

    @cached_property
    def _starts(self) -> list[int]:
        return np.cumsum([0, *map(math.prod, self.shapes)]).tolist()  # type: ignore[no-any-return]

    def unflatten(self, p: Any) -> Any:
        """Arrange a vector, which may be one that autograd is tracing, in this layout."""
        if self.kind == "array" and len(self.shapes[0]) == 1:
            return p
        parts = [
            p[first:last].reshape(shape) if shape else p[first]
            for shape, first, last in zip(self.shapes, self._starts, self._starts[1:], strict=False)
        ]
        if self.kind == "dict":
            return dict(zip(self.keys, parts, strict=True))
        return parts[0] if self.kind == "array" else parts

    def flatten(self, name: str, value: Any) -> Array:
        """Make a new vector of a value that has this layout, or that is flat already."""
        if type(value) is np.ndarray and value.shape == (len(self.names),) and value.dtype == float:
            return value.copy()
        if self.kind != "array" and isinstance(value, Mapping) and set(value) == set(self.keys):
            value = [value[key] for key in self.keys]
        is_split = self.kind != "array" and isinstance(value, list | tuple)
        if is_split and len(value) == len(self.keys):
            parts, shapes = [_numbers(name, part) for part in value], self.shapes
        else:
            parts = [_numbers(name, value)]
            is_whole = self.kind == "array" and parts[0].ndim > 1
            shapes = self.shapes if is_whole else ((len(self.names),),)
        for part, shape in zip(parts, shapes, strict=True):
            if part.shape != shape and not part.size == math.prod(shape) == 1:
                raise InputError(f"{name} must have the start’s shape {shape}, not {part.shape}.")
        return np.concatenate(parts, axis=None)


def _by_argument(start: Any, arguments: Sequence[str]) -> Mapping[str, object]:
    if isinstance(start, Mapping) and set(start) == set(arguments):
        return {name: start[name] for name in arguments}
    is_sequence = isinstance(start, list | tuple) or getattr(start, "ndim", 0) > 0
    if not (is_sequence and len(start) == len(arguments)):
        raise InputError(
            f"f takes {', '.join(arguments)}, so the start needs a value for each. {FIXING_DATA}"
        )
    return dict(zip(arguments, start, strict=True))


def _numbers(name: str, value: object) -> Array:
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, RuntimeError):  # It is ragged, or a tensor that is being traced.
        array = np.asarray(None)
    if array.dtype.kind not in "fiub":
        raise InputError(
            f"{name} must be a number, an array, or a list or dict of arrays, not {shown(value)}."
        )
    return array.astype(float, copy=False)
