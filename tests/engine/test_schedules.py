"""Schedules, judged by the steps that a ball really takes."""

import numpy as np
import pytest

import thalweg as tw
from thalweg.analysis.captions import ball_line
from thalweg.engine.scheduler import SHAPES, Scheduler

STEPS = np.array([1, 20, 21, 51, 101, 200])


def shares(schedule):
    run = tw.descend(tw.valley(), tw.GradientDescent(1e-3), max_steps=230, schedule=schedule)
    assert "nan" not in run.explanation.lower()
    return run.step_length[1:] / np.hypot(*run.gradient[:-1].T) / 1e-3


@pytest.mark.parametrize(
    ("shape", "settings", "expected"),
    [
        ("constant", {}, [1] * 6),
        ("step", {}, [1, 1, 0.5, 0.25, 1 / 32, 1 / 32]),
        ("cosine", {}, [1, 0.9144, 0.9055, 0.505, 0.01, 0.01]),
        ("cosine", {"final": 0.5}, [1, 0.9568, 0.9523, 0.75, 0.5, 0.5]),
        ("exponential", {}, [1, 0.4169, 0.3981, 0.1, 0.01, 0.01]),
        ("polynomial", {}, [1, 0.8119, 0.802, 0.505, 0.01, 0.01]),
        ("polynomial", {"power": 2, "final": 0.2}, [1, 0.7249, 0.712, 0.4, 0.2, 0.2]),
        ("inverse", {}, 1 / STEPS),
        ("inverse", {"power": 0.5}, 1 / np.sqrt(STEPS)),
    ],
)
def test_each_shape_alone_and_after_a_warm_up(shape, settings, expected):
    alone = shares(tw.Schedule(shape, 100, **settings))
    assert alone[STEPS - 1] == pytest.approx(expected, abs=1e-4)
    warmed = shares(tw.Schedule(shape, 100, warmup=4, **settings))
    assert warmed == pytest.approx([0.25, 0.5, 0.75, 1, *alone[:-4]])


@pytest.mark.parametrize("shape", SHAPES)
def test_the_step_size_is_called_steady_only_once_it_is(shape):
    scheduler = Scheduler(tw.GradientDescent(1), schedule=tw.Schedule(shape, 10, warmup=5))
    later = {scheduler.at(k).lr for k in range(1, 40) if k > scheduler.steady_from}
    assert len(later) == (0 if shape == "inverse" else 1)


def test_a_link_and_a_caption_tell_the_whole_schedule():
    schedule = tw.Schedule("polynomial", 50, warmup=5, final=0.1, power=2)
    scene = tw.Scene(tw.valley(), [tw.Ball(tw.Adam(0.1), schedule=schedule)])
    assert tw.Scene.from_link(scene.link()).balls[0].schedule == schedule
    assert ball_line(tw.GradientDescent(0.1), schedule=schedule) == (
        "η = 0.1; warm-up of 5 steps, then polynomial of power 2 to 0.1 η over 50 steps"
    )
    assert ball_line(tw.GradientDescent(0.1), schedule=tw.Schedule("inverse")) == "η = 0.1; 1/k"


@pytest.mark.parametrize(
    ("settings", "named"),
    [({"warmup": -1}, "warm-up"), ({"final": 0}, "final share"), ({"power": "2"}, "power")],
)
def test_a_bad_setting_is_named(settings, named):
    with pytest.raises(tw.InputError, match=named):
        tw.Schedule("polynomial", **settings)
