"""Constraints, and the region in which all of them hold."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from thalweg.basics.arrays import Array, Point, Real, Truth, as_point, column, norm, shrunk
from thalweg.basics.function import Function
from thalweg.basics.inputs import InputError
from thalweg.constraints import projection
from thalweg.constraints.polyhedra import ROUNDING, NoPointError, Polyhedron

_FAR = 1e12


@dataclass(frozen=True)
class Linear:
    """aᵀp ≤ b, or aᵀp = b."""

    text: str
    a: Point
    b: float
    equality: bool = False

    @property
    def steepness(self) -> float:
        """How fast the two sides, as they were typed, part with the distance from the boundary."""
        return math.hypot(*self.a)

    def violation(self, p: Array) -> Real:
        """Measure the distance beyond the boundary, which is negative on the allowed side."""
        beyond: Real = (np.tensordot(self.a, p, 1) - self.b) / self.steepness
        return beyond

    def normal(self, p: Array) -> Array:
        """Give the unit vector along which the violation grows."""
        return column(self.a, p) / self.steepness + np.zeros_like(p)

    def f(self, p: Array) -> Real:
        """Evaluate c, the left side less the right."""
        return self.steepness * self.violation(p)

    def grad(self, p: Array) -> Array:
        """Evaluate ∇c."""
        return column(self.a, p) + np.zeros_like(p)

    def hess(self, p: Array) -> Array:
        """Evaluate ∇²c at one point."""
        return np.zeros((p.size, p.size))


@dataclass(frozen=True)
class Disc:
    """‖p − center‖ ≤ radius: a ball in more than two variables."""

    text: str
    center: Point
    radius: float
    steepness: float
    """As for `Linear`: 2r for x² + y² ≤ r²."""
    equality = False

    def violation(self, p: Array) -> Real:
        """Measure the distance beyond the rim, which is negative inside."""
        beyond: Real = norm(p - column(self.center, p)) - self.radius
        return beyond

    def normal(self, p: Array) -> Array:
        """Give the unit vector that points away from the center."""
        offset = p - column(self.center, p)
        return np.asarray(offset / np.maximum(norm(offset), 1e-300))

    def f(self, p: Array) -> Real:
        """Evaluate c, which is a quadratic."""
        squared = np.square(p - column(self.center, p)).sum(axis=0) - self.radius**2
        c: Real = self.steepness / (2 * self.radius) * squared
        return c

    def grad(self, p: Array) -> Array:
        """Evaluate ∇c."""
        return self.steepness / self.radius * (p - column(self.center, p))

    def hess(self, p: Array) -> Array:
        """Evaluate ∇²c at one point."""
        return self.steepness / self.radius * np.eye(p.size)


@dataclass(frozen=True)
class L1Ball:
    """Σ aᵢ|pᵢ| ≤ b, with no aᵢ negative. Only bounds can stand beside it."""

    text: str
    a: Point
    b: float
    equality = False

    def f(self, p: Array) -> Real:
        """Evaluate c, the left side less the right."""
        c: Real = np.tensordot(self.a, np.abs(p), 1) - self.b
        return c

    def violation(self, p: Array) -> Real:
        """Measure how far p is beyond the plane of its own facet."""
        return self.f(p) / math.hypot(*self.a)

    def grad(self, p: Array) -> Array:
        """Evaluate a subgradient of c."""
        return np.asarray(column(self.a, p) * np.sign(p))

    def normal(self, p: Array) -> Array:
        """Give the violation's subgradient."""
        return self.grad(p) / math.hypot(*self.a)

    def hess(self, p: Array) -> Array:
        """Evaluate ∇²c at one point."""
        return np.zeros((p.size, p.size))

    def tangent(self, signs: Array) -> Linear:
        """Give the plane that takes signsᵢ·pᵢ for |pᵢ|."""
        return Linear(self.text, as_point(signs * self.a), self.b)


class Curved:
    """c(p) ≤ 0, or c(p) = 0, for any smooth function c."""

    def __init__(self, text: str, c: Function, *, equality: bool) -> None:
        self.text, self.equality, self.function = text, equality, c
        self.f, self.grad, self.hess = c.f, c.grad, c.hess
        self.violation = c.f

    def normal(self, p: Array) -> Array:
        """Give the unit vector along which c grows, or 0 where it has no slope."""
        g = np.nan_to_num(self.grad(p))
        return np.asarray(g / np.maximum(norm(g), 1e-300))

    def __repr__(self) -> str:
        return f"<{self.text}>"


Constraint: TypeAlias = Linear | Disc | L1Ball | Curved


class Active(NamedTuple):
    """A constraint that a point touches, and its λ in g + Σ λ∇c = 0.

    c is the side that must be smaller less the other, as typed, or an equality's left less its
    right. Only an equality's λ can be negative.
    """

    constraint: Constraint
    multiplier: float

    def push(self, p: Array) -> Array:
        """Give λ∇c: the part of −g that this constraint holds back."""
        return self.multiplier * self.constraint.grad(p)


