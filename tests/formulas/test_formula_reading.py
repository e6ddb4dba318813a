import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import cos, exp, log, pi, sin, sqrt

from thalweg import Adam, InputError, Scene, formula
from thalweg.formulas.compiled import Compiled
from thalweg.formulas.mathml import mathml
from thalweg.formulas.python import python
from thalweg.formulas.reading import read
from thalweg.scenes import links

X, Y = np.array([[0.3, 1.7, 0.9], [1.1, 0.4, 2.3]])

MEANINGS = {
    "-x^2 + y^2": -(X**2) + Y**2,
    "exp(-x^2 - y^2)": exp(-(X**2) - Y**2),
    "x * 2^3^2 + y": X * 512 + Y,
    "(x-1)**2 + y**0.5": (X - 1) ** 2 + sqrt(Y),
    "xy + 3x(x+1)": X * Y + 3 * X * (X + 1),
    "(x+1)(y-2)": (X + 1) * (Y - 2),
    "f(x, y) = x² + 10y²": X**2 + 10 * Y**2,
    "min f(x, y) = x + min(x, y)": X + np.minimum(X, Y),
    "Minimize x^2 + y": X**2 + Y,
    "z = X^2 + Y^2": X**2 + Y**2,
    "e^x + 2^y": exp(X) + 2**Y,
    "1e-3x^2 + .5y^2": 0.001 * X**2 + 0.5 * Y**2,
    "x^2 − 2·x·y + π": X**2 - 2 * X * Y + pi,
    "ln(1 + x^2) + np.sin(y)": log(1 + X**2) + sin(Y),
    "|x| + max(y, 0)^2": X + Y**2,
    "100(x2 - x1^2)^2 + (1 - x1)^2": 100 * (Y - X**2) ** 2 + (1 - X) ** 2,
    "2x1^4 + x2^2 - 4x1x2": 2 * X**4 + Y**2 - 4 * X * Y,
    "(u e^v - 2v e^(-u))^2": (X * exp(Y) - 2 * Y * exp(-X)) ** 2,
    "L(w, b) = (2w + b - 1)^2": (2 * X + Y - 1) ** 2,
    "(1-x)^2 + 100(y-x^2)^2": (1 - X) ** 2 + 100 * (Y - X**2) ** 2,
    "(u eᵛ − 2v e⁻ᵘ)²": (X * exp(Y) - 2 * Y * exp(-X)) ** 2,
    "(x1² + 10x2²)/2": (X**2 + 10 * Y**2) / 2,
    "SIN x Cos Y + xsiny": sin(X) * cos(Y) + X * sin(Y),
    "sin 2x + sin2y - cos x^2": sin(2 * X) + sin(2 * Y) - cos(X**2),
    "sin^2(x) + cos² y + sin(y)^2": sin(X) ** 2 + 1,
    "tan^-1(x) + tan⁻¹ y + arctan(x)": 2 * np.arctan(X) + np.arctan(Y),
    "√x y + √(x + y) + ∛(-y)": sqrt(X) * Y + sqrt(X + Y) - np.cbrt(Y),
    "x₁ × x_2 ÷ x_{1}^3": Y / X**2,
    "x[0]**2 - x[1];": X**2 - Y,
    "J(θ) = θ₀² - theta_1": X**2 - Y,
    "[x - {y + 1}]^2": (X - Y - 1) ** 2,
    r"$\frac{x^{2}}{2} + 3\cdot\sin\left(y\right)$": X**2 / 2 + 3 * sin(Y),
    r"\frac12 x\cdot2y + \sqrt[3]{x} + \operatorname{tanh}(y)": X * Y + np.cbrt(X) + np.tanh(Y),
    r"\mathrm{e}^{-x}\left|y - 2\right| + \log_{2} x": exp(-X) * abs(Y - 2) + np.log2(X),
    "0,5x^2 + 1,25y + max(1,2x)": 0.5 * X**2 + 1.25 * Y + np.maximum(1, 2 * X),
    "log10(x) + log2(y) + log(x, 3)": np.log10(X) + np.log2(Y) + log(X) / log(3),
    "math.exp(x) * torch.sigmoid(y) - math.pi": exp(X) / (1 + exp(-Y)) - pi,
    "||x - 1| - y| + |x||y|": abs(abs(X - 1) - Y) + X * Y,
    "½𝑥² + x^2y + x^-2 + e^-y^2": X**2 / 2 + X**2 * Y + X**-2 + exp(-(Y**2)),
    "x.^2 .* y - x - -y": X**2 * Y - X + Y,
    "min(x, y, 1) + hypot(x, y)": np.minimum(np.minimum(X, Y), 1) + np.hypot(X, Y),
    "area^2 + 2price": X**2 + 2 * Y,
    "f(w, bias) = w bias + 2wbias": 3 * X * Y,
    "sinx(1 + y) + xe^y + ex(y + 1)": sin(X) * (1 + Y) + X * exp(Y) + np.e * X * (Y + 1),
    "lne^x + esin(y) + sinπx": X + np.e * sin(Y) + sin(pi * X),
    "f(I, n) = In(n + 1)": X * Y * (Y + 1),
    "tg(t + g)": X * Y * (X + Y),
    "|tangent| + 2 tangent x": Y + 2 * X * Y,
    "expense^2 + price": X**2 + Y,
    "x/y/2 * x/3 - (x - y)": X**2 / Y / 6 - X + Y,
}


