import json
import math

import numpy as np
import pytest

import thalweg as tw
from thalweg.page.entry import begin
from thalweg.problems import formula, from_spec

SUMMARIES = {
    "3": "f is 3 all over the map",
    "x + 2y": "tilted plane",
    "|x| + |y|": "one minimum, at (0, 0) where f = 0, on a kink",
    "x^4 + y^4": "so flat that a curvature is zero",
    "(x-1)^2 + sqrt(y)": "at (1, 0) where f = 0, on the edge of f’s domain; f is not defined",
    "1/(x^2 + y^2)": "no minimum on the map; f grows without bound near (0, 0)",
    "ln(x^2 + y^2)": "no minimum on the map; f falls without bound near (0, 0)",
    "(x^2 + y^2 - 1)^2": "a curve of minima where f = 0",
    "relu(x) + relu(y)": "a level patch of minima",
    "log(x) + sqrt(y)": "f falls without bound near (0, ",
    "x^2 - y^2": "no minimum on the map, only 1 saddle",
    "exp(-100(x^2 + y^2))": "Found no minimum on the map.",
    "(x-5)^2 + y^2": "Found one minimum, at (5, 0) where f = 0.",
    "x^3 - 3x + y^2": "lower ground elsewhere on the map",
    "x^2 + y^2 - 0.01x^3": "lower ground beyond the map",
    "x^4 + y^4 - 4xy": "2 minima, each with f = −2, and 1 saddle",
}


def ask(name, **arguments):
    *_, (last, _buffers) = begin(name, json.dumps(arguments))
    return json.loads(last)["final"]


@pytest.mark.parametrize("text", SUMMARIES)
def test_any_kind_of_ground_gets_a_map_and_true_words(text):
    spec = {"kind": "formula", "text": text}
    land, details = from_spec(spec), ask("formula.details", landscape=spec)
    assert SUMMARIES[text] in details["summary"]
    assert [check["passed"] for check in details["checks"]] == [True, True]
    assert math.isfinite(land.value(*land.start))
    assert (math.hypot(*land.gradient(*land.start)) > 0) == (text != "3")

    view = {"center": [0, 0], "half_width": 2.5, "theme": "light"}
    assert "pixels" in ask("landscape.picture", landscape=spec, size=16, **view)
    for method in "GradientDescent", "Newton":
        scene = {"landscape": spec, "balls": [{"method": method}], "max_steps": 150}
        run = tw.Scene.from_data(scene).run()[0]
        words = " ".join(
            [run.sentence, run.explanation, *ask("theory.compare", scene=scene)["notes"]]
        )
        assert "undefined" not in words
        assert "too large to hold" not in words
        if run.sentence.startswith("at the minimum"):
            assert run.loss[-1] <= np.nanmin(land.value(*land.known.sample(50**2))) + 0.01


@pytest.mark.parametrize(
    ("text", "minima", "saddles"),
    [
        ("100(y - x^2)^2 + (1 - x)^2", [(1, 1)], []),
        ("2x^4 + y^2 - 4xy", [(-1, -2), (1, 2)], [(0, 0)]),
        ("x ln x + y ln y", [(1 / math.e, 1 / math.e)], []),
        ("(x - 1/3)^4 + (y - 1)^2", [(1 / 3, 1)], []),
        ("x^4 - 4x^3 + 6x^2 - 4x + 1 + y^2", [(1, 0)], []),
        ("x^10 + y^2", [(0, 0)], []),
        ("|x - 1/3| + (y - 0.2)^2 + 1", [(1 / 3, 0.2)], []),
        ("10|y - x^2| + |1 - x|", [(1, 1)], []),
        ("sqrt((x - pi/4)^2 + y^2)", [(math.pi / 4, 0)], []),
        ("x^2 + y^2 - |x|", [(-0.5, 0), (0.5, 0)], []),
        ("1e-20(x^2 + y^2)", [(0, 0)], []),
        ("-exp(-1000(x^2 + y^2))", [(0, 0)], []),
        ("x^3 - 3xy^2", [], [(0, 0)]),
        ("(y - x^2)(y - 2x^2)", [], [(0, 0)]),
        ("x^3 + 0y", [], []),
        ("x^3", [], [(0,)]),
        ("|x - 1/3| + |y| + |z - 2|", [(1 / 3, 0, 2)], []),
        ("-1/(x^2 + y^2)", [], []),
    ],
)
def test_level_points_are_found_to_full_precision(text, minima, saddles):
    land = formula(text)
    np.testing.assert_allclose(land.minima, minima, rtol=0, atol=1e-14)
    np.testing.assert_allclose(land.known.saddles, saddles, rtol=0, atol=1e-14)
    assert not land.known.floors


