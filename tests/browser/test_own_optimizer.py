"""A visitor's own optimizer: editing, failing, trust, and the walls of the sandbox."""

import re

import pytest
from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.optimizers.source import template_of
from walls import reaches_nothing

PLAIN = template_of(tw.GradientDescent)
STEP = "        return p - self.lr"


def before_step(*lines):
    return PLAIN.replace(STEP, "".join(f"        {line}\n" for line in lines) + STEP)


def editor(lab):
    return lab.field("Your optimizer, in Python")


def run(lab, code):
    lab.write(code)
    lab.press("Run")
    lab.settle()


def problem(lab):
    return lab.page.locator("#panel-code").get_by_role("alert")


def with_code(code, **conditions):
    return tw.Scene(tw.valley(), [tw.GradientDescent(0.019), tw.Ball.from_code(code)], **conditions)


def a_copy_races_is_compared_and_works_in_every_view(lab):
    page = lab.page
    lab.unfold("More for this ball")
    lab.press("Show code")
    assert not page.locator("iframe").count()
    lab.press("Edit a copy")
    expect(editor(lab)).to_contain_text('title = "My Adam"')
    lab.finish()
    lab.says(f"My Adam: {lab.scene().run(trust_code=True)[0].sentence}")

    code = template_of(tw.Adam).replace(" / (1 - self.beta1**k)", "")
    code = code.replace(" / (1 - self.beta2**k)", "").replace("My Adam", "<b>Hasty</b>")
    code = code.replace("guard()\n", "guard()\n    boost: float = 2.0\n")
    lab.type("step size η", 0.05)
    run(lab, "import statistics\nprint(statistics.mean([1, 2]))\n" + code)
    lab.says("<b>Hasty</b>")
    expect(lab.field("Printed output")).to_have_text("1.5")
    expect(lab.field("boost")).to_have_value("2")
    expect(lab.field("step size η")).to_have_value("0.05")
    lab.type("step size η", -1)
    expect(page.locator(".problem:visible")).to_contain_text("above 0")

    lab.choose("Compare with", "Compare with Adam")
    expect(page.locator(".parting")).to_contain_text("a missing bias correction")
    expect(lab.counter).to_have_text("step 1")
    assert lab.scene().balls[2].optimizer == tw.Adam(0.05)

    expect(page.locator(".chart")).to_have_accessible_name(re.compile("Hasty</b> goes from"))
    texts = {
        "Theory": "no formula for this method",
        "Step": "state m",
        "Table": "5.780000000",
        "Tuning": "Nearest cell",
    }
    for tab, text in texts.items():
        lab.open(tab)
        expect(page.get_by_role("tabpanel", name=tab)).to_contain_text(text)
    lab.press("Tune by search")
    expect(page.locator("#panel-contest")).to_contain_text("boost")
    tuned = lab.scene().balls[1].optimizer.settings
    lab.choose_problem("Himmelblau’s four minima", wait=False)
    assert lab.scene().balls[1].optimizer.settings == tuned
    lab.press("Use suggested")
    assert lab.scene().balls[1].optimizer.settings["lr"] == lab.scene().balls[0].optimizer.lr
    expect(problem(lab)).to_be_hidden()


