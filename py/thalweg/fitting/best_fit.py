"""Local descent to a fit's minimum, and tests of what it reaches.

Under the log loss there may be no minimum, because the labels are separable. That is detected too.
"""

import math
from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Mask, Real, as_point, norm
from thalweg.basics.function import Function
from thalweg.basics.least_squares import LeastSquares, column_norms, triangle_of
from thalweg.constraints.polyhedra import Polyhedron
from thalweg.fitting.objective import Objective
from thalweg.fitting.proximal_newton import Step, descended
from thalweg.fitting.uncertainty import has_run_off, uncertainty
from thalweg.minima.classify import Place, Shape
from thalweg.optimizers.gauss_newton import LevenbergMarquardt, free_variables

_MOST_REFUSALS = 100
_Test: TypeAlias = Callable[[Array], object]


class _Reduced(Function):
    """An objective whose residuals and Jacobian have n + 1 rows, however long the table is."""

    def __init__(self, objective: Objective) -> None:
        self._objective, self._values = objective, dict[bytes, Real]()

    def f(self, p: Array) -> Real:
        if (key := p.tobytes()) not in self._values:
            self._values[key] = self._objective.f(p)
        return self._values[key]

    def linearized(self, p: Array) -> tuple[Array, Array]:
        return self._objective.reduced(p)

    def projected(self, p: Array) -> Array:
        return self._objective.projected(p)


@np.errstate(all="ignore")
def refined(
    objective: Objective, p: Array, most_steps: int = 500, is_known: _Test = lambda _: False
) -> tuple[Array, bool]:
    """Descend toward the best fit. Return where that ends, and whether it came to rest.

    It may stop early at a point that `is_known` as a minimum.
    """
    if objective.suits_gauss_newton:
        return _by_levenberg_marquardt(objective, p, most_steps, is_known)
    return descended(objective, objective.projected(p), most_steps + _MOST_REFUSALS)


def _by_levenberg_marquardt(
    objective: Objective, p: Array, most_steps: int, is_known: _Test
) -> tuple[Array, bool]:
    method, land, p = LevenbergMarquardt(), _Reduced(objective), objective.projected(p)
    state, lengths = method.init(p), list[float]()
    for k in range(1, most_steps + _MOST_REFUSALS):
        before = p
        p, state = method.step(land, p, state, k)
        if is_known(p):
            return p, True
        length = norm(state.scales * state.s)
        if len(lengths) == most_steps or not math.isfinite(length + land.f(p)):
            break
        if np.array_equal(p, before):
            if state.ratio > 0.25:  # The step was not refused, but too short to matter.
                return p, _is_at_rest(objective, p)
            continue
        # Near a minimum f is too flat to compare, so steps go on for as long as they shrink.
        is_level = land.f(before) - land.f(p) <= 1e-12 * land.f(p)
        if is_level and length >= max(lengths[-3:], default=math.inf) and _is_at_rest(objective, p):
            return _polished(objective, p, state.scales), True
        lengths.append(length)
    return p, False


def _polished(objective: Objective, p: Array, scales: Array) -> Array:
    """Take Newton's step if the gradient falls: large residuals keep Gauss-Newton circling."""
    units = ~objective.on_bounds(p) / np.where(scales > 0, scales, np.inf)
    g, hessian = units * objective.grad(p), np.outer(units, units) * objective.hess(p)
    if not np.isfinite(hessian).all():
        return p
    trial = objective.projected(p - units * np.linalg.lstsq(hessian, g, rcond=1e-8)[0])
    return trial if norm(units * objective.grad(trial)) < norm(g) / 2 else p


def _is_at_rest(objective: Objective, p: Array) -> bool:
    """Return whether a Gauss-Newton step would hardly change the residuals."""
    ahead, slopes, r = step_ahead(objective, p, 0.0)
    change = norm(objective.reduced(p)[1] @ ahead)
    return bool(change <= 3e-4 * norm(r) + 1e3 * EPSILON * norm(slopes * p))


def step_ahead(objective: Objective, p: Array, damping: float) -> tuple[Array, Array, Array]:
    """Return Gauss-Newton's next step, the lengths of J's columns, and the residuals."""
    r, jacobian = objective.reduced(p)
    slopes = column_norms(jacobian)
    slopes = np.where(slopes > 0, slopes, 1.0)
    if not objective.suits_gauss_newton:
        return Step(objective, p, jacobian, damping).end - p, slopes, r
    free = free_variables(objective, p, r, jacobian, slopes, math.inf)
    return LeastSquares(jacobian * free, r, slopes).step(damping) * free, slopes, r


