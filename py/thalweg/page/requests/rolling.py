"""Requests about one ball. Each takes a scene that holds that ball alone."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast, get_args

import numpy as np

from thalweg.analysis.iterates import MOST_SHOWN, columns, left_out
from thalweg.analysis.series import Series, measure_of, scale_of, series_of
from thalweg.analysis.standings import Unit, costs, finish_of, rows_read, spent_by
from thalweg.analysis.theory.prediction import predict
from thalweg.analysis.verdicts import brief
from thalweg.basics.arrays import Array
from thalweg.optimizers.traits import traits_of
from thalweg.page.descents import WORKER, descent_of, run_of, scene_of
from thalweg.page.measures import Measure, measures, shows
from thalweg.page.protocol import Gradual, Timer, request
from thalweg.problems import Landscape
from thalweg.scenes.run import Run

if TYPE_CHECKING:
    from thalweg.page import schema

_DRAFT_STEPS = 1100
_DRAFT_SECONDS = 0.5
"""A slow method's first draft goes out after this long, however few steps it has."""
_TRAINING_SECONDS = 0.04
_NUMBERS_A_SECOND = 1e6
"""The rate at which drafts may send a path's numbers. More would slow the run itself."""
_FARTHEST_VIEW = 1e30
_MOST_SERIES = 20
_HESSIAN_SECONDS = 0.02


@request(runs_code=True)
def roll(scene: schema.Scene) -> Gradual[schema.Run]:
    """Run the ball. A draft goes out when there is enough to draw, and much still to do."""
    descent = descent_of(scene)
    costly, drafts = measures(descent.land, descent.noise.batch), _Drafts(descent.land)
    while not descent.done:
        # A ball that has arrived may take thousands of steps more to settle, or never do.
        if drafts.is_due(descent.taken) or (descent.ended and descent.taken >= descent.steps + 200):
            ended = descent.ended
            yield (yield from _described(descent.record(Run), costly, ended=ended, done=False))
            if ended:
                break
            drafts.sent(descent.taken)
        else:  # After a draft, another request may have finished the run.
            descent.advance()
            yield None
    run = yield from run_of(scene)
    # The explanation may take far longer than the steps did.
    if len(run.land.names) > 2 and not (costly and run.path.size > _NUMBERS_A_SECOND):
        yield (yield from _described(run, costly, ended=True, done=False))
    reply: schema.Run = yield from _described(run, costly, ended=True, done=True)
    trials = run.trials()
    try:
        next(trials)
    except StopIteration as end:
        remedy = end.value
    else:  # Trying the remedies may take longer than the run did.
        yield reply
        remedy = yield from trials
    if remedy and (ending := reply["ending"]):
        return {**reply, "ending": {**ending, "remedy": cast("schema.Remedy", remedy._asdict())}}
    return reply


class _Drafts:
    """Decides when to send the run so far. Training on data sends early and often."""

    def __init__(self, land: Landscape) -> None:
        self._trains, self._variables = land.work > 0, len(land.names)
        self._at, self._count = _DRAFT_STEPS, 0
        self._timer = Timer(_TRAINING_SECONDS if self._trains else _DRAFT_SECONDS)

    def is_due(self, taken: int) -> bool:
        # The page accepts only a few drafts from the sandbox.
        by_time = not self._count or (self._trains and not WORKER.is_sandbox)
        return taken >= self._at or (by_time and taken > 0 and self._timer.is_due())

    def sent(self, taken: int) -> None:
        self._count += 1
        self._at = max(4 * min(self._at, taken), taken + 1)
        sending = taken * self._variables / _NUMBERS_A_SECOND
        self._timer = Timer(max(min(0.25 * self._count, 1.5), sending))


