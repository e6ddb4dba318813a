"""Pictures and sweeps of a function keep to a budget, which is checked here by counting calls."""

import json

import numpy as np
import pytest
from matplotlib.figure import Figure

import thalweg as tw
from thalweg.analysis.standings import finish_of
from thalweg.page import entry
from thalweg.page.descents import WORKER, forget_descents
from thalweg.pictures.slice import sampled
from thalweg.pictures.window import Window
from thalweg.problems import from_spec

BENT = "x[0] ** 2 + 5 * (x[1] - np.sin(x[0])) ** 2 - 3"
CALLS = []


class Page:
    """A function's scene in the sandbox, as if each call took so many seconds."""

    def __init__(self, body, start, seconds, ball=None, noise=0):
        source = (
            f"import sys, numpy as np\nstart = {start}  # {seconds}\ndef f(x):\n"
            f"    sys.modules[{__name__!r}].CALLS.append(1)\n    return {body}\n"
        )
        made = tw.function_from_code(source)
        balls = [ball or tw.GradientDescent(made.safe_step)]
        self.scene = tw.Scene(made, balls, noise=noise).to_data()
        self.land = slowed(from_spec(self.scene["landscape"]).trusted(), seconds)
        self.window = {"landscape": made.spec, "center": made.start, "half_width": 4}

    def ask(self, request, **arguments):
        """Return the calls made before the first picture and in all, and the last message."""
        CALLS.clear()
        first = None
        for text, _ in entry.begin(request, json.dumps(arguments)):
            if (message := json.loads(text)) and first is None:
                first = len(CALLS)
        return first, len(CALLS), message


def slowed(land, seconds):
    assert land.derivatives
    land.seconds_a_value, land.seconds_a_gradient = seconds, 2 * seconds
    return land


@pytest.fixture(autouse=True)
def _sandbox(monkeypatch):
    monkeypatch.setattr(WORKER, "is_sandbox", True)
    monkeypatch.setattr("thalweg.page.protocol.Timer.is_due", lambda _: True)
    yield
    forget_descents()


def test_a_slow_map_comes_coarse_first_and_the_3d_view_shares_its_values():
    page = Page(BENT, [2.0, 1.0], 0.05)
    first, calls, reply = page.ask("landscape.picture", **page.window, size=64, theme="light")
    assert first < 60 < calls < 160
    assert reply["final"]["labels"] == []
    _, calls, reply = page.ask("surface.ground", **page.window)
    assert calls == 0
    assert "final" in reply


def test_a_quick_map_has_the_heights_of_f_up_to_the_edge_of_its_domain():
    land = slowed(tw.function(lambda p: p[1] ** 2 + p[0] - np.log(p[0]), [1.0, 1.0]), 1e-4)
    cut = sampled(land, Window((0.01, 0.0), 4))
    assert cut.height(np.array([1.3, 0.7])) == pytest.approx(land.f(np.array([1.3, 0.7])), 1e-4)
    assert np.isnan(cut.height(np.array([[-0.1, 0.05], [0, 0]]))).tolist() == [True, False]
    assert not cut.roughness


def test_a_slow_curve_comes_coarse_first():
    page = Page("x - np.log(x)", 3.0, 0.05)
    first, calls, reply = page.ask("curve.picture", **page.window, theme="light")
    assert first <= 17 < calls <= 140
    assert reply["final"]["bottom"] < 1 < reply["final"]["top"]


def test_ten_thousand_variables_have_a_slice_and_charts():
    page = Page("np.sum(np.linspace(1, 2, x.size) * (x - 1) ** 2)", "np.zeros(10_000)", 0.001)
    scene, spec = page.scene, page.scene["landscape"]
    assert page.ask("rolling.roll", scene=scene)[2]["final"]["ending"]["status"] == "arrived"
    for variables in (None, page.land.names[:2]):
        about = {"landscape": spec, "start": scene["start"], "variables": variables}
        cut = page.ask("slice.plane", **about, scene=scene)[2]["final"]
        window = {"center": cut["window"]["center"], "half_width": cut["window"]["halfWidth"]}
        _, calls, reply = page.ask(
            "landscape.picture", landscape=spec, **window, size=64, theme="dark", plane=cut["plane"]
        )
        assert calls < 1000
        assert reply["final"]["labels"]
    _, calls, reply = page.ask("theory.sharpness", scene=scene)
    assert calls < 6000
    assert "final" in reply


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("tuning.tuning_map", {"names": ["lr"], "theme": "light"}, "within 100 steps"),
        ("tuning.tune", {}, "70 trials of 30 steps"),
        ("ensembles.cloud", {}, "30 balls"),
    ],
)
def test_many_runs_are_shortened_or_refused_with_the_reason(name, arguments, said):
    noise = 0.1 if name == "ensembles.cloud" else 0
    page = Page(BENT, [2.0, 1.0], 0.05, noise=noise)
    _, calls, reply = page.ask(name, scene=page.scene, **arguments)
    assert calls < 10
    assert reply["error"]["message"].endswith("would take too long, at 100 ms for each gradient.")
    page = Page(BENT, [2.0, 1.0], 0.004, noise=noise)
    _, calls, reply = page.ask(name, scene=page.scene, **arguments)
    assert said in json.dumps(reply["final"])
    # Twenty seconds are 5,000 calls. Finding the minimum and a search's final come on top.
    assert calls < 4 * 5000


def test_a_sweep_ranks_by_the_loss_though_the_least_is_not_known():
    land = tw.function(lambda x: x**2 - 3, 1.0)
    sweep = tw.sweep(land, tw.GradientDescent, lr=[0.01, 0.1], max_steps=10)
    assert sweep.late_height == pytest.approx([0.98**20 - 3, 0.8**20 - 3])


def test_a_ball_on_a_floor_has_not_settled_from_its_first_step():
    land = tw.function(lambda p: (p[0] * p[1] - 1) ** 2 + 2, [3.0, 2.0])
    run = tw.descend(land, tw.GradientDescent(0.01))
    assert finish_of(run).settled > 20


@pytest.mark.parametrize(("seconds", "most", "note"), [(0.05, 150, "sketch"), (1, 5, "too long")])
def test_a_figure_frames_the_path_and_says_what_it_lacks(seconds, most, note):
    def f(p):
        CALLS.append(1)
        return np.sum((p - 12) ** 2 + np.sin(p))

    run = tw.descend(slowed(tw.function(f, [0.0, 1.0]), seconds), tw.BFGS())
    CALLS.clear()
    ax = run.plot(Figure().subplots())
    assert len(CALLS) < most
    low, high = np.transpose([ax.get_xlim(), ax.get_ylim()])
    assert np.all((low < run.path) & (run.path < high))
    texts = [artist.get_text() for artist in ax.findobj(lambda a: hasattr(a, "get_text"))]
    assert note in " ".join(texts)


@pytest.mark.parametrize("steps", [(1, 50), (50, 1)])
def test_a_chart_shows_a_loss_below_zero_beside_one_above(steps):
    land, ax = tw.function(lambda x: x**2 - 1, 3.0), Figure().subplots()
    for most in steps:
        tw.descend(land, tw.GradientDescent(0.1), max_steps=most).plot(ax, "loss")
    assert (ax.get_yscale(), ax.get_ylabel()) == ("linear", "f")
    assert ax.get_ylim()[0] < -0.99
