import re

import pytest
from playwright.sync_api import expect

import thalweg as tw
from lab import Lab


def prediction_beside_measurement_and_best_by_theory(lab):
    page = lab.page
    lab.finish()
    lab.open("Theory")
    panel = page.locator("#panel-theory")
    expect(panel.get_by_role("row", name="rate per step").locator("td")).to_have_text(["0.981"] * 2)
    expect(panel.get_by_role("row", name="steps").locator("td")).to_have_text(["385"] * 2)
    expect(page.locator("#advice")).to_contain_text(
        tw.descend(tw.valley(), tw.Momentum(0.019, 0)).explanation
    )

    panel.get_by_role("button", name="Best by theory").click()
    lab.says("at the minimum after 52 steps")
    assert vars(lab.scene().balls[0].optimizer) == pytest.approx({"lr": 4 / 121, "beta": 81 / 121})

    page.mouse.click(*lab.spot(0.5, 0.3))
    lab.says("left the map after 2 steps")
    page.locator("#remedy").click()
    lab.says("at the minimum")
    assert not lab.scene().criteria.fence

    page.get_by_label("Method").select_option("Nesterov")
    limit = tw.predict(tw.valley(), tw.Nesterov(0.01, 81 / 121)).lr_limit  # The chosen β stays.
    expect(page.locator(".tick:visible")).to_have_attribute("title", f"{limit:.5g}")
    page.get_by_label("Method").select_option("Adam")
    expect(panel).to_contain_text(tw.predict(tw.valley(), tw.Adam(0.1)).reason)
    expect(page.locator(".tick:visible")).to_have_count(0)
    expect(panel.get_by_role("button", name="Best by theory")).to_be_hidden()


def local_theory_is_marked_beside_the_best_measured_setting(lab):
    page = lab.page
    lab.visit(tw.Scene(tw.beale(), [tw.Momentum(0.001, 0.5)]))
    lab.finish()
    lab.open("Theory")
    panel = page.locator("#panel-theory")
    panel.get_by_role("button", name="Best by local theory").click()
    lab.says("left the map")
    panel.get_by_role("button", name="Best measured").click()
    lab.says("at the minimum")
    ball = lab.scene().balls[0].optimizer
    assert tw.descend(tw.beale(), ball, stop="never").distance[-1] < 1e-3


def the_tuning_map_reads_and_sets_the_sliders(lab):
    page = lab.page
    lab.visit()
    lab.finish()
    lab.open("Tuning")
    canvas, readout = page.locator(".tuning-map"), page.locator(".readout")
    expect(page.locator(".swatches")).to_contain_text(re.compile("best cell.*best by theory"))
    expect(page.locator(".tuning-headline")).to_contain_text("Best cell within 1,000 steps")
    canvas.hover(position={"x": 235, "y": 165})
    expect(page.locator(".tuning-headline")).to_contain_text("left the map")
    canvas.click(position={"x": 160, "y": 50})
    ball = lab.scene().balls[0].optimizer
    run = tw.descend(tw.valley(), ball)
    assert ball.beta > 0.5
    expect(readout).to_contain_text(f"arrives at step {run.steps}, settles from {run.settled}")
    lab.says(run.sentence)
    canvas.press("ArrowLeft")
    moved = lab.scene().balls[0].optimizer
    assert (moved.lr < ball.lr, moved.beta) == (True, ball.beta)

    page.get_by_label("Method").select_option("RMSprop")
    lab.unfold("Axes and steps")
    lab.choose("up", "nothing: a curve")
    lab.choose("show", "final loss")
    expect(readout).to_have_text(re.compile(r"Nearest cell: step size η [\d.]+: .*final loss"))

    page.get_by_label("Method").select_option("Steepest descent")
    expect(readout).to_have_text("This method has nothing to tune.")
    expect(page.locator("#panel-tuning :is(canvas, select, button):visible")).to_have_text(
        ["Map of settings", "Contest", "Enlarge"]
    )


