"""Which methods cannot run on a landscape, and why."""

from thalweg.basics.inputs import InputError
from thalweg.basics.words import joined, terms
from thalweg.optimizers import METHODS
from thalweg.optimizers.traits import Traits, traits_of
from thalweg.problems.base import MOST_FOR_MATRICES, Landscape


class UnsuitedError(InputError):
    """A landscape refuses a method, which is no fault in the method's code."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.unsuited = True


def refusal(method: object, land: Landscape) -> str:
    """Say why a method, or its class, would be wrong on a landscape, or return "".

    A visitor's own method declares nothing, so it is never refused.
    """
    if not (reason := _reason(traits_of(method), land)):
        return ""
    suited = [each.title for each in METHODS.values() if not _reason(traits_of(each), land)]
    # Those that come last in the menu are the most particular to a kind of problem.
    instead = suited if len(suited) <= 3 else [*suited[:2], suited[-1]]
    title = getattr(method, "title", "")
    return f"{title} {reason}. {joined(instead)} can run here."


def _reason(traits: Traits, land: Landscape) -> str:
    n = len(land.names)
    if not land.has_hessian and traits.quadratic_cost:
        cost, unit = traits.quadratic_cost.format(n=n), "weights" if land.trains else "variables"
        return f"{cost}, which is too costly beyond {MOST_FOR_MATRICES} {unit}"
    if traits.needs_residuals and land.trains:
        return "needs every row’s gradient, and a network gives their mean"
    if traits.needs_residuals and not land.has_residuals:
        return "works on residuals, so it needs a model fitted to data"
    limitation = land.region and traits.constraints
    if limitation and not (limitation.takes_bounds and land.region and land.region.is_box):
        return limitation.reason.format_map(terms(land.sign)._asdict())
    return ""
