"""Diagnoses of a ball that has stopped where the ground is level."""

from thalweg.analysis.case import Case
from thalweg.analysis.diagnoses.arrivals import named_constraints, solution
from thalweg.analysis.diagnoses.finding import Facts, Finding
from thalweg.analysis.evidence import at_a_best_fit, false_minimum
from thalweg.basics.words import cannot_tell, figure, figure_apart, terms


def saddle(case: Case) -> Finding | None:
    """The gradient has vanished, but there is lower ground right beside the ball."""
    place, w = case.place, case.words
    if not (place and place.shape in {"saddle", "maximum"}):
        return None
    if case.run.status == "arrived" and not false_minimum(case.run):
        return None
    if active := case.land.active_at(place.point):
        text = f"The ball is held by {named_constraints(active)}, but this is no {w.minimum}:"
        if case.land.general_constraints:
            kind = terms(-case.land.sign).minimum if place.shape == "maximum" else "saddle"
            text = (
                f"Lagrange’s condition holds with {solution(case, place.point)}, on "
                f"{named_constraints(active)}. But this is a constrained {kind}:"
            )
    else:
        where = "at an inflection" if len(place.point) == 1 else "on a saddle"
        where = w.on_a_summit if place.shape == "maximum" else where
        text = (
            f"The ball is {where}. The {case.land.slope_kind * (case.land.l1 is not None)}gradient"
        )
        text += f" has all but vanished, as at a {w.minimum}, but"
    facts = Facts("saddle", point=place.point, lower=place.lower)
    return Finding(facts, f"{text} f is {w.lower} right beside it.")


def plateau(case: Case) -> Finding | None:
    """The ground is level all around the ball."""
    if not (case.place and case.place.shape == "plateau"):
        return None
    return Finding(
        Facts("plateau", point=case.run.end),
        f"The ground around {case.at(case.run.end)} is level, so the gradient shows no way to go.",
    )


def local_minimum(case: Case) -> Finding | None:
    """The ball is at a minimum, and a lower point is known."""
    place, w = case.place, case.words
    if not (place and place.shape in {"minimum", "floor"} and (lower := case.lower)):
        return None
    if case.run.status == "arrived" and case.run.criteria.stop == "loss":
        return None
    active = case.land.known.active_at_minimum(place.point)
    on = f", on {named_constraints(active)}" if active else ""
    here, there = (case.land.sign * case.value(point) + 0.0 for point in (place.point, lower))
    return Finding(
        Facts("local_minimum", point=place.point, lower=lower),
        f"This is only a local {w.minimum}{on}: f is {figure_apart(here, there)} here, and "
        f"{figure_apart(there, here)} at {case.at(lower)}. A ball feels only the ground under it, "
        "so where it ends depends on where it starts.",
    )


def many_minima(case: Case) -> Finding | None:
    """The ball is at one of a curve or a patch of equally low points."""
    land, w, facts = case.land, case.words, Facts("many_minima", point=case.run.end)
    if at_a_best_fit(case.run):
        loss = figure(0.0 if land.known.perfect else case.run.final_value)
        return Finding(
            facts,
            f"The ball has the least loss found, {loss}, but the data "
            f"{cannot_tell(land.known.undetermined)}. So many fits are as good, and the start "
            "and the method pick one.",
        )
    if not (case.place and case.place.shape == "floor"):
        return None
    if matrix := getattr(land, "definiteness", None):
        reason = f"A is {matrix}, so f is level along a line"
    elif active := land.active_at(case.run.end):
        reason = f"The ball is on {named_constraints(active)}, and f is level along the boundary"
    else:
        reason = f"f is level in some direction here, and nowhere {w.lower} close by"
    return Finding(facts, f"{reason}. This is one of many {w.minima}, and the start picks which.")


def at_rest(case: Case) -> Finding | None:
    """The ball has stopped at a minimum without meeting its stopping rule."""
    run, land, w = case.run, case.land, case.words
    if not (case.place and (case.place.shape == "minimum" or case.is_within(1e-6))):
        return None
    stop, tolerance = run.criteria.stop, run.criteria.tolerance_on(land)
    where = f"{figure(case.distance)} from " if case.distance else ""
    text = f"The ball has stopped moving at {case.at(run.end)}, which is {where}{case.goal}."
    if run.noise.sigma:
        text += " Under noise a run goes on to its last step."
    elif run.noise.batch and run.status == "stopped":
        text += " With mini-batches, only a long stay within the tolerance ends a run."
    elif stop == "loss":
        value = land.sign * case.value(run.end) + 0.0
        text += (
            f" There f is {figure_apart(value, tolerance)}, which is not {w.below} the tolerance "
            f"of {figure_apart(tolerance, value)}."
        )
    elif digits := run.criteria.digits_on(land):
        text += f" Not every parameter is right to {digits} digits."
    elif stop == "gradient" or (stop == "distance" and case.minimum):
        text += f" It does not meet the tolerance of {figure(tolerance)}."
    return Finding(Facts("at_rest", point=run.end), text)
