"""What a method says of itself, so that no other file asks for its class."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from thalweg.optimizers.geometry.shapes import Geometry, Step
from thalweg.optimizers.recurrences import LinearTheory, Recurrence


class Twin(NamedTuple):
    """The class in torch.optim that is the same method."""

    name: str
    arguments: Callable[..., Mapping[str, Any]] = dict
    """Turns our settings into its arguments."""


@dataclass(frozen=True)
class Traits:
    """Facts about a rule. A subclass or an edited copy may change the rule, and so has none."""

    core: bool = False
    """Whether it is one of the six that race by default."""
    theory: LinearTheory | None = None
    """Its law on a quadratic, if that is linear."""
    velocity: bool = False
    """Whether it keeps a velocity v that holds η."""
    looks_ahead: bool = False
    """Whether it takes the gradient at p + βv."""
    adaptive: bool = False
    """Whether it divides each slope by a running average of its size, so that it never rests."""
    corrects_bias: bool = False
    """Whether it divides its averages by 1 − βᵏ."""
    needs_hessian: bool = False
    keeps_matrix: bool = False
    """Whether its state holds an n × n matrix."""
    needs_residuals: bool = False
    """Whether it works on a fit's residuals, all of them, which noise does not reach."""
    keeps_bounds: bool = False
    """Whether its own rule takes bounds into account."""
    needs_gradient: bool = True
    """If not, noise does not reach it, and a level start does not hold it."""
    is_loop: bool = False
    """Whether its state is a generator: one ball, fixed settings, and no step taken twice."""
    patience: int = 0
    """So many steps in a row that fail to move the ball show that none will. 0 if none do."""
    patience_per_variable: int = 0
    twin: Twin | None = None
    geometry: Callable[[Step], Geometry] | None = None
    """Describes a step. Without it, a step is shown as the arrows that add up to it."""

    def patience_in(self, n: int) -> int:
        """Give the patience in n variables."""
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
