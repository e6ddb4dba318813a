"""The nearest point of a region, exact to rounding. Points have the shape (n,) or (n, balls)."""

import math
from collections.abc import Callable

import numpy as np

from thalweg.basics.arrays import Array, Mask, column, norm
from thalweg.constraints.polyhedra import ROUNDING, Face, Polyhedron

_MOST_HALVINGS = 120


def onto_box(lower: Array, upper: Array, p: Array) -> Array:
    """Clip each variable to its bounds, which may differ from ball to ball."""
    if lower.ndim < p.ndim:
        lower, upper = column(lower, p), column(upper, p)
    return np.asarray(np.minimum(np.maximum(p, lower), upper))


def onto_disc(center: Array, radius: float, p: Array) -> Array:
    """Move straight towards the center, as far as the rim."""
    middle = column(center, p)
    distance = norm(p - middle)
    on_rim = middle + (p - middle) * (radius / np.maximum(distance, radius))
    return np.where(distance <= radius, p, on_rim)


def onto_slab(normal: Array, least: float, most: float, p: Array) -> Array:
    """Move along a unit normal until least ≤ normalᵀp ≤ most."""
    for _ in range(2):  # From far away, the first move leaves the rounding of large numbers.
        level = normal @ p
        p = p - column(normal, p) * (level - np.minimum(np.maximum(level, least), most))
    return p


def onto_cut_box(
    lower: Array, upper: Array, normal: Array, least: float, most: float, p: Array
) -> Array:
    """Project onto the part of a box that is in a slab, such as x ≥ 0 with Σx = 1.

    Each round moves the free variables onto the plane, and fixes those that are then sure to end
    on a bound (Bitran and Hax, 1981).
    """
    a, x = column(normal, p), onto_box(lower, upper, p)
    level = normal @ x
    target = np.minimum(np.maximum(level, least), most)
    free = (a != 0) & (level != target)
    while free.any():
        weight = np.maximum((normal * normal) @ free, 1e-300)
        trial = p - a * ((normal @ np.where(free, p, x) - target) / weight)
        x = np.where(free, onto_box(lower, upper, trial), x)
        gaps = np.where(free, a * (x - trial), 0.0)
        fixed = gaps * np.sign(gaps.sum(axis=0)) > 0
        free = free & ~fixed & fixed.any(axis=0)
    # From far away, that leaves the rounding of large numbers.
    far = np.abs(p).max(axis=0) > 1e3 * (np.abs(x).max(axis=0) + np.abs(target))
    return np.where(far, onto_cut_box(lower, upper, normal, least, most, x), x) if far.any() else x


def corner_of_cut_box(
    lower: Array, upper: Array, normal: Array, least: float, most: float, g: Array
) -> Array:
    """Minimize gᵀs over the part of a box that is in a slab, which must be bounded.

    From the box's best corner, the variables give way in the order of what that costs.
    """
    a, ends = column(normal, g), np.abs([least, most, *lower.ravel(), *upper.ravel()])
    far = ends[ends < np.inf].max() * (1 + np.abs(normal).sum()) / np.abs(normal[normal != 0]).min()
    low, high = (onto_box(lower, upper, np.full_like(g, end)) for end in (-far, far))
    best, other = np.where(g < 0, high, low), np.where(g < 0, low, high)
    level = normal @ best
    target = np.minimum(np.maximum(level, least), most)
    relief = np.maximum(a * (best - other) * np.sign(level - target), 0)
    order = np.argsort(np.where(relief > 0, np.abs(g / a), np.inf), axis=0, kind="stable")
    total = np.empty_like(relief)
    np.put_along_axis(total, order, np.take_along_axis(relief, order, 0).cumsum(axis=0), 0)
    needed = np.abs(level - target)
    s = np.where((relief > 0) & (total <= needed), other, best)
    last = (total > needed) & (relief > 0)
    last &= total == np.where(last, total, np.inf).min(axis=0)
    rest = normal @ np.where(last, 0.0, s)
    return onto_box(low, high, np.where(last & (needed > 0), (target - rest) / a, s))


