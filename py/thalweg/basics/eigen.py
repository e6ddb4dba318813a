"""Eigenvalues and eigenvectors of symmetric matrices, such as a Hessian's curvatures."""

from typing import Any, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Real, Truth, norm, outer, where

DEFINITE = 1e-12
"""A matrix is positive definite if its least eigenvalue is above this share of its greatest."""


class Spectrum(NamedTuple):
    """A symmetric matrix's eigenvalues in rising order, and its unit eigenvectors, one a row."""

    values: Array
    vectors: Array

    @property
    def least(self) -> Real:
        least: Real = self.values[0]
        return least

    @property
    def greatest(self) -> Real:
        greatest: Real = self.values[-1]
        return greatest

    @property
    def definite(self) -> Truth:
        """Whether the matrix is positive definite, judged without rescaling its variables."""
        return self.least > DEFINITE * self.greatest


class Curvatures(NamedTuple):
    """The eigenvalues lo ≤ hi of a symmetric 2 × 2 matrix, and their unit eigenvectors."""

    lo: Array
    hi: Array
    along: Array
    """The direction of `lo`: along a valley's floor."""
    across: Array


def spectrum(matrix: Array) -> Spectrum:
    """Diagonalize one symmetric matrix, or an array of them. What is not finite gives NaN."""
    if len(matrix) == 1:
        return Spectrum(matrix[0], np.ones_like(matrix))
    if len(matrix) == 2:
        return Spectrum(*map(np.array, plane_spectrum(matrix)))
    finite = np.isfinite(matrix).all(axis=(0, 1))
    values, vectors = np.linalg.eigh(np.moveaxis(np.where(finite, matrix, 0), (0, 1), (-2, -1)))
    return Spectrum(
        np.where(finite, np.moveaxis(values, -1, 0), np.nan), np.moveaxis(vectors, (-1, -2), (0, 1))
    )


def equilibrated(matrix: Array) -> tuple[Array, Array]:
    """Scale a symmetric matrix A so that each diagonal entry is ±1 or 0. Return d and dᵢAᵢⱼdⱼ."""
    diagonal = np.abs(np.moveaxis(np.diagonal(matrix), -1, 0))
    units = 1 / np.sqrt(np.where(diagonal > 0, diagonal, 1.0))
    return units, matrix * outer(units, units)


def curvatures(hxx: Real, hxy: Real, hyy: Real) -> Curvatures:
    """Diagonalize the Hessian of two variables, or an array of them."""
    values, vectors = map(np.array, _closed_form(hxx, hxy, hyy))
    return Curvatures(*values, *vectors)


def plane_spectrum(matrix: Array) -> Spectrum:
    """Like `spectrum` for 2 × 2 matrices, but in tuples: for one ball, of quicker Python floats."""
    (hxx, hxy), (_, hyy) = matrix.tolist() if matrix.ndim == 2 else matrix
    return Spectrum(*_closed_form(hxx, hxy, hyy))


def _closed_form(hxx: Real, hxy: Real, hyy: Real) -> tuple[Any, Any]:
    """Return a 2 × 2 matrix's eigenvalues and eigenvectors. A diagonal one gets the exact axes."""
    mean, half_gap = (hxx + hyy) / 2, (hxx - hyy) / 2
    radius = norm(half_gap, hxy)
    # mean ± radius cancels in the eigenvalue nearer zero, so that one comes from the determinant.
    far = mean + where(mean < 0, -radius, radius)
    divisor = where(far == 0, 1.0, far)
    near = hxx / divisor * hyy - hxy / divisor * hxy

    long_side = where(radius == 0, 1.0, radius + where(half_gap < 0, -half_gap, half_gap))
    size = norm(long_side, hxy)
    x, y = where(half_gap < 0, hxy, long_side) / size, where(half_gap < 0, long_side, hxy) / size
    return (where(near < far, near, far), where(near < far, far, near)), ((y, -x), (x, y))
