import base64

import numpy as np
import pytest

import thalweg as tw
from thalweg.page.requests import data, export, matrix

A, B = [[4, 1], [1, 3]], (1, 2)


@pytest.mark.parametrize(
    "text",
    [
        "4 1\n1 3",
        "\r\n4\t1\r\n\r\n1\t3\r\n",
        "4,1\n1,3\n",
        "4, 1; 1, 3",
        "4,0;1\n1;3,00",
        "4,0\t1\n1\t3",
        "4 1;\n1 3;",
        "[4 1; 1 3]",
        "A = [4, 1; ...\n 1, 3];  % stiffness",
        "[4\t1\n1\t3]",
        "A =\n\n   1.0e+03 *\n\n    0.0040    0.0010\n    0.0010    0.0030\n",
        "[[4, 1], [1, 3]]",
        "[[4. 1.]\n [1. 3.]]",
        "[4 1]\n[1 3]",
        "A = np.array([[4.0,\n 1], [1, 3e0]], dtype=np.float64)",
        "{{8/2, 1}, {1, 3}}",
    ],
)
def test_a_matrix_reads_the_same_however_it_is_pasted(text):
    assert tw.quadratic(text, "1 2").spec == {"kind": "quadratic", "A": A, "b": [1, 2]}


@pytest.mark.parametrize("b", ["1\n2", "b = [1; 2];", "[1 2]'", "(1, 2)", "[[1], [2]]", [[1], [2]]])
def test_so_does_a_vector(b):
    assert tw.quadratic(A, b).minima[0] == pytest.approx((1 / 11, 7 / 11), rel=1e-15)


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        ("1 2 3; 2 1 0", None, "square, not 2 × 3"),
        ("4 1; 2 3", None, "symmetric, but row 1, column 2 holds 1 and row 2, column 1 holds 2"),
        ([[1e12, 0, 0], [0, 1, 0.5], [0, 0.4, 1]], None, "symmetric"),
        ("4 1; 1", None, "Row 2 of A has 1 number"),
        ("4 x; 1 3", None, "'x' in row 1 of A is not a number"),
        ("2 * [4 1; 1 3]", None, "'2' outside its rows"),
        ("-[4 1; 1 3]", None, "'-' outside its rows"),
        ("[[4, 1], [1, 3]", None, "brackets"),
        ("1,200\t1\n1\t3", None, "could be 1200 or 1.200"),
        ("[[1 2 ... 3]\n [2 1 ... 0]]", None, "shortened"),
        (" ", None, "empty"),
        ([[1, 2], [3]], None, "rows of real numbers"),
        ([[1j]], None, "real numbers"),
        ("nan 0; 0 1", None, "finite"),
        (np.ma.array(A, mask=np.eye(2)), None, "finite"),
        (A, "1 2 3", "so 2, not 3"),
        (np.eye(201), None, "at most 200 × 200"),
    ],
)
def test_a_refusal_names_its_cause(a, b, cause):
    with pytest.raises(tw.InputError, match=cause):
        tw.quadratic(a, b)


@pytest.mark.parametrize(
    ("a", "b", "named", "status"),
    [
        ("2 0; 0 −1", "1 1", "indefinite", "left"),
        ("-2 0; 0 -1", "1 1", "negative definite", "left"),
        ("1 1; 1 1", "1 0", "no p solves", "left"),
        ("1 1; 1 1", "1 1", "Every solution", "stationary"),
        ("0", None, "Every solution", "stationary"),
        ("5", "2", "positive definite", "arrived"),
    ],
)
def test_every_kind_of_matrix_runs_and_is_named(a, b, named, status):
    land = tw.quadratic(a, b)
    assert named in land.summary
    assert tw.descend(land, tw.GradientDescent(land.safe_step)).status == status


def test_definiteness_does_not_depend_on_units():
    units = np.array([1e-8, 1, 1e7])
    land = tw.quadratic(np.outer(units, units) * (np.eye(3) + 0.5), units)
    assert land.minima[0] == pytest.approx(0.4 / units)
    assert tw.descend(land, tw.Newton()).steps == 1


def large(n=200):
    random = np.random.RandomState(1)
    rotation = np.linalg.qr(random.standard_normal((n, n)))[0]
    return (rotation * np.geomspace(1, 50, n)) @ rotation.T, random.standard_normal(n)


def test_theory_is_exact_on_a_large_matrix():
    a, b = large()
    land, ball = tw.quadratic(a, b), tw.GradientDescent(2 / 51)
    run = tw.descend(land, ball)
    assert run.minimum == pytest.approx(np.linalg.solve(a, b))
    assert run.loss[3] == pytest.approx(run.path[3] @ a @ run.path[3] / 2 - b @ run.path[3])
    assert tw.predict(land, ball).rate == pytest.approx(49 / 51)
    assert tw.predict(land, ball).steps == run.steps


def test_a_large_matrix_is_stored_apart_and_travels_in_a_scene_file():
    a, b = large(40)
    reply = matrix.read(str(a.tolist()), str(b.tolist()))
    assert reply["spec"] == {"kind": "quadratic", "data": data.keep(**reply["dataset"])["key"]}
    text = export.scene_file({"landscape": reply["spec"], "balls": [{"method": "BFGS"}]}, "")[
        "text"
    ]
    assert export.open_scene_file(base64.b64encode(text.encode()))["dataset"] == reply["dataset"]
    shown = matrix.details(reply["spec"])
    assert matrix.read(shown["a"], shown["b"]) == reply
