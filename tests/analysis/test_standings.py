import json

import numpy as np
import pytest

import thalweg as tw
from thalweg.analysis.standings import Entrant, finish_of, ranking_note, standings
from thalweg.engine.ranking import Scores
from thalweg.page.entry import begin


def entrants(*runs):
    return [Entrant(n, run.name, run.start, finish_of(run)) for n, run in enumerate(runs, 1)]


def race(land, *optimizers, **conditions):
    return entrants(*(tw.descend(land, optimizer, **conditions) for optimizer in optimizers))


def test_settled_balls_come_first_then_the_lowest_and_lost_ones_last():
    field = race(
        tw.valley(),
        tw.GradientDescent(0.021),
        tw.RMSprop(0.01),
        tw.Adam(0.1),
        tw.Momentum(0.019, 0.8),
        tw.Newton(),
        max_steps=1000,
    )
    lost, jittery, adam, momentum, newton = table = standings(field)
    assert [row["ordinal"] for row in table] == ["5th", "4th", "3rd", "2nd", "1st"]
    assert [row["decided"] for row in table] == [None, None, 186, 57, 1]
    assert adam["result"] == "186 steps", "it only flies through at step 148"
    assert jittery["result"].startswith("mean loss ")
    assert (momentum["winner"], momentum["own"]) == ("Newton wins in 1 step", "Momentum is 2nd")
    assert (lost["own"], newton["own"]) == ("Gradient descent left the map", "")
    assert ranking_note(field) == "Newton also computes Hessians."


@pytest.mark.parametrize(
    ("method", "noise", "cap"), [(tw.Adam, 1, 95), (tw.RMSprop, 0, 1000), (tw.Adam, 1, 1)]
)
def test_a_race_and_a_sweep_measure_the_same_late_loss(method, noise, cap):
    rates, conditions = [0.01, 0.03], {"noise": noise, "max_steps": cap}
    runs = [tw.descend(tw.valley(), method(lr), **conditions) for lr in rates]
    swept = tw.sweep(tw.valley(), method, lr=rates, **conditions)
    assert [run.late_loss for run in runs] == pytest.approx(swept.late_height, rel=1e-6)


def test_under_noise_the_mean_of_the_last_tenth_decides():
    methods = tw.Momentum(0.019, 0.8), tw.GradientDescent(0.01), tw.Adam(0.1)
    runs = [tw.descend(tw.valley(), method, noise=1, max_steps=2000) for method in methods]
    means = [run.loss[-200:].mean() for run in runs]
    table = standings(entrants(*runs))
    assert [row["place"] for row in table] == list(np.argsort(np.argsort(means)) + 1)
    assert float(table[0]["result"].split()[-1]) == pytest.approx(means[0], rel=5e-3)
    assert ranking_note(entrants(*runs)) == "Ranked by mean loss over the last tenth of the run."


def test_ties_share_a_place_and_twins_go_by_their_numbers():
    fast, slow = tw.Momentum(0.019, 0.8), tw.GradientDescent(0.019)
    table = standings(race(tw.valley(), fast, slow, fast, slow))
    assert [row["place"] for row in table] == [1, 3, 1, 3]
    assert table[1]["winner"] == "Ball 1 and Ball 3 tie in 57 steps"
    assert table[1]["own"] == "Ball 2 shares 3rd"


def test_nobody_wins_when_all_are_lost():
    table = standings(race(tw.valley(), tw.GradientDescent(0.03), tw.Nesterov(0.1, 0.5)))
    assert [(row["ordinal"], row["winner"]) for row in table] == [("", "No winner")] * 2


def test_a_quick_ball_in_a_worse_minimum_loses_to_a_slow_one_at_the_bottom():
    land, slow = tw.two_dips(), tw.GradientDescent(0.01)
    low, high = sorted(land.minima, key=lambda point: land.f(np.array(point)))
    starts = (slow, high), (tw.Newton(), high), (slow, low)
    field = entrants(*(tw.descend(land, method, [at[0] + 0.1]) for method, at in starts))
    assert field[1].finish.settled < field[2].finish.settled
    assert [(row["place"], row["decided"] is None) for row in standings(field)] == [
        (3, True),
        (2, True),
        (1, False),
    ]
    assert ranking_note(field) == (
        "A trapped ball is ranked by its loss. Newton also computes Hessians. The starts differ."
    )


