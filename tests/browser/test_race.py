import numpy as np
import pytest
from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.optimizers.source import source_of
from thalweg.problems import KINDS


def a_first_visit_is_the_one_ball_game_and_one_click_races_all_six(lab):
    page = lab.page
    expect(page.locator(".ball")).to_have_count(1)
    expect(page.locator("input[type=range]:visible")).to_have_count(3)
    expect(page.locator("details[open]")).to_have_count(0)

    lab.press("Race six methods")
    lab.finish()
    names = ["Gradient descent", "Momentum", "Nesterov", "RMSprop", "Adam", "Newton"]
    expect(page.locator(".ball .name")).to_have_text(names)
    expect(page.locator(".ball .result").nth(1)).to_have_text("57 steps")
    expect(page.locator(".ball .cost").nth(5)).to_have_text("1 gradient · 1 Hessian")
    places = page.locator(".ball .place")
    expect(places).to_have_text(["5th", "2nd", "3rd", "6th", "4th", "1st"])
    lab.press("Select ball 1, Gradient descent")
    lab.says("Newton wins in 1 step. Gradient descent is 5th")
    expect(page.locator("#race-note")).to_have_text("Newton also computes Hessians.")
    lab.press("Show this ball alone")
    expect(lab.status).to_have_text("Gradient descent: at the minimum after 385 steps")
    lab.press("Show this ball alone")
    lab.scrub(60)
    expect(places).to_have_text(["", "2nd", "", "", "", "1st"])

    # Only the first step is looked at.
    lab.open_conditions()
    lab.type("most steps", 50)
    lab.press("Done")
    # The boxes of those two have tests of their own.
    for kind in (k for k in KINDS if k not in ("fit", "network")):
        lab.choose_problem(KINDS[kind].title)
        lab.scrub(1)
        assert lab.ink(":is(#trails, .hops, .modes > canvas):visible >> nth=0") > 0
        expect(page.locator(".ball .result", has_text="left")).to_have_count(0)

    lab.press("+ Add a ball", times=2)
    expect(lab.button("+ Add a ball")).to_be_disabled()
    lab.press("Remove ball 8")
    assert [ball.number for ball in lab.scene().balls] == [1, 2, 3, 4, 5, 6, 7]


def a_noisy_race_is_told_in_full_and_its_end_moves_nothing(lab):
    page = lab.page
    page.set_viewport_size({"width": 1280, "height": 720})
    lab.visit(tw.Scene(tw.valley(), [tw.Newton()], noise=1, max_steps=500))
    lab.press("Race six methods")
    lab.scrub(0)
    lab.press("Select ball 2, Momentum")
    boxes = "(all) => all.map((card) => card.getBoundingClientRect().toJSON())"
    before = page.locator(".ball").evaluate_all(boxes)
    lab.finish()
    winner = min(lab.scene().run(), key=lambda run: run.loss[-50:].mean())
    expect(page.locator(".ball:has(.first) .name")).to_have_text(winner.name)
    lab.says(f"{winner.name} wins")
    expect(page.locator("#race-note")).to_contain_text("mean loss over the last tenth")
    assert page.locator(".ball").evaluate_all(boxes) == before

    overflow = "(box) => box.scrollHeight - box.clientHeight"
    assert page.locator("#controls").evaluate(overflow) == 0
    for width in 1280, 390:
        page.set_viewport_size({"width": width, "height": 720})
        assert page.locator("#verdict").evaluate(overflow) == 0


def test_playback_shows_the_first_hops_and_the_end_at_the_chosen_speed(page, site_url):
    page.clock.install()
    lab = Lab(page, site_url, tw.Scene(tw.valley(), [tw.GradientDescent(0.02)]))
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    lab.press("Go")
    page.clock.run_for(1000)
    assert 3 <= int(lab.timeline.input_value()) <= 8
    lab.field("Playback speed").select_option(label="4×")
    page.clock.run_for(1500)
    assert 1000 < int(lab.timeline.input_value()) < 20_000
    page.clock.run_for(750)
    expect(lab.counter).to_have_text("step 20,000")


def own_starts_folded_settings_and_stopping(lab):
    page = lab.page
    lab.visit(tw.Scene(tw.rosenbrock(), [tw.Newton(), tw.Adam(0.1)]))
    lab.press("Select ball 2, Adam")
    lab.unfold("More for this ball")
    lab.type("decay β₂", 0.99)
    lab.press("Raise step size η")
    page.get_by_label("Give this ball its own start").check()
    page.mouse.click(*lab.spot(0.5, 0.3))
    lab.open_conditions()
    lab.choose("Stop", "after exactly N steps")
    lab.type("N", 20)
    expect(page.get_by_label("Stop a ball that leaves")).not_to_be_checked()
    lab.finish()
    lab.says("Adam: stopped after 20 steps")
    scene = lab.scene()
    assert scene.start == (-1.2, 1)
    assert scene.balls[1].start == pytest.approx((0, 1), abs=0.02)
    assert scene.balls[1].optimizer == tw.Adam(0.11, beta2=0.99)
    assert not scene.criteria.fence

    lab.press("Select ball 1, Newton")
    lab.choose("Stop", "when ‖g‖ is below a tolerance")
    lab.type("tolerance", "10^-8")
    lab.says("‖g‖ below 10⁻⁸ after 6 steps")
    assert lab.scene().criteria.max_steps == 20_000, "N must not stay on as the cap"
    expect(lab.field("shrink by ρ")).to_be_hidden()
    lab.choose("Line search", "backtracking")
    expect(lab.field("shrink by ρ")).to_be_visible()


