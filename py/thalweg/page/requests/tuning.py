"""Requests that try many settings of one ball: the tuning map, and the search for the best."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, cast, get_args

import numpy as np

from thalweg.analysis.captions import settings_line
from thalweg.analysis.standings import Unit, results_of
from thalweg.analysis.summaries import best_cell
from thalweg.analysis.tuning import GOOD, TRIALS, Winner, search, sliders_of
from thalweg.basics.arrays import Array, Counts
from thalweg.basics.controls import Slider
from thalweg.basics.inputs import InputError
from thalweg.basics.words import counted, figure
from thalweg.engine.checked_steps import goes_singly
from thalweg.engine.stepper import works_on_arrays
from thalweg.engine.stopping import STREAK
from thalweg.engine.sweep import Conditions, Outcomes, Sweeper, sweeps_batch
from thalweg.optimizers.protocol import controls_of, is_projected
from thalweg.page.descents import finished, scene_of
from thalweg.page.protocol import Gradual, Timer, request
from thalweg.pictures.budget import affordable
from thalweg.pictures.colors import opaque
from thalweg.pictures.tuning import (
    UNFINISHED,
    best_coloring,
    guides,
    heat,
    heat_colors,
    slider_ticks,
)
from thalweg.scenes.scene import Scene

if TYPE_CHECKING:
    from thalweg.page import schema

_SIDES = {1: (48, 256), 2: (20, 128)}
"""Cells along each axis, in the first picture and in the sharp one, by the number of axes."""
_SINGLE_SIDES = {1: (16, 64), 2: (8, 18)}
"""The same for a method that cannot be vectorized."""
_BATCH_SIZES, _SIDE_BESIDE_BATCHES, _FEWEST_EPOCHS = 8, 32, 5
_GLIMPSE_SECONDS = 0.025
"""After this long, the cells that are decided are shown without waiting for the slow ones."""
_MOST_WORK_TO_SEARCH, _MOST_WORK_TO_MAP, _WORK_PER_STEP = 2000, 50_000, 200_000
"""Caps on `Landscape.work`: for a search, for a map, and summed over all of a map's balls."""
_FEWEST_CELLS = {1: 24, 2: 64}
_SECONDS, _FEWEST_STEPS, _FUNCTION_TRIALS = 20, 20, 70
"""The time allowed on a visitor's function. Runs are shortened to fit, down to the fewest steps."""


def _conditions(setup: Scene, most_work: int) -> Conditions:
    if (land := setup.landscape).rows and land.vectorized and land.work > most_work:
        raise InputError(
            f"This trains the model again and again, which with {len(land.names):,} parameters "
            f"on {land.rows:,} rows would take too long here. Race a few settings instead."
        )
    ball = setup.balls[0]
    return Conditions(land, setup.start, setup.criteria, setup.noise_for(ball), ball.schedule)


@request(runs_code=True)
def tuning_map(scene: schema.Scene, names: list[str], theme: str) -> Gradual[schema.TuningMap]:
    """Sweep one or two settings over their sliders: coarsely at once, then sharply."""
    return _sweep_in_stages(scene_of(scene), names, theme)


