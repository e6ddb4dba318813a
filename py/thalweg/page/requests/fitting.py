"""Requests about a fit: how its model was understood, its loss, and its result."""

from __future__ import annotations

import functools
import json
import math
from typing import TYPE_CHECKING

import numpy as np

from thalweg.basics.words import counted, figure
from thalweg.fitting.losses import LOSSES, Hinge, Huber, Log
from thalweg.optimizers import LevenbergMarquardt, ProximalGradient
from thalweg.page.protocol import Gradual, request

if TYPE_CHECKING:
    from thalweg.fitting.fit import Fit
    from thalweg.fitting.results import Best
    from thalweg.page import schema


@functools.lru_cache(maxsize=2)
def _solved(landscape: str) -> tuple[Fit, Best | None]:
    from thalweg.fitting.choices import fit_of  # Most visits fit no model.
    from thalweg.fitting.results import Best

    land = fit_of(json.loads(landscape))
    with np.errstate(all="ignore"):
        return land, Best.of(land)


@request()
def details(landscape: schema.LandscapeSpec) -> Gradual[schema.FitDetails]:
    """Describe a fit's columns, loss and best parameters. A draft omits the condition numbers."""
    from thalweg.fitting import results, summary

    land, best = _solved(json.dumps(landscape))
    unsuited: tuple[type, ...] = () if land.model.logit else (Log,)
    unsuited = (Log, Hinge) if land.sigma or not land.classes else unsuited
    needs_prox = land.l1 is not None or (land.region and not land.region.is_box)
    reply: schema.FitDetails = {
        "columns": [
            _column(land, name) for name in dict.fromkeys([*land.model.targets, *land.table.labels])
        ],
        "parameters": land.names,
        "rows": _rows(land),
        "losses": [
            {"value": name, "label": loss.title}
            for name, loss in LOSSES.items()
            if not isinstance(loss, unsuited)
        ],
        "loss": results.written_out(land.objective),
        "legend": _legend(land),
        "best": [[best.value(i), best.error(i)] for i in range(len(land.names))] if best else None,
        "rounded": [best.with_error(i) for i in range(len(land.names))] if best else None,
        "equation": results.equation(land, best) if best else land.typeset() or [],
        "copied": results.as_table(land, best) if best else "",
        "scores": [
            [name, value if best else ""]
            for name, value in results.scores(land, land.solution.end).items()
        ],
        "isLocal": not land.objective.output.is_linear,
        "remarks": summary.remarks(land),
        "solver": (ProximalGradient if needs_prox else LevenbergMarquardt).__name__,
    }
    yield reply
    return reply | {"conditioning": _conditioning(land, landscape.get("scaling", "raw"))}


def _column(land: Fit, name: str) -> schema.FitColumn:
    label = land.table.labels[name]
    header = "" if label.name == name else f"“{label.name}”"
    return {"name": name, "about": ", ".join(filter(None, [header, label.measure]))}


def _rows(land: Fit) -> str:
    aside, missing = land.table.held_out.size, land.table.missing
    parts = [f"{counted(land.rows, 'row')} fitted"]
    parts += [f"{aside:,} held out"] * (aside > 0)
    parts += [f"{missing:,} left out for a missing value"] * (missing > 0)
    return f"{', '.join(parts)}."


def _legend(land: Fit) -> str:
    from thalweg.fitting import summary

    objective = land.objective
    loss = objective.loss
    is_argument = isinstance(loss, Hinge) and land.model.logit
    right = "the sigmoid’s argument" if is_argument else "its right"
    said = f"N\u00a0=\u00a0{land.rows:,}; y is the model’s left side, and ŷ {right}."
    counts_as = -1 if isinstance(loss, Hinge) else 0
    if loss.classifies and land.classes != (counts_as, 1):
        low, high = land.predictor.classes
        said += f" The label {low} counts as {figure(counts_as)}"
        said += "." if high == "1" else f", and {high} as 1."
    if isinstance(loss, Huber):
        said += " h(r) is r²/2 up to |r|\u00a0=\u00a0δ, and δ(|r|\u00a0−\u00a0δ/2) beyond."
    if land.sigma:
        said += " σ is the error bar of y."
    if penalty := summary.penalty(land):
        said += f" The loss includes {penalty}."
    return said


def _conditioning(land: Fit, scaling: str) -> str:
    """Compare κ at the best fit, with raw and with scaled features."""
    how = "standardized" if scaling == "raw" else scaling
    raw, scaled = (land.kappas.get(name, math.nan) for name in ("raw", how))
    if len(land.names) < 2 or not math.isfinite(raw + scaled):
        return ""
    return f"κ\u00a0=\u00a0{figure(raw)} raw, {figure(scaled)} {how}"


@request()
def standing(
    landscape: schema.LandscapeSpec, position: list[float | None], step: int, ball: int
) -> schema.FitStanding:
    """Return a ball's parameters in the data's own units, and its loss."""
    from thalweg.fitting.results import ball_cells, scores

    land, best = _solved(json.dumps(landscape))
    p = np.array(position, dtype=float)
    with np.errstate(all="ignore"):
        cells = ball_cells(land.objective.parameters(p), best)
    return {"ball": ball, "step": step, "cells": cells, "scores": list(scores(land, p).values())}
