"""Evidence at a point of a region: which minimum a search finds from it, and what place it is.

`size` is a length over which the function changes much, such as its map's half-width.
"""

import math
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Real, as_point, norm
from thalweg.basics.function import Function
from thalweg.constraints.region import Region
from thalweg.minima import classify as refinement
from thalweg.minima.classify import Place
from thalweg.minima.refine import PROBE, along_kinks, directions, rounded

_MOST_ROUNDS, _MOST_TRIALS = 200, 40
_TOUCHING = 1e-9


class _Face(NamedTuple):
    """f along the constraints that hold a point back, in the axes of its curvature there."""

    ways: Array
    """Unit vectors, one a column."""
    slopes: Array
    bends: Array
    """The Lagrangian's curvatures, with those lost in rounding as 0."""

    @property
    def step(self) -> Array:
        """Newton's step, with every curvature taken as positive, and none where there is none."""
        bent = self.bends != 0
        return np.asarray(self.ways[:, bent] @ (-self.slopes[bent] / np.abs(self.bends[bent])))


class _Walled(Function):
    """f plus a steep multiple of the distance from the region: the boundary as one more kink."""

    def __init__(self, f: Function, region: Region, steepness: float) -> None:
        self._f, self._region, self._steepness = f, region, steepness

    def f(self, p: Array) -> Real:
        value: Real = self._f.f(p) + self._steepness * norm(p - self._region.project(p))
        return value

    def grad(self, p: Array) -> Array:
        out = p - self._region.project(p)
        return np.asarray(self._f.grad(p) + self._steepness * out / np.maximum(norm(out), 1e-300))

    def hess(self, p: Array) -> Array:
        return self._f.hess(p)


