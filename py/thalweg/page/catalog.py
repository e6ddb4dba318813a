"""What the build writes into the page, so that it has a map and controls before Python is up."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thalweg.basics.arrays import Array
from thalweg.basics.plain import plain
from thalweg.checks.check import Check
from thalweg.data.cells import MOST_BYTES
from thalweg.engine.criteria import STOPS
from thalweg.engine.history import COST_RULE
from thalweg.engine.scheduler import SHAPES, Schedule
from thalweg.functions.kinds import EXAMPLE, function_from_code
from thalweg.optimizers import FAMILIES, METHODS, Momentum, Optimizer
from thalweg.page.requests.landscape import contour_labels, contour_lines, describe
from thalweg.page.requests.methods import NO_SCHEDULE
from thalweg.page.requests.opening import opening_scene, page_checks
from thalweg.pictures.colors import BALL_COLORS
from thalweg.pictures.relief import relief
from thalweg.pictures.thumbnails import thumbnail
from thalweg.pictures.window import Window
from thalweg.problems import KINDS, Landscape, from_spec
from thalweg.scenes import links
from thalweg.scenes.ready import ready_scenes
from thalweg.scenes.scene import MOST_BALLS, Scene

Publish = Callable[[NDArray[np.uint8]], str]
"""Stores a picture, and gives its address."""

_OWN, _ONE, _TWO, _MANY = _GROUPS = (
    "Your own",
    "One variable",
    "Two variables",
    "Many variables and models",
)

_LEADING_CHECKS = "a", "b", "c", "d"
"""The checks shown on a first visit: closed form, Newton's step, derivatives and rate."""
_CONTENTS = {
    "text": "formula",
    "source": "function",
    "A": "matrix",
    "b": "matrix",
    "model": "model",
    "x": "data",
    "y": "data",
    "data": "data",
}
"""The options of a landscape that hold a visitor's own work, and what the page calls each."""


def catalog(publish: Publish) -> dict[str, Any]:
    """Return the data that the build embeds in the page: menus, gallery and opening scene."""
    scene = opening_scene()
    data = scene.to_data()
    lines = contour_lines(scene.landscape, Window.of(scene.landscape), 96).round(4)
    description = {
        "scene": data,
        "opening": {
            "contours": lines,
            "labels": contour_labels(scene.landscape, Window.of(scene.landscape)),
        },
        "landscapes": [
            describe({"kind": kind}) for kind in kinds_in_turn(data["landscape"]["kind"])
        ],
        "exampleFunction": function_from_code(EXAMPLE).spec,
        **gallery(publish),
        "methods": {name: _method(method) for name, method in METHODS.items()},
        "schedules": {
            name: {"title": shape.title, "settings": shape.settings}
            for name, shape in SHAPES.items()
        },
        "noSchedule": asdict(Schedule("constant")),
        "whyNoSchedule": NO_SCHEDULE,
        "costRule": COST_RULE,
        "stops": STOPS,
        "checks": [_check(check) for check in page_checks({})],
        "colors": BALL_COLORS,
        "mostDataBytes": MOST_BYTES,
        "link": {
            "version": links.VERSION,
            "mostCharacters": links.MOST_CHARACTERS,
            "mostSpelledOut": links.MOST_SPELLED_OUT,
            "mostBytes": links.MOST_EXPANDED_BYTES,
        },
        "contents": _CONTENTS,
        "mostBalls": MOST_BALLS,
    }
    return dict(plain(description, lambda array: plain(array.ravel())))


def _method(method: type[Optimizer]) -> dict[str, Any]:
    return {
        "title": method.title,
        "family": FAMILIES[method.__module__],
        "alias": method.alias,
        "tex": method.rule.split(";"),
    }


def _check(check: Check) -> dict[str, Any]:
    return {
        "name": check.name,
        "claim": check.claim,
        "leads": check.name in _LEADING_CHECKS,
        "link": check.scene and check.scene().link(""),
    }


def _group(kind: str) -> str:
    land = from_spec({"kind": kind})
    if land.rows and "model" not in (land.spec or ()):
        return _MANY
    # A typed problem's sample says nothing about what the visitor will type.
    return _OWN if KINDS[kind].box else {1: _ONE, 2: _TWO}.get(len(land.names), _MANY)


def kinds_in_turn(first: str) -> list[str]:
    """List the kinds of landscape in the gallery's order, rotated to begin with `first`."""
    kinds = sorted(KINDS, key=lambda kind: _GROUPS.index(_group(kind)))
    at = kinds.index(first)
    return kinds[at:] + kinds[:at]


def gallery(publish: Publish) -> dict[str, Any]:
    """Describe the groups of landscapes and the ready scenes, with a thumbnail in each theme."""

    def pictures(land: Landscape, paths: list[Array]) -> dict[str, str]:
        return {theme: publish(thumbnail(land, theme, paths)) for theme in BALL_COLORS}

    def tile(kind: str) -> dict[str, Any]:
        land = from_spec({"kind": kind})
        ball = Momentum(land.safe_step, beta=0.9)
        paths = _paths(Scene(land, [ball], max_steps=400)) if len(land.names) > 2 else []
        return {"kind": kind, "title": land.title, "thumbnail": pictures(land, paths)}

    return {
        "groups": [
            {"title": group, "tiles": [tile(kind) for kind in KINDS if _group(kind) == group]}
            for group in _GROUPS
            if group != _OWN
        ],
        "ready": [
            {
                "title": title,
                "link": f"{scene.link('')}&{views}",
                "thumbnail": pictures(scene.landscape, _paths(scene)),
            }
            for title, scene, views in ready_scenes()
        ],
    }


def _paths(scene: Scene) -> list[Array]:
    return [run.path for run in scene.run()]


def poster(theme: str) -> NDArray[np.uint8]:
    """Render the opening scene's relief."""
    land = opening_scene().landscape
    return relief(land, Window.of(land), 900, theme)
