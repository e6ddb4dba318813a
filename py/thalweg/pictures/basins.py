"""Which minimum a method reaches from each start, as a picture."""

import colorsys

import numpy as np
from numpy.typing import NDArray

from thalweg.basics.arrays import Counts, norm
from thalweg.engine.ensemble import Ensemble
from thalweg.engine.stopping import Status
from thalweg.pictures.colors import opaque, rgb
from thalweg.pictures.tuning import UNFINISHED
from thalweg.problems import Landscape

UNSETTLED, RESTING, LOST = -3, -2, -1
"""Outcomes other than a listed minimum. As negative indices they pick the last three colors."""

_LIGHTNESS = {"light": (0.88, 0.56), "dark": (0.42, 0.16)}


def destinations(land: Landscape, ensemble: Ensemble, *, can_arrive: bool) -> Counts:
    """Return the index of the minimum that each ball reached, or UNSETTLED, RESTING or LOST.

    Where no ball can arrive, as under noise, ending close to a minimum counts.
    """
    status = ensemble.stopping.status
    nearest, least = np.zeros(status.size, dtype=int), np.full(status.size, np.inf)
    with np.errstate(all="ignore"):
        for number, minimum in enumerate(ensemble.stopping.minima.isolated):
            distance = norm(ensemble.end - np.array(minimum)[:, None])
            nearest[distance < least] = number
            least = np.fmin(least, distance)
    close = least < 0.1 * land.half_width
    reached = close & (status == Status.ARRIVED) if can_arrive else close
    other = np.where(status == Status.STOPPED, UNSETTLED, RESTING)
    return np.where(ensemble.stopping.lost, LOST, np.where(reached, nearest, other))


def basin_pixels(destination: Counts, steps: Counts, minima: int, theme: str) -> NDArray[np.uint8]:
    """Color each ball by the minimum that it reached, darker for more steps, as RGBA."""
    # Hues a golden angle apart keep neighbors distinct however many there are.
    hues = [(0.56 + 0.381966 * number) % 1 for number in range(minima)]
    quick, slow = (
        np.array(
            [np.multiply(colorsys.hls_to_rgb(hue, lightness, 0.4), 255) for hue in hues]
            + [rgb(colors[theme]) for colors in UNFINISHED.values()]
        )
        for lightness in _LIGHTNESS[theme]
    )
    low, high = step_range(destination, steps)
    tone = (np.log(np.clip(steps, low, high) / low) / np.log((high + 1) / low))[:, None]
    return opaque((1 - tone) * quick[destination] + tone * slow[destination])


def step_range(destination: Counts, steps: Counts) -> tuple[int, int]:
    """Return the step counts of the lightest and darkest shades, ignoring outliers."""
    counts = np.sort(steps[destination >= 0]).clip(1)
    if not counts.size:
        return 1, 1
    return int(counts[counts.size // 200]), int(counts[-1 - counts.size // 200])
