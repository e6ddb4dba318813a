"""A costly f and its gradient, computed once for each point."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from thalweg.basics.arrays import Array, Real
from thalweg.basics.function import Function

_MOST_POINTS = 50_000
_MOST_SINGLY = 300
"""A request for more new points than this is for a picture, and is not cached."""


class Remembered(Function):
    """A cache of f and its gradient: stepping, judging and charting ask about the same points.

    Only what was computed for one point alone is kept, so that no step depends, even by rounding,
    on what was asked before.
    """

    def __init__(self, function: Function, both: Callable[[Array], tuple[Real, Array]]) -> None:
        """`both` gives f and the gradient at one point, for little more than the gradient costs."""
        self._function, self._both = function, both
        self._values: dict[bytes, Real] = {}
        self._gradients: dict[bytes, Array] = {}

    def f(self, p: Array) -> Real:
        found: Real = _gathered(p, self._values, self._value, self._function.f)[()]
        return found

    def grad(self, p: Array) -> Array:
        return _gathered(p, self._gradients, self._gradient, self._function.grad)

    def _value(self, key: bytes) -> None:
        self._values[key] = self._function.f(np.frombuffer(key))

    def _gradient(self, key: bytes) -> None:
        self._values[key], self._gradients[key] = self._both(np.frombuffer(key))
        _make_room(self._values)


def _gathered(
    p: Array,
    known: dict[bytes, Real] | dict[bytes, Array],
    learn: Callable[[bytes], None],
    evaluate: Callable[[Array], Real],
) -> Array:
    """Look each point up in `known`, after `learn` has added those that it lacks."""
    p = np.asarray(p, float)
    if not p.size:
        return np.asarray(evaluate(p))
    _make_room(known)
    points = p.reshape(len(p), -1).T
    keys = [point.tobytes() for point in points]
    new = {key: i for i, key in enumerate(keys) if key not in known}
    passing = {}
    if len(new) > _MOST_SINGLY:
        passing = dict(zip(new, np.asarray(evaluate(points[list(new.values())].T)).T, strict=True))
    else:
        for key in new:
            learn(key)
    found = np.array([passing[key] if key in passing else known[key] for key in keys]).T
    return found.reshape(found.shape[:-1] + p.shape[1:])


def _make_room(known: dict[bytes, Real] | dict[bytes, Array]) -> None:
    if len(known) > _MOST_POINTS:
        for key in list(islice(known, _MOST_POINTS // 5)):
            del known[key]