@pytest.mark.parametrize("text", MEANINGS)
def test_a_formula_means_what_it_does_on_paper(text):
    expression = read(text)
    assert Compiled(expression).f(np.array([X, Y][: len(expression.variables)])) == pytest.approx(
        MEANINGS[text], rel=1e-13
    )
    exported = eval(python(expression, "np"), {"np": np, "x": X, "y": Y})
    assert exported == pytest.approx(MEANINGS[text], rel=1e-13)


@pytest.mark.parametrize(
    ("text", "axes"),
    [
        ("y + x", "x y"), ("Y^2 + X", "x y"), ("v + u", "u v"), ("L(w, b) = b + w", "w b"),
        ("f(y, x) = x", "y x"), ("x2 + x₁", "x1 x2"), ("x10 + x9", "x9 x10"), ("t + x", "x t"),
        ("β + α", "α β"), (r"\theta_1 + \theta_0", "θ0 θ1"), ("L^0.5 K", "K L"),
        ("R + r", "R r"), ("f(e, c) = e c", "e c"), ("y^2", "y"), ("t^2", "t"),
        ("x2^2", "x2"), ("7", "x y"), ("y = x^2", "x"), ("f(x) = x1 x2", "x1 x2"),
        ("price^2 + 3area^2", "area price"), ("price^2 + 3area^2 + tax", "area price tax"),
        ("theta z", "z theta"), ("f(t) = a t", "t a"), ("price^2", "price"), ("ax + by", "x y a b"),
        ("z^2 + y^2 + x^2", "x y z"), ("xyz", "x y z"), ("xy + yz + zx", "x y z"),
        ("x^2 + k*y^2", "x y k"), ("ax^2 + bx + c", "x a b c"),
        ("b10 + b2 + a", "a b2 b10"), ("x_1 x[0] + x₂", "x0 x1 x2"), ("θ₁θ₂θ₃", "θ1 θ2 θ3"),
        ("f(c, b, a) = a b", "c b a"), ("R r h + w", "h R r w"), ("x + y + sinz", "x y z"),
        ("(x - x0)^2 + y", "x y x0"), ("f(x, y, size) = xy size", "x y size"),
    ],
)  # fmt: skip
def test_the_axes_are_named_in_the_expected_order(text, axes):
    assert read(text).variables == tuple(axes.split())


