"""A visitor who is quicker than Python gets what a patient one would."""

from playwright.sync_api import expect

import thalweg as tw
from lab import Lab

FUNCTION = "Function"


def test_go_and_typed_values(page, site_url):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    held = []
    page.context.route("**/*wasm*", lambda route: held.append(route))  # noqa: PLW0108
    balls = [tw.Momentum(0.021, 0), tw.Ball(tw.Adam(0.1), start=(1, 1))]
    opening = tw.Scene(tw.valley(), balls, max_steps=300)
    lab = Lab(page, site_url, opening, wait=False)
    lab.press("Go")
    while not held:
        lab.next_frame()
    held[0].continue_()
    lab.unfold("More for this ball")  # So this ball stays selected, whichever wins.
    lab.says("left the map after 23 steps")
    lab.open_conditions()
    lab.finish()

    lab.stall_python()
    lab.enter("most steps", 5)
    lab.enter("momentum β", 0.5)
    lab.field("Method").first.select_option("Steepest descent")
    lab.enter("most steps", 3)
    lab.resume_python()
    scene = lab.scene()
    assert (scene.balls[0].optimizer, scene.criteria.max_steps) == (tw.SteepestDescent(), 3)

    lab.press("Select ball 2, Adam")
    lab.choose("Schedule for η", "cosine")
    lab.stall_python()
    lab.enter("step size η", 0.5)
    lab.press("Lower step size η")
    lab.enter("over steps", 50)
    lab.field("Schedule for η").select_option("step decay")
    lab.enter("start x", 2)
    lab.press("Select ball 1, Steepest descent")
    lab.resume_python()
    scene = lab.scene()
    ball = scene.balls[1]
    assert ball.optimizer.lr == 0.45
    assert (ball.schedule, ball.start) == (tw.Schedule("step", 50), (2, 1))
    assert scene.start == opening.start

    lab.stall_python()
    lab.enter("most steps", 7)
    page.keyboard.press("Control+z")
    expect(lab.field("most steps")).to_have_value("3")
    lab.resume_python()
    assert lab.scene().to_data() == scene.to_data()

    lab.stall_python()
    lab.enter("start x", 0.5)
    lab.enter("most steps", 7)
    lab.choose_problem("Double well", wait=False)
    lab.press("Share")
    lab.resume_python()
    expect(page.get_by_text("The link is copied.")).to_be_visible()
    shared = tw.Scene.from_link(page.evaluate("navigator.clipboard.readText()"))
    assert (shared.start, shared.criteria.max_steps) == ((0.5, opening.start[1]), 7)

    linked = tw.Scene(tw.beale(), [tw.Newton()])
    lab.stall_python()
    page.goto(linked.link(site_url))
    expect(page.locator("#map")).to_have_attribute("inert", "")
    with page.expect_download() as saved:
        lab.press("Save the scene")
        lab.resume_python()
    assert tw.Scene.load(saved.value.path()) == linked


def quick_taps_and_further_typing(lab):
    lab.open_conditions()
    rate = lab.field("step size η")
    lab.stall_python()
    lab.press("Raise angle θ", times=3)
    lab.resume_python()
    assert lab.scene().landscape.spec["angle"] == 45

    lab.stall_python()
    rate.fill("0.01")
    rate.press("Enter")
    rate.press("5")
    lab.resume_python()
    assert lab.scene().balls[0].optimizer.lr == 0.01
    expect(rate).to_have_value("0.015")
    rate.press("Enter")
    assert lab.scene().balls[0].optimizer.lr == 0.015

    lab.type("narrowness κ", 0.5)
    expect(lab.field("narrowness κ")).to_have_value("0.5")
    expect(lab.field("narrowness κ")).to_have_attribute("aria-invalid", "true")


def formulas_and_data(lab):
    page = lab.page
    lab.visit(tw.Scene(tw.formula("x^2 + y^2"), [tw.Newton()]))
    lab.unfold("Window and checks")
    lab.stall_python()
    lab.enter(FUNCTION, "1 - x^2 - y^4")
    page.get_by_label("Maximize instead").check()
    lab.enter("center, across", 1)
    lab.enter("center, up", 2)
    lab.field(FUNCTION).fill("1 - x^2 - y^4 + ")
    lab.resume_python()
    land = lab.scene().landscape
    assert (land.spec["text"], land.spec["maximize"], land.center) == (
        "1 - x^2 - y^4",
        True,
        (1, 2),
    )
    expect(lab.field(FUNCTION)).to_have_value("1 - x^2 - y^4 + ")

    lab.choose_problem("Line fit")
    lab.open_data()
    lab.open_conditions()
    page.get_by_label("Paste columns").fill("a,b,c,d\n1,5,2,9\n2,3,4,7\n3,4,8,1")
    expect(page.locator(".fitted")).to_contain_text("3 rows fitted")
    lab.stall_python()
    lab.field("x column").select_option(label="c")
    lab.field("y column").select_option(label="b")
    lab.field("x values").select_option(label="centered")
    lab.resume_python()
    spec = lab.scene().landscape.spec
    assert (spec["data"], spec["scaling"]) == ([[2, 4, 8], [5, 3, 4]], "centered")

    lab.stall_python()
    lab.field("x column").select_option(label="a")
    lab.choose_problem("Double well", wait=False)
    lab.resume_python()
    assert lab.scene().landscape.spec["kind"] == "double_well"
    lab.choose_problem("Fit your data")
    expect(lab.field("x column").locator(":checked")).to_have_text("c")


def an_open_panel_does_not_starve_a_long_run_of_its_drafts(lab):
    page = lab.page
    # Traced steps would be over within a few turns, and the drafts would depend on the clock.
    untraced = "import thalweg.engine.stepper as stepper; stepper.MOST_VARIABLES = 0"
    page.workers[0].evaluate("(source) => pyodide.runPython(source)", untraced)
    scene = tw.Scene(tw.valley(), [tw.GradientDescent(0.019)], max_steps=80_000)
    lab.visit(scene, "panels=theory.inspector")
    lab.timeline.evaluate(
        """(timeline) => {
            window.lengths = new Set();
            const note = () => lengths.add(Number(timeline.max));
            new MutationObserver(note).observe(timeline, { attributeFilter: ["max"] });
        }"""
    )
    lab.type("step size η", 0.02)  # At the stability limit, the ball bounces for ever.
    lengths = page.evaluate("[...lengths]")
    # A starved run shows its first draft, and then nothing until it is whole.
    assert lengths[-1] == 80_000
    assert len([steps for steps in lengths if 2_000 < steps < 80_000]) >= 2


def test_edits_made_while_python_is_busy(page, site_url):
    lab = Lab(page, site_url)
    quick_taps_and_further_typing(lab)
    formulas_and_data(lab)
    an_open_panel_does_not_starve_a_long_run_of_its_drafts(lab)
