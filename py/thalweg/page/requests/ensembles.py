"""Requests that run many copies of one ball: from a grid of starts, or with different noise."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from thalweg.analysis.theory.noise import COVERAGE, ellipse95, inside95, stationary_covariance
from thalweg.basics.arrays import Array, Counts, Point
from thalweg.basics.inputs import InputError
from thalweg.basics.words import Terms, counted, terms
from thalweg.engine.checked_steps import goes_singly
from thalweg.engine.ensemble import Ensemble
from thalweg.engine.stepper import Stepper, works_on_arrays
from thalweg.page.descents import finished, scene_of
from thalweg.page.protocol import Gradual, request
from thalweg.pictures.basins import LOST, RESTING, UNSETTLED, basin_pixels, destinations, step_range
from thalweg.pictures.budget import affordable
from thalweg.pictures.window import Window
from thalweg.scenes.scene import Scene

if TYPE_CHECKING:
    from thalweg.page import schema

_FIRST_SIDE, _LARGEST_SIDE = 32, 320
_BASIN_BUDGET = 40_000_000
"""The steps of all the balls together. Slow methods get a coarser picture."""
_ENDLESS_STEPS = 1000
"""The cap on steps under noise, or for a method that cannot be vectorized."""
_SINGLE_SIDES, _SINGLE_MEMBERS = (12, 28), 30
"""The grid's sides and the cloud's size, for a method that cannot be vectorized."""

MEMBERS = 300
_CLOUD_SECONDS = 10
"""The time allowed for a cloud on a visitor's function, which limits its steps."""
_EARLY_FRAMES, _LATER_FRAMES = 200, 800


@request(runs_code=True)
def basins(
    scene: schema.Scene, center: Point, half_width: float, theme: str
) -> Gradual[schema.Basins]:
    """Color each start in a window by where its run ends. Drafts have coarser grids."""
    setup = scene_of(scene)
    if len(setup.start) > 2:
        raise InputError("Basins can be drawn for one or two variables only.")
    if setup.landscape.seconds_a_value:
        raise InputError("Basins take a run from every pixel, which is too many for a function.")
    _require_method(setup)
    return _basins(setup, Window(center, half_width), theme)


def _require_method(setup: Scene) -> None:
    if setup.balls[0].path is not None:
        raise InputError("A recorded path does not show what another start or noise would give.")


def _basins(setup: Scene, window: Window, theme: str) -> Gradual[schema.Basins]:
    land, criteria, scheduler = setup.landscape, setup.criteria, setup.balls[0].scheduler()
    is_vectorized = works_on_arrays(land, scheduler, setup.start)
    noise = setup.noise_for(setup.balls[0])
    can_arrive = not noise and criteria.stop != "never"
    if noise or not is_vectorized:
        criteria = replace(criteria, max_steps=min(criteria.max_steps, _ENDLESS_STEPS))
    side = _FIRST_SIDE if is_vectorized else _SINGLE_SIDES[0]
    while True:
        starts = _starts(window, side)
        ensemble = Ensemble(land, scheduler, starts, criteria, noise, until="arrival")
        for pause in finished(ensemble):
            if is_vectorized and goes_singly(scheduler.optimizer):
                return (yield from _basins(setup, window, theme))
            yield pause
        where, steps = destinations(land, ensemble, can_arrive=can_arrive), ensemble.stopping.steps
        minima = len(ensemble.stopping.minima.isolated)
        reply: schema.Basins = {
            "pixels": basin_pixels(where, steps, minima, theme),
            "legend": _legend(where, steps, minima, criteria.max_steps, terms(land.sign)),
        }
        if len(land.names) == 1:
            return reply
        sharper = min(_LARGEST_SIDE, 3 * side, int(math.sqrt(_BASIN_BUDGET / (steps.mean() + 1))))
        sharpest = sharper < 1.2 * side and side > _FIRST_SIDE
        if sharpest if is_vectorized else side == _SINGLE_SIDES[1]:
            return reply
        yield reply
        side = max(sharper, 48) if is_vectorized else _SINGLE_SIDES[1]


