"""Captions, scene files and notebook summaries."""

import base64
import json
from dataclasses import dataclass

import numpy as np
import pytest

import thalweg as tw
from thalweg.page.requests import data, export
from thalweg.problems import datasets
from thalweg.scenes import files

RACE = tw.Scene(
    tw.formula("x^2 + 10y^2"),
    [tw.Momentum(1 / 30, 0.8), tw.Ball.from_code("raise SystemExit('ran')  # η", {"lr": 0.5})],
    noise=0.1,
)
SAVED = export.scene_file(RACE.to_data(), "panels=charts&cloud")["text"]


def opened(content):
    return export.open_scene_file(base64.b64encode(content).decode())


def edited(**entries):
    return json.dumps(json.loads(SAVED) | entries).encode()


def test_captions_tell_what_is_not_the_default():
    balls = [
        tw.Momentum(0.019, 0.8),
        tw.Ball(tw.RMSprop(0.01, decay=0.99999), (1, -2), schedule=tw.Schedule("cosine", 1500)),
        tw.Ball(tw.GradientDescent(0.01), changes=[(12, {"lr": 0.02})]),
        tw.Ball(tw.GradientDescent(0.01), changes=[(k, {"lr": k / 100}) for k in (1, 2, 3)]),
        tw.Newton(),
        tw.Newton(shift=False, search="exact"),
        tw.Ball.from_code("raise SystemExit", {"lr": 0.5, "mode": "a\x1b[2J"}),
    ]
    scene = tw.Scene(tw.valley(), balls, noise=3, stop="never", max_steps=50, fence=False)
    assert export.captions(scene.to_data()) == {
        "title": "Narrow valley",
        "equation": None,
        "conditions": (
            "κ = 100, θ = 30° · start (−1.54, −0.54) · noise σ = 3, seed 0 · exactly 50 steps · "
            "no fence"
        ),
        "balls": [
            "η = 0.019, β = 0.8",
            "η = 0.01, d = 0.99999; from (1, −2); cosine over 1,500 steps",
            "η = 0.01; η = 0.02 after step 12",
            "η = 0.01; 3 changes in mid-run, to η = 0.03 after step 3",
            "",
            "shift off, line search: exact",
            "lr = 0.5, mode: a\ufffd[2J",
        ],
    }


def test_a_maximized_formula_is_captioned_as_typed():
    land = tw.formula("3 - x^2 - y^2", maximize=True)
    scene = tw.Scene(land, [tw.Newton()], (1, 1), stop="loss", tolerance=-2.5)
    told = export.captions(scene.to_data())
    assert told["title"] == "3 - x^2 - y^2"
    assert told["conditions"] == "maximized · start (1, 1) · until f > 2.5"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_opens_as_the_link_of_its_scene(encoding, line_end):
    reply = opened(SAVED.replace("\n", line_end).encode(encoding))
    assert reply == {"fragment": RACE.link("")[1:] + "&panels=charts&cloud", "dataset": None}


def test_the_largest_data_set_fits_in_a_file_and_keeps_every_bit():
    x, y = -1e-20 * np.random.default_rng(0).random((2, 200_000))
    key = datasets.keep(x, y)
    spec = {"kind": "line_fit", "data": key, "scaling": "centered", "loss": "half_mse"}
    content = export.scene_file({"landscape": spec, "balls": [{"method": "Adam"}]}, "")["text"]
    assert len(content.encode()) < files.MOST_BYTES
    reply = opened(content.encode())
    assert reply["dataset"]["key"] == key == data.keep(**reply["dataset"])["key"]
    assert tw.Scene.from_link(reply["fragment"]).landscape.spec == spec


def test_scenes_save_and_load(tmp_path):
    x = np.linspace(0, 1, datasets.MOST_IN_A_LINK)
    for scene in RACE, tw.Scene(tw.line_fit(x, np.sin(x)), [tw.Newton()]):
        scene.save(tmp_path / "scene.json")
        assert tw.Scene.load(tmp_path / "scene.json") == scene
        assert opened((tmp_path / "scene.json").read_bytes())["dataset"] is None


def test_views_cannot_replace_the_scene():
    fragment = opened(edited(views="s=x&%73=y&v=9&a=#b"))["fragment"]
    assert fragment == RACE.link("")[1:] + "&a=%23b"


REFUSED = {
    "empty": b" \n",
    "not a scene file": b"\x89PNG\r\n",
    "Choose a .json": b"[" * 100_000,
    "not a Thalweg scene": b'{"cells": []}',
    "cut short at line": SAVED.encode()[:-40],
    "newer Thalweg": edited(version=2, novelty=1),
    "its version is True": edited(version=True),
    "holds no scene": edited(scene=None),
    "views must be": edited(views=[]),
    "does not hold": edited(scene={"landscape": {"kind": "line_fit", "data": "1-2"}}),
    "noise σ": SAVED.replace('"noise": 0.1', '"noise": NaN').encode(),
    "larger than 20 MiB": b" " * (files.MOST_BYTES + 1),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_by_its_cause(cause):
    with pytest.raises(tw.InputError, match=cause):
        opened(REFUSED[cause])


def test_notebook_summaries_tell_the_result_and_escape_names():
    @dataclass(frozen=True)
    class Marked(tw.GradientDescent):
        title = "<i>mine</i>"

    run = tw.descend(tw.valley(), Marked(0.019))._repr_html_()
    swept = tw.sweep(tw.valley(), Marked, lr=[0.01, 0.019, 0.021])._repr_html_()
    assert "at the minimum after 385 steps" in run
    assert "2 arrived, 1 left" in swept
    assert "η = 0.019 settles from step 385" in swept
    for html in run, swept:
        assert "&lt;i&gt;mine" in html
        assert "<i>" not in html
    assert "every ball left the map" in tw.sweep(tw.valley(), Marked, lr=[1])._repr_html_()
    assert "settles from step 385" in tw.sweep(tw.valley(), Marked, lr=0.019)._repr_html_()
