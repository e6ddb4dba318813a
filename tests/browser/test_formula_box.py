import pytest
from playwright.sync_api import expect

import thalweg as tw
from lab import Lab


def a_barriers_central_path(lab):
    page = lab.page
    lab.type("Function", "t((x + 1)² + (y − 1)²) − log x")
    expect(page.locator(".names button")).to_have_text(["x", "y", "t"])
    lab.press("t is a constant")
    lab.open_conditions()
    lab.type("start x", 1)
    lab.type("start y", 0)
    lab.open_conditions()
    lab.choose("Stop", "after exactly N steps")
    lab.type("N", 30)
    lab.open("Table")
    for t, x in {1: 0.3660254038, 10: 0.0477225575, 100: 0.0049752469}.items():
        lab.type("constant t", t)
        lab.finish()
        cells = page.locator(".iterates tbody tr").last.locator("td")
        expect(cells.first).to_have_text("30")
        found = cells.nth(1).text_content()
        assert float(found) == pytest.approx(x, abs=1e-10)
    lab.press("Lower constant t", times=2)
    scene = lab.scene()
    assert (scene.start, scene.landscape.spec["constants"]) == ((1, 0), {"t": 80})

    lab.unfold("Window and checks")
    expect(lab.field("center, up")).to_have_value("")
    lab.type("center, up", 1.5)
    lab.press("t is a constant")
    land = lab.scene().landscape
    assert (land.names, land.center[1:]) == (("x", "y", "t"), (1.5, 0))
    lab.type("center y", "")
    assert lab.scene().landscape.spec["center"] is None

    lab.type("Function", "f(x, y) = a x^2 + b y^2")
    lab.press("Make a, b constants")
    assert lab.scene().landscape.spec["constants"] == {"a": 1, "b": 1}
    lab.type("Function", "def f(x, k=3):\n    # A comment\n    return a * (x - k)**2")
    land = lab.scene().landscape
    assert (land.names, land.spec["constants"]) == (("x",), {"a": 1})
    expect(lab.field("constant k")).to_have_value("3")


BRIGHTNESS = """([right, down]) => {
  const canvas = document.querySelector("#ground");
  const at = [right * canvas.width, down * canvas.height];
  const { data } = canvas.getContext("2d").getImageData(...at, 9, 9);
  return data.reduce((sum, value, i) => sum + (i % 4 < 3 ? value : 0), 0) / 243;
}"""


def the_projection_exercise_and_the_box(lab):
    page = lab.page
    lab.visit(tw.Scene(tw.formula("(w - 2)^2"), [tw.GradientDescent(0.15)], -1))
    lab.choose_problem("Set constraints")
    box, problem = lab.field("subject to"), page.locator(".constraints .problem")
    expect(box).to_be_focused()
    lab.type("subject to", "w >= 0")
    expect(page.locator(".echo p")).to_have_text("subject tow≥0")
    lab.open("Table")
    lab.finish()
    lab.scrub(0)
    rows = page.locator(".iterates tbody tr")
    path = [rows.nth(k).locator("td").nth(1).text_content().replace("−", "-") for k in range(5)]
    assert list(map(float, path)) == pytest.approx([-1, 0, 0.6, 1.02, 1.314], abs=1e-12)

    before = lab.scene()
    for typed in "w >= 1, w <=", "w >= 0, sin(w) != 0":
        lab.type("subject to", typed)
        expect(problem).not_to_be_empty()
        expect(box).to_have_value(f"{typed}\n")
        assert lab.scene() == before
    expect(problem.locator("mark")).to_contain_text("!=")

    lab.type("subject to", "w >= 0")
    lab.type("Function", "(w - 1)^2 + b^2")
    assert lab.scene().landscape.spec["subject_to"] == "w >= 0"
    lab.type("Function", "x^2 + y^2")
    expect(page.locator("#offer")).to_contain_text("constraints")
    expect(box).to_have_value("")
    page.click("#undo")
    expect(box).to_have_value("w >= 0")

    scene = tw.Scene(tw.formula("x^2 + y^2"), [tw.Adam(0.1)], (-1, -2))
    page.goto(scene.link(lab.url))
    lab.settle()
    plain = page.evaluate(BRIGHTNESS, [0.55, 0.45])
    lab.type("subject to", "x + y ≤ -1")
    assert page.evaluate(BRIGHTNESS, [0.55, 0.45]) > plain + 20
    expect(page.locator("#advice")).to_contain_text("bounds")
    assert lab.scene().balls[0].optimizer == tw.Adam(0.1)
    lab.press("Switch to Gradient descent")
    lab.finish()
    assert lab.scene().run()[0].end == pytest.approx((-0.5, -0.5), abs=1e-2)
    expect(page.locator("#remedy")).to_be_hidden()

    lab.choose("Method", "Adam (not here)")
    expect(page.locator("#notice")).to_contain_text("bounds")
    lab.choose_problem("Double well")
    expect(page.locator("#notice")).to_be_hidden()


