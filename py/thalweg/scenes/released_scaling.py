"""Migrates a scaled fit: finds which of several equally good fits defined its coordinates."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from thalweg.basics.controls import two_digits
from thalweg.fitting.best_fit import refined
from thalweg.fitting.choices import fit_of
from thalweg.fitting.scaling import bases
from thalweg.fitting.search import mirror_images


@np.errstate(all="ignore")
def mirror_image(landscape: Mapping[str, Any], start: Any) -> dict[str, Any]:
    """Return {"near": the fit that defined the scaling}, or {} if the start does not show it.

    The release proposed starts with two significant digits, and only the right scaling maps the
    stored start back to such numbers.
    """
    fit = fit_of({**landscape, "scaling": "raw", "ridge": 0})
    raw, position = fit.objective, np.array(fit.position("start", start))
    is_linear = fit.model.output(before_sigmoid=bool(fit.model.logit)).is_linear
    if is_linear or landscape["scaling"] not in ("centered", "standardized"):
        return {}
    some = raw.thinned(2000)
    for image in [np.ones(len(position)), *mirror_images(raw, fit.solution.end).T]:
        near = refined(some, image, 60)[0]
        parameters = bases(raw, near)[landscape["scaling"]] @ position
        if np.isfinite(parameters).all() and np.allclose(
            parameters, list(map(two_digits, parameters)), rtol=1e-4, atol=0
        ):
            return {"near": near.tolist()}
    return {}
