import xml.etree.ElementTree as ET

import numpy as np
from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.pictures.contours import labels
from thalweg.pictures.window import Window


def the_exercises_on_conjugate_gradient_and_the_wolfe_search(lab):
    page = lab.page
    land = tw.quadratic([[4, 1], [1, 3]], [1, 2])
    lab.visit(tw.Scene(land, [tw.GradientDescent(0.25)], start=(2, 1)))
    expect(lab.button("φ(α)")).to_have_count(0)
    expect(lab.field("Count")).to_be_hidden()
    expect(page.locator("optgroup[label='Line search'] option")).to_have_count(3)
    lab.choose("Method", "Conjugate gradient")
    lab.choose("Line search", "exact")
    expect(lab.field("curvature condition c₂")).to_be_hidden()
    lab.finish()
    lab.open("Table")
    rows = page.locator(".iterates tbody tr")
    expect(rows.nth(1)).to_contain_text(f"{78 / 331:.10f}{112 / 331:.10f}")
    expect(rows.nth(2)).to_contain_text(f"{1 / 11:.11f}{7 / 11:.10f}")

    # By steps the search beats a fixed step, and by evaluations it loses.
    lab.press("+ Add a ball")
    lab.finish()
    lab.says("Conjugate gradient wins in 2 steps")
    lab.choose("Count", "evaluations")
    expect(page.locator(".ball .place")).to_have_text(["2nd", "1st"])
    expect(lab.status).to_contain_text("evaluations")
    lab.scene()
    assert "count=evaluations" in page.url
    lab.open("Contest")
    lab.press("Tune all by search")
    lab.settle()
    expect(page.locator(".results li").first).to_contain_text("Gradient descent")
    expect(page.locator(".results li").first).to_contain_text("evaluations")

    scene = tw.Scene(tw.formula("x^2/2 + 9y^2/2"), [tw.SteepestDescent()], start=(10, 1))
    lab.visit(scene)
    lab.choose("Line search", "strong Wolfe")
    lab.type("curvature condition c₂", 0.2)
    lab.type("sufficient decrease c₁", 0.3)
    problem = page.locator(".ball .problem:visible")
    expect(problem).to_contain_text("needs c₁ (c) below c₂")
    expect(lab.field("sufficient decrease c₁")).to_have_value("0.3")
    lab.type("curvature condition c₂", 0.7)
    expect(problem).to_have_count(0)
    assert lab.scene().balls[0].optimizer == tw.SteepestDescent("wolfe", c=0.3, c2=0.7)
    lab.press("φ(α)")
    lab.scrub(0)
    answer = "0.07433 after 1 trial. Acceptable: 0.0655 to 0.3057."
    expect(page.locator("#legend")).to_contain_text(answer)
    assert lab.ink("#search canvas") > 10_000
    words = set(ET.parse(lab.export("Picture as SVG")).getroot().itertext())
    assert {"sufficient decrease", "slopes allowed"} <= words
    expect(page.locator("#legend")).to_contain_text("The curvature condition is |φ′(α)| ≤ 0.7")

    # That c₁ is above conjugate gradient's own c₂, so it gives way, and can be had back.
    lab.visit(scene)
    lab.choose("Line search", "strong Wolfe")
    lab.type("sufficient decrease c₁", 0.3)
    lab.choose("Method", "Conjugate gradient")
    expect(page.locator("#offer")).to_contain_text("Replaced your sufficient decrease c₁")
    assert lab.scene().balls[0].optimizer == tw.ConjugateGradient()
    lab.press("Undo")
    assert lab.scene().balls[0].optimizer == tw.SteepestDescent("wolfe", c=0.3)

    fenced = tw.formula("(x - 3)^2 + 10(y - 3)^2", subject_to="x + y <= 3")
    lab.visit(tw.Scene(fenced, [tw.GradientDescent(0.04)]))
    lab.choose("Method", "Adam (not here)")
    expect(page.locator("#notice")).to_contain_text("Adam")
    expect(lab.field("Method")).to_have_value("GradientDescent")

    circle = tw.formula("max 3x + 4y", subject_to="x^2 + y^2 = 4")
    lab.visit(tw.Scene(circle, [tw.SQP()]))
    lab.finish()
    assert {"∇f", "∇f = λ∇c"} <= set(ET.parse(lab.export("Picture as SVG")).getroot().itertext())
    expect(lab.button("φ(α)")).to_have_count(0)
    lab.press("Along")
    lowest = page.locator("#along tr", has_text="min").locator("td")
    expect(lowest).to_have_text(["(−1.2, −1.6)", "−10", "−1.25"])
    lab.scene()
    assert "layer=along" in page.url
    assert "maximum at (1.2, 1.6)" in lab.export("Picture as SVG").read_text("utf-8")


def a_trail_is_selected_by_a_tap_and_shown_alone(lab):
    page = lab.page
    land = tw.valley()
    scene = tw.Scene(land, [tw.GradientDescent(0.005), tw.Adam(0.4)], (-1.5, 1.5), max_steps=300)
    lab.visit(scene)
    places = [page.locator(f"#zoom-{name}").bounding_box() for name in ("in", "paths", "home")]
    lab.finish()
    descent, adam = (run.path for run in scene.run())
    apart = np.linalg.norm(adam[:, None] - descent, axis=2).min(axis=1)
    right, up = adam[apart.argmax()] / land.half_width
    page.mouse.click(*lab.spot((1 + right) / 2, (1 - up) / 2))
    assert lab.scene() == scene
    assert "ball=2" in page.url
    assert min(lab.ink("#trails"), lab.ink("#receded")) > 0

    lab.press("Fit the paths")
    lab.scene()
    *center, half_width = map(float, page.url.partition("zoom=")[2].split("&")[0].split("_"))
    assert 0.7 < abs(np.vstack([descent, adam]) - center).max() / half_width < 0.9
    lab.press("Whole map")
    lab.press("3-D")
    lab.press("True heights")
    expect(page.get_by_role("img", name="true scale")).to_be_visible()
    lab.scene()
    assert "heights=true" in page.url
    assert [page.locator(f"#zoom-{n}").bounding_box() for n in ("in", "paths", "home")] == places

    page.goto(f"{scene.link(lab.url)}&ball=2&alone=1&step=end")
    lab.settle()
    assert lab.ink("#receded") == 0 < lab.ink("#trails")
    words = list(ET.parse(lab.export("Picture as SVG")).getroot().itertext())
    assert words.count("Adam") == 3, "its rim and its letters on the map, and the legend"
    assert "Gradient descent" not in words
    assert {label.text for label in labels(land, Window.of(land))} <= set(words)

    page.mouse.click(*lab.spot(0.9, 0.9))
    assert np.allclose(lab.scene().start, (2, -2), atol=0.02)


def test_line_searches_and_trails(page, site_url):
    lab = Lab(page, site_url)
    a_trail_is_selected_by_a_tap_and_shown_alone(lab)
    the_exercises_on_conjugate_gradient_and_the_wolfe_search(lab)
