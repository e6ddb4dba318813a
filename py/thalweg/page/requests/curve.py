"""Requests for the picture of one variable."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from thalweg.basics.arrays import Array, Point
from thalweg.page.descents import landscape_of
from thalweg.page.protocol import Gradual, Timer, request
from thalweg.pictures.curve import Graph, graph, heights, sketches, taylor
from thalweg.pictures.region import VEILS, ruled_out
from thalweg.pictures.relief import SHADES, palette
from thalweg.problems import Landscape

if TYPE_CHECKING:
    from thalweg.page import schema

_PARABOLA_POINTS = 201
_DRAFT_SECONDS = 0.1


@request(runs_code=True)
def picture(
    landscape: schema.LandscapeSpec,
    center: Point,
    half_width: float,
    theme: str,
    starts: Sequence[float] = (),
) -> Gradual[schema.CurvePicture]:
    """Return the graph of f, its minima, and the map's colors from low ground to high."""
    land = landscape_of(landscape)
    left, right = center[0] - half_width, center[0] + half_width
    if not land.seconds_a_value:
        return _picture_reply(land, graph(land, left, right, starts), theme)
    timer = Timer(_DRAFT_SECONDS)
    for sketch in sketches(land, left, right, starts):
        if sketch:
            finest = sketch
        yield _picture_reply(land, sketch, theme) if sketch and timer.is_due() else None
    return _picture_reply(land, finest, theme)


def _picture_reply(land: Landscape, line: Graph, theme: str) -> schema.CurvePicture:
    levels = heights(land, np.array([at for (at,) in land.minima]))
    unshaded = palette(theme).view(np.uint8).reshape(-1, SHADES, 4)[::48, SHADES // 2, :3]
    stretches, edges = ruled_out(land, float(line.x[0]), float(line.x[-1]))
    return {
        "x": line.x,
        "y": line.y,
        "bottom": line.bottom,
        "top": line.top,
        "undefined": line.undefined,
        "region": {"ruledOut": stretches.ravel(), "edges": edges, "veil": VEILS[theme]},
        "minima": [
            {"at": [*at, level], "lowest": land.known.is_lowest(at)}
            for at, level in zip(land.minima, levels, strict=True)
        ],
        "colors": [f"#{color.tobytes().hex()}" for color in unshaded],
    }


@request(runs_code=True)
def models(
    landscape: schema.LandscapeSpec,
    center: Point,
    half_width: float,
    at: float,
    to: float | None,
    curved: bool,
) -> schema.TaylorModels:
    """Return f's Taylor models at x = `at`, as lines through points (x, height).

    The tangent runs from `at` to the right. The parabola, if `curved`, spans the window. `plumb` is
    the vertical line from the parabola to f at the next iterate, `to`.
    """
    land = landscape_of(landscape)

    def line(x: Array, order: int) -> Array:
        return np.column_stack([x, taylor(land, at, x, order)]).ravel()

    parabola = plumb = np.empty(0)
    if curved:
        parabola = line(center[0] + half_width * np.linspace(-1, 1, _PARABOLA_POINTS), 2)
    if curved and to is not None:
        plumb = np.r_[line(np.array([to]), 2), to, heights(land, np.array([to]))]
    tangent = line(np.array([at, at + half_width]), 1)
    return {"tangent": tangent, "parabola": parabola, "plumb": plumb}
