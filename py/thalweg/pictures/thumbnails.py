"""Small pictures without words, by which a visitor can tell one problem from another."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from thalweg.basics.arrays import Array
from thalweg.pictures.colors import BALL_COLORS, opaque, rgb
from thalweg.pictures.curve import heights
from thalweg.pictures.model import CLASS_COLORS, Diagram, ground
from thalweg.pictures.region import VEILS, allowed, outline
from thalweg.pictures.relief import relief
from thalweg.pictures.slice import Slice
from thalweg.pictures.window import HeightScale, Window
from thalweg.problems import Landscape

SIZE = 216
_CONTOURS = 16
_INK = {"light": "#1c2745", "dark": "#e9ebf1"}
_SKY = {"light": "#f6f1de", "dark": "#222a3b"}
_GROUND = {"light": "#a9b1c4", "dark": "#3c4d78"}
_MIDDLES = (np.arange(SIZE) + 0.5) / SIZE * 2 - 1
"""The pixels' centers. Here a picture runs from −1 to 1, to the right and upward."""


def thumbnail(land: Landscape, theme: str, paths: Sequence[Array] = ()) -> NDArray[np.uint8]:
    """Draw a trained model, a graph, or a map with paths on it, as (SIZE, SIZE, RGBA).

    With more than two variables the map is the slice of the first path, so one must be given.
    """
    if land.predictor:
        best = paths[0][-1] if paths and not land.minima else np.array(land.center)
        return opaque(_model(Diagram(land), best, theme))
    if len(land.names) == 1:
        return opaque(_graph(land, theme))
    if len(land.names) > 2:
        land = cut = Slice.of(land, paths[0])
        paths = [cut.plane.project(path) for path in paths]
    image = _map(land, theme)
    for path, color in zip(paths, BALL_COLORS[theme], strict=False):
        trail = (path - land.center) / land.half_width
        _paint(image, _stroke(trail, 1.6), color)
        _paint(image, _stroke(trail[[-1, -1]], 6), color)
    return opaque(image)


def _map(land: Landscape, theme: str) -> Array:
    window = Window.of(land)
    image = relief(land, window, SIZE, theme)[..., :3].astype(float)
    level = _CONTOURS * HeightScale(land, window).tone(*window.at(_MIDDLES, -_MIDDLES))
    slope = np.hypot(*np.gradient(level)) + 1e-12
    on_a_line = np.clip(1.1 - np.abs(level % 1 - 0.5) / slope, 0, 1)
    # Lines fade where they would crowd.
    _paint(image, np.nan_to_num(0.4 * on_a_line * np.clip(1.3 - 3 * slope, 0, 1)), _INK[theme])
    if region := outline(land, window):
        color, opacity = VEILS[theme]
        inside = allowed(land, np.array(window.at(_MIDDLES, -_MIDDLES)))
        _paint(image, np.where(inside, 0.0, opacity), color)
        for line in np.split(region.edge, np.flatnonzero(np.isnan(region.edge[:, 0]))):
            if len(line) > 2:
                _paint(image, _stroke((line[1:] - land.center) / land.half_width, 1), _INK[theme])
    return image


def _graph(land: Landscape, theme: str) -> Array:
    y = heights(land, land.center[0] + land.half_width * _MIDDLES)
    # The highest fifth leaves the picture, so that steep sides do not flatten the dips.
    y = (y - y.min()) / (np.quantile(y, 0.8) - y.min()) * 1.3 - 0.6
    image = np.full((SIZE, SIZE, 3), rgb(_SKY[theme]), dtype=float)
    _paint(image, -_MIDDLES[:, None] < y, _GROUND[theme])
    _paint(image, _stroke(np.column_stack([_MIDDLES, y]), 2.2), _INK[theme])
    return image


def _model(diagram: Diagram, p: Array, theme: str) -> Array:
    def placed(points: Array) -> Array:
        low, high = np.reshape(diagram.extent, (2, 2)).T
        return np.asarray(np.clip((points - low) / (high - low) * 2 - 1, -9, 9))

    image = np.full((SIZE, SIZE, 3), rgb(_SKY[theme]), dtype=float)
    up, color = diagram.up, BALL_COLORS[theme][0]
    if diagram.kind == "surface":
        image = ground(odds := diagram.odds(p), theme, SIZE)[..., :3].astype(float)
        line, color = diagram.boundary(odds), _INK[theme]
    elif diagram.kind == "curve":
        line = diagram.curve(p)
    else:
        line, up = np.reshape(diagram.extent, (2, 2)).T, diagram.predicted(p)
    radius = 4 if up.size < 100 else 2.5
    for point, y in zip(
        placed(np.column_stack([diagram.across, up])), diagram.shown.y, strict=True
    ):
        ink = CLASS_COLORS[theme][int(y)] if diagram.model.classifies else _INK[theme]
        _paint(image, 0.75 * _stroke(np.array([point, point]), radius), ink)
    _paint(image, _stroke(placed(line), 2.2), color)
    return image


def _stroke(points: Array, radius: float) -> Array:
    """Return each pixel's coverage by a line through the points, `radius` pixels to each side."""
    cover = np.zeros((SIZE, SIZE))
    pixels = (points * (1, -1) + 1) * SIZE / 2 - 0.5
    for a, b in itertools.pairwise(pixels):
        if np.isnan(a + b).any():
            continue
        left, top = np.clip(np.minimum(a, b) - radius - 1, 0, SIZE).astype(int)
        right, bottom = np.clip(np.maximum(a, b) + radius + 2, 0, SIZE).astype(int)
        x, y = np.arange(left, right) - a[0], np.arange(top, bottom)[:, None] - a[1]
        dx, dy = b - a
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0, 1)
        near = cover[top:bottom, left:right]
        np.maximum(near, radius + 0.5 - np.hypot(x - along * dx, y - along * dy), out=near)
    return np.minimum(cover, 1)


def _paint(image: Array, cover: Array | NDArray[np.bool_], color: str) -> None:
    image += cover[..., None] * (rgb(color) - image)
