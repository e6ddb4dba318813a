"""Which words are names and which are products, in formulas, constraints, models and old links."""

import random
from contextlib import suppress

import numpy as np
import pytest

import thalweg as tw
from thalweg.formulas.models import Model
from thalweg.formulas.reading import read
from thalweg.formulas.short_names import short_names
from thalweg.formulas.tree import fold
from thalweg.scenes import links

T = np.arange(1.0, 9)


def refusal(make, *args, **options):
    with pytest.raises(tw.InputError) as caught:
        make(*args, **options)
    return caught.value


def reopened(land):
    return tw.Scene.from_link(tw.Scene(land, [tw.Adam(0.1)]).link()).landscape


def best(land):
    return land.parameters(land.minima[0])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("(R-2)^2 + (r-1)^2 + h^2", "R h r"), ("(area-3)^2", "area"), ("(E-3)^2 + (I-2)^2", "E I"),
        ("mx^2 + kx", "k m x"), ("(x - xc)^2 + (T - Ta)^2", "T Ta x xc"), ("uv + u + v", "u v"),
        ("sint + t", "t"), ("2πr + πr^2h", "h r"), ("Ae^(-x) + rate^2", "A rate x"),
        ("rcosθ + rsintheta", "r θ"), ("Δx^2 + xmax", "xmax Δx"), ("vx + vy + v", "v x y"),
        ("log_price + step_size", "log_price step_size"), (r"\Delta + \delta", "Δ δ"),
        ("Math.E x", "x"), ("f(t) = cost", "t"), ("f(cost, y) = cost y", "cost y"),
    ],
)  # fmt: skip
def test_a_formula_needs_no_question(text, names):
    assert read(text).names == names.split()


@pytest.mark.parametrize(
    ("text", "as_products", "as_names"),
    [
        ("ab + bc + ca", "a b c", "ab bc ca"),
        ("vx^2 + vy^2", "v x y", "vx vy"),
        ("(cost-3)^2 + (y-1)^2", "t y", "cost y"),
        ("(kp-1)^2 + (ki-2)^2 + (kd-3)^2", "d i k p", "kd ki kp"),
        ("sin(ωt) + x", "t x ω", "x ωt"),
        ("u^2 + uv", "u v", "u uv"),
        ("mgh + x", "g h m x", "mgh x"),
        ("P V - nRT", "P R T V n", "P V nRT"),
        ("PV + x", "P V x", "PV x"),
        ("mc^2 + x", "c m x", "mc x"),
    ],
)
def test_a_question_shows_both_readings_and_a_scene_keeps_the_answer(text, as_products, as_names):
    question = refusal(tw.formula, text)
    assert "two ways" in str(question)
    for reading, names in zip(question.readings, (as_products, as_names), strict=True):
        land = tw.formula(text, names=reading["names"])
        assert land.spec["names"] == sorted(reopened(land).names) == names.split()


def test_a_question_names_both_cures():
    assert str(refusal(tw.formula, "x + cost")) == (
        "“cost” can be read two ways: as cos t, or as one name. "
        'Write cos t, or pass names=["cost"].'
    )


@pytest.mark.parametrize(
    ("text", "cure"), [("E^x", "e^"), ("Asin(x)", "A sin or arcsin"), ("x2 + x", "x^2")]
)
def test_a_capital_or_a_digit_that_may_mislead_is_refused(text, cure):
    assert cure in str(refusal(read, text))


@pytest.mark.parametrize("names", ["cost", [1], [""], ["2x"], ["x"] * 201])
def test_names_that_are_none_are_refused(names):
    assert "names" in str(refusal(tw.formula, "x^2", names=names))


WORDS = [
    *"xyzXabcktTRrEeθ", "xy", "ax", "kt", "Ta", "xc", "ab", "bc", "vx", "vy", "cost", "sinx",
    "xsiny", "area", "price", "Price", "theta", "x1", "x1x2", "pi", "πr", "Vmax", "EC50", "rate_2",
    "xe^y", "step_size",
]  # fmt: skip


def leaves(expression):
    return fold(expression.tree, lambda node, args: [(node.op, node.text), *args])


def test_an_unrelated_variable_never_changes_how_other_words_are_read():
    choose, compared = random.Random(0), 0
    for _ in range(400):
        text = " + ".join(choose.sample(WORDS, choose.randint(1, 4)))
        extra = " + ".join(choose.sample(["q", "w", "j2", "Q", "fund", "ω"], choose.randint(1, 3)))
        try:
            before = read(text)
        except tw.InputError:
            continue
        assert leaves(read(text, names=before.names)) == leaves(before)
        with suppress(tw.InputError):
            after = read(f"{text} + ({extra})")
            assert leaves(after)[1] == leaves(before), (text, extra)
            compared += 1
    assert compared > 300


