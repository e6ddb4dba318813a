"""The lessons, as a student goes through them."""

import json
import re
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

import thalweg as tw
from geometry import is_clear
from lab import PHONE, Lab

# Playwright's own waits back off to a second, which fifty parts cannot afford.
UNTIL = """async ([selector, text]) => {
    const holds = () => {
        const found = document.querySelector(selector);
        return found && new RegExp(text).test(found.textContent);
    };
    for (const end = performance.now() + 60_000; !holds(); await new Promise(requestAnimationFrame))
        if (performance.now() > end) throw new Error(`Waited in vain for ${selector} ${text}`);
}"""

CHART = "#enlarged .chart-card"
# The parts whose answer speaks of the chart, which only a phone enlarges for them.
CHARTS = {("narrow", 2), ("beyond", 2), ("network", 1), ("network", 2), ("simplex", 2), ("muon", 1)}


@pytest.fixture(scope="module")
def lessons(site_dir):
    """As the build wrote them, which saves working their figures out again."""
    [file] = site_dir.glob("assets/lessons-*.json")
    return {lesson["id"]: lesson["deck"] for lesson in json.loads(file.read_bytes())}


def scene_in(deck, name):
    return tw.Scene.from_data(deck["scenes"][name]["scene"])


def until(page, selector, text=""):
    page.evaluate(UNTIL, [selector, text])


def shows(lab, scene, ball=1):
    run = scene.run()[ball - 1]
    # When a ball is judged to be at rest can depend on rounding.
    lab.says(run.sentence.partition(" after")[0] if run.status == "stationary" else run.sentence)


def is_in_view(page, text, subject="#picture"):
    """Whether the whole picture shows, and under it the first line of a text."""
    return is_clear(page.locator(subject)) and page.locator(text).first.evaluate(
        """(text) => {
            const { left, top } = text.getBoundingClientRect();
            const shows = (y) => text.contains(document.elementFromPoint(left + 20, top + y));
            return shows(4) && shows(18);
        }"""
    )


def test_on_a_phone_every_text_is_in_view_with_what_it_is_about(new_context, site_url, lessons):
    page = new_context(**PHONE | {"viewport": {"width": 390, "height": 720}}).new_page()
    lab = Lab(page, f"{site_url}#lesson={next(iter(lessons))}")
    verdict, onward = page.locator("#lesson .verdict"), page.locator(".onward")
    for name, deck in lessons.items():
        for number, slide in enumerate(deck["slides"]):
            part = f"&part={number + 1}" if number else ""
            page.wait_for_url(re.compile(rf"#v=.*lesson={name}{part}$"))
            expect(page.locator("#lesson > h3")).to_have_text(slide["title"])
            until(page, "body:not([data-busy])")
            assert is_in_view(page, ".goal" if slide["task"] else "#lesson .text"), (name, number)
            if question := slide["question"]:
                expect(page.locator(".other-scene")).to_be_hidden()
                page.locator("#lesson .choice").first.click()
                expect(onward).to_be_hidden()
                page.locator(".moves .run" if number % 2 else "#go").click()
                until(page, "#step-counter", "^(?!step 0$)")
                for _ in range(2):
                    until(page, "body:not([data-busy])")
                    lab.next_frame()
                lab.timeline.press("End")
                until(page, "#lesson .verdict", ".")
                views = dict(parse_qsl(deck["scenes"][question["scene"]]["views"]))
                shows(lab, scene_in(deck, question["scene"]), int(views.get("ball", 1)))
                if layer := views.get("layer"):
                    expect(page.locator("#layers [aria-pressed=true]")).to_have_js_property(
                        "value", layer
                    )
                is_charted = views.get("large") == "chart" or (name, number + 1) in CHARTS
                subject = CHART if is_charted else "#picture"
                assert is_in_view(page, "#lesson .verdict", subject), (name, number)
                is_right = question["choices"][0]["right"]
                expect(verdict).to_contain_text("Yes." if is_right else "Not quite.")
            expect(page.locator("#lesson .bad-tex")).to_have_count(0)
            expect(page.locator("#lesson")).not_to_contain_text("$")
            onward.click()
    expect(page.locator("#science")).to_be_focused()


def test_an_answer_belongs_to_its_scene_and_a_link_to_its_place(page, site_url, lessons):
    own = tw.Scene(tw.rosenbrock(), [tw.Newton()])
    lab = Lab(page, site_url, own)
    a_link_keeps_the_place_and_back_returns_to_the_visitors_scene(lab, site_url, own)
    an_answer_gives_way_to_another_scene_and_comes_back(lab, site_url, lessons)
    an_unrelated_run_earns_no_verdict_and_a_shared_link_asks(lab, site_url, lessons["limit"])
    a_student_who_is_quicker_than_python_gets_the_answer(lab, site_url)


