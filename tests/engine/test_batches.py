"""Mini-batches: how they are drawn and counted, SVRG, and when a ball with them arrives."""

import itertools

import autograd.numpy as anp
import numpy as np
import pytest

import thalweg as tw
from thalweg.analysis.standings import Entrant, finish_of, ranking_note, standings
from thalweg.analysis.summaries import best_cell, facts
from thalweg.engine.oracle import Noise, batches
from thalweg.page.requests.tuning import tuning_map
from thalweg.pictures.tuning import heat
from thalweg.scenes import links
from thalweg.scenes.run import finish
from thalweg.tasks.marking import mark
from thalweg.tasks.task import Task

GD = tw.GradientDescent
_random = np.random.RandomState(1)
X = _random.randn(50, 8)
EXACT = 4 + X @ [3, 0, 0, -2, 0, 0, 0.5, 0]
Y = EXACT + 0.1 * _random.randn(50)
A = np.column_stack([np.ones(50), X])
BEST = np.linalg.lstsq(A, Y)[0]


def linear(y=Y, **options):
    table = {f"x{i}": column for i, column in enumerate(X.T)} | {"y": y}
    return tw.fit(
        "y = b + " + " + ".join(f"w{i} x{i}" for i in range(8)), table, scaling="raw", **options
    )


LAND, START = linear(), np.zeros(9)


def gradient(w, rows):
    return A[rows].T @ (A[rows] @ w - Y[rows]) / len(rows)


def loss(w, rows):
    return anp.mean((anp.dot(A[rows], w) - Y[rows]) ** 2) / 2


def drawn(count, **noise):
    return list(itertools.islice(batches(Noise(**noise), 50), count))


def test_a_shuffled_epoch_reads_each_row_once_and_the_next_in_another_order():
    rows = drawn(8, batch=16, shuffle=True)
    assert [len(each) for each in rows] == [16, 16, 16, 2] * 2
    first, second = np.concatenate(rows).reshape(2, 50).tolist()
    assert sorted(first) == sorted(second) == list(range(50))
    assert first != second
    run = tw.descend(LAND, GD(0.01), max_steps=8, batch=16, shuffle=True)
    assert run.evaluations_by_step[:, 3].tolist() == [0, 16, 32, 48, 50, 66, 82, 98, 100]


@pytest.mark.parametrize("shuffle", [False, True])
def test_small_batches_lead_by_rows_read_and_end_at_a_noise_floor(shuffle):
    balls = [tw.Ball(GD(0.05), batch=size, shuffle=shuffle) for size in (1, 10, None)]
    one, ten, whole = runs = tw.Scene(LAND, balls, START, max_steps=2000).run()
    assert [run.evaluations_by_step[10, 3] for run in runs] == [10, 100, 500]
    assert one.loss[100] < ten.loss[10] < whole.loss[2]
    assert [run.diagnosis for run in runs] == ["noise_floor", "noise_floor", "arrived"]
    assert one.facts.spread > 2 * ten.facts.spread
    assert ten.remedy == ("Switch to SVRG", {}, {"lr": 0.05}, "SVRG")
    adam = tw.descend(LAND, tw.Adam(0.05), START, max_steps=2000, batch=10, shuffle=shuffle)
    assert adam.remedy[:2] == ("Use all 50 rows", {"batch": None})


def test_svrg_is_offered_at_the_lassos_noise_floor_but_not_at_the_hinges():
    lasso, given = linear(l1=0.2), {"start": START, "max_steps": 1500, "batch": 5}
    remedy = tw.descend(lasso, tw.ProximalGradient(0.01), **given).remedy
    cured = tw.descend(lasso, tw.METHODS[remedy.method](**remedy.settings), **given | remedy.scene)
    assert (remedy.method, cured.status) == ("SVRG", "arrived")
    hinge = linear(1.0 * (Y > 4), loss="hinge", ridge=0.1)
    runs = [tw.descend(hinge, GD(0.1), seed=seed, **given) for seed in range(4)]
    assert {run.diagnosis for run in runs} == {"noise_floor"}
    assert runs[0].remedy is None


