import math

import numpy as np
import pytest

import thalweg as tw
from thalweg.basics.words import figure, figure_apart

BALL = tw.GradientDescent(0.01)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: tw.GradientDescent(-0.1), r"step size \(lr\) must be a number above 0, not -0.1"),
        (lambda: tw.GradientDescent(math.nan), "step size"),
        (lambda: tw.GradientDescent("0.1"), "step size"),
        (lambda: tw.GradientDescent(10**400), "step size"),
        (lambda: tw.GradientDescent(np.array([0.1, math.nan])), "step size"),
        (lambda: tw.Momentum(0.1, 1), "at least 0 and below 1"),
        (lambda: tw.Newton(radius=0), "radius"),
        (lambda: tw.Newton(shift="no"), "shift must be one of True, False"),
        (lambda: tw.valley(kappa=0.5), "at least 1"),
        (lambda: tw.line_fit(scaling="normal"), "'centered'"),
        (lambda: tw.line_fit([1, 2]), "y must be a flat list"),
        (lambda: tw.line_fit([1, 2], [1]), "one y for each x"),
        (lambda: tw.line_fit([1], [1]), "from 2 to"),
        (lambda: tw.line_fit([3, 3], [1, 2]), "x must vary"),
        (lambda: tw.descend(tw.valley(), BALL, (1, math.inf)), "two finite numbers"),
        (lambda: tw.descend(tw.valley(), BALL, (1, 2, 3)), "two finite numbers"),
        (lambda: tw.descend(tw.valley(), BALL, "12"), "two finite numbers"),
        (lambda: tw.descend(tw.valley, BALL), r"valley\(\)"),
        (lambda: tw.descend(tw.valley(), tw.Newton), "init and step"),
        (lambda: tw.descend(tw.valley(), tw.GradientDescent(np.array([0.01, 0.02]))), "sweep"),
        (lambda: tw.descend(tw.valley(), BALL, max_steps=2.5), "whole number"),
        (lambda: tw.descend(tw.valley(), BALL, noise=-1), "noise"),
        (lambda: tw.descend(tw.valley(), BALL, seed=-1), "seed"),
        (lambda: tw.descend(tw.valley(), BALL, stop="soon"), "'gradient'"),
        (lambda: tw.descend(tw.valley(), BALL, tolerance=0), "tolerance"),
        (lambda: tw.descend(tw.valley(), BALL, batch=4), "Use a fit"),
        (lambda: tw.descend(tw.valley(), BALL, changes=[(3, {"beta": 0.5})]), "has no 'beta'"),
    ],
)
def test_a_bad_argument_says_what_to_change(call, advice):
    with pytest.raises(tw.InputError, match=advice):
        call()


def test_numpy_numbers_are_numbers():
    ball = tw.GradientDescent(np.float32(0.015625))
    run = tw.descend(tw.valley(np.int64(100)), ball, np.array([1, 0]), np.int32(5))
    assert run.steps == 5


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-0.0, "0"),
        (0.019, "0.019"),
        (100, "100"),
        (1234.5, "1,230"),
        (0.99961, "1"),
        (-4.4e-5, "−4.4·10⁻⁵"),
        (1e-12, "10⁻¹²"),
        (999_999, "10⁶"),
    ],
)
def test_figures(value, text):
    assert figure(value) == text


def test_a_rate_just_under_one_is_not_written_as_one():
    assert figure_apart(0.99961, 1) == "0.9996"


@pytest.mark.parametrize(
    "call",
    [
        lambda scene, folder: tw.Scene.load(folder / "missing.json"),
        lambda scene, folder: scene.save(folder / "missing" / "scene.json"),
        lambda scene, folder: scene.link(None),
        lambda scene, folder: tw.valley(np.array([1.0, 2.0])),
    ],
)
def test_what_cannot_be_used_is_an_input_error(call, tmp_path):
    with pytest.raises(tw.InputError):
        call(tw.Scene(tw.valley(), [BALL]), tmp_path)