def in_l1_ball(
    solve: Callable[..., Array], sign: int, lower: Array, upper: Array, a: Array, b: float, p: Array
) -> Array:
    """Solve on the part of a box with Σ a|x| ≤ b. In the orthant of sign·p, that is a cut box."""
    low, high, weighs = column(lower, p), column(upper, p), column(a, p) > 0
    mirror = np.where(weighs & ((high <= 0) | ((low < 0) & (sign * p < 0))), -1.0, 1.0)
    near, far = np.minimum(mirror * low, mirror * high), np.maximum(mirror * low, mirror * high)
    near = np.where(weighs, np.maximum(near, 0), near)
    return np.asarray(mirror * solve(near, far, a, -math.inf, b, mirror * p) + 0.0)


class Intersection:
    """A polyhedron within a disc, whose radius may be infinite.

    Given the face on which a point lands, its projection has a closed form. So the face is found
    for one ball, and serves every other for which it meets the optimality conditions.
    """

    def __init__(self, flats: Polyhedron, center: Array, radius: float) -> None:
        self._flats, self._center, self._radius = flats, center, radius

    def __call__(self, p: Array) -> Array:
        """Project. A point that is not finite has no projection."""
        points = p.reshape(len(p), -1)
        finite = np.abs(points).max(axis=0) < 1e300
        found = np.where(finite, points, np.nan)
        outside = np.any(self._flats.excess(points, 0.0) > 0, axis=0)
        outside |= norm(points - self._center[:, None]) > self._radius
        waiting = np.flatnonzero(outside & finite)
        # In many variables few balls share a face, so it is tried on few.
        tried = max(16, 2**16 // len(p) ** 2)
        while waiting.size:
            face, found[:, waiting[0]] = self._landing(points[:, waiting[0]])
            others, waiting = waiting[1:tried], waiting[tried:]
            if others.size:
                found[:, others], _, right = self._on(face, points[:, others])
                waiting = np.append(others[~right], waiting)
        return found.reshape(p.shape)

    def _landing(self, p: Array) -> tuple[Face, Array]:
        """Project one point. The disc acts as if p were drawn in to a share t of its distance."""
        face, center = self._flats.face_of(p), self._center
        if self._radius == math.inf:
            return face, face.nearest(p)
        low, high = 0.0, 1.0
        for _ in range(_MOST_HALVINGS):
            there, shares, right = self._on(face, p[:, None])
            if right[0]:
                return face, there[:, 0]
            t = float(shares[0])
            if not low < t < high:
                t = math.sqrt(low) * math.sqrt(high) if low else min(high / 16, high * high)
            drawn = center + t * (p - center)
            face = self._flats.face_of(drawn)
            inside = norm(face.nearest(drawn) - center) <= self._radius
            low, high = (t, high) if inside else (low, t)
        drawn = center + low * (p - center)
        face = self._flats.face_of(drawn)
        return face, face.nearest(drawn)

    def _on(self, face: Face, points: Array) -> tuple[Array, Array, Mask]:
        """Project onto a face's flat within the disc. Give each t, and whether that is optimal."""
        center, radius = self._center[:, None], self._radius
        middle, along = face.nearest(center), face.tangents.T @ (points - center)
        depth = norm((middle - center)[:, 0])
        room = math.sqrt(max(0.0, (radius - depth) * (radius + depth)))
        length = norm(along) if len(along) else np.zeros(points.shape[1])
        t = np.where(length > room, room / length, 1.0)
        there, drawn = middle + face.tangents @ (t * along), center + t * (points - center)
        doubt = ROUNDING * (np.abs(drawn).max(axis=0) + np.abs(middle).max())
        right = np.all(face.multipliers(drawn) >= -doubt, axis=0)
        right &= np.all(self._flats.excess(there) <= 0, axis=0)
        return there, t, right & (depth <= radius + ROUNDING * (radius + np.abs(center).max()))
