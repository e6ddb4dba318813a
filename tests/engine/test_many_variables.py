"""Methods, sweeps, searches and visitors' code in one variable and in many."""

import ast
import inspect
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import thalweg as tw
from grounds import ground_for
from thalweg.optimizers.protocol import suggested
from thalweg.optimizers.source import template_of
from thalweg.page.entry import begin
from thalweg.problems import KINDS


def ask(name, scene, **arguments):
    *_, (last, _) = begin(name, json.dumps({"scene": scene.to_data(), **arguments}))
    return json.loads(last)["final"]


@pytest.mark.parametrize("method", tw.METHODS.values(), ids=tw.METHODS)
@pytest.mark.parametrize("n", [1, 5])
def test_a_visitors_copy_of_a_method_takes_its_path(method, n):
    land = ground_for(method, tw.bowl(n, 20))
    balls = [method(**suggested(method, land)), tw.Ball.from_code(template_of(method))]
    built_in, copy = tw.Scene(land, balls, max_steps=30).run(trust_code=True)
    assert built_in.path.shape == (built_in.steps + 1, len(land.names))
    np.testing.assert_array_equal(copy.path, built_in.path)


def test_a_sweeps_cell_is_the_single_run():
    land, lrs = tw.bowl(30, 50), [0.002, 0.03, 0.07]
    swept = tw.sweep(land, tw.Momentum, lr=lrs, beta=0.5)
    runs = [tw.descend(land, tw.Momentum(lr, 0.5), max_steps=1000) for lr in lrs]
    assert swept.status.tolist() == [run.status for run in runs] == ["stopped", "arrived", "left"]
    assert swept.steps.tolist() == [run.steps for run in runs]


def test_the_tuning_map_and_the_search_find_the_best_step():
    scene = tw.Scene(tw.bowl(60, 9), [tw.GradientDescent(0.01)], max_steps=300)
    assert ask("tuning.tune", scene)["settings"]["lr"] == pytest.approx(0.2, rel=0.05)
    assert ask("tuning.tuning_map", scene, names=["lr"], theme="light")["theory"]["exact"]


def test_a_start_is_a_number_a_sequence_or_named():
    land, ball = tw.bowl(3, 4), tw.GradientDescent(0.1)
    for start in 2, [2, 2, 2], {"x3": 2, "x1": 2, "x2": 2}:
        assert tw.descend(land, ball, start).start == (2, 2, 2)
    for start, cause in ([1, 2], "3 finite numbers"), ({"x1": 1}, "needs a value for x2, x3"):
        with pytest.raises(tw.InputError, match=cause):
            tw.descend(land, ball, start)


def test_bfgs_keeps_no_matrix_for_each_step_and_can_give_any():
    tracemalloc.start()
    run = tw.descend(tw.bowl(50, 1e4), tw.BFGS(), max_steps=600, noise=0.1)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 0.2 * 600 * 50 * 50 * 8
    state = run.states.after(333)
    np.testing.assert_array_equal(run.path[332] + state.alpha * state.d, run.path[333])


def test_no_file_asks_for_the_class_of_a_landscape_or_a_method():
    classes = {c for kind in KINDS.values() for c in inspect.getmro(type(kind.make()))}
    names = {c.__name__ for c in classes} - {"Landscape", "Function", "object"} | set(tw.METHODS)
    for path in Path(tw.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call | ast.Compare):
                text = ast.unparse(node)
                if text.startswith(("isinstance(", "issubclass(", "type(")):
                    asked = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
                    assert not asked & names, f"{path.name}: {text}"
