"""Requests about a landscape: its facts, its controls and its picture."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import TYPE_CHECKING, cast

import numpy as np

from thalweg.analysis.verdicts import the_minimum
from thalweg.basics.arrays import Array, Point
from thalweg.basics.controls import Number, Slider, tidy
from thalweg.basics.inputs import InputError
from thalweg.basics.words import counted, figure, place, terms
from thalweg.engine.criteria import STOPS, Criteria
from thalweg.engine.stepper import is_offered, refusal
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import described
from thalweg.optimizers.traits import traits_of
from thalweg.page.descents import landscape_of
from thalweg.page.measures import shows
from thalweg.page.protocol import Gradual, Timer, request
from thalweg.pictures.contours import contours, labels
from thalweg.pictures.region import GOLD, VEILS, outline
from thalweg.pictures.relief import relief, relief_bands
from thalweg.pictures.slice import Plane, Slice, sampled
from thalweg.pictures.window import Window
from thalweg.problems import Landscape, from_spec
from thalweg.problems.menu import ALL_KINDS

if TYPE_CHECKING:
    from thalweg.page import schema

_DRAFT_PIXELS = 192
_DRAFT_SECONDS = 0.05


@request()
def describe(landscape: schema.LandscapeSpec) -> schema.LandscapeInfo:
    """Tell the page what it needs to frame a landscape and to build the controls for it."""
    land = from_spec(landscape)
    assert land.spec is not None
    kind = ALL_KINDS[land.spec["kind"]]
    return {
        "spec": land.spec,
        "title": land.title,
        "window": {"center": land.center, "halfWidth": land.half_width},
        "names": land.names,
        "axes": land.axes,
        "pictures": _pictures(land),
        "start": land.start,
        "minima": [{"at": at, "lowest": land.known.is_lowest(at)} for at in land.minima],
        "saddles": land.known.saddles,
        "facts": _facts(land) or f"{counted(len(land.names), 'variable')}.",
        "box": kind.box,
        "shape": cast(
            "schema.Controls",
            {name: control.describe(land) for name, control in kind.controls.items()},
        ),
        "methods": {
            name: cast("schema.Controls", described(method, land))
            for name, method in METHODS.items()
        },
        "refusals": {name: why for name, m in METHODS.items() if (why := refusal(m, land))},
        "offered": [name for name, method in METHODS.items() if is_offered(method, land)],
        "racers": _racers(land),
        "noise": cast("schema.SliderControl", _noise_control(land).describe(land)),
        "tolerances": _tolerances(land),
        # Training seeks no minimum, so that rule ends a run only at rest or at the cap.
        "stops": {"distance": "when the ball comes to rest"} if land.trains else {},
        "usualStop": land.usual_stop,
        "steps": {"usual": land.usual_steps, "most": land.most_steps},
        "sign": land.sign,
        "floors": land.known.floors,
        "rows": land.rows,
        "hasMinimum": land.known.has_bottom,
        "isQuadratic": land.bowl is not None,
    }


def _racers(land: Landscape) -> list[str]:
    """Name the methods that a race begins with: the core ones, or else whichever can run.

    No core method finds the zeros of an L1 penalty, so there one of them races those that do.
    """
    able = {
        name: traits_of(m)
        for name, m in METHODS.items()
        if is_offered(m, land) and not refusal(m, land)
    }
    core = [name for name, traits in able.items() if traits.core]
    exact = [name for name, traits in able.items() if traits.takes_l1 and not traits.for_batches]
    return core[:1] + exact if exact and land.sparse.any() else core or list(able)


def _tolerances(land: Landscape) -> dict[str, float]:
    """Return each stopping rule's default tolerance, except any that needs code to be run."""
    found = {}
    for stop in STOPS:
        with suppress(InputError):
            found[stop] = Criteria(stop).tolerance_on(land)
    return found


def _pictures(land: Landscape) -> list[str]:
    """Name the views that the stage offers, the first of which it opens with."""
    beyond_two = ["modes", "slice"] if land.bowl else ["slice"]
    views = {1: ["curve", "strip"], 2: ["map", "surface", "basins"]}.get(
        len(land.names), beyond_two
    )
    if not land.code and land.has_constraint_curve:
        views.insert(1, "along")
    views = [view for view in views if shows(land, view)]
    if not land.predictor:
        return views
    return ["model", *views] if land.predictor.leads else [*views, "model"]


