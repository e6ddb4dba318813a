"""The sentences that describe a fit's best fit, whichever method is run on it."""

import numpy as np

from thalweg.basics.arrays import Mask
from thalweg.basics.words import cannot_tell, counted, figure, joined
from thalweg.fitting.losses import Log, Squares
from thalweg.fitting.regression import Regression


def summary(fit: Regression) -> str:
    """Say what is known of the best fit, and of the rows."""
    said = ([] if _failure(fit) else [_least_loss(fit)]) + remarks(fit)
    if missing := fit.table.missing:
        verb = "is" if missing == 1 else "are"
        said.append(f"{counted(missing, 'row')} with a missing value {verb} left out.")
    return " ".join(said)


def penalty(fit: Regression) -> str:
    """Describe the penalties and what they apply to, or return "" if there are none."""
    on = fit.objective
    l1 = 0.0 if on.l1 is None else float(on.l1.max())
    sizes = {"a ridge": on.ridge, "an L1 penalty": l1}
    terms = [f"{name} of {figure(size, 6)}" for name, size in sizes.items() if size]
    if not terms:
        return ""
    what = "every parameter" if on.basis is None else "every scaled parameter"
    if fit.intercept is not None:
        intercept = f"the intercept {fit.names[fit.intercept]}"
        what += f", {intercept} too" if on.spared is None else f" but {intercept}"
    return f"{' and '.join(terms)} on {what}"


def _failure(fit: Regression) -> str:
    """Say why there is no best fit to rely on, or return ""."""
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
    on, solution, failure = fit.objective, fit.solution, _failure(fit)
    n, rows, said = len(fit.names), fit.rows, [failure] if failure else []
    if fit.sigma and not failure:
        value, spare = fit.chi_squared(solution.end), fit.degrees_of_freedom
        said.append(f"χ² = {figure(value, 4)} with {counted(spare, 'degree')} of freedom.")
    if without_errors := _why_no_errors(fit):
        said.append(without_errors)

    def those(chosen: Mask) -> list[str]:
        return [] if failure else [*map(str, np.compress(chosen, fit.names))]

    if zeros := those((solution.end == 0) & fit.sparse):
        said.append(f"{joined(zeros, 6)} {'is' if len(zeros) == 1 else 'are'} exactly 0.")
    if held := those(on.on_bounds(solution.end)):
        said.append(_on_bounds(held, n, has_errors=not without_errors))
    if solution.level:
        said.append(f"The model has no slope by {joined(solution.level, 6)}, so no standard error.")
    free = n - len(held)
    if rows < free and on.suits_gauss_newton:
        said.append(f"{counted(rows, 'row')} cannot determine {free} parameters.")
    if solution.undetermined:
        said.append(_left_open(fit, has_errors=not without_errors))
    elif rows == free and solution.minima and not (without_errors or fit.sigma):
        said.append("With as many parameters as rows, none is left to estimate their errors.")
    return said


def _left_open(fit: Regression, *, has_errors: bool) -> str:
    names = fit.solution.undetermined
    if fit.solution.floors and not has_errors:
        return f"Other values of {joined(names, 6)} fit as well."
    they = "it gets" if len(names) == 1 else "they get"
    so = f"{they} no standard error" if has_errors else "the ridge decides"
    return f"The data {cannot_tell(names)}, so {so}."


def _on_bounds(held: list[str], n: int, *, has_errors: bool) -> str:
    lies, has, them = "lie on bounds", "they have", "them"
    if len(held) == 1:
        lies, has, them = "lies on its bound", "it has", "it"
    others = f", and the others’ hold {them} fixed" * (len(held) < n)
    return f"{joined(held, 6)} {lies}{f', so {has} no standard error{others}' * has_errors}."


def _why_no_errors(fit: Regression) -> str:
    """Say why the usual formula for standard errors does not hold, or return ""."""
    on = fit.objective
    if terms := penalty(fit):
        return f"The fit is penalized by {terms}. Being biased, it has no standard errors."
    if not isinstance(on.loss, Squares | Log):
        return "Standard errors are given only for squares and for the log loss."
    if not _failure(fit) and on.is_on_general_boundary(fit.solution.end):
        return "The best fit lies on a constraint’s boundary, so it has no standard errors."
    return ""
