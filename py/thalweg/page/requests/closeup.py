"""Requests for the close-up of one ball: a single step, and its error along two eigenvectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from thalweg.analysis.anatomy import ending_of, geometry_of
from thalweg.analysis.theory.prediction import direction_names
from thalweg.basics.arrays import Array
from thalweg.basics.words import figure, figure_apart, figures, terms
from thalweg.engine.checked_steps import is_built_in
from thalweg.engine.replay import retake
from thalweg.optimizers.geometry.shapes import Geometry, Shape, point
from thalweg.optimizers.recurrences import Recurrence
from thalweg.optimizers.traits import recurrence_of
from thalweg.page.descents import run_of
from thalweg.page.protocol import Gradual, request
from thalweg.problems import Landscape
from thalweg.scenes.run import Run

if TYPE_CHECKING:
    from thalweg.page import schema

_CURVATURE_SECONDS = 0.5


@request(runs_code=True)
def inspect(
    scene: schema.Scene, step: int, plane: schema.Plane | None = None
) -> Gradual[schema.Closeup]:
    """Describe the ball after `step` steps, and the step that comes next, as seen on `plane`."""
    run = yield from run_of(scene)
    k = min(step, run.steps - (not np.isfinite(run.path[-1]).all()))
    directions = np.array(plane["directions"], float) if plane else None
    geometry = Geometry([], "The run ends here.")
    if k < run.steps and np.isfinite(run.path[k + 1]).all():
        geometry = geometry_of(run, retake(run, k, directions))
    elif k < run.steps:
        geometry = Geometry([], "The next step leads to no finite position.")
    else:
        geometry = geometry.plus(ending_of(run, directions))
    here = point("step", run.path[k])
    return {
        "step": k,
        "at": _seen(run, here, plane),
        "shapes": [
            {"kind": s.kind, "role": s.role, "label": s.label, "points": _seen(run, s, plane)}
            for s in geometry.shapes
        ],
        "headline": geometry.headline,
        "sentence": geometry.sentence,
        "rows": list(geometry.rows),
        "facts": list(_facts(run, k).items()),
        "isLast": k == run.steps,
    }


def _seen(run: Run, shape: Shape, plane: schema.Plane | None) -> Array:
    """Project a shape onto the picture, as x₀, y₀, x₁, y₁, …. In one variable, y is f."""
    points = shape.points
    with np.errstate(all="ignore"):
        if plane:
            points = (points - plane["origin"]) @ np.transpose(plane["directions"])
        elif points.shape[1] == 1:
            heights = run.land.f(points.T) if shape.heights is None else shape.heights
            points = np.column_stack([points, run.land.sign * heights])
    return np.asarray(points[:, :2], float).ravel()


def _facts(run: Run, k: int) -> dict[str, str]:
    p, optimizer = run.path[k], run.scheduler.optimizer
    sign = run.land.sign  # A maximized f is shown as it was typed, as in the table.
    facts = {
        "position": figures(p, 6),
        "gradient g (uphill)": figures(sign * run.land.grad(p) + 0.0),
        **_curvatures(run.land, p),
    }
    if not is_built_in(optimizer):  # Its author will want to see what it remembers.
        state, labels = run.states.after(k), getattr(optimizer, "columns", {})
        for name in run.states:
            value = np.asarray(getattr(state, name), float)
            facts[labels.get(name, f"state {name}")] = figures(value)
    return facts


def _curvatures(land: Landscape, p: Array) -> dict[str, str]:
    if land.gradients_a_curvature * land.seconds_a_gradient > _CURVATURE_SECONDS:
        return {"curvatures": "too slow to measure at each step"}
    with np.errstate(all="ignore"):
        least, greatest = sorted(land.sign * land.curvatures(p).values[[0, -1]] + 0.0)
    if (variables := p.size) == 1:
        return {"curvature": figure(least)}
    return {"curvatures": f"{figure(least)} {'and' if variables == 2 else 'to'} {figure(greatest)}"}


@request(runs_code=True)
def offsets(scene: schema.Scene) -> Gradual[schema.Offsets]:
    """Return the error and its envelope along a quadratic's most and least curved directions."""
    run = yield from run_of(scene)
    land = run.land
    if land.bowl is None:
        return {"directions": []}
    with np.errstate(all="ignore"):
        along, across = land.bowl.offsets(run.path).T[[0, -1]]
    words = terms(land.sign)
    names = direction_names(len(land.names), words)
    names = [names[-1], names[0]] if len(names) > 1 else [f"from the {words.minimum}"]
    parts = zip(names, (across, along), (land.bowl.big_l, land.bowl.mu), strict=False)
    return {"directions": [_direction(run, *part) for part in parts]}


def _direction(run: Run, name: str, offset: Array, curvature: float) -> schema.Offset:
    # An offset that has died away would squeeze its zigzag into a corner.
    size = np.abs(np.nan_to_num(offset, posinf=0, neginf=0))
    shown = offset[: max(20, int(np.flatnonzero(size >= 0.002 * size.max())[-1])) + 1]
    undisturbed = run.scheduler.constant and not run.noise
    law = recurrence_of(run.scheduler.optimizer, curvature) if undisturbed else None
    return {
        "caption": f"{name}: {_behavior(law)}" if law else name,
        "offset": shown,
        "envelope": abs(shown[0]) * law.envelope(np.arange(shown.size)) if law else None,
    }


def _behavior(law: Recurrence) -> str:
    if law.rings:
        return f"swings, amplitude × {figure_apart(law.rate, 1)} a step"
    return f"× {figure_apart(law.factor, np.sign(law.factor))} a step"
