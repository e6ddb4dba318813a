"""Diagnoses of a ball that moves, but not to a minimum."""

import math
from dataclasses import replace

import numpy as np

from thalweg.analysis.case import Case
from thalweg.analysis.diagnoses.finding import Facts, Finding, sentences
from thalweg.analysis.diagnoses.remedies import (
    MORE_STEPS,
    quicker_steps,
    smaller_steps,
    with_svrg,
    without_batches,
    without_fence,
)
from thalweg.analysis.measurement import period, step_lengths
from thalweg.analysis.theory.noise import stationary_covariance
from thalweg.basics.arrays import Array, norm
from thalweg.basics.words import counted, figure, figure_apart, joined
from thalweg.minima.probes import is_level
from thalweg.problems.base import L1_PENALTY

_FIRST_STEPS, _LAST_STEPS = 20, 50
"""How many steps are examined at a run's start and at its end. Each may cost a gradient."""
_BAD_KAPPA, _WORTH_SCALING = 1000, 30


def uphill(case: Case) -> Finding | None:
    """The first steps all go along the gradient instead of against it, and f ends higher."""
    path, land, w = case.path, case.land, case.words
    if len(path) < (6 if case.run.noise else 2) or case.run.settled is not None:
        return None
    if not (land.allows(path[0]) and land.grad(path[0]) @ (path[1] - path[0]) > 0):
        return None
    first = path[: _FIRST_STEPS + 1]
    steps = np.diff(first, axis=0)
    products = (land.grad(first[:-1].T).T * steps).sum(axis=1)
    if np.any(products < 0) or case.value(path[-1]) <= case.value(path[0]):
        return None
    which = "Its first step" if len(steps) == 1 else f"Each of its first {len(steps)} steps"
    way, right = ("with", "against") if land.sign > 0 else ("against", "with")
    return Finding(
        Facts("uphill"),
        f"The ball went {w.uphill}. {which} went {way} the gradient. The gradient points to "
        f"higher ground, so a step should go {right} it.",
    )


def too_large(case: Case) -> Finding | None:
    """Successive steps reverse and grow, or the one step that lost the ball overshot."""
    run, w = case.run, case.words
    if run.status == "arrived" or case.is_still or len(case.path) < 2:
        return None
    path = case.path[: max(2, np.sum(np.abs(case.path).max(axis=1) < 1e100))][-_LAST_STEPS:]
    steps = np.diff(path, axis=0)
    factors = (steps[1:] * steps[:-1]).sum(axis=1) / np.square(steps[:-1]).sum(axis=1)
    streak = int(np.append(factors[::-1] < -1 - 1e-7, False).argmin())
    # A ball that is still on the map must have done so for the whole last half of its run.
    needed = 1 if run.is_lost else max(2, min(case.tail.steps, _LAST_STEPS - 2))
    if streak >= needed and not case.value(path[-1]) <= case.value(path[-2 - streak]):
        factor, text = _growth(case, path[-2 - streak :], factors[-streak:])
    elif run.is_lost and _overshot(case, path[-2], path[-1]):
        factor = None
        text = (
            f"The step from {case.at(path[-2])} was too large. It set off {w.downhill}, but was "
            f"{figure(norm(steps[-1]))} long, and overshot to {w.higher} ground."
        )
    else:
        return None
    if case.stability == "stable":
        return None  # With momentum, a stable ball may swing wider at first.
    facts, limit = with_limit(
        case, Facts("too_large", factor=factor), is_local=_agrees(case, factor)
    )
    return Finding(facts, sentences(text, limit), smaller_steps(case) or without_fence(case))