def _sweep_in_stages(setup: Scene, names: list[str], theme: str) -> Gradual[schema.TuningMap]:
    conditions, optimizer = _conditions(setup, _MOST_WORK_TO_MAP), setup.balls[0].optimizer
    is_vectorized = works_on_arrays(setup.landscape, setup.balls[0].scheduler(), setup.start)
    offered = sliders_of(optimizer, conditions)
    sliders = {name: offered[name] for name in names if not sweeps_batch(optimizer, [name])}
    reply: schema.TuningMap | None = None
    glimpse = Timer(_GLIMPSE_SECONDS)
    balls = min(conditions.affordable(optimizer), _WORK_PER_STEP / (setup.landscape.work or 1))
    most = round(max(balls, _FEWEST_CELLS[len(names)]) ** (1 / len(names)))
    if setup.landscape.seconds_a_value:
        most = round(_FEWEST_CELLS[len(names)] ** (1 / len(names)))
        cap = affordable(setup.landscape, _SECONDS, most ** len(names), _FEWEST_STEPS, "This map")
        criteria = replace(setup.criteria, max_steps=min(setup.criteria.max_steps, cap))
        conditions = replace(conditions, criteria=criteria)
    fixed = {"batch": _batch_sizes(conditions)} if sweeps_batch(optimizer, names) else {}
    if fixed:
        conditions = replace(conditions, noise=replace(conditions.noise, batch=fixed["batch"][0]))
    first, sharp = (_SIDES if is_vectorized else _SINGLE_SIDES)[len(names)]
    sides = {min(first, most // 2), min(sharp, most)}
    # Each size of batch takes its own steps, so a second picture would double the wait.
    for side in [min(_SIDE_BESIDE_BATCHES, max(sides))] if fixed else sorted(sides):
        if reply:
            yield reply
        shares = (np.arange(side) + 0.5) / side
        axes = {name: fixed[name] if name in fixed else sliders[name].at(shares) for name in names}
        sweeper = Sweeper(conditions, optimizer, axes)
        for pause in finished(sweeper):
            if is_vectorized and goes_singly(optimizer):
                return (yield from _sweep_in_stages(setup, names, theme))
            if not reply and len(names) == 2 and glimpse.is_due():
                reply = _map_reply(sweeper.record(), sliders, theme, sweeper.undecided)
                yield reply
            yield pause
        reply = _map_reply(sweeper.record(), sliders, theme)
    assert reply is not None
    return reply


def _batch_sizes(conditions: Conditions) -> Array:
    """Return batch sizes in geometric progression, up to all the rows.

    The smallest still completes a few epochs within the allowed steps.
    """
    rows, steps = conditions.land.rows, max(conditions.criteria.max_steps, _FEWEST_EPOCHS)
    return np.unique(np.geomspace(-(-_FEWEST_EPOCHS * rows // steps), rows, _BATCH_SIZES).round())


def _ticks(values: Array, slider: Slider | None) -> list[tuple[float, str]]:
    """Mark round values of a slider, or else every cell."""
    each = [((i + 0.5) / values.size, f"{value:,.0f}") for i, value in enumerate(values)]
    return slider_ticks(slider) if slider else each


def _map_reply(
    sweep: Outcomes, sliders: dict[str, Slider], theme: str, undecided: Counts | None = None
) -> schema.TuningMap:
    heats = {by: heat(sweep, by) for by in ("steps", "loss")}
    pixels = {by: h.pixels(theme) for by, h in heats.items()}
    for picture in pixels.values() if undecided is not None else ():
        picture.reshape(-1, 4)[undecided] = 0
    theory = guides(sweep)
    best, result = best_cell(sweep) if undecided is None else ({}, "")
    return {
        "axes": [
            {"name": name, "values": values, "ticks": _ticks(values, sliders.get(name))}
            for name, values in sweep.axes.items()
        ],
        # The cells run through the first axis fastest, as a picture's pixels do.
        "colorings": {
            by: {
                "label": h.label,
                "ticks": h.ticks(),
                "tone": h.tone.T,
                "pixels": np.swapaxes(pixels[by], 0, -2),
            }
            for by, h in heats.items()
        },
        "suggested": best_coloring(sweep),
        "best": f"Best cell within {sweep.budget}: {result}." if result else "",
        "best_at": [
            (int(np.argmax(sweep.axes[name] == value)) + 0.5) / sweep.axes[name].size
            for name, value in best.items()
        ],
        "partial": undecided is not None,
        "bar": opaque(heat_colors(np.linspace(1, 0, 64))),
        "unfinished": [
            {"label": text, "color": colors[theme]} for text, colors in UNFINISHED.items()
        ],
        "cells": {
            "unfinished": heats["steps"].unfinished.T.astype(np.uint8),
            "steps": sweep.steps.T.astype(float),
            "settled": sweep.settled.T.astype(float),
            "loss": sweep.late_height.T + sweep.conditions.land.datum,
        },
        "theory": None
        if theory is None
        else {
            "boundary": [s.share_of(theory.boundary[name]) for name, s in sliders.items()],
            "best": [float(s.share_of(theory.best[name])) for name, s in sliders.items()]
            if theory.best
            else None,
            "exact": theory.exact,
        },
    }


@request(runs_code=True)
def tune(scene: schema.Scene, unit: Unit = "step") -> Gradual[schema.Tuned]:
    """Search for the ball's best settings, reporting progress."""
    setup, timer = scene_of(scene), Timer(0.1)
    conditions = _conditions(setup, _MOST_WORK_TO_SEARCH)
    steps = affordable(setup.landscape, _SECONDS, _FUNCTION_TRIALS, _FEWEST_STEPS, "The search")
    searching = search(conditions, setup.balls[0].optimizer, unit, steps)
    while True:
        try:
            share = next(searching)
        except StopIteration as end:
            return _tuned_reply(end.value)
        yield {"share": share} if timer.is_due() else None


def _tuned_reply(winner: Winner) -> schema.Tuned:
    run, good = winner.run, "–"
    if winner.good_lr:
        low, high = winner.good_lr
        good = f"{figure(low, 2)} to {figure(high, 2)} (×\u00a0{figure(high / low, 2)})"
    settings = settings_line(winner.settings, controls_of(type(run.scheduler.optimizer)))
    is_costly = run.land.seconds_a_value or not is_projected(run.scheduler.optimizer)
    trials = _FUNCTION_TRIALS if is_costly else TRIALS
    return {
        "share": 1,
        "settings": winner.settings,
        "best": settings.replace(" = ", "\u00a0=\u00a0") or "nothing to tune",
        "results": {u: results_of([winner.finish], run.land.sign, u)[0] for u in get_args(Unit)},
        "good": good,
        "budget": f"Up to {trials:,} trials of {counted(winner.trial_steps, 'step')} for each ball",
        "finish": cast("schema.Finish", winner.finish._asdict()),
        "method": (
            "The trials have the same noise. A ball’s best trials and its present setting then "
            f"race on the scene’s {counted(run.criteria.max_steps, 'step')}. A ball has settled "
            f"after {STREAK} steps in a row within the tolerance, and is not watched after that. "
            f"An η counts as good if its result is within a factor of {GOOD} of the best."
        ),
    }