@np.errstate(all="ignore")
def place_of(on: Objective, p: Array) -> Place | None:
    """Classify a point where `refined` converged: a minimum, one of many, or None."""
    if not on.suits_gauss_newton:
        return _place_among_kinks(on, p)
    is_open = on.ridge == 0 and uncertainty(on, p).undetermined.any()
    shape: Shape = "floor" if is_open else "minimum"
    if on.output.is_linear:
        return Place(shape, as_point(p))
    if is_open and has_run_off(on, p):
        return None
    ahead, slopes, _ = step_ahead(on, p, 1e-12 * is_open)
    if norm(slopes * ahead) > 1e-3 * norm(slopes * np.maximum(np.abs(p), 1)):
        return None  # The loss is level to rounding, but still falls: a sigmoid has saturated.
    if on.ridge == 0 and is_perfect(on, p):  # No loss is lower, whatever rounding does to H.
        return Place(shape, as_point(p))
    free = ~on.on_bounds(p)
    hessian = (on.hess(p) / np.outer(slopes, slopes))[np.ix_(free, free)]
    # The Hessian may overflow, as for a·exp(b·year) with a doubling every other year.
    if not (free.any() and np.isfinite(hessian).all()):
        return Place(shape, as_point(p))
    eigenvalues = np.linalg.eigvalsh(hessian)
    slack = 1e-6 if is_open else 1e-12
    return Place(shape, as_point(p)) if eigenvalues[0] > -slack * eigenvalues[-1] else None


def is_perfect(on: Objective, p: Array) -> bool:
    """Return whether the model meets every row at p, but for rounding."""
    misfit = np.abs(on.outputs(p) - on.y).max()
    return bool(not on.loss.classifies and misfit <= 1e-13 * np.abs(on.y).max())


def _place_among_kinks(on: Objective, p: Array) -> Place | None:
    metric = on.reduced(p)[1]
    step, slopes = Step(on, p, metric, 1e-12), column_norms(metric)
    if not np.isfinite(step.end).all():
        return None
    is_open = step.undetermined.any()
    if not on.output.is_linear:
        is_near = norm(slopes * (step.end - p)) <= 1e-3 * norm(slopes * np.maximum(np.abs(p), 1))
        is_runaway = is_open and on.l1 is None and has_run_off(on, p)
        hessian = np.nan_to_num(on.hess(p))
        if (
            not is_near
            or is_runaway
            or (not on.loss.kink and step.least_curvature(hessian) < -1e-6)
        ):
            return None
    return Place("floor" if is_open else "minimum", as_point(p))


@np.errstate(all="ignore")
def undetermined(on: Objective, p: Array) -> Mask:
    """Return which of the model's parameters the data leave open at a best fit."""
    if on.suits_gauss_newton:
        return uncertainty(on, p).undetermined
    is_open = Step(on, p, on.reduced(p)[1], 1e-12).undetermined
    return np.asarray(np.abs(on.parameters(np.diag(1.0 * is_open))).sum(axis=1) > 0)


@np.errstate(all="ignore")
def level_minimum(on: Objective, p: Array) -> Array | None:
    """Find a minimum near p that Gauss-Newton cannot see, such as c = 0 in b x + c².

    The model's derivative by such a parameter is 0 there, so Newton's method is needed. The point
    counts only if the Hessian stops changing, which it never does while parameters run off.
    """
    if on.output.is_linear or not on.suits_gauss_newton:
        return None
    before, free = np.zeros(len(p)), ~on.on_bounds(p)
    for _ in range(12):
        hessian = on.hess(p)
        scales = np.sqrt(np.diag(hessian))
        hessian = (hessian / np.outer(scales, scales))[np.ix_(free, free)]
        if not (free.any() and np.isfinite(hessian).all()) or np.linalg.eigvalsh(hessian)[0] < 1e-8:
            return None
        step = np.zeros(len(p))
        step[free] = np.linalg.solve(hessian, (on.grad(p) / scales)[free]) / scales[free]
        p, rounding = p - step, 1e-13 * (norm(scales * p) + math.sqrt(on.f(p)))
        p = on.projected(np.where(np.abs(scales * p) > rounding, p, 0.0))
        if np.allclose(scales, before, rtol=1e-9, atol=0) and norm(scales * step) <= rounding:
            is_level = column_norms(on.reduced(p)[1]) < 1e-9 * scales
            is_pressed = np.array_equal(on.projected(p - on.grad(p))[~free], p[~free])
            return p if is_level.any() and is_pressed else None
        before = scales
    return None


