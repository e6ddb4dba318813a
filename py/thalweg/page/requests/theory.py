"""Requests that set theory beside one ball's run."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

import numpy as np

from thalweg.analysis.comparison import Comparison
from thalweg.basics.arrays import Array
from thalweg.optimizers.traits import curvature_limit, traits_of
from thalweg.page.descents import run_of
from thalweg.page.protocol import Gradual, request
from thalweg.pictures.budget import affordable
from thalweg.scenes.run import Run

if TYPE_CHECKING:
    from thalweg.page import schema

_ENTRIES_AT_ONCE = 2**18
"""Hessian entries per block. A long run's Hessians in 50 variables would fill 400 MB."""
_MOST_MEASURED, _PRODUCT_WORK = 150, 2e7
"""The most steps at which a costly curvature is measured, and a cap on steps × weights × rows."""
_SECONDS = 5
"""What may be spent on the curvatures of a function."""


@request(runs_code=True)
def compare(scene: schema.Scene) -> Gradual[schema.Theory]:
    """Tabulate what theory predicts and what the path shows, with lines for the charts."""
    comparison = Comparison((yield from run_of(scene)))
    with np.errstate(all="ignore"):
        return {
            "scope": comparison.scope,
            "rows": comparison.rows(),
            "notes": comparison.notes(),
            "best": comparison.theory.best,
            "lines": comparison.lines(),
            "floor": comparison.floor,
        }


def _at_every_step(run: Run) -> Generator[None, None, Array]:
    blocks, count = [], max(1, _ENTRIES_AT_ONCE // len(run.land.names) ** 2)
    for first in range(0, run.steps + 1, count):
        blocks.append(run.land.curvatures(run.path[first : first + count].T).greatest)
        yield None
    return np.concatenate(blocks, dtype=float)


def _sampled(run: Run) -> Generator[None, None, Array]:
    """Measure at some steps, more closely at first, and join those by straight lines."""
    land, n = run.land, len(run.land.names)
    if land.seconds_a_value:
        times = affordable(land, _SECONDS, land.gradients_a_curvature, 6, "Measuring the curvature")
        count = min(times, _MOST_MEASURED)
    else:
        count = int(np.clip(_PRODUCT_WORK / (n * land.rows), 12, _MOST_MEASURED))
    steps = sorted({round(run.steps * (i / count) ** 1.5) for i in range(count + 1)})
    steps = list(range(run.steps + 1)) if land.seconds_a_value and run.steps <= count else steps
    found = []
    for curvature in run.land.sharpness(run.path[steps]):
        found.append(curvature)
        yield None
    return np.interp(np.arange(run.steps + 1), steps, found)


@request(runs_code=True)
def sharpness(scene: schema.Scene) -> Gradual[schema.Sharpness]:
    """Return the greatest curvature at each iterate, and the most at which a step is stable."""
    run = yield from run_of(scene)
    is_costly = run.land.trains or run.land.seconds_a_value
    curvature = yield from (_sampled if is_costly else _at_every_step)(run)
    scheduler = run.scheduler
    method = traits_of(scheduler.optimizer).theory
    if run.land.region:
        # A wall can block the stiffest direction, so that a ball is stable above the usual limit.
        return {"curvature": curvature, "limit": None, "label": "no limit is known at a boundary"}
    if method is None:
        return {"curvature": curvature, "limit": None, "label": "no limit is known for this method"}

    stages = [scheduler.at(k + 1) for k in range(min(scheduler.steady_from, run.steps) + 1)]
    limit = np.array([curvature_limit(stage) for stage in stages], dtype=float)
    has_momentum = any(vars(stage).get("beta") for stage in stages)
    return {
        "curvature": curvature,
        "limit": np.append(limit, np.full(run.steps + 1 - limit.size, limit[-1])),
        "label": method.limit_formula if has_momentum else "2/η",
    }
