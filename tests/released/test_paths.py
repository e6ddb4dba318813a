"""Links made by each release over every landscape, method and option, with the paths it gave.

A status or a position is recorded only where moving the start by a few ulps left it unchanged.
"""

import json
from pathlib import Path

import pytest

import thalweg as tw
from thalweg.scenes import decks

HERE = Path(__file__).parent
RELEASED = {
    f"{release} {name}": recorded
    for release in ("0.1.0", "0.2.0")
    for name, recorded in json.loads((HERE / f"paths-{release}.json").read_bytes()).items()
}

CORRECTED = {
    # A search that fails at the floor, where f is level to rounding, is not tried again and again.
    "0.1.0 one variable, searches": {5: {"status": "stalled"}, 7: {"status": "stalled"}},
    # The release judged by a best fit that was wrong in the seventh digit.
    "0.2.0 decay, ridge, methods 9 to 16": {3: {"steps": 273, "settled": 273}},
}
"""The runs whose released verdict was false, by scene and ball number, with the true one."""


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_link_keeps_its_paths_and_verdicts(name):
    scene = tw.Scene.from_link(RELEASED[name]["link"])
    runs = zip(scene.balls, scene.run(trust_code=True), RELEASED[name]["runs"], strict=True)
    for ball, run, released in runs:
        corrected = CORRECTED.get(name, {}).get(ball.number)
        if corrected:
            assert {key: getattr(run, key) for key in corrected} == corrected, ball.number
        elif "status" in released:
            ending = {"status": run.status, "steps": run.steps, "settled": run.settled}
            assert ending | {"path": released["path"]} == released, ball.number
        for step, position in released["path"].items():
            if int(step) <= run.steps:
                assert run.path[int(step)] == pytest.approx(position, rel=1e-9, abs=1e-9)


def test_a_released_deck_and_scene_file_open_as_the_links_of_their_scenes_do():
    linked = decks.from_link((HERE / "deck-0.2.0.txt").read_text())
    saved, _ = decks.read_file((HERE / "deck-0.2.0.json").read_bytes())
    assert linked == saved
    assert len(saved["slides"]) == 5
    for slide in saved["slides"]:
        scene = tw.Scene.from_data(saved["scenes"][slide["scene"]]["scene"])
        assert scene == tw.Scene.from_link(RELEASED[f"0.2.0 {slide['title']}"]["link"])

    cooling = tw.Scene.load(HERE / "scene-0.2.0.json")
    assert cooling == tw.Scene.from_link(RELEASED["0.2.0 words: T = Ta + A exp(-k t)"]["link"])
    assert set(cooling.landscape.names) == {"a", "A", "k"}  # That release read Ta as T·a.