@np.errstate(all="ignore")
def is_settling(on: Objective, p: Array) -> bool:
    """Return whether Gauss-Newton's next step is under a millionth of the position."""
    r, jacobian = on.reduced(p)
    scales = column_norms(jacobian)
    scaled = jacobian * ~on.on_bounds(p) / np.where(scales > 0, scales, 1.0)
    if not math.isfinite(scaled.sum() + r.sum()):
        return False
    return bool(norm(np.linalg.lstsq(scaled, r)[0]) <= 1e-6 * norm(scales * p))


@np.errstate(all="ignore")
def minimum_beside(on: Objective, p: Array) -> Array | None:
    """Return an isolated minimum that p has almost reached, to 11 digits of every parameter.

    It takes Newton's steps with one Hessian, at a fraction of the cost of `refined`. None proves
    nothing: a minimum may be on a bound, at 0 or ill-conditioned.
    """
    if not is_settling(on, p):
        return None
    scales = column_norms(on.reduced(p)[1])
    hessian = on.hess(p) / np.outer(scales, scales)
    if not np.isfinite(hessian).all() or np.linalg.eigvalsh(hessian)[0] < 1e-8:
        return None
    for _ in range(4):
        r, jacobian = on.reduced(p)
        step = np.linalg.solve(hessian, r @ jacobian / scales) / scales
        if np.all(np.abs(step) < 1e-11 * np.abs(p)):
            return None if uncertainty(on, p).undetermined.any() else p
        if not np.array_equal(on.projected(p := p - step), p):
            break
    return None


def settled(on: Objective, p: Array, at_rest: bool) -> Place | None:
    """Return the minimum at or beside the end of `refined`, or None if there is none."""
    place = place_of(on, p) if at_rest else None
    if (place is None or place.shape == "floor") and (level := level_minimum(on, p)) is not None:
        return Place("minimum", as_point(level))
    return place


Separation: TypeAlias = Literal["", "wholly", "partly"]
"""With "partly", some rows lie on the boundary itself, and all the others on their own side."""

_SURE = 10.0
"""From this margin on, a row's predicted class is as good as certain."""
_ROUNDS, _STEPS_A_ROUND = 8, 12


@np.errstate(all="ignore")
def classified(objective: Objective, p: Array) -> tuple[Array, bool, Separation]:
    """Descend a log loss as `refined` does, but only until its labels prove separable."""
    for _ in range(_ROUNDS):
        p, at_rest = refined(objective, p, _STEPS_A_ROUND)
        if separation := _separation(objective, p):
            return (
                (refined(objective, p, 40)[0] if separation == "partly" else p),
                False,
                separation,
            )
        if at_rest:
            break
    return p, at_rest, ""


def _separation(objective: Objective, p: Array) -> Separation:
    """Look for a direction that raises the margins of some rows and lowers none."""
    if objective.ridge or objective.l1 is not None:
        return ""
    sides, outputs = 2 * objective.y - 1, objective.outputs(p)
    if not objective.output.is_linear:
        return "wholly" if not objective.bounds and np.all(sides * outputs > 3 * _SURE) else ""
    gains = sides * (objective.outputs(_unbounded(objective, p)) - objective.outputs(0 * p))
    if np.all(gains > 1e-9 * np.abs(outputs).max()):
        return "wholly"
    if not (sure := sides * outputs > _SURE).any():
        return ""
    design = objective.features_at(p)[1].T
    sizes = np.where(design.any(axis=0), column_norms(design), 1.0)
    design /= sizes
    _, values, vectors = np.linalg.svd(triangle_of(design * ~sure[:, None]))
    unseen = vectors[np.sum(values > 1e-10 * values[0]) :]
    gains = sides * (
        design @ (sizes * _unbounded(objective, p @ (unseen * sizes).T @ unseen / sizes))
    )
    return "partly" if gains.max() > 1 and gains.min() > -1e-9 * gains.max() else ""


def _unbounded(objective: Objective, direction: Array) -> Array:
    """Drop the part of a direction that would run into a boundary."""
    if (region := objective.region) is None:
        return direction
    if region.disc:
        return 0 * direction
    held = np.eye(len(direction))[np.flatnonzero(region.l1_ball.a if region.l1_ball else 0)]
    walls = np.vstack([region.flats.normals, held, -held])
    cone = Polyhedron(walls, np.zeros(len(walls)))
    return cone.face_of(direction).nearest(direction)