@pytest.mark.parametrize(
    ("text", "blamed", "words"),
    [
        ("y + 1/2x^2", "1/2x^2", "(1/2)x^2 or 1/(2x^2)"),
        ("e^2x", "e^2x", "e^(2x) or e^2*x"),
        ("x(1)^2 + x(2)^2", "x(1)", "x1 or x*1"),
        ("x + y + z + sni x", "sni", "Did you mean sin?"),
        ("x + y + erf x", "erf", "not a known function"),
        ("min x^2 + y^2 where x", "where", "function alone"),
        ("x + y + sqtr(z)", "sqtr", "Did you mean sqrt?"),
        ("x2 + x + y", "x2", "write x^2"),
        ("(x + y", "(", "never closed"),
        ("x + y)", ")", "never opened"),
        ("(x + y]", "]", "does not match"),
        ("|x + y", "|", "never closed"),
        ('x.real + open("f")', ".", "no meaning"),
        ("9^9^9^9 * x", "9^9^9", "too large"),
        ("1e999 x", "1e999", "too large"),
        ("x/(1 - 1)", "(1 - 1)", "divides by zero"),
        ("x + sqrt(-1)", "sqrt(-1)", "no value"),
        ("erf(x)", "erf", "not a known function"),
        ("sinc(x)", "sinc", "not a known function"),
        ("sqr(x) + y", "sqr", "Did you mean sqrt"),
        (r"\int x", r"\int", "LaTeX"),
        ("x + sin", "sin", "needs an argument"),
        ("sin(x, y)", "sin(x, y)", "takes 1 argument, not 2"),
        ("x +", "+", "ends too soon"),
        ("x + * y", "*", "missing between"),
        ("x 2", "2", "missing between"),
        ("1,000x", "1,000", "1000 or 1.000"),
        ("max(x,0,5)", "0,5", "two ways"),
        ("x, y", ",", "comma"),
        ("x^2 + y^2 = 1", "=", "equation"),
        ("f(u, v) = u + x", "x", "u and v"),
        ("", "", "Type a formula"),
    ],
)
def test_a_refusal_names_the_cause_and_points_at_it(text, blamed, words):
    with pytest.raises(InputError) as caught:
        Compiled(read(text))
    error = caught.value
    assert words in str(error)
    assert text[error.position : error.position + error.length] == blamed


MISSPELLED = {
    "sin": "sine(x); Sine(x) + y; sine x; sinex; sine^2(x); sine²(y); sinus(x); sinus x; sinpi(x)",
    "cos": "cosine(x); cosine x; cose(x) + y; cso(x)",
    "tan": "tangent(x); tg(t); tg x",
    "ln": "loge(y); In(y); loge|x|; loge x; lne(x); logarithm(x)",
    "log10": "lg(x); lg x",
    "exp": "expo(x); expo x; exponential(x); epx(x)",
    "sqrt": "squareroot(x); sqtr(x)",
    "sqrt or square": "sqr(x)",
    "asin": "arcsine(x)",
    "atan": "arctg(x)",
    "abs": "absval(x); abse(x)",
}


@pytest.mark.parametrize(
    ("text", "meant"),
    [(text, name) for name in MISSPELLED for text in MISSPELLED[name].split("; ")],
)
def test_a_misspelled_function_is_refused_with_the_right_suggestion(text, meant):
    with pytest.raises(InputError) as refusal:
        read(f"1 + {text}")
    assert str(refusal.value).endswith(f"is not a known function. Did you mean {meant}?")
    assert refusal.value.position == 4


@pytest.mark.parametrize("text", ["Re(x)", "erf(x)", "floor(x)", "ceil(x)"])
def test_a_function_that_is_not_there_gets_no_far_fetched_suggestion(text):
    with pytest.raises(InputError, match="There are exp, log"):
        read(text)


