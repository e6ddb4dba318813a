"""The best fit near a point, to full precision."""

import math

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Point, as_point, norm
from thalweg.basics.least_squares import LeastSquares, column_norms
from thalweg.fitting.objective import Objective
from thalweg.fitting.uncertainty import uncertainty
from thalweg.landscapes.refinement import Place, Shape


@np.errstate(all="ignore")
def refined(objective: Objective, p: Array, most_steps: int = 500) -> tuple[Array, bool]:
    """Take damped Gauss-Newton steps. Say where they end, and whether they came to rest."""
    value, scales, radius, last = objective.f(p), np.zeros(len(p)), math.nan, math.inf
    for _ in range(most_steps):
        r, jacobian = objective.reduced(p)
        scales = np.maximum(scales, column_norms(jacobian))
        problem, size = LeastSquares(jacobian, r, scales), norm(scales * p)
        radius = size or math.inf if math.isnan(radius) else radius
        whole = norm(scales * problem.step())
        if not math.isfinite(whole + value):
            break
        # Once f is too flat to compare, whole steps go on for as long as they shrink.
        if problem.fall() <= 1e-12 * value + (EPSILON * size) ** 2 * 1e4:
            if not 1e-15 * size < whole < last or not problem.matters(size):
                return p, True
            p, last = p + problem.step(), whole
            value = objective.f(p)
            continue
        step = problem.step(problem.damping_for(radius))
        while not (lower := objective.f(p + step)) < value:
            radius = min(radius, norm(scales * step)) / 4
            if not radius > 1e-15 * (size or whole):
                return p, bool(problem.fall() <= 1e-7 * value)
            step = problem.step(problem.damping_for(radius))
        p, value, radius = p + step, lower, 2 * norm(scales * step)
    return p, False


def step_ahead(objective: Objective, p: Array, damping: float) -> tuple[Array, Array, Array]:
    """Give the step that Gauss-Newton would still take, its scales, and the residuals."""
    r, jacobian = objective.reduced(p)
    slopes = column_norms(jacobian)
    slopes = np.where(slopes > 0, slopes, 1.0)
    return LeastSquares(jacobian, r, slopes).step(damping), slopes, r


@np.errstate(all="ignore")
def place_of(on: Objective, p: Array, start: Point) -> Place | None:
    """Classify a point at which Gauss-Newton rests."""
    is_open = on.ridge == 0 and uncertainty(on, p).undetermined.any()
    shape: Shape = "floor" if is_open else "minimum"
    if on.output.is_linear:
        return Place(shape, as_point(p))
    if is_open and np.any(np.abs(p) > 1e4 * np.maximum(np.abs(start), 1)):
        return None  # A parameter has run off, and so switched its term off.
    ahead, slopes, _ = step_ahead(on, p, 1e-12 * is_open)
    if norm(slopes * ahead) > 1e-3 * norm(slopes * np.maximum(np.abs(p), 1)):
        return None  # The loss is level to rounding, but still falls: a sigmoid has saturated.
    units = 1 / slopes
    bends = np.linalg.eigvalsh(np.nan_to_num(on.hess(p) * np.outer(units, units)))
    slack = 1e-6 if is_open else 1e-12
    return Place(shape, as_point(p)) if bends[0] > -slack * bends[-1] else None
