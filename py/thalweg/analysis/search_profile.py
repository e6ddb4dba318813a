"""One step's line search: φ(α) = f(p + αd), the α that were tried, and the acceptable ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from thalweg.basics.arrays import Array, Mask
from thalweg.basics.function import Function
from thalweg.basics.words import counted, figure
from thalweg.engine.replay import oracle_after, retake
from thalweg.engine.trajectory import Trajectory

_SAMPLES, _BISECTIONS = 240, 24
_NEAR = 5
"""The picture widens for a trial or an acceptable α within this many times the accepted one."""
_FAR = 100
"""Acceptable α are sought up to this many times the accepted one, or to the furthest trial."""
_NAMES = {"wolfe": "strong Wolfe search", "backtracking": "backtracking", "exact": "exact search"}


@dataclass(frozen=True)
class Profile:
    """One line search. Values of φ are given as their rise above φ(0)."""

    land: Function
    """The function as the search saw it, with that step's noise in the gradient."""
    p: Array
    d: Array
    search: str
    c1: float | None
    """The constant of the sufficient-decrease (Armijo) condition. None for an exact search."""
    c2: float | None
    """The constant of the curvature condition. None except in a Wolfe search."""
    trials: Array
    """Each α that it tried, in order."""
    alpha: float
    """The α that it accepted, or 0 if it failed."""

    def rise(self, alphas: Array) -> Array:
        """Return φ(α) − φ(0), which is NaN where f is undefined or overflows."""
        rise = self.land.f(self.p[:, None] + np.outer(self.d, alphas)) - self.land.f(self.p)
        return np.where(np.isfinite(rise), rise, np.nan)

    @cached_property
    def slope(self) -> float:
        """φ′(0)."""
        return float(self.land.grad(self.p) @ self.d)

    def slopes(self, alphas: Array) -> Array:
        """Return φ′(α)."""
        return np.asarray(self.d @ self.land.grad(self.p[:, None] + np.outer(self.d, alphas)))

    def decreases(self, alphas: Array) -> Mask:
        """Test each α for sufficient decrease. In an exact search any decrease is enough."""
        # Summed as the search sums it, so that the two agree where rounding decides.
        points, f = self.p[:, None] + np.outer(self.d, alphas), self.land.f(self.p)
        return np.asarray(self.land.f(points) <= f + (self.c1 or 0) * alphas * self.slope)

    def meets(self, alphas: Array) -> Mask:
        """Test each α against the search's conditions. All False for an exact search."""
        if self.c1 is None or not self.slope < 0:
            return np.zeros(alphas.shape, bool)
        met = self.decreases(alphas)
        if self.c2 is not None:
            met &= abs(self.slopes(alphas)) <= -self.c2 * self.slope
        return met

    @property
    def _scale(self) -> float:
        return self.alpha or (float(self.trials[0]) if self.trials.size else 1.0)

    @property
    def _far(self) -> float:
        return max(_FAR * self._scale, float(self.trials.max(initial=0)))

    @cached_property
    def acceptable(self) -> Array:
        """The intervals of α that meet the conditions, as rows of (low, high)."""
        near = np.linspace(0, _NEAR * self._scale, _SAMPLES)
        wide = np.geomspace(self._scale, self._far, _SAMPLES)
        return _intervals(self.meets, np.r_[near, wide, self.alpha])

    @cached_property
    def alphas(self) -> Array:
        """The α at which to draw φ: from 0 to past the nearby trials and acceptable intervals."""
        marks = np.r_[self.trials, self.acceptable.ravel()]
        reach = max(2.2 * self._scale, 1.12 * marks[marks < _NEAR * self._scale].max(initial=0))
        return np.linspace(0, min(reach, _NEAR * self._scale), _SAMPLES)

    @property
    def limits(self) -> tuple[float, float]:
        """The vertical range of the plot, cut at the top so that the dip stays visible."""
        rise = np.nan_to_num(self.rise(np.r_[self.alphas, self.alpha]))
        fall = float(-rise.min() or rise.max() or abs(self.slope) * self.alphas[-1]) or 1.0
        top = float(np.clip(1.1 * rise.max(), 0.3 * fall, fall))
        return min(1.18 * float(rise.min()), -0.3 * fall), top

    @property
    def sentence(self) -> str:
        """What the search found, in words."""
        name, tried = _NAMES[self.search], counted(len(self.trials), "trial")
        if not self.slope < 0:
            return "The direction does not point downhill, so no α will do, and the ball stays."
        if not self.alpha:
            return f"No α met the conditions in {tried}, so the ball stays."
        found = f"α\u00a0=\u00a0{figure(self.alpha, 4)} after {tried}"
        if self.c1 is None:
            return f"The {name} took {found}."
        if not self.meets(np.array([self.alpha]))[0]:
            return f"No α tried met both conditions. It took the lowest, {found}."
        low, high = next(span for span in self.acceptable if span[0] <= self.alpha <= span[1])
        span = f"{figure(low, 4)} to {'beyond ' * int(high >= self._far)}{figure(high, 4)}"
        others = ", among others" * (len(self.acceptable) > 1)
        return f"{name[0].upper()}{name[1:]} took {found}. Acceptable: {span}{others}."

    @property
    def curvature_test(self) -> str:
        """The curvature condition in words, and the trials that fail only that. May be empty."""
        if self.c2 is None or not self.slope < 0:
            return ""
        steep = np.flatnonzero(self.decreases(self.trials) & ~self.meets(self.trials)) + 1
        which = f"{len(steep)} trials lower φ enough, but end"
        if len(steep) == 1:
            which = f"Trial {steep[0]} lowers φ enough, but ends"
        condition = (
            f"The curvature condition is |φ′(α)|\u00a0≤\u00a0{figure(self.c2)}\u00a0|φ′(0)|."
        )
        return f"{condition} {which} on too steep a slope." if steep.size else condition


