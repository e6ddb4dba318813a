"""What the visitor set changes only when they change it, and nothing of theirs is lost."""

import pytest
from playwright.sync_api import expect

import thalweg as tw
from lab import ADDRESS_IS_WRITTEN, Lab
from thalweg.optimizers.source import template_of

FUNCTION = "Function"
RATE = "step size η"


def offer(lab):
    return lab.page.locator("#offer")


def reload(lab):
    lab.page.reload()
    lab.settle()


def a_value_that_was_set_stays_and_a_default_follows_the_landscape(lab):
    page = lab.page
    lab.choose_problem("Line fit")
    expect(lab.field(RATE)).to_have_value("0.58")
    expect(offer(lab)).to_be_hidden()

    lab.choose_problem("Your own formula")
    lab.type(RATE, 0.2)
    lab.type(FUNCTION, "x^2 + 12y^2")
    lab.type(FUNCTION, "-x^2 - 12y^2")
    lab.type(FUNCTION, "1 - x^2 - 12y^2")
    page.get_by_label("Maximize instead").check()
    scene = lab.scene()
    assert scene.balls[0].optimizer.lr == 0.2
    lab.press(f"Use {scene.landscape.safe_step}")
    assert lab.scene().balls[0].optimizer.lr == scene.landscape.safe_step

    # A typed value is the visitor's even where it equals the default, and after a reload.
    lab.choose_problem("Line fit")
    lab.type(RATE, "0.580")
    lab.open_conditions()
    for label, value in (
        (f"start {tw.line_fit().axes[0]}", 0.25),
        ("noise σ", 1e308),
        ("tolerance", 0.02),
    ):
        lab.type(label, value)
    # A reload keeps the address at which it was begun, though the page may write another meanwhile.
    lab.scene()
    begun_at = page.url
    lab.type("most steps", 777)
    lab.scene()
    page.evaluate("(url) => history.replaceState(null, '', url)", begun_at)
    reload(lab)
    assert lab.scene().criteria.max_steps == 777
    lab.choose_problem("Narrow valley", wait=False)
    expect(offer(lab)).to_contain_text("Replaced your start")  # It was in other variables.
    lab.open_conditions(wait=False)
    lab.type("start x", 0.25)
    start = lab.scene().start
    lab.choose_problem("Rosenbrock’s banana", wait=False)
    scene = lab.scene()
    assert (scene.balls[0].optimizer.lr, scene.start) == (0.58, start)
    assert (scene.noise.sigma, scene.criteria.tolerance) == (1e308, 0.02)
    lab.press("Use suggested")
    scene = lab.scene()
    assert (scene.start, scene.criteria.tolerance) == (tw.rosenbrock().start, None)
    top = page.get_by_label("noise σ slider").get_attribute("max")
    assert scene.noise.sigma == float(top), "rescaled noise must not overflow"

    lab.type(RATE, 0.003)
    lab.field("Method").select_option("Adam")
    assert lab.scene().balls[0].optimizer == tw.Adam(0.003)

    for text in "0 2", "5 5", "0. 2", "1 00":
        lab.type(RATE, text)
        expect(page.locator(".problem:visible")).to_contain_text("a space between digits")
    assert lab.scene().balls[0].optimizer.lr == 0.003
    lab.open_conditions()
    lab.type("most steps", " 1 200 ")
    assert lab.scene().criteria.max_steps == 1200


def a_change_in_mid_run_is_named_survives_a_reload_and_comes_back(lab):
    page = lab.page
    lab.visit()
    lab.scrub(7)
    reload(lab)
    expect(lab.counter).to_have_text("step 7")

    lab.scrub(12)
    lab.type("momentum β", 0.8)
    lab.scrub(30)
    scene, trail = lab.scene(), lab.ink("#trails")
    reload(lab)
    expect(lab.counter).to_have_text("step 30")
    expect(page.locator(".ball")).to_contain_text("β 0.8 from step 12")
    assert lab.ink("#trails") == trail > 0

    layout = page.locator("#lab").bounding_box()["y"]
    lab.press("Reset")
    expect(offer(lab)).to_contain_text("Replaced your change at step 12.")
    assert page.locator("#lab").bounding_box()["y"] == layout
    lab.press("Undo")
    assert lab.scene() == scene
    expect(lab.counter).to_have_text("step 30")

    lab.scrub(5)
    lab.press(f"Raise {RATE}", times=2)
    expect(offer(lab)).to_contain_text("change at step 12")
    nudged = lab.scene()
    page.keyboard.press("Control+z")
    assert lab.scene() == scene
    page.keyboard.press("Control+Shift+z")
    assert lab.scene() == nudged

    lab.field(RATE).press_sequentially("77")
    page.keyboard.press("Control+z")
    expect(lab.field(RATE)).to_have_value("0.021")
    assert lab.scene() == nudged, "the box had its own undo to do"


