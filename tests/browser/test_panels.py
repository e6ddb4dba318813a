"""The chart, the checks and the tabs."""

import re

from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.page.requests.opening import page_checks

CHECKS = page_checks({})

# A pixel of one ball's color in the chart, or null if there are none.
FIND_COLOR = """(canvas, ball) => {
    const hex = JSON.parse(document.getElementById("catalog").textContent).colors.light[ball - 1];
    const rgb = [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16));
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const found = [];
    for (let i = 0; i < data.length; i += 4)
        if (data[i + 3] > 90 && rgb.every((value, c) => Math.abs(data[i + c] - value) < 8))
            found.push({ x: (i / 4) % canvas.width, y: Math.floor(i / 4 / canvas.width) });
    return found[Math.floor(0.6 * found.length)] ?? null;
}"""
OVERFLOW = "(box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]"


def the_chart_keeps_the_ending_to_itself_selects_and_scrubs(lab):
    page = lab.page
    balls = [tw.GradientDescent(0.002), tw.Momentum(0.019, 0.8)]
    lab.visit(tw.Scene(tw.valley(), balls))
    card, chart = page.locator("#panel-charts"), page.locator(".chart")
    canvas = chart.locator("canvas")
    expect(chart).to_have_accessible_name(re.compile("minimum. Press Go to draw it.$"))
    before = canvas.evaluate("(canvas) => canvas.toDataURL()")
    page.keyboard.press("ArrowDown")
    assert lab.scene().balls[0].optimizer.lr < 0.002
    assert canvas.evaluate("(canvas) => canvas.toDataURL()") == before

    lab.scrub(10)
    expect(chart).to_have_accessible_name(re.compile("by step 10. .* by step 10$"))
    early = lab.ink(".chart canvas")
    lab.finish()
    assert lab.ink(".chart canvas") > early + 300
    expect(lab.field("Log steps")).to_be_checked()
    expect(card).to_contain_text("Dashed: theory for ball 1.")
    assert card.evaluate(OVERFLOW) == [0, 0]

    canvas.click(position=canvas.evaluate(FIND_COLOR, 2))
    expect(card).to_contain_text("Dashed: theory for ball 2.")
    longest = lab.scene().run()[0].steps
    expect(lab.timeline).to_have_value(str(longest))

    lab.field("Log steps").uncheck()
    box = canvas.bounding_box()
    page.mouse.move(box["x"] + 80, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + 20, box["y"] + 20, steps=3)
    page.mouse.up()
    assert 0.45 < int(lab.timeline.input_value()) / longest < 0.55

    page.goto(tw.Scene(tw.valley(), balls).link(lab.url) + "&ball=2&alone=1&step=end")
    lab.settle()
    assert canvas.evaluate(FIND_COLOR, 1) is None
    lab.choose("Quantity", "Across, along")
    expect(card).to_contain_text("across the valley")
    assert card.evaluate(OVERFLOW) == [0, 0]


def test_checks_tick_in_turn_and_play_their_scenes(page, site_url):
    page.emulate_media(reduced_motion="no-preference")
    page.add_init_script(
        """window.counts = new Set();
        new MutationObserver(() => counts.add(document.querySelectorAll(".checks .passed").length))
            .observe(document, { subtree: true, attributeFilter: ["class"] });"""
    )
    lab = Lab(page, site_url)
    expect(page.locator(".checks .passed")).to_have_count(len(CHECKS), timeout=20_000)
    assert page.evaluate("[...counts]") == list(range(len(CHECKS) + 1))
    newton = page.locator(".checks li", has_text="of a bowl in one step")
    expect(newton.locator(".error")).to_contain_text("10⁻")
    newton.locator("summary").click()
    newton.get_by_role("link", name="Play it on the stage").click()
    lab.says("after 1 step")
    expect(newton).to_contain_text("tolerance")


def test_a_failed_check_shows_with_its_tab_closed(page, site_url):
    page.add_init_script(
        """const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message, ...rest) {
            const send = () => post.call(this, message, ...rest);
            if (message.request?.name === "checks.run") window.beginChecks = send;
            else send();
        };"""
    )
    lab = Lab(page, site_url + "#panels=theory", wait=False)
    page.wait_for_selector("body[data-python=ready]", timeout=90_000)
    mistake = "import thalweg\nthalweg.Adam.step = lambda self, land, p, state, k: (p, state)"
    page.workers[0].evaluate("(source) => pyodide.runPython(source)", mistake)
    page.evaluate("beginChecks()")
    lab.settle()
    expect(page.locator("#checks-alarm")).to_be_in_viewport(ratio=1)
    expect(page.locator("#checks-alarm")).to_contain_text(f"1 of {len(CHECKS)} self-checks failed")
    lab.press(f"{len(CHECKS) - 1} of {len(CHECKS)} checks passed")
    first = page.locator(".checks li").first
    expect(first).to_contain_text(re.compile("Adam.*FAILED"))
    expect(first).to_be_in_viewport()


def named_panels_and_a_table_on_the_stage(lab):
    page = lab.page
    lab.visit(views="panels=charts.table.theory.code&step=end")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Table")
    expect(page.locator("[role=tab].marked")).to_have_text(["Theory", "Code"])
    rows = page.locator(".iterates tbody tr")
    expect(rows.last).to_contain_text("4.924313027e-7")
    few = rows.count()

    expect(lab.button("Enlarge on the stage")).to_be_in_viewport(ratio=1)
    lab.press("Enlarge on the stage")
    lab.settle()
    assert rows.count() > few
    expect(page.locator("#enlarged td", has_text="4.924313027e-7")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(page.locator("#enlarged")).to_be_hidden()
    expect(page.locator("#panels #panel-table")).to_be_focused()

    lab.open("Theory")
    expect(page.locator("[role=tab].marked")).to_have_text(["Code"])

    lab.visit(views="large=chart&step=end")
    expect(page.locator("#enlarged .chart")).to_be_in_viewport(ratio=1)
    lab.press("Back to the picture")
    expect(page.locator("#panel-charts .chart")).to_be_visible()


def test_the_chart_and_the_tabs(page, site_url):
    page.add_init_script("Object.defineProperty(navigator, 'language', { value: 'C' })")
    lab = Lab(page, site_url)
    named_panels_and_a_table_on_the_stage(lab)
    the_chart_keeps_the_ending_to_itself_selects_and_scrubs(lab)
