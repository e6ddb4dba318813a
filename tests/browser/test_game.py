import pytest
from playwright.sync_api import expect

import thalweg as tw
from lab import PHONE, Lab
from thalweg.page.requests.opening import page_checks


def test_the_three_reference_runs_and_the_checks(page, site_url):
    lab = Lab(page, site_url)
    assert page.evaluate("performance.getEntriesByName('thalweg:ready').length") == 1
    expect(page.locator("#facts")).to_contain_text("Curvatures 1 and 100, ratio κ = 100")
    lab.press("Go")
    lab.says("Gradient descent: at the minimum after 385 steps")
    assert lab.ink("#trails") > 1000

    lab.press("Reset")
    lab.press("Raise step size η", times=2)
    expect(lab.field("step size η")).to_have_value("0.021")
    lab.press("Go")
    lab.says("left the map after 23 steps")
    expect(page.locator("#advice")).to_contain_text("multiplies the error by −1.1")
    expect(lab.button("Set η to 0.018")).to_be_in_viewport(ratio=1)

    lab.choose_problem("Line fit")
    lab.press("Use 0.58")
    expect(lab.field("step size η")).to_have_value("0.58")
    expect(page.locator("#fit-line")).to_have_text("y = −1.62 + 3.1x")
    lab.press("Go")
    lab.says("at the minimum after 475 steps")
    expect(page.locator("#fit-line")).to_have_text("y = 0.378 + 2.11x")

    checks = page_checks({})
    expect(page.locator("#checks-badge")).to_have_text(
        f"{len(checks)} of {len(checks)} checks passed"
    )
    lab.press(f"{len(checks)} of {len(checks)} checks passed")
    expect(page.locator(".checks .passed:visible")).to_have_count(4)
    lab.unfold("more checks")
    expect(page.locator(".checks .passed:visible")).to_have_count(len(checks))


def meeting_one_goal_offers_the_next(lab):
    page, goal = lab.page, lab.page.locator(".game-goal")
    lab.visit()
    expect(goal).to_contain_text("within 100 steps")
    go, slider = lab.button("Go").bounding_box(), lab.field("momentum β slider").bounding_box()
    assert 0 < go["y"] - slider["y"] < 100
    lab.finish()
    expect(goal).to_contain_text("Your best: 385.")

    page.mouse.click(*lab.spot(0.52, 0.5))
    lab.settle()
    expect(goal).to_contain_text("does not count")
    lab.press("Back to the opening start")
    assert lab.scene().start == tw.valley().start
    expect(goal).to_contain_text("Your best: 385.")

    lab.type("momentum β", 0.8)
    lab.finish()
    expect(goal).to_contain_text("Goal met! Next: Arrive within 50 steps")
    lab.type("step size η", 0.03)
    lab.type("momentum β", 0.69)
    expect(goal.get_by_role("link")).to_have_attribute("href", "#lesson=ladder&part=3")


def a_race_selects_its_winner_and_a_click_leaves_the_shortcuts(lab):
    page, selected = lab.page, lab.page.locator(".ball.selected")
    lab.visit()
    lab.press("Race six methods")
    expect(page.locator("#offer")).to_be_hidden()
    lab.finish()
    expect(selected.locator(".place")).to_have_text("1st")
    expect(selected).to_contain_text("Newton")

    page.get_by_role("button", name="Select ball 2").click()
    race = lab.scene()
    page.keyboard.press("r")
    expect(lab.counter).to_have_text("step 0")
    lab.finish()
    assert lab.scene() == race
    expect(selected.locator(".dot")).to_have_text("2")
    lab.press("Undo")
    expect(page.locator(".ball")).to_have_count(1)


def a_long_drag_stays_within_safaris_limit_on_addresses(lab):
    lab.visit()
    times = lab.field("momentum β slider").evaluate(
        """async (slider) => {
            const [times, replace] = [[], history.replaceState.bind(history)];
            history.replaceState = (...args) => (times.push(performance.now()), replace(...args));
            for (let move = 0; times.length < 4; move++) {
                slider.value = (move % 90) / 100;
                slider.dispatchEvent(new Event("input"));
                await new Promise(requestAnimationFrame);
            }
            delete history.replaceState;
            return times;
        }"""
    )
    assert times[3] - times[0] > 3 * 30_000 / 100


def a_change_in_mid_run_applies_from_there_and_survives_a_reload(lab):
    page = lab.page
    lab.visit()
    lab.press("Step", times=5)
    lab.type("momentum β", "0,8")
    lab.press("Go")
    expected = tw.descend(tw.valley(), tw.Momentum(0.019, 0), changes=[(5, {"beta": 0.8})])
    lab.says(f"Momentum: {expected.sentence}")
    assert lab.scene().balls[0].changes == ((5, {"beta": 0.8}),)

    page.reload()
    lab.finish()
    lab.says(expected.sentence)
    lab.scrub(2)
    expect(lab.field("momentum β")).to_have_value("0")
    lab.scrub(9)
    lab.press("Reset")
    lab.finish()
    lab.says("at the minimum after 57 steps")


