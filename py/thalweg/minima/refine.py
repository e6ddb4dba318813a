"""Refining a point to the minimum below it, to full precision, with or without constraints.

`size` is a length over which the function changes much, such as its map's half-width.
"""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Mask, Real, norm
from thalweg.basics.eigen import equilibrated, spectrum
from thalweg.basics.function import Function
from thalweg.minima.probes import (
    PROBE,
    directions,
    is_continuous,
    is_level,
    rounded,
    skew_direction,
    steepest_slopes,
)
from thalweg.minima.quadratic_model import is_bowl_shaped

if TYPE_CHECKING:
    from thalweg.constraints.region import Region

_NEWTON_STEPS, _BFGS_STEPS, _MOST_TRIALS = 150, 400, 70
_MOST_ZIGZAGS = 10
"""Newton's method is given up after this many steps that were cut very short, as at a kink."""
_TOUCHING = 1e-9
"""A constraint within this fraction of `size` counts as active."""
_Test: TypeAlias = Callable[[Array], bool]
"""Tells whether a search may stop at a point."""


@np.errstate(all="ignore")
def search_from(
    function: Function, start: Array, size: float, region: "Region | None" = None
) -> Array | None:
    """Return the point at which descent from `start` can go no lower.

    The result is None if the search runs off without end, does not converge, or ends at a pole.
    """
    refiner = Refiner(function, size, region)

    def endless(p: Array) -> bool:
        return not norm(p - start) < 1e12 * size

    p, ended = refiner.descend(refiner.project(start), endless)
    if endless(p) or not (ended and refiner.is_continuous(p)):
        return None
    if refiner.face(p) or refiner.is_at_bottom(p):
        return refiner.polished(p)
    if level := refiner.is_level(p):  # At a flat minimum f ties long before its slope does.
        p = refiner.polished(p)
    tidy = rounded(function, p[:, None], size, by_value=not level)[:, 0]
    return tidy if region is None or region.contains(tidy) else p


def sparse_variables(n: int, l1: Array | None, region: "Region | None") -> Mask:
    """Tell which variables an L1 penalty or an L1 ball can hold at exactly 0."""
    ball = region and region.l1_ball
    return np.zeros(n) + (0 if l1 is None else l1) + (ball.a if ball else 0) > 0


class Face(NamedTuple):
    """The quadratic model of f in the subspace left free by active constraints and L1 zeros."""

    eigenvalues: Array
    """Those of the Lagrangian's reduced Hessian. Any within rounding error of 0 is 0."""
    eigenvectors: Array
    """One a column."""
    slopes: Array
    """The gradient's component along each eigenvector."""
    leaving: float
    """The norm of the gradient's part that would move variables away from their L1 zeros."""
    is_firm: bool
    """Whether each L1 zero is strict: the penalty's weight exceeds the slope of the rest of f."""