def a_lagrange_exercise_and_its_price(lab):
    page = lab.page
    lab.visit(tw.Scene(tw.formula("x^2 + y^2"), [tw.Adam(0.3), tw.Newton()]))
    before = lab.scene()
    lab.type("Function", "Maximize 3x + 4y on x² + y² = c")
    lab.press("c is a constant")
    assert [ball.optimizer for ball in lab.scene().balls] == [tw.SQP()]
    page.click("#undo")
    assert lab.scene() == before
    page.keyboard.press("Control+Shift+z")
    lab.type("constant c", 4)
    lab.finish()
    expect(page.locator("#advice")).to_contain_text("f = 10 at (1.2, 1.6)")
    lab.press("Raise constant c")
    expect(page.locator(".price")).to_contain_text("by 0.6066; λ there predicts 1.25 × 0.5 = 0.625")
    lab.choose("Method", "Adam (not here)")
    expect(page.locator("#notice")).to_contain_text("no exact projection")
    lab.press("Race 2 methods")
    lab.finish()
    lab.says("SQP wins")
    lab.type("constant c", 100)
    lab.press("Raise constant c")
    assert lab.scene().landscape.spec["constants"]["c"] > 100

    lab.type("subject to", "")
    scene = lab.scene()
    assert scene.landscape.spec["constants"] is None
    assert [type(ball.optimizer) for ball in scene.balls] == [tw.GradientDescent]


def test_constants_and_constraints(page, site_url):
    lab = Lab(page, site_url, tw.Scene(tw.formula(), [tw.Newton(search="backtracking")]))
    a_barriers_central_path(lab)
    the_projection_exercise_and_the_box(lab)
    a_lagrange_exercise_and_its_price(lab)


def test_real_keys_and_a_real_mouse(page, site_url):
    lab = Lab(page, site_url, tw.Scene(tw.formula("x^2 + y^2"), [tw.GradientDescent(0.1)]))
    box, keys = lab.field("Function"), page.keyboard

    def retype(field, text):
        field.click()
        keys.press("Control+a")
        keys.type(text)

    # Python answers for the formula while the step size is half typed.
    retype(box, "40x^2 + y^2")
    lab.stall_python()
    retype(lab.field("step size η"), "0.0")
    lab.resume_python()
    keys.type("07\n")
    assert lab.scene().balls[0].optimizer.lr == 0.007

    retype(box, "x^2 + 5y^2\n")
    lab.settle()
    keys.press("Control+z")
    assert lab.scene().landscape.spec["text"] == box.input_value() == "40x^2 + y^2"

    retype(box, "vx^2 + vy^2\n")
    lab.press("vx and vy as names")
    assert lab.scene().landscape.names == ("vx", "vy")
    retype(box, "vx^2 + 2vy^2 + vz^2\n")
    assert lab.scene().landscape.names == ("vx", "vy", "vz")
    retype(box, "max -x^2\n")
    assert lab.scene().landscape.sign == -1
    retype(box, "min (cost - 1)^2\n")
    lab.press("cos t")
    assert lab.scene().landscape.sign == 1
    retype(box, "(cost - 2)^2\n")
    assert lab.scene().landscape.spec["text"] == "(cost - 2)^2"
    retype(box, "lw\n")
    retype(lab.field("subject to"), "l + w <= 1\n")
    lab.press("Read lw as l·w")
    assert lab.scene().landscape.names == ("l", "w")

    retype(box, "min x^2+y^2 s.t. x+y>=1\n")
    expect(lab.field("subject to")).to_have_value("x+y>=1")
    expect(box).to_have_value("x^2+y^2")
    retype(lab.field("subject to"), "x>=0\ny>=0\nx+y<=1\n")
    expect(page.locator(".echo p")).to_have_text("subject tox≥0y≥0x+y≤1")
    assert lab.scene().landscape.spec["subject_to"] == "x>=0\ny>=0\nx+y<=1"

    # Constraints that wait for their formula outlive the removal of the old ones.
    lab.type("Function", "2πr² + 2πrh")
    lab.type("subject to", "πr²h = 1000")
    lab.press("r·h")
    assert lab.scene().landscape.spec["subject_to"] == "πr²h = 1000"

    lab.choose_problem("Fit your data")
    page.get_by_label("Paste columns").fill("t,h\n1,2\n2,5\n3,9\n4,17")
    expect(lab.field("Model")).to_have_value("h = a + b t")
    retype(lab.field("Model"), "h = lnA + b t\n")
    lab.press("lnA as one name")
    assert lab.scene().landscape.names == ("b", "lnA")
    retype(lab.field("Model"), "h = lnA + c t\n")
    assert lab.scene().landscape.names == ("c", "lnA")
    retype(lab.field("Model"), "h = a + c t^2\n")
    lab.settle()
    lab.field("Template").focus()
    keys.press("e")
    expect(lab.field("Model")).to_have_value("h = a exp(b t)")
    expect(lab.field("Template")).to_be_focused()
