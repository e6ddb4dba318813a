"""The problem that a method solves: a function of a vector, with any data and constraints."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from thalweg.basics.arrays import (
    Array,
    Mask,
    Point,
    Real,
    Truth,
    column,
    difference_steps,
    norm,
    one_by_one,
)
from thalweg.basics.controls import Slider, power_of_ten_below, two_digits
from thalweg.basics.eigen import Spectrum, spectrum
from thalweg.basics.function import Function
from thalweg.basics.inputs import InputError, point, record, shown
from thalweg.minima.quadratic_model import Bowl
from thalweg.minima.refine import sparse_variables
from thalweg.problems.known import Known

if TYPE_CHECKING:
    from thalweg.constraints.region import Active, Region
    from thalweg.constraints.system import Constraints
    from thalweg.formulas.mathml import Element
    from thalweg.problems.predictor import Predictor

Position: TypeAlias = float | Sequence[float] | Mapping[str, float] | Array
"""Numbers in the order of the names, a mapping by name, or one number for every variable."""

USUAL_STEPS, MOST_STEPS = 20_000, 1_000_000
STEPS_UNDER_GENERAL_CONSTRAINTS = 200
"""The default step cap there. The methods that apply need few steps, and each is costly."""
MOST_IN_A_PATH = 6_000_000
"""The limit on steps × variables, for a network or a function: 48 MB."""
L1_PENALTY = "the L1 penalty"
_LANCZOS_STEPS = 40
MOST_FOR_MATRICES = 100
"""With more variables than this, no Hessian is formed unless there is a formula for it."""


class Landscape(Function):
    """A function to descend. A subclass needs only `names`, `start`, `f` and `grad`.

    It may state `minima`, a window or a `safe_step`. All else that is found out is in `known`.
    """

    title: str = "Function"
    names: tuple[str, ...] = ("x", "y")
    start: Point
    vectorized: bool = True
    """If a subclass sets this to False, its f, grad and hess get one position at a time."""
    minima: tuple[Point, ...] = ()
    """The isolated local minima that are known."""
    half_width: float = 2.5
    """The map reaches this far from `center` in each variable."""

    bowl: Bowl | None = None
    """f itself, if it is a positive definite quadratic. The theory is then exact."""
    region: "Region | None" = None
    """The feasible set, if it can be projected on. `minima` are then the constrained ones."""
    general_constraints: "Constraints | None" = None
    """In place of a region, constraints that cannot be projected on."""
    has_residuals: bool = False
    """Whether it offers `linearized`."""
    trains: bool = False
    """Whether a run is judged by its `score`, as on a network: no minimum is known or sought."""
    derivatives: str = "formulas"
    """Where the gradient comes from, in words."""
    values_a_gradient: int = 0
    """How many values of f one gradient costs, if it comes from finite differences."""
    seconds_a_value: float = 0.0
    seconds_a_gradient: float = 0.0
    """Measured times, if f is a visitor's code, and otherwise 0. Pictures budget by them."""
    usual_steps: int = USUAL_STEPS
    most_steps: int = MOST_STEPS
    """The largest step cap allowed, as every step is stored."""
    steps_at_once: int = 300
    """The most steps in a block, between which the page can show progress and stop."""
    sign: int = 1
    """−1 if the visitor maximizes: what they call f is then the negative of `f`."""
    code: str | None = None
    """The source text, if this is a visitor's function that a scene can hold."""
    spec: Mapping[str, Any] | None = None
    """The kind and options from which a scene rebuilds this landscape. `listed` fills it in."""

    def __init_subclass__(cls) -> None:
        for name, rank in ("f", 0), ("grad", 1), ("hess", 2):
            if not cls.vectorized and name in vars(cls):
                setattr(cls, name, _vectorized(vars(cls)[name], rank))

    @cached_property
    def known(self) -> Known:
        """What is known of the minima and the scales, which may be nothing."""
        return Known(self)

    @cached_property
    def kink(self) -> str:
        """What makes f non-smooth, in words, or "". It is L1_PENALTY only if nothing else does."""
        return "" if self.l1 is None else L1_PENALTY

    @cached_property
    def center(self) -> Point:
        """The middle of the map."""
        return (0.0,) * len(self.names) if self.minima else self.start

    @cached_property
    def safe_step(self) -> float:
        """A step size at which gradient descent does well from `start`."""
        greatest = [self.curvatures(np.array(p)).greatest for p in {self.start, self.center}]
        largest = float(np.fmax.reduce(np.array([*greatest, 0.0])))
        return two_digits(1 / largest) if 1e-300 < largest < math.inf else 1.0

    def trusted(self) -> "Landscape":
        """Return a landscape that can be evaluated, running its stored code if it has any."""
        return self

    def typeset(self) -> "Element | None":
        """Return the visitor's formula or model as MathML, if this is one."""
        return None

    @property
    def axes(self) -> tuple[str, ...]:
        """The axis label of each variable."""
        return self.names

    @property
    def work(self) -> int:
        """The cost of one evaluation as rows × variables, or 0 if it makes no pass over data."""
        return 0 if self.bowl else self.rows * len(self.names)

    @cached_property
    def predictor(self) -> "Predictor | None":
        """The data and the model, if f is a model's loss."""
        return None

    @property
    def kappas(self) -> Mapping[str, float]:
        """κ at the minimum under each scaling of the data, where a model offers several."""
        return {}

    @property
    def is_constrained(self) -> bool:
        """Whether there are constraints of any kind."""
        return bool(self.region or self.general_constraints)

    @property
    def has_constraint_curve(self) -> bool:
        """Whether f is smooth, of two variables, and has exactly one equality constraint."""
        is_plane = self.is_constrained and len(self.names) == 2 and not self.kink
        return is_plane and bool(self.constraints.equality.sum() == 1)

    @property
    def is_known_convex(self) -> bool:
        """Whether f and the feasible set are proved convex. False means unknown."""
        return False

    @cached_property
    def constraints(self) -> "Constraints":
        if self.region is None:
            return self.general_constraints or super().constraints
        from thalweg.constraints.system import Constraints

        return Constraints(self.region.constraints, len(self.names))

    def violation(self, p: Array) -> Real:
        """Return the largest constraint violation, which is 0 at a feasible point."""
        p = np.asarray(p, float)
        if not self.is_constrained:
            return np.zeros(p.shape[1:])[()]
        return self.constraints.violation(p, self.half_width)

    def allows(self, p: Array) -> Truth:
        """Tell whether every constraint holds."""
        if self.general_constraints:
            return self.violation(p) == 0
        return True if self.region is None else self.region.contains(p)

    def projected(self, p: Array) -> Array:
        """Find the nearest point at which every constraint holds."""
        return p if self.region is None else self.region.project(p)

    def prox(self, p: Array, lr: Real) -> Array:
        if self.l1 is None or self.region is None:
            return super().prox(p, lr)
        return self.region.prox(p, lr * column(self.l1, p))

    def corner(self, g: Array) -> Array:
        return super().corner(g) if self.region is None else self.region.corner(g)

    @property
    def sparse(self) -> Mask:
        """Which variables an L1 penalty or an L1 ball can hold at exactly 0."""
        return sparse_variables(len(self.names), self.l1, self.region)

    @property
    def slope_kind(self) -> str:
        """What goes before "gradient" to name `projected_grad`: "proximal ", "projected " or ""."""
        return "proximal " if self.l1 is not None else "projected " * self.is_constrained

    def projected_grad(self, p: Array) -> Array:
        """Evaluate the gradient mapping p − prox(p − smooth_grad), which is 0 at a minimum.

        Away from a boundary, and from the L1 penalty's kinks, it equals the gradient.
        """
        g = self.grad(p)
        if self.general_constraints:
            return self.general_constraints.projected_grad(p, g)
        if self.region is None and self.l1 is None:
            return g
        penalty = self.penalty_grad(p)
        landed = self.prox(aimed := p - (g - penalty), 1.0)
        return np.where(landed == aimed - penalty, g, p - landed)

    def slope(self, p: Array) -> Real:
        """Return the norm of `projected_grad`."""
        length: Real = norm(self.projected_grad(p))
        return length

    def score(self, p: Array) -> str:
        """Describe the model's quality at p, such as its accuracy, if the landscape `trains`."""
        raise NotImplementedError

    def active_at(self, point: Point) -> "tuple[Active, ...]":
        """Return the constraints that are active at a point, with their multipliers."""
        if not (limits := self.region or self.general_constraints):
            return ()
        with np.errstate(all="ignore"):
            p = np.array(point)
            g = self.least_grad(p, self.region.signs if self.region else 0.0)
            return limits.active(p, g, 1e-9 * self.half_width)

    def undefined_at(self, point: Point) -> str:
        """Say which row of the data makes f undefined at a point, if one does."""
        return ""

    @property
    def has_hessian(self) -> bool:
        """Whether the whole Hessian is affordable."""
        kind = type(self)
        has_formula = kind.hess is not Landscape.hess or kind.hessian is not Landscape.hessian
        return len(self.names) <= MOST_FOR_MATRICES or (has_formula and not self.trains)

    @property
    def usual_stop(self) -> str:
        """The default stopping rule. "distance" needs a Hessian, to find the minimum with."""
        return "distance" if self.has_hessian or self.trains else "gradient"

    def hess(self, p: Array) -> Array:
        """Evaluate the Hessian: by `hessian` if a subclass defines it, or else column by column."""
        if type(self).hessian is not Landscape.hessian:
            return super().hess(p)
        n = len(self.names)
        if not self.has_hessian:
            raise InputError(
                f"The Hessian of {n:,} variables is too costly. Use the gradient alone."
            )
        columns = one_by_one(
            lambda q: np.array([*map(self.hessian_times(q), np.eye(n))]), p, (n, n)
        )
        return np.asarray(columns + columns.swapaxes(0, 1)) / 2

    def hessian_times(self, p: Array) -> Callable[[Array], Array]:
        """Return v ↦ Hv for unit vectors v, by central differences of the gradient at p."""

        def times(v: Array) -> Array:
            h = self.difference_step(p, v)
            return np.asarray((self.smooth_grad(p + h * v) - self.smooth_grad(p - h * v)) / (2 * h))

        return times

    def difference_step(self, p: Array, v: Array) -> float:
        """Return the finite-difference step along the unit vector v."""
        return float(difference_steps(p * v, min(1.0, self.half_width)).max())

    @np.errstate(all="ignore")
    def curvatures(self, p: Array) -> Spectrum:
        """Diagonalize the Hessian at p or, without one, estimate its extreme eigenvalues."""
        p = np.asarray(p, float)
        if self.has_hessian:
            return spectrum(self.hess(p))
        from thalweg.basics.lanczos import extremes

        return extremes(
            self.hessian_times(p), np.cos(np.arange(1.0, p.size + 1) ** 2), _LANCZOS_STEPS
        )

    @property
    def gradients_a_curvature(self) -> int:
        """The most gradients that `curvatures` evaluates, if the Hessian has no formula."""
        n = len(self.names)
        return 2 * (n if n <= MOST_FOR_MATRICES else _LANCZOS_STEPS)

    def sharpness(self, points: Array) -> Iterator[float]:
        """Yield the largest eigenvalue of the Hessian at each of some points, one a row."""
        return (float(self.curvatures(p).greatest) for p in points)

    def check_unchanged(self) -> None:
        """Raise InputError if f is no longer the function whose values and minima are cached."""

    def position(self, name: str, value: object) -> Point:
        """Convert a `Position` to a finite point. `name` is what an error calls it."""
        if isinstance(value, Mapping):
            given = record(name, value, self.names)
            if missing := [variable for variable in self.names if variable not in given]:
                raise InputError(f"{name} needs a value for {', '.join(missing)}.")
            value = [given[variable] for variable in self.names]
        elif np.isscalar(value):
            value = [value] * len(self.names)
        return point(name, value, len(self.names))

    def flatten(self, name: str, value: Any) -> Array:
        """Convert a recorded position to a vector. Unlike `position`, it allows inf and NaN."""
        with contextlib.suppress(TypeError, ValueError, RuntimeError):
            if (p := np.array(value, dtype=float, ndmin=1)).shape == (len(self.names),):
                return p
        return np.array(self.position(name, value))

    @cached_property
    def lowest(self) -> float:
        """The least known value of f, or NaN."""
        return min((float(self.f(np.array(minimum))) for minimum in self.minima), default=math.nan)

    @property
    def datum(self) -> float:
        """The zero from which heights are measured: `lowest` if that is known, and otherwise 0."""
        return 0.0 if math.isnan(self.lowest) else self.lowest

    def height(self, p: Array) -> Real:
        """Evaluate f − `lowest`. A subclass may do so without cancellation."""
        return self.f(p) - self.lowest

    def above_datum(self, p: Array) -> Real:
        """Evaluate f − `datum`."""
        return self.f(p) if math.isnan(self.lowest) else self.height(p)

    @property
    def step_slider(self) -> Slider:
        """The range of step sizes worth trying, for methods that multiply the gradient by one."""
        decade = power_of_ten_below(self.safe_step)
        return Slider(decade / 100, decade * 100, self.safe_step)

    def __repr__(self) -> str:
        if self.spec is None:
            return f"<{self.title}>"
        options = (
            f"{name}={'[…]' if isinstance(value, list) and len(value) > 2 else repr(value)}"
            for name, value in self.spec.items()
            if name != "kind" and value is not None
        )
        return f"{self.spec['kind']}({', '.join(options)})"


def _vectorized(method: Callable[..., Any], rank: int) -> Callable[..., Array]:
    @functools.wraps(method)
    def for_each(land: Landscape, p: Array) -> Array:
        return one_by_one(functools.partial(method, land), p, (len(p),) * rank)

    return for_each


def checked_start(land: Landscape, start: object) -> Point:
    """Return the given start, or the landscape's own."""
    if not isinstance(land, Landscape):
        raise InputError(f"The landscape must be one such as valley(), not {shown(land)}.")
    land.check_unchanged()
    return land.start if start is None else land.position("The start", start)
