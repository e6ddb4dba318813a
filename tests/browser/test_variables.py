"""One variable and many, in the page."""

import csv
import xml.etree.ElementTree as ET

import pytest
from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.optimizers.source import template_of


def current_row(page):
    return page.locator(".iterates tr[aria-current] td")


def the_quartic_and_cosh_exercises(lab):
    page = lab.page
    lab.choose_problem("Your own formula")
    formula = lab.field("Function")
    formula.fill("x⁴ − 3x³ + 2")
    formula.press("Enter")
    lab.open_conditions()
    expect(page.locator("#curve canvas[role=img]")).to_have_accessible_name(
        "Curve of Your own formula over x, lowest at 2.25"
    )
    landscape = lab.scene().landscape.spec
    lab.type("start x", 6)
    assert lab.scene().landscape.spec == landscape
    lab.type("step size η", 0.01)
    lab.type("momentum β", 0)
    lab.open_conditions()
    lab.choose("Stop", "after exactly N steps")
    lab.type("N", 70)
    lab.open("Table")
    lab.finish()
    expect(current_row(page)).to_contain_text(["70", "2.249964607"])
    assert lab.ink("#curve .hops") > 200

    page.get_by_label("Method").select_option("Newton")
    lab.scrub(1)
    expect(current_row(page)).to_contain_text(["1", "4.333333333"])
    expect(page.locator("#legend")).to_contain_text("parabola")
    assert "f(x)" in ET.parse(lab.export("Picture as SVG")).getroot().itertext()

    formula.fill("cosh(x/2)")
    formula.press("Enter")
    lab.settle()
    expect(lab.field("start x")).to_have_value("6")
    lab.type("start x", 10)
    lab.type("N", 10)
    lab.finish()
    expect(current_row(page)).to_contain_text(["10", "0.000000000", "1.000000000"])


def starts_on_a_curve_and_in_many_variables(lab):
    page = lab.page
    lab.visit(tw.Scene(tw.two_dips(), [tw.GradientDescent(0.03)], max_steps=300))
    box = page.locator("#curve").bounding_box()
    page.mouse.click(box["x"] + 0.75 * box["width"], box["y"] + 0.4 * box["height"])
    assert lab.scene().start == pytest.approx([0.25 + 3.25 / 2], abs=0.02)
    page.locator("#curve .start-handle").press("Shift+ArrowLeft")
    start = lab.scene().start
    assert start == pytest.approx([0.25 + 3.25 * 0.3], abs=0.02)
    lab.press("Basins")
    expect(page.locator("#legend")).to_contain_text("Each minimum has its color")
    lab.choose_problem("Parabola")
    assert lab.scene().start == start

    lab.choose_problem("Bowl of many variables")
    assert lab.scene().start == (1,) * 100
    expect(page.locator("#offer")).to_contain_text("start")
    lab.press("Undo")
    assert lab.scene().start == start

    lab.choose_problem("Bowl of many variables")
    lab.open_conditions()
    starts = "start x1 … x100: a list, or one number for all"
    lab.type(starts, "0,5")
    assert lab.scene().start == (0.5,) * 100
    lab.type(starts, "1, 2, 3")
    expect(page.locator("#start-fields")).to_contain_text("Type 100 numbers")
    wanted = tuple(k / 100 for k in range(100))
    for text in f"x0 = np.array({list(wanted)})", "\n".join(map(str, wanted)).replace(".", ","):
        lab.type(starts, 2)
        lab.type(starts, text)
        assert lab.scene().start == wanted
    for tab in "Theory", "Step", "Table":
        lab.open(tab)
    lab.scrub(250)
    [run] = lab.scene().run()
    expect(current_row(page).nth(2)).to_have_text(f"{run.path[250, 1]:#.10g}")
    with lab.export("Paths as CSV").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["x50"]) for row in rows] == pytest.approx(run.path[:, 49], rel=1e-12)


def a_visitor_s_method_rolls_in_one_variable_and_in_many(lab):
    page = lab.page
    ball = tw.Ball.from_code(template_of(tw.GradientDescent), {"lr": 0.001})
    scene = tw.Scene(tw.parabola(100), [ball], max_steps=200)
    lab.visit(scene)
    lab.press("Run")
    lab.finish()
    lab.says("at the minimum after 73 steps")
    lab.press("Basins")
    expect(page.locator("#legend")).to_contain_text("Colored starts reach a minimum")
    lab.open("Table")
    lab.choose_problem("Bowl of many variables")
    lab.scrub(1)
    expect(current_row(page)).to_contain_text(["1", "0.9990000000"])
    lab.open("Step")
    expect(page.locator("#panel-inspector")).to_contain_text("1 to 1,000")


def the_view_shows_a_far_start_and_follows_a_ball(lab):
    page = lab.page

    def start_is_in_view():
        handle, picture = (page.locator(s).bounding_box() for s in ("#start-handle", "#picture"))
        return handle["x"] > picture["x"] + 5 and handle["y"] > picture["y"] + 5

    land = tw.formula("(x - 30)^2 + (y - 40)^2", center=(0, 0), half_width=2)
    scene = tw.Scene(land, [tw.GradientDescent(0.1)], (-9, 9))
    lab.visit(scene)
    assert start_is_in_view()
    lab.finish()
    lab.says("at the minimum")
    lab.press("Fit the paths")
    expect(lab.button("Whole map")).to_be_enabled()
    assert lab.scene() == scene
    x, y, half_width = map(float, page.url.partition("zoom=")[2].split("_"))
    assert 0.6 * half_width < max(abs(30 - x), abs(40 - y), abs(-9 - x)) < half_width
    assert start_is_in_view()


def test_one_variable_and_many(page, site_url):
    lab = Lab(page, site_url)
    the_quartic_and_cosh_exercises(lab)
    starts_on_a_curve_and_in_many_variables(lab)
    a_visitor_s_method_rolls_in_one_variable_and_in_many(lab)
    the_view_shows_a_far_start_and_follows_a_ball(lab)
