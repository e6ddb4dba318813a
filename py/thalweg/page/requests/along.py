"""The request for the picture of f along a constraint's curve."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from thalweg.basics.arrays import Point
from thalweg.page.protocol import request
from thalweg.pictures.window import Window
from thalweg.problems import from_spec

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def picture(landscape: schema.LandscapeSpec, center: Point, half_width: float) -> schema.Along:
    """Return f against the length along the curve, and its minima and maxima in the window."""
    from thalweg.pictures.along import along

    found = along(from_spec(landscape), Window(tuple(center), half_width))
    return {
        "line": found.line[:, :2].ravel(),
        "places": found.line[:, 2:].ravel(),
        "extent": [0, float(np.nanmax(found.line[:, 0], initial=0)) or 1, *found.limits],
        "extrema": [
            {"at": [each.length, each.value], "isTop": each.kind == "maximum", "words": words}
            for each, words in zip(found.extrema, found.rows(), strict=True)
        ],
        "caption": found.caption,
    }