def test_the_search_agrees_with_the_built_in_himmelblau():
    typed, known = formula("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", half_width=5), tw.himmelblau()
    np.testing.assert_allclose(sorted(typed.minima), sorted(known.minima), rtol=1e-14)
    assert len(typed.known.saddles) == 4
    assert all(map(typed.known.is_lowest, typed.minima))


@pytest.mark.parametrize("text", ["x^2 - 2xy + y^2", "|x^2 + y^2 - 1|", "(u e^v - 2v e^-u)^2"])
def test_a_curve_of_minima_is_drawn_and_not_listed(text):
    land = formula(text)
    assert not land.minima
    assert len(land.known.floors) > 50
    assert np.abs(land.value(*np.transpose(land.known.floors))).max() < 1e-12


@pytest.mark.parametrize(
    ("text", "sentence", "lowest"),
    [
        ("x^2 + 10y^2", "at the minimum", True),
        ("x^2 + y^2 - 0.01x^3", "at a local minimum", False),
        ("x^3 - 3x + y^2", "at a local minimum", False),
        ("-exp(-1000(x^2 + y^2))", "at a minimum", True),
        ("(x-5)^2 + y^2", "at the minimum", True),
        ("(x - y)^2", "resting on a flat floor", True),
    ],
)
def test_the_proposed_start_and_step_lead_to_a_minimum(text, sentence, lowest):
    land = formula(text)
    run = tw.descend(land, tw.GradientDescent(land.safe_step))
    assert run.sentence.startswith(sentence)
    assert (run.diagnosis != "local_minimum") == lowest
    assert lowest or land.value(*run.facts.lower) < run.loss[-1]


@pytest.mark.parametrize(
    ("text", "options", "minimum"),
    [
        ("x cos(0.15 pi x)", {}, [-1.82569]),
        ("x cos(0.15 pi x)", {"half_width": 20}, [-13.66037]),
        ("4(1/r^12 - 1/r^6)", {}, [2 ** (1 / 6)]),
        ("1000000/q + 1.25q", {}, [800_000**0.5]),
        ("max p^7 (1-p)^3", {}, [0.7]),
        ("-x exp(-x/0.12)", {}, [0.12]),
        ("x cos(x/7.8)", {}, [-6.71060]),
    ],
)
def test_the_defaults_arrive_at_the_nearest_minimum_worth_seeing(text, options, minimum):
    land = formula(text, **options)
    run = tw.descend(land, tw.GradientDescent(land.safe_step), max_steps=2000)
    assert (run.status, land.center) == ("arrived", (0,))
    assert run.minimum == pytest.approx(minimum, rel=1e-5)
    assert abs(minimum[0]) < land.half_width <= max(2.5, 2 * abs(minimum[0]))


def test_a_product_that_is_zero_on_the_whole_boundary_has_its_maximum_found():
    land = formula("x y z u v", maximize=True, subject_to="8x+y+6z+7u+2v<=12, x,y,z,u,v>=0")
    run = tw.descend(land, tw.GradientDescent(land.safe_step))
    assert -land.lowest == pytest.approx(2.4**5 / 672)
    assert run.status == "arrived"
    assert -land.value(*run.minimum) == pytest.approx(2.4**5 / 672)
    assert "f = 0.118" in land.summary


def test_the_lowest_minimum_found_is_not_called_the_minimum():
    land = formula(
        "0.3(x-1)^2+cos(2x)+0.3(y-2)^2+3cos(2y)+0.3(z-3)^2+cos(5z)+0.1u^2+3cos(5u)",
    )
    run = tw.descend(land, tw.GradientDescent(land.safe_step))
    assert run.sentence.startswith("at a minimum")
    assert land.summary.startswith("Found at least")


