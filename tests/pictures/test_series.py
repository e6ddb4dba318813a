"""The charts' series, as the page gets them and as `run.plot` draws them."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import thalweg as tw
from thalweg.analysis.series import scale_of, series_of
from thalweg.page.requests.rolling import roll


@pytest.fixture
def ax():
    return Figure().add_subplot()


def series_in_page(scene):
    answering = roll(scene.to_data())
    try:
        while True:
            next(answering)
    except StopIteration as end:
        return {one["name"]: one for one in end.value["series"]}


def test_the_best_loss_is_the_running_minimum_in_the_page_and_in_a_figure(ax):
    scene = tw.Scene(tw.valley(), [tw.Momentum(0.019, 0.95)])
    [run] = scene.run()
    best = np.minimum.accumulate(run.loss)
    assert (best < run.loss).any()
    np.testing.assert_array_equal(series_in_page(scene)["best"]["values"], best)
    np.testing.assert_array_equal(run.plot(ax, "best").lines[0].get_ydata(), best)


def test_the_best_of_a_maximized_f_rises_and_skips_a_forbidden_start(ax):
    land = tw.formula("x + y", maximize=True, subject_to="x <= 1")
    run = tw.descend(land, tw.GradientDescent(1), (5, 0), max_steps=3)
    np.testing.assert_array_equal(run.plot(ax, "best").lines[0].get_ydata(), [np.nan, 2, 3, 4])


def test_a_methods_columns_are_offered(ax):
    scene = tw.Scene(tw.valley(), [tw.SteepestDescent()], max_steps=9)
    [run], alpha = scene.run(), series_in_page(scene)["alpha"]
    assert alpha["title"] == run.plot(ax, "alpha").get_ylabel() == "step length α"
    np.testing.assert_allclose(alpha["values"][1:], run.step_length[1:] / run.slope[:-1])


def test_a_loops_numbers_share_an_axis_that_shows_them_all(ax):
    def counting(first):
        def loop(grad, x):
            for k in range(9):
                x = x / 2
                yield x, {"loss": first + k}

        return tw.descend(tw.valley(), loop)

    assert counting(1).plot(ax, "loss (own)").get_yscale() == "log"
    assert counting(-4).plot(ax, "loss (own)").get_yscale() == "linear"
    assert counting(1).plot(ax, "loss (own)").get_yscale() == "linear"
    with pytest.raises(tw.InputError, match=r"loss \(own\)"):
        counting(1).plot(ax, "gap")


def test_weights_that_end_at_zero_are_ringed_where_they_get_there(ax):
    land = tw.formula("(x + 1)^2 + (y - 2)^2 + (z - 1)^2", subject_to="x >= 0")
    scene = tw.Scene(land, [tw.GradientDescent(0.25)], (3, 1, 0))
    ring = scene.run()[0].plot(ax, "weights").lines[3]
    assert ring.get_xydata().tolist() == [[2, 0]]
    assert [text.get_text() for text in ax.texts][1:] == ["y", "z"]
    assert "One ends at exactly 0" in series_in_page(scene)["weights"]["note"]
    assert "weights" not in series_in_page(tw.Scene(tw.valley(), [tw.Newton()]))


def test_the_lassos_weights_are_drawn_without_the_intercept(ax):
    table = {"u": [1, 1, -1, -1], "v": [1, -1, 1, -1], "y": [102.3, 101.7, 98.3, 97.7]}
    scene = tw.Scene(tw.fit("y = a + b u + c v", table, l1=0.5), [tw.ProximalGradient(0.5)])
    assert scene.run()[0].plot(ax, "weights").get_ylim()[1] < 2
    assert [text.get_text() for text in ax.texts][1:] == ["b"]
    assert series_in_page(scene)["weights"]["omitted"] == [0]


def test_the_axis_counts_rows_and_epochs_where_there_are_data(ax):
    land = tw.line_fit()
    run = tw.descend(land, tw.GradientDescent(0.01), max_steps=5, batch=2)
    run.plot(ax, "loss", count="rows")
    run.plot(ax, "loss", count="epochs")
    rows, epochs = (line.get_xdata() for line in ax.lines)
    assert (rows.tolist(), ax.get_xlabel()) == ([0, 2, 4, 6, 8, 10], "rows read")
    np.testing.assert_allclose(epochs, rows / land.rows)
    with pytest.raises(tw.InputError, match="count must be"):
        tw.descend(tw.valley(), tw.Newton()).plot(ax, "loss", count="rows")


@pytest.mark.parametrize("order", [1, -1])
def test_a_chart_shows_f_for_all_runs_once_one_goes_below_the_minimum(ax, order):
    land = tw.formula("(x - 2)^2 + (y - 1)^2", subject_to="y >= x^2, x + y <= 2")
    runs = tw.Scene(land, [tw.SQP(), tw.Barrier()][::order], start=(0, 1)).run()
    for run in runs:
        run.plot(ax, "loss")
    assert (ax.get_ylabel(), ax.get_yscale()) == ("f", "linear")
    assert [list(line.get_ydata()) for line in ax.lines] == [list(run.loss) for run in runs]


def test_an_infeasible_zero_of_f_does_not_make_the_chart_logarithmic():
    run = tw.descend(tw.formula("x^2 + 4y^2", subject_to="xy = 2"), tw.AugmentedLagrangian())
    loss = series_of(run)["height"]
    assert loss.measure().min() < 1e-9
    assert scale_of(loss, loss.measure()) == "linear"
