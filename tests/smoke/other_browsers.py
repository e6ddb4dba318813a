"""Run by scripts/smoke. No file here has a name that the ordinary run would collect."""

import base64
import csv
import io
import json
from pathlib import Path

import pytest
from PIL import Image
from visit import Visit

import thalweg as tw
from course_page import CorsServer, course_page
from data_box import workbook
from thalweg.optimizers.source import template_of

# Selenium's WebKitGTK driver sets off a deprecation in Selenium itself.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")

EDITOR = "Your optimizer, in Python"
PLAIN = template_of(tw.GradientDescent)
STEP = "return p - self.lr"
FUNCTION = """import numpy as np
def f(x):
    return np.cosh(x[0] - 1) + 3 * x[1] ** 2
start = [2.0, 1.0]
"""
BEST_FIT = ".fitted tbody .best"
REQUEST = "return fetch(arguments[0], { mode: 'no-cors' }).then(() => 'sent', () => 'refused')"
WATCH = """async (content) => {
    const video = document.createElement("video");
    video.src = `data:video/${content.startsWith("GkXf") ? "webm" : "mp4"};base64,${content}`;
    await new Promise((done, fail) => {
        video.onloadeddata = done;
        video.onerror = () => fail(new Error(`${video.error.code}: ${video.error.message}`));
    });
    return { duration: video.duration, size: [video.videoWidth, video.videoHeight] };
}"""


def run(visit, code):
    visit.paste(EDITOR, code)
    visit.press("Run")


def editing_a_copy(driver, site):
    visit = Visit(driver, tw.Scene(tw.valley(), [tw.GradientDescent(0.019)]).link(site.url))
    visit.press("Code")
    visit.press("Edit a copy")
    return visit


def test_the_checks_and_the_reference_runs(driver, site):
    visit = Visit(driver, site.url)
    count = len(tw.run_checks()) + 1  # The page also checks its recording.
    visit.shows("#checks-badge", f"{count} of {count} checks passed")
    visit.press("Go")
    visit.says("at the minimum after 385 steps")
    assert visit.ink("#panel-charts canvas") > 1000

    visit.press("Reset")
    visit.press("Raise step size η")
    visit.press("Raise step size η")
    visit.press("Go")
    visit.says("left the map after 23 steps")
    visit.press("Share")
    visit.shows("#stored-copy", "The whole lab is stored")


def test_a_typed_formula(driver, site):
    visit = Visit(driver, site.url)
    visit.press("Change problem")
    visit.press("Type a formula")
    visit.type("Function", "x^2 + 3y^2 + sin(x)")
    visit.shows(".echo", "sin")
    visit.type("step size η", "0.1")
    visit.finish()

    def scene_as_typed():
        scene = tw.Scene.from_link(driver.current_url)
        return scene.balls[0].optimizer.lr == 0.1 and scene

    scene = visit.wait_for("the address", scene_as_typed)
    assert scene.landscape.spec["text"] == "x^2 + 3y^2 + sin(x)"
    visit.says("at a minimum")
    visit.says(scene.run()[0].sentence)


def test_a_constraint_is_solved_with_its_multiplier(driver, site):
    visit = Visit(driver, site.url)
    visit.press("Change problem")
    visit.press("Type a formula")
    visit.type("Function", "maximize 3x + 4y subject to x^2 + y^2 = 4")
    visit.finish()
    visit.says(visit.scene().run()[0].sentence)
    visit.shows("#advice", "f = 10 at (1.2, 1.6)")
    visit.press("Along")
    visit.shows("#along", "−1.25")


def test_a_function_is_differentiated_in_the_sandbox(driver, site):
    visit = Visit(driver, site.url)
    visit.press("Change problem")
    visit.press("Write a function")
    visit.shows("#derivatives", "✓ Autograd matches")
    visit.paste("Your function, in Python", FUNCTION)
    visit.press("Run")
    visit.finish()
    scene = visit.scene()
    assert scene.landscape.code == FUNCTION
    visit.says(scene.run(trust_code=True)[0].sentence)
    visit.shows("#derivatives", "✓ Autograd matches")
    assert visit.ink("#ground") > 100_000


def test_a_table_and_a_workbook_are_fitted(driver, site):
    visit = Visit(driver, site.url)
    visit.drop("a.csv", "Größe;Länge\n1;3\n2;5\n4;9\n".encode("cp1252"))
    visit.wait_for("the table's fit", lambda: visit.texts(BEST_FIT) == ["1", "2"])
    visit.press("Data")
    visit.shows(".table-preview", "Größe")
    rows = [["day", "kg"], ["2024-03-01", 80], ["2024-03-03", 79], ["2024-03-07", 77]]
    visit.drop("b.xlsx", workbook(Diet=rows))
    visit.wait_for("the workbook's fit", lambda: visit.texts(BEST_FIT) == ["80", "−0.5"])
    visit.finish()
    visit.says(visit.scene().run()[0].sentence)


def test_a_network_is_trained(driver, site):
    visit = Visit(driver, site.url)
    visit.press("Change problem")
    visit.press("Neural network")
    visit.shows("#network", "✓ Backpropagation matches finite differences")
    visit.finish()
    visit.says("100\u00a0% of the points are right")


