"""Requests that read and check scenes."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from thalweg.page.protocol import request
from thalweg.page.requests.landscape import describe
from thalweg.scenes import links
from thalweg.scenes.scene import Scene

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def check(scene: schema.Scene) -> schema.CheckedScene:
    """Validate a scene, and return it with its defaults filled in and its landscape described."""
    data = cast("schema.Scene", Scene.from_data(scene).to_data())
    return {"scene": data, "landscapeInfo": describe(data["landscape"])}


@request()
def read_link(link: str) -> schema.CheckedScene:
    """Return the scene in a link."""
    return check(cast("schema.Scene", links.read(link)))