def test_a_typed_quadratic_has_the_pictures_and_theory_of_its_matrix():
    typed, matrix = formula("x^2+y^2+z^2+x y"), tw.quadratic([[2, 1, 0], [1, 2, 0], [0, 0, 2]])
    views = [ask("landscape.describe", landscape=land.spec)["pictures"] for land in (typed, matrix)]
    assert views[0] == views[1] == ["modes", "slice"]
    assert typed.minima == matrix.minima
    method, start = tw.Momentum(0.1, 0.5), (1, 2, 3)
    ours, theirs = (tw.predict(land, method, start) for land in (typed, matrix))
    assert ours.exact
    assert (ours.rate, ours.lr_limit) == pytest.approx((theirs.rate, theirs.lr_limit))
    assert ours.steps == theirs.steps == tw.descend(typed, method, start).steps


@pytest.mark.parametrize(
    "text", ["x^2 + |y| + y^2", "x^2 - y^2", "(x - y)^2", "x^2 + 1e-30x^4", "x^2 + 0log(x + 1)"]
)
def test_only_a_positive_definite_quadratic_is_a_bowl(text):
    assert formula(text).bowl is None


def test_making_and_evaluating_a_formula_survey_nothing(monkeypatch):
    monkeypatch.delattr("thalweg.problems.formula_landscape.surveyed")
    land = formula("x^4 + x y", subject_to="y >= 0")
    assert (land.value(1, 2), land.gradient(1, 2)) == (3, (6, 1))


def test_distance_is_not_measured_to_a_minimum_that_the_ball_is_not_heading_for():
    land = formula("y^2 - cos(x)")
    run = tw.descend(land, tw.GradientDescent(0.1), (6, 1), max_steps=50)
    assert land.minima == ((0, 0),)
    assert run.sentence.startswith("stopped after 50 steps")
    assert run.distance[-1] == pytest.approx(math.dist(run.end, (2 * math.pi, 0)))


def test_maximizing_speaks_of_the_visitors_function():
    land = formula("6x1 + 2x1x2 - 2x2 - 2x1^2 - x2^2", maximize=True)
    assert (land.sign, land.value(2, 1), land.gradient(0, 0)) == (-1, -5, (-6, 2))
    assert land.summary == "Found one maximum, at (2, 1) where f = 5."
    run = tw.descend(land, tw.Newton())
    assert run.sentence == "at the maximum after 1 step"
    assert "the top of the quadratic" in run.explanation
    assert "reaches the maximum in one step" in tw.predict(land, tw.Newton()).reason
    assert "f grows without bound" in formula("1/(x^2 + y^2)", maximize=True).summary
    stuck = tw.descend(formula("x^2 + y^2", maximize=True), tw.GradientDescent(0.1), (0, 0))
    assert stuck.sentence == "resting in a pit after 0 steps"


def test_the_learning_from_data_exercise():
    land = formula("(u e^v - 2v e^(-u))^2")
    run = tw.descend(land, tw.GradientDescent(0.1), (1, 1), stop="loss", tolerance=1e-14)
    assert run.steps == 10
    assert run.end == pytest.approx((0.0447362904, 0.0239587141), abs=1e-10)


def test_the_window_decides_what_is_found():
    land = formula("(x - 1000)^2 + 4(y + 0.001)^2", center=(1000, 0), half_width=0.01)
    assert land.minima == ((1000, -0.001),)
    assert math.dist(land.start, land.center) < 0.015
    assert from_spec(land.spec).start == land.start


