import pytest
from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.scenes import decks

SLOW = tw.Scene(tw.valley(), [tw.GradientDescent(0.019)])
WILD = tw.Scene(tw.valley(), [tw.GradientDescent(0.021)])
LOOP = "def loop(f, grad, x):\n    while True:\n        x -= 0.019 * grad(x)\n        yield x\n"
OWN = tw.Scene(tw.valley(), [tw.Ball.from_code(LOOP)])
QUESTION = {
    "prompt": "What happens?",
    "choices": [{"label": "It arrives"}, {"label": "It flies off", "right": True}],
    "explanation": "Each hop is longer than the last.",
}
DECK = {
    "title": "Step sizes",
    "scenes": {
        "slow": {"scene": SLOW.to_data()},
        "wild": {"scene": WILD.to_data()},
        "done": {"scene": SLOW.to_data(), "views": "step=end"},
        "tuned": {"scene": SLOW.to_data(), "views": "panels=tuning"},
        "own": {"scene": OWN.to_data()},
    },
    "slides": [
        {"title": "A zigzag", "scene": "slow", "text": r"Here $\eta < 2/L$."},
        {"title": "A little more", "scene": "wild", "question": QUESTION},
        {"title": "At length", "scene": "done", "text": "A line.\n\n" * 14 + "The last word."},
        {"title": "Tuning", "scene": "tuned"},
        {"title": "A loop", "scene": "own"},
    ],
}
NOTE_CANVAS_TYPE = """
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        const { a, b } = this.getTransform();
        const size = this.font.match(/([\\d.]+)px/)[1] * Math.hypot(a, b);
        if (this.canvas.id === "ground") (window.typeSizes ??= []).push(size);
        fillText.call(this, text, ...place);
    };
"""
TYPE_ON_SCREEN = """(text) => Number.parseFloat(getComputedStyle(text).fontSize)
    * text.getBoundingClientRect().width / text.offsetWidth"""


def test_a_deck_is_presented_by_clicker(page, site_url):
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.add_init_script(NOTE_CANVAS_TYPE)
    lab = Lab(page, f"{site_url}#{decks.link(DECK)}")
    title, slider = page.locator("#lesson h3"), page.locator("#balls [type=range]").first
    usual = page.locator("#picture").bounding_box()

    def click(*keys):
        for key in keys:
            page.keyboard.press(key)

    page.evaluate("window.typeSizes = []; delete Element.prototype.requestFullscreen")
    lab.press("Present")
    expect(lab.button("Share")).to_be_hidden()
    expect(page.get_by_text("R restores")).to_be_in_viewport(ratio=1)
    lab.settle()
    assert page.locator("#picture").bounding_box()["height"] > 900
    assert page.evaluate("Math.min(...typeSizes.slice(-10))") > 22
    assert page.locator("#ground").evaluate("(canvas) => canvas.width") > 900, "and sharp"
    assert page.locator("#lesson .text").first.evaluate(TYPE_ON_SCREEN) > 40

    click("PageDown")
    lab.says("rolling")
    click("PageDown")
    lab.says("385 steps")

    # A question from the room, about another step size and another start.
    slider.press("ArrowLeft")
    page.mouse.click(*lab.spot(0.75, 0.25))
    asked = lab.scene()
    assert asked.balls[0].optimizer.lr < 0.019
    assert asked.start == pytest.approx((1.25, 1.25), abs=0.02)
    slider.press("r")
    expect(lab.field("step size η")).to_have_value("0.019")
    assert lab.scene() == SLOW
    lab.field("step size η").fill("0.5")
    click("r")
    expect(lab.field("step size η")).to_have_value("0.019")
    assert lab.scene() == SLOW

    slider.focus()
    click("PageDown", "PageDown", "PageDown")
    expect(title).to_have_text("A little more")
    expect(page.get_by_text("What happens?")).to_be_in_viewport()
    answer = page.get_by_text(QUESTION["explanation"])
    click("PageDown")
    lab.says("rolling")
    click("PageDown")
    lab.says("23 steps")
    expect(answer).to_be_hidden()
    click("PageDown")
    expect(answer).to_be_in_viewport(ratio=1)
    click("PageUp")
    expect(answer).to_be_hidden()
    expect(lab.counter).to_have_text("step 0")
    click("PageUp")
    expect(title).to_have_text("A zigzag")

    click(*["PageDown"] * 7)
    expect(title).to_have_text("At length")
    expect(page.get_by_text("The last word.")).not_to_be_in_viewport(ratio=1)
    click("PageDown")
    expect(page.get_by_text("The last word.")).to_be_in_viewport(ratio=0.9)

    click("PageDown")
    tuning = page.locator("#panel-tuning canvas").first
    expect(tuning).to_be_in_viewport(ratio=0.99)
    lab.press("Noise, shape")
    for name in "narrowness κ", "noise σ":
        expect(lab.field(name)).to_be_in_viewport(ratio=0.99)
    click("PageDown")
    expect(tuning).to_be_hidden()
    click("PageUp")
    expect(tuning).to_be_in_viewport(ratio=0.99)
    click("PageDown", "PageDown", "PageDown")
    expect(title).to_be_visible()
    lab.says("waits")
    click("PageUp")
    expect(title).to_have_text("Tuning")

    for width, height in (1024, 768), (1280, 720), (1920, 1080):
        page.set_viewport_size({"width": width, "height": height})
        for part in page.locator("#picture"), slider, lab.status, lab.button("Next"):
            expect(part).to_be_in_viewport(ratio=0.99)
    click("Escape", "F5")
    expect(page.locator("#hall h3")).to_have_text("Tuning")
    click("Escape")
    expect(lab.button("Present")).to_be_focused()
    assert page.locator("#picture").bounding_box() == usual
