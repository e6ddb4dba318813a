"""The landscape as a method meets it: counted, and perhaps noisy.

Draws are indexed by step, so the same seed always gives the same path.
"""

import copy
import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from thalweg.basics.arrays import Array, Real, column
from thalweg.basics.function import Function
from thalweg.basics.inputs import NOT_NEGATIVE, InputError, whole_number
from thalweg.optimizers.traits import traits_of
from thalweg.problems import Landscape

MOST_IN_BATCH = 1024
_DRAWN_AT_ONCE = 16_384

Gradient = Callable[[Array], Array]


class UnsuitedError(InputError):
    """A landscape refuses a method, which is no fault in the method's code."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.unsuited = True


@dataclass(frozen=True)
class Noise:
    """What disturbs the gradient: N(0, σ²) on each component, a mini-batch of rows, or both."""

    sigma: float = 0.0
    seed: int = 0
    batch: int | None = None

    def __post_init__(self) -> None:
        checked = {
            "sigma": NOT_NEGATIVE.check("The noise σ", self.sigma),
            "seed": whole_number("The seed", self.seed, 0, 2**32 - 1),
        }
        if self.batch is not None:
            checked["batch"] = whole_number("The batch size", self.batch, 1, MOST_IN_BATCH)
        vars(self).update(checked)

    def __bool__(self) -> bool:
        return self.sigma > 0 or self.batch is not None

    def on(self, optimizer: object) -> "Noise":
        """Give the noise that reaches a method: none, if it takes no gradient."""
        traits = traits_of(optimizer)
        return self if traits.needs_gradient and not traits.needs_residuals else Noise()

    def has_cheap_steps(self, land: Landscape) -> bool:
        """Tell whether a step costs far less than a look at f on all of a large table."""
        return self.batch is not None and land.steps_at_once < Landscape.steps_at_once

    def require_rows(self, land: Landscape) -> None:
        """Refuse mini-batches on a landscape that has no data."""
        if self.batch is not None and not land.rows:
            raise InputError("Mini-batches need data points. Use a fit, or no batch.")


class Oracle(Function):
    """The landscape as a method meets it, with its evaluations counted.

    For a method that searches, which is one that asks for f, the last answers are kept:
    where a search ends, the next step begins, and pays nothing again.
    """

    noisy = False

    def __init__(self, land: Function) -> None:
        self.land, self.shapes, self.l1 = land, land.shapes, land.l1
        self.gradients = self.hessians = self.values = 0
        self._last: defaultdict[str, list[tuple[object, Any]]] = defaultdict(list)

    def f(self, p: Array) -> Real:
        value: Real = self._recalled("f", "values", p)
        return value

    def grad(self, p: Array) -> Array:
        if self.values:
            return np.asarray(self._recalled("grad", "gradients", p))
        self.gradients += 1
        return self.land.grad(p)

    def hess(self, p: Array) -> Array:
        if self.values:
            return np.asarray(self._recalled("hess", "hessians", p))
        self.hessians += 1
        return self.land.hess(p)

    def linearized(self, p: Array) -> tuple[Array, Array]:
        """A Jacobian counts as a gradient."""
        if not getattr(self.land, "has_residuals", True):
            raise UnsuitedError("This method needs residuals, so it works on a fit of data only.")
        found: tuple[Array, Array] = self._recalled("linearized", "gradients", p)
        return found

    def projected(self, p: Array) -> Array:
        """Find the nearest point that the constraints allow, which costs no evaluation."""
        return self.land.projected(p)

    def prox(self, p: Array, lr: Real) -> Array:
        return self.land.prox(p, lr)

    def _recalled(self, method: str, count: str, p: Array) -> Any:
        # Two are kept, so that a refused trial does not push out the point that it was made from.
        point = np.asarray(p)
        key, kept = (point.shape, point.dtype, point.tobytes()), self._last[method]
        if len(kept) == 2 and kept[1][0] == key:
            kept.reverse()
        elif not (kept and kept[0][0] == key):
            setattr(self, count, getattr(self, count) + 1)
            kept[:] = [(key, getattr(self.land, method)(p)), *kept[:1]]
        known = kept[0]
        return known[1].copy() if isinstance(known[1], np.ndarray) else known[1]

    def next_step(self) -> None:
        """Move on to the next step's draws."""

    def skip(self, steps: int) -> None:
        """Pass over the draws of some steps."""

    def coming_draws(self, steps: int) -> Array:
        """Give what noise will add to the gradient in the next steps, one a row."""
        return np.empty((steps, 0))

    def stand_in(self, land: Function, draw: Array) -> Self:
        """Make a twin that asks another landscape and adds a given draw, for tracing."""
        twin = copy.copy(self)
        twin.land = land
        return twin


class NoisyOracle(Oracle):
    """An oracle whose gradient is disturbed. All evaluations within one step meet the same draw."""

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
        self._gradient: Gradient = land.grad
        self._batches = _batches(noise, land, balls) if noise.batch else None

    def next_step(self) -> None:
        if self._used == len(self._draws):
            self.coming_draws(max(1, min(128, _DRAWN_AT_ONCE // math.prod(self._shape))))
        self._draw = self._draws[self._used]
        self._used += 1
        if self._batches:
            self._gradient = next(self._batches)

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
            more = self._sigma * self._random.standard_normal(shape) if self._sigma else None
            left = np.concatenate([left, np.zeros(shape) if more is None else more])
        self._draws, self._used = left, 0
        return left[:steps]

    def stand_in(self, land: Function, draw: Array) -> Self:
        twin = super().stand_in(land, draw)
        vars(twin).update(_gradient=land.grad, _draw=draw)
        return twin

    def grad(self, p: Array) -> Array:
        self.gradients += 1
        g, draw = self._gradient(p), self._draw
        return g + (draw if draw.ndim == g.ndim else column(draw, g))


class FromOutside(Oracle):
    """The first step's oracle. A start outside may have no slope, and is then only projected."""

    def __init__(self, oracle: Oracle, land: Landscape) -> None:
        self._oracle, self._allows = oracle, land.allows
        self.land: Function = oracle.land
        self.shapes, self.l1 = oracle.shapes, oracle.l1
        vars(self).update(f=oracle.f, hess=oracle.hess, linearized=oracle.linearized)

    def grad(self, p: Array) -> Array:
        g = self._oracle.grad(p)
        return np.where(np.isfinite(g).all(axis=0) | self._allows(p), g, 0.0)


def _batches(noise: Noise, land: Landscape, balls: tuple[int, ...]) -> Iterator[Gradient]:
    random = np.random.RandomState([noise.seed, 1])
    draws = (random.random_sample((*balls, noise.batch or 1)) for _ in itertools.count())
    return (functools.partial(land.batch_grad, rows=(d * land.rows).astype(int)) for d in draws)
