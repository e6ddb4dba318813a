"""Contour lines, at round values of f."""

import math
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.pictures.levels import roundest
from thalweg.pictures.window import HeightScale, Window
from thalweg.problems import Landscape

_LINES = 20


class Contour(NamedTuple):
    """Where f has one value."""

    value: float
    """Of the visitor's f, and round. NaN if no round one is near."""
    tone: float
    points: Array
    """Rows of (x, y), with a row of NaN after each line."""


def contours(land: Landscape, window: Window, resolution: int = 320) -> Array:
    """Trace the contours as rows of (x, y), with a row of NaN between one line and the next."""
    lines = traced(land, window, HeightScale(land, window), resolution)
    return np.concatenate([line.points for line in lines])


def traced(land: Landscape, window: Window, scale: HeightScale, resolution: int) -> list[Contour]:
    """Trace each contour, from the lowest up."""
    import contourpy

    x, y = _mesh(land, window, resolution)
    # Near a minimum the root of the height is a cone, which interpolates without beading.
    with np.errstate(all="ignore"):
        roots = np.sqrt(np.maximum(land.height(np.array([x, y])) - scale.bottom, 0))
    tracer = contourpy.contour_generator(x, y, roots, line_type="ChunkCombinedNan")
    least = land.lowest + scale.bottom
    found = []
    for low, even, high in _bands(scale).tolist():
        value = roundest(least + low, least + high)
        height = even if math.isnan(value) else value - least
        lines = tracer.lines(math.sqrt(max(height, 0)))[0][0]
        points = np.empty((0, 2)) if lines is None else np.vstack([lines, [np.nan, np.nan]])
        tone = float(scale.toned(np.array(height + scale.bottom)))
        found.append(Contour(land.sign * value + 0.0, tone, points))
    return found


def _bands(scale: HeightScale) -> Array:
    """Give each line's least, ideal and greatest height.

    They are spaced half by log height and half by area, so that pits and slopes both get some.
    """
    tones = np.linspace(0.1, 1, 200)
    area_below = np.searchsorted(scale.samples, tones) / scale.samples.size
    progress = (tones - tones[0]) / (1 - tones[0]) + area_below - area_below[0]
    shares = (np.arange(_LINES)[:, None] + [0.2, 0.5, 0.8]) / _LINES
    return scale.height(np.interp(shares * progress[-1], progress, tones))


def _mesh(land: Landscape, window: Window, resolution: int) -> tuple[Array, Array]:
    span = np.linspace(-1, 1, resolution)
    if land.bowl is None:
        return window.at(span, span)
    # A valley may be far thinner than a cell, so the mesh follows its floor and crowds towards it.
    reach = 1.42 * window.half_width
    u0, w0 = land.bowl.offsets(np.array(window.center))
    fine = reach / 2000
    near, far = np.arcsinh((w0 + reach * np.array([-1, 1])) / fine)
    across = np.linspace(near, far, resolution // 2)
    offsets = np.stack(np.meshgrid(u0 + reach * span, fine * np.sinh(across)), axis=-1)
    x, y = np.moveaxis(offsets @ land.bowl.axes + land.bowl.minimum, -1, 0)
    return x, y
