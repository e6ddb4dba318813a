"""A visitor's own function: writing it, its data, trust, and the walls of the sandbox."""

from playwright.sync_api import expect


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


def the_example_runs_and_its_default_is_a_slider(lab):
    lab.choose_problem("Write a function")
    expect(editor(lab)).to_contain_text("def f(x, steep=10.0):")
    expect(lab.page.locator("#derivatives")).to_contain_text("✓ Autograd matches")
    lab.type("constant steep", 2)
    lab.finish()
    scene = lab.scene()
    assert scene.landscape.spec["constants"] == {"steep": 2}
    lab.says(scene.run(trust_code=True)[0].sentence)
    assert lab.ink("#ground") > 100_000