class Region:
    """The points that meet any number of linear constraints, and at most one disc or L1 ball."""

    def __init__(self, constraints: Sequence[Constraint], n: int) -> None:
        self.constraints = tuple(constraints)
        self.disc = next((c for c in constraints if isinstance(c, Disc)), None)
        self.l1_ball = next((c for c in constraints if isinstance(c, L1Ball)), None)
        rows = [
            sign * np.array([*c.a, c.b]) / c.steepness
            for c in constraints
            if isinstance(c, Linear)
            for sign in _sides(c)
        ]
        table = np.reshape(rows, (-1, n + 1)) + 0.0
        self.flats = Polyhedron(table[:, :n], table[:, n])
        normals, offsets = self.flats.normals, self.flats.offsets[:, None]
        bounds = np.count_nonzero(normals, axis=1) == 1
        self.lower: Array = np.where(normals < 0, 0.0 - offsets, -np.inf)[bounds].max(
            axis=0, initial=-np.inf
        )
        self.upper: Array = np.where(normals > 0, offsets, np.inf)[bounds].min(
            axis=0, initial=np.inf
        )
        self.signs: Array = (self.lower >= 0) * 1.0 - (self.upper <= 0)
        """1 or −1 for a variable whose sign its bounds fix, and otherwise 0."""
        self._slanted = table[~bounds]
        self.is_box = bool(bounds.all()) and not (self.disc or self.l1_ball)
        """Whether there are only bounds."""
        self._extent = max([0.0, *map(abs, self.disc.center), self.disc.radius]) if self.disc else 0
        self._corner: Callable[[Array], Array] = self._far_projection
        self._project = self._quickest(table[~bounds], has_bounds=bool(bounds.any()))

    @property
    def box(self) -> "Region":
        """The region of the bounds alone."""
        flat = (c for c in self.constraints if isinstance(c, Linear))
        return Region([c for c in flat if np.count_nonzero(c.a) == 1], self.lower.size)

    def _quickest(self, slanted: Array, *, has_bounds: bool) -> Callable[[Array], Array]:
        box, disc = partial(projection.onto_box, self.lower, self.upper), self.disc
        if self.is_box:
            return box
        if ball := self.l1_ball:
            shape = self.lower, self.upper, np.array(ball.a), ball.b
            self._corner = partial(projection.in_l1_ball, projection.corner_of_cut_box, -1, *shape)
            return partial(projection.in_l1_ball, projection.onto_cut_box, 1, *shape)
        if disc and not (has_bounds or slanted.size):
            return partial(projection.onto_disc, np.array(disc.center), disc.radius)
        normals, offsets = slanted[:, :-1], slanted[:, -1]
        same, opposite = (np.all(normals == sign * normals[:1], axis=1) for sign in (1, -1))
        if not disc and np.all(same | opposite):
            slab = normals[0], -offsets[opposite].min(initial=np.inf), offsets[same].min()
            if has_bounds:
                self._corner = partial(projection.corner_of_cut_box, self.lower, self.upper, *slab)
                return partial(projection.onto_cut_box, self.lower, self.upper, *slab)
            return partial(projection.onto_slab, *slab)
        center = np.array(disc.center) if disc else np.zeros(self.lower.size)
        both = projection.Intersection(self.flats, center, disc.radius if disc else math.inf)
        return lambda p: box(both(p))

    def project(self, p: Array) -> Array:
        """Find the nearest point of the region, for one ball or for many."""
        p = np.asarray(p, float)
        with np.errstate(all="ignore"):
            if p.ndim <= 2:
                return self._project(p)
            return self._project(p.reshape(len(p), -1)).reshape(p.shape)

    @np.errstate(all="ignore")
    def corner(self, g: Array) -> Array:
        """Find the point s at which gᵀs is least, for one ball or for many."""
        if not self.is_bounded:
            raise InputError("This region is unbounded, so there may be no corner to aim at.")
        return self._corner(g)

    def _far_projection(self, g: Array) -> Array:
        """From far enough along −g, the nearest point is the one that lies furthest that way."""
        middle = column(self.disc.center, g) if self.disc else 0.0
        size = max(self._extent, np.abs(self.flats.offsets).max(initial=0))
        return self.project(middle - _FAR * size * (g / np.maximum(np.abs(g).max(axis=0), 1e-300)))

    @cached_property
    def is_bounded(self) -> bool:
        """Whether the region holds no ray."""
        n, normals = self.lower.size, self.flats.normals
        if self.l1_ball:
            is_boxed = np.isfinite(self.upper - self.lower)
            return bool(np.all(is_boxed | (np.array(self.l1_ball.a) > 0)))
        if self.disc or len(normals) <= n or np.linalg.matrix_rank(normals) < n:
            return bool(self.disc)
        # Any ray would lead away from the walls, and so lean towards this sum.
        inward = -normals.sum(axis=0)
        ray = Polyhedron(normals, np.zeros(len(normals))).face_of(inward).nearest(inward)
        return bool(norm(ray) < 1e-9)

    def prox(self, p: Array, amount: Array) -> Array:
        """Shrink and project. Where the region fixes a variable's sign, its penalty is linear."""
        signs = column(self.signs, p)
        return self.project(np.where(signs, p - signs * amount, shrunk(p, amount)))

    def require_exact_prox(self, l1: Array | None, names: Sequence[str]) -> None:
        """Refuse an L1 penalty for which `prox` would be wrong.

        It is right if each penalized variable has a fixed sign, or if all constraints but its
        bounds are symmetric in it: projection then keeps its sign, and keeps it at 0.
        """
        rows = {*map(tuple, self._slanted.tolist())}
        for i in np.flatnonzero((self.signs == 0) & (l1 is not None and l1 > 0)).tolist():
            mirrored = {(*row[:i], -row[i], *row[i + 1 :]) for row in rows}
            if mirrored != rows or (self.disc and self.disc.center[i]):
                raise InputError(
                    f"With these constraints, the L1 penalty on {names[i]} has no exact proximal "
                    "step. It has one with bounds, with a disc or an L1 ball about the origin, "
                    f"and where a bound such as {names[i]} ≥ 0 fixes the sign."
                )

    def contains(self, p: Array) -> Truth:
        """Tell whether every constraint holds, rounding apart."""
        p = np.asarray(p, float)
        points = p.reshape(len(p), -1)
        with np.errstate(all="ignore"):
            inside = np.all(self.flats.excess(points, 10 * ROUNDING) <= 0, axis=0)
            if self.disc:
                inside &= self.disc.violation(points) <= 10 * ROUNDING * self._extent
            if ball := self.l1_ball:
                inside &= ball.f(points) <= 10 * ROUNDING * ball.b
        holds: Truth = inside.reshape(p.shape[1:])[()]
        return holds

    def is_empty(self) -> bool:
        """Tell whether the constraints contradict one another."""
        start = np.array(self.disc.center) if self.disc else np.zeros(self.lower.size)
        try:
            nearest = self.flats.face_of(start).nearest(start)
        except NoPointError:
            return True
        if self.l1_ball:
            return not self.contains(nearest)
        return bool(self.disc and self.disc.violation(nearest) > ROUNDING * self._extent)

    def active(self, p: Array, g: Array, reach: float = 0.0) -> tuple[Active, ...]:
        """List the constraints within `reach` of one point, with multipliers for the gradient g."""
        p = np.asarray(p, float)
        reach += 1000 * ROUNDING * (np.abs(p).max() + self._extent)
        touched = [c for c in self.constraints if abs(c.violation(p)) <= reach]
        if (ball := self.l1_ball) is None or ball not in touched:
            return balanced(touched, p, g)
        # On an edge, the plane is the one that holds back most of g in the variables at 0.
        at, signs = touched.index(ball), np.where(self.signs, self.signs, np.sign(p))
        touched[at] = ball.tangent(signs)
        found = list(balanced(touched, p, g))
        with np.errstate(all="ignore"):
            held = np.nan_to_num(-g / (found[at].multiplier * np.array(ball.a))).clip(-1, 1)
        found[at] = Active(ball.tangent(np.where(signs, signs, held)), found[at].multiplier)
        return tuple(found)

    def __repr__(self) -> str:
        return f"<Region: {', '.join(c.text for c in self.constraints)}>"


def balanced(touched: Sequence[Constraint], p: Array, g: Array) -> tuple[Active, ...]:
    """Give constraints the multipliers that cancel as much of g as they can: at a minimum, all."""
    rows = [(i, sign) for i, c in enumerate(touched) for sign in _sides(c)]
    normals = np.reshape([sign * touched[i].normal(p) for i, sign in rows], (-1, p.size))
    downhill = -np.clip(np.nan_to_num(g), -1e150, 1e150)
    face = Polyhedron(normals, np.zeros(len(rows))).face_of(downhill)
    multipliers = [0.0] * len(touched)
    for row, push in zip(face.rows, face.multipliers(downhill).tolist(), strict=True):
        if push > ROUNDING * norm(downhill):
            i, sign = rows[row]
            multipliers[i] = sign * push / norm(touched[i].grad(p))
    return tuple(map(Active, touched, multipliers))


def _sides(constraint: Constraint) -> tuple[int, ...]:
    """An equality is an inequality each way."""
    return (1, -1) if constraint.equality else (1,)
