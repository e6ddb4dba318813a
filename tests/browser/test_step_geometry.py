"""A step's geometry on the stage: when it shows, following it, and saving it."""

import xml.etree.ElementTree as ET

from playwright.sync_api import expect

import thalweg as tw
from lab import Lab

# Notes the words that each canvas has been given since it was last cleared.
NOTE_WORDS = """
    const drawing = CanvasRenderingContext2D.prototype;
    const { arc, fillText, clearRect } = drawing;
    drawing.clearRect = function (...box) { this.canvas.words = []; clearRect.apply(this, box); };
    drawing.arc = function (...args) {
        if (args[2] === 7.5) this.canvas.pointerAt = args[0];
        arc.apply(this, args);
    };
    drawing.fillText = function (...args) {
        this.canvas.words?.push(args[0]);
        fillText.apply(this, args);
    };
"""
# How far to the right the last pointer at a ball out of sight was drawn.
POINTER_SHARE = "(canvas) => canvas.pointerAt / canvas.clientWidth"


def test_a_paused_step_shows_its_geometry_but_the_game_stays_plain(page, site_url):
    def words(canvas="#markers"):
        lab.settle()
        return set(page.locator(canvas).last.evaluate("(canvas) => canvas.words")) - {""}

    def show(land, method, views):
        page.goto(f"{tw.Scene(land, [method]).link(site_url)}&{views}")

    page.add_init_script(NOTE_WORDS)
    lab = Lab(page, tw.Scene(tw.valley(), [tw.Momentum(0.019, 0.8)]).link(site_url))
    lab.press("Step", times=2)
    assert not words()
    lab.open("Step")
    assert {"carried over", "−ηg"} <= words()

    show(tw.rosenbrock(), tw.TrustRegion(), "step=0")
    assert not words()
    lab.press("Step")
    assert {"Refused, region shrinks", "refused", "Cauchy", "Δ = 1"} <= words()
    assert {"refused", "Cauchy"} <= set(ET.parse(lab.export("Picture as SVG")).getroot().itertext())

    lab.scrub(15)
    assert any("magnified ×" in text for text in words())
    lab.press("Follow the step")
    for step in (15, 18):
        lab.scrub(step)
        assert "Newton" in words()
        assert not any("magnified" in text for text in words())
    lab.press("Whole map")
    expect(lab.button("Follow the step")).to_be_visible()

    show(tw.bowl(5, 30), tw.LBFGS(), "layer=slice&step=2")
    assert "model’s minimum" in words()
    show(tw.two_dips(), tw.NelderMead(), "step=1")
    assert {"worst", "reflection"} <= words("#curve canvas")

    triangle = tw.formula("(x - 0.8)^2 + (y - 0.57)^2", subject_to="x, y >= 0, x + y <= 1")
    show(triangle, tw.FrankWolfe(), "step=2")
    assert "corner s" in words()
    show(tw.formula("(x - 2)^2 + (y - 0.1)^2"), tw.GradientDescent(0.2), "step=0")
    lab.settle()
    methods = lab.field("Method").first
    expect(methods).not_to_contain_text("Proximal gradient")
    lab.type("L1 penalty", 1)
    methods.select_option(label="Proximal gradient")
    lab.scrub(1)
    lab.open("Step")
    assert {"−ηg", "shrinking"} <= words()
    lab.finish()
    lab.says("1 of 2 weights exactly 0")

    show(
        tw.formula("x^4 - 3x^3 + 2"), tw.Ball(tw.GradientDescent(1), start=[-1]), "step=1&zoom=0_3"
    )
    lab.settle()
    assert page.locator("#curve canvas").last.evaluate(POINTER_SHARE) > 0.9

    show(tw.valley(), tw.Nesterov(0.01, 0.8), "step=3&panels=code")
    lab.press("Edit a copy")
    lab.press("Run")
    lab.scrub(3)
    assert {"carried over", "from the slope", "look-ahead"} <= words()