def _growth(case: Case, path: Array, factors: Array) -> tuple[float | None, str]:
    """Describe a growing zigzag, with its factor if it has one."""
    if factors.size > 1 and abs(factors[-1] / factors[-2] - 1) < 0.02:
        factor = float(factors[-1])
        return factor, (
            "The step is too large: each one overshoots, and multiplies the error by "
            f"{figure_apart(factor, -1)}, so the zigzag grows."
        )
    lengths = joined([figure(length) for length in step_lengths(path[:4])])
    text = f"The step is too large: from {case.at(path[0])} on, each one overshoots"
    before, after = path[:2] - (case.minimum or np.nan)
    if before.size == 1 and (factor := float(after[0] / before[0])) < -1:
        shown = figure_apart(factor, -1)
        return factor, f"{text}. The first multiplied the error by {shown}, and the next grew."
    return None, f"{text}, and the next is longer: {lengths}."


def _overshot(case: Case, before: Array, after: Array) -> bool:
    land, step = case.land, after - before
    sets_off_downhill = land.grad(before) @ step < 0
    return bool(
        sets_off_downhill and case.value(after) > case.value(before) and land.grad(after) @ step > 0
    )


def _agrees(case: Case, factor: float | None) -> bool:
    """Tell whether the local theory's factor is the one that was measured."""
    rate = case.theory.rate if factor and case.linear_method else None
    return bool(rate and factor and abs(abs(factor) - rate) < 0.1 * abs(rate - 1))


def with_limit(case: Case, facts: Facts, *, is_local: bool = True) -> tuple[Facts, str]:
    """If η is at or above its stability limit, add both to `facts` and give a sentence on it.

    Otherwise return `facts` and "". Off a quadratic the limit holds only near the minimum, and is
    used only if `is_local`.
    """
    if not (case.linear_method and case.is_steady and (case.land.bowl or is_local)):
        return facts, ""
    theory, limit = case.theory, case.theory.lr_limit
    if limit is None or theory.stability == "stable":
        return facts, ""
    beta = vars(case.linear_method).get("beta")
    method = f"momentum {figure(beta)}" if beta else f"gradient {case.words.descent}"
    whose = f"The path matches {method}, and " * (case.linear_method is not case.optimizer)
    where = "" if theory.exact else f" at the {case.words.minimum}"
    if where and case.minimum and not case.goal.startswith("the"):
        where += f" near {case.at(case.minimum)}"
    relation = "exactly at" if theory.stability == "marginal" else "above"
    shown = [figure(limit)] * 2
    if theory.stability == "unstable":
        shown = [figure_apart(case.lr, limit), figure_apart(limit, case.lr)]
    text = f"{whose}η = {shown[0]} is {relation} the stability limit of {shown[1]}{where}."
    return replace(facts, lr=case.lr, limit=limit), text


def noise_floor(case: Case) -> Finding | None:
    """Under noise, the loss has no trend over the last stretch, and the ball does not drift."""
    run, tail = case.run, case.tail
    if not (run.noise and tail.steps):
        return None
    early, late = np.array_split(tail.path, 2)
    if norm(early.mean(axis=0) - late.mean(axis=0)) > tail.spread(tail.middle):
        return None
    if not tail.has_no_trend:
        return None
    # A ball that wanders about a minimum has its mean position well inside its own cloud.
    # Beside a kink or a wall the cloud is lopsided: for a half-normal one, the ratio is 0.8.
    minimum, is_lopsided = case.minimum, case.land.kink or case.land.is_constrained
    share = 0.85 if is_lopsided and run.noise.batch else 0.6
    if minimum and math.dist(tail.middle, minimum) > share * tail.spread(minimum):
        return None
    spread, expected = tail.spread(minimum or tail.middle), None
    if minimum and not run.noise.batch and case.steady_from <= run.steps - tail.steps:
        covariance = stationary_covariance(case.land, case.optimizer, run.noise.sigma, minimum)
        expected = None if covariance is None else math.sqrt(np.trace(covariance))
        expected = expected if expected and 2 / 3 < spread / expected < 3 / 2 else None
    return Finding(
        Facts("noise_floor", point=minimum, spread=spread, expected=expected),
        f"{_noise(case)}, so the ball cannot settle: this is a noise floor. Over its last "
        f"{tail.steps:,} steps it stayed about {figure(spread)} from "
        f"{case.goal if minimum else 'its mean position'}"
        + (f" (theory: {figure(expected)})." if expected else "."),
        with_svrg(case) + without_batches(case),
    )


