import re

import numpy as np
from playwright.sync_api import expect

import thalweg as tw
from data_box import workbook
from lab import Lab
from thalweg.basics.words import figure
from thalweg.optimizers.source import template_of
from thalweg.scenes import links


def a_network_is_shaped_checked_trained_and_put_on_a_table(lab):
    page = lab.page
    lab.choose_problem("Neural network")
    box = page.locator("#network")
    expect(box).to_contain_text("✓ Backpropagation matches finite differences")
    lab.finish()
    lab.says("fter 1,500 steps, 100\u00a0% of the points are right")
    assert lab.scene().start == tw.network().start
    assert "start" not in links.read(page.url)
    expect(lab.field("Stop").locator(":checked")).to_have_text("when the ball comes to rest")

    lab.type("hidden layers", "8, 80")
    expect(box.get_by_role("alert")).to_contain_text("32")
    lab.type("hidden layers", "3")
    lab.choose("activation", "ReLU")
    lab.choose("data set", "moons")
    assert lab.scene().landscape.spec == tw.network("moons", 3, "relu").spec
    lab.open("Code")
    expect(page.locator("#panel-code")).to_contain_text("def backward(")

    lab.choose("data set", "your table…")
    rows = [f"{i}\t{i * 7 % 10}\t{i * 3 % 8}\t{'yes' if i > 9 else 'no'}" for i in range(20)]
    box.get_by_label("Paste a table").fill("\n".join(["hours\tsleep\tseat\tpassed", *rows]))
    lab.open("Data")
    expect(page.locator("#panel-data")).to_contain_text("In passed, 0 = no, 1 = yes.")
    assert lab.scene().landscape.sizes == (3, 3, 1)
    lab.choose("from", "leave out hours")
    lab.choose("from", "add hours")
    expect(lab.field("from").locator(":checked")).to_have_text("hours, sleep, seat")
    lab.choose("from", "leave out seat")
    page.reload()
    lab.settle()
    lab.choose("from", "add seat")
    assert lab.scene().landscape.sizes[0] == 3
    lab.choose("from", "leave out seat")
    on = lab.scene().landscape.predictor
    assert [label.name for label in (*on.features, on.target)] == ["hours", "sleep", "passed"]
    lab.finish()
    lab.says("100\u00a0% of the points are right")

    prices = "price\tsize\n" + "\n".join(f"1,{i:03}\t{i * i}" for i in range(1, 9))
    file = {"name": "prices.tsv", "mimeType": "text/plain", "buffer": prices.encode()}
    box.locator("input[type=file]").set_input_files(file)
    box.get_by_role("alert").get_by_role("button").first.click()
    expect(lab.field("predict")).to_have_value("size")
    expect(box.get_by_label("Paste a table")).to_have_value("")
    book = workbook(Notes=[["nothing"]], Wire=[["amps", "volts"], *([i, i * i] for i in range(9))])
    box.locator("input[type=file]").set_input_files(file | {"name": "a.xlsx", "buffer": book})
    expect(lab.field("predict")).to_have_value("volts")
    lab.choose("Sheet", "Notes")
    expect(box.locator(".refuses")).to_be_visible()
    lab.choose("Sheet", "Wire")
    expect(box.locator(".refuses")).to_have_count(0)

    lab.choose_problem("Line fit")
    lab.open_data()
    page.locator("#data").get_by_label("Paste columns").fill("a\tb\n1\t2\n2\t5\n3\t4")
    lab.type("held-out share", 0.25)
    lab.open("Result")
    lab.press("Train a network on it")
    expect(lab.field("predict")).to_have_value("b")
    assert lab.scene().landscape.spec["held_out"] == 0.25


def three_classes_are_reached_from_a_fit_and_whole_numbers_are_asked_about(lab):
    page, kinds = lab.page, ["ash", "elm", "oak"]
    lab.choose_problem("Line fit")
    lab.open_data()
    rows = [f"{i}.5\t{i * 7 % 10}.5\t{i % 3 + 1}\t{kinds[i // 8]}" for i in range(24)]
    page.locator("#data").get_by_label("Paste columns").fill("\n".join(["a\tb\tc\tkind", *rows]))
    page.locator("#data").get_by_role("button", name="Classify kind with a network").click()
    expect(lab.field("predict")).to_have_value("kind")
    lab.type("hidden layers", "")
    assert lab.scene().landscape.sizes == (3, 3)
    lab.finish()
    lab.says("100\u00a0% of the points are right")
    expect(page.locator("#model canvas")).to_have_accessible_name(re.compile("discriminant"))

    lab.choose("predict", "c")
    lab.press("3 classes")
    assert lab.scene().landscape.sizes == (4, 3)
    lab.choose("take c for", "an amount")
    assert lab.scene().landscape.sizes == (4, 1)