def profile_of(run: Trajectory, k: int) -> Profile | None:
    """Return the line search of the step from iterate k, or None if that step had none."""
    step = retake(run, k)
    search, d = getattr(step.optimizer, "search", None), getattr(step.after, "d", None)
    alpha = getattr(step.after, "alpha", None)
    if search not in _NAMES or d is None or alpha is None or np.shape(d) != step.p.shape:
        return None
    if not (np.isfinite(d).all() and 0 <= alpha < np.inf):
        return None
    if np.any(run.land.sparse & (step.p * step.to <= 0) & (step.p != step.to)):
        return None  # At a kink, φ has no one slope to search by.
    if np.array_equal(step.to, step.p):  # An α too small to move the ball counts as 0.
        alpha = 0.0
    # Recover α from the coordinate with the largest relative change, which rounds it least.
    i = int(np.argmax(abs(d) / (abs(step.p) + 1e-100)))
    trials = (step.trials[:, i] - step.p[i]) / d[i]
    is_taken = (step.trials == step.to).all(axis=1)
    trials = np.where(is_taken, alpha, trials)
    c1 = None if search == "exact" else getattr(step.optimizer, "c", None)
    c2 = getattr(step.optimizer, "c2", None) if search == "wolfe" else None
    trials = trials[(trials > 0) & (trials < np.inf)]
    return Profile(oracle_after(run, k), step.p, d, search, c1, c2, trials, float(alpha))


def _intervals(holds: Callable[[Array], Mask], grid: Array) -> Array:
    """Return the intervals of a grid on which a condition holds, with their ends bisected."""
    grid = np.unique(grid)
    met = holds(grid)
    edges = np.flatnonzero(met[1:] != met[:-1])
    low, high = grid[edges], grid[edges + 1]
    for _ in range(_BISECTIONS if edges.size else 0):
        middle = (low + high) / 2
        is_before = holds(middle) == met[edges]
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    ends = np.where(met[edges], low, high)
    intervals: Array = np.r_[grid[:1][met[:1]], ends, grid[-1:][met[-1:]]].reshape(-1, 2)
    return intervals[intervals[:, 1] > 0]
