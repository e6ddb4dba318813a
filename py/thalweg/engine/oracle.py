"""What a method evaluates: the landscape, with each call counted and perhaps with noise.

Random draws are indexed by step, so the same seed always gives the same path.
"""

import copy
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from thalweg.basics.arrays import Array, Counts, Real, column, norm
from thalweg.basics.function import Function
from thalweg.basics.inputs import NOT_NEGATIVE, InputError, UnsuitedError, shown, whole_number
from thalweg.optimizers.protocol import is_projected
from thalweg.optimizers.traits import traits_of
from thalweg.problems import Landscape

if TYPE_CHECKING:
    from thalweg.constraints.system import Constraints

_ALWAYS_DRAWABLE = 1024
"""A batch may have this many rows even if the data have fewer."""
_DRAWN_AT_ONCE = 16_384


@dataclass(frozen=True)
class Noise:
    """What disturbs the gradient: N(0, σ²) on each component, a mini-batch of rows, or both."""

    sigma: float = 0.0
    seed: int = 0
    batch: int | None = None
    shuffle: bool = False
    """Whether batches are cut from a new permutation each epoch, or drawn with replacement."""

    def __post_init__(self) -> None:
        checked = {
            "sigma": NOT_NEGATIVE.check("The noise σ", self.sigma),
            "seed": whole_number("The seed", self.seed, 0, 2**32 - 1),
        }
        if self.batch is not None:
            checked["batch"] = whole_number("The batch size", self.batch, 1, 10**9)
        if not isinstance(self.shuffle, bool | np.bool_):
            raise InputError(f"shuffle must be True or False, not {shown(self.shuffle)}.")
        checked["shuffle"] = bool(self.shuffle)
        vars(self).update(checked)

    def __bool__(self) -> bool:
        return self.sigma > 0 or self.batch is not None

    def on(self, optimizer: object, land: Landscape) -> "Noise":
        """Return the noise that applies to a method. One shuffled batch of all rows is dropped."""
        self.require_rows(land)
        traits = traits_of(optimizer)
        if traits.needs_residuals or not (traits.needs_gradient and is_projected(optimizer)):
            return Noise()
        is_whole = self.shuffle and (self.batch or 0) >= land.rows
        return replace(self, batch=None) if is_whole else self

    def epoch(self, land: Function) -> int:
        """Return the number of steps in one pass over the data."""
        return math.ceil(land.rows / self.batch) if self.batch else 1

    def has_cheap_steps(self, land: Landscape) -> bool:
        """Tell whether a mini-batch step costs far less than one value of f on the whole table."""
        return self.batch is not None and land.steps_at_once < Landscape.steps_at_once

    def require_rows(self, land: Landscape) -> None:
        """Raise InputError if there are no rows to draw a batch from, or too few."""
        if self.batch is not None and not land.rows:
            raise InputError(
                "Mini-batches need data points. Use a fit, a function with rows, or no batch."
            )
        if (self.batch or 0) > max(land.rows, _ALWAYS_DRAWABLE):
            raise InputError(
                f"The batch size must be at most the {land.rows:,} rows, not {self.batch:,}."
            )


class Oracle(Function):
    """A landscape whose evaluations are counted.

    Once a method has asked for f, as a line search does, the last results are cached: the next step
    begins where the search ended, and is not charged for that point again.
    """

    noisy = False

    def __init__(self, land: Function) -> None:
        self.land, self.shapes, self.l1 = land, land.shapes, land.l1
        self.rows = land.rows
        self.gradients = self.hessians = self.values = 0
        self.rows_skipped = 0
        """How many fewer rows were read than if every evaluation had read them all."""
        self._last: defaultdict[str, list[tuple[object, Any]]] = defaultdict(list)

    def f(self, p: Array) -> Real:
        value: Real = self._cached("f", "values", p)
        return value

    def grad(self, p: Array) -> Array:
        if self.values:
            return np.asarray(self._cached("grad", "gradients", p))
        self.gradients += 1
        return self.land.grad(p)

    def batch_grad(self, p: Array, rows: Counts) -> Array:
        self.gradients += 1
        self.rows_skipped += self.rows - rows.shape[-1]
        return self.land.batch_grad(p, rows)

    def hess(self, p: Array) -> Array:
        if self.values:
            return np.asarray(self._cached("hess", "hessians", p))
        self.hessians += 1
        return self.land.hess(p)

    def linearized(self, p: Array) -> tuple[Array, Array]:
        """A Jacobian counts as a gradient."""
        if not getattr(self.land, "has_residuals", True):
            raise UnsuitedError("This method needs residuals, so it works on a fit of data only.")
        found: tuple[Array, Array] = self._cached("linearized", "gradients", p)
        return found

    def projected(self, p: Array) -> Array:
        """Find the nearest point that the constraints allow, which costs no evaluation."""
        return self.land.projected(p)

    @cached_property
    def constraints(self) -> "Constraints":
        return self.land.constraints

    def corner(self, g: Array) -> Array:
        return self.land.corner(g)

    def prox(self, p: Array, lr: Real) -> Array:
        return self.land.prox(p, lr)

    @property
    def counts(self) -> tuple[int, int, int, int]:
        """The gradients, Hessians and values evaluated so far, and the rows skipped."""
        return self.gradients, self.hessians, self.values, self.rows_skipped

    def last_gradient_norm(self) -> float:
        """Return the norm of the last cached gradient, or infinity if there is none."""
        kept = self._last["grad"]
        return float(norm(kept[0][1])) if kept else math.inf

    def _cached(self, method: str, count: str, p: Array) -> Any:
        """Call the landscape's `method` and add 1 to `count`, unless the result is cached."""
        # Two are kept, so that a rejected trial point does not evict the current point.
        point = np.asarray(p)
        key, kept = (point.tobytes(), point.shape, point.dtype), self._last[method]
        if not (kept and kept[0][0] == key):
            if len(kept) == 2 and kept[1][0] == key:
                kept.reverse()
            else:
                vars(self)[count] += 1
                kept[:] = (key, getattr(self.land, method)(p)), *kept[:1]
        answer = kept[0][1]
        return answer.copy() if isinstance(answer, np.ndarray) else answer

    def next_step(self) -> None:
        """Move on to the next step's draws."""

    def skip(self, steps: int) -> None:
        """Discard the draws of some steps."""

    def coming_draws(self, steps: int) -> Array:
        """Return the noise of the next steps, one a row, without using it up."""
        return np.empty((steps, 0))

    def for_tracing(self, land: Function, draw: Array) -> Self:
        """Return a copy that evaluates `land` and adds `draw`, both symbolic, for tracing."""
        copied = copy.copy(self)
        copied.land = land
        return copied


