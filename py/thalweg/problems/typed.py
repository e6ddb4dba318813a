"""From a typed formula or matrix to a landscape."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from thalweg.basics.inputs import NOT_NEGATIVE, Bounds, InputError, one_of, point
from thalweg.basics.words import figure_apart
from thalweg.problems.base import Landscape
from thalweg.problems.menu import listed

if TYPE_CHECKING:
    from thalweg.problems.formula_landscape import Formula

_HALF_WIDTHS = Bounds(at_least=1e-9, at_most=1e12)


@listed("Your own formula", box="formula")
def formula(
    text: str = "x^4 + y^4 - 4xy + x",
    center: float | Sequence[float] | None = None,
    half_width: float | None = None,
    maximize: bool = False,
    constants: Mapping[str, float] | None = None,
    *,
    subject_to: str | Sequence[str] | None = None,
    names: Sequence[str] | None = None,
    l1: float = 0.0,
) -> "Formula":
    """Make a landscape from a formula in 1 to 50 variables, typed as on paper.

    Args:
        text: Such as "x^2 + 10y^2" or "L(w, b) = (2w + b - 1)^2". It is never run as code.
            An exercise such as "max xy subject to x + y <= 1" sets `maximize` and `subject_to`.
        center: The middle of the map, on which minima and saddles are looked for.
        half_width: Half the map's side. Left out, the map is the origin ± 2.5, or as much wider as
            it takes to show the minima.
        maximize: Climb instead. The landscape is then −f, and its `sign` is −1.
        constants: Values for those names that are no variables, such as {"t": 10}.
        subject_to: Up to 200 smooth equalities and inequalities, such as "xy = 2, x >= 0". Bounds,
            linear ones and one disc or L1 ball can be projected on; others need one like `SQP`.
        names: Words that are each one name, where the text could be read two ways: ["cost"].
        l1: The weight of an L1 penalty on all the variables.
    """
    # Most visits type no formula, and should not wait for these at start-up.
    from thalweg.constraints.reading import read_constraints
    from thalweg.constraints.region import Region
    from thalweg.formulas.reading import outline, read
    from thalweg.minima.survey.window import FURTHEST_CENTER
    from thalweg.problems.formula_landscape import Formula

    if isinstance(subject_to, list | tuple) and all(isinstance(line, str) for line in subject_to):
        subject_to = "; ".join(subject_to)
    parts, maximize = outline(text), one_of("maximize", maximize, (False, True))
    limits, field = subject_to, "subject_to"
    if parts.constraints is not None:
        if subject_to:
            raise InputError("Give the constraints in the formula or in subject_to, not in both.")
        limits, field = " " * parts.constraints + text[parts.constraints :], "text"
        subject_to = limits.strip()
    # A stored scene, which passes `names`, may have "min f" with `maximize` on. That stays so.
    is_exercise = parts.aim == "max" or parts.constraints is not None
    if parts.aim and (is_exercise or names is None):
        maximize = parts.aim == "max"
    expression = read(text, constants, names, limits, field)
    n = len(expression.variables)
    middle = size = None
    if center is not None:
        middle = point("The map’s center", [center] * n if np.isscalar(center) else center, n)
    if half_width is not None:
        size = _HALF_WIDTHS.check("The map’s half-width", half_width)
    if middle and size and (least := max(map(abs, middle)) / FURTHEST_CENTER) > size:
        raise InputError(
            "So far from the origin, the map’s half-width must be at least "
            f"{figure_apart(least, size)}, not {figure_apart(size, least)}."
        )
    found = None if limits is None else read_constraints(limits, expression, field)
    l1 = NOT_NEGATIVE.check("l1", l1)
    if found is None or isinstance(found, Region):
        land = Formula(expression, found, middle, size, maximize=maximize, l1=l1)
    elif l1:
        raise InputError("An L1 penalty needs constraints that can be projected on.")
    else:
        from thalweg.problems.constrained import ConstrainedFormula

        land = ConstrainedFormula(expression, found, middle, size, maximize=maximize)
    is_worded = is_exercise or (parts.aim and not maximize)
    function = text[parts.start : parts.end].strip() if is_worded else text
    decided = {"text": function, "maximize": maximize, "names": expression.names}
    decided |= {"l1": l1} if l1 else {}
    land.spec = {"subject_to": subject_to, **decided} if found else decided
    return land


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
