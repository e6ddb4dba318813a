"""What is true of a fit, whichever method is run on it."""

from typing import NamedTuple

from thalweg.basics.words import cannot_tell, counted, figure, joined
from thalweg.fitting.solution import Solution


class Findings(NamedTuple):
    """What a fit's summary rests on, besides its solution."""

    names: tuple[str, ...]
    rows: int
    penalty: str
    on_bounds: tuple[str, ...]
    chi_squared: tuple[float, int] | None
    """With its degrees of freedom, if the rows have error bars."""


def outcome(solution: Solution, is_futile: bool) -> str:
    """Say why there is no best fit to rely on, or give ""."""
    if solution.separation:
        return (
            f"The labels are {'partly ' * (solution.separation == 'partly')}separable, so the loss "
            "has no minimum: it falls for ever as the parameters grow. A ridge gives it one."
        )
    if is_futile:
        return (
            "Nothing was found that fits better than a constant, so there are no standard errors. "
            "Try another model, or another start."
        )
    if not (solution.minima or solution.floors):
        return "No best fit was found from the start. Another start may lead to one."
    return ""


def least_loss(solution: Solution) -> str:
    """Say how good the best fit is."""
    if solution.perfect:
        return "The model fits every row exactly, but for rounding."
    what = "least loss" if solution.lists_every_minimum else "loss at the lowest minimum found"
    return f"The {what} is {figure(solution.lowest, 6)}."


def remarks(solution: Solution, found: Findings) -> list[str]:
    """List what must be known to read the parameters and their standard errors."""
    n, rows, said = len(found.names), found.rows, []
    if found.chi_squared:
        value, spare = found.chi_squared
        said.append(f"χ² = {figure(value, 4)} with {counted(spare, 'degree')} of freedom.")
    if found.penalty:
        said.append(
            f"The fit is penalized by {found.penalty}. Being biased, it has no standard errors."
        )
    if held := found.on_bounds:
        lies = "lies on its bound, so it has" if len(held) == 1 else "lie on bounds, so they have"
        others = f", and the others’ hold {'it' if len(held) == 1 else 'them'} fixed"
        said.append(
            f"{joined(held, 6)} {lies} no standard error"
            f"{others * (len(held) < n and not found.penalty)}."
        )
    free = n - len(held)
    if rows < free:
        said.append(f"{counted(rows, 'row')} cannot determine {free} parameters.")
    if solution.undetermined:
        they = "it gets" if len(solution.undetermined) == 1 else "they get"
        said.append(f"The data {cannot_tell(solution.undetermined)}, so {they} no standard error.")
    elif rows == free and solution.minima and not (found.penalty or found.chi_squared):
        said.append("With as many parameters as rows, none is left to estimate their errors.")
    return said
