"""The visitor's own table, from a paste or a file to fitted parameters."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import thalweg as tw
from data_box import DataBox, workbook
from lab import ADDRESS_IS_WRITTEN, PHONE, Lab
from thalweg.basics.words import figure
from thalweg.engine.criteria import STOPS
from thalweg.problems import datasets

WEIGHTS = "date,weight,mood\n2024-03-01,80 kg,fine\n2024-03-05,n/a,ill\n2024-03-09,78 kg,\n"
WEIGHT_LINE = ["80", "−0.25"]
SALES = "Year\tSales\n2019\t1,200\n2020\t1,350\n2021\t1,500\n2022\t1,720\n"
SALES_LINE = ["−344,063", "171"]


def long_table(slope):
    return "t\tlevel\r\n" + "".join(f"{t}\t{3 + slope * t}\r\n" for t in range(600))


def a_paste_is_previewed_and_its_columns_can_be_chosen(box):
    page = box.page
    lab = box.lab
    assert box.table_packs() == []
    box.text.fill(
        "Größe\n\nyear;<i>rain</i>;yield\n2001;3,5;10\n2002;1,5;12\n2003;n/a;17\n2004;2,5;16\n"
    )
    box.finds("−4,592", "2.3")
    lab.choose("y column", "i_rain")
    box.shows(["431.5714286", "−0.2142857143"], ["year", "<i>rain</i>", "yield"])
    expect(page.locator(".table-preview tbody tr").first.locator("td")).to_have_text(
        ["2001", "3.5", "10"]
    )
    expect(page.locator(".left-out li")).to_contain_text(
        ["Line 1: above the table", "Line 6: missing value"]
    )
    assert box.table_packs() == []

    lab.choose("y column", "yield")
    expect(page.locator(".left-out li")).to_have_count(1)
    box.finds("−4,592", "2.3")
    lab.field("Scale the features").check()
    box.says("raw, 1 standardized")
    lab.type("step size η", 1)
    lab.finish()
    lab.says("after 1 step")
    expect(box.ball).to_have_text(["−4,592", "2.3"])


STUDENTS = "name\thours\tpassed\tSleep (h)\n" + "".join(
    f"pupil {n}\t{n}\t{word}\t{n * n % 5}\n"
    for n, word in enumerate(["no", "yes", "no", "yes", "no", "yes", "yes", "yes", ""], 1)
)


def test_two_course_exercises_are_done_on_one_table_through_a_reload(page, site_url):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    box = DataBox(page, site_url)
    lab = box.lab
    box.text.fill(STUDENTS)
    expect(box.model).to_have_value("sleep = a + b hours")
    lab.choose("Template", "logistic")
    expect(box.model).to_have_value("passed = sigmoid(a + b hours)")
    expect(page.locator("#offer")).not_to_contain_text("your model")
    box.finds("−1.823041841", "0.5612679459")
    expect(box.result).to_contain_text("1 left out for a missing value")
    for text in "passed (0 = no, 1 = yes)", "N = 8":
        box.says(text)
    lab.open_conditions()
    for name in "ab":
        lab.type(f"start {name}", 1)
    lab.choose("Stop", STOPS["never"])
    lab.type("N", 2000)
    lab.choose("Loss", "summed log loss")
    lab.press("Fit")
    lab.press("Done")
    expect(lab.field("step size η")).to_be_in_viewport()
    lab.type("step size η", 0.01)
    lab.finish()
    expect(box.ball).to_have_text(["−1.814298402", "0.5594476003"])
    held = lab.scene().landscape.spec
    assert [label["name"] for label in held["columns"]] == ["hours", "passed"]

    lab.press("Change the model")
    expect(box.model).to_be_focused()
    box.model.fill("passed = sigmoid(a + b hours +)")
    box.model.press("Enter")
    expect(box.host.locator("mark")).to_be_visible()
    expect(box.model).to_have_value("passed = sigmoid(a + b hours +)")
    assert lab.scene().landscape.spec == held

    page.reload()
    lab.settle()
    box.shows(["−1.823041841", "0.5612679459"], ["name", "hours", "passed", "Sleep (h)"])
    box.model.fill("hours = a + b sleep + c passed")
    box.model.press("Enter")
    lab.open("Result")
    expect(box.ball).to_have_count(3)
    lab.choose("Loss", "mean square")
    lab.open_conditions()
    lab.press("Start at all zeros")
    lab.type("N", 50)
    lab.type("step size η", 0.05)
    lab.finish()
    hours, p = np.arange(1.0, 9), np.zeros(3)
    design = np.column_stack([np.ones(8), hours**2 % 5, [0, 1, 0, 1, 0, 1, 1, 1]])
    for _ in range(50):
        p -= 0.05 * 2 / 8 * design.T @ (design @ p - hours)
    expect(box.ball).to_have_text([figure(value, 10) for value in p])

    lab.press("Copy the numbers")
    expect(page.get_by_text("Copied")).to_be_visible()
    rows = [row.split("\t") for row in page.evaluate("navigator.clipboard.readText()").split("\n")]
    best, squares, *_ = np.linalg.lstsq(design, hours)
    errors = np.sqrt(squares / 5 * np.diag(np.linalg.inv(design.T @ design)))
    assert [float(row[1]) for row in rows[1:4]] == pytest.approx(best, rel=1e-9)
    assert [float(row[2]) for row in rows[1:4]] == pytest.approx(errors, rel=1e-9)
    lab.press("Race Levenberg-Marquardt")
    assert [ball.number for ball in lab.scene().balls] == [1, 2]


def what_is_shown_is_always_the_table_in_the_scene(box):
    page = box.page
    box.begin_again()
    box.text.fill(WEIGHTS)
    box.shows(WEIGHT_LINE, ["date", "weight", "mood"])
    assert box.table_packs() == ["dateutil"]

    box.text.fill(SALES)
    answers = page.locator(".last-reading button")
    expect(answers).to_have_count(2)
    assert sorted(answers.all_text_contents()) == ["1.2", "1200"]
    box.shows(WEIGHT_LINE, ["date", "weight", "mood"])
    box.lab.press("1200")
    box.shows(SALES_LINE, ["Year", "Sales"])
    expect(answers).to_have_count(0)

    box.lab.press("Undo")
    box.shows(WEIGHT_LINE, ["date", "weight", "mood"])
    page.keyboard.press("Control+Shift+Z")
    box.shows(SALES_LINE, ["Year", "Sales"])
    expect(box.text).to_have_value(SALES)

    # The earlier address brings its own tab, so it must have opened before another is chosen.
    page.go_back()
    expect(box.text).to_have_value(WEIGHTS)
    box.lab.settle()
    box.shows(WEIGHT_LINE, ["date", "weight", "mood"])

    box.text.fill("a b\n1 p\n2 q\n3 r")
    box.says("A fit needs two")
    box.shows(WEIGHT_LINE, ["date", "weight", "mood"])

    page.reload()
    box.lab.settle()
    box.show()
    box.shows(WEIGHT_LINE, ["date", "weight", "mood"])
    box.says("weight (kg), date (days since 2024-03-01)")


def error_bars_and_bounds_are_set_and_come_back(box):
    box.begin_again()
    box.text.fill("x,y\n1,2.1 ± 0.1\n2,3.9 ± 0.1\n3,6.1 ± 0.1\n4,8.9 ± 1\n5,8.8 ± 1")
    box.finds("0.0506881697", "1.990791745")
    expect(box.result).to_contain_text("χ² = 4.92 with 3 degrees of freedom")
    box.lab.choose("Error bars", "none")
    box.finds("0.44", "1.84")
    bounds = box.lab.reveal("Constraints")
    bounds.fill("a b < 1")
    bounds.press("Enter")
    box.says("cannot be projected on")
    bounds.fill("b <= 1")
    bounds.press("Enter")
    box.finds("2.96", "1")
    box.lab.choose("Error bars", "error of y")
    expect(box.lab.page.locator("#offer")).not_to_contain_text("your data")
    expect(box.result).to_contain_text("with 4 degrees of freedom")
    held = box.lab.scene().landscape
    assert (held.spec["subject_to"], held.table.labels[held.sigma].name) == ("b <= 1", "error of y")


def the_machine_learning_exercises_are_fitted(box):
    lab, r = box.lab, np.random.RandomState(1)
    x = r.randn(50, 8)
    y = 4 + x @ [3, 0, 0, -2, 0, 0, 0.5, 0] + 0.1 * r.randn(50)
    features = [f"x{i}" for i in range(1, 9)]

    def paste_with(name, target):
        rows = [[*features, name], *np.column_stack([x, target]).tolist()]
        box.text.fill("\n".join("\t".join(map(str, row)) for row in rows))
        expect(box.model).to_have_value(re.compile(f"^{name} ="))

    def gives(*texts):
        lab.open("Result")
        for text in texts:
            expect(box.result).to_contain_text(text)

    box.begin_again()
    box.text.fill("x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.1\n6,30\n7,14.2\n8,15.9")
    lab.choose("Loss", "Huber’s loss")
    box.finds("−0.008695652174", "2.042028986")
    lab.choose("Loss", "half the mean square")
    paste_with("y", y)
    lab.choose("Template", "several features")
    lab.type("L1 penalty", 0.2)
    gives("4.11779", "1.04435", "b2, b3, b5, b6 and b8 are exactly 0")
    expect(box.result.locator(".error")).to_have_count(0)
    lab.press("Race Proximal gradient")
    lab.finish()
    expect(box.ball.filter(has_text=re.compile("^0$"))).to_have_count(5)
    lab.open_conditions()
    lab.type("most steps", 200)  # On the hinge's kinks the ball would hop for all 20,000.
    lab.press("Done")
    lab.type("L1 penalty", 0)
    lab.type("ridge", 0.1)
    gives("4.11992", "2.68624")
    paste_with("label", (y > 4) ^ (np.arange(50) < 5))
    lab.choose("Template", "several features")
    lab.choose("Loss", "hinge loss")
    gives("0.541475")
    lab.choose("Template", "logistic, several features")
    lab.choose("Loss", "log loss")
    lab.type("ridge", 0.01)
    gives("−0.18749", "0.433897")


def a_workbook_offers_its_sheets_and_a_text_file_its_encodings(box):
    box.begin_again()
    box.drop(
        "book.xlsx",
        workbook(
            Spring=[["load", "length"], [0, 10], [2, 11]],
            Notes=[["nothing here"]],
            Wire=[["amps", "volts"], [1, 3], [2, 6]],
        ),
    )
    box.shows(["10", "0.5"], ["load", "length"])
    assert box.table_packs() == ["openpyxl"]
    box.lab.choose("Sheet", "Notes")
    box.says("The table before it stays in use")
    box.lab.choose("Sheet", "Wire")
    box.shows(["0", "3"], ["amps", "volts"])

    box.upload("cut.xlsx", b"PK\x03\x04" + bytes(50))
    box.says("is a damaged workbook")
    box.shows(["0", "3"], ["amps", "volts"])

    box.upload("people.csv", "Рост;Вес\n1;3\n2;5\n".encode("cp1251"))
    box.shows(["1", "2"], ["Рост", "Вес"])
    assert box.table_packs() == ["openpyxl", "chardet"]
    box.lab.choose("Encoding", "Western (Windows)")
    box.shows(["1", "2"], ["Ðîñò", "Âåñ"])


# While a new table is on its way to a busy Python, the page asks about the old one.
STEP_AMID_HANDOVER = """() => {
    const [post, held] = [Worker.prototype.postMessage, []];
    Worker.prototype.postMessage = function (message) {
        const isTable = message.request?.name === "data.keep";
        if (!isTable && !held.length) return post.call(this, message);
        if (held.push(message) === 1) setTimeout(() => document.getElementById("step").click());
        else if (isTable) {
            Worker.prototype.postMessage = post;
            for (const waiting of held) post.call(this, waiting);
        }
    };
}"""


def test_large_tables_come_back_and_their_link_explains_itself(page, new_context, site_url):
    box = DataBox(page, site_url)
    for slope in range(1, 7):  # More tables than Python holds at once.
        address = page.url
        if slope == 6:
            box.lab.settle()
            page.evaluate(STEP_AMID_HANDOVER)
        box.drop("points.txt", long_table(slope).encode("utf-16"))
        box.finds("3", str(slope))
        expect(page).not_to_have_url(address)
        if slope == 1:
            page.evaluate(ADDRESS_IS_WRITTEN)
            first = page.url.partition("&panels")[0]
    for _ in range(5):
        page.keyboard.press("Control+Z")
    box.shows(["3", "1"], ["t", "level"])
    box.lab.open("Result")
    expect(box.ball).to_have_text(["0", "0"])
    assert page.url.partition("&panels")[0] == first
    for _ in range(5):
        page.keyboard.press("Control+Shift+Z")
    box.shows(["3", "6"], ["t", "level"])
    with pytest.raises(tw.InputError, match="scene file"):
        box.lab.scene()

    page.reload()
    box.lab.settle()
    box.show()
    box.finds("3", "6")
    page.goto(first)
    box.shows(["3", "1"], ["t", "level"])

    elsewhere = Lab(new_context().new_page(), page.url)
    expect(elsewhere.page.locator("#notice")).to_contain_text("scene file")


# Stores points as version 0.1 did, and keeps any look-up waiting until `released` is set.
STORE_AND_HOLD = """async ([key, packed]) => {
    const opening = indexedDB.open("thalweg");
    opening.onupgradeneeded = () => opening.result.createObjectStore("datasets");
    await new Promise((done) => (opening.onsuccess = done));
    const store = opening.result.transaction("datasets", "readwrite").objectStore("datasets");
    store.put(packed, key);
    store.put("", "2000000-older");
    store.put(["2000000-older", key], "recent");
    const hold = () => (store.get("recent").onsuccess = () => window.released || hold());
    hold();
    const get = IDBObjectStore.prototype.get;
    IDBObjectStore.prototype.get = function (wanted) {
        const request = get.call(this, wanted);
        if (wanted === key) {
            window.lookedUp = new Promise((done) => request.addEventListener("success", done));
        }
        return request;
    };
}"""
STORED_KEYS = """async () => {
    const result = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
    const database = await result(indexedDB.open("thalweg"));
    return result(database.transaction("datasets").objectStore("datasets").getAllKeys());
}"""


def test_data_stored_by_the_first_release_opens_and_never_displaces_a_later_link(page, site_url):
    x = np.arange(600.0)
    key = datasets.keep(x, 3 + x / 4)
    spec = {"kind": "line_fit", "scaling": "raw", "data": key}
    stored = tw.Scene.from_data({"landscape": spec, "balls": [{"method": "Newton"}]}).link("")
    later = tw.Scene(tw.beale(), [tw.Newton()])
    lab = Lab(page, site_url)
    page.evaluate(STORE_AND_HOLD, [key, datasets.packed(x, 3 + x / 4)])

    # The points turn up while Python is reading the later link.
    page.evaluate("(link) => (location.hash = link)", stored)
    page.wait_for_function("() => 'lookedUp' in window")
    lab.stall_python()
    page.evaluate("(link) => (location.hash = link)", later.link(""))
    lab.next_frame()
    page.evaluate("() => ((window.released = true), window.lookedUp.then(() => {}))")
    lab.next_frame()
    lab.resume_python()
    lab.shows_problem("Beale’s plateau")

    page.evaluate("(link) => (location.hash = link)", stored)
    lab.open_data()
    best = page.locator(".fitted tbody .best")
    expect(best).to_have_text(["3", "0.25"])

    # The store is over its size, and makes room with the table that this visit has not used.
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": long_table(2).encode()}
    page.locator("#data input[type=file]").set_input_files(file)
    expect(best).to_have_text(["3", "2"])
    assert set(page.evaluate(STORED_KEYS)) == {"recent", key, datasets.fingerprint(x, 3 + 2 * x)}


def paste(field, text):
    field.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    field.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    field.press("Control+End")
    field.press("Control+V")


CODED = "x\ty\tz\n" + "".join(
    f"{i}\t{-99.99 if i in (1, 4) else 50 + 2 * i}\t1\n" for i in range(12)
)


def what_cannot_be_known_is_asked_and_a_second_paste_replaces_the_first(box):
    box.begin_again()
    paste(box.text, CODED)
    box.lab.press("a missing value, like every −99.99")
    box.shows(["50", "2"], ["x", "y", "z"])
    expect(box.page.locator(".left-out li")).to_contain_text(["Line 3: missing", "Line 6: missing"])
    expect(box.host.locator(".last-reading :checked")).to_contain_text("a missing value")

    times = "t\tv\n0:30\t2\n1:00\t3\n1:30\t4\nMean\t3\nMax\t4"
    paste(box.text, times)
    expect(box.text).to_have_value(times)
    box.lab.press("0 min 30 s")
    box.shows(["1", "2"], ["t", "v"])
    expect(box.page.locator("#panel-data")).to_contain_text("times were read as minutes")


def a_model_typed_while_a_file_loads_is_kept(box):
    for is_sent in True, False:
        box.begin_again()
        box.lab.stall_python()
        box.upload("a.csv", b"u,v\n1,3\n2,12\n3,27")
        box.model.fill("v = k u^2")
        if is_sent:
            box.model.press("Enter")
        box.lab.resume_python()
        expect(box.host).to_contain_text("Columnsv, u")
        if not is_sent:
            box.model.press("Enter")
        box.finds("3")
        expect(box.model).to_have_value("v = k u^2")


STORE_AS_RELEASED = """async (text) => {
    const result = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
    const database = await result(indexedDB.open("thalweg-tables"));
    const store = () => database.transaction("datasets", "readwrite").objectStore("datasets");
    const [{ id }] = await result(store().get("recent"));
    await result(store().put({ content: btoa(text), pasted: true, text }, id));
}"""


def a_table_that_the_last_release_stored_keeps_its_numbers(box):
    """That release took −99.99 for a measurement, and a row labelled Max for data."""

    def reopen_as(text):
        box.lab.settle()
        box.page.evaluate(ADDRESS_IS_WRITTEN)
        box.page.evaluate(STORE_AS_RELEASED, text)
        box.page.reload()
        box.lab.settle()
        box.show()

    box.text.fill(CODED)
    box.lab.press("a measurement")
    best = box.result.locator("tbody .best")
    expect(best.last).to_contain_text("8.4")
    before = best.all_text_contents()
    reopen_as(CODED)
    box.shows(before, ["x", "y", "z"])

    box.text.fill("who,x,y\na,1,1\nb,2,3\nc,3,5\nd,3,5")
    box.finds("−1", "2")
    reopen_as("who,x,y\na,1,1\nb,2,3\nc,3,5\nMax,3,5")
    box.shows(["−1", "2"], ["x", "y"])
    expect(box.page.locator("#panel-data")).to_contain_text("The 4 rows in this scene")


def test_a_table_is_read_as_it_was_meant(page, site_url):
    box = DataBox(page, site_url)
    what_cannot_be_known_is_asked_and_a_second_paste_replaces_the_first(box)
    a_model_typed_while_a_file_loads_is_kept(box)
    a_table_that_the_last_release_stored_keeps_its_numbers(box)
    the_machine_learning_exercises_are_fitted(box)


def test_on_a_phone_a_pasted_table_shows_its_answer_and_leads_to_a_network(new_context, site_url):
    page = new_context(**PHONE).new_page()
    box = DataBox(page, site_url)
    paste(box.text, SALES)
    expect(box.lab.button("1200")).to_be_in_viewport(ratio=1)
    box.lab.press("1200")
    expect(box.result.locator("tbody .error")).to_have_text(["± 24000", "± 12"])
    expect(box.text).to_be_hidden()
    box.lab.settle()
    assert is_uncovered(box.result.locator(".equation"))
    box.lab.press("Train a network on it")
    expect(box.lab.field("predict")).to_be_focused()
    box.lab.settle()
    assert is_uncovered(box.lab.field("predict"))


def is_uncovered(part):
    return part.evaluate(
        """(part) => {
            const { x, y, width, height } = part.getBoundingClientRect();
            return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


def test_tables_are_pasted_dropped_and_taken_back(page, site_url):
    box = DataBox(page, site_url)
    a_paste_is_previewed_and_its_columns_can_be_chosen(box)
    error_bars_and_bounds_are_set_and_come_back(box)
    a_workbook_offers_its_sheets_and_a_text_file_its_encodings(box)
    what_is_shown_is_always_the_table_in_the_scene(box)
