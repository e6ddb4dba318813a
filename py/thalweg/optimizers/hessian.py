"""The Hessian for Newton-type methods: its test for definiteness, its shift and its solve."""

import copy
import functools
from typing import Any, Self

import numpy as np

from thalweg.basics.arrays import (
    EPSILON,
    Array,
    Real,
    Truth,
    anywhere,
    coordinates,
    everywhere,
    times,
)
from thalweg.basics.eigen import DEFINITE, Spectrum, equilibrated, plane_spectrum, spectrum


class Hessian:
    """H + λI, for one ball or many, stored as eigenvalues and eigenvectors.

    The shift λ is added to the eigenvalues, as adding λI to the matrix would lose digits.
    """

    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix
        self.shift: Real = np.zeros(matrix.shape[2:]) if matrix.ndim > 2 else 0.0
        """The shift λ, which is 0 until `shifted` sets it."""
        alone = matrix.ndim == 2 and matrix.dtype == float
        found = _decomposed_cached(matrix.tobytes(), len(matrix)) if alone else _decomposed(matrix)
        self._units, self._spectrum, self.positive_definite = found

    def shifted(self, margin: Real) -> Self:
        """Return H + λI with λ = max(0, −least eigenvalue) + margin, or H if positive definite."""
        if everywhere(self.positive_definite):
            return self
        (values, vectors), least = self._spectrum, self._spectrum.least
        raised = np.subtract(values, least) + (least * (least > 0) + margin)
        twin = copy.copy(self)
        twin._spectrum = Spectrum(np.where(self.positive_definite, values, raised), vectors)
        twin.shift = twin._spectrum.least - least
        return twin

    def solve(self, g: Array) -> Array:
        """Return (H + λI)⁻¹g, taking 0/0 as 0 along a direction with no slope and no curvature."""
        values, vectors = self._spectrum
        if len(g) == 2:
            ((ax, ay), (cx, cy)), (gx, gy) = vectors, coordinates(g)
            u, w = _quotient(ax * gx + ay * gy, values[0]), _quotient(cx * gx + cy * gy, values[1])
            return np.array([ax * u + cx * w, ay * u + cy * w])
        slopes = times(vectors, g if self._units is None else self._units * g)
        step = times(vectors.swapaxes(0, 1), _quotient(slopes, values))
        return step if self._units is None else self._units * step

    def without_rounding(self, g: Array, p: Array) -> Array:
        """Return g, or 0 where H is singular and semidefinite and g is only rounding error.

        At such a flat minimum, dividing that error by the curvature would give a large step.
        """
        if everywhere(self.positive_definite):
            return g
        least, greatest = self._spectrum.least, self._spectrum.greatest
        flat = np.logical_not(self.positive_definite) & (least >= -DEFINITE * greatest)
        is_rounding = (np.abs(g) <= 4 * EPSILON * times(np.abs(self.matrix), np.abs(p))).all(axis=0)
        return np.where(flat & is_rounding, 0.0, g)


def _quotient(slope: Any, curvature: Any) -> Any:
    """Return slope / curvature, with 0/0 as 0."""
    if type(curvature) is float and curvature:
        return slope / curvature
    return slope / np.where(slope == 0, 1.0, curvature)


def _decomposed(matrix: Array) -> tuple[Array | None, Spectrum, Truth]:
    """Return the variables' scale factors (or None), H's spectrum so scaled, and its definiteness.

    Definiteness must not depend on the variables' units, so it is also tested on H scaled to a unit
    diagonal.
    """
    if len(matrix) <= 2:
        # The closed form keeps its digits in any units.
        found = plane_spectrum(matrix) if len(matrix) == 2 else spectrum(matrix)
        definite = found.definite
        if not everywhere(definite) and anywhere(found.least > 0):
            definite = definite | (spectrum(equilibrated(matrix)[1]).definite & (found.least > 0))
        return None, found, definite
    units, balanced = equilibrated(matrix)
    found = spectrum(balanced)
    if everywhere(definite := found.definite):
        return units, found, definite
    merged = (np.where(definite, a, b) for a, b in zip(found, spectrum(matrix), strict=True))
    return np.where(definite, units, 1.0), Spectrum(*merged), definite


@functools.lru_cache(maxsize=1)
def _decomposed_cached(entries: bytes, n: int) -> tuple[Array | None, Spectrum, Truth]:
    """Cache the last decomposition, since a quadratic has the same Hessian at every step."""
    return _decomposed(np.frombuffer(entries).reshape(n, n))