def newton_marks_its_shift_and_without_it_rests_on_the_saddle(lab):
    page = lab.page
    lab.visit(tw.Scene(tw.double_well(), [tw.Newton()]))
    lab.finish()
    lab.says("at a minimum after 5 steps")
    expect(page.locator("#advice")).to_contain_text("diamond")
    page.get_by_label("Shift the Hessian").uncheck()
    lab.says("resting on a saddle")


def shape_and_noise(lab):
    page = lab.page
    lab.visit()
    lab.finish()
    lab.open_conditions()
    lab.type("narrowness κ", 10)
    lab.type("angle θ", 90)
    expect(page.locator("#facts")).to_contain_text("Curvatures 1 and 10,")
    lab.says(tw.descend(tw.valley(10, 90), tw.GradientDescent(0.18)).sentence)

    lab.type("noise σ", 0.5)
    lab.says(lab.scene().run()[0].sentence)
    first = lab.status.text_content()
    lab.press("Re-roll")
    assert lab.scene().noise.seed != 0
    lab.type("seed", 0)
    expect(lab.status).to_have_text(first)

    lab.type("noise σ", 0)
    lab.choose_problem("Line fit")
    lab.choose("x values", "standardized")
    lab.finish()
    lab.says("at the minimum after 1 step")


def zoom_and_pan_change_the_picture_and_never_the_run(lab):
    page = lab.page
    lab.finish()
    whole = page.locator("#ground").evaluate("(canvas) => canvas.toDataURL()")
    lab.press("Zoom in", times=3)
    page.mouse.move(*lab.spot(0.9, 0.5))
    page.mouse.down()
    page.mouse.move(*lab.spot(0.1, 0.5), steps=3)
    page.mouse.up()
    lab.settle()
    assert page.locator("#ground").evaluate("(canvas) => canvas.toDataURL()") != whole
    assert lab.ink("#trails") == 0
    assert lab.ink("#markers") > 0, "a ball outside the picture is marked at its edge"
    lab.says("385")
    lab.press("Whole map")
    lab.settle()
    assert page.locator("#ground").evaluate("(canvas) => canvas.toDataURL()") == whole


def the_inspector_and_the_code_follow_the_timeline(lab):
    page = lab.page
    lab.visit()
    bare = lab.ink("#markers")
    lab.open("Step")
    expect(page.locator("#panel-inspector")).to_contain_text("(−1.53564, −0.540192)")
    assert lab.ink("#markers") > bare + 200
    lab.press("Step")
    expect(page.locator("#panel-inspector")).to_contain_text("at step 1")

    page.get_by_label("Method").select_option("Adam")
    lab.unfold("More for this ball")
    lab.press("Show code")
    expect(page.locator("#panel-code .rule math")).to_have_count(3)
    expect(page.get_by_role("group", name="Source")).to_have_text(source_of(tw.Adam))


def the_table_holds_twenty_thousand_rows_and_copies_them(lab):
    page = lab.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    scene = tw.Scene(tw.valley(), [tw.GradientDescent(0.02)])
    lab.visit(scene)
    lab.open("Table")
    rows = page.locator(".iterates tbody tr")
    expect(rows.first).to_contain_text("-1.535640646")
    lab.finish()
    expect(rows.last.locator("td").first).to_have_text("20000")
    assert rows.count() < 30

    lab.press("Copy the table")
    expect(lab.button("Copied")).to_be_visible()
    lines = page.evaluate("navigator.clipboard.readText()").splitlines()
    copied, run = np.loadtxt(lines[2:]), scene.run()[0]
    slope = np.hypot(*run.gradient.T)
    best, evaluations = np.minimum.accumulate(run.loss), np.arange(run.steps + 1)
    columns = [run.path, run.loss, run.gradient, slope, run.step_length, best, evaluations]
    expected = np.column_stack(columns)[1:]
    np.testing.assert_allclose(copied[:, 1:], expected, rtol=1e-9)


def a_table_of_iterates_joins_the_race_and_is_explained(lab):
    lab.visit()
    path = tw.descend(tw.valley(), tw.GradientDescent(0.0205), max_steps=40, fence=False).path
    lab.choose("Method", "Add a recorded path…")
    lab.field("Iterates (x, y), one a row").fill("\n".join(f"{x},{y}" for x, y in path))
    lab.press("Add as a ball")
    lab.finish()
    expect(lab.page.get_by_text("multiplies the error by −1.05")).to_be_visible()
    expect(lab.page.locator(".ball.selected input")).to_have_count(0)
    lab.visit(lab.scene(), "count=evaluations")
    lab.finish()
    expect(lab.page.locator("#race-note")).to_contain_text("shows no evaluations")
    lab.press("Race six methods")
    assert np.array_equal(lab.scene().balls[1].path, path)
    lab.choose_problem("Double well")
    assert [ball.path for ball in lab.scene().balls] == [None] * 6


def test_a_race_and_its_places(page, site_url):
    lab = Lab(page, site_url)
    a_first_visit_is_the_one_ball_game_and_one_click_races_all_six(lab)
    a_noisy_race_is_told_in_full_and_its_end_moves_nothing(lab)
    a_table_of_iterates_joins_the_race_and_is_explained(lab)


def test_the_settings_and_views_of_a_run(page, site_url):
    lab = Lab(page, site_url)
    zoom_and_pan_change_the_picture_and_never_the_run(lab)
    own_starts_folded_settings_and_stopping(lab)
    newton_marks_its_shift_and_without_it_rests_on_the_saddle(lab)
    shape_and_noise(lab)
    the_inspector_and_the_code_follow_the_timeline(lab)
    the_table_holds_twenty_thousand_rows_and_copies_them(lab)
