import base64
import json

import numpy as np
import pytest

import thalweg as tw
from thalweg.page.requests.opening import opening_scene, recording, reproduction


@pytest.fixture
def recorded():
    return json.loads(json.dumps(recording()))


def runs_in(recorded):
    return [one["reply"] for one in recorded["exchanges"] if one["name"] == "rolling.roll"]


def test_it_is_small_and_claims_only_the_endings_that_it_holds(recorded):
    assert len(json.dumps(recorded, ensure_ascii=False, separators=(",", ":")).encode()) <= 30_000
    below, on, above = runs_in(recorded)
    assert below["final"]["ending"]["sentence"] == "at the minimum after 385 steps"
    assert above["final"]["ending"]["sentence"] == "left the map after 23 steps"
    assert (on["draft"]["steps"], on["draft"]["ending"]) == (400, None)
    path = np.frombuffer(base64.b64decode(recorded["buffers"][on["draft"]["path"]["$array"]]), "f4")
    expected = tw.descend(tw.valley(), tw.GradientDescent(0.02), max_steps=400).path
    np.testing.assert_allclose(path, expected.ravel(), rtol=1e-7)
    assert opening_scene().balls[0].optimizer.lr == tw.valley().safe_step


def test_python_reproduces_it_to_single_precision(recorded):
    result = reproduction(recorded).run()
    assert result.passed
    assert 0 < result.measured <= 2**-24


def scale_one_number(factor):
    def tamper(recorded):
        at = runs_in(recorded)[1]["draft"]["path"]["$array"]
        path = np.frombuffer(base64.b64decode(recorded["buffers"][at]), "f4").copy()
        path[700] *= factor
        recorded["buffers"][at] = base64.b64encode(path).decode()

    return tamper


@pytest.mark.parametrize(
    "tamper",
    [
        scale_one_number(1 + 1e-6),
        scale_one_number(np.nan),
        lambda recorded: runs_in(recorded)[0]["final"].update(steps=384),
        lambda recorded: runs_in(recorded)[2]["final"]["ending"].update(status="arrived"),
        lambda recorded: runs_in(recorded)[1]["draft"].update(ending={"status": "stopped"}),
        lambda recorded: runs_in(recorded)[0]["final"]["loss"].update({"$array": 0}),
        lambda recorded: recorded["exchanges"].pop(),
    ],
)
def test_any_other_number_word_or_length_fails(recorded, tamper):
    tamper(recorded)
    result = reproduction(recorded).run()
    assert not result.passed
    assert "could not run" not in result.detail