def basins_and_a_fair_contest(lab):
    page = lab.page
    lab.visit(tw.Scene(tw.himmelblau(), [tw.GradientDescent(0.01), tw.Adam(0.01)]))
    lab.press("Basins")
    expect(page.locator("#legend")).to_contain_text("Each minimum has its color")
    colors = page.locator("#ground").evaluate(
        """(canvas) => [[0.8, 0.25], [0.25, 0.2], [0.2, 0.8], [0.8, 0.7]].map(([x, y]) => {
            const [r, g, b] = canvas.getContext("2d")
                .getImageData(x * canvas.width, y * canvas.height, 1, 1).data;
            return [r > g, g > b, b > r].join();
        })"""
    )
    assert len(set(colors)) == 4
    lab.press("Map")

    lab.open("Contest")
    lab.unfold("More for this ball")
    lab.stall_python()
    lab.press("Tune all by search")
    # This takes one ball's search over. The other ball still gets its winner.
    lab.press("Tune by search")
    lab.resume_python()
    rows = page.locator(".results li")
    expect(rows).to_have_count(2)
    untuned = tw.Scene(tw.himmelblau(), [tw.GradientDescent(0.01), tw.Adam(0.01)]).run()
    for before, after in zip(untuned, lab.scene().run(), strict=True):
        assert after.settled < before.settled / 2
        expect(rows.filter(has_text=after.name)).to_contain_text(f"{after.settled} steps")
    page.mouse.click(*lab.spot(0.4, 0.4))
    expect(rows).to_have_count(0)


def a_contest_of_six_is_in_view_and_agrees_with_the_cards(lab):
    page = lab.page
    balls = [method(0.01) for method in (tw.GradientDescent, tw.AdaGrad, tw.RMSprop, tw.Adam)]
    balls += [tw.Momentum(0.01, 0.5), tw.Nesterov(0.01, 0.5)]
    scene = tw.Scene(tw.valley(), balls, max_steps=150)
    lab.visit(scene, "panels=contest")
    lab.press("Tune all by search")
    lab.settle()
    expect(page.locator("#panel-contest .lead")).to_contain_text("trials of 150 steps")
    rows = page.locator(".results li")
    expect(rows.nth(5)).to_be_in_viewport(ratio=1)
    lab.finish()
    places = page.locator(".ball .place").all_text_contents()
    numbers = [int(text) for text in rows.locator(".dot").all_text_contents()]
    expect(rows.locator(".rank")).to_have_text([places[number - 1] for number in numbers])
    expect(rows.locator(".rank")).to_have_text(sorted(places))


def ready_scenes_and_the_cloud(lab):
    page = lab.page
    lab.visit()
    lab.choose_problem("The “best” heavy ball cycles for ever")
    lab.finish()
    expect(page.locator("#advice")).to_contain_text("cycle")

    lab.choose_problem("The edge of stability")
    lab.finish()
    expect(page.locator(".chart")).to_have_accessible_name(re.compile(r"curvature.* to 9\.93 by"))

    lab.choose_problem("A noisy cloud, and a schedule to shrink it")
    lab.unfold("More for this ball")
    lab.scrub(300)
    wide = lab.ink("#markers")
    lab.finish()
    assert lab.ink("#markers") < wide / 2
    lab.press("+ Add a ball")
    expect(page.locator(".ball").first).to_contain_text("η\u00a0from\u00a0")
    lab.press("Remove ball 2")
    lab.choose("Schedule for η", "constant")
    inside = int(re.search(r"Now inside: (\d+)", page.locator("#legend").text_content())[1])
    assert 90 <= inside <= 99

    lab.choose_problem("Line fit")
    page.get_by_label("batch size").fill("4")
    page.keyboard.press("Enter")
    lab.finish()
    lab.says(lab.scene().run()[0].sentence)
    expect(page.locator("#legend")).to_contain_text("no ellipse")


def test_theory_tuning_and_ready_scenes(page, site_url):
    lab = Lab(page, site_url)
    prediction_beside_measurement_and_best_by_theory(lab)
    local_theory_is_marked_beside_the_best_measured_setting(lab)
    the_tuning_map_reads_and_sets_the_sliders(lab)
    basins_and_a_fair_contest(lab)
    a_contest_of_six_is_in_view_and_agrees_with_the_cards(lab)
    ready_scenes_and_the_cloud(lab)