@pytest.mark.parametrize(
    ("model", "data", "truth"),
    [
        (
            "T = Ta + A exp(-k t)",
            {"t": T, "T": 20 + 60 * np.exp(-0.3 * T)},
            {"Ta": 20, "A": 60, "k": 0.3},
        ),
        ("v = vo + a t", {"t": T, "v": 2 + 3 * T}, {"vo": 2, "a": 3}),
        ("C = C0 exp(-ke t)", {"t": T, "C": 5 * np.exp(-0.2 * T)}, {"C0": 5, "ke": 0.2}),
        ("y = ax + b", {"x": T, "y": 2 * T + 1}, {"a": 2, "b": 1}),
        ("y = exp(-kt)", {"t": T, "y": np.exp(-T / 4)}, {"k": 0.25}),
        ("y = ky + x", {"x": T, "y": T + 3}, {"ky": 3}),
        ("x/y = a + bx", {"x": T, "y": T / (1 + 2 * T)}, {"a": 1, "b": 2}),
        ("y = Vmax(1 - exp(-x))", {"x": T, "y": 4 - 4 * np.exp(-T)}, {"Vmax": 4}),
        (
            "total_mass_g = a + b wing_length_mm",
            {"wing_length_mm": T, "total_mass_g": 1 + 2 * T},
            {"a": 1, "b": 2},
        ),
        ("S2.raw = a S1.raw", {"S1.raw": T, "S2.raw": 3 * T}, {"a": 3}),
        ("y = a Time (s)^2", {"Time (s)": T, "y": 3 * T**2}, {"a": 3}),
    ],
)
def test_a_model_is_read_as_it_was_meant(model, data, truth):
    land = tw.fit(model, data)
    assert best(land) == best(reopened(land)) == pytest.approx(truth)


def test_a_peaks_center_is_one_parameter():
    assert Model("y = A exp(-(x - xc)^2/w^2)", ["x", "y"]).names == ["A", "w", "xc"]


def test_a_model_asks_where_a_column_may_be_part_of_a_name():
    model, data = "y = B x/(Kd + x)", {"x": T, "d": T % 3, "y": 5 * T / (2 + T)}
    product, name = refusal(tw.fit, model, data).readings
    assert tw.fit(model, data, names=product["names"]).spec["names"] == ["B", "K"]
    land = reopened(tw.fit(model, data, names=name["names"]))
    assert best(land) == pytest.approx({"B": 5, "Kd": 2})


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("counts = A e^(-k t)", "uses no column. The table has time, x. Did you mean time for t?"),
        ("counts ~ x + I(x^2)", "type counts = b0 + b1 x + b2 x^2"),
        ("counts ~ x * time", "type counts = b0 + b1 x + b2 time + b3 x time"),
    ],
)
def test_a_model_that_cannot_be_meant_is_refused_with_the_cure(model, words):
    assert str(refusal(tw.fit, model, {"Time (s)": T, "x": T, "counts": T})).endswith(words)


def test_a_lone_parameter_that_looks_like_a_column_is_asked_about():
    data = {"time": [0, 1, 2], "y": [1, 2, 6]}
    error = refusal(tw.fit, "y = t", data)
    assert error.question.endswith("Did you mean time for t?")
    [reading] = error.readings
    assert best(tw.fit("y = t", data, names=reading["names"])) == pytest.approx({"t": 3})
    assert best(tw.fit("y = a", data)) == pytest.approx({"a": 3})


@pytest.mark.parametrize(
    "text",
    [
        "min x^2+y^2 subject to x+y>=1",
        "min x^2+y^2 s.t. x+y>=1",
        "minimize x^2+y^2,\nsubject to: x+y>=1\nx >= 0",
        r"\min_{x,y} x^2+y^2 \quad \text{s.t.} \quad x+y \ge 1",
    ],
)
def test_an_exercise_gives_the_formula_and_its_constraints(text):
    land = reopened(tw.formula(text))
    assert (land.spec["text"], land.minima[0]) == ("x^2+y^2", pytest.approx((0.5, 0.5)))


def test_an_exercise_says_whether_to_maximize_and_its_constraints_part_its_words():
    land = reopened(tw.formula("max lw s.t. 2l + 2w <= 8, l, w >= 0"))
    assert (land.names, land.sign, land.minima[0]) == (("l", "w"), -1, pytest.approx((2, 2)))
    assert tw.formula("min x^2", maximize=True).sign == 1


