import tracemalloc

import numpy as np
import pytest

import thalweg as tw
from thalweg.pictures.contours import contours, labels
from thalweg.pictures.relief import relief
from thalweg.pictures.slice import Slice
from thalweg.pictures.window import Window
from thalweg.problems import Landscape


class Ripples(Landscape):
    """No known minimum, and a count of the points at which f was asked for."""

    title, minima, points = "Ripples", (), 0

    def __init__(self, n, rows=0, depth=1.0):
        self.names = tuple(f"w{i}" for i in range(n))
        self.start, self.center, self.rows, self.depth = (1.0,) * n, (0.0,) * n, rows, depth

    def f(self, p):
        self.points += p[0].size
        return (p * p + self.depth * np.sin(3 * p)).sum(axis=0)

    def grad(self, p):
        return 2 * p + 3 * self.depth * np.cos(3 * p)


def path_of(land, lr=0.0019, beta=0.0, steps=1000):
    return tw.descend(land, tw.Momentum(lr, beta), max_steps=steps).path


def scattered(cut):
    shares = np.random.default_rng(0).uniform(-1, 1, (2, 500))
    return np.array(cut.center)[:, None] + cut.half_width * shares


@pytest.mark.parametrize(("steps", "tolerance"), [(300, 1e-12), (20_000, 1e-4)])
def test_the_plane_of_the_path_holds_what_the_two_leading_singular_values_do(steps, tolerance):
    land = tw.bowl()
    path = path_of(land, steps=steps)
    cut = Slice.of(land, path)
    squares = np.linalg.svd(path - path[-1], compute_uv=False) ** 2
    assert cut.share == pytest.approx(squares[:2].sum() / squares.sum(), abs=tolerance)
    assert f"holds {100 * cut.share:.0f}\u00a0%" in cut.caption
    flat = cut.project(path)
    assert flat[0, 0] < 0 < flat[0, 1]
    assert not flat[-1].any()
    assert all(map(Window.of(cut).holds, flat))


def test_two_variables_keep_their_values_and_the_rest_are_held_at_the_end():
    land = tw.bowl(4, 10)
    path = path_of(land, 0.05, steps=5)
    cut = Slice.of(land, path, ("x4", "x2"))
    assert cut.axes == ("x4", "x2")
    assert cut.project(path) == pytest.approx(path[:, [3, 1]])
    assert cut.f(np.array([0.3, 0.7])) == pytest.approx(
        land.value(path[-1, 0], 0.7, path[-1, 2], 0.3)
    )
    squares = np.square(path - path[-1]).sum(axis=0)
    assert cut.share == pytest.approx(squares[[1, 3]].sum() / squares.sum())
    assert cut.minima == (), "The minimum is not in this plane"
    assert Slice.of(land, path_of(land, 0.05), ("x4", "x2")).minima == ((0, 0),)
    for wrong in [("x1", "x1"), ("x1", "y"), ("x1",)]:
        with pytest.raises(tw.InputError, match="two different variables"):
            Slice.of(land, path, wrong)


@pytest.mark.parametrize(
    ("path", "share"),
    [
        ([[1, 1, 1]], None),
        ([[0, 0, 0], [0, 0, 0]], None),
        ([[1, 1, 1], [0, 0.5, 0]], 1),
        ([[1, 0, 0], [0.5, 0, 0], [0.25, 0, 0]], 1),
        ([[1, 1, 1], [1, 2, -3], [1e200, 1, -1e200], [np.inf, np.nan, 1]], 1),
        ([[1, 1, 1], [np.nan] * 3], None),
    ],
)
@pytest.mark.parametrize("land", [tw.bowl(3, 10), Ripples(3)], ids=repr)
def test_any_path_has_a_plane(land, path, share):
    cut = Slice.of(land, np.array(path, float))
    assert cut.plane.directions @ cut.plane.directions.T == pytest.approx(np.eye(2))
    assert cut.share == pytest.approx(share)
    assert 0.1 < cut.half_width < 10
    assert len(np.unique(relief(cut, Window.of(cut), 32))) > 50


def test_the_picture_holds_still_while_a_slider_moves():
    land, last, windows = tw.bowl(20, 100), None, set()
    for beta in np.arange(0, 0.9, 0.02):
        cut = Slice.of(land, path_of(land, 0.015, beta), like=last)
        if last:
            assert np.all((cut.plane.directions * last.plane.directions).sum(axis=1) > 0.5)
        last = cut
        windows.add(Window.of(cut))
    assert len(windows) <= 2
    last.plane.directions[:] *= -1
    again = Slice.of(land, path_of(land, 0.015, 0.88), like=last)
    assert again.plane.directions == pytest.approx(last.plane.directions)


def test_a_quadratic_is_exact():
    land = tw.bowl(200, 1e6)
    cut = Slice.of(land, path_of(land, 1e-6, steps=50))
    p = scattered(cut)
    assert cut.height(p) + cut.f(np.array(cut.bowl.minimum)) == pytest.approx(cut.f(p), rel=1e-10)


@pytest.mark.parametrize(
    ("land", "most_points", "tolerance"),
    [
        (Ripples(200), 70_000, 1e-4),
        (Ripples(200, depth=0), 1300, 1e-12),
        (Ripples(105, rows=200), 5000, 1e-3),
    ],
)
def test_other_ground_is_interpolated_within_a_budget(land, most_points, tolerance):
    cut = Slice.of(land, np.array([land.start]), ("w0", "w7"))
    tracemalloc.start()
    relief(cut, Window.of(cut), 400)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(contours(cut, Window.of(cut))) > 1000
    assert land.points < most_points
    assert peak < 20e6
    p = scattered(cut)
    assert cut.height(p) == pytest.approx(cut.f(p), abs=tolerance * np.ptp(cut.f(p)))


def test_a_slice_through_a_minimum_gets_contour_labels():
    land = tw.formula("x^2 + y^2 + z^2 + x^4")
    cut = Slice.of(land, np.array([[1.0, 1.0, 0.0], [0.0, 0.0, 0.0]]), ("x", "y"))
    assert [cut.known.is_lowest(minimum) for minimum in cut.minima] == [True]
    assert labels(cut, Window.of(cut))