@pytest.mark.parametrize(
    ("text", "shown", "value"),
    [
        ("sine(x) + y^2", "sin e(x) + y^2", sin(np.e) * X + Y**2),
        ("xsine(y) + loge(y)", "x sin e(y) + log e(y)", X * sin(np.e) * Y + Y),
        ("sinex + y", "sin e x + y", sin(np.e * X) + Y),
        ("cosine x", "cosine x", X * Y),
        ("Re(x)", "R e(x)", np.e * X * Y),
        ("sinx(1 + y)", "sinx(1 + y)", sin(X) * (1 + Y)),
    ],
)
def test_a_stored_formula_keeps_its_reading_and_shows_it(text, shown, value, tmp_path):
    data = {"landscape": {"kind": "formula", "text": text}, "balls": [{"method": "Adam"}]}
    data["start"] = [1, 1]
    file = tmp_path / "scene.json"
    file.write_text(json.dumps({"format": "thalweg-scene", "version": 1, "scene": data}))
    for scene in Scene.from_link(links.write(data)), Scene.load(file):
        assert scene.landscape.spec["text"] == shown
        assert scene.landscape.value(X, Y) == pytest.approx(value, rel=1e-13)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("x^2", "f(x, y) = x^2"),
        ("y^2", "f(x, y) = y^2"),
        ("minimize g(t) = t^2", "g(t, y) = t^2"),
        ("x2^2", "f(x1, x2) = x2^2"),
        ("xyz^2", "f(xyz, y) = xyz^2"),
    ],
)
def test_a_stored_formula_in_one_name_keeps_its_two_coordinates(text, shown, tmp_path):
    land = {"kind": "formula", "text": text, "center": [0, 0], "half_width": 2.5}
    data = {"landscape": land, "balls": [{"method": "Adam"}], "start": [2, -2]}
    file = tmp_path / "scene.json"
    file.write_text(json.dumps({"format": "thalweg-scene", "version": 1, "scene": data}))
    for scene in Scene.from_link(links.write(data)), Scene.load(file):
        assert scene.landscape.spec["text"] == shown
        assert (scene.start, scene.landscape.value(2, -2)) == ((2, -2), 4)


@pytest.mark.parametrize(
    ("text", "constants"), [("x^2", None), ("xyz", None), ("t x^2", {"t": 2}), ("kxy", {"k": 2})]
)
def test_a_new_link_is_left_as_it_is(text, constants):
    scene = Scene(formula(text, constants=constants), [Adam(0.1)])
    assert Scene.from_link(scene.link()) == scene


@pytest.mark.parametrize(
    ("text", "constants", "variables", "value"),
    [
        ("t(x + 1)^2 - log(x)", {"t": 10}, "x", 90 - log(2)),
        ("x^2 + k*y^2", {"k": -3}, "x y", -8),
        ("price^2 + 3area^2", {"price": 1}, "area", 13),
        ("ax^2 + by^2", {"a": 1, "b": 3}, "x y", 16),
        ("f(y, x) = k x + y", {"k": 0}, "y x", 2),
        ("f(x, a, y) = a^2 x y", {"a": -3}, "x y", 36),
        ("λ x^p", {"lambda": 5, "p": 3}, "x", 40),
        ("lam x + rate_2", {"lam": 3, "rate_2": 1}, "x", 7),
        ("A x + a + A z", {"A": 3, "z": 0}, "x a", 8),
    ],
)
def test_a_constant_is_a_number_and_no_variable(text, constants, variables, value):
    expression = read(text, constants)
    assert expression.variables == tuple(variables.split())
    names = "uv"[: len(expression.variables)]
    assert Compiled(expression).f(np.full(len(names), 2.0)) == pytest.approx(value)
    code = python(expression, "np", names)
    assert eval(code, {"np": np, "u": 2.0, "v": 2.0}) == pytest.approx(value)


@pytest.mark.parametrize(
    ("constants", "words"),
    [
        ({"k": 1}, "no “k”"),
        ({"t": float("nan")}, "finite number"),
        ({"t": "1"}, "finite number"),
        (["t"], "names with numbers"),
        ({"t": 1, "x": 1}, "at least one"),
        ({"t": 0}, "divides by zero"),
    ],
)
def test_constants_that_do_not_fit_are_refused(constants, words):
    with pytest.raises(InputError, match=words):
        Compiled(read("x/t", constants))


