"""How soon the page follows a slider, and how smoothly it plays."""

from collections.abc import Iterator

import thalweg as tw
from benchmarks.harness import Bench, Row
from benchmarks.timing import redraw_time, run_python, show_whole_paths, wait_until_idle
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import suggested
from thalweg.optimizers.traits import traits_of

_WATCH_FRAMES = """() => {
    Object.assign(window, { longTasks: 0, longestGap: 0 });
    new PerformanceObserver((list) => { longTasks += list.getEntries().length; })
        .observe({ type: "longtask" });
    let last = performance.now();
    requestAnimationFrame(function tick() {
        longestGap = Math.max(longestGap, performance.now() - last);
        last = performance.now();
        requestAnimationFrame(tick);
    });
}"""

_RUNS_ALONE = """
import time, thalweg
times = []
for _ in range(15):
    began = time.perf_counter()
    thalweg.Scene.from_link({link!r}).run()
    times.append(1000 * (time.perf_counter() - began))
str(sorted(times)[7])
"""


def measure(bench: Bench) -> Iterator[Row]:
    """Move sliders on finished runs."""
    one = tw.Scene(tw.valley(), [tw.Momentum(0.019, 0)], stop="never", max_steps=1000)
    with bench.lab(one.link("")) as page:
        show_whole_paths(page)
        took = redraw_time(page, "step size η slider", [0.008, 0.012, 0.018] * 7)
        yield Row("slider to redrawn path, one ball of 1,000 steps", took, "ms", at_most=50)

    # A ball's own slider runs that ball again, and the noise slider all six.
    land = tw.valley()
    six = [each(**suggested(each, land)) for each in METHODS.values() if traits_of(each).core]
    with bench.lab(tw.Scene(land, six, noise=1, max_steps=1000).link("")) as page:
        page.get_by_role("button", name="Start, noise, stopping").click()
        show_whole_paths(page)
        took = redraw_time(page, "step size η slider", [0.008, 0.012, 0.018] * 7)
        yield Row("six balls of 1,000 steps, one ball's slider", took, "ms", at_most=200)
        took = redraw_time(page, "noise σ slider", [n / 10 for n in range(1, 10)] * 3)
        yield Row("six balls of 1,000 steps, the noise slider", took, "ms", at_most=40)
        alone = float(run_python(page, _RUNS_ALONE.format(link=page.url)))
        yield Row("  those six runs alone, in the page's Python", alone, "ms")

    eight = [tw.Momentum(0.019, beta / 10) for beta in range(8)]
    with bench.lab(tw.Scene(land, eight, noise=5).link("")) as page:
        wait_until_idle(page)
        page.evaluate(_WATCH_FRAMES)
        page.get_by_role("button", name="Go", exact=True).click()
        page.get_by_text("stopped after 20,000 steps").first.wait_for(timeout=120_000)
        yield Row(
            "page tasks over 50 ms, eight balls of 20,000 steps",
            page.evaluate("longTasks"),
            at_most=0,
        )
        yield Row("  longest gap between frames", page.evaluate("longestGap"), "ms")
