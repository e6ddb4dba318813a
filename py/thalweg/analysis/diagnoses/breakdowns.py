"""Diagnoses of a run that could not go on, or that had no minimum to go to."""

import math

import numpy as np

from thalweg.analysis.case import NOTHING, Case
from thalweg.analysis.diagnoses.arrivals import named_constraints
from thalweg.analysis.diagnoses.finding import Facts, Finding, sentences
from thalweg.analysis.diagnoses.motion import with_limit
from thalweg.analysis.diagnoses.remedies import quicker_steps, smaller_steps, without_fence
from thalweg.analysis.evidence import is_tame, overflowed
from thalweg.analysis.measurement import step_lengths
from thalweg.basics.arrays import Array, as_point, norm
from thalweg.basics.words import counted, figure, place
from thalweg.minima.classify import unbounded_ray


def loop_ended(case: Case) -> Finding | None:
    """A visitor's loop came to its own end."""
    if case.run.status != "ended" or case.traits.is_recorded:
        return None
    text = {
        0: "The loop ended before it yielded a new position.",
        1: "The loop ended after one step. Each yield is a step, so it belongs inside the loop.",
    }.get(case.run.steps, "The loop came to its own end, and that ends the run.")
    return Finding(Facts("loop_ended"), text)


def unbounded(case: Case) -> Finding | None:
    """The ball is following a feasible ray along which f falls without limit."""
    run, land, w = case.run, case.land, case.words
    matrix = getattr(land, "definiteness", None)
    if matrix and not (land.minima or land.known.floors):
        text = f"A is {matrix}, so f has no {w.minimum}: it {w.falls} without limit."
        return Finding(Facts("unbounded"), text)
    has_arrived = run.status == "arrived" and run.criteria.stop != "loss"
    if land.bowl or land.predictor or has_arrived or (case.is_still and is_tame(run.end)):
        return None
    path = case.path[-max(2, case.tail.steps) :]
    if len(path) < 2 or not case.value(path[-1]) < case.value(path[0]):
        return None
    # A search may leap to where f overflows, and the ray is then drawn from before the leap.
    origin = path[np.argmax(np.cumsum(np.abs(path).max(axis=1) < 1e6 * land.known.fence))]
    direction = unbounded_ray(land, land.allows, origin, path[-1] - path[0], land.half_width)
    if direction is None:
        return None
    way = f"in the direction {place(as_point(direction))}"
    if direction.size == 1:
        way = f"as {land.names[0]} {'grows' if direction[0] > 0 else 'shrinks'}"
    return Finding(
        Facts("unbounded", point=as_point(origin), direction=as_point(direction)),
        f"The problem is unbounded: from {case.at(origin)}, f {w.falls} without limit {way}"
        + (", and no constraint is in the way." if land.region else "."),
    )


def no_step(case: Case) -> Finding | None:
    """The method's rule gave a position that is not finite, from a point where f is finite."""
    if len(case.path) == len(case.run.path) or overflowed(case.run):
        return None
    point = as_point(case.path[-1])
    text = f"At {case.at(point)} the method’s rule gave a step that is not a finite number."
    return Finding(Facts("no_step", point=point), text)


def undefined(case: Case) -> Finding | None:
    """The ball is where f or its gradient has no finite value."""
    run, land = case.run, case.land
    if run.status != "undefined":
        return None
    if run.steps and overflowed(run):
        facts, limit = with_limit(case, Facts("undefined"), is_local=False)
        text = "The ball went so far that its numbers outgrew the largest that a computer holds."
        return Finding(facts, sentences(text, limit), smaller_steps(case))
    what = land.undefined_at(run.end)
    if not what:
        has_value = math.isfinite(case.value(run.end))
        what = f"{'the gradient' if has_value else 'f'} has no finite value"
    if not run.steps:
        text = f"The ball began at {case.at(run.end)}, where {what}."
        return Finding(Facts("undefined", point=run.end), text)
    active = land.active_at(run.end)
    on = f" on {named_constraints(active, with_multipliers=False)}," if active else ""
    return Finding(
        Facts("undefined", point=run.end),
        f"A step {figure(step_lengths(case.path[-2:])[0])} long took the ball to "
        f"{case.at(run.end)},{on} where {what}.",
        smaller_steps(case),
    )