@pytest.mark.parametrize(
    ("text", "given", "center", "half_width"),
    [
        ("100(y - x^2)^2 + (1 - x)^2", {}, (0, 0), 2.5),
        ("sin(x) + sin(y) + 0.1x", {}, (0, 0), 2.5),
        ("(x - 30)^2 + (y - 40)^2", {}, (0, 0), 50),
        ("(x - 30)^2 + (y - 40)^2", {"center": (30, 30)}, (30, 30), 15),
        ("(x - 30)^2 + (y - 40)^2", {"half_width": 1}, (30, 40), 1),
        ("(x - 30)^2 + (y - 40)^2", {"center": 0, "half_width": 1}, (0, 0), 1),
        ("(x/1000 - 1.7)^4 + cosh(y/1000)", {}, (0, 0), 2000),
        ("(x + y - 30)^2", {}, (0, 0), 20),
        ("x - sqrt(x - 10)", {}, (0,), 25),
    ],
)
def test_only_what_the_visitor_left_open_is_chosen(text, given, center, half_width):
    land = formula(text, **given)
    assert (land.center, land.half_width) == (center, half_width)
    assert land.spec["half_width"] == given.get("half_width")
    assert from_spec(land.spec).start == land.start


@pytest.mark.parametrize("text", ["x^3 - 3x + y^2", "x^2 + y^2 - 0.01x^3", "x^2 - 0.1x^3"])
def test_lower_ground_is_shown_by_points_from_near_to_far(text):
    land = formula(text)
    points = np.transpose(land.known.low_points)
    assert np.all(np.diff(land.f(points)) < 0)
    assert np.abs(points[:, land.f(points) < land.value(*land.minima[0])][:, 0]).max() < 200


def test_the_usual_window_keeps_its_start_and_step():
    land = formula()
    assert (land.start, land.safe_step) == ((-1.7, 1.1), 0.024)


def test_a_minimum_beyond_a_given_window_is_named():
    land = formula("(x-5)^2 + y^2", (0, 0), 2.5)
    assert land.summary == "Found no minimum on the map; there is one beyond it, at (5, 0)."


def test_one_variable_has_its_maxima_and_level_inflections():
    land = formula("x^3(x - 1)^4")
    assert (land.minima, land.known.saddles) == (((1,),), ((0,),))
    np.testing.assert_allclose(land.known.maxima, [[3 / 7]])
    assert "1 maximum and 1 level inflection" in land.summary


def test_more_pits_than_can_be_examined_are_all_marked():
    land = formula("|sin(5x)| + |sin(5y)| + 0.1x^2 + 0.13y^2")
    multiples = np.array(land.minima) * 5 / math.pi
    np.testing.assert_allclose(multiples, multiples.round(), atol=1e-9)
    assert len(set(map(tuple, multiples.round()))) == len(multiples) == 49


@pytest.mark.parametrize(
    ("term", "minimum"),
    [("(x{i} - {i})^2", np.arange(1, 51)), ("x{i} log(x{i})", 1 / math.e), ("|x{i} - 1|", 1)],
)
def test_fifty_variables_get_a_minimum_and_a_start_that_descends(term, minimum):
    land = formula(" + ".join(term.format(i=i) for i in range(1, 51)))
    np.testing.assert_allclose(land.minima[0], minimum, rtol=1e-12)
    run = tw.descend(land, tw.GradientDescent(land.safe_step), max_steps=200)
    assert run.loss[-1] - land.lowest < 0.05 * (run.loss[0] - land.lowest)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (
            {"text": "sqrt(x - 10)", "half_width": 2},
            "not defined anywhere on this map. Move the window",
        ),
        ({"text": 5}, "must be text"),
        ({"center": (0,)}, "center"),
        ({"half_width": 0}, "half-width"),
        ({"center": (1e6 + 1, 0), "half_width": 1}, "at least 1.000001, not 1."),
        ({"maximize": "yes"}, "maximize"),
    ],
)
def test_unusable_arguments_are_refused(arguments, words):
    with pytest.raises(tw.InputError, match=words):
        tw.descend(formula(**arguments), tw.Newton())


@pytest.mark.parametrize(
    "text", ["x^2 + 1e12y^2", "1e-12x^2 + y^2", "(x + y)^2 + 1e12(x - y)^2", "x^2 + 1e15y^2"]
)
def test_a_slow_ball_in_an_extremely_narrow_valley_is_not_at_rest(text):
    land = tw.formula(text)
    run = tw.descend(land, tw.GradientDescent(land.safe_step), max_steps=1000)
    assert run.status == "stopped"
    assert "slope is zero" not in run.explanation
