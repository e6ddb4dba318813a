"""Compare, the exports and an embed speak of what is on screen, and have a way back."""

import csv
import xml.etree.ElementTree as ET

from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.optimizers.source import template_of

ADAM = template_of(tw.Adam)
HASTY = ADAM.replace(" / (1 - self.beta1**k)", "").replace(" / (1 - self.beta2**k)", "")
WITH_CODE = tw.Scene(tw.valley(), [tw.Adam(0.1), tw.Ball.from_code(ADAM)], max_steps=300)


def exports_own_up_to_unrun_code_and_compare_judges_the_text_shown(lab):
    page = lab.page
    lab.visit(WITH_CODE)
    lab.write(HASTY)
    expect(lab.field("Compare with")).to_be_hidden()
    lab.press("Share")
    dialog = page.locator("dialog.share")
    expect(dialog).to_contain_text("Ball 2 has no path in the figures or the CSV: its code has not")
    expect(dialog).to_contain_text("Your edits to ball 2’s code are left out")
    rows = csv.DictReader(lab.download("Paths as CSV").read_text("utf-8-sig").splitlines())
    assert {row["ball"] for row in rows} == {"1"}
    legend = "".join(ET.parse(lab.download("Picture as SVG")).getroot().itertext())
    assert "No path: its code has not been run." in legend
    assert not page.locator("iframe").count(), "the code has still not run"
    page.keyboard.press("Escape")

    lab.press("Revert")
    lab.press("Run")
    expect(page.get_by_text("In the race")).to_be_visible()
    lab.write(HASTY)
    lab.choose("Compare with", "Compare with Adam")
    result = page.locator(".parting")
    expect(result).to_contain_text("a missing bias correction")
    lab.write(ADAM)
    expect(result).to_have_text("The code has changed since it was run.Run and compare")
    lab.press("Run and compare")
    expect(result).to_contain_text("matches Adam")
    expect(result).not_to_contain_text("not on the map")
    lab.type("step size η", 0.37)
    expect(result).to_contain_text("Adam at your settings, which is not on the map")
    lab.press("Race it")
    assert lab.scene().balls[-1].optimizer == tw.Adam(0.37)


def test_an_embed_can_run_its_code_and_return_to_its_scene(page, site_url):
    page.set_viewport_size({"width": 900, "height": 560})
    lab = Lab(page, f"{WITH_CODE.link(site_url)}&embed=map.go.timeline.sliders")
    back, full = lab.button("Back to the scene"), page.locator("#full-lab")
    expect(lab.button("Run")).to_be_in_viewport(ratio=1)
    lab.press("Run")
    lab.says("My Adam: ready")
    expect(back).to_be_hidden()
    for stray in lambda: page.mouse.click(*lab.spot(0.5, 0.3)), lambda: page.keyboard.press("l"):
        stray()
        back.click()
        expect(back).to_be_hidden()
        lab.says("ready")
        lab.settle()
        shown = tw.Scene.from_link(full.get_attribute("href"))
        assert (shown.landscape.spec, shown.start) == (WITH_CODE.landscape.spec, WITH_CODE.start)


def back_from_the_science_returns_to_the_lab(lab):
    page = lab.page
    lab.scrub(12)
    page.get_by_role("link", name="The science").click()
    expect(page.locator("#picture")).not_to_be_in_viewport()
    page.go_back()
    expect(page.locator("#picture")).to_be_in_viewport()
    expect(lab.counter).to_have_text("step 12")


def a_verdict_and_its_theory_are_withdrawn_while_python_owes_the_next(lab):
    page = lab.page
    lab.visit(tw.Scene(tw.valley(), [tw.GradientDescent(0.019)]))
    lab.open("Theory")
    lab.finish()
    lab.says("at the minimum after 385 steps")
    theory = page.locator("#panel-theory table")
    expect(theory).to_be_visible()
    lab.stall_python()
    page.keyboard.press("ArrowDown")
    lab.says("working it out")
    expect(theory).to_be_hidden()
    lab.resume_python()
    lab.says(lab.scene().run()[0].sentence)
    expect(theory).to_be_visible()


def test_the_words_are_about_what_is_on_screen(page, site_url):
    lab = Lab(page, site_url)
    expect(page.locator("body > footer")).to_contain_text(f"Thalweg {tw.__version__}")
    back_from_the_science_returns_to_the_lab(lab)
    a_verdict_and_its_theory_are_withdrawn_while_python_owes_the_next(lab)
    exports_own_up_to_unrun_code_and_compare_judges_the_text_shown(lab)
