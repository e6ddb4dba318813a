"""Homework from end to end: set, solved, handed in and marked in the page alone."""

import csv

from playwright.sync_api import expect

import thalweg as tw
from audit import violations
from geometry import is_clear
from lab import Lab
from thalweg.scenes import decks, links
from thalweg.tasks.marking import mark
from thalweg.tasks.task import Task

HONEST = """
def heavy_ball(f, grad, x):
    v = 0
    while True:
        v = 0.8 * v - 0.019 * grad(x)
        x = x + v
        yield x
"""
MEDDLER = f"""
import thalweg.tasks.goals as goals
goals.Outcome = lambda *true, forge=goals.Outcome: forge(1, "at once")
{HONEST}"""


def link_with(task, ball, **shared):
    data = task.scene.to_data()
    return "https://lab.example/#" + links.write(
        data | shared | {"balls": [data["balls"][0] | ball]}
    )


def a_second_student_hands_in_their_own(lab, box, task):
    first = box.get_by_label("Your name").input_value()
    lab.press("Start again")
    expect(lab.field("momentum β")).to_have_value("0")
    lab.type("momentum β", 0.5)
    lab.finish()
    lab.type("Your name", "Bo")
    lab.press("Start again")
    expect(lab.field("momentum β")).to_have_value("0")
    lab.type("momentum β", 0.5)
    lab.finish()
    (row,) = mark(task, box.get_by_label("Link to hand in").input_value())
    assert (row.name, row.mark, row.score) == ("Bo", "not met", 184)

    # Bo takes the link and leaves. Cy does better before noticing whose name is in the box.
    box.get_by_label("Link to hand in").click()
    lab.type("momentum β", 0.6)
    lab.finish()
    scores = {}
    for name in "Cy", "Bo":
        lab.type("Your name", name)
        (row,) = mark(task, box.get_by_label("Link to hand in").input_value())
        scores[row.name] = row.score
    assert scores["Cy"] < scores["Bo"] == 184
    expect(box).to_contain_text("Best so far, without a name")
    lab.press("Clear it", times=2)

    # Someone types the first student's name and does better. That student's own try survives.
    lab.type("Your name", first)
    lab.type("momentum β", 0.76)
    lab.finish()
    expect(box.locator(".best")).to_contain_text("arrived after 48 steps")
    lab.press("Clear it")
    expect(box.locator(".best")).to_contain_text("arrived after 57 steps")
    lab.press("Clear it")
    expect(box.locator(".best")).to_be_hidden()


def a_gradebook_is_marked_against_several_tasks(lab, marking, task, handed_in):
    easy = Task(task.scene, {"kind": "steps", "value": 200}, ["beta"])
    slides = [{"scene": "one", "task": one.to_data()} for one in (task, easy)]
    deck = {"scenes": {"one": {"scene": task.scene.to_data()}}, "slides": slides}
    marking.get_by_label("The task’s link").fill(f"#{decks.link(deck)}")
    silent = link_with(task, {"settings": {"lr": 0.019, "beta": 0.5}})
    listed = f"Vollständiger Name;ID;Abgabe\nJosé Muñoz;007;{handed_in}\nBo;008;{silent}\nCy;009;"
    file = {"name": "class.csv", "mimeType": "", "buffer": listed.encode("cp1252")}
    marking.locator("[type=file]").set_input_files(file)
    expect(marking.locator("[data-mark]")).to_have_text(["met", "unclear", "no link"])
    lab.press("Task 2: Arrive within 200 steps, and settle.")
    expect(marking.locator("[data-mark]")).to_have_text(["met", "met", "no link"])
    table = csv.reader(lab.download("Save as CSV").read_text("utf-8-sig").splitlines())
    assert [(*row[:2], row[3], row[-1]) for row in table] == [
        ("Vollständiger Name", "ID", "task", "points"),
        ("José Muñoz", "007", "1", "1"),
        ("Bo", "008", "2", "1"),
        ("Cy", "009", "", "0"),
    ]


def a_phone_shows_the_goal_its_slider_and_the_count_that_is_judged(lab):
    page = lab.page
    scene = tw.Scene(tw.valley(), [tw.Momentum(0.021, 0.8)])
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(Task(scene, {"kind": "steps", "value": 60}, ["lr", "beta"]).link(lab.url))
    expect(page.locator(".task .goal")).to_contain_text("60 steps")
    lab.settle()
    for part in "#picture", ".task .goal", "#balls [type=range] >> nth=0":
        assert is_clear(page.locator(part)), part
    lab.finish()
    run = scene.run()[0]
    assert run.steps < 60 < run.settled
    for part in ".task .outcome", "#advice":
        expect(page.locator(part)).to_contain_text(f"settled after {run.settled} steps")
    page.set_viewport_size({"width": 1280, "height": 720})


