"""An optimizer's state and evaluations at every step."""

from collections.abc import Callable, Iterator, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.words import counted
from thalweg.engine.stepper import Entry, Stepper
from thalweg.optimizers.traits import traits_of

_MOST_KEPT = 4
"""A field of the state is stored at every step only if it has at most this many numbers."""
COST_RULE = "An f or a gradient counts 1, a Hessian 1 per variable."


class Evaluations(NamedTuple):
    """How many gradients, Hessians and values of f an optimizer has evaluated."""

    gradients: int
    hessians: int
    values: int
    rows: int = 0
    """The rows of data that those evaluations read."""

    @property
    def text(self) -> str:
        """The counts in words. A method that uses values of f names only what it uses."""
        costs = [counted(self.gradients, "gradient"), counted(self.hessians, "Hessian")]
        if self.values:
            used = (cost for cost, count in zip(costs, self[:2], strict=True) if count)
            costs = [*used, f"{self.values:,} f"]
        return " · ".join(costs)


def cost_of(counts: Array, variables: int) -> Array:
    """Return the cost of each row of Evaluations. A Hessian costs as much as n gradients."""
    return np.asarray(counts @ [1.0, variables, 1.0, 0.0])


class History:
    """The optimizer's state and evaluation counts at each step, collected block by block.

    Only the small numeric fields of a NamedTuple state are stored. BFGS's matrix in 50 variables
    would fill 400 MB, so a whole state is computed again from the start of its block.
    """

    def __init__(self, stepper: Stepper, begin: Callable[[], Stepper]) -> None:
        """`stepper` is at the start of the run, and `begin` makes another such."""
        self._begin, self._traits = begin, traits_of(stepper.scheduler.optimizer)
        self._land: Any = stepper.oracle.land
        start, state = stepper.p.copy(), stepper.state
        self._checkpoints = {0: (start, state)}
        self._counts: tuple[list[int], ...] = [], [], [], []
        self._table: Array = np.empty((0, 4))
        self._fields: dict[str, list[Array] | None] = {
            name: [] for name in getattr(state, "_fields", ())
        }
        self.add([(state, 0, 0, 0, 0)], start)

    def add(self, entries: list[Entry], end: Array) -> None:
        """Append one block's entries, and the position after them."""
        states, *counts = zip(*entries, strict=True)
        for so_far, more in zip(self._counts, counts, strict=True):
            so_far.extend(more)
        self._checkpoints[len(self._counts[0]) - 1] = end, states[-1]
        for name, blocks in list(self._fields.items()):
            try:
                if np.array(getattr(states[-1], name), dtype=float).size > _MOST_KEPT:
                    self._fields[name] = None
                elif blocks is not None:
                    blocks.append(np.array(list(map(attrgetter(name), states)), dtype=float))
                    # A state may begin as a plain 0 and become an array.
                    blocks[0] = np.broadcast_to(blocks[0], (1, *blocks[-1].shape[1:]))
            except (AttributeError, TypeError, ValueError):
                del self._fields[name]

    def add_unlogged(self, stepper: Stepper) -> None:
        """Append traced steps, which leave no log. Each made the same evaluations."""
        oracle, steps = stepper.oracle, stepper.k + 1 - len(self._counts[0])
        totals = oracle.gradients, oracle.hessians, oracle.values, oracle.rows_skipped
        for so_far, total in zip(self._counts, totals, strict=True):
            each = (total - so_far[-1]) // steps
            so_far.extend(range(so_far[-1] + each, total + 1, each) if each else [total] * steps)
        self._checkpoints[stepper.k] = stepper.p, stepper.state
        self._fields = dict.fromkeys(self._fields)

    def cumulative_counts(self) -> Array:
        """Return the cumulative Evaluations after each step, of shape (steps + 1, 4)."""
        if len(self._table) < len(self._counts[0]):
            self._table = self._as_evaluations(np.array(self._counts, dtype=float)).T
        return self._table.copy()

    def evaluations(self, steps: int) -> Evaluations | None:
        """Return what the first `steps` steps evaluated, or None for a recorded path."""
        counts = self._as_evaluations(np.array([row[steps] for row in self._counts], dtype=float))
        return None if self._traits.is_recorded else Evaluations(*map(int, counts))

    def _as_evaluations(self, counts: Array) -> Array:
        """Convert the oracle's counts to those of Evaluations, in place.

        Rows skipped become rows read. Gradients by finite differences add their values of f, and a
        Hessian by differences takes 2n such gradients.
        """
        counts[3] = self._land.rows * counts[:3].sum(axis=0) - counts[3]
        gradients = counts[0] + counts[1] * 2 * len(self._land.names)
        counts[2] += gradients * self._land.values_a_gradient if gradients.any() else 0
        return counts

    def state_after(self, steps: int) -> Any:
        """Return the whole state after some steps. For a loop it is always the live generator."""
        kept = self._checkpoints.get(0 if self._traits.is_loop else steps)
        return kept[1] if kept else self._replayed(steps, steps)[-1]

    def field(self, name: str, steps: int) -> Array:
        """Return one field's values from the start to step `steps`."""
        if blocks := self._fields[name]:
            return np.concatenate(blocks)[: steps + 1]
        values = [getattr(state, name) for state in self._replayed(0, steps)]
        return np.array(np.broadcast_arrays(*values), dtype=float)

    @property
    def fields(self) -> list[str]:
        """The names of the state's numeric fields."""
        return list(self._fields)

    def _replayed(self, first: int, last: int) -> list[Any]:
        """Recompute the states after steps `first` to `last`, from the nearest checkpoint."""
        k = max(k for k in self._checkpoints if k <= first)
        stepper, entries = self._begin(), list[Entry]()
        stepper.resume(k, *self._checkpoints[k])
        while stepper.k < first:
            stepper.advance(first - stepper.k)
        opening = stepper.state
        while stepper.k < last:
            stepper.advance(last - stepper.k, entries)
        return [opening, *(entry[0] for entry in entries)]


class States(Mapping[str, Array]):
    """Each numeric field of the optimizer's state, at each row of a path."""

    def __init__(self, history: History, steps: int) -> None:
        self._history, self._steps = history, steps
        self.after = history.state_after
        """Returns the whole state after some steps."""
        self.evaluations = history.cumulative_counts
        """Returns the cumulative counts after each step, even past the path's end."""

    def __getitem__(self, name: str) -> Array:
        return self._history.field(name, self._steps)

    def __contains__(self, name: object) -> bool:
        return name in self._history.fields

    def __iter__(self) -> Iterator[str]:
        return iter(self._history.fields)

    def __len__(self) -> int:
        return len(self._history.fields)
