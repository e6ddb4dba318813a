"""Tuning by search. Every method gets the same noise, and as many trials as memory allows."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from thalweg.basics.arrays import Array, spread
from thalweg.basics.controls import Number, Slider
from thalweg.engine.criteria import USUAL_STEPS
from thalweg.engine.ensemble import Ensemble
from thalweg.engine.minima import Minima
from thalweg.engine.ranking import order
from thalweg.engine.stopping import NOT_SETTLED, Until
from thalweg.engine.streaks import STREAK
from thalweg.engine.sweep import Conditions
from thalweg.optimizers import Optimizer
from thalweg.optimizers.protocol import controls_of, retuned

_ROUNDS = ((600, 1.0), (200, 0.2), (200, 0.04))
"""Each round's trials, and the share of every slider that it searches, about the best so far."""
TRIALS = sum(trials for trials, _ in _ROUNDS)
GOOD = 2
"""A setting is good if it takes at most this many times the best one's steps, or final loss."""
_NOISY_STEPS = 1000
_RANGE_SAMPLES = 161
_SHARE_SEARCHING = 0.75


@dataclass(frozen=True)
class Winner:
    """The best setting found."""

    settings: dict[str, float]
    conditions: Conditions
    """What the trials ran under."""
    settled: int | None
    late_height: float
    minima: Minima
    """Those that the trials were judged by."""
    good_lr: tuple[float, float] | None = None
    """The unbroken range of good step sizes around the best, the other settings held.

    A second search gives none, as it would take as long again.
    """


def sliders_of(optimizer: Optimizer, conditions: Conditions) -> dict[str, Slider]:
    """Fit a slider to each numeric setting, the main ones first."""
    numbers = [(n, c) for n, c in controls_of(type(optimizer)).items() if isinstance(c, Number)]
    numbers.sort(key=lambda entry: entry[1].folded)
    return {name: control.slider_on(conditions.land) for name, control in numbers}


def search(conditions: Conditions, optimizer: Optimizer) -> Generator[float, None, Winner]:
    """Search the main settings, yielding the share of the work done."""
    cap = min(conditions.criteria.max_steps, _NOISY_STEPS if conditions.noise else USUAL_STEPS)
    brief = replace(conditions, criteria=replace(conditions.criteria, max_steps=cap))
    winner = yield from _best_trial(brief, optimizer, "settling", _ROUNDS)
    if "lr" not in winner.settings:
        return winner

    # The winner runs in the middle of its neighbors, which give the range of good step sizes.
    lr = winner.settings["lr"] * np.logspace(-2, 2, _RANGE_SAMPLES)
    tuned, about = retuned(optimizer, winner.settings), winner.conditions
    ensemble = about.ensemble(tuned, {"lr": lr})
    limit = GOOD * winner.settled + STREAK if winner.settled is not None else np.inf
    for share in _until_decided(ensemble, about.criteria.max_steps):
        if ensemble.taken > limit:
            break
        yield _SHARE_SEARCHING + (1 - _SHARE_SEARCHING) * share
    return replace(winner, good_lr=_good_range(lr, ensemble))


def _best_trial(
    conditions: Conditions, optimizer: Optimizer, until: Until, rounds: Sequence[tuple[int, float]]
) -> Generator[float, None, Winner]:
    controls, every = controls_of(type(optimizer)), sliders_of(optimizer, conditions)
    sliders = {name: slider for name, slider in every.items() if not controls[name].folded}

    best, middle = (np.inf, np.inf), np.full(len(sliders), 0.5)
    settings: dict[str, float] = {}
    for number, (trials, width) in enumerate(rounds if sliders else [(1, 1.0)]):
        count = min(trials, conditions.affordable(optimizer))
        shares = np.clip(middle + width * (spread(count, len(sliders)) - 0.5), 0, 1)
        values = {name: slider.at(shares[:, i]) for i, (name, slider) in enumerate(sliders.items())}
        ensemble = conditions.ensemble(optimizer, values, until)
        to_beat = best[0] if until == "settling" else None
        for share in _until_decided(ensemble, conditions.criteria.max_steps, to_beat):
            yield _SHARE_SEARCHING * (number + share) / len(rounds)
        settled, late = _scores(ensemble)
        top = int(order(settled, late)[0])
        if not number or order([best[0], settled[top]], [best[1], late[top]])[0] == 1:
            best, middle = (settled[top], late[top]), shares[top]
            settings = {n: controls[n].check(n, float(each[top])) for n, each in values.items()}

    settled_at = int(best[0]) if np.isfinite(best[0]) else None
    return Winner(settings, conditions, settled_at, float(best[1]), ensemble.stopping.minima)


def _until_decided(
    ensemble: Ensemble, cap: int, to_beat: float | None = None
) -> Generator[float, None, None]:
    """Advance to the end or, given a step to beat, until no ball could settle before the best."""
    while not ensemble.done:
        if to_beat is not None:
            to_beat = min(to_beat, _scores(ensemble)[0].min())
            if ensemble.taken > to_beat + STREAK:
                return
        ensemble.advance()
        yield min(1.0, ensemble.taken / max(cap, 1))


def _scores(ensemble: Ensemble) -> tuple[Array, Array]:
    settled = ensemble.stopping.settled
    late = ensemble.late_height()
    return np.where(settled == NOT_SETTLED, np.inf, settled), np.where(np.isnan(late), np.inf, late)


def _good_range(lr: Array, ensemble: Ensemble) -> tuple[float, float]:
    settled, late = _scores(ensemble)
    middle = lr.size // 2
    scores = settled if np.isfinite(settled[middle]) else late
    bad = np.flatnonzero(scores > GOOD * abs(scores[middle]))
    low, high = bad[bad < middle].max(initial=-1) + 1, bad[bad > middle].min(initial=lr.size) - 1
    return float(lr[low]), float(lr[high])
