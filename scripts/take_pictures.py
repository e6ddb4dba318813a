"""Take the manual's pictures from the built page, and write them to docs/.

Run `scripts/build`, and then `.venv/bin/python scripts/take_pictures.py`. Look at each picture
before you commit it.
"""

import os
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import thalweg as tw
from building.chromium import find_chromium
from building.paths import ROOT
from thalweg.cli.server import SiteServer

IS_IDLE = """() => document.querySelector(
    "body[data-python=ready]:not([data-busy], :has([aria-busy=true]:not(canvas, .fitted)))"
)"""


def settle(page: Page) -> None:
    """Wait until Python has answered everything, and the page has drawn it."""
    for _ in range(3):
        page.wait_for_function(IS_IDLE)
        page.wait_for_timeout(400)


def visit(page: Page, scene: tw.Scene, views: str) -> None:
    """Open a scene, with the views that a link can name."""
    page.goto(f"{scene.link(page.url.partition('#')[0])}&{views}")
    settle(page)


def press(page: Page, name: str) -> None:
    """Press the button of that name."""
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def finish(page: Page) -> None:
    """Move the timeline to the end of the run."""
    timeline = page.get_by_role("slider", name="Timeline")
    timeline.press("End")
    timeline.blur()
    settle(page)


def first_screen(page: Page) -> bytes:
    """The opening game, after its first run."""
    finish(page)
    return page.screenshot()


def race(page: Page) -> bytes:
    """Six methods on Rosenbrock's function."""
    press(page, "Change problem")
    page.locator("#gallery").get_by_role("button", name="Rosenbrock’s banana").click()
    settle(page)
    press(page, "Race six methods")
    finish(page)
    return page.screenshot()


def constraint(page: Page) -> bytes:
    """A typed exercise, with its constraint and the gradients at the solution."""
    circle = tw.formula("maximize 3x + 4y", subject_to="x^2 + y^2 = 4")
    visit(page, tw.Scene(circle, [tw.SQP()]), "step=end")
    return page.screenshot()


def fit(page: Page) -> bytes:
    """A cooling curve among its data, and the fit's result."""
    cooling = {
        "minutes": [0, 2, 4, 6, 8, 10, 15, 20, 25, 30],
        "degrees": [90.4, 78.1, 69.3, 60.2, 54.8, 48.5, 38.9, 31.2, 27.8, 24.6],
    }
    model = tw.fit("degrees = room + a exp(-k minutes)", cooling)
    visit(page, tw.Scene(model, [tw.LevenbergMarquardt()]), "step=end&layer=model&panels=result")
    return page.screenshot()


def own_method(page: Page) -> bytes:
    """The editor, with a loop that races the opening ball."""
    press(page, "Change problem")
    press(page, "Write a method")
    finish(page)
    return page.screenshot()


def share(page: Page) -> bytes:
    """The Share dialog."""
    press(page, "Share")
    page.get_by_text("The whole lab is stored").wait_for()
    page.set_viewport_size({"width": 1280, "height": 800})
    return page.locator("dialog[open]").screenshot()


PICTURES: dict[str, Callable[[Page], bytes]] = {
    "screenshot": race,
    "first-screen": first_screen,
    "constraint": constraint,
    "fit": fit,
    "own-method": own_method,
    "share": share,
}


def main() -> None:
    """Take each picture in a fresh page."""
    site = Path(os.environ.get("THALWEG_SITE", ROOT / "build" / "site"))
    with (
        SiteServer(site).in_background() as url,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium()) as browser,
    ):
        for name, take in PICTURES.items():
            with browser.new_page(
                viewport={"width": 1280, "height": 720},
                reduced_motion="reduce",
            ) as page:
                page.set_default_timeout(90_000)
                page.goto(url)
                settle(page)
                (ROOT / "docs" / f"{name}.png").write_bytes(take(page))


if __name__ == "__main__":
    main()
