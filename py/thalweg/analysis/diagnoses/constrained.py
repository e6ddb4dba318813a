"""Diagnoses of a ball whose steps are not projected onto the constraints, and so may break them."""

import math

import numpy as np

from thalweg.analysis.case import NOTHING, Case
from thalweg.analysis.diagnoses.arrivals import named_constraints, solution
from thalweg.analysis.diagnoses.finding import Facts, Finding
from thalweg.analysis.evidence import feasible_point, is_tame
from thalweg.basics.arrays import as_point
from thalweg.basics.words import figure, joined
from thalweg.formulas.tree import brief
from thalweg.minima.constrained import endless_descent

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


def no_multipliers(case: Case) -> Finding | None:
    """The ball has stopped where Lagrange's condition has no solution."""
    if not (case.place and case.place.shape == "singular"):
        return None
    active = case.land.active_at(case.run.end)
    named = named_constraints(active, with_multipliers=False)
    fault = f"the gradient of {named} vanishes"
    if len(active) > 1:
        fault = f"the gradients of {named} are dependent"
    return Finding(
        Facts("no_multipliers", point=case.run.end),
        f"The ball stopped with {solution(case, case.run.end, NOTHING)}. There {fault}, and no "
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
        f"The ball stopped with {solution(case, case.run.end, NOTHING)}{on}. Lagrange’s condition "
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
