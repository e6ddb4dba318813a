"""A run from a given start needs no search for the best fit, and ends as it would after one."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

import thalweg as tw
from thalweg.basics.least_squares import triangle_from_gram, triangle_of

LM = tw.LevenbergMarquardt()
DECAY, WAVE, LOGISTIC = "y = a exp(-k t) + c", "y = a sin(w t)", "y = sigmoid(a + b t)"
T = np.linspace(0, 8, 30)
NOISE = 0.05 * np.random.RandomState(0).randn(T.size)


def decay(t, a, c, k):
    return a * np.exp(-k * t) + c


DECAYING, WAVING = decay(T, 2.5, 0.4, 0.7) + NOISE, np.sin(3 * T) + NOISE


@pytest.mark.parametrize("rows", [20, 70_000])
@pytest.mark.parametrize("model", [DECAY, decay])
def test_standard_errors_from_a_given_start_need_no_search(model, rows):
    random = np.random.RandomState(rows)
    t = random.uniform(0, 8, rows)
    y = decay(t, 2.5, 0.4, 0.7) + 0.05 * random.randn(rows)
    land = tw.fit(model, {"t": t, "y": y})
    run = tw.descend(land, LM, (1, 0, 1))
    best, covariance = curve_fit(decay, t, y, (1, 0, 1), ftol=1e-14, xtol=1e-14)
    assert (run.status, run.end) == ("arrived", pytest.approx(best, rel=1e-6))
    assert land.standard_errors(run.end) == pytest.approx(np.diag(covariance) ** 0.5, rel=1e-5)
    assert land.known.awaits_search
    assert run.minima.isolated == land.minima == (run.minimum,)


@pytest.mark.parametrize("method", [LM, tw.GaussNewton(), tw.BFGS()], ids=str)
@pytest.mark.parametrize(
    ("model", "y", "start", "options"),
    [
        (DECAY, DECAYING, (1, 0, 1), {}),
        (DECAY, DECAYING, (1, 0, 1), {"ridge": 0.01}),
        (WAVE, WAVING, (1, 3.1), {}),
        (WAVE, WAVING, (0.3, 2.1), {}),  # Only a local minimum.
        ("y = a b exp(-k t)", DECAYING, 1, {}),  # A curve of minima.
        ("y = a t/(K + t)", T + NOISE + 0.01 * T**2, 1, {}),  # The parameters run off.
        (LOGISTIC, T + 40 * NOISE > 4, 0, {}),
        (LOGISTIC, T > 4, 0, {}),  # Separable.
    ],
)
def test_a_run_is_the_same_before_the_search_as_after_it(model, y, start, options, method):
    fresh, searched = (tw.fit(model, {"t": T, "y": y}, **options) for _ in range(2))
    assert searched.center
    early, late = (tw.descend(land, method, start, 150) for land in (fresh, searched))
    assert np.array_equal(early.path, late.path)
    np.testing.assert_equal(fresh.standard_errors(early.end), searched.standard_errors(late.end))
    for name in "status", "evaluations", "sentence", "explanation", "settled":
        assert getattr(early, name) == getattr(late, name)


def test_a_local_minimum_is_called_so_once_asked():
    land = tw.fit(WAVE, {"t": T, "y": WAVING})
    run = tw.descend(land, LM, (0.3, 2.1))
    assert land.known.awaits_search
    assert "local minimum" in run.sentence


def test_a_fit_does_not_change_with_the_arrays_it_was_given():
    t, y = T.copy(), DECAYING.copy()
    land = tw.fit(DECAY, {"t": t, "y": y})
    t[:] = y[:] = 0
    assert land.minima == tw.fit(DECAY, {"t": T, "y": DECAYING}).minima


def test_the_quick_triangle_is_that_of_qr_or_else_refused():
    rows = np.column_stack([np.ones(T.size), 1e9 * T, DECAYING])
    quick = triangle_from_gram(rows.T @ rows)
    assert np.abs(quick) == pytest.approx(np.abs(triangle_of(rows)), rel=1e-12)
    rows[:, 1] = 2000 + T
    assert triangle_from_gram(rows.T @ rows) is None