def _starts(window: Window, side: int) -> Array:
    """Spread side² starts over a square by rows from the top, or along a line from the left."""
    count = side if len(window.center) == 2 else side * side
    span = (np.arange(count) + 0.5) / count * 2 - 1
    if len(window.center) == 1:
        return np.asarray(window.center[0] + window.half_width * span[None])
    return np.array(window.at(span, -span)).reshape(2, -1)


def _legend(where: Counts, steps: Counts, minima: int, cap: int, words: Terms) -> str:
    low, high = step_range(where, steps)
    hue = f"Each {words.minimum} has its color"
    hue = hue if minima > 1 else f"Colored starts reach a {words.minimum}"
    shade = f", darker for more steps ({low:,} to {high:,})" if high > low else ""
    others = {
        LOST: "Blank: leaves the map.",
        UNSETTLED: f"Gray: not there yet after {counted(cap, 'step')}.",
        RESTING: f"Tan: comes to rest elsewhere, as on a curve of {words.minima} or a saddle.",
    }
    sentences = [f"{hue}{shade}."] if np.any(where >= 0) else []
    return " ".join(sentences + [text for kind, text in others.items() if np.any(where == kind)])


@request(runs_code=True)
def cloud(scene: schema.Scene) -> Gradual[schema.Cloud]:
    """Run many copies of the ball with independent noise, and sample their positions."""
    setup = scene_of(scene)
    if len(setup.start) != 2:
        raise InputError("A cloud can be drawn for two variables only.")
    _require_method(setup)
    land, scheduler = setup.landscape, setup.balls[0].scheduler()
    if not setup.noise_for(setup.balls[0]).on(scheduler.optimizer, land):
        raise InputError("There is no cloud, as noise does not reach this method.")
    is_vectorized = land.vectorized and works_on_arrays(land, scheduler, setup.start)
    members = MEMBERS if is_vectorized else _SINGLE_MEMBERS
    starts = np.repeat(np.array(setup.start)[:, None], members, axis=1)
    stepper = Stepper(land, scheduler, starts, setup.noise_for(setup.balls[0]), own_draws=True)
    cap = min(setup.criteria.max_steps, affordable(land, _CLOUD_SECONDS, members, 20, "A cloud"))
    stride = max(1, math.ceil((cap - _EARLY_FRAMES) / _LATER_FRAMES))
    steps, frames, draft_at = [0], [starts], 2 * _EARLY_FRAMES
    while stepper.k < cap:
        target = min(cap, stepper.k + (1 if stepper.k < _EARLY_FRAMES else stride))
        while stepper.k < target:
            stepper.advance(target - stepper.k)
            yield None
        frames.append(stepper.p.copy())
        steps.append(stepper.k)
        if draft_at <= stepper.k < cap / 2:
            draft_at *= 6
            yield _cloud(setup, steps, np.array(frames))
    return _cloud(setup, steps, np.array(frames))


def _cloud(setup: Scene, steps: list[int], frames: Array) -> schema.Cloud:
    land, scheduler = setup.landscape, setup.balls[0].scheduler()
    x, y = frames[-1, :, 0].tolist()
    minimum = land.known.nearest_minimum((x, y))
    outlines: list[Array] = []
    outline_of, inside = np.full((2, len(steps)), np.nan)
    last, covariance = None, None
    for frame, step in enumerate(steps if minimum and setup.balls[0].batch is None else ()):
        optimizer = scheduler.at(max(step, 1))
        if optimizer != last:
            last = optimizer
            covariance = stationary_covariance(land, optimizer, setup.noise.sigma, minimum)
            if covariance is not None:
                outlines.append(ellipse95(covariance) + np.array(minimum))
        if covariance is not None:
            outline_of[frame] = len(outlines) - 1
            inside[frame] = np.mean(inside95(covariance, frames[frame].T - minimum))
    who = f"{frames.shape[2]} balls, each with noise of its own."
    return {
        "members": frames.shape[2],
        "withOutline": (
            f"{who} At this step size, theory expects {100 * COVERAGE:g}\u00a0% of them inside the "
            "ellipse in the long run."
        ),
        "withoutOutline": f"{who} Theory gives no ellipse for this setting.",
        "steps": np.array(steps, dtype=float),
        "frames": frames,
        "outlines": outlines,
        "outlineOf": outline_of,
        "inside": inside,
    }
