"""From a pasted matrix to a landscape."""

from numpy.typing import ArrayLike

from thalweg.problems.base import Landscape
from thalweg.problems.menu import listed

_SAMPLE = ((3, 2), (2, 6)), (2, -8)


@listed("Your own matrix", bulky=("A", "b"), box="matrix")
def quadratic(A: ArrayLike | None = None, b: ArrayLike | None = None) -> Landscape:
    """Make ½pᵀAp − bᵀp. With no arguments it is a sample of two variables.

    Args:
        A: A symmetric matrix of up to 200 × 200: an array, or text with a row on each line or in
            MATLAB's or NumPy's brackets.
        b: A number for each row, in the same forms; by default zeros.
    """
    # Most visits paste no matrix, and should not wait for these at start-up.
    from thalweg.problems.quadratic_form import form_of, read_matrix

    matrix, vector = _SAMPLE if A is None and b is None else (A, b)
    form = form_of(read_matrix("A", matrix), None if vector is None else read_matrix("b", vector))
    form.spec = {"A": form.a, "b": form.b}
    return form
