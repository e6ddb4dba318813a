"""The request that compares a visitor's method with a built-in one, to find mistakes in it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError, one_of
from thalweg.basics.words import counted, figure, figures
from thalweg.engine.descent import Descent
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import settings_of
from thalweg.page.descents import run_of
from thalweg.page.protocol import Gradual, request
from thalweg.scenes.run import Run
from thalweg.scenes.scene import Ball
from thalweg.user_code.parting import Parting, find_parting, matched_names

if TYPE_CHECKING:
    from thalweg.page import schema


@request(runs_code=True)
def compare(scene: schema.Scene, method: str) -> Gradual[schema.Parting]:
    """Find the first step at which the two differ with equal settings, and the likely cause."""
    run = yield from run_of(scene)
    other = METHODS[one_of("The method", method, METHODS)]
    try:
        parting = yield from find_parting(run, other)
    except InputError as error:
        raise InputError(f"{other.title} cannot take these settings. {error}") from error
    scheduler, positions, variables = parting.scheduler, [], []
    if parting.step is not None and parting.theirs is not None:
        own = run.path[parting.step]
        with np.errstate(all="ignore"):
            gaps = np.nan_to_num(np.abs(own - parting.theirs), nan=np.inf)
        widest = np.sort(np.argsort(-gaps, kind="stable")[:2])
        positions = _told_apart(own[widest], parting.theirs[widest])
        variables = [run.land.names[i] for i in widest]
    ball = Ball(scheduler.optimizer, None, scheduler.changes, scheduler.schedule).to_data()
    rival = {name: ball[name] for name in ("method", "settings", "changes", "schedule")}
    return {
        "step": parting.step,
        "verdict": _verdict(parting, other.title),
        "cause": _cause(parting, other.title),
        "variables": variables,
        "positions": positions,
        "notes": [*_matching(run, parting, other.title), *_states(run, parting, other.title)],
        "rival": cast("schema.Rival", rival),
    }


def _told_apart(own: Array, theirs: Array) -> list[list[str]]:
    """Write two positions with six digits, or as many more as show their difference."""
    digits = next((d for d in range(5, 12) if _position(own, d) != _position(theirs, d)), 12) + 1
    return [_position(own, digits), _position(theirs, digits)]


def _position(p: Array, digits: int) -> list[str]:
    return [f"{x:.{digits}g}".replace("-", "−") if math.isfinite(x) else "undefined" for x in p]


def _verdict(parting: Parting, title: str) -> str:
    if parting.step is not None:
        return f"Your method and {title} first differ at step {parting.step:,}."
    if not parting.compared:
        return "The run ends where it starts, so there is no step to compare."
    return f"Your method matches {title} over the {counted(parting.compared, 'step')} compared."


def _cause(parting: Parting, title: str) -> str:
    if parting.slips:
        part = "" if parting.reproduced == parting.compared else "first "
        found = (
            f"Your {part}{counted(parting.reproduced, 'step')} are those of {title} with "
            f"{'; and with '.join(slip.text for slip in parting.slips)}."
        ).replace("1 step are those", "1 step is that")
        return " ".join([found, *_about_conventions(parting, title)])
    if parting.gradual:
        return "The gap creeps up from the last digits, as it does when only the rounding differs."
    return "" if parting.step is None else "None of the common slips explains your path."


def _about_conventions(parting: Parting, title: str) -> Iterator[str]:
    conventions = [slip for slip in parting.slips if slip.agreement]
    if len(conventions) == len(parting.slips):
        yield "That is a convention, not a slip."
    elif conventions:  # They are listed first.
        yield "The first is a convention, and the second a slip."
    if agreed := parting.reconciliation:
        terms = [
            *(f"{name} = {figure(value)} in both" for name, value in agreed.both.items()),
            *(f"{name} = {figure(value, 10)} for {title}" for name, value in agreed.theirs.items()),
            *["a constant η"] * agreed.steady,
        ]
        yield f"With {' and '.join(terms)}, the paths agree over {counted(agreed.steps, 'step')}."


def _matching(run: Run, parting: Parting, title: str) -> Iterator[str]:
    """Say which settings were guessed or missing, since either could be why the paths part."""
    theirs = settings_of(parting.scheduler.optimizer)
    pairs = matched_names(settings_of(run.scheduler.optimizer), theirs)
    guessed = ", ".join(f"{own} as {name}" for own, name in pairs.items() if own != name)
    if guessed and parting.step and not parting.slips:
        yield f"{title} took your {guessed}. If that is wrong, rename them."
    lacking = ", ".join(
        f"{name} = {figure(value) if isinstance(value, float) else value}"
        for name, value in theirs.items()
        if name not in pairs.values()
    )
    if lacking:
        advice = " To compare like with like, give yours settings of those names."
        note = f"Yours has no match for some settings, so {title} used {lacking}."
        yield note + advice if parting.step else note


def _states(run: Run, parting: Parting, title: str) -> list[str]:
    """List both methods' states where they first differ, if no known mistake explains that."""
    step = parting.step
    if step is None or parting.slips:
        return []
    criteria = replace(run.criteria, stop="never", fence=False, max_steps=step)
    theirs = Descent(run.land, parting.scheduler, run.start, criteria, run.noise).finish(Run)
    return [
        f"{whose} state after step {step:,}: {_listed(one.states, step)}."
        for whose, one in (("Your", run), (f"{title}’s", theirs))
        if one.states and one.steps >= step
    ]


def _listed(states: Mapping[str, Array], step: int) -> str:
    return "; ".join(f"{name} = {figures(np.ravel(v[step]), 6)}" for name, v in states.items())
