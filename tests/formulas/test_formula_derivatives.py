import math
import random

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import rosen, rosen_der, rosen_hess

from thalweg.checks.on_demand import derivative_checks
from thalweg.formulas.compiled import Compiled
from thalweg.formulas.python import python
from thalweg.formulas.reading import read
from thalweg.problems import formula

x, y = sp.symbols("x y", real=True)

# Each typed form with its meaning. The arguments are kept inside the function's domain.
FORMS = {
    "{} + {}": lambda u, v: u + v,
    "{} - 3{}": lambda u, v: u - 3 * v,
    "{} * {}": lambda u, v: u * v,
    "{}/(1 + {}^2)": lambda u, v: u / (1 + v**2),
    "(2 + sin{})^{}": lambda u, v: (2 + sp.sin(u)) ** v,
    "{}^3 + (1 + {}^2)^-1.5": lambda u, v: u**3 + (1 + v**2) ** sp.Rational(-3, 2),
    "cos{} + tan(tanh{})": lambda u, v: sp.cos(u) + sp.tan(sp.tanh(v)),
    "exp(atan{}) + log(2 + {}^2, 3)": lambda u, v: sp.exp(sp.atan(u)) + sp.log(2 + v**2, 3),
    "sqrt(1 + {}^2) - cbrt(1 + {}^2)": lambda u, v: sp.sqrt(1 + u**2) - sp.cbrt(1 + v**2),
    "sinh(sin{}) * cosh(cos{})": lambda u, v: sp.sinh(sp.sin(u)) * sp.cosh(sp.cos(v)),
    "asin(0.5sin{}) + acos(0.5sin{})": lambda u, v: sp.asin(sp.sin(u) / 2) + sp.acos(sp.sin(v) / 2),
    "asinh{} + acosh(2 + {}^2)": lambda u, v: sp.asinh(u) + sp.acosh(2 + v**2),
    "atanh(0.5sin{}) + sech{}": lambda u, v: sp.atanh(sp.sin(u) / 2) + 1 / sp.cosh(v),
    "sigmoid{} + softplus{}": lambda u, v: 1 / (1 + sp.exp(-u)) + sp.log(1 + sp.exp(v)),
    "atan2({}, 2 + sin{})": lambda u, v: sp.atan(u / (2 + sp.sin(v))),
    "log1p({}^2) + expm1(sin{})": lambda u, v: sp.log(1 + u**2) + sp.exp(sp.sin(v)) - 1,
    "ln(e^{} + e^{})": lambda u, v: sp.log(sp.exp(u) + sp.exp(v)),
}
WITHOUT_Z = [0, 1, 2, 4, 5, 7]
"""Where the jet of x and y lies in that of x, y and z."""
LEAVES = {"x": x, "y": y, "xy": x * y, "x - 2y": x - 2 * y}


def jet_of(function, *point):
    return [function.value(*point), *function.gradient(*point), *function.hessian(*point)]


def random_formula(chance, depth, form=None):
    if not depth:
        return chance.choice(list(LEAVES.items()))
    form = form or chance.choice(list(FORMS))
    (one, u), (other, v) = (random_formula(chance, d) for d in chance.sample([0, depth - 1], 2))
    return form.format(f"({one})", f"({other})"), FORMS[form](u, v)


@pytest.mark.parametrize(("seed", "form"), list(enumerate(FORMS)))
def test_random_formulas_match_sympy(seed, form):
    chance = random.Random(seed)
    text, f = random_formula(chance, 2, form)
    text = f"f(x, y) = {text}"
    gx, gy = f.diff(x), f.diff(y)
    oracle = sp.lambdify((x, y), [f, gx, gy, gx.diff(x), gx.diff(y), gy.diff(y)], "math", cse=True)
    points = [(chance.uniform(-1.5, 1.5), chance.uniform(-1.5, 1.5)) for _ in range(5)]
    expected = np.array([oracle(*point) for point in points])
    function, arrays = Compiled(read(text)), np.transpose(points)
    close = {"rtol": 1e-10, "atol": 1e-12}
    np.testing.assert_allclose([jet_of(function, *point) for point in points], expected, **close)
    found = jet_of(function, *arrays)
    np.testing.assert_allclose(np.transpose(found), expected, **close)
    backwards = jet_of(Compiled(read(text.replace("y)", "y, z)", 1))), *arrays, 0.0)
    np.testing.assert_allclose(np.transpose(backwards)[:, WITHOUT_Z], expected, **close)
    names = {"np": np, "x": arrays[0], "y": arrays[1]}
    np.testing.assert_allclose(eval(python(read(text), "np"), names), expected[:, 0], **close)


NAN = math.nan


