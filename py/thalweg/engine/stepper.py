"""Stepping. Nothing here ever stops a ball: that is the job of `Stopping`."""

import functools
import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thalweg.basics.arrays import Array, Counts, Mask
from thalweg.basics.inputs import UnsuitedError
from thalweg.basics.words import joined, terms
from thalweg.engine.checked_steps import (
    CheckedEnsemble,
    checked_step,
    goes_singly,
    is_built_in,
    with_step_line,
)
from thalweg.engine.loops import LoopState
from thalweg.engine.oracle import FirstStepOracle, Noise, NoisyOracle, Oracle
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stopping import NEVER
from thalweg.engine.traced_steps import MOST_VARIABLES, TracedSteps
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import Optimizer, is_projected, retuned, settings_of
from thalweg.optimizers.traits import traits_of
from thalweg.problems.base import L1_PENALTY, MOST_FOR_MATRICES, Landscape

_LONGEST_BLOCK_SECONDS = 0.25
_STEPS_BEFORE_TRACING = 25
"""Tracing costs about as much as this many steps, and many runs end sooner."""

Entry = tuple[Any, int, int, int, int]
"""The state after a step, and the cumulative gradients, Hessians, values and skipped rows."""


class Stepper:
    """Moves one ball, or an array of balls, for as many steps as it is asked."""

    def __init__(
        self,
        land: Landscape,
        scheduler: Scheduler,
        start: ArrayLike,
        noise: Noise | None = None,
        *,
        own_draws: bool = False,
    ) -> None:
        """`start` is (n,) or (n, balls). With `own_draws` each ball gets independent noise."""
        if reason := refusal(scheduler.optimizer, land):
            raise UnsuitedError(reason)
        self._land, self.scheduler = land, scheduler
        self.p = np.array(start, dtype=float)
        self.k = 0
        members = self.p.shape[1] if own_draws else None
        self.oracle = NoisyOracle(land, noise, members) if noise else Oracle(land)
        self._can_trace = land.vectorized and not (
            land.region or land.work or (noise and noise.batch)
        )
        self._failure: BaseException | None = None
        self._checked, self._oracles = None, [self.oracle]
        optimizer = scheduler.optimizer
        self._is_trusted = is_built_in(optimizer) and not goes_singly(optimizer)
        self._projects = land.region is not None and is_projected(optimizer)
        if self.p.ndim == 1 or self._is_trusted:
            self.state = optimizer.init(self.p.copy())
            return
        if noise and members and not works_on_arrays(land, scheduler, self.p[:, 0]):
            seeds = ((noise.seed + i) % 2**32 for i in range(members))
            self._oracles = [NoisyOracle(land, replace(noise, seed=s), None) for s in seeds]
        self.state = None
        self._checked = CheckedEnsemble(optimizer, self.p, shared_draws=not own_draws)

    @property
    def last_steps(self) -> Counts | None:
        """For a loop, the last step of each ball's generator, or NEVER if it has not ended."""
        if not traits_of(self.scheduler.optimizer).is_loop:
            return None
        states = self._checked.states if self._checked else [self.state]
        return np.array([state.steps if state.ended else NEVER for state in states])

    def resume(self, k: int, p: Array, state: Any) -> None:
        """Continue one ball from its position and state after k steps."""
        self.oracle.skip(k - self.k)
        self.k, self.p, self.state = k, p, state

    def advance(
        self,
        count: int,
        log: list[Entry] | None = None,
        until: Callable[[Array], bool] | None = None,
    ) -> Array:
        """Take up to `count` steps, at least one, and return the positions, one row a step.

        `log` receives each step's Entry; without it, the steps may be traced. The block ends early
        at a position that passes the test `until`, and may for a method that is not built in.
        """
        if not self._is_trusted:
            return self._advance_checked(count, log, until)
        if log is None and (block := self._advance_traced(count)) is not None:
            return block
        block = np.empty((count, *self.p.shape))
        oracle, scheduler, p, state = self.oracle, self.scheduler, self.p, self.state
        step, varies, noisy = scheduler.optimizer.step, not scheduler.constant, oracle.noisy
        with np.errstate(all="ignore"):  # a ball that flies off is a result, not an error
            for row, k in enumerate(range(self.k + 1, self.k + count + 1)):
                if varies:
                    step = scheduler.at(k).step
                if noisy:
                    oracle.next_step()
                if self._projects:
                    aimed, state = step(self._oracle_for_step(oracle, k), p, state, k)
                    p, state = self._projected_step(p, aimed, state)
                else:
                    p, state = step(oracle, p, state, k)
                block[row] = p
                if log is not None:
                    log.append((state, *oracle.counts))
                if until is not None and until(p):
                    block = block[: row + 1]
                    break
        self.p, self.state, self.k = p, state, self.k + len(block)
        return block

    @property
    def is_traced(self) -> bool:
        """Whether the next steps run as traced code on floats, which is many times faster."""
        is_due = self.k >= max(_STEPS_BEFORE_TRACING, self.scheduler.changed_at)
        return is_due and self._traced is not None

    @functools.cached_property
    def _traced(self) -> TracedSteps | None:
        is_small = self.p.ndim == 1 and self.p.size <= MOST_VARIABLES
        if self.oracle.values or not (is_small and self._can_trace and self._is_trusted):
            return None
        return TracedSteps.of(self.scheduler, self.oracle, self.p.size, self.state)

    @np.errstate(all="ignore")
    def _advance_traced(self, count: int) -> Array | None:
        if not (self.is_traced and self._traced):
            return None
        if not (taken := self._traced.advance(self.oracle, self.p, self.state, self.k, count)):
            return None
        block, self.state = taken
        self.p, self.k = block[-1].copy(), self.k + count
        return block

    def _advance_checked(
        self, count: int, log: list[Entry] | None, until: Callable[[Array], bool] | None
    ) -> Array:
        """Take checked steps. Stop early at NaN, at the fence, at an error or when time is up.

        An error is raised only by the next call, so that the steps before it are judged first.
        """
        oracle, checked, rows = self.oracle, self._checked, list[Array]()
        deadline = time.perf_counter() + _LONGEST_BLOCK_SECONDS
        was_inside = checked is None and self._is_inside_fence()
        with np.errstate(all="ignore"):
            while not self._failure and len(rows) < (checked.limit(count) if checked else count):
                optimizer, k = self.scheduler.at(self.k + 1), self.k + 1
                for each in self._oracles:
                    each.next_step()
                try:
                    self._step_checked(optimizer, k)
                except (Exception, SystemExit) as error:  # noqa: BLE001 - raised below
                    self._failure = with_step_line(error, optimizer)
                    break
                self.k = k
                rows.append(self.p)
                if log is not None:
                    log.append((self.state, *oracle.counts))
                lost = not checked and not math.isfinite(self.p.sum())
                crossed = was_inside and not self._is_inside_fence()
                if lost or crossed or (until and until(self.p)) or time.perf_counter() > deadline:
                    break
        if self._failure and not rows:
            raise self._failure
        return np.array(rows).reshape(-1, *self.p.shape)

    def _step_checked(self, optimizer: Optimizer, k: int) -> None:
        oracles, before = [self._oracle_for_step(oracle, k) for oracle in self._oracles], self.p
        if not self._checked:
            is_copy = optimizer is not self.scheduler.optimizer
            aim = checked_step(optimizer, oracles[0], before, self.state, k, is_copy=is_copy)
            self.p, self.state = self._projected_step(before, *aim) if self._projects else aim
            return
        self.p = aimed = self._checked.step(optimizer, oracles, before, k)
        if self._projects:
            self.p = self._land.projected(aimed)
            self._checked.amend(after_projection, before, aimed, self.p)

    def _oracle_for_step(self, oracle: Oracle, k: int) -> Oracle:
        return FirstStepOracle(oracle, self._land) if k == 1 and self._projects else oracle

    def _projected_step(self, before: Array, aimed: Array, state: Any) -> tuple[Array, Any]:
        """Project a step's result onto the constraints, and correct the state to match."""
        if traits_of(self.scheduler.optimizer).is_recorded:  # A record is replayed unchanged.
            return aimed, state
        landed = self._land.projected(aimed)
        return landed, after_projection(state, before, aimed, landed)

    def _is_inside_fence(self) -> bool:
        return bool(np.abs(self.p - self._land.center).max() <= self._land.known.fence)

    def keep(self, wanted: Mask) -> None:
        """Drop the balls that are not wanted, with their state and their settings."""

        def kept(values: Any) -> Any:
            if isinstance(values, tuple):
                return tuple(map(kept, values))
            per_ball = np.shape(values)[-1:] == wanted.shape
            return np.compress(wanted, values, axis=-1) if per_ball else values

        scheduler = self.scheduler
        settings = {name: kept(value) for name, value in settings_of(scheduler.optimizer).items()}
        self.scheduler = Scheduler(
            retuned(scheduler.optimizer, settings), scheduler.changes, scheduler.schedule
        )
        self.p = kept(self.p)
        if self._checked:
            self._checked.keep(wanted)
        elif self.state:
            self.state = type(self.state)._make(map(kept, self.state))


