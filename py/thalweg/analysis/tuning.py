"""The search for a method's best settings.

Short trials narrow down all the settings, then the step size alone is scanned, and last a few
finalists race at full length.
"""

from collections.abc import Generator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from thalweg.analysis.standings import Finish, Unit, finish_of, scores_of
from thalweg.basics.arrays import Array, spread
from thalweg.basics.controls import Number, Slider
from thalweg.engine.descent import Descent
from thalweg.engine.ranking import Scores
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import works_on_arrays
from thalweg.engine.sweep import Conditions
from thalweg.engine.trajectory import Trajectory
from thalweg.optimizers import Optimizer
from thalweg.optimizers.protocol import controls_of, retuned
from thalweg.problems.base import USUAL_STEPS

_ROUNDS = ((600, 1.0), (200, 0.2), (200, 0.04))
"""For each round: its number of trials, and the fraction of each slider's range that they span."""
TRIALS = sum(trials for trials, _ in _ROUNDS)
GOOD = 2
"""A setting is good if it takes at most this many times the best one's steps, or final loss."""
_SHORT_TRIAL = 1000
"""A trial's length under noise, where none ends early, or for code that cannot be vectorized."""
_SCAN = np.logspace(-2, 2, 161)
"""The factors by which the scan multiplies the best step size."""
_SPARSE = 8
"""On a function, whose trials run one by one, the scan takes only every eighth step size."""
_FINALISTS = 3


class Winner(NamedTuple):
    """The best setting found, and its run on the whole budget of steps."""

    settings: dict[str, float]
    run: Trajectory
    finish: Finish
    trial_steps: int
    good_lr: tuple[float, float] | None
    """The unbroken range of good step sizes around it, with the other settings held."""


def sliders_of(optimizer: Optimizer, conditions: Conditions) -> dict[str, Slider]:
    """Return each numeric setting's slider, with its range on this landscape."""
    controls = controls_of(type(optimizer)).items()
    return {name: c.slider_on(conditions.land) for name, c in controls if isinstance(c, Number)}


def search(
    conditions: Conditions, optimizer: Optimizer, unit: Unit = "step", most_steps: int = USUAL_STEPS
) -> Generator[float, None, Winner]:
    """Search the main settings, yielding the share of the work done.

    The present setting is a finalist and wins a tie, so the result is never worse than it. A
    trial takes at most `most_steps`.
    """
    land, start, criteria = conditions.land, conditions.start, conditions.criteria
    controls, sliders = controls_of(type(optimizer)), sliders_of(optimizer, conditions)
    sliders = {name: slider for name, slider in sliders.items() if not controls[name].folded}
    # Momentum with β = 0 is shown as gradient descent, so β may neither leave 0 nor reach it.
    alias_setting, _ = getattr(optimizer, "alias", None) or ("", "")
    if (
        alias_setting in sliders
        and (slider := sliders.pop(alias_setting))
        and getattr(optimizer, alias_setting)
    ):
        sliders[alias_setting] = replace(slider, low=slider.step or slider.low)

    is_vectorized = works_on_arrays(land, Scheduler(optimizer, schedule=conditions.schedule), start)
    usual = USUAL_STEPS if is_vectorized and not conditions.noise else _SHORT_TRIAL
    steps = min(criteria.max_steps, usual, most_steps)
    short = replace(conditions, criteria=replace(criteria, max_steps=steps))
    finalists = [{name: getattr(optimizer, name) for name in sliders}]
    if sliders:
        finalists.append((yield from _best_trial(short, optimizer, sliders)))
    best, scan = finalists[-1], None
    if "lr" in sliders:
        factors = _SCAN[:: _SPARSE if land.seconds_a_value else 1]
        lr = np.array([float(f"{value:.3g}") for value in best["lr"] * factors])
        tuned = retuned(optimizer, best)
        whole = conditions if is_vectorized and not land.seconds_a_value else short
        scan = yield from _scores(whole, tuned, {"lr": lr}, (0.6, 0.9), GOOD)
        offered = [v for v in lr[scan.order()].tolist() if 0 <= sliders["lr"].share_of(v) <= 1]
        finalists += [best | {"lr": v} for v in offered[:_FINALISTS] if v != best["lr"]]

    runs = []
    for settings in finalists:
        scheduler = Scheduler(retuned(optimizer, settings), schedule=conditions.schedule)
        descent = Descent(land, scheduler, start, criteria, conditions.noise)
        while not descent.done:
            descent.advance()
            yield 0.9
        runs.append(descent.record(Trajectory))
    finishes = [finish_of(run) for run in runs]
    first = int(scores_of(finishes, unit).places().argmin())
    settings, good = finalists[first], None
    if scan and settings | {"lr": 0} == best | {"lr": 0}:
        good = _good_range(lr, scan, settings["lr"])
    return Winner(settings, runs[first], finishes[first], steps, good)


def _best_trial(
    conditions: Conditions, optimizer: Optimizer, sliders: Mapping[str, Slider]
) -> Generator[float, None, dict[str, float]]:
    """Narrow the search round by round. Each round includes the best trial of the last."""
    controls, middle = controls_of(type(optimizer)), np.full(len(sliders), 0.5)
    for number, (trials, width) in enumerate(_ROUNDS):
        offsets = spread(min(trials, conditions.affordable(optimizer)) - 1, len(sliders)) - 0.5
        shares = np.clip(np.vstack([middle, middle + width * offsets]), 0, 1)
        values = {name: slider.at(shares[:, i]) for i, (name, slider) in enumerate(sliders.items())}
        scores = yield from _scores(conditions, optimizer, values, (number / 5, (number + 1) / 5))
        best = scores.order()[0]
        middle = shares[best]
    return {name: controls[name].check(name, float(each[best])) for name, each in values.items()}


def _scores(
    conditions: Conditions,
    optimizer: Optimizer,
    settings: Mapping[str, Array],
    progress: tuple[float, float],
    margin: float = 1,
) -> Generator[float, None, Scores]:
    """Run trials until no more can settle within `margin` times the steps of the best."""
    ensemble, cap = conditions.ensemble(optimizer, settings), conditions.criteria.max_steps
    while not ensemble.has_seen(margin * ensemble.first_at_bottom):
        ensemble.advance()
        yield float(np.interp(ensemble.taken, (0, max(cap, 1)), progress))
    return ensemble.scores()


def _good_range(lr: Array, scores: Scores, chosen: float) -> tuple[float, float] | None:
    """Return the interval of step sizes around `chosen` whose results are all `GOOD`."""
    at = np.abs(np.log(lr / chosen)).argmin()
    results = scores.cost_to_bottom if scores.cost_to_bottom[at] < np.inf else scores.loss
    if not (np.isfinite(results[at]) and lr[0] <= chosen <= lr[-1]):
        return None
    bad = np.flatnonzero(~(results <= GOOD * abs(results[at])))
    low, high = bad[bad < at].max(initial=-1) + 1, bad[bad > at].min(initial=lr.size) - 1
    return float(lr[low]), float(lr[high])
