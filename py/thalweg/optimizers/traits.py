"""What a method says of itself, so that no other file asks for its class."""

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
    """Turns our settings into its arguments."""


class Trouble(NamedTuple):
    """What a method is told of a finished run, so that it can add a reason of its own."""

    diagnosis: str
    optimizer: Any
    problem: Any
    p: Array
    """The last finite position."""
    state: Any
    """The method's state there."""


class Hint(NamedTuple):
    """A method's own reason for a diagnosis, and perhaps settings to try under a label."""

    sentence: str
    label: str = ""
    settings: Mapping[str, Any] = {}


class Limitation(NamedTuple):
    """The constraints that a method cannot run under."""

    reason: str
    """Follows the method's name, as in "Newton aims by the curvature, so…"."""
    takes_bounds: bool = False


@dataclass(frozen=True)
class Traits:
    """Facts about a rule. A subclass or an edited copy may change the rule, and so has none.

    In a sentence, a field of `Terms` in braces, such as {minimum}, follows the problem's sense.
    """

    # What it needs.
    needs_gradient: bool = True
    """If not, noise does not reach it, and a level start does not hold it."""
    needs_hessian: bool = False
    needs_residuals: bool = False
    """Whether it works on a fit's residuals, all of them, which noise does not reach."""
    quadratic_cost: str = ""
    """What it does that grows as the square of the variables, with {n} for their number."""
    refuses: Callable[[Any], str] | None = None
    """Gives any other reason why it cannot run on a landscape, worded to follow its name, or ""."""
    suits: Callable[[Any], bool] | None = None
    """For a specialist: whether the page's menu lists it on a landscape. It may run elsewhere."""

    # What it handles.
    at_a_kink: str = ""
    """How a kink would mislead it, worded to follow its name. It is then refused where one is."""
    takes_l1: bool = False
    """Whether it treats an L1 penalty exactly, and so finds exact zeros."""
    constraints: Limitation | None = None
    """Without one, its steps may be projected onto any region."""
    is_loop: bool = False
    """Whether its state is a generator: one ball, fixed settings, and no step taken twice."""
    is_recorded: bool = False
    """Whether it replays a path from elsewhere, of which only the positions are known."""
    patience: int = 0
    """Consecutive null steps before its run is called stalled. With 0 it never is."""
    patience_per_variable: int = 0

    # What to say of it.
    summary: str = ""
    """How it finds its way, said when it has arrived."""
    for_batches: str = ""
    """If it is made for mini-batches: how it deals with their noise."""
    diagnosis: str = "arrived"
    """The key of that explanation."""
    hint: Callable[[Trouble], Hint | None] | None = None
    geometry: Callable[[Step], Geometry] | None = None
    """Describes a step. Without it, a step is shown as the arrows that add up to it."""
    theory: LinearTheory | None = None
    """Its law on a quadratic, if that is linear."""
    no_theory: str = "Thalweg has no formula for this method’s rate or step-size limit."
    core: bool = False
    """Whether it is one of the six that race by default."""

    # How its rule is built, for comparing a visitor's code with it and for exporting it.
    velocity: bool = False
    """Whether it keeps a velocity v that holds η."""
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
    """Give the law that a method's error obeys at this curvature, if it has one."""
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
