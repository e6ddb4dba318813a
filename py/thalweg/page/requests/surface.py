"""Requests of the 3-D view. Points come back as x, y and height, in the units of `Surface`."""

from __future__ import annotations

import base64
from collections.abc import Generator
from typing import TYPE_CHECKING

import numpy as np

from thalweg.basics.arrays import Point
from thalweg.page.descents import landscape_of
from thalweg.page.protocol import Gradual, request
from thalweg.page.requests.landscape import region_outline
from thalweg.pictures.levels import in_full
from thalweg.pictures.relief import SHADES, palette
from thalweg.pictures.slice import sampled
from thalweg.pictures.surface import Surface, needs_logarithm
from thalweg.pictures.window import Window
from thalweg.problems import Landscape, from_spec

if TYPE_CHECKING:
    from thalweg.page import schema

_DRAFT_CELLS, _CELLS = 256, 2048


def _surface(
    land: Landscape, window: Window, heights: str | None
) -> Generator[None, None, Surface]:
    """Build the surface. `heights` is "log", "true", or None to choose by the landscape."""
    if land.seconds_a_value:
        land = cut = sampled(land, Window(tuple(window.center), window.half_width))
        yield from (None for _ in cut.sampling())
    return Surface(land, window, logarithmic=heights == "log" if heights else needs_logarithm(land))


@request(runs_code=True)
def ground(
    landscape: schema.LandscapeSpec, center: Point, half_width: float, heights: str | None = None
) -> Gradual[schema.Ground]:
    """Return the mesh, with its landmarks and height ticks: a rough draft, then in full detail."""
    land = landscape_of(landscape)
    surface = yield from _surface(land, Window(center, half_width), heights)
    minima, saddles = (
        surface.lift(np.reshape(at, (-1, 2))) for at in (land.minima, land.known.saddles)
    )
    facts: schema.Landmarks = {
        "minima": minima.astype(np.float32),
        "lowest": [land.known.is_lowest(at) for at in land.minima],
        "saddles": saddles.astype(np.float32),
        "ticks": [{"text": in_full(value), "height": tone} for value, tone in surface.ticks()],
        "logarithmic": surface.logarithmic,
        "bearing": surface.bearing(),
    }
    yield {**facts, **(yield from _mesh(surface, _DRAFT_CELLS))}
    return {**facts, **(yield from _mesh(surface, _CELLS))}


def _mesh(surface: Surface, cells: int) -> Generator[None, None, schema.Mesh]:
    mesh = yield from surface.mesh(cells)
    return {
        "points": mesh.points.astype(np.float32),
        "normals": mesh.normals.astype(np.float32),
        "triangles": mesh.triangles.astype(np.uint32).view(np.uint8),
    }


@request(runs_code=True)
def trail(
    landscape: schema.LandscapeSpec,
    center: Point,
    half_width: float,
    path: str,
    heights: str | None = None,
) -> Gradual[schema.LiftedTrail]:
    """Lift a path onto the surface. It comes as float64 in base64, since JSON has no NaN."""
    points = np.frombuffer(base64.b64decode(path)).reshape(-1, 2)
    land = landscape_of(landscape)
    surface = yield from _surface(land, Window(center, half_width), heights)
    if land.seconds_a_value:  # It has been sampled only in the window.
        points = np.where(np.abs(points - center) <= half_width, points, np.nan)
    return {"points": surface.lift(points).astype(np.float32)}


@request()
def region(
    landscape: schema.LandscapeSpec, center: Point, half_width: float, theme: str
) -> schema.SurfaceRegion:
    """Return the map's picture of the constraints, to be laid over the ground."""
    return {"outline": region_outline(from_spec(landscape), Window(center, half_width), theme)}


@request()
def colors(theme: str) -> schema.SurfaceColors:
    """Return the map's colors as RGBA: a row for each tone, from shadow to full light."""
    return {"pixels": palette(theme).view(np.uint8), "shades": SHADES}