def test_fifty_variables_are_the_limit():
    text = " + ".join(f"x{i}^2" for i in range(1, 52))
    assert read(text, {"x51": 1}).variables == tuple(f"x{i}" for i in range(1, 51))
    with pytest.raises(InputError, match="can have 50 variables, and this has 51") as caught:
        read(text)
    assert text[caught.value.position :] == "x51^2"


def flattened(element):
    if isinstance(element, str):
        return element.strip("\u2061\u2062")
    tag, *children = element
    parts = [flattened(child) for child in children]
    return "".join(parts) if tag in {"mrow", "mi", "mn", "mo"} else f"{tag}[{' '.join(parts)}]"


@pytest.mark.parametrize(
    ("text", "echo"),
    [
        ("-x^2 + ((y))", "f(x,y)=−msup[x 2]+y"),
        ("(-x)^2^y", "f(x,y)=msup[(−x) msup[2 y]]"),
        ("L(w, b) = (w + 1)/2 - (b - 1)", "L(w,b)=mfrac[w+1 2]−(b−1)"),
        ("2*3*x1 * -x2", "f(msub[x 1],msub[x 2])=2·3msub[x 1](−msub[x 2])"),
        ("log sqrt |alpha| + beta", "f(α,β)=ln(msqrt[|α|])+β"),
        ("2e-3x", "f(x)=2·msup[10 −3]x"),
        ("a + b + c + d + g + h + k", "f(a,b,…,k)=a+b+c+d+g+h+k"),
    ],
)
def test_the_echo_shows_the_reading(text, echo):
    assert flattened(mathml(read(text))) == echo


@pytest.mark.parametrize(
    ("before", "after"), [("(", ")"), ("sin(", ")"), ("sin ", ""), ("1/(1+x^2*", ")^2"), ("√", "")]
)
def test_fifty_levels_are_the_limit(before, after):
    expression = read(before * 50 + "y" + after * 50)
    assert np.isfinite(Compiled(expression).hess(np.full(len(expression.variables), 0.5))).all()
    assert json.dumps(mathml(expression))
    with pytest.raises(InputError, match="50 levels"):
        read(before * 51 + "y" + after * 51)


@pytest.mark.parametrize("text", ["-" * 1999 + "x", "x^" * 999 + "x", "|" * 2000])
def test_nesting_without_brackets_is_limited_too(text):
    with pytest.raises(InputError, match="50 levels"):
        read(text)


@pytest.mark.parametrize("unit", ["x / y / ", "x+y-", "(x + y)", "sin(xy)"])
def test_cost_follows_length_up_to_the_limit(unit):
    def steps(length):
        expression = read(unit * ((length - 1) // len(unit)) + "x")
        assert json.dumps(mathml(expression))
        return len(Compiled(expression).hessian_tape[0])

    assert steps(5000) <= 11 * steps(500) + 20
    with pytest.raises(InputError, match="5,000 characters"):
        read(unit * 5001)


FRAGMENTS = [
    *"xyek12.,;+-*/^()[]{}|_= √²⁻₁½θ\\", "sin", "max", "log", "sqrt", "1e", "np.", "f(x,y)=",
    r"\frac", r"\sqrt", r"\cdot", "root(", "(x)", "lambda x:", "def f(x): return ", "@(x)",
    "f[x_]:=", "min ", "#", "\n", "[0]", "(1)", "z", "ArcTan[",
]  # fmt: skip


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_any_text_gives_a_function_or_a_refusal(text):
    span = 0, 0
    try:
        expression = read(text)
        n = len(expression.variables)
        assert Compiled(expression).hess(np.full(n, 0.5)).shape == (n, n)
        assert mathml(expression)[0] == "mrow"
        assert python(expression, "torch")
    except InputError as error:
        span = error.position, error.position + error.length
    assert 0 <= span[0] <= span[1] <= len(text)


def test_importing_the_package_leaves_the_formula_and_table_readers_alone():
    code = (
        "import sys, thalweg.page.requests.rolling, thalweg.page.requests.scenes; "
        "print(bool({'lark', 'thalweg.formulas', 'thalweg.data.table'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
