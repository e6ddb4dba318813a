"""Timing calls, and what the page does when a control moves."""

import statistics
import time
from collections.abc import Callable, Sequence

from playwright.sync_api import Page

_MOVE_AND_WAIT = """async (slider, value) => {
    const began = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((done) => {
        new MutationObserver((_, watcher) => {
            if (document.body.hasAttribute("data-busy")) return;
            watcher.disconnect();
            done();
        }).observe(document.body, { attributeFilter: ["data-busy"] });
    });
    do await new Promise(requestAnimationFrame);
    while (document.querySelector("[data-painting]"));
    return performance.now() - began;
}"""


def wait_until_idle(page: Page) -> None:
    """Wait until Python has answered everything."""
    page.wait_for_timeout(50)
    page.wait_for_selector("body[data-python=ready]:not([data-busy])", timeout=120_000)


def show_whole_paths(page: Page) -> None:
    """Move the timeline to its end, where a slider redraws everything."""
    wait_until_idle(page)
    page.get_by_label("Timeline").press("End")
    wait_until_idle(page)


def redraw_time(page: Page, slider: str, values: Sequence[float]) -> float:
    """The median milliseconds from a slider's move to the frame that completes the paths."""
    control = page.get_by_label(slider, exact=True)
    return float(statistics.median(control.evaluate(_MOVE_AND_WAIT, value) for value in values))


def run_python(page: Page, source: str) -> str:
    """Run code in the page's Python, and return its last expression."""
    return str(page.workers[0].evaluate("(source) => pyodide.runPython(source)", source))


def in_turns(*calls: Callable[[], object], rounds: int = 9) -> list[float]:
    """Give the median CPU seconds of each of some calls, which take turns."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(rounds):
        for call, own in zip(calls, times, strict=True):
            began = time.process_time()
            call()
            own.append(time.process_time() - began)
    return [statistics.median(own) for own in times]