def a_student_who_is_quicker_than_python_gets_the_answer(lab, site_url):
    lab.page.goto(f"{site_url}#lesson=noise&part=2")
    expect(lab.page.locator("#lesson > h3")).to_have_text("Smaller steps")
    lab.settle()
    lab.stall_python()
    lab.press("About half as wide")
    lab.press("Run it and see")
    lab.resume_python()
    lab.finish()
    expect(lab.page.locator("#lesson .verdict")).to_contain_text("Yes.")


def an_answer_gives_way_to_another_scene_and_comes_back(lab, site_url, lessons):
    page = lab.page
    verdict, note = page.locator("#lesson .verdict"), page.locator(".other-scene")
    explanation = page.locator(".other-scene + .text")
    for name in "hops", "noise", "logistic", "simplex":
        slide = lessons[name]["slides"][0]
        asked = scene_in(lessons[name], slide["question"]["scene"])
        page.goto(f"{site_url}#lesson={name}")
        expect(page.locator("#lesson > h3")).to_have_text(slide["title"])
        lab.press("Skip to the explanation")
        expect(explanation).to_be_visible()
        shows(lab, asked)

        lab.choose_problem("Double well")
        expect(note).to_contain_text("The answer is about another scene.")
        expect(verdict).to_be_empty()
        expect(explanation).to_be_hidden()
        expect(page.locator(".onward")).to_be_visible()
        lab.press("Back to its scene")
        expect(verdict).not_to_be_empty()
        shows(lab, asked)


def an_unrelated_run_earns_no_verdict_and_a_shared_link_asks(lab, site_url, deck):
    page, safe, wild = lab.page, scene_in(deck, "safe"), scene_in(deck, "wild")
    page.goto(f"{site_url}#lesson=limit")
    verdict = page.locator("#lesson .verdict")
    lab.press("It never arrives")
    lab.settle()
    lab.choose_problem("Double well")
    lab.finish()
    expect(page.locator(".other-scene")).to_be_visible()
    expect(verdict).to_be_empty()

    lab.press("Back to its scene")
    lab.press("Go")
    expect(verdict).to_contain_text("Yes.")
    assert lab.scene() == wild
    lab.press("Share")
    question = lab.field("Link").input_value()
    page.get_by_label("Include my answer").check()
    answer = lab.field("Link").input_value()
    page.keyboard.press("Escape")

    page.goto(question)
    lab.says("ready")
    expect(lab.button("Skip to the explanation")).to_be_visible()
    expect(page.locator("#lesson .choice[aria-pressed=true]")).to_have_count(0)
    assert lab.scene() == safe
    page.goto(answer)
    expect(verdict).to_contain_text("Yes.")
    shows(lab, wild)


def a_link_keeps_the_place_and_back_returns_to_the_visitors_scene(lab, site_url, own):
    page = lab.page
    lab.press("Lessons")
    page.get_by_role("link", name="The speed limit").click()
    page.get_by_role("link", name="Part 2").click()
    lab.press("None")
    lab.press("Skip to the explanation")
    lab.settle()
    lab.press("+ Add a ball")
    changed = lab.scene()
    assert len(changed.balls) == 4
    assert "lesson=limit&part=2&guess=1&explained=1" in page.url

    page.go_back()
    expect(page.locator("#lesson > h3")).to_have_text("A little more")
    page.go_back()
    expect(page.locator("#lesson")).to_be_hidden()
    assert lab.scene() == own
    page.go_forward()
    page.go_forward()
    expect(lab.button("None")).to_have_attribute("aria-pressed", "true")
    assert lab.scene() == changed
    lab.press("Back to its scene")
    expect(page.locator("#lesson .verdict")).to_contain_text("Not quite.")

    page.goto(f"{site_url}#lesson=nothing")
    expect(page.locator("#notice")).to_contain_text("There is no lesson called “nothing”")


def test_a_phone_shows_the_question_and_then_the_answer_with_the_run(new_context, site_url):
    page = new_context(**PHONE | {"viewport": {"width": 390, "height": 720}}).new_page()
    lab = Lab(page, f"{site_url}#lesson=limit")
    lab.press("It never arrives")
    lab.settle()
    for part in "#picture", "#lesson legend", ".moves .run":
        assert is_clear(page.locator(part)), part
    for telltale in ".tick", "#advice", "#facts", "#panel-charts canvas":
        expect(page.locator(f"{telltale}:visible")).to_have_count(0)
    lab.press("Run it and see")
    expect(page.locator("#lesson .verdict")).to_contain_text("Yes.")
    lab.next_frame()
    for part in "#picture", "#lesson .verdict", ".other-scene + .text":
        assert is_clear(page.locator(part)), part
    expect(page.locator("#panel-charts canvas").first).to_be_visible()

    page.goto(f"{site_url}#lesson=network&part=2&explained=1")
    lab.press("Run η = 0.3")
    lab.says("rolling")
    lab.next_frame()
    for part in "#enlarged .chart-card", ".afterwards p >> nth=0":
        assert is_clear(page.locator(part)), part
