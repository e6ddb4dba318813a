import numpy as np
import pytest

import thalweg as tw
from thalweg.pictures.modes import modes

BOWL = tw.bowl(100, 1000)
CURVATURES = np.geomspace(1, 1000, 100)


@pytest.mark.parametrize("steps", [30, 20_000])
def test_gradient_descent_follows_the_closed_form(steps):
    found = modes(tw.descend(BOWL, tw.GradientDescent(0.0019), max_steps=steps, stop="never"))
    rates = abs(1 - 0.0019 * CURVATURES)
    closed_form = rates ** found.steps[:, None]
    assert found.steps[[0, 1, -1]].tolist() == [0, 1, steps]
    assert len(found.steps) <= 400
    np.testing.assert_allclose(found.errors, closed_form, rtol=1e-9, atol=1e-200)
    np.testing.assert_allclose(found.envelopes, closed_form, rtol=1e-9, atol=1e-200)
    assert found.rates == pytest.approx(rates)
    assert found.measured[[1, -1]] == pytest.approx(np.array([rates, rates]))
    assert np.isnan(found.measured[0]).all()


def test_the_best_momentum_gives_every_direction_one_rate():
    root = np.sqrt(1000)
    rate = (root - 1) / (root + 1)
    found = modes(tw.descend(BOWL, tw.Momentum(4 / (root + 1) ** 2, rate**2)))
    assert found.steps[-1] == 204
    assert found.rates == pytest.approx(np.full(100, rate))
    # At both ends the root is double, and the error is k·rateᵏ.
    assert found.measured[-1] == pytest.approx(found.rates, abs=0.015)
    assert np.all(found.errors <= found.envelopes * (1 + 1e-6))
    assert np.all(found.peaks[100:150, 50:80] > found.envelopes[100:150, 50:80] / 2)
    assert np.all(found.peaks[100:150, 50:80] <= found.envelopes[100:150, 50:80] * (1 + 1e-6))


@pytest.mark.parametrize(
    ("method", "options", "reason"),
    [
        (tw.Adam(0.1), {}, "this method"),
        (tw.GradientDescent(0.001), {"noise": 0.1}, "no noise"),
        (tw.GradientDescent(0.001), {"changes": [(5, {"lr": 0.0005})]}, "fixed settings"),
    ],
)
def test_without_theory_it_says_so(method, options, reason):
    found = modes(tw.descend(BOWL, method, max_steps=50, **options))
    assert found.rates is found.envelopes is None
    assert reason in found.caption
    assert np.isfinite(found.measured[-1]).all()


def test_runs_that_end_at_once_or_overflow():
    assert not modes(tw.descend(BOWL, tw.Newton())).measured[-1].any()
    at_rest = modes(tw.descend(BOWL, tw.GradientDescent(0.001), start=0))
    wild = modes(tw.descend(BOWL, tw.GradientDescent(0.004), fence=False))
    assert np.isfinite([at_rest.limits, wild.limits]).all()
    assert wild.measured[-1, -1] == pytest.approx(3)
