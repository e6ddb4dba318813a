"""The opening game plays from a recording until Python has started."""

import shutil

from playwright.sync_api import expect

from lab import Lab
from thalweg.cli.server import SiteServer

NOTE_STEPS = """(timeline) => {
    window.steps = [];
    (function note() {
        steps.push(timeline.valueAsNumber);
        requestAnimationFrame(note);
    })();
}"""


def hold_python(page):
    """Python's files come once the function that is returned has been called."""
    held = []
    page.context.route("**/runtime/*", lambda route: held.append(route))  # noqa: PLW0108

    def release():
        page.context.route("**/runtime/*", lambda route: route.continue_())
        for route in held:
            route.continue_()

    return release


def test_the_recording_plays_and_python_takes_over_in_mid_play(page, site_url):
    release = hold_python(page)
    lab = Lab(page, site_url, wait=False)
    label, speed = page.get_by_text("A recording, until Python"), lab.field("Playback speed")
    expect(page.locator("#poster")).to_be_visible()
    expect(page.locator("#progress")).to_be_visible()
    speed.select_option("4×")
    lab.press("Go")
    expect(label).to_be_visible()
    lab.says("at the minimum after 385 steps")
    assert page.evaluate("performance.getEntriesByName('thalweg:moved').length") == 1
    expect(page.locator("#loss")).to_contain_text("10⁻")
    assert lab.ink("#trails") > 1000

    page.keyboard.press("ArrowUp")
    lab.says("the recording ends here")
    expect(lab.counter).to_have_text("step 400")
    lab.press("Raise step size η")
    lab.says("left the map after 23 steps")
    expect(page.locator(".tick:visible")).to_have_text("stability limit")
    lab.press("Raise step size η")
    lab.says("waiting for Python")
    expect(lab.counter).to_have_text("step 0")
    expect(label).to_be_hidden()

    lab.press("Lower step size η", times=2)
    lab.press("Reset")
    lab.press("Step", times=5)
    lab.enter("momentum β", 0.5)
    lab.says("waiting for Python")
    expect(lab.timeline).to_have_attribute("max", "5")
    lab.enter("momentum β", 0)
    lab.press("Reset")
    expect(lab.timeline).to_have_attribute("max", "400")

    speed.select_option("¼×")
    lab.timeline.fill("30")
    lab.timeline.evaluate(NOTE_STEPS)
    lab.press("Go")
    release()
    expect(lab.timeline).to_have_attribute("max", "20000", timeout=90_000)
    expect(label).to_be_hidden()
    steps = page.evaluate("steps")
    assert steps == sorted(steps)
    assert steps[0] == 30 < steps[-1]
    speed.select_option("4×")
    lab.says("stopped after 20,000 steps")
    expect(page.locator(".checks .passed", has_text="reproduces the recording")).to_be_attached()


def test_a_tampered_recording_fails_its_check(page, site_dir, tmp_path):
    index = shutil.copytree(site_dir, tmp_path / "site") / "index.html"
    index.write_bytes(index.read_bytes().replace(b"minimum after 385", b"minimum after 358"))
    with SiteServer(index.parent).in_background() as url:
        scripts = []
        page.route("**/main-*.js", lambda route: scripts.append(route))  # noqa: PLW0108
        release = hold_python(page)
        page.goto(url, wait_until="commit")
        page.locator("#go").click()  # Even before the page's script is here.
        scripts[0].continue_()
        expect(page.locator("#status")).to_contain_text("rolling")
        page.locator("#timeline").press("End")
        expect(page.locator("#status")).to_contain_text("after 358 steps")
        release()
        expect(page.locator("#status")).to_contain_text("after 385 steps", timeout=90_000)
        expect(page.locator("#checks-alarm")).to_contain_text("self-checks failed")
        expect(page.locator(".checks .failed summary")).to_contain_text("recordingFAILED")
