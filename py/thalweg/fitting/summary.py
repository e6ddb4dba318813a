"""What is true of a fit, whichever method is run on it."""

from thalweg.basics.words import cannot_tell, counted, figure
from thalweg.fitting.rows import Rows
from thalweg.fitting.separation import Separation
from thalweg.landscapes.base import Landscape


def summary(land: Landscape, table: Rows, separation: Separation, ridge: float) -> str:
    """Tell whether there is a best fit, what it leaves open, and which rows it rests on."""
    n, rows, parts = len(land.names), land.rows, []
    if separation:
        parts.append(
            f"The labels are {'partly ' * (separation == 'partly')}separable, so the loss has no "
            "minimum: it falls for ever as the parameters grow. A ridge gives it one."
        )
    elif not (land.minima or land.floors):
        parts.append("No best fit was found from the start. Another start may lead to one.")
    elif land.perfect:
        parts.append("The model fits every row exactly, but for rounding.")
    else:
        found = "" if land.lists_every_minimum else " found"
        parts.append(f"The least loss{found} is {figure(land.lowest, 6)}.")
    if rows < n:
        parts.append(f"{counted(rows, 'row')} cannot determine {n} parameters.")
    if land.undetermined:
        they = "it gets" if len(land.undetermined) == 1 else "they get"
        parts.append(f"The data {cannot_tell(land.undetermined)}, so {they} no standard error.")
    elif ridge and land.minima:
        parts.append("A ridge biases the fit, so it has no standard errors.")
    elif rows == n and land.minima:
        parts.append("With as many parameters as rows, none is left to estimate their errors.")
    if table.missing:
        verb = "is" if table.missing == 1 else "are"
        parts.append(f"{counted(table.missing, 'row')} with a missing value {verb} left out.")
    return " ".join(parts)
