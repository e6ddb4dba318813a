"""What version 0.2.0 stored in a browser opens whole. The storage was recorded from its page."""

import json
from pathlib import Path

from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.scenes import decks
from thalweg.tasks.marking import mark
from thalweg.tasks.task import Task

STORED = json.loads(
    (Path(__file__).parents[1] / "released" / "browser-0.2.0.json").read_text("utf-8")
)
FILL_STORAGE = """async ({ local, session, databases }) => {
    Object.assign(localStorage, local);
    Object.assign(sessionStorage, session);
    for (const [name, entries] of Object.entries(databases)) {
        const opening = indexedDB.open(name);
        opening.onupgradeneeded = () => {
            const store = opening.result.createObjectStore("datasets");
            for (const [key, value] of Object.entries(entries)) store.put(value, key);
        };
        await new Promise((done) => (opening.onsuccess = done));
        opening.result.close();
    }
}"""


def go_to(lab, fragment):
    lab.page.goto(f"{lab.url}#{fragment}")
    lab.settle()


def a_draft_is_still_in_the_editor_and_runs(lab):
    lab.open("Code")
    expect(lab.field("Your optimizer, in Python")).to_contain_text("# Half a step.")
    lab.press("Run")
    lab.finish()
    halved = tw.descend(tw.valley(), tw.GradientDescent(0.019 / 2))
    lab.says(f"My Gradient descent: {halved.sentence}")


def a_large_table_is_read_and_fitted_as_it_was(lab):
    """The model has `bt` for b t, and the table has a −99.99 and times, now asked about."""
    go_to(lab, STORED["addresses"]["table"])
    lab.open("Result")
    lab.press("All digits")
    best = ["2.994647348", "2.00003223", "−1.24348715·10⁻⁴"]
    expect(lab.page.locator(".fitted tbody .best")).to_have_text(best)
    lab.open("Data")
    expect(lab.page.locator(".table-preview thead bdi")).to_have_text(["t", "level", "temp", "lap"])


def the_visitors_deck_plays_and_is_saved_with_its_tables(lab):
    go_to(lab, "draft=1")
    titles = lab.page.locator(".outline .plain")
    expect(titles).to_have_text(["A product", "Batches task", "The log"])
    endings = "at the minimum after 19 steps", "after 60 steps, 3.01 from the minimum"
    for slide, ending in enumerate(endings):
        titles.nth(slide).click()
        lab.finish()
        lab.says(ending)
    file = lab.download("Save as a file").read_bytes()
    deck, tables = decks.read_file(file)
    assert (deck["title"], len(deck["slides"]), len(tables)) == ("Week 3", 3, 2)


def each_best_try_stays_with_its_task_and_name(lab):
    box = lab.page.get_by_role("region", name="Task")
    for fragment, result in STORED["best_tries"].items():
        go_to(lab, fragment)
        expect(box).to_contain_text(f"Best so far by Ada: {result}")
        lab.settle()
        (row,) = mark(Task.from_link(fragment), box.get_by_label("Link to hand in").input_value())
        assert (row.name, row.result) == ("Ada", result)
        lab.type("Your name", "Bo")
        expect(box.locator(".best")).to_be_hidden()
        lab.type("Your name", "Ada")

    # This task has mini-batches on a large table, and its deck came from a file.
    go_to(lab, STORED["addresses"]["task"])
    lab.press("Bring it back")
    expect(box.get_by_role("status")).to_have_text("Not yet. Ended at 1.39 after 60 steps.")
    go_to(lab, "lesson=ladder&part=1")
    expect(box).to_contain_text("Best so far: arrived after 57 steps")


def test_a_tab_that_is_reloaded_into_this_release_loses_nothing(page, site_url):
    page.route(site_url, lambda route: route.fulfill(content_type="text/html", body=""), times=1)
    lab = Lab(page, f"{site_url}#{STORED['addresses']['code']}", wait=False)
    lab.url = site_url
    page.evaluate(FILL_STORAGE, STORED)
    page.reload()
    lab.settle()
    a_draft_is_still_in_the_editor_and_runs(lab)
    a_large_table_is_read_and_fitted_as_it_was(lab)
    the_visitors_deck_plays_and_is_saved_with_its_tables(lab)
    each_best_try_stays_with_its_task_and_name(lab)
