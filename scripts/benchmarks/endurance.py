"""Whether the page rests when idle, and keeps its size over a long visit."""

from collections.abc import Iterator

from playwright.sync_api import CDPSession, Page

from benchmarks.harness import Bench, Row
from benchmarks.timing import show_whole_paths, wait_until_idle
from thalweg.problems import KINDS

_VISIT = """async ([moves, landscapes]) => {
    const answered = async () => {
        do await new Promise((resume) => setTimeout(resume));
        while (document.body.hasAttribute("data-busy"));
    };
    for (let change = 1; change <= landscapes; change += 1) {
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "l", bubbles: true }));
        await answered();
        const slider = document.querySelector("[aria-label='momentum β slider']");
        for (let move = 0; move < moves / landscapes; move += 1) {
            slider.value = 0.5 + move / 50;
            slider.dispatchEvent(new Event("input"));
            await new Promise(requestAnimationFrame);
        }
        await answered();
    }
}"""


def _sizes(page: Page, devtools: CDPSession) -> dict[str, float]:
    wait_until_idle(page)
    devtools.send("HeapProfiler.collectGarbage")
    heap = devtools.send("Runtime.getHeapUsage")
    return {
        "page's JavaScript heap": heap["usedSize"] + heap.get("backingStorageSize", 0),
        "page's DOM nodes": devtools.send("Memory.getDOMCounters")["nodes"],
        "Python's memory": page.workers[0].evaluate("pyodide._module.HEAPU8.length"),
    }


def measure(bench: Bench) -> Iterator[Row]:
    """Leave the lab alone with panels open, then use it at length."""
    with bench.lab("#panels=theory") as page:
        show_whole_paths(page)
        assert page.context.browser is not None
        browser = page.context.browser.new_browser_cdp_session()

        def cpu_seconds() -> float:
            processes = browser.send("SystemInfo.getProcessInfo")["processInfo"]
            return float(sum(one["cpuTime"] for one in processes if one["type"] == "renderer"))

        page.wait_for_timeout(10_000)  # The browser is still optimizing the WebAssembly.
        before = cpu_seconds()
        page.wait_for_timeout(10_000)
        yield Row(
            "idle page and worker, share of a core", 10 * (cpu_seconds() - before), "%", at_most=0.5
        )

        devtools = page.context.new_cdp_session(page)
        # Whole turns of the gallery, so that the same landscape is measured twice.
        turn = len(KINDS)
        page.evaluate(_VISIT, [20 * turn, turn])
        warm = _sizes(page, devtools)
        page.evaluate(_VISIT, [120 * turn, 6 * turn])
        for name, size in _sizes(page, devtools).items():
            yield Row(
                f"six more turns of the gallery: {name} / before", size / warm[name], at_most=1.25
            )
