"""Diagnoses of a ball that met its stopping rule."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from thalweg.analysis.case import Case
from thalweg.analysis.diagnoses.finding import Facts, Finding, sentences
from thalweg.analysis.diagnoses.motion import with_limit
from thalweg.analysis.diagnoses.remedies import smaller_steps
from thalweg.analysis.evidence import only_passed
from thalweg.analysis.theory.prediction import predict_at
from thalweg.basics.arrays import EPSILON, Array, Point, as_point, norm
from thalweg.basics.words import counted, figure, figure_apart, joined, named_place
from thalweg.engine.stopping import STREAK, least_stay
from thalweg.optimizers import GradientDescent

if TYPE_CHECKING:
    from thalweg.constraints.region import Active

_MOST_NAMED, _LONGEST_NAME, _DIGITS = 3, 40, 7


def passed_by(case: Case) -> Finding | None:
    """The ball met its tolerance, left it again, and never settled."""
    run = case.run
    if not only_passed(run):
        return None
    is_at_minimum = run.criteria.stop == "distance"
    facts, limit = with_limit(case, Facts("passed_by"), is_local=is_at_minimum)
    text = (
        f"The ball was within its tolerance at step {run.steps:,}, but moved out again, and never "
        f"stayed for {STREAK} steps in a row."
    )
    return Finding(facts, sentences(text, limit), smaller_steps(case))


def on_boundary(case: Case) -> Finding | None:
    """The ball is at a minimum that lies on a constraint."""
    place, land, w = case.place, case.land, case.words
    if not (
        place and place.shape == "minimum" and (active := land.known.active_at_minimum(place.point))
    ):
        return None
    normals = [each.constraint.normal(np.array(place.point)) for each in active]
    named = named_constraints(active, with_multipliers=False)
    if math.isnan(active[0].multiplier):
        meaning = "f has a kink there, so no multiplier is given."
    elif not any(each.multiplier for each in active):
        meaning = "The gradient is zero there anyway, so nothing holds the ball back."
    elif np.linalg.matrix_rank(normals, 1e-9) < len(active):
        meaning = "Fewer of them would hold the ball too, so their multipliers are not unique."
    else:
        named = named_constraints(active)
        price = figure(abs(active[0].multiplier)) if len(active) == 1 else "its multiplier"
        meaning = f"{_easing(active)} by a small δ makes f {w.lower} by about {price} times δ."
    facts = Facts("on_boundary", point=place.point)
    return Finding(
        facts, f"This {w.minimum}, {solution(case, place.point)}, lies on {named}. {meaning}"
    )


def value_and_place(
    case: Case, point: Point | Array, digits: int, least_value: float, least_coordinate: float
) -> tuple[str, str]:
    """Format f at a point, and the point. What is below the two shares of its scale shows as 0."""
    land, p = case.land, np.array(point)
    value, rounding = case.value(p), least_value * land.known.typical_slope * land.half_width
    p = np.where(np.abs(p) < least_coordinate * land.half_width, 0.0, p)
    f = figure(land.sign * value if abs(value) > rounding else 0, digits)
    return f, named_place(as_point(p), land.names, digits)


def solution(case: Case, point: Point) -> str:
    """Format f and a point to 7 digits, as in "f = 10 at (1.2, 1.6)". Rounding errors show as 0."""
    f, where = value_and_place(case, point, _DIGITS, least_value=1e-14, least_coordinate=1e-14)
    return f"f = {f} at {where}"


def _easing(active: Sequence["Active"]) -> str:
    """Say which change of a constraint its multiplier is the price of."""
    equalities = sum(each.constraint.equality for each in active)
    if len(active) == 1 and equalities:
        return f"{'Reducing' if active[0].multiplier < 0 else 'Raising'} its right side"
    if equalities:
        return "Raising an equation’s right side" + ", or easing an inequality," * (
            equalities < len(active)
        )
    return "Easing it" if len(active) == 1 else "Easing one"


def named_constraints(active: Sequence["Active"], *, with_multipliers: bool = True) -> str:
    """List constraints as they were typed. Of many, those that hold hardest are named."""
    if len(active) > _MOST_NAMED:
        active = sorted(active, key=lambda each: -abs(each.multiplier))
    names = []
    for constraint, multiplier in active:
        text = constraint.text
        text = text if len(text) <= _LONGEST_NAME else f"{text[:20]}…{text[-16:]}"
        is_priced = with_multipliers and math.isfinite(multiplier)
        names.append(f"{text} (multiplier {figure(multiplier)})" if is_priced else text)
    return joined(names, _MOST_NAMED)


def flew_through(case: Case) -> Finding | None:
    """The ball met its tolerance, left it again, and settled later."""
    run = case.run
    if run.settled in {None, run.steps}:
        return None
    return Finding(
        Facts("flew_through"),
        f"The ball was within its tolerance at step {run.steps:,}, but was moving too fast to "
        f"stay. It came back, and was within it for {STREAK} steps in a row from step "
        f"{run.settled:,}.",
    )


def tolerance_met(case: Case) -> Finding | None:
    """The ball met a tolerance on the gradient or on f, which says less than a distance does."""
    run, land, w = case.run, case.land, case.words
    if run.status != "arrived" or run.criteria.stop == "distance":
        return None
    event = f"f {w.fell} {w.below}"
    if run.criteria.stop == "gradient":
        event = f"The {land.slope_kind}gradient’s length fell below"
    whose = "the" if run.criteria.tolerance is None else "your"
    text = f"{event} {whose} tolerance of {figure(run.criteria.tolerance_on(land))}"
    if not run.steps:
        text = f"The run began within {whose} tolerance"
    if case.distance is not None:
        text += f", with the ball {figure(case.distance) + ' from' if case.distance else 'at'}"
        text += f" {case.goal}"
    is_far = run.criteria.stop == "gradient" and case.minimum and not case.is_within(0.01)
    caution = f"A small gradient does not mean that the {w.minimum} is close." if is_far else ""
    return Finding(Facts("tolerance_met"), sentences(f"{text}.", caution))


def arrived(case: Case) -> Finding | None:
    """The ball reached a minimum and stayed. The text says what determined its speed."""
    run, traits = case.run, case.traits
    if run.status != "arrived":
        return None
    if not run.steps:
        return Finding(
            Facts("arrived"), "The ball began within the tolerance, so it needed no step."
        )
    if run.noise.batch:
        stay = max(run.steps, least_stay(run.noise.epoch(run.land), run.criteria.max_steps))
        text = (
            "Each gradient comes from a random mini-batch, but the ball did not arrive by luck: it "
            f"stayed within its tolerance for {stay:,} steps in a row."
        )
        return Finding(Facts("arrived"), sentences(text, traits.for_batches))
    factor, measured = _pace(case)
    facts, limit = with_limit(case, Facts("arrived", factor=factor), is_local=False)
    if limit:
        lucky = "It arrived only because its start had next to no error in the steepest direction."
        return Finding(facts, sentences(limit, lucky))
    # A method's summary says what it learns over many steps, unless it is a Newton-type method.
    if traits.summary and (run.steps > 1 or traits.needs_hessian or traits.needs_residuals):
        own = traits.summary.format_map(case.words._asdict())
        return Finding(replace(facts, diagnosis=traits.diagnosis), f"{own} {measured}")
    return Finding(facts, sentences(*_with_theory(case, measured)))


def _pace(case: Case) -> tuple[float | None, str]:
    """Return the factor by which the last steps shrank the error, if steady, and that in words."""
    pace, near = (
        case.measured_direction,
        "" if case.land.bowl else f"Near the {case.words.minimum}, ",
    )
    if pace is None or not 1e-6 < pace.rate < 1:
        return None, _last_ratios(case)
    factor = pace.rate if pace.law.rings else pace.law.factor
    shown, where = figure_apart(factor, math.copysign(1, factor)), f" {pace.name}".rstrip()
    if pace.law.rings and pace.rate > 0.1:  # A swing that dies sooner cannot be seen as one.
        text = (
            f"the ball swings{where} like a spring, and each step multiplies the swing by {shown}."
        )
    elif pace.zigzags:
        text = (
            f"the ball zigzags{where}: each step overshoots, and multiplies the error by {shown}."
        )
    else:
        text = f"each step multiplies the error{where} by {shown}."
    return factor, near + text if near else text[0].upper() + text[1:]


def _last_ratios(case: Case) -> str:
    """Say how the last few steps that moved the ball changed its distance to the minimum."""
    run = case.run
    distances = np.asarray(norm((run.path[-12:] - np.array(case.minimum)).T))
    distances = distances[np.append(True, np.diff(distances) != 0)][-4:]
    if run.steps == 1 or distances.size < 2 or not distances[-1] > 1e3 * EPSILON * distances[-2]:
        return f"{'One' if run.steps == 1 else 'The last'} step took the ball there."
    ratios = [figure_apart(ratio, 1, 2) for ratio in distances[1:] / distances[:-1]]
    which = "move" if len(ratios) == 1 else "moves"
    return f"The last {which} multiplied the error by {joined(ratios)}."


def _with_theory(case: Case, measured: str) -> list[str]:
    """Return `measured`, plus what the exact theory says slowed the ball down or sped it up."""
    run, w = case.run, case.words
    if not (case.has_closed_form and case.linear_method and (limit := case.theory.lr_limit)):
        return [measured]
    if vars(case.linear_method).get("beta"):
        plain = predict_at(
            case.land, GradientDescent(case.lr), run.start, run.criteria, case.minimum
        )
        if plain.stability != "stable":
            return ["Momentum damps a zigzag that would never die away without it.", measured]
        if plain.steps and plain.steps > run.steps:
            gain = f"{counted(run.steps, 'step')} instead of {plain.steps:,}"
            return [f"Momentum builds up speed where the slope is gentle: {gain}.", measured]
        return [measured]
    directions = case.theory.directions
    if (
        case.measured_direction
        and case.dominant_axis == 0
        and directions[-1].curvature > 4 * directions[0].curvature
    ):
        return [
            f"The {w.valley}’s {w.floor} slopes gently, so progress is slow there.",
            measured,
            f"Its steep sides make any η above {figure(limit)} unstable.",
        ]
    return [measured]
