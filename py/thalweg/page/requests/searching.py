"""The request for the picture of one step's line search."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from thalweg.analysis.search_profile import profile_of
from thalweg.basics.words import figure
from thalweg.page.descents import run_of
from thalweg.page.protocol import Gradual, request
from thalweg.pictures.budget import affordable

if TYPE_CHECKING:
    from thalweg.page import schema

_SECONDS, _GRADIENTS = 3, 800
"""The time allowed on a visitor's function, and about how many gradients the picture needs."""


@request(runs_code=True)
def profile(scene: schema.Scene, step: int) -> Gradual[schema.SearchProfile]:
    """Describe the search that follows `step` steps or, at the run's end, the last one."""
    run = yield from run_of(scene)
    if not run.steps:
        return {"sentence": "This ball takes no step, and so does not search.", "plot": None}
    k = min(step, run.steps - 1)
    with np.errstate(all="ignore"):
        found = profile_of(run, k)
        if found is None or not np.isfinite(found.slope):
            return {"sentence": f"Step {k:,} → {k + 1:,} has no line search to show.", "plot": None}
        affordable(run.land, _SECONDS, _GRADIENTS, 1, "Drawing a line search")
        taken = np.flatnonzero(found.trials == found.alpha)
        minus = "−" * (run.land.sign < 0)
        return {
            "sentence": f"Step {k:,} → {k + 1:,}. {found.sentence} {found.curvature_test}".rstrip()
            + " Its slopes were noisy." * bool(run.noise),
            "plot": {
                "label": f"φ(α) = {minus}f(p + αd)",
                "start": f"φ(0) = {figure(float(run.loss[k]), 4)}",
                "reach": found.alphas[-1],
                "curve": found.rise(found.alphas),
                "limits": found.limits,
                "slope": found.slope,
                "demanded": None if found.c1 is None else found.c1 * found.slope,
                "steepest": None if found.c2 is None else abs(found.c2 * found.slope),
                "acceptable": found.acceptable.ravel(),
                "trials": found.trials,
                "rises": found.rise(found.trials),
                "slopes": found.slopes(found.trials),
                "taken": int(taken[-1]) if taken.size else None,
            },
        }
