"""Facts that each method declares about itself, so that no other module tests for its class."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from thalweg.basics.arrays import Array
from thalweg.optimizers.geometry.shapes import Geometry, Step
from thalweg.optimizers.recurrences import LinearTheory, Recurrence


class Twin(NamedTuple):
    """The class in torch.optim that is the same method."""

    name: str
    arguments: Callable[..., Mapping[str, Any]] = dict
    """Converts our settings to that class's keyword arguments."""


class Trouble(NamedTuple):
    """The facts of a finished run that are passed to a method's `hint`."""

    diagnosis: str
    optimizer: Any
    problem: Any
    p: Array
    """The last finite position."""
    state: Any
    """The method's state there."""


class Hint(NamedTuple):
    """A method's own explanation of a diagnosis, and any settings to try, with a button's label."""

    sentence: str
    label: str = ""
    settings: Mapping[str, Any] = {}


class Limitation(NamedTuple):
    """Why a method cannot run under constraints."""

    reason: str
    """Follows the method's name, as in "Newton aims by the curvature, so…"."""
    takes_bounds: bool = False
    """Whether it can still run if the constraints are all bounds on single variables."""


@dataclass(frozen=True)
class Traits:
    """Facts about a method. They are not inherited, as a subclass may change the rule.

    A sentence may hold a field of `Terms` in braces: {minimum} reads "maximum" when maximizing.
    """

    # What it needs.
    needs_gradient: bool = True
    """If not, gradient noise does not affect it, and it can leave a start where the gradient is
    0."""
    needs_hessian: bool = False
    needs_residuals: bool = False
    """Whether it works on a fit's residuals. It reads every row, so noise does not affect it."""
    quadratic_cost: str = ""
    """Its O(n²) work or memory, if any, worded to follow its name. {n} is the number of
    variables."""
    refuses: Callable[[Any], str] | None = None
    """Given a landscape, returns any other reason why it cannot run (to follow its name), or ""."""
    suits: Callable[[Any], bool] | None = None
    """Given a landscape, returns whether the page's menu lists the method. None means always."""

    # What it handles.
    at_a_kink: str = ""
    """Why it fails where f is not smooth, worded to follow its name. If set, such an f is
    refused."""
    takes_l1: bool = False
    """Whether it treats an L1 penalty exactly, and so finds exact zeros."""
    constraints: Limitation | None = None
    """None if the method works with its steps projected onto any region."""
    is_loop: bool = False
    """Whether its state is a generator: one ball, fixed settings, and no step taken twice."""
    is_recorded: bool = False
    """Whether it replays a path from elsewhere, of which only the positions are known."""
    patience: int = 0
    """Consecutive null steps before its run is called stalled. With 0 it never is."""
    patience_per_variable: int = 0
    """Added to `patience` for each variable."""

    # What to say of it.
    summary: str = ""
    """A sentence on how the method works, shown when it has arrived."""
    for_batches: str = ""
    """If it is made for mini-batches: how it deals with their noise."""
    diagnosis: str = "arrived"
    """The diagnosis that is reported together with `summary`."""
    hint: Callable[[Trouble], Hint | None] | None = None
    """Returns the method's own explanation of what went wrong in a run, if it has one."""
    geometry: Callable[[Step], Geometry] | None = None
    """Describes a step. Without it, a step is shown as the arrows that add up to it."""
    theory: LinearTheory | None = None
    """Its exact theory on a quadratic, if its error obeys a linear recurrence."""
    no_theory: str = "Thalweg has no formula for this method’s rate or step-size limit."
    core: bool = False
    """Whether it is one of the six that race by default."""

    # How its rule is built, for comparing a visitor's code with it and for exporting it.
    velocity: bool = False
    """Whether its state has a velocity v that includes the factor η, so that the step is p + v."""
    looks_ahead: bool = False
    """Whether it takes the gradient at p + βv."""
    corrects_bias: bool = False
    """Whether it divides its averages by 1 − βᵏ."""
    twin: Twin | None = None

    def patience_in(self, n: int) -> int:
        """Return the patience in n variables."""
        return self.patience + n * self.patience_per_variable


_NONE = Traits()


def traits_of(method: object) -> Traits:
    """Give the traits of an optimizer, or of its class."""
    traits = vars(method if isinstance(method, type) else type(method)).get("traits")
    return traits if isinstance(traits, Traits) else _NONE


def recurrence_of(optimizer: object, curvature: float) -> Recurrence | None:
    """Return the recurrence of a method's error along a direction of this curvature, or None."""
    theory = traits_of(optimizer).theory
    return theory and theory.recurrence(vars(optimizer)["lr"] * curvature, _beta_of(optimizer))


def curvature_limit(optimizer: object) -> float | None:
    """Give the greatest curvature on which these settings are stable: 2/η without momentum."""
    theory = traits_of(optimizer).theory
    return theory and theory.stable_below(_beta_of(optimizer)) / float(vars(optimizer)["lr"])


def lr_limit(optimizer: object, curvature: float) -> float | None:
    """Give the step size below which a method, at its β, is stable on a positive curvature."""
    theory = traits_of(optimizer).theory
    return theory and theory.stable_below(_beta_of(optimizer)) / curvature


def _beta_of(optimizer: object) -> float:
    return float(vars(optimizer).get("beta", 0.0))