class NoisyOracle(Oracle):
    """An oracle with a noisy gradient. All evaluations within one step get the same draw."""

    noisy = True

    def __init__(self, land: Landscape, noise: Noise, members: int | None) -> None:
        """With `members`, each of that many balls gets its own draws; otherwise all share them."""
        super().__init__(land)
        noise.require_rows(land)
        balls = () if members is None else (members,)
        self._sigma, self._shape = noise.sigma, (len(land.names), *balls)
        # RandomState's stream is frozen across NumPy versions, so a link keeps its path.
        # It is made at once: the page loads numpy.random on demand, which must not fail in mid-run.
        self._random = np.random.RandomState(noise.seed)
        self._draws, self._used = np.empty((0, *self._shape)), 0
        self._batches = batches(noise, land.rows, balls) if noise.batch else None
        self._batch: Counts | None = None
        self.epoch = noise.epoch(land)

    def next_step(self) -> None:
        if self._batches:
            self._batch = next(self._batches)
        if self._sigma:
            if self._used == len(self._draws):
                self.coming_draws(max(1, min(128, _DRAWN_AT_ONCE // math.prod(self._shape))))
            self._draw = self._draws[self._used]
            self._used += 1

    def skip(self, steps: int) -> None:
        if self._batches or steps * math.prod(self._shape) > _DRAWN_AT_ONCE:
            for _ in range(steps):
                self.next_step()
        else:
            self.coming_draws(steps)
            self._used += steps

    def coming_draws(self, steps: int) -> Array:
        left = self._draws[self._used :]
        if steps > len(left):
            shape = (steps - len(left), *self._shape)
            left = np.concatenate([left, self._sigma * self._random.standard_normal(shape)])
        self._draws, self._used = left, 0
        return left[:steps]

    def for_tracing(self, land: Function, draw: Array) -> Self:
        copied = super().for_tracing(land, draw)
        vars(copied).update(_draw=draw)
        return copied

    def grad(self, p: Array) -> Array:
        return self.full_grad(p) if self._batch is None else self.batch_grad(p, self._batch)

    def full_grad(self, p: Array) -> Array:
        self.gradients += 1
        return self._with_noise(self.land.grad(p))

    def batch_grad(self, p: Array, rows: Counts) -> Array:
        self.gradients += 1
        self.rows_skipped += self.rows - rows.shape[-1]
        g = self.land.batch_grad(p, rows)
        return self._with_noise(g) if self._sigma else g

    def _with_noise(self, g: Array) -> Array:
        if not self._sigma:
            return g
        return g + (self._draw if self._draw.ndim == g.ndim else column(self._draw, g))


class FirstStepOracle(Oracle):
    """The oracle for the first step under constraints.

    An undefined gradient at an infeasible start is replaced by 0, so that the step only projects.
    """

    def __init__(self, oracle: Oracle, land: Landscape) -> None:
        self._oracle, self._allows = oracle, land.allows
        self.land: Function = oracle.land
        self.shapes, self.l1 = oracle.shapes, oracle.l1
        vars(self).update(f=oracle.f, hess=oracle.hess, linearized=oracle.linearized)
        vars(self).update(rows=oracle.rows, epoch=oracle.epoch, batch_grad=oracle.batch_grad)

    def grad(self, p: Array) -> Array:
        return self._or_zero(self._oracle.grad(p), p)

    def full_grad(self, p: Array) -> Array:
        return self._or_zero(self._oracle.full_grad(p), p)

    def _or_zero(self, g: Array, p: Array) -> Array:
        return np.where(np.isfinite(g).all(axis=0) | self._allows(p), g, 0.0)


def batches(noise: Noise, rows: int, balls: tuple[int, ...] = ()) -> Iterator[Counts]:
    """Yield each step's row indices. The last batch of a shuffled epoch may be smaller."""
    random, size = np.random.RandomState([noise.seed, 1]), noise.batch or rows
    steps = max(1, min(128, _DRAWN_AT_ONCE // (size * math.prod(balls))))
    while True:
        if noise.shuffle:
            orders = [random.permutation(rows) for _ in range(math.prod(balls))]
            order = np.reshape(orders, (*balls, rows))
            yield from (order[..., first : first + size] for first in range(0, rows, size))
        else:
            yield from (random.random_sample((steps, *balls, size)) * rows).astype(int)
