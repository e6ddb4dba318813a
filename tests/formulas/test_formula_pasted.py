import numpy as np
import pytest
from numpy import exp, log, pi, sin

from thalweg import InputError
from thalweg.formulas.compiled import Compiled
from thalweg.formulas.reading import read

A, B, C = POINT = np.array([0.7, 1.3, 0.4])
ROSENBROCK = (1 - A) ** 2 + 100 * (B - A**2) ** 2

DOCUMENTED = '''import numpy as np
from math import pi

@njit
def rosen(x: np.ndarray, a: float = 1, b=1e2) -> float:
    """Rosenbrock's function: f(x) = 0 at (a, a²).

    Will return a float. # Or so.
    """
    # The valley's floor is x[1] = x[0]**2.
    return ((a - x[0])**2  # the slope
            + b * (x[1] - x[0]**2)**2)
'''

PASTED = [
    ("lambda y, x: y**2 + np.sin(x)", "y x", A**2 + sin(B)),
    ("f = lambda x: x[0]**2 + math.exp(x[1]) * x[2]", "x0 x1 x2", A**2 + exp(B) * C),
    ("lambda w: w[0] + w[2]", "w0 w1 w2", A + C),
    ("lambda x: x**4  # flat", "x", A**4),
    ("lambda x: dx*x + step_size", "x dx step_size", B * A + C),
    ("lambda learning_rate, e: learning_rate/e", "learning_rate e", A / B),
    ("lambda x + 1", "x lambda", A * B + 1),
    (DOCUMENTED, "x0 x1", ROSENBROCK),
    (DOCUMENTED.replace("\n", "\r\n"), "x0 x1", ROSENBROCK),
    ("import numpy as np def f(x, y): return np.log(x) + y", "x y", log(A) + B),
    ("def f(p):\n\tu, v = p\n\treturn u - \\\n v", "u v", A - B),
    ("def f(p):\n  x, y = p[0], p[1]\n  return x / y", "x y", A / B),
    ("@(x) (1 - x(1))^2 + 100*(x(2) - x(1)^2)^2", "x1 x2", ROSENBROCK),
    ("f = @(x,y) x.^2 + 2.*y.^2; % a bowl", "x y", A**2 + 2 * B**2),
    ("@(x) exp(x(1)) + ...\n max(x( 3 ), 1)", "x1 x2 x3", exp(A) + 1),
    ("f[x_, y_] := x^2 Sin[y] + Log[x] - Exp[y]", "x y", A**2 * sin(B) + log(A) - exp(B)),
    ("g[y_, x_] = 1/2 y^2 + E^x y + Pi (* c *);", "y x", A**2 / 2 + exp(B) * A + pi),
    ("f[x_?NumericQ, y_Real] := Log[2, x] + Log10[y]", "x y", np.log2(A) + np.log10(B)),
    ("f[x_, y_] := ArcTan[x] + ArcTan[x, y]", "x y", np.arctan(A) + np.arctan2(B, A)),
    ("f[{u_, v_}] := Sqrt[u] Abs[v]", "u v", A**0.5 * B),
    ("f[x_] := Sqrt[2] x + Log[3]", "x", 2**0.5 * A + log(3)),
    ("lambda x: xx + cost*x", "x cost xx", C + B * A),
    ("f[x_] := x[[1]] x[[2]]", "x1 x2", A * B),
    ("min x^2 + y^2", "x y", A**2 + B**2),
    ("min (x - 1)^2 + min(x, y)", "x y", (A - 1) ** 2 + A),
    ("min (x, y) + 1", "x y", A + 1),
    ("max(x, y)", "x y", B),
    (r"$\min_{x \in \mathbb{R}^{2}} \frac{x_1}{x_2}$", "x1 x2", A / B),
    ("Minimize: f(x, y, z) = xyz", "x y z", A * B * C),
    ("min lambda x: -x", "x", -A),
]


@pytest.mark.parametrize(("text", "variables", "value"), PASTED)
def test_a_pasted_function_means_what_it_does_in_its_language(text, variables, value):
    expression = read(text)
    assert expression.variables == tuple(variables.split())
    assert Compiled(expression).f(POINT[: len(expression.variables)]) == pytest.approx(value)


def test_a_default_is_a_constant_that_can_be_set():
    assert read(DOCUMENTED).constants == {"a": 1, "b": 100}
    assert read(DOCUMENTED, {"b": 5}).constants == {"a": 1, "b": 5}


@pytest.mark.parametrize(
    ("text", "blamed", "words"),
    [
        ('def f(x):\n  """é"""\n  return np.sine(x)', "sine", "Did you mean sin?"),
        ("def f(x):\n  y = x*x\n  return y", "y = x*x", "only one return"),
        ("def f(x):\n  return x\nx0 = 1", "x0 = 1", "one function only"),
        ("def f(x):\n  return x**2\nprint(f(1))", "print(f(1))", "one function only"),
        ("lambda x: __import__('os').getpid()", "_", "no meaning"),
        ("lambda x: np.sum(x**2)", "sum", "not a known function"),
        ("lambda *x: x[0]", "*x", "Only a name"),
        ("lambda x, x: x", "x", "different names"),
        ("lambda x: x[0] + x[999999999999]", "x[999999999999]", "50 variables"),
        ("lambda x, y: x + k*y", "k", "make it a constant"),
        ("lambda v: v[0] + v[-1]", "v", "by its number, as in v[0]"),
        ("@(v) v(1)^2 + v(end)^2", "v", "by its number, as in v(1)"),
        ("lambda x:", "x:", "missing"),
        ("@(x) x(0) + x(1)", "x(0)", "number 1"),
        ("@(x) x(1) + (x(2)", "(", "never closed"),
        ("f[x_] := x + Sine[x]", "Sine", "Did you mean sin?"),
    ],
)
def test_a_refusal_points_into_the_text_as_it_was_pasted(text, blamed, words):
    with pytest.raises(InputError) as caught:
        read(text)
    error = caught.value
    assert words in str(error)
    assert text[error.position : error.position + error.length] == blamed
