import itertools
import re

import numpy as np
import pytest

import thalweg as tw
from thalweg.pictures.contours import contours, labels
from thalweg.pictures.levels import in_full, roundest
from thalweg.pictures.relief import relief
from thalweg.pictures.slice import Slice
from thalweg.pictures.window import HeightScale, Window
from thalweg.problems import KINDS

MAPS = [land for kind in KINDS.values() if len((land := kind.make()).names) == 2]


def brightness(land, size=101):
    return relief(land, Window.of(land), size)[..., :3].sum(axis=-1, dtype=int)


def test_the_relief_is_darkest_at_the_minimum_with_y_upwards():
    picture = relief(tw.valley(kappa=1), Window((-1, -0.5), 2.525), 101)[..., :3].sum(axis=-1)
    row, column = np.unravel_index(picture.argmin(), picture.shape)
    assert (column, row) == pytest.approx((70, 40), abs=1)


def test_light_comes_from_the_upper_left():
    bowl = brightness(tw.valley(kappa=1))
    assert bowl[60, 60] > bowl[40, 40] + 20


def test_bands_leave_no_seams():
    bowl = brightness(tw.valley(kappa=1), 600)
    assert np.abs(np.diff(bowl[:, 100])).max() <= 9


@pytest.mark.parametrize("land", [tw.valley(10_000), *MAPS], ids=repr)
def test_contours_are_level(land):
    window = Window.of(land)
    points = contours(land, window)
    tones = HeightScale(land, window).tone(*points.T)
    lines = [line[1:] for line in np.split(tones, np.flatnonzero(np.isnan(tones))) if line.size > 2]
    assert len(lines) >= 15
    assert max(np.std(line) for line in lines) < 0.012


def number_in(text):
    plain = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
    return float(re.sub(r"^(-?)10(?=-)", r"\g<1>1e", plain).replace("·10", "e"))


BOWL = tw.bowl(5, 100)
QUARTIC = tw.formula("a^4 + b^2 + (c - a)^2 + 70")
LABELLED = [
    *MAPS,
    tw.formula("x^2 + 3y^2 + 1000"),
    tw.formula("7 - x^2 - 3y^2", maximize=True),
    tw.formula("x - log(x) + y^2"),
    Slice.of(BOWL, np.array([np.ones(5), np.full(5, 0.5)]), ("x1", "x2")),
    Slice.of(QUARTIC, np.array([np.ones(3), np.full(3, 0.5)]), ("a", "b")),
]


@pytest.mark.parametrize("land", LABELLED, ids=repr)
def test_a_label_lies_along_the_contour_of_its_value(land):
    window = Window.of(land)
    found = labels(land, window)
    assert len(found) >= 3
    for text, right, up, angle in found:
        # Two pixels to either side, f is above and below the value written.
        across = 0.01 * np.outer([-1, 1], [-np.sin(angle), np.cos(angle)])
        sides = window.center + window.half_width * (across + np.array([right, up]))
        low, high = sorted(land.sign * land.f(sides.T))
        assert low < number_in(text) < high
    for one, other in itertools.combinations(found, 2):
        assert np.hypot(one.right - other.right, one.up - other.up) > 0.25


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [(0.8, 1.3, "1"), (-3, 40, "0"), (262, 310, "300"), (1000.012, 1000.017, "1,000.015")],
)
def test_levels_are_round(low, high, text):
    assert in_full(roundest(low, high)) == text


def test_flat_ground_has_no_labels():
    land = tw.formula("0x + 0y + 1")
    assert labels(land, Window.of(land)) == []
