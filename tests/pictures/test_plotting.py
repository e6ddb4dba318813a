import io
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure

import thalweg as tw
from thalweg.pictures.colors import BALL_COLORS
from thalweg.pictures.figures.runs import KINDS

RACE = tw.Scene(tw.valley(), [tw.Momentum(0.019, 0.8), tw.GradientDescent(0.021)]).run()


@pytest.fixture
def ax():
    """An Axes that must render without a warning, and leave Matplotlib's settings as they were."""
    before = dict.copy(mpl.rcParams)
    axes = Figure(figsize=(4, 4), dpi=40).add_subplot()
    yield axes
    axes.figure.savefig(io.BytesIO(), format="png")
    assert dict.copy(mpl.rcParams) == before


def labelled(ax):
    handles, labels = ax.get_legend_handles_labels()
    return dict(zip(labels, handles, strict=True))


def test_a_race_shares_one_map(ax):
    assert [run.plot(ax) for run in RACE] == [ax, ax]
    lines = labelled(ax)
    assert list(lines) == ["1. Momentum: η = 0.019, β = 0.8", "2. Gradient descent: η = 0.021"]
    for run, line, color in zip(RACE, lines.values(), BALL_COLORS["light"], strict=False):
        np.testing.assert_array_equal(line.get_xydata(), run.path)
        assert line.get_color() == color
    assert len(ax.images) == 1
    assert ax.get_xlim() == ax.get_ylim() == (-2.5, 2.5)
    with pytest.raises(tw.InputError, match="another landscape"):
        tw.descend(tw.beale(), tw.Newton()).plot(ax)


def test_the_loss_chart_is_logarithmic_and_suits_a_dark_background(ax):
    ax.set_facecolor("black")
    line = labelled(RACE[0].plot(ax, "loss", number=3, label="mine"))["mine"]
    np.testing.assert_array_equal(line.get_ydata(), RACE[0].loss)
    assert (ax.get_yscale(), line.get_color()) == ("log", BALL_COLORS["dark"][2])


def test_one_variable_hops_along_its_curve(ax):
    land = tw.two_dips()
    for run in tw.Scene(land, [tw.GradientDescent(0.1), tw.Newton()], -4).run():
        *_, hops = labelled(run.plot(ax)).values()
        np.testing.assert_array_equal(hops.get_xydata().T, [run.path[:, 0], run.loss])
    x, y = ax.lines[0].get_xydata().T
    np.testing.assert_allclose(y, land.value(x))
    assert ax.get_xlim()[0] < -4


def test_many_variables_share_one_slice_that_says_so(ax):
    runs = tw.Scene(tw.bowl(5, 10), [tw.GradientDescent(0.1), tw.Momentum(0.1, 0.5)]).run()
    runs[0].plot(ax, variables=("x4", "x2"))
    for run, line in zip(runs, labelled(runs[1].plot(ax)).values(), strict=True):
        np.testing.assert_array_equal(line.get_xydata(), run.path[:, [3, 1]])
    assert (ax.get_xlabel(), len(ax.images)) == ("x4", 1)
    assert any("A slice along x4 and x2" in text.get_text() for text in ax.texts)
    with pytest.raises(tw.InputError, match="another slice"):
        runs[1].plot(ax, variables=("x1", "x2"))
    ax.clear()
    assert runs[1].plot(ax).get_xlabel() == "main direction"


def test_a_bowl_is_taken_apart_by_direction(ax):
    run = tw.descend(tw.bowl(3, 4), tw.GradientDescent(0.1), max_steps=5)
    errors = [line[:, 1] for line in run.plot(ax, "modes").collections[0].get_segments()]
    np.testing.assert_allclose(errors, np.power.outer([0.9, 0.8, 0.6], np.arange(6)))


