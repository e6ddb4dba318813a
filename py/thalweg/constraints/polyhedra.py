"""The points with Ap ≤ b, and the face of them on which a projection lands."""

import functools
import math
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, column, norm

ROUNDING = 1e-13
"""A gap below this share of the numbers that it comes from is no gap."""
_DEPENDENT = 1e-10
"""A unit normal that is this close to the span of others adds nothing to them."""


class NoPointError(ArithmeticError):
    """No point meets every constraint."""


class Face(NamedTuple):
    """The flat on which some independent rows hold with equality."""

    rows: tuple[int, ...]
    anchor: Array
    """Its point nearest to the origin."""
    tangents: Array
    """An orthonormal basis of its directions, one a column."""
    shares: Array
    """The matrix that splits a vector among the rows' normals."""

    def nearest(self, p: Array) -> Array:
        """Project onto the flat."""
        return np.asarray(column(self.anchor, p) + self.tangents @ (self.tangents.T @ p))

    def multipliers(self, p: Array) -> Array:
        """Tell how far each row pushes p in that projection."""
        return np.asarray(self.shares @ (p - column(self.anchor, p)))


class Polyhedron:
    """Rows of unit normals, each with the offset that it must not exceed."""

    def __init__(self, normals: Array, offsets: Array) -> None:
        self.normals, self.offsets = normals, offsets
        self._face = functools.lru_cache(maxsize=512)(self._factored)

    def excess(self, p: Array, rounding: float = ROUNDING) -> Array:
        """Measure by how much more than rounding each row is broken."""
        offsets = column(self.offsets, p)
        doubt = rounding * (np.abs(offsets) + np.abs(p).max(axis=0))
        return np.asarray(self.normals @ p - offsets - doubt)

    def face_of(self, p: Array) -> Face:
        """Find where one point lands, by the dual active-set method (Goldfarb and Idnani, 1983).

        It keeps the multipliers from going negative and mends one broken row after another, so it
        needs no feasible start, and a redundant row is never taken up.
        """
        face, excused = self._first_guess(p), list[int]()
        for _ in range(20 + 10 * len(self.offsets)):
            nearest = face.nearest(p)
            excess = self.excess(nearest)
            excess[[*face.rows, *excused]] = 0.0
            if not excess.max(initial=0.0) > 0:
                break
            row = int(excess.argmax())
            if mended := self._with_row(face, row, p):
                face = mended
            elif self.excess(nearest, 1000 * ROUNDING)[row] > 0:
                raise NoPointError
            else:
                excused.append(row)
        return face

    def _first_guess(self, p: Array) -> Face:
        """Begin with the rows that p breaks, which after a short step are mostly the right ones."""
        face = self._face(tuple(np.flatnonzero(self.excess(p) > 0).tolist()))
        while face and (pulls := face.multipliers(p) < 0).any():
            face = self._face(tuple(np.compress(~pulls, face.rows).tolist()))
        return face or Face((), np.zeros(p.size), np.eye(p.size), np.empty((0, p.size)))

    def _with_row(self, face: Face, row: int, p: Array) -> Face | None:
        """Push p against a row's normal until the row holds, and free those that cease to push."""
        normal = self.normals[row]
        while True:
            room, relief = norm(normal @ face.tangents), face.shares @ normal
            gap = normal @ face.nearest(p) - self.offsets[row]
            whole = gap / room**2 if room > _DEPENDENT else math.inf
            eased = np.flatnonzero(relief > _DEPENDENT)
            frees = np.maximum(face.multipliers(p)[eased], 0) / relief[eased]
            if whole <= frees.min(initial=math.inf):
                return self._face(tuple(sorted((*face.rows, row)))) if whole < math.inf else None
            freed = face.rows[eased[frees.argmin()]] if eased.size else None
            rest = self._face(tuple(other for other in face.rows if other != freed))
            if freed is None or rest is None:
                return None
            face, p = rest, p - frees.min() * normal

    def _factored(self, rows: tuple[int, ...]) -> Face | None:
        """Describe the face of some rows, unless they depend on one another."""
        normals, offsets, count = self.normals[list(rows)], self.offsets[list(rows)], len(rows)
        if count > normals.shape[1]:
            return None
        q, r = np.linalg.qr(normals.T, mode="complete")
        if np.any(np.abs(np.diagonal(r)) < _DEPENDENT / 100):
            return None
        shares = np.linalg.solve(r[:count], q[:, :count].T)
        anchor, tangents = offsets @ shares, q[:, count:]
        # A bound must hold exactly: at x = −10⁻¹⁷ there is no √x.
        bounds = np.count_nonzero(normals, axis=1) == 1
        held = np.abs(normals[bounds]).argmax(axis=1)
        anchor[held], tangents[held] = offsets[bounds] * normals[bounds].sum(axis=1) + 0.0, 0.0
        return Face(rows, anchor, tangents, shares)
