"""The scenes of a lesson, read from its `scene` blocks."""

import keyword
import tomllib
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

import thalweg as tw
from building.lessons.source import Source, first_line
from thalweg.scenes import links

VIEWS = (
    *("ball", "alone", "layer", "slice", "zoom", "camera", "heights", "cloud", "step"),
    *("panels", "large", "present", "chart", "count", "stretch", "tuning"),
)
"""The link parameters that choose what to look at."""


class Staged(NamedTuple):
    """A scene, and what to look at while it plays."""

    scene: tw.Scene
    views: str
    line: int

    @property
    def link(self) -> str:
        """The fragment that opens it."""
        return "&".join(filter(None, [links.write(self.scene.to_data()), self.views]))


def read_scenes(source: Source) -> dict[str, Staged]:
    """Every scene by its name."""
    written: dict[str, dict[str, Any]] = {}
    scenes = {}
    for block in source.blocks("scene"):
        with source.at(first_line(block)):
            name = block.info.removeprefix("scene").strip()
            if not name.isidentifier() or keyword.iskeyword(name) or name in scenes:
                raise ValueError("Give the scene a one-word name of its own: ```scene slow")
            written[name] = _data(block.content.strip(), written)
            data = dict(written[name])
            views = _views(data.pop("views", ""))
            scenes[name] = Staged(_scene(data), views, first_line(block))
    return scenes


def _data(text: str, earlier: dict[str, dict[str, Any]]) -> dict[str, Any]:
    if text.startswith(("http:", "https:", "#v=")):
        given = parse_qsl(text.partition("#")[2], keep_blank_values=True)
        # Where the timeline happened to stand is no choice of the author's.
        views = urlencode([(key, value) for key, value in given if key in VIEWS and key != "step"])
        return tw.Scene.from_link(text).to_data() | {"views": views}
    data = tomllib.loads(text)
    if (model := data.pop("like", None)) is None:
        return data
    if model not in earlier:
        raise ValueError(f'No scene above this one is named "{model}".')
    return earlier[model] | data


def _views(text: str) -> str:
    for key, _ in parse_qsl(text, keep_blank_values=True):
        if key not in VIEWS:
            raise ValueError(f'There is no view "{key}". The views are {", ".join(VIEWS)}.')
    return text


def _scene(data: dict[str, Any]) -> tw.Scene:
    """Read a scene in which a ball's settings may be "best": those with the best rate."""

    def resolved(ball: dict[str, Any]) -> dict[str, Any]:
        if ball.get("settings") != "best":
            return ball
        alone = tw.Scene.from_data(data | {"balls": [ball | {"settings": {}}]})
        best = tw.predict(alone.landscape, alone.balls[0].optimizer, alone.start).best
        if best is None:
            raise ValueError(f"Theory knows no best settings for {ball['method']} here.")
        return ball | {"settings": dict(best)}

    return tw.Scene.from_data(data | {"balls": [resolved(ball) for ball in data.get("balls", [])]})
