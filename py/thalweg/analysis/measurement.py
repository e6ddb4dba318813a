"""Measurements on a path that use no theory: fitted rates, cycles and trends."""

from functools import cached_property

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Point, as_point, norm
from thalweg.engine.trajectory import Trajectory
from thalweg.minima.quadratic_model import Bowl
from thalweg.optimizers import GradientDescent, Momentum, Optimizer
from thalweg.optimizers.recurrences import Recurrence
from thalweg.problems import Landscape

_FEWEST_EQUATIONS = 4
_LONGEST_CYCLE = 24
_LONGEST_TAIL = 4000
_COSTLY_WORK, _COSTLY_SAMPLES = 5000, 32
"""Where rows × variables exceeds 5,000, f is evaluated at only about 32 steps of a tail."""


def step_lengths(path: Array) -> Array:
    """Return the distances between consecutive rows of a path."""
    return np.asarray(norm(np.diff(path, axis=0).T))


@np.errstate(all="ignore")
def fitted_recurrence(path: Array, bowl: Bowl, axis: int, misfit: float) -> Recurrence | None:
    """Fit eₖ₊₁ = T·eₖ − D·eₖ₋₁ to a path's error e along one eigenvector of the Hessian.

    The ratio of successive errors would be wrong for one that oscillates or follows k·ρᵏ. The
    result is None if too few errors are well above rounding error, or if the fit's relative
    residual exceeds `misfit`.
    """
    if len(path) < _FEWEST_EQUATIONS + 2:
        return None
    offset = (path - bowl.minimum) @ bowl.axes[axis]
    rounding = EPSILON * (np.abs(path).max(axis=1) + max(map(abs, bowl.minimum))) + 1e-290
    triples = np.column_stack([offset[:-2], offset[1:-1], offset[2:]])
    sizes = np.abs(triples).max(axis=1)
    clear = np.isfinite(sizes) & (sizes > 1e7 * np.maximum(rounding[:-2], rounding[2:]))
    if clear.sum() < _FEWEST_EQUATIONS:
        return None
    before, now, after = (triples[clear] / sizes[clear, None]).T

    # Where one factor explains everything, a second root would be fitted to the rounding.
    factor = float((before @ now + now @ after) / (before @ before + now @ now + EPSILON**2))
    errors = np.abs([now - factor * before, after - factor * now])
    if errors.max() < max(1e-6, misfit * abs(1 - abs(factor))):
        return Recurrence(factor, 0.0, factor)
    (trace, determinant), *_ = np.linalg.lstsq(np.column_stack([now, -before]), after, rcond=None)
    if np.abs(trace * now - determinant * before - after).max() > misfit:
        return None
    return Recurrence(float(trace), float(determinant), 0.0)


@np.errstate(all="ignore")
def linear_rule(land: Landscape, path: Array) -> Optimizer | None:
    """Return the gradient descent or momentum that takes these steps, if one does.

    Each step s is fitted as βs₋ − ηg, on the first steps and on some spread over the rest.
    """
    count = len(path) - 1
    rows = np.unique([*range(min(count, 6)), *np.linspace(0, count, 8, endpoint=False)]).astype(int)
    if not count:
        return None
    steps, before = path[rows + 1] - path[rows], path[rows] - path[np.maximum(rows - 1, 0)]
    terms = np.stack([-land.grad(path[rows].T).T, before], axis=-1)
    sizes = np.abs(steps).max(axis=1)
    clear = (sizes > 1e-7 * np.abs(path[rows]).max(axis=1)) & np.isfinite(terms).all(axis=(1, 2))
    if not clear[0]:
        return None
    matrix = (terms[clear] / sizes[clear, None, None]).reshape(-1, 2)
    target = (steps[clear] / sizes[clear, None]).ravel()
    for method, unknowns in (GradientDescent, 1), (Momentum, 2):
        found = np.linalg.lstsq(matrix[:, :unknowns], target, rcond=None)[0]
        is_exact = np.abs(matrix[:, :unknowns] @ found - target).max() < 1e-7
        if is_exact and target.size > unknowns and found[0] > 0 and 0 <= found[1:].sum() < 1:
            return method(*(float(f"{value:.8g}") for value in found))
    return None