def test_a_refusal_points_into_an_exercises_constraints():
    text = "min x^2 s.t. x + q >= 1"
    error = refusal(tw.formula, text)
    assert (error.field, text[error.position]) == ("text", "q")
    assert "both" in str(refusal(tw.formula, "min x^2 s.t. x >= 1", subject_to="x <= 2"))


def test_a_constraint_offers_to_part_a_name():
    [reading] = refusal(tw.formula, "lw", names=["lw"], subject_to="l + w <= 1").readings
    assert tw.formula("lw", names=reading["names"], subject_to="l + w <= 1").names == ("l", "w")


def test_constraints_on_lines_are_a_triangle_and_run_together_are_refused():
    land = tw.formula("(x - 2)^2 + (y + 1)^2", subject_to="x>=0\ny>=0\nx+y<=1\n")
    assert land.minima[0] == pytest.approx((1, 0))
    assert "comma" in str(refusal(tw.formula, "x + y", subject_to="x>=0y>=0x+y<=1"))


def stored(**land):
    return tw.Scene.from_link(links.write({"landscape": land, "balls": [{"method": "Adam"}]}))


@pytest.mark.parametrize(
    ("text", "names", "value"),
    [
        ("(R-2)^2 + (r-1)^2 + h^2", "h R", 4 + 1 + 4),
        ("(area-3)^2", "a r", (12 * np.e - 3) ** 2),
        ("(cost-3)^2 + (y-1)^2", "t y", (np.cos(2) - 3) ** 2 + 4),
        ("(E-3)^2 + (I-2)^2", "I", (np.e - 3) ** 2),
        ("mx^2 + kx", "kx mx", 11),
        ("A eᵃˣ + x", "x A", 3 * np.exp(6) + 2),
        ("lambda x, y: xy(x + 1)", "x y", 18),
    ],
)
def test_a_released_formula_keeps_its_reading(text, names, value):
    land = reopened(stored(kind="formula", text=text).landscape)
    assert land.names == tuple(names.split())
    assert land.f(np.array([2.0, 3.0][: len(land.names)])) == pytest.approx(value)


def test_released_constraints_and_models_keep_their_reading():
    land = stored(kind="formula", text="x^2 + y^2", subject_to="x>=0y>=0x+y<=1").landscape
    assert land.region.project(np.array([-1.0, 2.0])) == pytest.approx((0, 0), abs=1e-12)
    table = {"kind": "fit", "columns": ["t", "v"], "data": [[1, 2, 3], [5, 8, 11]]}
    land = stored(model="v = vo + a t", **table).landscape
    assert (land.spec["model"], land.names) == ("v = v o + a t", ("a", "o"))
    assert best(stored(model="v = c", **table).landscape) == pytest.approx({"c": 8})


@pytest.mark.parametrize(
    ("model", "columns", "as_products", "as_names"),
    [
        ("y = ab^x", "x y", "a b", "ab"),
        ("y = Pr^(t/2)", "t y", "P r", "Pr"),
        ("p = nRT/V", "V T p", "R n", "nRT"),
        ("E = mgh + c v^2", "E h v", "c g m", "c mgh"),
    ],
)
def test_a_model_asks_where_a_word_may_hide_a_product(model, columns, as_products, as_names):
    readings = refusal(Model, model, columns.split()).readings
    found = [Model(model, columns.split(), reading["names"]).names for reading in readings]
    assert found == [as_products.split(), as_names.split()]


def test_a_model_that_would_use_no_column_offers_the_product():
    product, _ = refusal(Model, "V = E - Ir", ["I", "V"]).readings
    assert Model("V = E - Ir", ["I", "V"], product["names"]).names == ["E", "r"]


def test_a_terminal_speed_and_a_hill_constant_are_names():
    assert Model("v = vt tanh(t/tau)", ["t", "v"]).names == ["tau", "vt"]
    assert Model("y = x^n/(kd^n + x^n)", ["x", "y"]).names == ["kd", "n"]


def test_a_lone_parameter_is_the_weighted_mean():
    data = {"x": [1, 2, 3], "y": [1, 4, 4], "dy": [0.5, 1, 1]}
    assert best(tw.fit("y = a", data, sigma="dy")) == pytest.approx({"a": 2})


def test_the_answer_to_a_question_keeps_the_aim():
    for reading in refusal(tw.formula, "min vx^2 + vy^2", maximize=True).readings:
        del reading["label"]
        assert tw.formula("min vx^2 + vy^2", **{"maximize": True, **reading}).sign == 1


def test_error_bars_are_named_after_their_column():
    assert short_names(["d", "error of d", "error of L (m)"]) == ["d", "error_d", "error_l"]
