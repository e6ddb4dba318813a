"""What a loop can ask for by name, and the numbers that it can yield."""

import io
import itertools

import numpy as np
import pytest

import thalweg as tw
from thalweg.analysis.iterates import columns
from thalweg.analysis.standings import finish_of
from thalweg.engine.code_errors import CodeError
from thalweg.engine.loop_reading import roles_of
from thalweg.export.pytorch.balls import definitions
from thalweg.export.tables import write_csv

RANDOM = np.random.RandomState(1)
X = RANDOM.randn(50, 8)
Y = 4 + X @ [3, 0, 0, -2, 0, 0, 0.5, 0] + 0.1 * RANDOM.randn(50)


def yielding(what, parameters="grad, x"):
    body = f"for k in range(12):\n        x = x / 2\n        yield {what}"
    return f"def mine({parameters}):\n    {body}\n"


def scene_with(code, land=None):
    return tw.Scene(land or tw.valley(), [tw.Ball.from_code(code)])


def run_of(code, land=None):
    return scene_with(code, land).run(trust_code=True)[0]


def test_named_numbers_belong_to_their_step_and_may_be_left_out():
    def mine(grad, x):
        yield x, {"gap": 9}
        for k in range(1, 4):
            x = x / 2
            yield (x, {"gap": np.float32(k), "odd": True}) if k % 2 else x

    numbers = tw.descend(tw.valley(), mine).numbers
    np.testing.assert_equal(numbers, {"gap": [9, 1, np.nan, 3], "odd": [np.nan, 1, np.nan, 1]})


def test_names_stay_text_and_hide_no_other_column():
    scene = scene_with(yielding('x, {"=1+1": k, "f": -1, "k": 7}'))
    runs, file = scene.run(trust_code=True), io.StringIO()
    table = columns(runs[0])
    assert (table["f"][1], table["f (own)"][1], table["k (own)"][1]) == (runs[0].loss[1], -1, 7)
    write_csv(scene, runs, file)
    assert ",'=1+1," in file.getvalue()


@pytest.mark.parametrize(
    ("what", "message"),
    [
        ("x, {'gap': x}", "'gap' must be one number"),
        ("x, {'gap': '1'}", "must be one number"),
        ("x, {'gap': 10**400}", "must be one number"),
        ("x, {3: 1}", "1 to 40 characters"),
        ("x, {'g' * 41: 1}", "1 to 40 characters"),
        ("x, {'a\\nb': 1}", "1 to 40 characters"),
        ("x, {f'gap {k}': 1}", "at most 8 numbers"),
        ("x, 0.5", 'yield x, {"gap": gap}'),
        ("prox(x)", "needs the step size"),
        ("prox(x, -1)", "at least 0"),
        *(
            (f"batch_grad(x, {rows})", "whole numbers from 0 to")
            for rows in ("[]", "[0.5]", "[-1]", "rows", "[[0], [0, 1]]", "[True]")
        ),
    ],
)
def test_a_mistake_is_named_at_its_line(what, message):
    with pytest.raises(CodeError) as caught:
        run_of(yielding(what, "prox, batch_grad, rows, x"), tw.line_fit())
    assert message in str(caught.value)
    assert caught.value.line == 4


def test_chosen_rows_are_counted():
    def cyclic(batch_grad, rows, x):
        for row in range(rows):
            x = x - 0.01 * batch_grad(x, row)
            x = x - 0.01 * batch_grad(x, slice(3))
            yield x

    land = tw.line_fit()
    run = tw.descend(land, cyclic)
    first = run.path[0] - 0.01 * land.batch_grad(run.path[0], np.array([0]))
    assert (run.path[1] == first - 0.01 * land.batch_grad(first, np.arange(3))).all()
    assert (run.steps, run.evaluations.rows) == (land.rows, 4 * land.rows)
    with pytest.raises(tw.InputError, match="needs data"):
        tw.descend(tw.valley(), cyclic)


def test_the_pytorch_script_refuses_noise_on_chosen_rows():
    ball = tw.Ball.from_code(yielding("batch_grad(x, 0)", "batch_grad, x"))
    with pytest.raises(tw.InputError, match="noise to 0"):
        definitions(tw.Scene(tw.line_fit(), [ball], noise=0.1))


