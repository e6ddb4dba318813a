"""A lasso of 50 weights on 100,000 rows: in the page, and in CPython beside scikit-learn."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.linear_model import Lasso

import thalweg as tw
from benchmarks.harness import Bench, Row
from benchmarks.scaling import seconds
from benchmarks.timing import run_python, wait_until_idle

_SETUP = """
import json, time
import numpy as np
import thalweg as tw

random = np.random.RandomState(0)
x = random.standard_normal((50, 100_000)) + 0.5 * random.standard_normal(100_000)
y = 4 + np.cos(np.arange(0, 50, 2)) @ x[::2] + random.standard_normal(100_000)
data = {f"x{i}": column for i, column in enumerate(x, 1)} | {"y": y}
model = "y = b0" + "".join(f" + b{i} x{i}" for i in range(1, 51))

def solved():
    land = tw.fit(model, data, l1=0.05)
    assert "exactly 0" in land.summary
    return land

def timed():
    began = time.perf_counter()
    land = solved()
    middle = time.perf_counter()
    run = tw.descend(land, tw.ProximalGradient(land.safe_step, accelerated=True))
    assert run.status == "arrived" and run.explanation
    return middle - began, time.perf_counter() - middle, run.steps
"""


def measure(bench: Bench) -> Iterator[Row]:
    """Time the best fit from the arrays to its summary, and then FISTA's whole run."""
    here: dict[str, Any] = {}
    exec(_SETUP, here)
    rival, rows = Lasso(0.05, tol=1e-10), np.asfortranarray(here["x"].T)
    times = [(seconds(here["solved"]), seconds(lambda: rival.fit(rows, here["y"]))) for _ in "abc"]
    ours, theirs = np.min(times, axis=0)
    yield Row("in CPython", ours, "s")
    yield Row("  scikit-learn’s Lasso", theirs, "s")
    gap = np.abs(here["solved"]().minima[0][1:] - rival.coef_).max()
    yield Row("  the greatest difference in a weight", gap, at_most=1e-7)

    scene = tw.Scene(tw.fit("y = a + b x", l1=0.1), [tw.ProximalGradient(0.1)])
    with bench.lab(scene.link("")) as page:
        wait_until_idle(page)
        run_python(page, _SETUP)
        tries = [json.loads(run_python(page, "json.dumps(timed())")) for _ in range(3)]
    solving, running, steps = np.median(tries, axis=0)
    yield Row("in the page", solving, "s", at_most=3)
    yield Row(f"  then {steps:.0f} steps of FISTA, judged and explained", running, "s", at_most=1)
