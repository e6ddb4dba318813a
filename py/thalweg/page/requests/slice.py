"""Requests for the pictures of many variables: a slice's plane, and a bowl's eigen-directions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from thalweg.basics.arrays import Array, Point
from thalweg.page.descents import descent_of, landscape_of, run_of
from thalweg.page.protocol import Gradual, R, Timer, request
from thalweg.pictures.modes import modes
from thalweg.pictures.slice import Plane, Slice
from thalweg.pictures.window import Window
from thalweg.scenes.run import Run

if TYPE_CHECKING:
    from thalweg.page import schema

_DRAFT_SECONDS = 0.25


@request(runs_code=True)
def plane(
    landscape: schema.LandscapeSpec,
    start: Point,
    variables: Sequence[str] | None,
    scene: schema.Scene | None = None,
    last: schema.FramedPlane | None = None,
) -> Gradual[schema.Slice]:
    """Choose the slice's plane: to fit a ball's path or, without a scene, through the start.

    `last` is the plane that it replaces.
    """
    land = landscape_of(landscape)
    previous = None
    if last:
        window = Window(tuple(last["window"]["center"]), last["window"]["halfWidth"])
        previous = Slice(land, Plane.read(last["plane"]), window)

    def described(path: Array) -> schema.Slice:
        cut = Slice.of(land, path, variables, previous)
        return {
            "plane": {
                "origin": cut.plane.origin.tolist(),
                "directions": cut.plane.directions.tolist(),
            },
            "window": {"center": cut.center, "halfWidth": cut.half_width},
            "axes": cut.axes,
            "minima": [{"at": at, "lowest": cut.known.is_lowest(at)} for at in cut.minima],
            "saddles": cut.known.saddles,
            "label": cut.label,
            "caption": cut.caption,
        }

    if scene is None:
        return described(np.array([start], dtype=float))
    return (yield from _drafted(scene, lambda run: described(run.path)))


@request(runs_code=True)
def path(
    plane: schema.Plane, start: Point, steps: int, scene: schema.Scene | None = None
) -> Gradual[schema.Projection]:
    """Project at least `steps` steps of a ball onto a plane or, without a scene, the start."""
    points = np.array([start], dtype=float)
    if scene is not None:
        descent = descent_of(scene)
        while descent.steps < steps and not descent.ended:
            descent.advance()
            yield None
        points = descent.record(Run).path
    return {"path": Plane.read(plane).project(points)}


@request(runs_code=True)
def directions(scene: schema.Scene) -> Gradual[schema.Modes]:
    """Return the error along each eigen-direction, as powers of ten, and the rates."""
    return _drafted(scene, _directions)


def _directions(run: Run) -> schema.Modes:
    found = modes(run)

    def powers(errors: Array) -> Array:
        return np.log10(np.clip(np.nan_to_num(errors), 1e-300, 1e300))

    return {
        "curvatures": found.curvatures,
        "steps": found.steps.astype(float),
        "errors": powers(found.errors),
        "peaks": None if found.rates is None else powers(found.peaks),
        "limits": found.limits,
        "measured": found.measured,
        "rates": found.rates,
        "envelopes": None if found.envelopes is None else powers(found.envelopes),
        "caption": found.caption,
    }


def _drafted(scene: object, describe: Callable[[Run], R]) -> Gradual[R]:
    """Return `describe` of a ball's run. A slow run first yields that of its steps so far."""
    descent, timer = descent_of(scene), Timer(_DRAFT_SECONDS)
    while not descent.done:
        if timer.is_due():
            yield describe(descent.record(Run))
            break
        descent.advance()
        yield None
    return describe((yield from run_of(scene)))
