"""The page's frame: what stays where, on a laptop, on a phone and in an embed."""

from itertools import combinations

from playwright.sync_api import expect

import thalweg as tw
from geometry import LAYOUT_FAULTS, is_clear
from lab import PHONE, Lab
from thalweg.optimizers.source import template_of

PLACES = "#controls", "#stage", "#readings", "#picture", ".transport", "#verdict"
EMBED_PARTS = {
    "go": "#go",
    "timeline": "#timeline",
    "sliders": "#balls",
    "landscape": "#setup",
    "panels": "#panel-theory",
}


def resize(lab, width, height):
    lab.page.set_viewport_size({"width": width, "height": height})
    lab.next_frame()
    lab.next_frame()


def test_the_three_places_never_move(page, site_url):
    lab = Lab(page, site_url)

    def places():
        lab.settle()
        return [page.locator(place).bounding_box() for place in PLACES]

    for width, height in (1920, 1080), (1280, 720):
        resize(lab, width, height)
        first = places()
        assert all(box["y"] + box["height"] <= height for box in first)
    lab.finish()
    assert places() == first, "a run ends"
    lab.type("step size η", 0.021)
    lab.finish()
    assert places() == first, "a sentence grows"
    lab.press("Race six methods")
    lab.finish()
    expect(page.locator("#undo")).to_be_visible()
    assert places() == first, "six balls race, and a message shows"
    assert is_clear(page.locator(".ball").last)
    for tab in "Theory", "Step", "Code", "Checks", "Table":
        lab.open(tab)
        assert places() == first, tab
    page.locator("#panels").get_by_role("button", name="Enlarge").click()
    expect(page.locator("#enlarged")).to_be_visible()
    assert places() == first, "a panel is enlarged"

    page.goto(f"{site_url}#lesson=hops")
    assert places() == first, "a lesson opens"
    expect(page.locator("#lesson .choice").first).to_be_visible()
    for choice in page.locator("#lesson .choice").all():
        assert is_clear(choice)
    lab.press("Skip to the explanation")
    assert places() == first, "a lesson explains"
    assert is_clear(page.locator("#lesson .verdict"))
    assert is_clear(page.locator(".selected .slider").first)

    page.goto(f"{site_url}#lesson=nothing&v=7&s=x")
    expect(page.locator("#notice")).to_be_visible()
    assert places() == first, "a long notice shows"
    assert page.evaluate(LAYOUT_FAULTS) == []


def test_a_phone_keeps_the_stage_in_view_and_a_focused_field_clear_of_it(new_context, site_url):
    lab = Lab(new_context(**PHONE).new_page(), site_url)
    page, bar = lab.page, lab.page.locator("#section-bar")
    lab.type("step size η", 0.021)
    lab.finish()
    for size in (320, 568), (390, 720):
        resize(lab, *size)
        page.evaluate("scrollTo(0, 0)")
        for part in page.locator("#verdict"), lab.button("Go"), lab.field("step size η"):
            assert is_clear(part), size
    assert page.locator("#verdict").evaluate("(box) => box.scrollHeight <= box.clientHeight")

    sections = {"More": "#panel-tabs", "Chart": "#panel-charts", "Problem": "#problem"}
    for name, start in (sections | {"Balls": ".ball .title"}).items():
        bar.get_by_role("link", name=name).tap()
        expect(bar.locator("[aria-current]")).to_have_text(name)
        assert all(is_clear(page.locator(part)) for part in (start, "#picture", "#go")), name

    # An offer gives the bar back, and can still be taken.
    lab.press("Race six methods")
    expect(page.locator("#undo")).to_be_visible()
    assert page.evaluate(LAYOUT_FAULTS) == []
    bar.get_by_role("link", name="Problem").tap()
    lab.press("Undo")
    expect(page.locator(".ball")).to_have_count(1)

    lab.open_conditions()
    for field in reversed(page.locator("#controls [type=text]:visible").all()):
        resize(lab, 390, 720)
        field.focus()
        lab.next_frame()
        assert is_clear(field)
        resize(lab, 390, 340)
        assert is_clear(field), "with the on-screen keyboard open"
    resize(lab, 390, 720)
    bar.get_by_role("link", name="Science").tap()
    assert is_clear(page.locator("#science-title"))

    lab.visit(tw.Scene(tw.line_fit(), [tw.SteepestDescent()], max_steps=5))
    tabs = page.locator("#layers button")
    expect(tabs).to_have_count(5)
    bar.get_by_role("link", name="More").tap()
    expect(page.locator(".past-balls")).to_be_attached()
    assert page.locator("#layers").evaluate("(row) => row.scrollWidth <= row.clientWidth")
    assert all(map(is_clear, tabs.all()))


def test_an_embed_fits_its_frame_with_any_parts(page, site_url):
    lab = Lab(page, f"{site_url}#embed=map")
    choices = [parts for count in range(6) for parts in combinations(EMBED_PARTS, count)]
    frames = (900, 560), (1280, 720), (640, 480), (640, 360), (560, 315), (360, 560)
    faults = []
    for frame in frames:
        resize(lab, *frame)
        for parts in choices:
            page.goto(f"{site_url}#panels=theory&embed={'.'.join(('map', *parts))}")
            named = " ".join(("map", *parts)) + " tabs" * ("panels" in parts)
            page.wait_for_selector(f"body[data-embed='{named}']")
            shown, overflow = page.evaluate(
                """(parts) => [
                    parts.filter(([, at]) => document.querySelector(at).checkVisibility())
                        .map(([part]) => part),
                    document.documentElement.scrollHeight - innerHeight,
                ]""",
                [list(part) for part in EMBED_PARTS.items()],
            )
            assert (tuple(shown), overflow) == (parts, 0), frame
            faults += [f"{frame} {parts}: {fault}" for fault in page.evaluate(LAYOUT_FAULTS)]
    assert not faults, "\n".join(faults)

    own = tw.Scene(tw.valley(), [tw.Ball.from_code(template_of(tw.GradientDescent))])
    resize(lab, *frames[0])
    for parts in "map", "map.go.timeline.sliders":
        page.goto(f"{own.link(site_url)}&embed={parts}")
        lab.settle()
        expect(lab.button("Run")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollHeight - innerHeight") == 0
