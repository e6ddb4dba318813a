"""Every view, for screen readers, keyboards, thumbs and small screens."""

import pytest
from playwright.sync_api import expect

import thalweg as tw
from building.paths import SITE
from geometry import LAYOUT_FAULTS
from lab import Lab
from thalweg.pictures.colors import BALL_COLORS, rgb

AUDIT = "(within) => axe.run(within, { resultTypes: ['violations'] })"
SCREENS = {
    "small phone": (320, 568),
    "phone": (390, 844),
    "phone sideways": (844, 390),
    "tablet": (768, 1024),
    "laptop": (1024, 768),
    "laptop at 200 %": (640, 400),
    "desktop": (1920, 1080),
}


def faults_of(lab, within="html"):
    page, faults = lab.page, []
    for scheme in "dark", "light":
        page.emulate_media(color_scheme=scheme)
        accent = ", ".join(map(str, rgb(BALL_COLORS[scheme][0])))
        expect(page.locator(".ball .dot").first).to_have_css("background-color", f"rgb({accent})")
        for found in page.evaluate(AUDIT, within)["violations"]:
            faults += [f"{scheme}: {found['id']} at {node['target']}" for node in found["nodes"]]
    for screen in SCREENS if within == "html" else ["small phone"]:
        width, height = SCREENS[screen]
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        lab.next_frame()
        lab.next_frame()
        faults += [f"{screen}: {fault}" for fault in page.evaluate(LAYOUT_FAULTS)]
    page.set_viewport_size({"width": 1280, "height": 720})
    return faults


def audited(page, site_url, scene=None):
    lab = Lab(page, site_url, scene)
    page.evaluate((SITE / "node_modules/axe-core/axe.min.js").read_text())
    return lab


def unfold_all(lab):
    for _ in range(2):
        lab.page.locator("details").evaluate_all(
            "(all) => all.forEach((d) => d.checkVisibility() && (d.open = true))"
        )
        lab.next_frame()
        lab.settle()


def the_game_the_gallery_a_lesson_and_sharing(lab):
    page = lab.page
    faults = faults_of(lab)
    lab.press("Change problem")
    faults += faults_of(lab, within="#gallery")
    page.keyboard.press("Escape")
    lab.press("Lessons")
    page.locator("a[href*='lesson=']").nth(1).click()
    page.locator("#lesson .choice").first.wait_for()
    lab.settle()
    faults += faults_of(lab)
    lab.press("Share")
    lab.unfold("Embed")
    faults += faults_of(lab)
    assert not faults, "\n".join(faults)


def every_tab_and_every_box(lab):
    page = lab.page
    balls = [tw.Momentum(0.58, 0.8), tw.Adam(0.1), tw.Ball.from_code("print('hello')")]
    lab.visit(tw.Scene(tw.line_fit(), balls, noise=0.02, max_steps=60))
    unfold_all(lab)
    lab.open_conditions()
    lab.press("Select ball 1, Momentum")
    lab.press("3-D")
    lab.finish()
    faults = []
    for tab in page.get_by_role("tab").all():
        tab.click()
        lab.settle()
        faults += faults_of(lab, within="#panels")
    faults += faults_of(lab)

    lab.press("Basins")
    lab.press("Zoom in")
    lab.choose_problem("Your own formula")
    lab.type("Function", "x^2 + (y")
    page.locator(".ball").nth(2).get_by_role("button").first.click()
    unfold_all(lab)
    faults += faults_of(lab)
    assert not faults, "\n".join(faults)


def test_the_ball_is_placed_by_keyboard_and_only_results_are_announced(page, site_url):
    lab = Lab(page, site_url, tw.Scene(tw.valley(), [tw.Momentum(0.019, 0.8)], (-1, 0)))
    stops = []
    while "start-handle" not in stops and len(stops) < 40:
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.id"))
    assert "step" in stops[:5]
    for key in "ArrowLeft", "Shift+ArrowDown":
        page.keyboard.press(key)
    scene = lab.scene()
    assert scene.start == pytest.approx((-1.05, -0.5))
    assert scene.balls[0].optimizer == tw.Momentum(0.019, 0.8)

    page.evaluate(
        """() => {
            window.heard = [];
            const live = "[aria-live], [role=status], [role=alert]";
            for (const region of document.querySelectorAll(live)) {
                new MutationObserver(() => region.textContent && heard.push(region.textContent))
                    .observe(region, { subtree: true, childList: true, characterData: true });
            }
        }"""
    )
    lab.button("Raise momentum β").press("Tab")
    page.keyboard.press("Tab")  # Past More.
    expect(lab.button("Go")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#announcer")).to_contain_text(scene.run()[0].sentence)
    assert len(page.evaluate("heard")) == 1
    expect(page.locator("[aria-live] #checks-badge")).to_contain_text("checks passed")
    expect(page.locator("#ground")).to_have_accessible_name(
        "Relief map of Narrow valley over x and y, lowest at (0, 0)"
    )


def test_every_view_passes_the_audit_on_every_screen(page, site_url):
    lab = audited(page, site_url)
    the_game_the_gallery_a_lesson_and_sharing(lab)
    every_tab_and_every_box(lab)