class Refiner:
    """An active-set Newton method: it moves along active constraints, and keeps L1 zeros at 0."""

    def __init__(self, function: Function, size: float, region: "Region | None") -> None:
        self.function, self.size, self.region = function, size, region
        self._signs = region.signs if region else 0.0

    def _kinked(self, p: Array) -> Mask:
        """Tell which variables meet a kink at 0, and no bound."""
        return sparse_variables(p.size, self.function.l1, self.region) & np.equal(self._signs, 0)

    def _moved(self, p: Array, step: Array) -> Array:
        """Take a step and project it. A variable that would cross its L1 kink stops at 0."""
        there = p + step
        return self.project(np.where(self._kinked(p) & (there * np.sign(p) < 0), 0.0, there))

    def project(self, p: Array) -> Array:
        """Find the nearest feasible point."""
        return p if self.region is None else self.region.project(p)

    def _gradient(self, p: Array) -> Array:
        # An infinite slope, as that of √x at a bound, still has a direction.
        return np.asarray(np.clip(self.function.least_grad(p, self._signs), -1e100, 1e100))

    def face(self, p: Array) -> Face | None:
        """Restrict f to the constraints and kinks that hold p back. Return None if none does."""
        region, l1 = self.region, self.function.l1
        if region is None and l1 is None:
            return None
        g, disc, ball = self._gradient(p), region and region.disc, region and region.l1_ball
        active = region.active(p, g, _TOUCHING * self.size) if region else ()
        held = [a for a in active if a.multiplier or a.constraint.equality]
        l1_weights = np.zeros(p.size) if l1 is None else l1
        if ball:
            multiplier = sum(a.multiplier for a in held if a.constraint.text == ball.text)
            l1_weights = l1_weights + multiplier * np.array(ball.a)
        zeros = self._kinked(p) & (p == 0) & (l1_weights > 0)
        if not (held or zeros.any()):
            return None
        normals = [*(a.constraint.normal(p) for a in held), *np.eye(p.size)[zeros]]
        _, sizes, vectors = np.linalg.svd(normals)
        tangents = vectors[np.count_nonzero(sizes > 1e-10) :].T * ~zeros[:, None]
        hessian = np.nan_to_num(self.function.hess(p), posinf=0, neginf=0)
        # An active disc adds its own curvature, times its multiplier, to the Lagrangian's.
        disc_curvature = sum(
            norm(a.push(p)) / disc.radius for a in held if disc and a.constraint is disc
        )
        values, axes = np.linalg.eigh(
            tangents.T @ hessian @ tangents + disc_curvature * np.eye(len(tangents.T))
        )
        axes = tangents @ axes
        noise = 1e-11 * (
            (np.abs(axes) * (np.abs(hessian) @ np.abs(axes))).sum(axis=0) + disc_curvature
        )
        curved, slopes = np.abs(values) > noise, g @ axes
        return Face(
            values * curved,
            axes,
            slopes * (curved | (np.abs(slopes) > 1e-12 * norm(g))),
            float(norm((g + sum(a.push(p) for a in held)) * zeros)),
            bool(np.all(np.abs(self.function.grad(p)[zeros]) < (1 - 1e-7) * l1_weights[zeros])),
        )

    def slope(self, p: Array) -> float:
        """Measure the part of the gradient that no constraint or kink holds back."""
        face = self.face(p)
        return float(norm(np.append(face.slopes, face.leaving) if face else self.function.grad(p)))

    def newton_step(self, p: Array) -> Array:
        """Return Newton's step with the eigenvalues' absolute values, so that it goes downhill."""
        if face := self.face(p):
            lengths = np.where(face.eigenvalues, face.slopes / np.abs(face.eigenvalues), 0.0)
            linear = face.slopes * (face.eigenvalues == 0)
            far = max(self.size, np.abs(p).max()) / (norm(linear) or 1)
            return np.asarray(-face.eigenvectors @ (lengths + far * linear))
        units, matrix = equilibrated(self.function.hess(p))
        values, vectors = spectrum(matrix)
        slopes = vectors @ (units * self.function.grad(p))
        return np.asarray(-units * (slopes / np.maximum(np.abs(values), 1e-15) @ vectors))

    def is_level(self, p: Array) -> bool:
        """Tell whether p is stationary, as it is not on a slope or a kink."""
        if not (face := self.face(p)):
            return is_level(self.function, p, self.size)
        least = 1e-9 * (norm(self._gradient(p)) + np.max(self.function.penalty_grad(p * 0 + 1)))
        rounding = least + 1e-7 * self.size * np.abs(face.eigenvalues)
        return bool(np.all(np.abs(face.slopes) <= rounding) and face.leaving <= least)

    def is_continuous(self, p: Array) -> bool:
        """Tell whether f has no pole at p, and is finite on any constraint that is active there."""
        if not self.face(p):
            return is_continuous(self.function, p, self.size)
        g = self._gradient(p)
        there = self.project(p - _TOUCHING * self.size * g / (norm(g) or 1))
        return bool(np.isfinite(self.function.f(there)))

    def is_at_bottom(self, p: Array) -> bool:
        """Tell whether a positive definite Hessian proves a strict minimum right beside p."""
        function, size = self.function, self.size
        if face := self.face(p):
            is_curved = face.is_firm and np.all(face.eigenvalues > 0)
            return bool(is_curved and norm(self.newton_step(p)) < 1e-9 * size)
        if not (
            is_bowl_shaped(function, p, size) and norm(step := self.newton_step(p)) < PROBE * size
        ):
            return False
        # Past a kink or beside a curved floor, the Hessian points to a bottom that is not there.
        further = norm(self.newton_step(p + step))
        return further <= norm(step) / 2 + 1e-9 * size and is_bowl_shaped(function, p + step, size)

    def polished(self, p: Array) -> Array:
        """Refine the last digits by Newton steps, going by their lengths as values of f now tie."""
        step, f = self.newton_step(p), self.function.f
        for _ in range(_NEWTON_STEPS):
            further = self.newton_step(there := self._moved(p, step))
            if not norm(further) < 0.95 * norm(step) < PROBE * self.size:
                break
            rounding = 1e-12 * (abs(f(p)) + norm(self._gradient(p)) * np.abs(p).max())
            if self.face(p) and not f(there) <= f(p) + rounding:  # It has stepped over a kink.
                break
            p, step = there, further
        tiny = 1e-15 * min(self.size, np.abs(p).max()) if self.face(p) else 1e-100 * self.size
        return np.where(np.abs(p) < tiny, 0.0, p)

    def descend(self, p: Array, done: _Test) -> tuple[Array, bool]:
        """Descend from p, along kinks if need be. Return the end, and whether it converged."""
        p, ended = self._newton(p, done)
        if done(p) or (ended and self.is_level(p)):
            return p, ended
        function, size = self.function, self.size
        if self.region is None:
            return _along_kinks(function, p, size, done)
        around = self.project(p[:, None] + PROBE * size * directions(function, p))
        weight = 10 * float(np.fmax.reduce(norm(function.grad(around)), initial=0))
        penalized = _ExactPenalty(function, self.region, weight)
        end, ended = _along_kinks(penalized, p, size, done)
        end = self.project(rounded(penalized, end[:, None], size, by_value=True)[:, 0])
        return (end if function.f(end) <= function.f(p) else p), ended

    def _newton(self, p: Array, done: _Test) -> tuple[Array, bool]:
        """Take damped Newton steps. Return the end, and whether they stopped before the limit."""
        f, radius, zigzags = self.function.f, 4 * PROBE * self.size, 0
        kinked, has_new_zero = self._kinked(p), False
        for _ in range(_NEWTON_STEPS + 6 * np.count_nonzero(kinked)):
            before = p
            # A projected gradient step finds the active constraints, and frees zeros. That waits
            # until Newton's steps stop making zeros, or the two would undo each other.
            if (self.region or kinked.any()) and not has_new_zero:
                g = self._gradient(p)
                p = self._backtracked(p, -radius * g / (norm(g) or 1), 1.0, may_tie=False)[0]
            length = norm(step := self.newton_step(p))
            if not math.isfinite(length) or done(p):
                return p, math.isfinite(f(p))
            first = min(1.0, radius / (length or 1))
            there, share = self._backtracked(p, step, first, may_tie=True)
            if there is not p and f(there) == f(p) and norm(self.newton_step(there)) == length:
                there = p
            was_waiting, has_new_zero = has_new_zero, bool(np.any(kinked & (there == 0) & (p != 0)))
            if has_new_zero or (was_waiting and there is before):
                p, radius = there, max(radius, 4 * norm(there - before))
                continue
            if there is before:
                return p, True
            p, radius = there, max(radius / 3, 4 * norm(there - before))
            zigzags += 0 < share < min(first, 1e-3)
            if zigzags > _MOST_ZIGZAGS:
                break
        return p, False

    def _backtracked(
        self, p: Array, step: Array, share: float, *, may_tie: bool
    ) -> tuple[Array, float]:
        """Backtrack until f is lower. Return the point and the step's fraction, or p and 0."""
        value = self.function.f(p)
        # Only a flat minimum at 0 would take the steps below this, and never end them.
        least = EPSILON * np.maximum(np.abs(p), 1e-9 * self.size)
        if self.region:  # A projection rounds every coordinate, and may gain by that alone.
            least, value = 4 * least.max(), value - 2 * EPSILON * np.abs(value) * (not may_tie)
        crossing = self._kinked(p) & (step * np.sign(p) < 0)
        to_kink = (1 + 4 * EPSILON) * np.min(-p[crossing] / step[crossing], initial=math.inf)
        for _ in range(_MOST_TRIALS):
            there = self._moved(p, share * step)
            if np.all(np.abs(there - p) <= least) and share < to_kink:
                break
            # Values tie in rounding while the slope still leads on, so a whole step may tie.
            lower = self.function.f(there)
            if -math.inf < lower < value or (may_tie and share in {1, to_kink} and lower == value):
                return there, share
            share = max(share / 3, to_kink) if share > to_kink else share / 3
        return p, 0.0