def pausing_changes_nothing_and_go_replays(lab):
    page = lab.page
    page.emulate_media(reduced_motion="no-preference")
    lab.visit(tw.Scene(tw.valley(), [tw.Momentum(0.019, 0.8)]))
    lab.press("Go")
    expect(lab.counter).not_to_have_text("step 0")
    lab.press("Pause")
    paused_at = lab.counter.text_content()
    page.wait_for_timeout(300)
    expect(lab.counter).to_have_text(paused_at)
    lab.press("Go")
    lab.says("at the minimum after 57 steps")
    lab.press("Go")
    lab.says("rolling")
    page.emulate_media(reduced_motion="reduce")


def after_an_ending_sliders_and_the_start_redraw_the_whole_path(lab):
    page = lab.page
    lab.visit()
    lab.finish()
    tick = page.locator(".tick:visible")
    expect(tick).to_have_attribute("title", "0.02")
    lab.field("momentum β slider").fill("0.8")
    lab.says("at the minimum after 57 steps")
    expect(tick).to_have_attribute("title", "0.036")

    page.mouse.move(*lab.spot(0.3, 0.6))
    page.mouse.down()
    page.mouse.move(*lab.spot(0.8, 0.3), steps=4)
    page.mouse.up()
    expect(page.locator("#hint")).to_be_hidden()
    scene = lab.scene()
    assert scene.start == pytest.approx((1.5, 1), abs=0.02)
    lab.says(scene.run()[0].sentence)


def typed_values(lab):
    page = lab.page
    lab.visit()
    problem = page.locator(".problem:visible")
    for text, advice in ("1", "below 1"), ("fast", "Type a number"), ("1,000", "two things"):
        lab.type("momentum β", text)
        expect(problem).to_contain_text(advice)
    lab.type("momentum β", "81/121")
    expect(problem).to_have_count(0)
    lab.type("step size η", "4/121")
    lab.finish()
    lab.says("at the minimum after 52 steps")

    lab.open_conditions()
    lab.type("start x", "0")
    lab.type("start y", "−1e0")
    lab.says("left the map after 2 steps")
    assert lab.scene().balls[0].optimizer == tw.Momentum(4 / 121, 81 / 121)


def keys_work_the_game(lab):
    page = lab.page
    lab.visit()
    for key in "ArrowUp", "ArrowUp", "ArrowDown", "ArrowRight", "s", "S", "Control+s":
        page.keyboard.press(key)
    expect(lab.counter).to_have_text("step 2")
    assert lab.scene().balls[0].optimizer == tw.Momentum(0.02, 0.05)
    page.keyboard.press("r")
    expect(lab.counter).to_have_text("step 0")
    page.keyboard.press("l")
    lab.shows_problem("Rosenbrock’s banana")
    page.keyboard.press("Space")
    lab.says("rolling")
    page.keyboard.press("r")

    lab.field("step size η").press("l")
    lab.field("momentum β slider").press("ArrowUp")
    assert lab.scene() == tw.Scene(tw.rosenbrock(), [tw.Momentum(0.02, 0.06)])


def keys_scroll_the_text_below(lab):
    page = lab.page
    page.set_viewport_size({"width": 1280, "height": 500})
    page.get_by_role("link", name="The science").click()
    before = page.evaluate("scrollY")
    page.keyboard.press("ArrowDown")
    page.wait_for_function("(before) => scrollY > before", arg=before)
    expect(lab.field("step size η")).to_have_value("0.019")
    assert page.url == lab.url
    page.set_viewport_size({"width": 1280, "height": 720})


def test_a_damaged_link_gets_a_message_and_the_opening_scene(page, site_url):
    link = tw.Scene(tw.beale(), [tw.Newton()]).link(site_url)
    lab = Lab(page, link[:-9])
    expect(page.locator("#notice")).to_contain_text("damaged")
    lab.finish()
    lab.says("385")
    page.goto(link)
    lab.finish()
    lab.says("Newton: at the minimum after 9 steps")


def test_on_a_phone_a_tap_places_the_ball_and_a_scroll_does_not(new_context, site_url):
    page = new_context(**PHONE).new_page()
    lab = Lab(page, site_url)
    for part in page.locator("#map"), lab.button("Go"), lab.field("momentum β slider"):
        expect(part).to_be_in_viewport(ratio=1)

    x, y = lab.spot(0.7, 0.8)
    finger = page.context.new_cdp_session(page)
    for phase, rise in ("Start", 0), ("Move", 5), ("Move", 30), ("Move", 60), ("End", None):
        points = [] if rise is None else [{"x": x, "y": y - rise}]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": points})
        page.wait_for_timeout(150)
    assert page.evaluate("scrollY") > 0
    expect(page.locator("#hint")).to_be_visible()

    page.touchscreen.tap(*lab.spot(0.7, 0.4))
    assert lab.scene().start == pytest.approx((1, 0.5), abs=0.03)


def test_the_controls_of_the_game(page, site_url):
    lab = Lab(page, site_url)
    keys_scroll_the_text_below(lab)
    meeting_one_goal_offers_the_next(lab)
    a_race_selects_its_winner_and_a_click_leaves_the_shortcuts(lab)
    a_long_drag_stays_within_safaris_limit_on_addresses(lab)
    after_an_ending_sliders_and_the_start_redraw_the_whole_path(lab)
    typed_values(lab)
    keys_work_the_game(lab)
    pausing_changes_nothing_and_go_replays(lab)
    a_change_in_mid_run_applies_from_there_and_survives_a_reload(lab)
