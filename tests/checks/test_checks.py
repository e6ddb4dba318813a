import math

import pytest

import thalweg as tw
from thalweg.checks import CHECKS
from thalweg.checks.check import Check, Finding


@pytest.mark.parametrize("name", sorted(CHECKS))
def test_check_passes(name):
    (result,) = tw.run_checks([name])
    assert result.passed, result
    assert abs(result.measured - result.expected) <= result.tolerance


@pytest.mark.parametrize(
    "measure",
    [
        lambda: Finding(math.nan, 0, 1, ""),
        lambda: Finding(0, 0, 1, "", holds=False),
        lambda: Finding(1 / 0, 0, 1, ""),
    ],
)
def test_nan_a_broken_condition_or_a_crash_fails(measure):
    assert not Check("z", "", measure).run().passed


@pytest.mark.parametrize("name", sorted(CHECKS))
def test_the_page_shows_a_real_error_and_a_scene(name):
    (result,) = tw.run_checks([name])
    # Neither a count nor a share of the tolerance. Only a random sample is off by a percent.
    assert abs(result.measured - result.expected) < (0.035 if name == "j" else 1e-4)
    assert result.expected not in range(1, 100)
    assert all(run.steps > 0 for run in CHECKS[name].scene().run())
