"""Diagnoses of a ball whose steps are not projected onto the constraints, and so may break them."""

import math

import numpy as np

from thalweg.analysis.case import NOTHING, Case
from thalweg.analysis.diagnoses.arrivals import named_constraints, solution, value_and_place
from thalweg.analysis.diagnoses.finding import Facts, Finding
from thalweg.analysis.evidence import feasible_point, is_tame
from thalweg.basics.arrays import as_point
from thalweg.basics.words import figure, joined
from thalweg.formulas.tree import brief
from thalweg.minima.constrained import EDGE, endless_descent

_MOST_NAMED = 3


def endless(case: Case) -> Finding | None:
    """The ball has gone far, and f falls along the constraints without slowing down."""
    run, land, w = case.run, case.land, case.words
    reach = np.abs(case.path - land.center).max(axis=1) / land.half_width
    if run.status == "arrived" or reach[-1] < 100:
        return None
    last_near = case.path[max(0, int(np.argmax(reach >= 100)) - 1)]
    far = endless_descent(land, last_near, land.half_width)
    if far is None:
        return None
    return Finding(
        Facts("unbounded", point=as_point(far)),
        f"The problem looks unbounded: along the constraints f {w.falls} without slowing down, "
        f"and is {figure(land.sign * case.value(far))} at the feasible point {case.at(far)}.",
    )


def undefined_constraint(case: Case) -> Finding | None:
    """A constraint has no finite value at the ball."""
    run, c = case.run, case.land.constraints
    has_no_value = ~np.isfinite(c.values(run.path[-1]))
    if not (has_no_value.any() and is_tame(run.end)):
        return None
    named = joined([brief(c.items[i].text) for i in np.flatnonzero(has_no_value)], _MOST_NAMED)
    return Finding(
        Facts("undefined", point=run.end),
        f"At {case.at(run.end)} there is no finite value for {named}, so no step can be worked out."
        + " Move the start to where there is one." * (not case.has_moved),
    )


def infeasible(case: Case) -> Finding | None:
    """The ball ended at a point that breaks a constraint."""
    run, c = case.run, case.land.constraints
    if not (0 < run.violation[-1] < math.inf and is_tame(run.end) and run.steps):
        return None
    by = c.violations(run.path[-1])
    worst = [i for i in np.argsort(-by, kind="stable") if by[i] > 1e-6 * by.max()]
    broken = joined([f"{brief(c.items[i].text)} by {figure(by[i])}" for i in worst], _MOST_NAMED)
    text = f"The ball ended at {case.at(run.end)}, which breaks {broken}."
    if (feasible := feasible_point(run)) is None:
        return Finding(
            Facts("no_feasible_point", point=run.end),
            f"No feasible point was found, so the constraints may contradict one another. {text}",
        )
    more = f"So its f does not count. Every constraint holds at {case.at(feasible)}."
    if case.distance is not None and case.is_within(0.01):
        more = f"It is {figure(case.distance)} from {case.goal}, but not yet feasible."
    return Finding(Facts("infeasible", point=run.end, feasible=feasible), f"{text} {more}")


def _rough_end(case: Case) -> str:
    """Format the last point and its f to 4 digits, as a degenerate point is found only roughly."""
    f, where = value_and_place(case, case.path[-1], 4, least_value=NOTHING, least_coordinate=1e-4)
    return f"near {where}, with f ≈ {f}"


def edge_of_domain(case: Case) -> Finding | None:
    """The ball has stopped right beside points at which a constraint has no value."""
    c, distance = case.land.constraints, EDGE * case.land.half_width
    is_stuck = case.place and case.place.shape == "slope"
    if not (is_stuck and (undefined := c.undefined_beside(case.path[-1], distance))):
        return None
    named = joined([brief(each.text) for each in undefined], _MOST_NAMED)
    return Finding(
        Facts("edge_of_domain", point=case.run.end),
        f"The ball stopped {_rough_end(case)}. Just beyond it there is no value for {named}. "
        "The method cannot see such an edge or slide along it, so this need not be a "
        f"{case.words.minimum}.",
    )


def no_multipliers(case: Case) -> Finding | None:
    """The ball has stopped where Lagrange's condition has no solution."""
    if not (case.place and case.place.shape == "singular"):
        return None
    active = case.land.active_at(case.run.end)
    named = named_constraints(active, with_multipliers=False)
    fault = f"the gradient of {named} vanishes"
    if len(active) > 1:
        fault = f"the gradients of {named} are dependent"
    if steep := [a for a in active if np.isinf(a.constraint.grad(case.path[-1])).any()]:
        fault = f"the gradient of {named_constraints(steep, with_multipliers=False)} is infinite"
    return Finding(
        Facts("no_multipliers", point=case.run.end),
        f"The ball stopped {_rough_end(case)}. There {fault}, and no "
        f"multipliers exist that balance ∇f. It may be a {case.words.minimum}, but Lagrange’s "
        "method cannot tell.",
    )


def untested(case: Case) -> Finding | None:
    """Lagrange's condition holds, and the second-order test is inconclusive."""
    if not (case.place and case.place.shape == "stationary"):
        return None
    active = case.land.active_at(case.run.end)
    on = f", on {named_constraints(active)}" if active else ""
    return Finding(
        Facts("inconclusive", point=case.run.end),
        f"The ball stopped {_rough_end(case)}{on}. Lagrange’s condition "
        "holds, but the curvature is too slight in some direction for the second-order test to "
        f"confirm a {case.words.minimum}.",
    )


def inside(case: Case) -> Finding | None:
    """The ball is at a minimum at which no constraint is active."""
    if not (case.place and case.place.shape == "minimum" and case.run.status == "arrived"):
        return None
    return Finding(
        Facts("arrived", point=case.place.point),
        f"This {case.words.minimum}, {solution(case, case.place.point)}, touches no constraint, "
        "so every multiplier is 0.",
    )