def period(path: Array) -> int | None:
    """Return the period of the cycle that a path ends in, or None if it ends in none.

    Its last laps must coincide to a hundredth of their width. A zigzag that slowly dies away or
    drifts off does that too, so the laps must also be converging on one of about that width.
    """
    for length in range(2, min(_LONGEST_CYCLE, len(path) // 12) + 1):
        count = min(len(path) // (8 * length), 50)
        laps = path[-(2 * count + 1) * length :].reshape(2 * count + 1, length, -1)
        width = np.ptp(laps[-1], axis=0).max()
        moves = width > 1e7 * EPSILON * np.abs(laps[-1]).max()
        if not (moves and np.abs(laps[-1] - laps[-2]).max() < 0.01 * width):
            continue
        laps = laps[::count] / width
        strides = norm(np.diff(laps, axis=1).T).sum(axis=0)
        if _change_to_come(strides) < 0.01 and _change_to_come(laps) < 1:
            lap = laps[-1]  # It may itself be several shorter laps.
            repeats = (n for n in range(2, length) if np.abs(np.roll(lap, n, 0) - lap).max() < 0.01)
            return next(repeats, length)
    return None


def _change_to_come(three: Array) -> float:
    """Extrapolate three evenly spaced values as a geometric series, and sum what remains of it."""
    earlier, later = (float(np.abs(change).max()) for change in np.diff(three, axis=0))
    if later < 1e-8:
        return 0.0
    return later * later / (earlier - later) if later < earlier else np.inf


class Tail:
    """The last half of a run, or its last 4,000 steps."""

    def __init__(self, run: Trajectory) -> None:
        self._run = run
        self.steps = min((run.steps + 1) // 2, _LONGEST_TAIL)
        self.path = run.path[-1 - self.steps :]

    @cached_property
    def loss(self) -> Array:
        """The value of f at each step or, where that is costly, at evenly spaced steps."""
        land = self._run.land
        if not (land.trains or land.work > _COSTLY_WORK):
            return self._run.loss[-len(self.path) :]
        stride = -(-self.steps // _COSTLY_SAMPLES) | 1  # Odd, to sample both sides of a zigzag.
        return np.asarray(land.f(self.path[::-stride][::-1].T))

    @property
    def step_lengths(self) -> Array:
        """The length of each step."""
        return step_lengths(self.path)

    @property
    def middle(self) -> Point:
        """The mean position."""
        return as_point(self.path.mean(axis=0))

    def spread(self, about: Point) -> float:
        """Return the root-mean-square distance from a point."""
        return float(np.sqrt(np.square(self.path - about).sum(axis=1).mean()))

    @property
    def descends(self) -> bool:
        """Whether f is falling: at every step or, in a long tail, in the maxima of its 8 parts."""
        if len(self.loss) <= 32:
            return self.steps > 0 and bool(np.all(np.diff(self.loss) < 0))
        peaks = self.loss[len(self.loss) % 8 :].reshape(8, -1).max(axis=1)
        return bool(np.all(np.diff(peaks) < -1e3 * EPSILON * np.abs(peaks[1:])))

    @property
    def has_no_trend(self) -> bool:
        """Whether the mean of f changes between the halves by much less than f fluctuates."""
        early, late = np.array_split(self.loss, 2)
        return self.steps >= 50 and bool(abs(early.mean() - late.mean()) <= 0.5 * self.loss.std())

    @property
    def restless(self) -> bool:
        """Whether the ball moves to and fro for 50 steps or more, with steps that do not shrink."""
        if self.steps < 50:
            return False
        early, late = np.array_split(self.step_lengths, 2)
        extent = np.ptp(self.path, axis=0).max()
        moves = late.max() > 1e7 * EPSILON * np.abs(self.path).max()
        goes_round = early.sum() + late.sum() > 10 * extent
        return bool(moves and goes_round and late.mean() > 0.95 * early.mean())
