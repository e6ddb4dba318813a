"""Projection is the Euclidean one: by its optimality conditions, and against SciPy."""

import numpy as np
import pytest
from scipy.optimize import minimize, nnls

from thalweg.constraints.region import Disc, Linear, Region

KINDS = ["box", "slab", "cut box", "disc", "polytope", "degenerate", "polytope in a disc"]


def generated(kind, n, random):
    """Make a region around a known point. Whole numbers make ties and shared corners likely."""
    inside, found = random.integers(-2, 3, n).astype(float), []

    def add(a, room, equality=False):
        found.append(Linear("", tuple(a), a @ inside + room * (not equality), equality))

    if "box" in kind or random.random() < 0.4 * ("polytope" in kind):
        for a in np.vstack([np.eye(n), -np.eye(n)])[random.random(2 * n) < 0.8]:
            add(a, random.integers(0, 3))
    if kind in {"slab", "cut box"}:
        add(random.integers(-3, 4, n) + 0.5 * np.eye(n)[0], 1, random.random() < 0.5)
    if "polytope" in kind:
        for number in range(random.integers(1, 2 * n + 4)):
            add(random.normal(size=n), random.random(), number == 2 < n)
    if kind == "degenerate":
        for a in random.integers(-1, 2, (3 * n, n)).astype(float):
            room = random.integers(0, 2)
            add(a, room)
            add(3 * a, 3 * room, room == 0 and random.random() < 0.1)
    if "disc" in kind or (kind == "degenerate" and random.random() < 0.5):
        offset = random.integers(-1, 2, n) + np.eye(n)[0] / 2
        radius = np.linalg.norm(offset) + (kind != "degenerate") * random.random() + 0.25
        found.append(Disc("", tuple(inside + offset), radius, 1.0))
    return Region([c for c in found if c.steepness], n), inside


@pytest.mark.parametrize("n", [1, 2, 3, 7, 50])
@pytest.mark.parametrize("kind", KINDS)
def test_a_projection_is_feasible_and_moves_along_the_active_normals(kind, n):
    random = np.random.default_rng([n, KINDS.index(kind)])
    for _ in range(8 if n < 50 else 1):
        region, inside = generated(kind, n, random)
        assert not region.is_empty()
        points = random.normal(size=(n, 12)) * 10.0 ** random.integers(-1, 4, 12)
        points = np.column_stack([inside[:, None] + points, np.round(3 * points[:, :4]), inside])
        points = points[:, :: 1 if n < 50 else 4]
        together = region.project(points)
        assert region.contains(together).all()
        for p, x in zip(points.T, together.T, strict=True):
            scale = 1 + np.abs(p).max()
            assert region.project(p) == pytest.approx(x, abs=1e-11 * scale)
            touched = [c for c in region.constraints if abs(c.violation(x)) < 1e-11 * scale]
            normals = [s * c.normal(x) for c in touched for s in (1, -1)[: 1 + c.equality]]
            assert nnls(np.transpose([*normals, 0 * x]), p - x)[1] < 1e-11 * scale


# SLSQP gives up on equalities that depend on one another.
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "degenerate"])
def test_scipy_finds_the_same_point(kind):
    random = np.random.default_rng(KINDS.index(kind))
    region, inside = generated(kind, 4, random)
    conditions = [
        {"type": "eq" if c.equality else "ineq", "fun": lambda x, c=c: -c.violation(x)}
        for c in region.constraints
    ]
    for p in inside + 3 * random.normal(size=(4, 4)):
        theirs = minimize(
            lambda x, p=p: ((x - p) @ (x - p) / 2, x - p),
            inside, jac=True, method="SLSQP", constraints=conditions, tol=1e-13,
        )  # fmt: skip
        assert region.project(p) == pytest.approx(theirs.x, abs=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_a_huge_step_lands_in_the_region_and_no_number_stays_none(kind):
    random = np.random.default_rng(KINDS.index(kind))
    for n in 2, 2, 3, 5:
        region, _ = generated(kind, n, random)
        far = random.normal(size=(n, 4)) * [1e8, 1e20, 1e100, 1e250]
        assert region.contains(region.project(far)).all()
        assert np.isnan(region.project(np.full(n, np.nan))).all()


def test_a_disc_that_only_touches_a_line_leaves_one_point():
    region = Region([Disc("", (0.0, 0.0), 5.0, 1.0), Linear("", (-3.0, -4.0), -25.0)], 2)
    assert not region.is_empty()
    points = np.array([[0, 9, -7, 3.0], [0, 1, 20, 4]])
    assert np.abs(region.project(points).T - (3, 4)).max() < 1e-6
