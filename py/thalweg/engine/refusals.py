"""Which methods cannot run on a landscape, and why."""

from thalweg.basics.inputs import InputError
from thalweg.landscapes.base import MOST_FOR_MATRICES, Landscape
from thalweg.optimizers import METHODS
from thalweg.optimizers.traits import Traits, traits_of

_INSTEAD = "Under constraints, use gradient descent, momentum or Nesterov."


class UnsuitedError(InputError):
    """A landscape refuses a method, which is no fault in the method's code."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.unsuited = True


def refusal(method: object, land: Landscape) -> str:
    """Say why a method, or its class, would be wrong on a landscape, or give "".

    A visitor's own method is always projected, and its run shows whether that was right.
    """
    kind, traits = method if isinstance(method, type) else type(method), traits_of(method)
    n = len(land.names)
    if land.trains and n > MOST_FOR_MATRICES and (why := _too_costly(traits, n)):
        costly = f"which is too costly beyond {MOST_FOR_MATRICES} weights"
        return f"{vars(kind)['title']} {why}, {costly}. Use L-BFGS, or a smaller network."
    if traits.needs_residuals and land.trains:
        return f"{vars(kind)['title']} needs every row’s gradient, and a network gives their mean."
    if traits.needs_residuals and not land.has_residuals:
        return f"{vars(kind)['title']} works on residuals, so it needs a model fitted to data."
    if land.region is None or kind not in METHODS.values() or traits.theory:
        return ""
    if traits.keeps_bounds and land.region.is_box:
        return ""
    if not traits.needs_gradient:
        why = "compares points that may lie outside the region, and collapses if they are projected"
    elif traits.needs_hessian:
        why = "aims by the curvature, so its projected step can stop at a point that is no minimum"
    elif traits.patience_in(1):
        why = "searches along lines that ignore the region, so projection would undo its search"
    elif land.region.is_box:
        return ""
    else:
        why = (
            "scales each coordinate on its own, so it takes bounds only: on a slanted or round "
            "boundary its projected step stops at a point that is no minimum"
        )
    return f"{vars(kind)['title']} {why}. {_INSTEAD}"


def _too_costly(traits: Traits, n: int) -> str:
    if traits.needs_hessian:
        return f"needs the {n:,} × {n:,} Hessian at every step"
    if traits.keeps_matrix:
        return f"keeps a {n:,} × {n:,} matrix"
    return "" if traits.needs_gradient else f"keeps a simplex of {n + 1:,} networks"
