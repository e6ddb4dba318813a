import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import thalweg as tw
from grounds import ground_for
from thalweg.basics.controls import Number
from thalweg.engine.criteria import Criteria
from thalweg.engine.ensemble import Ensemble
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Scheduler
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import controls_of, suggested
from thalweg.pictures.basins import LOST, destinations
from thalweg.pictures.tuning import best_coloring, guides
from thalweg.problems import KINDS, from_spec


def outcome(run):
    return run.status, run.steps, -1 if run.settled is None else run.settled


@pytest.mark.parametrize("method", METHODS.values())
@settings(max_examples=6)
@given(
    kind=st.sampled_from([kind for kind in KINDS if kind != "network"]),
    shares=st.lists(st.floats(0, 1), min_size=3, max_size=3),
    conditions=st.sampled_from(
        [
            {},
            {},
            {"stop": "gradient", "tolerance": 1e-2},
            {"noise": 0.1, "seed": 3},
            {"fence": False},
        ]
    ),
)
def test_every_cell_is_the_run_that_descend_gives(method, kind, shares, conditions):
    land = ground_for(method, tw.bowl(5, 30) if kind == "bowl" else from_spec({"kind": kind}))
    numbers = [(n, c) for n, c in controls_of(method).items() if isinstance(c, Number)][:2]
    axes = {name: c.slider_on(land).at(np.array(shares[i:])) for i, (name, c) in enumerate(numbers)}
    base = suggested(method, land)
    swept = tw.sweep(land, method, max_steps=120, **conditions, **base | axes)
    assert swept.status.shape == tuple(len(values) for values in axes.values())
    for cell in np.ndindex(swept.status.shape):
        ball = method(**base | {name: axes[name][i] for name, i in zip(axes, cell, strict=True)})
        run = outcome(tw.descend(land, ball, land.start, 120, **conditions))
        if (swept.status[cell], swept.steps[cell], swept.settled[cell]) != run:
            beside = tw.descend(land, ball, np.nextafter(land.start, 9), 120, **conditions)
            assert outcome(beside) != run, "only a chaotic setting may differ"


def test_the_reference_runs_as_one_sweep():
    swept = tw.sweep(tw.valley(), tw.Momentum, beta=[0, 0.8], lr=[0.019, 0.021, 0.001])
    assert swept.status[:, 0].tolist() == ["arrived", "left", "stopped"]
    assert swept.steps[:, 0].tolist() == [385, 23, 1000]
    assert swept.steps[0, 1] == 57
    assert best_coloring(swept) == "steps"
    assert guides(swept).boundary["lr"] == pytest.approx([0.02, 0.036])
    assert guides(swept).best == pytest.approx({"lr": 4 / 121, "beta": 81 / 121})


def test_noisy_cells_are_ranked_by_their_last_tenth():
    schedule = tw.Schedule("step", 200)
    shared = {"noise": 0.05, "batch": 4, "max_steps": 255, "schedule": schedule}
    swept = tw.sweep(tw.line_fit(), tw.GradientDescent, lr=[0.1, 0.3, 5], **shared)
    run = tw.descend(tw.line_fit(), tw.GradientDescent(0.3), **shared)
    assert swept.late_height[1] == pytest.approx(run.loss[-26:].mean() - run.land.lowest)
    assert np.isnan(swept.late_height[2])
    assert best_coloring(swept) == "loss"


@pytest.mark.parametrize(
    ("axes", "advice"),
    [
        ({"lr": []}, "flat list"),
        ({"lr": [[0.1]]}, "flat list"),
        ({"lr": [0.1, -1]}, "above 0"),
        ({"gamma": [0.1]}, "has no 'gamma'"),
        ({"lr": np.ones(3000), "beta": np.zeros(3000)}, "at most"),
    ],
)
def test_bad_axes(axes, advice):
    with pytest.raises(tw.InputError, match=advice):
        tw.sweep(tw.valley(), tw.Momentum, **axes)


def test_memory_does_not_grow_with_the_steps():
    peaks = []
    for steps in 1000, 5000:
        tracemalloc.start()
        tw.sweep(tw.valley(), tw.GradientDescent, lr=np.full(2000, 1e-5), max_steps=steps)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_basins_name_the_minimum_that_each_start_reaches():
    land, ball = tw.himmelblau(), tw.GradientDescent(0.014)
    starts = np.append(np.reshape(land.known.sample(4**2), (2, -1)), [[30], [0]], axis=1)
    ensemble = Ensemble(land, Scheduler(ball), starts, Criteria(), Noise(), until="arrival")
    while not ensemble.done:
        ensemble.advance()
    runs = [tw.descend(land, ball, start) for start in starts.T]
    expected = [land.minima.index(land.known.nearest_minimum(run.end)) for run in runs[:-1]]
    assert destinations(land, ensemble, can_arrive=True).tolist() == [*expected, LOST]
    assert set(expected) == {0, 1, 2, 3}
    assert ensemble.stopping.steps.tolist() == [run.steps for run in runs]


def test_a_mini_batch_gradient_is_that_of_its_rows():
    land, rows = tw.line_fit(scaling="standardized"), np.array([3, 3, 17])
    t = (land.x[rows] - land.x.mean()) / land.x.std()
    residual = 0.5 + 2 * t - land.y[rows]
    assert land.batch_grad((0.5, 2), rows) == pytest.approx(
        (residual.mean(), (residual * t).mean())
    )
    assert land.batch_grad((0.5, 2), np.arange(20)) == pytest.approx(land.gradient(0.5, 2))


@pytest.mark.parametrize("noise", [0, 0.5])
def test_a_sweep_in_pieces_equals_the_whole(monkeypatch, noise):
    def swept():
        lr, beta = np.linspace(0.001, 0.04, 13), np.linspace(0, 0.95, 15)
        return tw.sweep(tw.valley(), tw.Momentum, lr=lr, beta=beta, max_steps=300, noise=noise)

    whole = swept()
    monkeypatch.setattr("thalweg.engine.sweep._ENTRIES_AT_ONCE", 10)
    pieces = swept()
    for name in "status", "steps", "settled":
        np.testing.assert_array_equal(getattr(pieces, name), getattr(whole, name))
    np.testing.assert_allclose(pieces.late_height, whole.late_height, atol=1e-6)
