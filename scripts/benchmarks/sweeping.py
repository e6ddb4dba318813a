"""The 128 × 128 tuning map on the valley, in the browser, beside loops written by hand."""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path

import thalweg as tw
from benchmarks.harness import Bench, Row
from benchmarks.timing import run_python, wait_until_idle

_FIRST_PICTURE = """async () => {
    const shows = () => document.querySelector("#panel-tuning .swatch");
    const began = performance.now();
    document.getElementById("tab-tuning").click();
    do await new Promise(requestAnimationFrame); while (!shows());
    return performance.now() - began;
}"""

_IN_JAVASCRIPT = """([[x0, y0], [hxx, hxy, hyy]]) => {
    const began = performance.now();
    let sum = 0;
    for (let cell = 0; cell < 128 * 128; cell++) {
        const lr = 0.001 + (0.039 * ((cell >> 7) + 0.5)) / 128;
        const beta = (0.95 * ((cell & 127) + 0.5)) / 128;
        let x = x0, y = y0, vx = 0, vy = 0, streak = 0, k = 0;
        while (streak < 100 && (k < 1000 || streak > 0) && Math.max(x, y, -x, -y) <= 2.5) {
            vx = beta * vx - lr * (hxx * x + hxy * y);
            vy = beta * vy - lr * (hxy * x + hyy * y);
            x += vx; y += vy; k++;
            streak = x * x + y * y < 1e-6 ? streak + 1 : 0;
        }
        sum += streak === 100 ? k - 99 : -1;
    }
    return [performance.now() - began, sum];
}"""


def measure(bench: Bench) -> Iterator[Row]:
    """Open the panel for the first time, then race the sweep in the page's own runtime."""
    firsts = []
    for _ in range(3):
        with bench.lab() as page:
            wait_until_idle(page)
            firsts.append(page.evaluate(_FIRST_PICTURE))
    yield Row(
        "opening the panel to its first picture", statistics.median(firsts), "ms", at_most=150
    )

    with bench.lab() as page:
        wait_until_idle(page)
        page.evaluate(_FIRST_PICTURE)  # That downloads the code for sweeps.
        wait_until_idle(page)
        source = Path(__file__).with_name("rival_sweep.py").read_text()
        ours, by_hand, checksum = json.loads(run_python(page, f"{source}\nstr(compare())"))
        land = [tw.valley().start, tw.valley().hessian(0.0, 0.0)]
        in_javascript, their_checksum = min(page.evaluate(_IN_JAVASCRIPT, land) for _ in range(3))
    assert their_checksum == checksum, "The JavaScript loop does not do the same work"
    yield Row("sweep", ours, "ms")
    yield Row("sweep / hand-written NumPy loop", ours / by_hand, at_most=1.1)
    yield Row("sweep / plain JavaScript loop", ours / in_javascript)
