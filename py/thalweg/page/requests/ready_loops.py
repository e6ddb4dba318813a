"""The ready loops, as text to edit, with defaults that suit the landscape."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg import loops
from thalweg.basics.controls import two_digits
from thalweg.optimizers.source import source_of
from thalweg.page.protocol import request
from thalweg.problems import Landscape, from_spec

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def offered(landscape: schema.LandscapeSpec) -> schema.ReadyLoops:
    """List the ready loops. One that does not suit the landscape has no code, only a title."""
    land = from_spec(landscape)
    lr = two_digits(land.safe_step / 2)
    # An unknown least value is taken for 0, as is usual for a network's loss.
    least = land.lowest if 1e-100 < abs(land.lowest) < math.inf else 0.0
    clip, rho = two_digits(0.05 * land.half_width / lr), two_digits(0.02 * land.half_width)
    return {
        "loops": [
            _with_defaults("Polyak’s step", loops.polyak_step, f_star=least),
            _with_defaults("Clipping", loops.clipping, lr=lr, clip=clip),
            _with_defaults("Averaging of iterates", loops.averaging, lr=lr),
            _with_defaults("SAM", loops.sam, lr=lr, rho=rho),
            _with_defaults("Schedule-free SGD", loops.schedule_free, lr=lr),
            _with_defaults("Mirror descent", loops.mirror_descent, lr=two_digits(2 * lr))
            if _is_simplex(land)
            else {"title": "Mirror descent (needs the simplex)", "code": None},
        ]
    }


def _with_defaults(title: str, loop: Callable[..., Any], **defaults: float) -> schema.ReadyLoop:
    code = source_of(loop)
    for name, value in defaults.items():
        code = re.sub(rf"\b{name}=[\d.]+", f"{name}={float(value)!r}", code, count=1)
    return {"title": title, "code": code}


def _is_simplex(land: Landscape) -> bool:
    """Tell whether the weights are held to be at least 0 with a sum of 1, and to nothing else."""
    if land.region is None or np.any(land.region.lower):
        return False
    corners = np.eye(len(land.names))
    on_the_plane = np.allclose(
        land.projected(np.column_stack([0 * corners[0], corners[0] + 1])).sum(axis=0), 1
    )
    return on_the_plane and np.allclose(land.projected(2 * corners), corners)
