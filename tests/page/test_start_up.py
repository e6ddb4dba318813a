import subprocess
import sys

import pytest

import thalweg as tw
from thalweg import optimizers

ROLL_A_BALL = """
import json, sys
from thalweg.page.entry import begin
scene = {"landscape": {"kind": "valley"}, "balls": [{"method": "Momentum"}]}
*_, (last, _) = begin("rolling.roll", json.dumps({"scene": scene}))
assert "final" in json.loads(last)
print(*sys.modules)
"""


def test_the_opening_ball_needs_no_other_family_and_no_checks_tables_or_sweeps():
    loaded = subprocess.check_output([sys.executable, "-c", ROLL_A_BALL], text=True).split()
    assert set(loaded) & set(optimizers.FAMILIES) == {"thalweg.optimizers.gradient"}
    spared = "checks", "constraints", "data", "formulas", "engine.sweep", "pictures"
    assert [name for name in spared if f"thalweg.{name}" in loaded] == []


@pytest.mark.parametrize("module", [tw, optimizers])
def test_every_public_name_resolves_and_no_other(module):
    assert all(getattr(module, name) for name in module.__all__)
    assert all(getattr(module, name) is method for name, method in tw.METHODS.items())
    with pytest.raises(AttributeError, match=f"'{module.__name__}' has no attribute 'Adamm'"):
        _ = module.Adamm


def test_completion_offers_the_names_that_are_not_imported_yet():
    assert {*tw.__all__, *tw.METHODS} <= set(dir(tw))
