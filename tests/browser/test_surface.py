"""The 3-D view."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import thalweg as tw
from lab import PHONE, Lab

COUNT_WORK = """
    window.work = { draws: 0, questions: 0 };
    const count = (type, method, what, applies = () => true) => {
        const original = type.prototype[method];
        type.prototype[method] = function (...args) {
            if (applies(...args)) work[what] += 1;
            return original.apply(this, args);
        };
    };
    count(WebGL2RenderingContext, "drawElements", "draws");
    count(Worker, "postMessage", "questions", (sent) => sent.request?.name.startsWith("surface."));
"""

REFUSE_WEBGL = """
    const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, ...options) {
        return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...options);
    };
"""

LOSE_CONTEXT = """(canvas) => {
    window.loss = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    loss.loseContext();
}"""


def show_surface(lab):
    lab.press("3-D")
    expect(lab.page.get_by_role("img", name="3-D surface of")).to_be_visible()
    lab.settle()


def rendered(lab):
    lab.settle()
    # The site's policy refuses a style element, but not a sheet made by script.
    lab.page.evaluate(
        """(rules) => {
            document.adoptedStyleSheets = [new CSSStyleSheet()];
            document.adoptedStyleSheets[0].replaceSync(rules);
        }""",
        "#surface canvas:not(.surface-ground), #picture fieldset { opacity: 0 }",
    )
    return lab.page.locator(".surface-ground").screenshot()


def it_follows_the_timeline_and_orbits_and_otherwise_rests(lab):
    page = lab.page
    balls = [tw.Momentum(0.019, 0.0), tw.Momentum(0.03, 0.0)]
    lab.visit(tw.Scene(tw.valley(), balls, fence=False))
    show_surface(lab)
    bare = rendered(lab)
    lab.finish()
    home, scene = rendered(lab), lab.scene()
    assert home != bare

    picture = page.get_by_role("img", name="log scale")
    for key in ("ArrowLeft", "+"):
        picture.press(key)
        assert rendered(lab) != home
        picture.press("0")
    assert rendered(lab) == home
    picture.drag_to(picture, target_position={"x": 100, "y": 200})
    assert rendered(lab) != home
    assert lab.scene().to_data() == scene.to_data()

    work = page.evaluate("work")
    assert min(work.values()) > 0
    page.wait_for_timeout(300)
    lab.press("Map")
    lab.choose_problem("Double well")
    lab.scrub(5)
    assert page.evaluate("work") == work


def test_a_turn_by_finger_travels_in_the_link_and_into_the_saved_picture(new_context, site_url):
    page = new_context(**PHONE | {"accept_downloads": True}).new_page()
    lab = Lab(page, site_url)
    show_surface(lab)
    home = rendered(lab)
    touch = page.context.new_cdp_session(page)
    box = page.locator("#surface").bounding_box()
    for kind, x in ("touchStart", 100), ("touchMove", 140), ("touchMove", 200), ("touchEnd", None):
        points = [{"x": x, "y": box["y"] + box["height"] / 2}] if x else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_url("**/*camera=*")
    lab.scene()
    link = page.url
    assert rendered(lab) != home

    def saved():
        lab.press("Share")
        with page.expect_download() as download:
            lab.press("Picture as PNG")
        lab.press("Close")
        return np.asarray(Image.open(download.value.path()), dtype=float)[:, :1080]

    turned = saved()
    lab.press("Whole map")
    lab.scene()
    assert "camera" not in page.url
    moved = np.abs(saved() - turned).mean()
    page.goto(link)
    lab.settle()
    assert np.abs(saved() - turned).mean() < moved / 10


def a_lost_context_is_explained_and_recovers(lab):
    page = lab.page
    lab.visit()
    show_surface(lab)
    lab.finish()
    before = rendered(lab)
    for recover in (
        lambda: page.evaluate("loss.restoreContext()"),
        lab.button("Restart 3-D").click,
    ):
        page.locator(".surface-ground").evaluate(LOSE_CONTEXT)
        expect(page.locator("#surface")).to_contain_text("Your scene is safe")
        recover()
        expect(page.locator(".surface-ground")).to_be_visible()
        assert rendered(lab) == before


def test_without_webgl_it_says_so_and_the_rest_works(page, site_url):
    page.add_init_script(REFUSE_WEBGL)
    lab = Lab(page, site_url)
    lab.press("3-D")
    expect(page.locator("#surface")).to_contain_text("needs WebGL")
    lab.finish()
    lab.press("Map")
    assert lab.ink("#trails") > 0


def test_the_surface_is_drawn_on_demand_and_survives_a_lost_context(page, site_url):
    page.add_init_script(COUNT_WORK)
    lab = Lab(page, site_url)
    it_follows_the_timeline_and_orbits_and_otherwise_rests(lab)
    a_lost_context_is_explained_and_recovers(lab)
