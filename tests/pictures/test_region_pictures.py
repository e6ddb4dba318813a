"""Constraints in the pictures, in a step's geometry and in the formula's requests."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path

import thalweg as tw
from thalweg.analysis import captions
from thalweg.analysis.anatomy import balance_of, geometry_of
from thalweg.engine.replay import retake
from thalweg.pictures.region import outline, ruled_out
from thalweg.pictures.relief import relief
from thalweg.pictures.slice import Plane, Slice
from thalweg.pictures.window import Window

BOWL, WINDOW = "(x - 3)^2 + 10(y - 3)^2", Window((0.0, 0.0), 4.0)


def length(lines):
    return np.nansum(np.hypot(*np.diff(lines, axis=0).T))


def veiled(rings, points):
    """Count the windings, as a canvas does."""
    turns = np.zeros(len(points))
    for ring in np.split(rings, np.flatnonzero(np.isnan(rings[:, 0]))):
        if len(ring) > 3:
            x, y = ring[1:].T
            turns += np.sign(x[:-1] @ y[1:] - x[1:] @ y[:-1]) * Path(ring[1:]).contains_points(
                points
            )
    return turns != 0


@pytest.mark.parametrize(
    ("constraints", "perimeter"),
    [
        ("x >= 0, y >= 0, x + y <= 3", 6 + 18**0.5),
        ("x^2 + y^2 <= 4, y >= 0", 4 + 2 * np.pi),
        ("0 <= x <= 0.001, -1 <= y <= 1", 4.002),
        ("x <= 9", 0),
        ("x^2 + y^2 >= 1, x^2 + y^2 <= 4", 6 * np.pi),
        ("log(x - 0.01) <= 1", 16),
    ],
)
def test_the_veil_covers_what_is_ruled_out_and_the_edge_goes_round_the_rest(constraints, perimeter):
    land = tw.formula(BOWL, subject_to=constraints)
    found, points = outline(land, WINDOW), np.random.default_rng(0).uniform(-4, 4, (300, 2))
    assert length(found.edge) == pytest.approx(perimeter, abs=1e-3)
    np.testing.assert_array_equal(veiled(found.ruled_out, points), ~land.allows(points.T))


def test_an_equality_is_a_line_unless_a_slice_lies_in_it():
    found = outline(tw.formula(BOWL, subject_to="x + y = 1, x >= 0, y >= 0"), WINDOW)
    on_the_line = np.abs(found.edge.sum(axis=1) - 1) < 1e-6
    assert length(found.edge) == pytest.approx(2**0.5)
    assert on_the_line.sum() == np.isfinite(found.edge[:, 0]).sum()

    land = tw.formula("x^2 + y^2 + z^2", subject_to="z = 1, x + z <= 3")
    found = outline(Slice(land, Plane(np.array([0, 0, 1.0]), np.eye(2, 3)), WINDOW), WINDOW)
    assert np.nanmax(np.abs(found.edge[:, 0] - 2)) < 1e-9


@pytest.mark.parametrize("pole", [0, 0.013])
def test_a_pole_is_no_part_of_a_curve(pole):
    land = tw.formula(BOWL, subject_to=f"y = 1/(x - {pole})")
    x, y = (edge := outline(land, WINDOW).edge)[np.isfinite(edge[:, 0])].T
    np.testing.assert_allclose((x - pole) * y, 1, 1e-9)
    assert (x.min(), x.max()) == (-4, 4)


def test_the_contour_through_the_solution_touches_the_curve():
    found = outline(tw.formula("max 3x + 4y", subject_to="x^2 + y^2 = 4"), WINDOW)
    assert length(found.edge) == pytest.approx(4 * np.pi, abs=1e-3)
    assert length(found.touching) == pytest.approx(7.5)
    assert np.nanmax(np.abs(found.touching @ (3, 4) - 10)) < 1e-9
    assert not length(outline(tw.formula(BOWL, subject_to="x^2 + 2y^2 <= 50"), WINDOW).touching)


@pytest.mark.parametrize("relation", ["<=", "="])
def test_a_feasible_set_between_the_nodes_of_the_grid_is_not_called_empty(relation):
    land = tw.formula("x + y", subject_to=f"(x - 1.02)^2 + (y - 1.02)^2 {relation} 0.0001")
    found = outline(land, WINDOW)
    assert found.names == []
    assert np.nanmax(np.abs(found.touching.sum(axis=1) - (2.04 - 0.01 * 2**0.5))) < 1e-6


@pytest.mark.parametrize("far", [3, 30])
def test_regions_that_do_not_meet_are_both_shown(far):
    land = tw.formula(BOWL, subject_to=f"x^2 + y^2 <= 1, x + y >= {far}")
    found = outline(land, Window.of(land))
    disc, side = (np.array(at) for _, *at in found.names)
    assert disc @ disc < 1
    assert side.sum() > far
    assert veiled(found.ruled_out, np.array([disc, side, (1, 1)])).tolist() == [False, False, True]
    assert len(np.unique(relief(land, Window.of(land), 32).reshape(-1, 4), axis=0)) > 100


def test_the_colors_span_the_region():
    def spread(land):
        return np.ptp(relief(land, WINDOW, 64)[48:, :16, 0])

    assert spread(tw.formula(BOWL, subject_to="x <= -2, y <= -2")) > 2 * spread(tw.formula(BOWL))


def test_one_variable_and_matplotlib():
    for limits, stretches, edges in (
        ("w >= 0", [-2, 0], [0]),
        ("w^2 >= 1, w <= 2", [-1, 1, 2, 3], [-1, 1, 2]),
        ("1/(w - 0.3) = 1", [], [1.3]),
    ):
        found = ruled_out(tw.formula("(w - 2)^2", subject_to=limits), -2, 3)
        assert found[0].ravel() == pytest.approx(stretches)
        assert found[1] == pytest.approx(edges)
    for text in "(x - 2)^2", BOWL, "x^2 + (y - 1)^2 + (z - 2)^2":
        axes = Figure().subplots(2)
        for ax, limits in zip(axes, (None, "x >= 1"), strict=True):
            tw.descend(tw.formula(text, subject_to=limits), tw.GradientDescent(0.04), -1).plot(ax)
        assert len(axes[1].patches) > len(axes[0].patches)


def test_forces_are_drawn_only_where_they_can_be_seen_and_mean_something():
    land = tw.formula("x^2 + y^2 + z^2", subject_to="z^3 + z = 2")
    run = tw.descend(land, tw.SQP())
    assert balance_of(run, np.eye(3)[1:]).shapes
    assert not balance_of(run, np.eye(3)[:2]).shapes
    assert not outline(Slice(land, Plane(np.zeros(3), np.eye(2, 3)), WINDOW), WINDOW).names

    run = tw.descend(tw.formula("x z^2", subject_to="x^2 + y^2 = 1"), tw.SQP(), (-1, 0.1, 1))
    assert (run.status, balance_of(run).headline) == ("left", "")


def test_a_step_shows_its_projection_and_the_end_its_multipliers():
    run = tw.descend(tw.formula("(w - 2)^2", subject_to="w >= 0"), tw.GradientDescent(0.15), -1)
    first, second = ({s.label: s for s in geometry_of(run, retake(run, k)).shapes} for k in (0, 1))
    np.testing.assert_allclose(first["projection"].points, [[-0.1], [0]])
    assert "projection" not in second
    assert not balance_of(run).shapes

    land = tw.formula(BOWL, subject_to="x + y <= 3")
    run = tw.descend(land, tw.GradientDescent(0.04), (0, 0))
    push, pull = balance_of(run).shapes
    assert (push.label, pull.label) == ("−λ∇c, λ = 5.45", "−∇f")
    np.testing.assert_allclose((push.points + pull.points) / 2, [[3 / 11, 30 / 11]] * 2)
    assert "subject to x + y <= 3" in captions.conditions(land, None, run.noise, run.criteria)
