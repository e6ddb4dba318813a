"""Stepping under constraints: what projection does to a step."""

from typing import Any

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.function import Function
from thalweg.engine.loops import Running
from thalweg.engine.oracle import Oracle
from thalweg.problems import Landscape


def after_projection(state: Any, before: Array, aimed: Array, landed: Array) -> Any:
    """Make a velocity v, with which the step was p + v, the move that was really made.

    Otherwise it would pile up against the boundary, and Nesterov would look ahead through it and
    come to rest beside the minimum. A loop is told where it landed, too.
    """
    if isinstance(state, Running):
        if np.shape(own := state.put(aimed, landed)) == aimed.shape:
            own[...] = _really_moved(own, before, aimed, landed)
        return state
    v: Any = getattr(state, "v", None)
    if not (hasattr(state, "_replace") and np.shape(v) == aimed.shape):
        return state
    return state._replace(v=_really_moved(v, before, aimed, landed))


def _really_moved(v: Array, before: Array, aimed: Array, landed: Array) -> Array:
    is_step = before + v == aimed
    return np.where(is_step & (landed != aimed), landed - before, v)


class FromOutside(Oracle):
    """The first step's oracle. A start outside may have no slope, and is then only projected."""

    def __init__(self, oracle: Oracle, land: Landscape) -> None:
        self._oracle, self._allows = oracle, land.allows
        self.land: Function = oracle.land
        vars(self).update(f=oracle.f, hess=oracle.hess, linearized=oracle.linearized)

    def grad(self, p: Array) -> Array:
        g = self._oracle.grad(p)
        return np.where(np.isfinite(g).all(axis=0) | self._allows(p), g, 0.0)