def test_on_a_floor_the_first_to_reach_it_wins_and_rounding_decides_nothing():
    x = np.arange(1.0, 9)
    twins = tw.fit("y = a + b x + c z", {"x": x, "z": 2 * x, "y": 2 * x + 1})
    table = standings(race(twins, tw.BFGS(), tw.LevenbergMarquardt()))
    assert table[1]["winner"] == "Levenberg-Marquardt wins in 1 step"
    ring = race(tw.formula("(x^2 + y^2 - 1)^2"), tw.NelderMead(), tw.Newton(), start=(1.3, 0.4))
    assert [row["place"] for row in standings(ring)] == [2, 1]


@pytest.mark.parametrize(
    ("text", "start", "rates", "best"),
    [
        ("x^4 - 3x^2 + x", 2, [0.01, 0.06, 0.12], "η = 0.12 settles from step"),
        ("x^4 - 3x^2 + x", 2, [0.01, 0.06], "η = 0.06 settles at a local minimum from step"),
        ("x + y", (0, 0), [0.0001, 0.001], "η = 0.001 ends at a loss of −0.191"),
        ("x^3 - 3x", 0, [0.0001, 0.001], "η = 0.001 ends at a loss of −0.8"),
    ],
)
def test_a_sweeps_best_is_a_races_and_speaks_of_no_false_minimum(text, start, rates, best):
    swept = tw.sweep(tw.formula(text), tw.GradientDescent, lr=rates, start=start, max_steps=100)
    assert best in swept._repr_html_()


def test_places_follow_the_rule_and_ties_share_one():
    cost = np.array([np.inf, 9, 3, np.inf, 9, 4, np.inf, 20])
    loss = np.array([np.nan, 0.2, 2, 1, 0.1, 2, 3, 0])
    scores = Scores(cost, loss, trapped=loss == 2)
    assert scores.places().tolist() == [8, 1, 5, 4, 1, 6, 7, 3]
    assert scores.order().tolist() == [4, 1, 7, 3, 2, 5, 6, 0]


def test_the_page_judges_what_its_runs_report_and_a_maximum_is_won_by_the_highest():
    def ask(name, **arguments):
        return json.loads(list(begin(name, json.dumps(arguments)))[-1][0])["final"]

    land, balls = tw.formula("5 - x^2 - y^2", maximize=True), []
    for number, lr in enumerate((0.01, 0.1), 1):
        ball = {"method": "Momentum", "settings": {"lr": lr, "beta": 0}}
        scene = {"landscape": land.spec, "balls": [ball], "start": [1, 0], "max_steps": 1}
        finish = ask("rolling.roll", scene=scene)["ending"]["finish"]
        balls.append({"number": number, "name": f"η {lr}", "start": [1, 0], "finish": finish})
    second, first = ask("race.judge", balls=balls, sign=land.sign)["standings"]
    assert (first["winner"], second["result"]) == ("η 0.1 wins: mean f 4.36", "mean f 4.04")


def test_counting_evaluations_can_turn_a_race_round():
    field = race(tw.valley(), tw.SteepestDescent(), tw.Momentum(0.019, 0.8), tw.Newton())
    assert [row["place"] for row in standings(field)] == [2, 3, 1]
    steepest, momentum, newton = standings(field, unit="evaluation")
    assert (steepest["place"], momentum["result"]) == (3, "57 evaluations")
    assert steepest["decided"] == 57, "its place waits for the slower ball that beats it"
    assert newton["winner"] == "Newton wins in 3 evaluations"
    assert ranking_note(field, unit="evaluation") == "A Hessian counts as 2 gradients."


def test_a_ball_that_flies_through_pays_until_it_settles():
    run = tw.descend(tw.parabola(), tw.Momentum(0.01, 0.99), tolerance=0.05)
    assert run.settled > 4 * run.steps
    assert finish_of(run).evaluations == run.settled
    assert run.evaluations_by_step[:, 0].tolist() == list(range(run.steps + 1))