def code_comes_back_and_an_edited_default_takes_effect(lab):
    page = lab.page
    code = template_of(tw.GradientDescent).replace(
        "    def step", "    boost: float = 2.0\n\n    def step"
    )
    ball = tw.Ball.from_code(code, {"lr": 0.007, "boost": 2.0})
    lab.visit(tw.Scene(tw.valley(), [ball], max_steps=50))

    def run_with(boost):
        lab.write(code.replace("2.0", boost))
        lab.press("Run")
        expect(lab.field("boost")).to_have_value(boost)

    run_with("3.5")
    lab.scrub(9)
    reload(lab)
    expect(lab.counter).to_have_text("step 0")
    lab.press("Run")
    expect(lab.counter).to_have_text("step 9")
    run_with("4.5")
    lab.choose_problem("Himmelblau’s four minima", wait=False)
    scene = lab.scene()
    assert scene.balls[0].optimizer.settings == {"lr": 0.007, "boost": 4.5}

    for replace in (
        lambda: lab.field("Method").select_option("Adam"),
        lambda: lab.choose_problem("A noisy cloud, and a schedule to shrink it", wait=False),
        lambda: page.goto(f"{lab.url}#lesson={page.evaluate(FIRST_LESSON)}"),
        lambda: page.goto(tw.Scene(tw.beale(), [tw.Newton()], max_steps=9).link(lab.url)),
    ):
        replace()
        expect(offer(lab)).to_contain_text("Replaced your code")
        lab.press("Undo")
        assert lab.scene() == scene
        assert "lesson" not in page.url
    lab.press("Race six methods")
    assert lab.scene().balls[0] == scene.balls[0]
    expect(page.locator(".ball")).to_have_count(7)
    page.go_back()
    expect(page.locator(".ball")).to_have_count(1)
    assert lab.scene() == scene


FIRST_LESSON = "Object.keys(JSON.parse(document.getElementById('lessons').textContent).parts)[0]"


@pytest.mark.expects_errors
def test_nothing_waits_for_a_python_that_has_died(page, site_url):
    scene = tw.Scene(tw.formula("x^2 + 3y^2"), [tw.Momentum(0.1, 0.5)], max_steps=50)
    lab = Lab(page, site_url, scene)
    page.workers[0].evaluate("setTimeout(() => { throw new Error('dead'); })")
    expect(page.locator("#load-error")).to_be_visible()

    lab.enter(RATE, 70)
    lab.field("momentum β slider").fill("0.25")
    lab.choose_problem("Beale’s plateau", wait=False)
    expect(offer(lab)).to_contain_text("Replaced your formula.")
    page.evaluate(ADDRESS_IS_WRITTEN)
    shown = tw.Scene.from_link(page.url)
    assert (shown.landscape.spec["kind"], shown.balls[0].optimizer.beta) == ("beale", 0.25)
    lab.press("Undo")
    expect(lab.field(FUNCTION)).to_have_value("x^2 + 3y^2")
    lab.enter(FUNCTION, "x^2 + 5y^2")

    reload(lab)
    scene = lab.scene()
    assert scene.landscape.spec["text"] == "x^2 + 5y^2"
    assert scene.balls[0].optimizer == tw.Momentum(70, 0.25)


def test_values_changes_and_code_are_kept(page, site_url):
    lab = Lab(page, site_url)
    a_value_that_was_set_stays_and_a_default_follows_the_landscape(lab)
    a_change_in_mid_run_is_named_survives_a_reload_and_comes_back(lab)
    code_comes_back_and_an_edited_default_takes_effect(lab)
