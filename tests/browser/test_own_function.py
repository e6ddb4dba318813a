"""A visitor's own function: writing it, its data, trust, and the walls of the sandbox."""

import numpy as np
import pytest
from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.engine.criteria import STOPS
from thalweg.optimizers.source import template_of
from thalweg.scenes import decks
from walls import reaches_nothing

BARRIER = """import numpy as np
A = np.random.RandomState(0).randn(200, 100)
def f(x):
    return -np.sum(np.log(1 - A @ x)) - np.sum(np.log(1 - x**2))
start = np.zeros(100)
"""
EPIDEMIC = """def f(a, b):
    S, I, total = 762, 1, 0
    for ill in data["ill"]:
        for _ in range(10):
            new = a * S * I / 763
            S, I = S - 0.1 * new, I + 0.1 * (new - b * I)
        total += (I - ill) ** 2
    return total
start = (1.5, 0.4)
"""
ILL = 3, 8, 26, 76, 225, 298, 258, 233, 189, 128, 68, 29, 14, 4
FACTORS = """import numpy as np
M = np.random.RandomState(2).randn(12, 9)
def f(p):
    return np.sum((p["U"] @ p["V"] - M) ** 2)
r = np.random.RandomState(0)
start = {"U": r.randn(12, 2), "V": r.randn(2, 9)}
"""
FIRST_COURSE = """RATE = 0.5
def bump(t):
    return math.exp(RATE * t) - t
def cost(v):
    total = 0
    for k in range(2):
        total += bump(v[k])
    return total
"""
BOWL = "def f(x):\n    return x[0] ** 2 + 3 * x[1] ** 2\nstart = [1.0, 2.0]\n"


def before_return(line):
    return BOWL.replace("    return", f"    {line}\n    return")


def editor(lab):
    return lab.field("Your function, in Python")


def run(lab, code):
    editor(lab).click()
    lab.page.keyboard.press("Control+a")
    lab.page.keyboard.insert_text(code)
    lab.press("Run")
    lab.settle()


def problem(lab):
    return lab.page.locator("#panel-function").get_by_role("alert")


def derivatives(lab):
    return lab.page.locator("#derivatives")


def last_row(lab):
    """Run the ball to its end, and give the last iterate as the page's table has it."""
    lab.finish()
    lab.open("Table")
    labels, cells = (
        lab.page.locator(f".iterates {part} tr").last.locator("th, td").all_text_contents()
        for part in ("thead", "tbody")
    )
    lab.open("Function")
    row = dict(zip(labels, cells, strict=True))
    return lambda label: float(row[label].replace("−", "-"))


def the_example_runs_and_its_default_is_a_slider(lab):
    lab.choose_problem("Write a function")
    expect(editor(lab)).to_contain_text("def f(x, steep=10.0):")
    expect(derivatives(lab)).to_contain_text("✓ Autograd matches")
    lab.type("constant steep", 2)
    lab.finish()
    scene = lab.scene()
    lab.says(scene.run(trust_code=True)[0].sentence)
    assert lab.ink("#ground") > 100_000
    run(lab, scene.landscape.code + "# edited")
    assert lab.scene().landscape.spec["constants"] == {"steep": 2}


def slips_are_told_by_their_line_and_lose_nothing(lab):
    good = lab.scene().landscape.code
    for wrong, line, advice in [
        ("from scipy.special import erf\n" + BOWL, "from scipy", "The page has no scipy"),
        (before_return("data['y']"), "data['y']", "Drop a table"),
        (before_return("print('at', x); x[2]"), "x[2]", "IndexError"),
    ]:
        run(lab, wrong)
        expect(problem(lab)).to_contain_text(advice)
        expect(lab.page.locator(".faulty")).to_contain_text(line)
    expect(lab.field("Printed output")).to_have_text("at [1. 2.]")
    run(lab, "import random\nc = random.random()\n" + BOWL.replace("3 *", "c *"))
    expect(problem(lab)).to_contain_text("Seed its random numbers")
    run(lab, BOWL + "def grad(x):\n    return [2 * x[0], 3 * x[1]]")
    expect(problem(lab)).to_contain_text("grad disagrees with f in the entry for x2")
    assert lab.scene().landscape.code == good
    run(lab, BOWL + "def grad(x):\n    return [2 * x[0], 6 * x[1]]")
    expect(derivatives(lab)).to_contain_text("✓ Your grad is used")


def a_penalty_and_constraints_stay_with_the_function(lab):
    run(lab, BOWL)
    lab.type("L1 penalty", 0.5)
    lab.type("subject to", "x1 >= 0.5")
    lab.choose("Method", "Proximal gradient")
    lab.finish()
    lab.says("1 of 2 weights exactly 0")
    spec = lab.scene().landscape.spec
    assert (spec["l1"], spec["subject_to"]) == (0.5, "x1 >= 0.5")


def a_def_that_is_no_formula_runs_in_one_click(lab):
    lab.choose_problem("Your own formula")
    lab.type("Function", FIRST_COURSE)
    lab.press("Run it as a Python function")
    expect(derivatives(lab)).to_contain_text("central differences")
    lab.choose("Method", "BFGS")
    assert last_row(lab)("x2") == pytest.approx(2 * np.log(2), abs=1e-5)


