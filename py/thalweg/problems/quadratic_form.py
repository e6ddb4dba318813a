"""f = ½pᵀAp − bᵀp, for a matrix pasted as rows, or in MATLAB's or NumPy's brackets."""

import re

import numpy as np

from thalweg.basics.arrays import Array, Real, as_point, column, dot, norm, times
from thalweg.basics.controls import two_digits
from thalweg.basics.eigen import DEFINITE, equilibrated, spectrum
from thalweg.basics.inputs import InputError, shown
from thalweg.basics.words import counted, figure, figures
from thalweg.minima.quadratic_model import Bowl
from thalweg.problems.base import Landscape
from thalweg.problems.quadratics import MOST_VARIABLES, Quadratic, numbered_names, room_for


class QuadraticForm(Landscape):
    """½pᵀAp − bᵀp for any symmetric A. Only a positive definite A gives a single minimum."""

    def __init__(self, a: Array, b: Array) -> None:
        self.a, self.b, self.names = a, b, numbered_names(len(b))
        self.known.lists_every_minimum = True
        # Equilibration keeps the signs of the eigenvalues, and makes their sizes comparable.
        units, balanced = equilibrated(a)
        values, vectors = spectrum(balanced)
        curved = np.abs(values) > DEFINITE * np.abs(values).max()
        slopes = vectors @ (units * b)
        stationary = units * (slopes[curved] / values[curved] @ vectors[curved])
        is_solvable = norm(slopes[~curved]) <= 1e-9 * norm(slopes)
        least, greatest = self.curvatures(stationary).values[[0, -1]]
        spread = f"its eigenvalues run from {figure(least)} to {figure(greatest)}"

        self.center = as_point(np.linalg.solve(a, b) + 0.0 if curved.all() else stationary)
        self.start = as_point(np.full(len(b), 0.0 if any(self.center) else 1.0))
        self.half_width = room_for(self.start, self.center)
        self.safe_step = two_digits(1 / (max(-least, greatest) or 1))
        self.minima, self.lowest = (), float(self.f(np.array(self.center)))
        self.definiteness = "positive definite" if curved.all() else "singular"
        if np.any(values[curved] < 0):
            if np.any(values[curved] > 0):
                self.definiteness = "indefinite"
                self.known.saddles = (self.center,) if is_solvable else ()
            else:
                self.definiteness = "negative definite" if curved.all() else "negative semidefinite"
            self.summary = f"A is {self.definiteness}: {spread}. So f falls without bound."
        elif not is_solvable:
            self.summary = "A is singular, and no p solves Ap = b. So f falls without bound."
        elif not curved.all():
            self.known.floors = (self.center,)
            self.summary = "A is singular. Every solution of Ap = b is a minimum."
        else:
            self.minima, self.known.fence_is_final = (self.center,), False
            solution = f": p = {figures(np.array(self.center), 6)}" if len(b) <= 4 else ""
            self.summary = f"A is positive definite. The minimum solves Ap = b{solution}."
        if not (self.minima or self.known.floors):
            self.lowest = float(np.min(self.f(self.known.sample(256))))

    def f(self, p: Array) -> Real:
        p = np.asanyarray(p, float)
        value: Real = dot(p, self._times(p) / 2 - column(self.b, p))
        return value

    def grad(self, p: Array) -> Array:
        p = np.asanyarray(p, float)
        return self._times(p) - column(self.b, p)

    def hess(self, p: Array) -> Array:
        return np.multiply.outer(self.a, np.ones(np.shape(p)[1:]))

    def _times(self, p: Array) -> Array:
        if len(p) < 8:  # Summed in order, a ball gets the same digits alone and in a sweep.
            return times(self.a.reshape(self.a.shape + (1,) * (p.ndim - 1)), p)
        return (self.a @ p.reshape(len(p), -1)).reshape(p.shape)


class DefiniteForm(Quadratic, QuadraticForm):
    """A positive definite A, on which the theory is exact."""

    def __init__(self, form: QuadraticForm, bowl: Bowl) -> None:
        vars(self).update(vars(form))
        super().__init__(bowl, form.start, form.lowest)
        self._matrix = form.a

    def height(self, p: Array) -> Real:
        # Computed from the offset, which avoids the cancellation in f − lowest.
        p = np.asanyarray(p, float)
        offset = p - column(self.center, p)
        height: Real = dot(offset, self._times(offset)) / 2
        return height


def form_of(a: Array, b: Array | None) -> QuadraticForm:
    """Check A and b, and make their landscape."""
    n = len(a)
    if max(a.shape) > MOST_VARIABLES:
        most = MOST_VARIABLES
        raise InputError(f"A can be at most {most} × {most}, not {n:,} × {a.shape[1]:,}.")
    if a.shape[1] != n:
        raise InputError(f"A must be square, not {n} × {a.shape[1]}.")
    b = np.zeros((1, n)) if b is None else b
    if min(b.shape) > 1 or b.size != n:
        given = " × ".join(map(str, b.shape)) if min(b.shape) > 1 else f"{b.size:,}"
        raise InputError(f"b needs one number for each row of A, so {n}, not {given}.")
    for name, numbers in ("A", a), ("b", b):
        size = np.abs(numbers).max()
        if not (size == 0 or 1e-30 < size < 1e30):
            raise InputError(f"{name} must hold finite numbers, the largest from 10⁻³⁰ to 10³⁰.")
    _require_symmetry(a)
    form = QuadraticForm((a + a.T) / 2, b.ravel())
    found = spectrum(form.a)
    return (
        DefiniteForm(form, Bowl(form.center, *found)) if form.minima and found.least > 0 else form
    )


