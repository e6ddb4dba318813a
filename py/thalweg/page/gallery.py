"""The gallery of problems: its groups, their order and their pictures. Used by the build only."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thalweg.basics.arrays import Array
from thalweg.optimizers import Momentum
from thalweg.pictures.colors import BALL_COLORS
from thalweg.pictures.thumbnails import thumbnail
from thalweg.problems import KINDS, Landscape, from_spec
from thalweg.scenes.ready import ready_scenes
from thalweg.scenes.scene import Scene

Publish = Callable[[NDArray[np.uint8]], str]
"""Stores a picture, and gives its address."""

_OWN, _ONE, _TWO, _MANY = _GROUPS = (
    "Your own",
    "One variable",
    "Two variables",
    "Many variables and models",
)


def _group(kind: str) -> str:
    land = from_spec({"kind": kind})
    if land.rows and "model" not in (land.spec or ()):
        return _MANY
    # A typed problem's sample says nothing about what the visitor will type.
    return _OWN if KINDS[kind].box else {1: _ONE, 2: _TWO}.get(len(land.names), _MANY)


def kinds_in_turn(first: str) -> list[str]:
    """List the kinds in the gallery's order, beginning at one of them and going round."""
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
