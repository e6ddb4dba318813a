import numpy as np
import pytest
from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.problems import KINDS

FUNCTION = "Function"


def last_row(page):
    return page.locator(".iterates tbody tr").last.locator("td")


def homework_on_a_typed_formula(lab):
    page = lab.page
    lab.choose_problem("Your own formula")
    lab.type(FUNCTION, "0.1x1² + 2x2²")
    expect(page.locator(".echo msup")).to_have_count(2)
    expect(page.locator("#formula")).to_contain_text("✓ The Hessian")
    lab.type("step size η", 0.6)
    lab.type("momentum β", 0.5)
    lab.open_conditions()
    lab.type("start x1", -5)
    lab.type("start x2", -2)
    lab.choose("Stop", "after exactly N steps")
    lab.type("N", 20)
    lab.open("Table")
    lab.finish()
    expect(last_row(page)).to_contain_text(["20", "0.0071878667", "0.002553274755"])
    assert lab.scene().landscape.spec["half_width"] is None
    lab.type("momentum β", 0)
    expect(last_row(page).nth(2)).to_have_text("-1673.365109")

    lab.type(FUNCTION, "(x + <b>y")
    expect(page.locator(".formula mark")).to_have_text("<")
    assert lab.scene().landscape.spec["text"] == "0.1x1² + 2x2²"

    lab.choose_problem("Double well")
    lab.choose_problem("Your own formula")
    expect(lab.field(FUNCTION)).to_have_value("0.1x1² + 2x2²")

    lab.type(FUNCTION, "6x1 + 2x1x2 − 2x2 − 2x1² − x2²")
    page.get_by_label("Maximize instead").check()
    lab.settle()
    page.get_by_label("Method").select_option("SteepestDescent")
    lab.open_conditions()
    lab.type("start x1", 0)
    lab.type("start x2", 0)
    lab.scrub(1)
    # k, the position, f itself, its gradient and ‖g‖, the distance moved, and α.
    expected = [1, 1.2, -0.4, 4, 0.4, 1.2, 1.6**0.5, 1.6**0.5, 0.2]
    cells = page.locator(".iterates tr[aria-current] td").all_text_contents()
    assert [float(cell) for cell in cells] == pytest.approx(expected)
    lab.choose("Stop", "at a minimum")
    lab.finish()
    lab.says("at the maximum")


def test_the_gallery_leads_to_each_box(page, site_url):
    thumbnails = set()
    page.on("request", lambda request: "thumbnail" in request.url and thumbnails.add(request.url))
    lab = Lab(page, site_url)
    assert len(thumbnails) == 1

    lab.stall_python()
    lab.press("Change problem")
    page.keyboard.press("l")
    expect(page.locator("#gallery [aria-current]")).to_have_text("Narrow valley")
    page.wait_for_function("() => [...document.images].every((image) => image.naturalWidth)")
    pictured = page.locator("#gallery section:not(.own, .scenes) .tile").all_text_contents()
    page.keyboard.press("Escape")
    expect(lab.button("Change problem")).to_be_focused()
    visited, cards = [], set()
    for _ in KINDS:
        page.keyboard.press("l")
        lab.next_frame()
        visited.append(page.locator("#problem-title").text_content())
        # The game has its goal and sliders above the card.
        if visited[-1] != "Narrow valley":
            cards.add(tuple(page.locator("#problem").bounding_box().values()))
        assert page.locator("#facts").evaluate("(p) => p.scrollHeight <= p.clientHeight")
    assert len(cards) == 1
    assert sorted(visited) == sorted(kind.title for kind in KINDS.values())
    after = pictured.index("Narrow valley") + 1
    assert [title for title in visited if title in pictured] == pictured[after:] + pictured[:after]
    lab.resume_python()

    lab.choose_problem("Type a formula")
    expect(lab.field(FUNCTION)).to_be_focused()
    page.keyboard.type("x^2 + 3y^2\n")
    assert lab.scene().landscape.spec["text"] == "x^2 + 3y^2"
    for part in page.locator(".echo"), lab.field("momentum β slider"):
        expect(part).to_be_in_viewport(ratio=1)
    lab.choose_problem("Fit your data")
    expect(page.get_by_label("Paste columns")).to_be_focused()
    for _ in range(2):
        lab.choose_problem("Write a method")
        expect(lab.field("Your optimizer, in Python")).to_be_focused()
        assert len(lab.scene().balls) == 2


def the_card_says_what_a_link_has_set(lab):
    page = lab.page
    scene = tw.Scene(tw.valley(), [tw.GradientDescent(0.01)], start=(1, 1), noise=2, max_steps=50)
    lab.visit(scene)
    opener = page.get_by_role("button", name="Start, noise, stopping")
    expect(opener).to_contain_text("custom: start, σ = 2, stop")
    stage = page.locator("#stage").bounding_box()
    lab.open_conditions()
    assert page.locator("#stage").bounding_box() == stage
    lab.type("noise σ", 0)
    expect(opener).to_contain_text("custom: start, stop")
    lab.field("start x").press("Escape")
    expect(lab.field("start x")).to_be_hidden()
    expect(opener).to_be_focused()


def a_pasted_matrix(lab):
    page = lab.page
    lab.visit()
    lab.choose_problem("Paste a matrix")
    box, host = lab.field("Matrix A"), page.locator("#matrix")
    expect(box).to_be_focused()
    expect(lab.field("Vector b")).to_have_value("2 -8")

    def paste(text):
        lab.reveal("Matrix A").fill(text)
        lab.press("Plot")
        lab.settle()

    paste("4\t1\t0\n1\t3\t1\n0\t1\t2")
    expect(box).to_be_hidden()
    expect(lab.field("Vector b")).to_have_value("")
    lab.type("Vector b", "5 5 3")
    assert lab.scene().landscape.minima[0] == pytest.approx((1, 1, 1))

    paste("[1 2 3; 4 5]")
    expect(host.get_by_role("alert")).to_contain_text("row")
    expect(box).to_have_value("[1 2 3; 4 5]")
    expect(lab.field("Vector b")).to_have_value("5 5 3")
    assert lab.scene().landscape.minima[0] == pytest.approx((1, 1, 1))

    paste("[1 0 0; 0 -2 0; 0 0 3]")
    expect(host).to_contain_text("indefinite")
    expect(host.get_by_role("alert", include_hidden=True)).to_be_empty()

    lab.reveal("Vector b").fill("")
    large = 3 * np.eye(200, dtype=int) - np.eye(200, k=1, dtype=int) - np.eye(200, k=-1, dtype=int)
    text = "\n".join(" ".join(map(str, row)) for row in large)
    paste(text)
    expect(page.locator("#facts")).to_contain_text("Curvatures 1 to 5,")
    page.reload()
    lab.settle()
    expect(box).to_have_value(text)
    lab.finish()
    lab.says("the minimum")


def test_a_formula_conditions_and_a_matrix(page, site_url):
    requested = []
    page.context.on("request", lambda request: requested.append(request.url))
    lab = Lab(page, site_url)
    assert not [url for url in requested if "formula" in url or "data" in url]
    homework_on_a_typed_formula(lab)
    the_card_says_what_a_link_has_set(lab)
    a_pasted_matrix(lab)