def test_the_surface_and_the_exports(driver, site):
    scene = tw.Scene(tw.valley(), [tw.GradientDescent(0.019)])
    visit = Visit(driver, scene.link(site.url))
    visit.finish()
    visit.press("3-D")
    visit.wait_for("a surface", lambda: visit.texts("[aria-label^='3-D surface of']"))
    visit.press("Share")
    with Image.open(io.BytesIO(visit.save("Picture as PNG"))) as picture:
        assert picture.size == (1920, 1080)
        assert len(picture.getcolors(2**24)) > 5000, "The surface is shaded"
    assert b"<path" in visit.save("Flat map as SVG")
    rows = list(csv.DictReader(io.StringIO(visit.save("Paths as CSV").decode("utf-8-sig"))))
    assert [float(row["x"]) for row in rows] == list(scene.run()[0].path[:, 0])
    assert b"torch.optim.SGD" in visit.save("PyTorch script")


def test_a_run_is_saved_as_a_video(driver, site, bystander):
    scene = tw.Scene(tw.valley(), [tw.Newton()])
    visit = Visit(driver, scene.link(site.url))
    visit.press("Share")
    content = base64.b64encode(visit.save("Run as video")).decode()
    # The lab's own policy allows no video, and in WebKit about:blank inherits that policy.
    driver.get(bystander.url)
    clip = driver.execute_script(f"return ({WATCH})(arguments[0])", content)
    # The one step takes a quarter of a second, between a held start and a held ending.
    assert clip["duration"] == pytest.approx(0.4 + 0.25 + 1.5, abs=0.15)
    assert clip["size"] == [1920, 1080]


def test_a_deck_is_made_kept_and_presented(driver, site):
    visit = Visit(driver, site.url)
    visit.type("step size η", "0.021")
    visit.press("Share")
    visit.press("Add as a slide")
    visit.type("Title", "Too far")
    visit.shows(".outline", "Too far")
    driver.refresh()
    visit.settle()
    visit.shows(".outline", "Too far")
    visit.press("Play the deck")
    visit.press("Present")
    visit.shows("#hall", "Too far")
    visit.press("Go")
    visit.says("left the map after 23 steps")


def test_a_sandboxed_course_page_runs_the_lab_or_links_to_it(driver, site, tmp_path):
    scene = tw.Scene(tw.valley(), [tw.Ball.from_code(PLAIN)], max_steps=50)
    with (
        CorsServer(site.site).in_background() as host,
        course_page(tmp_path, scene.link(host)) as url,
    ):
        visit = Visit(driver, url, framed=True)
        visit.press("Run")
        visit.finish()
        visit.says(scene.run(trust_code=True)[0].sentence)
        visit.press("Race six methods")
        visit.wait_for("the address", lambda: len(visit.scene().balls) == 7)
        assert driver.execute_script(REQUEST, site.url) == "refused"
        assert not driver.execute_script("return errors")
    with course_page(tmp_path, scene.link(site.url)) as url:
        visit = Visit(driver, url, framed=True, wait=False)
        visit.shows("#unsupported", "cannot start inside this page")
        assert visit.all("#unsupported a")[0].get_attribute("href") == scene.link(site.url)


def test_a_loop_runs_in_the_sandbox(driver, site):
    visit = Visit(driver, tw.Scene(tw.valley(), [tw.GradientDescent(0.019)]).link(site.url))
    visit.press("Change problem")
    visit.press("Write a method")
    visit.shows("#panel-code", "def heavy_ball(")
    visit.finish()
    visit.says(f"heavy_ball: {tw.descend(tw.valley(), tw.Momentum(0.019, 0.8)).sentence}")


def test_an_edited_optimizer_races_and_a_runaway_is_stopped(driver, site):
    visit = editing_a_copy(driver, site)
    run(visit, PLAIN.replace(STEP, f"while True: pass\n        {STEP}"))
    visit.shows("#panel-code [role=alert]", "a loop that never ends")
    # At once: on a busy machine, the watchdog would stop a loop before that had filled the memory.
    run(visit, PLAIN.replace(STEP, f"bytes(6 * 10**8)\n        {STEP}"))
    visit.shows("#panel-code [role=alert]", "512 MB")

    run(visit, PLAIN.replace(STEP, "return p - 0.5 * self.lr"))
    visit.finish()
    halved = tw.descend(tw.valley(), tw.GradientDescent(0.019 / 2))
    visit.says(f"at the minimum after {halved.steps} steps")


LEAVE_MARKERS = """return (async () => {
  await caches.open("marker");
  await new Promise((done) => {
    indexedDB.open("marker").onsuccess = ({ target }) => done(target.result.close());
  });
})()"""
FIND_MARKERS = """return (async () => [
  await caches.has("marker"),
  (await indexedDB.databases()).some(({ name }) => name === "marker"),
])()"""


def test_the_sandbox_reaches_neither_storage_nor_a_server(driver, site, bystander):
    driver.get(bystander.url + "control")
    visit = editing_a_copy(driver, site)
    driver.execute_script(LEAVE_MARKERS)
    urls = [site.url + "marker", bystander.url + "marker"]
    probe = f"URLS = {urls}\n{Path(__file__).with_name('ways_out.py').read_text()}{PLAIN}"

    def finished_report():
        nonlocal probe
        probe += "\n"  # The same code would not be run again.
        run(visit, probe)
        report = json.loads(visit.wait_for("the report", lambda: visit.texts(".printed"))[0])
        # WebKit refuses some attempts without a word. The servers are the witnesses for those.
        return report["seconds"] > 5 and report

    report = visit.wait_for("the attempts to end", finished_report)
    assert report["origin"] == "null"
    assert len(report["outcomes"]) == 24
    assert [way for way, outcome in report["outcomes"].items() if outcome == "open"] == ["control"]
    assert "/control" in bystander.asked
    assert not [path for path in site.asked + bystander.asked if "marker" in path]
    assert driver.execute_script(FIND_MARKERS) == [True, True]
