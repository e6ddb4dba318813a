"""f along a constraint's curve, and the steps of the methods that use multipliers."""

import numpy as np
import pytest
import sympy
from matplotlib.figure import Figure

import thalweg as tw
from thalweg.analysis.anatomy import ending_of, geometry_of
from thalweg.engine.replay import retake
from thalweg.page.requests.landscape import describe
from thalweg.pictures.along import along
from thalweg.pictures.window import Window

CIRCLE = "x^2 + y^2 = 4"
POLYGON = "x >= 0, y >= 0, x + y <= 4, x + 3y <= 6"


def traced(text, subject_to, half_width=5.0):
    return along(tw.formula(text, subject_to=subject_to), Window((0.0, 0.0), half_width))


@pytest.mark.parametrize(
    ("text", "subject_to", "expected"),
    [
        (
            "max 3x + 4y",
            CIRCLE,
            [("maximum", 1.2, 1.6, 10, 1.25), ("minimum", -1.2, -1.6, -10, -1.25)],
        ),
        ("x^2 + 4y^2", "xy = 2", [("minimum", -2, -1, 8, -4), ("minimum", 2, 1, 8, -4)]),
        ("x^2 + 4y^2", "y = 2/x", [("minimum", -2, -1, 8, 8), ("minimum", 2, 1, 8, -8)]),
        ("x + y", "sqrt(x) + sqrt(y) = 2", [("minimum", 1, 1, 2, -2)]),
        (
            "max x y",
            "x + y = 4, x >= 0, y >= 1",
            [("maximum", 2, 2, 4, 2), ("minimum", 0, 4, 0, 0), ("minimum", 3, 1, 3, 1)],
        ),
        (
            "y",
            f"{CIRCLE}, y >= 0",
            [("maximum", 0, 2, 2, -0.25), ("minimum", -2, 0, 0, 0), ("minimum", 2, 0, 0, 0)],
        ),
        ("y", "y = x^3", []),
    ],
)
def test_exercises(text, subject_to, expected):
    found = sorted(
        (e.kind, *e.point, e.value, e.multiplier) for e in traced(text, subject_to).extrema
    )
    assert [row[0] for row in found] == [row[0] for row in expected]
    np.testing.assert_allclose([r[1:] for r in found], [r[1:] for r in expected], 0, 1e-10)


@pytest.mark.parametrize("seed", [*range(12), 126])
def test_a_cubic_on_an_ellipse_has_the_extrema_that_sympy_finds(seed):
    random, (x, y, u) = np.random.default_rng(seed), sympy.symbols("x y u")
    monomials = [x, y, x * y, x**2, y**2, x**3, x * y**2, y**3]
    f = sum(int(random.choice([-3, -2, -1, 1, 2, 3, 5])) * m for m in monomials)
    a, b = map(int, random.integers(1, 5, 2))
    c = b * b * x**2 + a * a * y**2 - (a * b) ** 2
    # Every point of the ellipse but (−0.6a, −0.8b), in rational form.
    cos, sin = (1 - u * u) / (1 + u * u), 2 * u / (1 + u * u)
    curve = {x: a * (3 * cos - 4 * sin) / 5, y: b * (4 * cos + 3 * sin) / 5}
    slope = sympy.Poly(sympy.numer(sympy.cancel(f.subs(curve).diff(u))), u)
    multiplier = -(f.diff(x) * x + f.diff(y) * y) / (2 * (a * b) ** 2)
    expected = []
    for root in (root for root in slope.nroots(20) if root.is_real):
        at = {name: value.subs(u, root) for name, value in curve.items()}
        numbers = [float(each.subs(at)) for each in (x, y, f, multiplier)]
        expected.append((numbers, "minimum" if slope.diff().eval(root) > 0 else "maximum"))
    found = traced(f"f(x, y) = {f}", f"{c} = 0")
    got = sorted(([*e.point, e.value, e.multiplier], e.kind) for e in found.extrema)
    assert [kind for _, kind in got] == [kind for _, kind in sorted(expected)]
    np.testing.assert_allclose([n for n, _ in got], [n for n, _ in sorted(expected)], 1e-9, 1e-9)


def test_a_curve_that_runs_along_the_grid_is_not_broken():
    found = tw.extrema_along(tw.formula("sin(3x) + cos(2y)", subject_to="x^4 + y^4 = 16"))
    turn = np.linspace(0.1, 0.1 + 2 * np.pi, 4000, endpoint=False)
    x, y = (
        2 * np.array([np.cos(turn), np.sin(turn)]) / (np.cos(turn) ** 4 + np.sin(turn) ** 4) ** 0.25
    )
    f = np.sin(3 * x) + np.cos(2 * y)
    turns = f[(f - np.roll(f, 1)) * (f - np.roll(f, -1)) > 0]
    assert sorted(each.value for each in found) == pytest.approx(sorted(turns), abs=1e-4)


@pytest.mark.parametrize("gap", [1e-2, 1e-3, 2e-4])
@pytest.mark.parametrize("curve", ["y = 0.3", "y = x^2 - 1"])
def test_two_turns_within_a_cell_are_both_found(curve, gap):
    found = traced(f"f(x, y) = (x - 0.31)^3 - 3 * {gap}^2 x", curve).extrema
    assert [each.kind for each in found] == ["maximum", "minimum"]
    assert [each.point[0] for each in found] == pytest.approx([0.31 - gap, 0.31 + gap], abs=1e-9)