def _noise(case: Case) -> str:
    if not case.run.noise.sigma:
        return "Each gradient comes from a random mini-batch"
    return "Noise disturbs every gradient"


def hovering(case: Case) -> Finding | None:
    """The minimum lies on a known kink, across which the ball keeps stepping."""
    land, run, minimum = case.land, case.run, case.minimum
    if not (land.kink and minimum) or run.noise or case.tail.steps < 10:
        return None
    path, bottom = case.tail.path[-_LAST_STEPS - 1 :], np.array(minimum)
    facts, why = Facts("hovering", point=minimum), "The slope stays steep right up to a kink"
    if land.l1 is not None:
        # A swing that dies away is no hovering, and a very wide one has another cause.
        early, late = (np.abs(half).mean(axis=0) for half in np.array_split(case.tail.path, 2))
        swing = np.abs(land.smooth_grad(path.T).T - land.smooth_grad(bottom)).mean(axis=0)
        is_held = (bottom == 0) & (late > 0.3 * early) & (swing < 3 * land.l1)
        crossings = (path[1:] * path[:-1] < 0).sum(axis=0) * (is_held & path.all(axis=0))
        if crossings.max() >= 3:
            name = land.names[crossings.argmax()]
            text = (
                f"{case.goal.capitalize()} has {name} = 0, on a kink of the L1 penalty. {why}, so "
                f"the ball hovers: in its last {len(path) - 1} steps, {name} changed sign "
                f"{crossings.max()} times. Proximal gradient stops a weight at exactly 0."
            )
            return Finding(facts, text)
    strides = step_lengths(path)
    is_near = norm((path - bottom).T).max() < 30 * strides.mean() < 0.3 * land.half_width
    if land.kink == L1_PENALTY or not (is_near and case.tail.restless):
        return None
    if is_level(land, bottom, land.half_width):
        return None
    text = (
        f"{case.goal.capitalize()} lies on a kink. {why}, so the ball hovers: its last "
        f"{len(strides)} steps were {figure(strides.mean())} long on average."
    )
    return Finding(facts, text, smaller_steps(case))


def cycle(case: Case) -> Finding | None:
    """The position repeats with a period."""
    run = case.run
    length = case.is_steady and not run.noise and period(case.path[case.steady_from :])
    if not length or case.stability == "stable":
        return None
    facts, limit = with_limit(case, Facts("cycle", period=length))
    stride = figure(step_lengths(case.path[-1 - length :]).mean())
    text = (
        f"The ball is caught in a cycle of {length} points, with steps about {stride} long that "
        "do not shrink."
    )
    # Another method may have a slowly changing state, which ends the cycle later.
    outlook = "More steps cannot help." if case.linear_method else ""
    return Finding(facts, sentences(text, outlook, limit), smaller_steps(case))


def bouncing(case: Case) -> Finding | None:
    """The ball goes to and fro with steps that do not shrink, and the loss has no trend."""
    tail = case.tail
    if case.run.noise or case.stability == "stable":
        return None
    if not (tail.restless and tail.has_no_trend and not tail.descends):
        return None
    facts, limit = with_limit(case, Facts("bouncing"))
    text = (
        f"The ball keeps bouncing about: its last {tail.steps:,} steps were "
        f"{figure(tail.step_lengths.mean())} long on average, and did not shrink."
    )
    return Finding(facts, sentences(text, limit), smaller_steps(case))