def test_a_name_that_had_a_meaning_keeps_it():
    def unset(f, grad, x, prox=None, rows=None, l1=0.1): ...
    def oddly_named_start(f, grad, rows): ...

    assert roles_of(unset) == {"f": "f", "grad": "grad", "x": "x"}
    assert roles_of(oddly_named_start)["x"] == "rows"

    def sgd(f, batch_grad, x):
        while True:
            x = x - 0.01 * batch_grad(x)
            yield x

    ours, built_in = (
        tw.descend(tw.line_fit(), method, max_steps=20, batch=2).path
        for method in (sgd, tw.GradientDescent(0.01))
    )
    assert (ours == built_in).all()


def lasso():
    model = "y = c + " + " + ".join(f"w{i}*x{i}" for i in range(8))
    return tw.fit(model, {f"x{i}": column for i, column in enumerate(X.T)} | {"y": Y}, l1=0.2)


def ista(grad, prox, x, lr=0.5):
    while True:
        x = prox(x - lr * grad(x), lr)
        yield x


def ista_by_hand(smooth_grad, l1, x, lr=0.5):
    while True:
        x = x - lr * smooth_grad(x)
        x = np.sign(x) * np.maximum(np.abs(x) - lr * l1, 0)
        yield x


@pytest.mark.parametrize("loop", [ista, ista_by_hand])
def test_a_students_ista_solves_the_lasso_and_beats_gradient_descent(loop):
    land = lasso()
    run, rival = (tw.descend(land, m, max_steps=500) for m in (loop, tw.GradientDescent(0.5)))
    assert (run.status, run.end.count(0), rival.end.count(0)) == ("arrived", 5, 0)
    assert run.final_value == pytest.approx(1.044354647, abs=1e-6)
    ours, theirs = finish_of(run), finish_of(rival)
    assert ours.cost("step") < theirs.cost("step")
    assert ours.loss < theirs.loss


def assert_same_path(land, loop, method, atol=1e-12, **conditions):
    ours, built_in = (
        tw.descend(land, m, max_steps=30, stop="never", **conditions) for m in (loop, method)
    )
    np.testing.assert_allclose(ours.path, built_in.path, rtol=0, atol=atol)
    assert ours.evaluations == built_in.evaluations


@pytest.mark.parametrize("loop", [ista, ista_by_hand])
def test_a_students_ista_is_proximal_gradient(loop):
    assert_same_path(lasso(), loop, tw.ProximalGradient(0.5))


def test_a_students_svrg_is_the_built_in_one():
    def svrg(grad, batch_grad, prox, rows, x, lr=0.05):
        while True:
            snapshot, full = x, batch_grad(x, range(rows))
            for _ in range(rows // 5):
                x = prox(x - lr * (grad(x) - grad(snapshot) + full), lr)
                yield x

    assert_same_path(lasso(), svrg, tw.SVRG(0.05), batch=5)


def test_a_students_muon_is_the_built_in_one():
    def muon(grad, shapes, x, lr=0.02, beta=0.95):
        b = m = s = 0
        ends = np.cumsum([np.prod(shape) for shape in shapes])[:-1]
        for k in itertools.count(1):
            g = grad(x)
            b, m, s = beta * b + (1 - beta) * g, 0.9 * m + 0.1 * g, 0.999 * s + 0.001 * g * g
            moves = np.split(m / (1 - 0.9**k) / (np.sqrt(s / (1 - 0.999**k)) + 1e-8), ends)
            for i, u in enumerate(np.split(beta * b + (1 - beta) * g, ends)):
                if len(shape := shapes[i]) == 2:
                    o = u.reshape(shape) / np.linalg.norm(u)
                    for _ in range(5):
                        a = o @ o.T
                        o = 3.4445 * o + (-4.775 * a + 2.0315 * a @ a) @ o
                    moves[i] = max(1, shape[0] / shape[1]) ** 0.5 * o.ravel()
            x = x - lr * np.concatenate(moves)
            yield x

    assert_same_path(tw.network("xor", (5, 3)), muon, tw.Muon(0.02), atol=1e-9)
