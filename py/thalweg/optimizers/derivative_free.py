"""Methods that use only values of f."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from thalweg.optimizers.geometry.simplex import simplex_move
from thalweg.optimizers.kit import (
    Array,
    Function,
    Optimizer,
    Real,
    anywhere,
    identity,
    length,
    where,
)
from thalweg.optimizers.traits import Hint, Limitation, Traits, Trouble


class Move(IntEnum):
    """The ways in which one step can change the simplex."""

    REFLECT, EXPAND, CONTRACT_OUTSIDE, CONTRACT_INSIDE, SHRINK = range(1, 6)


class Simplex(NamedTuple):
    vertices: Array
    """n + 1 points, one a row, from the best to the worst."""
    values: Array
    """The value of f at each vertex."""
    move: Real
    """The `Move` that the last step made."""


def value_at(land: Function, p: Array) -> Real:
    """Evaluate f, with infinity in place of NaN so that an undefined point is the worst."""
    value = land.f(p)
    return where(value < np.inf, value, np.inf)


def ordered(vertices: Array, values: Array) -> tuple[Array, Array]:
    """Sort the vertices from best to worst. In a tie, the older vertex comes first."""
    order = values.argsort(axis=0, kind="stable")
    if values.ndim == 1:
        return vertices[order], values[order]
    return np.take_along_axis(vertices, order[:, None], 0), np.take_along_axis(values, order, 0)


def _hint(trouble: Trouble) -> Hint | None:
    if trouble.diagnosis != "not_moving":
        return None
    width = np.ptp(trouble.state.vertices, axis=0).max()
    is_collapsed = width < 1e-7 * max(trouble.optimizer.size, np.abs(trouble.p).max())
    return Hint("The simplex has shrunk to nothing.") if is_collapsed else None


@dataclass(frozen=True)
class NelderMead(Optimizer):
    """The simplex method of Nelder and Mead (1965), which uses only values of f.

    It keeps n + 1 points. Each step reflects the worst through the centroid c of the others, and
    may then expand, contract or shrink the simplex. The ball is the best vertex.
    """

    title = "Nelder-Mead"
    rule = (
        r"\text{try } c + t\, (c - \text{worst}) \text{ with } t = 1;"
        r"\text{if that is the best of all, try } t = 2;"
        r"\text{if it is still the worst, try } t = \pm 1/2, \text{ or else shrink}"
    )
    traits = Traits(
        needs_gradient=False,
        quadratic_cost="keeps a simplex of over {n:,} corners",
        constraints=Limitation(
            "compares points that may lie outside the region, and collapses if they are projected"
        ),
        patience=200,
        patience_per_variable=50,
        summary="The method uses no gradient. It compares values of f at the corners of a simplex, "
        "and keeps replacing the worst.",
        hint=_hint,
        geometry=simplex_move,
    )

    size: Real = length("first size", "h", 0.5, folded=False)

    def init(self, p: Array) -> Simplex:
        vertices = np.array([p, *(p + self.size * identity(p))])
        return Simplex(vertices, values=0 * vertices[:, 0], move=0 * p[0])

    def step(self, land: Function, p: Array, state: Simplex, k: int) -> tuple[Array, Simplex]:
        x, f = state.vertices, state.values
        if k == 1:
            x, f = ordered(x, np.array([value_at(land, vertex) for vertex in x]))
        c, worst = np.add.reduce(x[:-1]) / len(p), x[-1]
        new = c + (c - worst)
        f_new = value_at(land, new)
        contract = where(f_new < f[-1], Move.CONTRACT_OUTSIDE, Move.CONTRACT_INSIDE)
        move = where(f_new < f[0], Move.EXPAND, where(f_new < f[-2], Move.REFLECT, contract))

        # Try a second point. If an expansion fails, reflect; if a contraction fails, shrink.
        if anywhere(move != Move.REFLECT):
            t = np.array([0, 1, 2, 0.5, -0.5])[np.asarray(move)]  # Indexed by Move.
            other = c + t * (c - worst)
            f_other = value_at(land, other)
            better = (f_other < f_new) & (f_other < f[-1])
            better |= (move == Move.CONTRACT_OUTSIDE) & (f_other == f_new)
            new, f_new = where(better, other, new), where(better, f_other, f_new)
            move = where(better, move, where(move <= Move.EXPAND, Move.REFLECT, Move.SHRINK))

        vertices, values = x.copy(), f.copy()
        vertices[-1], values[-1] = new, f_new
        if anywhere(move == Move.SHRINK):
            nearer = x[0] + (x[1:] - x[0]) / 2
            vertices[1:] = np.where(move == Move.SHRINK, nearer, vertices[1:])
            values[1:] = np.where(
                move == Move.SHRINK, np.array([value_at(land, v) for v in nearer]), values[1:]
            )
        vertices, values = ordered(vertices, values)
        return vertices[0], Simplex(vertices, values, move)
