"""A figure's title typesets the visitor's formula or model."""

import io

import pytest
from matplotlib.figure import Figure

import thalweg as tw
from thalweg.formulas.mathml import mathml
from thalweg.formulas.reading import read
from thalweg.page.requests import export
from thalweg.pictures.figures.mathtext import mathtext


def drawn_title(land, kind="loss"):
    run = tw.descend(land, tw.GradientDescent(1e-3), max_steps=2)
    ax = run.plot(Figure(figsize=(3, 2)).add_subplot(), kind=kind)
    ax.figure.savefig(io.BytesIO(), dpi=72)
    return ax.get_title()


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("x1^2/2 - alpha", r"\dfrac{x_{1}^{2}}{2}-α"),
        ("(x + 1)^(1/2)", r"\left(x+1\right)^{\frac{1}{2}}"),
        ("-sqrt(abs(x)) + cbrt(x)", r"-\sqrt{\left|x\right|}+\sqrt[3]{x}"),
        ("2e-3 sin(x)", r"2\cdot{}10^{-3}\,\mathrm{sin}\left(x\right)"),
        ("root(x, y + 1)", r"\sqrt[y+1]{x}"),
        ("x^2^y", r"x^{2^{y}}"),
        ("x" + "^x" * 11, "x" + "^{x" * 11 + "}" * 11),
        ("sin(" * 6 + "x" + ")" * 6, r"\mathrm{sin}\left(" * 6 + "x" + r"\right)" * 6),
    ],
)
def test_formulas_become_mathtext_that_matplotlib_draws(typed, written):
    title = mathtext(mathml(read(typed, {})))
    assert title.partition("=")[2] == f"{written}$"
    figure = Figure()
    figure.text(0, 0, title)
    figure.savefig(io.BytesIO(), dpi=72)


def test_a_long_formula_breaks_after_a_sign_and_a_very_long_or_deep_one_stays_as_typed():
    terms = [f"(x - {k})^2" for k in range(1, 41)]
    first, second = drawn_title(tw.formula(" + ".join(terms[:8]))).split("\n")
    assert first.endswith("+$")
    assert second.endswith(r"\left(x-8\right)^{2}$")
    assert drawn_title(tw.formula(" + ".join(terms))) == " + ".join(terms)
    assert mathtext(mathml(read("abs(" * 20 + "x" + ")" * 20, {}))) is None


def test_a_slice_and_a_model_are_typeset_and_the_page_gets_the_same_equation():
    sliced = drawn_title(tw.formula("x^2 + y^2 + z^2"), "map")
    assert sliced == r"$f\left(x,y,z\right)=x^{2}+y^{2}+z^{2}$"
    land = tw.fit("mass = b1 t^2", {"t": [1, 2, 3], "mass": [1, 4, 9.5]})
    assert drawn_title(land, "model") == r"$\mathrm{mass}=b_{1}t^{2}$"
    equation = export.captions(tw.Scene(land, [tw.Newton()]).to_data())["equation"]
    assert equation[:3] == ["mrow", ["mi", "mass"], ["mo", "="]]


def test_a_name_that_is_more_than_letters_never_becomes_mathtext():
    assert mathtext(["mrow", ["mi", r"a$\b"], ["mo", "="], ["mn", "1"]]) is None