def after_projection(state: Any, before: Array, aimed: Array, landed: Array) -> Any:
    """Return the state, with a velocity v replaced by the projected move if the step was p + v.

    Otherwise v would grow against the boundary, and Nesterov would look ahead through it and come
    to rest beside the minimum. A loop's own position is overwritten too.
    """
    if isinstance(state, LoopState):
        if np.shape(own := state.write_projection(aimed, landed)) == aimed.shape:
            own[...] = _really_moved(own, before, aimed, landed)
        return state
    v: Any = getattr(state, "v", None)
    if not (hasattr(state, "_replace") and np.shape(v) == aimed.shape):
        return state
    return state._replace(v=_really_moved(v, before, aimed, landed))


def _really_moved(v: Array, before: Array, aimed: Array, landed: Array) -> Array:
    is_step = before + v == aimed
    return np.where(is_step & (landed != aimed), landed - before, v)


def refusal(method: object, land: Landscape) -> str:
    """Return why a method, or its class, cannot run on a landscape, or "" if it can.

    A visitor's own method declares no traits, so it is never refused.
    """
    if not (reason := _reason(method, land)):
        return ""
    listed = (each for each in METHODS.values() if is_offered(each, land))
    suited = [each.title for each in listed if not _reason(each, land)]
    # The menu ends with the most specialized methods.
    instead = suited if len(suited) <= 3 else [*suited[:2], suited[-1]]
    title = getattr(method, "title", "")
    return f"{title} {reason}. {joined(instead)} can run here."


