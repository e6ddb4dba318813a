"""One visit is enough, a new release arrives cleanly, and the zip holds a working lab."""

import json
import shutil
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

import thalweg as tw
from building.cache import integrity
from building.node import run_tool
from data_box import DataBox, workbook
from lab import Lab
from thalweg.cli.server import SiteServer
from thalweg.optimizers.source import template_of

KEPT = """async () => {
  const cache = await caches.open(`thalweg ${new URL(".", location)}`);
  return (await cache.keys()).map(({ url }) => new URL(url).pathname);
}"""
SPOIL = """async (path) => {
  const cache = await caches.open(`thalweg ${new URL(".", location)}`);
  await cache.put(path, new Response("damaged"));
}"""
IS_REGISTERED = "navigator.serviceWorker.getRegistration().then(Boolean)"
LOOK_FOR_A_RELEASE = """async () => {
  const { installing } = await (await navigator.serviceWorker.ready).update();
  while (!["redundant", "activated"].includes(installing.state))
    await new Promise((done) => (installing.onstatechange = done));
  return installing.state;
}"""


class Host(SiteServer):
    """Notes what it is asked for. Without a site it hangs up, on open connections too."""

    def __init__(self, site):
        super().__init__(site, prefix="/some/path/")
        self.asked = []

    def find(self, url_path):
        if self.site is None:
            raise ConnectionError
        self.asked.append(url_path.removeprefix(self.prefix))
        return super().find(url_path)


@pytest.fixture
def browser_context_args(browser_context_args):
    return {**browser_context_args, "service_workers": "allow"}


def wait_until_stored(page):
    page.wait_for_function("() => navigator.serviceWorker.controller", timeout=40_000)


def wait_for(page, condition):
    """Playwright's own waiting cannot take a condition that needs a promise."""
    for _ in range(300):
        if condition():
            return
        page.wait_for_timeout(100)
    pytest.fail("The condition never came true.")


def stored_copy_says(lab, text):
    lab.press("Share")
    expect(lab.page.locator("#stored-copy")).to_contain_text(text)


def clear_http_cache(page):
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def kept(page):
    return [path.removeprefix("/some/path/") for path in page.evaluate(KEPT)]


def files_of(site):
    return json.loads((site / "release.json").read_bytes())["files"]


def use_a_formula(lab):
    """This takes a script and a pack that start-up does not load."""
    lab.choose_problem("Your own formula")
    expect(lab.page.locator("#formula")).to_contain_text("✓ The Hessian")


def next_release(site, folder, version):
    """A copy of the site with another title, and without the files for formulas."""
    shutil.copytree(site, folder)
    release = json.loads((folder / "release.json").read_bytes())
    html = (folder / "index.html").read_bytes()
    html = html.replace(release["version"].encode(), version.encode())
    html = html.replace(b"<title>", f"<title>{version} ".encode(), 1)
    (folder / "index.html").write_bytes(html)
    release["version"] = version
    release["files"]["index.html"] = integrity(html)
    for name in [name for name in release["files"] if "formula-" in name]:
        del release["files"][name]
        (folder / name).unlink()
    for name, text in run_tool("release", release).items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.mark.expects_errors
def test_after_one_visit_everything_works_with_no_server(page, site_dir):
    host = Host(site_dir)
    with host.in_background() as url:
        lab = Lab(page, url)
        stored_copy_says(lab, "The whole lab is stored")
        lab.press("Close")
        assert sorted(kept(page)) == sorted(files_of(site_dir))
        runtime = [path for path in host.asked if path.startswith("runtime/")]
        assert len(runtime) == len(set(runtime)), "Downloaded twice"

        (script,) = site_dir.glob("assets/main-*.js")
        page.evaluate(SPOIL, path := f"assets/{script.name}")
        fetched = page.evaluate("async (path) => (await fetch(path)).text()", path)
        assert fetched == script.read_text("utf-8")
        host.site = None
    clear_http_cache(page)
    use_a_formula(lab)

    # Between them, these two need every pack of the table reader.
    box = DataBox(page, url)
    box.upload("a.xlsx", workbook(Diet=[["day", "kg"], ["2024-03-01", 80], ["2024-03-03", 79]]))
    box.finds("80", "−0.5")
    box.upload("b.csv", "Größe;Länge\n1;3\n2;5\n".encode("cp1252"))
    box.finds("1", "2")

    code = "import statistics\n" + template_of(tw.GradientDescent)
    land = tw.function_from_code("f = lambda x: x[0] ** 2 + x[1] ** 4\nstart = [1, 1]")
    scene = tw.Scene(land, [tw.Ball.from_code(code)], max_steps=50)
    page.goto("about:blank")
    lab = Lab(page, url, scene)
    expect(page.locator("#checks-badge")).to_have_attribute("data-state", "passed")
    lab.press("Run")
    lab.finish()
    lab.says(scene.run(trust_code=True)[0].sentence)
    expect(page.locator("#derivatives")).to_contain_text("✓ Autograd matches")
    lab.press("Lessons")
    page.get_by_role("link", name="The speed limit").click()
    lab.press("Present")
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect(page.locator("#hall .verdict")).to_contain_text("It never arrives")

    page.keyboard.press("Escape")
    stored_copy_says(lab, "The whole lab is stored")
    lab.press("Close")
    page.evaluate(SPOIL, next(path for path in kept(page) if "/pack-lab-" in path))
    stored_copy_says(lab, "Only part of the lab is stored")