class _ExactPenalty(Function):
    """f plus a multiple of the distance from the region, which makes the boundary one more kink."""

    def __init__(self, function: Function, region: "Region", weight: float) -> None:
        self._function, self._region, self._weight = function, region, weight

    def f(self, p: Array) -> Real:
        value: Real = self._function.f(p) + self._weight * norm(p - self._region.project(p))
        return value

    def grad(self, p: Array) -> Array:
        out = p - self._region.project(p)
        return np.asarray(
            self._function.grad(p) + self._weight * out / np.maximum(norm(out), 1e-300)
        )

    def hess(self, p: Array) -> Array:
        return self._function.hess(p)


def _along_kinks(function: Function, p: Array, size: float, done: _Test) -> tuple[Array, bool]:
    """Descend on a nonsmooth function. Return the end, and whether the search converged."""
    # Start just off p: exactly on a kink, the gradient says nothing about either side.
    end, ended = _nonsmooth_bfgs(function, p + 1e-9 * size * skew_direction(p.size), size, done)
    p, ended = (end, ended) if function.f(end) < function.f(p) else (p, True)
    near, far = steepest_slopes(function, p, size)
    # BFGS crawls along a crease that bends, and sticks in one with vertical walls, as √|u| has.
    if (near > 10 * far or not ended) and is_continuous(function, p, size):
        return _along_crease(function, p, size, done)
    return p, ended