def is_offered(method: object, land: Landscape) -> bool:
    """Tell whether a method belongs on a landscape's menu, where it may still be refused."""
    suits = traits_of(method).suits
    return suits is None or suits(land)


def _reason(method: object, land: Landscape) -> str:
    traits, n = traits_of(method), len(land.names)
    is_listed = (method if isinstance(method, type) else type(method)) in METHODS.values()
    if land.general_constraints and is_listed and is_projected(method):
        return "would have to be projected onto the constraints, and these have no exact projection"
    if land.region and land.region.l1_ball and not is_projected(method):
        return "follows the constraints’ gradients, so the edges of an L1 ball would mislead it"
    if not land.has_hessian and traits.quadratic_cost:
        cost, unit = traits.quadratic_cost.format(n=n), "weights" if land.trains else "variables"
        return f"{cost}, which is too costly beyond {MOST_FOR_MATRICES} {unit}"
    if traits.needs_residuals and land.trains:
        return "needs every row’s gradient, and a network gives their mean"
    if traits.needs_residuals and not land.has_residuals:
        return "works on residuals, so it needs a model fitted to data"
    limitation = land.region and traits.constraints
    if limitation and not (limitation.takes_bounds and land.region and land.region.is_box):
        return limitation.reason.format_map(terms(land.sign)._asdict())
    if land.kink and traits.at_a_kink and not (traits.takes_l1 and land.kink == L1_PENALTY):
        return f"{traits.at_a_kink}, so the kinks of {land.kink} would mislead it"
    return traits.refuses(land) if traits.refuses else ""


def iterates(land: Landscape, optimizer: Optimizer, start: ArrayLike, steps: int) -> Array:
    """Take exactly `steps` steps, and return every position from the start on."""
    stepper = Stepper(land, Scheduler(optimizer), start)
    blocks = [stepper.p[None].copy()]
    while stepper.k < steps:
        blocks.append(stepper.advance(steps - stepper.k))
    return np.concatenate(blocks)


def works_on_arrays(land: Landscape, scheduler: Scheduler, start: ArrayLike) -> bool:
    """Test whether a method gives the same steps on an array of balls as on each alone."""
    optimizer = scheduler.optimizer
    if not is_built_in(optimizer):
        spread = np.linspace(1, 0.6, 5)
        settings = {n: v * spread for n, v in settings_of(optimizer).items() if type(v) is float}
        starts = np.reshape(start, (-1, 1)) + 0.1 * land.half_width * (1 - spread)
        iterates(land, retuned(optimizer, settings), starts, 10)
    return not goes_singly(optimizer)
