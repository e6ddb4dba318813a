"""Shaded relief: cividis of log height, lit from the upper left."""

import functools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from thalweg.pictures.colors import CIVIDIS, opaque, ramp
from thalweg.pictures.region import allowed, limits_of
from thalweg.pictures.window import HeightScale, Window
from thalweg.problems import Landscape

_TONES, SHADES = 384, 128
_PIXELS_PER_BAND = 60_000
_STEEPNESS = 0.55
_LEAST_SPREAD = 0.15

# The share of cividis that a theme uses, the color it is washed with, and how strongly. The wash
# lets trails stand out anywhere. Dimmed yellow turns olive, so the dark theme stops short of it.
_WASH = {"light": (0.94, (255, 253, 248), 0.42), "dark": (0.66, (14, 32, 76), 0.38)}
_HATCHING = {"light": (0xFFE8ECEE, 0xFFB4B8BC), "dark": (0xFF2A201C, 0xFF50443E)}


@functools.cache
def palette(theme: str) -> NDArray[np.uint32]:
    """Return the packed RGBA color of each tone and shade, at index tone * SHADES + shade."""
    reach, wash, share = _WASH[theme]
    base = (1 - share) * ramp(CIVIDIS, np.linspace(0, reach, _TONES)) + share * np.array(wash)
    light = np.linspace(-1, 1, SHADES)[None, :, None]
    # Shadows lose less blue than red, as they do under a sky.
    lit = base[:, None] * (1 + light * np.where(light < 0, (0.36, 0.31, 0.19), (0.2, 0.22, 0.27)))
    return opaque(lit).view(np.uint32).ravel()


def _tones_in_region(land: Landscape, window: Window, scale: HeightScale) -> tuple[float, float]:
    """Return the range of tones on the feasible set, which the colors are stretched over."""
    if not limits_of(land):
        return 0.0, 1.0
    points = window.grid(97)
    tones = scale.tone(*points)[allowed(land, points)]
    if not (tones := tones[np.isfinite(tones)]).size:
        return 0.0, 1.0
    low = min(float(tones.min()), 1 - _LEAST_SPREAD)
    return low, float(np.clip(tones.max(), low + _LEAST_SPREAD, 1))


def relief_bands(
    land: Landscape, window: Window, size: int, theme: str
) -> Iterator[NDArray[np.uint8]]:
    """Render the picture from the top down, in bands of shape (rows, size, RGBA)."""
    scale = HeightScale(land, window)
    low, high = _tones_in_region(land, window, scale)
    # One extra pixel on every side, for the slopes.
    span = (np.arange(-1, size + 1) + 0.5) / size * 2 - 1
    rows = max(1, _PIXELS_PER_BAND // size)
    for top in range(0, size, rows):
        tone = scale.tone(*window.at(span, -span[top : top + rows + 2])).astype(np.float32)
        inner = tone[1:-1, 1:-1]
        with np.errstate(all="ignore"):
            east = (tone[1:-1, 2:] - tone[1:-1, :-2]) * (_STEEPNESS * size / 4)
            south = (tone[2:, 1:-1] - tone[:-2, 1:-1]) * (_STEEPNESS * size / 4)
            # Ground that rises to the lower right faces the light.
            light = (east + south) / np.sqrt(2 * (1 + east * east + south * south))
            shade = ((np.nan_to_num(light) + 1) * (SHADES / 2)).astype(np.int32)
            level = (np.fmin((inner - low) / (high - low), 1).clip(0) * (_TONES - 1)).astype(
                np.int32
            )
        pixels = palette(theme).take(level * SHADES + np.minimum(shade, SHADES - 1))

        row, column = np.nonzero(np.isnan(inner))
        stripe = (row + top + column) * 64 // size % 2 * ((row + top + column) * 128 // size % 2)
        pixels[row, column] = np.array(_HATCHING[theme], dtype=np.uint32)[stripe]
        yield pixels.view(np.uint8).reshape(-1, size, 4)


def relief(land: Landscape, window: Window, size: int, theme: str = "light") -> NDArray[np.uint8]:
    """Render the whole picture, of shape (size, size, RGBA). Undefined ground is hatched."""
    return np.concatenate(list(relief_bands(land, window, size, theme)))