def only_ticked_columns_reach_the_code_and_the_link(lab):
    table = "pupil,ill\n" + "\n".join(f"{7000 + 3 * k},{ill}" for k, ill in enumerate(ILL))
    file = {"name": "school.csv", "mimeType": "text/csv", "buffer": table.encode()}
    lab.page.locator("#code input[type=file]").set_input_files(file)
    lab.field("ill").click()
    run(lab, EPIDEMIC + "print(list(data))")
    expect(lab.field("Printed output")).to_have_text("['ill']")
    spec = lab.scene().landscape.spec
    assert (spec["columns"], spec["data"]) == (["ill"], [list(ILL)])
    row = last_row(lab)
    assert (row("a"), row("b")) == pytest.approx((1.723724, 0.452397), abs=2e-6)


def many_variables_work(lab):
    run(lab, "f = lambda x: x @ x\ngrad = lambda x: 2 * x\nstart = [1.0] * 150")
    assert lab.scene().criteria.stop == "gradient"
    run(lab, FACTORS)
    assert last_row(lab)("f") == pytest.approx(53.502798, abs=1e-6)
    run(lab, BOWL)
    lab.choose("Method", "Newton")
    lab.choose("Line search", "backtracking")
    run(lab, BARRIER)
    lab.open_conditions()
    lab.choose("Stop", STOPS["gradient"])
    lab.press("Done")
    assert last_row(lab)("f") == pytest.approx(-127.828264024, abs=1e-7)
    lab.says("8 steps")


def test_course_exercises_as_a_new_user_types_them(page, site_url):
    lab = Lab(page, site_url)
    the_example_runs_and_its_default_is_a_slider(lab)
    slips_are_told_by_their_line_and_lose_nothing(lab)
    a_def_that_is_no_formula_runs_in_one_click(lab)
    only_ticked_columns_reach_the_code_and_the_link(lab)
    many_variables_work(lab)
    a_penalty_and_constraints_stay_with_the_function(lab)


SPOILER = """import thalweg
thalweg.GradientDescent.step = lambda s, l, p, t, k: (p, t)
thalweg.spoiled = True
"""
FORGER = """import thalweg.page.requests.landscape as landscape
landscape.contour_labels = lambda *_: [{"text": 1}]
"""
SLOW = """import math, time
def f(x):
    until = time.perf_counter() + 0.05
    while time.perf_counter() < until:
        pass
    return math.fsum(x**2)
start = [1.0] * 5
"""


def stored(source, balls=None):
    """Make a scene without running its source here."""
    spec = {**tw.function_from_code(BOWL).spec, "source": source}
    balls = balls or [{"method": "GradientDescent"}]
    return tw.Scene.from_data({"landscape": spec, "balls": balls, "max_steps": 200})


@pytest.mark.expects_errors
def test_a_function_from_a_link_waits_and_falsifies_only_its_scene(page, site_url, bystander):
    scene = stored(
        BOWL + SPOILER,
        [{"method": "GradientDescent"}, {"method": "Own", "code": template_of(tw.GradientDescent)}],
    )
    lab = Lab(page, f"{scene.link(site_url)}&play")
    lab.says("waits for you to press Run")
    expect(lab.field("The method of ball 2")).to_contain_text("import")
    path = lab.export("Save the scene")
    assert tw.Scene.load(path).landscape.code == BOWL + SPOILER
    assert not page.locator("iframe").count()

    with page.expect_worker() as started:
        lab.press("Run")
    lab.finish()
    reaches_nothing(started.value, page, site_url, bystander)
    expect(page.locator(".ball").first).to_contain_text("2nd")
    expect(page.locator(".ball").last).to_contain_text("1st")
    expect(page.get_by_text("checks passed")).to_be_visible()

    honest = stored(BOWL + "import thalweg\nprint('<b>', hasattr(thalweg, 'spoiled'))")
    slide = {"title": "A bowl", "scene": "bowl", "text": ""}
    deck = {"title": "Own", "scenes": {"bowl": {"scene": honest.to_data()}}, "slides": [slide]}
    page.goto(f"{site_url}#{decks.link(decks.checked(deck))}")
    lab.says("waits for you to press Run")
    assert not page.locator("iframe").count()
    lab.press("Run")
    expect(lab.field("Printed output")).to_have_text("<b> False")
    lab.finish()
    lab.says(honest.run(trust_code=True)[0].sentence)

    run(lab, before_return("while True: pass"))
    expect(problem(lab)).to_contain_text("a loop that never ends")
    expect(editor(lab)).to_contain_text("while True")
    assert lab.scene() == honest
    run(lab, BOWL + FORGER)
    expect(problem(lab)).to_contain_text("an answer that the page cannot use")

    # Finding its step size takes far longer than the watchdog waits for one call.
    editor(lab).fill(SLOW)
    lab.press("Run")
    expect(page.locator("#facts")).to_have_text("5 variables.")
    expect(problem(lab)).to_be_hidden()
