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
    MUON = {name[5:]: recording[name] for name in recording if name.startswith("muon ")}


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


@pytest.mark.parametrize("sizes", ["2-8-8-3", "5-3-32-1", "4-3"])
def test_muon_is_pytorchs_as_far_as_bfloat16_allows(sizes):
    theirs, (inputs, *hidden, outputs) = MUON[sizes], map(int, sizes.split("-"))
    table = {f"x{i}": np.arange(6.0) for i in range(inputs)} | {"y": np.arange(6) % max(2, outputs)}
    shapes = tw.network(table, hidden, target="y", classes=True).shapes
    cuts = np.cumsum([np.prod(shape) for shape in shapes])[:-1]
    start = [part.reshape(s) for part, s in zip(np.split(theirs[0], cuts), shapes, strict=True)]
    c = 1.5 + np.cos(np.arange(1.0, theirs[0].size + 1) ** 2)
    land = tw.function(lambda parts: c @ np.concatenate([w.ravel() for w in parts]) ** 2 / 2, start)
    ours = tw.descend(land, tw.Muon(0.02, 0.9), max_steps=10, stop="never").path
    moves = (np.split(path[1:] - path[0], cuts, axis=1) for path in (ours, theirs))
    for shape, our, their in zip(shapes, *moves, strict=True):
        error = np.linalg.norm(our - their, axis=1) / np.linalg.norm(their, axis=1)
        # bfloat16 has eight bits, and five Newton-Schulz steps magnify its rounding.
        assert error.max() < (0.05 if len(shape) == 2 else 1e-12)