@pytest.mark.parametrize(
    ("text", "point", "jet"),
    [
        ("(1-x)^2 + 100(y-x^2)^2", (0, 0), (1, -2, 0, 2, 0, 200)),
        ("(1-x)^2 + 100(y-x^2)^2", (1, 1), (0, 0, 0, 802, -400, 200)),
        ("x^1 + y^0 + x^2", (0, 0), (1, 1, 0, 2, 0, 0)),
        ("x^3 + y^-2", (-2, -1), (-7, 12, 2, -12, 0, 6)),
        ("f(x, y) = x^101", (-1, 0), (-1, 101, 0, -10100, 0, 0)),
        ("softplus(x) + softplus(y)", (800, -800), (800, 1, 0, 0, 0, 0)),
        ("ln(1 + e^x) + ln(1 + e^y)", (800, -800), (800, 1, 0, 0, 0, 0)),
        ("sigmoid(x) + 2sigmoid(y)", (800, -800), (1, 0, 0, 0, 0, 0)),
        ("e^x/(1 + e^x) + 1/(1 + e^-y)", (800, -800), (1, 0, 0, 0, 0, 0)),
        ("tanh(x) + 2tanh(y)", (800, -800), (-1, 0, 0, 0, 0, 0)),
        ("max(1, sqrt(x)) + min(y, 2y)", (0, -1), (-1, 0, 2, 0, 0, 0)),
        ("(x^2 + y^2)^1.5", (0, 0), (0, 0, 0, 0, 0, 0)),
        ("sqrt(x^2 + y^2)^2", (0, 0), (0, 0, 0, 2, 0, 2)),
        ("|x|^2 + |y|^3", (0, 0), (0, 0, 0, 2, 0, 0)),
        ("|x| y + relu(y)^2", (-2, 3), (15, -3, 8, 0, -1, 2)),
        ("x^y", (0, 3), (0, 0, 0, 0, 0, 0)),
        ("ln(x) + y", (-1, 0), (NAN,) * 6),
        ("sqrt(x)^2 + y", (-1, 0), (NAN,) * 6),
        ("exp(x) + y", (800, 0), (math.inf, math.inf, 1, math.inf, 0, 0)),
    ],
)
def test_derivatives_are_finite_just_where_the_mathematics_is(text, point, jet):
    body = text.rpartition("=")[2]
    function, backwards = Compiled(read(text)), Compiled(read(f"f(x, y, z) = {body}"))
    for at in tuple(map(float, point)), np.array(point, dtype=float)[:, None]:
        np.testing.assert_array_equal(np.ravel(jet_of(function, *at)), jet)
        np.testing.assert_array_equal(np.ravel(jet_of(backwards, *at, 0.0))[WITHOUT_Z], jet)


def test_fifty_variables_cost_a_small_multiple_of_the_value():
    terms = [f"100 * (x[{i + 1}] - x[{i}] ** 2) ** 2 + (1 - x[{i}]) ** 2" for i in range(49)]
    expression = read(" + ".join(terms))
    function, p = Compiled(expression), np.random.default_rng(0).normal(size=(50, 3))
    for ball, at in enumerate(p.T):
        assert eval(python(expression, "np"), {"x": at}) == pytest.approx(rosen(at))
        for found in function.grad(at), function.grad(p)[:, ball]:
            np.testing.assert_allclose(found, rosen_der(at), rtol=1e-11)
        for found in function.hess(at), function.hess(p)[..., ball]:
            np.testing.assert_allclose(found, rosen_hess(at), rtol=1e-11)
    assert len(function.hessian_tape[0]) < 3 * len(function.value_tape)

    coupled = Compiled(read(f"log({' + '.join(f'exp(x{i})' for i in range(50))})"))
    for each in function, coupled:
        assert len(each.gradient_tape) < 3 * len(each.value_tape)
    shares = np.exp(p[:, 0]) / np.exp(p[:, 0]).sum()
    np.testing.assert_allclose(coupled.hess(p[:, 0]), np.diag(shares) - np.outer(shares, shares))


@pytest.mark.parametrize("text", ["3", "f(x, y) = x", "x^2 + y^2", "ln(x)/y"])
def test_results_have_the_shape_of_the_arguments(text):
    land, grid = formula(text), np.ones((2, 3))
    for method in land.gradient, land.hessian, lambda *point: [land.value(*point)]:
        assert {part.shape for part in method(grid, grid)} == {(2, 3)}
        assert {part.shape for part in method(grid, 1.0)} == {(2, 3)}
        assert {type(part) for part in (*method(0, 0), *method(1e300, math.inf))} == {float}


@pytest.mark.parametrize(
    "text",
    [
        *("x^4 + y^4 - 4xy", "sin(40x) y", "|x - y| + x ln(y)", "1e-9/(x^2 + y^2)", "1e5 + x^3 y"),
        *("x^2 - ln(x)", " + ".join(f"(x{i} - x{i + 1}^2)^2" for i in range(11))),
    ],
)
def test_the_checks_pass_right_derivatives_and_fail_wrong_ones(text, monkeypatch):
    land = formula(text)
    gradient, hessian = land.grad, land.hess
    assert [check.passed for check in derivative_checks(land)] == [True, True]
    monkeypatch.setattr(land, "hess", lambda *p: np.multiply(hessian(*p), 1.0001))
    assert [check.passed for check in derivative_checks(land)] == [True, False]
    monkeypatch.setattr(land, "grad", lambda *p: np.multiply(gradient(*p), 1.0001))
    assert not derivative_checks(land)[0].passed


def test_pytorch_code_gives_its_functions_tensors():
    assert formula("L(w, b) = max(w, 0)^2 - e^-b", maximize=True).python("torch") == (
        "torch.maximum(x, torch.tensor(0.0, dtype=torch.float64)) ** 2.0 - torch.exp(-y)"
    )
