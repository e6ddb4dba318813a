"""The exact minimum of a convex quadratic with kinks, by a primal active-set method.

An L1 penalty, a row of the hinge loss and a linear constraint are all such kinks.
"""

import math
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Mask, norm
from thalweg.constraints.polyhedra import Polyhedron

_ROUNDING = 1e-13
_FLAT = 1e-12
"""A singular value below this is 0, as J's columns and the normals have lengths of at most 1."""


class Kinks(NamedTuple):
    """Σ max(below·t, above·t), with t = normal·s − offset. A constraint's `above` is infinite."""

    normals: Array
    offsets: Array
    below: Array
    above: Array

    @classmethod
    def of(cls, normals: Array, offsets: Array | float, below: float, above: float) -> "Kinks":
        """Make kinks that share their slopes."""
        return cls(normals, *(np.full(len(normals), each) for each in (offsets, below, above)))

    @classmethod
    def joined(cls, parts: "list[Kinks]", p: Array, scales: Array) -> "Kinks":
        """Put kinks on q together, with unit normals, as kinks on the step s = scales·(q − p)."""
        normals, *rest = map(np.concatenate, zip(*parts, strict=True))
        rest[0] = rest[0] - normals @ p
        lengths = np.linalg.norm(normals / scales, axis=1)
        offsets, below, above, kept = (each[lengths > 0] for each in (*rest, lengths))
        units = normals[lengths > 0] / scales / kept[:, None]
        return cls(units, offsets / kept, below * kept, above * kept)

    def change(self, s: Array) -> float:
        """Return the rise of the sum from 0 to s, where both meet the constraints."""
        above = np.where(np.isinf(self.above), 0.0, self.above)
        gaps = self.normals @ s - self.offsets, -self.offsets
        return float(np.subtract(*(np.maximum(self.below * t, above * t) for t in gaps)).sum())


