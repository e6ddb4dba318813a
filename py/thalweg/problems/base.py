"""What every landscape offers: a function of a vector, and the facts that frame it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from thalweg.basics.arrays import (
    EPSILON,
    Array,
    Counts,
    Point,
    Real,
    Truth,
    norm,
    spread,
    squared_distance,
)
from thalweg.basics.controls import Slider, power_of_ten_below
from thalweg.basics.eigen import Spectrum, spectrum
from thalweg.basics.function import Function
from thalweg.basics.inputs import InputError, point, record, shown
from thalweg.minima.classify import Place, examine, search_from
from thalweg.minima.quadratic_model import Bowl, is_bowl_shaped, scale_at
from thalweg.minima.refine import PROBE
from thalweg.problems.mirror import mirrored

if TYPE_CHECKING:
    from thalweg.constraints.region import Active, Region
    from thalweg.formulas.mathml import Element
    from thalweg.problems.predictor import Predictor

Position: TypeAlias = float | Sequence[float] | Mapping[str, float] | Array
"""Numbers in the order of the names, a mapping by name, or one number for every variable."""

USUAL_STEPS, MOST_STEPS = 20_000, 1_000_000
MOST_FOR_MATRICES = 100
"""The weights of a network beyond which nothing forms a matrix with a row for each."""
_MOST_REMEMBERED = 512


class Landscape(Function):
    """A function to descend. It says what else it offers, so that nothing asks for its class."""

    title: str
    names: tuple[str, ...] = ("x", "y")
    start: Point
    safe_step: float
    """A step size at which gradient descent does well from `start`."""

    minima: tuple[Point, ...]
    """The isolated local minima that are known."""
    lists_every_minimum: bool = True
    """If not, a run looks for minima itself."""
    beyond: tuple[Point, ...] = ()
    """Isolated minima that are known, but off the map."""
    low_points: tuple[Point, ...] = ()
    """The lowest point that a survey found near the map, then ever lower ones beyond."""
    saddles: tuple[Point, ...] = ()
    """In one variable, the level inflections."""
    maxima: tuple[Point, ...] = ()
    """Listed in one variable only."""
    floors: tuple[Point, ...] = ()
    """Points on curves or patches of minima, where those are known."""

    center: Point = (0.0, 0.0)
    half_width: float = 2.5
    """The map reaches this far from `center` in each variable."""
    fence_widths: float = 10.0
    fence_is_final: bool = True
    """If not, a ball that crosses the fence has left only if it is not heading for a minimum."""
    finite_within: float = 1e30
    """This close to the center, f and its gradient are known to be finite."""

    bowl: Bowl | None = None
    """The whole of f, if that is a positive definite quadratic. The theory is then exact."""
    region: "Region | None" = None
    """Where the constraints hold, if there are any. The minima are then those of the region."""
    rows: int = 0
    """The rows of data, if mini-batches can be drawn from them."""
    has_residuals: bool = False
    """Whether it offers `linearized`."""
    trains: bool = False
    """Whether a run is judged by its `score`, as on a network: no minimum is known or sought."""
    usual_steps: int = USUAL_STEPS
    most_steps: int = MOST_STEPS
    """The longest path that is kept."""
    steps_at_once: int = 300
    """The most steps in a block, between which the page can show progress and stop."""
    digits: int = 0
    """If not 0, the default distance is relative, and gives each variable so many digits."""
    separable: bool = False
    """Whether f is the loss on labels that a boundary parts, and so has no minimum."""
    undetermined: tuple[str, ...] = ()
    """The parameters that the data cannot tell apart at the best fit."""
    perfect: bool = False
    """Whether the best fit meets every row."""
    sign: int = 1
    """−1 if the visitor maximizes: what they call f is then the negative of `f`."""
    spec: Mapping[str, Any] | None = None
    """How a scene names this landscape. A listed factory fills it in."""

    def typeset(self) -> "Element | None":
        """Give the visitor's formula or model as MathML, if this is one."""
        return None

    @property
    def axes(self) -> tuple[str, ...]:
        """What a picture writes beside each variable's axis."""
        return self.names

    @property
    def work(self) -> int:
        """Rows times variables, where each evaluation is a pass over the data, and otherwise 0."""
        return 0 if self.bowl else self.rows * len(self.names)

    @cached_property
    def predictor(self) -> "Predictor | None":
        """The data and the model, if f is a model's loss."""
        return None

    @property
    def kappas(self) -> Mapping[str, float]:
        """κ at the minimum under each scaling of the data, where a model offers several."""
        return {}

    def batch_grad(self, p: Array, rows: Counts) -> Array:
        """Evaluate the gradient on some rows only: the last axis of `rows` lists them."""
        raise NotImplementedError

    def allows(self, p: Array) -> Truth:
        """Tell whether every constraint holds."""
        return True if self.region is None else self.region.contains(p)

    def projected(self, p: Array) -> Array:
        """Find the nearest point at which every constraint holds."""
        return p if self.region is None else self.region.project(p)

    def projected_grad(self, p: Array) -> Array:
        """Evaluate p − P(p − g), which vanishes at a minimum. Clear of a boundary it is g."""
        g = self.grad(p)
        if self.region is None:
            return g
        landed = self.region.project(aimed := p - g)
        return np.where(landed == aimed, g, p - landed)

    def slope(self, p: Array) -> Real:
        """Measure the length of `projected_grad`."""
        length: Real = norm(self.projected_grad(p))
        return length

    def score(self, p: Array) -> str:
        """Say how well a position does, if the landscape `trains`."""
        raise NotImplementedError

    def active_at(self, point: Point) -> "tuple[Active, ...]":
        """List the constraints that a point touches, with their multipliers."""
        if self.region is None:
            return ()
        with np.errstate(all="ignore"):
            p = np.array(point)
            return self.region.active(p, self.grad(p), 1e-9 * self.half_width)

    def active_at_minimum(self, minimum: Point) -> "tuple[Active, ...]":
        """List them at a minimum. Multipliers that leave a slope over are NaN: f has a kink."""
        active, p = self.active_at(minimum), np.array(minimum)
        with np.errstate(all="ignore"):
            g = self.grad(p)
            left = norm(g + sum(each.push(p) for each in active))
        if left <= 1e-3 * norm(g) + 1e-6 * self.typical_slope:
            return active
        return tuple(each._replace(multiplier=math.nan) for each in active)

    def undefined_at(self, point: Point) -> str:
        """Say which row of the data makes f undefined at a point, if one does."""
        return ""

    def curvatures(self, p: Array) -> Spectrum:
        """Find the Hessian's eigenvalues at p, and their directions."""
        with np.errstate(all="ignore"):
            return spectrum(self.hess(np.asarray(p, float)))

    def sharpness(self, points: Array) -> Iterator[float]:
        """Give the greatest curvature at each of some points, one a row."""
        return (float(self.curvatures(p).greatest) for p in points)

    def position(self, name: str, value: object) -> Point:
        """Check a `Position`."""
        if isinstance(value, Mapping):
            given = record(name, value, self.names)
            if missing := [variable for variable in self.names if variable not in given]:
                raise InputError(f"{name} needs a value for {', '.join(missing)}.")
            value = [given[variable] for variable in self.names]
        elif np.isscalar(value):
            value = [value] * len(self.names)
        return point(name, value, len(self.names))

    @property
    def fence(self) -> float:
        """How far from the center, in any variable, a ball may go before it has left."""
        return self.fence_widths * self.half_width

    @cached_property
    def lowest(self) -> float:
        """The least value of f."""
        return min((float(self.f(np.array(minimum))) for minimum in self.minima), default=math.nan)

    def height(self, p: Array) -> Real:
        """Measure f above its least value."""
        return self.f(p) - self.lowest

    def is_lowest(self, point: Point) -> bool:
        """Tell whether no lower ground is known than at this point, rounding apart."""
        return not self.height(np.array(point)) > 1e-10 * self.typical_slope * self.half_width

    @cached_property
    def has_bottom(self) -> bool:
        """Whether the lowest known ground is a minimum, so that heights are measured from one."""
        return any(map(self.is_lowest, self.minima + self.floors + self.beyond))

    def squared_distance(self, p: Array) -> Real:
        """Measure the squared distance to the nearest listed minimum, infinite if there is none."""
        return squared_distance(p, self.minima)

    def nearest_minimum(self, point: Point) -> Point | None:
        """Find the listed minimum closest to a point."""
        return min(self.minima, key=lambda minimum: math.dist(minimum, point), default=None)

    def examine(self, point: Point) -> Place:
        """Classify a point at which a ball has all but stopped."""
        if self.bowl:
            close = math.dist(point, self.bowl.minimum) < PROBE * self.half_width
            return Place("minimum" if close else "slope", point)
        minimum = self.nearest_minimum(point)
        if minimum is not None and math.dist(minimum, point) < 1e-9 * self.half_width:
            return Place("minimum", point)
        return examine(self, np.array(point), self.half_width)

    def minimum_from(self, point: Point) -> Place | None:
        """Find the minimum, isolated or on a floor, that a ball at this point is heading for.

        That is the nearest one where all are listed, and otherwise what a local search finds.
        """
        if self.lists_every_minimum:
            nearest = self.nearest_minimum(point)
            return None if nearest is None else Place("minimum", nearest)
        if point not in self._searched:
            if len(self._searched) > _MOST_REMEMBERED:
                self._searched.clear()
            self._searched[point] = self._search(point)
        return self._searched[point]

    @cached_property
    def _searched(self) -> dict[Point, Place | None]:
        return {}

    def _search(self, point: Point) -> Place | None:
        found = search_from(self, np.array(point), self.half_width)
        if found is None:
            return None
        place = self._listed_near(found) or examine(self, found, self.half_width)
        return place if place.shape in {"minimum", "floor"} else None

    def _listed_near(self, p: Array) -> Place | None:
        listed = min(self.minima + self.beyond, key=lambda m: math.dist(m, p), default=None)
        if listed and math.dist(listed, p) < 1e-7 * self.half_width * min(self.scale(listed)):
            return Place("minimum", listed)
        return None

    def bowl_at(self, minimum: Point) -> Bowl | None:
        """Fit the quadratic model at a minimum, unless that is flat or has a kink."""
        p = np.array(minimum)
        if self.bowl or not is_bowl_shaped(self, p, self.half_width):
            return self.bowl
        bowl = Bowl(minimum, *self.curvatures(p))
        # Beyond the closed forms, a curvature is known only to the rounding of the greatest.
        return bowl if bowl.mu > (100 * EPSILON * bowl.big_l if p.size > 2 else 0) else None

    def scale(self, minimum: Point) -> Point:
        """Give each variable's unit of distance from a minimum."""
        if self.lists_every_minimum:
            return (1.0,) * len(minimum)
        return scale_at(self, np.array(minimum), self.half_width)

    def default_tolerance(self, stop: str) -> float:
        """Give the "distance", "gradient" or "loss" below which a ball has arrived."""
        if stop == "distance":
            return 1e-3 * min(1.0, self.half_width)
        if stop == "loss":
            least = np.min(self.f(self.sample(256))) if math.isnan(self.lowest) else self.lowest
            return self.sign * float(least + max(1e-6, 16 * EPSILON * abs(least)))
        return 1e-6

    def worded(self, text: str) -> str:
        """Fit a sentence about a descent to the visitor's f: a minimum may be their maximum."""
        return text if self.sign > 0 else mirrored(text)

    @cached_property
    def typical_slope(self) -> float:
        """The median ‖g‖ over the map: the scale against which a gradient is negligible."""
        with np.errstate(all="ignore"):
            slopes = norm(self.grad(self.sample(256)))
        slopes = np.sort(slopes[np.isfinite(slopes) & (slopes > 0)])
        return float(slopes[slopes.size // 2]) if slopes.size else 1.0

    def sample(self, count: int) -> Array:
        """Spread about `count` points evenly over the map, one a column, the same every time."""
        n = len(self.names)
        if n <= 2:
            side = round(count ** (1 / n))
            shares = np.reshape(np.meshgrid(*n * [(np.arange(side) + 0.5) / side]), (n, -1))
        else:
            shares = spread(count, n).T
        return np.asarray(np.array(self.center)[:, None] + (shares * 2 - 1) * self.half_width)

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


def checked_start(land: Landscape, start: object) -> Point:
    """Return the given start, or the landscape's own."""
    if not isinstance(land, Landscape):
        raise InputError(f"The landscape must be one such as valley(), not {shown(land)}.")
    return land.start if start is None else land.position("The start", start)