class Refiner:
    """Local searches that never leave a region."""

    def __init__(self, f: Function, region: Region, size: float) -> None:
        self._f, self._region, self._size = f, region, size

    def search_from(self, start: Array) -> Array | None:
        """Go downhill to where no step helps, to full precision. None if the way has no end."""
        f, region, size = self._f, self._region, self._size
        with np.errstate(all="ignore"):
            p, ended = self._descend(region.project(start), 1e12 * size)
            if not (norm(p - start) < 1e12 * size and np.isfinite(f.f(p))):
                return None
            if self._is_clear(p):
                free = refinement.search_from(f, p, size)
                if free is None or region.contains(free):
                    return free if free is None else region.project(free)
            if not self._is_held(p):
                p, ended = self._along_kinks(p, 1e12 * size)
            return self._polished(p) if ended and self._has_bottom(p) else None

    def examine(self, p: Array) -> Place:
        """Classify a point at which the projected gradient is small, or f has a kink."""
        f, region, here = self._f, self._region, as_point(p)
        reach = max(PROBE * self._size, 1e6 * EPSILON * np.abs(p).max())
        with np.errstate(all="ignore"):
            if self._is_clear(p):
                place = refinement.examine(f, p, self._size)
                if place.lower is None or region.contains(np.array(place.lower)):
                    return place
            if not (region.contains(p) and self._has_bottom(p)):
                return Place("slope", here)
            face = self._face(p)
            if np.all(face.bends > 0) and norm(face.step) < 1e-6 * reach:
                return Place("minimum", here)
            return self._by_searching(p, face, reach)

    def _by_searching(self, p: Array, face: _Face, reach: float) -> Place:
        f, here, held = self._f, as_point(p), self._is_held(p)
        ways = np.hstack([face.ways[:, :2], -face.ways[:, :2], directions(f, p)])
        bottom = self._lowest_reached(p, reach)
        value = float(f.f(bottom))
        doubt = 1e-13 * (abs(value) + norm(self._gradient(p)) * (np.abs(p).max() + reach))
        doubt += 0 if held else 1e-4 * reach * norm(self._gradient(p))
        if norm(bottom - p) > reach and f.f(p) - value > doubt:
            return Place("saddle" if held else "slope", here, as_point(bottom))
        probes = self._region.project(p[:, None] + reach * ways)
        probes = probes[:, (norm(probes - p[:, None]) > reach / 100) & np.isfinite(f.f(probes))]
        ties = []
        for probe in probes.T:
            end = self._lowest_reached(probe, reach)
            if norm(end - bottom) > norm(probe - p) / 4:
                if f.f(end) < value - doubt:
                    is_top = np.all(f.f(probes) < value - doubt)
                    return Place("maximum" if is_top else "saddle", here, as_point(end))
                ties += [end - bottom] * bool(f.f(end) <= value + doubt)
        # 2 + x⁶ is level to rounding for a little way, but a search from further off comes back.
        starts = (self._region.project(bottom + 40 * reach * way / norm(way)) for way in ties)
        ends = (self._lowest_reached(start, reach) for start in starts)
        is_floor = any(norm(e - bottom) > 10 * reach and f.f(e) <= value + doubt for e in ends)
        return Place("floor" if is_floor else "minimum", here)

    def _lowest_reached(self, start: Array, reach: float) -> Array:
        p, _ = self._descend(start, 50 * reach)
        rests = self._is_held(p) or norm(p - start) > 50 * reach
        return p if rests else self._along_kinks(p, 50 * reach)[0]

    def _gradient(self, p: Array) -> Array:
        """An infinite slope, as that of √x at a bound, still has a direction."""
        return np.asarray(np.clip(self._f.grad(p), -1e100, 1e100))

    def _is_clear(self, p: Array) -> bool:
        """Tell whether the boundary is too far away to matter."""
        room = 2 * PROBE * self._size
        return all(c.violation(p) < -room and not c.equality for c in self._region.constraints)

    def _is_held(self, p: Array) -> bool:
        """Tell whether the constraints cancel the gradient, as they do not on a slope or a kink."""
        face = self._face(p)
        rounding = 1e-9 * norm(self._gradient(p)) + 1e-7 * self._size * np.abs(face.bends)
        return bool(np.all(np.abs(face.slopes) <= rounding))

    def _has_bottom(self, p: Array) -> bool:
        """Tell whether f has a value at the boundary that p leans on, as log x has not at 0."""
        g = self._gradient(p)
        there = self._region.project(p - _TOUCHING * self._size * g / (norm(g) or 1))
        return bool(np.isfinite(self._f.f(there)))

    def _face(self, p: Array) -> _Face:
        g, disc = self._gradient(p), self._region.disc
        active = self._region.active(p, g, _TOUCHING * self._size)
        held = [a for a in active if a.multiplier or a.constraint.equality]
        normals = np.reshape([a.constraint.normal(p) for a in held], (-1, p.size))
        _, sizes, vectors = np.linalg.svd(np.vstack([normals, np.zeros(p.size)]))
        tangents = vectors[np.count_nonzero(sizes > 1e-10) :].T
        hessian = np.nan_to_num(self._f.hess(p), posinf=0, neginf=0)
        # A rim bends away from its tangent, and so uphill where f leans on it.
        rim = sum(norm(a.push(p)) / disc.radius for a in held if disc and a.constraint is disc)
        bends, axes = np.linalg.eigh(
            tangents.T @ hessian @ tangents + rim * np.eye(tangents.shape[1])
        )
        ways = tangents @ axes
        noise = 1e-11 * ((np.abs(ways) * (np.abs(hessian) @ np.abs(ways))).sum(axis=0) + rim)
        return _Face(ways, g @ ways, np.where(np.abs(bends) > noise, bends, 0.0))

    def _descend(self, start: Array, furthest: float) -> tuple[Array, bool]:
        """Take projected gradient steps, which find the face, in turn with Newton's along it."""
        p, radius = start, 4 * PROBE * self._size
        for _ in range(_MOST_ROUNDS):
            before, g = p, self._gradient(p)
            p = self._lower(p, -radius * g / (norm(g) or 1))
            face = self._face(p)
            level = face.ways[:, face.bends == 0] @ face.slopes[face.bends == 0]
            if norm(level) > 1e-12 * norm(g):
                p = self._lower(p, -radius * level / norm(level))
            step = face.step
            p = self._lower(p, step * min(1.0, radius / (norm(step) or 1)))
            if p is before or not norm(p - start) <= furthest:
                return p, p is before
            radius = max(radius / 3, 2 * norm(p - before))
        return p, False

    def _lower(self, p: Array, step: Array) -> Array:
        """Shorten a step until its projection is lower. Give p itself if none is."""
        value, least = float(self._f.f(p)), 4 * EPSILON * (np.abs(p).max() + 1e-9 * self._size)
        for trial in range(_MOST_TRIALS):
            there = self._region.project(p + math.ldexp(1, -2 * trial) * step)
            if not norm(there - p) > least:
                break
            if -math.inf < self._f.f(there) < value - 2 * EPSILON * abs(value):
                return there
        return p

    def _along_kinks(self, p: Array, furthest: float) -> tuple[Array, bool]:
        f, region, size = self._f, self._region, self._size
        around = region.project(p[:, None] + PROBE * size * directions(f, p))
        walled = _Walled(f, region, 10 * float(np.fmax.reduce(norm(f.grad(around)), initial=0)))
        end, ended = along_kinks(walled, p, size, lambda there: not norm(there - p) < furthest)
        ended = ended and norm(end - p) < furthest
        end = region.project(rounded(walled, end[:, None], size, by_value=True)[:, 0])
        return (end, ended) if f.f(end) <= f.f(p) else (p, ended)

    def _polished(self, p: Array) -> Array:
        """Find the last digits, where f is too flat to compare but its gradient is not."""
        face = self._face(p)
        for _ in range(_MOST_TRIALS * 3):
            there = self._region.project(p + face.step)
            next_face = self._face(there)
            if not (norm(next_face.step) < 0.95 * norm(face.step) < 20 * PROBE * self._size):
                break
            if not self._f.f(there) <= self._f.f(p) + 1e-12 * (
                abs(self._f.f(p)) + norm(self._gradient(p)) * np.abs(p).max()
            ):
                break
            p, face = there, next_face
        return np.where(np.abs(p) < 1e-15 * min(self._size, np.abs(p).max()), 0.0, p)