def _along_crease(function: Function, p: Array, size: float, done: _Test) -> tuple[Array, bool]:
    """Descend along a curved kink: step along it, then minimize across it by a zooming grid."""
    longest, span = PROBE * size, np.linspace(-2, 2, 13)[:, None]
    for _ in range(_MOST_TRIALS):
        if done(p) or longest < 1e-9 * size:
            return p, True
        units, radii = directions(function, p), longest / 4.0 ** np.arange(6)
        walls = function.grad(p[:, None] + radii[-1] * units)
        across = walls[:, np.nan_to_num(norm(walls), posinf=0).argmax()]
        points = p[:, None] + (units[:, :, None] * radii).reshape(p.size, -1)
        offsets = np.multiply.outer(across / norm(across), span * np.tile(radii, units.shape[1]))
        for zoom in range(22):
            trials = points[:, None] + offsets / 6**zoom
            values = np.nan_to_num(function.f(trials), nan=np.inf)
            points = trials[:, values.argmin(axis=0), np.arange(points.shape[1])]
        best, longest = values.min(axis=0).argmin(), radii[-1] / 4
        if values.min() < function.f(p):
            p, longest = points[:, best], 16 * radii[best % radii.size]
    return p, False


def _nonsmooth_bfgs(function: Function, p: Array, size: float, done: _Test) -> tuple[Array, bool]:
    """Descend by BFGS with a weak Wolfe search, which follows kinks (Lewis and Overton, 2013)."""
    value, g = function.f(p), function.grad(p)
    inverse, longest = np.eye(p.size) * PROBE * size / (norm(g) or 1), PROBE * size
    for _ in range(min(40 * p.size, _BFGS_STEPS)):
        d = -inverse @ g
        # A long first trial could land in another minimum's basin.
        slope, low, high, alpha = g @ d, 0.0, math.inf, min(1.0, 4 * longest / (norm(d) or 1))
        if not slope < 0 or done(p):
            return p, math.isfinite(value)
        for _ in range(_MOST_TRIALS):
            there = p + alpha * d
            if not (lower := function.f(there)) < value + 1e-4 * alpha * slope:
                high = alpha
            elif not (beyond := function.grad(there)) @ d >= 0.9 * slope:
                low = alpha
            else:
                break
            alpha = (low + high) / 2 if high < math.inf else 2 * low
        else:
            end = p + low * d
            return end, high < math.inf
        s, y = there - p, beyond - g
        left = np.eye(p.size) - np.outer(s, y) / (s @ y)
        inverse = left @ inverse @ left.T + np.outer(s, s) / (s @ y)
        p, value, g, longest = there, lower, beyond, max(longest, norm(s))
    return p, norm(s) < 1e-12 * size
