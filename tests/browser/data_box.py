"""The box for a visitor's own table."""

import io
from urllib.parse import urlsplit

import openpyxl
from playwright.sync_api import expect

import thalweg as tw
from lab import ADDRESS_IS_WRITTEN, Lab

SAMPLE = tw.Scene(tw.line_fit(), [tw.GradientDescent(0.58)])


class DataBox:
    def __init__(self, page, url):
        self.page, self.packs = page, []
        page.context.on("request", self._note)
        self.lab = Lab(page, url, SAMPLE)
        self.host = page.locator("#data")
        self.text = page.get_by_label("Paste columns")
        self.model = page.get_by_label("Model", exact=True).and_(page.locator("textarea"))
        self.result = page.locator(".fitted")
        self.ball = self.result.locator("tbody .of-ball")
        self.headings = page.locator(".table-preview thead bdi")
        self.show()

    def _note(self, request):
        if "/pack-" in request.url:
            self.packs.append(urlsplit(request.url).path.split("/pack-")[1].split("-")[0])

    def table_packs(self):
        """The packs fetched so far, less those that any fit needs."""
        return [name for name in self.packs if name not in ("checks", "lab", "micropip")]

    def show(self):
        self.lab.open_data()

    def begin_again(self):
        self.lab.visit(SAMPLE)
        self.packs.clear()
        self.show()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.host.locator("input[type=file]").set_input_files(file)

    def drop(self, name, content):
        transfer = self.page.evaluate_handle(
            """([name, bytes]) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([new Uint8Array(bytes)], name));
                return transfer;
            }""",
            [name, list(content)],
        )
        self.page.locator("#map").dispatch_event("drop", {"dataTransfer": transfer})

    def says(self, text):
        expect(self.host).to_contain_text(text)

    def finds(self, *best):
        """Expect the best fit's parameters, with all their digits."""
        self.lab.open("Result")
        digits = self.result.get_by_role("button", name="digits")
        if digits.text_content() == "All digits":
            digits.click()
        expect(self.result.locator("tbody .best")).to_have_text(best, timeout=30_000)

    def shows(self, best, headings):
        """Expect a table and its best fit, and wait until the address holds it."""
        self.finds(*best)
        self.lab.open("Data")
        expect(self.headings).to_have_text(headings)
        self.show()
        self.lab.settle()
        self.page.evaluate(ADDRESS_IS_WRITTEN)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()
