"""What is true of a fit, whichever method is run on it."""

import numpy as np

from thalweg.basics.words import cannot_tell, counted, figure, joined
from thalweg.fitting.regression import Regression


def summary(fit: Regression) -> str:
    """Say what is known of the best fit, and of the rows."""
    said = ([] if _failure(fit) else [_least_loss(fit)]) + remarks(fit)
    if missing := fit.table.missing:
        verb = "is" if missing == 1 else "are"
        said.append(f"{counted(missing, 'row')} with a missing value {verb} left out.")
    return " ".join(said)


def penalty(fit: Regression) -> str:
    """Say what the ridge takes in, or give "" if there is none."""
    on = fit.objective
    if not on.ridge:
        return ""
    what = "every parameter" if on.basis is None else "every scaled parameter"
    if fit.intercept is not None:
        intercept = f"the intercept {fit.names[fit.intercept]}"
        what += f", {intercept} too" if on.spared is None else f" but {intercept}"
    return f"a ridge of {figure(on.ridge, 6)} on {what}"


def _failure(fit: Regression) -> str:
    """Say why there is no best fit to rely on, or give ""."""
    solution = fit.solution
    if solution.separation:
        return (
            f"The labels are {'partly ' * (solution.separation == 'partly')}separable, so the loss "
            "has no minimum: it falls for ever as the parameters grow. A ridge gives it one."
        )
    if fit.is_futile:
        return (
            "Nothing was found that fits better than a constant, so there are no standard errors. "
            "Try another model, or another start."
        )
    if not (solution.minima or solution.floors):
        return (
            "No best fit was found, so there are no standard errors. The loss may fall for ever "
            "as parameters run off. Try a simpler model, bounds, or another start."
        )
    return ""


def _least_loss(fit: Regression) -> str:
    if fit.known.perfect:
        return "The model fits every row exactly, but for rounding."
    what = "least loss" if fit.known.lists_every_minimum else "loss at the lowest minimum found"
    return f"The {what} is {figure(fit.lowest, 6)}."


def remarks(fit: Regression) -> list[str]:
    """List what must be known to read the parameters and their standard errors."""
    solution, failure, ridge = fit.solution, _failure(fit), penalty(fit)
    n, rows, said = len(fit.names), fit.rows, [failure] if failure else []
    if fit.sigma and not failure:
        value, spare = fit.chi_squared(solution.end), fit.degrees_of_freedom
        said.append(f"χ² = {figure(value, 4)} with {counted(spare, 'degree')} of freedom.")
    if ridge:
        said.append(f"The fit is penalized by {ridge}. Being biased, it has no standard errors.")
    held = [] if failure else np.compress(fit.objective.on_bounds(solution.end), fit.names).tolist()
    if held:
        lies = "lies on its bound, so it has" if len(held) == 1 else "lie on bounds, so they have"
        others = f", and the others’ hold {'it' if len(held) == 1 else 'them'} fixed"
        said.append(
            f"{joined(held, 6)} {lies} no standard error{others * (len(held) < n and not ridge)}."
        )
    free = n - len(held)
    if rows < free:
        said.append(f"{counted(rows, 'row')} cannot determine {free} parameters.")
    if solution.undetermined:
        they = "it gets" if len(solution.undetermined) == 1 else "they get"
        said.append(f"The data {cannot_tell(solution.undetermined)}, so {they} no standard error.")
    elif rows == free and solution.minima and not (ridge or fit.sigma):
        said.append("With as many parameters as rows, none is left to estimate their errors.")
    return said