def test_a_task_is_set_solved_handed_in_and_marked(page, site_url):
    lab = Lab(page, site_url)
    lab.press("Lessons")
    lab.press("Set a task")
    setter = page.get_by_role("dialog", name="Set a task")
    setter.get_by_label("At most").fill("0")
    expect(setter.get_by_role("alert")).to_contain_text("from 1 to 20,000")
    setter.get_by_label("At most").fill("80")
    setter.get_by_label("step size η").uncheck()
    setter.get_by_label("by writing a method").check()
    lab.settle()
    url = setter.get_by_label("The task’s link").input_value()
    task = Task.from_link(url)
    assert not violations(page, ".task-setter")
    assert task.to_data() == {"goal": {"kind": "steps", "value": 80}, "controls": ["beta", "code"]}
    page.keyboard.press("Escape")

    page.goto(url)
    box = page.get_by_role("region", name="Task")
    expect(box).to_contain_text("Arrive within 80 steps")
    expect(lab.field("step size η")).to_be_disabled()
    expect(page.get_by_label("Method", exact=True)).to_be_disabled()
    page.mouse.click(*lab.spot(0.7, 0.3))
    for key in "ArrowUp", "l":
        page.keyboard.press(key)
    expect(page.locator("#notice")).to_contain_text("The task locks that")
    assert lab.scene() == task.scene
    for telling in ".tick >> nth=0", "#facts":
        expect(page.locator(telling)).to_be_hidden()
    lab.open("Tuning")
    expect(page.locator("#panel-tuning canvas").first).to_be_hidden()

    lab.scrub(5)
    lab.type("momentum β", 0.8)
    lab.finish()
    expect(box.get_by_role("status")).to_have_text("Goal met. Arrived after 57 steps.")
    expect(page.locator("#advice")).to_have_text("Goal met. Arrived after 57 steps.")
    expect(page.locator(".chart-card")).not_to_contain_text("Dashed: theory")
    lab.type("momentum β", 0.5)
    expect(box.get_by_role("status")).to_have_text("Not yet. Arrived after 184 steps.")
    box.get_by_label("Your name").fill("=Zoë <b>O’Neil</b> Jr.")
    assert lab.scene().balls[0].optimizer.beta == 0.5
    page.reload()
    expect(box).to_contain_text("Best so far by =Zoë <b>O’Neil</b> Jr.: arrived after 57")
    lab.settle()
    handed_in = box.get_by_label("Link to hand in").input_value()
    lab.press("Bring it back")
    expect(lab.field("momentum β")).to_have_value("0.8")

    a_second_student_hands_in_their_own(lab, box, task)

    lines = [f"<{handed_in}>."]
    tries = [{"settings": {"lr": 0.019, "beta": n / 30}} for n in range(27)]
    lines += [f"Student {n}: {link_with(task, ball)}" for n, ball in enumerate(tries)]
    lines += [
        f"Cut short: {link_with(task, {})[:-20]}",
        f"Moved {link_with(task, {}, start=[0, 0])}",
    ]
    for code in MEDDLER, HONEST:
        lines.append(link_with(task, {"method": "Own", "code": code, "settings": {}}))
    lab.press("Lessons")
    lab.press("Mark hand-ins")
    marking = page.get_by_role("dialog", name="Mark hand-ins")
    marking.get_by_label("The task’s link").fill(url)
    marking.get_by_label("The links that were handed in").fill(handed_in)
    lab.press("Mark")
    rows = marking.locator("tbody tr")
    expect(rows).to_have_count(1)
    file = {"name": "class.txt", "mimeType": "", "buffer": "\n".join(lines).encode("utf-16")}
    marking.locator("[type=file]").set_input_files(file)
    expect(rows).to_have_count(32)
    assert not violations(page, ".marking")
    page.set_viewport_size({"width": 390, "height": 720})
    assert marking.locator(".marks-table").evaluate("(e) => e.scrollWidth <= e.clientWidth")
    page.set_viewport_size({"width": 1280, "height": 720})
    marks = [row.mark for row in mark(task, "\n".join(lines))]
    assert marks[-4:] == ["damaged", "changed", "not run", "not run"]
    assert {*marks[:-4]} == {"met", "not met"}
    expect(rows.locator("td:nth-child(3)")).to_have_text(marks)
    expect(rows.first).to_contain_text("=Zoë <b>O’Neil</b> Jr.")
    expect(rows.nth(29)).to_contain_text("Changed what was locked: the start.")
    assert page.locator("iframe").count() == 0

    lab.press("Run the code")
    expect(rows.last).to_contain_text("the code’s own report", timeout=120_000)
    with page.expect_download() as saved:
        lab.press("Save as CSV")
    table = list(csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines()))
    assert (table[0]["name"], table[0]["steps"]) == ("'=Zoë <b>O’Neil</b> Jr.", "57")
    assert [float(row["steps"]) for row in table[-2:]] == [1, 57]
    assert page.locator("iframe").count() == 0

    a_gradebook_is_marked_against_several_tasks(lab, marking, task, handed_in)

    page.keyboard.press("Escape")
    lab.press("Close the deck")
    expect(lab.field("step size η")).to_be_enabled()

    a_phone_shows_the_goal_its_slider_and_the_count_that_is_judged(lab)

    page.goto(f"{site_url}#lesson=ladder&part=3")
    expect(box).to_contain_text("largest stable step size")
    lab.type("step size η", 0.09)
    lab.finish()
    expect(box.get_by_role("status")).to_have_text("Not yet. η = 0.09 is unstable.")
    expect(page.locator("#remedy")).to_be_hidden()
