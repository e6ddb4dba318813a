"""Requests that take a scene out of the page, or bring one in. None of them runs a ball's code."""

from __future__ import annotations

import base64
from typing import TYPE_CHECKING, cast

from thalweg.analysis import captions as words
from thalweg.basics.inputs import one_of
from thalweg.page.protocol import request
from thalweg.problems.menu import stored_apart
from thalweg.scenes import files, links
from thalweg.scenes.scene import Scene

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def captions(scene: schema.Scene) -> schema.Captions:
    """Return the title and legend of a figure."""
    setup = Scene.from_data(scene)
    shared_start = setup.start if any(ball.start is None for ball in setup.balls) else None
    return {
        "title": words.title(setup.landscape),
        "equation": setup.landscape.typeset(),
        "conditions": words.conditions(setup.landscape, shared_start, setup.noise, setup.criteria),
        "balls": [
            words.ball_line(b.optimizer, b.start, b.changes, b.schedule, setup.noise_for(b))
            for b in setup.balls
        ],
    }


@request()
def script(scene: schema.Scene, library: str) -> schema.Text:
    """Write the scene as Python, for "thalweg" or for "torch"."""
    # Few visits ask for a script, and every visit imports this module.
    from thalweg.export import pytorch
    from thalweg.export import script as plain

    writers = {"thalweg": plain.script, "torch": pytorch.script}
    return {"text": writers[one_of("The library", library, writers)](Scene.from_data(scene))}


@request()
def scene_file(scene: schema.Scene, views: str) -> schema.Text:
    """Write the scene, all its points and its views as a file."""
    return {"text": files.write(Scene.from_data(scene).to_data(), views)}


@request()
def open_scene_file(content: str) -> schema.OpenedFile:
    """Turn a file into a link's fragment, and a data set if its points are too many for that."""
    given, views = files.read(base64.b64decode(content))
    data = Scene.from_data(given).to_data()
    data["landscape"], dataset = stored_apart(data["landscape"])
    fragment = "&".join(filter(None, [links.write(data), views]))
    return {"fragment": fragment, "dataset": cast("schema.Dataset | None", dataset)}