def separable(case: Case) -> Finding | None:
    """A logistic fit's two classes are separable, so its loss has no minimum."""
    if not (case.land.known.separable and case.run.steps):
        return None
    return Finding(
        Facts("separable"),
        "A boundary separates the two classes without a mistake, so a steeper sigmoid always fits "
        "better and the loss has no minimum. A ridge penalty gives it one.",
    )


def left(case: Case) -> Finding | None:
    """The ball crossed the fence, for no reason that an earlier diagnosis found."""
    run, w = case.run, case.words
    if run.status != "left":
        return None
    if not run.steps:
        text = "The start lies beyond the fence around the map, so the run ended at once."
        return Finding(Facts("left", point=run.start), text, without_fence(case))
    origin, length = as_point(run.path[-2]), figure(step_lengths(case.path[-2:])[0])
    text = f"A step {length} long took the ball from {case.at(origin)} over the map’s fence."
    facts, more = with_limit(case, Facts("left", point=origin), is_local=False)
    if case.stability == "stable" and case.has_closed_form and (needed := case.theory.quick_steps):
        facts = Facts("left", point=origin, needed=needed)
        more = f"But it is stable: without the fence it arrives after {counted(needed, 'step')}."
    elif not more and case.tail.descends:
        more = f"It was still going {w.downhill}."
    return Finding(facts, sentences(text, more), without_fence(case) + smaller_steps(case))


def _just_downhill(case: Case) -> tuple[Array, Array] | None:
    """Return the gradient and a point right beside the end, if the ball is stuck on a slope."""
    if not case.is_still or case.run.noise:
        return None
    p = case.path[-1]
    g = case.land.projected_grad(p)
    if not 1e-3 * case.land.known.typical_slope < norm(g) < math.inf:
        return None
    return g, p - NOTHING * case.land.half_width * g / norm(g)


def edge_of_domain(case: Case) -> Finding | None:
    """The ball is stuck, and f is undefined a tiny step further downhill."""
    if not ((ahead := _just_downhill(case)) and math.isnan(case.value(ahead[1]))):
        return None
    return Finding(
        Facts("edge_of_domain", point=case.run.end),
        f"At {case.at(case.run.end)} the way {case.words.downhill} leads straight to where f has "
        "no value, so the ball gets no further.",
    )


def kink(case: Case) -> Finding | None:
    """The ball is stuck, and a tiny step further downhill the gradient points the other way."""
    if not (case.land.has_hessian and (ahead := _just_downhill(case))):
        return None
    (g, beyond), p = ahead, case.path[-1]
    turn = case.land.grad(beyond) - case.land.grad(p)
    # In a smooth but narrow valley the gradient turns too, by what the curvature accounts for.
    is_smooth = norm(turn - case.land.hess(p) @ (beyond - p)) < 0.1 * norm(turn)
    if is_smooth or not case.land.projected_grad(beyond) @ g < 0:
        return None
    return Finding(
        Facts("kink", point=case.run.end),
        f"At {case.at(p)} f has a kink: the gradient jumps, and points the other way just beyond. "
        "So a step along it gets no further.",
    )


def not_moving(case: Case) -> Finding | None:
    """The position repeats, or nearly so, at a point that is no minimum."""
    if not case.is_still:
        return None
    run, land = case.run, case.land
    if run.status == "stationary" and case.place and case.place.shape == "stationary":
        return Finding(
            Facts("at_rest", point=run.end),
            f"The gradient has vanished, and f is no {case.words.lower} in the directions tried. "
            f"With {len(run.end):,} variables the Hessian, which could prove a "
            f"{case.words.minimum}, is too costly.",
        )
    gradient = (
        f"the {land.slope_kind * bool(land.l1 is not None or land.active_at(run.end))}gradient"
    )
    slope = f"where {gradient} is 0 as far as a computer can tell"
    if length := float(land.slope(run.path[-1])):
        slope = f"though {gradient} there is {figure(length)} long"
    if not case.has_moved:
        text = f"The ball never moved from its start, {slope}."
    else:
        text = f"The ball has stopped moving at {case.at(run.end)}, {slope}."
    if land.active_at(run.end) and not (case.traits.theory or run.may_violate):
        text += " Projection can cancel a step that does not point along the gradient."
    return Finding(Facts("not_moving", point=run.end), text, quicker_steps(case))
