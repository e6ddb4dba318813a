import json

import numpy as np
import pytest

import thalweg as tw
from thalweg.analysis.search_profile import profile_of
from thalweg.page.entry import begin


def ask(name, scene, **arguments):
    arguments = json.dumps({"scene": scene.to_data(), **arguments})
    return json.loads(list(begin(name, arguments))[-1][0])["final"]


@pytest.mark.parametrize(("search", "low"), [("wolfe", 0.3), ("backtracking", 0)])
def test_on_a_quadratic_the_acceptable_steps_are_those_worked_out_by_hand(search, low):
    method = tw.SteepestDescent(search, c=0.3, c2=0.7)
    found = profile_of(tw.descend(tw.formula("x^2/2 + 9y^2/2"), method, (10, 1)), 0)
    best = 181 / 829
    assert found.acceptable == pytest.approx(np.array([[low * best, 1.4 * best]]))
    assert found.slope == -181
    if search == "backtracking":
        assert found.trials == pytest.approx([1, 0.5, 0.25])


@pytest.mark.parametrize("noise", [0, 0.5])
@pytest.mark.parametrize("land", [tw.rosenbrock(), tw.two_dips(), tw.bowl(7, 100)], ids=repr)
@pytest.mark.parametrize(
    "method",
    [tw.BFGS(), tw.ConjugateGradient(), tw.Newton(search="backtracking"), tw.CoordinateDescent()],
    ids=lambda method: method.name,
)
def test_the_picture_is_of_the_step_that_was_taken(land, method, noise):
    run = tw.descend(land, method, noise=noise, max_steps=5)
    for k in range(run.steps):
        found = profile_of(run, k)
        assert np.array_equal(run.path[k] + found.alpha * found.d, run.path[k + 1])
        assert found.limits[0] < 0 < found.limits[1]
        assert found.alpha in found.trials or not found.alpha
        if found.c1 and not noise:
            assert any(low <= found.alpha <= high for low, high in found.acceptable)


def test_trials_beyond_the_domain_are_kept_and_are_not_acceptable():
    method = tw.SteepestDescent("backtracking", first=100)
    with np.errstate(all="ignore"):
        found = profile_of(tw.descend(tw.formula("x - log(x)"), method, [3], max_steps=1), 0)
        assert np.isnan(found.rise(found.trials)).tolist() == [True] * 5 + [False]
        assert found.acceptable.max() < 4.5


def test_a_trial_that_falls_enough_is_said_to_fail_the_curvature_condition():
    scene = tw.Scene(tw.formula("x^2/2"), [tw.SteepestDescent("wolfe", c2=0.6)], [3])
    reply = ask("searching.profile", scene, step=0)
    # The first trial goes from 3 to 2, where the slope is two thirds of what it was.
    assert "|φ′(α)|\u00a0≤\u00a00.6\u00a0|φ′(0)|. Trial 1 lowers φ enough" in reply["sentence"]
    assert reply["plot"]["steepest"] == pytest.approx(0.6 * 9)
    assert profile_of(scene.run()[0], 0).slopes(np.array([1 / 3])) == pytest.approx([-6])


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        (0.05, "not above the 0.1 that a step needs. The step is refused, and the region shrinks"),
        (0.2, "above the 0.1 that a step needs, but below 0.25. The step is taken"),
        (0.5, "between 0.25 and 0.75. The step is taken, and the region stays"),
        (0.9, "above 0.75. The step is taken, and the region grows"),
    ],
)
def test_a_trust_region_sets_its_ratio_against_the_thresholds(ratio, words):
    # From 0, the model promises a fall of 1/2 at x = 1.
    land = tw.formula(f"x^2/2 - x + {(1 - ratio) / 2:.3f} x^4")
    scene = tw.Scene(land, [tw.TrustRegion(1.5)], [0])
    assert f"ρ\u00a0=\u00a0{ratio}, {words}" in ask("closeup.inspect", scene, step=0)["sentence"]


def test_it_says_when_no_step_length_met_the_conditions():
    endless = tw.Scene(tw.formula("2x"), [tw.SteepestDescent("wolfe")], [0.7], max_steps=1)
    assert "No α tried met both" in ask("searching.profile", endless, step=0)["sentence"]
    uphill = tw.Scene(tw.himmelblau(), [tw.Newton(shift=False, search="wolfe")])
    assert "does not point downhill" in ask("searching.profile", uphill, step=0)["sentence"]
    assert ask("searching.profile", tw.Scene(tw.valley(), [tw.Newton()]), step=0)["plot"] is None


@pytest.mark.parametrize(
    ("ball", "noise", "words"),
    [
        (tw.NelderMead(), 1, "Noise does not reach"),
        (tw.BFGS(), 1, "assumes a true gradient"),
        (tw.BFGS(), 0, None),
        (tw.Adam(0.1), 1, None),
        (tw.Ball(tw.TrustRegion(), changes=[(2, {"radius": 3})]), 0, "first radius is used only"),
        (tw.Ball(tw.NelderMead(), changes=[(2, {"size": 3})]), 0, "first size is used only"),
        (tw.Ball(tw.Newton(), changes=[(2, {"radius": 3})]), 0, None),
    ],
)
def test_a_card_says_what_makes_no_sense(ball, noise, words):
    said = ask("methods.caveats", tw.Scene(tw.valley(), [ball], noise=noise))["caveats"]
    assert [words in text for text in said] == [True] if words else not said
