"""Links get printed in course notes. Add to stored_links.json, and never rewrite what is there."""

import json
from pathlib import Path

import pytest

import thalweg as tw

STORED = json.loads(Path(__file__).with_name("stored_links.json").read_text())


@pytest.mark.parametrize("stored", STORED.values(), ids=STORED)
def test_a_stored_link_still_gives_its_runs(stored):
    runs = tw.Scene.from_link(stored["link"]).run(trust_code=True)
    for run, expected in zip(runs, stored["runs"], strict=True):
        assert (run.status, run.steps) == (expected["status"], expected["steps"])
        assert run.end == pytest.approx(expected["end"], abs=1e-9)
