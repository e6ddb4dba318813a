"""A run's headline: how it ended, in a few words."""

import math

import numpy as np

from thalweg.analysis.evidence import (
    at_a_best_fit,
    destination,
    false_minimum,
    is_at_a_critical_point,
    is_trapped,
    lower_point,
    only_passed,
    overflowed,
    resting_shape,
)
from thalweg.basics.arrays import Point, as_point
from thalweg.basics.words import counted, figure, place, terms
from thalweg.engine.trajectory import Trajectory
from thalweg.minima.classify import Shape
from thalweg.problems import Landscape

_AT_REST = ("stationary", "stalled")


def sentence(run: Trajectory) -> str:
    """Say how a run ended, as in "left the map after 23 steps"."""
    sparse = run.land.sparse
    if run.is_lost or not sparse.any():
        return _ending(run)
    zeros = np.count_nonzero(run.path[-1][sparse] == 0)
    return f"{_ending(run)}; {zeros:,} of {counted(int(sparse.sum()), 'weight')} exactly 0"


def _ending(run: Trajectory) -> str:
    land, after = run.land, f"after {counted(run.steps, 'step')}"
    halted = "the loop ended" if run.status == "ended" else "stopped"
    halted = halted if run.evaluations else "the recording ends"
    if land.trains and run.status != "arrived":
        when = f"{halted} {after}" if run.status == "ended" else after
        return f"blew up {after}" if run.is_lost else f"{when}, {land.score(run.path[-1])}"
    if land.known.separable and not run.is_lost:
        ending = _arrival(run) if run.status == "arrived" else f"{halted} {after}"
        return f"{ending}; the labels are separable, so there is no minimum"
    if run.status == "arrived":
        return _arrival(run)
    if at_a_best_fit(run):
        return f"at one of many best fits {after}"
    if run.status == "left":
        return f"left the map {after}"
    if _is_infeasible(run):
        return f"{'stalled' if run.status in _AT_REST else halted} {after}, at an infeasible point"
    if run.status == "stationary" or is_at_a_critical_point(run):
        shape = resting_shape(run)
        is_outside_tolerance = (
            shape == "minimum" and run.criteria.stop == "distance" and destination(run)
        )
        where = _location(run) if is_outside_tolerance else _resting(run, shape)
        return f"resting {where} {after}"
    if run.status == "undefined":
        return _breakdown(run, after)
    if run.status == "stalled":
        return f"stalled {after}, at {position(land, run.end)}"
    return f"{halted} {after}, {_location(run)}"


def _is_infeasible(run: Trajectory) -> bool:
    return run.may_violate and not run.is_lost and run.violation[-1] > 0


def _location(run: Trajectory) -> str:
    """Say how far from its minimum a run ended or, if it has none, at which position."""
    land, minimum = run.land, destination(run)
    if minimum is None:
        return f"at {position(land, run.end)}"
    name = the_minimum(land, minimum)
    if name != f"the {terms(land.sign).minimum}":
        name += f" at {position(land, minimum)}"
    return f"{figure(math.dist(minimum, run.end))} from {name}"


def brief(run: Trajectory) -> str:
    """Say how a run ended in two or three words, for a row of results."""
    if run.land.known.separable and run.status in _AT_REST:
        return "no minimum"
    if run.status != "arrived" and at_a_best_fit(run):
        return "at a best fit"
    if _is_infeasible(run):
        return "infeasible"
    if run.status == "stationary" or (run.status != "arrived" and is_at_a_critical_point(run)):
        return _resting(run, resting_shape(run))
    if run.status != "arrived":
        return f"{run.status} at {run.steps:,}"
    if only_passed(run):
        return f"passed by at {run.steps:,}"
    return f"{'trapped at' if is_trapped(run) else 'arrived at'} {run.settled or run.steps:,}"


def the_minimum(land: Landscape, minimum: Point) -> str:
    """Name a minimum. It is "the" minimum only where it is proved that none is as low."""
    noun = terms(land.sign).minimum
    if lower_point(land, minimum):
        return f"a local {noun}"
    return f"{'the' if land.known.has_sole_minimum else 'a'} {noun}"


def position(land: Landscape, point: Point) -> str:
    """Format a point, with more digits on a map far from 0. In one variable: "x = 2"."""
    remoteness = max(map(abs, land.center)) / land.half_width
    text = place(point, 3 + int(math.log10(max(remoteness, 1))))
    return f"{land.names[0]} = {text}" if len(point) == 1 else text


def _resting(run: Trajectory, shape: Shape) -> str:
    words, is_curve = terms(run.land.sign), len(run.end) == 1
    if run.active and shape in {"saddle", "maximum"}:
        if run.land.general_constraints:
            kind = terms(-run.land.sign).minimum if shape == "maximum" else shape
            return f"at a constrained {kind}"
        return f"on the boundary, at no {words.minimum}"
    return {
        "minimum": f"at a {words.minimum}",
        "maximum": words.on_a_summit,
        "saddle": "at an inflection" if is_curve else "on a saddle",
        "floor": "on a level stretch of the boundary" if run.active else f"on a flat {words.floor}",
        "plateau": "on level ground",
        "stationary": "at a stationary point",
        "infeasible": "at an infeasible point",
        "singular": "at a point that has no multipliers",
        "slope": "on a slope too gentle to move it",
    }[shape]


def _arrival(run: Trajectory) -> str:
    """Say which stopping rule was met and when, and from which step the ball settled."""
    land, words, stop = run.land, terms(run.land.sign), run.criteria.stop
    tolerance, where = figure(run.criteria.tolerance_on(land)), ""
    if stop == "loss":
        reached = f"f {words.below} {tolerance}"
    elif stop == "gradient":
        reached = f"{land.slope_kind}‖g‖ below {tolerance}"
        # A small gradient is also found on saddles and summits, which must not pass for success.
        where = f", {_resting(run, shape)}" if (shape := false_minimum(run)) else ""
    else:
        assert run.minimum
        name = f"a local {words.minimum}" if is_trapped(run) else the_minimum(land, run.minimum)
        reached, where = (
            f"at {name}",
            ", a perfect fit" * (land.known.perfect and not is_trapped(run)),
        )
    after = f"after {counted(run.steps, 'step')}"
    if only_passed(run):
        return f"{reached} {after}, but only in passing"
    if run.settled in {None, run.steps}:
        return f"{reached} {after}{where}"
    return f"{reached} in passing {after}, and settled from step {run.settled:,}{where}"


def _breakdown(run: Trajectory, after: str) -> str:
    if not run.steps and (row := run.land.undefined_at(run.end)):
        return f"at the start, {row}"
    if overflowed(run):
        return f"flew beyond the largest number a computer holds {after}"
    if not np.isfinite(run.path[-1]).all():
        steps = counted(run.steps - 1, "step")
        origin = position(run.land, as_point(run.path[-2]))
        return f"no step is defined from {origin}, reached after {steps}"
    what = "the gradient" if math.isfinite(run.loss[-1]) else "f"
    return f"{what} has no finite value at {position(run.land, run.end)}, reached {after}"
