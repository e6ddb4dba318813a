"""The requests that a visit makes. The build traces them to learn what they import."""

import json
from importlib import import_module
from typing import Any

from thalweg.optimizers import METHODS
from thalweg.page import requests
from thalweg.page.entry import begin
from thalweg.page.requests.opening import recording, reproduction
from thalweg.problems import KINDS
from thalweg.scenes import links

_ON_DEMAND = {"formula", "quadratic", "fit", "network"}
"""The kinds of landscape whose modules are downloaded only when they are first used."""


def first_visit() -> None:
    """Make the requests of the opening game, which must need no further download."""
    import_module(f"{requests.__name__}.checks")
    reproduction(recording()).measure()
    landscape = {"kind": "valley"}
    _ask("landscape.describe", landscape=landscape)
    _ask(
        "landscape.picture", landscape=landscape, center=[0, 0], half_width=2, size=16, theme="dark"
    )
    for lr, beta in (0.019, 0), (0.02, 0), (0.021, 0), (0.019, 0.8), (1e-6, 0):
        ball = {"method": "Momentum", "settings": {"lr": lr, "beta": beta}}
        scene = {"landscape": landscape, "balls": [ball], "max_steps": 400}
        for name in "rolling.roll", "rolling.limit", "scenes.check", "theory.compare":
            _ask(name, scene=scene)
    _ask("methods.caveats", scene=scene)
    _ask("scenes.read_link", link=links.write(scene))


def explore() -> None:
    """Make the requests of every panel on the built-in landscapes."""
    import pkgutil

    for module in pkgutil.iter_modules(requests.__path__):
        import_module(f"{requests.__name__}.{module.name}")
    _ask("code.source", method="Adam")
    _ask("ready_loops.offered", landscape={"kind": "valley"})
    brief = {"landscape": {"kind": "valley"}, "balls": [{"method": "Momentum"}], "max_steps": 9}
    _ask("tuning.tuning_map", scene=brief, names=["lr", "beta"], theme="dark")
    _ask("tuning.tune", scene=brief)
    _ask("ensembles.basins", scene=brief, center=[0, 0], half_width=2, theme="dark")
    bowl = brief | {"landscape": {"kind": "bowl", "n": 3}}
    _ask("slice.directions", scene=bowl)
    _ask("slice.plane", landscape=bowl["landscape"], start=[1, 1, 1], variables=None, scene=bowl)
    for kind in KINDS.keys() - _ON_DEMAND:
        landscape = {"kind": kind}
        described = _ask("landscape.describe", landscape=landscape)
        pictures = described["pictures"]
        if "curve" in pictures:
            _ask("curve.picture", landscape=landscape, center=[0], half_width=2, theme="light")
        if "map" in pictures:
            window = {"center": [0, 0], "half_width": 2}
            _ask("landscape.picture", landscape=landscape, **window, size=16, theme="light")
        if "model" in pictures:
            balls = {"numbers": [1], "positions": [described["start"]]}
            _ask("model.picture", landscape=landscape, **balls, theme="light", still=True)
        for method in METHODS.keys() - described["refusals"]:
            scene = {"landscape": landscape, "balls": [{"method": method}], "max_steps": 30}
            _ask("rolling.roll", scene=scene)
            _ask("rolling.rows", scene=scene, first=0, count=9)
            _ask("rolling.limit", scene=scene)
            _ask("closeup.inspect", scene=scene, step=1)
            _ask("searching.profile", scene=scene, step=1)
            _ask("closeup.offsets", scene=scene)
            _ask("theory.compare", scene=scene)
            _ask("theory.sharpness", scene=scene)
        _ask("scenes.read_link", link=links.write(scene))


def _ask(name: str, **arguments: object) -> Any:
    *_, (last, _buffers) = begin(name, json.dumps(arguments))
    message = json.loads(last)
    assert "final" in message, last
    return message["final"]