@pytest.mark.expects_errors
def test_a_new_release_arrives_whole_and_interrupts_no_work(page, site_dir, tmp_path):
    host = Host(site_dir)
    with host.in_background() as url:
        lab = Lab(page, url)
        wait_until_stored(page)
        page.evaluate("caches.open('a neighbor').then((cache) => cache.put('/', new Response()))")
        lab.press("Step")

        host.site = next_release(site_dir, tmp_path / "second", "second")
        html = host.site / "index.html"
        whole = html.read_bytes()
        html.write_bytes(whole[:-100])
        assert page.evaluate(LOOK_FOR_A_RELEASE) == "redundant"
        expect(page.locator("#notice")).to_be_hidden()

        html.write_bytes(whole)
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(page.locator("#notice")).to_contain_text("A newer version")
        assert page.title().startswith("Thalweg")
        clear_http_cache(page)
        use_a_formula(lab)

        # A link that the stored release refuses is handed to the next one, with no click.
        host.site = next_release(host.site, tmp_path / "third", "third")
        page.goto("about:blank")
        page.goto(f"{url}#v=99&s=future")
        assert page.title().startswith("second")
        page.wait_for_function("() => document.title.startsWith('third')", timeout=40_000)
        assert page.url.endswith("#v=99&s=future")

        lab.settle()
        wait_for(page, lambda: sorted(kept(page)) == sorted(files_of(host.site)))
        assert page.evaluate("caches.has('a neighbor')")

        # Once the lab is taken down, it does not hide the next site at this address.
        host.site = tmp_path / "other"
        host.site.mkdir()
        (host.site / "index.html").write_text("<title>other</title>")
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        wait_for(page, lambda: not page.evaluate(IS_REGISTERED))
        page.reload()
        assert page.title() == "other"


@pytest.mark.expects_errors
def test_a_host_that_rewrites_the_page_is_said_to_leave_no_copy(page, site_dir, tmp_path):
    site = shutil.copytree(site_dir, tmp_path / "site")
    with (site / "index.html").open("a", encoding="utf-8") as html:
        html.write("<!-- served by a host -->")
    with SiteServer(site).in_background() as url:
        stored_copy_says(Lab(page, url), "could not be stored")
        page.close()


def test_saving_data_keeps_only_what_was_used_and_the_zip_holds_all(page, site_dir, tmp_path):
    page.add_init_script("Object.defineProperty(navigator.connection, 'saveData', {value: true})")
    host = Host(site_dir)
    with host.in_background() as url:
        lab = Lab(page, url)
        wait_until_stored(page)
        packs = [path.split("-")[1] for path in host.asked if "/pack-" in path]
        assert packs == ["checks"]
        assert {path for path in host.asked if path.startswith("runtime/")} <= set(kept(page))

        stored_copy_says(lab, "Only part of the lab is stored")
        lab.press("Store it all")
        expect(page.locator("#stored-copy")).to_contain_text("The whole lab is stored")
        assert sorted(kept(page)) == sorted(files_of(site_dir))
        with page.expect_download() as download:
            lab.press("Download the lab")
        with ZipFile(download.value.path()) as archive:
            archive.extractall(tmp_path)

    folder = tmp_path / "thalweg-lab"
    assert "http.server" in (folder / "README.txt").read_text("utf-8")
    for path in site_dir.rglob("[!.]*.*"):
        assert (folder / path.relative_to(site_dir)).read_bytes() == path.read_bytes()
    with SiteServer(folder).in_background() as url:
        lab = Lab(page, url, tw.Scene(tw.valley(), [tw.GradientDescent(0.019)]))
        lab.finish()
        lab.says("385 steps")
        page.close()
