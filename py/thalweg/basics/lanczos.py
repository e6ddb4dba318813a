"""The extreme eigenvalues of a symmetric matrix that is known only by its products."""

import math
from collections.abc import Callable

import numpy as np

from thalweg.basics.arrays import Array, norm
from thalweg.basics.eigen import Spectrum


@np.errstate(all="ignore")
def extremes(
    times: Callable[[Array], Array], start: Array, most: int, tolerance: float = 0.0
) -> Spectrum:
    """Estimate a symmetric matrix's least and greatest eigenvalues by the Lanczos method.

    `times(v)` multiplies the matrix by v, and is called at most `most` times. The estimates lie
    within the true range. With a `tolerance`, it stops once the greatest eigenvalue's residual is
    below that fraction of the eigenvalue.
    """
    basis, tridiagonal = np.zeros((most + 1, start.size)), np.zeros((most + 1, most + 1))
    basis[0] = start / norm(start)
    for k in range(1, most + 1):
        w = times(basis[k - 1])
        tridiagonal[k - 1, k - 1] = basis[k - 1] @ w
        for _ in range(2):  # Orthogonalize twice, as one pass leaves rounding error.
            w = w - (basis[:k] @ w) @ basis[:k]
        rest = norm(w)
        if not math.isfinite(rest):
            return Spectrum(np.full(2, np.nan), np.array([start, start]))
        exhausted = k == most or rest <= 1e-12 * np.abs(tridiagonal).max()
        if exhausted or tolerance:
            values, vectors = np.linalg.eigh(tridiagonal[:k, :k])
            if exhausted or rest * abs(vectors[-1, -1]) <= tolerance * values[-1]:
                break
        basis[k], tridiagonal[k, k - 1] = w / rest, rest
    return Spectrum(values[[0, -1]], vectors[:, [0, -1]].T @ basis[:k])
