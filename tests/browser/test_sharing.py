import base64
import csv
import html
import io
import json
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import thalweg as tw
from lab import Lab

RACE = tw.Scene(tw.valley(), [tw.GradientDescent(0.019), tw.Momentum(0.019, 0.8)])


def saved(lab, button):
    with lab.page.expect_download() as download:
        button.click()
    return Path(download.value.path())


def rendered(page, svg):
    viewer = page.context.new_page()
    viewer.set_content(svg.read_text())
    png = viewer.locator("svg").screenshot()
    viewer.close()
    return io.BytesIO(png)


def thumbnail(png):
    """Coarse enough that the smoothing of edges does not show."""
    with Image.open(png) as image:
        return np.array(image.convert("RGB").resize((32, 18)), dtype=int)


def a_shared_link_restores_everything_and_back_undoes_large_changes(lab):
    page = lab.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    lab.visit(RACE)
    lab.press("Select ball 2, Momentum")
    lab.scrub(10)
    lab.type("step size η", 0.01)
    lab.choose("Quantity", "Distance")
    lab.press("Zoom in")
    lab.scrub(30)
    lab.press("Share")
    expect(page.get_by_text("The link is copied.")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    page.get_by_label("Play when opened").check()
    for _ in range(600):
        if (playing := page.evaluate("navigator.clipboard.readText()")) != link:
            break
        lab.next_frame()
    assert playing.endswith("&play")
    page.keyboard.press("Escape")
    assert tw.Scene.from_link(link).balls[1].changes == ((10, {"lr": 0.01}),)

    lab.choose_problem("Double well")
    assert lab.scene().landscape.spec["kind"] == "double_well"
    page.go_back()
    lab.shows_problem("Narrow valley")
    assert lab.scene() == tw.Scene.from_link(link)
    page.go_forward()
    lab.shows_problem("Double well")

    page.goto(link)
    lab.says("Momentum: paused")
    expect(lab.counter).to_have_text("step 30")
    expect(lab.field("step size η")).to_have_value("0.01")
    expect(lab.field("Quantity")).to_have_value("distance")
    expect(lab.button("Whole map")).to_be_enabled()
    expect(page.locator(".ball").first).to_contain_text("η\u00a00.019")
    page.mouse.click(*lab.spot(0.5, 0.3))
    assert lab.scene().start != RACE.start
    page.go_back()
    assert lab.scene() == tw.Scene.from_link(link)
    page.goto(playing)
    lab.says(tw.Scene.from_link(link).run()[1].sentence)


def figures_paths_scripts_and_scene_files(lab):
    page = lab.page
    lab.visit(RACE)
    lab.finish()
    lab.open("Tuning")
    pictures = [saved(lab, button) for button in lab.button("Save as PNG").all()]
    lab.press("Share")
    pictures.append(lab.download("Picture as PNG"))
    assert len(pictures) == 3
    for picture in pictures:
        with Image.open(picture) as image:
            pixels = np.array(image.convert("RGB"), dtype=int)
        assert pixels.shape == (1080, 1920, 3)
        in_red = np.abs(pixels - (0xC2, 0x3A, 0x24)).sum(axis=-1) < 30
        assert in_red[:, :1000].any(), "the first ball is in the picture"
        assert in_red[:, 1060:].any(), "and in the legend"

    svg = ET.parse(lab.download("Picture as SVG")).getroot()
    assert "at the minimum after 57 steps" in "".join(svg.itertext())
    assert "η = 0.019" in "".join(svg.itertext()).replace("\xa0", " ")

    page.evaluate("delete window.VideoEncoder")
    lab.press("Run as video")
    expect(page.locator("dialog .problem")).to_contain_text("no video encoder")

    text = lab.download("Paths as CSV").read_text(encoding="utf-8-sig")
    rows = [row for row in csv.DictReader(text.splitlines()) if row["method"] == "Momentum"]
    assert [[float(row["x"]), float(row["y"])] for row in rows] == RACE.run()[1].path.tolist()

    assert "tw.Momentum(" in lab.download("Python script").read_text()
    assert "torch.optim.SGD" in lab.download("PyTorch script").read_text()

    file = lab.download("Save the scene")
    assert tw.Scene.load(file) == RACE
    page.keyboard.press("Escape")
    lab.choose_problem("Line fit")
    lab.finish()
    line = page.locator("#fit-line").text_content()
    lab.press("Share")
    drawing = lab.download("Picture as SVG")
    assert line in ET.parse(drawing).getroot().itertext()
    picture = lab.download("Picture as PNG")
    assert np.abs(thumbnail(rendered(page, drawing)) - thumbnail(picture)).max() < 20
    picker = page.locator("dialog input[type=file]")
    picker.set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": b"{oops"})
    expect(page.locator("dialog .problem")).to_be_visible()
    picker.set_input_files(file)
    lab.says("at the minimum after 385 steps")
    assert lab.scene() == RACE

    lab.visit(RACE, "layer=surface")
    lab.press("Share")
    expect(lab.button("Flat map as SVG")).to_be_visible()
    expect(lab.button("Save a file instead")).to_be_hidden()
    long = tw.Scene(tw.line_fit(*np.random.default_rng(0).random((2, 150))), [tw.Newton()])
    assert len(long.link()) > 2000
    lab.visit(long)
    lab.press("Share")
    assert tw.Scene.load(lab.download("Save a file instead")) == long


WATCH = """async (content) => {
    const video = Object.assign(document.createElement("video"), { src: content });
    await new Promise((done, fail) => Object.assign(video, { onloadeddata: done, onerror: fail }));
    const { duration, videoWidth: width, videoHeight: height } = video;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const frames = [];
    for (const time of [0.1, duration - 0.1]) {
        await new Promise((onseeked) => Object.assign(video, { onseeked, currentTime: time }));
        canvas.getContext("2d").drawImage(video, 0, 0);
        frames.push(canvas.toDataURL().split(",")[1]);
    }
    return { duration, frames };
}"""


def a_run_on_a_formula_as_a_video_under_its_typeset_title(lab):
    page = lab.page
    scene = tw.Scene(tw.formula("x^2/2 + sqrt(1 + y^2)"), [tw.GradientDescent(1.0)], start=(2, 1))
    lab.visit(scene)
    lab.finish()
    lab.press("Share")
    texts = list(ET.parse(lab.download("Picture as SVG")).getroot().itertext())
    assert " ".join(texts).count("f ( x , y ) = x 2 2 + 1 + y 2") == 1
    picture = lab.download("Picture as PNG")
    page.keyboard.press("Escape")

    lab.scrub(1)
    lab.press("Share")
    downloads = []
    page.on("download", lambda download: downloads.append(download.suggested_filename))
    lab.stall_python()
    lab.press("Run as video")
    expect(page.get_by_role("progressbar", name="Making the clip")).to_be_visible()
    expect(lab.counter).to_have_text("step 0")
    lab.press("Cancel")
    lab.resume_python()
    expect(lab.counter).to_have_text("step 1")
    with page.expect_download(timeout=90_000) as download:
        lab.press("Run as video")
    assert downloads in (["thalweg-map.mp4"], ["thalweg-map.webm"])
    expect(lab.counter).to_have_text("step 1")

    content = base64.b64encode(Path(download.value.path()).read_bytes()).decode()
    clip = page.context.new_page().evaluate(
        WATCH, f"data:video/{downloads[0][12:]};base64,{content}"
    )
    # The first steps play at four a second, between a held start and a held ending.
    assert clip["duration"] == pytest.approx(0.4 + scene.run()[0].steps / 4 + 1.5, abs=0.15)
    first, last = (
        np.abs(thumbnail(io.BytesIO(base64.b64decode(frame))) - thumbnail(picture))[:, :16]
        for frame in clip["frames"]
    )
    assert last.mean() < 4
    assert last.sum() < first.sum()


def the_embed_snippet_shows_the_chosen_controls(lab):
    page, site_url = lab.page, lab.url
    scene = tw.Scene(tw.valley(), [tw.GradientDescent(0.021), tw.Newton()])
    lab.visit(scene)
    lab.press("Share")
    lab.unfold("Embed")
    page.get_by_role("checkbox", name="Timeline").uncheck()
    page.get_by_label("Play when opened").check()
    snippet = lab.field("Snippet").input_value()
    assert tw.Scene.from_link(html.unescape(re.search('src="(.*?)"', snippet)[1])) == scene

    notes = f'<link rel="icon" href="data:,"><h1>Course notes</h1>{snippet}'
    page.route("**/notes", lambda route: route.fulfill(body=notes, content_type="text/html"))
    page.goto(site_url + "notes")
    embed = page.frame_locator("iframe")
    expect(embed.locator("#status")).to_contain_text("23 steps", timeout=60_000)
    for part in "#map", "#go", ".selected .slider", "#full-lab":
        box = embed.locator(part).bounding_box()
        assert box["y"] + box["height"] <= page.locator("iframe").bounding_box()["y"] + 560
    for part in ".masthead", "#timeline", "#setup", "#readings":
        expect(embed.locator(part)).to_be_hidden()
    full = embed.locator("#full-lab").get_attribute("href")
    assert "embed" not in full
    assert tw.Scene.from_link(full) == scene


def stored_links_give_the_same_runs_in_the_page_as_in_cpython(lab):
    page = lab.page
    for stored in json.loads(
        (Path(__file__).parents[1] / "released" / "stored_links.json").read_text()
    ).values():
        scene = tw.Scene.from_link(stored["link"])
        if scene.balls[0].code:
            continue
        page.goto(f"{lab.url}#{stored['link'].partition('#')[2]}&step=end".replace("&play", ""))
        lab.settle()
        for index, (run, kept) in enumerate(zip(scene.run(), stored["runs"], strict=True)):
            assert (run.status, run.steps) == (kept["status"], kept["steps"])
            card = page.locator(".ball").nth(index)
            if "selected" not in card.get_attribute("class"):
                card.get_by_role("button", name="Select ball").click()
            lab.says(run.sentence)
    lab.says("at the maximum")


def test_a_video_and_an_embed(page, site_url):
    lab = Lab(page, site_url)
    a_run_on_a_formula_as_a_video_under_its_typeset_title(lab)
    the_embed_snippet_shows_the_chosen_controls(lab)


def test_links_figures_and_files(page, site_url):
    lab = Lab(page, site_url)
    stored_links_give_the_same_runs_in_the_page_as_in_cpython(lab)
    figures_paths_scripts_and_scene_files(lab)
    a_shared_link_restores_everything_and_back_undoes_large_changes(lab)