def _described(
    run: Run, costly: dict[str, Measure], *, ended: bool, done: bool
) -> Gradual[schema.Run]:
    land, found = run.land, dict[str, Array]()
    for name, measure in costly.items():
        found[name] = yield from measure.along(run.path)
    with np.errstate(all="ignore"):
        reply: schema.Run = {
            "steps": run.steps,
            "path": run.path,
            "loss": measure_of(run, "loss", found),
            "series": _series(run, found),
            "cost": costs(run)[: run.steps + 1],
            "epoch": _epoch(run),
            "corners": _corners(run) if ended else None,
            "shifted": run.shifted[: np.flatnonzero(run.shifted).max(initial=0) + 1].astype(
                np.uint8
            ),
            "ending": _ending(run, done=done) if ended else None,
        }
        if land.rows:
            reply["rows"] = rows_read(run)[: run.steps + 1]
        if "heldOut" in found:
            reply["heldOut"] = found["heldOut"]
        if len(land.names) == 1 and shows(land, "curve"):
            reply["curve"] = _on_curve(run)
    return reply


def _epoch(run: Run) -> float | None:
    """Return the number of steps in an epoch. A shuffled epoch may end with a short batch."""
    if not run.noise.batch:
        return None
    return run.noise.epoch(run.land) if run.noise.shuffle else run.land.rows / run.noise.batch


def _series(run: Run, measured: dict[str, Array]) -> list[schema.Series]:
    offered = [(name, s) for name, s in series_of(run, measured=measured).items() if s.title]
    return [_entry(name, series) for name, series in offered[:_MOST_SERIES]]


def _entry(name: str, series: Series) -> schema.Series:
    values = series.measure()
    entry: schema.Series = {
        "name": name,
        "title": series.title,
        "label": series.label,
        "values": values if values.ndim == 1 else None,  # The page has the path already.
        "scale": scale_of(series, values),
    }
    if series.omitted:
        entry["omitted"] = series.omitted
    return entry | {"note": series.note} if series.note else entry


def _on_curve(run: Run) -> schema.OnCurve:
    """Return each iterate's place on the graph, and whether the method uses curvature."""
    uses_it = traits_of(run.scheduler.optimizer).needs_hessian or (
        run.evaluations and run.evaluations.hessians
    )
    return {
        "points": np.column_stack([run.path, run.land.sign * run.loss]),
        "usesCurvature": bool(uses_it),
    }


def _corners(run: Run) -> list[list[float]] | None:
    """Return the corners of a path's bounding box, or None for a lost ball."""
    if run.is_lost or not np.abs(run.path).max() < _FARTHEST_VIEW:
        return None
    return [run.path.min(axis=0).tolist(), run.path.max(axis=0).tolist()]


def _ending(run: Run, *, done: bool) -> schema.Ending:
    return {
        "status": run.status,
        "sentence": run.sentence,
        "brief": brief(run),
        "evaluations": run.evaluations.text if run.evaluations else "",
        "spent": {unit: spent_by(run, unit) for unit in get_args(Unit)},
        # These must wait until it is known whether the ball stays.
        "explanation": run.explanation if done else "",
        "finish": cast("schema.Finish", finish_of(run)._asdict()) if done else None,
        "remedy": None,
    }


@request(runs_code=True)
def rows(
    scene: schema.Scene, first: int, count: int, every_variable: bool = False
) -> Gradual[schema.Iterates]:
    """Return some rows of the table of iterates, without waiting for a long run to end."""
    descent = descent_of(scene)
    while not descent.done and descent.taken < first + count:
        descent.advance()
        yield None
    run = (yield from run_of(scene)) if descent.done else descent.record(Run)
    table = columns(run, None if every_variable else MOST_SHOWN, slice(first, first + count))
    values = np.column_stack(list(table.values()))
    return {"labels": list(table), "values": values, "note": left_out(run)}


@request(runs_code=True)
def limit(scene: schema.SceneOutline) -> schema.Limit:
    """Return the step size at which the ball turns unstable, and the best settings by theory."""
    setup = scene_of(scene)
    land = setup.landscape
    # The search for a minimum takes dozens of Hessians, and would keep the ball waiting.
    if not land.vectorized and 2 * len(land.names) * land.seconds_a_gradient > _HESSIAN_SECONDS:
        return {"lr": None, "exact": False, "best": None}
    prediction = predict(land, setup.balls[0].optimizer, setup.start)
    return {"lr": prediction.lr_limit, "exact": prediction.exact, "best": prediction.best}
