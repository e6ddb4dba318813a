"""What training a network costs in the page, beside a bare NumPy loop."""

import json
from collections.abc import Iterator
from statistics import median

import thalweg as tw
from benchmarks.harness import Bench, Row
from benchmarks.timing import run_python, wait_until_idle

_SETUP = """
import json, time
import _tracemalloc as tracemalloc  # Pyodide has only the part that is written in C.
import numpy as np
import thalweg as tw
from thalweg.problems.menu import _from_json
from thalweg.page.descents import forget_descents
from thalweg.page.entry import begin

def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began

def bare(land, steps):
    layers = [(W.copy(), b.copy()) for W, b in land.layers(np.array(land.start))]
    for _ in range(steps):
        values = [land.x]
        for W, b in layers[:-1]:
            values.append(np.tanh(W @ values[-1] + b))
        W, b = layers[-1]
        delta = (1 / (1 + np.exp(-(W @ values[-1] + b))) - land.y) / land.rows
        for (W, b), a in zip(layers[::-1], values[::-1]):
            dW, db = delta @ a.T, delta.sum(axis=1, keepdims=True)
            if a is not land.x:
                delta = (W.T @ delta) * (1 - a * a)
            W -= 0.1 * dW
            b -= 0.1 * db
    return np.concatenate([part.ravel() for layer in layers for part in layer])

def request(land, steps):
    forget_descents()
    _from_json.cache_clear()
    scene = tw.Scene(land, [tw.GradientDescent(0.1)], max_steps=steps).to_data()
    return begin("rolling.roll", json.dumps({"scene": scene}))

def compared(hidden, steps):
    land = tw.network(hidden=hidden)
    ours = tw.descend(land, tw.GradientDescent(0.1), max_steps=20).end
    assert np.allclose(bare(land, 20), ours, rtol=0, atol=1e-10)
    pairs = [(timed(list, request(land, steps)), timed(bare, land, steps)) for _ in range(5)]
    ratio, seconds = sorted((a / b, a) for a, b in pairs)[2]
    return json.dumps([ratio, 1000 * seconds / steps])

def cost(rows):
    x, y = np.random.RandomState(0).uniform(-1, 1, (2, rows))
    def train():
        land = tw.network({"x": x, "y": y, "class": x * y > 0}, target="class")
        tw.descend(land, tw.GradientDescent(0.1), max_steps=30).sentence
    seconds = min(timed(train) for _ in range(3))
    tracemalloc.start()
    train()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([seconds, peak])
"""

# The first new picture may differ only in being coarser, so this waits for the second.
_GO = """async () => {
    const canvas = document.querySelector("canvas[aria-label^='The model']");
    const middle = () =>
        canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1).data.join();
    const control = (name) => document.querySelector(`[aria-label="${name}"]`);
    const press = (name) =>
        [...document.querySelectorAll("button")].find((b) => b.innerText === name).click();
    const pictures = new Set([middle()]);
    control("Lower step size η").click();
    const began = performance.now();
    press("Go");
    while (pictures.size < 3) {
        await new Promise(requestAnimationFrame);
        pictures.add(middle());
    }
    return performance.now() - began;
}"""
_COUNT_LONG_TASKS = """() => {
    window.longTasks = 0;
    new PerformanceObserver((list) => { longTasks += list.getEntries().length; })
        .observe({ type: "longtask" });
}"""


def measure(bench: Bench) -> Iterator[Row]:
    """Time the steps, and then what a visitor sees."""
    yield from _steps(bench)
    for hidden in (8, 8), (32, 32, 32):
        yield from _watched(bench, hidden)


def _watched(bench: Bench, hidden: tuple[int, ...]) -> Iterator[Row]:
    """Press Go just after a change of η, so that no step has been computed ahead."""
    scene = tw.Scene(tw.network(hidden=hidden), [tw.GradientDescent(0.3)])
    with bench.lab(scene.link("")) as page:
        page.get_by_text("Backpropagation matches").wait_for()
        waits = []
        for _ in range(5):
            wait_until_idle(page)
            waits.append(page.evaluate(_GO))
            page.get_by_role("button", name="Reset", exact=True).click()
        yield Row(f"{_name(hidden)}: from Go to a moving picture", median(waits), "ms", at_most=200)
        wait_until_idle(page)
        page.evaluate(_COUNT_LONG_TASKS)
        page.evaluate(_GO)
        # A search of the whole page for this text would make long tasks of its own.
        ended = "document.getElementById('status').textContent.includes('are right')"
        page.wait_for_function(f"() => {ended}", polling=250, timeout=120_000)
        yield Row("…and page tasks over 50 ms to the end", page.evaluate("longTasks"), at_most=0)


def _name(hidden: tuple[int, ...]) -> str:
    return "-".join(map(str, (2, *hidden, 1)))


def _steps(bench: Bench) -> Iterator[Row]:
    """Time the whole request for a run, with its judging, explanation and replies."""
    scene = tw.Scene(tw.network(), [tw.GradientDescent(0.1)], max_steps=5)
    with bench.lab(scene.link("")) as page:
        wait_until_idle(page)
        page.get_by_text("Backpropagation matches").wait_for()
        wait_until_idle(page)
        run_python(page, _SETUP)
        for hidden, steps, bound in ((8, 8), 1500, 1.5), ((32, 32, 32), 300, None):
            name = _name(hidden)
            ratio, step = json.loads(run_python(page, f"compared({hidden}, {steps})"))
            yield Row(f"a step of {name} over a bare NumPy step", ratio, "×", at_most=bound)
            yield Row("…and its time", step, "ms")
        time, memory = json.loads(run_python(page, "str((cost(50_000) / cost(5000)).tolist())"))
        yield Row("time for ten times 5,000 rows", time, "×", at_most=12)
        yield Row("memory for ten times 5,000 rows", memory, "×", at_most=12)