def test_the_loss_is_measured_from_a_minimum_that_only_the_run_found(ax):
    land = tw.formula("(x - 30)^2 + (y - 40)^2 + 7", (0, 0), 2)
    run = tw.descend(land, tw.GradientDescent(0.25), (0, 0))
    [line] = labelled(run.plot(ax, "loss")).values()
    np.testing.assert_allclose(line.get_ydata()[:3], [2500, 625, 156.25])


@pytest.mark.parametrize("n", [1, 2, 7])
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in {"model", "along"}])
def test_runs_that_overflow_or_never_move_can_be_drawn(ax, kind, n):
    land = tw.valley() if n == 2 else tw.bowl(n)
    still = tw.descend(land, tw.Newton(), 0)
    wild = tw.descend(land, tw.GradientDescent(9), fence=False)
    assert wild.status == "undefined"
    first, second = ax.figure.subplots(2)
    for axes, runs in (first, [still, wild]), (second, [wild, still]):
        for run in runs[: 1 if kind == "modes" else 2]:
            run.plot(axes, kind)
        assert len(axes.collections) if kind == "modes" else len(labelled(axes)) == 2


def test_an_unbounded_maximized_formula_is_charted_as_typed(ax):
    run = tw.descend(tw.formula("x + y", maximize=True), tw.GradientDescent(1), (-1, -2))
    [line] = labelled(run.plot(ax, "loss")).values()
    assert line.get_ydata()[:3].tolist() == [-3, -1, 1]


def test_a_name_is_not_mathtext(ax):
    class Dear(tw.GradientDescent):
        title = r"$\nonsense{$"

    tw.descend(tw.valley(), Dear(0.019)).plot(ax, "loss")
    assert ax.legend().get_texts()[0].get_text().startswith(r"1. \$\nonsense{\$")


def test_the_tuning_map_shows_the_boundary_and_the_optimum(ax):
    lr, beta = [0.039, 0.002, 0.02], np.linspace(0, 0.9, 4)
    lines = labelled(tw.sweep(tw.valley(), tw.Momentum, lr=lr, beta=beta).plot(ax))
    np.testing.assert_allclose(lines["stability limit"].get_xdata(), 2 * (1 + beta) / 100)
    np.testing.assert_allclose(lines["best by theory"].get_xydata(), [[4 / 121, 81 / 121]])
    cells = ax.collections[0].get_array()
    assert cells.shape == (4, 3, 4)
    assert mpl.colors.to_hex(cells[0, -1] / 255) == lines["left the map"].get_color()


def test_one_setting_gives_a_curve(ax):
    swept = tw.sweep(tw.valley(), tw.GradientDescent, lr=[0.021, 0.019, 0.01])
    lines = labelled(swept.plot(ax))
    np.testing.assert_allclose(lines["Gradient descent"].get_ydata(), [735, 385, np.nan])
    assert lines["stability limit"].get_xdata()[0] == pytest.approx(0.02)


@pytest.mark.parametrize("beta", [0.5, [0.5]])
def test_a_sweep_in_which_every_ball_is_lost_can_be_drawn(ax, beta):
    tw.sweep(tw.valley(), tw.Momentum, lr=[1, 10, 100], beta=beta).plot(ax)
    assert (ax.get_xscale(), ax.get_xlabel()) == ("log", "step size η")


def test_mistakes_are_named(ax):
    with pytest.raises(tw.InputError, match="kind must be"):
        RACE[0].plot(ax, "pie")
    with pytest.raises(tw.InputError, match='kind="loss"'):
        RACE[0].plot("loss")
    with pytest.raises(tw.InputError, match="one or two swept settings, not 3"):
        tw.sweep(tw.valley(), tw.Adam, lr=[1], beta1=[0], beta2=[0], max_steps=1).plot(ax)


def test_only_plotting_needs_matplotlib():
    code = """
import sys
sys.modules["matplotlib"] = sys.modules["contourpy"] = None
import thalweg as tw
run = tw.descend(tw.valley(), tw.Newton())
print(len(run._repr_html_()))
run.plot()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert int(done.stdout) > 0
    assert 'pip install ".[plot]"' in done.stderr.splitlines()[-1]
