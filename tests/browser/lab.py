"""The page, through the controls that a visitor sees."""

from pathlib import Path

from playwright.sync_api import expect

import thalweg as tw

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
OWN_PROBLEMS = {"Your own formula": "Type a formula", "Your own matrix": "Paste a matrix"}

# The page rewrites its address at most three times a second, and this link at once.
ADDRESS_IS_WRITTEN = """async () => {
    // A timer and not the clock, so that the page's own timer comes first however late both are.
    let isDue = false;
    setTimeout(() => (isDue = true), 400);
    while (location.hash !== document.getElementById("full-lab").hash && !isDue)
        await new Promise((resume) => setTimeout(resume, 10));
}"""
IS_SETTLED = """() => document.querySelector(
    "body[data-python=ready]:not([data-busy], :has([aria-busy=true]:not(canvas, .fitted)))"
) && !document.getElementById("map").inert"""
# What no link holds: open folds, an offer, and the focus.
TIDY_UP = """() => {
    for (const fold of document.querySelectorAll("#balls details, #formula details")) {
        fold.open = false;
    }
    for (const id of ["conditions-done", "offer-close"]) {
        if (document.getElementById(id).checkVisibility()) document.getElementById(id).click();
    }
    document.getElementById("go").focus();
    document.activeElement.blur();
    scrollTo(0, 0);
}"""


class Lab:
    def __init__(self, page, url, scene=None, *, wait=True):
        self.page, self.url = page, url
        self.status = page.locator("#status")
        self.timeline = page.get_by_role("slider", name="Timeline")
        self.counter = page.locator("#step-counter")
        page.goto(scene.link(url) if scene else url)
        if wait:
            self.settle()

    def visit(self, scene=None, views=""):
        """Open a scene, or the first, without a reload: starting Python is most of a test's time.

        So a test is a journey, whose legs are functions that each begin with a visit.
        """
        self.page.keyboard.press("Escape")
        link = scene.link(self.url) if scene else f"{self.url}#"
        # The last field makes it a new address, even for the scene that is open.
        self.page.goto(f"{link}&{views}&visit")
        self.settle()
        self.page.evaluate(TIDY_UP)

    def settle(self):
        """Wait until Python has answered everything, and the page has drawn it."""
        for _ in range(2):
            self.page.wait_for_function(IS_SETTLED, timeout=90_000)
            self.next_frame()

    def stall_python(self):
        """Keep Python from hearing or answering until `resume_python`, as on a slow phone."""
        self.page.workers[0].evaluate(
            """() => {
                const [post, hear, held] = [postMessage.bind(self), onmessage, []];
                self.postMessage = (...message) => held.push(() => post(...message));
                self.onmessage = (event) => held.push(() => hear(event));
                self.resume = () => {
                    [self.postMessage, self.onmessage] = [post, hear];
                    for (const release of held) release();
                };
            }"""
        )

    def resume_python(self):
        self.page.workers[0].evaluate("resume()")
        self.settle()

    def next_frame(self):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name, times=1):
        for _ in range(times):
            self.button(name).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def reveal(self, label):
        """Unfold the form of the visitor's own problem as far as a field, if that is in one."""
        form = self.page.locator("#own-problem")
        for fold in form.locator("details", has=self.field(label)).all():
            if fold.get_attribute("open") is None:
                fold.locator("summary").first.click()
        return self.field(label)

    def enter(self, label, text):
        self.reveal(label)
        self.field(label).fill(str(text))
        self.field(label).press("Enter")
        self.field(label).blur()

    def type(self, label, text):
        self.enter(label, text)
        self.settle()

    def choose(self, label, option):
        self.reveal(label).select_option(label=option)
        self.settle()

    def choose_problem(self, title, *, wait=True):
        """Choose a landscape or a ready scene."""
        self.press("Change problem")
        name = OWN_PROBLEMS.get(title, title)
        self.page.locator("#gallery").get_by_role("button", name=name, exact=True).click()
        if wait:
            self.settle()

    def shows_problem(self, title):
        expect(self.page.locator("#problem-title")).to_have_text(title)

    def open_conditions(self, *, wait=True):
        """Show the start, the shape, the noise and the stop rule, unless they show already."""
        if self.page.locator("#conditions").is_hidden():
            self.page.get_by_role("button", name="Start, noise, stopping").click()
        if wait:
            self.settle()

    def open_data(self):
        if self.page.locator("#data[open]").count() == 0:
            self.page.locator("#data > summary").click()
            self.settle()

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).first.click()
        self.settle()

    def open(self, tab):
        """Open a panel by its title, in its own tab or in the one that it shares."""
        own = self.page.get_by_role("tab", name=tab)
        shared = {"Contest": "Tuning", "Table": "Step"}
        if tab in shared and not own.count():
            self.open(shared[tab])
            own = self.page.locator("#panels .views").get_by_role("button", name=tab)
        own.click()
        self.settle()

    def scrub(self, step):
        self.settle()
        self.timeline.fill(str(step))
        self.settle()

    def finish(self):
        """Drag the timeline to its end."""
        self.settle()
        self.timeline.press("End")
        self.timeline.blur()
        self.settle()

    def says(self, text):
        expect(self.status).to_contain_text(text)

    def scene(self):
        """The scene in the address."""
        self.settle()
        self.page.evaluate(ADDRESS_IS_WRITTEN)
        return tw.Scene.from_link(self.page.url)

    def write(self, code):
        """Replace the text in the editor. Keys come first, as the page has shortcuts on some."""
        editor = self.field("Your optimizer, in Python")
        editor.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type("lr S")
        expect(editor).to_have_text("lr S")
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(code)

    def download(self, name):
        """Press a button, and give the path of the file that it saves."""
        with self.page.expect_download() as download:
            self.press(name)
        return Path(download.value.path())

    def export(self, name):
        """Download from the Share dialog, and close it again."""
        self.press("Share")
        path = self.download(name)
        self.page.keyboard.press("Escape")
        return path

    def spot(self, right, down):
        """The screen position of a point, given as shares of the map's side."""
        self.page.locator("#map").scroll_into_view_if_needed()
        box = self.page.locator("#map").bounding_box()
        return box["x"] + right * box["width"], box["y"] + down * box["height"]

    def ink(self, canvas):
        """How many pixels of a canvas are painted."""
        return self.page.locator(canvas).evaluate(
            """(canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
                .data.filter((alpha, i) => i % 4 === 3 && alpha).length"""
        )