def _require_symmetry(a: Array) -> None:
    sizes = np.sqrt(np.abs(np.diagonal(a)))
    apart = np.abs(a - a.T) > 1e-10 * (np.outer(sizes, sizes) + np.abs(a))
    for i, j in np.argwhere(apart)[:1]:
        raise InputError(
            f"A must be symmetric, but row {i + 1}, column {j + 1} holds {a[i, j]:.12g} and row "
            f"{j + 1}, column {i + 1} holds {a[j, i]:.12g}. (A + Aᵀ)/2 is, and gives the same f."
        )


MOST_CHARACTERS = 2_000_000

_PREAMBLE = re.compile(r"\A\s*\w+\s*:?=|[%#].*|\.\.\.[ \t]*\n")
"""A name for the matrix, a comment, or MATLAB's mark for a line that goes on."""
_INNERMOST = re.compile(r"[\[{]([^\[\]{}]*)[\]}]")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_SCALED = re.compile(r"\s*1\.0e([-+]\d+) \*")
"""MATLAB prints a common factor above the rows."""


def read_matrix(name: str, value: object) -> Array:
    """Convert text or an array to a matrix. A flat list is one row."""
    if isinstance(value, str):
        return _parsed(name, value)
    try:
        given = np.asanyarray(value)
        usable = given.dtype.kind in "iuf" or (given.dtype == object and given.ndim == 2)
        matrix = np.array(np.ma.filled(given.astype(float), np.nan), ndmin=2) if usable else None
    except (TypeError, ValueError, OverflowError):
        matrix = None
    if matrix is None or matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{name} must be rows of real numbers, of one length, not {shown(value)}.")
    return matrix


def _parsed(name: str, text: str) -> Array:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{name} is longer than the limit of {MOST_CHARACTERS:,} characters.")
    text = _PREAMBLE.sub(" ", text.replace("\r", "\n").replace("−", "-"))
    if "..." in text or "…" in text:
        raise InputError(f"{name} was shortened with “...” when it was printed. Paste all of it.")
    scaled = _SCALED.match(text)
    rows = _rows(name, text[scaled.end() :] if scaled else text)
    if not rows:
        raise InputError(f"{name} is empty. Give its rows, such as [4 1; 1 3].")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {number} of {name} has {counted(len(row), 'number')}, and row 1 has "
                f"{len(rows[0])}. Every row needs as many."
            )
    power = f"e{scaled[1]}" if scaled else ""
    return np.array(
        [[_number(name, i, cell + power) for cell in row] for i, row in enumerate(rows)]
    )


def _rows(name: str, text: str) -> list[list[str]]:
    groups = _INNERMOST.findall(text)
    if not groups:
        lines = [line.strip(" \t;") for line in text.strip().strip("()").splitlines()]
        lines = [line for line in lines if line]
        if "\t" in text.strip() or (len(lines) > 1 and all(";" in line for line in lines)):
            return _cells_of_a_sheet(name, lines)
        return _split(";".join(lines))
    if text.count("[") + text.count("{") != text.count("]") + text.count("}"):
        raise InputError(f"The brackets of {name} do not match.")
    outside = re.sub(
        r"dtype=[\w.']+|[\w.]*(?i:array|matrix|tensor)\(", "", _INNERMOST.sub("", text)
    )
    if stray := re.search(r"[^][{}()\s,;'ᵀ]+", outside.replace(".T", "")):
        raise InputError(f"{name} has {shown(stray[0])} outside its rows. Give the numbers alone.")
    if len(groups) == 1 and "[" not in outside:
        return _split(groups[0].replace("\n", ";"))
    return [row for group in groups for row in _split(group)]


def _split(text: str) -> list[list[str]]:
    return [row for line in text.split(";") if (row := line.replace(",", " ").split())]


def _cells_of_a_sheet(name: str, lines: list[str]) -> list[list[str]]:
    """Split lines at tabs or semicolons. A comma within a cell is then a decimal mark."""
    rows = [[cell.strip(", ") for cell in re.split(r"[\t;]+", line)] for line in lines]
    commas = [cell for row in rows for cell in row if "," in cell]
    if commas and all(map(_THOUSANDS.fullmatch, commas)):
        raise InputError(
            f"In {name}, {commas[0]} could be {commas[0].replace(',', '')} or "
            f"{commas[0].replace(',', '.')}. Copy it with no thousands marks, or more decimals."
        )
    return [[cell.replace(",", ".") for cell in row] for row in rows]


def _number(name: str, row: int, cell: str) -> float:
    above, slash, below = cell.partition("/")
    try:
        return float(above) / float(below) if slash else float(cell)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{shown(cell)} in row {row + 1} of {name} is not a number.") from None