def a_refused_ball_has_not_failed(lab):
    balls = [tw.GaussNewton(), tw.Ball.from_code(template_of(tw.GaussNewton))]
    lab.visit(tw.Scene(tw.line_fit(), balls, max_steps=5))
    lab.press("Run")
    lab.choose_problem("Narrow valley")
    expect(lab.page.locator(".ball .result")).to_have_text(["refused", "refused"])
    lab.says("not suited to this problem")


def each_ball_has_its_own_batch(lab):
    page, plain = lab.page, tw.GradientDescent(0.1)
    balls = [plain, tw.Ball(tw.SVRG(0.1), batch=1)]
    lab.visit(tw.Scene(tw.line_fit(scaling="standardized"), balls, max_steps=600))
    lab.unfold("More for this ball")  # So this ball stays selected, whichever wins.
    lab.enter("batch size", "2")
    lab.choose("drawn", "shuffled")
    lab.finish()
    page.get_by_label("Count", exact=True).select_option("rows")
    sgd, svrg = lab.scene().run()
    assert (sgd.noise.batch, sgd.noise.shuffle, sgd.diagnosis) == (2, True, "noise_floor")
    lab.says(f"SVRG wins in {svrg.evaluations.rows:,} rows")
    lab.press("Switch to SVRG")
    assert lab.scene().balls[0] == tw.Ball(tw.SVRG(0.1), number=1, batch=2, shuffle=True)
    lab.visit(tw.Scene(tw.line_fit(), [tw.Ball(tw.Adam(0.1), batch=2)], max_steps=600))
    lab.finish()
    lab.press("Use all 20 rows")
    assert lab.scene().balls[0].batch is None


def the_model_follows_the_timeline_and_the_selected_ball(lab):
    page = lab.page
    x = np.linspace(0, 1, 40)
    land = tw.fit("mass = a exp(b t)", {"t (s)": x, "mass (kg)": 2 + x}, held_out=0.25)
    scene = tw.Scene(land, [tw.GradientDescent(0.05), tw.Adam(0.02)], batch=6, max_steps=60)
    runs = scene.run()
    lab.visit(scene)
    picture = page.locator("#model canvas")

    def shows(run, step):
        p = run.path[step]
        lead = "Loss" if step else "Ball: loss"
        losses = f"{lead} {figure(land.f(p))}. Held out {figure(land.held_out.f(p))}"
        expect(picture).to_have_accessible_name(f"The model: mass (kg) against t (s). {losses}")

    lab.unfold("More for this ball")  # So this ball stays selected, whichever wins.
    shows(runs[0], 0)
    at_the_start = picture.evaluate("(canvas) => canvas.toDataURL()")
    lab.press("Go")
    expect(lab.counter).to_have_text(re.compile("step [1-9]"))
    lab.finish()
    shows(runs[0], 60)
    assert picture.evaluate("(canvas) => canvas.toDataURL()") != at_the_start
    expect(page.locator("#epochs")).to_have_text("epoch 12")
    expect(page.get_by_text("Dashed: the held-out loss of ball 1.")).to_be_visible()
    lab.scrub(0)
    assert picture.evaluate("(canvas) => canvas.toDataURL()") == at_the_start

    lab.scrub(7)
    lab.press("Select ball 2, Adam")
    shows(runs[1], 7)
    saved = lab.export("Picture as SVG").read_text(encoding="utf-8")
    assert "mass (kg)" in saved
    assert "Hollow" in saved


def test_a_network_and_the_picture_of_a_model(page, site_url):
    lab = Lab(page, site_url)
    a_network_is_shaped_checked_trained_and_put_on_a_table(lab)
    three_classes_are_reached_from_a_fit_and_whole_numbers_are_asked_about(lab)
    the_model_follows_the_timeline_and_the_selected_ball(lab)
    each_ball_has_its_own_batch(lab)
    a_refused_ball_has_not_failed(lab)
