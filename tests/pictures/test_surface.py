"""The 3-D view's mesh and trails."""

import base64
import json

import numpy as np
import pytest

import thalweg as tw
from thalweg.page.entry import begin
from thalweg.pictures.surface import CEILING, Surface, needs_logarithm
from thalweg.pictures.window import HeightScale, Window
from thalweg.problems import KINDS
from thalweg.problems.quadratics import Valley


class Cliff(Valley):
    """Undefined where x is negative."""

    def height(self, p):
        return np.sqrt(p[0]) + p[1] * p[1]


class Static(Valley):
    """Rougher than any mesh."""

    def height(self, p):
        return np.sin(1e4 * p[0] * p[1]) ** 2


def mesh_of(land):
    job = Surface(land, Window.of(land)).mesh(2048)
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value


def areas(mesh):
    a, b, c = mesh.points[mesh.triangles.T]
    return np.cross(b - a, c - a)[:, 2] / 2


def heights_on(mesh, points):
    """Interpolate the mesh below each point, as a graphics card would."""
    corners = mesh.points[mesh.triangles]
    low, high = corners.min(axis=1).T, corners.max(axis=1).T
    for x, y, _ in points:
        near = corners[(low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1])]
        system = near.transpose(0, 2, 1).copy()
        system[:, 2] = 1
        weights = np.linalg.solve(system, [x, y, 1])
        within = weights.min(axis=1).argmax()
        yield weights[within] @ near[within, :, 2]


@pytest.mark.parametrize("land", [tw.valley(1e4, 17), tw.beale(), Static(1, 1)], ids=repr)
def test_the_mesh_covers_the_window_without_cracks(land):
    mesh = mesh_of(land)
    assert areas(mesh).min() > 0
    assert areas(mesh).sum() == pytest.approx(4)
    assert len(mesh.triangles) < 1_000_000

    edges = np.sort(mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    keys, sharers = np.unique(edges @ [len(mesh.points), 1], return_counts=True)
    first, second = np.divmod(keys[sharers == 1], len(mesh.points))
    middles = (mesh.points[first, :2] + mesh.points[second, :2]) / 2
    assert np.all(abs(middles).max(axis=1) == 1)


ALONG = np.linspace(-1.5, 1.5, 101)
FLOORS = [
    *(
        (land, land.position(ALONG, 0.0))
        for land in (tw.valley(kappa, angle) for kappa in (100, 1e4) for angle in (0, 1, 30, 45))
    ),
    (tw.rosenbrock(), (ALONG, ALONG**2)),
]


@pytest.mark.parametrize(("land", "floor"), FLOORS, ids=[repr(land) for land, _ in FLOORS])
def test_a_valley_floor_has_no_teeth(land, floor):
    points = Surface(land, Window.of(land)).lift(np.column_stack(floor))
    # A pixel is about 0.004 of the height.
    assert list(heights_on(mesh_of(land), points)) == pytest.approx(points[:, 2], abs=0.003)


def test_undefined_ground_is_left_out_up_to_its_shore():
    mesh = mesh_of(Cliff(1, 1))
    assert np.isfinite([mesh.points, mesh.normals]).all()
    assert mesh.points[mesh.triangles, 0].min() == 0
    assert areas(mesh).sum() == pytest.approx(2)


def test_lifting_leaves_out_what_cannot_be_drawn():
    land = Cliff(1, 1)
    points = np.array([[1, 2], [1, 50], [-1, 0], [1e300, 0], [np.inf, 0], [np.nan, 0]])
    lifted = Surface(land, Window.of(land)).lift(points)
    tone = float(HeightScale(land, Window.of(land)).tone(1.0, 2.0))
    assert lifted[0] == pytest.approx([0.4, 0.8, tone])
    assert lifted[1] == pytest.approx([0.4, 20, CEILING])
    assert np.isnan(lifted[2:]).all()


@pytest.mark.parametrize("kind", [name for name in KINDS if len(KINDS[name].make().names) == 2])
def test_ticks_stand_at_their_heights(kind):
    land = KINDS[kind].make()
    values, tones = np.transpose(Surface(land, Window.of(land)).ticks())
    assert len(values) >= 5
    assert HeightScale(land, Window.of(land)).height(tones) == pytest.approx(values, rel=1e-4)


@pytest.mark.parametrize("curvature", [1e-322, 1e306])
def test_ticks_survive_the_limits_of_floats(curvature):
    land = tw.valley()
    land.mu = land.big_l = curvature
    assert Surface(land, Window.of(land)).ticks() == [(0, 0)]


def test_the_page_gets_a_height_for_every_iterate():
    land, window = tw.rosenbrock(), Window((1.0, 0.5), 3.0)
    path = tw.descend(land, tw.GradientDescent(0.001), max_steps=50).path
    question = {"landscape": land.spec, "center": window.center, "half_width": window.half_width}
    question["path"] = base64.b64encode(path.tobytes()).decode()
    *_, (_, [answer]) = begin("surface.trail", json.dumps(question))
    points = np.frombuffer(answer, np.float32).reshape(-1, 3)
    assert points[:, :2] * 3 + window.center == pytest.approx(path, abs=1e-6)
    assert points[:, 2] == pytest.approx(HeightScale(land, window).tone(*path.T), abs=1e-6)


@pytest.mark.parametrize(
    "land", [tw.double_well(), tw.formula("7 - x^2 - 3y^2", maximize=True)], ids=repr
)
def test_true_heights_are_read_off_the_axis_as_values_of_f(land):
    surface = Surface(land, Window.of(land), logarithmic=False)
    values, tones = np.transpose(surface.ticks())
    assert len(values) >= 3
    points = land.known.sample(16)
    read = np.polyval(np.polyfit(tones, values, 1), surface.lift(points.T)[:, 2])
    assert read == pytest.approx(land.sign * land.f(points))


def test_only_steep_walls_call_for_a_log_scale():
    saddles = tw.double_well(), tw.formula("x^2 - y^2")
    assert not any(map(needs_logarithm, saddles))
    assert all(map(needs_logarithm, (tw.valley(), tw.rosenbrock(), tw.beale())))
