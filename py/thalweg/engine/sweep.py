"""The runs of every combination of some settings, of which only the outcomes are kept."""

import math
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thalweg.basics.arrays import Array, Counts, Mask, Point
from thalweg.basics.words import counted
from thalweg.engine.checked_steps import is_built_in
from thalweg.engine.criteria import Criteria
from thalweg.engine.ensemble import Ensemble
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Schedule, Scheduler
from thalweg.engine.stopping import LOST, Status
from thalweg.optimizers import Optimizer
from thalweg.optimizers.protocol import controls_of, is_projected, retuned
from thalweg.optimizers.traits import traits_of
from thalweg.problems import Landscape

_ENTRIES_AT_ONCE = 2**17
"""Array entries of all balls in one ensemble. More would overflow the processor's cache."""
_FEWEST_AT_ONCE = 16
OUTCOMES = ("status", "steps", "settled", "late_height", "trap_height")
"""The names of the array fields of Outcomes."""
STATUS_NAMES = np.array([status.name.lower() for status in Status])


@dataclass(frozen=True)
class Conditions:
    """Everything about a run but the optimizer: what the cells of a sweep have in common."""

    land: Landscape
    start: Point
    criteria: Criteria
    noise: Noise
    schedule: Schedule | None = None

    def affordable(self, optimizer: Optimizer) -> int:
        """Return how many balls may move together, which depends on the size of their state."""
        # Costly steps that are taken one ball at a time gain nothing from many.
        if self.land.seconds_a_value or not is_projected(optimizer):
            return _FEWEST_AT_ONCE
        n = len(self.start)
        state = optimizer.init(np.array(self.start)) if is_built_in(optimizer) else ()
        entries = max(8, n * n if traits_of(optimizer).needs_hessian else n, *map(np.size, state))
        return max(_FEWEST_AT_ONCE, _ENTRIES_AT_ONCE // entries)

    def with_batch(self, size: int) -> "Conditions":
        """Change the batch's size, and the limit on steps so that as many rows are drawn."""
        steps = self.criteria.max_steps * (self.noise.batch or size) // size
        criteria = replace(self.criteria, max_steps=steps)
        return replace(self, criteria=criteria, noise=replace(self.noise, batch=size))

    def ensemble(self, optimizer: Optimizer, settings: Mapping[str, Array]) -> Ensemble:
        """Begin one run for each entry of the settings' arrays. All meet the same noise."""
        count = len(next(iter(settings.values()), [0]))
        starts = np.repeat(np.array(self.start)[:, None], count, axis=1)
        scheduler = Scheduler(retuned(optimizer, settings), schedule=self.schedule)
        return Ensemble(self.land, scheduler, starts, self.criteria, self.noise)


@dataclass(frozen=True, eq=False, repr=False)
class Outcomes:
    """The outcome of each combination. Every array has one axis for each swept setting."""

    conditions: Conditions
    optimizer: Optimizer
    """The method, with the settings that were not swept."""
    axes: Mapping[str, Array]
    status: NDArray[np.str_]
    steps: Counts
    settled: Counts
    """The first of 100 steps in a row within the tolerance, or −1."""
    late_height: Array
    """The mean loss above `land.datum` over the last tenth of the steps; NaN for a lost ball."""
    trap_height: Array
    """The height of the local minimum in which the ball settled, or else NaN."""

    @property
    def counts_rows(self) -> bool:
        """Whether the cells differ in their batches, and so are compared by the rows drawn."""
        return sweeps_batch(self.optimizer, self.axes)

    @property
    def cost(self) -> Counts:
        """The steps to settle or, if `counts_rows`, the rows drawn. Negative if it never did."""
        if not self.counts_rows:
            return self.settled
        grids = dict(zip(self.axes, np.ix_(*self.axes.values()), strict=True))
        return np.asarray(self.settled * grids["batch"], dtype=int)

    @property
    def budget(self) -> str:
        """What each ball may spend, in words."""
        steps, batch = self.conditions.criteria.max_steps, self.conditions.noise.batch or 1
        return counted(steps * batch, "row") if self.counts_rows else counted(steps, "step")

    @property
    def lost(self) -> Mask:
        """Which balls left the map or became undefined."""
        return np.isin(self.status, STATUS_NAMES[list(LOST)])


class Sweeper:
    """Runs a sweep a block of steps at a time.

    If an axis is the "batch" size, each size has an ensemble of its own. Their step caps are scaled
    so that all may draw the same number of rows.
    """

    def __init__(
        self, conditions: Conditions, optimizer: Optimizer, axes: Mapping[str, Array]
    ) -> None:
        self._about = conditions, optimizer, axes
        self._shape = tuple(values.size for values in axes.values())
        grids = np.meshgrid(*axes.values(), indexing="ij")
        cells = {name: grid.ravel() for name, grid in zip(axes, grids, strict=True)}
        numbers = np.arange(math.prod(self._shape))
        groups = [(conditions, numbers)]
        if sweeps_batch(optimizer, axes):
            sizes = cells.pop("batch")
            groups = [
                (conditions.with_batch(int(b)), numbers[sizes == b]) for b in np.unique(sizes)
            ]
        self._groups: list[tuple[Counts, Ensemble]] = []
        for sized, own in groups:
            settings = {name: values[own] for name, values in cells.items()}
            self._groups.append((own, sized.ensemble(optimizer, settings)))

    @property
    def undecided(self) -> Counts:
        """The numbers of the cells whose outcomes are not known yet."""
        return np.concatenate([own[each.stopping.in_play] for own, each in self._groups])

    @property
    def done(self) -> bool:
        """Whether every outcome is known."""
        return all(each.done for _, each in self._groups)

    def advance(self) -> None:
        """Take and judge one block of steps."""
        next(each for _, each in self._groups if not each.done).advance()

    def record(self) -> Outcomes:
        """Return the outcomes."""
        order = np.argsort(np.concatenate([own for own, _ in self._groups]))
        parts = zip(*(_outcomes(each) for _, each in self._groups), strict=True)
        outcomes: list[Any] = [np.concatenate(p)[order].reshape(self._shape) for p in parts]
        return Outcomes(*self._about, *outcomes)


def sweeps_batch(optimizer: Optimizer, names: Container[str]) -> bool:
    """Tell whether the mini-batch size is swept, and not a method's own setting named "batch"."""
    return "batch" in names and "batch" not in controls_of(type(optimizer))


def _outcomes(ensemble: Ensemble) -> tuple[Any, ...]:
    stopping = ensemble.stopping
    ends = STATUS_NAMES[stopping.status], stopping.steps, stopping.settled
    return *ends, ensemble.late_height(), ensemble.trap_height


def outcomes_of(
    conditions: Conditions, optimizer: Optimizer, axes: Mapping[str, Array]
) -> Outcomes:
    """Run a sweep. A large one goes in halves, so that the working arrays stay small."""
    sizes = [values.size for values in axes.values()]
    if math.prod(sizes) <= conditions.affordable(optimizer):
        sweeper = Sweeper(conditions, optimizer, axes)
        while not sweeper.done:
            sweeper.advance()
        return sweeper.record()
    longest = sizes.index(max(sizes))
    name = list(axes)[longest]
    halves = [
        outcomes_of(conditions, optimizer, {**axes, name: half})
        for half in np.array_split(axes[name], 2)
    ]
    outcomes = (np.concatenate([getattr(h, n) for h in halves], longest) for n in OUTCOMES)
    return Outcomes(conditions, optimizer, axes, *outcomes)
