"""Requests that draw a fitted model among its data, at given positions. No ball is run."""

from __future__ import annotations

import functools
import math
from collections.abc import Generator
from typing import TYPE_CHECKING

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.words import figure
from thalweg.page.protocol import Gradual, request
from thalweg.problems import Landscape, from_spec
from thalweg.problems.predictor import percent

if TYPE_CHECKING:
    from thalweg.page import schema
    from thalweg.pictures.model import Diagram

_WORK_PER_FRAME = 1.5e6
_WORK_AT_REST = 2e7


@functools.lru_cache(maxsize=1)
def _diagram(land: Landscape) -> Diagram:
    from thalweg.pictures.model import Diagram

    return Diagram(land)


@request()
def picture(
    landscape: schema.LandscapeSpec,
    numbers: list[int],
    positions: list[list[float]],
    theme: str,
    still: bool,
    scored: list[float] | None = None,
    waiting: bool = False,
) -> Gradual[schema.ModelPicture]:
    """Draw the data with the model at each ball's position. The last is the selected ball.

    A `still` picture is finer, and is scored even where that takes a while. While a ball is
    animated between two iterates, `scored` is the earlier one. While the balls are `waiting` at
    their starts, the best fit is drawn in front of them, as number 0.
    """
    from thalweg.pictures.model import ground

    land, points = from_spec(landscape), np.array(positions, dtype=float)
    diagram = _diagram(land)
    p_scored = points[-1] if scored is None else np.array(scored, dtype=float)
    known = _best_fit(land)
    if best_leads := waiting and known is not None:
        numbers, points = [*numbers, 0], np.vstack([points, known])
    model, pixels = diagram.model, None
    balls: list[schema.ModelBall] = []
    for number, p in zip(numbers, points, strict=True):
        if diagram.kind == "surface":
            work = _WORK_AT_REST if still else _WORK_PER_FRAME
            odds = diagram.odds(p, work if number == numbers[-1] else work / (len(points) - 1))
            balls.append({"number": number, "line": diagram.boundary(odds)})
            pixels = ground(odds, theme) if number == numbers[-1] else None
        else:
            line = diagram.curve(p) if diagram.kind == "curve" else None
            balls.append({"number": number, "line": line, "predicted": diagram.predicted(p)})
        yield None
    is_dashed = diagram.kind == "curve" and not best_leads
    best = diagram.curve(known) if is_dashed and known is not None else None
    with np.errstate(all="ignore"):
        equation = model.equation(points[-1]) if model.equation else ""
    reply: schema.ModelPicture = {
        "kind": diagram.kind,
        "axes": diagram.axes,
        "extent": diagram.extent,
        "across": diagram.across,
        "up": diagram.up,
        "bars": diagram.bars,
        "heldOut": diagram.is_held_out.astype(np.uint8),
        "classes": _classes(diagram, theme, points[-1]) if model.classifies else None,
        "balls": balls,
        "pixels": pixels,
        "best": best,
        "equation": equation,
        "caption": _caption(diagram, balls[-1]["line"], best is not None, best_leads),
        "scores": [],
    }
    if diagram.count * (len(land.names) + 10) > _WORK_PER_FRAME:
        if not still:
            return reply
        yield reply
    return reply | {"scores": (yield from _scores(land, diagram, p_scored, best_leads))}


@request()
def residuals(landscape: schema.LandscapeSpec) -> schema.Residuals:
    """Return the best fit's residuals, against the only feature or else the prediction."""
    land = from_spec(landscape)
    diagram, known = _diagram(land), _best_fit(land)
    if known is None or diagram.model.classifies:
        return {"plot": None}
    predicted, is_curve = diagram.predicted(known), diagram.kind == "curve"
    left = diagram.up - predicted
    reach = float(np.nanmax(np.abs(left) + (0 if diagram.bars is None else diagram.bars)))
    if not reach > 1e-12 * np.abs(diagram.up).max():
        return {"plot": None}  # Only rounding is left.
    plot: schema.Scatter = {
        "axes": (diagram.axes[0 if is_curve else 1], "residual"),
        "extent": (*diagram.extent[:2], -1.2 * reach, 1.2 * reach),
        "across": diagram.across if is_curve else predicted,
        "up": left,
        "bars": diagram.bars,
        "heldOut": diagram.is_held_out.astype(np.uint8),
        "caption": f"Residuals: observed minus predicted. {diagram.thinning}".strip(),
    }
    return {"plot": plot}


def _best_fit(land: Landscape) -> Array | None:
    """Return the position of the best fit, if it is known."""
    known = (*land.minima, *land.known.floors)
    return np.array(known[0]) if known else None


def _classes(diagram: Diagram, theme: str, p: Array) -> schema.Classes:
    from thalweg.pictures.model import CLASS_COLORS, CLASS_MARKERS

    names = diagram.model.classes
    return {
        "names": names,
        "colors": CLASS_COLORS[theme][: len(names)],
        "markers": CLASS_MARKERS[: len(names)],
        "axis": diagram.class_axis,
        "wrong": diagram.wrong(p).astype(np.uint8),
        "of": diagram.shown.y.astype(np.uint8),
    }


def _scores(
    land: Landscape, diagram: Diagram, p: Array, best_leads: bool
) -> Generator[None, None, list[str]]:
    """Format the loss, and any accuracy, on the training rows and on the held-out rows."""
    model, scores = diagram.model, []
    has_penalty = (land.spec or {}).get("ridge") or land.l1 is not None
    for name, rows, loss_at in [
        ("Loss with penalty" if has_penalty else "Loss", model.training, land.f),
        ("Held out", model.held_out, model.held_out_loss),
    ]:
        with np.errstate(all="ignore"):
            loss = float(loss_at(p)) if loss_at else math.nan
        if rows and math.isfinite(loss):
            right = (yield from diagram.right(p, rows)) if model.classifies else None
            share = "" if right is None else f", {percent(right, rows.y.size)} right"
            scores.append(f"{name} {figure(loss)}{share}")
    if scores and (known := _best_fit(land)) is not None and (model.classifies or best_leads):
        scores[0] = f"Ball: {scores[0].lower()}"
        if model.classifies:
            right = yield from diagram.right(known, model.training)
            scores.append(f"Best fit: {percent(right, model.training.y.size)} right")
    return scores


def _caption(diagram: Diagram, line: Array | None, has_best: bool, best_leads: bool) -> str:
    model = diagram.model
    zero, one, *more = model.classes
    what = {
        ("curve", False): "Thin lines are the residuals.",
        ("curve", True): f"The curve is the chance that {model.target.name} is {one}.",
        ("surface", True): f"Squares mark {zero}, discs mark {one}. The line is the boundary.",
        ("parity", False): "On the dashed line a prediction is exact.",
        ("parity", True): f"Above the dashed line the model says {one}.",
    }[diagram.kind, model.classifies]
    if model.has_margin and diagram.kind == "curve":
        what = f"The curve ramps across the margin. Above its middle the model says {one}."
    if more:
        what = diagram.plane or "Each region is where the model says one class."
    if diagram.kind == "curve" and line is not None:
        (bottom, top), heights = diagram.extent[2:], line[:, 1]
        if np.all(heights < bottom) or np.all(heights > top):
            what = f"The ball’s curve is {'below' if heights[0] < bottom else 'above'} the picture."
    if diagram.bars is not None:
        what += " Capped lines are the error bars."
    best = "The best fit is dashed." if has_best else ""
    if best_leads:
        best = "The best fit is in front until a ball runs."
    held_out = "Hollow points are held out." if model.held_out else ""
    return " ".join(filter(None, [what, best, held_out, diagram.thinning]))
