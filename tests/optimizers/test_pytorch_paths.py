"""Paths against those that scripts/record_pytorch.py took from torch.optim."""

import json
from pathlib import Path

import numpy as np
import pytest

import thalweg as tw
from thalweg.optimizers import METHODS
from thalweg.problems import from_spec

with np.load(Path(__file__).with_name("pytorch_paths.npz")) as recording:
    CASES, PATHS = json.loads(recording["cases"].item()), recording["paths"]


@pytest.mark.parametrize(
    ("case", "theirs"),
    list(zip(CASES, PATHS, strict=True)),
    ids=[f"{case['method']} on {case['landscape']}" for case in CASES],
)
def test_the_path_is_pytorchs(case, theirs):
    land, optimizer = (
        from_spec({"kind": case["landscape"]}),
        METHODS[case["method"]](**case["settings"]),
    )
    run = tw.descend(land, optimizer, theirs[0].tolist(), max_steps=200, stop="never")
    ours = run.path
    if isinstance(optimizer, tw.Nesterov):  # PyTorch's parameter is the look-ahead point.
        ours = ours + optimizer.beta * run.states["v"]
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9, equal_nan=False, strict=True)


@pytest.mark.parametrize("method", ["GradientDescent", "Momentum", "Nesterov", "RMSprop", "Adam"])
def test_the_recording_has_three_landscapes(method):
    assert len({case["landscape"] for case in CASES if case["method"] == method}) >= 3
