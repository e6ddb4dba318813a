import json

import numpy as np
import pytest

import thalweg as tw
from thalweg.analysis.standings import Finish, scores_of
from thalweg.analysis.tuning import GOOD, search, sliders_of
from thalweg.engine.criteria import Criteria
from thalweg.engine.oracle import Noise
from thalweg.engine.ranking import Scores
from thalweg.engine.sweep import Conditions
from thalweg.page.entry import begin
from thalweg.problems import KINDS


def ask(name, **arguments):
    return json.loads(list(begin(name, json.dumps(arguments)))[-1][0])["final"]


def alone(kind, method, settings=None, **conditions):
    balls = [{"method": method, "settings": settings or {}}]
    return {"landscape": {"kind": kind}, "balls": balls, **conditions}


def card(scene, settings=None):
    """Return the finish that the ball's card is placed by, with some settings changed."""
    [ball] = scene["balls"]
    balls = [ball | {"settings": ball["settings"] | (settings or {})}]
    return ask("rolling.roll", scene=scene | {"balls": balls})["ending"]["finish"]


def tuned(scene):
    """Tune a ball, and check that the contest shows its new card and that this is no worse."""
    entry = ask("tuning.tune", scene=scene)
    after = card(scene, entry["settings"])
    assert entry["finish"] == after
    assert scores_of([Finish(**after), Finish(**card(scene))]).places()[0] == 1
    return entry


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "network"])
def test_the_contest_places_the_cards_own_runs_and_makes_no_ball_worse(kind, noise):
    for method in "Momentum", "Adam":
        tuned(alone(kind, method, noise=noise, max_steps=200))


def test_adam_on_the_valley_does_as_well_as_its_map_shows():
    scene = alone("valley", "Adam")
    assert card(scene)["settled"] == 186
    assert tuned(scene)["finish"]["settled"] <= 58


def test_the_search_prefers_the_lowest_minimum_to_a_nearer_one():
    finish = tuned(alone("two_dips", "Momentum", max_steps=1000))["finish"]
    assert finish["settled"]
    assert not finish["trapped"]


def test_short_noisy_trials_are_run_again_on_the_scenes_budget():
    entry = tuned(alone("rosenbrock", "GradientDescent", noise=1, max_steps=3000))
    assert "trials of 1,000 steps" in entry["budget"]
    assert "scene’s 3,000 steps" in entry["method"]


def test_a_setting_beyond_the_sliders_is_kept_if_it_is_the_best():
    scene = alone("valley", "Momentum", {"lr": 1e-9, "beta": 0}, max_steps=0)
    assert tuned(scene)["settings"] == {"lr": 1e-9}


def test_a_ball_keeps_its_method():
    assert set(tuned(alone("valley", "Momentum", {"beta": 0}))["settings"]) == {"lr"}
    round_bowl = alone("bowl", "Momentum", {"beta": 0.5}) | {"landscape": tw.bowl(1).spec}
    assert tuned(round_bowl)["settings"]["beta"] > 0


def test_settling_is_worded_as_what_was_seen():
    ball = tw.Adam(0.449, 0.746)
    run, longer = (
        tw.descend(tw.valley(), ball),
        tw.descend(tw.valley(), ball, None, 300, stop="never"),
    )
    assert run.settled == 58
    assert longer.distance[58:158].max() < 1e-3 < longer.distance[158:].max()
    swept = tw.sweep(tw.valley(), tw.Adam, lr=[0.449], beta1=0.746)._repr_html_()
    assert "settles from step 58" in swept
    assert "stays" not in swept + run.sentence + run.explanation


@pytest.mark.parametrize("kind", ["two_dips", "bumps"])
def test_the_maps_best_cell_wins_a_race_of_all_its_cells(kind):
    scene = alone(kind, "Momentum", {"beta": 0.8}, max_steps=300)
    land, rates = tw.Scene.from_data(scene).landscape, np.geomspace(0.003, 0.3, 12)
    swept = tw.sweep(land, tw.Momentum, lr=rates, beta=0.8, max_steps=300)
    cards = scores_of([Finish(**card(scene, {"lr": lr})) for lr in rates.tolist()])
    cells = Scores.of_sweep(swept.settled, swept.late_height, swept.trap_height)
    assert cards.trapped.any()
    assert cells.places().tolist() == cards.places().tolist()
    shown = ask("tuning.tuning_map", scene=scene, names=["lr"], theme="dark")
    assert shown["best"].startswith("Best cell within 300 steps: η = ")
    (marked,) = sliders_of(swept.optimizer, swept.conditions)["lr"].at(np.array(shown["best_at"]))
    assert float(shown["best"].split()[7]) == pytest.approx(marked, rel=5e-3)


def searched(land, optimizer, noise=0.0, steps=20_000):
    conditions = Conditions(land, land.start, Criteria(max_steps=steps), Noise(noise))
    searching = search(conditions, optimizer)
    try:
        while True:
            assert 0 <= next(searching) <= 1
    except StopIteration as end:
        return end.value


@pytest.mark.parametrize(
    "ball", [tw.GradientDescent(0.01), tw.Momentum(0.01, 0.5), tw.Nesterov(0.01, 0.5)]
)
def test_search_does_about_as_well_as_theory(ball):
    land, method = tw.valley(), type(ball)
    winner = searched(land, ball)
    settled = winner.run.settled
    assert settled <= 1.02 * tw.descend(land, method(**tw.predict(land, ball).best)).settled
    for lr, beyond in zip(winner.good_lr, (0.94, 1.06), strict=True):
        inside, outside = (
            tw.descend(land, method(**winner.settings | {"lr": value})).settled or np.inf
            for value in (lr, lr * beyond)
        )
        assert inside <= GOOD * settled < outside


def test_under_noise_the_search_finds_the_lowest_final_loss():
    land, rates = tw.valley(), np.geomspace(0.0003, 0.02, 20)
    winner = searched(land, tw.GradientDescent(0.019), noise=1, steps=4000)
    rivals = tw.sweep(land, tw.GradientDescent, lr=rates, noise=1, max_steps=4000)
    assert winner.run.late_loss <= 1.01 * np.nanmin(rivals.late_height)
