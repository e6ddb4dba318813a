"""A deck, from its first slide to a student's phone."""

from pathlib import Path

from playwright.sync_api import expect

import thalweg as tw
from audit import violations
from geometry import is_clear
from lab import PHONE, Lab
from thalweg.scenes import decks

WITH_TABLE = Path(__file__).parents[1] / "released" / "stored_decks" / "file-1.json"
AS_TYPED = [
    '<img src="x" onerror="window.ran = 1"><script>window.ran = 1</script>',
    "[press](javascript:window.ran=1)",
    "{{ 6 * 7 }}",
]
REFUSED_TEX = [
    r"\href{javascript:window.ran=1}{x}",
    r"\includegraphics{picture.png}",
    r"\def\a#1{\a{#1#1}}\a{x}",
    r"\begin{alignedat}{999999999}x\end{alignedat}",
    r"x\label{go}",
    r"\cancelto{0}{" * 12 + "x" + "}" * 12,
]
CODE = "raise SystemExit('it ran')"


def titles(page):
    return page.locator(".outline .plain")


def add_slide(lab, title, text=""):
    lab.press("Add as a slide")
    form = lab.page.locator(".slide-form")
    form.get_by_label("Title").fill(title)
    form.get_by_label("Text, with").fill(text)
    return form


def test_five_slides_are_built_kept_and_read_on_a_phone(page, new_context, site_url):
    lab = Lab(page, site_url)
    lab.type("step size η", 0.018)
    lab.scrub(12)
    first = lab.scene()
    lab.press("Share")
    form = add_slide(lab, "Zigzag", r"Stable while $\eta < 2/L$, for $5 or $10.")
    expect(form.locator(".lesson math")).to_have_text("η<2/L")
    lab.press("Done")
    lab.field("Title of the deck").fill("Step sizes")

    lab.type("step size η", 0.021)
    lab.finish()
    lab.open("Theory")
    form = add_slide(lab, "Too far")
    form.get_by_label("Ask for a prediction").check()
    lab.field("Choice 1").fill("It arrives")
    lab.field("Choice 2").fill("It leaves")
    lab.field("Choice 1 is right").check()
    lab.field("Choice 1 is right").uncheck()
    expect(form.locator(".choice.right")).to_have_count(0)
    lab.field("Choice 1 is right").check()
    lab.field("Choice 2 is right").check()
    expect(form.locator(".choice.right")).to_contain_text(["It leaves"])
    lab.field("Shown after the run").fill("Each bounce is wider.")
    expect(lab.field("Present shows")).to_have_value("The picture")
    lab.choose("Present shows", "The Theory tab")
    assert not violations(page, ".slide-form")
    lab.press("Done")

    lab.choose_problem("Double well")
    hostile = [*AS_TYPED, "![a](picture.png)", *(f"${tex}$" for tex in REFUSED_TEX)]
    for title, text in ("Wells", ""), ("<b>Text</b>", "\n\n".join(hostile)), ("Last", "Bye"):
        form = add_slide(lab, title, text)
        expect(lab.field("Present shows")).to_have_value("The picture")
        if title == "Last":
            form.get_by_label("Text, with").fill("x" * 10_001)
            expect(form).to_contain_text("at most 10,000 characters")
            form.get_by_label("Text, with").fill(text)
        page.keyboard.press("Escape")
    order = ["Zigzag", "Wells", "Too far asks", "<b>Text</b>", "Last"]
    lab.press("Move slide 3 up")
    lab.press("Move slide 5 up")
    lab.press("Undo in the deck")
    lab.press("Redo in the deck")
    expect(titles(page).nth(3)).to_have_text("Last")
    lab.press("Undo in the deck")
    assert not violations(page, ".deck-editor")
    expect(titles(page)).to_have_text(order)

    # Undo leaves alone what a second tab has done since.
    lab.press("Remove slide 1")
    other = Lab(page.context.new_page(), f"{site_url}#draft=1", wait=False)
    other.press("Edit slide 4")
    other.field("Title").fill("The end")
    expect(titles(page).last).to_have_text("The end")
    other.page.close()
    lab.press("Undo in the deck")
    order[-1] = "The end"
    expect(titles(page)).to_have_text(order)

    titles(page).first.click()
    expect(lab.counter).to_have_text("step 12")
    lab.press("Edit slide 5")
    lab.choose("Present shows", "The chart")
    lab.press("Use the scene on the stage")
    expect(page.locator(".slide-form")).to_contain_text("The scene is changed.")
    expect(lab.field("Present shows")).to_have_value("The chart")
    lab.press("Done")
    assert lab.scene() == first
    page.reload()
    expect(titles(page)).to_have_text(order)
    lab.press("Copy link")
    link = lab.field("Link to the deck").input_value()
    deck = decks.from_link(link)
    assert len(deck["scenes"]) == 5
    assert deck["scenes"][deck["slides"][2]["scene"]]["views"] == "panels=theory&present=theory"
    assert tw.Scene.from_data(deck["scenes"][deck["slides"][4]["scene"]]["scene"]) == first

    phone = Lab(new_context(**PHONE).new_page(), link)
    slide = phone.page.locator("#lesson")
    expect(phone.counter).to_have_text("step 12")
    expect(slide).to_contain_text("for $5 or $10.")
    for part in "#picture", "#lesson .text math", ".onward":
        assert is_clear(phone.page.locator(part)), part
    slide.get_by_role("link", name="Next: Wells").click()
    phone.shows_problem("Double well")
    slide.get_by_role("link", name="Next: Too far").click()
    phone.press("It leaves")
    expect(slide.get_by_text("Each bounce is wider.")).to_be_hidden()
    phone.press("Run it and see")
    expect(slide.locator(".verdict")).to_contain_text("Yes.")
    expect(slide.get_by_text("Each bounce is wider.")).to_be_visible()
    slide.get_by_role("link", name="Slide 4").click()
    phone.scene()
    phone.page.reload()
    phone.settle()
    expect(slide.locator("h3")).to_have_text("<b>Text</b>")
    for text in AS_TYPED:
        expect(slide).to_contain_text(text)
    expect(slide.locator(".bad-tex")).to_have_text(REFUSED_TEX)
    expect(slide.locator("img, script, b, .text [href]:not(.onward), .text [id]")).to_have_count(0)
    assert phone.page.evaluate("window.ran") is None
    slide.get_by_role("link", name="Slide 5").click()
    expect(phone.page.locator("#enlarged canvas").first).to_be_in_viewport(ratio=0.99)

    # Other people's decks open beside the draft, and join it only when copied.
    own = tw.Scene(tw.valley(), [tw.Ball.from_code(CODE)]).to_data()
    theirs = decks.link({"scenes": {"a": {"scene": own}}, "slides": [{"scene": "a"}]})
    page.goto(f"{site_url}#{theirs[:-9]}")
    expect(page.locator("#notice")).to_contain_text("damaged or cut short", timeout=60_000)
    page.goto(f"{site_url}#{theirs}")
    lab.says("waits")
    lab.press("Share")
    page.locator(".share [type=file]").set_input_files(WITH_TABLE)
    expect(page.locator("#lesson h2")).to_have_text("Six hundred points")
    lab.press("Copy to my deck")
    expect(titles(page)).to_have_text([*order, "Raw", "Scaled"])
    lab.press("Copy link")
    expect(page.locator(".deck-editor")).to_contain_text("too large for a link")
    with page.expect_download() as download:
        lab.press("Save as a file")
    saved, tables = decks.read_file(download.value.path().read_bytes())
    assert saved["slides"][:5] == deck["slides"]
    assert tables == decks.read_file(WITH_TABLE.read_bytes())[1]
    lab.press("Play the deck")
    lab.press("Edit my deck")
    lab.press("Present")
    expect(page.locator("#hall h3")).to_have_text("Zigzag")
    lab.press("Leave the presentation")

    # With the storage full, the deck goes on in the tab, and says so.
    page.evaluate("Storage.prototype.setItem = () => { throw new Error('full'); }; 0")
    lab.press("Edit slide 1")
    lab.press("Give it a task")
    lab.settle()
    lab.press("Put it on the slide")
    expect(page.locator(".slide-form")).to_contain_text("will not keep the deck")
    lab.press("Done")
    expect(titles(page).first).to_have_text("Zigzag task")
    may_leave = "dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert not page.evaluate(may_leave)
    with page.expect_download() as download:
        lab.press("Save as a file")
    assert decks.read_file(download.value.path().read_bytes())[0]["slides"][0]["task"]
    assert page.evaluate(may_leave)
