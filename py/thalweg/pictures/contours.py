"""Contour lines at round values of f, and where their labels go."""

import math
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.pictures.levels import in_full, roundest
from thalweg.pictures.window import HeightScale, Window
from thalweg.problems import Landscape

_LINES = 20

# Lengths are in half-widths of the window, and allow for a phone's map of 300 pixels.
_HALF_LETTER = 0.022
_APART = 0.22
_LEAST_GAP, _AMPLE_GAP = 0.025, 0.08
_MOST_MISFIT = 0.015
_FREE = np.array([[-0.76, -0.8], [0.94, 0.78]])
"""Two corners of the rectangle that the tick labels and the caption leave free."""

_MOST_LABELS = 10
_PLACES_TRIED = 150
_RESOLUTION = 128


class Contour(NamedTuple):
    """One level set of f."""

    value: float
    """A round value of the visitor's f, or NaN if there is none near this level."""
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
    # Near a minimum √height is a cone. Interpolating that keeps thin contours in one piece.
    with np.errstate(all="ignore"):
        roots = np.sqrt(np.maximum(scale.measure(np.array([x, y])) - scale.bottom, 0))
    tracer = contourpy.contour_generator(x, y, roots, line_type="ChunkCombinedNan")
    least = land.datum + scale.bottom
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
    """Return the least, ideal and greatest height for each contour, one a row.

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


class Label(NamedTuple):
    """A contour's label, at coordinates that run from −1 to 1 across the window."""

    text: str
    right: float
    up: float
    angle: float
    """The contour's direction there, in radians anticlockwise, from −π/2 to π/2."""


def labels(land: Landscape, window: Window) -> list[Label]:
    """Place labels where contours are straight, away from each other and from marked points."""
    scale = HeightScale(land, window)
    lines = traced(land, window, scale, _RESOLUTION)
    spacings = np.gradient([line.tone for line in lines])
    marks = np.reshape([land.start, *land.minima, *land.known.saddles], (-1, 2))
    taken = (marks - window.center) / window.half_width
    # The start and the lowest minima need room for a ball and a name, and the rest very little.
    is_major = [True, *map(land.known.is_lowest, land.minima), *(False for _ in land.known.saddles)]
    reaches = np.where(is_major, 0, 0.05 - _APART)
    found: list[Label] = []
    # Every other line comes first, so that a few labels span all the heights.
    for index in [*range(0, len(lines), 2), *range(1, len(lines), 2)]:
        line = lines[index]
        if np.isnan(line.value) or len(found) == _MOST_LABELS:
            continue
        text = in_full(line.value)
        reach = _HALF_LETTER * len(text)
        places = (line.points - window.center) / window.half_width
        places = places[np.all((_FREE[0] + reach < places) & (places < _FREE[1] - reach), axis=1)]
        places = places[:: 1 + len(places) // _PLACES_TRIED]
        with np.errstate(all="ignore"):
            slopes, angles, misfits = _label_geometry(scale, window, places, line.tone, reach)
            gaps = spacings[index] / slopes
        distances = np.hypot(*(places[:, None] - taken).T).T - reaches - reach
        room = distances.min(axis=1, initial=np.inf)
        fits = (gaps > _LEAST_GAP) & (misfits < _MOST_MISFIT) & (room > _APART)
        if not fits.any():
            continue
        merit = np.minimum(gaps / _AMPLE_GAP, 1) + np.minimum(room, 0.45) - 0.2 * abs(angles)
        best = np.argmax(np.where(fits, merit, -np.inf))
        found.append(Label(text, *(round(float(n), 4) for n in (*places[best], angles[best]))))
        taken, reaches = np.vstack([taken, places[best]]), np.append(reaches, reach)
    return found


def _label_geometry(
    scale: HeightScale, window: Window, places: Array, level: float, reach: float
) -> tuple[Array, Array, Array]:
    """Return, at each place, the tone's slope, the contour's angle and a label's misfit.

    The misfit is how far a straight label of half-length `reach` departs from the contour.
    """

    def tone(offsets: Array) -> Array:
        x, y = np.moveaxis(window.center + window.half_width * (places + offsets), -1, 0)
        return scale.tone(x, y)

    step = 1e-3
    east, north, west, south = tone(step * np.array([[[1, 0]], [[0, 1]], [[-1, 0]], [[0, -1]]]))
    slopes = np.hypot(east - west, north - south) / (2 * step)
    angles = np.arctan((west - east) / (north - south))
    along = reach * np.column_stack([np.cos(angles), np.sin(angles)])
    misfits = abs(tone(np.array([-along, 0 * along, along])) - level).max(axis=0) / slopes
    # On the floor of a narrow valley, a label would lie across both sides of its contour.
    across = _HALF_LETTER * np.column_stack([-np.sin(angles), np.cos(angles)])
    one, other = tone(np.array([-across, across])) - level
    near, far = tone(np.array([-across, across]) / 4) - level
    return slopes, angles, np.where((one * other < 0) & (near * far < 0), misfits, np.inf)
