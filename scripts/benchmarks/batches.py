"""A step of SGD at a batch of 10 in the page, beside a bare NumPy step."""

import json
from collections.abc import Callable, Iterator

import numpy as np

import thalweg as tw
from benchmarks.harness import Bench, Row
from benchmarks.timing import in_turns, run_python, wait_until_idle

SETUP = """
import json, time
import numpy as np
import thalweg as tw
from thalweg.page.descents import descent_of, forget_descents
from thalweg.page.entry import begin

def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began

def linear():
    random = np.random.RandomState(1)
    X = random.randn(1000, 8)
    y = 4 + X @ np.arange(8.0) + random.randn(1000)
    table = {f"x{i}": X[:, i] for i in range(8)} | {"y": y}
    land = tw.fit("y = b + " + " + ".join(f"w{i} x{i}" for i in range(8)), table)
    A = np.column_stack([np.ones(1000), X])

    def bare(steps):
        w, random = np.array(land.start), np.random.RandomState([0, 1])
        for _ in range(steps):
            rows = (random.random_sample(10) * 1000).astype(int)
            some = A[rows]
            w = w - 0.1 * (some.T @ (some @ w - y[rows]) / 10)
        return w

    return land, bare, 20_000

def network():
    land = tw.network(hidden=(8, 8))

    def bare(steps):
        layers = [(W.copy(), b.copy()) for W, b in land.layers(np.array(land.start))]
        random = np.random.RandomState([0, 1])
        for _ in range(steps):
            rows = (random.random_sample(10) * land.rows).astype(int)
            values = [land.x[:, rows]]
            for W, b in layers[:-1]:
                values.append(np.tanh(W @ values[-1] + b))
            W, b = layers[-1]
            delta = (1 / (1 + np.exp(-(W @ values[-1] + b))) - land.y[:, rows]) / 10
            for (W, b), a in zip(layers[::-1], values[::-1]):
                dW, db = delta @ a.T, delta.sum(axis=1, keepdims=True)
                if a is not values[0]:
                    delta = (W.T @ delta) * (1 - a * a)
                W -= 0.1 * dW
                b -= 0.1 * db
        return np.concatenate([part.ravel() for layer in layers for part in layer])

    return land, bare, 1500

def stepped(scene):
    forget_descents()
    descent = descent_of(scene)
    while not descent.done:
        descent.advance()

def requested(scene):
    forget_descents()
    list(begin("rolling.roll", json.dumps({"scene": scene})))

def compared(problem):
    land, bare, steps = problem()
    ours = tw.descend(land, tw.GradientDescent(0.1), max_steps=20, batch=10).end
    assert np.allclose(bare(20), ours, rtol=0, atol=1e-10)
    scene = tw.Scene(land, [tw.GradientDescent(0.1)], max_steps=steps, batch=10).to_data()
    times = np.array(
        [[timed(stepped, scene), timed(bare, steps), timed(requested, scene)] for _ in range(5)]
    )
    step, _, request = np.median(times / times[:, 1:2], axis=0)
    return json.dumps([step, request, 1e6 * np.median(times[:, 0]) / steps])
"""


def _steps_on(rows: int) -> Callable[[], object]:
    x, y, z = np.random.RandomState(0).randn(3, rows)
    land = tw.network({"x": x, "y": y, "z": z}, target="z")
    return lambda: tw.descend(land, tw.GradientDescent(0.01), max_steps=1000, batch=10)


def measure(bench: Bench) -> Iterator[Row]:
    """Time the steps with their judging, and then the whole request with its chart and verdict."""
    scene = tw.Scene(tw.network(), [tw.GradientDescent(0.1)], max_steps=5, batch=10)
    with bench.lab(scene.link("")) as page:
        page.get_by_text("Backpropagation matches").wait_for()
        wait_until_idle(page)
        run_python(page, SETUP)
        for name, problem in ("a linear fit", "linear"), ("2-8-8-1", "network"):
            step, request, time = json.loads(run_python(page, f"compared({problem})"))
            yield Row(f"a step on {name} over a bare NumPy step", step, "×", at_most=1.3)
            yield Row("…which takes", time, "µs")
            yield Row("…and with the charts' values and the verdict", request, "×")
    few, many = in_turns(_steps_on(1000), _steps_on(100_000))
    yield Row("a network's step on 100 times the rows, in CPython", many / few, "×", at_most=1.5)
