"""A sample of the benchmark of claims, and proof that its oracle can fail."""

import pytest

import thalweg as tw
from benchmarks.claims import PROBLEMS, SPECIAL, false_claims
from thalweg.analysis import verdicts
from thalweg.analysis.diagnoses import Remedy, motion

HARD = 19, 140, 178, 220, 252, 375, 516
"""Problems with features far smaller than their map, or slopes that are lost in rounding."""


@pytest.mark.parametrize("seed", [*range(0, PROBLEMS, 37), *HARD, *SPECIAL[:8]])
def test_no_claim_about_a_generated_run_is_false(seed):
    assert not false_claims([seed])


@pytest.mark.parametrize("seed", range(0, 60, 15))
def test_no_claim_about_a_run_with_mini_batches_is_false(seed):
    assert not false_claims([seed], batches=True)


@pytest.mark.parametrize(
    ("owner", "name", "fault", "caught"),
    [
        (verdicts, "the_minimum", lambda *_: "a local minimum", "a local minimum"),
        (motion, "figure_apart", lambda value, _: f"{1.5 * abs(value):.3f}", "stability limit"),
        (tw.Run, "remedy", Remedy("Allow 1 step", {"max_steps": 1}, {}), "remedy works"),
        (tw.Run, "explanation", "The ball was tired.", "unknown to the oracle"),
    ],
)
def test_the_oracle_finds_a_planted_fault(monkeypatch, owner, name, fault, caught):
    monkeypatch.setattr(owner, name, fault)
    found = (claim for seed in range(0, PROBLEMS, 30) for claim in false_claims([seed]))
    assert any(caught in claim.splitlines()[0] for claim in found)