def _noise_control(land: Landscape) -> Number:
    # At the top, noise moves a ball with the usual step size a twelfth of the way to the edge.
    top = float(f"{land.half_width / 12 / land.safe_step:.0e}")
    return Number("noise", "σ", Slider(0, top, 0, step=tidy(top / 100), nudge=tidy(top / 20)))


def _facts(land: Landscape) -> str:
    """Return the line under a landscape's title: its size, or its curvatures at the minimum."""
    if land.trains:
        held_out = land.predictor and land.predictor.held_out
        aside = f", and {held_out.y.size:,} held out" if held_out else ""
        return f"{counted(len(land.names), 'weight')}, {counted(land.rows, 'point')}{aside}."
    if land.is_constrained:  # On a boundary, f's own curvatures say little about a run.
        limits = counted(len(land.constraints.items), "constraint")
        return f"{counted(len(land.names), 'variable')}, {limits}."
    minimum = land.known.nearest_minimum(land.start)
    if land.kink:  # The curvatures say little on a kink, too.
        return f"{counted(len(land.names), 'variable')}, with the kinks of {land.kink}."
    if minimum is None:
        return ""
    with np.errstate(all="ignore"):
        mu, big_l = map(float, land.curvatures(np.array(minimum)).values[[0, -1]])
    if not 0 < mu <= big_l < math.inf:
        return ""
    span = f"{figure(mu)} {'and' if len(minimum) == 2 else 'to'} {figure(big_l)}"
    curvatures = (
        f"curvatures {span}, ratio\u00a0κ\u00a0=\u00a0{figure(big_l / mu)}"
        if len(minimum) > 1
        else f"curvature {figure(big_l)}"
    )
    if land.bowl:
        limit = f"Gradient descent needs η\u00a0<\u00a0{figure(2 / big_l)}."
        return f"C{curvatures[1:]}.\n{limit}"
    which = the_minimum(land, minimum)
    if len(land.minima) > 1:  # The card has no room for a long position.
        noun = terms(land.sign).minimum
        which = f"the {noun} near {place(minimum)}" if len(minimum) <= 2 else f"the nearest {noun}"
    return f"At {which}: {curvatures}."


def contour_lines(land: Landscape, window: Window, resolution: int) -> Array:
    """Return the contours in window coordinates, which run from −1 to 1."""
    return (contours(land, window, resolution) - window.center) / window.half_width


def contour_labels(land: Landscape, window: Window) -> list[schema.ContourLabel]:
    """Return the contours' labels, placed in window coordinates."""
    return [cast("schema.ContourLabel", label._asdict()) for label in labels(land, window)]


def region_outline(land: Landscape, window: Window, theme: str) -> schema.RegionOutline | None:
    """Return the infeasible area and the feasible region's edge, in window coordinates."""
    if not (found := outline(land, window)):
        return None

    def placed(points: Array) -> schema.Singles:
        return ((points - window.center) / window.half_width).astype(np.float32)

    return {
        "ruledOut": placed(found.ruled_out),
        "veil": VEILS[theme],
        "edge": placed(found.edge),
        "borders": placed(found.borders),
        "touching": placed(found.touching),
        "gold": GOLD,
        "names": [{"text": text, "at": placed(np.array(at)).tolist()} for text, *at in found.names],
    }


@request(runs_code=True)
def picture(
    landscape: schema.LandscapeSpec,
    center: Point,
    half_width: float,
    size: int,
    theme: str,
    plane: schema.Plane | None = None,
) -> Gradual[schema.MapPicture]:
    """Render relief and contours, of a slice if a plane is given: drafts, then at full size."""
    land, window = landscape_of(landscape), Window(tuple(center), half_width)
    cut = Slice(land, Plane.read(plane), window) if plane else None
    if not cut and not shows(land, "exact map"):  # A slice is sampled within a budget.
        cut = sampled(land, window)
    land = cut or land

    def draft() -> schema.MapPicture:
        return {
            "pixels": relief(land, window, _DRAFT_PIXELS, theme),
            "contours": contour_lines(land, window, 128).astype(np.float32),
            "region": region_outline(land, window, theme),
        }

    if cut:
        timer = Timer(_DRAFT_SECONDS)
        for is_finer in cut.sampling():
            yield draft() if is_finer and timer.is_due() else None
    yield (last := draft())
    bands = []
    for band in relief_bands(land, window, size, theme):
        bands.append(band)
        yield None
    lines = contour_lines(land, window, 400).astype(np.float32)
    yield None
    values = [] if cut and cut.roughness else contour_labels(land, window)
    return {**last, "pixels": np.concatenate(bands), "contours": lines, "labels": values}