def slow(case: Case) -> Finding | None:
    """The error falls by a steady measured factor, which gives the steps still needed."""
    run = case.run
    if run.criteria.stop == "never" or case.stability in {"unstable", "marginal"}:
        return None
    pace = case.measured_direction
    if pace is None or not pace.rate < 1 or not (case.land.bowl or _is_steady(case, pace.rate)):
        return None
    factor = pace.rate if pace.law.rings else pace.law.factor
    needed, outlook = None, ""
    if case.has_closed_form and (needed := case.theory.quick_steps):
        outlook = f"It needs {counted(needed, 'step')} in all."
    elif run.criteria.stop == "distance" and case.distance and _will_last(case, pace.rate):
        more = math.log(run.criteria.tolerance_on(case.land) / case.distance) / math.log(pace.rate)
        if more >= 1:
            needed = run.steps + math.ceil(more)
            outlook = f"At that rate it needs about {figure(needed, 2)} steps in all."
    how = "swings like a spring" if pace.law.rings else "zigzags" if pace.zigzags else "crawls"
    text = (
        f"The ball {' '.join(filter(None, [how, pace.name]))}: each step multiplies the error by "
        f"{figure_apart(factor, math.copysign(1, factor))}."
    )
    faster = quicker_steps(case) + (smaller_steps(case)[:1] if pace.zigzags else [])
    return Finding(
        Facts("slow", factor=factor, needed=needed),
        sentences(text, outlook, _bad_scaling(case)),
        [*faster, MORE_STEPS],
    )


def _will_last(case: Case, rate: float) -> bool:
    """Tell whether a measured rate is the one that the theory gives at the minimum."""
    final = case.theory.rate if case.linear_method and not case.land.known.digits else None
    return bool(final and abs(math.log(final) / math.log(rate) - 1) < 0.15)


def _is_steady(case: Case, rate: float) -> bool:
    """Tell whether the distance fell at about that rate over each half of the last stretch."""
    tail = case.tail
    if tail.steps < 10:
        return False
    distances = np.asarray(norm((tail.path - np.array(case.minimum)).T))
    peaks = np.log([part.max() for part in np.array_split(distances, 4)])
    measured = np.diff(peaks) / (len(distances) / 4)
    return bool(np.all(np.abs(measured / math.log(rate) - 1) < 0.2))


def _bad_scaling(case: Case) -> str:
    """Return a sentence on badly scaled features, if standardizing would cut κ by much."""
    land, scaling = case.land, (case.land.spec or {}).get("scaling")
    if not scaling or case.traits.needs_hessian or case.traits.needs_residuals:
        return ""
    if land.kappas and case.minimum == land.center:
        now, scaled = land.kappas[scaling], land.kappas["standardized"]
    elif land.bowl and not land.kappas:
        now, scaled = land.bowl.big_l / land.bowl.mu, 1.0
    else:
        return ""
    if not now > max(_BAD_KAPPA, _WORTH_SCALING * scaled):
        return ""
    return (
        f"The features’ scales make the valley narrow: the condition number κ is {figure(now)}, "
        f"and would be {figure(scaled)} if they were standardized."
    )


def out_of_steps(case: Case) -> Finding:
    """No other diagnosis applies. The text says where the ball was when its steps ran out."""
    run, w = case.run, case.words
    if not run.steps:
        return Finding(Facts("out_of_steps"), "The run had no steps, so the ball has not moved.")
    where = f"{figure(case.distance)} from {case.goal}" if case.distance else case.at(run.end)
    where = where if case.distance else f"at {where}"
    facts, limit = with_limit(case, Facts("out_of_steps", point=run.end), is_local=False)
    if run.noise.sigma:
        text = f"{_noise(case)}, so the run goes on to its last step. It ended {where}."
    elif run.criteria.stop == "never":
        text = (
            f"The ball took the {counted(run.steps, 'step')} that you asked for, and ended {where}."
        )
    elif run.noise.batch and not case.tail.descends:
        text = f"{_noise(case)}, and the run used all its steps. It ended {where}."
    elif case.tail.descends:
        text = f"The ball was still going {w.downhill} at the end, {where}."
    else:
        text = f"After {counted(run.steps, 'step')} the ball was {where}."
    changes = smaller_steps(case) if limit else [MORE_STEPS, *quicker_steps(case)]
    changes += with_svrg(case) + without_batches(case)[:1]
    return Finding(
        facts, sentences(text, limit, (not run.noise and _bad_scaling(case)) or ""), changes
    )
