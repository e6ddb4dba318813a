"""The request for the picture of one variable."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from thalweg.basics.arrays import Point
from thalweg.page.protocol import request
from thalweg.pictures.curve import graph, heights
from thalweg.pictures.region import VEILS, stretch
from thalweg.pictures.relief import SHADES, palette
from thalweg.problems import from_spec

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def picture(
    landscape: schema.LandscapeSpec, center: Point, half_width: float, theme: str
) -> schema.CurvePicture:
    """Give the graph of f, its minima, and the map's colors from low ground to high."""
    land = from_spec(landscape)
    levels = heights(land, np.array([at for (at,) in land.minima]))
    unshaded = palette(theme).view(np.uint8).reshape(-1, SHADES, 4)[::48, SHADES // 2, :3]
    left, right = center[0] - half_width, center[0] + half_width
    ends = stretch(land, left, right)
    line = graph(land, left, right)
    return {
        "x": line.x,
        "y": line.y,
        "bottom": line.bottom,
        "top": line.top,
        "undefined": line.undefined,
        "allowed": {"ends": ends, "veil": VEILS[theme]} if ends else None,
        "minima": [
            {"at": [*at, level], "lowest": land.known.is_lowest(at)}
            for at, level in zip(land.minima, levels, strict=True)
        ],
        "colors": [f"#{color.tobytes().hex()}" for color in unshaded],
    }
