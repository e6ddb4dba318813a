"""Where the lab cannot run, the page says why and leaves nothing waiting."""

import json

import pytest
from playwright.sync_api import expect

import thalweg as tw
from course_page import CorsServer, course_page
from lab import Lab
from thalweg.optimizers.source import template_of

pytestmark = pytest.mark.expects_errors

ON_A_MAC = """
Object.defineProperty(navigator, "platform", { value: "MacIntel" });
self.trampolines = 0;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, args) {
        const made = new Instance(...args);
        self.trampolines += "trampoline_call" in made.exports;
        return made;
    },
});
"""
REQUEST = "(url) => fetch(url, { mode: 'no-cors' }).then(() => 'sent', () => 'refused')"


def expect_only_a_message(page, text):
    expect(page.locator("#unsupported")).to_contain_text(text)
    expect(page.locator("#unsupported")).to_be_in_viewport(ratio=1)
    for waiting in "#progress", "#go", "#checks-badge", "#panels", "#retry":
        expect(page.locator(waiting)).to_be_hidden()
    expect(page.locator("#science")).to_be_visible()


def test_a_page_opened_as_a_file_says_how_to_serve_it(page, site_dir):
    page.goto((site_dir / "index.html").as_uri())
    expect_only_a_message(page, "thalweg serve")


@pytest.mark.parametrize(
    "lack",
    [
        "delete window.WebAssembly",
        "delete WebAssembly.Tag",
        "delete window.DecompressionStream",
        "delete Element.prototype.ariaLabel",
        "CSS.supports = () => false",
    ],
)
def test_an_old_browser_is_told_so(page, site_url, lack):
    page.add_init_script(lack)
    page.goto(site_url)
    expect_only_a_message(page, "too old")


def test_the_message_needs_neither_the_styles_nor_the_modules(page, site_url):
    page.route("**/assets/*", lambda route: route.abort())
    page.add_init_script("delete window.WebAssembly")
    page.goto(site_url)
    expect_only_a_message(page, "too old")


def test_code_is_not_run_where_policies_are_ignored(page, site_url):
    def without_policies(route):
        response = route.fetch()
        route.fulfill(
            response=response, body=response.text().replace("Content-Security-Policy", "x")
        )

    page.route(site_url, without_policies)
    ball = tw.Ball.from_code(template_of(tw.GradientDescent))
    lab = Lab(page, site_url, tw.Scene(tw.valley(), [ball]))
    lab.press("Run")
    expect(page.locator("#panel-code").get_by_role("alert")).to_contain_text(
        "cannot make a sandbox"
    )


def test_an_ipad_that_calls_itself_a_mac_gets_pyodides_guard_for_webkit(page, site_url):
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 5})
    # The worker is told that it is on a Mac, and counts the wasm-gc modules that it is asked for.
    page.add_init_script(f"""
        const Original = Blob;
        window.Blob = class extends Original {{
            constructor(parts, options) {{ super([{json.dumps(ON_A_MAC)}, ...parts], options); }}
        }};""")
    lab = Lab(page, site_url)
    assert page.workers[0].evaluate("[navigator.maxTouchPoints, trampolines]") == [5, 0]
    lab.finish()
    lab.says("385 steps")


def test_a_sandboxed_course_page_runs_the_lab_or_links_to_it(page, site_dir, site_url, tmp_path):
    balls = [tw.GradientDescent(0.021), tw.Ball.from_code(template_of(tw.Momentum))]
    scene = tw.Scene(tw.valley(), balls, max_steps=60)
    frame, errors = page.frame_locator("iframe"), []
    page.on("pageerror", lambda error: errors.append(error.stack))

    def visit(link, **options):
        with course_page(tmp_path, link, **options) as url:
            page.goto(url)

    def press(name):
        frame.get_by_role("button", name=name, exact=True).click()

    with CorsServer(site_dir).in_background() as url:
        visit(scene.link(url))
        press("Run")
        expect(frame.locator("#checks-badge")).to_have_attribute("data-state", "passed")
        press("Go")
        for run in scene.run(trust_code=True):
            expect(frame.locator("#lab")).to_contain_text(run.sentence)
        press("Race six methods")
        press("Share")
        expect(frame.locator("#stored-copy")).to_contain_text("a frame may not store it")
        raced = tw.Scene.from_link(frame.get_by_label("Link").input_value()).balls
        assert [ball.code is not None for ball in raced] == [False, True] + [False] * 5
        press("Add as a slide")
        press("Done")
        expect(frame.locator("#lesson")).to_contain_text("browser")
        assert page.frames[1].evaluate(REQUEST, site_url) == "refused", "The policy still holds"
        visit(f"{url}#embed=map.go")
        frame.get_by_role("link", name="Open in the full lab").click()
        expect(frame.locator("#notice")).to_contain_text("allows no new tab")
        assert not errors

    # Like many hosts, `thalweg serve` lets no other origin read its files.
    embed = f"{scene.link(site_url)}&embed=map.go"
    visit(embed, sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox")
    expect_only_a_message(frame, "cannot start inside this page")
    expect(frame.get_by_label("Address of the lab")).to_have_value(scene.link(site_url))
    with page.expect_popup() as popup:
        frame.get_by_role("link", name="its own tab").click()
    assert popup.value.url == scene.link(site_url)
    popup.value.close()

    visit(embed, sandbox="")
    expect(frame.locator("noscript a")).to_be_in_viewport()
    expect(frame.locator("#progress")).to_be_hidden()


def test_charts_and_numbers_do_not_depend_on_the_browsers_language(page, site_url):
    # WebKit reports this where no locale is set, and Intl throws on it.
    page.add_init_script("""
        Object.defineProperty(navigator, "language", { value: "C" });
        Object.defineProperty(navigator, "languages", { value: ["C"] });
    """)
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))
    scene = tw.Scene(tw.valley(), [tw.GradientDescent(0.001)], max_steps=1500)
    lab = Lab(page, site_url, scene)
    lab.finish()
    expect(lab.counter).to_have_text("step 1,500")
    assert lab.ink("#panel-charts canvas >> nth=0") > 1000
    assert not errors


def test_lost_modules_are_reported(page, site_url):
    page.route("**/assets/main-*.js", lambda route: route.abort())
    page.goto(site_url)
    expect_only_a_message(page, "could not be loaded")