def test_the_line_is_f_against_length():
    length, f, x, y = traced("max 3x + 4y", CIRCLE).line[:-1].T
    assert length[-1] == pytest.approx(4 * np.pi, 1e-4)
    np.testing.assert_allclose(f, 3 * x + 4 * y)


@pytest.mark.parametrize(
    ("text", "subject_to", "kinds", "words"),
    [
        ("x^2 + y^2", CIRCLE, [], "f is constant along it"),
        ("y", "y = x^4", ["flat"], "second-order test cannot tell"),
        ("x + y", "x^2 + y^2 = -1", [], "No feasible part"),
        ("1/(x - 0.01) + y", "y = x^3", None, "no minimum or maximum was confirmed"),
        ("sin(20x) + y", "y = 0", None, "Only the first 26 of 64"),
    ],
)
def test_what_is_not_proved_is_not_claimed(text, subject_to, kinds, words):
    found = traced(text, subject_to)
    assert words in found.caption
    assert kinds is None or [each.kind for each in found.extrema] == kinds


def test_python_gets_more_extrema_than_the_picture_has_letters():
    land = tw.formula("sin(20x) + y", (0, 0), 2.5, subject_to="y = 0")
    turns = np.pi / 20 * (np.arange(-16, 16) + 0.5)
    assert [each.point[0] for each in tw.extrema_along(land)] == pytest.approx(turns)


def test_it_is_offered_for_one_equality_in_two_variables():
    def pictures(text, subject_to):
        return describe(tw.formula(text, subject_to=subject_to).spec)["pictures"]

    assert pictures("x + y", CIRCLE) == ["map", "along", "surface"]
    assert "along" not in pictures("x + y", POLYGON)
    assert pictures("x^2 + 2y^2 + z^2", "x y = 1") == ["slice"]
    with pytest.raises(tw.InputError, match="exactly one equality"):
        tw.extrema_along(tw.valley())


def test_figures_show_the_numbers():
    run = tw.descend(tw.formula("max 3x + 4y", subject_to=CIRCLE), tw.SQP())
    one, other = Figure().subplots(2)
    assert "maximum at (1.2, 1.6), f = 10, λ = 1.25" in run.plot(one, "along").texts[-1].get_text()
    assert {"∇f", "−λ∇c, λ = 1.25"} < {text.get_text() for text in run.plot(other).texts}


def step_of(text, subject_to, method, start, k=0):
    run = tw.descend(tw.formula(text, subject_to=subject_to), method, start)
    found = geometry_of(run, retake(run, k))
    return found, {shape.label: shape.points for shape in found.shapes}


def test_sqp_steps_onto_the_tangent_or_relaxes_it():
    _, shapes = step_of("max 3x + 4y", CIRCLE, tw.SQP(), (2, 1))
    for label in "tangent", "model’s maximum":
        np.testing.assert_allclose(shapes[label] @ (4, 2), 9)
    found, _ = step_of("x + y", "x^2 + y^2 <= 1, x + y >= 3", tw.SQP(), (1, 1))
    assert found.headline == "Relaxed step"


def test_the_augmented_lagrangian_shows_what_it_learns():
    found, shapes = step_of("x^2 + y^2", "x = 3", tw.AugmentedLagrangian(), (0, 2))
    assert found.headline == "ρ = 1 · λ: 0 → −2"
    np.testing.assert_allclose(shapes["violation 2"], [[1, 0], [3, 0]], 0, 1e-12)


def test_the_central_path_crosses_the_polygon():
    run = tw.descend(tw.formula("max x + 2y", subject_to=POLYGON), tw.Barrier(), (1, 1))
    path = ending_of(run).shapes[0].points
    c = run.land.constraints
    pushes = np.einsum("ijk,ik->kj", c.jacobian(path.T), -1 / c.values(path.T))
    np.testing.assert_allclose(pushes[:25, 1], 2 * pushes[:25, 0], 1e-6)  # Parallel to ∇f.
    assert np.all(np.diff(path @ (1, 2)) > -1e-12)
    assert 0 < 5 - path[-1] @ (1, 2) < run.states.after(run.steps).gap
    assert np.hypot(*(path[0] - (3, 1))) > 1


def test_the_gap_is_a_bound_only_on_a_convex_problem():
    def headline(text, subject_to, start):
        return step_of(text, subject_to, tw.Barrier(), start)[0].headline

    assert headline("max x + 2y", POLYGON, (1, 1)) == "t = 1 · gap ≤ 4"
    assert headline("x + y^2", "x^2 + 2y^2 <= 9", (1, 1)) == "t = 1 · gap ≤ 1"
    assert headline("x - y^2", "x^2 + 2y^2 <= 9", (1, 1)) == "t = 1 · m/t = 1"
    assert headline("x^2 + 2y^2", "x^2 + y^2 >= 1", (2, 1)) == "t = 1 · m/t = 1"
    assert headline("max x + 2y", POLYGON, (5, 5)) == "Seeking a start inside"