class ActiveSet:
    """Minimizes gᵀs + ½‖Js‖² + kinks(s), from s = 0, which meets the constraints.

    The active kinks, `held`, are kept at t = 0, which confines s to a face. Each move follows that
    face, and crosses other kinks for as long as the value falls. At the face's minimum, a kink is
    released if its multiplier lies outside the range from `below` to `above`.
    """

    def __init__(self, kinks: Kinks, size: float) -> None:
        """`size` is the magnitude of the terms that were summed into g, which sets its rounding."""
        self.kinks, self.s, self.size = kinks, np.zeros(kinks.normals.shape[1]), size
        gaps = -kinks.offsets
        self._is_above = (gaps > 0) & np.isfinite(kinks.above)
        on_axis = np.flatnonzero((gaps == 0) & (np.count_nonzero(kinks.normals, axis=1) == 1))
        axes = np.abs(kinks.normals[on_axis]).argmax(axis=1)
        self.held: list[int] = on_axis[np.unique(axes, return_index=True)[1]].tolist()
        self._multipliers, self._noise = np.zeros(len(gaps)), 0.0

    def solve(self, g: Array, jacobian: Array, jitter: Array | float = 0.0) -> bool:
        """Move s to the minimum, if there is one. `jitter` moves the kinks, to break their ties."""
        normals, offsets, below, above = self.kinks
        offsets, is_lowest = offsets + jitter, False
        for _ in range(1000 + 200 * len(g)):
            shares, tangents = self.face()
            self.s = self.s + (offsets[self.held] - normals[self.held] @ self.s) @ shares
            self._multipliers = np.where(self._is_above, above, below)
            self._multipliers[self.held] = 0.0
            change = jacobian @ self.s
            slope = g + jacobian.T @ change + self._multipliers @ normals
            terms = self.size + norm(g) + norm(change) + np.abs(self._multipliers).sum()
            terms += 1e-3 * np.square(jacobian).sum() * norm(self.s)
            self._noise = _ROUNDING * float(terms)
            if not is_lowest and norm(tangents.T @ slope) > self._noise / 100:
                d, is_newton = self._direction(jacobian, tangents, slope)
                curvature = float(norm(jacobian @ d)) ** 2 * is_newton
                is_straight = self._follow(d, float(slope @ d), curvature, offsets)
                if not np.isfinite(self.s).all():
                    return False
                is_lowest = is_straight and is_newton
                continue
            multipliers = self._multipliers[self.held] = -shares @ slope
            excess = np.maximum(below[self.held] - multipliers, multipliers - above[self.held])
            excess -= self._noise * np.linalg.norm(shares, axis=1)
            if excess.max(initial=0.0) <= 0:
                return True
            freed = self.held.pop(int(excess.argmax()))
            self._is_above[freed], is_lowest = self._multipliers[freed] > above[freed], False
        return False

    @property
    def firm_multipliers(self) -> Array:
        """Each kink's multiplier at the minimum, with those lost in rounding as 0."""
        return np.where(np.abs(self._multipliers) > self._noise, self._multipliers, 0.0)

    def face(self) -> tuple[Array, Array]:
        """Return the matrix that splits a vector among the held normals, and the tangents."""
        count = len(self.held)
        q, r = np.linalg.qr(self.kinks.normals[self.held].T, mode="complete")
        return np.linalg.solve(r[:count], q[:, :count].T), q[:, count:]

    def _direction(self, jacobian: Array, tangents: Array, slope: Array) -> tuple[Array, bool]:
        """Return a direction in which the face falls without curving, or else Newton's step."""
        _, values, vectors = np.linalg.svd(jacobian @ tangents)
        rank, directions = int(np.sum(values > _FLAT)), tangents @ vectors.T
        along = -slope @ directions
        if norm(np.append(along[rank:], 0.0)) > self._noise:
            return directions[:, rank:] @ along[rank:], False
        return directions[:, :rank] @ (along[:rank] / values[:rank] ** 2), True

    def _follow(self, d: Array, slope: float, curvature: float, offsets: Array) -> bool:
        """Move to the lowest point along d. Return whether that met no kink."""
        if not slope < 0:
            return True
        normals, _, below, above = self.kinks
        rates = normals @ d
        rates[self.held] = 0.0
        ahead = np.flatnonzero(np.where(self._is_above, -rates, rates) > _FLAT * norm(d))
        times = np.maximum((offsets - normals @ self.s)[ahead] / rates[ahead], 0.0)
        order = np.argsort(times)
        ahead, times = ahead[order], times[order]
        slopes = slope + np.cumsum([0.0, *((above - below) * np.abs(rates))[ahead].tolist()])
        passed = int(np.sum(slopes[1:] + curvature * times < -self._noise * norm(d)))
        self._is_above[ahead[:passed]] ^= True
        time = -slopes[passed] / curvature if curvature else math.inf
        if is_stopped := passed < len(ahead) and times[passed] <= time:
            time = times[passed]
            self.held.append(int(ahead[passed]))
        self.s = self.s + time * d
        return not (passed or is_stopped)

    def touched(self, extent: float) -> Mask:
        """Return which kinks s lies on, but for the rounding of a position of this extent."""
        gaps = self.kinks.normals @ self.s - self.kinks.offsets
        return np.asarray(np.abs(gaps) <= _ROUNDING * extent)

    def open_variables(self, jacobian: Array, touched: Mask) -> Mask:
        """Return which variables differ among the minima.

        Those lie along directions without curvature, which leave a kink only on a side whose slope
        equals its multiplier.
        """
        normals, _, below, above = (each[touched] for each in self.kinks)
        multipliers, slack = self._multipliers[touched], 1000 * self._noise
        may_rise, may_fall = multipliers >= above - slack, multipliers <= below + slack
        fixed = np.vstack([jacobian, normals[~(may_rise | may_fall)], 0 * self.s])
        _, values, vectors = np.linalg.svd(np.linalg.qr(fixed, mode="r"))
        directions = vectors[np.sum(values > _FLAT) :].T
        walls = (
            np.vstack([-normals[may_rise & ~may_fall], normals[may_fall & ~may_rise]]) @ directions
        )
        lengths = np.linalg.norm(walls, axis=1)
        walls = walls[lengths > 1e-9] / lengths[lengths > 1e-9, None]
        cone, axes = Polyhedron(walls, np.zeros(len(walls))), np.eye(directions.shape[1])
        moves = [0 * self.s, *(directions @ cone.face_of(d).nearest(d) for d in (*axes, *-axes))]
        return np.asarray(np.abs(moves).max(axis=0) > 1e-6)