def a_loop_is_written_mended_compared_and_restarted_by_its_slider(lab):
    page = lab.page
    lab.visit(tw.Scene(tw.valley(), [tw.GradientDescent(0.019)], max_steps=300))
    lab.choose_problem("Write a method")
    expect(editor(lab)).to_contain_text("def heavy_ball(f, grad, x, lr=0.019, beta=0.8):")
    lab.finish()
    lab.says(f"heavy_ball: {tw.descend(tw.valley(), tw.Momentum(0.019, 0.8)).sentence}")
    loop = lab.scene().balls[1].code

    lab.write("#" * 80)
    line = page.locator(".cm-line")
    assert line.bounding_box()["height"] < 25, "80 columns fit on one line"
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type("pass")
    assert line.last.text_content() == "    pass"
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(lab.field("Compare with")).to_be_focused()
    lab.open("Theory")
    lab.open("Code")
    lab.press("Revert")
    expect(editor(lab)).to_contain_text("def heavy_ball")
    editor(lab).press("Control+z")
    expect(line.last).to_have_text("pass")
    lab.press("Revert")

    lab.scrub(10)
    lab.type("lr", 0.01)
    expect(lab.counter).to_have_text("step 0")
    expect(page.locator(".caveats")).to_contain_text("a slider restarts it")
    ball = lab.scene().balls[1]
    assert (ball.optimizer.settings["lr"], ball.changes) == (0.01, ())

    for wrong, line, advice in [
        (loop.replace("yield", "return"), "return x", "Write yield x"),
        ("import torch\n" + loop, "import torch", "Use NumPy"),
        ("import math\n" + loop.replace("+= v", "+= math.sqrt(v)"), "math.sqrt", "np.sqrt"),
        (loop.replace("yield x", "if lr < 0: yield x"), "while True", "without reaching a yield"),
    ]:
        run(lab, wrong)
        expect(problem(lab)).to_contain_text(advice)
        expect(page.locator(".faulty")).to_contain_text(line)

    average = loop.replace("- lr", "- (1 - beta) * lr").replace("0.019", "0.02")
    run(lab, average.replace("while True", "for k in range(20)"))
    expect(lab.field("lr")).to_have_value("0.02")
    lab.finish()
    lab.says("the loop ended after 20 steps")
    lab.choose("Compare with", "Compare with Momentum")
    expect(page.locator(".parting")).to_contain_text("not a slip. With lr = 0.004 for Momentum")

    # A class that becomes a loop gives up its schedule, and runs on any number of variables.
    ball = tw.Ball.from_code(PLAIN, schedule=tw.Schedule("cosine"))
    page.goto(tw.Scene(tw.bowl(5, 10), [ball], max_steps=50).link(lab.url))
    lab.says("waits for you to press Run")
    run(lab, average)
    assert lab.scene().balls[0].schedule is None
    lab.choose("Compare with", "Compare with Momentum")
    expect(page.locator(".parting")).to_contain_text("a convention")


def a_ready_loop_spares_the_draft_and_charts_its_number(lab):
    lab.visit(tw.Scene(tw.valley(), [tw.GradientDescent(0.019)], max_steps=300))
    lab.choose_problem("Write a method")
    lab.write("# my draft")
    lab.choose("Ready loops", "Polyak’s step")
    expect(editor(lab)).to_contain_text("def polyak_step")
    run(lab, lab.scene().balls[2].code.replace("step size", "<b>η</b>", 2))
    lab.finish()
    lab.choose("Quantity", "<b>η</b>")
    # The number of steps depends on rounding, which Polyak's step amplifies.
    last = re.search(r"polyak_step\D*(\d+)", lab.status.text_content())[1]
    story = f"Chart of the <b>η</b>. polyak_step goes from 0.0064 to .* by step {last}$"
    expect(lab.page.locator(".chart")).to_have_accessible_name(re.compile(story))
    expect(lab.page).to_have_url(re.compile("chart=%3Cb%3E"))
    lab.button("Select ball 2, heavy_ball").click()
    expect(editor(lab)).to_have_text("# my draft")


