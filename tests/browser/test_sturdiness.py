"""Faults that must end in a working page or a clear message. Loading faults have their own file."""

import base64
import zlib

from playwright.sync_api import expect

import thalweg as tw
from lab import Lab


def test_the_map_and_panels_do_not_wait_for_long_runs(page, site_url):
    balls = [tw.SteepestDescent() for _ in range(8)]
    lab = Lab(page, site_url, tw.Scene(tw.beale(), balls, noise=1, max_steps=200_000), wait=False)
    page.wait_for_selector("body[data-python=ready]", timeout=90_000)
    page.get_by_role("tab", name="Code").click()
    expect(page.get_by_label("Source")).to_contain_text("class SteepestDescent")
    assert lab.ink("#ground") == page.locator("#ground").evaluate("(c) => c.width * c.height")
    assert page.locator("body[data-busy]").count(), "the runs were meant to be under way"


def bad_links_are_named_and_leave_a_working_page(lab):
    page = lab.page
    good = tw.Scene(tw.beale(), [tw.Newton()]).link(lab.url)
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 100_000_000)).decode()
    for link, cause in [
        (good[:-30], "cut short"),
        (good.replace("v=1", "v=7"), "newer Thalweg"),
        (f"{lab.url}#v=1&s={'A' * 300_000}", "longer than"),
        (f"{lab.url}#v=1&s={bomb}", "expands beyond"),
    ]:
        page.goto(link)
        expect(page.locator("#notice")).to_contain_text(cause)
    lab.finish()
    lab.says("385")
    page.goto(
        good + "&zoom=1_2_0&ball=<b>&layer=x&chart=constructor"
        "&panels=charts.tuning.x&tuning=up.__proto__&step=-4"
    )
    lab.finish()
    lab.says("Newton: at the minimum after 9 steps")
    expect(page.locator("#notice")).to_be_hidden()


def test_without_storage_large_data_still_fits_and_says_it_will_not_last(page, site_url):
    page.add_init_script(
        """
        const deny = () => { throw new DOMException("No", "SecurityError"); };
        for (const name of ["localStorage", "sessionStorage", "caches"]) {
            Object.defineProperty(window, name, { get: deny });
        }
        IDBObjectStore.prototype.put = () => {
            throw new DOMException("Full", "QuotaExceededError");
        };
        """
    )
    lab = Lab(page, site_url, tw.Scene(tw.line_fit(), [tw.Newton()]))
    lab.open_data()
    page.get_by_label("Paste columns").fill("\n".join(f"{x} {2 * x + 1}" for x in range(600)))
    expect(page.locator(".fitted")).to_contain_text("so a reload loses them")
    lab.finish()
    lab.says("at the minimum after 1 step")


def a_tab_that_was_hidden_resumes_where_it_was(lab):
    page = lab.page
    lab.visit()
    # A hidden tab gets no frames, while the clock runs on.
    page.evaluate(
        """() => {
            const [frame, now] = [requestAnimationFrame, performance.now.bind(performance)];
            const held = [];
            window.requestAnimationFrame = (callback) => held.push(callback);
            window.comeBack = async () => {
                performance.now = () => now() + 3_600_000;
                window.requestAnimationFrame = frame;
                for (const callback of held) callback();
                await null; // Preact renders in a microtask.
                return document.getElementById("timeline").valueAsNumber;
            };
            document.getElementById("go").click();
        }"""
    )
    assert 0 < page.evaluate("comeBack()") <= 2
    lab.says("rolling")
    expect(page.locator("#load-error")).to_be_hidden()


def test_bad_links_and_a_hidden_tab(page, site_url):
    lab = Lab(page, site_url)
    bad_links_are_named_and_leave_a_working_page(lab)
    a_tab_that_was_hidden_resumes_where_it_was(lab)