def test_only_svrg_arrives_at_a_constant_step_size_and_wins_by_rows():
    balls = [tw.Ball(method(0.05), batch=5) for method in (GD, tw.SVRG)]
    sgd, svrg, whole = runs = tw.Scene(LAND, [*balls, GD(0.05)], START, max_steps=2000).run()
    assert (sgd.status, svrg.status, svrg.settled) == ("stopped", "arrived", svrg.steps)
    assert svrg.end == pytest.approx(BEST, abs=1e-3)
    assert svrg.evaluations.rows == 2 * 5 * svrg.steps + 50 * -(-svrg.steps // 10)
    entrants = [Entrant(n, run.name, run.start, finish_of(run)) for n, run in enumerate(runs)]
    assert [each["place"] for each in standings(entrants, unit="row")] == [3, 1, 2]
    assert standings(entrants, unit="epoch")[2]["result"] == f"{whole.settled} epochs"
    assert "fairer to count" in ranking_note(entrants)
    assert "fairer to count" not in ranking_note(entrants, unit="row")


def test_svrg_follows_its_rule():
    w = START
    for k, rows in enumerate(drawn(20, batch=8, seed=4)):
        if k % 7 == 0:
            q, whole = w, gradient(w, np.arange(50))
        w = w - 0.03 * (gradient(w, rows) - gradient(q, rows) + whole)
    run = tw.descend(LAND, tw.SVRG(0.03), START, 20, seed=4, batch=8)
    assert run.end == pytest.approx(w, rel=1e-11)


def test_svrg_finds_the_exact_zeros_of_the_lasso():
    run = tw.descend(linear(l1=0.2), tw.SVRG(0.05), START, batch=5)
    assert run.status == "arrived"
    assert run.end == pytest.approx(
        [4.117795, 2.800674, 0, 0, -1.798102, 0, 0, 0.285207, 0], abs=1e-5
    )
    assert np.count_nonzero(run.end) == 4


def test_the_batch_of_a_function_has_its_penalty_once():
    land = tw.function(loss, START + 1, rows=50, l1=0.3)
    assert land.batch_grad(BEST, np.arange(50)) == pytest.approx(land.grad(BEST))


def test_a_table_of_results_names_the_batch_and_the_rows_read():
    row = facts(tw.descend(LAND, GD(0.05), max_steps=3, batch=4, shuffle=True))
    assert "shuffled batches of 4, seed 0" in row["settings"]
    assert row["evaluations"].endswith("12 rows")


def test_a_shuffled_batch_of_every_row_is_gradient_descent():
    plain, whole = (tw.descend(LAND, GD(0.3), START, batch=b, shuffle=True) for b in (None, 50))
    assert (whole.status, whole.evaluations) == ("arrived", plain.evaluations)
    np.testing.assert_array_equal(whole.path, plain.path)


def test_sgd_arrives_on_data_that_the_model_interpolates_or_with_a_decaying_step():
    assert tw.descend(linear(EXACT), GD(0.05), START, batch=2).status == "arrived"
    land, decay = tw.line_fit(scaling="standardized"), tw.Schedule("cosine", 2000)
    run = tw.descend(land, GD(0.05), max_steps=2000, batch=4, shuffle=True, schedule=decay)
    assert run.status == "arrived"
    assert run.steps > 1000


def test_sgd_comes_to_rest_among_the_many_fits_that_interpolate():
    land = tw.fit("y = a + b u + c v", {"u": [1, 2, 3, 4], "v": [2, 4, 6, 8], "y": [3, 5, 7, 9]})
    run = tw.descend(land, GD(0.01), batch=2)
    assert run.status == "stationary"
    assert run.sentence.startswith("at one of many best fits")


def test_a_chance_visit_is_no_arrival_even_if_it_lasts_100_steps():
    land = tw.line_fit(scaling="standardized")
    run = tw.descend(land, GD(0.002), max_steps=12_000, batch=4, tolerance=1.5e-3)
    stays = [len(list(group)) for near, group in itertools.groupby(run.distance < 1.5e-3) if near]
    assert max(stays) > 100
    assert (run.status, run.settled) == ("stopped", None)


@pytest.mark.parametrize("stop", ["distance", "gradient"])
def test_each_cell_of_a_sweep_over_the_batch_is_its_run(stop):
    given = {"start": START, "max_steps": 400, "shuffle": True, "stop": stop, "tolerance": 1e-3}
    rates, sizes = [0.02, 0.06], [25, 3, 50]
    swept = tw.sweep(LAND, tw.SVRG, lr=rates, batch=sizes, **given)
    equal_rows = [given | {"batch": b, "max_steps": 400 * 3 // b} for b in sizes]
    runs = [[tw.descend(LAND, tw.SVRG(lr), **each) for each in equal_rows] for lr in rates]
    assert swept.steps.tolist() == [[run.steps for run in row] for row in runs]
    assert {*swept.status.ravel()} == {"arrived", "stopped"}


def test_a_sweep_over_the_batch_ranks_by_rows_and_not_by_steps():
    swept = tw.sweep(linear(EXACT), GD, lr=0.05, batch=[2, 10], start=START, max_steps=6000)
    small, large = swept.settled
    assert 0 < large < small < 5 * large
    assert best_cell(swept)[1] == f"batch = 2 settles after drawing {2 * small:,} rows"
    assert heat(swept, "steps").tone.argmin() == 0


def test_the_tuning_map_gives_each_batch_the_same_rows():
    scene = tw.Scene(LAND, [GD(0.05)], max_steps=125).to_data()
    reply = finish(tuning_map(scene, ["batch"], "light"))
    sizes = reply["axes"][0]["values"]
    assert sizes.tolist() == [2, 3, 5, 8, 13, 20, 32, 50]
    assert reply["cells"]["steps"].tolist() == (250 // sizes).tolist()
    assert reply["best"].startswith("Best cell within 250 rows")


def test_a_stored_scene_hands_its_batch_to_its_balls():
    scene = tw.Scene(LAND, [GD(0.05), tw.Adam(0.1)], batch=128)
    stored = scene.to_data() | {"batch": 128}
    for ball in stored["balls"]:
        del ball["batch"], ball["shuffle"]
    assert links.read(links.write(stored)) == scene.to_data()
    assert [(ball.batch, ball.shuffle) for ball in scene.balls] == [(128, False)] * 2


def test_a_task_locks_the_batch_or_marks_an_arrival_with_it():
    def attempt(controls, **own):
        task = Task(tw.Scene(LAND, [ball], START), {"kind": "steps", "value": 1000}, controls)
        handed_in = tw.Scene(LAND, [tw.Ball(ball.optimizer, **own)], START)
        return mark(task, handed_in.link())[0].mark

    ball = tw.Ball(tw.SVRG(0.05), batch=5)
    assert attempt(["lr"], batch=5) == attempt(["batch"], batch=10, shuffle=True) == "met"
    assert attempt(["lr"], batch=10) == attempt(["lr"], batch=5, shuffle=True) == "changed"


@pytest.mark.parametrize("grad", [None, gradient])
def test_a_function_with_rows_takes_the_path_of_the_fit(grad):
    land = tw.function(loss, START, grad, rows=50)
    ours, fitted = (tw.descend(each, tw.SVRG(0.05), START, 12, batch=5) for each in (land, LAND))
    assert ours.path == pytest.approx(fitted.path, abs=1e-12)
    assert ours.evaluations == fitted.evaluations


def test_code_with_rows_travels_in_a_link():
    source = (
        "import numpy as np\nrows, start = 20, 0.0\n"
        "def f(w, rows):\n    return np.mean((w - rows) ** 2)"
    )
    scene = tw.Scene(tw.function_from_code(source), [tw.Ball(tw.SVRG(0.2), batch=2)])
    [run] = tw.Scene.from_link(scene.link()).run(trust_code=True)
    assert (run.status, run.minimum) == ("arrived", pytest.approx((9.5,)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tw.function(lambda w, rows: np.sum(w - rows), 0.0, rows=9), "mean loss"),
        (lambda: tw.function(lambda w: w * w, 0.0, rows=9), "must take them too"),
        (lambda: tw.function_from_code("start = 0\ndef f(w, rows): return w"), "how many"),
        (lambda: tw.descend(LAND, GD(0.1), batch=2000), "at most the 50 rows"),
        (lambda: tw.Ball(GD(0.1), batch=2, shuffle="yes"), "True or False"),
        (lambda: tw.sweep(LAND, GD, batch=[1, 2.5]), "whole number"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(tw.InputError, match=message):
        call()