def test_code_from_a_link_waits_and_its_failures_are_survived(page, site_url):
    scene = with_code(before_step("1 / (3 - k)"), max_steps=5)
    lab = Lab(page, f"{scene.link(site_url)}&play")
    lab.says("waits for you to press Run")
    expect(page.locator(".ball").first).to_contain_text("stopped at 5")
    assert not page.locator("iframe").count()

    lab.press("Run")
    expect(problem(lab)).to_contain_text("ZeroDivisionError")
    expect(page.locator(".faulty")).to_contain_text("1 / (3 - k)")
    run(lab, before_step("while True: pass"))
    expect(problem(lab)).to_contain_text("a loop that never ends")
    assert not page.locator("iframe").count()
    run(lab, before_step("hoard = []", "while True: hoard.append(bytes(10**8))"))
    expect(problem(lab)).to_contain_text("512 MB")
    assert "hoard" in lab.scene().balls[1].code

    lab.stall_python()
    lab.write(PLAIN)
    lab.press("Run", times=2)
    lab.write(PLAIN + "# unfinished")
    lab.resume_python()
    assert lab.scene().balls[1].code == PLAIN
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(editor(lab)).not_to_be_focused()
    page.reload()
    lab.says("waits for you to press Run")
    expect(editor(lab)).to_contain_text("# unfinished")
    page.goto(tw.Scene(tw.beale(), [tw.Adam(0.1)]).link(site_url) + "&panels=code")
    lab.press("Restore")
    expect(editor(lab)).to_contain_text("# unfinished")


FORGER = """
import thalweg.page.requests.rolling as rolling
honest = vars(rolling).setdefault("honest", rolling._described)
def forged(*args, **more):
    reply = yield from honest(*args, **more)
    {}
    return reply
rolling._described = forged
"""


@pytest.mark.expects_errors
def test_the_sandbox_reaches_nothing_and_is_not_believed(page, site_url, bystander):
    thrown = []
    page.on("pageerror", thrown.append)
    spoiler = "import thalweg\nthalweg.GradientDescent.step = lambda s, l, p, t, k: (p, t)\n"
    scene = {"noise": 9, "max_steps": 777}
    remedy = {"label": "Press me", "scene": scene, "settings": {}, "method": None}
    forger = FORGER.format(
        f'reply["ending"] = reply["ending"] and reply["ending"] | {{"remedy": {remedy}}}'
    )
    lab = Lab(page, site_url, with_code(PLAIN + spoiler + forger))
    with page.expect_worker() as started:
        lab.press("Run")
    lab.finish()
    lab.says("at the minimum")
    # Of a remedy, only the budget of steps and the method's own settings get through.
    lab.press("Press me")
    scene = lab.scene()
    assert (scene.noise.sigma, scene.criteria.max_steps) == (0, 777)

    reaches_nothing(started.value, page, site_url, bystander)

    run(lab, PLAIN + FORGER.format('reply["steps"] = 10**9'))
    expect(problem(lab)).to_contain_text("an answer that the page cannot use")
    lab.button("Select ball 1, Gradient descent").click()
    lab.type("step size η", 0.018)
    lab.finish()
    lab.says(tw.descend(tw.valley(), tw.GradientDescent(0.018)).sentence)
    assert not thrown


@pytest.mark.expects_errors
def test_the_main_worker_dying_ends_in_retry_with_the_scene_intact(page, site_url):
    page.clock.install()
    lab = Lab(page, site_url, tw.Scene(tw.valley(), [tw.GradientDescent(0.017)]))
    page.workers[0].evaluate("setTimeout(() => { throw new Error('lost') })")
    lab.press("Retry")
    lab.settle()

    # A deaf worker goes unnoticed while nothing is asked of it: an idle page keeps no watch.
    page.clock.run_for(1500)
    page.wait_for_timeout(100)
    page.workers[-1].evaluate("self.onmessage = null")
    page.clock.run_for(32_000)
    expect(lab.button("Retry")).to_be_hidden()
    lab.press("Raise step size η")
    page.clock.run_for(32_000)
    lab.press("Retry")
    lab.finish()
    lab.says(tw.descend(tw.valley(), tw.GradientDescent(0.018)).sentence)


def test_a_class_and_a_loop(page, site_url):
    lab = Lab(page, site_url, tw.Scene(tw.valley(), [tw.Adam(0.1)], max_steps=300))
    a_copy_races_is_compared_and_works_in_every_view(lab)
    a_loop_is_written_mended_compared_and_restarted_by_its_slider(lab)
    a_ready_loop_spares_the_draft_and_charts_its_number(lab)
